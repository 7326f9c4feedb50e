//! Go: packages, types, functions and methods.

mod expressions;
mod flow;
mod rules;

use graph::{EdgeKind, Name, SymbolKind};

pub(super) use rules::module_path;

use super::common::{Class, Home, Kit, NamespaceRules, Parameter, Walk, listed, namespace_path};
use super::{Language, Visit};
use crate::builder::{Binding, Builder, Container, text};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Space, Spaces, TUPLE};
use crate::link::Prelude;
use crate::paths;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};
use rules::{CONTAINER, MEETS, SATISFIES};

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_go::LANGUAGE));
static PRELUDE: Prelude = Prelude::new("\0prelude.go", "");
static RULES: NamespaceRules = NamespaceRules {
    has_detached_members: true,
    import: rules::package,
    special_member: rules::special_member,
    ..NamespaceRules::new(&PRELUDE)
};

pub(super) static GO: Language = Language {
    name: "go",
    extensions: &["go"],
    grammar: &GRAMMAR,
    walk,
    rules: &RULES,
    lower: Some(flow::lower),
};

struct Walker(Kit);

/// Systems and processors other than 64-bit Linux, as file names and build constraints write them.
const OTHER_PLATFORMS: [&str; 20] = [
    "windows",
    "darwin",
    "freebsd",
    "netbsd",
    "openbsd",
    "dragonfly",
    "solaris",
    "plan9",
    "aix",
    "js",
    "wasm",
    "wasip1",
    "386",
    "arm",
    "arm64",
    "ppc64le",
    "s390x",
    "riscv64",
    "mips",
    "ignore",
];

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker(Kit::new(path, "go", ".", &RULES));
    let (kit, clause) = (
        &mut walker.0,
        root.and_then(|root| root.child_of_kind("package_clause")),
    );
    let name = clause.and_then(Node::first_child).map_or("", Node::text);
    let folder = [
        paths::folder_of(path),
        if name.ends_with("_test") { " test" } else { "" },
    ]
    .concat();
    kit.see_namespace(&folder);
    kit.out.state(
        Key::of_file(&namespace_path("go", &folder), Slot::Exists),
        Statement::Present,
    );
    kit.namespace = folder;
    kit.out.symbols.set_module(name);
    if !path.ends_with("_test.go") {
        kit.join_namespace();
    }
    if is_for_another_platform(path, clause.map_or("", Node::text_before)) {
        kit.out.state_of("", Slot::Dormant, Statement::Present);
    }
    walker.visit_all(root.into_iter().flat_map(Node::children));
    walker.0.out
}

/// Going by the file's name, and by a constraint in `header` that is a plain list of alternatives.
fn is_for_another_platform(path: &str, header: &str) -> bool {
    let is_other = |term: &str| {
        OTHER_PLATFORMS.contains(&term)
            || matches!(term, "!linux" | "!unix" | "!amd64")
            || term.starts_with("!go1")
    };
    let constraint = header
        .lines()
        .find_map(|line| line.strip_prefix("//go:build "));
    paths::without_extension(paths::file_name(path))
        .split('_')
        .skip(1)
        .last()
        .is_some_and(is_other)
        || constraint.is_some_and(|all| {
            all.split("||").all(|terms| {
                terms
                    .split("&&")
                    .any(|term| is_other(term.trim_matches([' ', '(', ')'])))
            })
        })
}

/// The name that a package most likely has: the last part of its path, without a version or `go-`.
fn package_name(path: &str) -> &str {
    let is_version = |part: &&str| {
        part.strip_prefix('v')
            .is_some_and(|number| number.parse::<u32>().is_ok())
    };
    let last = path
        .rsplit('/')
        .find(|part| !is_version(part))
        .unwrap_or(path);
    last.split('.')
        .next()
        .unwrap_or(last)
        .trim_start_matches("go-")
        .trim_end_matches("-go")
}

