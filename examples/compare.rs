//! The four effects side by side, with one clock and a mirrored pointer.

fn main() -> std::process::ExitCode {
    minamo::run_targets(&["all"])
}
