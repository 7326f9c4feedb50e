//! Calls that the language makes by itself to get from a value to one of its members.

use graph::{Confidence, Edge, EdgeKind, NodeId};

use super::Resolver;
use crate::facts::{Expr, Facts, Reference, Space, Usage};

/// The calls that are made on the way to the member that `reference` names.
pub(super) fn edges(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
) -> Vec<Edge> {
    let rules = resolver.rules;
    if !rules.has_coercions() || reference.usage != Usage::Written {
        return Vec::new();
    }
    let Some(Expr::Member(base, name)) = facts.expr(reference.target) else {
        return Vec::new();
    };
    resolver.refuel();
    let bases = resolver.evaluate_own(facts, *base, Space::Value);
    let mut edges = Vec::new();
    for base in resolver.settle(bases) {
        for method in rules.coercions(resolver, &base, name) {
            edges.push(Edge {
                from: NodeId::new(resolver.path.clone(), facts.owner_id(reference.owner)),
                path: resolver.path.clone(),
                line: reference.line,
                kind: EdgeKind::Calls,
                to: method.item.node(),
                confidence: Confidence::Inferred,
            });
        }
    }
    edges
}
