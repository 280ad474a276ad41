"""Runs the fenced blocks of the manual's pages, in order, in one scratch folder a page.

A `rust` block is compiled outside the workspace and run on four ranks. Without a `fn main` it is the body of one,
with `world`, `rank` and `size` in scope. An `sh` block is run by bash, and there `./app` is the page's latest Rust
program. A comment on the line before a fence, `<!-- ci: OPTION... -->`, changes that:

    file=NAME     save the block under this name, and do not run it
    ranks=N       run on N ranks
    build         compile only
    fails         the block must exit with an error
    checkout      run in the repository's root
    skip REASON   leave the block alone
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
RANKWIRE = Path(os.environ.get("RANKWIRE", TARGET / "release/rankwire")).resolve()
FENCE = re.compile(r"^(?: *<!-- ci: ([^\n]*?) -->\n+)?( *)```(\w*)[^\n]*\n(.*?)^\2```$", re.MULTILINE | re.DOTALL)
OPTIONS = {"file", "ranks", "build", "fails", "checkout", "skip"}
TIMED_OUT = (124, 137)

MANIFEST = """
[package]
name = "manual"
edition = "2024"

[dependencies]
rankwire = {{ path = {client}, features = ["ndarray", "num-complex"] }}
futures-util = {{ version = "0.3", default-features = false }}
ndarray = {{ version = "0.17", default-features = false }}
num-complex = {{ version = "0.4", default-features = false }}
rayon = "1"
serde = {{ version = "1", features = ["derive"] }}
tokio = {{ version = "1", features = ["macros", "rt-multi-thread", "time"] }}

[workspace]
"""
MAIN = """#![allow(unused)]
fn main() -> rankwire::Result<()> {{
let world = rankwire::init()?;
let (rank, size) = (world.rank(), world.size());
{body}
Ok(())
}}
"""


@dataclass
class Block:
    page: Path
    line: int
    language: str
    text: str
    options: dict[str, str]

    @property
    def program(self) -> str:
        return f"manual-{self.page.stem.lower()}-{self.line}"


def read_blocks(page: Path) -> list[Block]:
    source = page.read_text()
    blocks = []
    for fence in FENCE.finditer(source):
        comment, indent, language, text = fence.groups("")
        line = source.count("\n", 0, fence.start(3)) + 1
        if comment.startswith("skip "):
            continue
        options = {name: value for name, _, value in (word.partition("=") for word in comment.split())}
        if unknown := options.keys() - (OPTIONS - {"skip"}):
            sys.exit(f"{page}:{line}: cannot use the option {min(unknown)} (skip comes first, with a reason)")
        if language in ("", "bash", "shell", "console"):
            sys.exit(f"{page}:{line}: mark this block `sh` to run it, or `text` if it is not a command")
        blocks.append(Block(page, line, language, re.sub(f"(?m)^{indent}", "", text), options))
    return blocks


def compile_programs(blocks: list[Block], crate: Path) -> bool:
    sources = crate / "src/bin"
    sources.mkdir(parents=True)
    (crate / "Cargo.toml").write_text(MANIFEST.format(client=json.dumps(str(ROOT / "client"))))
    shutil.copy(ROOT / "Cargo.lock", crate)
    shutil.copy(ROOT / ".ci/programs/ring.rs", sources / "manual-ring.rs")
    for block in blocks:
        if block.language == "rust":
            whole = "fn main(" in block.text
            (sources / f"{block.program}.rs").write_text(block.text if whole else MAIN.format(body=block.text))
    build = ["cargo", "build", "--quiet", "--keep-going", "--target-dir", str(TARGET)]
    return subprocess.run(build, cwd=crate, check=False).returncode == 0


def run_block(block: Block, folder: Path) -> bool:
    if name := block.options.get("file"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(block.text)
        return True
    if block.language == "rust":
        (folder / "app").unlink()
        (folder / "app").symlink_to(TARGET / "debug" / block.program)
        command = ["rankwire", "run", "-n", block.options.get("ranks", "4"), "./app"]
    else:
        command = ["bash", "-e", "-c", block.text]
    if block.language not in ("rust", "sh") or "build" in block.options:
        return True

    checkout = "checkout" in block.options
    # A file and not a pipe, so that a process left in the background cannot hold this script up.
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        code = subprocess.run(
            ["timeout", "-k5", "600" if checkout else "60", *command],
            cwd=ROOT if checkout else folder,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            check=False,
        ).returncode
        passed = code not in TIMED_OUT and (code != 0) == ("fails" in block.options)
        print(f"{block.page}:{block.line}: {'ok' if passed else f'FAILED, exit code {code}'}", flush=True)
        if not passed:
            output.seek(0)
            print(block.text, output.read(), sep="", flush=True)
    return passed


def main(pages: list[Path]) -> int:
    blocks = [block for page in pages for block in read_blocks(page)]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if not compile_programs(blocks, scratch / "crate"):
            return 1
        commands = scratch / "bin"
        commands.mkdir()
        for alias in ("rankwire", "mpiexec", "mpirun", "mpicc", "mpicxx"):
            (commands / alias).symlink_to(RANKWIRE)
        os.environ["PATH"] = f"{commands}:{os.environ['PATH']}"
        for page in pages:
            (scratch / page.name).mkdir()
            (scratch / page.name / "app").symlink_to(TARGET / "debug/manual-ring")
        passed = [run_block(block, scratch / block.page.name) for block in blocks]
    return int(not all(passed))


if __name__ == "__main__":
    sys.exit(main([Path(page) for page in sys.argv[1:]]))
