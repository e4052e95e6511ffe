//! What one camera sees of the spray: the instances of its draw, and the marks that splashes leave on the surface.

use bytemuck::Zeroable;
use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use minamo_renderer::Field;
use minamo_shaders::water::bindings::MAX_SPLASHES;
use minamo_shaders::water::rain::RAIN_CELL;
use minamo_shaders::water::spray::gale::GALE_CELLS;
use minamo_shaders::water::spray::mote::{CROWN, FALL, GALE, JET, PLUME, QUADS, RAINDROPS, SCATTERED, THROWN};
use minamo_shaders::water::spray::raindrops::JET_CELLS;
use minamo_shaders::water::spray::splash::CROWN_ROWS;

use super::{Burst, BurstKind};
use crate::math::{GRAVITY, sides_of_view};
use crate::moment::Moment;
use crate::viewpoint::Viewpoint;
use crate::{Quality, Waves};

/// The most lips that are drawn. The nearest are taken.
const MAX_LIPS: usize = 8192;

/// What is less than this share of its distance across is left out.
const SMALLEST: f32 = 1e-3;

/// Rain's jets show to an eye that is at most this many metres above them.
const HIGHEST_EYE: f32 = 15.0;

/// The twin of `Burst` in `mote.wesl`. A coast's `Throw` is one too.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, Zeroable)]
pub struct Instance {
    at: Vec3,
    age: f32,
    velocity: Vec3,
    size: f32,
    kind: u32,
    part: u32,
    seed: u32,
    air: f32,
}

impl Instance {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x3, 1 => Float32, 2 => Float32x3, 3 => Float32, 4 => Uint32, 5 => Uint32, 6 => Uint32, 7 => Float32
        ],
    };

    fn parts(self, kind: u32, count: u32) -> impl Iterator<Item = Self> {
        (0..count).map(move |part| Self { kind, part, ..self })
    }
}

/// See `splashes.wesl`.
pub type Marks = [Vec4; 2 * MAX_SPLASHES as usize];

pub struct Spray {
    /// From far to near.
    pub instances: Vec<Instance>,
    pub marks: Marks,
    pub mark_count: u32,
}

struct Onlooker<'a> {
    viewpoint: &'a Viewpoint,
    sides: [Vec4; 4],
}

impl Onlooker<'_> {
    /// How large a ball is beside its distance, if it shows. Its middle is relative.
    fn sees(&self, at: Vec3, radius: f32) -> Option<f32> {
        let is_in_view = self.sides.iter().all(|side| side.dot(at.extend(1.0)) >= -radius * side.truncate().length());
        let size = radius / at.distance(self.viewpoint.focus).max(radius);
        (is_in_view && size > SMALLEST).then_some(size)
    }
}

impl Spray {
    pub fn new(moment: &Moment, waves: &Waves, viewpoint: &Viewpoint) -> Self {
        let onlooker = Onlooker { viewpoint, sides: sides_of_view(&viewpoint.camera.view_projection()) };
        let mut instances = vec![];
        let mut marks = vec![];
        for burst in &moment.bursts {
            let Some(age) = burst.age(moment.time, moment.loop_period) else { continue };
            let at = burst.at - viewpoint.origin;
            let reach = 2.0 * burst.crater() + burst.launch().length_squared() / GRAVITY;
            if age < burst.flight() && onlooker.sees(at, reach).is_some() {
                add_burst(&mut instances, burst, at, age, moment.params.quality);
            }
            // Its longest rings run at about the root of g times its radius.
            let reach = 3.5 * burst.crater() + 0.9 * age * (GRAVITY * burst.crater()).sqrt();
            if let Some(size) = onlooker.sees(at, reach).filter(|_| age < burst.marking()) {
                let course = Vec4::new(age, reach, burst.air(), 0.0);
                marks.push((size * (1.0 - age / burst.marking()).powi(2), [at.extend(burst.crater()), course]));
            }
        }
        moment.river().iter().for_each(|field| instances.extend(falls(field, &onlooker)));
        let distance = |instance: &Instance| instance.at.distance_squared(viewpoint.focus);
        instances.sort_by(|a, b| distance(b).total_cmp(&distance(a)));

        let plain = Instance { size: 1.0, ..Instance::zeroed() };
        if !waves.base.is_bounded() && waves.spectral().is_some_and(|sea| sea.throws_spray()) {
            instances.extend(plain.parts(GALE, GALE_CELLS * GALE_CELLS / QUADS));
        }
        // The shader knows nothing of where a host's mesh lies.
        if moment.params.rain > 0.0 && waves.base.parts.mesh.is_none() {
            instances.extend(raindrops(moment, waves, viewpoint));
        }

        marks.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut spray = Self { instances, marks: [Vec4::ZERO; _], mark_count: MAX_SPLASHES.min(marks.len() as u32) };
        spray.marks.iter_mut().zip(marks.iter().flat_map(|(_, mark)| mark)).for_each(|(place, mark)| *place = *mark);
        spray
    }
}

