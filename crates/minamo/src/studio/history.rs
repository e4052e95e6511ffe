//! Undo and redo, of the panes, their files and the frame. Touches have the timeline.

use crate::scene::Scene;

pub struct History {
    /// The last is what shows.
    done: Vec<Scene>,
    undone: Vec<Scene>,
}

impl History {
    pub fn new(scene: &Scene) -> Self {
        Self { done: vec![Scene { track: None, ..scene.clone() }], undone: vec![] }
    }

    /// Makes a step of whatever has changed. A drag is one step, so this waits for its end.
    pub fn note(&mut self, scene: &Scene) {
        let now = (&scene.panes, &scene.files, scene.size, scene.time);
        if self.done.last().is_none_or(|last| (&last.panes, &last.files, last.size, last.time) != now) {
            self.done.push(Scene { track: None, ..scene.clone() });
            self.undone.clear();
        }
    }

    /// `scene`, one step back.
    pub fn undo(&mut self, scene: &Scene) -> Scene {
        self.note(scene);
        self.undone.extend((self.done.len() > 1).then(|| self.done.pop()).flatten());
        self.last_step_of(scene)
    }

    /// `scene`, one step on.
    pub fn redo(&mut self, scene: &Scene) -> Scene {
        self.note(scene);
        self.done.extend(self.undone.pop());
        self.last_step_of(scene)
    }

    fn last_step_of(&self, scene: &Scene) -> Scene {
        let mut step = self.done.last().unwrap_or(scene).clone();
        // The scene's own file stays the one that was last opened or saved.
        step.sources.retain(|(_, pane)| pane.is_some());
        step.sources.extend(scene.source_of(None).map(|path| (path.clone(), None)));
        Scene { layout: scene.layout, track: scene.track.clone(), ..step }
    }
}
