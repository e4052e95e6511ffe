//! A sea near land.

use glam::{Mat4, Vec2, vec2, vec3};
use minamo_flow::{Coast, CoastParams, Land, Solver};
use minamo_testkit::{Rig, Shot, check, secs};
use minamo_water::{Burst, Camera, Depths, Inspect, Quality, Water, WaterParams, Waves};

use crate::pool::{Pool, block};

const SWELL: WaterParams = WaterParams {
    wave_height: 0.3,
    swell_height: 1.6,
    swell_angle: 90.0,
    wind_speed: 3.0,
    glitter: 0.0,
    ..WaterParams::OCEAN
};

fn break_on(pool: &mut Pool, land: Land, solver: Solver) -> Coast {
    let mut coast = Coast::new(&pool.rig.device, land, CoastParams { solver, ..CoastParams::LOW }).unwrap();
    for _ in 0..3 {
        run(pool, &mut coast, 1.0);
    }
    coast
}

fn run(pool: &mut Pool, coast: &mut Coast, seconds: f64) {
    let Pool { rig, water, .. } = pool;
    rig.submit(|encoder| coast.prepare(&rig.queue, encoder, secs(seconds), water.update_waves(secs(seconds))?))
        .unwrap();
    rig.wait();
    water.field = coast.field();
}

#[test]
fn what_is_drawn_is_what_queries_say_from_the_open_sea_to_the_sand() {
    let land = Land::from_fn([60.0, 240.0], 1.0, |at| 0.05 * (at.y - 80.0)).unwrap();
    for solver in [Solver::Cpu, Solver::Gpu] {
        let mut pool = Pool::sized(WaterParams { foam: 0.0, quality: Quality::High, ..SWELL }, [0.0; 3], [64, 64]);
        let field = break_on(&mut pool, land.clone(), solver).field().unwrap();
        pool.water.inspect = Inspect::Height;
        let mut surf = 0.0_f32;
        // The debug view is some function of the height, which rises with it.
        let mut seen = vec![];
        for z in (-90..70).step_by(5).map(|z| z as f32) {
            pool.look([0.0, 20.0, z + 0.01], [0.0, 0.0, z], 2.0);
            let shown = pool.alone(1.0).at([0.5, 0.5]);
            let height = pool.water.waves().height_at([0.0, z]);
            seen.push((height, shown.x));
            if z > 30.0 {
                check!((height - field.water_at([0.0, z]).unwrap().height).abs(), < 0.1, "{solver:?} at {z}");
                surf = surf.max(height.abs());
            }
        }
        check!(surf, > 0.15);
        for ((height, shown), (other, other_shown)) in seen.iter().flat_map(|a| seen.iter().map(move |b| (a, b))) {
            assert!(height - other < 0.2 || shown > other_shown, "{solver:?}: {seen:?}");
        }
        assert!(pool.water.water_at([0.0, 5.0, 110.0]).is_none());
        pool.look([0.0, 20.0, 110.01], [0.0, 0.0, 110.0], 2.0);
        assert_eq!(pool.alone(1.0).at([0.5, 0.5]).w, 0.0);
    }
}

#[test]
fn breakers_throw_spray_over_a_wall_on_either_solver() {
    let land =
        Land::from_fn([40.0, 160.0], 1.0, |at| if at.y > 50.0 { 9.0 } else { -3.0 - 0.05 * (50.0 - at.y) }).unwrap();
    for solver in [Solver::Cpu, Solver::Gpu] {
        let mut pool = Pool::sized(WaterParams { swell_height: 3.0, ..SWELL }, [0.0; 3], [64, 48]);
        pool.host.solids = vec![block([0.0, -9.0, 0.0], [1.0; 3], [0.0; 3])];
        let mut coast = break_on(&mut pool, land.clone(), solver);
        // All that it sees is higher than any wave.
        pool.look([0.0, 5.5, 35.0], [0.0, 11.0, 50.0], 38.0);
        let covered = |shot: Shot| shot.pixels.iter().map(|pixel| pixel.w).sum::<f32>() / shot.pixels.len() as f32;
        let mut at = |seconds: f64| {
            run(&mut pool, &mut coast, seconds);
            covered(pool.alone(seconds))
        };
        check!((2..24).map(|step| at(f64::from(step) * 0.7)).fold(0.0, f32::max), > 0.01, "{solver:?}");
    }
}

#[test]
fn breakers_over_a_bed_alone_are_uneven_and_never_bare_the_sand() {
    let bed = Depths::from_fn(Vec2::ZERO, [1000.0; 2], |at| -0.03 * at.y).unwrap();
    let storm = WaterParams { swell_angle: 90.0, wind_angle: 90.0, ..WaterParams::STORM };
    let mut highest = [f32::MIN; 8];
    for seconds in 0..24 {
        let mut waves = Waves::new(&storm, Mat4::IDENTITY, secs(f64::from(seconds) * 0.5), None);
        waves.set_bed(Some(&bed));
        for z in (-300..-2).step_by(3).map(|z| z as f32) {
            let water = waves.water_at(vec3(0.0, 0.0, z)).expect("water between the crests");
            check!(water.height - 0.03 * z, > -0.01 * z);
        }
        for (index, highest) in highest.iter_mut().enumerate() {
            *highest = highest.max(waves.height_at(vec2(index as f32 * 25.0, -60.0)));
        }
    }
    let [least, most] = [f32::min, f32::max].map(|pick| highest.into_iter().reduce(pick).unwrap());
    check!(most, > 1.4 * least, "{highest:?}");
}

#[test]
fn webgl2_draws_the_same_surf_spray_and_rain() {
    let land = Land::from_fn([60.0, 160.0], 1.0, |at| 0.05 * (at.y - 40.0)).unwrap();
    let shoot = |rig: Rig| {
        let canvas = rig.depth_canvas([96, 64]);
        let mut water =
            Water::new(&rig.device, &canvas.target, &rig.direction_sky().view, &rig.bumpy_normals()).unwrap();
        water.params = WaterParams { quality: Quality::Low, rain: 20.0, ..SWELL };
        water.camera = Camera::perspective([0.0, 5.0, 42.0], [0.0, 0.0, 25.0], 50.0, 1.5);
        water.bursts.push(Burst::splash([0.0, 0.0, 25.0], [0.0, -10.0, 0.0], 1.0, secs(0.5)));
        let mut coast = Coast::new(&rig.device, land.clone(), CoastParams::LOW).unwrap();
        [1.0, 2.0].map(secs).map(|time| {
            rig.frame(&canvas, |encoder| {
                coast.prepare(&rig.queue, encoder, time, water.update_waves(time)?)?;
                water.field = coast.field();
                water
                    .prepare(&rig.queue, encoder, time)
                    .map(|()| water.draw(&mut canvas.clear(encoder, wgpu::Color::BLACK)))
            })
        })
    };
    let backends = if cfg!(target_os = "linux") { wgpu::Backends::GL } else { wgpu::Backends::PRIMARY };
    let [usual, later] = shoot(Rig::new());
    let [limited, _] = shoot(Rig::on(&minamo_testkit::adapter(backends), wgpu::Limits::downlevel_webgl2_defaults()));
    check!(limited.mean_gap(&usual), < 0.1 * later.mean_gap(&usual));
}
