//! Show, compare, tune and export Minamo's water and ripple effects.
