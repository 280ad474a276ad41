//! Every option of the other launchers, and what becomes of it. `docs/mpiexec.md` has the same list for users.

use std::collections::HashMap;
use std::ffi::OsString;
use std::sync::LazyLock;

use super::command_line::{CommandLine, Question};
use super::environment::Change;
use super::values::text;
use super::{hosts, mca, output, runtime};
use crate::failure::Result;

use Effect::{Apply, ApplyText, Ignored, Means, Only, Refused};

pub struct Known {
    /// Its spellings, without their dashes, and then a word in capitals for each value that it takes.
    form: &'static str,
    pub effect: Effect,
}

pub enum Effect {
    /// The same as these words, with the option's value in place of `{}`.
    Means(&'static str),
    Apply(fn(&mut CommandLine, &[OsString]) -> Result<()>),
    /// As `Apply`, for an option with one value, which must be UTF-8.
    ApplyText(fn(&mut CommandLine, &str) -> Result<()>),
    /// These values ask for what Rankwire does anyway. Any other is refused, with what to do instead.
    Only(&'static [&'static str], &'static str),
    /// It tunes only the insides of the other library, or asks for what Rankwire does anyway.
    Ignored,
    /// With what to do instead.
    Refused(&'static str),
}

const fn option(form: &'static str, effect: Effect) -> Known {
    Known { form, effect }
}

const WRAPPER_PICKS_GPU: &str = "have a wrapper script pick the GPU from RANKWIRE_LOCAL_RANK";
pub const NO_RESTARTS: &str = "--keep-going lets the other ranks go on, but none is restarted";
pub const DEBUGGER: &str =
    "start ranks under gdb with --wrap 'RANKS=gdb --args', or see `rankwire why`";

#[rustfmt::skip]
const OPTIONS: &[Known] = &[
    option("h help", Apply(|request, _| request.ask(Question::Help))),
    option("V version info", Apply(|request, _| request.ask(Question::Version))),

    // Programs
    option("usize N", ApplyText(runtime::universe_size)),
    option("c N", Means("--np {}")),
    option("wdir wd DIR", Apply(|request, values| set(&mut request.section.wdir, &values[0]))),
    option("gwdir DIR", Apply(|request, values| set(&mut request.wdir, &values[0]))),
    option("path DIRS", Apply(|request, values| set(&mut request.section.path, &values[0]))),
    option("gpath DIRS", Apply(|request, values| set(&mut request.path, &values[0]))),
    option("configfile app FILE", Apply(|request, values| request.set_config_file(&values[0]))),
    option("preload-binary", Means("--stage")),
    option("preload-files FILES", Refused("--stage copies the program alone, so copy other files beforehand")),
    option("set-cwd-to-session-dir", Refused("choose a directory with --wdir")),
    option("exec-agent gtool COMMAND", Refused("put the command before the program")),
    option("soft arch file VALUE", Refused("give an exact -n, and name the hosts with --host")),

    // Environment
    option("x set-env NAME=VALUE", Apply(|request, values| request.export(Change::assignment(&values[0])))),
    option("unset-env NAME", ApplyText(|request, value| request.export(Change::Unset(value.into())))),
    option("prepend-env NAME[C] VALUE", Apply(|request, values| request.export(Change::joined(values, true)?))),
    option("append-env NAME[C] VALUE", Apply(|request, values| request.export(Change::joined(values, false)?))),
    option("genv NAME VALUE", Apply(|request, values| request.change_all(Change::set(values)?))),
    option("genvall", Apply(|request, _| request.change_all(Change::PassAll))),
    option("genvnone", Apply(|request, _| request.change_all(Change::PassOnly(String::new())))),
    option("genvlist NAMES", ApplyText(|request, value| request.change_all(Change::PassOnly(value.into())))),
    option("genvexcl NAMES", ApplyText(|request, value| request.change_all(Change::Unset(value.into())))),
    option("env NAME VALUE", Apply(|request, values| request.change_own(Change::set(values)?))),
    option("envall", Apply(|request, _| request.change_own(Change::PassAll))),
    option("envnone", Apply(|request, _| request.change_own(Change::PassOnly(String::new())))),
    option("envlist NAMES", ApplyText(|request, value| request.change_own(Change::PassOnly(value.into())))),
    option("envexcl NAMES", ApplyText(|request, value| request.change_own(Change::Unset(value.into())))),

    // Hosts
    option("host H hosts hostlist HOSTS", ApplyText(hosts::add)),
    option(
        "hostfile f machinefile machine machines machinelist FILE",
        Apply(|request, values| set(&mut request.section.hosts.file, &values[0])),
    ),
    option("default-hostfile FILE", Apply(|request, values| set(&mut request.default_hostfile, &values[0]))),
    option("add-host add-hostfile hosts-group VALUE", Refused("name all the hosts with --host or --hostfile")),
    option("order-nodes ORDER", Refused("list the hosts in the order that you want")),
    option("nolocal skip-launch-node", Means("--map-by :nolocal")),
    option("launcher bootstrap rmk NAME", ApplyText(hosts::launcher)),
    option("launcher-exec bootstrap-exec r rsh COMMAND", Means("--ssh {}")),
    option("launcher-exec-args bootstrap-exec-args WORDS", Means("--mca plm_ssh_args {}")),
    option("enable-x", Refused("set DISPLAY with -x to a server that the nodes can reach")),
    option("dvm hnp dvm-uri ADDRESS", Refused("start standing daemons with `rankwire up`, and pass --config")),
    option(
        "nameserver ompi-server ADDRESS",
        Refused("jobs cannot connect, so start their programs as one job, with `:`"),
    ),

    // Placement and binding
    option("ppn N npernode perhost grr N", ApplyText(|request, count| request.mapping.set_ranks_per_node(count))),
    option("pernode", Means("--ppn 1")),
    option("npersocket N", Means("--map-by ppr:{}:socket")),
    option("ppr N:UNIT", Means("--map-by ppr:{}")),
    option("map-by POLICY", ApplyText(|request, value| request.mapping.map_by(value, &mut request.extras))),
    option("bynode rr loadbalance", Means("--map-by node")),
    option("byslot", Means("--map-by slot")),
    option("bycore", Means("--map-by core")),
    option("bysocket", Means("--map-by socket")),
    option("rank-by ORDER", ApplyText(|request, value| request.mapping.rank_by(value))),
    option("bind-to binding UNIT", ApplyText(|request, value| request.mapping.bind_to(value))),
    option("bind-to-core", Means("--bind-to core")),
    option("bind-to-socket", Means("--bind-to socket")),
    option("bind-to-none", Means("--bind-to none")),
    option("cores-per-rank cpus-per-rank cpus-per-proc N", Means("--map-by :pe={}")),
    option("cpu-set cpu-list slot-list CORES", Means("--map-by :pe-list={}")),
    option("use-hwthread-cpus", Means("--map-by :hwtcpus")),
    option("oversubscribe", Means("--map-by :oversubscribe")),
    option("nooversubscribe", Means("--map-by :nooversubscribe")),
    option("rankfile rf FILE", Apply(|request, values| request.mapping.set_rank_file(&values[0]))),
    option("rankmap NODES", ApplyText(hosts::rank_map)),
    option("do-not-launch", Means("--dry-run")),
    option("membind POLICY", Only(&["none", "firsttouch"], "put numactl before the program")),
    option("gpus-per-proc gpu-subdevs-per-proc N", Only(&["auto"], WRAPPER_PICKS_GPU)),

    // Input, output and reports
    option("stdin RANK", ApplyText(runtime::stdin)),
    option("l prepend-rank", Means("--label")),
    option("prepend-pattern PATTERN", ApplyText(output::prepend_pattern)),
    option("outfile-pattern outfile PATTERN", ApplyText(|request, value| output::file_pattern(request, 0, value))),
    option("errfile-pattern errfile PATTERN", ApplyText(|request, value| output::file_pattern(request, 1, value))),
    option("output DIRECTIVES", ApplyText(output::directives)),
    option("tag-output", Means("--output tag")),
    option("timestamp-output prepend-timestamp", Means("--output timestamp")),
    option("merge-stderr-to-stdout", Means("--output merge-stderr-to-stdout")),
    option("output-directory DIR", ApplyText(|request, value| output::files(request, value, true))),
    option("output-filename FILE", ApplyText(|request, value| output::files(request, value, false))),
    option("xml", Means("--output xml")),
    option("xml-file xterm output-from VALUE", Refused("--output-dir gives each rank's output a file of its own")),
    option("stream-buffering MODE", Refused("put `stdbuf -oL` or `stdbuf -o0` before the program")),
    option("display WHAT", ApplyText(output::display)),
    option("report-bindings display-map display-devel-map print-rank-map", Means("--display map")),
    option("display-allocation display-devel-allocation display-topo", Means("--display allocation")),
    option("print-all-exitcodes", Apply(output::exit_codes)),
    option("report-pid FILE", Apply(|request, values| set(&mut request.pid_file, &values[0]))),
    option("output-proctable report-uri", Refused("`rankwire top` shows the ranks of a running job")),
    option("profile mps aps", Refused("--stats and --trace FILE record a job's calls")),

    // Failures and debugging
    option("disable-auto-cleanup", Means("--with-ft ulfm")),
    option("enable-recovery", Means("--keep-going")),
    option("with-ft MODE", ApplyText(runtime::fault_tolerance)),
    option("runtime-options DIRECTIVES", ApplyText(runtime::directives)),
    option("continuous max-restarts", Refused(NO_RESTARTS)),
    option(
        "initial-errhandler NAME",
        Only(&["mpi_errors_are_fatal", "mpi_errors_abort", "fatal", "abort"], "call MPI_Comm_set_errhandler"),
    ),
    option("forward-signals SIGNALS", ApplyText(runtime::forward_signals)),
    option("get-stack-traces stop-on-exec stop-in-init stop-in-app gdb gdba tv debugger", Refused(DEBUGGER)),
    option("check_mpi check-mpi", Refused("collectives are always checked, and --strict checks more")),
    option(
        "keepalive singleton system-server",
        Refused("a job ends with its launcher, and standing daemons come from `rankwire up`"),
    ),
    option("ilp64", Refused("build the program with 32-bit default integers")),

    // The other library's insides
    option(
        "mca gmca omca prtemca pmixmca gpmixmca NAME VALUE",
        Apply(|request, values| mca::set(request, text(&values[0])?, text(&values[1])?)),
    ),
    option("tune am FILES", ApplyText(mca::read_files)),
    option(
        "v verbose q quiet d debug debug-devel debug-daemons debug-daemons-file leave-session-attached show-progress",
        Ignored,
    ),
    option(
        "display-comm display-comm-finalize report-state-on-timeout report-child-jobs-separately no-aggregate-help",
        Ignored,
    ),
    option(
        "noprefix no-app-prefix enable-mpirun-prefix-by-default no-ready-msg set-sid novm hetero-nodes hetero-apps",
        Ignored,
    ),
    option(
        "fwd-environment do-not-resolve disable-recovery enable-auto-cleanup disable-x pmi-port hybrid-hosts",
        Ignored,
    ),
    option(
        "disable-hostname-propagation enable-hostname-propagation ordered-output silent-abort noconf cleanup",
        Ignored,
    ),
    option(
        "prefix pmix-prefix app-pmix-prefix tmpdir launch-agent max-vm-size spawn-timeout personality pset VALUE",
        Ignored,
    ),
    option("gpu-support memory-alloc-kinds topolib demux localhost branch-count pmi-connect VALUE", Ignored),
];

fn set<T: From<OsString>>(field: &mut Option<T>, value: &OsString) -> Result<()> {
    *field = Some(value.clone().into());
    Ok(())
}

/// The option with this name, whichever launcher it comes from.
pub fn find(name: &str) -> Option<&'static Known> {
    static BY_NAME: LazyLock<HashMap<&str, &Known>> = LazyLock::new(|| {
        OPTIONS.iter().flat_map(|option| option.names().map(move |name| (name, option))).collect()
    });
    BY_NAME.get(name).copied()
}

impl Known {
    /// `H`, `N` and `V` are names, unless they come last.
    fn split(&self) -> (Vec<&'static str>, Vec<&'static str>) {
        let mut names: Vec<&str> = self.form.split(' ').collect();
        let is_name = |word: &&str| word.starts_with(char::is_lowercase);
        let values = names.split_off(names.iter().rposition(is_name).map_or(0, |last| last + 1));
        (names, values)
    }

