//! What the ids and names in one document of a plan mean.

use std::ops::RangeInclusive;

use graph::{Layout, Name, Plan, PlanIndex, Section, WorkItem};

use crate::plans::draft::Draft;
use crate::wording::{is_one_of, starts_with, words};

/// One end of a dependency.
#[derive(Clone)]
pub(super) struct Target {
    /// The id of a section or plan.
    pub id: Name,
    /// Whether only a work item or subsection of it is meant.
    pub is_part: bool,
    /// Whether that work item is done.
    pub is_done: bool,
}

impl Target {
    pub fn whole(id: &Name) -> Self {
        Self {
            id: id.clone(),
            is_part: false,
            is_done: false,
        }
    }

    fn of_item(item: &WorkItem) -> Self {
        Self {
            id: item.section.clone(),
            is_part: true,
            is_done: !item.stage.is_open(),
        }
    }

    /// The section of `plan` that `key` names, or whose subsection it names.
    pub fn of_section(plan: &Plan, key: &str) -> Option<Self> {
        let section = plan.section_named(key)?;
        let mut target = Self::whole(&section.id);
        target.is_part = key.contains('.') && !section.key.contains('.');
        Some(target)
    }
}

/// A plan, as seen from one of its documents.
pub(super) struct Scope<'a> {
    index: &'a PlanIndex<'a>,
    plan: &'a Plan,
    items: &'a [WorkItem],
    path: &'a Name,
}

impl<'a> Scope<'a> {
    pub fn new(index: &'a PlanIndex<'a>, draft: &'a Draft<'_>, path: &'a Name) -> Self {
        Self {
            index,
            plan: &draft.plan,
            items: &draft.items,
            path,
        }
    }

    /// The section that has `line`, else the plan.
    pub fn holder_of(&self, line: u32) -> Target {
        let place = self.index.at(self.path, line);
        Target::whole(place.map_or(&self.plan.name, |place| place.id()))
    }

    /// Whether `noun` can mean a section here. In a section's own file, a phase is a step of it.
    pub fn has_sections_called(&self, noun: &str) -> bool {
        let layout = self.plan.layout;
        if is_one_of(noun, &["phase", "phases"]) {
            matches!(layout, Layout::SpecKit | Layout::OpenSpec | Layout::OneFile)
        } else if is_one_of(noun, &["task", "tasks"]) {
            !matches!(layout, Layout::SectionFiles | Layout::SpecKit)
        } else {
            true
        }
    }

    /// What an id such as `07`, `2.1`, `T001`, `WORK-3` or `audit#2` means.
    pub fn with_id(&self, written: &str) -> Option<Target> {
        let written = written.trim_start_matches(['#', '§']);
        if let Some((plan, key)) = written.split_once('#') {
            return Target::of_section(self.plan_called(plan)?, key);
        }
        // Items with no id of their own are numbered, so a number alone means a section.
        if written.parse::<u32>().is_err() {
            let items = self.items.iter().filter(|item| item.key == written);
            let nearest = items.min_by_key(|item| item.path != *self.path);
            if let Some(item) = nearest {
                return Some(Target::of_item(item));
            }
        }
        // Each of a plan's lists of tasks may count from 1.
        let number = written.split('.').next().unwrap_or(written);
        let mut own_sections = self.sections().filter(|section| section.path == *self.path);
        if self.plan.layout == Layout::OpenSpec
            && let Some(section) = own_sections.find(|one| one.aliases.iter().any(|a| a == number))
        {
            return Some(Target::whole(&section.id));
        }
        Target::of_section(self.plan, written)
    }

    /// What `01-04` or `T001-T005` covers. Of any other range, only the ends are known.
    pub fn in_range(&self, first: &str, last: &str) -> Vec<Target> {
        let only_the_ends = || {
            let ends = [first, last].into_iter();
            ends.filter_map(|end| self.with_id(end)).collect()
        };
        let Some((prefix, low)) = numbered(first) else {
            return only_the_ends();
        };
        let Some((_, high)) = numbered(last) else {
            return only_the_ends();
        };
        // A date looks like a range, and its ends name nothing.
        if self.with_id(first).is_none() {
            return Vec::new();
        }
        let covers = |key: &str| is_within(key, prefix, &(low..=high));
        let sections = self.sections().filter(|section| covers(&section.key));
        let mut targets: Vec<_> = sections.map(|one| Target::whole(&one.id)).collect();
        if !prefix.is_empty() {
            let items = self.items.iter().filter(|item| covers(&item.key));
            targets.extend(items.map(Target::of_item));
        }
        targets
    }

    /// The sections before the one with the id `id`.
    pub fn before(&self, id: &Name) -> Vec<Target> {
        let end = self.sections().position(|section| section.id == *id);
        let earlier = self.sections().take(end.unwrap_or(0));
        earlier.map(|section| Target::whole(&section.id)).collect()
    }

    /// The phases of spec-kit's user stories with these `numbers`.
    pub fn stories(&self, numbers: RangeInclusive<u32>) -> Vec<Target> {
        let is_meant = |section: &&Section| {
            let title = words(&section.title);
            let mut stories = (0..title.len()).filter_map(|start| story(&title[start..]));
            stories.any(|(own, _)| numbers.contains(&own))
        };
        let sections = self.sections().filter(is_meant);
        sections.map(|section| Target::whole(&section.id)).collect()
    }

    /// The one section whose title is `name`, or starts with it and goes on after a mark.
    pub fn titled(&self, name: &[&str]) -> Option<Target> {
        let first = name.first()?;
        let has_title = |section: &&Section| {
            if !section.title.contains(first) {
                return false;
            }
            let title = words(&section.title);
            let next = title.get(name.len());
            starts_with(&title, name) && next.is_none_or(|next| ["(", "—", ":", "&"].contains(next))
        };
        let mut found = self.sections().filter(has_title);
        let only = found.next()?;
        found.next().is_none().then(|| Target::whole(&only.id))
    }

    /// The plan with exactly this name or location.
    pub fn plan_called(&self, name: &str) -> Option<&'a Plan> {
        let name = name.trim_end_matches('/');
        let mut plans = self.index.plans.iter();
        plans.find(|plan| plan.name == name || plan.location == name)
    }

    fn sections(&self) -> std::slice::Iter<'a, Section> {
        self.plan.sections.iter()
    }
}

/// The number of the `User Story 2` or `US2` that `words` start with, and how many words it takes.
pub(super) fn story(words: &[&str]) -> Option<(u32, usize)> {
    if starts_with(words, &["user", "story"]) {
        return Some((words.get(2)?.parse().ok()?, 3));
    }
    let number = words.first()?.strip_prefix("US")?.trim_end_matches("'s");
    Some((number.parse().ok()?, 1))
}

/// The `T` and the 12 of `T012` or `T012a`.
fn numbered(key: &str) -> Option<(&str, u32)> {
    let (prefix, rest) = key.split_at(key.find(|c: char| c.is_ascii_digit())?);
    let number = rest.trim_end_matches(char::is_alphabetic).parse().ok()?;
    Some((prefix, number))
}

fn is_within(key: &str, prefix: &str, numbers: &RangeInclusive<u32>) -> bool {
    numbered(key).is_some_and(|(own, number)| own == prefix && numbers.contains(&number))
}
