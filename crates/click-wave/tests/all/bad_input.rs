use minamo_click_wave::ClickWaveParams;
use minamo_testkit::{Rig, assert_fails, check, secs};

use crate::field::Simulate;

#[test]
fn a_refused_call_says_why_and_does_not_poison_the_water() {
    let rig = Rig::new();
    let [mut abused, mut clean] = [(); 2].map(|()| rig.water(1.0, ClickWaveParams::CLASSIC_STRONG));
    assert_fails(abused.drop([f32::NAN, 0.5], secs(0.0)), "finite");
    assert_fails(abused.drop_scaled([0.5, 0.5], secs(0.0), 1.0, f32::INFINITY), "strength");
    abused.drop([1e30, -7.0], secs(0.0)).unwrap();
    abused.params.loss = -1.0;
    assert_fails(
        rig.submit(|encoder| abused.prepare(&rig.queue, encoder, secs(0.1))),
        "`loss` must be a number from 0 to 0.5",
    );
    abused.params = clean.params;
    [&mut abused, &mut clean].into_iter().for_each(|water| water.drop([0.5, 0.5], secs(0.0)).unwrap());
    let before = rig.heights_at(&mut abused, 0.5);
    assert_eq!(before.gap(&rig.heights_at(&mut clean, 0.5)), 0.0);
    assert_eq!(
        before.gap(&rig.heights_at(&mut abused, 0.1)),
        0.0,
        "time that runs backwards leaves the water as it is"
    );
}

#[test]
#[ignore = "a long run: scripts/soak"]
fn an_hour_of_heavy_rain_with_five_fingers_stays_bounded_and_level() {
    let rig = Rig::new();
    for base in [
        ClickWaveParams::DEFAULT,
        ClickWaveParams { edges: minamo_click_wave::Edges::Wrap, fade: 60.0, ..ClickWaveParams::DEFAULT },
        ClickWaveParams::CLASSIC,
    ] {
        let mut water = rig.water(1.5, ClickWaveParams { rain: 200.0, resolution: 256, ..base });
        (0..5).for_each(|finger| water.press(finger, [0.15 + 0.17 * finger as f32, 0.5], secs(0.0)).unwrap());
        let measure = |ten_seconds: u32| {
            let field = rig.heights_at(&mut water, f64::from(ten_seconds * 10));
            let count = field.cells.len() as f32;
            ((field.energy(|_| true) / count).sqrt(), field.cells.iter().sum::<f32>() / count)
        };
        let history: Vec<(f32, f32)> = (1..=360).map(measure).collect();
        let mean = |part: &[(f32, f32)]| {
            part.iter().fold((0.0, 0.0), |sum, (rms, level)| (sum.0 + rms / 60.0, sum.1 + level / 60.0))
        };
        let (early, late) = (mean(&history[30..90]), mean(&history[300..]));
        println!("{:?}, {:?}: RMS and level {early:?} early, {late:?} late", base.model, base.edges);
        check!((late.0 / early.0 - 1.0).abs(), < 0.1);
        check!((late.1 - early.1).abs(), < 0.05 * early.0);
    }
}