    fn names(&self) -> impl Iterator<Item = &'static str> {
        self.split().0.into_iter()
    }

    /// What its values are called.
    pub fn values(&self) -> Vec<&'static str> {
        self.split().1
    }
}

/// The options that have an effect, for `--help`.
pub fn help() -> String {
    let line = |option: &Known| {
        let names: Vec<String> = option.names().map(|name| format!("-{name}")).collect();
        format!("  {} {}", names.join(", "), option.values().join(" ")).trim_end().to_owned()
    };
    let honoured = OPTIONS.iter().filter(|option| !matches!(option.effect, Ignored | Refused(_)));
    let lines: Vec<String> = honoured.map(line).collect();
    let title =
        "From Open MPI, MPICH and Intel MPI, with one dash or two (see mpiexec.md in the manual)";
    format!("{title}:\n{}", lines.join("\n"))
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn no_name_has_two_meanings() {
        let mut seen = BTreeSet::new();
        for name in OPTIONS.iter().flat_map(Known::names) {
            assert!(seen.insert(name), "{name}");
        }
    }

    #[test]
    fn the_manual_lists_every_option() {
        let page = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/mpiexec.md");
        let page = std::fs::read_to_string(page).unwrap();
        let words = page.split([' ', '`']).filter_map(|word| word.strip_prefix('-'));
        let listed: BTreeSet<&str> = words.map(|word| word.trim_start_matches('-')).collect();
        let missing: Vec<_> =
            OPTIONS.iter().flat_map(Known::names).filter(|name| !listed.contains(name)).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
