//! Code that is put together from pieces of a file, and remembers the line of each.

use std::hash::Hasher;

use xxhash_rust::xxh3::Xxh3;

use super::lexer::is_balanced;
use crate::builder::Builder;
use crate::declaration::{Key, Slot, Statement};
use crate::syntax::{Grammar, Parser, Tree};

/// The names by which a translation tells the walker what a template does.
pub(in crate::languages) mod markers {
    /// `$$setup;` starts a script that runs for each instance of the component.
    pub const SETUP: &str = "$$setup";
    /// `$$module;` starts a script that runs once.
    pub const MODULE: &str = "$$module";
    /// `$$template(() => { … })` is all of the markup.
    pub const TEMPLATE: &str = "$$template";
    /// `$$each(items, (item) => { … })` repeats markup.
    pub const EACH: &str = "$$each";
    /// `$$with(value, (name) => { … })` names a value for some markup.
    pub const WITH: &str = "$$with";
    /// `$$component(Name)` renders a component by its name.
    pub const COMPONENT: &str = "$$component";
    /// `$$select("selector", "input", …)` renders whatever has that selector.
    pub const SELECT: &str = "$$select";
    /// `$$pipe("name")` runs a pipe.
    pub const PIPE: &str = "$$pipe";
}

const ENTITIES: [(&str, &str); 5] = [
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&#39;", "'"),
    ("&amp;", "&"),
];

/// The code of one file, as a grammar can parse it.
#[derive(Default)]
pub(in crate::languages) struct Translation<'t> {
    code: String,
    /// The line in the real file of each line of the code.
    lines: Vec<u32>,
    /// The pieces of the file that may hold code, and could not be translated.
    unread: Vec<&'t str>,
    pub has_jsx: bool,
}

impl Translation<'_> {
    pub fn parse(&self, parser: &mut Parser, grammar: &'static Grammar) -> Tree<'_> {
        let mut tree = parser.parse(grammar, &self.code, 1);
        tree.renumber(&self.lines);
        tree
    }

    /// Has each name in what could not be translated give a gap.
    pub fn note_unread(&self, builder: &mut Builder) {
        for piece in &self.unread {
            builder.is_partial = true;
            let words = piece.split(|next: char| !next.is_alphanumeric() && next != '_');
            for name in words.filter(|word| word.starts_with(|first: char| !first.is_numeric())) {
                builder.state(Key::shared(Slot::Unparsed, name, ""), Statement::Present);
            }
        }
    }
}

/// Writes a [`Translation`]. A *place* is a slice of the source, whose line is meant.
pub(super) struct Output<'t> {
    source: &'t str,
    first_line: u32,
    newlines: Vec<usize>,
    translation: Translation<'t>,
    /// Each script with its marker. They are written before the markup, wherever they stand.
    scripts: Vec<(&'static str, &'t str)>,
    markup: Xxh3,
}

impl<'t> Output<'t> {
    pub fn new(source: &'t str, first_line: u32) -> Self {
        Self {
            source,
            first_line,
            newlines: source
                .strip_suffix('\n')
                .unwrap_or(source)
                .match_indices('\n')
                .map(|(at, _)| at)
                .collect(),
            translation: Translation::default(),
            scripts: Vec::new(),
            markup: Xxh3::new(),
        }
    }

    fn line_of(&self, place: &str) -> u32 {
        let start = self.source.as_ptr().addr();
        let offset = place.as_ptr().addr().saturating_sub(start);
        self.first_line + self.newlines.partition_point(|at| *at < offset) as u32
    }

    /// Writes one line of `code`. Each piece has its own, so that a comment in it ends there.
    fn write_line(&mut self, line: u32, code: &str) {
        self.translation.code.push_str(code);
        self.translation.code.push('\n');
        self.translation.lines.push(line);
    }

    /// Writes `code` in place of the text that starts at `place`, line for line.
    pub fn write_at(&mut self, place: &str, code: &str) {
        for (line, code) in (self.line_of(place)..).zip(code.split('\n')) {
            self.write_line(line, code);
        }
    }

    pub fn copy(&mut self, piece: &str) {
        self.write_at(piece, piece);
    }

    /// Writes `code` that stands for no text of its own.
    pub fn write(&mut self, code: &str) {
        let line = self.translation.lines.last().copied();
        self.write_line(line.unwrap_or(self.first_line), code);
    }

    /// Writes `code`, which stands for `piece`, between `before` and `after`. Code with an open
    /// bracket or quote would take all that follows with it, so that is left unread.
    pub fn enclose(&mut self, before: &str, piece: &'t str, code: &str, after: &str) {
        let mut code = code.to_owned();
        if code.contains('&') {
            for (entity, character) in ENTITIES {
                code = code.replace(entity, character);
            }
        }
        self.write_at(piece, before);
        if is_balanced(&code) {
            self.write_at(piece, &code);
        } else {
            self.leave_unread(piece);
        }
        self.write(after);
    }

    /// Writes an expression. In an array it may also be empty, or a spread.
    pub fn expression(&mut self, piece: &'t str) {
        self.enclose("[", piece, piece, "];");
    }

    pub fn leave_unread(&mut self, piece: &'t str) {
        self.translation.unread.push(piece);
    }

    pub fn add_script(&mut self, marker: &'static str, script: &'t str) {
        self.scripts.push((marker, script));
    }

    /// Makes `markup` count when two versions of the file are compared, though it is no code.
    pub fn note_markup(&mut self, markup: &str) {
        for word in markup.split_whitespace() {
            self.markup.write(word.as_bytes());
        }
    }

    /// All that was written.
    pub fn finish(self) -> Translation<'t> {
        self.translation
    }

    /// The scripts, and then all that was written as the template.
    pub fn finish_component(mut self) -> Translation<'t> {
        let code = std::mem::take(&mut self.translation.code);
        let lines = std::mem::take(&mut self.translation.lines);
        for (marker, script) in std::mem::take(&mut self.scripts) {
            self.write(&format!("{marker};"));
            self.copy(script);
            self.write(";");
        }
        let markup = self.markup.finish();
        self.write(&format!("{}(() => {{ {markup};", markers::TEMPLATE));
        self.translation.code.push_str(&code);
        self.translation.lines.extend(lines);
        let last_line = self.first_line + self.newlines.len() as u32;
        self.write_line(last_line, "});");
        self.translation
    }
}
