//! A crate under its short package name, for programs that depend on it by git.

pub use renamed::*;
