use glam::Vec2;
use minamo_core::Viewport;

/// How the panes share the frame.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub enum Layout {
    /// Side by side, all of one size.
    #[default]
    Grid,
    /// Only the pane with this index.
    Single(usize),
    /// Two panes fill the frame, one left of a line and one right of it.
    Wipe {
        /// The index of the left pane. The right one is the next.
        left: usize,
        /// Where the line is, from 0 to 1.
        at: f32,
    },
}

/// Where a pane lies, and the part of it that shows.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Cell {
    pub pane: usize,
    pub rect: Viewport,
    pub shown: Viewport,
}

impl Cell {
    /// From a pixel of the frame to the pane's UV.
    pub fn uv(&self, pixel: Vec2) -> Vec2 {
        let Viewport { x, y, width, height } = self.rect;
        (pixel - Vec2::new(x as f32, y as f32)) / Vec2::new(width as f32, height as f32)
    }

    pub fn shows(&self, pixel: Vec2) -> bool {
        let uv = Self { rect: self.shown, ..*self }.uv(pixel);
        uv.min_element() >= 0.0 && uv.max_element() < 1.0
    }
}

impl Layout {
    pub(crate) fn cells(self, count: usize, [width, height]: [u32; 2]) -> Vec<Cell> {
        let whole = Viewport::new(0, 0, width, height);
        let mut cells = match self {
            Self::Single(pane) => vec![Cell { pane: pane % count, rect: whole, shown: whole }],
            Self::Wipe { left, at } if count > 1 => {
                let line = ((at * width as f32) as u32).min(width);
                let halves = [
                    (left, Viewport { width: line, ..whole }),
                    (left + 1, Viewport::new(line, 0, width - line, height)),
                ];
                halves.map(|(pane, shown)| Cell { pane: pane % count, rect: whole, shown }).into()
            }
            _ => grid(count as u32, width, height),
        };
        cells.retain(|cell| cell.shown.width > 0 && cell.shown.height > 0);
        cells
    }
}

/// The columns are chosen to show the most of a 4:3 picture.
fn grid(count: u32, width: u32, height: u32) -> Vec<Cell> {
    let columns = (1..=count)
        .rev()
        .max_by_key(|&columns| (3 * width / columns).min(4 * height / count.div_ceil(columns)))
        .unwrap_or(1);
    let (rows, gap) = (count.div_ceil(columns), width.min(height) / 180);
    let size =
        [(width, columns), (height, rows)].map(|(length, parts)| length.saturating_sub(gap * (parts - 1)) / parts);
    let cell = |pane: u32| {
        let rect = Viewport::new(pane % columns * (size[0] + gap), pane / columns * (size[1] + gap), size[0], size[1]);
        Cell { pane: pane as usize, rect, shown: rect }
    };
    (0..count).map(cell).collect()
}
