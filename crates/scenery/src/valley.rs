use std::sync::OnceLock;
use std::time::Duration;

use glam::Vec2;
use minamo_core::Result;
use minamo_flow::{Edit, Flow, FlowParams, FlowState, Land, Spring};

/// A valley's springs are numbered from here, clear of any finger's.
const SPRING_NUMBERS: u64 = 1 << 62;

/// The land of a place, and the water that belongs on it.
pub struct Valley {
    /// With its rocks and houses.
    pub land: Land,
    /// What happens to the land, and when.
    pub script: Vec<(Duration, Edit)>,
    /// Each at an x and z, in m³/s.
    pub(crate) springs: Vec<(Vec2, f32)>,
    /// About where the water stands, so that it has less to settle.
    pub(crate) level: Box<dyn Fn(Vec2) -> f32>,
    pub(crate) settling: Duration,
    /// Settling takes a moment, and always ends the same.
    pub(crate) settled: Option<&'static OnceLock<Result<FlowState>>>,
}

impl Valley {
    /// Its water at time 0, with its springs running. `land` is its own, at any resolution.
    pub fn start(&self, land: &Land) -> Result<FlowState> {
        let settle = || {
            let mut flow = Flow::without_device(
                self.start_from(FlowState::filled(land.clone(), &self.level)?)?,
                FlowParams::DEFAULT,
            )?;
            // On a much finer grid, that would take minutes.
            let fineness = (self.land.cell_size() / land.cell_size()).max(1.0);
            flow.run_until(self.settling.div_f32(fineness.powi(3)))?;
            Ok(flow.state()?.at_time(Duration::ZERO))
        };
        match self.settled {
            _ if self.springs.is_empty() => Ok(land.clone().into()),
            Some(settled) if *land == self.land => settled.get_or_init(settle).clone(),
            _ => settle(),
        }
    }

    /// Other water, with this valley's springs.
    pub fn start_from(&self, water: FlowState) -> Result<FlowState> {
        (SPRING_NUMBERS..)
            .zip(&self.springs)
            .try_fold(water, |water, (id, (at, rate))| water.with_spring(id, Spring::new(*at, *rate)))
    }
}
