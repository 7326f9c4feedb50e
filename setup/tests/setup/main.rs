//! `setup` on real folders.
#![allow(clippy::unwrap_used, reason = "helpers of tests fail as tests do")]

mod agents;
mod disk;
mod instructions;
mod servers;
mod support;
