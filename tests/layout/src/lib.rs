//! Checks on the shape of the workspace's source, which `cargo test -p layout` runs.
//!
//! They parse the source and compile nothing, so they also work on a tree that does not build.

mod cycles;
mod idioms;
mod modules;
mod resolve;
mod source;

pub use cycles::{Cycle, module_cycles};
pub use idioms::{DenseIdiom, dense_idioms};
pub use source::Result;
