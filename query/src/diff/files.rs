//! Reads and extracts each changed file as it was before and after.

use std::collections::BTreeSet;

use extract::text_files::is_prose;
use extract::{Digests, Extraction, Extractor, FileKind};
use graph::naming::is_test_path;
use graph::paths::file_name;
use graph::{Name, Symbol};
use heal::GapKind;
use history::{Repository, Span, Stored, Version};
use staleness::{decode_text, parallel};

use crate::code::Reader;
use crate::failure::Result;
use crate::results::gaps::Unread;
use crate::text::counted;

/// One version of a file that the graph is built from.
pub(super) struct FileVersion {
    pub text: String,
    pub extraction: Extraction,
    pub digests: Digests,
}

/// A file that differs. It lacks a version in which it is absent.
pub(super) struct ChangedFile {
    pub path: Name,
    pub before: Option<FileVersion>,
    pub after: Option<FileVersion>,
}

impl FileVersion {
    pub fn symbols(&self) -> &[Symbol] {
        let source = self.extraction.source.as_ref();
        source.map_or(&[], |source| &source.symbols)
    }
}

/// Notes the `files` of `version` that git can't give.
pub(super) fn note_missing_blobs(code: &Reader<'_>, version: &Version, files: &[Stored]) {
    let missing = files.iter().filter(|file| **file == Stored::Unavailable);
    let count = missing.count();
    let compared = match version {
        Version::Commit(commit) => commit,
        _ => "--cached",
    };
    let hint = format!(
        "git can't give the other version of {}; in a partial clone, \
         `git diff --shortstat {compared}` fetches what is needed",
        counted(count, "changed file")
    );
    code.note_gap(GapKind::History, count, hint);
}

/// Whether no program or test can depend on the file at `path`.
fn is_inert(path: &str) -> bool {
    const FOLDERS: [&str; 5] = ["doc/", "docs/", ".github/", ".vscode/", ".idea/"];
    const FILES: [&str; 5] = [
        ".gitignore",
        ".gitattributes",
        ".editorconfig",
        ".mailmap",
        "CODEOWNERS",
    ];
    let is_for_people = is_prose(path) || FOLDERS.iter().any(|folder| path.starts_with(folder));
    let is_our_own = path.ends_with(".intel.json") || path.starts_with(".intel");
    is_our_own || FILES.contains(&file_name(path)) || is_for_people && !is_test_path(path)
}

/// The changed files that can be compared, and those that can't though they may matter.
pub(super) fn read(
    code: &Reader<'_>,
    repository: &Repository,
    span: &Span,
) -> Result<(Vec<ChangedFile>, Vec<Unread>)> {
    code.note_unfollowed(&span.unfollowed);
    let mut unread = Vec::new();
    let left_out = repository.left_out()?;
    for path in span
        .paths
        .intersection(&left_out)
        .filter(|path| !is_inert(path))
    {
        let reason = "it has changed, and the sparse checkout leaves it out";
        unread.push(Unread::whole_file(path, reason));
    }
    let paths = span.paths.difference(&left_out).map(String::as_str);
    let sources = sources_among(code, paths.clone())?;
    let (known, others): (Vec<_>, Vec<_>) =
        paths.partition(|path| sources.contains(*path) || extract::classify(path).is_some());
    for path in others.into_iter().filter(|path| !is_inert(path)) {
        unread.push(Unread::whole_file(
            path,
            "it has changed, and files of this kind are not parsed",
        ));
    }
    let before = repository.files_in(&span.base, &known)?;
    let after = repository.files_in(&span.tip, &known)?;
    note_missing_blobs(code, &span.base, &before);

    let mut texts = Vec::new();
    for ((path, before), after) in known.into_iter().zip(before).zip(after) {
        crate::stopping::check()?;
        let is_source = sources.contains(path);
        let is_there = match span.tip {
            Version::WorkTree => code.root.join(path).symlink_metadata().is_ok(),
            _ => after != Stored::Absent,
        };
        let new_text = if is_source {
            code.view.nearest().source(path)?
        } else if span.tip == Version::WorkTree {
            let limit = code.workspace().settings().max_file_size;
            staleness::read_text(code.root, path, limit).ok()
        } else {
            text_of(after)
        };
        if is_source && is_there && new_text.is_none() {
            code.warn(format!("{path} has changed, but is ignored or skipped"));
            unread.push(Unread::whole_file(
                path,
                "it has changed, and is ignored or skipped",
            ));
            continue;
        }
        let old_text = text_of(before);
        if old_text == new_text {
            continue;
        }
        if !is_source && !is_inert(path) {
            unread.push(Unread::whole_file(
                path,
                "it has changed, and may say how the code is built or run",
            ));
        }
        texts.push(Texts {
            path,
            before: old_text,
            after: new_text,
        });
    }
    unread.sort_by(|left, right| left.path.cmp(&right.path));
    Ok((extract_all(&texts)?, unread))
}

/// Those of `paths` that are code by their names, or by their content as a script is.
fn sources_among<'a>(
    code: &Reader<'_>,
    paths: impl Iterator<Item = &'a str>,
) -> Result<BTreeSet<Name>> {
    let (named, others): (Vec<_>, Vec<_>) = paths
        .map(Name::from)
        .partition(|path| extract::classify(path) == Some(FileKind::Source));
    let stored = code.view.nearest().files(&others)?;
    let stored = stored.into_iter().map(|file| file.path);
    Ok(named.into_iter().chain(stored).collect())
}

/// A file's text in each version that it has.
struct Texts<'a> {
    path: &'a str,
    before: Option<String>,
    after: Option<String>,
}

/// Extracts on all cores. The files are sorted by path.
fn extract_all(texts: &[Texts<'_>]) -> Result<Vec<ChangedFile>> {
    let extract = |extractor: &mut Extractor, file: &Texts<'_>| {
        let mut version_of = |text: &Option<String>| version(extractor, file.path, text.clone()?);
        ChangedFile {
            path: file.path.into(),
            before: version_of(&file.before),
            after: version_of(&file.after),
        }
    };
    let mut files = Vec::new();
    parallel::for_each(texts, Extractor::default, extract, |_, file| {
        files.push(file);
        crate::stopping::check()
    })?;
    files.sort_by(|left, right| left.path.cmp(&right.path));
    Ok(files)
}

fn text_of(file: Stored) -> Option<String> {
    match file {
        Stored::File(bytes) => Some(decode_text(&bytes)),
        _ => None,
    }
}

fn version(extractor: &mut Extractor, path: &str, text: String) -> Option<FileVersion> {
    if !extract::is_input(path, text.as_bytes()) {
        return None;
    }
    let (extraction, digests) = extractor.extract_to_compare(path, &text)?;
    Some(FileVersion {
        text,
        extraction,
        digests,
    })
}
