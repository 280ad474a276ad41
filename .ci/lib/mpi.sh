# shellcheck shell=bash
# shellcheck disable=SC2034,SC2154  # these variables are shared with the script that sources this
# Sourced after common.sh and conda.sh, by the scripts that compile and run MPI programs.

need_release
suite=$root/mpi/suite

# Moves to an empty folder that is removed at exit, with the aliases first on PATH and a cache of its own.
enter_scratch() {
    local alias
    scratch=$(mktemp -d)
    trap 'rm -rf "$scratch"' EXIT
    cd "$scratch" || exit
    mkdir bin
    for alias in mpiexec mpicc mpicxx mpic++ mpifort mpif90 mpif77; do ln -s "$rankwire" "bin/$alias"; done
    PATH=$scratch/bin:$PATH
    export XDG_CACHE_HOME=$scratch/cache
}

run() { timeout -k 5 120 "$rankwire" run "$@"; }
launch() { timeout -k 5 120 mpiexec "$@"; }

# need_mpich 4.0|4.3|5.0: sets $mpich_include and $mpich_lib, the libraries' name $mpich_name, and $mpich_c, the flags
# that link a C program with it. They give the program an RPATH, as conda's packages have.
need_mpich() {
    local prefix
    case $1 in
        4.0)
            # Debian's is unpacked and not installed, so that it does not become the machine's MPI.
            prefix=$target/ci/debian-mpich
            if [[ ! -e $prefix/unpacked ]]; then
                mkdir -p "$prefix"
                with_lock apt as_root apt-get update -qq
                (cd "$prefix" && with_lock apt apt-get download -qq libmpich12 libmpich-dev 2>&1 &&
                    printf '%s\n' ./*.deb | xargs -I{} dpkg -x {} . && touch unpacked) >&2
            fi
            mpich_include=$(echo "$prefix"/usr/include/*/mpich) mpich_lib=$(echo "$prefix"/usr/lib/*-linux-gnu)
            mpich_name=mpich
            ;;
        4.3) prefix=$(need_conda mpich-4.3 mpich=4.3.2) ;;&
        5.0) prefix=$(need_conda mpich mpich=5.0.2) ;;&
        *) mpich_include=$prefix/include mpich_lib=$prefix/lib mpich_name=mpi ;;
    esac
    # What MPICH's own library needs may be missing, since it is never loaded.
    mpich_c=(-L"$mpich_lib" "-l$mpich_name" "-Wl,--disable-new-dtags,--allow-shlib-undefined,-rpath,$mpich_lib")
}

# prints PATTERN COMMAND...: the command succeeds, and all that it writes matches the extended pattern.
prints() {
    local pattern=$1 said
    shift
    said=$("$@" 2>&1) && [[ $said =~ ^$pattern$ ]] && printf '%s' "${said:+$said$'\n'}" && return
    printf '%s\nshould succeed and print "%s", and printed:\n%s\n' "$*" "$pattern" "$said"
    exit 1
}

# fails_saying TEXT... -- COMMAND...: the command ends by itself, with a failure that says each TEXT.
fails_saying() {
    local texts=() text said code=0
    while [[ $1 != -- ]]; do texts+=("$1") && shift; done
    shift
    said=$("$@" 2>&1) || code=$?
    for text in "${texts[@]}"; do
        [[ $said == *"$text"* && $code != 0 && $code != 124 ]] ||
            { echo "$*: exit code $code, and no \"$text\" in:"$'\n'"$said"; exit 1; }
    done
    echo "$*: $(grep -m1 -F -- "${texts[0]}" <<<"$said")"
}
