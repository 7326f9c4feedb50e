//! `status` and `refresh`: answers about the graph rather than from it.

use std::collections::BTreeMap;

use graph::Counts;
use heal::{Action, Freshness, Healer, PlanView, State, Workspace};
use schemars::JsonSchema;
use serde::Serialize;
use staleness::{Class, SkipReason, StaleReason};

use crate::code::unread_languages;
use crate::failure::{Result, not_ready};
use crate::{Answer, Data, Page};

/// The state of a repository's graph.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Status {
    /// The repository's name.
    pub name: String,
    /// The folder that is indexed.
    pub root: String,
    /// The folder that holds the stores.
    pub state_dir: String,
    /// Where the graph is kept.
    pub backend: String,
    /// How a resident process notices changes, if one is running.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub watcher: Option<staleness::WatchReport>,
    /// Every class, as in the envelope.
    pub freshness: BTreeMap<Class, Freshness>,
    /// The size of the stored code graph.
    pub counts: Counts,
    /// The size of the stored plan graph.
    pub plan_counts: PlanCounts,
    /// Files and folders that are left out. Paged like a list.
    pub skipped: Vec<Skipped>,
    /// How many there are.
    pub skipped_count: usize,
    /// Files of which a syntax error or a limit may have left part out. Paged like a list.
    pub partial: Vec<String>,
    /// How many there are.
    pub partial_count: usize,
    /// How many files there are in each language that is not read.
    pub unread_languages: BTreeMap<String, usize>,
}

/// The size of a plan graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlanCounts {
    /// Markdown files and `plan.json` files.
    pub documents: usize,
    /// Plans.
    pub plans: usize,
    /// Their sections.
    pub sections: usize,
}

/// A file or folder that is left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Skipped {
    /// Its path from the root.
    pub path: String,
    /// Why.
    pub reason: SkipReason,
}

/// What `refresh` did.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Refreshed {
    /// The classes that it built or brought up to date.
    pub refreshed: Vec<Class>,
}

pub(crate) fn report(workspace: &Workspace, healer: &Healer<'_>, page: Page) -> Result<Answer> {
    let (settings, code) = (workspace.settings(), healer.code());
    let plan = healer.plan(&code);
    let embedding = healer.embedding(&code, &plan);
    let cpg = healer.cpg(&code);
    let freshness = BTreeMap::from([
        (Class::Cpg, cpg.freshness),
        (Class::Code, code.freshness.clone()),
        (Class::Plan, plan.freshness.clone()),
        (Class::Embedding, embedding.freshness),
    ]);
    let mut status = Status {
        name: settings.name.clone(),
        root: settings.root.display().to_string(),
        state_dir: workspace.state_folder().display().to_string(),
        backend: settings.backend.name().to_owned(),
        watcher: workspace.watch_report(),
        freshness: freshness.clone(),
        counts: Counts::default(),
        plan_counts: PlanCounts::default(),
        skipped: Vec::new(),
        skipped_count: 0,
        partial: Vec::new(),
        partial_count: 0,
        unread_languages: BTreeMap::new(),
    };
    if let Some(view) = &code.view {
        let manifest = view.manifest()?;
        let skipped_documents = plan.view.as_ref().map(PlanView::skipped).transpose()?;
        let skipped = manifest
            .skipped()
            .into_iter()
            .chain(skipped_documents.into_iter().flatten());
        let skipped = skipped.collect::<BTreeMap<_, _>>().into_iter();
        let skipped = page.cut(
            skipped
                .map(|(path, reason)| Skipped { path, reason })
                .collect(),
        );
        let partial = page.cut(
            view.partial_files(usize::MAX)?
                .iter()
                .map(ToString::to_string)
                .collect(),
        );
        status.counts = view.nearest().counts()?;
        (status.skipped, status.skipped_count) = (skipped.results, skipped.total);
        (status.partial, status.partial_count) = (partial.results, partial.total);
        status.unread_languages = unread_languages(&manifest);
    }
    if let Some(view) = &plan.view {
        let plans = view.graph().plans()?;
        status.plan_counts = PlanCounts {
            documents: view.graph().documents()?.len(),
            plans: plans.len(),
            sections: plans.iter().map(|plan| plan.sections.len()).sum(),
        };
    }
    Ok(Answer::new(
        Data::Status(status),
        freshness,
        [code.warnings, embedding.warnings, cpg.warnings].concat(),
    ))
}

/// Refreshes `classes`, or if there are none those that heal inline.
pub(crate) fn refresh(healer: &Healer<'_>, classes: &[Class]) -> Result<Answer> {
    let classes = if classes.is_empty() {
        &[Class::Code, Class::Plan]
    } else {
        classes
    };
    let (mut freshness, mut warnings, mut refreshed) = (BTreeMap::new(), Vec::new(), Vec::new());
    for (class, healed) in healer.classes(classes) {
        let is_busy = healed.freshness.reason == Some(StaleReason::LockBusy);
        if healed.freshness.state == State::Missing && !is_busy {
            return Err(not_ready(class, &healed.freshness).into());
        }
        refreshed.extend((healed.freshness.action != Action::None).then_some(class));
        warnings.extend(healed.warnings);
        freshness.insert(class, healed.freshness);
    }
    Ok(Answer::new(
        Data::Refreshed(Refreshed { refreshed }),
        freshness,
        warnings,
    ))
}
