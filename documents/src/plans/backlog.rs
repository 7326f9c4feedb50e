//! Backlog.md: a file for each task, with its id, status and dependencies in the front matter.

use graph::{DependencyKind, paths};

use super::draft::{Draft, SectionDraft};
use super::tool::is_backlog_task;
use super::tracker::{self, Child};
use crate::Relation;

pub(super) fn read(draft: &mut Draft<'_>) {
    let mut tasks = Vec::new();
    for (path, outline) in draft.documents() {
        let stem = paths::without_extension(paths::file_name(path));
        let (id_in_name, title_in_name) = stem.split_once(" - ").unwrap_or((stem, stem));
        let key = outline.data.get("id").text().unwrap_or(id_in_name);
        if is_backlog_task(&draft.plan.location, path) {
            tasks.push((path, outline, key, title_in_name));
        } else {
            // A task may still list a draft or an archived task, even by the default prefix.
            draft.outside_ids.push(key.to_owned());
            draft.outside_ids.push(key.to_lowercase());
            draft.outside_ids.push(format!("task-{}", number_of(key)));
        }
    }
    tasks.sort_by_cached_key(|(_, outline, key, _)| {
        let parts = number_of(key).split('.');
        let numbers: Vec<_> = parts.map(|part| part.parse::<u32>().ok()).collect();
        (tracker::priority(&outline.data), numbers)
    });

    let mut children = Vec::new();
    for (path, outline, key, title_in_name) in tasks {
        let data = &outline.data;
        if data.is_nothing() && outline.problems.is_empty() {
            let message = "it has no front matter, so its checkboxes decide its status";
            draft.add_problem(path, 1, message.to_owned());
        }
        let lines = 1..=outline.line_count;
        let id = draft.add_section(SectionDraft {
            key,
            title: data.get("title").text().unwrap_or(title_in_name),
            status: tracker::status(data, path),
            path,
            lines: lines.clone(),
            aliases: vec![number_of(key).to_owned()],
            data: Some(data),
        });
        draft.add_checkboxes(&id, path, &lines);
        for (line, other) in data.get("dependencies").words() {
            let relation = Relation::to(other, DependencyKind::DependsOn, line);
            draft.add_relation(&id, path, relation);
        }
        let parent = data.get("parent_task_id");
        if let Some(written) = parent.text() {
            children.push(Child {
                id,
                parent: written,
                path,
                line: parent.line,
            });
        }
    }
    tracker::nest(draft, &children);
}

/// The `4.1` of `task-4.1`. The prefix is a setting, and older references keep the old one.
fn number_of(id: &str) -> &str {
    id.rsplit('-').next().unwrap_or(id)
}
