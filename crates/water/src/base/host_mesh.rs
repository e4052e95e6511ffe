//! The host's own mesh, sorted into cells so that a query looks at few of its triangles.

use glam::{Mat4, UVec3, Vec2, Vec3, Vec3Swizzles};
use minamo_core::Ray;
use minamo_renderer::Geometry;
use minamo_shaders::water::surface::mesh::LEAST_UPRIGHT;

/// Cells along each of the mesh's two longer sides, at the most.
const MOST_CELLS: f32 = 512.0;

#[derive(Debug)]
pub struct HostMesh {
    pub geometry: Geometry,
    /// For each vertex, the mean of its triangles', by their areas.
    pub normals: Vec<Vec3>,
    /// The least and the greatest corner of the box round it.
    pub bounds: [Vec3; 2],
    counts: UVec3,
    /// The triangles that may reach into each cell.
    cells: Vec<Vec<u32>>,
}

/// The slope along x and z of a surface with this normal, whichever way that points.
pub fn slope_of(normal: Vec3) -> Vec2 {
    let normal = normal.normalize_or(Vec3::Y);
    -normal.xz() / normal.y.abs().max(LEAST_UPRIGHT).copysign(normal.y)
}

impl HostMesh {
    pub fn new(geometry: &Geometry) -> Self {
        let positions = || geometry.vertices().iter().map(|vertex| vertex.position);
        let bounds = [positions().fold(Vec3::MAX, Vec3::min), positions().fold(Vec3::MIN, Vec3::max)];
        let triangles = geometry.indices().len() as u32 / 3;
        let mut counts = UVec3::splat((triangles as f32).sqrt().clamp(1.0, MOST_CELLS) as u32);
        counts[(bounds[1] - bounds[0]).min_position()] = 1;
        let mut mesh = Self {
            geometry: geometry.clone(),
            normals: vec![Vec3::ZERO; geometry.vertices().len()],
            bounds,
            counts,
            cells: vec![vec![]; counts.element_product() as usize],
        };
        for triangle in 0..triangles {
            let [a, b, c] = mesh.corners(triangle);
            let area = (b - a).cross(c - a);
            for index in mesh.indices(triangle) {
                // Water is two-sided, so triangles may be wound either way.
                let normal = &mut mesh.normals[index];
                *normal += if normal.dot(area) < 0.0 { -area } else { area };
            }
            for cell in mesh.cells_in(a.min(b).min(c), a.max(b).max(c)) {
                mesh.cells[cell].push(triangle);
            }
        }
        mesh.normals.iter_mut().for_each(|normal| *normal = normal.normalize_or(Vec3::Y));
        mesh
    }

    fn indices(&self, triangle: u32) -> [usize; 3] {
        [0, 1, 2].map(|corner| self.geometry.indices()[3 * triangle as usize + corner] as usize)
    }

    fn corners(&self, triangle: u32) -> [Vec3; 3] {
        self.indices(triangle).map(|index| self.geometry.vertices()[index].position)
    }

    fn cells_in(&self, least: Vec3, most: Vec3) -> impl Iterator<Item = usize> + use<> {
        let counts = self.counts;
        let scale = counts.as_vec3() / (self.bounds[1] - self.bounds[0]).max(Vec3::splat(1e-9));
        let [first, last] = [least, most].map(|corner| ((corner - self.bounds[0]) * scale).as_uvec3().min(counts - 1));
        let rows = (first.z..=last.z).flat_map(move |z| (first.y..=last.y).map(move |y| (z * counts.y + y) * counts.x));
        rows.flat_map(move |row| (first.x..=last.x).map(move |x| (row + x) as usize))
    }

    /// The world's y and the slope of the mesh over or under `point`. Of several layers, the nearest answers.
    pub fn surface_at(&self, from_world: &Mat4, point: Vec3) -> Option<(f32, Vec2)> {
        let start = from_world.transform_point3(point);
        let down = -from_world.y_axis.truncate();
        // The stretch of that line within the box, which is widened so that a flat mesh has some.
        let margin = 1e-3 * (self.bounds[1] - self.bounds[0]).max_element();
        let [a, b] = [self.bounds[0] - margin, self.bounds[1] + margin].map(|side| (side - start) / down);
        let enters = a.min(b).max_element();
        let leaves = a.max(b).min_element();
        let ray = Some(Ray { origin: start + down * enters, direction: down }).filter(|_| enters <= leaves)?;
        let end = start + down * leaves;

        let near = self.cells_in(ray.origin.min(end), ray.origin.max(end)).flat_map(|cell| &self.cells[cell]);
        let hits = near.filter_map(|triangle| Some((*triangle, ray.hit_triangle(self.corners(*triangle))?)));
        let gap = |(_, (distance, _)): &(u32, (f32, Vec3))| (enters + distance).abs();
        let (triangle, (distance, weights)) = hits.min_by(|a, b| gap(a).total_cmp(&gap(b)))?;
        let slopes =
            self.indices(triangle).map(|index| slope_of(from_world.transpose().transform_vector3(self.normals[index])));
        Some((point.y - enters - distance, slopes[0] * weights.x + slopes[1] * weights.y + slopes[2] * weights.z))
    }
}
