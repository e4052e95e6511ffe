//! The triangles that are drawn.

pub mod blocks;
pub mod drawn;
pub mod rings;

use glam::{Affine2, Mat2, Vec2, Vec3, Vec4Swizzles};
use minamo_core::Result;
use minamo_renderer::{Geometry, Mesh};
use minamo_shaders::water::surface::field_mesh::BLOCK_CELLS;
use wgpu::Device;

use self::drawn::Lattice;
use self::rings::Rings;
use crate::base::host_mesh::HostMesh;
use crate::moment::Moment;
use crate::viewpoint::Viewpoint;
use crate::waves::source::finest_cell;
use crate::{Model, WaterParams, Waves};

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// With the cells along a side of a block.
    Endless(u32),
    /// With its cells along a side.
    Square(u32),
    Host,
    Field,
}

impl Shape {
    /// The side of its smallest cells, in the world. Of a host's mesh nothing is known, and this is huge.
    pub fn finest_cell(self, moment: &Moment) -> f32 {
        let Moment { params, transform, .. } = moment;
        match self {
            Self::Endless(_) => finest_cell(params),
            Self::Square(cells) => {
                transform.x_axis.length().max(transform.z_axis.length()) * params.size / cells as f32
            }
            Self::Host => 1e9,
            Self::Field => moment.field.as_ref().map_or(0.0, |field| field.place.cell),
        }
    }

    /// Where its vertices rest, for the models whose queries follow them.
    pub fn lattice(self, moment: &Moment, viewpoint: &Viewpoint) -> Option<Lattice> {
        let Moment { params, transform, .. } = moment;
        match self {
            _ if params.model == Model::Classic => None,
            Self::Endless(_) => Some(Lattice::Endless(Rings::new(params, viewpoint))),
            Self::Square(cells) => {
                let sides = Mat2::from_cols(transform.x_axis.xz(), transform.z_axis.xz()) * params.size;
                let corner = transform.w_axis.xz() - sides * Vec2::splat(0.5);
                Some(Lattice::Square(Affine2::from_mat2_translation(sides / cells as f32, corner)))
            }
            Self::Host | Self::Field => None,
        }
    }
}

/// A vertex of the host's mesh.
#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
pub struct HostVertex {
    position: Vec3,
    uv: Vec2,
    normal: Vec3,
}

impl HostVertex {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2, 2 => Float32x3],
    };
}

#[derive(Default)]
pub struct Meshes {
    host: Option<Mesh>,
    grid: Option<(Shape, Mesh)>,
}

impl Meshes {
    pub fn set_host(&mut self, device: &Device, mesh: Option<&HostMesh>) -> Result<()> {
        let upload = |HostMesh { geometry, normals, .. }: &HostMesh| {
            let corners = geometry.vertices().iter().zip(normals);
            let vertices: Vec<_> = corners
                .map(|(vertex, normal)| HostVertex { position: vertex.position, uv: vertex.uv, normal: *normal })
                .collect();
            Mesh::new(device, &vertices, geometry.indices())
        };
        self.host = mesh.map(upload).transpose()?;
        Ok(())
    }

    /// Builds the grid that these waves need, unless it is there.
    pub fn fit(&mut self, device: &Device, params: &WaterParams, waves: &Waves) -> Result<()> {
        let cells = if params.is_endless() { rings::block_cells(params) } else { waves.source().cells(params) };
        let (shape, cells) = match waves.base.parts.field {
            Some(_) => (Shape::Field, BLOCK_CELLS),
            None if self.host.is_some() => {
                self.grid.take_if(|(shape, _)| *shape == Shape::Field);
                return Ok(());
            }
            None if params.is_endless() => (Shape::Endless(cells), cells),
            None => (Shape::Square(cells), cells),
        };
        if self.grid.as_ref().is_none_or(|(built, _)| *built != shape) {
            self.grid = Some((shape, Geometry::grid(cells).upload(device)?));
        }
        Ok(())
    }

    pub fn current(&self) -> Option<(Shape, &Mesh)> {
        let grid = self.grid.as_ref().map(|(shape, mesh)| (*shape, mesh));
        let host = self.host.as_ref().map(|mesh| (Shape::Host, mesh));
        grid.filter(|(shape, _)| *shape == Shape::Field).or(host).or(grid)
    }
}
