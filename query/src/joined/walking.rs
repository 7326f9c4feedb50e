//! The joined graph, as a walk reads it.

use std::collections::BTreeSet;

use graph::routes::split_route;
use graph::{Edge, EdgeKind, InheritedUse, Name, NodeId, Symbol, UnresolvedUse};

use super::member::Member;
use super::{Joined, shapes};
use crate::code::{Reached, Searched, Walk, Walkable};
use crate::failure::Result;

fn is_route(node: &NodeId) -> bool {
    split_route(&node.symbol).is_some()
}

impl Walkable for Joined<'_> {
    fn edges_into(&self, targets: &[NodeId], kinds: &[EdgeKind]) -> graph::Result<Vec<Edge>> {
        let mut edges = Vec::new();
        for (position, own) in self.by_member(targets) {
            let member = &self.members[position];
            let within = member.code.graph.edges_into(&own, kinds)?;
            edges.extend(within.iter().map(|edge| member.edge(edge)));

            let mut arriving = Vec::new();
            for user in self.users_of(position)? {
                arriving.push(&self.imports(user)?.ties);
            }
            if kinds.iter().copied().any(shapes::can_give) && member.has_shape_among(&own)? {
                for relative in self.packages()?.relatives_of(position)? {
                    arriving.push(self.shapes(relative)?);
                }
            }
            if own.iter().any(is_route) {
                for user in (0..self.members.len()).filter(|user| *user != position) {
                    arriving.push(self.requests(user)?);
                }
            }
            for target in BTreeSet::from_iter(member.nodes(&own)) {
                let ties = arriving.iter().flat_map(|ties| ties.ending_at(&target));
                edges.extend(ties.filter(|edge| kinds.contains(&edge.kind)).cloned());
            }
        }
        Ok(edges)
    }

    fn edges_from(&self, sources: &[NodeId], kind: EdgeKind) -> graph::Result<Vec<Edge>> {
        let mut edges = Vec::new();
        for (position, own) in self.by_member(sources) {
            let member = &self.members[position];
            let within = member.code.graph.edges_from(&own, kind)?;
            edges.extend(within.iter().map(|edge| member.edge(edge)));
            // Only a member overrides anything, so most walks need not ask for their providers.
            let is_member = |node: &NodeId| node.symbol.contains('.');
            if kind == EdgeKind::Overrides && !own.iter().any(is_member) {
                continue;
            }
            let starts = BTreeSet::from_iter(member.nodes(&own));
            let mut ties = Vec::from_iter(&self.imports(position)?.ties.0);
            if shapes::can_give(kind) {
                ties.extend(&self.shapes(position)?.0);
            }
            let is_leaving = |edge: &&Edge| edge.kind == kind && starts.contains(&edge.from);
            let leaving = ties.into_iter().filter(is_leaving);
            edges.extend(leaving.cloned());
        }
        Ok(edges)
    }

    fn symbols(&self, ids: &[NodeId]) -> graph::Result<Vec<Symbol>> {
        let mut symbols = Vec::new();
        for (position, own) in self.by_member(ids) {
            let member = &self.members[position];
            let found = member.code.view.nearest().symbols(&own)?;
            symbols.extend(found.into_iter().map(|symbol| member.symbol(symbol)));
        }
        Ok(symbols)
    }

    fn symbols_named(&self, names: &[Name]) -> graph::Result<Vec<Symbol>> {
        let mut symbols = Vec::new();
        for member in &self.members {
            let found = member.code.view.nearest().symbols_named(names)?;
            symbols.extend(found.into_iter().map(|symbol| member.symbol(symbol)));
        }
        Ok(symbols)
    }

    fn source(&self, path: &str) -> graph::Result<Option<String>> {
        match self.locate(path) {
            Some((position, path)) => self.members[position].code.view.nearest().source(path),
            None => Ok(None),
        }
    }

    fn inherited_uses(&self, path: &str) -> graph::Result<Vec<InheritedUse>> {
        let Some((position, path)) = self.locate(path) else {
            return Ok(Vec::new());
        };
        let member = &self.members[position];
        let mut uses = member.code.view.nearest().inherited_uses(path)?;
        // An edge into another repository can have been met only if these are known.
        let imports = self.imports[position].get();
        if let Some(file) = imports.and_then(|imports| imports.files.get(path)) {
            uses.extend_from_slice(&file.inherited_uses);
        }
        for used in &mut uses {
            used.method = member.node(&used.method);
            used.class = member.node(&used.class);
        }
        uses.sort_unstable();
        Ok(uses)
    }
}

impl Searched for Joined<'_> {
    fn walk(&self, walk: &Walk<'_>, start: Vec<NodeId>) -> graph::Result<Vec<Reached>> {
        walk.from(self, self, start)
    }

    fn definitions(&self, ids: &[NodeId]) -> graph::Result<Vec<Symbol>> {
        self.symbols(ids)
    }

    fn count_files_with_unresolved(&self, node: &NodeId) -> graph::Result<Option<usize>> {
        let mut sum = 0;
        for member in self.with_users(node)? {
            match member.code.count_files_with_unresolved(node)? {
                Some(count) => sum += count,
                None => return Ok(None),
            }
        }
        Ok(Some(sum))
    }

    fn likely_uses(&self, symbol: &Symbol) -> Result<Vec<UnresolvedUse>> {
        let mut uses = Vec::new();
        for member in self.with_users(&symbol.id)? {
            for mut used in member.code.likely_uses(symbol)? {
                used.from = member.node(&used.from);
                uses.push(used);
            }
        }
        Ok(uses)
    }
}

impl<'a> Joined<'a> {
    /// The repository of `node`, and those that may use it. Their tied uses are settled.
    fn with_users(&self, node: &NodeId) -> graph::Result<Vec<&Member<'a>>> {
        let Some((position, _)) = self.locate(&node.path) else {
            return Ok(Vec::new());
        };
        let mut members = vec![&self.members[position]];
        for user in self.users_of(position)? {
            self.imports(user)?;
            members.push(&self.members[user]);
        }
        Ok(members)
    }
}
