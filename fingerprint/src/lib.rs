//! A digest of the code that decides what a store holds, so that no one has to remember to raise a
//! version number.
//!
//! A crate's build script calls [`emit`], which reads that crate's source alone: in a registry or a
//! vendor folder, no other crate is at a known path. [`Fingerprint::of`] joins the result to the
//! fingerprints of the crates that it builds on.

mod joined;
mod source;

pub use joined::Fingerprint;
pub use source::emit;
