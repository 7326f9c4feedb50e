//! Tells a section's open work from its finished work.

use std::collections::{BTreeMap, BTreeSet};

use documents::{ItemExtent, SectionItems, WholeItem};
use graph::{Layout, Mention, Name, Plan, Section, Stage, WorkItem};

use super::cache::Page;
use super::content::{FinishedWork, OpenItem, ParentItem};
use super::truncation::{LONGEST_TEXT, Truncation};

const MOST_ITEMS: usize = 2000;
/// The most characters of one item.
const LONGEST_ITEM: usize = 100_000;
/// No more items are stored once they take this many bytes with their parents and subsections.
const MOST_ITEM_BYTES: usize = 2 << 20;

/// A task or bug, open or not.
struct Item {
    id: Name,
    key: String,
    /// Its text in the plan's model.
    text: String,
    stage: Stage,
    line: u32,
    is_bug: bool,
    is_on_page: bool,
}

/// What a line of a section is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Bearing {
    /// It is part of an open item, or of the front matter with the goal.
    Open,
    /// It is prose, or a finished item that holds an open one.
    Background,
    /// It is part of a finished item, or of a subsection whose items are all finished.
    Finished,
}

/// One section, read for what remains to be done in it.
pub(super) struct OpenWork<'a> {
    page: &'a Page,
    /// The section's mentions, in order.
    pub mentions: &'a [Mention],
    pub text: SectionItems,
    /// Bugs come first.
    items: Vec<Item>,
    position_by_line: BTreeMap<u32, usize>,
    position_by_key: BTreeMap<String, usize>,
    /// The lines of the list items that hold an open item.
    parent_lines: BTreeSet<u32>,
    /// Whether an item is open, for the first line of each subsection that has items at any depth.
    has_open_item: BTreeMap<u32, bool>,
    /// The first line of each subsection that has an open item of its own.
    open_subsections: BTreeSet<u32>,
    is_mostly_finished: bool,
}

impl<'a> OpenWork<'a> {
    pub fn read(plan: &Plan, section: &Section, tasks: Vec<WorkItem>, page: &'a Page) -> Self {
        let items = items_of(plan, section, tasks);
        let mut position_by_line = BTreeMap::new();
        let mut position_by_key = BTreeMap::new();
        for (position, item) in items.iter().enumerate() {
            if item.is_on_page {
                position_by_line.insert(item.line, position);
                position_by_key.insert(item.key.clone(), position);
            }
        }
        let extent = match plan.layout {
            Layout::Superpowers => ItemExtent::UntilNextItem,
            _ => ItemExtent::ListItem,
        };
        let item_lines = position_by_line.keys().copied().collect();
        let lines = section.line..=section.end_line;
        let text = page.source.section(lines, &item_lines, extent);

        let mut parent_lines = BTreeSet::new();
        let mut open_subsections = BTreeSet::new();
        let mut has_open_item = BTreeMap::<u32, bool>::new();
        for item in items.iter().filter(|item| item.is_on_page) {
            let is_open = item.stage.is_open();
            if is_open && let Some(whole) = text.items.get(&item.line) {
                parent_lines.extend(whole.parents.iter().map(|(line, _)| *line));
            }
            if is_open {
                open_subsections.extend(text.subsection_at(item.line).map(|around| around.line));
            }
            // The text before the first heading introduces all of the section.
            if let Some(subsection) = text.subsection_at(item.line)
                && !subsection.titles.is_empty()
            {
                for line in subsection.outer_lines.iter().chain([&subsection.line]) {
                    *has_open_item.entry(*line).or_default() |= is_open;
                }
            }
        }
        let open_count = items.iter().filter(|item| item.stage.is_open()).count();
        Self {
            is_mostly_finished: 2 * open_count < items.len(),
            open_subsections,
            page,
            mentions: page.mentions_between(section.line, section.end_line),
            text,
            items,
            position_by_line,
            position_by_key,
            parent_lines,
            has_open_item,
        }
    }

    pub fn finished(&self) -> FinishedWork {
        let finished = self.items.iter().filter(|item| !item.stage.is_open());
        FinishedWork {
            items: finished.count(),
            total: self.items.len(),
        }
    }

    /// The first line of the item that `line` is part of, else `line`.
    pub fn start_of_item(&self, line: u32) -> u32 {
        self.text.owners.get(&line).copied().unwrap_or(line)
    }

    fn item_at(&self, line: u32) -> Option<&Item> {
        self.items.get(*self.position_by_line.get(&line)?)
    }

