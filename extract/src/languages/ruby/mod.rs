//! Ruby. Classes and modules are open, so their members are attached to them by name.

mod operators;
mod symbols;

use graph::{EdgeKind, Name, SymbolKind};
use rustc_hash::FxHashMap;

use super::common::{
    Class, Home, NamespaceRules, Openness, Parameter, VisitValues, Walk, WalkerState, listed,
};
use super::{Language, Visit};
use crate::builder::{Builder, ScopeKind, text};
use crate::declaration::Slot;
use crate::facts::{ExprId, Space, Spaces};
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
    extensions: &["rb", "rake", "ru", "jbuilder", "gemspec"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: None,
};

/// The methods that run their block as the body of some other class.
const REOPENERS: [&str; 6] = [
    "class_eval",
    "class_exec",
    "instance_eval",
    "module_eval",
    "module_exec",
    "refine",
];

struct Walker {
    state: WalkerState,
    /// The superclass and the modules of the present class so far. A later one hides earlier ones.
    bases: Vec<ExprId>,
    /// The methods so far, by their owner and name, which an alias may stand for.
    methods: FxHashMap<(u32, Name), ExprId>,
    /// The one of [`REOPENERS`] in whose block the walk is.
    reopener: Option<&'static str>,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "ruby", "::", &RULES),
        reopener: None,
        bases: Vec::new(),
        methods: FxHashMap::default(),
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
                self.construct_own(node);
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
            "operator_assignment"
                if node
                    .field("left")
                    .is_none_or(|left| left.kind() != "constant") =>
            {
                return self.update(node);
            }
            "assignment" | "operator_assignment" => {
                let start = self.state.out.mark();
                let value = self.visit_field(node, "right");

                match node.field("left") {
                    Some(name) if name.kind() == "constant" && self.state.home != Home::Scope => {
                        let constant = self.state.variable(name, SymbolKind::Constant, node, value);
                        self.state.out.give_initialiser(start, constant.as_slice());
                    }
                    Some(left) => self.bind(left, value),
                    None => {}
                }
                return value;
            }
            "binary" | "unary" => self.operation(node),
            "element_reference" => {
                let holder = self.first_value(node);
                self.state.call_method(holder, "[]", &[], node.line());
            }
            "parenthesized_statements" => return self.last_value(node),
            "interpolation" => {
                let value = self.last_value(node);
                self.state.call_method(value, "to_s", &[], node.line());
            }
            "string" | "delimited_symbol" | "simple_symbol" | "bare_symbol" => self.literal(node),
            // `&:name` calls that method of each value.
            "block_argument" if let Some(name) = node.first_child().and_then(symbols::name_in) => {
                self.state
                    .out
                    .call(ExprId::UNKNOWN, name, Space::Value, node.line());
            }
            // `name:` alone stands for `name: name`.
            "pair"
                if node.field("value").is_none()
                    && let Some(key) = node.field("key") =>
            {
                if !self.state.out.scopes.is_local(key.text()) {
                    let callee = self.state.callee(None, key);
                    self.call(callee, key, None);
                }
            }
            "hash_pattern" | "array_pattern" => self.pattern(node),
            "exception_variable" => self.bind(node, ExprId::UNKNOWN),
            "for" => {
                if let Some(pattern) = node.field("pattern") {
                    self.bind(pattern, ExprId::UNKNOWN);
                }
                let items = self.visit_optional(node.field("value").and_then(Node::first_child));
                self.state.call_method(items, "each", &[], node.line());
                self.visit_field(node, "body");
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
                let method = self.function(node, name, name.text(), end);
                let key = (self.state.out.symbols.owner().0, text::name(name.text()));
                self.methods.insert(key, method.expr);
                // Outside code may call it, as it may call what a decorator registers.
                if let Some(reopener) = self.reopener {
                    self.state.out.annotate(method.owner, reopener);
                }
            }
            "alias" => self.alias(
                node.field_text("name"),
                node.field_text("alias"),
                node.line(),
            ),
            "undef" => {}
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    fn bind(&mut self, target: Node<'_>, value: ExprId) {
        match target.kind() {
            "identifier" => self.state.local(Some(target), value),
            "call" | "element_reference" => {
                let holder = self.holder_of(target);
                self.call_setter(target, holder);
            }
            _ => {
                for part in target.children().filter(|part| part.role() != "value") {
                    self.bind(part, ExprId::UNKNOWN);
                }
            }
        }
    }

