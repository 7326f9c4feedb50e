//! What the full-text index holds of a source file.

use graph::{Symbol, SymbolKind, TextUnit, paths};
use rustc_hash::FxHashSet;

/// The most of one unit's code that is indexed, in bytes. More is data, or minified.
const LONGEST_CODE: usize = 100_000;
const IMPORT_STARTS: [&str; 5] = ["import ", "use ", "using ", "#include", "package "];
const COMMENT_MARKS: [char; 3] = ['/', '*', '#'];

/// A unit for the top level of the file at `path`, and one for each of its `symbols`.
///
/// Each line goes to the innermost symbol that spans it. Doc comments are left out of the code,
/// because their words say less of what a bug report is about. So are imports, which
/// would make a match of every file that uses a name.
pub fn searched_units(path: &str, source: &str, symbols: &[Symbol]) -> Vec<TextUnit> {
    let mut top_level = String::new();
    let mut bodies = vec![String::new(); symbols.len()];
    let doc_lines = doc_lines(symbols);
    // Symbols are in source order, so the last one that spans a line is the innermost.
    let mut open = Vec::new();
    let mut next = 0;
    let mut line_count = 0;
    let mut imports = Imports::default();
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
            None if imports.has(line) => {}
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

/// Tells the lines of imports from the other lines at the top level of a file.
#[derive(Default)]
struct Imports {
    /// Whether the last line left a list of names open.
    is_in_list: bool,
}

impl Imports {
    /// Whether the next `line` belongs to an import.
    fn has(&mut self, line: &str) -> bool {
        let line = line.trim();
        if self.is_in_list {
            self.is_in_list = !line.contains([')', '}']);
            return true;
        }
        let is_import = IMPORT_STARTS.iter().any(|start| line.starts_with(start))
            || (line.starts_with("from ") && line.contains(" import "));
        self.is_in_list = is_import && line.ends_with(['(', '{']);
        is_import
    }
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

#[cfg(test)]
mod tests {
    use graph::NodeId;

    use super::*;

    #[test]
    fn doc_comments_and_imports_are_no_code() {
        let source = "use shop::{\n    Cart,\n};\nsetup!();\n/// Adds the tax.\nfn total() {\n    // In cents.\n}\n";
        let total = Symbol {
            id: NodeId::new("a.rs", "total"),
            name: "total".into(),
            qualified_name: "a::total".to_owned(),
            kind: SymbolKind::Function,
            parent: "".into(),
            start_line: 6,
            line: 6,
            end_line: 8,
            signature: "fn total()".to_owned(),
            doc: "Adds the tax.".to_owned(),
        };
        let units = searched_units("a.rs", source, &[total]);
        let bodies: Vec<_> = units.iter().map(|unit| &*unit.body).collect();
        assert_eq!(
            bodies,
            ["setup!();\n", "fn total() {\n    // In cents.\n}\n"]
        );
    }
}
