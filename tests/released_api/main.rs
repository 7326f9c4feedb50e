//! Every public Rust path of commit 9b14599 still compiles, with the signature that it had.
//!
//! There is a module for each crate of that release. Their functions are never called: that they
//! compile is the test. If one stops compiling, so does a user's program. Then put the old path back,
//! as a re-export or a deprecated wrapper, and leave the check as it is.
//!
//! A type that callers build, such as a request, is written as a full literal, so it can gain no
//! field. The fields of other types are only read, and no enum is matched in full, so those may grow.
//! `old_programs` runs code that was written for the release.
#![allow(deprecated, reason = "old paths may be deprecated, but must work")]
#![allow(dead_code, reason = "most of this only has to compile")]
#![allow(clippy::type_complexity, reason = "signatures are written out in full")]
#![allow(
    clippy::extra_unused_lifetimes,
    reason = "the lint overlooks a use in a function pointer type"
)]
#![allow(
    clippy::unwrap_used,
    clippy::panic,
    reason = "helpers of tests fail as tests do"
)]

mod checks;
mod old_programs;

mod extract;
mod graph;
mod heal;
mod history;
mod models;
mod neo4j;
mod query;
mod serve;
mod settings;
mod staleness;
mod tui;
