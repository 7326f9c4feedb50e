//! A folder of files that are each wrapped in `{% work %}`, `{% spec %}` or `{% bug %}`.
//!
//! Each is a section, because each has a status, dependencies and a text of its own.

use graph::Stage;

use super::draft::{Draft, SectionDraft, WrittenStatus};
use super::labels::BugLabel;
use graph::paths;

pub(super) fn read(draft: &mut Draft<'_>) {
    for (path, outline) in draft.documents() {
        let stem = paths::without_extension(paths::file_name(path));
        let folder = paths::file_name(paths::folder_of(path));
        let tag = outline.wrapper.as_ref();
        // The file `WORK-1-slug.md` has the id `WORK-1`.
        let id_in_name = stem
            .match_indices('-')
            .nth(1)
            .map_or(stem, |(end, _)| &stem[..end]);
        let key = tag
            .and_then(|tag| tag.get("id").or(tag.get("name")))
            .unwrap_or(id_in_name);
        match tag.map(|tag| &*tag.name) {
            Some("work" | "spec" | "bug") => {}
            Some(_) => {
                draft.outside_ids.push(key.to_owned());
                continue;
            }
            None if matches!(folder, "work" | "specs" | "bugs")
                && key.ends_with(char::is_numeric) =>
            {
                draft.add_problem(
                    path,
                    1,
                    "it has no `{% work %}`, `{% spec %}` or `{% bug %}` tag, so no status"
                        .to_owned(),
                );
            }
            None => continue,
        }
        let title = outline.first_heading().unwrap_or(stem);
        let lines = 1..=outline.line_count;
        let id = draft.add_section(SectionDraft {
            key,
            title,
            status: tag.and_then(|tag| {
                Some(WrittenStatus {
                    text: tag.get("status")?,
                    path,
                    line: tag.line,
                })
            }),
            path,
            lines: lines.clone(),
            aliases: vec![stem.to_owned()],
            data: Some(&outline.data),
        });
        draft.add_checkboxes(&id, path, &lines);
        if let Some(tag) = tag
            && tag.name == "bug"
        {
            let stage = draft
                .plan
                .sections
                .last()
                .map_or(Stage::NotStarted, |section| section.stage);
            let severity = tag.get("severity").unwrap_or_default();
            let label = BugLabel {
                key,
                severity,
                title,
            };
            draft.add_bug(&id, label, stage, (path, tag.line));
        }
    }
}
