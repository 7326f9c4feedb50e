//! Collects one file's symbols, scopes, references and declarations as a language walks it.

mod cuts;
mod finish;
mod hints;
mod imports;
mod narrowings;
mod routes;
mod scopes;
mod symbols;
pub(crate) mod text;
mod types;
mod uses;

use std::ops::Range;

use graph::{EdgeKind, ImportKind, Name, SymbolKind};
use rustc_hash::FxHashMap;

pub(crate) use narrowings::Narrowings;
pub(crate) use routes::Walked;
pub(crate) use scopes::{Binding, ScopeKind, Scopes};
pub(crate) use symbols::{Container, Defined, Definition, Owner, Symbols};
pub(crate) use uses::Mark;

use crate::caps::CapHits;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Hint, Reference, Space, Spaces, Usage};
use crate::routing::Routing;

/// An expression as first written down. Names are resolved at the end, when hoisting is known.
enum Draft {
    Expr(Expr),
    Name(scopes::Use),
}

enum DraftStatement {
    Ready(Statement),
    Means(Spaces, ExprId),
    /// Like `Means`, but worth keeping only if it is known.
    Describes(ExprId),
    Attached {
        to: ExprId,
        rank: u8,
        term: ExprId,
    },
    Routing(Box<Routing<ExprId>>),
}

pub(crate) struct Builder {
    pub path: Name,
    pub symbols: Symbols,
    pub scopes: Scopes,
    /// Whether a limit left something out.
    pub is_partial: bool,
    pub hits: CapHits,
    drafts: Vec<Draft>,
    /// The drafts that were made within a type, though they may name values.
    drafts_in_types: Vec<Range<usize>>,
    references: Vec<Reference>,
    statements: Vec<(u64, DraftStatement)>,
    hints: Vec<(u32, Hint)>,
    /// The owner of each symbol's expression.
    owners_by_expr: FxHashMap<ExprId, Owner>,
    /// The own name of each definition that is imported under another, by that other name.
    original_names: FxHashMap<Name, Name>,
}

impl Builder {
    /// `module` and `separator` make qualified names.
    pub fn new(path: &str, module: String, separator: &'static str, top: ScopeKind) -> Self {
        let mut builder = Self {
            path: path.into(),
            symbols: Symbols::new(path, module, separator),
            scopes: Scopes::new(top),
            is_partial: false,
            hits: CapHits::default(),
            drafts: Vec::new(),
            drafts_in_types: Vec::new(),
            references: Vec::new(),
            statements: Vec::new(),
            hints: Vec::new(),
            owners_by_expr: FxHashMap::default(),
            original_names: FxHashMap::default(),
        };
        builder.state(Key::of_file(path, Slot::Exists), Statement::Present);
        builder
    }

    pub fn expr(&mut self, expr: Expr) -> ExprId {
        match expr.map_operands(|operand| operand) {
            Some(expr) => self.draft(Draft::Expr(expr)),
            None => ExprId::UNKNOWN,
        }
    }

    fn draft(&mut self, draft: Draft) -> ExprId {
        self.drafts.push(draft);
        ExprId::at(self.drafts.len() - 1)
    }

    pub fn member(&mut self, base: ExprId, name: &str) -> ExprId {
        self.expr(Expr::Member(base, text::name(name)))
    }

    /// The value of which `member` is a member, if it was written as one.
    pub fn base_of(&self, member: ExprId) -> ExprId {
        match member.index().and_then(|index| self.drafts.get(index)) {
            Some(Draft::Expr(Expr::Member(base, _))) => *base,
            _ => ExprId::UNKNOWN,
        }
    }

    /// A use of `name` here.
    pub fn name(&mut self, name: &str, space: Space) -> ExprId {
        let used = self.scopes.use_here(text::name(name), space);
        self.draft(Draft::Name(used))
    }

    /// Adds a symbol inside the current owner.
    pub fn define(&mut self, definition: Definition<'_>) -> Defined {
        let kind = definition.kind;
        let name = definition.name;
        let line = definition.line;
        let mut defined = self.symbols.define(definition, &self.hits);
        if defined.id.is_empty() {
            self.note_cut(defined.owner, line, name);
        } else {
            defined.expr = self.expr(Expr::Symbol(defined.id.clone(), kind));
            self.owners_by_expr.insert(defined.expr, defined.owner);
        }
        defined
    }

    /// The symbol `defined`, for the linker to treat as one of another `kind`.
    pub fn symbol_as(&mut self, defined: &Defined, kind: SymbolKind) -> ExprId {
        if defined.id.is_empty() {
            return ExprId::UNKNOWN;
        }
        self.expr(Expr::Symbol(defined.id.clone(), kind))
    }

