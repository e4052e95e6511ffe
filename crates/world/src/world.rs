use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use glam::{Vec2, Vec3, Vec3Swizzles};
use minamo_click_wave::{ClickWaveParams, Simulation, Stencil};
use minamo_core::{Camera, Error, Params, Result, check_finite};
use minamo_flow::{Coast, CoastParams, Flow, FlowParams, FlowState, Land};
use minamo_water::{Backdrop, Burst, BurstKind, Quality, SurfacePoint, Water, WaterView};
use wgpu::{CommandEncoder, Queue};

use crate::attention::Spot;
use crate::bodies::Bodies;
use crate::grid::{Grid, Input};
use crate::lookout::Lookout;
use crate::ripple_grids::{Area, Layout, RippleGrids};
use crate::splashing::Splashing;
use crate::{Body, Gesture, Splash};

/// The most input that may wait for the next `prepare`.
const MAX_WAITING: usize = 1 << 20;

/// The least and the greatest side of a grid, in metres, as `ClickWaveParams::size` has them.
const SIDES: [f32; 2] = [0.1, 2000.0];

/// In metres a second: a stone that is thrown in lands this fast.
const THROWN_IN: f32 = 5.0;

/// What the host has said since the last `prepare`.
enum Said {
    Input(Input),
    Body(u64, Option<Body>),
}

/// Water with ripples on it, and things that push it.
///
/// It dereferences to its [`Water`], which has `params`, `camera`, `lighting`, `draw` and the rest. It sets that water's
/// disturbances itself.
pub struct WaterWorld {
    /// How ripples move. Its `size` is the side of a camera's grid, in metres.
    pub ripples: ClickWaveParams,
    /// Keeps the ripples on this rectangle. With `None` they are where the cameras look.
    pub ripple_area: Option<Area>,
    /// Scales the ripples and their foam, from 0 to 4. At 1 they are true to life. With `None`, the water's parameters
    /// `disturbance` and `foam` do that.
    pub ripple_strength: Option<f32>,
    /// Whether queries have the ripples in them, for which they are read back from the GPU in every frame.
    pub feels_ripples: bool,
    /// Water that runs over land. With one, the water is its `field`, and no plane.
    pub river: Option<Flow>,
    /// Land that the sea breaks on. A `river` takes its place.
    pub coast: Option<Coast>,
    /// Whether the water's field is of one of those two.
    sets_field: bool,
    water: Water,
    grids: RippleGrids,
    bodies: Bodies,
    splashing: Splashing,
    splashes: Vec<Splash>,
    said: Vec<(Duration, Said)>,
    lookout: Lookout,
    time: Duration,
}

impl WaterWorld {
    /// Takes over `water`. Until something disturbs it, it costs what that does.
    pub fn new(water: Water) -> Self {
        Self {
            ripples: ClickWaveParams::WAKE,
            ripple_area: None,
            ripple_strength: Some(1.0),
            feels_ripples: true,
            river: None,
            coast: None,
            sets_field: false,
            water,
            grids: RippleGrids::default(),
            bodies: Bodies::default(),
            splashing: Splashing::default(),
            splashes: vec![],
            said: vec![],
            lookout: Lookout::default(),
            time: Duration::ZERO,
        }
    }

    /// Another with fresh state, which shares this one's compiled shaders.
    pub fn new_sibling(&self) -> Result<Self> {
        Ok(Self { grids: self.grids.new_sibling(), ..Self::new(self.water.new_sibling()?) })
    }

    /// Gives the water a [`Land`](crate::Land) to run over, or a saved [`FlowState`] to go on from, as its `river`.
    /// Land starts dry, at the time of the last `prepare`, and so does a state, whenever it was saved.
    pub fn set_land(&mut self, start: impl Into<FlowState>) -> Result<&mut Flow> {
        let params = self.river.as_ref().map_or(FlowParams::DEFAULT, |river| river.params);
        self.set_river(Flow::new(self.water.device(), start.into().at_time(self.time), params)?)
    }

