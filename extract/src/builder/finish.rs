//! Ends an extraction: resolves local names, and keeps only the expressions that are needed.

use graph::{EdgeKind, Name, SymbolKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::scopes::Use;
use super::{Builder, Draft, DraftStatement};
use crate::caps::Cap;
use crate::declaration::{self, Declaration, Key, Slot, Statement};
use crate::facts::{
    Expr, ExprId, Facts, Hint, OwnerFacts, Reference, Spaces, Term, Usage, without_arity,
};
use crate::{Extraction, SourceFacts};

/// Copies drafts into a list of their own, with names resolved and equal expressions shared.
struct Copier<'a> {
    builder: &'a Builder,
    exprs: Vec<Expr>,
    positions: FxHashMap<Expr, ExprId>,
    copied: FxHashMap<ExprId, ExprId>,
    /// The cap on how many are copied, if there is one.
    size_cap: Option<Cap>,
}

impl<'a> Copier<'a> {
    fn new(builder: &'a Builder, size_cap: Option<Cap>) -> Self {
        Self {
            builder,
            exprs: Vec::new(),
            positions: FxHashMap::default(),
            copied: FxHashMap::default(),
            size_cap,
        }
    }

    fn copy(&mut self, draft: ExprId, depth: usize) -> ExprId {
        let Some(index) = draft.index() else {
            return ExprId::UNKNOWN;
        };
        if let Some(copied) = self.copied.get(&draft) {
            return *copied;
        }
        let hits = &self.builder.hits;
        let is_full = self
            .size_cap
            .is_some_and(|cap| hits.exceeds(cap, self.copied.len()));
        if is_full || hits.exceeds(Cap::ExpressionDepth, depth) {
            return self.add(Expr::Capped(ExprId::UNKNOWN));
        }
        // A name that leads back to itself finds this, and is unknown.
        self.copied.insert(draft, ExprId::UNKNOWN);
        let builder = self.builder;
        let copy = match &builder.drafts[index] {
            Draft::Expr(expr) => self.copy_operands(expr, depth),
            Draft::Name(used) => self.copy_name(used, depth),
        };
        self.copied.insert(draft, copy);
        copy
    }

    /// What a name means: what the glob imports on the way to its binding bring, else that binding.
    fn copy_name(&mut self, used: &Use, depth: usize) -> ExprId {
        let resolution = self.builder.scopes.resolve(used, &self.builder.hits);
        let mut options = Vec::new();
        for glob in resolution.globs {
            options.push(self.copy_operands(&Expr::Glob(glob, used.name.clone()), depth));
        }
        let bound = match resolution.linked_module {
            Some(module) => self.add(Expr::Free {
                module,
                name: used.name.clone(),
            }),
            None => self.copy_operands(&Expr::Either(resolution.bound_to), depth),
        };
        options.push(bound);
        let meaning = match Expr::First(options).map_operands(|option| option) {
            Some(first) => self.add(first),
            None => ExprId::UNKNOWN,
        };
        if resolution.is_capped {
            return self.add(Expr::Capped(meaning));
        }
        meaning
    }

    fn copy_operands(&mut self, expr: &Expr, depth: usize) -> ExprId {
        let copy = expr.map_operands(|operand| self.copy(operand, depth + 1));
        copy.map_or(ExprId::UNKNOWN, |copy| self.add(copy))
    }

    fn add(&mut self, expr: Expr) -> ExprId {
        if let Expr::Either(options) | Expr::First(options) = &expr
            && let [only] = options[..]
        {
            return only;
        }
        *self.positions.entry(expr).or_insert_with_key(|expr| {
            self.exprs.push(expr.clone());
            ExprId::at(self.exprs.len() - 1)
        })
    }
}

impl Builder {
    pub fn finish(mut self, language: &'static str) -> Extraction {
        self.declare_method_names();
        let statements = std::mem::take(&mut self.statements).into_iter();
        let statements = statements.filter_map(|(key, draft)| Some((key, self.statement(draft)?)));
        let declarations = declaration::group(statements);

        let mut references = std::mem::take(&mut self.references);
        let mut copier = Copier::new(&self, None);
        references.retain_mut(|reference| self.resolve(reference, &mut copier));
        references.extend(self.uses_of_aliases(&references));
        let hints = self.resolved_hints(&mut copier);
        let symbols = self.symbols.all.iter().zip(&self.symbols.places);
        let owners = symbols.map(|(symbol, place)| OwnerFacts {
            id: symbol.id.symbol.clone(),
            kind: symbol.kind,
            parent: place.parent.0,
            arity: self.arity_of(&symbol.id.symbol, &declarations),
        });
        let facts = Facts {
            language: language.into(),
            owners: owners.collect(),
            exprs: copier.exprs,
            references,
            hints,
            caps_hit: self.hits.to_vec(),
        };
        Extraction {
            declarations,
            source: Some(SourceFacts {
                language,
                symbols: self.symbols.all,
                facts,
            }),
            is_partial: self.is_partial,
        }
    }

    /// What the sorted `declarations` say of the arguments of the symbol `id`.
    fn arity_of(&self, id: &str, declarations: &[(u64, Vec<Declaration>)]) -> Option<(u8, u8)> {
        let key = Key::new(&self.path, id, Slot::Arity, "").hash();
        let at = declarations
            .binary_search_by_key(&key, |(key, _)| *key)
            .ok()?;
        match declarations[at].1.first()?.0 {
            Statement::Range(least, most) => Some((least, most)),
            _ => None,
        }
    }

