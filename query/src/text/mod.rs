//! The means to write an answer as text, for people or tersely for a model. Each result says what to write.

mod freshness;
mod terse;
mod wording;
mod writer;

pub(crate) use freshness::{
    commit_in_words, terse_caveats, write_caveat, write_classes, write_gaps, write_published,
};
pub(crate) use wording::{code_span, first_of, prefix};
pub use wording::{counted, explanation, printable, why_skipped};
pub(crate) use writer::{BOLD, DIM, PLAIN, Writer};
