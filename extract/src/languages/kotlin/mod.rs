//! Kotlin. It shares its packages with no other language.

mod operators;
mod properties;

use graph::{EdgeKind, SymbolKind};

use super::common::{
    Home, MOST_ARGUMENTS, NamespaceRules, Openness, Parameter, VisitValues, Walk, WalkerState,
    listed_in,
};
use super::{Language, Visit};
use crate::builder::{Builder, Owner, ScopeKind};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space};
use crate::link::Prelude;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_kotlin_ng::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.kt", "");
static RULES: NamespaceRules = NamespaceRules {
    has_overloads: true,
    ..NamespaceRules::new(&PRELUDE)
};

pub(super) static KOTLIN: Language = Language {
    name: "kotlin",
    extensions: &["kt", "kts"],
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
        state: WalkerState::new(path, "kotlin", ".", &RULES),
    };
    let state = &mut walker.state;
    let parts = || root.into_iter().flat_map(Node::children);
    let package = parts()
        .find(|part| part.kind() == "package_header")
        .and_then(Node::first_child)
        .map_or("", Node::text);
    state.set_namespace(package);
    state.join_namespace();
    for import in parts().filter(|part| part.kind() == "import") {
        let imported = import.first_child().map_or("", Node::text);
        let alias = match import.children().last() {
            Some(last) if !import.has("*") => last.text().rsplit('.').next(),
            _ => None,
        };
        state.import(imported, alias, import.line());
    }
    state.use_namespace(package);
    state.out.scopes.enter(ScopeKind::Block);
    walker.visit_all(parts().filter(|part| !matches!(part.kind(), "package_header" | "import")));
    walker.state.out
}

