//! What markup says of a mention, beyond its spelling.

use graph::SymbolKind;
use serde::{Deserialize, Serialize};

/// What kind of thing a mention means.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum Referent {
    /// Any symbol.
    Symbol,
    /// A class, an exception or another type.
    Type,
    /// A function or value, which is no member unless its name says whose.
    Global,
    /// A Python module, by its dotted name.
    Module,
    /// A file, or a symbol in one, whose text the page shows.
    Included,
}

impl Referent {
    /// Whether a symbol of this `kind` can be meant by a name that is qualified or not.
    pub fn admits(self, kind: SymbolKind, is_qualified: bool) -> bool {
        let is_member = matches!(
            kind,
            SymbolKind::Method | SymbolKind::Field | SymbolKind::Property
        );
        match self {
            // A bare name may be a built-in such as `dict`, which members are named after.
            Self::Type => is_qualified || !(is_member || kind == SymbolKind::Function),
            Self::Global => is_qualified || !is_member,
            Self::Symbol | Self::Module | Self::Included => true,
        }
    }
}

/// How to look up one mention.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Hint {
    pub referent: Referent,
    /// The qualified names that it is looked for in before it is looked for everywhere.
    pub scopes: Vec<String>,
}

impl Hint {
    /// A hint with no scopes.
    pub fn unscoped(referent: Referent) -> Self {
        Self {
            referent,
            scopes: Vec::new(),
        }
    }
}

/// The hints of one page, sorted by the line and text of their mentions.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hints(Vec<(u32, String, Hint)>);

impl Hints {
    /// Each hint comes with the line and text of its mention.
    pub fn new(mut hints: Vec<(u32, String, Hint)>) -> Self {
        hints.sort_by(|left, right| (left.0, &left.1).cmp(&(right.0, &right.1)));
        hints.dedup_by(|later, earlier| later.0 == earlier.0 && later.1 == earlier.1);
        Self(hints)
    }

    /// The hint for the mention `text` at `line`.
    pub fn get(&self, line: u32, text: &str) -> Option<&Hint> {
        let found = self
            .0
            .binary_search_by(|hinted| (hinted.0, &*hinted.1).cmp(&(line, text)));
        Some(&self.0[found.ok()?].2)
    }
}
