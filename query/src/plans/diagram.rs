//! `dag-ascii`: a plan's dependencies as a tree, or for Graphviz or Mermaid.

use std::collections::{BTreeSet, HashMap};

use graph::Plan;

use super::PlanReader;
use super::dependencies::Dependencies;
use super::results::Dag;
use crate::failure::Result;
use crate::{Data, DiagramFormat};

/// A longer chain goes on at the margin, or its lines would grow with the square of its length.
const DEEPEST_INDENT: usize = 24;

/// Boxes with labels, and arrows between their positions.
struct Picture {
    labels: Vec<String>,
    /// For each box, those that wait for it.
    followers: Vec<Vec<usize>>,
}

impl PlanReader<'_> {
    pub fn dag(&self, plan: &str, format: DiagramFormat) -> Result<Data> {
        self.about_plan(plan, |plan| {
            let dependencies = Dependencies::new(&self.index);
            let picture = self.picture(plan, &dependencies);
            let (format, diagram) = match format {
                DiagramFormat::Ascii => ("ascii", picture.tree()),
                _ => ("mermaid", picture.drawn(format)),
            };
            let own = plan.sections.iter().map(|section| &*section.id).collect();
            let cycles = self.cycles(&dependencies, &own);
            Ok(Data::Dag(Dag {
                plan: plan.name.to_string(),
                format,
                diagram,
                cycles,
            }))
        })
    }

    /// The plan's sections, after what they wait for in other plans.
    fn picture(&self, plan: &Plan, dependencies: &Dependencies<'_>) -> Picture {
        let own: Vec<_> = plan.sections.iter().map(|section| &*section.id).collect();
        let is_foreign = |id: &&str| {
            self.index
                .get(id)
                .is_some_and(|place| place.plan.name != plan.name)
        };
        let foreign: BTreeSet<_> = own
            .iter()
            .flat_map(|id| dependencies.needed_by(id))
            .filter(is_foreign)
            .collect();
        let places: Vec<_> = foreign
            .into_iter()
            .chain(own)
            .filter_map(|id| self.index.get(id))
            .collect();
        let positions: HashMap<_, _> = places
            .iter()
            .enumerate()
            .map(|(at, place)| (&**place.id(), at))
            .collect();
        let mut picture = Picture {
            labels: Vec::new(),
            followers: Vec::new(),
        };
        for place in places {
            let own_section = place.section.filter(|_| place.plan.name == plan.name);
            let id = own_section.map_or(&**place.id(), |section| &section.key);
            let label = format!("{id} {} [{}]", place.title(), place.status());
            picture.labels.push(label.replace(char::is_control, " "));
            let followers = dependencies
                .waiting_for(place.id())
                .filter_map(|id| positions.get(id).copied());
            picture
                .followers
                .push(Vec::from_iter(followers.collect::<BTreeSet<_>>()));
        }
        picture
    }
}

impl Picture {
    fn arrows(&self) -> impl Iterator<Item = (usize, usize)> {
        let each = self.followers.iter().enumerate();
        each.flat_map(|(from, followers)| followers.iter().map(move |to| (from, *to)))
    }

    /// Each box under those that it waits for, and opened up only the first time.
    fn tree(&self) -> String {
        let waiting: BTreeSet<_> = self.arrows().map(|(_, to)| to).collect();
        let all = 0..self.labels.len();
        // The second round is for cycles, which have no free box to start at.
        let roots = all.clone().filter(|at| !waiting.contains(at)).chain(all);
        let (mut text, mut opened) = (String::new(), BTreeSet::new());
        for root in roots {
            let mut stack = Vec::from_iter(
                (!opened.contains(&root)).then(|| (root, String::new(), "", Vec::new())),
            );
            while let Some((at, indent, branch, mut above)) = stack.pop() {
                let is_too_deep = above.len() >= DEEPEST_INDENT;
                let note = match () {
                    () if above.contains(&at) => " (cycle)",
                    () if opened.contains(&at) => " (see above)",
                    () if is_too_deep => " (see below)",
                    () => "",
                };
                text += &format!("{indent}{branch}{}{note}\n", self.labels[at]);
                if !note.is_empty() {
                    continue;
                }
                opened.insert(at);
                above.push(at);
                let indent = indent
                    + match branch {
                        "" => "",
                        "`-- " => "    ",
                        _ => "|   ",
                    };
                for (from_end, follower) in self.followers[at].iter().rev().enumerate() {
                    let branch = if from_end == 0 { "`-- " } else { "|-- " };
                    stack.push((*follower, indent.clone(), branch, above.clone()));
                }
            }
        }
        text
    }

    fn drawn(&self, format: DiagramFormat) -> String {
        crate::diagram::drawn(
            format,
            self.labels.iter().cloned(),
            self.arrows().map(|(from, to)| (from, to, "")),
        )
    }
}
