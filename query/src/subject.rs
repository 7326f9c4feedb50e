//! The change that `impact` and `affected-tests` are asked about: some symbols, a diff, or both.

use std::collections::HashSet;

use clap::Args;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::code::Reader;
use crate::context::Asked;
use crate::diff::{Changes, Diff, changes_in_each};
use crate::failure::Result;
use crate::joined::{Joined, Member};
use crate::limits::{self, Checked, MOST_NAMES};
use crate::unavailable::Unavailable;

/// A change: some symbols, a diff, or both.
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
#[serde(default)]
pub struct Subject {
    /// A symbol is named as name, Type.name, Type::name, path:name or path:line.
    #[schemars(extend("x-one-text" = true))]
    pub symbol: Vec<String>,
    /// Take the changes since the branch left REF, committed or not; HEAD for the uncommitted ones;
    /// or those of a range, A..B or A...B
    #[arg(long, value_name = "REF", num_args = 0..=1, default_missing_value = "HEAD")]
    #[schemars(extend("x-bare-value" = "HEAD"))]
    pub diff: Option<String>,
    /// Of the uncommitted changes, take only the staged ones
    #[arg(long)]
    pub staged: bool,
}

/// What a subject turned out to be.
pub(crate) struct Meant {
    pub changes: Changes,
    /// Similar names, if names were given and none matches.
    pub suggestions: Option<Vec<String>>,
}

impl Subject {
    /// A change to `symbol`.
    pub fn of_symbol(symbol: impl Into<String>) -> Self {
        Self {
            symbol: vec![symbol.into()],
            ..Self::default()
        }
    }

    /// The changes since the branch left `revision`, or those of a range.
    pub fn of_diff(revision: impl Into<String>) -> Self {
        Self {
            diff: Some(revision.into()),
            ..Self::default()
        }
    }

    pub(crate) fn check_limits(&self) -> Checked {
        limits::list("symbol", &self.symbol, MOST_NAMES)?;
        limits::text("revision", self.diff.as_deref().unwrap_or_default())
    }

    pub(crate) fn has_diff(&self) -> bool {
        self.diff.is_some() || self.staged
    }

    /// Has `work` answer about the change, with a reader of the graph as it is after that.
    pub(crate) fn with_changes<T>(
        &self,
        code: &Reader<'_>,
        work: impl FnOnce(&Reader<'_>, Meant) -> Result<T>,
    ) -> Result<T> {
        let Some(diff) = self.diff_in(code)? else {
            return work(code, self.with_named(code, Changes::default(), false)?);
        };
        let code = diff.reader(code);
        let changes = diff.changes(&code)?;
        work(&code, self.with_named(&code, changes, false)?)
    }

    /// The same in all the repositories that are `asked`, with what the change is in each. One that
    /// is only on the server has no diff of its own, and is still touched by those of the others.
    pub(crate) fn with_all_changes<T>(
        &self,
        asked: &[Asked<'_>],
        work: impl FnOnce(&Joined<'_>, Vec<Meant>) -> Result<T>,
    ) -> Result<T> {
        let has_checkout = |one: &Asked<'_>| one.context.settings().has_checkout;
        if self.has_diff() && !asked.iter().any(has_checkout) {
            let hint = "clone one, and list it with `intel-query repos add`";
            return Err(Unavailable::new("a diff needs a checkout", hint).into());
        }
        let mut opened = Vec::new();
        for one in asked.iter().filter(|one| one.failure.get().is_none()) {
            let Some(code) = one.or_leave_out(one.context.code())? else {
                continue;
            };
            if self.has_diff() && !has_checkout(one) {
                opened.push((one, code, None));
            } else if let Some(diff) = one.or_leave_out(self.diff_in(&code))? {
                opened.push((one, code, diff));
            }
        }
        let mut members = Vec::new();
        for (one, code, diff) in &opened {
            let after = match diff {
                Some(diff) => diff.reader(code),
                None => code.on(code.view),
            };
            members.push(Member::new(one, after));
        }
        let joined = Joined::new(members);
        let diffs = opened.iter().map(|(_, _, diff)| diff.as_ref());
        let changes = changes_in_each(&joined, diffs)?;
        let is_known = self.is_known_to_any(&joined)?;
        let mut meant = Vec::new();
        for (member, changes) in joined.members.iter().zip(changes) {
            meant.push(self.with_named(&member.code, changes, is_known)?);
        }
        work(&joined, meant)
    }

    /// The diff that it names in the repository of `code`, if it names one.
    fn diff_in(&self, code: &Reader<'_>) -> Result<Option<Diff>> {
        if self.has_diff() {
            let revision = self.diff.as_deref().unwrap_or("HEAD");
            return Diff::new(code, revision, self.staged).map(Some);
        }
        if self.symbol.is_empty() {
            let hint = "give some symbols, or --diff";
            return Err(Unavailable::usage("no change was named", hint).into());
        }
        Ok(None)
    }

    /// Whether the first name matches something in one of the `joined` repositories.
    fn is_known_to_any(&self, joined: &Joined<'_>) -> Result<bool> {
        let Some(name) = self.symbol.first() else {
            return Ok(false);
        };
        for member in &joined.members {
            if !member.code.targets(name)?.ids().is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `changes`, and the symbols that are named. A name that `is_known` to some repository is not
    /// mistyped, which spares the costly search for others like it.
    fn with_named(&self, code: &Reader<'_>, mut changes: Changes, is_known: bool) -> Result<Meant> {
        let mut unknown = Vec::new();
        for name in &self.symbol {
            let targets = code.targets(name)?;
            let ids = targets.ids();
            if ids.is_empty() {
                unknown.push(name);
            }
            changes.changed.extend(ids);
            // A file is named for all that it defines.
            for symbol in code.graph.symbols_in(&targets.files)? {
                changes.changed.push(symbol.id);
            }
        }
        let mut seen = HashSet::new();
        changes.changed.retain(|node| seen.insert(node.clone()));
        if changes.changed.is_empty()
            && let Some(name) = unknown.first()
        {
            let suggestions = if is_known {
                code.warn_of_unread_languages(code.view.nearest().counts()?.files)?;
                Vec::new()
            } else {
                code.suggest_symbols(name)?
            };
            return Ok(Meant {
                changes,
                suggestions: Some(suggestions),
            });
        }
        for name in unknown {
            code.warn(format!("nothing is named `{name}`"));
        }
        Ok(Meant {
            changes,
            suggestions: None,
        })
    }
}
