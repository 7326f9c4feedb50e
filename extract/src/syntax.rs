//! A flat copy of a tree-sitter tree.
//!
//! One cursor pass, with no recursion, copies the nodes into an array and drops what is nested too
//! deeply. Walkers can then recurse safely, and reach children without calls into C.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};
use std::sync::LazyLock;

use crate::blanked::{Blanked, blanked_pieces};
use crate::caps::lossless::LONGEST_HEAD;
use crate::caps::{Cap, CapHits};

/// How often tree-sitter reports progress.
const STEPS_PER_REPORT: usize = 100;
/// Every text counts as this much longer, so that a short one has steps to spare.
const SPARE_BYTES: usize = 2000;

/// A grammar, with the names of its node kinds and fields.
pub(crate) struct Grammar {
    /// Copies a text with spaces for what would mislead the grammar, if there is any such part.
    blank: fn(&str) -> Option<Vec<u8>>,
    pub language: tree_sitter::Language,
    kinds: Vec<String>,
    fields: Vec<String>,
}

pub(crate) type LazyGrammar = LazyLock<Grammar>;

impl Grammar {
    /// This grammar, with each text passed through `blank` before it is parsed.
    pub fn blanking(self, blank: fn(&str) -> Option<Vec<u8>>) -> Self {
        Self { blank, ..self }
    }

    pub fn new(language: impl Into<tree_sitter::Language>) -> Self {
        let language = language.into();
        let owned = |name: Option<&str>| name.unwrap_or_default().to_owned();
        let kinds = (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id));
        let fields = (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id));
        Self {
            blank: |_| None,
            kinds: kinds.map(owned).collect(),
            fields: fields.map(owned).collect(),
            language,
        }
    }
}

/// What is kept of one node. The nodes of a tree are stored in preorder.
struct Slot {
    kind: &'static str,
    field: &'static str,
    is_named: bool,
    bytes: Range<u32>,
    line: u32,
    end_line: u32,
    /// The index just past this node's descendants.
    after: u32,
    /// The index of the sibling before it, or 0 if it is the first.
    before: u32,
}

/// A parsed text. Comments are kept apart from the nodes.
pub(crate) struct Tree<'text> {
    text: &'text str,
    slots: Vec<Slot>,
    comments: Vec<Range<usize>>,
    pub blanked: Vec<Blanked<'text>>,
    /// Whether there is a syntax error, or a limit was hit.
    pub is_partial: bool,
    /// Whether the text is a whole file, and not a piece that is parsed again.
    pub is_file: bool,
    pub hits: CapHits,
    /// The pieces that a cap left without nodes, each with the number of its first line.
    pub left_out: Vec<(u32, &'text str)>,
    /// The line in the real file of each line of the text, if that is a translation.
    real_lines: &'text [u32],
}

#[derive(Default)]
pub(crate) struct Parser(tree_sitter::Parser);

impl Parser {
    /// Parses `text`, whose first line has the number `first_line`.
    pub fn parse<'text>(
        &mut self,
        grammar: &'static Grammar,
        text: &'text str,
        first_line: u32,
    ) -> Tree<'text> {
        let mut tree = Tree {
            text,
            slots: Vec::new(),
            comments: Vec::new(),
            blanked: Vec::new(),
            is_partial: true,
            is_file: false,
            hits: CapHits::default(),
            left_out: Vec::new(),
            real_lines: &[],
        };
        let mut steps = 0;
        let mut count_steps = |_: &tree_sitter::ParseState| {
            steps += STEPS_PER_REPORT;
            let steps_per_byte = steps / (text.len() + SPARE_BYTES);
            if tree.hits.exceeds(Cap::ParserSteps, steps_per_byte) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let options = tree_sitter::ParseOptions::new().progress_callback(&mut count_steps);
        let blanked = (grammar.blank)(text);
        if let Some(copy) = &blanked {
            tree.blanked = blanked_pieces(text, copy, first_line);
        }
        let bytes = blanked.as_deref().unwrap_or(text.as_bytes());
        let mut read = |offset: usize, _| bytes.get(offset..).unwrap_or_default();
        // Setting the language also clears a parse that was given up.
        if self.0.set_language(&grammar.language).is_ok()
            && let Some(parsed) = self.0.parse_with_options(&mut read, None, Some(options))
        {
            tree.is_partial = parsed.root_node().has_error();
            tree.copy(&parsed, grammar, first_line);
        } else {
            tree.left_out.push((first_line, text));
        }
        tree
    }
}

