//! The points that a host asks about, and the newest answer for each.

use std::time::Duration;

use glam::Vec2;

/// A probe that has moved further than this, in UV, is another probe: an answer for its old place is none for it.
const SAME_PROBE: f32 = 0.05;

/// Where and when the water was asked about. The GPU answers a frame or two later.
#[derive(Clone)]
pub struct Question {
    pub uvs: Vec<Vec2>,
    pub time: Duration,
    /// How often the water had been calmed by then.
    pub calms: u64,
}

/// The water at a point. Lengths and heights are in hundredths of the picture's longer side.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct Sample {
    /// Above the rest level.
    pub height: f32,
    /// How fast the height rises along u and along v.
    pub slope: Vec2,
}

pub type Answer = (Question, Vec<Sample>);

#[derive(Default)]
pub struct Probes {
    pub uvs: Vec<Vec2>,
    pub samples: Vec<Sample>,
    /// Where each sample was taken, or NaN.
    pub answered: Vec<Vec2>,
    pub time: Duration,
    calms: u64,
}

impl Probes {
    pub fn set(&mut self, uvs: Vec<Vec2>) {
        self.uvs = uvs;
        self.drop_strangers();
    }

    pub fn ask(&self, time: Duration) -> Question {
        Question { uvs: self.uvs.clone(), time, calms: self.calms }
    }

    pub fn answer(&mut self, question: Question, samples: Vec<Sample>) {
        if question.calms == self.calms {
            self.answered = question.uvs;
            self.samples = samples;
            self.time = question.time;
            self.drop_strangers();
        }
    }

    /// The water is flat at `time`, whatever is still on its way.
    pub fn calm(&mut self, time: Duration) {
        self.samples.fill(Sample::default());
        self.answered.clone_from(&self.uvs);
        self.time = time;
        self.calms += 1;
    }

    fn drop_strangers(&mut self) {
        self.samples.resize(self.uvs.len(), Sample::default());
        self.answered.resize(self.uvs.len(), Vec2::NAN);
        for ((uv, answered), sample) in self.uvs.iter().zip(&mut self.answered).zip(&mut self.samples) {
            if uv.distance(*answered) > SAME_PROBE {
                *answered = Vec2::NAN;
                *sample = Sample::default();
            }
        }
    }
}
