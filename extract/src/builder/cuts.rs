//! Turns what a cap cuts from a file into uses that stay unresolved, so that answers have a gap.

use graph::EdgeKind;
use rustc_hash::FxHashSet;

use super::{Builder, Owner, text};
use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Reference, Space};
use crate::syntax::{Node, Tree};

/// The names in `line`, each with whether a parenthesis follows it.
fn names_in(line: &str) -> impl Iterator<Item = (&str, bool)> {
    // With `#` as a part of words, a directive such as `#define` is no name.
    let ends_a_word = |c: char| !c.is_alphanumeric() && !matches!(c, '_' | '$' | '#');
    let words = line
        .split_inclusive(ends_a_word)
        .map(move |piece| (piece.trim_end_matches(ends_a_word), piece.ends_with('(')));
    words.filter(|(word, _)| word.starts_with(|c: char| !c.is_numeric() && c != '#'))
}

impl Builder {
    /// Whether `count` is past `cap`. If so, the caller must not walk `node`, and each name in it
    /// is noted as cut.
    #[must_use]
    pub fn leaves_out(&mut self, cap: Cap, count: usize, node: Node<'_>) -> bool {
        let is_hit = self.hits.exceeds(cap, count);
        if is_hit {
            self.note_cut(self.symbols.owner(), node.line(), node.text());
        }
        is_hit
    }

    /// Notes what syntax errors and the caps on parsing have kept out of `tree`.
    pub fn note_faults_of(&mut self, tree: &Tree<'_>) {
        self.is_partial |= tree.is_partial;
        self.note_cuts_of(tree);
        for name in tree.unparsed_names() {
            self.state(Key::shared(Slot::Unparsed, name, ""), Statement::Present);
        }
    }

    /// Notes what the caps on parsing have cut from the file's `tree`.
    pub fn note_cuts_of(&mut self, tree: &Tree<'_>) {
        self.hits.add(&tree.hits);
        for &(line, text) in &tree.left_out {
            self.note_cut(self.symbols.owner_at(line), line, text);
        }
    }

    /// Notes each name in `text`, which starts at `first_line` and is not walked.
    pub fn note_cut(&mut self, owner: Owner, first_line: u32, text: &str) {
        self.is_partial = true;
        let target = self.capped(ExprId::UNKNOWN);
        let mut seen = FxHashSet::default();
        for (line, code) in (first_line..).zip(text.lines()) {
            for (name, is_called) in names_in(code).filter(|found| seen.insert(*found)) {
                let kind = if is_called {
                    EdgeKind::Calls
                } else {
                    EdgeKind::References
                };
                self.references.push(Reference {
                    owner: owner.0,
                    name: text::name(name),
                    ..self.reference(kind, target, Space::Value, line)
                });
            }
        }
    }

    /// `kept`, marked so that each use that rests on it says that a cap was hit.
    pub fn capped(&mut self, kept: ExprId) -> ExprId {
        self.expr(Expr::Capped(kept))
    }

    /// The expression that `make` gives for as many of `operands` as `cap` allows.
    pub(super) fn bounded(
        &mut self,
        cap: Cap,
        mut operands: Vec<ExprId>,
        make: impl FnOnce(Vec<ExprId>) -> Expr,
    ) -> ExprId {
        let (kept, rest) = self.hits.split(cap, &operands);
        let has_lost_any = rest.iter().any(|operand| *operand != ExprId::UNKNOWN);
        operands.truncate(kept.len());
        let made = self.expr(make(operands));
        if has_lost_any {
            return self.capped(made);
        }
        made
    }

    /// The expression that `make` gives for `position`, if that fits in a byte.
    pub(super) fn at_position(&mut self, position: usize, make: impl FnOnce(u8) -> Expr) -> ExprId {
        if self.hits.exceeds(Cap::Position, position) {
            return self.capped(ExprId::UNKNOWN);
        }
        self.expr(make(position as u8))
    }
}
