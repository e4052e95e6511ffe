//! The studio's controls, worked with a mouse and keys but no window.

use std::time::{Duration, Instant};

use egui::epaint::ClippedShape;
use egui::{Color32, Event, Key, Modifiers, PointerButton, Pos2, Rect, Shape, Vec2, vec2};
use minamo::player::{Output, Player};
use minamo::scene::{Role, Scene};
use minamo::studio::{Screen, Studio};
use minamo_stage::Action;

use crate::command::Folder;

const PLAIN: &str = "# Mine.\nsize = '3840x2160' # large\n\n[[pane]]\neffect = 'touch-ripple'\n";
const KEYED: &str = "size = '64x8'\n[[pane]]\neffect = 'touch-ripple'\nkeys.amplitude = '0@0:0.06@4:0@40'\n";

/// A studio that has opened `s.toml`.
struct Desk {
    folder: Folder,
    studio: Studio,
    screen: Screen,
    size: Vec2,
    seconds: f64,
    shapes: Vec<ClippedShape>,
}

impl Desk {
    fn new(scene: &str) -> Self {
        let (folder, gpu) = (Folder::new(), crate::gpu().0);
        std::fs::write(folder.path("s.toml"), scene).unwrap();
        let scene = Scene::from_targets(&[folder.path("s.toml").display().to_string()]).unwrap();
        let mut player = Player::new(&gpu, Output::Screen);
        player.load(&scene).unwrap();
        let studio = Studio::new(player, scene, Default::default());
        let screen = Screen::new(&gpu, wgpu::TextureFormat::Rgba8Unorm);
        let mut desk = Self { folder, studio, screen, size: vec2(800.0, 720.0), seconds: 0.0, shapes: vec![] };
        desk.send(vec![]);
        desk
    }

    /// The events all come within one frame, as on a busy machine.
    fn send(&mut self, mut events: Vec<Event>) {
        for _ in 0..6 {
            self.seconds += 0.1;
            let (screen_rect, events) = (Some(Rect::from_min_size(Pos2::ZERO, self.size)), std::mem::take(&mut events));
            let input = egui::RawInput { screen_rect, events, time: Some(self.seconds), ..Default::default() };
            let mut output = self.screen.run(&mut self.studio, input);
            self.shapes = std::mem::take(&mut output.shapes);
            output.drop_without_applying_deltas();
        }
    }

    fn resize(&mut self, width: f32, height: f32) {
        self.size = vec2(width, height);
        self.send(vec![]);
    }

    fn drag(&mut self, button: PointerButton, from: Pos2, to: Pos2) {
        let event = |pos, pressed| Event::PointerButton { pos, button, pressed, modifiers: Modifiers::NONE };
        let [start, end] = [from, to].map(Event::PointerMoved);
        self.send(vec![start, event(from, true), end, event(to, false), Event::PointerMoved(Pos2::ZERO)]);
    }

    fn click(&mut self, at: Pos2) {
        self.drag(PointerButton::Primary, at, at);
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.send(
            [true, false]
                .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
                .into(),
        );
    }

