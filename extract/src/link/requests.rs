//! Ties a request to the routes that its URL fits best.

use std::collections::BTreeSet;

use graph::naming::is_test_path;
use graph::routes::{
    ANY_METHOD, Fit, UNKNOWN_PART, fit, is_literal, methods_fit, normal_path, path_segments,
};
use graph::{Name, Origin, SymbolKind};

use super::routes::route_in;
use super::{Item, Resolver, Value, Values};
use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Facts};
use crate::paths;
use crate::routing::filing_name;

/// Hosts with a dot in their names that are the developer's own all the same.
const OWN_HOSTS: [&str; 6] = [
    "127.0.0.1",
    "0.0.0.0",
    "example.com",
    ".local",
    ".localhost",
    ".test",
];

/// The path of `url` in its normal form. `None` if it leads to another's server.
fn path_of(url: &str) -> Option<String> {
    let mut rest = url.split('#').next().unwrap_or_default();
    if let Some((_, after_scheme)) = rest.split_once("://")
        && !rest.starts_with('/')
    {
        let (authority, path) = after_scheme.split_once('/').unwrap_or((after_scheme, ""));
        let host = authority.split(':').next().unwrap_or_default();
        if host.contains('.') && !OWN_HOSTS.iter().any(|own| host.ends_with(own)) {
            return None;
        }
        rest = path;
    }
    let normal = normal_path(rest);
    let mut path = without_query(&normal);
    // What is put straight after a word is mostly a query.
    if let Some(before) = path.strip_suffix(UNKNOWN_PART)
        && before.ends_with(char::is_alphanumeric)
    {
        path = before;
    }
    let mut segments = path_segments(path);
    // What a URL starts with, and is unknown, is the address of the server.
    if rest.starts_with('{')
        && let Some((_, after_base)) = segments.first().and_then(|first| first.rsplit_once('}'))
    {
        if !after_base.is_empty() {
            segments[0] = after_base;
        } else if path.matches('/').count() > 1 {
            segments.remove(0);
        }
    }
    Some(format!("/{}", segments.join("/")))
}

fn with_base(base: &str, url: &str) -> String {
    if base.is_empty() || base == UNKNOWN_PART || url.contains("://") {
        return url.to_owned();
    }
    format!("{base}/{url}")
}

fn without_query(path: &str) -> &str {
    let mut marks = path.match_indices('?').map(|(position, _)| position);
    let start = marks.find(|position| !path[*position..].starts_with("?}"));
    &path[..start.unwrap_or(path.len())]
}

/// Whether a request in the file at `from` can go to a route in the file at `to`.
fn is_in_sight(from: &str, to: &str) -> bool {
    // The routes in test code belong to the tests beside them.
    !is_test_path(to) || (is_test_path(from) && from.starts_with(paths::folder_of(to)))
}

/// The best fit sorts last. Each field counts only where those before it are equal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    is_specific: bool,
    has_literals: bool,
    is_whole: bool,
    is_same_file: bool,
    closeness: usize,
    literals: usize,
    names_its_method: bool,
}

impl Rank {
    fn of(fit: Fit, method: &str, from: &str, to: &str) -> Self {
        Self {
            is_specific: !fit.is_catch_all,
            has_literals: fit.literals > 0,
            is_whole: fit.is_whole,
            is_same_file: from == to,
            closeness: paths::closeness(from, to),
            literals: fit.literals,
            names_its_method: method != ANY_METHOD,
        }
    }
}

