//! A plan being read, with what all layouts do alike.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use graph::{Bug, DependencyKind, Name, Plan, Problem, Section, Stage, WorkItem};

use super::labels::{BugLabel, bug_label, task_label};
use super::located::Located;
use super::{Outlines, status};
use crate::Outline;
use crate::lines::shortened;
use crate::{Data, Relation, Task};

/// A dependency as written, and who states it.
pub(super) struct Stated {
    /// The id of the plan, section or work item that states it.
    pub owner: Name,
    pub path: Name,
    pub relation: Relation,
}

/// A status as written, and where.
pub(super) struct WrittenStatus<'a> {
    pub text: &'a str,
    pub path: &'a Name,
    pub line: u32,
}

pub(super) struct Draft<'a> {
    pub plan: Plan,
    pub items: Vec<WorkItem>,
    pub stated: Vec<Stated>,
    /// Dependencies that follow from the layout, such as that of a task on its subtasks.
    pub implied: Vec<Stated>,
    /// The ids of things that can be referred to and are no part of the plan, such as decisions.
    pub outside_ids: Vec<String>,
    pub outlines: &'a Outlines,
    times_used: BTreeMap<String, u32>,
    has_status: bool,
}

/// A section as its layout finds it.
pub(super) struct SectionDraft<'a> {
    pub key: &'a str,
    pub title: &'a str,
    pub status: Option<WrittenStatus<'a>>,
    pub path: &'a Name,
    pub lines: RangeInclusive<u32>,
    pub aliases: Vec<String>,
    /// The front matter of a file that holds only this section.
    pub data: Option<&'a Data>,
}

impl<'a> Draft<'a> {
    pub fn new(
        name: Name,
        located: &Located,
        documents: Vec<Name>,
        outlines: &'a Outlines,
    ) -> Self {
        let mut problems = Vec::new();
        for path in &documents {
            let own = outlines
                .get(path)
                .into_iter()
                .flat_map(|outline| &outline.problems);
            problems.extend(own.map(|(line, message)| Problem {
                path: path.clone(),
                line: *line,
                message: message.clone(),
            }));
        }
        Self {
            plan: Plan {
                title: name.to_string(),
                name,
                aliases: Vec::new(),
                layout: located.layout,
                status: String::new(),
                stage: Stage::NotStarted,
                location: located.location.clone(),
                path: located.path.clone(),
                documents,
                sections: Vec::new(),
                bugs: Vec::new(),
                dependencies: Vec::new(),
                problems,
            },
            items: Vec::new(),
            stated: Vec::new(),
            implied: Vec::new(),
            outside_ids: Vec::new(),
            outlines,
            times_used: BTreeMap::new(),
            has_status: false,
        }
    }

    /// The plan's documents with their outlines.
    pub fn documents(&self) -> Vec<(&'a Name, &'a Outline)> {
        self.plan
            .documents
            .iter()
            .filter_map(|path| self.outlines.get_key_value(path))
            .collect()
    }

    pub fn add_problem(&mut self, path: &Name, line: u32, message: String) {
        self.plan.problems.push(Problem {
            path: path.clone(),
            line: line.max(1),
            message,
        });
    }

    /// Reads a status. One that we don't know is kept, and counts as in progress.
    pub fn read_status(&mut self, written: &str, path: &Name, line: u32) -> (String, Stage) {
        let (status, stage) = status::read(written);
        if stage.is_none() {
            self.add_problem(
                path,
                line,
                format!("the status `{written}` is not known, and counts as in progress"),
            );
        }
        (status, stage.unwrap_or(Stage::InProgress))
    }

    /// Takes the plan's title, names and status from its main file.
    pub fn describe(&mut self, path: &Name, outline: &Outline) {
        let data = &outline.data;
        let stated_title = ["full_name", "title", "name"]
            .into_iter()
            .find_map(|key| data.get(key).text());
        if let Some(title) = stated_title.or(outline.first_heading()) {
            title.clone_into(&mut self.plan.title);
        }
        let names = ["name", "plan_id"]
            .into_iter()
            .filter_map(|key| data.get(key).text());
        self.plan.aliases = names.map(str::to_owned).collect();
        self.plan.path = path.clone();
        if let Some(written) = data.get("status").text() {
            (self.plan.status, self.plan.stage) =
                self.read_status(written, path, data.get("status").line);
            self.has_status = true;
        }
        self.add_listed_dependencies(&self.plan.name.clone(), path, data);
    }

