//! The lines of a hit, and the words that they have.

use std::cmp::Reverse;

use graph::words::words;
use ranking::LineMatcher;

use crate::text::prefix;

const SHORTEST_STEM: usize = 4;
const LONGEST_ENDING: usize = 3;
const LONGEST_SNIPPET: usize = 200;
/// A snippet is chosen among this many lines, because a file or a class can be very long.
const MOST_LINES_COMPARED: usize = 2000;

/// The lines of `text` from `first` to `last`, counted from 1.
pub(crate) fn lines_between(text: &str, first: u32, last: u32) -> impl Iterator<Item = &str> {
    let before = (first as usize).saturating_sub(1);
    text.lines().take(last as usize).skip(before)
}

/// Of the lines from `first` to `last`, the earliest that has most to do with the question.
pub(super) fn snippet(text: &str, first: u32, last: u32, matcher: &mut LineMatcher<'_>) -> String {
    let lines = lines_between(text, first, last).take(MOST_LINES_COMPARED);
    let shown = lines.map(|line| prefix(line.trim(), LONGEST_SNIPPET));
    let best = shown.min_by_key(|line| Reverse(matcher.match_of(line)));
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
