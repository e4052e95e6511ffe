//! Remembers from frame to frame what the cameras attend to, and says where grids should lie.

use std::collections::BTreeMap;
use std::time::Duration;

use glam::Vec2;
use minamo_core::Camera;
use minamo_water::Waves;

use crate::attention::{Attention, Happenings, Spot, Subject};
use crate::bodies::Bodies;

/// The most splashes and touches that are remembered as places to look at.
const MAX_SPOTS: usize = 64;

/// A body keeps its grid this long after all cameras have left it, so that a short cut does not erase its wake.
const LINGERING: Duration = Duration::from_secs(5);
const MAX_LINGERING: usize = 2;

/// One camera, as the last `prepare` found it.
struct Watcher {
    camera: Camera,
    attention: Attention,
    grid: usize,
}

#[derive(Default)]
pub struct Lookout {
    /// Oldest first, each with when its rings will have faded.
    spots: Vec<(Duration, Spot)>,
    watchers: Vec<Watcher>,
    /// When a camera last followed each body.
    followed: BTreeMap<u64, Duration>,
}

impl Lookout {
    pub fn note(&mut self, spot: Spot, faded: Duration) {
        self.spots.drain(..self.spots.len().saturating_sub(MAX_SPOTS - 1));
        self.spots.push((faded, spot));
    }

    pub fn forget_old(&mut self, time: Duration) {
        self.spots.retain(|(faded, _)| time < *faded);
        self.followed.retain(|_, then| time.abs_diff(*then) < LINGERING);
    }

    /// For a frame in which grids do not follow the cameras.
    pub fn forget_cameras(&mut self) {
        self.watchers.clear();
    }

    pub fn has_spots(&self) -> bool {
        !self.spots.is_empty()
    }

    pub fn shift_origin(&mut self, by: Vec2) {
        self.spots.iter_mut().for_each(|(_, spot)| spot.at -= by);
        self.watchers.iter_mut().for_each(|watcher| watcher.attention.center -= by);
    }

    /// Of the grids of this `side`: the cameras' first, and then those that linger. No two are the same.
    pub fn centers(
        &mut self,
        cameras: &[Camera],
        waves: &Waves,
        bodies: &Bodies,
        side: f32,
        time: Duration,
    ) -> Vec<Vec2> {
        let watched = std::mem::take(&mut self.watchers);
        let mut centers: Vec<Vec2> = vec![];
        let spots = self.spots.iter().map(|(_, spot)| *spot).collect();
        let happenings = Happenings { waves, bodies, spots, side };
        for (index, camera) in cameras.iter().enumerate() {
            let attention = happenings.attention(camera, watched.get(index).map(|watcher| watcher.attention));
            let grid = centers.iter().position(|center| *center == attention.center).unwrap_or(centers.len());
            centers.extend((grid == centers.len()).then_some(attention.center));
            self.watchers.push(Watcher { camera: *camera, attention, grid });
            if let Some(Subject::Body(id)) = attention.subject {
                self.followed.insert(id, time);
            }
        }
        let most = centers.len() + MAX_LINGERING;
        for center in self.followed.keys().filter_map(|id| happenings.behind(*id)) {
            // One that overlaps a camera's grid would take that grid's waves with it.
            let is_apart = centers.iter().all(|other| (other - center).abs().max_element() > side);
            centers.extend((is_apart && centers.len() < most).then_some(center));
        }
        centers
    }

    /// Which of those serves the camera that is most like this one.
    pub fn grid_for(&self, camera: &Camera, side: f32) -> usize {
        let ahead = |camera: &Camera| camera.ray([0.5, 0.5]);
        let gap = |watcher: &&Watcher| {
            let [own, other] = [camera, &watcher.camera].map(ahead);
            own.origin.distance(other.origin) + own.direction.distance(other.direction) * side
        };
        self.watchers.iter().min_by(|a, b| gap(a).total_cmp(&gap(b))).map_or(0, |watcher| watcher.grid)
    }
}
