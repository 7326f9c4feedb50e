//! What the full-text index holds of a source file.

use graph::{Symbol, SymbolKind, TextUnit, paths};
use rustc_hash::FxHashSet;

/// The most of one unit's code that is indexed, in bytes. More is data, or minified.
const LONGEST_CODE: usize = 100_000;
const COMMENT_MARKS: [char; 3] = ['/', '*', '#'];

/// A unit for the top level of the file at `path`, and one for each of its `symbols`.
///
/// Each line goes to the innermost symbol that spans it. Doc comments are left out of the code,
/// because their words say less of what a bug report is about.
pub fn searched_units(path: &str, source: &str, symbols: &[Symbol]) -> Vec<TextUnit> {
    let mut top_level = String::new();
    let mut bodies = vec![String::new(); symbols.len()];
    let doc_lines = doc_lines(symbols);
    // Symbols are in source order, so the last one that spans a line is the innermost.
    let mut open = Vec::new();
    let mut next = 0;
    let mut line_count = 0;
    for (number, line) in (1..).zip(source.lines()) {
        line_count = number;
        let starts_here = |symbol: &Symbol| symbol.start_line <= number;
        let first_new = next;
        while symbols.get(next).is_some_and(starts_here) {
            open.push(next);
            next += 1;
        }
        while open.pop_if(|at| symbols[*at].end_line < number).is_some() {}
        let is_head = first_new < next;
        let documents = |at: usize| doc_lines.contains(&(at, without_marks(line)));
        let is_docstring = open.last().is_some_and(|at| documents(*at));
        let is_comment_above = line.trim_start().starts_with(COMMENT_MARKS) && documents(next);
        if !is_head && (is_docstring || is_comment_above) {
            continue;
        }
        // A function on one line would otherwise lose all its code to a symbol inside it.
        if is_head && first_new + 1 < next {
            append(&mut bodies[first_new], line);
        }
        match open.last() {
            Some(&at) => append(&mut bodies[at], line),
            None => append(&mut top_level, line),
        }
    }

    let mut units = vec![TextUnit {
        id: path.to_owned(),
        kind: SymbolKind::File.name().to_owned(),
        name: paths::file_name(path).to_owned(),
        context: vec![path.to_owned()],
        signature: String::new(),
        doc: String::new(),
        body: top_level,
        line: 1,
        end_line: line_count.max(1),
    }];
    for (symbol, body) in symbols.iter().zip(bodies) {
        units.push(crate::passages::unit_of(symbol, body));
    }
    units
}

/// The lines of each symbol's doc comment, without their marks, after the symbol's position.
fn doc_lines(symbols: &[Symbol]) -> FxHashSet<(usize, &str)> {
    let mut lines = FxHashSet::default();
    for (at, symbol) in symbols.iter().enumerate() {
        lines.extend(symbol.doc.lines().map(|line| (at, without_marks(line))));
    }
    lines
}

/// `line` without the space, quotes and comment marks around it.
fn without_marks(line: &str) -> &str {
    line.trim_matches(|character: char| {
        character.is_whitespace() || "\"'".contains(character) || COMMENT_MARKS.contains(&character)
    })
}

/// Adds as much of `line` as `code` has room for.
fn append(code: &mut String, line: &str) {
    crate::passages::append(code, line, LONGEST_CODE);
}