/// The name of a receiver's or an embedded field's type.
fn type_name(node: Node<'_>) -> Option<Node<'_>> {
    [node]
        .into_iter()
        .chain(node.descendants())
        .find(|part| part.kind() == "type_identifier")
}

impl Walk for Walker {
    fn kit(&mut self) -> &mut Kit {
        &mut self.0
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        let container = |this: &mut Self, key: &str, item: &str| {
            let types = vec![
                this.optional_type(node.field(key)),
                this.optional_type(node.field(item)),
            ];
            this.0.out.standard(CONTAINER, types)
        };
        match node.kind() {
            "type_identifier" | "identifier" if expressions::is_predeclared(node.text()) => {
                ExprId::UNKNOWN
            }
            "type_identifier" | "identifier" => {
                let named = self.0.out.name(node.text(), Space::Type);
                self.0.used(named, Space::Type, node)
            }
            "qualified_type" => {
                let package = self.0.out.name(node.field_text("package"), Space::Type);
                self.0.member(package, node.field("name"))
            }
            "generic_type" => {
                let generic = self.optional_type(node.field("type"));
                self.with_types(generic, node.field("type_arguments"))
            }
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                container(self, "key", "element")
            }
            "map_type" => container(self, "key", "value"),
            "channel_type" => {
                let item = self.optional_type(node.field("value"));
                self.0.out.standard(CONTAINER, vec![item, item])
            }
            "function_type" => {
                let result = self.signature(node).1;
                self.0.out.function_type(result, Vec::new())
            }
            "struct_type" | "interface_type" => {
                let id = self
                    .0
                    .out
                    .symbols
                    .unique_id(format!("{}{{}}", self.0.out.symbols.owner_id()).into());
                for field in node.first_child().into_iter().flat_map(Node::children) {
                    let held = self.value_of_type(field.field("type"));
                    field
                        .fields("name")
                        .for_each(|name| self.0.out.describe(&id, Slot::Member, name.text(), held));
                }
                self.0.out.expr(Expr::Object(id))
            }
            "pointer_type" | "parenthesized_type" | "type_elem" | "type_constraint" => {
                self.optional_type(node.first_child())
            }
            _ => self.visit(node),
        }
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        let own = listed(node, "type_parameters").flat_map(|group| {
            group
                .fields("name")
                .map(move |name| (name, group.field("type")))
        });
        let of_receiver = node
            .field("receiver")
            .into_iter()
            .flat_map(Node::descendants)
            .filter(|part| part.kind() == "type_identifier")
            .skip(1);
        own.chain(of_receiver.map(|name| (name, None))).collect()
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        for receiver in listed(node, "receiver") {
            let class = self.optional_type(receiver.field("type"));
            let value = self.0.out.expr(Expr::Receiver(class));
            self.0.out.scopes.bind(
                receiver.field_text("name"),
                Spaces::VALUE,
                value,
                Binding::Replacing,
            );
        }
        let parameters = self.parameters(node.field("parameters"));
        let Some(list) = node
            .field("result")
            .filter(|result| result.kind() == "parameter_list")
        else {
            return (parameters, self.value_of_type(node.field("result")));
        };
        let results = self.parameters(Some(list));
        if node.field("body").is_some() {
            results
                .iter()
                .for_each(|result| self.0.local(result.name, result.value));
        }
        let values = Vec::from_iter(results.iter().map(|result| result.value));
        (
            parameters,
            if let [only] = values[..] {
                only
            } else {
                self.0.out.built(TUPLE, values)
            },
        )
    }

    fn overrides(_: Node<'_>) -> bool {
        false
    }
}

