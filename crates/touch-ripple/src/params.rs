use minamo_core::Color;

minamo_core::params! {
    /// How the rings move and the sprite looks. A length is a share of the sprite's shorter side.
    pub struct TouchRippleParams for "touch-ripple" {
        ["Rings"]
        /// How long a ring lives.
        duration: f32 = 2.5, [0.05, 30.0], "s";
        /// How far a fresh ring shifts the picture.
        amplitude: f32 = 0.02, [0.0, 0.5], "sides";
        /// How close the waves of a fresh ring are.
        frequency: f32 = 55.0, [1.0, 400.0], "radians/side";
        /// How much closer they are by the end of its life.
        chirp: f32 = 14.0, [0.0, 400.0], "radians/side";
        /// How far the waves travel in a ring's life.
        speed: f32 = 52.0, [0.0, 400.0], "radians";
        /// How the ring dies away: 1 is evenly, and more is sooner.
        decay: f32 = 1.0, [0.1, 8.0];
        /// How gently the leading edge rises. 0 is a hard edge.
        softness: f32 = 0.7, [0.0, 4.0], "waves";
        /// How many waves follow the leading edge. With 0 they fill the circle.
        waves: f32 = 4.5, [0.0, 32.0], "waves";
        ["Look"]
        /// How much the slopes catch the light.
        shading: f32 = 1.0, [0.0, 4.0];
        /// Turns the picture grey.
        grey: bool = false;
        /// Multiplies the picture, its alpha too.
        tint: Color = Color::WHITE;
        /// Pixels with less alpha than this are not drawn.
        cutoff: f32 = 0.0, [0.0, 1.0];
    }
    presets {
        /// The widely taught effect: a plain sine that fills a circle with a hard edge.
        CLASSIC "classic" {
            duration: 2.0, amplitude: 0.04, frequency: 40.0, chirp: 20.0, speed: 50.0,
            decay: 1.0, softness: 0.0, waves: 0.0, shading: 0.0, ..DEFAULT
        }
        /// One fast, strong band.
        SHOCKWAVE "shockwave" {
            duration: 1.1, amplitude: 0.06, frequency: 22.0, chirp: 8.0, speed: 32.0,
            decay: 1.0, softness: 0.25, waves: 1.1, shading: 0.9, ..DEFAULT
        }
        /// Small, quick and fine, as feedback on a button.
        TAP "tap" {
            duration: 1.0, amplitude: 0.009, frequency: 90.0, chirp: 30.0, speed: 38.0, waves: 3.0, shading: 1.1, ..DEFAULT
        }
        /// A slow, wide wobble.
        JELLY "jelly" {
            duration: 2.6, amplitude: 0.05, frequency: 14.0, chirp: 0.0, speed: 42.0,
            decay: 2.4, softness: 0.5, waves: 0.0, shading: 0.35, ..DEFAULT
        }
    }
}
