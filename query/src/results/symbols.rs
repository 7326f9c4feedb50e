//! Symbols as results.

use graph::SymbolKind;
use schemars::JsonSchema;
use serde::Serialize;

use super::mark::Mark;
use crate::page::Matches;
use crate::report::{MergeRule, Report, entry};
use crate::text::{BOLD, DIM, Writer};

const TARGETS_SHOWN: usize = 10;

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
    /// It is listed only by a rule that errs on the safe side.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub possible: bool,
    /// If it is `possible`: that rule, as it applies here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
}

entry!(Hit, mark.repo);

impl Hit {
    /// Marks it as `possible`, if there is a reason to.
    pub(crate) fn doubt(&mut self, why: Option<String>) {
        self.possible = why.is_some();
        self.why = why;
    }

    /// Ends its line, with the reason if it is only possible.
    pub(crate) fn end_with_doubt(&self, out: &mut Writer<'_>) {
        match &self.why {
            Some(why) => out.note(&format!("  (possible: {why})")),
            None => out.end(),
        }
    }

    /// Writes its id as a line of the terse form.
    pub(crate) fn write_terse(&self, out: &mut Writer<'_>) {
        let doubt = if self.possible { "(possible)" } else { "" };
        out.entry(self.mark.stale, &self.id, doubt, "").end();
    }

    /// Writes `path:line  kind name`, without ending the line.
    pub(crate) fn write<'w, 'a>(&self, out: &'w mut Writer<'a>) -> &'w mut Writer<'a> {
        out.stale_tag(self.mark.stale)
            .place(&self.mark.path, self.line)
            .put(DIM, &format!("  {} ", self.kind.name()))
            .put(BOLD, &self.qualified_name)
    }
}

/// Writes the first of the `count` definitions that a name matched.
pub(crate) fn write_targets(out: &mut Writer<'_>, targets: &[Hit], count: usize) {
    for target in targets.iter().take(TARGETS_SHOWN) {
        target.write(out).end();
    }
    if count > TARGETS_SHOWN {
        let more = count - TARGETS_SHOWN;
        out.note(&format!(
            "and {more} more; name one as Type.name or path:name"
        ));
    }
    out.blank_line();
}

/// The same in the terse form, where only a name with several definitions is worth the tokens.
pub(crate) fn write_terse_targets(out: &mut Writer<'_>, targets: &[Hit], count: usize) {
    if count < 2 {
        return;
    }
    out.line(&format!(
        "{count} definitions; give an id to ask about one:"
    ));
    for target in targets.iter().take(TARGETS_SHOWN) {
        target.write_terse(out);
    }
    out.line("results:");
}

impl Report for Matches<Hit> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for hit in &self.list.results {
            hit.write(out).end();
        }
        out.matches_end(self);
    }
}
