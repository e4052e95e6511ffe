use minamo_core::{Error, Result, Solver};

/// Settles `Auto`, and refuses the GPU on a device whose limits `can_compute` finds too low for the solver's shaders.
pub fn choose_solver(device: &wgpu::Device, wanted: Solver, can_compute: fn(&wgpu::Limits) -> bool) -> Result<Solver> {
    let can_compute = can_compute(&device.limits());
    match wanted {
        Solver::Auto if can_compute && device.adapter_info().device_type != wgpu::DeviceType::Cpu => Ok(Solver::Gpu),
        Solver::Auto => Ok(Solver::Cpu),
        Solver::Gpu if !can_compute => {
            Err(Error::Limit("this device's limits are too low for the compute solver; set `solver` to auto".into()))
        }
        solver => Ok(solver),
    }
}
