use std::path::{Path, PathBuf};

use minamo_core::{Error, Result};

use super::{Image, Sky};

/// The usual names of each face, in the order +X, -X, +Y, -Y, +Z, -Z.
const NAMES: [&[&str]; 6] = [
    &["posx", "px", "xpos", "positivex", "right", "rt"],
    &["negx", "nx", "xneg", "negativex", "left", "lf"],
    &["posy", "py", "ypos", "positivey", "top", "up"],
    &["negy", "ny", "yneg", "negativey", "bottom", "down", "dn"],
    &["posz", "pz", "zpos", "positivez", "front", "ft"],
    &["negz", "nz", "zneg", "negativez", "back", "bk"],
];

impl Sky {
    /// Opens one image, as [`from_image`](Self::from_image) takes it, or a folder of six faces named like `posx`,
    /// `px` or `right`.
    pub fn open(device: &wgpu::Device, queue: &wgpu::Queue, path: impl AsRef<Path>) -> Result<Self> {
        Self::open_with(device, queue, path.as_ref(), |file| Image::open(file))
    }

    /// As [`open`](Self::open), with your own way to read a picture.
    pub fn open_with(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        path: &Path,
        open: impl Fn(&Path) -> Result<Image>,
    ) -> Result<Self> {
        let sky = if path.is_dir() {
            let [a, b, c, d, e, f] = Self::face_files(path)?.map(|file| open(&file));
            Self::from_faces(device, queue, &[a?, b?, c?, d?, e?, f?])
        } else {
            Self::from_image(device, queue, &open(path)?)
        };
        sky.map_err(|error| Error::File(format!("cannot use {}: {error}", path.display())))
    }

    /// The six faces in `folder`, in the order +X, -X, +Y, -Y, +Z, -Z.
    pub fn face_files(folder: &Path) -> Result<[PathBuf; 6]> {
        let fail = |problem: String| Error::File(format!("cannot use {} as a sky: {problem}", folder.display()));
        let entries = std::fs::read_dir(folder).map_err(|error| fail(error.to_string()))?;
        let mut files: Vec<PathBuf> = entries.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| image::ImageFormat::from_path(file).is_ok());
        files.sort();
        let [a, b, c, d, e, f] = std::array::from_fn(|face| {
            let mut found = files.iter().filter(|file| face_of(file) == Some(face));
            match (found.next(), found.next()) {
                (Some(file), None) => Ok(file.clone()),
                (Some(a), Some(b)) => {
                    Err(fail(format!("{} and {} name the same face; keep one", a.display(), b.display())))
                }
                _ => Err(fail(format!("it has no face named {}", NAMES[face].join(", ")))),
            }
        });
        Ok([a?, b?, c?, d?, e?, f?])
    }
}

/// The face that the last telling word of a file's name means, as in `Sky_PosX.png` or `sky-neg-x.jpg`.
fn face_of(file: &Path) -> Option<usize> {
    let stem = file.file_stem()?.to_string_lossy().to_lowercase();
    if stem.starts_with('.') {
        return None;
    }
    let words: Vec<&str> = stem.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    (0..words.len()).rev().find_map(|last| {
        let (word, pair) = (words[last], words[last.saturating_sub(1)..=last].concat());
        let names_it = |name: &&str| word == *name || pair == *name || (name.len() > 3 && word.ends_with(name));
        NAMES.iter().position(|names| names.iter().any(names_it))
    })
}
