//! Where Angular's expressions differ from JavaScript's.

use super::lexer::Lexer;
use super::names::{is_name_part, split_name};
use super::output::markers;

/// JavaScript reserves these, and a component may have members of their names.
const RESERVED_WORDS: [&str; 16] = [
    "break", "case", "class", "continue", "default", "delete", "do", "export", "function",
    "import", "new", "return", "switch", "throw", "try", "with",
];

/// The expression or statements `code` in JavaScript, line for line.
pub(super) fn as_javascript(code: &str) -> String {
    without_reserved_words(&without_pipes(code))
}

/// `code` with `this.` before each member that has a reserved word for its name.
fn without_reserved_words(code: &str) -> String {
    let mut translated = String::new();
    let mut copied = 0;
    for mark in Lexer::new(code).filter(|mark| mark.byte.is_ascii_lowercase()) {
        let (before, rest) = code.split_at(mark.at);
        if before.ends_with(is_name_part) || before.ends_with('.') {
            continue;
        }
        let (word, after) = split_name(rest);
        let is_key = before.trim_end().ends_with(['{', ',']) && after.trim_start().starts_with(':');
        if RESERVED_WORDS.contains(&word) && !is_key {
            translated += &code[copied..mark.at];
            translated += "this.";
            copied = mark.at;
        }
    }
    translated + &code[copied..]
}

/// `code` with each `| name: argument` as `| $$pipe("name") | argument`, which is JavaScript.
fn without_pipes(code: &str) -> String {
    let mut translated = String::new();
    let mut copied = 0;
    // The depths at which a colon starts an argument of a pipe, innermost last.
    let mut pipes = Vec::new();
    // The depths of the conditions that still wait for their colon.
    let mut conditions = Vec::new();
    for mark in Lexer::new(code).filter(|mark| mark.byte.is_ascii()) {
        let before = &code[..mark.at];
        let after = &code[mark.at + 1..];
        let has_ended =
            |depth: &mut isize| *depth > mark.depth || *depth == mark.depth && mark.byte == b',';
        while pipes.pop_if(has_ended).is_some() {}
        match mark.byte {
            b'|' if !before.ends_with('|') && !after.starts_with('|') => {
                let (name, rest) = split_name(after.trim_start());
                let name_start = code.len() - rest.len() - name.len();
                translated += &code[copied..name_start];
                translated += &format!("{}({name:?})", markers::PIPE);
                copied = name_start + name.len();
                pipes.push(mark.depth);
            }
            b'?' if !before.ends_with('?') && !after.starts_with(['?', '.']) => {
                conditions.push(mark.depth);
            }
            b':' if conditions.last() == Some(&mark.depth) => {
                conditions.pop();
            }
            b':' if pipes.last() == Some(&mark.depth) => {
                translated += &code[copied..mark.at];
                translated.push('|');
                copied = mark.at + 1;
            }
            _ => {}
        }
    }
    translated + &code[copied..]
}
