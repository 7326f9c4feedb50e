//! The server's entry in a JSON file.
//!
//! A new member comes first in its object, so that no line of the user's gains a comma. It is
//! indented where its neighbours are, and on one line in an object that was empty. The layout thus
//! shows whether an object was there before, and a removal gives an empty one back.

mod document;

use jsonc_parser::ast::Object;
use jsonc_parser::common::Ranged;
use serde_json::{Value, json};

use self::document::{Document, span};
use super::entry;
use crate::agent::PROGRAM;
use crate::edit::{Change, Edit};
use crate::error::Problem;
use crate::lines::{self, BLANKS, BREAK_CHARACTERS};

/// One level of indentation, as serde_json writes it.
const INDENT: &str = "  ";

/// Adds `server` to the object under `key`.
pub(crate) fn add(text: Option<&str>, key: &str, server: &Value) -> Result<Edit, Problem> {
    let Some(text) = text else {
        return Ok(Edit::Change(Change::create_file(&new_file(key, server))));
    };
    let document = Document::parse(text)?;
    if let Some(existing) = document.entry(key)? {
        return Ok(entry::keep_existing(&document.strings_in(&existing.value)));
    }
    let change = if let Some((_, servers)) = document.servers(key)? {
        insert_member(text, servers, PROGRAM, server)
    } else if let Some(root) = &document.root {
        insert_member(text, root, key, &json!({PROGRAM: server}))
    } else {
        insert_root(text, new_file(key, server).trim_end())
    };
    Ok(Edit::Change(change))
}

/// Takes `server` out of the object under `key`, with all that [`add`] made to hold it.
pub(crate) fn remove(text: &str, key: &str, server: &Value) -> Result<Edit, Problem> {
    let document = Document::parse(text)?;
    let Some(existing) = document.entry(key)? else {
        return Ok(Edit::Nothing);
    };
    if !document.holds_only(existing, server) {
        return Ok(entry::keep_edited());
    }
    let cut = |member| entry::cut_member(text, span(member), document.comma_of(member));
    let Some((servers, _)) = document.servers(key)? else {
        return Ok(Edit::Nothing);
    };
    let Some(root) = &document.root else {
        return Ok(Edit::Nothing);
    };
    // A wider cut is right if adding to what is left gives this very text again.
    for wider in [Change::cut(text, span(root)), cut(servers)] {
        if let Ok(Edit::Change(again)) = add(wider.text.as_deref(), key, server)
            && again.text.as_deref() == Some(text)
        {
            return Ok(Edit::Change(wider));
        }
    }
    // An entry of several lines never went into an empty object. If it is alone, we made its object.
    let has_several_lines = text[span(existing)].contains(BREAK_CHARACTERS);
    let made_servers = has_several_lines && document.holds_only(servers, &json!({PROGRAM: server}));
    let change = if !made_servers {
        cut(existing)
    } else if root.properties.len() == 1 && !document.has_comments() {
        Change::delete_file(text)
    } else {
        cut(servers)
    };
    Ok(Edit::Change(change))
}

/// The string or strings at `section.key`. There are none if the text can't be parsed.
pub(crate) fn strings_at(text: &str, section: &str, key: &str) -> Vec<String> {
    let find = || {
        let document = Document::parse(text).ok()?;
        let member = document.root.as_ref()?.get_object(section)?.get(key)?;
        let strings = document.strings_in(&member.value);
        Some(strings.into_iter().map(str::to_owned).collect())
    };
    find().unwrap_or_default()
}

fn new_file(key: &str, server: &Value) -> String {
    format!("{:#}\n", json!({key: {PROGRAM: server}}))
}

/// Adds `root` to a `text` that has only white space and comments.
fn insert_root(text: &str, root: &str) -> Change {
    let last_line = &text[lines::start_of_line(text, text.len())..];
    let ends_in_comment = last_line.contains("//");
    let offset = if ends_in_comment { 0 } else { text.len() };
    Change::insert(text, offset, &lines::with_breaks_of(text, root))
}

fn insert_member(text: &str, object: &Object<'_>, key: &str, value: &Value) -> Change {
    let first_member = object.properties.first();
    let on_one_line = format!("\"{key}\": {value}");
    let Some(offset) = line_after_brace(text, object) else {
        return entry::insert_inline(text, object.start(), &on_one_line, first_member.is_some());
    };
    let outer = lines::indentation(text, object.start());
    let addition = match first_member {
        Some(first_member) => {
            let inner = lines::indentation(text, first_member.start());
            let level = inner.strip_prefix(outer).unwrap_or(INDENT);
            indented(&format!("\"{key}\": {value:#},"), inner, level)
        }
        None => {
            let level = if outer.is_empty() { INDENT } else { outer };
            format!("{outer}{level}{on_one_line}\n")
        }
    };
    Change::insert(text, offset, &lines::with_breaks_of(text, &addition))
}

/// Where the line after the opening brace starts, if a member can go there.
fn line_after_brace(text: &str, object: &Object<'_>) -> Option<usize> {
    let mut rest = text[object.start() + 1..].trim_start_matches(BLANKS);
    if rest.starts_with("//") {
        rest = rest.trim_start_matches(|c| !BREAK_CHARACTERS.contains(&c));
    }
    let next_lines = lines::without_first_break(rest)?;
    Some(text.len() - next_lines.len())
}

/// The lines of `pretty`, each after `margin`, with `level` for each level of indentation.
fn indented(pretty: &str, margin: &str, level: &str) -> String {
    let mut text = String::new();
    for line in pretty.lines() {
        let content = line.trim_start();
        let depth = (line.len() - content.len()) / INDENT.len();
        text += &format!("{margin}{}{content}\n", level.repeat(depth));
    }
    text
}
