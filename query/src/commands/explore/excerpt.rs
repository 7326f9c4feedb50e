//! Cuts one symbol's source to the lines that matter.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use ranking::LineMatcher;

use crate::search::text::lines_between;
use crate::text::{prefix, printable};

/// In bytes. A longer line is data, or minified.
const LONGEST_LINE: usize = 240;
/// The most that the mark of a gap takes, with its line break.
const GAP_BYTES: usize = "… 1000000-1000000\n".len();
/// Fewer lines between two that are shown are not left out.
const SMALLEST_GAP: usize = 3;
/// A head that is spread over more lines is cut like the body.
const LONGEST_HEAD: u32 = 4;

// A line's worth is the sum of these. Lines are shown in the order of their worth.
const NAME: u32 = 10_000;
const POINTED_AT: u32 = 2000;
const QUOTED: u32 = 400;
const HEAD: u32 = 200;
const CALLS_A_HIT: u32 = 60;
const HEAD_OF_A_MEMBER: u32 = 30;
const EACH_WORD: u32 = 12;
/// Code is worth this much more than a comment or a blank line.
const CODE: u32 = 4;

/// What is known of a symbol's lines.
#[derive(Default)]
pub(super) struct Outline {
    /// Its first line, which may be a decorator's.
    pub first: u32,
    /// The line of its name.
    pub name_line: u32,
    pub last: u32,
    /// The line that the question points at.
    pub pointed_line: Option<u32>,
    /// The lines on which it calls other symbols that are shown.
    pub call_lines: BTreeSet<u32>,
    /// The lines of its doc comment, trimmed.
    pub doc_lines: BTreeSet<String>,
    /// The line of the name of each symbol directly inside it.
    pub member_lines: BTreeSet<u32>,
    /// The lines that are never shown here, because they are other symbols' own.
    pub elsewhere: Vec<RangeInclusive<u32>>,
}

struct Line {
    number: u32,
    /// As it is printed, with its number and its line break.
    text: String,
    indent: Option<usize>,
    worth: u32,
    is_cut: bool,
}

/// The lines of a symbol that may be shown.
pub(super) struct Source {
    lines: Vec<Line>,
    span: RangeInclusive<u32>,
}

/// The lines that are shown.
pub(super) struct Excerpt {
    pub text: String,
    /// The first and last line of each part.
    pub parts: Vec<[u32; 2]>,
    pub is_cut: bool,
}

impl Outline {
    fn worth_of(&self, number: u32, text: &str, matcher: &mut LineMatcher<'_>) -> u32 {
        let matched = matcher.match_of(text);
        let mut worth = EACH_WORD * matched.words as u32;
        let trimmed = text.trim().trim_matches(['"', '\'']);
        let is_comment = trimmed.starts_with(['#', '/', '*']) || self.doc_lines.contains(trimmed);
        if is_comment || trimmed.is_empty() {
            worth /= 4;
        } else {
            worth += CODE;
        }
        let head_end = self.name_line.saturating_add(LONGEST_HEAD - 1);
        for (holds, bonus) in [
            (number == self.name_line, NAME),
            (Some(number) == self.pointed_line, POINTED_AT),
            (matched.is_quoted, QUOTED),
            (number <= head_end && !is_comment, HEAD),
            (self.call_lines.contains(&number), CALLS_A_HIT),
            (self.member_lines.contains(&number), HEAD_OF_A_MEMBER),
        ] {
            if holds {
                worth += bonus;
            }
        }
        worth
    }
}

impl Source {
    /// The lines of `outline` in the text of its `file`.
    pub fn new(file: &str, outline: &Outline, matcher: &mut LineMatcher<'_>) -> Self {
        let mut lines = Vec::new();
        let numbered = (outline.first..).zip(lines_between(file, outline.first, outline.last));
        for (number, whole) in numbered {
            let is_elsewhere = |range: &RangeInclusive<u32>| range.contains(&number);
            let is_needed = number == outline.name_line || Some(number) == outline.pointed_line;
            if !is_needed && outline.elsewhere.iter().any(is_elsewhere) {
                continue;
            }
            let whole = whole.trim_end();
            let kept = prefix(whole, LONGEST_LINE);
            let is_cut = kept.len() < whole.len();
            let ellipsis = if is_cut { "…" } else { "" };
            lines.push(Line {
                number,
                text: format!("{number}\t{}{ellipsis}\n", printable(kept)),
                indent: kept.find(|character: char| !character.is_whitespace()),
                worth: outline.worth_of(number, kept, matcher),
                is_cut,
            });
        }
        share_worth(&mut lines);
        Self {
            lines,
            span: outline.first..=outline.last,
        }
    }

