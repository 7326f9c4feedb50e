//! PHP.

mod attributes;
mod callables;
mod members;

use graph::{EdgeKind, SymbolKind};

use super::common::{NamespaceRules, Openness, Parameter, VisitValues, Walk, WalkerState, listed};
use super::{Language, Visit};
use crate::builder::{Builder, ScopeKind};
use crate::facts::{ExprId, Space};
use crate::link::Prelude;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_php::LANGUAGE_PHP));
static PRELUDE: Prelude = Prelude::new("\0prelude.php", "");
static RULES: NamespaceRules = NamespaceRules::new(&PRELUDE);

pub(super) static PHP: Language = Language {
    name: "php",
    extensions: &["php", "phtml"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: None,
};

struct Walker {
    state: WalkerState,
    /// The class that the present one extends.
    parent: ExprId,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "php", "::", &RULES),
        parent: ExprId::UNKNOWN,
    };
    walker.state.use_namespace("");
    walker.visit_all(root.into_iter().flat_map(Node::children));
    walker.state.out
}

fn dotted(name: &str) -> String {
    name.trim_start_matches('\\').replace('\\', ".")
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            _ if matches!(node.text(), "self" | "static") => self.state.class_expr(),
            _ if node.text() == "parent" => self.parent,
            "name" | "qualified_name" => {
                let named = self.named(node, Space::Type);
                self.state.note_use(named, Space::Type, node)
            }
            "named_type" | "optional_type" | "union_type" => {
                let options: Vec<_> = node
                    .children()
                    .map(|option| self.type_named(option))
                    .collect();
                self.state.out.first(options)
            }
            "relative_scope" => self.parent,
            _ => self.visit(node),
        }
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.visit_field(node, "attributes");
        let mut parameters = Vec::new();
        for parameter in listed(node, "parameters") {
            self.visit_field(parameter, "attributes");
            self.visit_field(parameter, "default_value");
            let value = self.value_of_type(parameter.field("type"));
            parameters.push(Parameter::new(parameter.field("name"), value));
        }
        (parameters, self.value_of_type(node.field("return_type")))
    }

    fn overrides(node: Node<'_>) -> bool {
        node.field_text("name") != "__construct"
    }
}

impl Visit for Walker {
    fn visit(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "variable_name" if node.text() == "$this" => return self.state.this(),
            "variable_name" if self.state.out.scopes.is_local(node.text()) => {
                return self.state.out.name(node.text(), Space::Value);
            }
            "variable_name" | "named_label_statement" | "goto_statement" | "declare_directive" => {}
            "name" | "qualified_name" => {
                let constant = self.named(node, Space::Value);
                return self.state.note_use(constant, Space::Value, node);
            }
            "argument" => return self.visit_optional(node.children().last()),
            "attribute" => self.attribute(node),
            "string" | "encapsed_string" => self.string(node),
            "array_creation_expression" => self.array(node),
            "binary_expression" => self.binary(node),
            "member_access_expression" | "nullsafe_member_access_expression" => {
                return self.property_access(node, "__get");
            }
            "subscript_expression" => return self.subscript(node, "offsetGet"),
            "foreach_statement" => {
                let items = self.first_value(node);
                for method in ["getIterator", "rewind", "valid", "current", "key", "next"] {
                    self.state.call_method(items, method, &[], node.line());
                }
            }
            "class_constant_access_expression" | "scoped_property_access_expression" => {
                let class = self.optional_type(node.first_child());
                let name = node.children().last();
                if name.is_some_and(|name| name.text() == "class") {
                    return class;
                }
                return self.state.member(class, name);
            }
            kind if kind.ends_with("call_expression")
                && let Some(name) = node.field("name").or(node.field("function")) =>
            {
                return self.invocation(node, name);
            }
            "object_creation_expression" => {
                let class = self.optional_type(node.first_child());
                let made = self.construct(class, node, node.child_of_kind("arguments"));
                self.call_constructor(made, node);
                return made;
            }
            "assignment_expression" => {
                let value = self.visit_field(node, "right");
                match node.field("left") {
                    Some(name) if name.kind() == "variable_name" => {
                        self.state.local(Some(name), value)
                    }
                    Some(left) if left.kind() == "member_access_expression" => {
                        self.property_access(left, "__set");
                    }
                    Some(left) if left.kind() == "subscript_expression" => {
                        self.subscript(left, "offsetSet");
                    }
                    left => self.visit_all(left),
                }
                return value;
            }
            "parenthesized_expression" => return self.last_value(node),
            "anonymous_function" | "arrow_function" => {
                let (parameters, _) = self.signature(node);
                self.lambda(parameters, node.field("body"));
            }
            "namespace_definition" => {
                let name = dotted(node.field_text("name"));
                self.state.out.scopes.enter(ScopeKind::Block);
                self.state.set_namespace(&name);
                self.state.use_namespace(&name);
                self.visit_all(listed(node, "body"));
            }
            "namespace_use_declaration" => self.use_declaration(node),
            kind if kind.starts_with("require") || kind.starts_with("include") => {
                let literal = node
                    .descendants()
                    .filter(|part| part.kind() == "string_content")
                    .last();
                if let Some(path) = literal {
                    self.state
                        .include(path.text().trim_start_matches('/'), node.line());
                }
                self.visit_all(node.children());
            }
            "class_declaration"
            | "interface_declaration"
            | "trait_declaration"
            | "enum_declaration"
            | "anonymous_class" => return self.class(node),
            // Traits are walked with the bases of their class.
            "use_declaration" => {}
            "function_definition" | "method_declaration" if let Some(name) = node.field("name") => {
                for parameter in listed(node, "parameters") {
                    if parameter.kind() == "property_promotion_parameter" {
                        self.property(parameter, parameter);
                    }
                }
                let function = self.function(node, name, name.text(), node.field("body"));
                self.annotate(function.owner, node);
            }
            "property_declaration" => {
                for element in node
                    .children()
                    .filter(|part| part.kind() == "property_element")
                {
                    self.property(element, node);
                }
            }
            "const_element" | "enum_case" if let Some(name) = node.child_of_kind("name") => {
                let start = self.state.out.mark();
                self.visit_all(node.children().filter(|part| part.range() != name.range()));
                let constant =
                    self.state
                        .variable(name, SymbolKind::Constant, node, ExprId::UNKNOWN);
                self.state.out.give_initialiser(start, constant.as_slice());
            }
            "named_type" => {
                self.type_named(node);
            }
            _ => self.visit_all(node.children()),
        }
        ExprId::UNKNOWN
    }
}