    /// Binds a local variable, parameter or type parameter.
    pub fn bind_local(&mut self, name: &str, spaces: Spaces, value: ExprId, binding: Binding) {
        let local = self.local(value);
        self.scopes.bind(name, spaces, local, binding);
    }

    /// Marks `value` as held by a local. The mark stays even if the value is unknown.
    pub fn local(&mut self, value: ExprId) -> ExprId {
        self.draft(Draft::Expr(Expr::Local(value)))
    }

    /// Notes a reference from the current owner.
    pub fn refer(&mut self, kind: EdgeKind, target: ExprId, space: Space, line: u32) {
        self.refer_from(ExprId::UNKNOWN, kind, target, space, line);
    }

    /// Notes a reference from whatever `subject` resolves to, else from the current owner.
    pub fn refer_from(
        &mut self,
        subject: ExprId,
        kind: EdgeKind,
        target: ExprId,
        space: Space,
        line: u32,
    ) {
        if target != ExprId::UNKNOWN {
            let reference = self.reference(kind, target, space, line);
            self.references.push(Reference {
                subject,
                ..reference
            });
        }
    }

    /// Notes a call of `callee`, whose last name is `name`.
    pub fn call(&mut self, callee: ExprId, name: &str, space: Space, line: u32) {
        let reference = self.reference(EdgeKind::Calls, callee, space, line);
        let name = text::name(name);
        let usage = if name.is_empty() {
            Usage::Unlisted
        } else {
            Usage::Written
        };
        self.references.push(Reference {
            name,
            usage,
            ..reference
        });
    }

    /// Notes that the call that was noted last has no arguments.
    pub fn note_no_arguments(&mut self) {
        if let Some(call) = self.references.last_mut() {
            call.has_no_arguments = true;
        }
    }

    fn reference(&self, kind: EdgeKind, target: ExprId, space: Space, line: u32) -> Reference {
        let import_kind = match kind {
            EdgeKind::Imports => self.import_kind_here(),
            _ => ImportKind::Eager,
        };
        Reference {
            kind,
            import_kind,
            usage: Usage::Written,
            is_member: false,
            has_no_arguments: false,
            owner: self.symbols.owner().0,
            subject: ExprId::UNKNOWN,
            target,
            space,
            line,
            name: Name::default(),
        }
    }

    /// Declares that `owner` has `name` in `slot`. This hides inherited ones even if it is unknown.
    pub fn declare(&mut self, owner: &str, slot: Slot, name: &str, spaces: Spaces, term: ExprId) {
        let path = self.path.clone();
        self.declare_under(
            Key::new(&path, owner, slot, &text::name(name)),
            spaces,
            term,
        );
    }

    pub fn declare_under(&mut self, key: Key<'_>, spaces: Spaces, term: ExprId) {
        self.statements
            .push((key.hash(), DraftStatement::Means(spaces, term)));
    }

    /// Declares something about `owner`, such as what it returns, unless that is unknown.
    pub fn describe(&mut self, owner: &str, slot: Slot, name: &str, term: ExprId) {
        let key = Key::new(&self.path, owner, slot, &text::name(name)).hash();
        self.statements.push((key, DraftStatement::Describes(term)));
    }

    /// Declares `term` under a shared key, for whatever `to` resolves to.
    pub fn attach(&mut self, key: Key<'_>, to: ExprId, rank: u8, term: ExprId) {
        if let Some(member) = self.owners_by_expr.get(&term)
            && key.slot == Slot::ImplItem
        {
            self.hints.push((member.0, Hint::Holder(to)));
        }
        let statement = DraftStatement::Attached { to, rank, term };
        self.statements.push((key.hash(), statement));
    }

    pub fn state(&mut self, key: Key<'_>, statement: Statement) {
        self.statements
            .push((key.hash(), DraftStatement::Ready(statement)));
    }

    /// The bindings of the current scope that can be in force when it ends.
    fn final_bindings(&mut self) -> Vec<(Name, Spaces, ExprId)> {
        let mut bindings = Vec::new();
        for (name, in_force) in self.scopes.final_bindings(&self.hits) {
            for (spaces, value) in in_force.bindings {
                let value = if in_force.is_capped {
                    self.capped(value)
                } else {
                    value
                };
                bindings.push((name.clone(), spaces, value));
            }
        }
        bindings
    }

    /// Declares the names of the current scope as the members of `owner`.
    pub fn declare_scope(&mut self, owner: &str) {
        for (name, spaces, value) in self.final_bindings() {
            self.declare(owner, Slot::Member, &name, spaces, value);
        }
        for glob in self.scopes.globs().to_vec() {
            self.describe(owner, Slot::Globs, "", glob);
        }
    }
}
