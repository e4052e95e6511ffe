use minamo_core::Result;

use crate::FlowState;
use crate::gpu::Download;

/// A [`FlowState`] on its way from the solver.
pub struct Saving(pub(crate) Source);

pub enum Source {
    Memory(FlowState),
    Device(Box<Download>),
}

impl Saving {
    /// The state. On the GPU's solver it is `None` until the encoder has been submitted and the device has finished it.
    pub fn take(&mut self) -> Result<Option<FlowState>> {
        if let Source::Device(download) = &mut self.0
            && let Some(state) = download.take()?
        {
            self.0 = Source::Memory(state);
        }
        Ok(if let Source::Memory(state) = &self.0 { Some(state.clone()) } else { None })
    }
}
