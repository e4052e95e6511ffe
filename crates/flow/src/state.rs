use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use glam::{UVec2, Vec2};
use minamo_core::{Error, Result, StepClock};
use minamo_shaders::flow::grid::{GRAVITY, TICKS_A_SECOND};
use minamo_shaders::flow::scheme::HASTE;

use crate::{Land, Spring};

pub const CLOCK: StepClock = StepClock { rate: TICKS_A_SECOND as f64 };

/// No water is deeper, in metres, nor faster, in metres a second.
pub const DEEPEST: f32 = 1e5;
pub const FASTEST: f32 = 1e5;

/// The water in one cell.
#[repr(C)]
#[derive(Debug, Clone, Copy, Default, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Cell {
    pub depth: f32,
    /// On its faces towards -x and -z.
    pub speeds: [f32; 2],
    pub foam: f32,
    pub wetness: f32,
}

/// All of a flow but its water, which a solver keeps.
#[derive(Debug, Clone, PartialEq)]
pub struct Setting {
    pub land: Land,
    pub springs: BTreeMap<u64, Spring>,
    /// The ticks that have been run.
    pub tick: u64,
    /// The lowest that the ground has been, and about the highest that water can stand.
    pub heights: [f64; 2],
}

/// A flow at one moment: its land, its water and its springs. Clones share them.
///
/// A [`Land`] converts into one that is dry.
#[derive(Debug, Clone, PartialEq)]
pub struct FlowState {
    pub(crate) setting: Setting,
    /// In rows, with a ring of dry cells round the land.
    pub(crate) cells: Arc<Vec<Cell>>,
    /// See `scheme.wesl`.
    pub(crate) haste: f32,
}

impl From<Land> for FlowState {
    fn from(land: Land) -> Self {
        let heights = [f32::min, f32::max].map(|pick| land.heights.iter().copied().reduce(pick).unwrap_or(0.0).into());
        let cells = Arc::new(bytemuck::zeroed_vec((land.cells + 2).element_product() as usize));
        Self { setting: Setting { land, springs: BTreeMap::new(), tick: 0, heights }, cells, haste: 0.0 }
    }
}

impl FlowState {
    /// Still water on `land`. `level` gives the world's y of its surface over an x and z. Where that is under the ground,
    /// or not finite, the land is dry.
    pub fn filled(land: Land, level: impl Fn(Vec2) -> f32) -> Result<Self> {
        let depth =
            |(at, ground): (Vec2, &f32)| Some(level(at) - land.center.y - ground).filter(|depth| depth.is_finite());
        let depths: Vec<f32> =
            land.places().zip(land.heights()).map(|cell| depth(cell).unwrap_or(0.0).max(0.0)).collect();
        let velocities = vec![Vec2::ZERO; depths.len()];
        Self::from_water(land, &depths, &velocities)
    }

    /// Water on `land`, from each cell's depth and velocity in rows.
    pub fn from_water(land: Land, depths: &[f32], velocities: &[Vec2]) -> Result<Self> {
        let size = land.cells;
        if let Some(count) = [depths.len(), velocities.len()].into_iter().find(|count| *count != land.heights.len()) {
            return Err(Error::Value(format!("land of {} x {} cells cannot have water in {count}", size.x, size.y)));
        }
        let is_sound =
            |index: &usize| (0.0..=DEEPEST).contains(&depths[*index]) && velocities[*index].length() <= FASTEST;
        if let Some(index) = (0..depths.len()).find(|index| !is_sound(index)) {
            let (x, z, depth, velocity) =
                (index % size.x as usize, index / size.x as usize, depths[index], velocities[index]);
            return Err(Error::Value(format!(
                "the water in cell {x}, {z} is {depth} m deep and moves at {velocity} m/s; both must be finite, and a depth from 0 to 100 km"
            )));
        }

        let mut state = Self::from(land.clone());
        let water_in = |cell: UVec2| {
            let index = Some(cell.wrapping_sub(UVec2::ONE))
                .filter(|cell| cell.cmplt(size).all())
                .map(|cell| land.index_of(cell));
            index.map_or((0.0, Vec2::ZERO), |index| (depths[index], velocities[index]))
        };
        for (index, cell) in (0..).zip(Arc::make_mut(&mut state.cells)) {
            let place = UVec2::new(index % (size.x + 2), index / (size.x + 2));
            let (depth, velocity) = water_in(place);
            // A face moves as the water on its two sides does.
            let speeds = [0, 1].map(|axis| {
                let (other_depth, other) = water_in(place.wrapping_sub(UVec2::AXES[axis]));
                (depth * velocity[axis] + other_depth * other[axis]) / (depth + other_depth).max(f32::MIN_POSITIVE)
            });
            *cell = Cell { depth, speeds, foam: 0.0, wetness: f32::from(depth > 0.0) };
        }
        for ((depth, velocity), ground) in
            depths.iter().zip(velocities).zip(land.heights()).filter(|((depth, _), _)| **depth > 0.0)
        {
            let head = ground + depth + velocity.length_squared() / (2.0 * GRAVITY);
            state.setting.heights[1] = state.setting.heights[1].max(head.into());
            state.haste = state.haste.max(HASTE[0] * velocity.length_squared()).max(HASTE[1] * depth);
        }
        Ok(state)
    }

    /// The same water, with a spring that is already running.
    pub fn with_spring(mut self, id: u64, spring: Spring) -> Result<Self> {
        spring.validate(self.land())?;
        self.setting.springs.insert(id, spring);
        Ok(self)
    }

    /// The same water at another time on the host's clock, such as that at which a level starts.
    pub fn at_time(mut self, time: Duration) -> Self {
        self.setting.tick = CLOCK.steps_by(time);
        self
    }

    /// When it is, to a 60th of a second.
    pub fn time(&self) -> Duration {
        self.setting.time()
    }

    /// With the edits so far.
    pub fn land(&self) -> &Land {
        &self.setting.land
    }

    /// Of each cell in rows, in metres.
    pub fn depths(&self) -> Vec<f32> {
        self.on_land().map(|index| self.cells[index].depth).collect()
    }

    /// Of each cell in rows, along x and z, in metres a second.
    pub fn velocities(&self) -> Vec<Vec2> {
        let stride = self.land().cells.x as usize + 2;
        let far_faces = |index: usize| Vec2::new(self.cells[index + 1].speeds[0], self.cells[index + stride].speeds[1]);
        let velocity = |index: usize| Vec2::from(self.cells[index].speeds).midpoint(far_faces(index));
        self.on_land().map(|index| if self.cells[index].depth > 0.0 { velocity(index) } else { Vec2::ZERO }).collect()
    }

    /// Of all the water, in cubic metres.
    pub fn volume(&self) -> f64 {
        self.cells.iter().map(|cell| f64::from(cell.depth)).sum::<f64>() * f64::from(self.land().cell).powi(2)
    }

    fn on_land(&self) -> impl Iterator<Item = usize> + use<> {
        let size = self.land().cells;
        (1..=size.y).flat_map(move |y| (1..=size.x).map(move |x| (y * (size.x + 2) + x) as usize))
    }
}

impl Setting {
    pub fn time(&self) -> Duration {
        Duration::from_secs_f64(CLOCK.seconds_at(self.tick))
    }
}
