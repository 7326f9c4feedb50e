//! A folder with an `index.md` and a `section-NN-slug.md` for each section.

use graph::Section;

use super::draft::{Draft, SectionDraft, first_heading};
use graph::paths;

/// `file` is a name in lower case.
pub(super) fn is_section_file(file: &str) -> bool {
    file.starts_with("section-") || file.starts_with("section_")
}

pub(super) fn read(draft: &mut Draft<'_>) {
    let mut documents = draft.documents();
    documents.retain(|(path, _)| paths::folder_of(path) == draft.plan.location);
    let named = |name: &str| {
        documents
            .iter()
            .find(|(path, _)| paths::file_name(path).eq_ignore_ascii_case(name))
    };
    if let Some((path, outline)) = named("index.md").or(named("00-overview.md")) {
        draft.describe(path, outline);
    }

    let mut sections = Vec::new();
    for (path, outline) in documents {
        let stem = paths::without_extension(paths::file_name(path));
        if !is_section_file(&stem.to_lowercase()) {
            for task in &outline.tasks {
                draft.add_if_bug(&draft.plan.name.clone(), path, task);
            }
            continue;
        }
        let rest = stem.get("section-".len()..).unwrap_or_default();
        let (number, slug) = rest.split_once(['-', '_']).unwrap_or((rest, rest));
        let data = &outline.data;
        let subsections = data
            .get("sections")
            .items()
            .iter()
            .filter_map(|part| part.get("id").text());
        sections.push(SectionDraft {
            key: data.get("section").text().unwrap_or(number),
            title: data
                .get("title")
                .text()
                .or(first_heading(outline))
                .unwrap_or(slug),
            status: data
                .get("status")
                .text()
                .map(|status| (status, path, data.get("status").line)),
            path,
            lines: 1..=outline.line_count,
            aliases: [stem, number, slug]
                .into_iter()
                .chain(subsections)
                .map(str::to_owned)
                .collect(),
            data: Some(data),
        });
    }
    sections.sort_by_cached_key(|section| {
        let key = Section::folded_key(section.key);
        let digits = key.len() - key.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        (digits == 0, digits, key)
    });
    for section in sections {
        let (path, lines) = (section.path, section.lines.clone());
        let id = draft.add_section(section);
        draft.add_checkboxes(&id, path, &lines);
    }
}