impl Resolver<'_> {
    /// The routes that a request with `method` for `url` goes to, from a client with this `base`.
    pub(super) fn requested_routes(&mut self, method: &str, base: &str, url: &str) -> Values {
        let Some(path) = path_of(&with_base(base, url)) else {
            return Vec::new();
        };
        let mut readings = vec![path.clone()];
        // Rails takes the format from an extension.
        readings.extend(path.strip_suffix(".json").map(str::to_owned));
        // A proxy may take the base off again.
        readings.extend(path_of(url).filter(|alone| *alone != path));
        for reading in readings {
            let routes = self.routes_at(method, &reading);
            if !routes.is_empty() {
                return routes;
            }
        }
        Vec::new()
    }

    fn routes_at(&mut self, method: &str, url: &str) -> Values {
        let segments = path_segments(url);
        let mut filings = BTreeSet::new();
        for literal in segments.iter().filter(|segment| is_literal(segment)) {
            filings.insert(literal.to_ascii_lowercase());
        }
        if filings.is_empty() && !segments.is_empty() {
            return Vec::new();
        }
        filings.insert(String::new());
        let mut ranked = Vec::new();
        for filing in filings {
            let candidates = self.lookup(Key::shared(Slot::Route, "", &filing));
            if self.exceeds(Cap::Routes, candidates.len()) {
                continue;
            }
            for (path, declaration) in candidates.iter() {
                if let Some(route) = route_in(declaration)
                    && methods_fit(&route.method, method)
                    && is_in_sight(self.path, path)
                {
                    let full_paths = self.full_paths(path, route);
                    let fits = full_paths.iter().filter_map(|full| fit(full, url));
                    let ranks = fits.map(|fit| Rank::of(fit, &route.method, self.path, path));
                    ranked.extend(ranks.max().map(|rank| (rank, route_item(path, &route.id))));
                }
            }
        }
        self.best_routes(ranked)
    }

    /// The routes that are called `name`, which may start with a namespace or a blueprint.
    pub(super) fn named_routes(&mut self, name: &str) -> Values {
        // An action of a view set knows only the end of its name, from a hyphen on.
        let ends = name
            .match_indices('-')
            .map(|(position, _)| &name[position..]);
        let mut routes = std::iter::once(name)
            .chain(ends)
            .map(|name| self.routes_called(name));
        routes.find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn routes_called(&mut self, name: &str) -> Values {
        let family = self.rules.prelude().path;
        let last_part = filing_name(name);
        let qualifier =
            filing_name(name[..name.len() - last_part.len()].trim_end_matches([':', '.']));
        let candidates = self.lookup(Key::shared(Slot::RouteName, family, last_part));
        if self.exceeds(Cap::Routes, candidates.len()) {
            return Vec::new();
        }
        let mut ranked = Vec::new();
        for (path, declaration) in candidates.iter() {
            let Statement::Names(names) = &declaration.0 else {
                continue;
            };
            let [id, own_name] = &names[..] else {
                continue;
            };
            let is_same_name = own_name == name;
            // A namespace or a blueprint is mostly named after its folder or its file.
            let is_in_namespace = !qualifier.is_empty() && path.contains(qualifier);
            let may_be_meant = is_same_name || own_name == last_part;
            if may_be_meant && is_in_sight(self.path, path) {
                let closeness = paths::closeness(self.path, path);
                let rank = (is_same_name, is_in_namespace, path == self.path, closeness);
                ranked.push((rank, route_item(path, id)));
            }
        }
        self.best_routes(ranked)
    }

    fn best_routes<R: Ord + Copy>(&mut self, mut ranked: Vec<(R, Item)>) -> Values {
        let best = ranked.iter().map(|(rank, _)| *rank).max();
        ranked.retain(|(rank, _)| Some(*rank) == best);
        if self.exceeds(Cap::Namesakes, ranked.len()) {
            return Vec::new();
        }
        let value = |(_, item)| Value::from(item).inferred_if(true);
        ranked.into_iter().map(value).collect()
    }

    /// What is known of the `request` that is tied to no route.
    pub(super) fn origin_of_request(&mut self, facts: &Facts, request: ExprId) -> Option<Origin> {
        let Some(Expr::Request { method, base, url }) = facts.expr(request) else {
            return None;
        };
        let base = self.own_text(facts, *base);
        let url = with_base(&base, &self.own_text(facts, *url));
        if let Some(path) = path_of(&url) {
            return Some(Origin::Url(format!("{method} {path}").into()));
        }
        let (_, after_scheme) = url.split_once("://")?;
        let path = path_of(&after_scheme[after_scheme.find('/')?..])?;
        Some(Origin::OutboundUrl(format!("{method} {path}").into()))
    }
}

fn route_item(path: &Name, id: &Name) -> Item {
    Item::new(path.clone(), id.clone(), SymbolKind::Function)
}

#[cfg(test)]
mod tests {
    use super::path_of;

    #[test]
    fn a_url_is_cut_down_to_its_path() {
        for (url, path) in [
            ("http://localhost:8000/users/?page={?}#top", "/users"),
            ("http://{?}/users/{id}", "/users/{id}"),
            ("{?}/users{?}", "/users"),
            ("{?}api/users", "/api/users"),
            ("{?}", "/{?}"),
            ("/login?next=http://other.org/", "/login"),
        ] {
            assert_eq!(path_of(url).as_deref(), Some(path), "{url}");
        }
        assert_eq!(path_of("https://api.other.org/users"), None);
    }
}
