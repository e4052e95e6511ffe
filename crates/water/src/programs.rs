//! Which of the water's shaders a view needs, and with which features.

use minamo_core::{Encoding, Inspect, Result, Target};
use minamo_renderer::gpu::{Blend, DepthUse, Pipelines, Recipe};
use minamo_renderer::{Picture, Vertex};
use wgpu::{RenderPipeline, TextureFormat, TextureView};

use crate::surface::{Moment, Shape, Surface};
use crate::waves::spectral::Spectral;
use crate::{Model, Quality, WaterView};

pub const SHAFT_FORMAT: TextureFormat = TextureFormat::Rgba16Float;

/// In metres. On coarser cells, the pool of light under a lamp would show them.
const FINEST_LAMP_CELL: f32 = 0.35;

pub struct Programs {
    pub surface: RenderPipeline,
    /// Comes first, where the water is blended into an encoded target.
    pub tint: Option<RenderPipeline>,
    pub underwater: Option<RenderPipeline>,
    pub shafts: Option<RenderPipeline>,
    pub spray: Option<RenderPipeline>,
}

/// What a view has found out in this frame.
pub struct Situation {
    pub has_backdrop: bool,
    pub mirrors_screen: bool,
    /// Whether any of the near plane may be under water.
    pub is_diving: bool,
}

pub struct Wanted {
    source: &'static str,
    switches: [(&'static str, bool); 26],
    inspect: Inspect,
    tint: bool,
    underwater: bool,
    shafts: bool,
    spray: bool,
}

pub fn has_layers(view: &TextureView) -> bool {
    view.texture().depth_or_array_layers() > 1
}

impl Wanted {
    pub fn new(view: &WaterView, surface: &Surface, moment: &Moment, shape: Shape, situation: Situation) -> Self {
        let Situation { has_backdrop, mirrors_screen, is_diving } = situation;
        let (params, lighting, target) = (&moment.params, &view.lighting, view.target());
        let is_lit = params.model != Model::Classic && view.inspect == Inspect::Off;
        // Through five times `clarity`, next to nothing of the background shows.
        let tint = is_lit && !has_backdrop && params.depth < 5.0 * params.clarity && target.encoding == Encoding::Srgb;
        let has_fine_mesh = match shape {
            Shape::Endless(_) => crate::waves::finest_cell(params) <= FINEST_LAMP_CELL,
            Shape::Square(cells) => moment.square_cell(cells) <= FINEST_LAMP_CELL,
            Shape::Own => false,
        };
        let planar = lighting.reflection.as_ref().map(|planar| Picture::new(&planar.view).encoding_in(target));
        let switches = [
            ("ROUGH", params.quality == Quality::Low),
            ("FINE", params.quality == Quality::High),
            ("REVERSED_Z", view.is_reversed_z()),
            ("ENDLESS", matches!(shape, Shape::Endless(_))),
            ("WAVES", params.height() > 0.0),
            ("NORMALS", params.normal_strength > 0.0),
            ("TWO_PHASES", params.flow_speed > 0.0 || moment.loop_period.is_some()),
            ("FLOW_MAP", moment.flow.is_some()),
            ("DISTURBED", moment.disturbance.is_some()),
            ("BACKDROP", has_backdrop),
            ("FOAM", params.foam > 0.0),
            ("CAUSTICS", params.caustics > 0.0),
            ("ACCENTS", params.rim + params.specular_gain > 0.0),
            ("MIRROR", planar.is_some() || mirrors_screen && has_backdrop),
            ("MIRROR_ENCODED", planar == Some(Encoding::Srgb)),
            ("FOG", lighting.fog.is_some()),
            ("SHADOW", lighting.shadow.is_some()),
            ("SHADOW_LAYERS", lighting.shadow.as_ref().is_some_and(|shadow| has_layers(&shadow.depths))),
            ("LAMPS", !lighting.lamps.is_empty()),
            ("POOLS_BY_VERTEX", !lighting.lamps.is_empty() && has_fine_mesh && params.quality != Quality::High),
            ("HULLS", !moment.hulls.is_empty()),
            ("DIVING", is_diving),
            ("MULTISAMPLED", target.samples > 1),
            ("WAKE", moment.wake_foam().is_some()),
            ("TINTED", tint),
            ("BED", moment.bed.is_some() && surface.sea.is_some()),
        ];
        Self {
            source: surface.waves.shader(),
            switches,
            inspect: view.inspect,
            tint,
            underwater: is_lit && is_diving && has_backdrop && surface.covers(moment, view.camera.eye()),
            shafts: is_lit && is_diving,
            spray: is_lit && params.is_endless() && surface.waves.spectral().is_some_and(Spectral::throws_spray),
        }
    }

    /// `picture` is the grab.
    pub fn compile(&self, pipelines: &Pipelines, target: &Target, picture: Option<&Picture>) -> Result<Programs> {
        let Self { source, ref switches, inspect, .. } = *self;
        let surface = Recipe {
            switches,
            buffers: &[Vertex::LAYOUT],
            depth: DepthUse::Write,
            inspect,
            picture,
            ..Default::default()
        };
        let tint = Recipe {
            fragment: Some("tint_fragment"),
            blend: Blend::Multiply,
            depth: DepthUse::Test,
            ..surface.clone()
        };
        let meshless = |vertex, fragment| Recipe {
            vertex,
            fragment: Some(fragment),
            buffers: &[],
            depth: DepthUse::Test,
            ..surface.clone()
        };
        let shafts = Recipe { blend: Blend::Replace, picture: None, ..meshless("shaft_vertex", "shaft_fragment") };
        let compile = |is_wanted: bool, target: &Target, recipe: Recipe<'_>| {
            is_wanted.then(|| pipelines.get(source, target, &recipe)).transpose()
        };
        Ok(Programs {
            surface: pipelines.get(source, target, &surface)?,
            tint: compile(self.tint, target, tint)?,
            underwater: compile(self.underwater, target, meshless("underwater_vertex", "underwater_fragment"))?,
            shafts: compile(self.shafts, &Target::new(SHAFT_FORMAT), shafts)?,
            spray: compile(self.spray, target, meshless("spray_vertex", "spray_fragment"))?,
        })
    }
}
