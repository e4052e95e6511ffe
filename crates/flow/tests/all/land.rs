use minamo_core::Ray;
use minamo_flow::glam::{Vec3, vec3};

use super::*;

#[test]
fn holes_are_filled_from_the_ground_round_them() {
    let height = |at: Vec2| if at.length() < 5.0 || at.min_element() > 6.0 { f32::NAN } else { 300.0 + 0.1 * at.x };
    let land = Land::from_fn([20.0; 2], 1.0, height).unwrap();
    assert!(land.places().zip(land.heights()).all(|(at, height)| (height - 300.0 - 0.1 * at.x).abs() < 0.5));
}

#[test]
fn land_that_makes_no_sense_is_refused() {
    let lands = [
        Land::from_heights([2, 2], 1.0, [0.0; 3]),
        Land::from_heights([0, 0], 1.0, []),
        Land::from_heights([1, 1], 0.0, [0.0]),
        Land::from_heights([1, 1], 1.0, [f32::NAN]),
        Land::from_heights([1, 1], 1.0, [1e30]),
        Land::from_fn([1e9, 1e9], 1.0, |_| unreachable!()),
        Land::from_fn([4.0, f32::NAN], 1.0, |_| 0.0),
        Land::from_heights([1, 1], 1.0, [0.0]).unwrap().resampled(0),
    ];
    assert!(lands.iter().all(Result::is_err));
    let land = Land::from_heights([2, 1], 1.0, [0.0; 2]).unwrap();
    for depths in [&[1.0][..], &[1.0, -1.0], &[1.0, f32::NAN]] {
        assert!(FlowState::from_water(land.clone(), depths, &[Vec2::ZERO; 2]).is_err());
    }
}

#[test]
fn resampled_land_keeps_its_shape_and_its_place() {
    let land = Land::from_fn([40.0, 20.0], 1.0, |at| 0.1 * at.x + 0.2 * at.y).unwrap().at([5.0, 7.0, 9.0]).unwrap();
    for side in [10, 100] {
        let other = land.resampled(side).unwrap();
        assert_eq!(other.cells().to_array(), [side, side / 2]);
        assert!((other.height_at([12.0, 6.0]) - land.height_at([12.0, 6.0])).abs() < 1e-3);
    }
}

#[test]
fn a_ray_meets_the_nearest_hill() {
    let land = Land::from_fn([40.0; 2], 0.5, |at| (4.0 - (at.x.abs() - 10.0).abs()).max(0.0)).unwrap();
    let hit = |origin: Vec3, direction: Vec3| land.hit(&Ray { origin, direction });
    assert!(hit(vec3(-50.0, 2.0, 0.0), Vec3::X).unwrap().abs_diff_eq(vec3(-12.0, 2.0, 0.0), 1e-3));
    assert!(hit(vec3(8.0, 90.0, 3.0), Vec3::NEG_Y).unwrap().abs_diff_eq(vec3(8.0, 2.0, 3.0), 0.02));
    assert_eq!(hit(vec3(-50.0, 5.0, 0.0), Vec3::X), None);
}
