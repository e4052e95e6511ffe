//! The surface that is drawn and asked.

use super::*;

#[test]
fn a_lake_is_level_right_up_to_its_true_shore() {
    // The shore is a circle of 10 m, which no cell follows.
    let land = Land::from_fn([40.0; 2], 1.0, |at| 0.2 * at.length()).unwrap().at([100.0, 50.0, -30.0]).unwrap();
    on_both(FlowState::filled(land, |_| 52.0).unwrap(), WALLED, |run| {
        let field = run.field();
        for way in (0..90).map(|step| Vec2::from_angle(step as f32 * 0.07)) {
            let water_at = |out: f32| field.water_at(Vec2::new(100.0, -30.0) + way * out);
            let point = water_at(9.85).unwrap();
            assert!((point.height - 52.0).abs() < 0.005 && point.slope.length() < 1e-3, "{point:?}");
            assert!((water_at(5.0).unwrap().depth - 1.0).abs() < 0.02 && water_at(10.15).is_none());
        }
        assert!(field.water_at([0.0, 0.0]).is_none() && field.water_at([f32::NAN; 2]).is_none());
    });
}

#[test]
fn a_jump_turns_white_and_the_foam_drifts_on_and_fades() {
    let chute =
        Land::from_fn([40.0, 1.0], 0.25, |at| (-0.25 * (at.x + 8.0)).max(0.0) + (0.4 * (at.x - 17.0)).clamp(0.0, 0.5));
    let start = FlowState::filled(chute.unwrap(), |at| if at.x < 18.0 { 0.9 } else { 0.0 }).unwrap();
    on_both(start, WALLED, |run| {
        run.flow.add_spring([-19.0, 0.0], 0.8).unwrap();
        run.flow.add_spring([19.0, 0.0], -0.8).unwrap();
        run.until(20.0);
        let field = run.field();
        let foams: Vec<f32> = (-14..15).map(|x| field.water_at([x as f32, 0.0]).unwrap().foam).collect();
        let jump = foams.iter().position(|foam| *foam > 0.6).expect("white water");
        assert!(foams[jump + 2] > 0.1 && foams[jump + 2] > foams[jump + 4] && foams[27] < 0.02, "{foams:?}");
    });
}

#[test]
fn ground_is_wet_where_water_has_been_and_then_dries() {
    on_both(Land::from_fn([12.0; 2], 0.5, |at| 0.3 * at.x.abs() - 0.3 * at.y).unwrap(), FlowParams::DEFAULT, |run| {
        run.flow.pour([0.0, -4.0], 1.0, 1.0, secs(0.0)).unwrap();
        let [passed, later, dry] = [8.0, 33.0, 200.0].map(|seconds| {
            run.until(seconds);
            run.field()
        });
        assert!(passed.water_at([0.3, 0.0]).is_none() && passed.wetness_at([0.3, 0.0]) > 0.8);
        assert_eq!(passed.wetness_at([5.0, 0.0]), 0.0);
        assert!((0.2..0.6).contains(&later.wetness_at([0.3, 0.0])), "{}", later.wetness_at([0.3, 0.0]));
        assert_eq!(dry.wetness_at([0.3, 0.0]), 0.0);
    });
}

#[test]
fn the_textures_hold_what_the_queries_say_and_the_solvers_agree() {
    let points = [Solver::Cpu, Solver::Gpu].map(|solver| {
        let mut run = valley(solver, FlowParams::DEFAULT);
        // Shown on the way, so that only what changes is made again.
        let field = [3.0, 9.0].map(|seconds| (run.until(seconds), run.field()).1)[1].clone();
        let textures = field.textures.as_ref().unwrap();
        let motion = run.rig.shot(&textures.motion, minamo_core::Encoding::Linear);
        let levels: Vec<f32> = bytemuck::pod_collect_to_vec(&run.rig.read(textures.levels.texture()));
        let area = field.uv_from_world();
        let wet = run.flow.land().places().filter_map(|at| Some((at, field.water_at(at)?)));
        for (at, point) in wet {
            let texel = ((at * Vec2::new(area.x, area.y) + Vec2::new(area.z, area.w))
                * glam::UVec2::from(motion.size).as_vec2())
            .as_uvec2();
            let index = (texel.y * motion.size[0] + texel.x) as usize;
            assert!((levels[index] - point.height).abs() < 1e-4);
            assert!(motion.pixels[index].abs_diff_eq((point.velocity, point.foam, point.depth).into(), 5e-3));
        }
        (-12..0).map(|z| field.water_at([0.1, z as f32]).unwrap()).collect::<Vec<_>>()
    });
    for (cpu, gpu) in points[0].iter().zip(&points[1]) {
        assert!((cpu.height - gpu.height).abs() < 0.01 && (cpu.foam - gpu.foam).abs() < 0.05, "{cpu:?} {gpu:?}");
        assert!(cpu.velocity.distance(gpu.velocity) < 0.05 && cpu.slope.distance(gpu.slope) < 0.02, "{cpu:?} {gpu:?}");
    }
}

#[test]
fn more_water_than_one_frame_reads_back_arrives_in_turns() {
    let start = FlowState::filled(Land::from_fn([600.0; 2], 1.0, |_| 0.0).unwrap(), |_| 1.0).unwrap();
    let field = Run::new(Solver::Gpu, start.clone(), WALLED).field();
    assert!(start.land().places().step_by(7).all(|at| field.water_at(at).is_some()));
}