impl<'text> Tree<'text> {
    fn copy(&mut self, parsed: &tree_sitter::Tree, grammar: &'static Grammar, first_line: u32) {
        let mut cursor = parsed.walk();
        let mut open = Vec::new();
        let mut before = 0;
        self.slots.reserve(parsed.root_node().descendant_count());
        loop {
            let node = cursor.node();
            let kind = grammar.kinds.get(usize::from(node.kind_id()));
            let kind = kind.map_or("ERROR", String::as_str);
            if kind.ends_with("comment") {
                self.comments.push(node.byte_range());
            } else {
                let field = cursor.field_id().map_or(0, |id| usize::from(id.get()));
                let start = node.start_position();
                let end = node.end_position();
                let ends_with_its_line = end.column == 0 && end.row > start.row;
                let index = self.slots.len();
                self.slots.push(Slot {
                    kind,
                    field: grammar.fields.get(field).map_or("", String::as_str),
                    is_named: node.is_named(),
                    bytes: node.start_byte() as u32..node.end_byte() as u32,
                    line: first_line + start.row as u32,
                    end_line: first_line + end.row as u32 - u32::from(ends_with_its_line),
                    after: index as u32 + 1,
                    before,
                });
                before = index as u32;
                if node.child_count() > 0 {
                    let is_too_deep = self.hits.exceeds(Cap::SyntaxDepth, open.len() + 1);
                    if !is_too_deep && cursor.goto_first_child() {
                        open.push(index);
                        before = 0;
                        continue;
                    }
                    self.is_partial = true;
                    let line = self.slots[index].line;
                    self.left_out.push((line, self.slice(node.byte_range())));
                }
            }
            while !cursor.goto_next_sibling() {
                let Some(finished) = open.pop() else {
                    return;
                };
                self.slots[finished].after = self.slots.len() as u32;
                before = finished as u32;
                cursor.goto_parent();
            }
        }
    }

    /// Moves the nodes of a translation, which starts at line 1, to the lines of the real file.
    pub fn renumber(&mut self, real_lines: &'text [u32]) {
        self.real_lines = real_lines;
        for slot in &mut self.slots {
            slot.line = real_line(real_lines, slot.line);
            slot.end_line = real_line(real_lines, slot.end_line).max(slot.line);
        }
        for (line, _) in &mut self.left_out {
            *line = real_line(real_lines, *line);
        }
    }

    /// Whether its text was made from the file's, so that their bytes don't match.
    pub fn is_translation(&self) -> bool {
        !self.real_lines.is_empty()
    }

    /// `None` if the parse was given up.
    pub fn root(&self) -> Option<Node<'_>> {
        if self.slots.is_empty() {
            return None;
        }
        Some(Node {
            tree: self,
            index: 0,
        })
    }

    /// The text of each comment.
    pub fn comments(&self) -> impl Iterator<Item = &'text str> {
        self.comments.iter().map(|range| self.slice(range.clone()))
    }

    /// The bytes of each comment.
    pub fn comment_ranges(&self) -> &[Range<usize>] {
        &self.comments
    }

    /// The names in a whole file that error recovery passed over, or on whose line it made up a
    /// token. All of them if the parse was given up.
    pub fn unparsed_names(&self) -> BTreeSet<&str> {
        let texts = match self.root() {
            None => vec![self.text],
            Some(root) if self.is_partial => self.unparsed_texts(root),
            Some(_) => Vec::new(),
        };
        let words = texts
            .into_iter()
            .flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let names = words.filter(|word| word.starts_with(|c: char| !c.is_numeric()));
        names.collect()
    }

    /// The pieces of text that error recovery passed over, and then the lines that it patched.
    fn unparsed_texts<'tree>(&'tree self, root: Node<'tree>) -> Vec<&'tree str> {
        let mut texts = Vec::new();
        let mut patched_lines = BTreeSet::new();
        // Longer parts are whole definitions or statements, which are walked as usual.
        let is_fragment =
            |part: &Node<'_>| part.line() == part.end_line() || part.tokens().next().is_none();
        for node in std::iter::once(root).chain(root.descendants()) {
            if node.kind() == "ERROR" {
                let parts = node.children().chain([node]);
                texts.extend(parts.filter(is_fragment).map(Node::text));
            } else if node.range().is_empty() {
                patched_lines.insert(node.line());
            }
        }
        for (number, line) in (1..).zip(self.text.lines()) {
            if patched_lines.contains(&real_line(self.real_lines, number)) {
                texts.push(line);
            }
        }
        texts
    }

    fn slice(&self, range: Range<usize>) -> &'text str {
        self.text.get(range).unwrap_or_default()
    }
}

fn real_line(real_lines: &[u32], line: u32) -> u32 {
    let real = real_lines.get((line as usize).saturating_sub(1));
    real.or(real_lines.last()).copied().unwrap_or(line)
}

#[derive(Clone, Copy)]
pub(crate) struct Node<'tree> {
    tree: &'tree Tree<'tree>,
    index: u32,
}