    /// The same with a flow of your own making, which keeps its own time.
    pub fn set_river(&mut self, mut river: Flow) -> Result<&mut Flow> {
        self.water.field = Some(river.field());
        self.sets_field = true;
        self.water.update_waves(self.time)?;
        Ok(self.river.insert(river))
    }

    /// Gives the sea a [`Land`] to break on, as its `coast`. Surf follows the camera, and is coarser at the low `quality`.
    pub fn set_coast(&mut self, land: Land) -> Result<&mut Coast> {
        let params = if self.water.params.quality == Quality::Low { CoastParams::LOW } else { CoastParams::DEFAULT };
        let coast = Coast::new(self.water.device(), land, params)?;
        self.river = None;
        Ok(self.coast.insert(coast))
    }

    /// As [`Flow::add_spring`], on the land or the coast.
    pub fn add_spring(&mut self, at: impl Into<Vec2>, rate: f32) -> Result<u64> {
        match (&mut self.river, &mut self.coast) {
            (Some(river), _) => river.add_spring(at, rate),
            (None, Some(coast)) => coast.add_spring(at, rate),
            (None, None) => {
                Err(Error::Value("a spring needs land to run over; call `set_land` or `set_coast` first".into()))
            }
        }
    }

    /// The world's y of the land at an x and z. With none, it is infinitely far down.
    pub fn ground_at(&self, at: impl Into<Vec2>) -> f32 {
        let land = self.river.as_ref().map(Flow::land).or(self.coast.as_ref().map(Coast::land));
        land.map_or(f32::NEG_INFINITY, |land| land.height_at(at))
    }

    /// What has landed on the water in the last `prepare`.
    pub fn splashes(&self) -> &[Splash] {
        &self.splashes
    }

    /// Drops a round thing of `radius` (0.001 to 100 m) in at a world's x and z, at 5 m/s.
    pub fn splash(&mut self, at: impl Into<Vec2>, radius: f32, time: Duration) -> Result<()> {
        if !(1e-3..=100.0).contains(&radius) {
            return Err(Error::Value(format!("a splash's radius must be from 0.001 to 100 m, not {radius}")));
        }
        let at = at.into();
        self.disturb(Spot { at, width: 2.0 * radius }, Input::Splash(at, radius), time)
    }

    /// A drop or a finger at a world's x and z, as wide as `ripples.drop_size` makes it.
    pub fn touch(&mut self, at: impl Into<Vec2>, gesture: Gesture, time: Duration) -> Result<()> {
        let at = at.into();
        let spot = Spot { at, width: 2.0 * self.ripples.drop_size * self.ripples.size };
        match gesture {
            Gesture::Lift(_) => self.say(time, Said::Input(Input::Touch(Vec2::ZERO, gesture))),
            _ => self.disturb(spot, Input::Touch(at, gesture), time),
        }
    }

    /// Says where a body is at `time`. It pushes the water as it moves, sinks and rises. Any number names a body.
    pub fn move_body(&mut self, id: u64, body: Body, time: Duration) -> Result<()> {
        body.validate()?;
        self.say(time, Said::Body(id, Some(body)))
    }

    /// Forgets a body, with no splash.
    pub fn remove_body(&mut self, id: u64, time: Duration) -> Result<()> {
        self.say(time, Said::Body(id, None))
    }

    /// Sets the shapes that ripples bounce off, stretched over `ripple_area`.
    pub fn set_obstacles(&mut self, obstacles: Option<Stencil>) {
        self.grids.set_obstacles(obstacles);
    }

    /// The surface over or under `point`, with every wave, its flow and its ripples, or `None` where there is no water.
    /// The ripples are a frame or two late.
    pub fn surface_at(&self, point: impl Into<Vec3>) -> Option<SurfacePoint> {
        let point = point.into();
        let surface = self.water.waves().water_at(point)?;
        Some(if self.feels_ripples { self.water.ripples().add_to(surface, point.xz()) } else { surface })
    }

