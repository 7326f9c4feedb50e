//! The state of a walk over a file of types and functions in namespaces.

use graph::{EdgeKind, Name, SymbolKind};
use rustc_hash::FxHashMap;

use super::nodes::signature_end;
use super::rules::{NamespaceRules, namespace_path};
use crate::builder::{Binding, Builder, Container, Defined, Definition, ScopeKind, text};
use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::distribution::Ecosystem;
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::link::{NO_FILE, Rules};
use crate::paths;
use crate::syntax::Node;

/// A type whose members are being walked.
#[derive(Clone)]
pub(in crate::languages) struct Class {
    pub expr: ExprId,
    pub name: Name,
    /// Its id, if this is its one definition. Otherwise its members are attached to `expr`.
    pub id: Option<Name>,
    /// What holds a member that is written outside the type's definition.
    pub container: Option<Container>,
}

impl Class {
    /// The type `name`, for a member that is written outside the type's definition.
    pub fn of_detached_member(expr: ExprId, name: Name) -> Self {
        let container = Container {
            name: name.clone(),
            label: name.clone(),
        };
        Self {
            expr,
            name,
            id: None,
            container: Some(container),
        }
    }
}

/// Where a new definition's name goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::languages) enum Home {
    Namespace,
    Class,
    Scope,
}

pub(in crate::languages) struct WalkerState {
    pub out: Builder,
    pub rules: &'static NamespaceRules,
    family: &'static str,
    pub namespace: String,
    pub class: Option<Class>,
    pub home: Home,
    /// A value of the type that the next lambda or bare `new()` is passed as.
    pub expected: ExprId,
    /// Whether the usual build leaves out what is being walked.
    pub is_dormant: bool,
    /// Which branch of an `#if` with several is being walked, counting from 0.
    pub branch: Option<u8>,
    /// The fields that were used by position, by their holder and that position.
    pub(super) used_positions: FxHashMap<(ExprId, usize), ExprId>,
}

impl WalkerState {
    /// Files of one `family` share their namespaces.
    pub fn new(
        path: &str,
        family: &'static str,
        separator: &'static str,
        rules: &'static NamespaceRules,
    ) -> Self {
        let mut out = Builder::new(path, String::new(), separator, ScopeKind::Block);
        out.state(
            Key::shared(Slot::FileName, paths::file_name(path), ""),
            Statement::Present,
        );
        Self {
            out,
            rules,
            family,
            namespace: String::new(),
            class: None,
            home: Home::Namespace,
            expected: ExprId::UNKNOWN,
            is_dormant: false,
            branch: None,
            used_positions: FxHashMap::default(),
        }
    }

    pub fn namespace_named(&mut self, name: &str) -> ExprId {
        self.out
            .expr(Expr::Import(namespace_path(self.family, name).into()))
    }

    /// Makes the names in the namespace `name` visible here.
    pub fn use_namespace(&mut self, name: &str) -> ExprId {
        let namespace = self.namespace_named(name);
        self.out.scopes.add_glob(namespace);
        namespace
    }

    /// Puts what follows into the namespace `name`, which is not yet visible.
    pub fn set_namespace(&mut self, name: &str) {
        self.namespace = text::name(name).to_string();
        self.out.symbols.set_module(&self.namespace);
    }

    /// Enters `name` inside the present namespace, with all on the way visible.
    pub fn enter_namespace(&mut self, name: &str) {
        let parts: Vec<_> = name
            .split(['.', ':'])
            .filter(|part| !part.is_empty())
            .collect();
        let (kept, left_out) = self.out.hits.split(Cap::NamespaceDepth, &parts);
        for part in left_out {
            self.out.note_cut(self.out.symbols.owner(), 1, part);
        }
        for &part in kept {
            let inner = if self.namespace.is_empty() {
                part.to_owned()
            } else {
                format!("{}.{part}", self.namespace)
            };
            self.set_namespace(&inner);
            let path = namespace_path(self.family, &inner);
            self.out
                .state(Key::of_file(&path, Slot::Exists), Statement::Present);
            self.use_namespace(&inner);
        }
    }

    /// Counts this file among those that an import of its namespace imports.
    pub fn join_namespace(&mut self) {
        let path = namespace_path(self.family, &self.namespace);
        self.out
            .state(Key::of_file(&path, Slot::Export), Statement::Present);
        if self.family == "jvm" && !self.namespace.is_empty() {
            let package = Ecosystem::Maven.import_name(&self.namespace);
            self.out
                .state(Key::of_portions(), Statement::Names(vec![package]));
        }
    }

