//! What every view of one water shows.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::time::Duration;

use glam::{Affine2, Mat2, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4Swizzles};
use minamo_core::{Error, Result};
use minamo_renderer::gpu::{self, Layout, slot};
use minamo_renderer::{Geometry, Mesh, Sun, check_cubemap, check_sampled};
use wgpu::BindingResource::TextureView as View;
use wgpu::{CommandEncoder, Queue, TextureView};

use crate::floating::{Floating, Lattice};
use crate::horizon_mesh::{self, Rings};
use crate::lens_map::LensMap;
use crate::patch_reader::PatchReader;
use crate::ripples::Ripples;
use crate::sea::Sea;
use crate::shared::Shared;
use crate::sun_finder::SunFinder;
use crate::{Hull, Model, Patch, WaterParams, Waves, noise};

/// Patches are read back for this many updates after a query.
const READING_UPDATES: u32 = 120;

/// The water's public fields, as the last `update` found them.
pub struct Moment {
    pub params: WaterParams,
    pub means: WaterParams,
    pub is_shown: bool,
    pub transform: Mat4,
    pub sun: Sun,
    pub disturbance: Option<Patch>,
    pub flow: Option<Patch>,
    pub bed: Option<Patch>,
    pub hulls: Vec<Hull>,
    pub time: Duration,
    pub loop_period: Option<Duration>,
}

impl Moment {
    pub fn wake_foam(&self) -> Option<&TextureView> {
        self.disturbance.as_ref()?.foam.as_ref()
    }

    /// The longer side of a cell of bounded water, in the world.
    pub fn square_cell(&self, cells: u32) -> f32 {
        self.transform.x_axis.length().max(self.transform.z_axis.length()) * self.params.size / cells as f32
    }

    /// Whether the host has left the sun for the water to find.
    pub fn takes_sun_from_sky(&self) -> bool {
        self.sun == Sun::default() && self.params.model != Model::Classic
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// With the cells along a side of a block.
    Endless(u32),
    /// With its cells along a side.
    Square(u32),
    Own,
}

pub struct Surface {
    pub shared: Shared,
    pub sky: TextureView,
    /// Counts up whenever the sky may have changed.
    pub sky_version: u64,
    pub normal_map: TextureView,
    pub noise: TextureView,
    pub waves: Waves,
    pub moment: Option<Moment>,
    pub sun_finder: SunFinder,
    pub lens_map: LensMap,
    pub sea: Option<Sea>,
    /// For the disturbance, the flow map and the bed.
    readers: [PatchReader; 3],
    ripples: Ripples,
    updates_to_read: AtomicU32,
    /// With the least and the greatest corner of the box round it.
    own_mesh: Option<(Mesh, [Vec3; 2])>,
    built_mesh: Option<(Shape, Mesh)>,
}

impl Surface {
    pub fn new(shared: Shared, sky: &TextureView, normal_map: &TextureView) -> Result<Self> {
        Ok(Self {
            sun_finder: SunFinder::new(shared.device())?,
            lens_map: LensMap::new(shared.device())?,
            sea: None,
            readers: Default::default(),
            ripples: Ripples::default(),
            updates_to_read: AtomicU32::new(0),
            sky: sky.clone(),
            sky_version: 0,
            normal_map: normal_map.clone(),
            noise: shared.no_color.clone(),
            waves: Waves::new(&WaterParams::DEFAULT, Mat4::IDENTITY, Duration::ZERO, None),
            moment: None,
            own_mesh: None,
            built_mesh: None,
            shared,
        })
    }

    pub fn set_textures(&mut self, sky: &TextureView, normal_map: &TextureView) -> Result<()> {
        let device = self.shared.device();
        if (sky, normal_map) != (&self.sky, &self.normal_map) || self.moment.is_none() {
            check_cubemap(device, sky)?;
            check_sampled(device, "the normal map", normal_map)?;
            if normal_map.texture().format().is_srgb() {
                return Err(Error::Texture(
                    "the normal map is in an sRGB format, which bends it; use Rgba8Unorm".into(),
                ));
            }
            // Only binding a view tells its dimension.
            Layout::new(device, &[slot::CUBE, slot::TEXTURE]).bind(&[View(sky), View(normal_map)])?;
        }
        (self.sky, self.normal_map) = (sky.clone(), normal_map.clone());
        (self.sky_version, self.lens_map.is_current) = (self.sky_version + 1, false);
        Ok(())
    }

    pub fn set_mesh(&mut self, geometry: Option<&Geometry>) -> Result<()> {
        let upload = |geometry: &Geometry| {
            let grow = |[min, max]: [Vec3; 2], vertex: &minamo_renderer::Vertex| {
                [min.min(vertex.position), max.max(vertex.position)]
            };
            Ok((geometry.upload(self.shared.device())?, geometry.vertices().iter().fold([Vec3::MAX, Vec3::MIN], grow)))
        };
        self.own_mesh = geometry.map(upload).transpose()?;
        Ok(())
    }

