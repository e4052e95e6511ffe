//! The backend of the dispersive model. One step, with `X` the stencil `wet * (4 E + C - 4 h) / 16`:
//!
//! ```text
//! m    = the sum of terms[j] * T_j(X) h, by Clenshaw's recurrence
//! v    = open * (m - p)
//! next = m + open * keep * (v + blur * (X v - v))
//! ```
//!
//! A frame between two steps shows a mix of the last step and the next. That one is run ahead on a copy, since input for
//! it may still come, and is kept if none does.

mod backend;
mod cpu;
mod cpu_pass;
mod gpu;
mod kernel;
mod pacer;
mod series;

pub use backend::SeriesBackend;
pub use gpu::JobUniform;
pub use kernel::Bump;
pub use pacer::{Equations, Pace};
pub use series::Series;
