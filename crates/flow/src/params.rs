use minamo_core::Solver;

minamo_core::choice! {
    /// What lies beyond the land.
    pub enum Edges {
        /// Nothing: water runs off, and is gone.
        Open = "open",
        /// A wall of any height.
        Wall = "wall",
    }
}

minamo_core::params! {
    /// How water runs over land.
    pub struct FlowParams for "flow-solver" {
        ["Flow"]
        /// Manning's n: 0.012 for concrete, 0.03 for a river, and 0.06 among boulders.
        friction: f32 = 0.03, [0.0, 1.0];
        /// What lies beyond the land.
        edges: Edges = Edges::Open;
        /// Falls evenly on all the land. A downpour is 50.
        rain: f32 = 0.0, [0.0, 100000.0], "mm/h";
        /// Whether it works out foam and wet ground. A server needs neither.
        traces: bool = true;
        /// Where the water is simulated. It is read once, by `new`.
        solver: Solver = Solver::Auto;
    }
    presets {}
}
