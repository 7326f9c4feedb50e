//! A folder with a `plan.json`, and Markdown bodies that it points at.

use std::collections::BTreeMap;

use graph::{DependencyKind, Name, Stage};

use super::draft::{Draft, SectionDraft, first_heading};
use crate::{Data, Relation};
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
        if let (Some(written), None) = (body_ref, body) {
            draft.complain(
                path,
                entry.line,
                format!("the body `{written}` is no Markdown file in a folder of plans"),
            );
        }
        let slug = entry.get("slug").text();
        let heading = body.and_then(|(_, body)| first_heading(body));
        let id = draft.add_section(SectionDraft {
            key,
            title: heading.or(slug).unwrap_or(key),
            status: entry
                .get("status")
                .text()
                .map(|status| (status, path, entry.line)),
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
        if let (Some(section), None) = (written_section, home) {
            draft.complain(
                path,
                entry.line,
                format!("`{key}` is in the section `{section}`, which is not there"),
            );
        }
        let marker = format!("[{key}]");
        let body_line = home
            .and_then(|(_, body)| *body)
            .and_then(|(body_path, body)| {
                body.tasks.iter().find_map(|task| {
                    Some((
                        task.text.strip_prefix(&marker)?.trim(),
                        (body_path, task.line),
                    ))
                })
            });
        let (text, place) = body_line.unwrap_or((key, (path, entry.line)));
        let status = entry.get("status").text();
        let stage = status.map_or(Stage::NotStarted, |status| {
            draft.status(status, path, entry.line).1
        });
        let section = home.map_or(draft.plan.name.clone(), |(id, _)| id.clone());
        let id = draft.add_item(&section, key.to_owned(), text, stage, place);
        for (line, other) in entry.get("hint_needs").words() {
            let relation = Relation::to(other, DependencyKind::HintNeeds, line);
            draft.stated.push((id.clone(), path.clone(), relation));
        }
    }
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
    let listed: Vec<(Option<&str>, &Data)> = match is_keyed {
        true => list_data
            .entries()
            .iter()
            .map(|(id, entry)| (Some(&**id), entry))
            .collect(),
        false => list_data
            .items()
            .iter()
            .map(|entry| (None, entry))
            .collect(),
    };
    let mut entries = Vec::new();
    for (keyed_id, entry) in listed {
        match entry
            .get("id")
            .text()
            .or(keyed_id)
            .or(entry.get("slug").text())
        {
            Some(id) => entries.push((id, entry)),
            None => draft.complain(
                path,
                entry.line,
                format!("an entry of `{list}` has no `id`, and is left out"),
            ),
        }
    }
    entries.sort_by_key(|(_, entry)| (entry.get("key").is_nothing(), entry.get("key").text()));
    entries
}
