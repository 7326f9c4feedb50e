//! Works out the full paths of routes, by following the mounts of their routers upward.

use std::rc::Rc;

use graph::naming::is_test_path;
use graph::routes::{Route, normal_path, split_route};
use graph::{Name, NodeId, SymbolKind};
use rustc_hash::FxHashMap;

use super::resolver::Mounting;
use super::{Item, Resolver, Value, merge};
use crate::caps::Cap;
use crate::declaration::{Declaration, Key, Slot, Statement};
use crate::facts::{Facts, Space, Term};
use crate::paths;
use crate::routing::{MountFacts, RouteFacts, Routing, filing_module, with_tokens};

/// The route that `declaration` is of, if it is of one.
pub(super) fn route_in(declaration: &Declaration) -> Option<&RouteFacts<Term>> {
    match &declaration.0 {
        Statement::Routing(routing) if let Routing::Route(route) = &**routing => Some(route),
        _ => None,
    }
}

fn mount_in(declaration: &Declaration) -> Option<&MountFacts<Term>> {
    match &declaration.0 {
        Statement::Routing(routing) if let Routing::Mount(mount) = &**routing => Some(mount),
        _ => None,
    }
}

/// What tells `router` from others. A variable that is assigned twice is still one.
fn identity(router: &Item) -> NodeId {
    let id = router.id.split('~').next().unwrap_or_default();
    NodeId::new(router.path.clone(), id)
}

fn join(prefix: &str, path: &str) -> String {
    if path.is_empty() {
        return prefix.to_owned();
    }
    format!("{prefix}/{path}")
}

/// A path on its way up from a route to the application.
struct Ascent {
    /// The router that it has reached.
    router: Item,
    /// What follows that router's own prefix.
    path: String,
    /// The routers on the way, which end a circle.
    passed: Vec<NodeId>,
}

