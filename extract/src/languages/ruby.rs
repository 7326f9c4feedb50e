//! Ruby. Classes and modules are open, so their members are attached to them by name.

use graph::{EdgeKind, SymbolKind};

use super::common::{Class, Home, NamespaceRules, Openness, Parameter, Walk, WalkerState, listed};
use super::{Language, Visit};
use crate::builder::{Builder, ScopeKind, text};
use crate::facts::{ExprId, Space};
use crate::link::Prelude;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_ruby::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.rb", "");
static RULES: NamespaceRules = NamespaceRules {
    has_detached_members: true,
    ..NamespaceRules::new(&PRELUDE)
};

pub(super) static RUBY: Language = Language {
    name: "ruby",
    extensions: &["rb", "rake"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: None,
};

struct Walker {
    state: WalkerState,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "ruby", "::", &RULES),
    };
    walker.state.use_namespace("");
    walker.state.out.scopes.enter(ScopeKind::Block);
    walker.visit_all(root.into_iter().flat_map(Node::children));
    walker.state.out
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        self.visit(node)
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        let mut parameters = Vec::new();
        for parameter in listed(node, "parameters") {
            self.visit_field(parameter, "value");
            let name = parameter.field("name").unwrap_or(parameter);
            parameters.push(Parameter::new(Some(name), ExprId::UNKNOWN));
        }
        (parameters, ExprId::UNKNOWN)
    }

    fn overrides(node: Node<'_>) -> bool {
        node.field_text("name") != "initialize"
    }
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" if self.state.out.scopes.is_local(node.text()) => {
                return self.state.out.name(node.text(), Space::Value);
            }
            "identifier" => {
                let callee = self.state.callee(None, node);
                self.call(callee, node, None);
            }
            "constant" => return self.state.value_by_name(node),
            "self" => return self.state.this(),
            "super" => {
                let base = self.state.base();
                let method = self.state.out.symbols.owner_id();
                let callee = self.state.out.member(base, graph::flow::last_name(&method));
                self.state.out.call(callee, "", Space::Value, node.line());
            }
            "scope_resolution" => {
                let scope = match node.field("scope") {
                    Some(scope) => self.visit(scope),
                    None => self.state.namespace_named(""),
                };
                return self.state.member(scope, node.field("name"));
            }
            "call" => return self.invocation(node),
            "assignment" | "operator_assignment" => {
                let value = self.visit_field(node, "right");
                match node.field("left") {
                    Some(name) if name.kind() == "constant" && self.state.home != Home::Scope => {
                        self.state.variable(name, SymbolKind::Constant, node, value);
                    }
                    Some(left) => self.bind(left, value),
                    None => {}
                }
                return value;
            }
            "exception_variable" => self.bind(node, ExprId::UNKNOWN),
            "for" => {
                if let Some(pattern) = node.field("pattern") {
                    self.bind(pattern, ExprId::UNKNOWN);
                }
                self.visit_all(node.children().skip(1));
            }
            "block" | "do_block" | "lambda" => self.scoped(|this| {
                if let Some(parameters) = node.field("parameters") {
                    this.bind(parameters, ExprId::UNKNOWN);
                }
                this.visit_field(node, "body");
            }),
            "class" | "module" => self.class(node),
            "singleton_class" => {
                self.visit_field(node, "body");
            }
            "method" | "singleton_method" if let Some(name) = node.field("name") => {
                let end = node.field("body").or(node.child_of_kind("end"));
                self.function(node, name, name.text(), end);
            }
            "alias" | "undef" => {}
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    fn bind(&mut self, target: Node<'_>, value: ExprId) {
        match target.kind() {
            "identifier" => self.state.local(Some(target), value),
            "call" => {
                self.visit_field(target, "receiver");
            }
            "element_reference" => {
                self.visit(target);
            }
            _ => {
                for part in target.children().filter(|part| part.role() != "value") {
                    self.bind(part, ExprId::UNKNOWN);
                }
            }
        }
    }

    fn class(&mut self, node: Node<'_>) {
        let outer_home = self.state.home;
        let outer_class = self.state.class.clone();
        self.scoped(|this| {
            // `class A::B` defines `B` in `A`.
            if let Some(scope) = node.field("name").and_then(|name| name.field("scope")) {
                let expr = this.visit(scope);
                let name = text::name(scope.field("name").unwrap_or(scope).text());
                this.state.home = Home::Class;
                this.state.class = Some(Class::of_detached_member(expr, name));
                this.state.out.scopes.add_glob(expr);
            }
            let heritage = |this: &mut Self| {
                for base in listed(node, "superclass") {
                    this.mix_in(EdgeKind::Extends, base);
                }
            };
            this.type_definition(node, SymbolKind::Class, Openness::Open, heritage, |this| {
                this.visit_field(node, "body");
            });
        });
        self.state.home = outer_home;
        self.state.class = outer_class;
    }

    fn mix_in(&mut self, kind: EdgeKind, base: Node<'_>) {
        let named = self.visit(base);
        self.state.inherit(kind, named, base.line());
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let receiver = node.field("receiver").map(|receiver| self.visit(receiver));
        let arguments = || listed(node, "arguments").chain(node.field("block"));
        let Some(name) = node.field("method").filter(|name| name.kind() != "super") else {
            self.visit_all(node.field("method").into_iter().chain(arguments()));
            return ExprId::UNKNOWN;
        };
        match (name.text(), receiver) {
            ("require" | "require_relative", None)
                if let Some(path) = arguments()
                    .next()
                    .and_then(|path| path.child_of_kind("string_content")) =>
            {
                let file = format!("{}.rb", path.text().trim_end_matches(".rb"));
                self.state.include(&file, node.line());
            }
            ("include" | "extend" | "prepend", None) if self.state.home == Home::Class => {
                for module in arguments() {
                    self.mix_in(EdgeKind::Implements, module);
                }
            }
            ("new", Some(class)) => return self.construct(class, name, arguments()),
            _ => {
                let callee = self.state.callee(receiver, name);
                self.call(callee, name, arguments());
            }
        }
        ExprId::UNKNOWN
    }
}
