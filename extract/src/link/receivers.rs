//! The class that an inherited method is used on, which says what overrides can run in its place.

use graph::{EdgeKind, InheritedUse, NodeId, SymbolKind};
use rustc_hash::FxHashSet;

use super::targets::Target;
use super::{Form, Item, Resolver, Value, Values};
use crate::facts::{Expr, ExprId, Facts, Reference, Space};

/// The uses of methods in one file.
#[derive(Default)]
pub(super) struct Receivers {
    inherited: Vec<InheritedUse>,
    /// The line and the method of each use that any override may answer.
    open: FxHashSet<(u32, NodeId)>,
}

impl Receivers {
    /// Notes what `reference`, which leads to `targets`, is used on.
    pub fn note(
        &mut self,
        resolver: &mut Resolver<'_>,
        facts: &Facts,
        reference: &Reference,
        targets: &[Target],
    ) {
        let is_method = |item: &&Item| {
            matches!(item.kind, SymbolKind::Method | SymbolKind::Property) && item.is_ours()
        };
        let mut methods = targets
            .iter()
            .map(|target| &target.item)
            .filter(is_method)
            .peekable();
        if reference.kind == EdgeKind::Overrides || methods.peek().is_none() {
            return;
        }
        let receivers = receivers_of(resolver, facts, reference.target, reference.space);
        for method in methods {
            let inherits = |receiver: &Value| {
                receiver.form != Form::Super
                    && is_class(resolver, &receiver.item)
                    && method.id.rsplit('.').nth(1) != Some(receiver.item.name())
            };
            if receivers.is_empty() || !receivers.iter().all(inherits) {
                self.open.insert((reference.line, method.node()));
                continue;
            }
            for receiver in &receivers {
                let class = receiver.item.node();
                self.inherited
                    .push(InheritedUse::new(reference.line, method.node(), class));
            }
        }
    }

    pub fn into_inherited_uses(self) -> Vec<InheritedUse> {
        let mut uses = self.inherited;
        uses.retain(|used| !self.open.contains(&(used.line, used.method.clone())));
        uses.sort_unstable();
        uses.dedup();
        uses
    }
}

/// Whether the values of `item` are all of classes that name it as a base. Those of an interface
/// need not be, and only where there are overloads can a struct have heirs.
fn is_class(resolver: &Resolver<'_>, item: &Item) -> bool {
    let has_overloads = resolver.rules.call_space() == Space::Method;
    let kind = item.kind;
    item.is_ours() && (kind == SymbolKind::Class || kind == SymbolKind::Struct && has_overloads)
}

/// The values of which the expression `id` is a member. It is empty if that is not known.
fn receivers_of(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    mut id: ExprId,
    mut space: Space,
) -> Values {
    // An operand comes before its expression, so this ends.
    let bases = loop {
        match facts.expr(id) {
            Some(Expr::Overload(callee, _)) => {
                id = *callee;
                space = resolver.rules.call_space();
            }
            Some(Expr::Applied(generic, _)) => id = *generic,
            Some(Expr::First(options)) => {
                let means_something =
                    |option: &&ExprId| !resolver.evaluate_own(facts, **option, space).is_empty();
                let first = options.iter().find(means_something);
                id = first.copied().unwrap_or(ExprId::UNKNOWN);
            }
            Some(Expr::Member(base, _)) => break resolver.evaluate_own(facts, *base, Space::Value),
            Some(Expr::Path(base, _) | Expr::Glob(base, _)) => {
                break resolver.evaluate_own(facts, *base, Space::Type);
            }
            _ => return Vec::new(),
        }
    };
    resolver.settle(bases)
}
