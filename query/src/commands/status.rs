//! `status`.

use std::collections::BTreeMap;

use clap::Args;
use extract::Cap;
use graph::Counts;
use heal::{CodeView, Demand, Freshness, PlanView, ReadOptions};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use staleness::{Class, SkipReason, WatchReport};

use crate::code::unread_languages;
use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::Checked;
use crate::page::Page;
use crate::report::{MergeRule, Report};
use crate::text::{BOLD, PLAIN, Writer, counted, why_skipped, write_classes};

/// Report how fresh each class is, without refreshing
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct StatusCommand {}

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
    pub watcher: Option<WatchReport>,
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
    /// The limits that files have hit.
    pub limits: Vec<LimitHit>,
    /// How many files there are in each language that is not read.
    pub unread_languages: BTreeMap<String, usize>,
}

/// The size of a plan graph.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, JsonSchema)]
pub struct PlanCounts {
    /// Pages and `plan.json` files.
    pub documents: usize,
    /// Plans.
    pub plans: usize,
    /// Their sections.
    pub sections: usize,
}

/// A limit that some files have hit. Answers that it bears on have a `limit` gap.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct LimitHit {
    /// The most that it allows, and of what.
    pub limit: String,
    /// The files. Paged like a list.
    pub files: Vec<String>,
    /// How many there are.
    pub file_count: usize,
}

/// A file or folder that is left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Skipped {
    /// Its path from the root.
    pub path: String,
    /// Why.
    pub reason: SkipReason,
}

impl CommandDefinition for StatusCommand {
    const NAME: &'static str = "status";
    const OFFERED: Offered =
        Offered::Tool("Report how fresh each part of the graph is, and which files were skipped.");
    type Output = Status;

    fn check_limits(&self) -> Checked {
        Ok(())
    }

    fn read_options(&self) -> ReadOptions {
        Demand::Look.into()
    }

    fn run(&self, context: &Context<'_>) -> Result<Status> {
        let session = context.session;
        let settings = context.settings();
        let mut freshness = BTreeMap::new();
        for class in Class::ALL {
            freshness.insert(class, session.heal(class).clone());
        }
        session.tell_of_publication();
        let mut status = Status {
            name: settings.name.clone(),
            root: settings.root.display().to_string(),
            state_dir: session.workspace().state_folder().display().to_string(),
            backend: settings.backend.name().to_owned(),
            watcher: session.workspace().watch_report(),
            freshness,
            counts: Counts::default(),
            plan_counts: PlanCounts::default(),
            skipped: Vec::new(),
            skipped_count: 0,
            partial: Vec::new(),
            partial_count: 0,
            limits: Vec::new(),
            unread_languages: BTreeMap::new(),
        };
        let plan = session.plan().view.as_ref();
        if let Some(code) = &session.code().view {
            status.describe_files(code, plan, context.page)?;
        }
        if let Some(plan) = plan {
            let plans = plan.graph().plans()?;
            status.plan_counts = PlanCounts {
                documents: plan.graph().documents()?.len(),
                plans: plans.len(),
                sections: plans.iter().map(|plan| plan.sections.len()).sum(),
            };
        }
        Ok(status)
    }
}

impl Status {
    fn describe_files(
        &mut self,
        code: &CodeView,
        plan: Option<&PlanView>,
        page: Page,
    ) -> Result<()> {
        let manifest = code.manifest()?;
        self.counts = code.nearest().counts()?;
        self.unread_languages = unread_languages(&manifest);

        let mut reasons: BTreeMap<_, _> = manifest.skipped().into_iter().collect();
        if let Some(plan) = plan {
            reasons.extend(plan.skipped()?);
        }
        let entry = |(path, reason)| Skipped { path, reason };
        let skipped = page.cut(reasons.into_iter().map(entry).collect());
        self.skipped = skipped.results;
        self.skipped_count = skipped.total;

        let partial = code.partial_files(usize::MAX)?;
        let partial = page.cut(partial.iter().map(ToString::to_string).collect());
        self.partial = partial.results;
        self.partial_count = partial.total;

        for cap in Cap::ALL {
            let records = code.nearest().unresolved_uses_named(&cap.record_name())?;
            let mut paths: Vec<_> = records
                .iter()
                .map(|record| record.from.path.to_string())
                .collect();
            paths.sort_unstable();
            let files = page.cut(paths);
            if files.total > 0 {
                self.limits.push(LimitHit {
                    limit: cap.to_string(),
                    files: files.results,
                    file_count: files.total,
                });
            }
        }
        Ok(())
    }

    fn write_sizes(&self, out: &mut Writer<'_>) {
        let code = [
            counted(self.counts.files as usize, "file"),
            counted(self.counts.symbols as usize, "symbol"),
            counted(self.counts.edges as usize, "edge"),
            counted(self.counts.unresolved_calls as usize, "unresolved call"),
        ];
        out.line(&code.join(", "));
        let plans = [
            counted(self.plan_counts.documents, "document"),
            counted(self.plan_counts.plans, "plan"),
            counted(self.plan_counts.sections, "section"),
        ];
        out.line(&plans.join(", "));
    }

    fn write_what_is_left_out(&self, out: &mut Writer<'_>) {
        if !self.unread_languages.is_empty() {
            let in_words = |(name, count)| format!("{count} {name}");
            let unread: Vec<_> = self.unread_languages.iter().map(in_words).collect();
            let unread = unread.join(", ");
            out.line(&format!("Files in languages that are not read: {unread}"));
        }
        if self.skipped_count > 0 {
            out.blank_line();
            out.line("Skipped:");
            for skipped in &self.skipped {
                out.put(PLAIN, "    ")
                    .path(&skipped.path)
                    .line(&format!("  {}", why_skipped(skipped.reason)));
            }
            out.page_end(self.skipped.len(), self.skipped_count);
        }
        if self.partial_count > 0 {
            out.blank_line();
            out.line("Read in part, because of a syntax error or a limit:");
            for path in &self.partial {
                out.put(PLAIN, "    ").path(path).end();
            }
            out.page_end(self.partial.len(), self.partial_count);
        }
        for hit in &self.limits {
            out.blank_line();
            out.line(&format!("Past the limit of {}:", hit.limit));
            for path in &hit.files {
                out.put(PLAIN, "    ").path(path).end();
            }
            out.page_end(hit.files.len(), hit.file_count);
        }
    }
}

fn watcher_in_words(watcher: &WatchReport) -> String {
    if let Some(reason) = &watcher.reason {
        return format!("A resident process is running, but every query sweeps: {reason}");
    }
    let folders = counted(watcher.folders, "folder");
    let mut words = format!("A resident process watches {folders}");
    if watcher.overflows > 0 {
        let overflows = counted(watcher.overflows as usize, "overflow");
        words += &format!("; it swept after {overflows}");
    }
    words
}

impl Report for Status {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        out.put(BOLD, &self.name).line(&format!("  {}", self.root));
        out.note(&format!("{}, state in {}", self.backend, self.state_dir));
        if let Some(watcher) = &self.watcher {
            out.line(&watcher_in_words(watcher));
        }
        out.blank_line();
        write_classes(out, &self.freshness);
        out.blank_line();
        self.write_sizes(out);
        self.write_what_is_left_out(out);
    }

    /// The text is about freshness, so it needs no note on it.
    fn write_freshness(&self, _: &mut Writer<'_>, _: &BTreeMap<Class, Freshness>) {}
}
