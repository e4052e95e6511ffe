//! Land and water from picture files.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use minamo_core::{Error, Result};
#[cfg(feature = "image")]
use minamo_renderer::decode::{self, Numbers};

use crate::land::HIGHEST;
use crate::{FlowState, Land};

/// What survey files hold where they have no data, whether or not a tag says so.
const NO_DATA: [f32; 4] = [-9999.0, -32767.0, -32768.0, -99999.0];

/// The numbers of a picture file, with no colour conversion. x runs right, and z down. Clones share them.
#[derive(Debug, Clone)]
pub struct HeightMap {
    size: UVec2,
    channels: Arc<[Vec<f32>]>,
    are_shares: bool,
}

#[cfg(feature = "image")]
impl HeightMap {
    /// Opens a PNG, TIFF, EXR or any other file that `Image::open` takes.
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self> {
        let path = path.as_ref();
        let numbers = decode::read(path).and_then(|bytes| Numbers::decode(&bytes, Some(path)));
        numbers.map(Self::of).map_err(|error| Error::File(format!("cannot read {}: {error}", path.display())))
    }

    /// The same from the bytes of a file.
    pub fn decode(bytes: &[u8]) -> Result<Self> {
        Numbers::decode(bytes, None).map(Self::of)
    }

    fn of(Numbers { size, channels, are_shares }: Numbers) -> Self {
        Self { size: size.into(), channels: channels.into(), are_shares }
    }
}

impl HeightMap {
    /// Its pixels across and down.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Whether its numbers are metres, and not shares of a height.
    pub fn is_in_metres(&self) -> bool {
        !self.are_shares
    }

    /// Land with a cell to each pixel, whose longer side is `size` metres. It takes the first channel.
    ///
    /// Floats and signed numbers are metres. Other whole numbers run from 0 to `height`. Where the file has no data or
    /// is transparent, the ground is filled in from round about.
    pub fn to_land(&self, size: f32, height: f32) -> Result<Land> {
        minamo_core::check_finite("the land's height", &[height])?;
        let metres = |number: &f32| match self.are_shares {
            true => number * height,
            false if NO_DATA.contains(number) || number.abs() > HIGHEST => f32::NAN,
            false => *number,
        };
        let heights: Vec<f32> = self.channels[0].iter().map(metres).collect();
        Land::from_heights(self.size(), size / self.size().max_element() as f32, heights)
    }

    /// Water on `land`, from a file of floats with the depth in R, and the velocity along x and z in G and B.
    /// A file of one channel is still water.
    pub fn to_water(&self, land: Land) -> Result<FlowState> {
        let (size, cells) = (self.size(), land.cells());
        if self.are_shares {
            return Err(Error::File(
                "the water must be in floats, as in an EXR file, and this has whole numbers".into(),
            ));
        }
        if size != cells {
            return Err(Error::File(format!(
                "the water has {} x {} pixels and the land {} x {} cells; they must be the same",
                size.x, size.y, cells.x, cells.y
            )));
        }
        let velocities: Vec<Vec2> = match &self.channels[..] {
            [_, x, z] => x.iter().zip(z).map(|(x, z)| Vec2::new(*x, *z)).collect(),
            _ => vec![Vec2::ZERO; land.heights().len()],
        };
        FlowState::from_water(land, &self.channels[0], &velocities)
    }
}
