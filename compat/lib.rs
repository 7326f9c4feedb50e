//! A crate under its short package name, for programs that depend on it by git.
//!
//! Each package has a link to this file, because `cargo vendor` copies only the folder of a package.

pub use renamed::*;
