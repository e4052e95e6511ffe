minamo_core::choice! {
    /// The equation of a ripple.
    #[non_exhaustive]
    pub enum Model {
        /// Seamless rings that lie in the ripple's own plane, and so shrink with distance.
        Smooth = "smooth",
        /// The widely taught formula, with its seams, as an offset on the screen.
        Classic = "classic",
    }
}

minamo_core::params! {
    /// How every ripple moves and looks.
    pub struct GrabRippleParams for "grab-ripple" {
        ["Rings"]
        /// The equation of a ripple.
        model: Model = Model::Smooth;
        /// How far the scene bends.
        power: f32 = 20.0, [0.0, 100.0];
        /// How many rings there are.
        period: f32 = 16.0, [0.0, 100.0];
        /// Crowds the rings towards the centre. In the classic model, less is finer.
        detail: f32 = 10.0, [0.0, 100.0];
        /// How fast the rings run outwards.
        speed: f32 = 130.0, [0.0, 1000.0], "radians/20 s";
        /// The circle's radius in the triangle's UV. At 0.2 each ripple has the radius that it was given.
        radius: f32 = 0.2, [0.01, 0.5], "UV";
        /// The depth of the band that a ripple with a lifetime sends out (smooth model).
        width: f32 = 0.55, [0.05, 1.0], "radii";
        /// Turns the rings into a rising shimmer (smooth model).
        turbulence: f32 = 0.0, [0.0, 1.0];
        ["Look"]
        /// How much the slopes catch the light (smooth model).
        shading: f32 = 0.75, [0.0, 4.0];
        /// How far red and blue part where the scene bends.
        fringe: f32 = 0.05, [0.0, 1.0];
        /// The density of the scene's fog, in which far ripples fade. What was grabbed is not fogged again (in 3D).
        fog: f32 = 0.0, [0.0, 1.0], "1/unit";
        ["Triangle"]
        /// Multiplies the triangle's u.
        tiling_u: f32 = 1.0, [0.1, 10.0];
        /// Multiplies the triangle's v.
        tiling_v: f32 = 1.0, [0.1, 10.0];
        /// Is added to the triangle's u.
        offset_u: f32 = 0.0, [-5.0, 5.0], "UV";
        /// Is added to the triangle's v.
        offset_v: f32 = 0.0, [-5.0, 5.0], "UV";
    }
    presets {
        /// The widely taught effect, with its hard seams and busy centre.
        CLASSIC "classic" { model: Model::Classic, power: 8.0, period: 12.0, speed: 100.0, shading: 0.0, fringe: 0.0, ..DEFAULT }
        /// One hard-hitting band, for ripples with a lifetime.
        SHOCKWAVE "shockwave" { power: 45.0, period: 7.0, detail: 0.0, width: 0.45, shading: 0.7, fringe: 0.05, ..DEFAULT }
        /// Hot air over a fire or a road.
        HEAT_HAZE "heat-haze" { power: 5.0, period: 30.0, speed: 160.0, turbulence: 1.0, shading: 0.0, fringe: 0.0, ..DEFAULT }
    }
}

impl GrabRippleParams {
    /// `speed` in radians a second.
    #[doc(hidden)]
    pub fn turning(&self) -> f64 {
        f64::from(self.speed) / 20.0
    }
}
