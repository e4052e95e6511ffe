//! Tests that drive Minamo as its users do.
