use std::path::PathBuf;

use anyhow::Result;
use minamo_click_wave::Stencil;
use minamo_renderer::{Green, Image, Sky};
use minamo_stage::Inputs;

use crate::Gpu;
use crate::movie::Movie;

/// What an input file is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The picture, or a video.
    Image,
    /// The sky.
    Sky,
    /// Water's normal map.
    NormalMap,
    /// click-wave's obstacles.
    Obstacles,
    /// click-wave's wet mask.
    Mask,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 5] = [Self::Image, Self::Sky, Self::NormalMap, Self::Obstacles, Self::Mask];

    /// Its key in a scene file.
    pub fn key(self) -> &'static str {
        ["image", "sky", "normal_map", "obstacles", "mask"][self as usize]
    }
}

/// The files of the user's own inputs, by [`Role`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct InputFiles {
    paths: [Option<PathBuf>; 5],
    /// Which way the normal map's green points.
    pub green: Green,
    /// Counts up to have the same paths read again.
    pub revision: u32,
}

impl std::ops::Index<Role> for InputFiles {
    type Output = Option<PathBuf>;

    fn index(&self, role: Role) -> &Option<PathBuf> {
        &self.paths[role as usize]
    }
}

impl std::ops::IndexMut<Role> for InputFiles {
    fn index_mut(&mut self, role: Role) -> &mut Option<PathBuf> {
        &mut self.paths[role as usize]
    }
}

impl InputFiles {
    /// Every file, a sky's faces included.
    pub fn paths(&self) -> Vec<PathBuf> {
        let faces = self[Role::Sky].as_ref().and_then(|folder| Sky::face_files(folder).ok());
        self.paths.iter().flatten().cloned().chain(faces.into_iter().flatten()).collect()
    }

    pub(crate) fn load(&self, Gpu { device, queue, .. }: &Gpu) -> Result<(Inputs, Option<Movie>)> {
        let (movie, image) = match &self[Role::Image] {
            Some(path) if Movie::is_one(path) => Movie::open(path).map(|(movie, first)| (Some(movie), Some(first)))?,
            path => (None, path.as_ref().map(Image::open).transpose()?),
        };
        let stencil = |role: Role| {
            self[role].as_ref().map(|path| Image::open_data(path).map(|image| Stencil::from(&image))).transpose()
        };
        let normal_map = |path: &PathBuf| Image::open_data(path)?.upload_normal_map(device, queue, self.green);
        let inputs = Inputs {
            image: image.map(|image| image.upload(device, queue)).transpose()?,
            sky: self[Role::Sky].as_ref().map(|path| Sky::open(device, queue, path)).transpose()?,
            normal_map: self[Role::NormalMap].as_ref().map(normal_map).transpose()?,
            obstacles: stencil(Role::Obstacles)?,
            mask: stencil(Role::Mask)?,
        };
        Ok((inputs, movie))
    }
}
