//! Go: packages, types, functions and methods.

mod expressions;
mod flow;
mod imports;
mod interfaces;
mod literals;
mod method_sets;
mod module_files;
mod new_values;
mod packages;
mod platforms;
mod rules;
mod signatures;
mod spelling;

use graph::{EdgeKind, Name, SymbolKind};

pub(super) use module_files::read_module;

use super::common::{
    Class, Home, NamespaceRules, Parameter, Walk, WalkerState, listed, listed_in, namespace_path,
};
use super::{Language, Visit};
use crate::builder::{Binding, Builder, text};
use crate::declaration::{Key, Slot, Spelling, Statement};
use crate::facts::{Expr, ExprId, Space, Spaces, TUPLE};
use crate::link::Prelude;
use crate::paths;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};
use platforms::is_for_another_platform;
use rules::CONTAINER;
use spelling::{Imports, Speller};

static GRAMMAR: LazyGrammar =
    LazyGrammar::new(|| Grammar::new(tree_sitter_go::LANGUAGE).blanking(new_values::disguised));
static PRELUDE: Prelude = Prelude::new("\0prelude.go", "");
static RULES: NamespaceRules = NamespaceRules {
    has_detached_members: true,
    import: packages::imported,
    has_other_builds: true,
    keeps_methods_in_folder: true,
    implemented: Some(interfaces::implemented),
    promoted_overrides: interfaces::promoted_overrides,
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

/// The standard type of a field's value that we know nothing else about.
const OPAQUE: &str = "<opaque>";

struct Walker {
    state: WalkerState,
    /// What the innermost function returns, one value for each result.
    results: Vec<ExprId>,
    imports: Imports,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, "go", ".", &RULES),
        results: Vec::new(),
        imports: Imports::default(),
    };
    let state = &mut walker.state;
    let clause = root.and_then(|root| root.child_of_kind("package_clause"));
    let name = clause.and_then(Node::first_child).map_or("", Node::text);
    // An external test package shares its folder with the package that it tests, but no names.
    let suffix = if name.ends_with("_test") { " test" } else { "" };
    let folder = [paths::folder_of(path), suffix].concat();
    state.use_namespace(&folder);
    state.out.state(
        Key::of_file(&namespace_path("go", &folder), Slot::Exists),
        Statement::Present,
    );
    state.namespace = folder;
    state.out.symbols.set_module(name);
    if !path.ends_with("_test.go") {
        state.join_namespace();
        // Nothing can import a program.
        if name != "main" {
            let key = Key::shared(Slot::GoPackage, name, "");
            state.out.state(key, Statement::Present);
        }
    }
    if is_for_another_platform(path, clause.map_or("", Node::text_before)) {
        state.out.state_of("", Slot::Dormant, Statement::Present);
    }
    if let Some(root) = root {
        walker.bind_imports(root);
        walker.visit_all(root.children());
    }
    walker.state.out
}

/// The name of a receiver's or an embedded field's type.
fn type_name(node: Node<'_>) -> Option<Node<'_>> {
    [node]
        .into_iter()
        .chain(node.descendants())
        .find(|part| part.kind() == "type_identifier")
}

/// The names that `field` declares. An embedded field goes by that of its type.
fn field_names(field: Node<'_>) -> Vec<Node<'_>> {
    if field.field("name").is_some() {
        return field.fields("name").collect();
    }
    Vec::from_iter(field.field("type").and_then(type_name))
}

impl Walk for Walker {
    const CONVERTS_ARGUMENTS: bool = true;

    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "type_identifier" | "identifier" if expressions::is_predeclared(node.text()) => {
                ExprId::UNKNOWN
            }
            "type_identifier" | "identifier" => {
                let named = self.state.out.name(node.text(), Space::Type);
                self.state.note_use(named, Space::Type, node)
            }
            "qualified_type" => {
                let package = self.qualifier(node.field_text("package"), Space::Type);
                self.state.member(package, node.field("name"))
            }
            "generic_type" => {
                let generic = self.optional_type(node.field("type"));
                self.with_types(generic, node.field("type_arguments"))
            }
            "slice_type" | "array_type" | "implicit_length_array_type" => {
                self.container_type(node, "element")
            }
            "map_type" => self.container_type(node, "value"),
            "channel_type" => {
                let item = self.optional_type(node.field("value"));
                self.state.out.standard(CONTAINER, vec![item, item])
            }
            "function_type" => {
                let (parameters, result) = self.signature(node);
                let taken = parameters.iter().map(|parameter| parameter.value);
                self.state.out.function_type(result, taken.collect())
            }
            "struct_type" | "interface_type" => self.anonymous_type(node),
            "pointer_type" | "parenthesized_type" | "negated_type" => {
                self.optional_type(node.first_child())
            }
            "type_elem" | "type_constraint" => {
                let first = self.optional_type(node.first_child());
                for alternative in node.children().skip(1) {
                    self.type_named(alternative);
                }
                first
            }
            _ => self.visit(node),
        }
    }

    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        let mut parameters = Vec::new();
        for group in listed(node, "type_parameters") {
            for name in group.fields("name") {
                parameters.push((name, group.field("type")));
            }
        }
        if let Some(receiver) = node.field("receiver") {
            // The first name is the receiver's type, and the others are that type's parameters.
            let names = receiver
                .descendants()
                .filter(|part| part.kind() == "type_identifier");
            parameters.extend(names.skip(1).map(|name| (name, None)));
        }
        parameters
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        for receiver in listed(node, "receiver") {
            let class = self.optional_type(receiver.field("type"));
            let value = self.state.out.expr(Expr::Receiver(class));
            self.state.out.scopes.bind(
                receiver.field_text("name"),
                Spaces::VALUE,
                value,
                Binding::Replacing,
            );
        }
        let parameters = self.parameters(node.field("parameters"));
        let result = node.field("result");
        let results = if result.is_some_and(|result| result.kind() == "parameter_list") {
            self.parameters(result)
        } else {
            vec![Parameter::new(None, self.value_of_type(result))]
        };
        let values: Vec<_> = results.iter().map(|result| result.value).collect();
        if node.field("body").is_some() {
            for result in &results {
                self.state.local(result.name, result.value);
            }
            self.results.clone_from(&values);
        }
        let returned = match values[..] {
            [only] => only,
            _ => self.state.out.built(TUPLE, values),
        };
        (parameters, returned)
    }

    fn overrides(_: Node<'_>) -> bool {
        false
    }
}

