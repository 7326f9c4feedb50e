//! Turns one file's facts into edges.
//!
//! The result depends only on those facts and on the declarations that are looked up. Nothing
//! that was worked out for one file is kept for the next, so the order of files can't matter.

mod calls;
mod evaluate;
mod generics;
mod inheritance;
mod members;
mod prelude;
mod resolver;
mod value;

use graph::{Confidence, Edge, EdgeKind, Links, Name, NodeId, SymbolKind, UnresolvedCall};

pub(crate) use calls::NULL;
pub(crate) use prelude::{PRELUDE_MODULE, Prelude};
pub(crate) use resolver::{Cache, Question, Resolver, Rules};
pub(crate) use value::{Bindings, Form, Item, NO_FILE, Value, Values, merge};

use crate::declaration::{Key, Slot};
use crate::facts::{Expr, ExprId, Reference, Space};
use crate::{Declared, Facts};

/// An import of a larger namespace gets edges to its first files only.
const MOST_IMPORTED_FILES: usize = 200;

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

/// Links the source file at `path` by the `rules` of its language.
pub(crate) fn link_file(
    declarations: &dyn Declarations,
    cache: &mut Cache,
    rules: &'static dyn Rules,
    path: &Name,
    facts: &Facts,
) -> Linked {
    let mut resolver = Resolver::new(declarations, cache, rules, path);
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
    if let Some(subject) =
        subjects.find(|value| value.is_symbol() && value.item.is_ours() && !value.is_inferred)
    {
        from = subject.item.node();
    }

    let targets = match reference.kind {
        EdgeKind::Imports => {
            from = NodeId::file(path.clone());
            imported_files(resolver, facts, reference.target)
        }
        _ => symbols_meant(resolver, facts, reference, &from),
    };
    if targets.is_empty() && !reference.name.is_empty() {
        links.unresolved.push(UnresolvedCall {
            from: from.clone(),
            line: reference.line,
            name: reference.name.clone(),
        });
    }
    for (to, confidence) in targets {
        if !to.path.starts_with(NO_FILE) && (to != from || reference.kind == EdgeKind::Calls) {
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
    from: &NodeId,
) -> Vec<(NodeId, Confidence)> {
    use SymbolKind::{Field, Module, Property};
    let mut values = resolver.evaluate_own(facts, reference.target, reference.space);
    values.retain(|value| value.is_symbol() && value.item.kind != Module);
    if values.len() > 1 {
        prefer_active(resolver, &mut values, from);
    }
    let is_ambiguous = values.len() > 1;
    match reference.kind {
        // A call of a variable also reaches the function that it holds.
        EdgeKind::Calls => {
            let held = resolver.settle(values.clone()).into_iter();
            let held = held.filter(|value| value.is_symbol() && value.item.kind != Module);
            values = merge(values, held);
            // A call of a local has that local as its callee, as it has for a compiler. The place
            // where the local got the function is a reference.
            if matches!(facts.expr(reference.target), Some(Expr::Local(_))) {
                values.retain(|value| !value.is_function());
            }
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
    let edge_end = |value: Value| {
        let confidence = if is_ambiguous || value.is_inferred {
            Confidence::Inferred
        } else {
            Confidence::Exact
        };
        (value.item.node(), confidence)
    };
    values.into_iter().map(edge_end).collect()
}

/// Of definitions for different platforms, keeps those in the usual build if `from` is in it too.
fn prefer_active(resolver: &mut Resolver<'_>, values: &mut Values, from: &NodeId) {
    let active: Values = values
        .iter()
        .filter(|value| !resolver.is_dormant(&value.item))
        .cloned()
        .collect();
    if active.is_empty() || active.len() == values.len() {
        return;
    }
    let referrer = Item::new(from.path.clone(), from.symbol.clone(), SymbolKind::Function);
    if !resolver.is_dormant(&referrer) {
        *values = active;
    }
}

/// The files that an import leads to.
fn imported_files(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    target: ExprId,
) -> Vec<(NodeId, Confidence)> {
    let paths = if resolver.rules.imports_names() {
        files_of_names(resolver, facts, target)
    } else {
        files_of_modules(resolver, facts, target)
    };
    paths
        .into_iter()
        .map(|path| (NodeId::file(path), Confidence::Exact))
        .collect()
}

/// The files that define what `target` names, or that add to the namespace that it names.
fn files_of_names(resolver: &mut Resolver<'_>, facts: &Facts, target: ExprId) -> Vec<Name> {
    let types = resolver.evaluate_own(facts, target, Space::Type);
    let methods = resolver.evaluate_own(facts, target, Space::Method);
    let mut paths = Vec::new();
    for value in types.into_iter().chain(methods) {
        if value.item.is_namespace() {
            let files = resolver.lookup(Key::of_file(&value.item.path, Slot::Export));
            let first_files = files.iter().take(MOST_IMPORTED_FILES);
            paths.extend(first_files.map(|(path, _)| path.clone()));
        } else {
            paths.push(value.item.path);
        }
    }
    paths
}

/// The files of the longest part of the path `target` that names a module.
fn files_of_modules(resolver: &mut Resolver<'_>, facts: &Facts, mut target: ExprId) -> Vec<Name> {
    loop {
        let paths: Vec<_> = resolver
            .evaluate_own(facts, target, Space::Type)
            .into_iter()
            .filter(|value| value.item.is_module() && !value.item.is_folder())
            .map(|module| module.item.path)
            .collect();
        match facts.expr(target) {
            Some(Expr::Member(base, _) | Expr::Path(base, _)) if paths.is_empty() => target = *base,
            _ => return paths,
        }
    }
}
