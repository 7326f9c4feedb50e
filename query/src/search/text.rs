//! The words of a question, and the lines that have them.

use std::collections::BTreeSet;

use graph::words::words;

/// Words of a question that say nothing of what is sought. They count only if there is no other.
const FILLERS: [&str; 24] = [
    "a", "an", "the", "is", "are", "do", "does", "we", "i", "it", "to", "of", "in", "on", "for",
    "and", "or", "how", "where", "what", "which", "when", "why", "that",
];
const SHORTEST_STEM: usize = 4;
const MOST_WORDS: usize = 64;
const LONGEST_SNIPPET: usize = 200;

pub(super) fn sought_words(text: &str) -> Vec<String> {
    let all: BTreeSet<_> = words(text).into_iter().take(MOST_WORDS).collect();
    let (fillers, telling): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|word| FILLERS.contains(&&**word));
    if telling.is_empty() { fillers } else { telling }
}

/// Of the lines from `first` to `last`, the earliest with the most of the words.
pub(super) fn snippet(text: &str, first: u32, last: u32, sought: &[String]) -> String {
    let lines = text
        .lines()
        .take(last as usize)
        .skip((first as usize).saturating_sub(1))
        .map(str::trim);
    let shown = lines.map(|line| &line[..line.floor_char_boundary(LONGEST_SNIPPET)]);
    let lacking = |line: &&str| {
        let lower = line.to_lowercase();
        sought
            .iter()
            .filter(|word| !lower.contains(&***word))
            .count()
    };
    shown.min_by_key(lacking).unwrap_or_default().to_owned()
}

/// The share of `sought` that `text` has, give or take an ending.
pub(super) fn coverage(text: &str, sought: &[String]) -> f64 {
    let present = words(text);
    let is_present = |word: &&String| {
        let stem =
            &word[..word.floor_char_boundary(word.len().saturating_sub(3).max(SHORTEST_STEM))];
        present
            .iter()
            .any(|other| other == *word || (stem.len() >= SHORTEST_STEM && other.starts_with(stem)))
    };
    sought.iter().filter(is_present).count() as f64 / sought.len().max(1) as f64
}
