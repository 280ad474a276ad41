# shellcheck shell=bash
# Links against an older C library than the builder's, so that what is built runs on more systems. The script that
# sources this sets $target to cargo's target folder.

# That of RHEL 8 and Debian 10.
oldest_glibc=2.28

# fetch_glibc x86_64|aarch64: prints a folder that has that glibc, and a libgcc that runs on it, in `sysroot`. The file
# `options` beside it has the C compiler's options for using them.
# shellcheck disable=SC2154  # the caller sets $target
fetch_glibc() (
    local platform=linux-${1/x86_64/64} prefix=$target/glibc-$oldest_glibc-$1
    mkdir -p "$target"
    exec 9>"$prefix.lock" && flock 9 || return
    if [[ ! -e $prefix/sysroot ]]; then
        rm -rf "$prefix"
        micromamba create -qy -p "$prefix" --platform "$platform" --override-channels -c conda-forge --no-deps \
            "sysroot_$platform=$oldest_glibc" "kernel-headers_$platform=4.18" libgcc >&2 || return
        cp "$prefix/lib/libgcc_s.so.1" "$prefix/$1-conda-linux-gnu/sysroot/lib64" || return
        ln -s "$1-conda-linux-gnu/sysroot" "$prefix/sysroot"
    fi
    # Even with a sysroot, the compiler would look first among its own system's libraries and start files.
    printf '"%s"\n' "--sysroot=$prefix/sysroot" "-B$prefix/sysroot/usr/lib64" \
        "-L$prefix/sysroot/usr/lib64" "-L$prefix/sysroot/lib64" >"$prefix/options.new"
    # Another build may be reading the file.
    mv "$prefix/options.new" "$prefix/options" && echo "$prefix"
)

# Exports RANKWIRE_LINK_OPTIONS, with which the build scripts link a release. An empty value means the builder's glibc.
choose_glibc() {
    local prefix
    if [[ -v RANKWIRE_LINK_OPTIONS ]]; then
        return
    elif command -v micromamba >/dev/null && [[ $(uname -m) =~ ^(x86_64|aarch64)$ ]]; then
        prefix=$(fetch_glibc "$(uname -m)") || return
        export RANKWIRE_LINK_OPTIONS=$prefix/options
    else
        echo "warning: this build may need $(getconf GNU_LIBC_VERSION), as on this machine" >&2
        echo "  on x86-64 and aarch64, install micromamba to build for glibc $oldest_glibc" >&2
        export RANKWIRE_LINK_OPTIONS=
    fi
}

# Prints each library and symbol that an ELF file needs, and that a system with the oldest glibc may lack.
too_new_in() {
    readelf --wide --dynamic --version-info --dyn-syms "$1" | awk -v glibc="${oldest_glibc#2.}" '
        function is_old(version, parts) {
            split(version, parts, /[_.]/)
            # manylinux_2_28 allows no libgcc beyond that of GCC 7.
            return version ~ /^GLIBC_2\./ && parts[3] <= glibc || version ~ /^GCC_/ && parts[2] <= 7
        }
        $2 == "(NEEDED)" && $5 !~ /^\[(lib(c|dl|gcc_s|m|pthread|rt|util)|ld-linux-[-a-z0-9]+)\.so/ { print $5 }
        $2 == "Name:" && $4 == "Flags:" && !is_old($3) { print $3 }
        $7 == "UND" && split($8, parts, "@") == 2 && !is_old(parts[2]) { print $8 }
        # A shared library links even if the C library lacks one of its symbols, which then has no version.
        $7 == "UND" && $5 == "GLOBAL" && $8 !~ /@/ { print $8 }'
}

# check_glibc FILE...: fails unless each ELF file can be loaded with the oldest glibc.
check_glibc() (
    set -o pipefail
    local file lacking
    for file; do
        lacking=$(LC_ALL=C too_new_in "$file") || return
        [[ -z $lacking ]] && continue
        echo "error: $file would not run with glibc $oldest_glibc: it needs ${lacking//$'\n'/, }" >&2
        return 1
    done
)
