//! What to say when a name or path matches nothing, or may match too little.

use extract::paths::{file_name, without_extension};
use graph::Name;
use graph::export::all_paths;
use graph::naming::segments;

use super::likeness::{Likeness, MOST_SUGGESTIONS, intact_pieces, lower_case, most_alike};
use super::naming::sort_by_place;
use super::unread::find_word;
use super::{Reader, unread_languages};
use crate::failure::Result;

/// How many partly read files are searched whole for a name, which bounds the cost of every query.
const MOST_PARTIAL_FILES: usize = 30;
/// In a larger graph, a name is compared only with those that have a half of it.
const MOST_COMPARED_NAMES: u64 = 200_000;
/// From one file in this many on, languages that we don't read are worth a warning.
const UNREAD_SHARE: u64 = 5;

impl Reader<'_> {
    /// The suggestions for the symbol `text`, which an answer has only if nothing was `found`.
    pub fn suggestions_unless<T>(&self, found: &[T], text: &str) -> Result<Option<Vec<String>>> {
        if !found.is_empty() {
            return Ok(None);
        }
        Ok(Some(self.suggest_symbols(text)?))
    }

    /// Symbols like `text`: first those of its last name elsewhere, then names spelled alike.
    pub fn suggest_symbols(&self, text: &str) -> Result<Vec<String>> {
        let counts = self.view.nearest().counts()?;
        self.warn_of_unread_languages(counts.files)?;
        let name = segments(text).pop().unwrap_or(text);
        let mut namesakes = self.graph.symbols_named(&[name.into()])?;
        sort_by_place(&mut namesakes);
        let mut suggestions: Vec<_> = namesakes.into_iter().map(|s| s.qualified_name).collect();
        let names = self.names_like(name, counts.symbols)?;
        suggestions.extend(most_alike(name, names.iter(), |n| n));
        suggestions.dedup();
        suggestions.truncate(MOST_SUGGESTIONS);
        Ok(suggestions)
    }

    /// The other names that are spelled like `name`, in a graph of `symbol_count` symbols.
    fn names_like(&self, name: &str, symbol_count: u64) -> Result<Vec<Name>> {
        let mut likeness = Likeness::to(name);
        let mut is_alike = |other: &str| other != name && likeness.of(other).is_some();
        if symbol_count <= MOST_COMPARED_NAMES {
            return Ok(self.graph.symbol_names(&mut is_alike)?);
        }
        let folded = name.to_lowercase();
        let pieces = intact_pieces(&folded);
        let mut buffer = String::new();
        let mut keep = |other: &str| {
            let lower = lower_case(other, &mut buffer);
            pieces.iter().any(|piece| lower.contains(piece)) && is_alike(other)
        };
        Ok(self.graph.symbol_names_with(&pieces, &mut keep)?)
    }

    /// Paths whose file names are like that of `text`.
    pub fn suggest_paths(&self, text: &str) -> Result<Vec<String>> {
        self.warn_of_unread_languages(self.view.nearest().counts()?.files)?;
        fn stem(path: &str) -> &str {
            without_extension(file_name(path))
        }
        Ok(most_alike(stem(text), all_paths(self.graph)?.iter(), stem))
    }

    /// Warns of the files in which `name` could not be parsed, and of the first few that were read
    /// only in part and have it anywhere in their text or path.
    pub fn warn_of_partial_files(&self, name: &str) -> Result<()> {
        let mut suspects = self.view.files_with_unparsed(name)?;
        for path in self.view.partial_files(MOST_PARTIAL_FILES)? {
            let mentions = |text: String| find_word(&text, name).is_some();
            if path.contains(name) || self.view.nearest().source(&path)?.is_some_and(mentions) {
                suspects.insert(path);
            }
        }
        if !suspects.is_empty() {
            let named = Vec::from_iter(suspects.into_iter().take(MOST_SUGGESTIONS));
            self.warn(format!(
                "a syntax error or a limit may hide part of the answer in {}",
                named.join(", ")
            ));
        }
        Ok(())
    }

    /// For a name that matches nothing: it may be defined in a language that is not read.
    pub fn warn_of_unread_languages(&self, files_read: u64) -> Result<()> {
        let unread = unread_languages(&*self.view.manifest()?);
        let count: u64 = unread.values().map(|count| *count as u64).sum();
        let total = count + files_read;
        if count > 0 && count * UNREAD_SHARE >= total {
            let languages = unread.keys().cloned().collect::<Vec<_>>().join(", ");
            self.warn(format!(
                "{count} of {total} source files are in languages that are not read: {languages}"
            ));
        }
        Ok(())
    }
}