    /// As [`Water::shift_origin`], and the land, the wakes, the bodies and `ripple_area` stay where they are in the world too.
    pub fn shift_origin(&mut self, by: impl Into<Vec3>) -> Result<()> {
        let by = by.into();
        self.water.shift_origin(by)?;
        self.river.iter_mut().try_for_each(|river| river.shift_origin(by))?;
        self.coast.iter_mut().try_for_each(|coast| coast.shift_origin(by))?;
        self.splashing.shift_origin(by);
        let along = by.xz();
        for (_, said) in &mut self.said {
            match said {
                Said::Input(Input::Splash(at, _) | Input::Touch(at, _)) => *at -= along,
                Said::Body(_, Some(body)) => body.position -= by,
                _ => {}
            }
        }
        self.ripple_area.iter_mut().for_each(|area| area.center -= along);
        self.bodies.afloat.values_mut().for_each(|afloat| afloat.waterline.position -= along);
        self.lookout.shift_origin(along);
        self.grids.all.iter_mut().try_for_each(|grid| grid.shift_origin(along))
    }

    /// Calms the ripples, and forgets all bodies and input.
    pub fn reset(&mut self) {
        self.grids.all.iter_mut().for_each(Grid::reset);
        self.bodies = Bodies::default();
        self.splashing = Splashing::default();
        self.water.bursts.clear();
        self.said.clear();
        self.lookout = Lookout::default();
        self.time = Duration::ZERO;
    }

    /// The ripple grids as of the last `prepare`.
    pub fn grids(&self) -> impl Iterator<Item = &Simulation> {
        self.grids.all.iter().map(|grid| &grid.ripples)
    }

    /// As [`Water::prepare`], with the ripples.
    pub fn prepare(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        let rippled = self.update_ripples(queue, encoder, time, &[self.water.camera]);
        self.water.prepare(queue, encoder, time).and(rippled)
    }

    /// As [`Water::prepare_over`], with the ripples.
    pub fn prepare_over(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        backdrop: Backdrop<'_>,
    ) -> Result<()> {
        let rippled = self.update_ripples(queue, encoder, time, &[self.water.camera]);
        self.water.prepare_over(queue, encoder, time, backdrop).and(rippled)
    }

    /// As [`Water::warm_up`], with the ripples.
    pub fn warm_up(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        self.warm_up_ripples(queue, encoder)?;
        self.update_ripples(queue, encoder, time, &[self.water.camera])?;
        self.water.warm_up(queue, encoder, time, backdrop)
    }

    /// As [`Water::update`], with the ripples that these cameras see. Give it those of all the views.
    pub fn update(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        cameras: &[Camera],
    ) -> Result<()> {
        let rippled = self.update_ripples(queue, encoder, time, cameras);
        self.water.update(queue, encoder, time).and(rippled)
    }

    /// As [`Water::prepare_view`]. The view gets the ripples of the camera in `update` that is most like its own.
    pub fn prepare_view(
        &self,
        view: &mut WaterView,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        view.disturbance = self.lookout.grid_for(&view.camera, self.ripples.size);
        self.water.prepare_view(view, queue, encoder, backdrop)
    }

    /// As [`Water::warm_up_view`], in place of `prepare_view`.
    pub fn warm_up_view(
        &self,
        view: &mut WaterView,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        backdrop: Option<Backdrop<'_>>,
    ) -> Result<()> {
        self.warm_up_ripples(queue, encoder)?;
        view.disturbance = self.lookout.grid_for(&view.camera, self.ripples.size);
        self.water.warm_up_view(view, queue, encoder, backdrop)
    }

