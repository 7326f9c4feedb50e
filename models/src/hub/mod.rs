//! Downloads from a model hub into the cache that Hugging Face's own tools use.
//!
//! The `hf-hub` crate is not used, because it would wait for ever on a hub that has gone silent:
//! it asks for a file's metadata through a client of its own, which can't be given a timeout.

mod cache;
mod client;
mod lock;
#[cfg(test)]
mod tests;

pub(crate) use cache::CachedModel;
pub(crate) use client::download;

/// An environment variable. An empty one counts as not set.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