    pub fn mesh(&self) -> Option<(Shape, &Mesh)> {
        let built = self.built_mesh.as_ref().map(|(shape, mesh)| (*shape, mesh));
        self.own_mesh.as_ref().map(|(mesh, _)| (Shape::Own, mesh)).or(built)
    }

    /// The world's y of calm water. That of a host's own mesh is halfway up it.
    pub fn level(&self, transform: &Mat4) -> f32 {
        transform
            .transform_point3(
                self.own_mesh.as_ref().map_or(Vec3::ZERO, |(_, [min, max])| Vec3::Y * (min.y + max.y) / 2.0),
            )
            .y
    }

    /// Whether there is water over or under `point`.
    pub fn covers(&self, moment: &Moment, point: Vec3) -> bool {
        let half = Vec3::splat(if moment.params.is_endless() { f32::INFINITY } else { moment.params.size / 2.0 });
        let [min, max] = self.own_mesh.as_ref().map_or([-half, half], |(_, bounds)| *bounds);
        let local = moment.transform.inverse().transform_point3(point).xz();
        local.cmpge(min.xz()).all() && local.cmple(max.xz()).all()
    }

    pub fn update(&mut self, queue: &Queue, encoder: &mut CommandEncoder, moment: Moment) -> Result<()> {
        let (device, params) = (self.shared.device(), &moment.params);
        let at_level =
            Mat4 { w_axis: moment.transform.w_axis.with_y(self.level(&moment.transform)), ..moment.transform };
        self.waves.update_paced(params, &moment.means, at_level, moment.time, moment.loop_period);
        let cells = if params.is_endless() { horizon_mesh::block_cells(params) } else { self.waves.cells(params) };
        let shape = if params.is_endless() { Shape::Endless(cells) } else { Shape::Square(cells) };
        if self.own_mesh.is_none() && self.built_mesh.as_ref().is_none_or(|(built, _)| *built != shape) {
            self.built_mesh = Some((shape, Geometry::grid(cells).upload(device)?));
        }
        if params.model != Model::Classic {
            self.noise = self.shared.noise.get_or_init(|| noise::upload(device, queue)).clone()?;
        }
        self.sky_version += u64::from(gpu::may_be_drawn_to(&self.sky));
        if moment.takes_sun_from_sky() {
            self.sun_finder.update(&self.shared.sun_finder, encoder, &self.sky, self.sky_version)?;
        }
        if params.model != Model::Classic && params.caustics > 0.0 {
            self.lens_map.update(&self.shared, encoder, &self.normal_map)?;
        }
        let left = self.updates_to_read.get_mut();
        *left = left.saturating_sub(1);
        for (reader, patch) in self.readers.iter_mut().zip([&moment.disturbance, &moment.flow, &moment.bed]) {
            reader.update(&self.shared.patch_reader, encoder, patch.as_ref().filter(|_| *left > 0), moment.time)?;
        }
        self.ripples = Ripples::new(&self.readers[0], &moment);
        let old = self.sea.take();
        if let Some(waves) = self.waves.spectral_mut() {
            moment.bed.iter().for_each(|bed| waves.set_bed(bed, self.readers[2].latest.clone()));
            let sea = self.sea.insert(Sea::fit(old, device, &self.shared.kernels, params.solver)?);
            sea.update(queue, encoder, waves, moment.time, moment.loop_period, moment.is_shown);
        }
        self.moment = Some(moment);
        Ok(())
    }

    /// Asking keeps the patches being read for a while.
    pub fn ripples(&self) -> &Ripples {
        self.updates_to_read.store(READING_UPDATES, Relaxed);
        &self.ripples
    }

    /// The surface as a view draws it whose endless mesh is densest at `focus`. `None` before the first update.
    pub fn floating(&self, focus: Option<Vec2>) -> Option<Floating<'_>> {
        let moment = self.moment.as_ref()?;
        let (params, to_world) = (&moment.params, moment.transform);
        let lattice = match self.mesh().filter(|_| params.model != Model::Classic) {
            Some((Shape::Endless(_), _)) => focus.map(|focus| Lattice::Endless(Rings::new(params, focus))),
            Some((Shape::Square(cells), _)) => {
                let sides = Mat2::from_cols(to_world.x_axis.xz(), to_world.z_axis.xz()) * params.size;
                Some(Lattice::Square(Affine2::from_mat2_translation(
                    sides / cells as f32,
                    to_world.w_axis.xz() - sides * Vec2::splat(0.5),
                )))
            }
            _ => None,
        };
        Some(Floating { waves: &self.waves, moment, ripples: self.ripples(), flow: &self.readers[1], lattice })
    }
}
