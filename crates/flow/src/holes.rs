//! Makes ground where a height map has none.

use glam::{IVec2, UVec2};
use minamo_core::{Error, Result};

/// Fills each height that is not finite with the mean of its known neighbours, from the rim of each hole inwards.
pub fn fill(heights: &mut [f32], cells: UVec2) -> Result<()> {
    let around = |index: usize| {
        let cell = IVec2::new(index as i32 % cells.x as i32, index as i32 / cells.x as i32);
        let near = (0..9).map(move |i| (cell + IVec2::new(i % 3, i / 3) - 1).as_uvec2());
        near.filter(move |near| near.cmplt(cells).all()).map(move |near| (near.y * cells.x + near.x) as usize)
    };
    let mut open: Vec<usize> = (0..heights.len()).filter(|index| !heights[*index].is_finite()).collect();
    if open.len() == heights.len() {
        return Err(Error::Value("the land has no heights: all of it is NaN, or marked as having no data".into()));
    }
    while !open.is_empty() {
        let mean_at = |index: &usize| {
            let known = around(*index).map(|near| heights[near]).filter(|height| height.is_finite());
            let (sum, count) = known.fold((0.0, 0.0), |(sum, count), height| (sum + f64::from(height), count + 1.0));
            (count > 0.0).then(|| (*index, (sum / count) as f32))
        };
        let filled: Vec<(usize, f32)> = open.iter().filter_map(mean_at).collect();
        filled.iter().for_each(|(index, height)| heights[*index] = *height);
        open = filled.iter().flat_map(|(index, _)| around(*index)).filter(|near| !heights[*near].is_finite()).collect();
        open.sort_unstable();
        open.dedup();
    }
    Ok(())
}