    /// The bytes that it takes to show all lines.
    pub fn whole_size(&self) -> usize {
        self.print(&vec![true; self.lines.len()]).text.len()
    }

    /// The bytes that it takes to show its best line alone.
    pub fn least_size(&self) -> usize {
        let best = self.lines.iter().max_by_key(|line| line.worth);
        best.map_or(0, |line| line.text.len()) + 2 * GAP_BYTES
    }

    /// The lines of most worth that fit into `room` bytes.
    pub fn excerpt(&self, room: usize) -> Excerpt {
        let whole = self.print(&vec![true; self.lines.len()]);
        if whole.text.len() <= room {
            return whole;
        }
        let mut order = Vec::from_iter(0..self.lines.len());
        order.sort_by_key(|at| Reverse(self.lines[*at].worth));
        let mut is_shown = vec![false; self.lines.len()];
        let mut used = GAP_BYTES;
        for at in order {
            if is_shown[at] {
                continue;
            }
            let before = self.bridge(at, &is_shown, (0..at).rev());
            let after = self.bridge(at, &is_shown, at + 1..self.lines.len());
            let is_alone = before.is_none() && after.is_none();
            // A line by itself starts a new gap, which a blank one is not worth.
            if is_alone && self.lines[at].indent.is_none() {
                continue;
            }
            let added = before.map_or(at, |shown| shown + 1)..after.unwrap_or(at + 1);
            let mut size: usize = self.lines[added.clone()]
                .iter()
                .map(|line| line.text.len())
                .sum();
            if is_alone {
                size += GAP_BYTES;
            }
            if used + size <= room {
                used += size;
                is_shown[added].fill(true);
            } else if self.lines[at].worth < HEAD {
                // What still fits would be chosen for being short, and not for mattering.
                break;
            }
        }
        self.print(&is_shown)
    }

    /// The first line of `others` that is shown, if it is so near to the line `at` that all
    /// between them should be shown too. Many small gaps are harder to read than the lines in them.
    fn bridge(
        &self,
        at: usize,
        is_shown: &[bool],
        others: impl Iterator<Item = usize>,
    ) -> Option<usize> {
        let shown = others.take(SMALLEST_GAP).find(|other| is_shown[*other])?;
        let distance = self.lines[shown].number.abs_diff(self.lines[at].number);
        // The lines between them may be another symbol's, and not ours to show.
        (distance as usize == shown.abs_diff(at)).then_some(shown)
    }

    fn print(&self, is_shown: &[bool]) -> Excerpt {
        let mut excerpt = Excerpt {
            text: String::new(),
            parts: Vec::new(),
            is_cut: false,
        };
        let mut next = *self.span.start();
        for (line, _) in self
            .lines
            .iter()
            .zip(is_shown)
            .filter(|(_, is_shown)| **is_shown)
        {
            match excerpt.parts.last_mut() {
                Some([_, last]) if line.number == next => *last = line.number,
                _ => excerpt.parts.push([line.number, line.number]),
            }
            excerpt.mark_gap(next, line.number - 1);
            excerpt.text += &line.text;
            excerpt.is_cut |= line.is_cut;
            next = line.number + 1;
        }
        excerpt.mark_gap(next, *self.span.end());
        excerpt
    }
}

impl Excerpt {
    /// Says that the lines from `first` to `last` are left out, if there are any.
    fn mark_gap(&mut self, first: u32, last: u32) {
        if first <= last {
            self.text += &format!("… {first}-{last}\n");
            self.is_cut = true;
        }
    }
}

/// A line makes sense only with its neighbours and with the lines that open the blocks around it,
/// so those get a share of its worth.
fn share_worth(lines: &mut [Line]) {
    let own: Vec<_> = lines
        .iter()
        .map(|line| line.worth.min(POINTED_AT))
        .collect();
    let mut openers: Vec<usize> = Vec::new();
    for (at, worth) in own.into_iter().enumerate() {
        let mut raise = |other: usize, share: u32| {
            if let Some(line) = lines.get_mut(other) {
                line.worth = line.worth.max(share);
            }
        };
        for distance in 1..=2 {
            let share = worth >> distance;
            raise(at + distance, share);
            raise(at.saturating_sub(distance), share);
        }
        let Some(indent) = lines[at].indent else {
            continue;
        };
        while openers
            .pop_if(|opener| lines[*opener].indent >= Some(indent))
            .is_some()
        {}
        for opener in &openers {
            lines[*opener].worth = lines[*opener].worth.max(worth / 2);
        }
        openers.push(at);
    }
}
