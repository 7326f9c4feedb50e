//! The short lists that follow the source, and how they share their room.

use crate::text::printable;

/// A heading and its lines, most useful first.
pub(super) struct Listing {
    pub title: &'static str,
    pub lines: Vec<String>,
    /// How many more there are, which are not even in `lines`.
    pub more: usize,
}

/// The most that saying how many lines are left out takes.
const MORE_BYTES: usize = "… 1000000 more\n".len();

impl Listing {
    pub fn new(title: &'static str, lines: Vec<String>) -> Self {
        Self {
            title,
            lines,
            more: 0,
        }
    }

    fn heading(&self) -> String {
        format!("\n## {}\n", self.title)
    }
}

/// The text of `listings` within `room` bytes, and whether one of them had no room at all.
/// They take turns, so that a long one can't crowd the others out.
pub(super) fn print(listings: &[Listing], room: usize) -> (String, bool) {
    let mut counts = vec![0; listings.len()];
    let mut used = 0;
    let longest = listings.iter().map(|listing| listing.lines.len()).max();
    for turn in 0..longest.unwrap_or(0) {
        for (listing, count) in listings.iter().zip(&mut counts) {
            let Some(line) = listing.lines.get(turn) else {
                continue;
            };
            let mut size = printable(line).len() + 1;
            if turn == 0 {
                size += listing.heading().len() + MORE_BYTES;
            }
            if *count == turn && used + size <= room {
                used += size;
                *count += 1;
            }
        }
    }

    let mut text = String::new();
    let mut lacks_one = false;
    for (listing, count) in listings.iter().zip(counts) {
        let more = listing.lines.len() - count + listing.more;
        if count == 0 {
            lacks_one |= more > 0;
            continue;
        }
        text += &listing.heading();
        for line in &listing.lines[..count] {
            text += &printable(line);
            text.push('\n');
        }
        if more > 0 {
            text += &format!("… {more} more\n");
        }
    }
    (text, lacks_one)
}
