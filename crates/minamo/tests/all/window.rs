//! The studio: its files, and a real window under Xvfb.

use std::time::Duration;

use minamo::gpu::Gpu;
use minamo::player::{Output, Player};
use minamo::scene::{Role, Saved, Scene};
use minamo::studio::Studio;

use crate::command::Folder;

fn studio(gpu: &Gpu) -> Studio {
    let (scene, mut player) =
        (Scene::from_targets(&["touch-ripple".into()]).unwrap(), Player::new(gpu, Output::Screen));
    player.load(&scene).unwrap();
    Studio::new(player, scene, Default::default())
}

#[test]
fn a_change_is_undone_and_redone() {
    let (folder, mut studio) = (Folder::new(), studio(&crate::gpu().0));
    studio.open(&folder.path("in.png"));
    let steps = [Studio::undo, Studio::undo, Studio::redo, Studio::redo].map(|step| {
        step(&mut studio);
        studio.scene().files[Role::Image].is_some()
    });
    assert_eq!(steps, [false, false, true, true]);
}

#[test]
fn dropped_files_open_bad_ones_change_nothing_and_edits_reload() {
    let (folder, mut studio) = (Folder::new(), studio(&crate::gpu().0));
    let write = |name: &str, text: &str| std::fs::write(folder.path(name), text).map(|()| folder.path(name)).unwrap();
    studio.open(&folder.path("in.png"));
    studio.open(&write("p.toml", "effect = 'click-wave'\nparams.rain = 3"));
    assert!(
        studio.scene().files[Role::Image].is_some()
            && studio.scene().panes[0].label() == "click-wave"
            && studio.error().is_none()
    );

    let before = studio.scene().clone();
    for (name, text) in
        [("cut.png", "\u{89}PNG"), ("sky.hdr", ""), ("s.toml", "image = 'gone.png'\n[[pane]]\neffect = 'water'")]
    {
        studio.open(&write(name, text));
        assert!(
            studio.error().is_some_and(|error| error.contains("cannot read")) && *studio.scene() == before,
            "{name}"
        );
    }
    std::thread::sleep(Duration::from_millis(250));
    write("p.toml", "effect = 'click-wave'\nparams.rain = 7");
    assert!(studio.reload_changed_files());
    assert_eq!(studio.scene().panes[0].settings.to_params::<minamo_click_wave::ClickWaveParams>().unwrap().rain, 7.0);
}

#[test]
fn neither_another_scene_nor_a_reload_loses_unsaved_settings() {
    let (folder, mut studio) = (Folder::new(), studio(&crate::gpu().0));
    let write =
        |name: &str, effect: &str| std::fs::write(folder.path(name), format!("[[pane]]\neffect = '{effect}'")).unwrap();
    [("a.toml", "touch-ripple"), ("b.toml", "click-wave")].into_iter().for_each(|(name, effect)| write(name, effect));
    studio.open(&folder.path("a.toml"));
    assert!(!studio.has_unsaved_work());
    ["in.png", "b.toml"].into_iter().for_each(|name| studio.open(&folder.path(name)));
    assert!(studio.has_unsaved_work() && studio.scene().panes[0].label() == "touch-ripple");

    std::thread::sleep(Duration::from_millis(250));
    write("a.toml", "grab-ripple");
    assert!(studio.reload_changed_files() && studio.scene().panes[0].label() == "grab-ripple");
    assert!(std::fs::read_to_string(folder.path("rescued-scene.toml")).unwrap().contains("in.png"));
}

#[test]
fn a_lost_device_ends_in_a_message_and_the_scene_is_kept() {
    let (gpu, folder) = (crate::gpu().0, Folder::new());
    let mut studio = studio(&gpu);
    std::fs::write(folder.path("s.toml"), "[[pane]]\neffect = 'touch-ripple'").unwrap();
    ["s.toml", "in.png"].into_iter().for_each(|name| studio.open(&folder.path(name)));
    gpu.device.destroy();
    let message = studio.rescue(gpu.wait().unwrap_err()).to_string();
    assert!(message.contains("the GPU was lost") && message.contains("rescued-scene.toml"), "{message}");
    assert!(
        matches!(minamo::scene::open(&folder.path("rescued-scene.toml")).unwrap(), Saved::Scene(scene) if scene.files[Role::Image].is_some())
    );
}

