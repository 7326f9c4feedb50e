//! A plan's sections as boxes and arrows, and how they are laid out as a tree.

use std::collections::{BTreeSet, HashMap};

use graph::{Place, Plan, PlanIndex};

use crate::diagram::{self, DiagramFormat};
use crate::plans::Dependencies;

/// A longer chain goes on at the margin, or its lines would grow with the square of its length.
const DEEPEST_INDENT: usize = 24;

/// Boxes with labels, and arrows between their positions.
pub(super) struct Picture {
    nodes: Vec<Node>,
}

struct Node {
    label: String,
    /// The positions of the boxes that wait for it.
    followers: BTreeSet<usize>,
}

/// A line of the tree that is still to be written.
#[derive(Default)]
struct Line {
    position: usize,
    /// What comes before its label.
    prefix: String,
    /// What the prefixes of its followers begin with.
    indent: String,
    /// The positions of the boxes that it is under.
    ancestors: Vec<usize>,
}

impl Picture {
    /// The sections of `plan`, after what they wait for in other plans.
    pub fn of(plan: &Plan, index: &PlanIndex<'_>, dependencies: &Dependencies<'_>) -> Self {
        let mut needed = BTreeSet::new();
        for section in &plan.sections {
            needed.extend(dependencies.needed_by(&section.id));
        }
        let mut places: Vec<_> = needed.into_iter().filter_map(|id| index.get(id)).collect();
        places.retain(|place| place.plan.name != plan.name);
        for section in &plan.sections {
            places.extend(index.get(&section.id));
        }

        let mut positions = HashMap::new();
        for (position, place) in places.iter().enumerate() {
            positions.insert(place.id().as_str(), position);
        }
        let mut nodes = Vec::new();
        for place in places {
            let waiting = dependencies.waiting_for(place.id());
            let followers = waiting.iter().filter_map(|id| positions.get(id).copied());
            nodes.push(Node {
                label: label(place, plan),
                followers: followers.collect(),
            });
        }
        Self { nodes }
    }

    pub fn drawn(&self, format: DiagramFormat) -> String {
        if format == DiagramFormat::Ascii {
            return self.tree();
        }
        let labels = self.nodes.iter().map(|node| node.label.clone());
        let arrows = self.arrows().map(|(from, to)| (from, to, ""));
        diagram::drawn(format, labels, arrows)
    }

    fn arrows(&self) -> impl Iterator<Item = (usize, usize)> {
        let nodes = self.nodes.iter().enumerate();
        nodes.flat_map(|(from, node)| node.followers.iter().map(move |to| (from, *to)))
    }

    /// Each box under those that it waits for, and opened up only the first time.
    fn tree(&self) -> String {
        let waiting: BTreeSet<_> = self.arrows().map(|(_, to)| to).collect();
        let all = 0..self.nodes.len();
        let free = all.clone().filter(|position| !waiting.contains(position));
        let mut text = String::new();
        let mut opened = BTreeSet::new();
        // The second round is for cycles, which have no free box to start at.
        for root in free.chain(all) {
            if !opened.contains(&root) {
                text += &self.subtree(root, &mut opened);
            }
        }
        text
    }

    /// The box at `root` and what follows it. The boxes that it opens up are added to `opened`.
    fn subtree(&self, root: usize, opened: &mut BTreeSet<usize>) -> String {
        let mut text = String::new();
        let mut stack = vec![Line {
            position: root,
            ..Line::default()
        }];
        while let Some(line) = stack.pop() {
            let Some(node) = self.nodes.get(line.position) else {
                continue;
            };
            if let Some(reason) = line.reason_to_stay_closed(opened) {
                text += &format!("{}{} ({reason})\n", line.prefix, node.label);
                continue;
            }
            text += &format!("{}{}\n", line.prefix, node.label);
            opened.insert(line.position);
            for follower in node.followers.iter().rev() {
                let is_last = node.followers.last() == Some(follower);
                stack.push(line.child(*follower, is_last));
            }
        }
        text
    }
}

impl Line {
    fn reason_to_stay_closed(&self, opened: &BTreeSet<usize>) -> Option<&'static str> {
        if self.ancestors.contains(&self.position) {
            Some("cycle")
        } else if opened.contains(&self.position) {
            Some("see above")
        } else if self.ancestors.len() >= DEEPEST_INDENT {
            Some("see below")
        } else {
            None
        }
    }

    fn child(&self, position: usize, is_last: bool) -> Self {
        let branch = if is_last { "`-- " } else { "|-- " };
        let trunk = if is_last { "    " } else { "|   " };
        let mut ancestors = self.ancestors.clone();
        ancestors.push(self.position);
        Self {
            position,
            prefix: format!("{}{branch}", self.indent),
            indent: format!("{}{trunk}", self.indent),
            ancestors,
        }
    }
}

/// A section of `plan` goes by its key, and anything else by its whole id.
fn label(place: Place<'_>, plan: &Plan) -> String {
    let id = match place.section {
        Some(section) if place.plan.name == plan.name => section.key.as_str(),
        _ => place.id().as_str(),
    };
    let label = format!("{id} {} [{}]", place.title(), place.status());
    label.replace(char::is_control, " ")
}
