//! Bounded lists.

use std::collections::HashMap;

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
        self.by_default(DEFAULT_RANKED_LIMIT)
    }

    /// The same page of a list that has `limit` results unless the user says otherwise.
    pub(crate) fn by_default(self, limit: usize) -> Self {
        Self {
            limit: self.limit.or(Some(limit)),
            ..self
        }
    }

    /// The position after its last result.
    pub(crate) fn end(self) -> usize {
        self.offset.saturating_add(self.limit())
    }

    /// All of the list up to the end of this page.
    pub(crate) fn with_all_before(self) -> Self {
        Self {
            limit: Some(self.end()),
            offset: 0,
        }
    }

    pub(crate) fn cut<T>(self, all: Vec<T>) -> List<T> {
        List {
            total: all.len(),
            truncated: self.end() < all.len(),
            results: all
                .into_iter()
                .skip(self.offset)
                .take(self.limit())
                .collect(),
        }
    }
}

/// Cuts one page out of lists that run on from one repository to the next, each list on its own.
pub struct Pager {
    page: Page,
    /// How many entries each list has in the repositories so far.
    passed: HashMap<&'static str, usize>,
}

impl Pager {
    pub(crate) fn new(page: Page) -> Self {
        Self {
            page,
            passed: HashMap::new(),
        }
    }

    /// Keeps those of `first` that are on the page. They are the first of the next repository's
    /// `total` entries in `list`. Returns whether some of those entries follow the page.
    pub(crate) fn cut<T>(&mut self, list: &'static str, first: &mut Vec<T>, total: usize) -> bool {
        let passed = self.passed.entry(list).or_default();
        let start = self.page.offset.saturating_sub(*passed);
        let end = self.page.end().saturating_sub(*passed);
        *passed += total;
        first.truncate(end);
        first.drain(..start.min(first.len()));
        end < total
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

/// What a name or text matched.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[schemars(rename = "{T}Matches")]
pub struct Matches<T> {
    /// The matches.
    #[serde(flatten)]
    pub list: List<T>,
    /// Similar names, given only when the name matched nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub suggestions: Option<Vec<String>>,
}