    /// The land's and the ripples' part of `update`, for a host whose own scene shows them. Call the [`Water`]'s own `prepare` after it.
    ///
    /// Input that is wrong is an error, and does not stop the rest.
    pub fn update_ripples(
        &mut self,
        queue: &Queue,
        encoder: &mut CommandEncoder,
        time: Duration,
        cameras: &[Camera],
    ) -> Result<()> {
        self.river.iter_mut().try_for_each(|river| river.prepare(queue, encoder, time))?;
        if let Some(coast) = self.coast.as_mut().filter(|_| self.river.is_none()) {
            cameras.first().iter().try_for_each(|camera| camera.validate().map(|()| coast.follow(camera)))?;
            coast.prepare(queue, encoder, time, self.water.update_waves(time)?)?;
        }
        let field = self.river.as_mut().map(Flow::field).or_else(|| self.coast.as_mut()?.field());
        if std::mem::replace(&mut self.sets_field, field.is_some()) || self.sets_field {
            self.water.field = field;
        }
        let fed = self.feed(time, cameras);
        self.grids.all.iter_mut().try_for_each(|grid| grid.ripples.prepare(queue, encoder, time))?;
        let is_rippled = self.ripple_area.is_some() || self.grids().any(|ripples| !ripples.is_calm());
        let mut patches =
            self.grids.all.iter().filter(|_| is_rippled).map(|grid| grid.patch().strength(self.ripple_strength));
        self.water.disturbance = patches.next();
        self.water.more_disturbances = patches.collect();
        if self.feels_ripples {
            // Asking keeps them being read back, so that the first real query has them too.
            self.water.ripples();
        }
        fed
    }

    /// Runs the river or the surf, and the ripples, up to a moment that is not shown, in place of `prepare`.
    pub fn advance_ripples(&mut self, queue: &Queue, encoder: &mut CommandEncoder, time: Duration) -> Result<()> {
        self.river.iter_mut().try_for_each(|river| river.advance(queue, encoder, time))?;
        if let Some(coast) = self.coast.as_mut().filter(|_| self.river.is_none()) {
            coast.advance(queue, encoder, time, self.water.update_waves(time)?)?;
        }
        let fed = self.feed(time, &[self.water.camera]);
        self.grids.all.iter_mut().try_for_each(|grid| grid.ripples.advance(queue, encoder, time)).and(fed)
    }

    fn say(&mut self, time: Duration, said: Said) -> Result<()> {
        if self.said.len() >= MAX_WAITING {
            return Err(Error::Limit(format!(
                "{MAX_WAITING} moves and splashes are waiting; call `prepare` between them"
            )));
        }
        self.said.push((time, said));
        Ok(())
    }

    fn disturb(&mut self, spot: Spot, input: Input, time: Duration) -> Result<()> {
        check_finite("a position on the water", spot.at.as_ref())?;
        let fade = Duration::try_from_secs_f32(self.ripples.fade).unwrap_or_default();
        self.lookout.note(spot, time.saturating_add(fade));
        self.say(time, Said::Input(input))
    }

    /// Compiles the ripples' shaders, on a grid that is then thrown away.
    fn warm_up_ripples(&self, queue: &Queue, encoder: &mut CommandEncoder) -> Result<()> {
        let mut ripples = self.grids.simulation(self.water.device(), self.ripples, 1.0)?;
        ripples.drop([0.5, 0.5], Duration::ZERO)?;
        ripples.prepare(queue, encoder, Duration::from_millis(40))
    }

