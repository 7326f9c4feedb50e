//! Bounded lists.

use schemars::JsonSchema;
use serde::Serialize;

const DEFAULT_LIMIT: usize = 50;
const DEFAULT_RANKED_LIMIT: usize = 10;

/// Which part of a list to return.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Page {
    /// How many results at most. Each command has a default.
    pub limit: Option<usize>,
    /// How many to pass over first.
    pub offset: usize,
}

/// One page of a list, in an order that is the same on every call.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "{T}List")]
pub struct List<T> {
    /// This page.
    pub results: Vec<T>,
    /// How long the whole list is.
    pub total: usize,
    /// Whether more results follow this page.
    pub truncated: bool,
}

impl Page {
    pub(crate) fn limit(self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }

    /// The same page of a ranked list, which is shorter by default.
    pub(crate) fn ranked(self) -> Self {
        Self {
            limit: self.limit.or(Some(DEFAULT_RANKED_LIMIT)),
            ..self
        }
    }

    pub(crate) fn cut<T>(self, all: Vec<T>) -> List<T> {
        List {
            total: all.len(),
            truncated: self.offset.saturating_add(self.limit()) < all.len(),
            results: all
                .into_iter()
                .skip(self.offset)
                .take(self.limit())
                .collect(),
        }
    }
}

impl<T> List<T> {
    /// The same page, with its results converted all at once.
    pub(crate) fn convert<U, E>(
        self,
        convert: impl FnOnce(Vec<T>) -> Result<Vec<U>, E>,
    ) -> Result<List<U>, E> {
        Ok(List {
            results: convert(self.results)?,
            total: self.total,
            truncated: self.truncated,
        })
    }
}
