//! The words of a question, and the lines that have them.

use std::collections::BTreeSet;

use graph::words::words;

/// Words of a question that say nothing of what is sought. They count only if there is no other.
const FILLERS: [&str; 24] = [
    "a", "an", "the", "is", "are", "do", "does", "we", "i", "it", "to", "of", "in", "on", "for",
    "and", "or", "how", "where", "what", "which", "when", "why", "that",
];
const SHORTEST_STEM: usize = 4;
const LONGEST_ENDING: usize = 3;
const MOST_WORDS: usize = 64;
const LONGEST_SNIPPET: usize = 200;

/// The words of `text` that are worth looking for, sorted.
pub(super) fn sought_words(text: &str) -> Vec<String> {
    let all: BTreeSet<_> = words(text).into_iter().take(MOST_WORDS).collect();
    let is_filler = |word: &String| FILLERS.contains(&word.as_str());
    let (fillers, telling): (Vec<_>, Vec<_>) = all.into_iter().partition(is_filler);
    if telling.is_empty() { fillers } else { telling }
}

/// The lines of `text` from `first` to `last`, counted from 1.
pub(crate) fn lines_between(text: &str, first: u32, last: u32) -> impl Iterator<Item = &str> {
    let before = (first as usize).saturating_sub(1);
    text.lines().take(last as usize).skip(before)
}

/// As much of the start of `text` as fits into `bytes`.
pub(crate) fn prefix(text: &str, bytes: usize) -> &str {
    &text[..text.floor_char_boundary(bytes)]
}

/// Of the lines from `first` to `last`, the earliest with the most of the words.
pub(super) fn snippet(text: &str, first: u32, last: u32, sought: &[String]) -> String {
    let missing_words = |line: &&str| {
        let lower = line.to_lowercase();
        let is_missing = |word: &&String| !lower.contains(word.as_str());
        sought.iter().filter(is_missing).count()
    };
    let lines = lines_between(text, first, last);
    let shown = lines.map(|line| prefix(line.trim(), LONGEST_SNIPPET));
    let best = shown.min_by_key(missing_words);
    best.unwrap_or_default().to_owned()
}

/// The share of `sought` that `text` has, give or take an ending.
pub(crate) fn coverage(text: &str, sought: &[String]) -> f64 {
    let present = words(text);
    let is_present = |word: &&String| present.iter().any(|other| is_form_of(word, other));
    let found = sought.iter().filter(is_present).count();
    found as f64 / sought.len().max(1) as f64
}

/// Whether `other` is `word`, or starts with its stem.
fn is_form_of(word: &str, other: &str) -> bool {
    let without_ending = word.len().saturating_sub(LONGEST_ENDING);
    let stem = prefix(word, without_ending.max(SHORTEST_STEM));
    other == word || (stem.len() >= SHORTEST_STEM && other.starts_with(stem))
}
