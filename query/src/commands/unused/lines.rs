//! What a line of source is, as far as its text tells. In doubt, it is plain code.

use std::ops::Range;

use extract::text_files::is_word_part;

/// The start of an import is not searched for further up than this.
const LONGEST_STATEMENT: usize = 500;

/// The lines of a file.
pub(super) struct Lines<'t> {
    text: &'t str,
    starts: Vec<usize>,
}

impl<'t> Lines<'t> {
    pub fn new(text: &'t str) -> Self {
        let mut starts = vec![0];
        starts.extend(text.match_indices('\n').map(|(at, _)| at + 1));
        Self { text, starts }
    }

    /// The number of the line that has the byte at `offset`.
    pub fn number_at(&self, offset: usize) -> u32 {
        self.starts.partition_point(|start| *start <= offset) as u32
    }

    /// The line `number`, trimmed. It is empty if there is none.
    pub fn get(&self, number: u32) -> &'t str {
        let index = (number as usize).checked_sub(1);
        let Some(start) = index.and_then(|index| self.starts.get(index)) else {
            return "";
        };
        let end = self.starts.get(number as usize).copied();
        self.text[*start..end.unwrap_or(self.text.len())].trim()
    }

    /// Whether the line `number` is a part of an import that passes nothing on, and renames nothing.
    pub fn is_import(&self, number: u32) -> bool {
        if has_word(self.get(number), "as") {
            return false;
        }
        for above in (1..=number).rev().take(LONGEST_STATEMENT) {
            let line = self.get(above);
            if starts_import(line) {
                return above == number || line.ends_with(['{', '(', ',']);
            }
            let is_in_list = |c| is_word_part(c) || " ,:{}".contains(c);
            let goes_on = above == number || line.ends_with([',', '{']);
            if !goes_on || !line.chars().all(is_in_list) {
                return false;
            }
        }
        false
    }

    /// The lines of the groups of Go constants whose values rest on their order, in order.
    pub fn counted_groups(&self) -> Vec<Range<u32>> {
        let mut groups = Vec::new();
        let mut start = None;
        let mut is_counted = false;
        for number in 1..=self.starts.len() as u32 {
            let line = self.get(number);
            if line.starts_with("const (") {
                start = Some(number);
                is_counted = false;
            } else if line == ")" {
                if let Some(start) = start.take()
                    && is_counted
                {
                    groups.push(start..number);
                }
            } else if start.is_some() && line.starts_with(is_word_part) {
                // A constant with no value repeats the one before it.
                is_counted |= !line.contains('=') || has_word(line, "iota");
            }
        }
        groups
    }
}

fn has_word(line: &str, word: &str) -> bool {
    line.split(|c| !is_word_part(c)).any(|part| part == word)
}

fn starts_import(line: &str) -> bool {
    let is_python = line.starts_with("from ") && line.contains(" import ");
    is_python || line.starts_with("import ") || line.starts_with("use ")
}

/// Whether `line` is a comment for people. Tools read those with a tag or a directive.
pub(super) fn is_comment(line: &str, language: &str) -> bool {
    let marks: &[&str] = match language {
        "python" | "ruby" | "bash" => &["# ", "##"],
        "lua" => &["--"],
        _ => &["//", "/*", "* "],
    };
    let is_read_by_tools = ["@", "//go:", "//export ", "type:"]
        .iter()
        .any(|mark| line.contains(mark));
    let has_code_after = line.contains("*/") && !line.ends_with("*/");
    marks.iter().any(|mark| line.starts_with(mark)) && !is_read_by_tools && !has_code_after
}

/// Whether `line` is an example in a docstring, which Python's `doctest` may run.
pub(super) fn is_doctest(line: &str) -> bool {
    line.starts_with(">>> ")
}

/// Whether `line` opens a Rust `impl` block for the type `name`.
pub(super) fn is_impl_of(line: &str, name: &str) -> bool {
    let Some(header) = line.trim_start_matches("unsafe ").strip_prefix("impl") else {
        return false;
    };
    let mut outside_brackets = String::new();
    let mut depth = 0_usize;
    for character in header.replace("->", "").chars().take_while(|c| *c != '{') {
        match character {
            '<' => depth += 1,
            '>' => depth = depth.saturating_sub(1),
            _ if depth == 0 => outside_brackets.push(character),
            _ => {}
        }
    }
    let words = outside_brackets.split_whitespace();
    let last = words.take_while(|word| *word != "where").last();
    header.starts_with([' ', '<']) && last == Some(name)
}

/// Whether `line`, which stands in no definition, starts a prototype of the C function `name`.
pub(super) fn is_prototype_of(line: &str, name: &str) -> bool {
    let Some((before, _)) = line.split_once('(') else {
        return false;
    };
    let Some(result) = before.trim_end().strip_suffix(name) else {
        return false;
    };
    !result.contains(['=', '#']) && !result.trim().is_empty() && line.ends_with([';', ','])
}

/// The name under which the import on `line` binds the whole of the module `stem`, if it does.
pub(super) fn module_binding<'l>(line: &'l str, stem: &'l str) -> Option<&'l str> {
    let first_word = |text: &'l str| text.split(|c| !is_word_part(c)).next();
    if let Some((_, rest)) = line.split_once("* as ") {
        return first_word(rest);
    }
    if let Some((declaration, _)) = line.split_once(" = require(") {
        let name = declaration.rsplit(' ').next()?;
        return name.chars().all(is_word_part).then_some(name);
    }
    let (_, names) = line.split_once("import ")?;
    names.split(',').find_map(|imported| {
        let (name, alias) = match imported.split_once(" as ") {
            Some((name, alias)) => (name.trim(), alias.trim()),
            None => (imported.trim(), stem),
        };
        (name.rsplit('.').next() == Some(stem)).then_some(alias)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_may_span_lines() {
        let lines =
            Lines::new("use a::{\n    b,\n    c as d,\n};\nlet e = [\n    b,\n];\npub use f;");
        let imports: Vec<_> = (1..=8).filter(|line| lines.is_import(*line)).collect();
        assert_eq!(imports, [1, 2]);
    }

    #[test]
    fn an_impl_is_of_the_type_that_it_ends_with() {
        assert!(is_impl_of(
            "impl<F: Fn() -> u8> Run for Job<F> where F: Send {",
            "Job"
        ));
        assert!(!is_impl_of("impl From<Job> for Task {", "Job"));
        assert!(!is_impl_of("implement!(Job);", "Job"));
    }
}
