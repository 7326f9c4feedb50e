//! Reads a question, and scores the symbols and passages that may answer it.
//!
//! A unit's score is a weighted sum of signals. [`Signal`] lists them all, with their weights.
//! Nothing here needs a model, and nothing depends on the order in which files were indexed.
//!
//! The steps are: `question` cuts the text into terms; `words`, `mentions` and `places` look those
//! up and note the `evidence`; `scoring` turns it into signals; and `rank` adds what the graph says.

mod evidence;
mod hit;
mod lines;
mod matches;
mod mentions;
mod places;
mod question;
mod rank;
mod roles;
mod scoring;
mod signals;
mod units;
mod words;

pub use hit::{Admits, Hit, Nearby};
pub use lines::{LineMatch, LineMatcher};
pub use question::{Question, is_filler};
pub use rank::{Ranker, Ranking};
pub use signals::{Signal, Signals};
