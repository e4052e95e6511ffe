use std::time::Duration;

use anyhow::{Result, bail, ensure};
use glam::Vec2;
use minamo_stage::{Action, Pointer};

use super::parse_time;

/// A drag is reported this many times a second, as by a good mouse.
const DRAG_RATE: f64 = 240.0;
const LONGEST_DRAG: Duration = Duration::from_secs(600);

/// Of a repeating track, nothing older than this can still show.
const HORIZON: Duration = Duration::from_secs(900);

/// Pointer events in order of time.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Track {
    events: Vec<Pointer>,
    /// The events lie within one period, and come again in each.
    period: Option<Duration>,
}

impl Track {
    /// A few touches, again and again.
    pub fn built_in() -> Self {
        let touches = [
            (0.2, [0.36, 0.45]),
            (0.85, [0.66, 0.58]),
            (2.0, [0.55, 0.36]),
            (3.1, [0.27, 0.64]),
            (3.7, [0.74, 0.42]),
            (4.9, [0.48, 0.62]),
        ];
        let events = touches.into_iter().flat_map(|(seconds, at)| tap(at.into(), Duration::from_secs_f64(seconds)));
        Self { events: events.collect(), period: Some(Duration::from_secs(6)) }
    }

    /// Gives each gesture its own finger.
    pub fn from_gestures(gestures: impl IntoIterator<Item = Vec<Pointer>>) -> Self {
        (1..)
            .zip(gestures)
            .flat_map(|(finger, gesture)| gesture.into_iter().map(move |event| Pointer { finger, ..event }))
            .collect()
    }

    /// The events, or those of one period.
    pub fn events(&self) -> &[Pointer] {
        &self.events
    }

    /// Adds an event after those of the same time.
    pub fn insert(&mut self, event: Pointer) {
        self.events.insert(self.events.partition_point(|earlier| earlier.time <= event.time), event);
    }

    /// The events up to `end`, with no repeats after it.
    pub fn until(&self, end: Duration) -> Self {
        self.between(None, end).into_iter().collect()
    }

    /// The events of the first `period`, again and again. A finger that is still down at its end is lifted.
    pub fn looped(&self, period: Duration) -> Self {
        let end = period.saturating_sub(Duration::from_nanos(1));
        let mut events = self.until(end).events;
        let last_of_each: std::collections::BTreeMap<u64, Pointer> =
            events.iter().map(|event| (event.finger, *event)).collect();
        let down = last_of_each.into_values().filter(|event| event.action != Action::Lift);
        events.extend(down.map(|event| Pointer { time: end, action: Action::Lift, ..event }));
        Self { events, period: Some(period) }
    }

    /// The events later than `after`, up to and including `to`.
    pub fn between(&self, after: Option<Duration>, to: Duration) -> Vec<Pointer> {
        let Some(period) = self.period else {
            let [first, end] =
                [after, Some(to)].map(|time| self.events.partition_point(|event| Some(event.time) <= time));
            return self.events[first.min(end)..end].into();
        };
        let first = after.unwrap_or_default().max(to.saturating_sub(HORIZON));
        let rounds = first.as_nanos() / period.as_nanos()..=to.as_nanos() / period.as_nanos();
        let starts = rounds.map(|round| Duration::from_nanos_u128(round * period.as_nanos()));
        let events = starts
            .flat_map(|start| self.events.iter().map(move |event| Pointer { time: start + event.time, ..*event }));
        events.filter(|event| Some(event.time) > after && event.time <= to).collect()
    }
}

impl FromIterator<Pointer> for Track {
    fn from_iter<I: IntoIterator<Item = Pointer>>(events: I) -> Self {
        let mut events: Vec<Pointer> = events.into_iter().collect();
        events.sort_by_key(|event| event.time);
        Self { events, period: None }
    }
}

fn tap(at: Vec2, time: Duration) -> [Pointer; 2] {
    // Not the mouse's number, so that a tap does not end the user's own drag.
    [Action::Press, Action::Lift].map(|action| Pointer { time, action, finger: 1, at })
}

fn parse_point(text: &str) -> Result<(Vec2, Duration)> {
    let parts = text.split_once('@').and_then(|(at, time)| Some((at.split_once(',')?, time)));
    match parts.map(|((u, v), time)| (u.trim().parse::<f32>(), v.trim().parse::<f32>(), time)) {
        Some((Ok(u), Ok(v), time)) if u.is_finite() && v.is_finite() => {
            Ok((Vec2::new(u, v).clamp(Vec2::splat(-1e4), Vec2::splat(1e4)), parse_time(time)?))
        }
        _ => bail!("a point is U,V@T, such as 0.5,0.5@1, not `{text}`"),
    }
}

/// Reads `U,V@T`.
pub fn parse_touch(text: &str) -> Result<Vec<Pointer>> {
    parse_point(text).map(|(at, time)| tap(at, time).into())
}

/// Reads `U,V@T:U,V@T`, or a path through more points.
pub fn parse_drag(text: &str) -> Result<Vec<Pointer>> {
    let points = text.split(':').map(parse_point).collect::<Result<Vec<_>>>()?;
    let [first, .., last] = points[..] else {
        bail!("a drag is U,V@T:U,V@T, such as 0.2,0.5@0:0.8,0.5@1, not `{text}`")
    };
    ensure!(points.is_sorted_by_key(|(_, time)| *time), "the drag `{text}` ends before it starts");
    ensure!(
        last.1 - first.1 <= LONGEST_DRAG,
        "the drag `{text}` lasts more than the limit of {} seconds",
        LONGEST_DRAG.as_secs()
    );

    let event = |action: Action, (at, time): (Vec2, Duration)| Pointer { time, action, finger: 1, at };
    let mut events = vec![event(Action::Press, first)];
    for (&(from, start), &(to, end)) in points.iter().zip(&points[1..]) {
        let count = ((end - start).as_secs_f64() * DRAG_RATE).ceil().max(1.0) as u32;
        events.extend(
            (1..=count).map(|i| {
                event(Action::Move, (from.lerp(to, i as f32 / count as f32), start + (end - start) * i / count))
            }),
        );
    }
    events.push(event(Action::Lift, last));
    Ok(events)
}
