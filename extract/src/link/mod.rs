//! Turns one file's facts into edges.
//!
//! The result depends only on those facts and on the declarations that are looked up. Nothing
//! that was worked out for one file is kept for the next, so the order of files can't matter.

mod evaluate;
mod inheritance;
mod resolver;
mod value;

use std::rc::Rc;

use graph::{Confidence, Edge, EdgeKind, Links, Name, NodeId, SymbolKind, UnresolvedCall};
use rustc_hash::FxHashMap;

pub(crate) use resolver::{Question, Resolver, Rules};
pub(crate) use value::{Form, Item, Value, Values, merge};

use crate::facts::{Expr, ExprId, Reference, Space};
use crate::{Declared, Facts, languages};

/// Declarations kept decoded between files. Past this many the cache starts over.
const CACHED_KEYS: usize = 200_000;

/// Where the linker looks up what files have declared.
pub trait Declarations {
    /// Everything declared under `key`. A file's declarations keep their order.
    fn lookup(&self, key: u64) -> Vec<Declared>;
}

/// What linking one file gave.
#[derive(Debug, Default)]
pub struct Linked {
    /// Its edges and unresolved calls.
    pub links: Links,
    /// Every key of another file that was looked up, found or not. The links hold for as long as
    /// the declarations under these keys do.
    pub lookups: Vec<u64>,
}

/// Links files against one fixed set of declarations. Use one for each thread.
pub struct Linker<'a> {
    declarations: &'a dyn Declarations,
    cache: FxHashMap<u64, Rc<[Declared]>>,
}

impl<'a> Linker<'a> {
    /// A linker that reads `declarations`.
    pub fn new(declarations: &'a dyn Declarations) -> Self {
        Self {
            declarations,
            cache: FxHashMap::default(),
        }
    }

    /// Links the source file at `path`.
    pub fn link(&mut self, path: &Name, facts: &Facts) -> Linked {
        let Some(rules) = languages::rules_for(path) else {
            return Linked::default();
        };
        if self.cache.len() > CACHED_KEYS {
            self.cache.clear();
        }
        let mut resolver = Resolver::new(self.declarations, &mut self.cache, rules, path);
        let mut links = Links::default();
        for reference in &facts.references {
            resolver.refuel();
            link_reference(&mut resolver, path, facts, reference, &mut links);
        }
        links.edges.sort_unstable();
        links.edges.dedup_by(|later, kept| {
            (&later.from, later.line, later.kind, &later.to)
                == (&kept.from, kept.line, kept.kind, &kept.to)
        });
        links.unresolved.sort_unstable();
        links.unresolved.dedup();
        Linked {
            links,
            lookups: resolver.into_lookups(),
        }
    }
}

fn link_reference(
    resolver: &mut Resolver<'_>,
    path: &Name,
    facts: &Facts,
    reference: &Reference,
    links: &mut Links,
) {
    let owner = (reference.owner as usize).checked_sub(1);
    let owner = owner.and_then(|index| facts.owners.get(index));
    let mut from = NodeId::new(path.clone(), owner.cloned().unwrap_or_default());
    let subjects = resolver.evaluate_own(facts, reference.subject, Space::Type);
    let mut subjects = resolver.settle(subjects).into_iter();
    if let Some(subject) = subjects.find(|value| value.is_symbol() && !value.is_inferred) {
        from = subject.item.node();
    }

    let targets = match reference.kind {
        EdgeKind::Imports => {
            from = NodeId::file(path.clone());
            imported_files(resolver, facts, reference.target)
        }
        _ => symbols_meant(resolver, facts, reference),
    };
    if targets.is_empty() && !reference.name.is_empty() {
        links.unresolved.push(UnresolvedCall {
            from: from.clone(),
            line: reference.line,
            name: reference.name.clone(),
        });
    }
    for (to, confidence) in targets {
        if to != from || reference.kind == EdgeKind::Calls {
            links.edges.push(Edge {
                from: from.clone(),
                path: path.clone(),
                line: reference.line,
                kind: reference.kind,
                to,
                confidence,
            });
        }
    }
}

fn symbols_meant(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> Vec<(NodeId, Confidence)> {
    use SymbolKind::{Field, Module, Property};
    let mut values = resolver.evaluate_own(facts, reference.target, reference.space);
    values.retain(|value| value.is_symbol() && value.item.kind != Module);
    let is_ambiguous = values.len() > 1;
    match reference.kind {
        // A call of a variable also reaches the function that it holds.
        EdgeKind::Calls => {
            let held = resolver.settle(values.clone()).into_iter();
            let held = held.filter(|value| value.is_symbol() && value.item.kind != Module);
            values = merge(values, held);
        }
        EdgeKind::Extends | EdgeKind::Implements => {
            let types = resolver.settle(values.clone());
            if types.iter().any(Value::is_symbol) {
                values = types.into_iter().filter(Value::is_symbol).collect();
            }
        }
        EdgeKind::Overrides => values.retain(|value| {
            value.item.kind.is_function() || matches!(value.item.kind, Property | Field)
        }),
        EdgeKind::Imports | EdgeKind::References => {}
    }
    let edge_end = |value: Value| match is_ambiguous || value.is_inferred {
        true => (value.item.node(), Confidence::Inferred),
        false => (value.item.node(), Confidence::Exact),
    };
    values.into_iter().map(edge_end).collect()
}

/// The files of the longest part of an imported path that names a module.
fn imported_files(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    mut target: ExprId,
) -> Vec<(NodeId, Confidence)> {
    loop {
        let values = resolver
            .evaluate_own(facts, target, Space::Type)
            .into_iter();
        let modules = values.filter(|value| value.item.is_module() && !value.item.is_folder());
        let files: Vec<_> = modules
            .map(|module| (NodeId::file(module.item.path), Confidence::Exact))
            .collect();
        match target.index().and_then(|index| facts.exprs.get(index)) {
            Some(Expr::Member(base, _) | Expr::Path(base, _)) if files.is_empty() => target = *base,
            _ => return files,
        }
    }
}
