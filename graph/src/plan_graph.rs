//! The reads of plans and documents that every store answers.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    Dependency, DependencyKind, Document, DocumentEdge, DocumentLinks, Mention, Name, Plan, Result,
    Section, Stage, WorkItem,
};

/// The part of the plan graph that one document owns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DocumentGraph {
    /// The document.
    pub document: Document,
    /// What it points at.
    pub links: DocumentLinks,
}

/// One consistent state of a plan graph. As in [`crate::CodeGraph`], reads take batches.
pub trait PlanGraph {
    /// Every plan, sorted by name.
    fn plans(&self) -> Result<Vec<Plan>>;

    /// The work items of the plan with this name, in order.
    fn work_items(&self, plan: &str) -> Result<Vec<WorkItem>>;

    /// Every document, sorted by path.
    fn documents(&self) -> Result<Vec<Document>>;

    /// The mentions in the documents at `paths`, which are sorted, by document and in order.
    fn mentions_in(&self, paths: &[Name]) -> Result<Vec<Mention>>;

    /// The mentions of the files at `paths` and of their symbols, by document and in order.
    fn mentions_of(&self, paths: &[Name]) -> Result<Vec<Mention>>;

    /// The edges into the files at `targets`, or all edges, sorted by referrer and target.
    fn document_edges(&self, targets: Option<&[Name]>) -> Result<Vec<DocumentEdge>>;

    /// All that each document owns, sorted by path.
    fn document_graphs(&self) -> Result<Vec<DocumentGraph>>;
}

/// Where in a plan something is.
#[derive(Clone, Copy, Debug)]
pub struct Place<'a> {
    /// The plan.
    pub plan: &'a Plan,
    /// The section, unless it is the plan as a whole.
    pub section: Option<&'a Section>,
}

impl<'a> Place<'a> {
    /// The section's id, else the plan's name.
    pub fn id(&self) -> &'a Name {
        self.section.map_or(&self.plan.name, |section| &section.id)
    }

    /// Its title.
    pub fn title(&self) -> &str {
        self.section
            .map_or(&self.plan.title, |section| &section.title)
    }

    /// Its status.
    pub fn status(&self) -> &str {
        self.section
            .map_or(&self.plan.status, |section| &section.status)
    }

    /// What that comes down to.
    pub fn stage(&self) -> Stage {
        self.section
            .map_or(self.plan.stage, |section| section.stage)
    }

    /// Whether work remains there.
    pub fn is_open(&self) -> bool {
        self.stage().is_open()
    }

    /// Its file and first line.
    pub fn position(&self) -> (&Name, u32) {
        self.section.map_or((&self.plan.path, 1), |section| {
            (&section.path, section.line)
        })
    }
}

/// Finds the parts of some plans by id or by position.
#[derive(Debug)]
pub struct PlanIndex<'a> {
    /// The plans.
    pub plans: &'a [Plan],
    by_id: BTreeMap<&'a str, Place<'a>>,
    by_path: BTreeMap<&'a str, Vec<Place<'a>>>,
    /// What each plan or section depends on, by its id.
    blockers: BTreeMap<&'a str, Vec<&'a Name>>,
}

impl<'a> PlanIndex<'a> {
    /// Indexes `plans`.
    pub fn new(plans: &'a [Plan]) -> Self {
        let mut by_id = BTreeMap::new();
        let mut by_path = BTreeMap::<_, Vec<_>>::new();
        for plan in plans {
            let whole = Place {
                plan,
                section: None,
            };
            by_id.insert(&*plan.name, whole);
            for section in &plan.sections {
                let place = Place {
                    plan,
                    section: Some(section),
                };
                by_id.insert(&*section.id, place);
                by_path.entry(&*section.path).or_default().push(place);
            }
            for path in &plan.documents {
                by_path.entry(&**path).or_default().push(whole);
            }
        }
        let mut index = Self {
            plans,
            by_id,
            by_path,
            blockers: BTreeMap::new(),
        };
        for dependency in index.blocking() {
            let blockers = index.blockers.entry(&dependency.from).or_default();
            blockers.push(&dependency.to);
        }
        index
    }

    /// The ids of all that the plan or section `id` depends on directly, finished or not.
    pub fn blockers_of(&self, id: &str) -> &[&'a Name] {
        self.blockers.get(id).map_or(&[], Vec::as_slice)
    }