impl Walker {
    /// A map, slice or array type, whose items have the type in the field `item_field`.
    fn container_type(&mut self, node: Node<'_>, item_field: &str) -> ExprId {
        self.visit_field(node, "length");
        let key = self.optional_type(node.field("key"));
        let item = self.optional_type(node.field(item_field));
        self.state.out.standard(CONTAINER, vec![key, item])
    }

    /// A struct or interface type that has no name.
    fn anonymous_type(&mut self, node: Node<'_>) -> ExprId {
        let base_id = format!("{}{{}}", self.state.out.symbols.owner_id());
        let id = self.state.out.symbols.unique_id(base_id.into());
        for field in listed_in(node, "field_declaration_list") {
            let class = self.optional_type(field.field("type"));
            let out = &mut self.state.out;
            if field.field("name").is_none() {
                out.describe(&id, Slot::Bases, "", class);
            }
            // Such a field is no symbol, and a use of it must not count as unresolved.
            let declared = out.instance(class);
            let opaque = out.built(OPAQUE, Vec::new());
            let held = out.first([declared, opaque]);
            for name in field_names(field) {
                out.describe(&id, Slot::Member, name.text(), held);
            }
        }
        for element in node.children() {
            match element.kind() {
                "method_elem" => {
                    self.signature(element);
                }
                "type_elem" => {
                    self.type_named(element);
                }
                _ => {}
            }
        }
        self.state.out.expr(Expr::Object(id))
    }