    /// What the full name `dotted` means: a definition in a namespace, or a member of one.
    pub fn qualified(&mut self, dotted: &str) -> ExprId {
        let mut options = Vec::new();
        for (at, _) in dotted.rmatch_indices('.').take(3) {
            let mut named = self.namespace_named(&dotted[..at]);
            for name in dotted[at + 1..].split('.') {
                named = self.out.member(named, name);
            }
            options.push(named);
        }
        match options.first() {
            // A failure is explained by the last option, so the plainest reading comes again.
            Some(plainest) => options.push(*plainest),
            None => {
                let top = self.namespace_named("");
                options.push(self.out.member(top, dotted));
            }
        }
        self.out.first(options)
    }

    /// Imports `a.b.Name` under `alias`. With no alias, it imports everything in `a.b.Name`.
    pub fn import(&mut self, dotted: &str, alias: Option<&str>, line: u32) {
        let mut imported = self.qualified(dotted);
        match alias {
            Some(alias) => {
                let scopes = &mut self.out.scopes;
                scopes.bind(alias, Spaces::ALL, imported, Binding::Hoisted);
                self.out.note_alias(imported, alias, line);
            }
            None => {
                let namespace = self.namespace_named(dotted);
                imported = self.out.first([imported, namespace]);
                self.out.scopes.add_glob(imported);
            }
        }
        self.out
            .refer(EdgeKind::Imports, imported, Space::Type, line);
    }

    /// An import of the file at `specifier`.
    pub fn include(&mut self, specifier: &str, line: u32) {
        let specifier = text::name(specifier.trim_start_matches(NO_FILE));
        let file = self.out.expr(Expr::Import(specifier));
        self.out.refer(EdgeKind::Imports, file, Space::Type, line);
    }

    /// Adds a symbol that spans `whole`, without making it reachable.
    pub fn define(
        &mut self,
        name: Node<'_>,
        kind: SymbolKind,
        whole: Node<'_>,
        body: Option<Node<'_>>,
    ) -> Defined {
        self.define_as(name.text().trim_start_matches('$'), name, kind, whole, body)
    }

    pub fn define_as(
        &mut self,
        spelled: &str,
        name: Node<'_>,
        kind: SymbolKind,
        whole: Node<'_>,
        body: Option<Node<'_>>,
    ) -> Defined {
        let container = match (self.home, &self.class) {
            (Home::Class, Some(class)) => class.container.as_ref(),
            _ => None,
        };
        let doc = text::comment_doc(&whole.comments_above());
        let defined = self.out.define(Definition {
            name: spelled,
            doc,
            container,
            ..Definition::new(name, kind, whole, whole.head(body))
        });
        if self.is_dormant && !defined.id.is_empty() {
            self.out
                .state_of(&defined.id, Slot::Dormant, Statement::Present);
        }
        defined
    }

    /// Makes `value` reachable as `name` from the present home.
    pub fn publish(&mut self, name: &str, spaces: Spaces, value: ExprId) {
        let name = &*text::name(name);
        match (self.home, &self.class) {
            (Home::Class, Some(Class { id: Some(id), .. })) => {
                self.out
                    .declare(&id.clone(), Slot::Member, name, spaces, value)
            }
            (Home::Class, Some(class)) => {
                let holder = self.rules.holder_key(&self.out.path, &class.name);
                let key = Key::shared(Slot::ImplItem, &holder, name);
                self.out.attach(key, class.expr, 0, value);
            }
            (Home::Namespace, _) if self.out.path.starts_with(NO_FILE) => {
                self.out.declare("", Slot::Member, name, spaces, value);
                self.out.scopes.bind(name, spaces, value, Binding::Hoisted);
            }
            (Home::Namespace, _) => {
                let path = namespace_path(self.family, &self.namespace);
                let key = Key::new(&path, "", Slot::Member, name);
                self.out.declare_under(key, spaces, value);
            }
            _ => self.out.scopes.bind(name, spaces, value, Binding::Hoisted),
        }
    }

    /// Defines a field, constant or global that holds `value`. Inside a function it binds a local.
    pub fn variable(
        &mut self,
        name: Node<'_>,
        kind: SymbolKind,
        whole: Node<'_>,
        value: ExprId,
    ) -> Option<Defined> {
        self.variable_in(Spaces::VALUE, name, kind, whole, value)
    }

