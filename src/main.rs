//! The `plangate` command.

/// A check makes many small allocations, and mimalloc serves them faster than the system's allocator does. The Python
/// module sets the same allocator, and a program can have only one.
#[cfg(not(feature = "python"))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    plangate::cli::run(std::env::args_os()).into()
}
