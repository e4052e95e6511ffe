use bevy::prelude::*;

/// Logs the first error of a run of them.
#[derive(Default)]
pub struct Failing(bool);

impl Failing {
    pub fn is_failing(&self) -> bool {
        self.0
    }

    pub fn report<T>(&mut self, entity: Entity, result: minamo_core::Result<T>) -> Option<T> {
        if let (false, Err(error)) = (std::mem::replace(&mut self.0, result.is_err()), &result) {
            error!("Minamo's effect on entity {entity}: {error}");
        }
        result.ok()
    }
}