    /// Replaces the text in the field to the right of a label, and presses Enter.
    fn enter(&mut self, label: &str, text: &str) {
        self.click(self.find(label).center() + vec2(70.0, 0.0));
        self.press(Modifiers::COMMAND, Key::A);
        self.send(vec![Event::Text(text.into())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn save(&mut self) -> String {
        self.press(Modifiers::COMMAND, Key::S);
        assert!(self.texts().iter().any(|(text, ..)| text.starts_with("Saved")), "{:?}", self.studio.error());
        std::fs::read_to_string(self.folder.path("s.toml")).unwrap()
    }

    fn shapes(&self) -> Vec<(&Shape, Rect)> {
        fn flatten(shape: &Shape) -> Vec<&Shape> {
            if let Shape::Vec(shapes) = shape { shapes.iter().flat_map(flatten).collect() } else { vec![shape] }
        }
        self.shapes.iter().flat_map(|it| flatten(&it.shape).into_iter().map(|shape| (shape, it.clip_rect))).collect()
    }

    /// Each text that shows, where it lies, and what it is clipped to.
    fn texts(&self) -> Vec<(String, Rect, Rect)> {
        let texts = self.shapes().into_iter().filter_map(|(shape, clip)| match shape {
            Shape::Text(text) => Some((text.galley.text().to_string(), shape.visual_bounding_rect(), clip)),
            _ => None,
        });
        texts.filter(|(_, rect, clip)| rect.is_positive() && rect.y_range().intersects(clip.y_range())).collect()
    }

    #[track_caller]
    fn find(&self, label: &str) -> Rect {
        self.texts().into_iter().find(|(text, ..)| text == label).expect(label).1
    }

    /// Where the keys are drawn.
    fn keys(&self) -> Vec<Pos2> {
        let is_key = |shape: &Shape| matches!(shape, Shape::Path(path) if path.fill == Color32::GOLD);
        let keys = self.shapes().into_iter().filter(|(shape, _)| is_key(shape));
        keys.map(|(shape, clip)| (shape.visual_bounding_rect().center(), clip))
            .filter_map(|(middle, clip)| clip.contains(middle).then_some(middle))
            .collect()
    }

    fn key_times(&self) -> Vec<f64> {
        self.studio.scene().panes[0].keys.iter().flat_map(|keys| keys.times()).collect()
    }

    /// Where the scene's frame is drawn.
    fn frame(&self) -> Rect {
        let is_frame = |shape: &Shape| matches!(shape.texture_id(), egui::TextureId::User(_));
        self.shapes().into_iter().find(|(shape, _)| is_frame(shape)).unwrap().0.visual_bounding_rect()
    }

    fn check_texts(&self) {
        let (texts, size) = (self.texts(), self.size);
        for (index, (text, rect, clip)) in texts.iter().enumerate() {
            // A long path scrolls in its field.
            let is_whole = text.ends_with(".toml") || rect.right() <= clip.right().min(size.x) + 1.0;
            assert!(is_whole, "`{text}` is cut off at {size:?}");
            for (other, other_rect, other_clip) in &texts[..index] {
                let shared = rect.intersect(*clip).intersect(*other_rect).intersect(*other_clip);
                assert!(shared.size().min_elem() < 1.0, "`{text}` lies on `{other}` at {size:?}");
            }
        }
    }

    fn until(&mut self, what: &str, holds: impl Fn(&Self) -> bool) {
        let start = Instant::now();
        while !holds(self) {
            assert!(start.elapsed() < Duration::from_secs(180), "waited in vain until {what}");
            std::thread::sleep(Duration::from_millis(50));
            self.send(vec![]);
        }
    }

    /// Starts to export an hour, or else four seconds, and asks to quit.
    fn quit_while_exporting(name: &str, is_long: bool) -> Self {
        let mut desk = Self::new(KEYED);
        if is_long {
            let length = desk.find("Export clip").left_center() + vec2(0.0, 24.0);
            desk.drag(PointerButton::Primary, length, length + vec2(40_000.0, 0.0));
        }
        desk.enter("Export clip", &desk.folder.path(name).display().to_string());
        desk.press(Modifiers::COMMAND, Key::Q);
        desk
    }
}

#[test]
fn a_scene_that_is_only_watched_is_saved_as_it_was() {
    let timed = format!(
        "time = 2\nlayout = 'single'\nfocus = 2\ndrags = ['0,0@0:1,1@1']\n{PLAIN}[[pane]]\neffect = 'click-wave'"
    );
    for text in [PLAIN, &timed, "[[pane]]\neffect = 'touch-ripple'"] {
        let mut desk = Desk::new(text);
        desk.resize(500.0, 400.0);
        desk.press(Modifiers::NONE, Key::ArrowRight);
        assert!(!desk.studio.has_unsaved_work());
        assert_eq!(desk.save(), text);
    }
}

#[test]
fn a_number_that_is_entered_and_left_keeps_all_its_digits() {
    let text = "size = '480x2'\ntime = 7.65432\n[[pane]]\neffect = 'click-wave'\nscenery = 'quad'\ncamera = [31.234, 20, 5]\nparams.fade = 1.23456";
    let mut desk = Desk::new(text);
    desk.resize(824.0, 3000.0);
    for shown in ["7.654", "31.2", "1.235"] {
        desk.click(desk.find(shown).center());
        desk.press(Modifiers::NONE, Key::Enter);
    }
    assert_eq!(desk.save(), text);
}

#[test]
fn the_size_and_the_moment_of_a_still_are_edits_like_any_other() {
    let mut desk = Desk::new(PLAIN);
    desk.enter("Frame", "tall");
    assert!(desk.studio.error().unwrap().contains("WxH"));
    desk.enter("Frame", "1080x1920");
    assert!(desk.studio.has_unsaved_work());
    assert_eq!(desk.save(), PLAIN.replace("'3840x2160'", "\"1080x1920\""));
    desk.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(desk.studio.scene().size, Some([3840, 2160]));

    desk.press(Modifiers::NONE, Key::ArrowRight);
    desk.click(desk.find("Set to now").center());
    assert!(desk.save().contains(&format!("\ntime = {}\n", desk.studio.time().as_secs_f64())));
}

#[test]
fn the_frame_keeps_its_shape_in_any_window_and_a_click_lands_where_it_is_seen() {
    let mut desk = Desk::new(PLAIN);
    for (window, frame) in
        [([824.0, 720.0], [480.0, 270.0]), ([1200.0, 342.0], [480.0, 270.0]), ([160.0, 300.0], [160.0, 90.0])]
    {
        desk.resize(window[0], window[1]);
        assert_eq!(desk.frame().size(), frame.into());
        desk.click(desk.frame().lerp_inside([0.25, 0.5]));
        let at = desk.studio.scene().track.as_ref().unwrap().events().last().unwrap().at;
        assert!(at.abs_diff_eq(glam::vec2(0.25, 0.5), 1e-4), "{at}");
    }
}

#[test]
fn a_quick_click_moves_the_timeline_or_a_slider() {
    let mut desk = Desk::new(KEYED);
    let [_, four, forty] = desk.keys()[..] else { panic!("a key is out of sight") };
    desk.click(four.lerp(forty, 0.5) - vec2(0.0, 16.0));
    assert!((desk.studio.time().as_secs_f64() - 22.0).abs() < 0.01, "{:?}", desk.studio.time());

    desk.click(desk.find("frequency").left_center() + vec2(110.0, 0.0));
    assert!(desk.save().contains("frequency = "));
}

#[test]
fn a_key_is_jumped_to_moved_and_removed() {
    let mut desk = Desk::new(KEYED);
    let [zero, four, forty] = desk.keys()[..] else { panic!("a key is out of sight") };
    desk.click(forty);
    assert_eq!(desk.studio.time().as_secs_f64(), 40.0);
    let visited = [Key::Comma, Key::Comma, Key::Comma, Key::Period].map(|key| {
        desk.press(Modifiers::NONE, key);
        desk.studio.time().as_secs_f64()
    });
    assert_eq!(visited, [4.0, 0.0, 0.0, 4.0]);
    let press = |key| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::NONE };
    desk.send([Key::Period, Key::Comma, Key::Comma].map(press).into());
    assert_eq!(desk.studio.time().as_secs_f64(), 0.0);

    desk.drag(PointerButton::Primary, four, zero.lerp(forty, 0.5));
    assert_eq!(desk.key_times(), [0.0, 20.0, 40.0]);
    desk.drag(PointerButton::Primary, zero, forty);
    assert_eq!(desk.key_times(), [19.99, 20.0, 40.0]);
    desk.press(Modifiers::COMMAND, Key::Z);
    desk.drag(PointerButton::Secondary, zero, zero);
    assert_eq!(desk.key_times(), [20.0, 40.0]);
    desk.click(forty);
    desk.press(Modifiers::NONE, Key::Delete);
    assert_eq!(desk.save(), KEYED.replace("'0@0:0.06@4:0@40'", "\"0.06@20\""));
}

#[test]
fn enter_in_a_field_does_what_its_button_does() {
    let mut desk = Desk::new(PLAIN);
    for (label, name) in [("Open", "in.png"), ("Save preset", "p.toml"), ("Save scene", "t.toml")] {
        desk.enter(label, &desk.folder.path(name).display().to_string());
    }
    assert!(desk.studio.scene().files[Role::Image].is_some());
    assert_eq!(desk.folder.names(), ["in.png", "p.toml", "s.toml", "t.toml"]);
}

#[test]
fn a_scene_file_that_no_longer_opens_is_not_replaced_unasked() {
    let mut desk = Desk::new(PLAIN);
    std::fs::write(desk.folder.path("s.toml"), "half an edit").unwrap();
    desk.press(Modifiers::COMMAND, Key::S);
    assert!(desk.studio.error().unwrap().contains("do that again"));
    assert!(desk.save().contains("3840x2160"));
}

#[test]
fn a_name_alone_does_not_make_a_photograph_a_sky_or_a_normal_map() {
    let mut desk = Desk::new(KEYED);
    let (photograph, flat) = ([0.7, 0.5, 0.3], [0.5, 0.5, 1.0]);
    for (name, [width, height], color, role) in [
        ("IMG_20240501_HDR.jpg", [64, 48], photograph, Role::Image),
        ("IMG_20240502_HDR.jpg", [64, 32], photograph, Role::Image),
        ("Alps panorama.jpg", [80, 16], photograph, Role::Image),
        ("beauty.exr", [64, 36], photograph, Role::Image),
        ("a normal day.png", [32, 32], photograph, Role::Image),
        ("noon.hdr", [64, 32], photograph, Role::Sky),
        ("alps_panorama.jpg", [64, 32], photograph, Role::Sky),
        ("waternormals.png", [32, 32], flat, Role::NormalMap),
    ] {
        let path = desk.folder.path(name);
        let picture = image::DynamicImage::from(image::Rgb32FImage::from_pixel(width, height, color.into()));
        if name.ends_with('r') { picture.save(&path) } else { picture.to_rgb8().save(&path) }.unwrap();
        desk.studio.open(&path);
        assert_eq!(desk.studio.scene().files[role].as_ref(), Some(&path), "{:?}", desk.studio.error());
    }
}

#[test]
fn quitting_during_an_export_shows_its_progress_and_can_cancel_it() {
    let mut desk = Desk::quit_while_exporting("clip.gif", true);
    desk.press(Modifiers::NONE, Key::Escape);
    desk.find("Cancel");
    desk.press(Modifiers::COMMAND, Key::Q);
    assert!(!desk.studio.has_quit() && desk.texts().iter().any(|(text, ..)| text.ends_with('%')));
    desk.click(desk.find("Cancel it and quit (C)").center());
    desk.until("it quits", |desk| desk.studio.has_quit());
    assert_eq!(desk.folder.names(), ["in.png", "s.toml"]);
}

#[test]
fn an_export_that_is_waited_for_is_whole() {
    let mut desk = Desk::quit_while_exporting("clip.gif", false);
    desk.until("it quits", |desk| desk.studio.has_quit());
    assert_eq!(desk.folder.names(), ["clip.gif", "in.png", "s.toml"]);
}

#[test]
fn no_effect_or_preset_is_wider_than_the_panel() {
    let mut desk = Desk::new("size = '480x2'\n[[pane]]\neffect = 'touch-ripple'");
    desk.resize(824.0, 3000.0);
    for (effect, preset) in
        [("click-wave", "classic-strong"), ("click-wave", "stone"), ("grab-ripple", "heat-haze"), ("water", "classic")]
    {
        std::fs::write(desk.folder.path("p.toml"), format!("effect = '{effect}'\npreset = '{preset}'")).unwrap();
        desk.studio.open(&desk.folder.path("p.toml"));
        desk.send(vec![]);
        assert_eq!((desk.studio.error(), desk.frame().width()), (None, 480.0), "{effect}:{preset}");
        desk.check_texts();
    }
}

#[test]
fn no_text_overlaps_another_or_is_cut_off_at_any_size() {
    let inputs = "size = '64x8'\ntime = 12.5\nimage = 'in.png'\nobstacles = 'in.png'\nmask = 'in.png'\n";
    let keyed = ["fade", "rain", "strength", "fringe", "drop_size", "speed"]
        .map(|name| format!("keys.{name} = '0.15@0:0.15@300'\n"));
    let others = "[[pane]]\neffect = 'click-wave'\npreset = 'classic-strong'\n".repeat(7);
    let mut desk = Desk::new(&format!("layout = 'single'\n{inputs}{others}{}", keyed.concat()).replacen(
        "size",
        "focus = 7\nsize",
        1,
    ));
    desk.press(Modifiers::NONE, Key::Space);
    for size in [[1600, 900], [800, 780], [800, 600], [640, 480], [520, 400], [500, 320], [400, 300], [90, 60], [1, 1]]
    {
        desk.resize(size[0] as f32, size[1] as f32);
        assert_eq!(desk.texts().iter().any(|(text, ..)| text == "Restart"), size[0] >= 500, "{size:?}");
        desk.check_texts();
    }
}

#[test]
fn in_a_flow_the_pointer_pours_digs_and_builds_where_it_points_and_orbiting_moves_none_of_it() {
    let mut desk = Desk::new(
        "size = '64x64'\n[[pane]]\neffect = 'flow'\ncamera = [0, 89, 30]\nscenery = 'flood'\nparams.resolution = 50\n",
    );
    desk.press(Modifiers::NONE, Key::H);
    for modifiers in [Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND] {
        desk.send(vec![Event::ModifiersChanged(modifiers)]);
        desk.click(Pos2::new(400.0, 180.0));
    }
    desk.send(vec![Event::ModifiersChanged(Modifiers::NONE)]);
    desk.drag(PointerButton::Secondary, Pos2::new(400.0, 300.0), Pos2::new(500.0, 280.0));
    let events = desk.studio.scene().track.as_ref().unwrap().events();
    let presses: Vec<_> = events.iter().filter(|event| !matches!(event.action, Action::Move | Action::Lift)).collect();
    assert_eq!(
        presses.iter().map(|press| press.action).collect::<Vec<_>>(),
        [Action::Press, Action::Dig, Action::Build]
    );
    // A quarter of the way up the picture is 6 m up the valley, which is 200 m long.
    assert!(presses.iter().all(|press| press.at.abs_diff_eq([0.5, 0.462].into(), 0.01)), "{presses:?}");
}
