//! No export loses a file, and no scene reads one unnoticed.
#![cfg(unix)]

use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::command::{Folder, assert_refused, succeed};

#[test]
fn files_are_compared_and_not_their_spellings() {
    let folder = Folder::new();
    symlink("in.png", folder.path("1.png")).unwrap();
    symlink(".", folder.path("here")).unwrap();
    symlink("not_yet.png", folder.path("dangling.png")).unwrap();
    std::fs::hard_link(folder.path("in.png"), folder.path("twin.png")).unwrap();
    let before = folder.names();
    for out in ["./in.png", "1.png", "%d.png", "new/../in.png", "here/here/in.png", "new/../here/in.png", "twin.png"] {
        folder.refuses(&format!("render touch-ripple --image in.png --out {out}"), 1, "is also an input");
    }
    for (out, normals) in [("a.png", "here/a.png"), ("dangling.png", "new/../not_yet.png"), ("x%d.png", "x1%d.png")] {
        let clip = if out.contains('%') { "--duration 1" } else { "" };
        folder.refuses(
            &format!("render click-wave --size 8x8 {clip} -o {out} --normal-out {normals}"),
            1,
            "both named",
        );
    }
    assert_eq!(folder.names(), before);

    folder.run("render touch-ripple --size 8x8 -o dangling.png");
    assert!(folder.path("dangling.png").is_symlink() && folder.path("not_yet.png").is_file());
}

#[test]
fn a_protected_file_stays_and_a_percent_sign_is_not_always_a_number() {
    let folder = Folder::new();
    std::fs::write(folder.path("2.png"), "precious").unwrap();
    std::fs::set_permissions(folder.path("2.png"), std::fs::Permissions::from_mode(0o444)).unwrap();
    for out in ["2.png", "%d.png"] {
        folder.refuses(&format!("render touch-ripple --size 8x8 -o {out}"), 1, "write-protected");
    }
    folder.run("render touch-ripple --size 8x8 -o 50%done.png");
    assert_eq!(folder.names(), ["2.png", "50%done.png", "in.png"]);
    assert_eq!(std::fs::read(folder.path("2.png")).unwrap(), b"precious");
}

#[test]
fn a_failed_export_leaves_what_was_there() {
    let folder = Folder::new();
    ["old.gif", "old.mp4"].into_iter().for_each(|name| std::fs::write(folder.path(name), "precious").unwrap());
    let (before, long) = (folder.names(), "render click-wave:rain --image in.png --duration 3000 --out");

    for (out, victim, words) in
        [("old.gif", "kill -INT", "interrupted"), ("old.mp4", "pkill -KILL -P", "ffmpeg failed")]
    {
        let child = folder.minamo(&format!("{long} {out}")).stderr(std::process::Stdio::piped()).spawn().unwrap();
        let (start, is_writing) =
            (Instant::now(), || folder.names().iter().any(|name| folder.path(name).join(out).exists()));
        while !is_writing() && start.elapsed() < Duration::from_secs(60) {
            std::thread::sleep(Duration::from_millis(20));
        }
        succeed(Command::new("sh").arg("-c").arg(format!("{victim} {}", child.id())));
        assert_refused(child.wait_with_output().unwrap(), 1, words);
    }
    // A limit on file size fails a write as a full disk does.
    let mut full = folder.command("sh", "-c");
    full.arg(format!("trap '' XFSZ; ulimit -f 200; exec \"$0\" {long} old.gif")).arg(env!("CARGO_BIN_EXE_minamo"));
    assert_refused(full.output().unwrap(), 1, "cannot write");

    assert_eq!(folder.names(), before);
    assert!(["old.gif", "old.mp4"].iter().all(|name| std::fs::read(folder.path(name)).unwrap() == b"precious"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_video_whose_last_bytes_do_not_fit_is_a_failure() {
    let folder = Folder::new();
    for out in ["old.mp4", "old.webm", "old.mov"] {
        let line = format!("render click-wave:rain --image in.png --duration 0.3 --out {out}");
        folder.run(&line);
        let old = std::fs::read(folder.path(out)).unwrap();
        for missing in [1, 20, old.len() / 2] {
            let mut full = folder.command("sh", "-c");
            full.arg(format!("trap '' XFSZ; exec prlimit --fsize={} \"$0\" {line}", old.len() - missing));
            assert_refused(full.arg(env!("CARGO_BIN_EXE_minamo")).output().unwrap(), 1, "cannot write");
            assert!(std::fs::read(folder.path(out)).unwrap() == old, "{out} less {missing} bytes");
        }
    }
}

#[test]
fn a_scene_tells_which_files_it_reads_outside_its_folder() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("shot")).unwrap();
    std::fs::copy(folder.path("in.png"), folder.path("shot/own.png")).unwrap();
    symlink("../in.png", folder.path("shot/alias.png")).unwrap();
    let private = folder.path("in.png").canonicalize().unwrap().display().to_string();
    for (image, is_outside) in [("../in.png", true), (&private, true), ("alias.png", true), ("../shot/own.png", false)]
    {
        std::fs::write(folder.path("shot/a.toml"), format!("image = '{image}'\n[[pane]]\neffect = 'touch-ripple'"))
            .unwrap();
        let output = folder.minamo("render shot/a.toml -o out.png").output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && said.contains("outside its folder") == is_outside, "{image}: {said}");
        assert_eq!(said.contains(&private), is_outside, "{image}: {said}");
    }
}
