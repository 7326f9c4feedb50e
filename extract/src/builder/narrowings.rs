//! What the tests around a place have shown of the types of expressions.

use graph::Name;
use rustc_hash::FxHashMap;

use crate::facts::ExprId;

/// A stack of findings, each the text of an expression and the value that it is known to have.
#[derive(Default)]
pub(crate) struct Narrowings {
    order: Vec<Name>,
    by_text: FxHashMap<Name, Vec<ExprId>>,
    /// A longer text is not hashed, which keeps a long chain of members linear.
    longest_text: usize,
}

impl Narrowings {
    /// How many findings there are. Pass it to [`Narrowings::truncate`] to drop later ones.
    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn push(&mut self, text: &str, value: ExprId) {
        self.longest_text = self.longest_text.max(text.len());
        self.order.push(text.into());
        self.by_text.entry(text.into()).or_default().push(value);
    }

    pub fn truncate(&mut self, length: usize) {
        for text in self.order.drain(length.min(self.order.len())..) {
            if let Some(values) = self.by_text.get_mut(&text) {
                values.pop();
            }
        }
    }

    /// The latest finding about `text`.
    pub fn of(&self, text: &str) -> Option<ExprId> {
        if text.len() > self.longest_text {
            return None;
        }
        self.by_text.get(text)?.last().copied()
    }

    /// Forgets all that was found about `text`.
    pub fn forget(&mut self, text: &str) {
        if let Some(values) = self.by_text.get_mut(text) {
            values.clear();
        }
    }
}
