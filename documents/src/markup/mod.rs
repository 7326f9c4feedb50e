//! reStructuredText and AsciiDoc to the facts that Markdown gives, less those of plans.
//!
//! Both readers go line by line, because a fact needs its line and no parser of either format
//! keeps those for inline markup.

pub(crate) mod asciidoc;
mod page;
pub(crate) mod rst;
#[cfg(test)]
mod tests;
