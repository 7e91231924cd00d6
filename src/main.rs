//! The `plangate` command.

fn main() -> std::process::ExitCode {
    plangate::cli::run(std::env::args_os()).into()
}
