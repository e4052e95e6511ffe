//! Undo and redo, of the panes and their files. Touches have the timeline.

use super::Studio;
use crate::scene::Scene;

#[derive(Default)]
pub struct History {
    /// The last is what shows.
    done: Vec<Scene>,
    undone: Vec<Scene>,
}

impl Studio {
    /// Makes a step of whatever has changed. A drag is one step, so this waits for its end.
    pub(super) fn note_step(&mut self) {
        let History { done, undone } = &mut self.history;
        if done.last().is_none_or(|last| (&last.panes, &last.files) != (&self.scene.panes, &self.scene.files)) {
            done.push(Scene { track: None, ..self.scene.clone() });
            undone.clear();
        }
    }

    /// Takes back the last change to the panes or their files.
    pub fn undo(&mut self) {
        self.note_step();
        let History { done, undone } = &mut self.history;
        undone.extend((done.len() > 1).then(|| done.pop()).flatten());
        self.show_step();
    }

    /// Makes the last change that was taken back again.
    pub fn redo(&mut self) {
        self.note_step();
        self.history.done.extend(self.history.undone.pop());
        self.show_step();
    }

    fn show_step(&mut self) {
        if let Some(Scene { panes, files, mut sources, .. }) = self.history.done.last().cloned() {
            // The scene's own file stays the one that was last opened or saved.
            sources.retain(|(_, pane)| pane.is_some());
            sources.extend(self.scene.source_of(None).map(|path| (path.clone(), None)));
            self.apply(|scene| (scene.panes, scene.files, scene.sources) = (panes, files, sources));
        }
    }
}
