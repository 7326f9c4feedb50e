//! The skill, which is a file of its own.

use super::checksum::checksum;
use crate::edit::{Change, Edit};
use crate::lines;

// The file is a link into `integrations/`, because a package holds only its own folder.
const SKILL: &str = include_str!("skill.md");
/// The last line starts with this, and has the checksum of all before it.
const STAMP: &str = "<!-- Written by intel-query setup:";

/// Makes the file, or brings an earlier version of it up to date.
pub(crate) fn add(text: Option<&str>) -> Edit {
    let current = checksum(SKILL);
    let new = format!("{}\n\n{STAMP} {current} -->\n", SKILL.trim_end());
    let Some(text) = text else {
        return Edit::Change(Change::create_file(&new));
    };
    let body = unedited_body(text);
    if checksum(body.unwrap_or(text)) == current {
        return Edit::Nothing;
    }
    if body.is_none() {
        let note = "This skill was written or edited by hand. To get the current one, delete the \
                    file and run this again.";
        return Edit::Keep(note.to_owned());
    }
    let new = lines::with_breaks_of(text, &new);
    Edit::Change(Change::replace(text, 0..text.len(), &new))
}

/// Deletes the file, unless it was edited.
pub(crate) fn remove(text: &str) -> Edit {
    if unedited_body(text).is_none() {
        let note = "This skill was written or edited by hand. Delete it if you no longer want it.";
        return Edit::Keep(note.to_owned());
    }
    Edit::Change(Change::delete_file(text))
}

/// The text before the stamp, if the file is as some version of `setup` wrote it.
fn unedited_body(text: &str) -> Option<&str> {
    let (body, rest) = text.rsplit_once(STAMP)?;
    let stamped = rest.trim().strip_suffix("-->")?.trim();
    (stamped == checksum(body)).then_some(body)
}
