use glam::{Mat4, Vec2, Vec3};
use minamo_core::{Error, Ray, Result};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::gpu;

/// A corner of a triangle.
#[repr(C)]
#[derive(Debug, Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Vertex {
    /// Where it is, in the mesh's own space.
    pub position: Vec3,
    /// Its place in the picture, from (0, 0) at the top left to (1, 1).
    pub uv: Vec2,
}

impl Vertex {
    /// Position at location 0, and UV at location 1.
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x2],
    };
}

/// Where a ray meets a mesh.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Hit {
    /// The mesh's own UV there.
    pub uv: Vec2,
    /// The distance along the ray.
    pub distance: f32,
}

/// Triangles on the CPU, to upload and to pick.
#[derive(Debug, Clone, PartialEq)]
pub struct Geometry {
    vertices: Vec<Vertex>,
    indices: Vec<u32>,
}

impl Geometry {
    /// From a position and a UV for each vertex, and three indices for each triangle.
    pub fn new(positions: &[[f32; 3]], uvs: &[[f32; 2]], indices: &[u32]) -> Result<Self> {
        minamo_core::check_finite("a mesh's positions", positions.as_flattened())?;
        minamo_core::check_finite("a mesh's UVs", uvs.as_flattened())?;
        let problem = if positions.len() != uvs.len() {
            format!("has {} positions but {} UVs; give each vertex both", positions.len(), uvs.len())
        } else if indices.is_empty() || !indices.len().is_multiple_of(3) {
            format!("has {} indices; give three for each triangle", indices.len())
        } else if let Some(index) = indices.iter().find(|&&index| index as usize >= positions.len()) {
            format!("has the index {index} but only {} vertices", positions.len())
        } else {
            let vertex = |(&position, &uv)| Vertex { position: Vec3::from_array(position), uv: Vec2::from_array(uv) };
            return Ok(Self { vertices: positions.iter().zip(uvs).map(vertex).collect(), indices: indices.into() });
        };
        Err(Error::Value(format!("the mesh {problem}")))
    }

    /// A square of side 1 about the origin that faces +z.
    pub fn quad() -> Self {
        Self::faces(1, &[(Vec3::ZERO, Vec3::X, Vec3::NEG_Y)])
    }

    /// A cube of side 1 about the origin, with the whole picture on each face, unmirrored from outside.
    pub fn cube() -> Self {
        let sides =
            [Vec3::Z, Vec3::X, Vec3::NEG_Z, Vec3::NEG_X].map(|out| (out / 2.0, Vec3::Y.cross(out), Vec3::NEG_Y));
        let caps = [(Vec3::Y / 2.0, Vec3::X, Vec3::Z), (Vec3::NEG_Y / 2.0, Vec3::X, Vec3::NEG_Z)];
        Self::faces(1, &[&sides[..], &caps].concat())
    }

    /// A level square of side 1 about the origin, with `cells` (1 to 2048) along each side. u runs along x, v along z.
    pub fn grid(cells: u32) -> Self {
        Self::faces(cells.clamp(1, 2048), &[(Vec3::ZERO, Vec3::X, Vec3::Z)])
    }

    /// Each face is its centre and the directions of u and v.
    fn faces(cells: u32, faces: &[(Vec3, Vec3, Vec3)]) -> Self {
        let (mut vertices, mut indices) = (vec![], vec![]);
        for &(center, right, down) in faces {
            for (y, x) in (0..=cells).flat_map(|y| (0..=cells).map(move |x| (y, x))) {
                let (here, below) = (vertices.len() as u32, vertices.len() as u32 + cells + 1);
                if x < cells && y < cells {
                    indices.extend([here, below, here + 1, here + 1, below, below + 1]);
                }
                let uv = Vec2::new(x as f32, y as f32) / cells as f32;
                vertices.push(Vertex { position: center + right * (uv.x - 0.5) + down * (uv.y - 0.5), uv });
            }
        }
        Self { vertices, indices }
    }

    /// The vertices.
    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices
    }

    /// Three indices for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }

    /// The nearest hit of a ray in the world, where `transform` places the mesh.
    pub fn pick(&self, ray: &Ray, transform: &Mat4) -> Option<Hit> {
        let ray = ray.to_local(transform);
        let hits = self.indices.as_chunks::<3>().0.iter().filter_map(|triangle| {
            let [a, b, c] = triangle.map(|index| self.vertices[index as usize]);
            let (distance, weights) = ray.hit_triangle([a.position, b.position, c.position])?;
            Some(Hit { uv: a.uv * weights.x + b.uv * weights.y + c.uv * weights.z, distance })
        });
        hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Copies the triangles to the GPU.
    pub fn upload(&self, device: &wgpu::Device) -> Result<Mesh> {
        Mesh::new(device, &self.vertices, &self.indices)
    }
}

/// Triangles on the GPU.
#[derive(Debug, Clone)]
pub struct Mesh {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
}

impl Mesh {
    /// From vertices of any type, and three indices for each triangle.
    pub fn new<V: bytemuck::Pod>(device: &wgpu::Device, vertices: &[V], indices: &[u32]) -> Result<Self> {
        if size_of_val(vertices).max(size_of_val(indices)) as u64 > device.limits().max_buffer_size {
            return Err(Error::Limit("the mesh is past the device's buffer size limit; use fewer triangles".into()));
        }
        let upload =
            |contents, usage| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage });
        gpu::checked(device, "the mesh cannot be uploaded", || Self {
            vertices: upload(bytemuck::cast_slice(vertices), wgpu::BufferUsages::VERTEX),
            indices: upload(bytemuck::cast_slice(indices), wgpu::BufferUsages::INDEX),
        })
    }

    /// Draws it from vertex buffer slot 0.
    pub fn draw(&self, pass: &mut wgpu::RenderPass<'_>, instances: std::ops::Range<u32>) {
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..(self.indices.size() / 4) as u32, 0, instances);
    }
}
