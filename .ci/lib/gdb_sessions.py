"""Types at real gdb through `rankwire run --debug`. Arguments: the command, and the build of programs/crash.c."""

import os
import pty
import re
import select
import sys
import termios
import time

RANKWIRE, PROGRAM = sys.argv[1:]
DEADLINE_SECONDS = 60
COLOUR = re.compile("\x1b\\[[0-9;]*m")


class Session:
    """A job of two ranks at a terminal."""

    def __init__(self, options: str, how: str) -> None:
        self.pid, self.terminal = pty.fork()
        if self.pid == 0:
            os.execve(RANKWIRE, [RANKWIRE, "run", "-n", "2", *options.split(), PROGRAM, how], os.environ)
        self.shown, self.seen = "", 0
        self.type("", "(gdb) ")

    def read(self) -> bool:
        if not select.select([self.terminal], [], [], DEADLINE_SECONDS)[0]:
            sys.exit(f"nothing more came after:\n{self.shown}")
        try:
            self.shown += os.read(self.terminal, 4096).decode(errors="replace")
        except OSError:
            return False
        self.shown = COLOUR.sub("", self.shown)
        return True

    def type(self, keys: str, *answers: str) -> None:
        """Waits for the answers, in any order."""
        os.write(self.terminal, keys.encode())
        start = self.seen
        for answer in answers:
            while answer not in self.shown[start:]:
                if not self.read():
                    sys.exit(f"no {answer!r} in:\n{self.shown}")
            self.seen = max(self.seen, self.shown.index(answer, start) + len(answer))

    def ends(self, keys: str, code: int, *answers: str) -> None:
        self.type(keys, *answers)
        while self.read():
            pass
        ending = os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        is_restored = termios.tcgetattr(self.terminal)[3] & termios.ICANON
        if ending != code or not is_restored or (code == 0 and "warning: rank" in self.shown):
            sys.exit(f"exit code {ending} for {code}, or a raw terminal, after:\n{self.shown}")


def breakpoint_holds_a_rank_with_a_lent_connection() -> None:
    session = Session("--local-nodes 2 --debug 1", "exchange")
    session.type("break exch\t", "exchange")
    session.type(" if round == 1\rrun\r", "round=1", "rank 0 finished round 0")
    # Long enough for the monitor to ask twice, and for the daemon to take the stalled connection back.
    time.sleep(1.5)
    session.type("continue\r", "rank 0 finished round 2", "exited normally")
    session.ends("quit\r", 0)


def ctrl_c_stops_both_ranks_of_a_deadlock() -> None:
    session = Session("--debug all", "deadlock")
    session.type("run\r", "warning: deadlock")
    session.type("\x03", "[0] Thread", "[1] Thread")
    session.type("\x1d1\r", "keys go to rank 1")
    session.type("frame function main\rprint rank\r", "$1 = 1")
    session.ends("\x1dq", 130, "ended from the keyboard")


def a_crash_stops_in_gdb_and_a_second_run_is_refused() -> None:
    session = Session("--debug 1", "null")
    session.type("set confirm off\rrun\r", "SIGSEGV", "crash.c:14")
    session.type("kill\r", "cannot join the job again")
    session.type("run\r", "quit the debugger, and run the job again", "exited with code")
    session.ends("quit\r", 1, "had not finalized when its debugger ended")


for check in (
    breakpoint_holds_a_rank_with_a_lent_connection,
    ctrl_c_stops_both_ranks_of_a_deadlock,
    a_crash_stops_in_gdb_and_a_second_run_is_refused,
):
    check()
    print(check.__name__.replace("_", " "), flush=True)
