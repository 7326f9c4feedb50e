//! Bash. A function is visible in its own file, and in those that source it.

use graph::{EdgeKind, SymbolKind};

use super::common::{Home, Kit, NamespaceRules};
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

struct Walker(Kit);

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker(Kit::new(path, "bash", ".", &RULES));
    walker.0.home = Home::Scope;
    walker.visit_all(root);
    walker.0.out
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
        let kit = &mut self.0;
        match (node.kind(), node.field("name")) {
            ("function_definition", Some(name)) => {
                let defined = kit.define(name, SymbolKind::Function, node, node.field("body"));
                kit.publish(name.text(), Spaces::ALL, defined.expr);
                kit.out
                    .declare("", Slot::Member, name.text(), Spaces::ALL, defined.expr);
                let outer = kit.out.symbols.set_owner(defined.owner);
                self.visit_field(node, "body");
                self.0.out.symbols.set_owner(outer);
                return ExprId::UNKNOWN;
            }
            ("command", Some(name)) if matches!(name.text(), "source" | ".") => {
                let specifier = literal_end(node.field_text("argument"));
                let file = kit.out.expr(Expr::Import(text::name(specifier)));
                kit.out
                    .refer(EdgeKind::Imports, file, Space::Type, node.line());
                kit.out.scopes.add_glob(file);
                kit.out.describe("", Slot::Globs, "", file);
            }
            ("command", Some(name)) if name.has("word") => {
                let callee = kit.callee(None, name);
                kit.out.call(callee, name.text(), Space::Value, name.line());
            }
            _ => {}
        }
        self.visit_all(node.children());
        ExprId::UNKNOWN
    }
}
