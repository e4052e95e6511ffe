//! Where a sea meets land: what the sea tells a simulation of surf, and what that hands back to be drawn.
#![allow(missing_docs)]

use glam::{Vec2, Vec3, Vec4};
use wgpu::{Buffer, TextureView};

use crate::Texels;

/// Waves that come in from open water. `minamo-water`'s `Waves` are one.
pub trait OpenSea {
    /// How it stands now.
    fn sea_state(&self) -> SeaState;

    /// Its long waves over each world x and z, at a time in seconds, which may be below 0. Each answer holds the sum of
    /// their heights over the level, and then along x and z the sum of each one's height times its direction.
    fn long_waves(&self, seconds: f64, points: &[Vec2]) -> Vec<Vec3>;
}

/// A sea in a few numbers.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct SeaState {
    /// The world's y of calm water.
    pub level: f32,
    /// From trough to crest of the larger waves, in metres.
    pub height: f32,
    /// From one of those to the next, in seconds.
    pub period: f32,
    /// Where they run to, along x and z.
    pub direction: Vec2,
    /// The length of the shortest of its long waves, in metres.
    pub shortest: f32,
}

/// What makes a [`Field`](crate::Field) the surf of a sea, which goes on round it.
#[derive(Debug, Clone)]
pub struct Shore {
    /// Over all the land: the depth below `level`, and the share of the waves that no land keeps off.
    pub bed: Texels,
    /// Over the same: how far out in the band that the sea is fed in over, from 0 to 1 and on.
    pub offing: Texels,
    pub level: f32,
    pub has_rivers: bool,
    /// The corners of where the field shows at all. Unlike the field's own, they do not move in steps.
    pub shown: [Vec2; 2],
}

#[derive(Debug, Clone, PartialEq)]
pub struct ShoreTextures {
    /// `Rgba16Float`: the two of `bed`, and `offing`.
    pub chart: TextureView,
    /// Vertices that are each a [`Throw`], and how many.
    pub throws: (Buffer, ThrowCount),
}

#[derive(Debug, Clone, PartialEq)]
pub enum ThrowCount {
    Known(u32),
    /// Only the GPU knows. This holds an indirect draw for each of water's qualities.
    Draws(Buffer),
}

crate::gpu_struct! {
    /// Water that a breaker has thrown up.
    pub struct Throw as "Throw" {
        pub at: Vec3,
        /// In seconds.
        pub age: f32,
        pub velocity: Vec3,
        /// Of the stretch of crest that it came from, in metres. At 0 there is none.
        pub width: f32,
        /// Zeros, by which spray tells it from its other bursts.
        pub kind: Vec4,
    }
}