    /// The same for a variable whose name is in these `spaces`, such as one that can be called.
    pub fn variable_in(
        &mut self,
        spaces: Spaces,
        name: Node<'_>,
        kind: SymbolKind,
        whole: Node<'_>,
        value: ExprId,
    ) -> Option<Defined> {
        if self.is_in_function() {
            self.local(Some(name), value);
            return None;
        }
        let value_start = whole
            .tokens()
            .chain(whole.descendants())
            .find(|token| matches!(token.kind(), "=" | "{"));
        let kind = if kind == SymbolKind::Field && self.home != Home::Class {
            SymbolKind::Variable
        } else {
            kind
        };
        let defined = self.define(name, kind, whole, signature_end(whole, value_start));
        self.out.describe(&defined.id, Slot::Holds, "", value);
        self.publish(name.text(), spaces, defined.expr);
        Some(defined)
    }

    pub fn is_in_function(&self) -> bool {
        self.home == Home::Scope && !self.out.symbols.owner_id().is_empty()
    }

    /// Notes that the property `defined` replaces the member `name` of a base, if there is one.
    pub fn override_property(&mut self, defined: &Defined, name: &str, line: u32) {
        let base = self.base();
        let overridden = self.out.member(base, name);
        let outer = self.out.symbols.set_owner(defined.owner);
        self.out
            .refer(EdgeKind::Overrides, overridden, Space::Value, line);
        self.out.symbols.set_owner(outer);
    }

    /// Whether `node` is the name of a parameter or a local variable.
    pub fn is_local(&self, node: Node<'_>) -> bool {
        node.kind() == "identifier" && self.out.scopes.is_local(node.text())
    }

    pub fn local(&mut self, name: Option<Node<'_>>, value: ExprId) {
        if let Some(name) = name {
            self.out
                .bind_local(name.text(), Spaces::VALUE, value, Binding::Replacing);
        }
    }

    /// The type whose members are being walked.
    pub fn class_expr(&self) -> ExprId {
        self.class
            .as_ref()
            .map_or(ExprId::UNKNOWN, |class| class.expr)
    }

    pub fn this(&mut self) -> ExprId {
        self.out.expr(Expr::Receiver(self.class_expr()))
    }

    pub fn base(&mut self) -> ExprId {
        self.out.expr(Expr::Super(self.class_expr()))
    }

    /// Notes a use of `named` at `node`, and returns `named`.
    pub fn note_use(&mut self, named: ExprId, space: Space, node: Node<'_>) -> ExprId {
        self.out
            .refer(EdgeKind::References, named, space, node.end_line());
        named
    }

    /// A use of the variable, or else the type or namespace, that `node` names.
    pub fn value_by_name(&mut self, node: Node<'_>) -> ExprId {
        let named = self.out.name(node.text(), Space::Value);
        self.note_use(named, Space::Value, node)
    }

    /// A use of the type that `node` names. One from outside is known by its name alone.
    pub fn type_by_name(&mut self, node: Node<'_>) -> ExprId {
        let named = self.out.name(node.text(), Space::Type);
        self.note_use(named, Space::Type, node);
        let external = self.out.standard(node.text(), Vec::new());
        self.out.first([named, external])
    }

    /// A use of the member `name` of `base`. It is kept even if `base` is unknown.
    pub fn member(&mut self, base: ExprId, name: Option<Node<'_>>) -> ExprId {
        let Some(name) = name else {
            return ExprId::UNKNOWN;
        };
        let member = self.out.member(base, name.text());
        self.out
            .refer_by_name(member, name.text(), Space::Value, name.line());
        member
    }

    /// A use of the field `name` of `holder`, if it has one, as by a named argument.
    pub fn guess_field(&mut self, holder: ExprId, name: &str, line: u32) -> ExprId {
        let field = self.out.member(holder, name);
        self.out
            .guess(EdgeKind::References, field, Space::Value, line);
        field
    }

    /// What a call of `name` means: on `receiver`, or with none, here.
    pub fn callee(&mut self, receiver: Option<ExprId>, name: Node<'_>) -> ExprId {
        match receiver {
            Some(receiver) => self.out.member(receiver, name.text()),
            None => self.out.name(name.text(), self.rules.call_space()),
        }
    }

    /// Notes that the present type extends or implements `base`.
    pub fn inherit(&mut self, kind: EdgeKind, base: ExprId, line: u32) {
        self.out.refer(kind, base, Space::Type, line);
        self.out
            .describe(&self.out.symbols.owner_id(), Slot::Bases, "", base);
    }
}