#[cfg(target_os = "linux")]
mod under_xvfb {
    use std::io::BufRead;
    use std::process::{Child, Command, Stdio};
    use std::time::{Duration, Instant};

    use image::{RgbaImage, imageops};

    use crate::command::{Folder, example, mean_gap, succeed};
    use minamo_testkit::check;

    struct Desktop {
        folder: Folder,
        display: String,
        /// The X server, and then the program.
        children: Vec<Child>,
    }

    impl Desktop {
        fn start(command: impl FnOnce(&Folder) -> Command) -> Self {
            let folder = Folder::new();
            let mut server = folder
                .command("Xvfb", "-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -noreset")
                .stdout(Stdio::piped())
                .spawn()
                .expect("Xvfb");
            let display =
                format!(":{}", std::io::BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap());
            let mut desktop = Self { folder, display, children: vec![server] };
            let program = command(&desktop.folder)
                .env("DISPLAY", &desktop.display)
                .env_remove("WAYLAND_DISPLAY")
                .env("WINIT_X11_SCALE_FACTOR", "1")
                .spawn();
            desktop.children.push(program.unwrap());
            desktop.until("a frame is drawn", |desktop| {
                desktop.screen([0, 0, 400, 400]).pixels().any(|pixel| pixel[0] > 100)
            });
            desktop.xdotool("search --name Minamo windowfocus");
            desktop
        }

        fn xdotool(&self, line: &str) -> String {
            succeed(self.folder.command("xdotool", line).env("DISPLAY", &self.display))
        }

        fn screen(&self, [x, y, width, height]: [u32; 4]) -> RgbaImage {
            succeed(&mut self.folder.command(
                "ffmpeg",
                &format!("-v error -y -f x11grab -draw_mouse 0 -i {} -frames:v 1 screen.png", self.display),
            ));
            imageops::crop_imm(&self.folder.open("screen.png"), x, y, width, height).to_image()
        }

        fn until(&self, what: &str, mut holds: impl FnMut(&Self) -> bool) {
            let start = Instant::now();
            while !holds(self) {
                assert!(start.elapsed() < Duration::from_secs(90), "waited in vain until {what}");
                std::thread::sleep(Duration::from_millis(100));
            }
        }

