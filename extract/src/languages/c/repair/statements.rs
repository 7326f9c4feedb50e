//! Macros in a function's body that are no expressions.

use std::ops::Range;

use super::super::tokens::{PRIMITIVE_TYPES, STATEMENT_WORDS};
use super::Repair;
use super::words::head;

/// The words that may come before another in a type.
const TYPE_PREFIXES: [&str; 8] = [
    "const", "enum", "long", "short", "signed", "struct", "union", "unsigned",
];

impl Repair<'_> {
    /// Repairs what starts at `at`, and returns where to go on.
    pub(super) fn statement_token(&mut self, at: usize) -> usize {
        let token = self.token(at);
        if !token.is_name() {
            return at + 1;
        }
        let end = self.code.after_call(at);
        if self.starts_statement(at) && self.is_statement_macro(at, end) {
            // What is before it may need a statement to end with.
            let needs_statement = matches!(self.token(end).text, "else" | "}");
            self.replace(at..end, if needs_statement { b';' } else { b' ' });
            return end;
        }
        if self.is_annotation(at, end) {
            self.hide(at..end);
            return end;
        }
        let before = self.code.before(at);
        if before.text == "if" && token.looks_like_macro() {
            self.hide(at..at + 1);
        }
        let may_be_declared = before.is_name() || PRIMITIVE_TYPES.contains(&before.text);
        // Macros in lower case are rare in C++, and types such as `Result(int)` are not.
        let is_usual = !self.is_cpp || token.text == "va_arg";
        let is_called = !may_be_declared && before.text != "*";
        if end > at + 1 && (token.looks_like_macro() || is_usual && is_called) {
            self.type_arguments(at + 1);
        }
        if self.is_cpp && (matches!(before.text, ";" | "{" | "}" | "const") || before.is_directive)
        {
            self.local_object(at);
        }
        at + 1
    }

    /// Puts braces around the arguments in `Type name(make(a));`, if that starts at `at`. The
    /// grammar would take them for parameters.
    fn local_object(&mut self, at: usize) {
        let head = head(self.code, at..self.code.tokens.len());
        let ([written, name], ";") = (&head.words[..], self.token(head.end).text) else {
            return;
        };
        let (None, Some(list)) = (written.list, name.list) else {
            return;
        };
        let arguments = self.code.items(list);
        let is_name_and_more = |argument: &Range<usize>| {
            self.token(argument.start).is_name() && !self.token(argument.start + 1).is_word()
        };
        let are_single = arguments.iter().all(|argument| argument.len() == 1);
        let is_shown = !self.is_hidden(self.token(list));
        if is_shown && !are_single && arguments.iter().all(is_name_and_more) {
            self.replace(list..list + 1, b'{');
            self.replace(name.tokens.end - 1..name.tokens.end, b'}');
        }
    }

    fn starts_statement(&self, at: usize) -> bool {
        let before = self.code.before(at);
        match before.text {
            ";" | "{" | "}" | "else" | "do" => true,
            ":" => before.line < self.token(at).line && self.token(at).looks_like_macro(),
            ")" => {
                let head = self.code.before(self.code.partner(at - 1));
                matches!(head.text, "if" | "for" | "while") || self.is_hidden(before)
            }
            _ => before.is_directive || self.is_hidden(before),
        }
    }

    /// Whether the name at `at`, which ends before `end` with its arguments, is a macro that
    /// stands for a statement or for the head of one.
    fn is_statement_macro(&self, at: usize, end: usize) -> bool {
        let name = self.token(at);
        let next = self.token(end);
        let is_call = end > at + 1;
        if !is_call && !name.looks_like_macro() {
            return false;
        }
        let last = self.code.before(end);
        match next.text {
            "{" => is_call || last.range().end < next.start || name.text.ends_with("TRY"),
            "}" => name.looks_like_macro() && self.code.before(at).text != "{",
            "const" => PRIMITIVE_TYPES.contains(&self.token(end + 1).text),
            "volatile" | "and" | "or" | "xor" => false,
            _ if next.is_directive => name.looks_like_macro() && self.code.before(at).text != "{",
            _ if next.is_name() => {
                let is_declared = matches!(self.token(end + 1).text, ";" | "=" | "," | "[");
                let is_type = if is_call {
                    is_declared && next.line == last.line
                } else {
                    next.line == last.line && !self.token(end + 1).is_name()
                };
                !is_type
            }
            _ => next.is_word(),
        }
    }

    /// Whether the name at `at` is a macro beside a type, as in `char __user *p` or
    /// `int n UNUSED;`.
    fn is_annotation(&self, at: usize, end: usize) -> bool {
        let name = self.token(at);
        let before = self.code.before(at);
        let next = self.token(end);
        if !name.looks_like_macro() {
            return end == at + 1 && PRIMITIVE_TYPES.contains(&next.text);
        }
        let follows_type = before.is_name() || PRIMITIVE_TYPES.contains(&before.text);
        if end == at + 1 && (name.text.starts_with("__") || next.text == "*") {
            let precedes_name = next.is_name() || next.text == "*";
            if follows_type && precedes_name || before.text == "*" && next.is_name() {
                return !self.is_hidden(before);
            }
        }
        let earlier = self.code.before(at.wrapping_sub(1));
        let has_type = earlier.text == "*"
            || PRIMITIVE_TYPES.contains(&earlier.text)
            || earlier.is_name() && !self.is_hidden(earlier);
        has_type
            && before.is_name()
            && !STATEMENT_WORDS.contains(&earlier.text)
            && matches!(next.text, ";" | "=")
    }

    /// Leaves only the last name of each type that is an argument in the parenthesis at `list`, as
    /// in `va_arg(list, const char *)`. An operator that is an argument becomes a number.
    pub(super) fn type_arguments(&mut self, list: usize) {
        let arguments = self.code.items(list);
        // A lone `*` is a part of the type of a function pointer.
        let has_several = arguments.len() > 1;
        for argument in arguments {
            let is_sign = |at| "+-*/%&|^<>=!".contains(self.token(at).text);
            if has_several && matches!(argument.len(), 1 | 2) && argument.clone().all(is_sign) {
                self.replace(argument, b'0');
                continue;
            }
            let mut name = argument.start;
            while TYPE_PREFIXES.contains(&self.token(name).text) && self.token(name + 1).is_word() {
                name += 1;
            }
            let mut rest = name + 1..argument.end;
            let is_type = self.token(name).is_word()
                && rest.all(|at| matches!(self.token(at).text, "*" | "&" | "const"));
            if is_type {
                self.hide(argument.start..name);
                self.hide(name + 1..argument.end);
                let last = self.token(name).text;
                let is_of_macro = self.code.before(list).looks_like_macro();
                if PRIMITIVE_TYPES.contains(&last) || is_of_macro && last.ends_with("_t") {
                    self.replace(name..name + 1, b'0');
                }
            }
        }
    }
}
