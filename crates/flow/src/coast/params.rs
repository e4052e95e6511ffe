use minamo_core::Solver;

minamo_core::params! {
    /// How much surf is simulated, and how finely.
    pub struct CoastParams for "coast-solver" {
        ["Surf"]
        /// The side of the square about the focus in which surf is simulated. A new value starts it afresh.
        reach: f32 = 320.0, [20.0, 20000.0], "m";
        /// The side of its cells. A new value starts it afresh.
        cell: f32 = 0.5, [0.05, 50.0], "m";
        /// Manning's n: 0.015 for sand, and 0.04 for shingle or a reef.
        friction: f32 = 0.015, [0.0, 1.0];
        /// Where the surf is simulated. It is read once, by `new`.
        solver: Solver = Solver::Auto;
    }
    presets {
        /// A seventh of the cells, for a phone or for WebGL2.
        LOW "low" { reach: 180.0, cell: 1.0, ..DEFAULT }
    }
}