/// The type after the colon of `node`.
fn declared_type(node: Node<'_>) -> Option<Node<'_>> {
    node.tokens().skip_while(|token| token.kind() != ":").nth(1)
}

fn is_spread(argument: Node<'_>) -> bool {
    argument.text().starts_with('*')
}

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    listed_in(node, "modifiers").any(|modifier| modifier.text() == word)
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "user_type" => {}
            "function_type" => {
                self.visit_all(node.children());
                return ExprId::UNKNOWN;
            }
            _ => return self.optional_type(node.first_child()),
        }
        let mut names = node.children().filter(|part| part.kind() == "identifier");
        let mut named = match names.next() {
            Some(first) => self.state.type_by_name(first),
            None => ExprId::UNKNOWN,
        };
        for name in names {
            named = self.state.member(named, Some(name));
        }
        self.with_types(named, node.child_of_kind("type_arguments"))
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        listed_in(node, "type_parameters")
            .filter_map(|parameter| {
                let name = parameter.child_of_kind("identifier")?;
                Some((name, declared_type(parameter)))
            })
            .collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.visit_all(node.child_of_kind("modifiers"));
        self.annotate(self.state.out.symbols.owner(), node);
        // The type that an extension is for stands before its name.
        for part in node.children().take_while(|part| part.role() != "name") {
            if matches!(part.kind(), "user_type" | "nullable_type") {
                self.type_named(part);
            }
        }
        let mut parameters = Vec::<Parameter<'t>>::new();
        let mut takes_rest = false;
        for part in listed_in(node, "function_value_parameters") {
            match part.kind() {
                "parameter_modifiers" => {
                    self.visit(part);
                    takes_rest = part.text().contains("vararg");
                }
                "parameter" => {
                    let value = self.value_of_type(declared_type(part));
                    parameters.push(Parameter {
                        takes_rest,
                        ..Parameter::new(part.first_child(), value)
                    });
                    takes_rest = false;
                }
                // Anything else is the default value of the parameter before it.
                _ => {
                    self.visit(part);
                    if let Some(last) = parameters.last_mut() {
                        last.is_optional = true;
                    }
                }
            }
        }
        if let Some(call) = node.child_of_kind("constructor_delegation_call") {
            self.with_parameters(&parameters, |this| {
                let own = if call.has("super") {
                    this.state.base()
                } else {
                    this.state.this()
                };
                this.call_constructor(own, call);
            });
            return (parameters, ExprId::UNKNOWN);
        }
        (parameters, self.value_of_type(declared_type(node)))
    }

    fn overrides(node: Node<'_>) -> bool {
        has_modifier(node, "override")
    }
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" if matches!(node.text(), "null" | "true" | "false") => {}
            // Unless it is declared, this is the parameter of a lambda.
            "identifier" if node.text() == "it" && !self.state.is_local(node) => {}
            "identifier" => return self.state.value_by_name(node),
            "this_expression" => return self.state.this(),
            "super_expression" => return self.state.base(),
            "navigation_expression" => {
                let holder = self.visit_optional(node.first_child());
                let name = node.children().nth(1);
                if node.has("::") {
                    return self.callable_reference(Some(holder), name);
                }
                return self.state.member(holder, name);
            }
            "callable_reference" => {
                let holder = node
                    .child_of_kind("user_type")
                    .map(|class| self.type_named(class));
                return self.callable_reference(holder, node.child_of_kind("identifier"));
            }
            "assignment" => self.assignment(node),
            "binary_expression" | "range_expression" | "in_expression" => return self.binary(node),
            "unary_expression" => return self.unary(node),
            "index_expression" => return self.index(node, None),
            "infix_expression" => return self.infix(node),
            "string_literal" | "multiline_string_literal" => self.template(node),
            "for_statement" => self.in_block(|this| this.for_loop(node)),
            "catch_block" => self.in_block(|this| {
                let caught = this.value_of_type(declared_type(node));
                this.state.local(node.child_of_kind("identifier"), caught);
                this.visit_all(node.child_of_kind("block"));
            }),
            "call_expression" => return self.invocation(node),
            "parenthesized_expression" | "value_argument" => {
                return self.visit_optional(node.children().last());
            }
            "lambda_literal" | "block" => self.in_block(|this| this.visit_all(node.children())),
            "variable_declaration" => {
                let value = self.value_of_type(declared_type(node));
                self.state.local(node.child_of_kind("identifier"), value);
            }
            "class_declaration" | "object_declaration" | "object_literal" => self.class(node),
            // The members of a companion object are reached through its class.
            "companion_object" => self.visit_all(listed_in(node, "class_body")),
            "function_declaration" if let Some(name) = node.field("name") => {
                self.function(node, name, name.text(), node.child_of_kind("function_body"));
            }
            "secondary_constructor" if let Some(name) = node.child_of_kind("constructor") => {
                self.function(node, name, CONSTRUCTOR, node.child_of_kind("block"));
            }
            "property_declaration"
                if let Some(variable) = node.child_of_kind("variable_declaration") =>
            {
                self.property(node, variable);
            }
            "property_declaration"
                if let Some(names) = node.child_of_kind("multi_variable_declaration") =>
            {
                let value = self.visit_optional(node.children().last());
                self.destructure(names, value);
            }
            "enum_entry" if let Some(name) = node.child_of_kind("identifier") => {
                self.enum_entry(node, name)
            }
            "user_type" => {
                self.type_named(node);
            }
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    /// Runs `walk` in a scope whose variables are locals.
    fn in_block(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.state.home, Home::Scope);
        self.scoped(walk);
        self.state.home = outer;
    }

    /// Records the names of the annotations of `node`, which defines `owner`.
    fn annotate(&mut self, owner: Owner, node: Node<'_>) {
        for annotation in
            listed_in(node, "modifiers").filter(|modifier| modifier.kind() == "annotation")
        {
            let written = annotation
                .text()
                .split(['(', '<'])
                .next()
                .unwrap_or_default();
            let name = written.rsplit(['@', ':', '.']).next().unwrap_or_default();
            self.state.out.annotate(owner, name.trim());
            if name == "MethodSource" {
                self.method_sources(annotation);
            }
        }
    }

    /// Notes the methods that the strings in `annotation` name.
    fn method_sources(&mut self, annotation: Node<'_>) {
        let own = self.state.this();
        for name in annotation
            .descendants()
            .filter(|part| part.kind() == "string_content")
        {
            self.state.guess_method(own, name.text(), name.line());
        }
    }

    /// `holder::name` or `::name`, which means a function, a property or a constructor.
    fn callable_reference(&mut self, holder: Option<ExprId>, name: Option<Node<'_>>) -> ExprId {
        let Some(name) = name.filter(|name| name.text() != "class") else {
            return ExprId::UNKNOWN;
        };
        let function = self.state.callee(holder, name);
        let function = self.or_class(function, holder, name);
        let property = match holder {
            Some(holder) => self.state.out.member(holder, name.text()),
            None => self.state.out.name(name.text(), Space::Value),
        };
        let out = &mut self.state.out;
        out.refer_by_name(function, name.text(), Space::Method, name.line());
        out.guess(EdgeKind::References, property, Space::Value, name.line());
        ExprId::UNKNOWN
    }

    /// Walks the arguments of `call`, which makes `object`.
    fn call_constructor(&mut self, object: ExprId, call: Node<'_>) {
        let values: Vec<_> = listed_in(call, "value_arguments")
            .map(|argument| self.visit(argument))
            .collect();
        self.note_construction(object, call, values);
    }

    /// Notes the fields that the named arguments of `call` set in `object`, and the secondary
    /// constructor that its `values` fit. The primary one is part of the class.
    fn note_construction(&mut self, object: ExprId, call: Node<'_>, values: Vec<ExprId>) {
        self.named_fields(object, call);
        let out = &mut self.state.out;
        let constructors = out.member(object, CONSTRUCTOR);
        let chosen = out.expr(Expr::Overload(constructors, values));
        out.call_implicitly(chosen, Space::Method, call.line());
    }

    fn named_fields(&mut self, object: ExprId, call: Node<'_>) {
        for argument in listed_in(call, "value_arguments") {
            if let Some(name) = argument.first_child()
                && argument.has("=")
            {
                self.state.guess_field(object, name.text(), name.line());
            }
        }
    }

    fn enum_entry(&mut self, node: Node<'_>, name: Node<'_>) {
        let value = self.state.this();
        let class = self.state.class_expr();
        let Some(entry) = self.state.variable(name, SymbolKind::Variant, node, value) else {
            return;
        };
        let start = self.state.out.mark();
        self.visit_all(node.child_of_kind("modifiers"));
        self.call_constructor(value, node);
        self.state
            .give_initialiser(start, std::slice::from_ref(&entry));
        let Some(body) = node.child_of_kind("class_body") else {
            return;
        };
        self.inside(&entry, name, Home::Scope, |this| {
            let heritage =
                |this: &mut Self| this.state.inherit(EdgeKind::Extends, class, node.line());
            this.type_definition(
                body,
                SymbolKind::Class,
                Openness::Closed,
                heritage,
                |this| this.visit_all(body.children()),
            );
        });
    }

    fn class(&mut self, node: Node<'_>) {
        let kind = if node.has("interface") {
            SymbolKind::Interface
        } else if has_modifier(node, "enum") {
            SymbolKind::Enum
        } else {
            SymbolKind::Class
        };
        let heritage = |this: &mut Self| {
            this.visit_all(node.child_of_kind("modifiers"));
            this.annotate(this.state.out.symbols.owner(), node);
            // The superclass implements the interfaces, wherever it stands among them.
            let mut bases: Vec<_> = listed_in(node, "delegation_specifiers").collect();
            bases.sort_by_key(|base| !base.has("constructor_invocation"));
            for base in bases {
                let edge = if kind == SymbolKind::Interface || base.has("constructor_invocation") {
                    EdgeKind::Extends
                } else {
                    EdgeKind::Implements
                };
                let named = this.type_named(base);
                this.state.inherit(edge, named, base.line());
                if let Some(call) = base.child_of_kind("constructor_invocation") {
                    let object = this.state.out.instance(named);
                    this.call_constructor(object, call);
                }
                this.visit_all(listed_in(base, "explicit_delegation").skip(1));
            }
        };
        self.type_definition(node, kind, Openness::Closed, heritage, |this| {
            if let Some(constructor) = node.child_of_kind("primary_constructor") {
                this.constructor_fields(constructor);
            }
            this.visit_all(listed_in(node, "class_body"));
            this.visit_all(listed_in(node, "enum_class_body"));
        });
    }

    fn invocation(&mut self, node: Node<'_>) -> ExprId {
        // The grammar reads `f(x) { … }` as a call of `f(x)`.
        let inner = node
            .first_child()
            .filter(|inner| inner.kind() == "call_expression" && !node.has("value_arguments"))
            .unwrap_or(node);
        let arguments =
            listed_in(inner, "value_arguments").chain(node.child_of_kind("annotated_lambda"));
        self.visit_all(inner.child_of_kind("type_arguments"));
        let (holder, name) = match inner.first_child() {
            Some(name)
                if name.kind() == "identifier" && !self.state.out.scopes.is_local(name.text()) =>
            {
                (None, name)
            }
            Some(path)
                if path.kind() == "navigation_expression"
                    && let Some(holder) = path.first_child()
                    && let Some(name) = path.children().nth(1) =>
            {
                (Some(self.visit(holder)), name)
            }
            _ => {
                let called = self.first_value(node);
                let values = vec![ExprId::UNKNOWN; arguments.count()];
                return self
                    .state
                    .call_method(called, "invoke", &values, node.line());
            }
        };
        let function = self.state.callee(holder, name);
        let callee = self.or_class(function, holder, name);
        let (mut chosen, mut values) = self.choose_overload(callee, arguments);
        // `*array` stands for any number of arguments, so only a `vararg` fits it.
        if listed_in(inner, "value_arguments").any(is_spread) {
            values.resize(MOST_ARGUMENTS, ExprId::UNKNOWN);
            chosen = self.state.out.expr(Expr::Overload(callee, values.clone()));
        }
        self.state
            .out
            .call(chosen, name.text(), Space::Value, name.line());
        self.call_side_effects(inner, holder, name, &values);
        self.state.out.result(chosen, values)
    }

    /// Notes what else the `call` of `name` on `holder` uses, given the `values` of its arguments.
    fn call_side_effects(
        &mut self,
        call: Node<'_>,
        holder: Option<ExprId>,
        name: Node<'_>,
        values: &[ExprId],
    ) {
        let line = name.line();
        let named = match (holder, name.text()) {
            (Some(holder), "use") => {
                self.state.call_method(holder, "close", &[], line);
                return;
            }
            (Some(holder), "copy") => return self.named_fields(holder, call),
            (Some(holder), name) => self.state.out.member(holder, name),
            (None, name) => self.state.out.name(name, Space::Value),
        };
        // The name may be that of a property or an object.
        self.state.call_method(named, "invoke", values, line);
        if name.text().starts_with(char::is_uppercase) {
            self.note_construction(named, call, values.to_vec());
        }
    }

    /// `function`, or else the class of that name, which is called to make a value.
    fn or_class(&mut self, function: ExprId, holder: Option<ExprId>, name: Node<'_>) -> ExprId {
        if !name.text().starts_with(char::is_uppercase) {
            return function;
        }
        let class = match holder {
            Some(holder) => self.state.out.member(holder, name.text()),
            None => self.state.out.name(name.text(), Space::Type),
        };
        let class = self.state.out.expr(Expr::AsType(class));
        self.state.out.first([function, class])
    }
}
