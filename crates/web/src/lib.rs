//! Minamo's effects as WebAssembly. `web/src` wraps this in the package's own interface, and knows nothing of waves.
#![cfg(target_family = "wasm")]

#[cfg(not(feature = "presets"))]
mod gpu;
#[cfg(feature = "water")]
mod picture_water;
#[cfg(feature = "presets")]
mod presets;
#[cfg(not(feature = "presets"))]
mod session;
#[cfg(not(feature = "presets"))]
mod tuning;

/// Smaller to fetch than Rust's own.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