impl<'tree> Node<'tree> {
    fn slot(self) -> &'tree Slot {
        &self.tree.slots[self.index as usize]
    }

    pub fn kind(self) -> &'static str {
        self.slot().kind
    }

    /// The name of the field that this node fills in its parent, or nothing.
    pub fn role(self) -> &'static str {
        self.slot().field
    }

    pub fn range(self) -> Range<usize> {
        self.slot().bytes.start as usize..self.slot().bytes.end as usize
    }

    /// Its bytes, if the tree is that of a whole file.
    pub fn range_in_file(self) -> Option<Range<usize>> {
        self.tree.is_file.then(|| self.range())
    }

    pub fn text(self) -> &'tree str {
        self.tree.slice(self.range())
    }

    /// All of the file before this node.
    pub fn text_before(self) -> &'tree str {
        self.tree.slice(0..self.range().start)
    }

    /// The text from this node's start up to `body`, or all of it, without comments.
    pub fn head(self, body: Option<Self>) -> String {
        self.code_until(body.map_or(self.range().end, |body| body.range().start))
    }

    /// The text from this node's start up to the offset `end`, without comments. It is cut short
    /// past the length of any signature.
    pub fn code_until(self, end: usize) -> String {
        let comments = &self.tree.comments;
        let mut start = self.range().start;
        let end = self
            .tree
            .text
            .floor_char_boundary(end.min(start + LONGEST_HEAD));
        let later = &comments[comments.partition_point(|comment| comment.start < start)..];
        let mut code = String::new();
        for comment in later.iter().take_while(|comment| comment.start < end) {
            code += self.tree.slice(start..comment.start);
            start = comment.end;
        }
        code + self.tree.slice(start..end)
    }

    pub fn line(self) -> u32 {
        self.slot().line
    }

    pub fn end_line(self) -> u32 {
        self.slot().end_line
    }

    /// All children, keywords and punctuation included.
    pub fn tokens(self) -> impl Iterator<Item = Self> {
        let tree = self.tree;
        let end = self.slot().after;
        let within = move |index: u32| (index < end).then_some(Self { tree, index });
        std::iter::successors(within(self.index + 1), move |node| {
            within(node.slot().after)
        })
    }

    /// The named children.
    pub fn children(self) -> impl Iterator<Item = Self> {
        self.tokens().filter(|node| node.is_named())
    }

    /// Whether it is more than a keyword or punctuation.
    pub fn is_named(self) -> bool {
        self.slot().is_named
    }

    /// All nodes below this one in preorder, keywords and punctuation included.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        let tree = self.tree;
        (self.index + 1..self.slot().after).map(move |index| Self { tree, index })
    }

    pub fn sibling_before(self) -> Option<Self> {
        match self.slot().before {
            0 => None,
            index => Some(Self { index, ..self }),
        }
    }

    pub fn first_child(self) -> Option<Self> {
        self.children().next()
    }

    /// The first child in the field `name`, even if it is a keyword or an operator.
    pub fn field(self, name: &str) -> Option<Self> {
        self.tokens().find(|node| node.role() == name)
    }

    /// All named children in the field `name`.
    pub fn fields(self, name: &str) -> impl Iterator<Item = Self> {
        self.children().filter(move |node| node.role() == name)
    }

    /// The text of a field, empty if there is none.
    pub fn field_text(self, name: &str) -> &'tree str {
        self.field(name).map_or("", Self::text)
    }

    pub fn child_of_kind(self, kind: &str) -> Option<Self> {
        self.tokens().find(|node| node.kind() == kind)
    }

    /// Whether a child is of this kind. The kind of a keyword or of punctuation is its text.
    pub fn has(self, kind: &str) -> bool {
        self.child_of_kind(kind).is_some()
    }

    /// All that the grammar was not shown of the text that this node is from.
    pub fn blanked_pieces(self) -> &'tree [Blanked<'tree>] {
        &self.tree.blanked
    }

    /// The piece that the grammar was not shown, if one stands directly before this node.
    pub fn blanked_before(self) -> Option<Blanked<'tree>> {
        let start = self.range().start;
        let pieces = self.blanked_pieces();
        let piece = *pieces[..pieces.partition_point(|piece| piece.end() <= start)].last()?;
        let gap = self.tree.slice(piece.end()..start);
        gap.trim_end().is_empty().then_some(piece)
    }

    /// The comments directly above this node, with no blank line among them, nearest last.
    pub fn comments_above(self) -> Vec<&'tree str> {
        let mut edge = self.range().start;
        // A macro before a definition is a part of it, unless an empty line sets it apart.
        if let Some(piece) = self.blanked_before()
            && self.tree.slice(piece.end()..edge).matches('\n').count() <= 1
        {
            edge = piece.start;
        }
        let before = self
            .tree
            .comments
            .partition_point(|comment| comment.end <= edge);
        let mut comments = Vec::new();
        for comment in self.tree.comments[..before].iter().rev() {
            let text = self.tree.slice(comment.clone());
            let gap = self.tree.slice(comment.start + text.trim_end().len()..edge);
            let is_adjacent = gap.bytes().all(|byte| byte.is_ascii_whitespace())
                && gap.matches('\n').count() <= 1;
            if !is_adjacent {
                break;
            }
            comments.push(text);
            edge = comment.start;
        }
        comments.reverse();
        comments
    }
}
