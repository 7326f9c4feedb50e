//! The results of questions about code.

use std::time::SystemTime;

use graph::{Confidence, EdgeKind, SymbolKind};
use heal::{Healed, Timestamp};
use schemars::JsonSchema;
use serde::Serialize;
use staleness::Change;

use crate::List;

/// Why one result may be out of date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum StaleCause {
    /// Its file has been edited since it was indexed.
    Changed,
    /// Its file is gone.
    Deleted,
    /// It is a document hit, or can't be checked here, and was indexed longer ago than
    /// `search.stale_threshold_days`.
    Age,
}

/// Where a result comes from, and how fresh that is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Mark {
    /// Its file, from the root, with forward slashes.
    pub path: String,
    /// When that file was last really processed.
    pub indexed_at: Timestamp,
    /// Whether this result may be out of date.
    pub stale: bool,
    /// Why, if it is stale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stale_reason: Option<StaleCause>,
}

impl Mark {
    /// The mark of a result from the file at `path` in `healed`.
    pub(crate) fn new<View>(path: &str, indexed_at: SystemTime, healed: &Healed<View>) -> Self {
        let stale_reason = healed.change_of(path).map(|change| {
            if change.is_deleted {
                StaleCause::Deleted
            } else {
                StaleCause::Changed
            }
        });
        let mark = Self {
            path: path.to_owned(),
            indexed_at: Timestamp(indexed_at),
            stale: stale_reason.is_some(),
            stale_reason,
        };
        mark.aging(healed.aged_before)
    }

    /// Flags the result if it was indexed strictly before `aged_before`.
    pub(crate) fn aging(mut self, aged_before: Option<SystemTime>) -> Self {
        if !self.stale && aged_before.is_some_and(|cutoff| self.indexed_at.0 < cutoff) {
            (self.stale, self.stale_reason) = (true, Some(StaleCause::Age));
        }
        self
    }

    /// Flags the result if `change` is one to another file that it also rests on.
    pub(crate) fn also_resting_on(&mut self, change: Option<&Change>) {
        if change.is_some() && !self.stale {
            (self.stale, self.stale_reason) = (true, Some(StaleCause::Changed));
        }
    }
}

/// A symbol, or a file where code at top level is meant.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Hit {
    /// Stays the same when lines move. Commands accept it as a symbol.
    pub id: String,
    /// Its name as written.
    pub name: String,
    /// Its name after those of its module and parents.
    pub qualified_name: String,
    /// What it is.
    pub kind: SymbolKind,
    /// The line of its name, from 1.
    pub line: u32,
    /// Its last line.
    pub end_line: u32,
    /// Its head, on one line. Empty for a file.
    pub signature: String,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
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

/// A symbol with its text.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Definition {
    /// The symbol.
    #[serde(flatten)]
    pub hit: Hit,
    /// Its doc comment, or nothing.
    pub doc: String,
    /// Its text as it was indexed, with its decorators.
    pub source: String,
    /// The line at which `source` starts.
    pub source_line: u32,
    /// Whether `source` was cut.
    pub source_truncated: bool,
}

/// A caller or callee.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Call {
    /// The symbol at the other end.
    #[serde(flatten)]
    pub hit: Hit,
    /// The file that the calls are written in.
    pub call_path: String,
    /// The lines of the calls: the first hundred.
    pub call_lines: Vec<u32>,
    /// The text of those lines.
    pub call_text: Vec<String>,
    /// How many lines have such a call.
    pub call_count: usize,
    /// How the surest of the calls was resolved.
    pub confidence: Confidence,
    /// How many calls away from a target it is.
    pub depth: usize,
    /// The ids of the symbols, one step nearer to the target, that it was reached from.
    pub via: Vec<String>,
    /// Whether it only calls a trait's, interface's or base class's method, and so may run another
    /// implementation.
    pub dispatch: bool,
    /// The ids of such methods that it calls.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub through: Vec<String>,
}

/// A call that could not be tied to a definition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct UnresolvedSite {
    /// The name that is called.
    pub name: String,
    /// The id of the symbol or file that calls it.
    pub caller: String,
    /// The line of the call.
    pub line: u32,
    /// The text of that line.
    pub text: String,
    /// Its file and freshness.
    #[serde(flatten)]
    pub mark: Mark,
}

/// The callers or callees of a symbol.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Calls {
    /// One result for each symbol.
    #[serde(flatten)]
    pub matches: Matches<Call>,
    /// The definitions that the name matched: the first fifty.
    pub targets: Vec<Hit>,
    /// How many it matched.
    pub target_count: usize,
    /// For `callers`, the calls of that name that are tied to nothing; for `callees`, those that
    /// the targets make. Paged like the results.
    pub unresolved: Vec<UnresolvedSite>,
    /// How many of those there are.
    pub unresolved_count: usize,
    /// With `--format`, the results as a diagram.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diagram: Option<String>,
}

/// A symbol or file that uses, implements or imports something.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Use {
    /// The symbol or file.
    #[serde(flatten)]
    pub hit: Hit,
    /// How it relates to the target.
    pub relations: Vec<EdgeKind>,
    /// The file that the uses are written in.
    pub use_path: String,
    /// The lines of the uses: the first hundred.
    pub use_lines: Vec<u32>,
    /// The text of those lines.
    pub use_text: Vec<String>,
    /// How many lines have such a use.
    pub use_count: usize,
    /// How the surest of the uses was resolved.
    pub confidence: Confidence,
    /// How many steps away from a target it is.
    pub depth: usize,
}

/// The references, implementations or importers of something.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Uses {
    /// One result for each symbol or file.
    #[serde(flatten)]
    pub matches: Matches<Use>,
    /// What the name or path matched: the first fifty.
    pub targets: Vec<Hit>,
    /// How many it matched.
    pub target_count: usize,
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_age_rule_is_strict_spares_the_future_and_can_be_turned_off() {
        let (now, month) = (SystemTime::now(), Duration::from_secs(30 * 24 * 3600));
        let is_aged = |days, indexed_at| {
            let settings = settings::Settings {
                stale_threshold_days: days,
                ..settings::Settings::defaults("/".into())
            };
            let mark = Mark {
                path: String::new(),
                indexed_at: Timestamp(indexed_at),
                stale: false,
                stale_reason: None,
            };
            mark.aging(settings.aged_before(now)).stale
        };
        assert!(is_aged(30, now - month - Duration::from_nanos(1)));
        assert!(!is_aged(30, now - month) && !is_aged(30, now + month * 2));
        assert!(!is_aged(0, now - month * 2) && !is_aged(u64::MAX, now - month * 2));
    }
}
