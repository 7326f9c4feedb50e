//! The means to write an answer as text for people. Each result says what to write.

mod freshness;
mod wording;
mod writer;

pub(crate) use freshness::{write_caveat, write_classes, write_gaps};
pub(crate) use wording::code_span;
pub use wording::{counted, explanation, printable, why_skipped};
pub(crate) use writer::{BOLD, DIM, PLAIN, Writer};
