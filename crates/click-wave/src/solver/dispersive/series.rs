//! The numbers of a step.

/// The numbers of a step.
#[doc(hidden)]
#[derive(PartialEq)]
pub struct Series {
    pub terms: Vec<f32>,
    pub keep: f32,
    pub blur: f32,
    pub foam_keep: f32,
    /// The angle whose cosine the stencil multiplies a drop's waves by.
    pub drop_angle: f64,
}

impl Series {
    /// This step, for water whose last one was `last`.
    ///
    /// The stored heights imply the velocity `m - p`, with the `m` of `last`, in proportion to the sine of that step's
    /// turn. So `next = m' + keep * growth * (m - p)`, which is an ordinary step with a mean of the two series.
    pub(super) fn after(&self, last: &Self) -> Self {
        let growth = self.sine_of_turn(self.drop_angle) / last.sine_of_turn(self.drop_angle);
        let keep = f64::from(self.keep) * growth;
        let mean = |(new, old): (&f32, &f32)| ((f64::from(*new) + keep * f64::from(*old)) / (1.0 + keep)) as f32;
        Self { terms: self.terms.iter().zip(&last.terms).map(mean).collect(), keep: keep as f32, ..*self }
    }

    fn sine_of_turn(&self, angle: f64) -> f64 {
        let cosine: f64 = (0..).zip(&self.terms).map(|(j, term)| f64::from(*term) * (f64::from(j) * angle).cos()).sum();
        (1.0 - cosine * cosine).sqrt()
    }
}
