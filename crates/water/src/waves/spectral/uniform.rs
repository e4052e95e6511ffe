use glam::{Vec2, Vec4};

minamo_renderer::gpu_struct! {
    pub struct SpectralUniform as "SpectralWaves" {
        pub tiles: Vec4,
        pub texel_levels: Vec4,
        pub moving: Vec4,
        pub fed: Vec4,
        pub lost_slopes: [Vec4; 4],
        pub anchors: [Vec4; 2],
        pub wind: Vec2,
        pub main_direction: Vec2,
        pub unresolved: f32,
        pub whitecaps: f32,
        pub height: f32,
        pub shore_rate: f32,
        pub shore_phase: f32,
        pub set_phase: f32,
        pub spray: f32,
        pub unused: f32,
    }
}
