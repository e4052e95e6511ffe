use std::path::{Path, PathBuf};

use anyhow::Result;
use minamo_click_wave::Stencil;
use minamo_flow::HeightMap;
use minamo_renderer::decode::Content;
use minamo_renderer::{Green, Sky};
use minamo_stage::Inputs;

use crate::gpu::Gpu;
use crate::media::{self, Movie};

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
    /// flow's land.
    Terrain,
    /// The water that flow starts from.
    State,
}

impl Role {
    /// Every role.
    pub const ALL: [Self; 7] =
        [Self::Image, Self::Sky, Self::NormalMap, Self::Obstacles, Self::Mask, Self::Terrain, Self::State];

    /// Its key in a scene file.
    pub fn key(self) -> &'static str {
        ["image", "sky", "normal_map", "obstacles", "mask", "terrain", "state"][self as usize]
    }
}

/// The inputs that move.
#[derive(Default)]
pub(crate) struct Footage {
    pub picture: Option<Movie>,
    /// The obstacles, and the mask.
    pub stencils: [Option<Movie>; 2],
}

impl Footage {
    /// The one that sets a clip's length and rate, unless it is given others.
    pub fn leading(&self) -> Option<&Movie> {
        self.picture.iter().chain(self.stencils.iter().flatten()).next()
    }
}

/// The files of the user's own inputs, by [`Role`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct InputFiles {
    paths: [Option<PathBuf>; Role::ALL.len()],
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

    /// Says on standard error which files lie outside the folder of the scene file that names them, since a stranger's
    /// scene could put a private picture into what it renders.
    pub(super) fn tell_of_those_outside(&self, scene: &Path) -> Result<()> {
        let folder = std::path::absolute(scene)?.parent().map(Path::canonicalize).transpose()?.unwrap_or_default();
        for file in self.paths().iter().filter_map(|file| file.canonicalize().ok()) {
            if !file.starts_with(&folder) {
                eprintln!("minamo: {} reads {}, which is outside its folder", scene.display(), file.display());
            }
        }
        Ok(())
    }

    /// Whether one is an SVG, and so has to be loaded again for another size of frame.
    pub(crate) fn has_vector(&self) -> bool {
        self.paths.iter().flatten().any(|path| media::is_vector(path))
    }

    /// `frame` is the size to draw SVGs at. With none, it is the picture's own.
    pub(crate) fn load(&self, Gpu { device, queue, .. }: &Gpu, frame: Option<[u32; 2]>) -> Result<(Inputs, Footage)> {
        let open = |role: Role, content: Content, frame: Option<[u32; 2]>| {
            self[role].as_ref().map(|path| media::open_still(path, content, frame)).transpose()
        };
        let open_moving = |role: Role, content: Content, frame: Option<[u32; 2]>| {
            let open_movie = if role == Role::Image { Movie::open } else { Movie::open_stencil };
            anyhow::Ok(match self[role].as_deref().map(open_movie).transpose()?.flatten() {
                Some((movie, first)) => (Some(movie), Some(first)),
                None => (None, open(role, content, frame)?),
            })
        };
        let (picture, image) = open_moving(Role::Image, Content::Color, frame)?;
        let frame = frame.or(image.as_ref().map(|image| image.size()));
        let (moving_obstacles, obstacles) = open_moving(Role::Obstacles, Content::Numbers, frame)?;
        let (moving_mask, mask) = open_moving(Role::Mask, Content::Numbers, frame)?;
        let sky_picture = |path: &Path| {
            media::open_still(path, Content::Color, None)
                .map_err(|error| minamo_core::Error::File(format!("{error:#}")))
        };
        let normal_map = open(Role::NormalMap, Content::Numbers, None)?;
        let inputs = Inputs {
            image: image.map(|image| image.upload(device, queue)).transpose()?,
            sky: self[Role::Sky].as_ref().map(|path| Sky::open_with(device, queue, path, sky_picture)).transpose()?,
            normal_map: normal_map.map(|image| image.upload_normal_map(device, queue, self.green)).transpose()?,
            obstacles: obstacles.as_ref().map(Stencil::from),
            mask: mask.as_ref().map(Stencil::from),
            terrain: self[Role::Terrain].as_ref().map(HeightMap::open).transpose()?,
            state: self[Role::State].as_ref().map(HeightMap::open).transpose()?,
        };
        Ok((inputs, Footage { picture, stencils: [moving_obstacles, moving_mask] }))
    }
}