    /// Lists the methods of each class and interface, so that those of two bases can be compared.
    fn declare_method_names(&mut self) {
        use SymbolKind::{Class, Interface, Method, Property, Trait};
        let symbols = &self.symbols;
        let mut methods = vec![Vec::new(); symbols.all.len() + 1];
        for (symbol, place) in symbols.all.iter().zip(&symbols.places) {
            if matches!(symbol.kind, Method | Property) {
                methods[place.parent.0 as usize].push(symbol.name.clone());
            }
        }
        let mut lists = Vec::new();
        for (symbol, mut names) in symbols.all.iter().zip(methods.into_iter().skip(1)) {
            if matches!(symbol.kind, Class | Interface | Trait) && !names.is_empty() {
                names.sort_unstable();
                names.dedup();
                lists.push((symbol.id.symbol.clone(), names));
            }
        }
        for (id, names) in lists {
            self.state_of(&id, Slot::Methods, Statement::Names(names));
        }
    }

    /// The hints with their local names resolved, each once.
    fn resolved_hints(&self, copier: &mut Copier<'_>) -> Vec<(u32, Hint)> {
        let mut seen = FxHashSet::default();
        let mut hints = Vec::new();
        for (owner, hint) in &self.hints {
            let hint = match hint {
                Hint::Holder(holder) => Hint::Holder(copier.copy(*holder, 0)),
                Hint::Loads(module) => Hint::Loads(copier.copy(*module, 0)),
                Hint::AnyMember(value) => Hint::AnyMember(copier.copy(*value, 0)),
                Hint::Annotation(_)
                | Hint::Installs(_)
                | Hint::Spells(_)
                | Hint::SpellsPrefix(_) => hint.clone(),
            };
            if seen.insert((*owner, hint.clone())) {
                hints.push((*owner, hint));
            }
        }
        hints
    }

    /// Resolves the local names of `reference`, and says whether it is still worth keeping.
    fn resolve(&self, reference: &mut Reference, copier: &mut Copier<'_>) -> bool {
        let written = self.written_name(reference.target);
        reference.is_member = written.is_none_or(|(_, is_member)| is_member);
        if let Some((name, _)) = written
            && reference.name.is_empty()
        {
            reference.name = without_arity(name).into();
        }
        if self.names_a_local(reference.target) {
            if reference.kind == EdgeKind::References {
                return false;
            }
            // The call is tied to the local, whatever that turns out to hold.
            if reference.usage == Usage::Written {
                reference.usage = Usage::ThroughLocal;
            }
        }
        reference.subject = copier.copy(reference.subject, 0);
        if reference.usage == Usage::Conversion && reference.subject == ExprId::UNKNOWN {
            return false;
        }
        reference.target = copier.copy(reference.target, 0);
        let is_listed = matches!(
            reference.usage,
            Usage::Written | Usage::ThroughLocal | Usage::Annotation
        );
        reference.target != ExprId::UNKNOWN || is_listed && !reference.name.is_empty()
    }

    /// The last name of the draft `id`, and whether it is a member of something.
    pub(super) fn written_name(&self, mut id: ExprId) -> Option<(&Name, bool)> {
        // An operand comes before its draft, so this ends.
        loop {
            id = match self.drafts.get(id.index()?)? {
                Draft::Name(used) => return Some((&used.name, false)),
                Draft::Expr(
                    Expr::Member(_, name) | Expr::Path(_, name) | Expr::MethodsAt { name, .. },
                ) => {
                    return Some((name, true));
                }
                Draft::Expr(Expr::Overload(inner, _) | Expr::Applied(inner, _)) => *inner,
                Draft::Expr(
                    Expr::AsType(inner) | Expr::Unique(inner) | Expr::Labelled(inner, ..),
                ) => *inner,
                Draft::Expr(Expr::Search(search)) => {
                    return Some((&search.name, search.receiver.is_some()));
                }
                Draft::Expr(Expr::First(options) | Expr::Either(options)) => *options.first()?,
                Draft::Expr(_) => return None,
            };
        }
    }

    /// Whether `id` is a name that only parameters and local variables are bound to.
    pub fn names_a_local(&self, id: ExprId) -> bool {
        let draft = |id: ExprId| self.drafts.get(id.index()?);
        let Some(Draft::Name(used)) = draft(id) else {
            return false;
        };
        let bound_to = self.scopes.resolve(used, &self.hits).bound_to;
        let is_local = |id: &ExprId| matches!(draft(*id), Some(Draft::Expr(Expr::Local(_))));
        !bound_to.is_empty() && bound_to.iter().all(is_local)
    }

    fn statement(&self, draft: DraftStatement) -> Option<Statement> {
        let known = |id| {
            let term = self.term(id);
            if term.0.is_empty() { None } else { Some(term) }
        };
        Some(match draft {
            DraftStatement::Ready(statement) => statement,
            DraftStatement::Means(spaces, id) => Statement::Means(spaces, self.term(id)),
            DraftStatement::Describes(id) => Statement::Means(Spaces::ALL, known(id)?),
            DraftStatement::Routing(routing) => {
                Statement::Routing(Box::new(routing.map(|id| self.term(id))))
            }
            DraftStatement::Attached { to, rank, term } => Statement::Attached {
                to: known(to)?,
                rank,
                term: known(term)?,
            },
        })
    }

    fn term(&self, draft: ExprId) -> Term {
        let mut copier = Copier::new(self, Some(Cap::DeclarationSize));
        let root = copier.copy(draft, 0);
        copier.exprs.truncate(root.0 as usize);
        Term(copier.exprs)
    }
}
