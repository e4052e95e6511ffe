//! Tests that drive Minamo as its users do. They are one program, so wgpu is linked once.

mod bad_input;
mod click_wave;
mod command;
mod declarations;
mod files;
mod grab_ripple;
mod hosts;
mod inputs;
mod pictures;
mod rig;
mod saved;
mod scenes;
mod solvers;
mod touch_ripple;
mod video;
mod water;
mod window;
