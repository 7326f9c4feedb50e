//! Finds a name in the files that the graph doesn't describe.

use std::collections::BTreeMap;

use extract::text_files::{ANY_WORD, is_word_part, unparsed_format};
use graph::Name;
use graph::sqlite::SqliteCodeGraph;
use heal::GapKind;
use rustc_hash::FxHashSet;

use super::Reader;
use super::hits::line_text;
use super::routes::literal_run;
use crate::failure::Result;
use crate::page::List;
use crate::results::gaps::Unread;
use crate::text::counted;

/// How much of the files that have no index is searched for one question.
const MOST_SEARCHED_BYTES: u64 = 16 << 20;

/// Why a file's uses of a name may be missing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    NotParsed,
    ParsedInPart,
    TooLarge,
    Binary,
}

impl Cause {
    fn reason(self, path: &str) -> String {
        match (self, unparsed_format(path)) {
            (Self::NotParsed, Some(format)) => format!("{format} files are not parsed"),
            (Self::NotParsed, None) => "files of this kind are not parsed".to_owned(),
            (Self::ParsedInPart, _) => "a syntax error or a limit hides part of it".to_owned(),
            (Self::Binary, _) => "it has a NUL byte, so it is taken for binary".to_owned(),
            (Self::TooLarge, _) => "it is larger than `max_file_size`".to_owned(),
        }
    }
}

/// The offset of `word` in `text`, where it stands as a word of its own.
pub(super) fn find_word(text: &str, word: &str) -> Option<usize> {
    let mut places = text.match_indices(word).map(|(at, _)| at);
    places.find(|&at| is_whole_word(text, at, word.len()))
}

/// Whether a whole word of `length` bytes starts at `offset`.
pub(crate) fn is_whole_word(text: &str, offset: usize, length: usize) -> bool {
    !text[..offset].ends_with(is_word_part) && !text[offset + length..].starts_with(is_word_part)
}

/// The number and text of the first line of `text` that has one of `words`.
fn first_line_with(text: &str, words: &[&str]) -> Option<(u32, String)> {
    let at = words
        .iter()
        .filter_map(|word| find_word(text, word))
        .min()?;
    let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
    let number = text[..start].matches('\n').count() as u32 + 1;
    Some((number, line_text(text[start..].lines().next()?)))
}

impl Reader<'_> {
    /// One page of the files that have one of `names` in them, and whose uses the graph may lack.
    pub(super) fn unread_files(
        &self,
        names: &[&str],
        admit: impl Fn(&str) -> bool,
    ) -> Result<List<Unread>> {
        // Ruby's `save!` is the word `save`, and an operator is no word at all.
        let mut words: Vec<_> = names
            .iter()
            .map(|name| name.trim_matches(|c| !is_word_part(c)))
            .collect();
        words.retain(|word| !word.is_empty() && word.chars().all(is_word_part));
        let mut files = self.files_with(&words)?;
        let urls: Vec<_> = names.iter().filter_map(|name| literal_run(name)).collect();
        for url in &urls {
            files.extend(self.files_with_url(url)?);
            words.push(url);
        }
        files.retain(|path, _| admit(path));
        let page = self.page.cut(files.into_iter().collect());
        page.convert(|files| {
            let mut described = Vec::new();
            for (path, cause) in files {
                let text = match cause {
                    Cause::ParsedInPart => self.view.nearest().source(&path)?,
                    _ => self.text_on_disk(&path),
                };
                let mut unread = Unread::whole_file(&path, cause.reason(&path));
                if let Some(found) = text.and_then(|text| first_line_with(&text, &words)) {
                    (unread.line, unread.text) = found;
                }
                described.push(unread);
            }
            Ok(described)
        })
    }

    /// The files, such as templates, that have this part of a URL after a slash.
    fn files_with_url(&self, url: &str) -> Result<BTreeMap<Name, Cause>> {
        let longest_word = url
            .split(|c| !is_word_part(c))
            .max_by_key(|word| word.len());
        let mut files = self.files_with(longest_word.as_slice())?;
        files.retain(|path, _| {
            let text = self.text_on_disk(path).unwrap_or_default();
            let mut places = text.match_indices(url).map(|(at, _)| at);
            places.any(|at| {
                text[..at].ends_with('/') && !text[at + url.len()..].starts_with(is_word_part)
            })
        });
        Ok(files)
    }

    fn text_on_disk(&self, path: &str) -> Option<String> {
        staleness::read_text(self.root, path, MOST_SEARCHED_BYTES).ok()
    }

    fn files_with(&self, words: &[&str]) -> Result<BTreeMap<Name, Cause>> {
        let mut files = BTreeMap::new();
        let Some(store) = self.view.local() else {
            return Ok(files);
        };
        if words.is_empty() {
            return Ok(files);
        }
        for word in words {
            for path in store.text_files_with(word)? {
                files.insert(path, Cause::NotParsed);
            }
            for path in self.view.files_with_unparsed(word)? {
                files.insert(path, Cause::ParsedInPart);
            }
        }
        // A source file's postings can collide with those of a word.
        files.retain(|path, cause| {
            *cause != Cause::NotParsed || extract::language_name(path).is_none()
        });

        self.search_unindexed(store, |path, cause, text| {
            if words.iter().any(|word| find_word(text, word).is_some()) {
                files.insert(path, cause);
            }
        })?;
        Ok(files)
    }

    /// Those of `words` that stand in some file which is not parsed at all.
    pub fn words_in_unread_files<'w>(&self, words: &[&'w str]) -> Result<FxHashSet<&'w str>> {
        let mut found = FxHashSet::default();
        let Some(store) = self.view.local() else {
            return Ok(found);
        };
        if words.is_empty() {
            return Ok(found);
        }
        let mut missing = FxHashSet::default();
        for &word in words {
            let paths = store.text_files_with(word)?;
            if paths
                .iter()
                .any(|path| extract::language_name(path).is_none())
            {
                found.insert(word);
            } else {
                missing.insert(word);
            }
        }
        self.search_unindexed(store, |_, _, text| {
            for word in text.split(|character| !is_word_part(character)) {
                found.extend(missing.take(word));
            }
        })?;
        Ok(found)
    }

    /// Hands `search` the text of each file whose words are not kept, as far as a limit allows.
    fn search_unindexed(
        &self,
        store: &SqliteCodeGraph,
        mut search: impl FnMut(Name, Cause, &str),
    ) -> Result<()> {
        let size_limit = self.workspace().settings().max_file_size;
        let mut unindexed = Vec::new();
        for path in store.text_files_with(ANY_WORD)? {
            unindexed.push((path, size_limit, Cause::NotParsed));
        }
        for (path, size) in self.view.skipped_files()? {
            let Some(size) = size else {
                continue;
            };
            let cause = if size > size_limit {
                Cause::TooLarge
            } else {
                Cause::Binary
            };
            unindexed.push((path, size, cause));
        }
        let mut bytes_left = MOST_SEARCHED_BYTES;
        let mut unsearched = 0;
        for (path, size, cause) in unindexed {
            let Some(left) = bytes_left.checked_sub(size) else {
                unsearched += 1;
                continue;
            };
            bytes_left = left;
            let text = self.text_on_disk(&path).unwrap_or_default();
            search(path, cause, &text);
        }
        let hint = format!(
            "{} too large to search for this name; `status` lists skipped files, and `exclude` leaves them out",
            counted(unsearched, "file")
        );
        self.note_gap(GapKind::Limit, unsearched, hint);
        Ok(())
    }
}