    /// `id`, numbered if the plan has used it before, and whether it has.
    fn unique_id(&mut self, id: String) -> (Name, bool) {
        let times = self.times_used.entry(id.clone()).or_default();
        *times += 1;
        match *times {
            1 => (id.into(), false),
            times => (format!("{id}~{times}").into(), true),
        }
    }

    /// Adds a section with the bugs and dependencies in its lines, and returns its id.
    pub fn add_section(&mut self, draft: SectionDraft<'_>) -> Name {
        let (id, is_repeat) = self.unique_id(format!("{}#{}", self.plan.name, draft.key));
        let path = draft.path;
        let line = *draft.lines.start();
        if is_repeat {
            self.add_problem(
                path,
                line,
                format!(
                    "another section has the id `{}`, so this one is {id}",
                    draft.key
                ),
            );
        }
        let (status, stage) = match draft.status {
            Some(written) => self.read_status(written.text, written.path, written.line),
            None => (String::new(), Stage::NotStarted),
        };
        let mut section = Section {
            key: id[self.plan.name.len() + 1..].to_owned(),
            id: id.clone(),
            aliases: draft.aliases,
            title: draft.title.to_owned(),
            status,
            stage,
            goal: String::new(),
            success_criteria: Vec::new(),
            path: path.clone(),
            line,
            end_line: *draft.lines.end(),
            item_count: 0,
            open_items: 0,
        };
        if let Some(outline) = self.outlines.get(path) {
            if let Some((_, goal)) = within(&outline.goals, |(line, _)| *line, &draft.lines).first()
            {
                section.goal.clone_from(goal);
            }
            for task in within(&outline.tasks, |task| task.line, &draft.lines) {
                self.add_if_bug(&id, path, task);
            }
            for relation in &outline.relations {
                if draft.lines.contains(&relation.line) {
                    self.add_relation(&id, path, relation.clone());
                }
            }
        }
        if let Some(data) = draft.data {
            if let Some(goal) = data.get("goal").text() {
                goal.clone_into(&mut section.goal);
            }
            let criteria = data
                .get("success_criteria")
                .items()
                .iter()
                .filter_map(Data::text);
            section.success_criteria = criteria.map(str::to_owned).collect();
            self.add_listed_dependencies(&id, path, data);
        }
        self.plan.sections.push(section);
        id
    }

    pub fn add_relation(&mut self, owner: &Name, path: &Name, relation: Relation) {
        self.stated.push(Stated {
            owner: owner.clone(),
            path: path.clone(),
            relation,
        });
    }

    /// Adds a dependency that nobody wrote as one, and so may neither warn nor close a cycle.
    pub fn imply(&mut self, owner: &Name, path: &Name, relation: Relation) {
        self.implied.push(Stated {
            owner: owner.clone(),
            path: path.clone(),
            relation,
        });
    }

    /// Gives the section that was added last a goal and criteria, from a tracker's texts.
    pub fn set_goal(&mut self, description: &Data, criteria: &Data) {
        let Some(section) = self.plan.sections.last_mut() else {
            return;
        };
        let paragraphs = |text: &Data| -> Vec<String> {
            let lines = text.text().unwrap_or_default().lines();
            let prose = lines.filter(|line| !line.trim().is_empty() && !line.starts_with('#'));
            prose.map(shortened).collect()
        };
        section.goal = paragraphs(description)
            .into_iter()
            .next()
            .unwrap_or_default();
        section.success_criteria = paragraphs(criteria);
    }

