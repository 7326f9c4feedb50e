//! What to say when a name or path matches nothing, or may match too little.

use extract::paths::{file_name, without_extension};
use graph::Name;
use graph::export::all_paths;
use graph::naming::segments;

use super::naming::sort_by_place;
use super::{Reader, unread_languages};
use crate::failure::Result;

const MOST_SUGGESTIONS: usize = 5;
/// How many partly read files are searched for a name, which bounds the cost of every query.
const MOST_PARTIAL_FILES: usize = 30;
const LEAST_LIKENESS: f64 = 0.6;
/// From one file in this many on, languages that we don't read are worth a warning.
const UNREAD_SHARE: u64 = 5;

impl Reader<'_> {
    /// Symbols like `text`: first those of its last name elsewhere, then names spelled alike.
    pub fn suggest_symbols(&self, text: &str) -> Result<Vec<String>> {
        self.warn_of_unread_languages()?;
        let name = segments(text).pop().unwrap_or(text);
        let mut namesakes = self.graph.symbols_named(&[name.into()])?;
        sort_by_place(&mut namesakes);
        let mut suggestions: Vec<_> = namesakes.into_iter().map(|s| s.qualified_name).collect();
        let names = self.graph.symbol_names()?;
        suggestions.extend(most_alike(
            name,
            names.iter().filter(|other| *other != name),
            |n| n,
        ));
        suggestions.dedup();
        suggestions.truncate(MOST_SUGGESTIONS);
        Ok(suggestions)
    }

    /// Paths whose file names are like that of `text`.
    pub fn suggest_paths(&self, text: &str) -> Result<Vec<String>> {
        self.warn_of_unread_languages()?;
        fn stem(path: &str) -> &str {
            without_extension(file_name(path))
        }
        Ok(most_alike(stem(text), all_paths(self.graph)?.iter(), stem))
    }

    /// Warns of the files that were read only in part and have `name` in their text or path.
    pub fn warn_of_partial_files(&self, name: &str) -> Result<()> {
        let mut suspects = Vec::new();
        for path in self
            .view
            .partial_files()?
            .into_iter()
            .take(MOST_PARTIAL_FILES)
        {
            let mentions = |text: String| {
                text.split(|c: char| !c.is_alphanumeric() && c != '_')
                    .any(|word| word == name)
            };
            if path.contains(name) || self.view.nearest().source(&path)?.is_some_and(mentions) {
                suspects.push(path);
            }
        }
        if !suspects.is_empty() {
            suspects.truncate(MOST_SUGGESTIONS);
            self.warnings.borrow_mut().push(format!(
                "a syntax error or a limit may hide part of the answer in {}",
                suspects.join(", ")
            ));
        }
        Ok(())
    }

    fn warn_of_unread_languages(&self) -> Result<()> {
        let unread = unread_languages(&*self.view.manifest()?);
        let count: u64 = unread.values().map(|count| *count as u64).sum();
        let total = count + self.view.nearest().counts()?.files;
        if count > 0 && count * UNREAD_SHARE >= total {
            let languages = unread.keys().cloned().collect::<Vec<_>>().join(", ");
            self.warnings.borrow_mut().push(format!(
                "{count} of {total} source files are in languages that are not read: {languages}"
            ));
        }
        Ok(())
    }
}

/// The candidates whose `part` is most like `wanted`, best first.
pub(crate) fn most_alike<'a>(
    wanted: &str,
    candidates: impl Iterator<Item = &'a Name>,
    part: impl Fn(&str) -> &str,
) -> Vec<String> {
    let wanted = wanted.to_lowercase();
    let likeness = |candidate: &str| {
        let candidate = part(candidate).to_lowercase();
        let (short, long) = (
            wanted.len().min(candidate.len()),
            wanted.len().max(candidate.len()),
        );
        let share = short as f64 / long.max(1) as f64;
        if candidate.contains(&wanted) {
            LEAST_LIKENESS + (1.0 - LEAST_LIKENESS) * share
        } else if share < LEAST_LIKENESS {
            0.0
        } else {
            1.0 - strsim::osa_distance(&wanted, &candidate) as f64 / long as f64
        }
    };
    let scored = candidates.map(|candidate| (likeness(candidate), candidate));
    let mut alike: Vec<_> = scored
        .filter(|(score, _)| *score >= LEAST_LIKENESS)
        .collect();
    alike.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(b.1)));
    alike
        .iter()
        .take(MOST_SUGGESTIONS)
        .map(|(_, name)| name.to_string())
        .collect()
}
