//! Leaves out of an animation's frames what already shows.

use std::collections::HashSet;

/// A pixel that is within this many 255ths of what shows is left as it is. The formats themselves err by more.
const UNSEEN: u8 = 4;

pub struct Changes {
    width: usize,
    /// Squares of this side are kept or left out whole.
    block: usize,
    /// Whether the format cuts alpha at a half.
    cuts_alpha: bool,
    shown: Vec<[u8; 4]>,
    partial: HashSet<u64>,
}

impl Changes {
    pub fn new(width: u32, block: usize, cuts_alpha: bool) -> Self {
        Self { width: width as usize, block, cuts_alpha, shown: vec![], partial: HashSet::new() }
    }

    /// Makes what has not changed transparent, so that the last frame shows through. Frames come in order.
    pub fn sift(&mut self, frame: u64, pixels: &mut [u8]) {
        let pixels = pixels.as_chunks_mut::<4>().0;
        let alpha = |pixel: &[u8; 4]| if self.cuts_alpha { pixel[3] / 128 * 255 } else { pixel[3] };
        // Laying one frame over another can only add to its cover.
        let needs_clearing = |(old, new): (&[u8; 4], &[u8; 4])| alpha(old) > 0 && alpha(new) < 255;
        if self.shown.is_empty() || self.shown.iter().zip(&*pixels).any(needs_clearing) {
            self.shown = pixels.to_vec();
            return;
        }
        self.partial.insert(frame);
        let is_same = |old: &[u8; 4], new: &[u8; 4]| {
            alpha(old) == alpha(new) && (0..3).all(|channel| old[channel].abs_diff(new[channel]) <= UNSEEN)
        };
        let (width, block) = (self.width, self.block);
        for (old, new) in self.shown.chunks_mut(width * block).zip(pixels.chunks_mut(width * block)) {
            for left in (0..width).step_by(block) {
                let rows = (0..new.len()).step_by(width);
                let cells = rows.flat_map(|row| row + left..row + (left + block).min(width));
                match cells.clone().all(|cell| is_same(&old[cell], &new[cell])) {
                    true => cells.for_each(|cell| new[cell][3] = 0),
                    false => cells.for_each(|cell| old[cell] = new[cell]),
                }
            }
        }
    }

    /// Whether a frame holds only changes to the one before. It answers once.
    pub fn take_is_partial(&mut self, frame: u64) -> bool {
        self.partial.remove(&frame)
    }
}