    /// Places the grids, and hands them all that has been said.
    fn feed(&mut self, time: Duration, cameras: &[Camera]) -> Result<()> {
        let said = std::mem::take(&mut self.said);
        self.ripples.validate().map_err(|error| Error::Value(format!("in `ripples`, {error}")))?;
        self.ripple_area.iter().try_for_each(Area::validate)?;
        cameras.iter().try_for_each(Camera::validate)?;
        self.throw_water(&said, time)?;
        let waves = self.water.waves();
        let id_of = |said: &Said| if let Said::Body(id, _) = said { Some(*id) } else { None };
        let last_moves: BTreeMap<u64, usize> =
            said.iter().enumerate().filter_map(|(index, (_, said))| Some((id_of(said)?, index))).collect();
        let resolve = |(index, (time, said)): (usize, (Duration, Said))| match said {
            Said::Input(input) => (time, input),
            Said::Body(id, body) => {
                (time, Input::Body(id, self.bodies.follow(id, body, time, waves, last_moves[&id] == index)))
            }
        };
        let inputs: Vec<_> = said.into_iter().enumerate().map(resolve).collect();

        self.lookout.forget_old(time);
        let layout = self.lay_out(cameras, time);
        // From the last frame on, so that the grids are in place for all that has happened since.
        let before = std::mem::replace(&mut self.time, time).min(time);
        let current_at = |center: Vec2| self.bodies.current_near(center, layout.params.size, self.water.waves());
        self.grids.arrange(self.water.device(), &layout, [before, time], current_at)?;
        let mut outcome = Ok(());
        for grid in &mut self.grids.all {
            inputs.iter().for_each(|(time, input)| outcome = outcome.clone().and(grid.take(*input, *time)));
        }
        outcome
    }

    /// Brings the waves to `time`, and gives the water the bursts of all that has been said.
    fn throw_water(&mut self, said: &[(Duration, Said)], time: Duration) -> Result<()> {
        let waves = self.water.update_waves(time)?;
        let mut bursts = vec![];
        for (time, said) in said {
            match *said {
                Said::Input(Input::Splash(at, radius)) => {
                    let point = Vec3::new(at.x, waves.height_at(at), at.y);
                    let splash = Burst::splash(point, Vec3::NEG_Y * THROWN_IN, radius, *time);
                    bursts.extend(waves.water_at(point).map(|_| Splash { body: None, burst: splash }));
                }
                Said::Body(id, body) => {
                    let thrown = self.splashing.follow(id, body, *time, waves);
                    bursts.extend(thrown.into_iter().map(|burst| Splash { body: Some(id), burst }));
                }
                Said::Input(_) => {}
            }
        }
        // In a loop the water would show each again, and the host's bodies throw them again too.
        let period = self.water.loop_period.filter(|period| !period.is_zero());
        self.water.bursts.retain(|burst| period.is_none_or(|period| time.saturating_sub(burst.time) < period));
        self.water.bursts.extend(bursts.iter().map(|splash| splash.burst));
        bursts.retain(|splash| splash.burst.kind == BurstKind::Splash);
        self.splashes = bursts;
        Ok(())
    }

    fn lay_out(&mut self, cameras: &[Camera], time: Duration) -> Layout {
        let waves = self.water.waves();
        let mut layout =
            Layout { params: self.ripples, aspect: 1.0, loop_period: self.water.loop_period, centers: vec![] };
        let is_stirring = !self.bodies.afloat.is_empty() || self.lookout.has_spots() || self.ripples.rain > 0.0;
        if !is_stirring && self.ripple_area.is_none() && self.grids().all(Simulation::is_calm) {
            self.lookout.forget_cameras();
            return layout;
        }

        // Bounded water that one grid can cover has just that one.
        let whole = waves.bounds().map(|[least, most]| Area { center: least.midpoint(most), size: most - least });
        if let Some(Area { center, size }) =
            self.ripple_area.or(whole.filter(|area| area.size.max_element() <= self.ripples.size))
        {
            layout.params.size = size.max_element().clamp(SIDES[0], SIDES[1]);
            layout.aspect = size.x / size.y;
            layout.centers.push(center);
            self.lookout.forget_cameras();
            return layout;
        }

        layout.centers = self.lookout.centers(cameras, waves, &self.bodies, self.ripples.size, time);
        layout
    }
}

impl Deref for WaterWorld {
    type Target = Water;

    fn deref(&self) -> &Water {
        &self.water
    }
}

impl DerefMut for WaterWorld {
    fn deref_mut(&mut self) -> &mut Water {
        &mut self.water
    }
}
