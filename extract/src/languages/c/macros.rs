//! Macros, and what their bodies use. A body need not be a whole statement, so it is read as tokens.

use graph::{EdgeKind, SymbolKind};
use rustc_hash::FxHashSet;

use super::Walker;
use super::tokens::{Code, Token, tokens_of};
use crate::caps::Cap;
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::common::{Home, listed, signature_end};
use crate::syntax::Node;

/// The tokens of `text`, which starts at `line`, with the lines that they have in the file.
pub(super) fn tokens_at(text: &str, line: u32) -> Code<'_> {
    let mut tokens = tokens_of(text);
    for token in &mut tokens {
        token.line += line;
    }
    Code::new(tokens)
}

impl Walker {
    pub(super) fn macro_definition(&mut self, node: Node<'_>) {
        let is_constant = node.kind() == "preproc_def";
        let value = node.field("value");
        let Some(name) = node.field("name") else {
            return;
        };
        self.note_macro(name.text(), is_constant && value.is_some());
        if is_constant {
            // A macro with no value is a flag, such as an include guard.
            if value.is_none() {
                return;
            }
            self.constants += 1;
            if self
                .state
                .out
                .leaves_out(Cap::MacroConstants, self.constants, node)
            {
                return;
            }
        }
        let defined = self
            .state
            .define(name, SymbolKind::Macro, node, signature_end(node, value));
        self.declare_needs(&defined.id);
        // `#define old_name new_name` may be called like a function, or stand for a type.
        let is_alias = value.is_some_and(|value| {
            value
                .text()
                .starts_with(|c: char| c.is_lowercase() || c == '_')
        });
        let spaces = if is_constant && is_alias {
            Spaces::ALL
        } else if is_constant {
            Spaces::VALUE
        } else {
            Spaces::METHOD
        };
        let home = if self.is_header {
            Home::Namespace
        } else {
            Home::Scope
        };
        let outer = std::mem::replace(&mut self.state.home, home);
        self.state.publish(name.text(), spaces, defined.expr);
        if is_constant && is_alias && !self.is_header {
            // It renames what is defined under the same name, and so doesn't hide that.
            let top = self.state.namespace_named("");
            let renamed = self.state.out.member(top, name.text());
            self.state.publish(name.text(), spaces, renamed);
        }
        self.state.home = outer;

        let outer = self.state.out.symbols.set_owner(defined.owner);
        self.macro_body(node);
        self.state.out.symbols.set_owner(outer);
        self.namespace_in_macro(node);
    }

    /// Notes what the body of the macro `definition` calls and names.
    fn macro_body(&mut self, definition: Node<'_>) {
        let Some(body) = definition.field("value") else {
            return;
        };
        let parameters: FxHashSet<_> = listed(definition, "parameters").map(Node::text).collect();
        // A `#` at the start would be taken for that of a directive.
        let text = body.text().trim_start_matches('#');
        self.read_tokens(&tokens_at(text, body.line()), &parameters, true);
    }

    /// Notes what `code` calls and names, other than `parameters`. Unless it `is_run`, a name
    /// before a parenthesis may as well be declared there.
    pub(super) fn read_tokens(
        &mut self,
        code: &Code<'_>,
        parameters: &FxHashSet<&str>,
        is_run: bool,
    ) {
        // What the token before the last one meant, which a `.` or `::` may follow.
        let mut meanings = [ExprId::UNKNOWN; 2];
        for (at, token) in code.tokens.iter().enumerate() {
            let before = code.before(at).text;
            let next = code.text(at + 1);
            let is_pasted = matches!(before, "#" | "##") || next == "##";
            let is_name =
                token.is_name() && !token.text.ends_with("__") && !parameters.contains(token.text);
            let mut meaning = ExprId::UNKNOWN;
            if token.text == "this" && self.is_cpp {
                meaning = self.state.this();
            } else if is_name && !is_pasted {
                let holder = matches!(before, "." | "->" | "::").then_some(meanings[0]);
                meaning = if next == "(" && (is_run || token.looks_like_macro()) {
                    self.call_in_macro(holder, token, code.items(at + 1).len())
                } else {
                    self.name_in_macro(holder, token)
                };
            }
            meanings = [meanings[1], meaning];
        }
    }

    fn call_in_macro(&mut self, holder: Option<ExprId>, name: &Token<'_>, count: usize) -> ExprId {
        let out = &mut self.state.out;
        let callee = match holder {
            Some(holder) => out.member(holder, name.text),
            None => out.name(name.text, Space::Method),
        };
        let compared = if self.is_cpp {
            count.min(MOST_COMPARED_ARGUMENTS)
        } else {
            0
        };
        let chosen = out.expr(Expr::Overload(callee, vec![ExprId::UNKNOWN; compared]));
        out.call(chosen, name.text, Space::Value, name.line);
        chosen
    }

    /// A bare name may be a local of the place where the macro is used, so it is only a guess.
    fn name_in_macro(&mut self, holder: Option<ExprId>, name: &Token<'_>) -> ExprId {
        let out = &mut self.state.out;
        if let Some(holder) = holder {
            let member = out.member(holder, name.text);
            out.refer_by_name(member, name.text, Space::Value, name.line);
            return member;
        }
        let value = out.name(name.text, Space::Value);
        let class = out.name(name.text, Space::Type);
        let class = out.expr(Expr::AsType(class));
        let named = out.first([value, class]);
        out.guess(EdgeKind::References, named, Space::Value, name.line);
        named
    }
}
