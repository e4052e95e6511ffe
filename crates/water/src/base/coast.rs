//! What a sea finds near land: the twin of `coast_at` in `base.wesl`, and of `surf.wesl`.

use glam::{FloatExt, Vec2};
use minamo_renderer::{Field, FieldPoint, Shore, Texels};
use minamo_shaders::water::base::{HANDING_OVER, LEE_FADING, SURF_FADING};

use super::Base;
use crate::math::ease;

#[derive(Debug, Clone, Copy)]
pub struct Coast {
    pub depth: f32,
    pub near: f32,
    pub surf: f32,
    pub exposure: f32,
}

impl Base {
    fn shore(&self) -> Option<(&Field<()>, &Shore)> {
        self.parts.surf.as_ref().and_then(|field| Some((field, field.shore.as_ref()?)))
    }

    /// A coast's, or else the host's.
    #[inline]
    pub fn bed(&self) -> Option<&Texels> {
        self.shore().map(|(_, shore)| &shore.bed).or(self.parts.bed.as_ref())
    }

    #[inline]
    pub fn coast_at(&self, at: Vec2) -> Coast {
        let Some((field, shore)) = self.shore() else {
            let depth = self.parts.bed.as_ref().map_or(f32::INFINITY, |bed| bed.at(at).x);
            return Coast { depth, near: 0.0, surf: 0.0, exposure: 1.0 };
        };
        let chart = shore.bed.at(at);
        let near =
            ease(0.0, SURF_FADING * field.place.cell, (at - shore.shown[0]).min(shore.shown[1] - at).min_element());
        let beyond = ((at - shore.bed.center).abs() - shore.bed.extent / 2.0).max(Vec2::ZERO).length();
        Coast {
            depth: chart.x + self.middle.y - shore.level,
            near,
            surf: near * ease(HANDING_OVER[0], HANDING_OVER[1], shore.offing.at(at).x),
            exposure: FloatExt::lerp(chart.y, 1.0, (beyond / LEE_FADING).min(1.0)),
        }
    }

    /// The surf's share of the water there. Its height is over the sea's level.
    #[inline]
    pub fn surf_at(&self, at: Vec2) -> Option<FieldPoint> {
        let (field, _) = self.shore()?;
        let share = Some(self.coast_at(at).surf).filter(|share| *share > 0.0)?;
        let mut surf = field.surface_at(at)?;
        surf.height = (surf.height - self.middle.y) * share;
        surf.slope *= share;
        surf.depth *= share;
        surf.velocity *= share;
        Some(surf)
    }
}
