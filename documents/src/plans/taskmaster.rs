//! Taskmaster's `tasks.json`. Each tag is a plan, a task is a section, and a subtask is a work item.

use graph::{DependencyKind, Name, Stage};

use super::draft::{Draft, SectionDraft};
use super::tracker;
use crate::{Data, Outline, Relation};

/// The tag that is in use until another is made. A file from before tags has only this one.
pub(super) const DEFAULT_TAG: &str = "master";

/// Each tag in the file, with the object that holds its `tasks`.
pub(super) fn tags(file: &Data) -> Vec<(&str, &Data)> {
    if file.get("tasks").is_list() {
        return vec![(DEFAULT_TAG, file)];
    }
    let entries = file.entries().iter();
    let tags = entries.filter(|(_, tag)| tag.get("tasks").is_list());
    tags.map(|(name, tag)| (&**name, tag)).collect()
}

/// Whether the file at `path` is Taskmaster's. Outside its own folder, other tools use the name too.
pub(super) fn is_own(path: &str, outline: &Outline) -> bool {
    let is_task = |task: &Data| {
        ["id", "title"]
            .iter()
            .all(|key| !task.get(key).is_nothing())
    };
    let tags = tags(&outline.data);
    let mut tasks = tags.iter().flat_map(|(_, tag)| tag.get("tasks").items());
    let mut problems = outline.problems.iter();
    path.ends_with(".taskmaster/tasks/tasks.json")
        || tasks.any(is_task)
        || problems.any(|(_, problem)| problem.starts_with("bad JSON"))
}

pub(super) fn read(draft: &mut Draft<'_>, tag: &str) {
    let Some((path, outline)) = draft.outlines.get_key_value(&draft.plan.path) else {
        return;
    };
    let mut tags = tags(&outline.data).into_iter();
    let Some((_, list)) = tags.find(|(name, _)| *name == tag) else {
        if !outline.data.entries().is_empty() {
            let message = "it has no list of `tasks`, at its top or in a tag";
            draft.add_problem(path, 1, message.to_owned());
        }
        return;
    };
    draft.plan.aliases.push(tag.to_owned());
    let mut tasks: Vec<_> = list.get("tasks").items().iter().collect();
    tasks.sort_by_cached_key(|task| tracker::priority(task));
    for task in tasks {
        let Some(key) = task.get("id").text() else {
            let message = "a task has no `id`, and is left out";
            draft.add_problem(path, task.line, message.to_owned());
            continue;
        };
        let id = draft.add_section(SectionDraft {
            key,
            title: task.get("title").text().unwrap_or(key),
            status: tracker::status(task, path),
            path,
            lines: task.line..=task.last_line(),
            aliases: Vec::new(),
            data: None,
        });
        draft.set_goal(task.get("description"), task.get("testStrategy"));
        for (line, other) in task.get("dependencies").words() {
            let relation = Relation::to(other, DependencyKind::DependsOn, line);
            draft.add_relation(&id, path, relation);
        }
        add_subtasks(draft, &id, path, task);
    }
}

fn add_subtasks(draft: &mut Draft<'_>, section: &Name, path: &Name, task: &Data) {
    let task_key = task.get("id").text().unwrap_or_default();
    let subtasks = task.get("subtasks").items();
    for (position, subtask) in (1..).zip(subtasks) {
        let key = match subtask.get("id").text() {
            Some(id) if id.contains('.') => id.to_owned(),
            Some(id) => format!("{task_key}.{id}"),
            None => format!("{task_key}.{position}"),
        };
        let stage = match tracker::status(subtask, path) {
            Some(status) => draft.read_status(status.text, path, status.line).1,
            None => Stage::NotStarted,
        };
        let title = subtask.get("title");
        let text = title.text().or(subtask.text()).unwrap_or_default();
        let line = title.line.max(subtask.line);
        draft.add_item(section, key, text, stage, (path, line));
        for (line, other) in subtask.get("dependencies").words() {
            // A number alone means the subtask beside this one, if there is such a one.
            let is_sibling = subtasks
                .iter()
                .any(|one| one.get("id").text() == Some(other));
            if stage.is_open() && !is_sibling {
                let relation = Relation::to(other, DependencyKind::DependsOn, line);
                draft.imply(section, path, relation);
            }
        }
    }
}
