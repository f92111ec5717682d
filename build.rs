//! Links the program for huge pages, and builds it again when the page gains a file.

use std::env::var;

fn main() {
    // `src/huge_pages.rs` needs the code to lie at the same offset in the file as in a 2 MiB page.
    if var("TARGET").is_ok_and(|target| target == "x86_64-unknown-linux-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,-z,max-page-size=0x200000");
    }
    println!("cargo::rerun-if-changed=web/page");
    println!("cargo::rerun-if-changed=clients/typescript/src/core");
}
