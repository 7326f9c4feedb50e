//! Ties the requests that fit no route of their own repository to the routes of others.

use std::collections::BTreeMap;

use graph::naming::is_test_path;
use graph::routes::{ANY_METHOD, Route, UNTIED_REQUEST, fit, methods_fit, split_route};
use graph::{CodeGraph, Confidence, Edge, EdgeKind, Origin};

use super::member::Member;

/// The routes that other repositories can request, with qualified ids.
pub(super) fn public_routes(member: &Member<'_>) -> graph::Result<Vec<Route>> {
    if !member.summary()?.has_routes {
        return Ok(Vec::new());
    }
    let Some(store) = member.store() else {
        return Ok(Vec::new());
    };
    let mut routes = store.routes()?;
    routes.retain(|route| !is_test_path(&route.id.path));
    for route in &mut routes {
        route.id = member.node(&route.id);
    }
    Ok(routes)
}

/// An edge from each request of `user` to those of `routes` that it fits best.
pub(super) fn ties_of(user: &Member<'_>, routes: &[&Route]) -> graph::Result<Vec<Edge>> {
    let Some(store) = user.store() else {
        return Ok(Vec::new());
    };
    let is_server = user.summary()?.has_routes;
    let mut best_by_url = BTreeMap::new();
    let mut edges = Vec::new();
    for request in store.unresolved_uses_named(UNTIED_REQUEST)? {
        let Origin::Url(written) = request.origin else {
            continue;
        };
        // A server's tests mostly ask the server itself, so it takes more to tie them elsewhere.
        let must_be_whole = is_server && is_test_path(&request.from.path);
        let best = best_by_url
            .entry((written, must_be_whole))
            .or_insert_with_key(|(written, _)| best_routes(written, routes, must_be_whole));
        for route in best {
            edges.push(Edge {
                from: request.from.clone(),
                path: request.from.path.clone(),
                line: request.line,
                kind: EdgeKind::Calls,
                to: route.id.clone(),
                confidence: Confidence::Inferred,
            });
        }
    }
    edges.sort_unstable();
    edges.dedup();
    Ok(edges)
}

/// Those of `routes` that a request such as `GET /users/{?}` fits best.
/// If it `must_be_whole`, no base URL is assumed before it.
fn best_routes<'r>(request: &str, routes: &[&'r Route], must_be_whole: bool) -> Vec<&'r Route> {
    let Some((method, url)) = split_route(request) else {
        return Vec::new();
    };
    let mut ranked = Vec::new();
    for route in routes {
        // Nearly every server has a route for `/`, so only a word that both spell says anything.
        if methods_fit(&route.method, method)
            && let Some(fit) = fit(&route.path, url)
            && fit.literals > 0
            && (fit.is_whole || !must_be_whole)
        {
            let names_its_method = route.method != ANY_METHOD;
            let rank = (
                !fit.is_catch_all,
                fit.is_whole,
                fit.literals,
                names_its_method,
            );
            ranked.push((rank, *route));
        }
    }
    let best = ranked.iter().map(|(rank, _)| *rank).max();
    ranked.retain(|(rank, _)| Some(*rank) == best);
    ranked.into_iter().map(|(_, route)| route).collect()
}
