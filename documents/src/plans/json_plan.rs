//! A folder with a `plan.json`, and Markdown bodies that it points at.

use std::collections::BTreeMap;

use graph::{DependencyKind, Name, Stage};

use super::draft::{Draft, SectionDraft, WrittenStatus};
use crate::{Data, Outline, Relation};
use graph::paths;

pub(super) fn read(draft: &mut Draft<'_>) {
    let Some((path, outline)) = draft.outlines.get_key_value(&draft.plan.path) else {
        return;
    };
    draft.describe(path, outline);
    let mut bodies = BTreeMap::new();
    for (key, entry) in entries(draft, path, &outline.data, "sections") {
        let body_ref = entry.get("body_ref").text();
        let body =
            body_ref.and_then(|body| paths::follow(&draft.plan.location, &body.replace('\\', "/")));
        let body = body.and_then(|body| draft.outlines.get_key_value(&*body));
        if let Some(written) = body_ref
            && body.is_none()
        {
            draft.add_problem(
                path,
                entry.line,
                format!("the body `{written}` is no Markdown file in a folder of plans"),
            );
        }
        let slug = entry.get("slug").text();
        let heading = body.and_then(|(_, body)| body.first_heading());
        let id = draft.add_section(SectionDraft {
            key,
            title: heading.or(slug).unwrap_or(key),
            status: entry.get("status").text().map(|text| WrittenStatus {
                text,
                path,
                line: entry.line,
            }),
            path: body.map_or(path, |(body_path, _)| body_path),
            lines: body.map_or(entry.line..=entry.line, |(_, body)| 1..=body.line_count),
            aliases: Vec::from_iter(slug.map(str::to_owned)),
            data: body.map(|(_, body)| &body.data),
        });
        bodies.entry(key).or_insert((id, body));
    }

    for (key, entry) in entries(draft, path, &outline.data, "work_items") {
        let written_section = entry.get("section_id").text();
        let home = written_section.and_then(|section| bodies.get(section));
        if let Some(section) = written_section
            && home.is_none()
        {
            draft.add_problem(
                path,
                entry.line,
                format!("`{key}` is in the section `{section}`, which is not there"),
            );
        }
        let body = home.and_then(|(_, body)| *body);
        let (text, place) = if let Some((body_path, body)) = body
            && let Some((text, line)) = task_with_id(body, key)
        {
            (text, (body_path, line))
        } else {
            (key, (path, entry.line))
        };
        let stage = match entry.get("status").text() {
            Some(status) => draft.read_status(status, path, entry.line).1,
            None => Stage::NotStarted,
        };
        let section = home.map_or(draft.plan.name.clone(), |(id, _)| id.clone());
        let id = draft.add_item(&section, key.to_owned(), text, stage, place);
        for (line, other) in entry.get("hint_needs").words() {
            let relation = Relation::to(other, DependencyKind::HintNeeds, line);
            draft.add_relation(&id, path, relation);
        }
    }
}

/// The text and line of the task in `body` that starts with `[id]`.
fn task_with_id<'o>(body: &'o Outline, id: &str) -> Option<(&'o str, u32)> {
    let marker = format!("[{id}]");
    body.tasks.iter().find_map(|task| {
        let text = task.text.strip_prefix(&marker)?;
        Some((text.trim(), task.line))
    })
}

/// The entries of a list, or of an object keyed by id, with their ids and in the order of `key`.
fn entries<'d>(
    draft: &mut Draft<'_>,
    path: &Name,
    plan: &'d Data,
    list: &str,
) -> Vec<(&'d str, &'d Data)> {
    let list_data = plan.get(list);
    let is_keyed = !list_data.entries().is_empty() && list_data.get("id").is_nothing();
    let listed: Vec<(Option<&str>, &Data)> = if is_keyed {
        let keyed = list_data.entries().iter();
        keyed.map(|(id, entry)| (Some(&**id), entry)).collect()
    } else {
        list_data
            .items()
            .iter()
            .map(|entry| (None, entry))
            .collect()
    };
    let mut entries = Vec::new();
    for (keyed_id, entry) in listed {
        let own_id = entry.get("id").text();
        match own_id.or(keyed_id).or(entry.get("slug").text()) {
            Some(id) => entries.push((id, entry)),
            None => draft.add_problem(
                path,
                entry.line,
                format!("an entry of `{list}` has no `id`, and is left out"),
            ),
        }
    }
    entries.sort_by_key(|(_, entry)| (entry.get("key").is_nothing(), entry.get("key").text()));
    entries
}
