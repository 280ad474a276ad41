# shellcheck shell=bash
# Sourced by the CI scripts. Moves to the repository's root, and sets $root and $target.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
root=$PWD
target=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")
export CARGO_TARGET_DIR=$target

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# with_lock NAME COMMAND...: runs the command in a subshell, but not while another step holds that lock.
with_lock() {
    mkdir -p "$target/ci"
    (flock 9 && "${@:2}" 9>&-) 9>"$target/ci/$1.lock"
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    with_lock apt as_root apt-get update -qq
    with_lock apt as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "$@" >/dev/null
}

# Puts a virtual environment NAME, holding the given PyPI packages, first on PATH.
need_python() {
    with_lock "python-$1" fill_python "$target/ci/$1" "${@:2}"
    PATH=$target/ci/$1/bin:$PATH
}

fill_python() {
    [[ -x $1/bin/pip ]] || python3 -m venv "$1" || return
    "$1/bin/pip" install -q --disable-pip-version-check "${@:2}"
}

# Builds the command and the C libraries, unless $RANKWIRE names a command to test instead, and sets $rankwire.
need_release() {
    [[ -v RANKWIRE ]] || cargo build --quiet --locked --release
    # shellcheck disable=SC2034  # the caller uses it
    rankwire=${RANKWIRE:-$target/release/rankwire}
}
