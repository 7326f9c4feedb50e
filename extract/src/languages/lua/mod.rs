//! Lua. Modules, classes and objects are all tables, whose members are declared as they are assigned.

mod assignments;
mod calls;
mod functions;
mod idioms;
mod metatables;
mod modules;
mod rules;
mod survey;
mod tables;

use graph::SymbolKind;

use super::common::{VisitValues, WalkerState};
use super::{Language, Visit};
use crate::builder::{Binding, Builder, Container, Defined, Definition, ScopeKind, text};
use crate::facts::{ExprId, Space, Spaces};
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};
use functions::Frame;
use modules::STANDARD_MODULES;
use survey::Survey;
use tables::Tables;

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_lua::LANGUAGE));

pub(super) static LUA: Language = Language {
    name: "lua",
    extensions: &["lua"],
    grammar: &GRAMMAR,
    walk,
    rules: &rules::LuaRules,
    lower: None,
};

struct Walker {
    state: WalkerState,
    survey: Survey,
    tables: Tables,
    /// The function that is being walked, or else the file.
    frame: Frame,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "lua", ".", &rules::GLOBALS),
        survey: root.map(Survey::of).unwrap_or_default(),
        tables: Tables::default(),
        frame: Frame::default(),
    };
    walker.declare_module();
    walker.state.use_namespace("");
    walker.visit_all(root);
    walker.declare_module_value();
    walker.state.out
}

/// The content of `node`, if it is a string.
fn string_content(node: Node<'_>) -> Option<&str> {
    (node.kind() == "string").then(|| node.field_text("content"))
}

/// The table and the key of `table.key`, `table:key` or `table["key"]`.
fn member_parts(node: Node<'_>) -> Option<(Node<'_>, Node<'_>)> {
    let key = match node.kind() {
        "dot_index_expression" => node.field("field")?,
        "method_index_expression" => node.field("method")?,
        "bracket_index_expression" => node.field("field")?.field("content")?,
        _ => return None,
    };
    Some((node.field("table")?, key))
}

/// The text of the comments above `node`.
fn doc_of(node: Node<'_>) -> String {
    let comments = node.comments_above();
    let without_marks = comments.iter().map(|comment| {
        let text = comment.trim_start_matches('-');
        match text.strip_prefix("[[") {
            Some(block) => block.trim_end_matches([']', '-']),
            None => text,
        }
    });
    text::comment_doc(&without_marks.collect::<Vec<_>>())
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        if let Some((table, key)) = member_parts(node) {
            let holder = self.visit(table);
            return self.state.member(holder, Some(key));
        }
        match node.kind() {
            "identifier" => return self.variable(node),
            "function_call" => return self.call(node),
            "function_definition" => return self.anonymous_function(node),
            "parenthesized_expression" => return self.first_value(node),
            "binary_expression" => return self.binary(node),
            "bracket_index_expression" => {
                let holder = self.visit_field(node, "table");
                self.visit_field(node, "field");
                self.state.out.computed_member(holder);
            }
            "table_constructor" => self.unnamed_constructor(node),
            "string" => self.state.note_string(node.field_text("content")),
            "function_declaration" => self.function_declaration(node),
            "variable_declaration" => self.declaration(node),
            "assignment_statement" => self.assignment(node),
            "return_statement" => self.return_statement(node),
            "chunk" | "block" => self.in_scope(|this| this.visit_all(node.children())),
            "for_statement" => self.in_scope(|this| this.for_loop(node)),
            // The condition sees the locals of the body.
            "repeat_statement" => self.in_scope(|this| {
                this.visit_all(node.fields("body").flat_map(Node::children));
                this.visit_field(node, "condition");
            }),
            "goto_statement" | "label_statement" => {}
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    /// Runs `walk` in a scope. Even a function sees only the locals that are declared above it.
    fn in_scope(&mut self, walk: impl FnOnce(&mut Self)) {
        self.state.out.scopes.enter(ScopeKind::Block);
        walk(self);
        self.state.out.scopes.leave();
    }

    /// A use of the variable that `node` names.
    fn variable(&mut self, node: Node<'_>) -> ExprId {
        let name = node.text();
        if name == "_G" {
            return self.state.namespace_named("");
        }
        if STANDARD_MODULES.contains(&name) && self.scope_of(name).is_none() {
            return self.state.out.standard(name, Vec::new());
        }
        self.state.value_by_name(node)
    }

    /// The scope of the local `name`. `None` if that is a global.
    fn scope_of(&self, name: &str) -> Option<usize> {
        self.state.out.scopes.home_of(name, |_, binds| binds)
    }

    /// Declares a local that is another name for `value`.
    fn bind(&mut self, name: &str, value: ExprId) {
        let scopes = &mut self.state.out.scopes;
        scopes.bind(name, Spaces::ALL, value, Binding::Replacing);
        if let Some(scope) = self.scope_of(name) {
            self.tables.name_variable(Some(scope), name, None);
            self.tables.cells.remove(&(scope, text::name(name)));
        }
    }

    /// Declares a parameter, or a local that holds `value` for now.
    fn bind_variable(&mut self, name: &str, value: ExprId) {
        let local = self.state.out.local(value);
        self.bind(name, local);
    }

    /// Adds a symbol that spans `statement`, as a member of the table that `holder` spells.
    fn define(
        &mut self,
        name: Node<'_>,
        kind: SymbolKind,
        holder: &str,
        statement: Node<'_>,
        head: String,
    ) -> Defined {
        let container = Container {
            name: text::name(holder),
            label: text::name(holder),
        };
        self.state.out.define(Definition {
            doc: doc_of(statement),
            container: Some(&container),
            ..Definition::new(name, kind, statement, head)
        })
    }

    fn binary(&mut self, node: Node<'_>) -> ExprId {
        let left = self.visit_field(node, "left");
        let right = self.visit_field(node, "right");
        let out = &mut self.state.out;
        let metamethod = match node.field_text("operator") {
            "or" => {
                let either = out.any_of(vec![left, right]);
                return out.local(either);
            }
            "and" => return out.local(right),
            ".." => {
                let start = node.field("left").and_then(string_content);
                out.string_prefix(start.unwrap_or_default());
                "__concat"
            }
            "+" => "__add",
            "-" => "__sub",
            "*" => "__mul",
            "/" => "__div",
            "%" => "__mod",
            "^" => "__pow",
            "==" | "~=" => "__eq",
            "<" | ">" => "__lt",
            "<=" | ">=" => "__le",
            _ => return ExprId::UNKNOWN,
        };
        let method = out.member(left, metamethod);
        out.call_implicitly(method, Space::Value, node.line());
        out.result(method, Vec::new())
    }

    fn for_loop(&mut self, node: Node<'_>) {
        if let Some(clause) = node.field("clause") {
            let is_variable =
                |part: &Node<'_>| part.role() == "name" || part.kind() == "variable_list";
            self.visit_all(clause.children().filter(|part| !is_variable(part)));
            let lists = clause.child_of_kind("variable_list").unwrap_or(clause);
            for name in lists.fields("name") {
                self.bind_variable(name.text(), ExprId::UNKNOWN);
            }
        }
        self.visit_field(node, "body");
    }
}
