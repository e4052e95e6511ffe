crate::choice! {
    /// Where water is simulated. Both solvers give the same waves.
    pub enum Solver {
        /// On the GPU, unless the device has no compute shaders or is itself software.
        Auto = "auto",
        /// In compute shaders.
        Gpu = "gpu",
        /// On the CPU, and uploaded.
        Cpu = "cpu",
    }
}
