//! Goes through a file's declarations, and finds out what each pair of braces holds.

use super::Repair;
use super::conditionals::ACCESS_WORDS;
use super::declarators::with_tagged_types;
use super::words::{Head, Role, Word, after_angles, head};

/// Words that start a declaration, so that a macro before them is not its type.
const OPENERS: [&str; 16] = [
    "class",
    "explicit",
    "extern",
    "friend",
    "inline",
    "namespace",
    "private",
    "protected",
    "public",
    "static",
    "static_assert",
    "struct",
    "template",
    "typedef",
    "using",
    "virtual",
];
/// Qt writes these in place of an access word, or after one.
const QT_LABELS: [&str; 4] = ["Q_SIGNALS", "Q_SLOTS", "signals", "slots"];

/// What a pair of braces holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope<'t> {
    Namespace,
    /// The members of the class of this name.
    Class(&'t str),
    Statements,
}

/// Where the search goes on, and the scope that opens just before, if one does.
type Step<'t> = (usize, Option<Scope<'t>>);

impl<'t> Repair<'t> {
    pub(super) fn scopes(&mut self) {
        // Each has the position of its closing brace.
        let mut open = Vec::<(Scope<'t>, usize)>::new();
        let mut at = 0;
        while at < self.code.tokens.len() {
            if let Some((closed, end)) = open.pop_if(|(_, end)| *end <= at) {
                at = at.max(end + 1);
                if matches!(closed, Scope::Class(_)) {
                    at = self.names_after_class(at);
                }
                continue;
            }
            let scope = open.last().map_or(Scope::Namespace, |(scope, _)| *scope);
            let (next, opened) = if scope == Scope::Statements && !self.starts_local_class(at) {
                (self.statement_token(at), None)
            } else {
                self.declaration(at, scope)
            };
            if let Some(opened) = opened {
                open.push((opened, self.code.partner(next - 1)));
            }
            at = next.max(at + 1);
        }
    }

    fn starts_local_class(&self, at: usize) -> bool {
        matches!(self.token(at).text, "struct" | "class" | "union")
            && (matches!(self.token(at + 2).text, "{" | ":" | "final")
                || self.token(at + 1).text == "{")
    }

    /// The position of the first `;`, brace or `#if` from `at` on that is in no other bracket.
    fn end_of_head(&self, mut at: usize) -> usize {
        loop {
            let token = self.token(at);
            let is_conditional = token.is_directive && token.directive().0 != "define";
            if is_conditional || matches!(token.text, "" | ";" | "{" | "}") {
                return at;
            }
            at = self.code.after(at);
        }
    }

    /// Hides the macro in `} PACKED name;`, which starts at `at`.
    fn names_after_class(&mut self, at: usize) -> usize {
        let Head { words, end } = head(self.code, at..self.end_of_head(at));
        if !words
            .iter()
            .all(|word| word.is_named() || word.role == Role::Pointer)
        {
            return at;
        }
        let has_name = words.iter().any(|word| word.role == Role::Name);
        for word in words.iter().filter(|word| word.role == Role::Macro) {
            if has_name || word.list.is_some() {
                self.hide(word.tokens.clone());
            }
        }
        end
    }

    /// Repairs the declaration that starts at `at`.
    fn declaration(&mut self, at: usize, scope: Scope<'t>) -> Step<'t> {
        let token = self.token(at);
        if token.is_directive || matches!(token.text, ";" | "}") {
            return (at + 1, None);
        }
        if let Some(next) = self.label(at).or_else(|| self.module_words(at)) {
            return (next, None);
        }
        let after_macros = self.lone_macros(at);
        if after_macros > at {
            self.hide(at..after_macros);
            return (after_macros, None);
        }
        if token.text == "template" && self.token(at + 1).text == "<" {
            return (self.template_parameters(at + 1), None);
        }
        let end = self.end_of_head(at);
        let has_body = self.token(end).text == "{";
        let is_instantiation = self.is_cpp
            && (token.text == "template" || self.token(at + 1).text == "template")
            && self.token(end).text == ";";
        if is_instantiation {
            self.hide(at..end + 1);
            return (end + 1, None);
        }
        let is_namespace = self.is_cpp
            && (token.text == "namespace" || self.token(at + 1).text == "namespace")
            && token.text != "using";
        if has_body && (is_namespace || self.code.before(end).text.starts_with('"')) {
            return (end + 1, Some(Scope::Namespace));
        }
        let head = head(self.code, at..end);
        if has_body && let Some(step) = self.class_head(&head, end) {
            return step;
        }
        let is_function = self.function_or_variable(&head, scope, has_body);
        if !has_body {
            return (end, None);
        }
        if is_function && self.token(head.end).text != "=" || end == at {
            return self.body_after(end, self.token(head.end).text == ":");
        }
        (self.code.after(end), None)
    }

    /// The position after `public:` or the like, if that is at `at`.
    fn label(&mut self, at: usize) -> Option<usize> {
        let is_access = ACCESS_WORDS.contains(&self.token(at).text);
        let last = at + usize::from(is_access && self.token(at + 1).text != ":");
        let is_of_qt = QT_LABELS.contains(&self.token(last).text);
        if !self.is_cpp || self.token(last + 1).text != ":" || !(is_access || is_of_qt) {
            return None;
        }
        if is_of_qt {
            self.hide(last..last + 2 - usize::from(is_access));
        }
        Some(last + 2)
    }

    /// Hides what C++'s modules add at `at`, which the grammar doesn't know, and returns its end.
    fn module_words(&mut self, at: usize) -> Option<usize> {
        let next = self.token(at + 1);
        let end = match self.token(at).text {
            _ if !self.is_cpp => return None,
            "export" if next.text == "{" => {
                let closer = self.code.partner(at + 1);
                self.hide(closer..closer + 1);
                at + 2
            }
            "export" => at + 1,
            "module" | "import" if !matches!(next.text, "(" | "*" | "&" | "::") => {
                self.end_of_head(at) + 1
            }
            _ => return None,
        };
        self.hide(at..end);
        Some(end)
    }

    /// The end of the macros from `start` on that are no part of the next declaration.
    fn lone_macros(&self, start: usize) -> usize {
        let code = self.code;
        let mut end = start;
        let mut at = start;
        loop {
            let token = code.token(at);
            let is_call = token.is_name() && code.text(at + 1) == "(";
            if !is_call && !token.looks_like_macro() {
                return end;
            }
            at = code.after_call(at);
            let next = code.token(at);
            let is_set_apart = next.is_word() && next.line > code.before(at).line + 1;
            let ends_scope = matches!(next.text, "" | "}") || next.is_directive;
            if is_set_apart || ends_scope || OPENERS.contains(&next.text) {
                end = at;
            }
        }
    }

    /// Hides the arguments of the macros in the `<…>` at `list`, and returns its end.
    fn template_parameters(&mut self, list: usize) -> usize {
        let mut at = list;
        let mut depth = 0;
        while !matches!(self.token(at).text, "" | ";" | "{" | "}") {
            match self.token(at).text {
                "<" => depth += 1,
                ">" if depth == 1 => return at + 1,
                ">" => depth -= 1,
                "(" if self.code.before(at).looks_like_macro() => {
                    self.hide(at..self.code.after(at));
                }
                _ => {}
            }
            at = self.code.after(at);
        }
        at
    }

    /// Repairs `head` if it is that of a class or an enum, whose body opens at `body`.
    fn class_head(&mut self, head: &Head, body: usize) -> Option<Step<'t>> {
        let words = &head.words;
        let tag = words.iter().rposition(|word| word.role == Role::Tag)?;
        let names = &words[tag + 1..];
        let is_function = names.len() > 1 && names.last().is_some_and(|word| word.list.is_some());
        let is_followed_by_body = head.end == body || self.token(head.end).text == ":";
        if is_function || !is_followed_by_body || !names.iter().all(Word::is_named) {
            return None;
        }
        let plain_name = names.iter().rfind(|word| word.role == Role::Name);
        let name = plain_name.or(names.last());
        for word in words.iter().filter(|word| word.role == Role::Macro) {
            if name.is_none_or(|name| name.tokens != word.tokens) {
                self.hide(word.tokens.clone());
            } else if let Some(list) = word.list {
                self.hide(list..word.tokens.end);
            }
        }
        let is_enum = |word: &Word| self.token(word.tokens.start).text == "enum";
        if words.iter().any(is_enum) {
            return Some((self.names_after_class(self.code.after(body)), None));
        }
        let name = name.map_or("", |name| self.last_name(name));
        Some((body + 1, Some(Scope::Class(name))))
    }

    /// The last part of the name `word`, without its template arguments.
    fn last_name(&self, word: &Word) -> &'t str {
        let mut name = "";
        let mut at = word.tokens.start;
        while at < word.tokens.end {
            let token = self.token(at);
            if token.text == "<" {
                at = after_angles(self.code, at, word.tokens.end);
                continue;
            }
            if token.is_word() {
                name = token.text;
            }
            at = self.code.after(at);
        }
        name
    }