    /// The plan or section with exactly this id.
    pub fn get(&self, id: &str) -> Option<Place<'a>> {
        self.by_id.get(id).copied()
    }

    /// The section that spans `line` of the file at `path`, else the plan that has the file.
    pub fn at(&self, path: &str, line: u32) -> Option<Place<'a>> {
        let spans = |section: &Section| (section.line..=section.end_line).contains(&line);
        // One file may hold several plans, so all their sections come before any whole plan.
        let mut places = self.by_path.get(path)?.iter().copied();
        let in_section = places
            .clone()
            .find(|place| place.section.is_some_and(spans));
        in_section.or_else(|| places.find(|place| place.section.is_none()))
    }

    /// The plans that `text` names: by name, by a name they give themselves, or by a path.
    pub fn plans_named(&self, text: &str) -> Vec<&'a Plan> {
        let path = text.trim_end_matches('/');
        let mut found = self
            .plans_where(|plan| plan.name == path || plan.location == path || plan.path == path);
        if found.is_empty() {
            found = self.plans_where(|plan| plan.is_called(text));
        }
        if found.is_empty() {
            let last_parts = format!("/{path}");
            found = self.plans_where(|plan| plan.location.ends_with(&last_parts));
        }
        found
    }

    fn plans_where(&self, keep: impl Fn(&Plan) -> bool) -> Vec<&'a Plan> {
        self.plans.iter().filter(|plan| keep(plan)).collect()
    }

    /// Every dependency that blocks, each pair once.
    pub fn blocking(&self) -> Vec<&'a Dependency> {
        let mut blocking = Vec::new();
        let mut seen = BTreeSet::new();
        for dependency in self.plans.iter().flat_map(|plan| &plan.dependencies) {
            let blocks = dependency.kind == DependencyKind::DependsOn;
            if blocks && seen.insert((&dependency.from, &dependency.to)) {
                blocking.push(dependency);
            }
        }
        blocking
    }
}

impl Plan {
    /// Whether `text` is its name, its title or one of its aliases, whatever the case.
    fn is_called(&self, text: &str) -> bool {
        self.name.eq_ignore_ascii_case(text)
            || self.title.eq_ignore_ascii_case(text)
            || self
                .aliases
                .iter()
                .any(|alias| alias.eq_ignore_ascii_case(text))
    }

    /// The section that `key` names: by its id however it is padded, its slug, the id of one of
    /// its subsections, or its file.
    pub fn section_named(&self, key: &str) -> Option<&Section> {
        let wanted = Section::folded_key(key);
        let with_key = |wanted: &str| {
            self.sections
                .iter()
                .find(|section| Section::folded_key(&section.key) == wanted)
        };
        let has_alias = |section: &&Section| {
            section
                .aliases
                .iter()
                .any(|alias| Section::folded_key(alias) == wanted)
        };
        let is_in_own_file = |section: &&Section| {
            let is_named = section.path == key || section.path.ends_with(&format!("/{key}"));
            is_named && section.path != self.path
        };
        let with_exact_key = self.sections.iter().find(|section| section.key == key);
        with_exact_key
            .or_else(|| with_key(&wanted))
            .or_else(|| self.sections.iter().find(has_alias))
            .or_else(|| self.sections.iter().find(is_in_own_file))
            .or_else(|| {
                let (outer_key, _) = wanted.split_once('.')?;
                with_key(outer_key)
            })
    }
}

impl Section {
    /// `key` without what differs between spellings of one id: `Section 07a` and `7A` fold alike.
    pub fn folded_key(key: &str) -> String {
        let key = key.trim().to_lowercase();
        let words = ["section", "phase", "task", "§"];
        let rest = words.iter().find_map(|word| key.strip_prefix(word));
        let rest = rest.map(|rest| rest.trim_start_matches([' ', '-', '_']));
        let key = rest
            .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
            .unwrap_or(&key);
        let mut folded = String::new();
        let mut characters = key.chars().peekable();
        while let Some(character) = characters.next() {
            let is_padding = character == '0'
                && !folded.ends_with(|before: char| before.is_ascii_alphanumeric())
                && characters.peek().is_some_and(char::is_ascii_digit);
            if !is_padding {
                folded.push(character);
            }
        }
        folded
    }
}
