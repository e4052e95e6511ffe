//! The `minamo` command.

fn main() -> std::process::ExitCode {
    minamo::cli::main()
}
