//! `next`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use clap::Args;
use documents::PlanTool;
use graph::{Place, Plan, Section, Stage, WorkItem};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::{List, Pager};
use crate::plans::{Dependencies, PlanReader};
use crate::report::{Join, Lookup, MergeRule, Report, Tag, entry};
use crate::results::plans::PlanPart;
use crate::text::{DIM, Writer, counted};

const ITEMS_SHOWN: usize = 3;
const FINISHED_SHOWN: usize = 4;
/// A plan or section in one of these statuses waits for something that no dependency names.
const ON_HOLD: [&str; 5] = ["blocked", "paused", "on-hold", "deferred", "pinned"];
/// A section in one of these statuses needs a decision more than it needs work.
const UNDECIDED: [&str; 4] = ["draft", "proposed", "review", "in-review"];

/// List the sections that are open and wait for nothing, best first
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct NextCommand {
    /// The plan's name or path [default: all open plans]
    pub plan: Option<String>,
}

/// What can be worked on now.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Next {
    /// The sections that are open and wait for nothing, best first.
    #[serde(flatten)]
    pub ready: List<ReadySection>,
    /// How many other open sections wait for unfinished ones.
    pub waiting: usize,
    /// How many others are on hold by their status, or by their plan's.
    pub on_hold: usize,
}

/// A section that can be worked on now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ReadySection {
    /// The section.
    #[serde(flatten)]
    pub part: PlanPart,
    /// Why it is ready, and why it ranks where it does.
    pub reason: String,
    /// How many open sections wait for it, directly or not.
    pub holds_up: usize,
    /// How many of its work items are open.
    pub open_items: u32,
    /// The first few of those.
    pub items: Vec<NextItem>,
}

/// An open work item.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NextItem {
    /// Its section's id, a slash, and its own.
    pub id: String,
    /// Its first line.
    pub text: String,
    /// Its file.
    pub path: String,
    /// Its line.
    pub line: u32,
}

impl NextCommand {
    /// Asks what is ready in `plan`. The default asks about all open plans.
    pub fn new(plan: impl Into<String>) -> Self {
        Self {
            plan: Some(plan.into()),
        }
    }
}

impl CommandDefinition for NextCommand {
    const NAME: &'static str = "next";
    const OFFERED: Offered = Offered::Tool(
        "List the plan sections that are open and wait for nothing, best first. \
         Use it to choose work, then get that section's package.",
    );
    type Output = Lookup<Next>;

    fn check_limits(&self) -> Checked {
        limits::text("plan", self.plan.as_deref().unwrap_or_default())
    }

    fn run(&self, context: &Context<'_>) -> Result<Self::Output> {
        context.with_plans(|plans| {
            if let Some(name) = &self.plan {
                return plans.about_plan(name, |plan| next(plans, &[plan]));
            }
            let all: Vec<_> = plans.index.plans.iter().collect();
            let open = all.iter().copied().filter(|plan| plan.stage.is_open());
            plans.warn_if_there_are_none();
            plans.warn_of_problems(open)?;
            next(plans, &all).map(Lookup::Found)
        })
    }
}

/// How near a section is to being worked on, nearest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Readiness {
    Started,
    NotStarted,
    Undecided,
}

struct Candidate<'a> {
    plan: &'a Plan,
    section: &'a Section,
    readiness: Readiness,
    holds_up: usize,
}

impl<'a> Candidate<'a> {
    fn new(edges: &Dependencies<'_>, plan: &'a Plan, section: &'a Section) -> Self {
        let readiness = if UNDECIDED.contains(&&*section.status) {
            Readiness::Undecided
        } else if section.stage == Stage::InProgress {
            Readiness::Started
        } else {
            Readiness::NotStarted
        };
        Self {
            plan,
            section,
            readiness,
            holds_up: edges.count_held_up_by(&section.id),
        }
    }

    fn reason(&self, edges: &Dependencies<'_>) -> String {
        let section = self.section;
        let mut reasons = Vec::new();
        let state = match self.readiness {
            Readiness::Started => "in progress".to_owned(),
            Readiness::NotStarted => "not started".to_owned(),
            Readiness::Undecided => format!("its status is {}", section.status),
        };
        reasons.push(state);
        if section.item_count > 0 {
            let all = counted(section.item_count as usize, "item");
            reasons.push(format!("{} of {all} open", section.open_items));
        }
        let finished = edges.needed_by(&section.id);
        reasons.push(match finished.len() {
            0 => "depends on nothing".to_owned(),
            1..=FINISHED_SHOWN => format!("what it needs is finished ({})", finished.join(", ")),
            count => format!("all {count} sections that it needs are finished"),
        });
        if self.holds_up > 0 {
            reasons.push(format!("holds up {}", counted(self.holds_up, "section")));
        }
        reasons.join("; ")
    }
}

