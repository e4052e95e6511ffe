//! Height maps, normal maps and a flow's water, for other engines.

use anyhow::{Context, Result, ensure};
use glam::Vec2;
use minamo_stage::Effect;

use super::names::{Format, Names, Staged};
use super::{Clip, still};
use crate::media::Staging;
use crate::player::{Heights, Player};
use crate::scene::Scene;

/// Writes heights, normals, water and land, where each is asked for.
pub struct MapWriter([Option<Staged>; 4]);

impl MapWriter {
    pub fn new(
        scene: &Scene,
        clip: &Clip,
        [heights, normals, states, lands]: [Option<Names>; 4],
        staging: &mut Staging,
    ) -> Result<Self> {
        let has_heights =
            matches!(&scene.panes[..], [pane] if !matches!(pane.effect(), Effect::GrabRipple | Effect::TouchRipple));
        let has_land = matches!(&scene.panes[..], [pane] if pane.effect().has_land());
        ensure!(
            has_land || states.is_none() && lands.is_none(),
            "--state-out or --terrain-out needs flow or coast as the only target"
        );
        let mut stage = |names: Option<Names>, option: &str, format: Format, extension: &str| {
            let Some(names) = names else { return Ok(None) };
            ensure!(
                has_heights,
                "{option} needs a single target that has heights: click-wave, water, pond, flow or coast"
            );
            ensure!(names.format == format, "{option} writes {extension} files, so its name must end in that");
            names.claim(&clip.frames, staging).map(Some)
        };
        Ok(Self([
            stage(heights, "--height-out", Format::Exr, ".exr")?,
            stage(normals, "--normal-out", Format::Png, ".png")?,
            stage(states, "--state-out", Format::Exr, ".exr")?,
            stage(lands, "--terrain-out", Format::Exr, ".exr")?,
        ]))
    }

    /// Writes the maps of the frame that `player` drew last.
    pub fn write(&self, player: &Player, frame: u64, frame_size: [u32; 2]) -> Result<()> {
        let [height_names, normal_names, state_names, land_names] = self.0.each_ref().map(Option::as_ref);
        if self.0.iter().all(Option::is_none) {
            return Ok(());
        }
        let Heights { values: heights, size, cell, water, ground } = player.heights(frame_size)?;
        let save = |names: &Staged, bytes: Vec<u8>| {
            std::fs::write(names.of(frame), bytes).context("cannot write a height map, a normal map or a state")
        };
        for (names, values) in [(height_names, &heights), (land_names, &ground)] {
            let Some(names) = names else { continue };
            let grey: Vec<f32> = values.iter().flat_map(|height| [*height; 3]).collect();
            save(names, still::exr(&grey, size, image::ExtendedColorType::Rgb32F)?)?;
        }
        if let Some(names) = state_names {
            save(names, still::exr(bytemuck::cast_slice(&water), size, image::ExtendedColorType::Rgb32F)?)?;
        }
        normal_names.map_or(Ok(()), |names| save(names, still::png(&normals(&heights, size, cell), size, false)?))
    }
}

/// Tangent-space normals with green up.
fn normals(heights: &[f32], size: [u32; 2], cell: Vec2) -> Vec<u8> {
    let [width, height] = size.map(|side| side as usize);
    let normal = |index: usize| {
        let (x, y) = (index % width, index / width);
        let (left, right, up, down) =
            (x.saturating_sub(1), (x + 1).min(width - 1), y.saturating_sub(1), (y + 1).min(height - 1));
        let rise = Vec2::new(
            heights[y * width + right] - heights[y * width + left],
            heights[down * width + x] - heights[up * width + x],
        );
        let slope = rise / (Vec2::new((right - left) as f32, (down - up) as f32).max(Vec2::ONE) * cell);
        (Vec2::new(-slope.x, slope.y).extend(1.0).normalize().extend(1.0) * 127.5 + 128.0)
            .to_array()
            .map(|channel| channel as u8)
    };
    (0..heights.len()).flat_map(normal).collect()
}
