# shellcheck shell=bash
# Sourced after common.sh.

# Prints the prefix of a conda environment NAME that holds the given conda-forge packages.
need_conda() { with_lock conda fill_conda "$@"; }

fill_conda() {
    # shellcheck disable=SC2154  # common.sh sets it
    local prefix=$target/ci/$1
    shift
    if [[ $(cat "$prefix/wanted" 2>/dev/null) != "$*" ]]; then
        rm -rf "$prefix"
        micromamba create -qy -p "$prefix" -c conda-forge "$@" >&2 || return
        echo "$*" >"$prefix/wanted"
    fi
    echo "$prefix"
}

# Prints the prefix of PETSc, built for MPICH. It brings MUMPS, parallel HDF5 and FFTW with it.
need_petsc() { need_conda petsc python=3.12 mpich mpi4py petsc4py=3.25; }