impl Walker {
    fn parameters<'t>(&mut self, list: Option<Node<'t>>) -> Vec<Parameter<'t>> {
        let mut all = Vec::new();
        for group in list.into_iter().flat_map(Node::children) {
            let mut value = self.value_of_type(group.field("type"));
            if group.has("...") {
                value = self.0.out.built(CONTAINER, vec![ExprId::UNKNOWN, value]);
            }
            all.extend(
                group
                    .fields("name")
                    .map(Some)
                    .chain(group.field("name").is_none().then_some(None))
                    .map(|name| Parameter::new(name, value)),
            );
        }
        all
    }

    fn import(&mut self, node: Node<'_>) {
        let path = node.field_text("path").trim_matches(['"', '`', '\0']);
        let package = self.0.out.expr(Expr::Import(text::name(path)));
        self.0
            .out
            .refer(EdgeKind::Imports, package, Space::Type, node.line());
        match node.field("name").map_or(package_name(path), Node::text) {
            "." => self.0.out.scopes.add_glob(package),
            name => self
                .0
                .out
                .scopes
                .bind(name, Spaces::ALL, package, Binding::Hoisted),
        }
    }

    fn method(&mut self, node: Node<'_>, name: Node<'_>) {
        let Some(receiver) =
            listed(node, "receiver").find_map(|receiver| type_name(receiver.field("type")?))
        else {
            return;
        };
        let (class, type_name) = (
            self.0.out.name(receiver.text(), Space::Type),
            text::name(receiver.text()),
        );
        // Its type's parameters are matched by position, since a method may rename them.
        let parameters = Vec::from_iter(
            Self::type_parameters(node)
                .into_iter()
                .map(|(name, _)| self.0.out.type_parameter(name.text(), ExprId::UNKNOWN)),
        );
        let expr = self.0.out.applied(class, parameters);
        let container = Some(Container {
            name: type_name.clone(),
            label: type_name.clone(),
        });
        (self.0.home, self.0.class) = (
            Home::Class,
            Some(Class {
                expr,
                name: type_name,
                id: None,
                container,
            }),
        );
        let (method, own) = (
            self.function(node, name, name.text(), node.field("body")),
            self.0.this(),
        );
        (self.0.home, self.0.class) = (Home::Namespace, None);
        let outer = self.0.out.symbols.set_owner(method.owner);
        for (kind, prefix, subject) in [
            (EdgeKind::Overrides, MEETS, ExprId::UNKNOWN),
            (EdgeKind::Implements, SATISFIES, class),
        ] {
            let target = self.0.out.member(own, &format!("{prefix}{}", name.text()));
            self.0
                .out
                .refer_from(subject, kind, target, Space::Value, name.line());
        }
        self.0.out.symbols.set_owner(outer);
    }

    /// `whole` is the declaration, if `node` is alone in it.
    fn type_spec(&mut self, node: Node<'_>, whole: Node<'_>) {
        let Some((name, written)) = node.field("name").zip(node.field("type")) else {
            return;
        };
        let (kind, body) = match written.kind() {
            "struct_type" => (SymbolKind::Struct, written.first_child()),
            "interface_type" => (SymbolKind::Interface, written.child_of_kind("{")),
            _ => (SymbolKind::Type, None),
        };
        let mut defined = self.0.define(name, kind, whole, body);
        let is_alias = node.kind() == "type_alias" && kind == SymbolKind::Type;
        if kind == SymbolKind::Type && !is_alias && !defined.id.is_empty() {
            // Unlike an alias, it has methods of its own.
            defined.expr = self
                .0
                .out
                .expr(Expr::Symbol(defined.id.clone(), SymbolKind::Struct));
        }
        self.0.publish(name.text(), Spaces::ALL, defined.expr);
        self.inside(&defined, node, Home::Class, |this| {
            this.0.class = Some(Class {
                expr: defined.expr,
                name: text::name(name.text()),
                id: Some(defined.id.clone()),
                container: None,
            });
            match kind {
                SymbolKind::Struct => body
                    .into_iter()
                    .flat_map(Node::children)
                    .for_each(|field| this.field(field)),
                SymbolKind::Interface => this.interface(written, &defined.id, defined.expr),
                _ => {
                    let underlying = this.type_named(written);
                    this.0.out.describe(
                        &defined.id,
                        if is_alias { Slot::Holds } else { Slot::Bases },
                        "",
                        underlying,
                    );
                }
            }
        });
    }

    fn field(&mut self, node: Node<'_>) {
        let class = self.optional_type(node.field("type"));
        let (value, embedded) = (
            self.0.out.instance(class),
            node.field("type")
                .and_then(type_name)
                .filter(|_| node.field("name").is_none()),
        );
        if embedded.is_some() {
            self.0.inherit(EdgeKind::Extends, class, node.line());
        }
        node.fields("name")
            .chain(embedded)
            .for_each(|name| self.0.variable(name, SymbolKind::Field, node, value));
    }

    fn interface(&mut self, node: Node<'_>, id: &str, interface: ExprId) {
        let mut names = Vec::<Name>::new();
        for element in node.children() {
            let Some(name) = element.field("name") else {
                let embedded = self.type_named(element);
                self.0.inherit(EdgeKind::Extends, embedded, element.line());
                continue;
            };
            self.function(element, name, name.text(), None);
            names.push(text::name(name.text()));
            self.0.out.declare_under(
                Key::new("", "", Slot::Requirement, &text::name(name.text())),
                Spaces::ALL,
                interface,
            );
        }
        self.0
            .out
            .state_of(id, Slot::Export, Statement::Names(names));
    }
}
