//! Notes what makes no edge, and still says what may run: annotations, and names in strings.

use super::{Builder, Owner, text};
use crate::facts::{ExprId, Hint};

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether `text` could be the name of a symbol.
fn is_identifier(text: &str) -> bool {
    text.len() > 1 && text.chars().all(is_name_part) && !text.starts_with(char::is_numeric)
}

/// Whether `text` has a word that starts a sentence, as a message does.
fn is_prose(text: &str) -> bool {
    let starts_sentence = |word: &str| {
        word.len() > 2
            && word.starts_with(char::is_uppercase)
            && word.chars().skip(1).all(char::is_lowercase)
            && !matches!(word, "None" | "True" | "False")
    };
    text.split(' ').any(starts_sentence)
}

impl Builder {
    /// Notes that `owner` has a decorator, attribute or annotation whose last name is `name`. Tests,
    /// their set-up and what a framework calls are recognised by these.
    pub fn annotate(&mut self, owner: Owner, name: &str) {
        let hint = Hint::Annotation(text::name(name));
        self.hints.push((owner.0, hint));
    }

    /// Notes the content of a string literal, by which reflection may find a member.
    pub fn string(&mut self, content: &str) {
        if is_identifier(content) {
            return self.hint(Hint::Spells(text::name(content)));
        }
        if is_prose(content) {
            return;
        }
        // The string may be code that is run later, such as a template.
        for (at, _) in content.match_indices('(') {
            let before = &content[..at];
            let called = &before[before.trim_end_matches(is_name_part).len()..];
            if is_identifier(called) {
                self.hint(Hint::Spells(text::name(called)));
            }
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

    /// Notes that `module`, if it is one, may be loaded by the name that a string gives it.
    pub fn may_load(&mut self, module: ExprId) {
        self.hint(Hint::Loads(module));
    }

    /// Notes that the function `name` only becomes the member of that name here.
    pub fn install(&mut self, name: &str) {
        self.hint(Hint::Installs(text::name(name)));
    }

    fn hint(&mut self, hint: Hint) {
        self.hints.push((self.symbols.owner().0, hint));
    }
}
