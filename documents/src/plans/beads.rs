//! beads' `issues.jsonl`. Each line is an issue, and each issue a section.

use graph::{DependencyKind, Name};

use super::draft::{Draft, SectionDraft};
use super::labels::BugLabel;
use super::tracker::{self, Child};
use crate::{Data, Relation};

pub(super) fn read(draft: &mut Draft<'_>) {
    let Some((path, outline)) = draft.outlines.get_key_value(&draft.plan.path) else {
        return;
    };
    let mut issues: Vec<_> = outline.data.items().iter().collect();
    issues.sort_by_cached_key(|issue| tracker::priority(issue));
    let mut children = Vec::new();
    for issue in issues {
        // An export has other records too, such as memories.
        if issue
            .get("_type")
            .text()
            .is_some_and(|kind| kind != "issue")
        {
            continue;
        }
        let line = issue.line;
        let Some(key) = issue.get("id").text() else {
            let message = "an issue has no `id`, and is left out";
            draft.add_problem(path, line, message.to_owned());
            continue;
        };
        if issue.get("status").text() == Some("tombstone") {
            // It was deleted, and others may still list it.
            draft.outside_ids.push(key.to_owned());
            continue;
        }
        let title = issue.get("title").text().unwrap_or(key);
        let id = draft.add_section(SectionDraft {
            key,
            title,
            status: tracker::status(issue, path),
            path,
            lines: line..=line,
            aliases: Vec::new(),
            data: None,
        });
        draft.set_goal(issue.get("description"), issue.get("acceptance_criteria"));
        draft.add_checkboxes(&id, path, &(line..=line));
        if issue.get("issue_type").text() == Some("bug")
            && let Some(section) = draft.plan.sections.last()
        {
            let label = BugLabel {
                key,
                severity: &format!("p{}", tracker::priority(issue)),
                title,
            };
            draft.add_bug(&id, label, section.stage, (path, line));
        }
        children.extend(add_dependencies(draft, &id, path, issue));
    }
    tracker::nest(draft, &children);
}

/// Adds the dependencies of `issue`, and returns its links to parents.
fn add_dependencies<'a>(
    draft: &mut Draft<'_>,
    id: &Name,
    path: &'a Name,
    issue: &'a Data,
) -> Vec<Child<'a>> {
    let line = issue.line;
    let mut links = Vec::new();
    for dependency in issue.get("dependencies").items() {
        let Some(other) = dependency.get("depends_on_id").text() else {
            let message = "a dependency has no `depends_on_id`, and is left out";
            draft.add_problem(path, line, message.to_owned());
            continue;
        };
        match dependency.get("type").text() {
            // That is in another project, whose state we can't see.
            _ if other.starts_with("external:") => {}
            None | Some("blocks" | "conditional-blocks" | "waits-for") => {
                let relation = Relation::to(other, DependencyKind::DependsOn, line);
                draft.add_relation(id, path, relation);
            }
            Some("parent-child") => links.push(Child {
                id: id.clone(),
                parent: other,
                path,
                line,
            }),
            Some(_) => {}
        }
    }
    links
}
