//! Sorts the words at the start of a declaration, before it is known which is its name.

use std::ops::Range;

use super::super::tokens::{ATTRIBUTES, Code, PRIMITIVE_TYPES, SPECIFIERS, TAGS, TYPE_OPERATORS};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It is surely a type, or a part of one.
    Type,
    /// It is `struct` or the like.
    Tag,
    /// It is a type, the declared name, or an annotation in lower case.
    Name,
    /// It is a name that is spelled like a macro.
    Macro,
    /// It names a function that has no type before it, such as a destructor.
    Untyped,
    /// It is `*` or `&`.
    Pointer,
    /// It is a declarator in parentheses, as in `(*callback)`.
    Nested,
}

/// A word with its scope and its arguments.
#[derive(Clone)]
pub(super) struct Word {
    pub role: Role,
    pub tokens: Range<usize>,
    /// The position of the parenthesis that opens its arguments or parameters.
    pub list: Option<usize>,
}

impl Word {
    pub fn is_named(&self) -> bool {
        matches!(self.role, Role::Name | Role::Macro)
    }
}

/// The words of a declaration up to its initialiser, bases or body, without the specifiers.
pub(super) struct Head {
    pub words: Vec<Word>,
    /// The position of the token that ends them.
    pub end: usize,
}

/// The position after the `<…>` that starts at `at`, or where it is plain that it is not closed.
pub(super) fn after_angles(code: &Code<'_>, mut at: usize, end: usize) -> usize {
    let mut depth = 0;
    while at < end {
        match code.text(at) {
            "<" => depth += 1,
            ">" if depth == 1 => return at + 1,
            ">" => depth -= 1,
            ";" | "{" | "}" => return at,
            _ => {}
        }
        at = code.after(at);
    }
    end
}

/// Whether the parenthesis at `at` holds a declarator, and no arguments.
fn is_nested_declarator(code: &Code<'_>, at: usize) -> bool {
    matches!(code.text(code.after(at)), "(" | "[")
        && code.text(code.after(at) + 1) != "["
        && code.text(at + 1) != ")"
        && code.items(at).len() == 1
}

/// The name that starts at `start`.
fn name(code: &Code<'_>, start: usize, end: usize) -> Word {
    let mut at = start + usize::from(code.text(start) == "::");
    let mut role = Role::Name;
    let mut scope = "";
    while at < end {
        let part = code.text(at);
        if part == "operator" {
            if code.token(at + 1).is_word() && !matches!(code.text(at + 1), "new" | "delete") {
                role = Role::Untyped;
            }
            at += 2;
            while at < end && code.text(at) != "(" {
                at += 1;
            }
            break;
        }
        if part == "~" || part == scope {
            role = Role::Untyped;
        }
        at += 1 + usize::from(matches!(part, "~" | "template"));
        if code.text(at) == "<" {
            at = after_angles(code, at, end);
        }
        // A space before `::` starts another name, as in `API ::std::string`.
        if code.text(at) != "::" || code.before(at).range().end != code.token(at).start {
            break;
        }
        scope = part;
        at += 1;
    }
    if at == start + 1 && code.token(start).looks_like_macro() {
        role = Role::Macro;
    }
    let has_list = at < end && code.text(at) == "(" && !is_nested_declarator(code, at);
    Word {
        role,
        tokens: start..if has_list { code.after(at) } else { at },
        list: has_list.then_some(at),
    }
}

/// The head of the declaration in `tokens`.
pub(super) fn head(code: &Code<'_>, tokens: Range<usize>) -> Head {
    let mut words = Vec::new();
    let mut at = tokens.start;
    while at < tokens.end {
        let token = code.token(at);
        let plain = |role, end| Word {
            role,
            tokens: at..end,
            list: None,
        };
        let word = match token.text {
            "[" => {
                at = code.after(at);
                continue;
            }
            text if SPECIFIERS.contains(&text) || text.starts_with('"') => {
                at += 1;
                continue;
            }
            "_Atomic" if code.text(at + 1) != "(" => {
                at += 1;
                continue;
            }
            text if ATTRIBUTES.contains(&text) => {
                at = code.after_call(at);
                continue;
            }
            "*" | "&" => plain(Role::Pointer, at + 1),
            "(" if code.text(code.after(at)) == "(" => Word {
                list: Some(code.after(at)),
                ..plain(Role::Nested, code.after(code.after(at)))
            },
            "(" => plain(Role::Nested, code.after(at)),
            text if PRIMITIVE_TYPES.contains(&text) => plain(Role::Type, at + 1),
            text if TYPE_OPERATORS.contains(&text) => plain(Role::Type, code.after_call(at)),
            text if TAGS.contains(&text) => plain(Role::Tag, at + 1),
            "::" | "~" | "operator" => name(code, at, tokens.end),
            _ if token.is_name() => name(code, at, tokens.end),
            _ => break,
        };
        at = word.tokens.end;
        words.push(word);
    }
    Head { words, end: at }
}
