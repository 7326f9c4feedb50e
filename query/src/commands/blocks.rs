//! `blocks`.

use std::collections::BTreeSet;

use clap::Args;
use graph::{DependencyKind, Name, Place, Plan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::context::Context;
use crate::definition::{CommandDefinition, Offered};
use crate::failure::Result;
use crate::limits::{self, Checked};
use crate::page::{List, Pager};
use crate::plans::{Dependencies, PlanReader, Reached};
use crate::report::{Join, Lookup, MergeRule, Report, Tag, entry};
use crate::results::plans::PlanPart;
use crate::text::{DIM, PLAIN, Writer};

/// List what blocks a section, and what it blocks
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct BlocksCommand {
    /// PLAN#ID, a section's path, or the id of a section, work item, bug or plan
    pub id: String,
}

/// What blocks a section, and what it blocks.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Blocks {
    /// All that it depends on, directly or not, nearest first. `stage` says which still block.
    #[serde(flatten)]
    pub blockers: List<Link>,
    /// The section or plan that was asked about.
    pub target: PlanPart,
    /// All that depends on it, directly or not. Paged like the results.
    pub dependents: Vec<Link>,
    /// How many those are.
    pub dependent_count: usize,
    /// Each group of sections among all these that wait for each other.
    pub cycles: Vec<Vec<String>>,
    /// For a work item, the ids of the items that it would go better after. They don't block.
    pub hints: Vec<String>,
}

/// A section on a chain of dependencies.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
pub struct Link {
    /// The section.
    #[serde(flatten)]
    pub part: PlanPart,
    /// How many dependencies away it is.
    pub depth: usize,
    /// The id of the one before it on the chain.
    pub via: String,
    /// The file that states the dependency between the two.
    pub stated_in: String,
    /// The line there.
    pub stated_line: u32,
}

impl BlocksCommand {
    /// Asks about the plan, section, work item or bug that `id` names.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into() }
    }
}

impl CommandDefinition for BlocksCommand {
    const NAME: &'static str = "blocks";
    const OFFERED: Offered = Offered::Http;
    type Output = Lookup<Blocks>;

    fn check_limits(&self) -> Checked {
        limits::text("id", &self.id)
    }

    fn run(&self, context: &Context<'_>) -> Result<Self::Output> {
        context.with_plans(|plans| {
            let target = target_named(plans, &self.id)?;
            plans.warn_of_problems(target.as_ref().map(|target| target.place.plan))?;
            let Some(target) = target else {
                let sections = plans.index.plans.iter().flat_map(|plan| &plan.sections);
                let ids = sections.map(|section| &section.id);
                return Ok(Lookup::NoMatch(plans.no_match(&self.id, ids)));
            };
            blocks(plans, target).map(Lookup::Found)
        })
    }
}

/// What was asked about. A work item or a bug stands for its section.
struct Target<'a> {
    place: Place<'a>,
    /// For a work item, the ids of the items that it would go better after.
    hints: Vec<String>,
}

fn target_named<'a>(plans: &PlanReader<'a>, text: &str) -> Result<Option<Target<'a>>> {
    if let Some(place) = plans.place_named(text)? {
        let hints = Vec::new();
        return Ok(Some(Target { place, hints }));
    }
    item_named(plans, text)
}

/// The bug or work item that `text` names.
fn item_named<'a>(plans: &PlanReader<'a>, text: &str) -> Result<Option<Target<'a>>> {
    let (plan_name, wanted_key) = text.rsplit_once('#').unwrap_or(("", text));
    // Items with no id of their own are numbered, and a number alone means a section.
    let is_number = wanted_key.starts_with(char::is_numeric);
    let is_meant = |id: &str, key: &str| id == text || (key == wanted_key && !is_number);
    for plan in plans.index.plans {
        if !plan_name.is_empty() && plan.name != plan_name {
            continue;
        }
        let target = |id: &Name, section: &Name| {
            let place = plans.index.get(section)?;
            let hints = hints_of(plan, id);
            Some(Target { place, hints })
        };
        if let Some(bug) = plan.bugs.iter().find(|bug| is_meant(&bug.id, &bug.key)) {
            return Ok(target(&bug.id, &bug.section));
        }
        let items = plans.graph.work_items(&plan.name)?;
        if let Some(item) = items.iter().find(|item| is_meant(&item.id, &item.key)) {
            return Ok(target(&item.id, &item.section));
        }
    }
    Ok(None)
}

