//! Jupyter's notebooks.

use jsonc_parser::ast::{Object, StringLit, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::{CollectOptions, ParseOptions, parse_to_ast};

use super::names::{is_path, split_name};
use super::output::{Output, Translation};

/// The magics that run the Python which they are given.
const RUNNING_MAGICS: [&str; 5] = ["time", "timeit", "capture", "prun", "debug"];
/// The parts of a cell that hold no code, and may be large.
const RESULTS: [&str; 2] = ["outputs", "attachments"];

fn parse(text: &str) -> Option<Object<'_>> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &ParseOptions::default());
    match parsed.ok()?.value? {
        Value::Object(notebook) => Some(notebook),
        _ => None,
    }
}

fn cells<'a, 't>(notebook: &'a Object<'t>) -> impl Iterator<Item = &'a Object<'t>> {
    let cells = notebook.get_array("cells").into_iter();
    let cells = cells.flat_map(|cells| &cells.elements);
    cells.filter_map(Value::as_object)
}

/// The notebook `text` without the outputs of its cells. All else stays on its line.
pub(crate) fn without_outputs(text: &str) -> Option<String> {
    let notebook = parse(text)?;
    let mut kept = String::new();
    let mut copied = 0;
    for property in cells(&notebook).flat_map(|cell| &cell.properties) {
        if RESULTS.contains(&property.name.as_str()) {
            let range = property.value.range();
            kept += text.get(copied..range.start)?;
            kept += "[]";
            kept.extend(text.get(range.start..range.end)?.matches('\n'));
            copied = range.end;
        }
    }
    Some(kept + text.get(copied..)?)
}

fn is_python(notebook: &Object<'_>) -> bool {
    let setting = |group: &str, name: &str| {
        let group = notebook.get_object("metadata")?.get_object(group)?;
        Some(group.get_string(name)?.value.to_lowercase())
    };
    let language = setting("kernelspec", "language").or_else(|| setting("language_info", "name"));
    language.is_none_or(|language| language.contains("python"))
}

pub(super) fn translate(text: &str) -> Translation<'_> {
    let mut out = Output::new(text, 1);
    let Some(notebook) = parse(text).filter(|notebook| notebook.get_array("cells").is_some())
    else {
        out.leave_unread(text);
        return out.finish();
    };
    let is_python = is_python(&notebook);
    for cell in cells(&notebook) {
        let cell_type = cell.get_string("cell_type");
        if cell_type.is_none_or(|cell_type| cell_type.value != "code") {
            continue;
        }
        let Some(source) = cell.get("source") else {
            continue;
        };
        if is_python {
            write_cell(&mut out, text, &source.value);
        } else {
            out.leave_unread(place_of(text, &source.value));
        }
    }
    out.finish()
}

fn place_of<'t>(text: &'t str, node: &impl Ranged) -> &'t str {
    text.get(node.start()..node.end()).unwrap_or_default()
}

/// The lines of a cell's `source`, each with the string in which it starts.
fn lines_of<'t>(text: &'t str, source: &Value<'_>) -> Vec<(&'t str, String)> {
    let strings: Vec<&StringLit<'_>> = match source {
        Value::Array(list) => list
            .elements
            .iter()
            .filter_map(Value::as_string_lit)
            .collect(),
        _ => source.as_string_lit().into_iter().collect(),
    };
    let mut lines: Vec<(&str, String)> = Vec::new();
    for string in strings {
        for piece in string.value.split_inclusive('\n') {
            match lines.last_mut() {
                Some((_, line)) if !line.ends_with('\n') => line.push_str(piece),
                _ => lines.push((place_of(text, string), piece.to_owned())),
            }
        }
    }
    lines
}

fn write_cell<'t>(out: &mut Output<'t>, text: &'t str, source: &Value<'_>) {
    let lines = lines_of(text, source);
    let first = lines.iter().find(|(_, line)| !line.trim().is_empty());
    if let Some(magic) = first.and_then(|(_, line)| line.strip_prefix("%%"))
        && !RUNNING_MAGICS.contains(&split_name(magic).0)
    {
        return;
    }
    let mut continues_magic = false;
    for (place, line) in &lines {
        let line = line.trim_end();
        let mut is_magic = continues_magic;
        if !is_magic {
            let replacement = in_place_of_magic(line);
            is_magic = replacement.is_some();
            out.write_at(place, replacement.as_deref().unwrap_or(line));
        }
        continues_magic = is_magic && line.ends_with('\\');
    }
}

/// The Python that stands for `line`, if that is a magic, a shell command or a call for help.
fn in_place_of_magic(line: &str) -> Option<String> {
    let code = line.trim_start();
    let indent = &line[..line.len() - code.len()];
    // Such a line may end a string.
    if code.contains("\"\"\"") || code.contains("'''") {
        return None;
    }
    if let Some((magic, statement)) = code.strip_prefix('%').map(split_name)
        && RUNNING_MAGICS.contains(&magic)
        && let statement = without_options(statement)
        && !statement.is_empty()
    {
        return Some(format!("{indent}{statement}"));
    }
    let asks_for_help = code.contains('?') && is_path(code.trim_matches('?'));
    if is_magic(code) || asks_for_help {
        return Some(format!("{indent}pass"));
    }
    let (names, value) = code.split_once('=')?;
    let assigns_magic =
        names.split(',').all(|name| is_path(name.trim())) && is_magic(value.trim_start());
    assigns_magic.then(|| format!("{indent}{names}= None"))
}

/// An operator may start a line too, but `!=` and `% x` are no magics.
fn is_magic(code: &str) -> bool {
    let is_command = code.starts_with('!') && !code.starts_with("!=");
    let name = code.trim_start_matches('%');
    is_command || name.len() < code.len() && name.starts_with(char::is_alphabetic)
}

/// `statement` without the options before it, such as `-n 10`.
fn without_options(statement: &str) -> &str {
    let mut rest = statement.trim_start();
    while rest.starts_with(|first: char| first == '-' || first.is_numeric()) {
        rest = rest
            .split_once(' ')
            .map_or("", |(_, after)| after.trim_start());
    }
    rest
}
