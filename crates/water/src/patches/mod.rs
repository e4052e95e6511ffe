//! Textures that lie on the water, and their copies on the CPU.

pub mod patch;
pub mod reader;
pub mod readers;
pub mod ripples;
