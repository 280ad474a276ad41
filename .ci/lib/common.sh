# shellcheck shell=bash
# Sourced by the CI scripts. Moves to the repository's root, and sets $root and $target.

cd "$(dirname "${BASH_SOURCE[0]}")/../.." || exit
root=$PWD
target=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")
export CARGO_TARGET_DIR=$target

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Installs those of the named Debian packages that are missing.
need_packages() {
    dpkg -s "$@" >/dev/null 2>&1 && return
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "$@" >/dev/null
}

# Puts a virtual environment NAME, holding the given PyPI packages, first on PATH.
need_python() {
    local environment=$target/ci/$1
    shift
    [[ -x $environment/bin/pip ]] || python3 -m venv "$environment"
    "$environment/bin/pip" install -q --disable-pip-version-check "$@"
    PATH=$environment/bin:$PATH
}

# Builds the command and the C libraries, unless $RANKWIRE names a command to test instead, and sets $rankwire.
need_release() {
    [[ -v RANKWIRE ]] || cargo build --quiet --locked --release
    # shellcheck disable=SC2034  # the caller uses it
    rankwire=${RANKWIRE:-$target/release/rankwire}
}
