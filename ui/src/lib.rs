//! The query service as pages for a browser. They only ask the commands and draw the answers.
//!
//! All markup is made by `maud`, which escapes every value, so a repository's text stays text.

mod activity;
mod address;
mod asking;
mod drawings;
mod frame;
mod pages;
mod parts;
mod site;

pub use activity::Activity;
pub use address::{ROOT, SIGN_IN};
pub use site::{Pages, Reply, asset, sign_in};
