//! PHP.

use graph::{EdgeKind, SymbolKind};

use super::common::{
    Home, NamespaceRules, Openness, Parameter, VisitValues, Walk, WalkerState, listed,
};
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
    extensions: &["php"],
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
        state: WalkerState::new(path, "php", "::", &RULES),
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
            "relative_scope" => self.state.base(),
            _ => self.visit(node),
        }
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        let mut parameters = Vec::new();
        for parameter in listed(node, "parameters") {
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
            "member_access_expression" | "nullsafe_member_access_expression" => {
                let object = self.visit_field(node, "object");
                let property = self
                    .state
                    .out
                    .member(object, &format!("${}", node.field_text("name")));
                return self.state.note_use(property, Space::Value, node);
            }
            "class_constant_access_expression" | "scoped_property_access_expression" => {
                let class = self.optional_type(node.first_child());
                return self.state.member(class, node.children().last());
            }
            kind if kind.ends_with("call_expression")
                && let Some(name) = node.field("name").or(node.field("function")) =>
            {
                return self.invocation(node, name);
            }
            "object_creation_expression" => {
                let class = self.optional_type(node.first_child());
                return self.construct(class, node, node.child_of_kind("arguments"));
            }
            "assignment_expression" => {
                let value = self.visit_field(node, "right");
                match node.field("left") {
                    Some(name) if name.kind() == "variable_name" => {
                        self.state.local(Some(name), value)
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
            }
            "class_declaration"
            | "interface_declaration"
            | "trait_declaration"
            | "enum_declaration"
            | "anonymous_class" => return self.class(node),
            "use_declaration" => self.bases(node),
            "function_definition" | "method_declaration" if let Some(name) = node.field("name") => {
                for parameter in listed(node, "parameters") {
                    if parameter.kind() == "property_promotion_parameter" {
                        self.property(parameter, parameter);
                    }
                }
                self.function(node, name, name.text(), node.field("body"));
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
                self.state
                    .variable(name, SymbolKind::Constant, node, ExprId::UNKNOWN);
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
        let is_plain_name = name.kind().ends_with("name") && name.kind() != "variable_name";
        let callee = if object.is_none() && scope.is_none() && is_plain_name {
            self.named(name, Space::Value)
        } else {
            let object = self.visit_optional(object);
            let class = self.optional_type(scope);
            let receiver = self.state.out.first([object, class]);
            self.state.callee(Some(receiver), name)
        };
        if !matches!(name.kind(), "name" | "qualified_name") {
            self.visit(name);
            self.visit_field(node, "arguments");
            return ExprId::UNKNOWN;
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
        }
    }

    fn class(&mut self, node: Node<'_>) -> ExprId {
        let kind = match node.kind() {
            "interface_declaration" => SymbolKind::Interface,
            "trait_declaration" => SymbolKind::Trait,
            "enum_declaration" => SymbolKind::Enum,
            _ => SymbolKind::Class,
        };
        let heritage = |this: &mut Self| {
            for clause in node.children() {
                if matches!(clause.kind(), "base_clause" | "class_interface_clause") {
                    this.bases(clause);
                }
            }
        };
        self.type_definition(node, kind, Openness::Closed, heritage, |this| {
            // A method needs `$this->`, so a bare name never means one.
            this.state.out.scopes.clear_globs();
            this.visit_all(listed(node, "body"));
        })
    }

    fn property(&mut self, element: Node<'_>, whole: Node<'_>) {
        let value = self.value_of_type(whole.field("type"));
        if self.state.home == Home::Class
            && let Some(name) = element.field("name")
        {
            self.state.variable(name, SymbolKind::Field, whole, value);
        }
    }
}
