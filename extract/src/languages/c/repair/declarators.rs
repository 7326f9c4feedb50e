//! Macros beside the type and the name of a function, a variable or a parameter.

use super::Repair;
use super::words::{Role, Word, head};

/// `words` with each tag and its name as one type.
pub(super) fn with_tagged_types(words: &[Word]) -> Vec<Word> {
    let mut joined = Vec::<Word>::new();
    for word in words {
        match joined.last_mut() {
            Some(tag) if tag.role == Role::Tag && word.is_named() => tag.role = Role::Type,
            _ => joined.push(word.clone()),
        }
    }
    joined
}

impl Repair<'_> {
    /// The position among `words` of the one that is declared. `class` is the class around them.
    pub(super) fn declared(&self, words: &[Word], class: &str, has_body: bool) -> Option<usize> {
        let is_surely_declared = |word: &Word| match word.role {
            Role::Name | Role::Untyped => word.list.is_some(),
            Role::Macro => word.list.is_some() && self.token(word.tokens.start).text == class,
            Role::Nested => true,
            _ => false,
        };
        if let Some(position) = words.iter().position(is_surely_declared) {
            return Some(position);
        }
        if !has_body && let Some(position) = self.declared_variable(words) {
            return Some(position);
        }
        // What is left is spelled like a macro. It is declared if it has a type before it.
        let first_type = words.iter().position(|word| word.list.is_none());
        let typed = first_type.and_then(|first| {
            (first..words.len()).find(|position| words[*position].list.is_some())
        });
        typed.or_else(|| words.iter().rposition(Word::is_named))
    }

    /// The position of the last name that isn't spelled like a macro, if it has a type before it.
    fn declared_variable(&self, words: &[Word]) -> Option<usize> {
        let position = words.iter().rposition(|word| word.role == Role::Name)?;
        let before = &words[..position];
        if before.iter().any(|word| word.role != Role::Macro) {
            return Some(position);
        }
        // Only the spelling tells `DWORD count GUARDED(m)` from `API Status OK()`.
        let name = self.token(words[position].tokens.start).text;
        let is_spelled_as_variable = words[position].tokens.len() == 1
            && !name.starts_with(char::is_uppercase)
            && !name.ends_with("_t");
        (!before.is_empty() && is_spelled_as_variable).then_some(position)
    }

    /// Leaves of `words` one type, if they need one, and the one at `declared`.
    pub(super) fn declarator(&mut self, words: &[Word], declared: usize, needs_type: bool) {
        let name = &words[declared];
        self.hide_before(&words[..declared], needs_type, name.list.is_some());
        // A calling convention may stand inside, as in `(WINAPI *callback)`.
        let inner = name.tokens.start + 1;
        if name.role == Role::Nested
            && self.token(inner).looks_like_macro()
            && (self.token(inner + 1).text == "*" || self.token(inner + 1).is_name())
        {
            self.hide(inner..inner + 1);
        }
        let after = &words[declared + 1..];
        let is_annotation =
            |word: &Word| word.role == Role::Macro || self.token(word.tokens.start).text == "&";
        if !after.iter().all(is_annotation) {
            return;
        }
        for word in after.iter().filter(|word| word.role == Role::Macro) {
            if name.list.is_none() && self.wraps_parameters(word) {
                self.unwrap(word.tokens.start);
            } else {
                self.hide(word.tokens.clone());
            }
        }
    }

    /// Whether `word` is like the macro in `int read OF((int))`.
    fn wraps_parameters(&self, word: &Word) -> bool {
        let name = self.token(word.tokens.start).text.to_lowercase();
        word.list.is_some_and(|list| {
            self.code.partner(list + 1) + 1 == self.code.partner(list)
                && self.token(list + 1).text == "("
                && !name.contains("attr")
                && !name.contains("nonnull")
        })
    }

    /// Hides the annotations among `words`, which stand before a declared name.
    fn hide_before(&mut self, words: &[Word], needs_type: bool, is_function: bool) {
        let has_type = words
            .iter()
            .any(|word| matches!(word.role, Role::Type | Role::Tag));
        let mut written_type = None;
        if needs_type && !has_type {
            let candidates = words.iter().take_while(|word| word.role != Role::Pointer);
            written_type = candidates.max_by_key(|word| self.likeness_to_type(word));
        }
        for word in words.iter().filter(|word| word.is_named()) {
            let is_type = written_type.is_some_and(|written| written.tokens == word.tokens);
            match word.list {
                _ if !is_type => self.hide(word.tokens.clone()),
                Some(list) if is_function && self.code.items(list).len() == 1 => {
                    self.unwrap(word.tokens.start);
                }
                Some(list) => self.hide(list..word.tokens.end),
                None => {}
            }
        }
    }

    /// Orders the words that may be a type. Of two like `BOOL WINAPI`, the shorter mostly is.
    fn likeness_to_type(&self, word: &Word) -> (bool, bool, isize) {
        let is_plain = word.list.is_none();
        if word.role != Role::Macro {
            return (true, is_plain, 0);
        }
        let length = self.token(word.tokens.start).text.len();
        (
            false,
            is_plain,
            if is_plain { -(length as isize) } else { 0 },
        )
    }

    /// Hides the annotations of the parameters in the parenthesis at `list`.
    pub(super) fn parameters(&mut self, list: usize) {
        for parameter in self.code.items(list) {
            let head = head(self.code, parameter);
            // The grammar takes no braces for a default.
            let value = head.end + 1;
            if self.token(head.end).text == "=" && self.token(value).text == "{" {
                self.replace(value..self.code.after(value), b'0');
            }
            let words = with_tagged_types(&head.words);
            // What starts with a parenthesis is an argument of a constructor.
            if words.len() < 2 || words[0].role == Role::Nested {
                continue;
            }
            let Some(declared) = self.declared(&words, "", false) else {
                continue;
            };
            let name = &words[declared];
            let is_type = words[declared + 1..]
                .iter()
                .any(|word| matches!(word.role, Role::Type | Role::Pointer));
            if is_type {
                self.hide_before(&words, true, false);
            } else if name.role == Role::Macro && name.list.is_some() {
                self.unwrap(name.tokens.start);
            } else {
                self.declarator(&words, declared, true);
            }
        }
    }
}