impl Walker {
    /// What the name `node` means, which may be absolute or relative to the present namespace.
    fn named(&mut self, node: Node<'_>, space: Space) -> ExprId {
        let name = dotted(node.text());
        if node.text().starts_with('\\') {
            self.state.qualified(&name)
        } else if name.contains('.') {
            let absolute = format!("{}.{name}", self.state.namespace);
            self.state.qualified(absolute.trim_start_matches('.'))
        } else {
            self.state.out.name(&name, space)
        }
    }

    /// A call of the function or method `name`.
    fn invocation(&mut self, node: Node<'_>, name: Node<'_>) -> ExprId {
        let object = node.field("object");
        let scope = node.field("scope");
        let receiver = match (object, scope) {
            (Some(object), _) => Some(self.visit(object)),
            (None, Some(scope)) => Some(self.type_named(scope)),
            (None, None) => None,
        };
        if !matches!(name.kind(), "name" | "qualified_name") {
            let called = self.visit(name);
            self.visit_field(node, "arguments");
            let Some(receiver) = receiver else {
                return self.state.call_method(called, "__invoke", &[], node.line());
            };
            self.state.out.computed_member(receiver);
            return ExprId::UNKNOWN;
        }
        let callee = match receiver {
            Some(receiver) => self.state.callee(Some(receiver), name),
            None => self.named(name, Space::Value),
        };
        match receiver {
            Some(receiver) if object.is_some() => {
                self.fall_back(receiver, callee, "__call", name.line())
            }
            Some(class) => self.fall_back(class, callee, "__callStatic", name.line()),
            None => self.callback_names(node, name.text()),
        }
        let last_name = name.children().last().unwrap_or(name);
        self.call(callee, last_name, listed(node, "arguments"))
    }

    /// `use A\B as C;` or `use A\{B, C};`
    fn use_declaration(&mut self, node: Node<'_>) {
        let prefix = match node.child_of_kind("namespace_name") {
            Some(prefix) => dotted(prefix.text()) + ".",
            None => String::new(),
        };
        let list = node.field("body").unwrap_or(node);
        for clause in list
            .children()
            .filter(|clause| clause.kind() == "namespace_use_clause")
        {
            let written = clause.first_child().map_or("", Node::text);
            let name = prefix.clone() + &dotted(written);
            let alias = match clause.field("alias") {
                Some(alias) => Some(alias.text()),
                None => name.rsplit('.').next(),
            };
            self.state.import(&name, alias, clause.line());
        }
    }

    fn bases(&mut self, clause: Node<'_>) {
        let edge = if clause.has("implements") {
            EdgeKind::Implements
        } else {
            EdgeKind::Extends
        };
        for base in clause
            .children()
            .filter(|base| base.kind().ends_with("name"))
        {
            let named = self.named(base, Space::Type);
            self.state.inherit(edge, named, base.line());
            if clause.kind() == "base_clause" {
                self.parent = named;
            }
        }
    }

    fn class(&mut self, node: Node<'_>) -> ExprId {
        let kind = match node.kind() {
            "interface_declaration" => SymbolKind::Interface,
            "trait_declaration" => SymbolKind::Trait,
            "enum_declaration" => SymbolKind::Enum,
            _ => SymbolKind::Class,
        };
        self.visit_all(node.child_of_kind("arguments"));
        let heritage = |this: &mut Self| {
            this.visit_field(node, "attributes");
            this.annotate(this.state.out.symbols.owner(), node);
            // A trait's method hides that of a base.
            for traits in listed(node, "body").filter(|member| member.kind() == "use_declaration") {
                this.bases(traits);
            }
            for clause in node.children() {
                if matches!(clause.kind(), "base_clause" | "class_interface_clause") {
                    this.bases(clause);
                }
            }
        };
        let outer = std::mem::replace(&mut self.parent, ExprId::UNKNOWN);
        let class = self.type_definition(node, kind, Openness::Closed, heritage, |this| {
            // A method needs `$this->`, so a bare name never means one.
            this.state.out.scopes.clear_globs();
            this.visit_all(listed(node, "body"));
        });
        self.parent = outer;
        class
    }
}
