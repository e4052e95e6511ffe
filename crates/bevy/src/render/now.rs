use std::time::Duration;

use bevy::prelude::*;
use bevy::render::Extract;

/// Bevy's virtual clock.
#[derive(Resource, Default, Deref)]
pub struct Now(Duration);

pub fn extract(mut now: ResMut<Now>, time: Extract<Res<Time<Virtual>>>) {
    now.0 = time.elapsed();
}