    fn parameters<'t>(&mut self, list: Option<Node<'t>>) -> Vec<Parameter<'t>> {
        let mut all = Vec::new();
        for group in list.into_iter().flat_map(Node::children) {
            let mut value = self.value_of_type(group.field("type"));
            if group.has("...") {
                value = self
                    .state
                    .out
                    .built(CONTAINER, vec![ExprId::UNKNOWN, value]);
            }
            for name in group.fields("name") {
                all.push(Parameter::new(Some(name), value));
            }
            if group.field("name").is_none() {
                all.push(Parameter::new(None, value));
            }
        }
        all
    }

    /// Writes down the types in `node`, a method or a type's definition.
    fn speller<'a>(&'a self, node: Node<'a>) -> Speller<'a> {
        let parameters = Self::type_parameters(node).into_iter();
        Speller {
            imports: &self.imports,
            package: namespace_path("go", &self.state.namespace).into(),
            parameters: parameters.map(|(name, _)| name.text()).collect(),
        }
    }

    fn method(&mut self, node: Node<'_>, name: Node<'_>) {
        let Some(receiver) =
            listed(node, "receiver").find_map(|receiver| type_name(receiver.field("type")?))
        else {
            return;
        };
        let class = self.state.out.name(receiver.text(), Space::Type);
        // Its type's parameters are matched by position, since a method may rename them.
        let mut parameters = Vec::new();
        for (name, _) in Self::type_parameters(node) {
            parameters.push(self.state.out.type_parameter(name.text(), ExprId::UNKNOWN));
        }
        let applied = self.state.out.applied(class, parameters);

        self.state.home = Home::Class;
        self.state.class = Some(Class::of_detached_member(
            applied,
            text::name(receiver.text()),
        ));
        let method = self.function(node, name, name.text(), node.field("body"));
        self.state.home = Home::Namespace;
        self.state.class = None;

        let signature = Statement::Spelled(self.speller(node).signature(node));
        let out = &mut self.state.out;
        out.state_of(&method.id, Slot::Spelling, signature);
        let outer = out.symbols.set_owner(method.owner);
        out.may_satisfy(class, name.text(), name.line());
        out.symbols.set_owner(outer);

        let package = namespace_path("go", &self.state.namespace);
        let key = Key::new(&package, receiver.text(), Slot::Methods, "");
        self.state
            .out
            .state(key, Statement::Names(vec![text::name(name.text())]));
    }

    /// Defines the type `node`. Its symbol spans `whole`, which is the declaration if `node` is
    /// alone in it.
    fn type_spec(&mut self, node: Node<'_>, whole: Node<'_>) {
        let (Some(name), Some(written)) = (node.field("name"), node.field("type")) else {
            return;
        };
        let (kind, body) = match written.kind() {
            "struct_type" => (SymbolKind::Struct, written.first_child()),
            "interface_type" => (SymbolKind::Interface, written.child_of_kind("{")),
            _ => (SymbolKind::Type, None),
        };
        let mut defined = self.state.define(name, kind, whole, body);
        let is_alias = node.kind() == "type_alias" && kind == SymbolKind::Type;
        if kind == SymbolKind::Type && !is_alias && !defined.id.is_empty() {
            // Unlike an alias, it has methods of its own.
            defined.expr = self
                .state
                .out
                .expr(Expr::Symbol(defined.id.clone(), SymbolKind::Struct));
        }
        self.state.publish(name.text(), Spaces::ALL, defined.expr);
        self.inside(&defined, node, Home::Class, |this| {
            this.state.class = Some(Class {
                expr: defined.expr,
                name: text::name(name.text()),
                id: Some(defined.id.clone()),
                container: None,
            });
            match kind {
                SymbolKind::Struct => this.fields(written),
                SymbolKind::Interface => this.interface(node, written, &defined.id),
                _ => {
                    let underlying = this.type_named(written);
                    let slot = if is_alias { Slot::Holds } else { Slot::Bases };
                    this.state.out.describe(&defined.id, slot, "", underlying);
                }
            }
            if kind != SymbolKind::Interface && !is_alias {
                this.state.out.may_implement(defined.expr, name.line());
            }
        });
        if is_alias {
            self.alias(node, name.text(), written);
        } else if kind == SymbolKind::Type {
            let out = &mut self.state.out;
            out.state_of(&defined.id, Slot::Redefinition, Statement::Present);
        }
    }

    /// Declares what the alias `node` stands for, and how to get back from that to its `name`.
    fn alias(&mut self, node: Node<'_>, name: &str, written: Node<'_>) {
        let speller = self.speller(node);
        let aliased = speller.type_of(written);
        let package = speller.package;
        let alias = Spelling::Local {
            package: package.clone(),
            name: text::name(name),
        };
        let out = &mut self.state.out;
        let keys = Statement::Names(alias.possible_keys());
        let first_key = aliased.first_key();
        let key = Key::shared(Slot::Alias, &first_key, "");
        out.state(key, keys);
        out.note_shape(key);
        out.state(
            Key::new(&package, name, Slot::Spelling, ""),
            Statement::Spelled(aliased),
        );
    }

    /// Defines the fields of the struct type `node`.
    fn fields(&mut self, node: Node<'_>) {
        let mut names = Vec::new();
        for field in listed_in(node, "field_declaration_list") {
            let held = self.optional_type(field.field("type"));
            let value = self.state.out.instance(held);
            if field.field("name").is_none() {
                self.state.inherit(EdgeKind::Extends, held, field.line());
            }
            for name in field_names(field) {
                self.state.variable(name, SymbolKind::Field, field, value);
                names.push(text::name(name.text()));
            }
        }
        self.state.declare_positions(names);
    }

    /// Defines the methods in `body`, the interface type of `definition`.
    fn interface(&mut self, definition: Node<'_>, body: Node<'_>, id: &Name) {
        let mut methods = Vec::new();
        let mut embedded = Vec::new();
        let mut is_constraint = false;
        for element in body.children() {
            let Some(name) = element.field("name") else {
                let base = self.type_named(element);
                self.state.inherit(EdgeKind::Extends, base, element.line());
                is_constraint |= element.text().contains(['|', '~']);
                embedded.push(self.speller(definition).type_of(element));
                continue;
            };
            let method = self.function(element, name, name.text(), None);
            let signature = self.speller(definition).signature(element);
            let spelled = Statement::Spelled(signature.clone());
            self.state.out.state_of(&method.id, Slot::Spelling, spelled);
            methods.push((text::name(name.text()), signature));
        }
        let out = &mut self.state.out;
        let names = methods.iter().map(|(name, _)| name.clone()).collect();
        out.state_of(id, Slot::Export, Statement::Names(names));
        // Calls through a constraint reach its types' methods too, but it needs one to be found by.
        if !id.is_empty() && (!is_constraint || !methods.is_empty()) {
            interfaces::file(out, id, &methods, &embedded);
        }
    }
}
