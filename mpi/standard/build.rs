//! Names the library as its ABI requires. `nodelete` keeps it mapped for the threads that it starts.

use std::env;

fn main() {
    println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libmpi_abi.so.1,-z,nodelete");
    // `packaging/glibc.sh` names a file of options that link a release against an older C library.
    println!("cargo::rerun-if-changed=build.rs");
    if env::var("PROFILE").is_ok_and(|profile| profile == "release") {
        println!("cargo::rerun-if-env-changed=RANKWIRE_LINK_OPTIONS");
        if let Some(file) = env::var_os("RANKWIRE_LINK_OPTIONS").filter(|file| !file.is_empty()) {
            println!("cargo::rustc-link-arg-cdylib=@{}", file.display());
        }
    }
}
