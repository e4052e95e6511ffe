//! An app that draws into an image, a frame at a time.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use bevy::camera::RenderTarget;
use bevy::log::tracing_subscriber::Layer;
use bevy::log::tracing_subscriber::layer::{Context, SubscriberExt};
use bevy::log::{Level, LogPlugin, tracing, tracing_subscriber};
use bevy::picking::pointer::{Location, PointerAction, PointerId, PointerInput};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::time::TimeUpdateStrategy;
use bevy::winit::WinitPlugin;
use bevy_minamo::MinamoPlugin;

/// Every error that any test has logged.
pub static ERRORS: Mutex<Vec<String>> = Mutex::new(vec![]);

struct ErrorLog;

impl<S: tracing::Subscriber> Layer<S> for ErrorLog {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        if *event.metadata().level() == Level::ERROR {
            event.record(&mut |_: &tracing::field::Field, value: &dyn std::fmt::Debug| {
                eprintln!("{value:?}");
                ERRORS.lock().unwrap().push(format!("{value:?}"));
            });
        }
    }
}

#[derive(Deref, DerefMut)]
pub struct Game {
    #[deref]
    pub app: App,
    pub screen: Handle<Image>,
    pub assets: tempfile::TempDir,
}

impl Game {
    pub fn new() -> Self {
        tracing::subscriber::set_global_default(tracing_subscriber::registry().with(ErrorLog)).ok();
        let (mut app, assets) = (App::new(), tempfile::tempdir().unwrap());
        // Picking wants a primary window, which without winit never opens.
        let plugins = DefaultPlugins
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .set(AssetPlugin { file_path: assets.path().display().to_string(), ..default() });
        app.add_plugins(plugins.disable::<WinitPlugin>().disable::<LogPlugin>().disable::<PipelinedRenderingPlugin>());
        app.add_plugins((MeshPickingPlugin, MinamoPlugin));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(100)))
            .insert_resource(ClearColor(Color::BLACK));
        app.finish();
        app.cleanup();
        let image = Image::new_target_texture(160, 120, wgpu::TextureFormat::Rgba8UnormSrgb, None);
        let screen = app.world_mut().resource_mut::<Assets<Image>>().add(image);
        Self { app, screen, assets }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn insert(&mut self, entity: Entity, bundle: impl Bundle) {
        self.world_mut().entity_mut(entity).insert(bundle);
    }

    pub fn add<A: Asset>(&mut self, asset: impl Into<A>) -> Handle<A> {
        self.world_mut().resource_mut::<Assets<A>>().add(asset)
    }

    pub fn camera(&mut self, bundle: impl Bundle) -> Entity {
        let target = RenderTarget::from(self.screen.clone());
        self.spawn((bundle, target))
    }

    pub fn block(&mut self, size: Vec3, at: Vec3, material: impl Into<StandardMaterial>) -> Entity {
        let look = (Mesh3d(self.add(Cuboid::from_size(size))), MeshMaterial3d::<StandardMaterial>(self.add(material)));
        self.spawn((look, Transform::from_translation(at)))
    }

    pub fn play(&mut self, frames: u32) {
        for _ in 0..frames {
            self.update();
            self.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely()).unwrap();
        }
    }

    /// Stops the clock, and lets the scene settle.
    pub fn shot(&mut self) -> Shot {
        self.world_mut().resource_mut::<Time<Virtual>>().pause();
        self.play(4);
        let (taken, screenshot) = (Arc::new(Mutex::new(None)), Screenshot::image(self.screen.clone()));
        let sink = taken.clone();
        self.world_mut()
            .spawn(screenshot)
            .observe(move |shot: On<ScreenshotCaptured>| *sink.lock().unwrap() = Some(shot.image.clone()));
        let image = (0..50).find_map(|_| {
            self.play(1);
            taken.lock().unwrap().take()
        });
        self.world_mut().resource_mut::<Time<Virtual>>().unpause();
        Shot(image.unwrap())
    }

    /// The mouse comes to this pixel and clicks.
    pub fn click(&mut self, position: Vec2) {
        let location = Location { target: RenderTarget::from(self.screen.clone()).normalize(None).unwrap(), position };
        let button = PointerButton::Primary;
        for action in
            [PointerAction::Move { delta: Vec2::ONE }, PointerAction::Press(button), PointerAction::Release(button)]
        {
            self.world_mut().write_message(PointerInput::new(PointerId::Mouse, location.clone(), action));
            self.play(1 + u32::from(matches!(action, PointerAction::Move { .. })));
        }
    }
}

pub struct Shot(pub Image);

impl Shot {
    /// The encoded colours in a rectangle of left, top, right and bottom, from 0 to 255.
    pub fn within(&self, [left, top, right, bottom]: [u32; 4]) -> impl Iterator<Item = Vec3> {
        let color = |x, y| self.0.get_color_at(x, y).unwrap().to_srgba().to_vec3() * 255.0;
        (top..bottom).flat_map(move |y| (left..right).map(move |x| color(x, y)))
    }

    pub fn mean(&self, rect: [u32; 4]) -> Vec3 {
        self.within(rect).sum::<Vec3>() / self.within(rect).count() as f32
    }

    pub fn gap(&self, other: &Self, rect: [u32; 4]) -> f32 {
        self.within(rect).zip(other.within(rect)).map(|(a, b)| (a - b).abs().max_element()).sum::<f32>()
            / self.within(rect).count() as f32
    }
}

pub const WHOLE: [u32; 4] = [0, 0, 160, 120];
pub const MIDDLE: [u32; 4] = [74, 54, 86, 66];

pub fn looking(from: Vec3) -> (Camera3d, Transform) {
    (Camera3d::default(), Transform::from_translation(from).looking_at(Vec3::ZERO, Vec3::Y))
}

pub fn unlit(color: Color) -> StandardMaterial {
    StandardMaterial { unlit: true, ..color.into() }
}

/// An assertion that shows its numbers.
#[macro_export]
macro_rules! check {
    ($value:expr, $operator:tt $limit:expr) => {{
        let (value, limit) = ($value, $limit);
        assert!(value $operator limit, "{} is {value}, not {} {limit}", stringify!($value), stringify!($operator));
    }};
}