fn next(plans: &PlanReader<'_>, chosen: &[&Plan]) -> Result<Next> {
    let edges = Dependencies::new(&plans.index);
    let mut ranked = Vec::new();
    let mut waiting = Vec::new();
    let mut on_hold = 0;
    for plan in chosen.iter().filter(|plan| plan.stage.is_open()) {
        let plan_waits = !edges.open_blockers(&plan.name).is_empty();
        let mut ready = Vec::new();
        for section in plan.sections.iter().filter(|one| one.stage.is_open()) {
            if plan_waits || !edges.open_blockers(&section.id).is_empty() {
                waiting.push(section.id.as_str());
            } else if ON_HOLD.contains(&&*section.status) || ON_HOLD.contains(&&*plan.status) {
                on_hold += 1;
            } else {
                ready.push(Candidate::new(&edges, plan, section));
            }
        }
        sort_within(plan, &mut ready);
        ranked.extend(ready.into_iter().enumerate());
    }
    // Plans take turns, so that a long one doesn't hide the others.
    ranked.sort_by_key(|(rank, one)| (one.readiness, *rank, Reverse(one.holds_up)));
    // Nothing in a cycle ever becomes ready, so the reader must hear of it.
    plans.cycles(&edges, &BTreeSet::from_iter(waiting.iter().copied()));

    let candidates = ranked.into_iter().map(|(_, one)| one).collect();
    let page = plans.page.ranked().cut(candidates);
    Ok(Next {
        ready: page.convert(|shown| describe(plans, &edges, shown))?,
        waiting: waiting.len(),
        on_hold,
    })
}

/// Puts the best section of `plan` first. Equals stay in the plan's order.
fn sort_within(plan: &Plan, ready: &mut [Candidate<'_>]) {
    if PlanTool::of(plan).is_some_and(PlanTool::has_priorities) {
        ready.sort_by_key(|one| one.readiness);
    } else {
        ready.sort_by_key(|one| {
            let has_no_work_listed = one.section.open_items == 0;
            (one.readiness, Reverse(one.holds_up), has_no_work_listed)
        });
    }
}

fn describe(
    plans: &PlanReader<'_>,
    edges: &Dependencies<'_>,
    shown: Vec<Candidate<'_>>,
) -> Result<Vec<ReadySection>> {
    let mut items_by_plan = BTreeMap::new();
    for name in BTreeSet::from_iter(shown.iter().map(|one| &one.plan.name)) {
        items_by_plan.insert(name, plans.graph.work_items(name)?);
    }
    let mut sections = Vec::new();
    for candidate in &shown {
        let section = candidate.section;
        let items = items_by_plan
            .get(&candidate.plan.name)
            .into_iter()
            .flatten();
        let open = items.filter(|item| item.section == section.id && item.stage.is_open());
        sections.push(ReadySection {
            part: plans.part(Place {
                plan: candidate.plan,
                section: Some(section),
            })?,
            reason: candidate.reason(edges),
            holds_up: candidate.holds_up,
            open_items: section.open_items,
            items: open.take(ITEMS_SHOWN).map(next_item).collect(),
        });
    }
    Ok(sections)
}

fn next_item(item: &WorkItem) -> NextItem {
    NextItem {
        id: item.id.to_string(),
        text: item.text.clone(),
        path: item.path.to_string(),
        line: item.line,
    }
}

entry!(ReadySection, part.mark.repo);

impl Tag for Next {
    fn tag(&mut self, repo: &str) {
        self.ready.tag(repo);
    }
}

impl Join for Next {
    fn append(&mut self, other: Self) {
        self.ready.append(other.ready);
        self.waiting += other.waiting;
        self.on_hold += other.on_hold;
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.ready.cut(pager);
    }
}

impl Report for Next {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for section in &self.ready.results {
            section.part.write(out).end();
            out.put(DIM, &format!("    {}", section.reason)).end();
            for item in &section.items {
                out.line(&format!("    {}: {}", item.line, item.text));
            }
        }
        out.list_end_or(&self.ready, "No section is ready.");
        if self.waiting > 0 {
            let sections = counted(self.waiting, "open section");
            out.note(&format!(
                "Waiting for others: {sections}. `blocks ID` says for what."
            ));
        }
        if self.on_hold > 0 {
            let sections = counted(self.on_hold, "open section");
            out.note(&format!("On hold by status: {sections}."));
        }
    }
}
