//! Says what an answer about an area's structure may lack.

use std::collections::BTreeSet;

use extract::Cap;
use graph::{CodeGraph, Name};
use heal::GapKind;

use super::area::Area;
use super::links::needs_imports;
use crate::code::Reader;
use crate::failure::Result;
use crate::text::counted;

/// Hitting one of these can lose an import.
const CAPS_ON_IMPORTS: [Cap; 4] = [
    Cap::ImportedFiles,
    Cap::SearchFolders,
    Cap::ModuleDepth,
    Cap::ParserSteps,
];
const IMPORT_WORDS: [&str; 3] = ["import", "require", "include"];

/// Notes the gaps of an answer about `area` that rests on the imports of `files`, which are sorted.
pub(crate) fn note_gaps(code: &Reader<'_>, area: &Area<'_>, files: &[usize]) -> Result<()> {
    let store = code.store()?;
    note_unread_languages(code, area);

    let mut skipped = store.skipped_files()?;
    if code.view.local().is_some() {
        skipped = code.view.skipped_files()?;
        code.note_missing_files()?;
    }
    skipped.retain(|(path, size)| {
        size.is_some() && area.holds(path) && extract::language_name(path).is_some()
    });
    if let Some((first, _)) = skipped.first() {
        let hint = format!(
            "this leaves out {} too large or binary, such as {first}; `status` lists them",
            counted(skipped.len(), "file")
        );
        code.note_gap(GapKind::Unread, skipped.len(), hint);
    }

    let bears = |path: &Name| {
        let number = area.roles.number_of(path);
        number.is_some_and(|number| files.binary_search(&number).is_ok())
    };
    let mut garbled = BTreeSet::new();
    for word in IMPORT_WORDS {
        let paths = store.files_declaring(extract::key_of_unparsed(word))?;
        garbled.extend(paths.into_iter().filter(bears));
    }
    if let Some(first) = garbled.first() {
        let hint = format!(
            "a syntax error may hide an import in {}, such as {first}",
            counted(garbled.len(), "file")
        );
        code.note_gap(GapKind::Unread, garbled.len(), hint);
    }

    let mut capped = BTreeSet::new();
    for cap in CAPS_ON_IMPORTS {
        let records = store.unresolved_uses_named(&cap.record_name())?;
        let mut paths: Vec<_> = records.into_iter().map(|record| record.from.path).collect();
        // Where uses tell what a file depends on, the files of a package that it imports don't matter.
        if cap == Cap::ImportedFiles {
            paths.retain(|path| extract::language_name(path).is_none_or(needs_imports));
        }
        capped.extend(paths.into_iter().filter(bears));
    }
    if let Some(first) = capped.first() {
        let hint = format!(
            "a limit cut the imports of {}, such as {first}; `status` names the limit",
            counted(capped.len(), "file")
        );
        code.note_gap(GapKind::Limit, capped.len(), hint);
    }
    Ok(())
}

fn note_unread_languages(code: &Reader<'_>, area: &Area<'_>) {
    let paths = area.stored_paths.iter();
    let unread: Vec<_> = paths
        .filter_map(|path| extract::unread_language(path))
        .collect();
    let languages = Vec::from_iter(BTreeSet::from_iter(unread.iter().copied()));
    let hint = format!(
        "this leaves out {} in languages that are not read: {}",
        counted(unread.len(), "file"),
        languages.join(", ")
    );
    code.note_gap(GapKind::Unread, unread.len(), hint);
}