    /// Repairs any other `head`, and says whether it may be that of a function.
    fn function_or_variable(&mut self, head: &Head, scope: Scope<'t>, has_body: bool) -> bool {
        if let [tag, annotation, _] = &head.words[..]
            && self.is_cpp
            && self.token(tag.tokens.start).text == "class"
            && annotation.role == Role::Macro
        {
            self.hide(annotation.tokens.clone());
            return false;
        }
        let class = match scope {
            Scope::Class(name) => name,
            _ => "",
        };
        let words = with_tagged_types(&head.words);
        let Some(declared) = self.declared(&words, class, has_body) else {
            return false;
        };
        let name = &words[declared];
        let is_constructor = name.list.is_some() && self.token(name.tokens.start).text == class;
        let needs_type = name.role != Role::Untyped && !is_constructor;
        let has_type = words[..declared].iter().any(|word| word.list.is_none());
        if name.role == Role::Macro && needs_type && !has_type {
            self.macro_as_declaration(&words, name, scope, has_body);
            return true;
        }
        self.declarator(&words, declared, needs_type);
        if let Some(list) = name.list {
            self.parameters(list);
        }
        name.list.is_some() || name.role == Role::Nested
    }

    /// Repairs a head whose `words` are all macros, the last of which is `name`.
    fn macro_as_declaration(
        &mut self,
        words: &[Word],
        name: &Word,
        scope: Scope<'t>,
        has_body: bool,
    ) {
        let (Some(first), Some(last)) = (words.first(), words.last()) else {
            return;
        };
        let is_in_class = matches!(scope, Scope::Class(_));
        if name.list.is_some_and(|list| self.wraps_function(list)) {
            self.hide(first.tokens.start..name.tokens.start);
            self.unwrap(name.tokens.start);
        } else if has_body && !is_in_class {
            // The walk takes a block that follows a hidden macro for the function that it defines.
            self.hide(first.tokens.start..last.tokens.end);
        } else if is_in_class && !has_body && name.list.is_some() {
            let has_semicolon = self.token(last.tokens.end).text == ";";
            let has_specifier = self.code.before(first.tokens.start).is_word();
            if has_specifier && !self.is_hidden(self.code.before(first.tokens.start)) {
                return;
            }
            self.hide(first.tokens.start..last.tokens.end + usize::from(has_semicolon));
        } else if let Some(list) = name.list {
            self.hide(first.tokens.start..name.tokens.start);
            self.type_arguments(list);
        }
    }

    /// Whether the parenthesis at `list` holds the head of a function, with its type.
    fn wraps_function(&self, list: usize) -> bool {
        let end = self.code.partner(list);
        let inner = head(self.code, list + 1..end);
        inner.end == end
            && matches!(&inner.words[..], [_, .., name] if name.is_named() && name.list.is_some())
    }

    /// Enters the body of a function. It opens at `brace`, unless that initialises a member.
    fn body_after(&self, mut brace: usize, has_initialisers: bool) -> Step<'t> {
        while has_initialisers && self.token(brace).text == "{" {
            let before = self.code.before(brace);
            if !before.is_word() && before.text != ">" {
                break;
            }
            brace = self.end_of_head(self.code.after(brace));
        }
        if self.token(brace).text == "{" {
            (brace + 1, Some(Scope::Statements))
        } else {
            (brace, None)
        }
    }
}
