//! Turns what was found in a file into symbols, references and declarations.

use std::ops::RangeInclusive;

use graph::routes::normal_path;
use graph::{EdgeKind, Name, SymbolKind};
use rustc_hash::FxHashMap;

use super::values::{Base, Included};
use super::{FoundMount, FoundRoute, Reader};
use crate::builder::{Definition, Owner};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Space, Usage};
use crate::routing::{MountFacts, RouteFacts, Routing, filing_name, filing_segment};

/// Lines, the symbol that holds them, and the route that takes over its references there.
type Transfer = (RangeInclusive<u32>, Owner, Owner);

impl<'t> Reader<'t, '_> {
    pub(super) fn finish(mut self) {
        for position in 0..self.routers.len() {
            self.declare_router(position);
        }
        for mount in std::mem::take(&mut self.mounts) {
            self.declare_mount(mount);
        }
        if self.routes.is_empty() {
            return;
        }
        let mut transfers = Vec::new();
        let mut uses = Vec::new();
        let mut routes_by_closure = FxHashMap::default();
        for route in std::mem::take(&mut self.routes) {
            let (owner, symbol) = self.declare_route(&route);
            let line = route.span.0.line();
            for called in route.handler.candidates.iter().chain(&route.handler.called) {
                uses.push((owner, EdgeKind::Calls, *called, line));
            }
            if let Some(name) = &route.handler.name_in_string
                && let Some(handler) = route.handler.candidates.first()
            {
                self.out
                    .call_from(owner, Usage::Written, *handler, name, line);
            }
            let Some(closure) = route.handler.closures.first() else {
                continue;
            };
            // One call may make several routes, and only the first can own their closure.
            let first = *routes_by_closure.entry(closure.range()).or_insert(symbol);
            if first != symbol {
                uses.push((owner, EdgeKind::Calls, first, line));
            } else if let Some(transfer) = self.transfer_of(&route, owner) {
                // Whatever runs the code around a closure may come to run the closure.
                uses.push((transfer.1, EdgeKind::References, symbol, line));
                transfers.push(transfer);
            }
        }
        self.out.transfer_references(transfers);
        for (owner, kind, target, line) in uses {
            for space in [Space::Value, Space::Method] {
                self.out.refer_again(owner, kind, target, space, line);
            }
        }
        self.out.sort_symbols();
    }

    /// What the own router at `position` is declared under, and the expression for that.
    fn own_router(&mut self, position: usize) -> (Name, ExprId) {
        let router = &self.routers[position];
        if router.is_variable {
            let variable = router.holder;
            return (self.id_of(variable), self.symbol_expr(variable));
        }
        let id = Name::from(format!("<router {position}>"));
        (id.clone(), self.out.expr(Expr::Object(id)))
    }

    fn declare_router(&mut self, position: usize) {
        let (id, router) = self.own_router(position);
        let prefix = self.routers[position].prefix.clone();
        if !prefix.0.is_empty() {
            let prefix = self.text_expr(&prefix);
            self.out.describe(&id, Slot::Prefix, "", prefix);
        }
        let own = &self.routers[position];
        if own.is_variable || own.is_mounted {
            return;
        }
        // Others mount the function that makes it.
        let mount = MountFacts {
            router: vec![self.symbol_expr(own.holder)],
            prefix: self.out.expr(Expr::Text(Vec::new())),
            child: router,
            replaces_prefix: false,
        };
        let path = self.out.path.clone();
        self.out
            .declare_routing(Key::of_file(&path, Slot::Mount), Routing::Mount(mount));
    }

    fn routers_of(&mut self, base: &Base) -> Vec<ExprId> {
        match base {
            Base::Own(position) => vec![self.own_router(*position).1],
            Base::Other(candidates) => candidates.clone(),
        }
    }

    fn declare_mount(&mut self, mount: FoundMount<'t>) {
        let path = self.out.path.clone();
        let (child, key) = match &mount.child {
            Included::Own(position) => (
                self.own_router(*position).1,
                Key::of_file(&path, Slot::Mount),
            ),
            Included::Other(child, filing) => {
                (*child, Key::shared(Slot::Mount, self.family, filing))
            }
            Included::Inline => return,
        };
        if child == ExprId::UNKNOWN {
            return;
        }
        let mount = MountFacts {
            router: self.routers_of(&mount.base),
            prefix: self.text_expr(&mount.prefix),
            child,
            replaces_prefix: mount.replaces_prefix,
        };
        self.out.declare_routing(key, Routing::Mount(mount));
    }

    /// Adds the symbol of `route`, and returns it as an owner and as an expression.
    fn declare_route(&mut self, route: &FoundRoute<'t>) -> (Owner, ExprId) {
        let own_path = route.path.shown();
        let separator = if own_path.is_empty() { "" } else { "/" };
        let shown = normal_path(&format!("{}{separator}{own_path}", route.shown_prefix));
        let name = format!("{} {shown}", route.method);
        let (first, last) = route.span;
        let outer = self.out.symbols.set_owner(Owner::default());
        let symbol = self.out.define(Definition {
            name: &name,
            bytes: Some(first.range().start..last.range().end),
            start_line: first.line(),
            end_line: last.end_line(),
            ..Definition::new(first, SymbolKind::Function, last, name.clone())
        });
        self.out.symbols.set_owner(outer);

        let facts = Routing::Route(RouteFacts {
            id: symbol.id.clone(),
            method: route.method.into(),
            router: self.routers_of(&route.base),
            path: self.text_expr(&route.path),
            handlers: route.handler.candidates.clone(),
        });
        let path = self.out.path.clone();
        let filing = filing_segment(&normal_path(&own_path));
        self.out
            .declare_routing(Key::new(&path, &symbol.id, Slot::Route, ""), facts.clone());
        self.out
            .declare_routing(Key::shared(Slot::Route, "", &filing), facts);
        if !route.name.is_empty() {
            let name = format!("{}{}", route.name_prefix, route.name);
            let key = Key::shared(Slot::RouteName, self.family, filing_name(&name));
            let names = vec![symbol.id.clone(), name.as_str().into()];
            self.out.state(key, Statement::Names(names));
        }
        (symbol.owner, symbol.expr)
    }

    /// The lines of the closures in `route`, whose calls are the route's own.
    fn transfer_of(&self, route: &FoundRoute<'t>, owner: Owner) -> Option<Transfer> {
        let closures = &route.handler.closures;
        let first = closures.iter().map(|closure| closure.line()).min()?;
        let last = closures.iter().map(|closure| closure.end_line()).max()?;
        Some((first..=last, self.owner_of(route.span.0), owner))
    }
}