    pub fn bearing(&self, line: u32) -> Bearing {
        let start = self.start_of_item(line);
        let item = self.item_at(start);
        if self.page.source.is_front_matter(line) || item.is_some_and(|item| item.stage.is_open()) {
            return Bearing::Open;
        }
        if self.parent_lines.contains(&start) {
            return Bearing::Background;
        }
        if item.is_some() || self.is_in_finished_subsection(line) {
            return Bearing::Finished;
        }
        Bearing::Background
    }

    /// The nearest subsection around `line` that has items decides.
    fn is_in_finished_subsection(&self, line: u32) -> bool {
        let Some(subsection) = self.text.subsection_at(line) else {
            return false;
        };
        // Once most is done, the prose that stands apart from open items tells of what was built.
        if self.is_mostly_finished {
            return !self.open_subsections.contains(&subsection.line);
        }
        let around = subsection.outer_lines.iter().chain([&subsection.line]);
        let has_open_item = around.rev().find_map(|line| self.has_open_item.get(line));
        has_open_item == Some(&false)
    }

    pub fn open_items(&self, cut: &mut Truncation) -> Vec<OpenItem> {
        let mut described = Vec::new();
        let mut bytes = 0;
        for item in self.items.iter().filter(|item| item.stage.is_open()) {
            if described.len() == MOST_ITEMS || bytes > MOST_ITEM_BYTES {
                cut.count("open_items", 1);
                continue;
            }
            let item = self.describe(item, cut);
            bytes += item.text.len() + item.subsection.as_ref().map_or(0, String::len);
            bytes += item
                .parents
                .iter()
                .map(|parent| parent.text.len())
                .sum::<usize>();
            described.push(item);
        }
        described
    }

    fn describe(&self, item: &Item, cut: &mut Truncation) -> OpenItem {
        let mut whole = None;
        let mut subsection = None;
        if item.is_on_page {
            whole = self.text.items.get(&item.line);
            if let Some(around) = self.text.subsection_at(item.line)
                && !around.titles.is_empty()
            {
                subsection = Some(cut.text(&around.titles.join(" > "), LONGEST_TEXT));
            }
        }
        let mut parents = Vec::new();
        for (line, text) in self.parents_of(item, whole) {
            let parent = self.item_at(line);
            parents.push(ParentItem {
                id: parent.map(|parent| parent.id.to_string()),
                text: cut.text(text, LONGEST_TEXT),
                stage: parent.map(|parent| parent.stage),
                line,
            });
        }
        OpenItem {
            id: item.id.to_string(),
            text: cut.text(&whole_text(item, whole), LONGEST_ITEM),
            stage: item.stage,
            line: item.line,
            parents,
            subsection,
        }
    }

    /// The line and text of each parent. With no indentation, task 2.1 is still part of task 2.
    fn parents_of<'s>(&'s self, item: &Item, whole: Option<&'s WholeItem>) -> Vec<(u32, &'s str)> {
        let around = whole.into_iter().flat_map(|whole| &whole.parents);
        let mut parents: Vec<_> = around.map(|(line, text)| (*line, &**text)).collect();
        if parents.is_empty()
            && let Some((outer_key, _)) = item.key.rsplit_once('.')
            && let Some(position) = self.position_by_key.get(outer_key)
            && let Some(parent) = self.items.get(*position)
            // An item with no number of its own has its position as its key.
            && (whole.is_none() || parent.text.trim_start_matches('*').starts_with(outer_key))
        {
            parents.push((parent.line, &parent.text));
        }
        parents
    }
}

fn items_of(plan: &Plan, section: &Section, tasks: Vec<WorkItem>) -> Vec<Item> {
    let mut items = Vec::new();
    for bug in plan.bugs.iter().filter(|bug| bug.section == section.id) {
        items.push(Item {
            id: bug.id.clone(),
            key: bug.key.clone(),
            text: format!("{}: {}", bug.key, bug.title),
            stage: if bug.is_open {
                Stage::NotStarted
            } else {
                Stage::Complete
            },
            line: bug.line,
            is_bug: true,
            is_on_page: bug.path == section.path,
        });
    }
    for task in tasks {
        items.push(Item {
            is_on_page: task.path == section.path,
            id: task.id,
            key: task.key,
            text: task.text,
            stage: task.stage,
            line: task.line,
            is_bug: false,
        });
    }
    items
}

fn whole_text(item: &Item, whole: Option<&WholeItem>) -> String {
    let Some(whole) = whole else {
        return item.text.clone();
    };
    // A bug starts with its key and title, unless the model has only the start of that title.
    if !item.is_bug || item.text.ends_with('…') {
        return whole.text.clone();
    }
    match whole.text.split_once('\n') {
        Some((_, rest)) => format!("{}\n{rest}", item.text),
        None => item.text.clone(),
    }
}