impl Resolver<'_> {
    /// The routes of the file being linked.
    pub(super) fn own_routes(&mut self, facts: &Facts) -> Vec<Route> {
        let path = self.path;
        let mut routes = Vec::new();
        for owner in &facts.owners {
            if split_route(&owner.id).is_none() {
                continue;
            }
            let declared = self.lookup(Key::new(path, &owner.id, Slot::Route, ""));
            let Some(route) = declared.first().and_then(|(_, one)| route_in(one)) else {
                continue;
            };
            self.refuel();
            let handler = self.handler_of(path, route).as_ref().map(Item::node);
            for full_path in self.full_paths(path, route).iter() {
                let id = NodeId::new(path.clone(), owner.id.clone());
                let mut found = Route::new(id, &route.method, full_path.clone());
                found.handler.clone_from(&handler);
                routes.push(found);
            }
        }
        routes.sort();
        routes
    }

    fn handler_of(&mut self, path: &Name, route: &RouteFacts<Term>) -> Option<Item> {
        let mut candidates = Vec::new();
        for term in &route.handlers {
            for space in [Space::Value, Space::Method, Space::Type] {
                candidates.extend(self.evaluate_term(path, term, space));
            }
        }
        candidates.retain(|value| value.is_symbol() && value.item.is_ours());
        let definition = candidates.iter().find(|value| !value.is_indirect());
        Some(definition.or(candidates.first())?.item.clone())
    }

    /// The paths at which `route`, of the file at `path`, is served.
    pub(super) fn full_paths(&mut self, path: &Name, route: &RouteFacts<Term>) -> Rc<[String]> {
        let id = NodeId::new(path.clone(), route.id.clone());
        if let Some((known, is_capped)) = self.routers.paths.get(&id) {
            self.caveats.is_capped |= is_capped;
            return Rc::clone(known);
        }
        let was_capped = std::mem::take(&mut self.caveats.is_capped);
        let found: Rc<[String]> = self
            .as_in_file(path, |this| this.ascend(path, route))
            .into();
        let known = (Rc::clone(&found), self.caveats.is_capped);
        self.routers.paths.insert(id, known);
        self.caveats.is_capped |= was_capped;
        found
    }

    fn ascend(&mut self, path: &Name, route: &RouteFacts<Term>) -> Vec<String> {
        let own_path = self.declared_text(path, &route.path);
        let Some(router) = self.router_among(path, &route.router) else {
            return vec![normal_path(&own_path)];
        };
        let mut full_paths = Vec::new();
        let mut pending = vec![Ascent {
            router: router.clone(),
            path: own_path,
            passed: Vec::new(),
        }];
        let mut followed = 0;
        while let Some(ascent) = pending.pop() {
            followed += 1;
            if self.exceeds(Cap::Mounts, followed) {
                break;
            }
            self.go_up(path, ascent, &mut pending, &mut full_paths);
        }
        if full_paths.iter().any(|full_path| full_path.contains('[')) {
            let handler = self.handler_of(path, route);
            let method = handler.as_ref().map_or("", Item::name);
            for full_path in &mut full_paths {
                *full_path = with_tokens(full_path, router.name(), method);
            }
        }
        let mut full_paths: Vec<_> = full_paths.iter().map(|full| normal_path(full)).collect();
        full_paths.sort();
        full_paths.dedup();
        full_paths
    }

    /// Takes `ascent` through each mount of its router. It is finished if there is none.
    fn go_up(
        &mut self,
        route_file: &str,
        mut ascent: Ascent,
        pending: &mut Vec<Ascent>,
        finished: &mut Vec<String>,
    ) {
        ascent.passed.push(identity(&ascent.router));
        let prefixes = self.own_prefixes(&ascent.router);
        let prefixed: Vec<_> = prefixes.iter().map(|own| join(own, &ascent.path)).collect();
        let mut is_mounted = false;
        self.for_each_mounting(&ascent.router, |mounting| {
            let parent = mounting.parent.as_ref();
            let is_circle = parent.is_some_and(|parent| ascent.passed.contains(&identity(parent)));
            if is_circle || !applies(mounting, &ascent.router, route_file) {
                return;
            }
            is_mounted = true;
            let inner_paths = if mounting.replaces_prefix {
                std::slice::from_ref(&ascent.path)
            } else {
                &prefixed
            };
            for inner in inner_paths {
                let path = join(&mounting.prefix, inner);
                match parent {
                    Some(parent) => pending.push(Ascent {
                        router: parent.clone(),
                        path,
                        passed: ascent.passed.clone(),
                    }),
                    None => finished.push(path),
                }
            }
        });
        if !is_mounted {
            finished.extend(prefixed);
        }
    }

    /// The router that the first of `terms` stands for which is known.
    fn router_among(&mut self, path: &Name, terms: &[Term]) -> Option<Item> {
        let (last, others) = terms.split_last()?;
        for term in others {
            // Another kind of value, such as a parameter's type, would join unrelated routers.
            let is_variable = |value: &Value| {
                value.is_symbol()
                    && matches!(value.item.kind, SymbolKind::Variable | SymbolKind::Constant)
            };
            let values = self.evaluate_term(path, term, Space::Value);
            if let Some(variable) = values.into_iter().find(is_variable) {
                return Some(variable.item);
            }
        }
        let values = self.evaluate_term(path, last, Space::Value);
        values.into_iter().next().map(|value| value.item)
    }

    /// What `router` puts before its paths. A controller may inherit that.
    fn own_prefixes(&mut self, router: &Item) -> Vec<String> {
        let mut holders = vec![router.clone()];
        if router.kind == SymbolKind::Class && router.is_ours() {
            let lineage = self.lineage(router);
            holders.extend(lineage.iter().map(|class| class.item.clone()));
        }
        for holder in holders {
            let id = identity(&holder);
            let mut prefixes = Vec::new();
            let declared = self.lookup(Key::new(&id.path, &id.symbol, Slot::Prefix, ""));
            for (path, declaration) in declared.iter() {
                if let Statement::Means(_, term) = &declaration.0 {
                    prefixes.push(self.declared_text(path, term));
                }
            }
            if !prefixes.is_empty() {
                return prefixes;
            }
        }
        vec![String::new()]
    }

    fn for_each_mounting(&mut self, router: &Item, mut visit: impl FnMut(&Mounting)) {
        let family = self.rules.prelude().path;
        let module = paths::without_extension(&router.path).trim_end_matches("/__init__");
        let dotted = module.replace('/', ".");
        let mut filings = vec!["", paths::file_name(module), filing_module(&dotted)];
        filings.dedup();
        let mut tables = vec![self.mountings(Key::of_file(&router.path, Slot::Mount))];
        for filing in filings {
            tables.push(self.mountings(Key::shared(Slot::Mount, family, filing)));
        }
        let id = identity(router);
        for table in &tables {
            table.get(&id).into_iter().flatten().for_each(&mut visit);
        }
    }

    /// The mounts under `key`, by the router that they mount.
    fn mountings(&mut self, key: Key<'_>) -> Rc<FxHashMap<NodeId, Vec<Mounting>>> {
        if let Some(known) = self.routers.mounts.get(&key.hash()) {
            return Rc::clone(known);
        }
        let mut by_child = FxHashMap::<_, Vec<_>>::default();
        for (path, declaration) in self.lookup(key).iter() {
            let Some(mount) = mount_in(declaration) else {
                continue;
            };
            self.as_in_file(path, |this| {
                for child in this.children_of(path, mount) {
                    by_child.entry(child).or_default().push(Mounting {
                        path: path.clone(),
                        parent: this.router_among(path, &mount.router),
                        prefix: this.declared_text(path, &mount.prefix),
                        replaces_prefix: mount.replaces_prefix,
                    });
                }
            });
        }
        let by_child = Rc::new(by_child);
        self.routers.mounts.insert(key.hash(), Rc::clone(&by_child));
        by_child
    }

    fn children_of(&mut self, path: &Name, mount: &MountFacts<Term>) -> Vec<NodeId> {
        let mut values = self.evaluate_term(path, &mount.child, Space::Value);
        if values.is_empty() {
            values = self.evaluate_term(path, &mount.child, Space::Method);
        }
        // A variable may only hand another's router on.
        let mut held = Vec::new();
        for value in values.iter().filter(|value| value.is_indirect()) {
            let contents = self.declared(&value.item, Slot::Holds, "", Space::Value);
            held.extend(contents.into_iter().flatten().filter(Value::is_symbol));
        }
        let children = merge(values, held);
        let mut ids: Vec<_> = children.iter().map(|child| identity(&child.item)).collect();
        ids.sort();
        ids.dedup();
        ids
    }
}

/// Whether a `mounting` of `router` bears on a route in `route_file`.
fn applies(mounting: &Mounting, router: &Item, route_file: &str) -> bool {
    // A test may mount a router anywhere, which doesn't move it in the application.
    if is_test_path(&mounting.path) && !is_test_path(route_file) {
        return false;
    }
    // A global router is that of one application, and a repository may hold several.
    router.is_ours() || route_file.starts_with(paths::folder_of(&mounting.path))
}
