//! Routes by the way a user names them, and the requests that may be meant for them.

use std::collections::BTreeSet;
use std::rc::Rc;

use graph::routes::{
    ANY_METHOD, Route, UNTIED_REQUEST, fit, is_literal, may_fit, methods_fit, normal_path,
    path_segments, split_route,
};
use graph::{NodeId, Origin, Symbol, UnresolvedUse};

use super::Reader;
use crate::failure::Result;

/// Whether two paths differ at most in the names of their parameters, and in a last slash.
fn is_same_pattern(left: &str, right: &str) -> bool {
    let left = path_segments(left);
    let right = path_segments(right);
    let is_alike = |(left, right): (&&str, &&str)| {
        left == right || (left.starts_with('{') && right.starts_with('{'))
    };
    left.len() == right.len() && left.iter().zip(&right).all(is_alike)
}

/// How well `path` names `route`: by its full path, by that of its symbol, or as one of its URLs.
fn closeness(route: &Route, path: &str) -> Option<(bool, bool, bool, usize)> {
    let symbol_name = route.id.symbol.split('~').next().unwrap_or_default();
    let is_full_path = is_same_pattern(&route.path, path);
    let is_own_path = split_route(symbol_name).is_some_and(|(_, own)| is_same_pattern(own, path));
    let url_fit = fit(&route.path, path);
    if !is_full_path && !is_own_path && url_fit.is_none() {
        return None;
    }
    let is_whole = url_fit.is_some_and(|fit| fit.is_whole && !fit.is_catch_all);
    let literals = url_fit.map_or(0, |fit| fit.literals);
    Some((is_full_path, is_own_path, is_whole, literals))
}

/// The longest run of literal segments in the route `name`. A page that links to it has that.
pub(super) fn literal_run(name: &str) -> Option<String> {
    let (_, path) = split_route(name)?;
    let segments = path_segments(path);
    let runs = segments.split(|segment| !is_literal(segment));
    let longest = runs.map(|run| run.join("/")).max_by_key(String::len)?;
    (!longest.is_empty()).then_some(longest)
}

impl Reader<'_> {
    /// Every route, sorted by path and method.
    pub fn routes(&self) -> Result<Rc<[Route]>> {
        if let Some(known) = self.routes.get() {
            return Ok(Rc::clone(known));
        }
        let mut routes = self.view.nearest().routes()?;
        routes.sort();
        Ok(Rc::clone(self.routes.get_or_init(|| routes.into())))
    }

    /// The routes that `text` means. `None` unless it reads like `GET /users/{id}`.
    pub(super) fn routes_named(&self, text: &str) -> Result<Option<Vec<Symbol>>> {
        let Some((method, path)) = text.split_once(' ') else {
            return Ok(None);
        };
        let name = format!("{} {}", method.to_ascii_uppercase(), path.trim());
        let Some((method, path)) = split_route(&name) else {
            return Ok(None);
        };
        let path = normal_path(path);
        let mut ranked = Vec::new();
        for route in self.routes()?.iter() {
            if methods_fit(&route.method, method)
                && let Some(closeness) = closeness(route, &path)
            {
                let is_same_method = route.method == method || method == ANY_METHOD;
                ranked.push(((closeness, is_same_method), route.id.clone()));
            }
        }
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        ranked.retain(|(rank, _)| Some(*rank) == best);
        let ids: Vec<_> = ranked.into_iter().map(|(_, id)| id).collect();
        Ok(Some(self.graph.symbols(&ids)?))
    }

    /// The requests that are tied to no route, and may be meant for a route among `nodes`.
    pub fn untied_requests<'n>(
        &self,
        nodes: impl IntoIterator<Item = &'n NodeId>,
    ) -> Result<Vec<UnresolvedUse>> {
        let is_route = |node: &&NodeId| split_route(&node.symbol).is_some();
        let ids: BTreeSet<_> = nodes.into_iter().filter(is_route).collect();
        if ids.is_empty() {
            return Ok(Vec::new());
        }
        let mut routes = self.routes()?.to_vec();
        routes.retain(|route| ids.contains(&route.id));
        self.requests_that_may_fit(UNTIED_REQUEST, &routes)
    }

    /// The requests that are unresolved under `name`, and may be meant for one of `routes`.
    pub fn requests_that_may_fit(
        &self,
        name: &str,
        routes: &[Route],
    ) -> Result<Vec<UnresolvedUse>> {
        let mut requests = self.unresolved_named(&name.into())?.to_vec();
        requests.retain(|request| {
            let (Origin::Url(written) | Origin::OutboundUrl(written)) = &request.origin else {
                return false;
            };
            let Some((method, url)) = split_route(written) else {
                return false;
            };
            let mut routes = routes.iter();
            routes.any(|route| methods_fit(&route.method, method) && may_fit(&route.path, url))
        });
        Ok(requests)
    }
}
