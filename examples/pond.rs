//! A pond to click and drag in, where click-wave's ripples lie on water's surface.
//!
//! `crates/stage/src/panes/pond.rs` builds it on `minamo-world`.

fn main() -> std::process::ExitCode {
    minamo::run_targets(&["pond"])
}
