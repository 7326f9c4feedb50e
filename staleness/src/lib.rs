//! What changed in a work tree, since when, and what to do about it.
//!
//! [`Scan`] compares a stored [`Manifest`] with the files, by content. [`decide`] turns what was
//! observed into an action. This crate knows no store and writes nothing.

mod class;
mod decision;
pub mod parallel;
mod tree;

pub use class::{Class, Latency};
pub use decision::{Decision, Observation, StaleReason, decide, window_start};
pub use tree::*;
