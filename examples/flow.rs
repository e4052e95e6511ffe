//! A river finds its way down a hillside. Drag to pour, hold Shift to dig and Ctrl to build, and orbit with the other button.

use glam::{Vec2, Vec3Swizzles};
use minamo::example::{self, Action, Frame, Steering};
use minamo_flow::{Edit, Flow, FlowParams, FlowState, Land, Spring};
use minamo_scenery::Scenery;
use minamo_water::{Backdrop, Water, WaterParams};

/// A winding valley that falls towards +z, with a hollow halfway.
fn hillside(at: Vec2) -> f32 {
    let aside = at.x - 5.0 * (at.y * 0.13).sin();
    let lumps = (at.x * 0.9 + (at.y * 0.7).sin()).sin() * (at.y * 0.8).cos();
    4.0 * (1.0 - (-aside * aside / 90.0).exp()) - 0.09 * at.y - 1.6 * (-at.length_squared() / 40.0).exp() + 0.13 * lumps
}

fn main() -> std::process::ExitCode {
    example::run_3d(|start| {
        let land = Land::from_fn([48.0, 64.0], 0.25, hillside)?;

        // The scenery stands for your own renderer, which draws the land.
        let sky = start.sky()?;
        let mut scenery = Scenery::on_land(start.device, &start.target, &land, &sky, &start.built_in.pebbles()?)?;
        scenery.orbit.distance = 42.0;

        let dry = FlowState::from(land.clone()).with_spring(1, Spring::new([2.0, -24.0], 5.0))?;
        let mut river = Flow::new(start.device, dry.clone(), FlowParams::DEFAULT)?;
        let mut water = Water::new(start.device, &start.target, &sky.view, &start.normal_map()?)?;
        water.params = WaterParams::RIVER;

        let mut tool = Action::Lift;
        let mut last: Option<Vec2> = None;
        Ok(move |mut frame: Frame<'_>| {
            let Frame { queue, color, depth, size, aspect, time, pointers, .. } = frame;
            // The window's R key takes the clock back to 0.
            if time + std::time::Duration::from_millis(1) < river.time() {
                river.restore(&dry)?;
            }
            for pointer in pointers {
                Steering::follow_secondary(&mut scenery.orbit, pointer);
                if !matches!(pointer.action, Action::Move | Action::Turn | Action::Zoom) {
                    (tool, last) = (pointer.action, None);
                }
                let at = land.hit(&scenery.camera(aspect).ray(pointer.at)).map(|hit| hit.xz());
                let spring = at.filter(|_| tool == Action::Press).map(|at| Spring::new(at, 4.0));
                river.set_spring(0, spring, pointer.time)?;
                // A stroke is a row of dabs.
                let next = at.filter(|at| last.is_none_or(|last| at.distance(last) > 0.5));
                if let (Action::Dig | Action::Build, Some(at)) = (tool, next) {
                    let from = last.map_or(at, |last| last.move_towards(at, 0.5));
                    let by = if tool == Action::Dig { -0.4 } else { 0.4 };
                    river.edit(Edit::raise(from, at, 1.5, by), pointer.time)?;
                    last = Some(at);
                }
            }

            // The river runs first, so that the scenery can show its edits and darken the ground that it has wetted.
            river.prepare(queue, frame.encoder, time)?;
            water.field = Some(river.field());
            scenery.show_edits(queue, &land, river.land())?;
            scenery.prepare(queue, frame.encoder, time, size, Some(&mut water))?;
            scenery.draw(&mut frame.begin(true));
            water.prepare_over(queue, frame.encoder, time, Backdrop::new(color).depth(depth.expect("3D has depth")))?;
            let mut pass = frame.begin(false);
            water.draw(&mut pass);
            water.draw_underwater(&mut pass);
            Ok(())
        })
    })
}
