//! Notes what makes no edge, and still says what may run: annotations, and names in strings.

use super::{Builder, Owner, text};
use crate::facts::{ExprId, Hint};

/// Whether `text` could be the name of a symbol.
fn is_identifier(text: &str) -> bool {
    let is_part = |c: char| c.is_alphanumeric() || c == '_';
    text.len() > 1 && text.chars().all(is_part) && !text.starts_with(char::is_numeric)
}

impl Builder {
    /// Notes that `owner` has a decorator, attribute or annotation whose last name is `name`, and
    /// which means `meant`, if that is known. Tests, their set-up and what a framework calls are
    /// recognised by these.
    pub fn annotate(&mut self, owner: Owner, name: &str, meant: ExprId) {
        let hint = Hint::Annotation(text::name(name), meant);
        self.hints.push((owner.0, hint));
    }

    /// Notes the content of a string literal, by which reflection may find a member.
    pub fn string(&mut self, content: &str) {
        if is_identifier(content) {
            self.hint(Hint::Spells(text::name(content)));
        }
    }

    /// Notes the literal start of a string that is completed at run time, such as `visit_`.
    pub fn string_prefix(&mut self, content: &str) {
        if is_identifier(content) {
            self.hint(Hint::SpellsPrefix(text::name(content)));
        }
    }

    /// Notes a use of a member of `value` whose name is computed, as in `getattr(value, name)`.
    pub fn computed_member(&mut self, value: ExprId) {
        if value != ExprId::UNKNOWN {
            self.hint(Hint::AnyMember(value));
        }
    }

    fn hint(&mut self, hint: Hint) {
        self.hints.push((self.symbols.owner().0, hint));
    }
}
