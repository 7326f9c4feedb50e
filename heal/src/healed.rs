//! What the heal entry returns.

use std::time::SystemTime;

use staleness::{Change, Freshness, State};

/// Something to read, and how far to trust it.
#[derive(Debug)]
pub struct Healed<View> {
    /// `None` if the class is missing.
    pub view: Option<View>,
    /// How fresh the view is.
    pub freshness: Freshness,
    /// The files that differ from the view, sorted by path. Empty if it is fresh.
    pub changes: Vec<Change>,
    /// What the user should know besides, such as that a damaged store was rebuilt.
    pub warnings: Vec<String>,
    /// For an unverified view: what was indexed before this time is stale by age.
    pub aged_before: Option<SystemTime>,
}

impl<View> Healed<View> {
    pub(crate) fn new(view: Option<View>, freshness: Freshness) -> Self {
        Self {
            view,
            freshness,
            changes: Vec::new(),
            warnings: Vec::new(),
            aged_before: None,
        }
    }

    /// A class that can't be inspected, because one that it depends on is missing.
    pub(crate) fn lacking(dependency: &Freshness) -> Self {
        let freshness = Freshness {
            reason: dependency.reason,
            error: dependency.error.clone(),
            ..Freshness::MISSING
        };
        Self::new(None, freshness)
    }

    /// Takes on the staleness and the changed files of `dependency`.
    pub(crate) fn resting_on<Other>(mut self, dependency: &Healed<Other>) -> Self {
        if self.freshness.state == State::Missing || !dependency.freshness.state.is_stale() {
            return self;
        }
        self.changes.extend(dependency.changes.iter().cloned());
        self.changes
            .sort_by(|left, right| left.path.cmp(&right.path));
        self.changes.dedup_by(|later, kept| later.path == kept.path);
        self.freshness = self.freshness.resting_on(&dependency.freshness);
        self.freshness.changed_files = Some(self.changes.len());
        self
    }

    /// The report alone.
    pub(crate) fn without_view(&self) -> Healed<()> {
        Healed {
            view: self.view.as_ref().map(drop),
            freshness: self.freshness.clone(),
            changes: self.changes.clone(),
            warnings: self.warnings.clone(),
            aged_before: self.aged_before,
        }
    }

    /// How the file at `path` differs from the view, if it does.
    pub fn change_of(&self, path: &str) -> Option<&Change> {
        let position = self
            .changes
            .binary_search_by(|change| (*change.path).cmp(path));
        self.changes.get(position.ok()?)
    }
}
