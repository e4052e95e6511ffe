//! A pond to click and drag in, where click-wave's ripples lie on water's surface.
//!
//! `crates/stage/src/panes/pond.rs` joins the two: the one's `field()` is the other's `disturbance`.

fn main() -> std::process::ExitCode {
    minamo::run_targets(&["pond"])
}
