//! Bash. A function is visible in its own file, and in those that source it.

use graph::{EdgeKind, SymbolKind};

use super::common::{Home, NamespaceRules, WalkerState};
use super::{Language, Visit};
use crate::builder::{Builder, text};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::link::{NO_FILE, Prelude};
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_bash::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.sh", "");
static RULES: NamespaceRules = NamespaceRules::new(&PRELUDE);

pub(super) static BASH: Language = Language {
    name: "bash",
    extensions: &["sh", "bash"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: None,
};

/// Commands that run one which their arguments name.
const RUNNERS: [&str; 9] = [
    "trap", "eval", "time", "complete", "compgen", "xargs", "parallel", "run", "coproc",
];

struct Walker {
    state: WalkerState,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "bash", ".", &RULES),
    };
    walker.state.home = Home::Scope;
    walker.visit_all(root);
    walker.state.out
}

/// The end of a path that is written out: `lib/a.sh` of `"$(dirname "$0")/lib/a.sh"`.
fn literal_end(path: &str) -> &str {
    let unquoted = path.trim_end_matches(['"', '\'']);
    let mut rest = unquoted
        .rsplit([')', '}', '"', '\'', NO_FILE])
        .next()
        .unwrap_or_default();
    if let Some((_, from_variable)) = rest.rsplit_once('$') {
        rest = from_variable.split_once('/').map_or("", |(_, after)| after);
    }
    rest.trim_start_matches('/')
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        let state = &mut self.state;
        match (node.kind(), node.field("name")) {
            ("function_definition", Some(name)) => {
                let defined = state.define(name, SymbolKind::Function, node, node.field("body"));
                state.publish(name.text(), Spaces::ALL, defined.expr);
                state
                    .out
                    .declare("", Slot::Member, name.text(), Spaces::ALL, defined.expr);
                let outer = state.out.symbols.set_owner(defined.owner);
                self.visit_field(node, "body");
                self.state.out.symbols.set_owner(outer);
                return ExprId::UNKNOWN;
            }
            ("command", Some(name)) if matches!(name.text(), "source" | ".") => {
                let specifier = literal_end(node.field_text("argument"));
                let file = state.out.expr(Expr::Import(text::name(specifier)));
                state
                    .out
                    .refer(EdgeKind::Imports, file, Space::Type, node.line());
                state.out.scopes.add_glob(file);
                state.out.describe("", Slot::Globs, "", file);
            }
            ("command", Some(name)) if name.has("word") => {
                let callee = state.callee(None, name);
                state
                    .out
                    .call(callee, name.text(), Space::Value, name.line());
                self.functions_in_arguments(node, name.text());
            }
            _ => {}
        }
        self.visit_all(node.children());
        ExprId::UNKNOWN
    }
}

impl Walker {
    /// Notes the functions that the arguments of `command`, a call of `name`, may name.
    fn functions_in_arguments(&mut self, command: Node<'_>, name: &str) {
        let out = &mut self.state.out;
        // One of the file's own functions may run its arguments too.
        let may_run = RUNNERS.contains(&name) || out.scopes.is_bound_here(name);
        for argument in command.fields("argument") {
            if !matches!(argument.kind(), "word" | "string" | "raw_string") {
                continue;
            }
            let code = argument.text().trim_matches(['"', '\'']);
            out.string(code);
            let is_code = matches!(name, "trap" | "eval") || may_run && argument.kind() == "word";
            if !is_code {
                continue;
            }
            for statement in code.split([';', '&', '|', '\n']) {
                if let Some(word) = statement.split_whitespace().next() {
                    let function = out.name(word, Space::Value);
                    out.guess(
                        EdgeKind::References,
                        function,
                        Space::Value,
                        argument.line(),
                    );
                }
            }
        }
    }
}
