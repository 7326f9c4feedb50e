//! A folder with an `index.md` and a `section-NN-slug.md` for each section.

use graph::Section;

use super::draft::{Draft, SectionDraft, WrittenStatus};
use graph::paths;

/// Whether `file`, a name in lower case, is that of a section.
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
        let stated_title = data.get("title").text();
        let status = data.get("status");
        sections.push(SectionDraft {
            key: data.get("section").text().unwrap_or(number),
            title: stated_title.or(outline.first_heading()).unwrap_or(slug),
            status: status.text().map(|text| WrittenStatus {
                text,
                path,
                line: status.line,
            }),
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
    // Numbered sections come first, in the order of their numbers.
    sections.sort_by_cached_key(|section| {
        let key = Section::folded_key(section.key);
        let digits = key.len() - key.trim_start_matches(|c: char| c.is_ascii_digit()).len();
        (digits == 0, digits, key)
    });
    for section in sections {
        let path = section.path;
        let lines = section.lines.clone();
        let id = draft.add_section(section);
        draft.add_checkboxes(&id, path, &lines);
    }
}
