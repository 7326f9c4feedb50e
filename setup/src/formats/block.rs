//! The marked block of instructions in a Markdown file.

use std::ops::Range;

use super::checksum::checksum;
use crate::edit::{Change, Edit};
use crate::error::Problem;
use crate::lines::{self, BREAK_CHARACTERS};

// The file is a link into `integrations/`, because a package holds only its own folder.
const INSTRUCTIONS: &str = include_str!("block.md");
/// The checksum of the text between the markers follows this.
const BEGIN: &str = "<!-- intel-query:begin";
const END: &str = "<!-- intel-query:end -->";

/// A block that was found in a file.
struct Block<'a> {
    /// From the start of the first marker to the end of the second.
    range: Range<usize>,
    begin_marker: &'a str,
    body: &'a str,
}

impl Block<'_> {
    fn is_edited(&self) -> bool {
        let is_empty = self.body.trim().is_empty();
        !is_empty && !self.begin_marker.contains(&checksum(self.body))
    }
}

/// Adds the block at the end, or brings an earlier version of it up to date where it stands.
pub(crate) fn add(text: Option<&str>) -> Result<Edit, Problem> {
    let source = text.unwrap_or_default();
    let current = checksum(INSTRUCTIONS);
    let body = INSTRUCTIONS.trim();
    let new = format!("{BEGIN} {current} -->\n\n{body}\n\n{END}");
    let Some(block) = find(source)? else {
        return Ok(Edit::Change(Change::append_paragraph(text, &new)));
    };
    if checksum(block.body) == current {
        return Ok(Edit::Nothing);
    }
    if block.is_edited() {
        let note = "Its intel-query block was edited. To get the current text, delete the block \
                    and run this again.";
        return Ok(Edit::Keep(note.to_owned()));
    }
    let new = lines::with_breaks_of(source, &new);
    Ok(Edit::Change(Change::replace(source, block.range, &new)))
}

/// Takes the block out, unless it was edited.
pub(crate) fn remove(text: &str) -> Result<Edit, Problem> {
    let Some(block) = find(text)? else {
        return Ok(Edit::Nothing);
    };
    if block.is_edited() {
        let note = "Its intel-query block was edited. Delete the block if you no longer want it.";
        return Ok(Edit::Keep(note.to_owned()));
    }
    Ok(Edit::Change(Change::cut_paragraph(text, block.range)))
}

/// The one block of `text`. With any other order of markers, we can't know which lines are ours.
fn find(text: &str) -> Result<Option<Block<'_>>, Problem> {
    let damaged = |cause: &str, offset: usize| {
        let hint = "delete the intel-query markers, and what you don't need between them";
        Err(Problem::new(cause, hint).at(text, offset))
    };
    let begins = markers(text, BEGIN);
    let ends = markers(text, END);
    match (begins.as_slice(), ends.as_slice()) {
        ([], []) => Ok(None),
        ([begin], [end]) if begin.end <= end.start => Ok(Some(Block {
            range: begin.start..end.start + END.len(),
            begin_marker: &text[begin.clone()],
            body: &text[begin.end..end.start],
        })),
        ([_, second, ..], _) => damaged("a second intel-query block begins", second.start),
        (_, [_, second, ..]) => damaged("the intel-query block ends twice", second.start),
        ([begin], []) => damaged("the intel-query block has no end marker", begin.start),
        (_, [end]) => damaged("no intel-query block has begun before this end", end.start),
    }
}

/// The comments that begin with `prefix` and start a line. A mention in a sentence is no marker.
fn markers(text: &str, prefix: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut offset = 0;
    for line in text.split_inclusive(BREAK_CHARACTERS) {
        let content = line.trim_start();
        if content.starts_with(prefix)
            && let Some(close) = content.find("-->")
        {
            let start = offset + line.len() - content.len();
            found.push(start..start + close + "-->".len());
        }
        offset += line.len();
    }
    found
}