    fn class(&mut self, node: Node<'_>) {
        let outer_bases = std::mem::take(&mut self.bases);
        let outer_home = self.state.home;
        let outer_class = self.state.class.clone();
        let mut defined = ExprId::UNKNOWN;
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
            defined =
                this.type_definition(node, SymbolKind::Class, Openness::Open, heritage, |this| {
                    this.visit_field(node, "body");
                    let class = this.state.out.symbols.owner_id();
                    for base in this.bases.iter().rev() {
                        this.state.out.describe(&class, Slot::Bases, "", *base);
                    }
                });
        });
        self.bases = outer_bases;
        self.state.home = outer_home;
        self.state.class = outer_class;
        if let Some(path) = node.field("name")
            && outer_home == Home::Namespace
        {
            self.imply_module(path, defined);
        }
    }

    /// Makes `class` reachable by its `path`, `A::B`, even if no file defines `A`. Rails then does.
    fn imply_module(&mut self, path: Node<'_>, class: ExprId) {
        let Some((modules, name)) = path.text().rsplit_once("::") else {
            return;
        };
        for module in modules.split("::").filter(|module| !module.is_empty()) {
            let dotted = format!("{}.{module}", self.state.namespace);
            let dotted = dotted.trim_start_matches('.');
            let implied = self.state.namespace_named(dotted);
            self.state.publish(module, Spaces::VALUE_AND_TYPE, implied);
            self.state.set_namespace(dotted);
        }
        self.state.publish(name, Spaces::VALUE_AND_TYPE, class);
        self.state.set_namespace("");
    }

    /// A bare `new` makes a value of the present class. This notes that if `name` is one.
    fn construct_own(&mut self, name: Node<'_>) {
        if name.text() == "new" {
            let own = self.state.this();
            self.state.call_method(own, "initialize", &[], name.line());
        }
    }

    fn mix_in(&mut self, kind: EdgeKind, base: Node<'_>) {
        let named = self.visit(base);
        self.state.out.refer(kind, named, Space::Type, base.line());
        self.bases.push(named);
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        let receiver = node.field("receiver").map(|receiver| self.visit(receiver));
        let arguments = || listed(node, "arguments").chain(node.field("block"));
        let Some(name) = node.field("method").filter(|name| name.kind() != "super") else {
            self.visit_all(node.field("method").into_iter().chain(arguments()));
            // `object.()` is short for `object.call()`.
            self.state.call_method(
                receiver.unwrap_or(ExprId::UNKNOWN),
                "call",
                &[],
                node.line(),
            );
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
                // Of the modules in one call, the first hides the others.
                let modules: Vec<_> = arguments().collect();
                for module in modules.into_iter().rev() {
                    self.mix_in(EdgeKind::Implements, module);
                }
            }
            ("new", Some(class)) => {
                let made = self.construct(class, name, arguments());
                self.state.call_method(made, "initialize", &[], name.line());
                return made;
            }
            _ => {
                if receiver.is_none() {
                    self.construct_own(name);
                }
                self.named_methods(node, name.text(), receiver);
                let callee = self.state.callee(receiver, name);
                let outer = self.reopener;
                let own = REOPENERS.into_iter().find(|one| *one == name.text());
                self.reopener = own.or(outer);
                self.call(callee, name, arguments());
                self.reopener = outer;
            }
        }
        ExprId::UNKNOWN
    }
}
