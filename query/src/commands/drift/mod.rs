//! `drift`: the lines of pages and plans whose code has gone, moved or changed since they were written.
//!
//! `findings` goes through the mentions. For each, `blame` finds when its line was written,
//! `meaning` what it meant then, and `fate` what became of that. `judge` gives the verdict. They
//! read old files through `past`, and what they learn is saved by `kept`.

mod blame;
mod claims;
mod fate;
mod findings;
mod judge;
mod kept;
mod meaning;
mod past;
mod report;
mod wording;
mod words;

use std::collections::BTreeSet;

use clap::Args;
use heal::{GapKind, Workspace};
use history::Repository;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

pub(crate) use findings::Finding;
use findings::Found;
pub(crate) use kept::KEPT_FILE;
pub use report::{Drift, DriftKind};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked, not_blank};
use crate::page::List;
use crate::plans::PlanReader;
use crate::text::{code_span, counted};
use crate::values;

/// How many characters of a line a result has.
const LONGEST_TEXT: usize = 240;
const MOST_NAMES_IN_HINT: usize = 5;

/// List the lines of pages and plans whose code has since gone, moved or changed
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct DriftCommand {
    /// Only findings of this kind; may be repeated
    #[arg(long, value_delimiter = ',')]
    #[arg(value_parser = values::one_of(DriftKind::ALL, DriftKind::name))]
    #[serde(deserialize_with = "values::comma_separated")]
    pub kind: Vec<DriftKind>,
    /// Only what changed since this branch left REF, committed or not
    #[arg(long, value_name = "REF")]
    pub since: Option<String>,
}

impl CommandDefinition for DriftCommand {
    const NAME: &'static str = "drift";
    const OFFERED: Offered = Offered::Tool(
        "List the lines of docs and plans that name code which has since been deleted, renamed or changed.",
    );
    type Output = List<Drift>;

    fn check_limits(&self) -> Checked {
        limits::text("revision", self.since.as_deref().unwrap_or_default())
    }

    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<List<Drift>> {
        let since = match &self.since {
            Some(revision) => Some(not_blank("revision", revision)?),
            None => None,
        };
        context.with_plans(|plans| {
            let found = findings::find(plans, since)?;
            note_unexamined(plans, &found);
            let mut findings = found.findings;
            findings.retain(|finding| self.kind.is_empty() || self.kind.contains(&finding.kind));
            let describe = |finding| describe(plans, finding);
            let list = plans.page.cut(findings);
            list.convert(|shown| shown.into_iter().map(describe).collect())
        })
    }
}

fn note_unexamined(plans: &PlanReader<'_>, found: &Found) {
    let widespread = &found.widespread_names;
    let hint = format!(
        "no drift was looked for in {} that many source files have: {}",
        counted(widespread.len(), "name"),
        first_few(widespread)
    );
    plans.code.note_gap(GapKind::Limit, widespread.len(), hint);
    let ambiguous = &found.ambiguous_mentions;
    let hint = format!(
        "no drift was looked for in {} with several meanings; qualify {}",
        counted(ambiguous.len(), "mention"),
        first_few(ambiguous)
    );
    plans
        .code
        .note_gap(GapKind::Unresolved, ambiguous.len(), hint);
}

fn first_few(names: &BTreeSet<String>) -> String {
    let quoted = names.iter().map(|name| code_span(name));
    let mut shown: Vec<_> = quoted.take(MOST_NAMES_IN_HINT).collect();
    if names.len() > shown.len() {
        shown.push("…".to_owned());
    }
    shown.join(", ")
}

fn describe(plans: &PlanReader<'_>, finding: Finding) -> Result<Drift> {
    let (commit, subject) = finding.commit.unzip();
    let (old_signature, new_signature) = finding.heads.unzip();
    Ok(Drift {
        referrer: finding.page.to_string(),
        line: finding.line,
        mention: finding.mention,
        kind: finding.kind,
        commit,
        subject,
        target: finding.was.to_string(),
        now: finding.now.map(|node| node.to_string()),
        old_signature,
        new_signature,
        text: finding.text.chars().take(LONGEST_TEXT).collect(),
        mark: plans.mark(&finding.page)?,
    })
}

/// The mentions that lead nowhere, because what they meant is gone, renamed or moved.
pub(crate) fn lost_mentions(plans: &PlanReader<'_>) -> Result<Vec<Finding>> {
    let mut findings = findings::find(plans, None)?.findings;
    findings.retain(|finding| !finding.still_resolves);
    Ok(findings)
}

/// Whether `workspace` has the history that drift is found in.
pub(crate) fn has_history(workspace: &Workspace) -> bool {
    let repository = Repository::around(&workspace.settings().root);
    repository.is_ok_and(|repository| repository.whole_history_head().is_ok())
}

/// Every finding as a record, for `verify` to compare.
pub(crate) fn records(plans: &PlanReader<'_>) -> Result<Vec<Value>> {
    let mut records = Vec::new();
    for finding in findings::find(plans, None)?.findings {
        records.push(json!({
            "type": "drift",
            "referrer": &*finding.page,
            "line": finding.line,
            "kind": finding.kind,
            "target": finding.was.to_string(),
            "now": finding.now.map(|node| node.to_string()),
            "commit": finding.commit.map(|(sha, _)| sha),
            "signatures": finding.heads,
        }));
    }
    Ok(records)
}
