//! The server's entry in Codex's TOML file.

use std::ops::Range;

use toml_edit::{Array, Document, InlineTable, Item, Value};

use super::entry;
use crate::agent::{ARGUMENTS, PROGRAM};
use crate::edit::{Change, Edit};
use crate::error::Problem;
use crate::lines::BLANKS;

/// The table that lists the servers.
pub(crate) const KEY: &str = "mcp_servers";

/// Adds the entry, as a table at the end if it can be one.
pub(crate) fn add(text: Option<&str>) -> Result<Edit, Problem> {
    let source = text.unwrap_or_default();
    let document = parse(source)?;
    if let Some(existing) = entry_in(&document) {
        return Ok(entry::keep_existing(&arguments_of(existing)));
    }
    let command = format!("command = \"{PROGRAM}\"");
    let arguments = format!("args = {}", Array::from_iter(ARGUMENTS));
    // TOML forbids adding to an inline table from outside its braces.
    let change = if let Some(servers) = inline_servers(&document)
        && let Some(braces) = servers.span()
    {
        let member = format!("{PROGRAM} = {{ {command}, {arguments} }}");
        entry::insert_inline(source, braces.start, &member, !servers.is_empty())
    } else {
        let table = format!("[{KEY}.{PROGRAM}]\n{command}\n{arguments}");
        Change::append_paragraph(text, &table)
    };
    Ok(Edit::Change(change))
}

/// Takes the entry out, if it is as [`add`] writes it.
pub(crate) fn remove(text: &str) -> Result<Edit, Problem> {
    let document = parse(text)?;
    let Some(existing) = entry_in(&document) else {
        return Ok(Edit::Nothing);
    };
    if !has_our_values(existing) {
        return Ok(entry::keep_edited());
    }
    let change = match inline_servers(&document) {
        Some(servers) => cut_inline(text, servers),
        None => cut_table(text, existing),
    };
    Ok(change.map_or_else(entry::keep_edited, Edit::Change))
}

fn parse(text: &str) -> Result<Document<&str>, Problem> {
    let start_of = |span: Option<Range<usize>>| span.unwrap_or_default().start;
    // The error's own text quotes the line, which can hold a secret.
    let document = Document::parse(text).map_err(|error| {
        entry::syntax_error("TOML", error.message()).at(text, start_of(error.span()))
    })?;
    if let Some(servers) = document.get(KEY)
        && !servers.is_table_like()
    {
        let hint = format!("give each server a table of its own, `[{KEY}.NAME]`");
        let problem = Problem::new(format!("`{KEY}` is not a table"), hint);
        return Err(problem.at(text, start_of(servers.span())));
    }
    Ok(document)
}

fn entry_in<'a>(document: &'a Document<&str>) -> Option<&'a Item> {
    document.get(KEY)?.get(PROGRAM)
}

fn inline_servers<'a>(document: &'a Document<&str>) -> Option<&'a InlineTable> {
    document.get(KEY)?.as_inline_table()
}

fn arguments_of(entry: &Item) -> Vec<&str> {
    let arguments = entry.get("args").and_then(Item::as_array);
    let values = arguments.into_iter().flatten();
    let as_word = |value| Value::as_str(value).unwrap_or_default();
    values.map(as_word).collect()
}

fn has_our_values(entry: &Item) -> bool {
    let has_two_keys = entry.as_table_like().is_some_and(|keys| keys.len() == 2);
    let command = entry.get("command").and_then(Item::as_str);
    has_two_keys && command == Some(PROGRAM) && arguments_of(entry) == ARGUMENTS
}

/// None if the entry has no header of its own, or has a comment in it.
fn cut_table(text: &str, entry: &Item) -> Option<Change> {
    let table = entry.as_table().filter(|table| !table.is_dotted())?;
    let start = table.span()?.start;
    let values = table.iter().filter_map(|(_, value)| value.span());
    let end = values.map(|span| span.end).max()?;
    if text.get(start..end)?.contains('#') {
        return None;
    }
    Some(Change::cut_paragraph(text, start..end))
}

/// None if the entry has no braces of its own, or has a comment in it.
fn cut_inline(text: &str, servers: &InlineTable) -> Option<Change> {
    let (key, value) = servers.get_key_value(PROGRAM)?;
    let table = value.as_inline_table().filter(|table| !table.is_dotted())?;
    let member = key.span()?.start..table.span()?.end;
    if text.get(member.clone())?.contains('#') {
        return None;
    }
    let after = skip_comments(&text[member.end..]);
    let before = text[..member.start].trim_end_matches(BLANKS);
    let comma = if after.starts_with(',') {
        Some(text.len() - after.len())
    } else {
        // An inline table that spans lines may end in a comma, so one on an earlier line can stay.
        before.strip_suffix(',').map(str::len)
    };
    Some(entry::cut_member(text, member, comma))
}

/// `text` from the first character that is neither white space nor in a comment.
fn skip_comments(text: &str) -> &str {
    let mut rest = text.trim_start();
    while rest.starts_with('#') {
        rest = rest.trim_start_matches(|c| c != '\n').trim_start();
    }
    rest
}
