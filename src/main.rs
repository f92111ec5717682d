//! The `fray` program.

#[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
mod huge_pages;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_arch = "x86_64", target_os = "linux", target_env = "gnu"))]
    huge_pages::map_code();
    fray::cli::main()
}