        fn until_idle(&self) {
            let ticks = || -> u64 {
                let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.children[1].id())).unwrap();
                stat.split(' ').skip(13).take(2).map(|ticks| ticks.parse::<u64>().unwrap()).sum()
            };
            self.until("the window stops redrawing", |_| {
                let before = ticks();
                std::thread::sleep(Duration::from_millis(700));
                ticks() - before <= 1
            });
        }
    }

    impl Drop for Desktop {
        fn drop(&mut self) {
            for child in self.children.iter_mut().rev() {
                // Asked politely, the server removes its socket.
                let _ = Command::new("kill").arg(child.id().to_string()).status();
                let _ = child.wait();
            }
        }
    }

    /// Where a frame of 480x300 lies in the first window.
    const FRAME: [u32; 4] = [0, 120, 480, 300];

    /// Saves the scene, and renders it.
    fn shows_what_was_saved(desktop: &Desktop) -> bool {
        desktop.xdotool("key ctrl+s");
        desktop.until("the scene is saved", |desktop| desktop.folder.path("scene.toml").exists());
        desktop.folder.run("render scene.toml --out again.png");
        desktop.folder.open("again.png") == desktop.screen(FRAME)
    }

    #[test]
    fn what_is_done_in_the_window_is_saved_and_renders_the_same() {
        let mut desktop = Desktop::start(|folder| {
            folder.minamo("show click-wave --image in.png --size 480x300 --no-touches --no-vsync")
        });
        let calm = desktop.screen(FRAME);
        desktop.xdotool("search --name Minamo windowsize 5 3 sleep 0.3 windowunmap sleep 0.3 windowmap windowsize 824 612 sleep 0.3 windowfocus");
        desktop.until("it is drawn again", |desktop| desktop.screen(FRAME) == calm);

        desktop.xdotool("mousemove 150 250 mousedown 1");
        desktop.until("it ripples", |desktop| {
            desktop.xdotool("mousemove 200 280 sleep 0.2 mousemove 320 250");
            mean_gap(&desktop.screen(FRAME), &calm) > 0.5
        });
        // Pause, then move the speed's slider.
        desktop.xdotool("mousemove 150 250 key space mouseup 1 mousemove 630 227 click 1 mousemove 815 5");
        desktop.until("the saved scene renders what is shown", shows_what_was_saved);
        check!(mean_gap(&desktop.screen(FRAME), &calm), > 0.1);
        let saved = std::fs::read_to_string(desktop.folder.path("scene.toml")).unwrap();
        assert!(saved.contains("\"move\"") && !saved.contains("speed = 0.2\n"), "{saved}");

        desktop.xdotool("key ctrl+q");
        assert!(desktop.children.pop().unwrap().wait().unwrap().success());
    }

    #[test]
    fn the_view_that_is_dragged_to_is_where_a_saved_scene_starts() {
        let desktop =
            Desktop::start(|folder| folder.minamo("show water:classic --size 480x300 --no-touches --no-vsync"));
        desktop.xdotool("key space mousemove 150 250 mousedown 1 mousemove 270 282 mouseup 1 click 4");
        desktop.until_idle();
        desktop.until("the saved scene renders what is shown", shows_what_was_saved);
        let scene = minamo::scene::Scene::from_targets(&[desktop.folder.path("scene.toml").display().to_string()]);
        let camera = scene.unwrap().panes[0].camera.unwrap();
        assert!((camera.yaw + 20.0).abs() < 0.1 && camera.pitch > 28.0 && camera.distance < 7.9, "{camera:?}");
    }

    #[test]
    fn a_file_opens_from_the_panel_and_is_not_lost_by_quitting() {
        for by_signal in [false, true] {
            let mut desktop =
                Desktop::start(|folder| folder.minamo("show click-wave --size 480x300 --no-touches --no-vsync"));
            // A new picture changes the frame, and a question dims it.
            let step = |line: &str| {
                let before = desktop.screen(FRAME);
                desktop.xdotool(line);
                desktop.until(line, |desktop| mean_gap(&desktop.screen(FRAME), &before) > 5.0);
                desktop.until_idle();
            };
            desktop.xdotool("mousemove 750 421 click 1 type in.png");
            step("key Return");
            if by_signal {
                succeed(Command::new("kill").arg(desktop.children[1].id().to_string()).stderr(Stdio::null()));
            } else {
                ["key ctrl+q", "key Escape", "key ctrl+q"].into_iter().for_each(step);
                desktop.xdotool("key Return");
            }
            assert_eq!(desktop.children.pop().unwrap().wait().unwrap().success(), !by_signal);
            let name = if by_signal { "rescued-scene.toml" } else { "scene.toml" };
            assert!(std::fs::read_to_string(desktop.folder.path(name)).unwrap().contains("image = \"in.png\""));
        }
    }

    #[test]
    fn a_new_window_fits_the_screen() {
        for size in ["--size 3840x2160", "--size 1080x1920", ""] {
            let desktop = Desktop::start(|folder| folder.minamo(&format!("show touch-ripple --no-touches {size}")));
            let geometry = desktop.xdotool("search --name Minamo getwindowgeometry");
            let [width, height] = minamo::scene::parse_size(geometry.rsplit(": ").next().unwrap()).unwrap();
            assert!((500..1280).contains(&width) && (500..720).contains(&height), "{size}: {geometry}");
        }
    }

    #[test]
    fn the_examples_with_a_window_of_their_own_draw_and_move() {
        for name in ["embed", "egui", "boat"] {
            let desktop = Desktop::start(|folder| folder.command(example(name), ""));
            let before = desktop.screen([100, 100, 500, 400]);
            desktop.xdotool("mousemove 350 300 mousedown 1 sleep 0.3 mouseup 1");
            desktop.until("it moves", |desktop| mean_gap(&desktop.screen([100, 100, 500, 400]), &before) > 0.3);
        }
    }
}
