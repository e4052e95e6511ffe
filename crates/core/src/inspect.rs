crate::choice! {
    /// What an effect draws: itself, or for debugging, one of the quantities behind it.
    #[derive(Default)]
    pub enum Inspect {
        /// The effect.
        #[default]
        Off = "off",
        /// Height, with mid grey at rest.
        Height = "height",
        /// The surface's normal, as a normal map with green up.
        Normal = "normal",
        /// How far the picture is shifted: u in red and v in green, with mid grey for none.
        Offset = "offset",
    }
}
