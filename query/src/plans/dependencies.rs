//! What waits for what, and `blocks`.

use std::collections::{BTreeSet, VecDeque};

use graph::{DependencyKind, Place, PlanIndex};
use petgraph::Direction;
use petgraph::graphmap::DiGraphMap;

use super::PlanReader;
use super::results::{Blocks, Link};
use crate::Data;
use crate::failure::Result;

/// The blocking dependencies of all plans. An edge leads from a part to one that it waits for.
pub(super) struct Dependencies<'a> {
    index: &'a PlanIndex<'a>,
    edges: DiGraphMap<&'a str, ()>,
}

/// A part, how far it is, and the part before it.
type Step<'a> = (&'a str, usize, &'a str);

impl<'a> Dependencies<'a> {
    pub fn new(index: &'a PlanIndex<'a>) -> Self {
        let pairs = index
            .blocking()
            .into_iter()
            .map(|dependency| (&*dependency.from, &*dependency.to));
        Self {
            index,
            edges: pairs.collect(),
        }
    }

    fn neighbours(
        &self,
        id: &str,
        direction: Direction,
    ) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        let known = self.index.get(id).map(|place| &**place.id());
        known
            .into_iter()
            .flat_map(move |id| self.edges.neighbors_directed(id, direction))
    }

    /// What `id` waits for directly.
    pub fn needed_by(&self, id: &str) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.neighbours(id, Direction::Outgoing)
    }

    /// What waits for `id` directly.
    pub fn waiting_for(&self, id: &str) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.neighbours(id, Direction::Incoming)
    }

    pub fn open_blockers(&self, id: &str) -> impl Iterator<Item = &'a str> + use<'a, '_> {
        self.needed_by(id)
            .filter(|other| self.index.get(other).is_some_and(|place| place.is_open()))
    }

    /// Every other part that can be reached from `start`, nearest first.
    fn reach(&self, start: &[&'a str], direction: Direction) -> Vec<Step<'a>> {
        let mut seen: BTreeSet<_> = start.iter().copied().collect();
        let mut waiting: VecDeque<_> = start.iter().map(|id| (*id, 0)).collect();
        let mut steps = Vec::new();
        while let Some((id, depth)) = waiting.pop_front() {
            for next in self
                .neighbours(id, direction)
                .filter(|next| seen.insert(*next))
            {
                steps.push((next, depth + 1, id));
                waiting.push_back((next, depth + 1));
            }
        }
        steps
    }

    /// The groups of parts that wait for each other, and have one of `among` in them.
    pub fn cycles(&self, among: &BTreeSet<&str>) -> Vec<Vec<String>> {
        let mut groups = petgraph::algo::kosaraju_scc(&self.edges);
        groups.retain(|group| {
            let is_cycle =
                group.len() > 1 || group.iter().any(|id| self.edges.contains_edge(id, id));
            is_cycle && group.iter().any(|id| among.contains(id))
        });
        groups.iter_mut().for_each(|group| group.sort_unstable());
        groups.sort();
        groups
            .into_iter()
            .map(|group| group.into_iter().map(str::to_owned).collect())
            .collect()
    }
}

impl<'a> PlanReader<'a> {
    pub fn blocks(&self, id: &str) -> Result<Data> {
        let found = match self.place_named(id)? {
            Some(place) => Some((place, Vec::new())),
            None => self.item_named(id)?,
        };
        self.warn_of_problems(found.iter().map(|(target, _)| target.plan))?;
        let Some((target, hints)) = found else {
            let sections = self.index.plans.iter().flat_map(|plan| &plan.sections);
            return Ok(self.no_match(id, sections.map(|section| &section.id)));
        };
        let dependencies = Dependencies::new(&self.index);
        // A plan stands for all its sections.
        let sections = target
            .plan
            .sections
            .iter()
            .filter(|_| target.section.is_none());
        let start: Vec<_> = [&**target.id()]
            .into_iter()
            .chain(sections.map(|section| &*section.id))
            .collect();
        let [blockers, dependents] =
            [Direction::Outgoing, Direction::Incoming].map(|way| dependencies.reach(&start, way));
        let involved = blockers
            .iter()
            .chain(&dependents)
            .map(|(id, ..)| *id)
            .chain(start)
            .collect();
        let links = |steps: Vec<Step<'_>>| {
            let known = steps
                .into_iter()
                .filter_map(|(id, depth, via)| Some((self.index.get(id)?, depth, via)));
            let link = |(place, depth, via): (_, _, &str)| {
                Ok(Link {
                    part: self.part(place)?,
                    depth,
                    via: via.to_owned(),
                })
            };
            self.page
                .cut(known.collect())
                .convert(|page| page.into_iter().map(link).collect::<Result<_>>())
        };
        let cycles = self.cycles(&dependencies, &involved);
        let dependents = links(dependents)?;
        Ok(Data::Blocks(Blocks {
            blockers: links(blockers)?,
            target: self.part(target)?,
            dependents: dependents.results,
            dependent_count: dependents.total,
            cycles,
            hints,
        }))
    }

    /// The cycles that pass through `among`, each with a warning.
    pub(super) fn cycles(
        &self,
        dependencies: &Dependencies<'_>,
        among: &BTreeSet<&str>,
    ) -> Vec<Vec<String>> {
        let cycles = dependencies.cycles(among);
        for cycle in cycles.iter().take(super::MOST_PROBLEMS) {
            self.warn(format!(
                "a cycle of dependencies: {} wait for each other",
                cycle.join(", ")
            ));
        }
        cycles
    }

    /// The section of the work item or bug that `text` names, and the item's hints.
    fn item_named(&self, text: &str) -> Result<Option<(Place<'a>, Vec<String>)>> {
        let (plan_name, key) = text.rsplit_once('#').unwrap_or(("", text));
        for plan in self
            .index
            .plans
            .iter()
            .filter(|plan| plan_name.is_empty() || plan.name == plan_name)
        {
            let bugs = plan
                .bugs
                .iter()
                .map(|bug| (&bug.id, &bug.key, &bug.section));
            let items = self.graph.work_items(&plan.name)?;
            let mut all = bugs.chain(
                items
                    .iter()
                    .map(|item| (&item.id, &item.key, &item.section)),
            );
            // Items with no id of their own are numbered, and a number alone means a section.
            let is_meant = |id: &str, own: &str| {
                id == text || (own == key && !key.starts_with(char::is_numeric))
            };
            if let Some((id, _, section)) = all.find(|(id, own, _)| is_meant(id, own)) {
                let hints = plan
                    .dependencies
                    .iter()
                    .filter(|d| d.kind == DependencyKind::HintNeeds && d.from == *id);
                return Ok(self
                    .index
                    .get(section)
                    .map(|place| (place, hints.map(|hint| hint.to.to_string()).collect())));
            }
        }
        Ok(None)
    }
}