fn hints_of(plan: &Plan, item: &Name) -> Vec<String> {
    let mut hints = Vec::new();
    for dependency in &plan.dependencies {
        if dependency.kind == DependencyKind::HintNeeds && dependency.from == *item {
            hints.push(dependency.to.to_string());
        }
    }
    hints
}

fn blocks(plans: &PlanReader<'_>, target: Target<'_>) -> Result<Blocks> {
    let Target { place, hints } = target;
    let mut start = vec![place.id().as_str()];
    if place.section.is_none() {
        // A plan stands for all its sections.
        let sections = place.plan.sections.iter();
        start.extend(sections.map(|section| section.id.as_str()));
    }
    let dependencies = Dependencies::new(&plans.index);
    let blockers = dependencies.all_needed_by(&start);
    let dependents = dependencies.all_waiting_for(&start);

    let mut involved = BTreeSet::from_iter(start);
    involved.extend(blockers.iter().map(|reached| reached.id));
    involved.extend(dependents.iter().map(|reached| reached.id));
    let cycles = plans.cycles(&dependencies, &involved);

    let dependents = links(plans, &dependents)?;
    Ok(Blocks {
        blockers: links(plans, &blockers)?,
        target: plans.part(place)?,
        dependents: dependents.results,
        dependent_count: dependents.total,
        cycles,
        hints,
    })
}

/// One page of those parts of `chain` that exist.
fn links(plans: &PlanReader<'_>, chain: &[Reached<'_>]) -> Result<List<Link>> {
    let mut known = Vec::new();
    for reached in chain {
        if let Some(place) = plans.index.get(reached.id) {
            known.push((place, reached));
        }
    }
    plans.page.cut(known).convert(|shown| {
        let mut links = Vec::new();
        for (place, reached) in shown {
            links.push(Link {
                part: plans.part(place)?,
                depth: reached.depth,
                via: reached.via.to_owned(),
                stated_in: reached.dependency.path.to_string(),
                stated_line: reached.dependency.line,
            });
        }
        Ok(links)
    })
}

entry!(Link, part.mark.repo);

impl Tag for Blocks {
    fn tag(&mut self, repo: &str) {
        self.blockers.tag(repo);
        self.dependents.tag(repo);
    }
}

impl Join for Blocks {
    fn append(&mut self, other: Self) {
        self.blockers.append(other.blockers);
        self.dependents.extend(other.dependents);
        self.dependent_count += other.dependent_count;
        self.cycles.extend(other.cycles);
        self.hints.extend(other.hints);
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.blockers.cut(pager);
        pager.cut("dependents", &mut self.dependents, self.dependent_count);
    }
}

impl Report for Blocks {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        self.target.write(out).end();
        let blockers = &self.blockers;
        write_chain(out, "It waits for", &blockers.results, blockers.total);
        write_chain(out, "It holds up", &self.dependents, self.dependent_count);
        if !self.hints.is_empty() {
            let hints = self.hints.join(", ");
            out.blank_line();
            out.line(&format!("The item would go better after {hints}"));
        }
    }
}

fn write_chain(out: &mut Writer<'_>, heading: &str, links: &[Link], total: usize) {
    out.blank_line();
    if total == 0 {
        return out.line(&format!("{heading} nothing."));
    }
    out.line(&format!("{heading}:"));
    for link in links {
        out.put(PLAIN, "    ");
        link.part.write(out);
        if link.depth > 1 {
            out.put(DIM, &format!("  (via {})", link.via));
        }
        out.put(DIM, "  stated at ");
        out.place(&link.stated_in, link.stated_line);
        out.end();
    }
    out.page_end(links.len(), total);
}
