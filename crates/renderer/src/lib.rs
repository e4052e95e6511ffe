//! Inputs for Minamo's effects, for hosts that have none of their own: pictures, cubemaps and normal maps from an
//! [`Image`], meshes from [`Geometry`], and a [`Grab`] of the frame so far.
//!
//! The `image` feature adds [`Image`]'s and [`Sky`]'s `open` and `decode`.

mod backdrop;
mod field;
#[doc(hidden)]
pub mod gpu;
mod grab;
mod image;
mod mesh;
#[doc(hidden)]
pub mod parallel;
mod picture;
mod shore;
mod texels;

#[cfg(feature = "image")]
#[doc(hidden)]
pub use self::image::decode;
pub use self::image::{Green, Image, Pixels, Sky, Sun};
pub use backdrop::Backdrop;
pub use field::{Field, FieldPoint, FieldTextures};
#[doc(hidden)]
pub use field::{FieldPlace, FieldTexel, FieldTile, Lip};
pub use grab::Grab;
pub use mesh::{Geometry, Hit, Mesh, Vertex};
pub use picture::{Picture, PictureUniform, check_cubemap, check_sampled};
pub use shore::{OpenSea, SeaState};
#[doc(hidden)]
pub use shore::{Shore, ShoreTextures, Throw, ThrowCount};
#[doc(hidden)]
pub use texels::Texels;