fn add_burst(instances: &mut Vec<Instance>, burst: &Burst, at: Vec3, age: f32, quality: Quality) {
    // A coast's have none.
    let seed = (burst.time.as_micros() as u32 ^ (burst.velocity.x + burst.at.x - 0.7 * burst.at.z).to_bits())
        .wrapping_mul(0x9e37_79b1)
        >> 8
        | 1 << 24;
    let whole = Instance {
        at,
        age,
        velocity: burst.launch(),
        size: burst.crater(),
        seed,
        air: burst.air(),
        ..Instance::zeroed()
    };
    if burst.kind == BurstKind::Spray {
        return instances.push(Instance { kind: THROWN, size: 2.0 * burst.radius, ..whole });
    }
    let plenty = [0.4, 1.0, 2.0][quality as usize] * (burst.radius.sqrt() * -burst.launch().y).min(12.0);
    instances.extend(whole.parts(JET, 1).chain(whole.parts(CROWN, CROWN_ROWS)));
    instances.extend(whole.parts(PLUME, (0.8 * plenty * burst.air()).round() as u32));
    instances.extend(whole.parts(SCATTERED, (4.0 * plenty * (0.1 + burst.air())).ceil() as u32));
}

fn falls(field: &Field, onlooker: &Onlooker<'_>) -> Vec<Instance> {
    let origin = onlooker.viewpoint.origin;
    // Until the GPU's water has first come back, any lip may have some.
    let is_unheard = field.lateness.as_secs() > 1;
    let fall = |lip: &minamo_renderer::Lip| {
        let at = field.place.first() + (lip.texel.as_vec2() + lip.way.as_vec2() / 2.0) * field.place.cell;
        let at = Vec3::new(at.x, lip.height + field.place.center.y, at.y) - origin;
        let velocity = Vec3::new(lip.way.x as f32, 0.0, lip.way.y as f32);
        let seed = lip.texel.x << 16 | lip.texel.y << 2 | (lip.way.x + 2 * lip.way.y).rem_euclid(5) as u32 & 3;
        onlooker.sees(at, 1.5 * lip.drop).map(|_| Instance {
            at,
            velocity,
            size: lip.drop,
            kind: FALL,
            seed,
            ..Instance::zeroed()
        })
    };
    let mut falls: Vec<_> =
        field.lips.iter().filter(|lip| is_unheard || field.was_wet(lip.texel)).filter_map(fall).collect();
    if falls.len() > MAX_LIPS {
        let distance = |fall: &Instance| fall.at.distance_squared(onlooker.viewpoint.focus);
        falls.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        falls.truncate(MAX_LIPS);
    }
    falls
}

fn raindrops(moment: &Moment, waves: &Waves, viewpoint: &Viewpoint) -> impl Iterator<Item = Instance> {
    let height = viewpoint.focus.y + viewpoint.origin.y - waves.calm_height_at(viewpoint.focus + viewpoint.origin);
    let is_near = (0.0..HIGHEST_EYE).contains(&height) || moment.field.is_some();
    let layers = if is_near { [2, 3, 6][moment.params.quality as usize] } else { 0 };
    let at = viewpoint.focus + viewpoint.camera.ray([0.5, 0.5]).direction * (0.35 * JET_CELLS as f32 * RAIN_CELL);
    let [least, most] = waves
        .bounds()
        .map_or([Vec2::splat(-1e6), Vec2::splat(1e6)], |bounds| bounds.map(|corner| corner - viewpoint.origin.xz()));
    let (middle, half) = (least.midpoint(most), (most - least) / 2.0);
    let whole =
        Instance { at, velocity: Vec3::new(middle.x, 0.0, middle.y), size: half.x, air: half.y, ..Instance::zeroed() };
    (0..layers).flat_map(move |seed| Instance { seed, ..whole }.parts(RAINDROPS, JET_CELLS * JET_CELLS / QUADS))
}