    /// Adds what `depends_on` lists in the front matter `data`.
    fn add_listed_dependencies(&mut self, owner: &Name, path: &Name, data: &Data) {
        let listed = data.get("depends_on");
        for item in listed.items() {
            if item.text().is_none() && !item.is_nothing() {
                let message = "`depends_on` holds something that is no id".to_owned();
                self.add_problem(path, item.line, message);
            }
        }
        for (line, other) in listed.words() {
            let relation = Relation::to(other, DependencyKind::DependsOn, line);
            self.add_relation(owner, path, relation);
        }
    }

    /// Adds the checkboxes in `lines` of the file at `path`, other than bugs, as work items.
    pub fn add_checkboxes(&mut self, section: &Name, path: &Name, lines: &RangeInclusive<u32>) {
        let Some(outline) = self.outlines.get(path) else {
            return;
        };
        let mut number = 0;
        for task in within(&outline.tasks, |task| task.line, lines) {
            let Some(stage) = task.stage else {
                continue;
            };
            if bug_label(&task.text).is_some() {
                continue;
            }
            number += 1;
            let key = match task_label(&task.text) {
                Some((label, _)) => label.to_owned(),
                None => number.to_string(),
            };
            self.add_item(section, key, &task.text, stage, (path, task.line));
        }
    }

    pub fn add_item(
        &mut self,
        section: &Name,
        key: String,
        text: &str,
        stage: Stage,
        (path, line): (&Name, u32),
    ) -> Name {
        let (id, _) = self.unique_id(format!("{section}/{key}"));
        self.items.push(WorkItem {
            id: id.clone(),
            key,
            section: section.clone(),
            text: text.to_owned(),
            stage,
            path: path.clone(),
            line,
        });
        id
    }

    pub fn add_if_bug(&mut self, section: &Name, path: &Name, task: &Task) {
        if let Some(stage) = task.stage
            && let Some(label) = bug_label(&task.text)
        {
            self.add_bug(section, label, stage, (path, task.line));
        }
    }

    pub fn add_bug(
        &mut self,
        section: &Name,
        label: BugLabel<'_>,
        stage: Stage,
        (path, line): (&Name, u32),
    ) {
        let BugLabel {
            key,
            severity,
            title,
        } = label;
        let (id, _) = self.unique_id(format!("{}!{key}", self.plan.name));
        self.plan.bugs.push(Bug {
            id,
            key: key.to_owned(),
            section: section.clone(),
            title: title.replace("**", ""),
            severity: severity.to_lowercase(),
            is_open: stage.is_open(),
            path: path.clone(),
            line,
        });
    }

    /// Orders and counts the items, and works out the statuses that nobody wrote.
    pub fn finish(&mut self, is_archived: bool) {
        let order: BTreeMap<_, _> = self
            .plan
            .sections
            .iter()
            .enumerate()
            .map(|(position, section)| (&section.id, position))
            .collect();
        self.items
            .sort_by_key(|item| order.get(&item.section).copied().unwrap_or(usize::MAX));
        let mut stages = BTreeMap::<&Name, Vec<Stage>>::new();
        for item in &self.items {
            stages.entry(&item.section).or_default().push(item.stage);
        }
        for section in &mut self.plan.sections {
            let own = stages.remove(&section.id).unwrap_or_default();
            section.item_count = own.len() as u32;
            section.open_items = own.iter().filter(|stage| stage.is_open()).count() as u32;
            if section.status.is_empty() {
                section.stage = status::overall(own.into_iter());
                section.status = section.stage.name().to_owned();
            }
        }
        if !self.has_status {
            let sections = self.plan.sections.iter().map(|section| section.stage);
            self.plan.stage = status::overall(sections.chain(stages.into_values().flatten()));
        }
        if is_archived && self.plan.stage.is_open() {
            self.plan.stage = Stage::Complete;
        }
        if !self.has_status {
            self.plan.status = self.plan.stage.name().to_owned();
        }
    }
}

/// The part of `sorted` that lies in `lines`.
fn within<'t, T>(
    sorted: &'t [T],
    line_of: impl Fn(&T) -> u32,
    lines: &RangeInclusive<u32>,
) -> &'t [T] {
    let rest = &sorted[sorted.partition_point(|item| line_of(item) < *lines.start())..];
    &rest[..rest.partition_point(|item| line_of(item) <= *lines.end())]
}
