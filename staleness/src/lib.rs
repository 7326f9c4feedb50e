//! What changed in a work tree, since when, and what to do about it.
//!
//! [`Class`] is the table of what can go stale. [`Scan`] compares a stored [`Manifest`] with the
//! files, by content. [`decision::decide`] turns what was found into what to do, and [`Freshness`]
//! reports the result. This crate knows no store.

pub mod cancellation;
mod class;
pub mod decision;
mod freshness;
pub mod parallel;
mod released;
mod tree;

pub use class::{Class, Latency};
pub use decision::{Demand, window_start};
pub use freshness::{Action, Freshness, StaleReason, State, Timestamp, Work, keep_worst};
#[allow(deprecated, reason = "released programs use this path")]
pub use released::{Decision, Observation, decide};
pub use tree::*;

/// A digest of the code and libraries that decide how files are listed and decoded.
pub const FINGERPRINT: &str = env!("FINGERPRINT");
