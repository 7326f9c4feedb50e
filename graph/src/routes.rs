//! HTTP routes: one spelling for their paths, and which URLs fit them.

use serde::{Deserialize, Serialize};

use crate::{Name, NodeId};

/// The method of a route that takes all, or of a request whose method is unknown.
pub const ANY_METHOD: &str = "ANY";
/// Stands for a part of a path or URL that could not be worked out.
pub const UNKNOWN_PART: &str = "{?}";
/// The name under which a request that is tied to no route is an unresolved use.
pub const UNTIED_REQUEST: &str = "HTTP request";
/// The same for one to a host that is not the developer's own. Only other repositories care.
pub const OUTBOUND_REQUEST: &str = "outbound HTTP request";

/// The methods that a route can have.
pub const METHODS: [&str; 9] = [
    "GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS", "TRACE", ANY_METHOD,
];

/// One address at which a route can be requested. A route that is mounted twice has two.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// Its full path, with all prefixes.
    pub path: String,
    /// One of [`METHODS`].
    pub method: Name,
    /// Its symbol, whose name has only the prefixes that its own file gives it.
    pub id: NodeId,
    /// Its handler, if that is a symbol.
    pub handler: Option<NodeId>,
}

impl Route {
    /// A route with no known handler.
    pub fn new(id: NodeId, method: &str, path: String) -> Self {
        Self {
            path,
            method: method.into(),
            id,
            handler: None,
        }
    }
}

/// The method and the path of a name such as `GET /users/{id}`. `None` if it is no route's.
pub fn split_route(name: &str) -> Option<(&str, &str)> {
    let (method, path) = name.split_once(' ')?;
    (METHODS.contains(&method) && path.starts_with('/')).then_some((method, path))
}

/// Whether a route for one of these methods may get a request for the other.
pub fn methods_fit(left: &str, right: &str) -> bool {
    left == right || left == ANY_METHOD || right == ANY_METHOD
}

/// `written` with one slash at its start, and each parameter as `{name}`, `{name?}` or `{*name}`.
pub fn normal_path(written: &str) -> String {
    let mut path = String::from("/");
    let mut rest = written;
    while let Some(first) = rest.chars().next() {
        let parameter = match first {
            '{' => braced_parameter(rest),
            '$' => setting(rest),
            '<' => angled_parameter(rest),
            ':' if path.ends_with(['/', '.', '-']) => colon_parameter(rest),
            '*' if path.ends_with('/') => Some(star_parameter(rest)),
            _ => None,
        };
        if let Some((parameter, length)) = parameter {
            path += &parameter;
            rest = &rest[length..];
            continue;
        }
        if first != '/' || !path.ends_with('/') {
            path.push(first);
        }
        rest = &rest[first.len_utf8()..];
    }
    path
}

/// The length of the group that `text` starts with, up to its matching `close`.
pub fn group_length(text: &str, open: char, close: char) -> Option<usize> {
    let mut depth = 0_usize;
    for (position, character) in text.char_indices() {
        if character == open {
            depth += 1;
        } else if character == close {
            depth = depth.checked_sub(1)?;
            if depth == 0 {
                return Some(position + 1);
            }
        }
    }
    None
}

fn leading_name(text: &str) -> &str {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    &text[..end.unwrap_or(text.len())]
}

/// `{id}`, `{id:int}`, `{id?}`, `{*rest}`, `{rest...}` or `{rest:path}`, and its length.
fn braced_parameter(text: &str) -> Option<(String, usize)> {
    let length = group_length(text, '{', '}')?;
    let inside = &text[1..length - 1];
    let name = leading_name(inside.trim_start_matches('*'));
    let takes_rest =
        inside.starts_with('*') || inside.ends_with("...") || inside.ends_with(":path");
    let parameter = if inside == "$" {
        // Go's `{$}` only marks the end.
        String::new()
    } else if takes_rest {
        format!("{{*{name}}}")
    } else if inside.ends_with('?') {
        format!("{{{name}?}}")
    } else {
        format!("{{{name}}}")
    };
    Some((parameter, length))
}

/// Spring's `${name}`, which a setting fills in, and its length.
fn setting(text: &str) -> Option<(String, usize)> {
    let group = text
        .strip_prefix('$')
        .filter(|rest| rest.starts_with('{'))?;
    Some((UNKNOWN_PART.to_owned(), 1 + group_length(group, '{', '}')?))
}

/// `<id>`, `<int:id>` or `<path:rest>`, and its length.
fn angled_parameter(text: &str) -> Option<(String, usize)> {
    let length = group_length(text, '<', '>')?;
    let inside = &text[1..length - 1];
    let (converter, name) = inside.rsplit_once(':').unwrap_or(("", inside));
    let star = if converter == "path" { "*" } else { "" };
    Some((format!("{{{star}{name}}}"), length))
}

/// `:id`, `:id?`, `:id(\d+)` or `:rest*`, and its length.
fn colon_parameter(text: &str) -> Option<(String, usize)> {
    let name = leading_name(&text[1..]);
    if name.is_empty() {
        return None;
    }
    let mut length = 1 + name.len();
    if text[length..].starts_with('(') {
        length += group_length(&text[length..], '(', ')').unwrap_or(0);
    }
    Some(match text[length..].chars().next() {
        Some('?') => (format!("{{{name}?}}"), length + 1),
        Some('*' | '+') => (format!("{{*{name}}}"), length + 1),
        _ => (format!("{{{name}}}"), length),
    })
}

/// `*`, `**` or `*rest`, and its length.
fn star_parameter(text: &str) -> (String, usize) {
    let after_stars = text.trim_start_matches('*');
    let name = leading_name(after_stars);
    let length = text.len() - after_stars.len() + name.len();
    (format!("{{*{name}}}"), length)
}

/// The parts of `path` between its slashes.
pub fn path_segments(path: &str) -> Vec<&str> {
    path.split('/').filter(|part| !part.is_empty()).collect()
}

/// Whether `segment` has no parameter and no unknown part.
pub fn is_literal(segment: &str) -> bool {
    !segment.contains('{')
}

/// Whether `segment` of a route stands for any number of a URL's.
fn is_open_ended(segment: &str) -> bool {
    segment.starts_with("{*") || segment == UNKNOWN_PART
}

/// How well a URL fits a route.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fit {
    /// Whether the route takes all that follows some point.
    pub is_catch_all: bool,
    /// Whether the URL has all of the route's path. If not, it needs a base URL before it.
    pub is_whole: bool,
    /// How many segments are spelled alike in both.
    pub literals: usize,
}

/// How the path of a `url` fits that of a `route`. Both are in their normal form.
pub fn fit(route: &str, url: &str) -> Option<Fit> {
    let mut route = path_segments(route);
    let url = path_segments(url);
    if let Some(first_open) = route.iter().position(|segment| is_open_ended(segment)) {
        return fit_around_open_end(&route, first_open, &url);
    }
    while route.len() > url.len() && route.last().is_some_and(|last| last.ends_with("?}")) {
        route.pop();
    }
    let (base, own) = route.split_at(route.len().checked_sub(url.len())?);
    let literals = shared_literals(own, &url)?;
    let is_whole = base.is_empty();
    let may_follow_a_base = literals > 0 && base.iter().all(|segment| is_literal(segment));
    (is_whole || may_follow_a_base).then_some(Fit {
        is_catch_all: false,
        is_whole,
        literals,
    })
}

fn fit_around_open_end(route: &[&str], first_open: usize, url: &[&str]) -> Option<Fit> {
    let last_open = route.iter().rposition(|segment| is_open_ended(segment))?;
    let head = &route[..first_open];
    let tail = &route[last_open + 1..];
    let (url_head, url_rest) = url.split_at_checked(head.len())?;
    let url_tail = &url_rest[url_rest.len().checked_sub(tail.len())?..];
    let literals = shared_literals(head, url_head)? + shared_literals(tail, url_tail)?;
    // A route such as `/{*path}` fits every URL, which says nothing of where that is meant to go.
    (literals > 0).then_some(Fit {
        is_catch_all: tail.is_empty(),
        is_whole: true,
        literals,
    })
}

/// How many of equally many segments are spelled alike. `None` if one doesn't fit.
fn shared_literals(route: &[&str], url: &[&str]) -> Option<usize> {
    let mut literals = 0;
    for (expected, given) in route.iter().zip(url) {
        if !segment_fits(expected, given) {
            return None;
        }
        literals += usize::from(is_literal(expected));
    }
    Some(literals)
}

fn segment_fits(expected: &str, given: &str) -> bool {
    let Some((start, _)) = expected.split_once('{') else {
        return expected.eq_ignore_ascii_case(given);
    };
    let end = expected.rsplit('}').next().unwrap_or_default();
    !is_literal(given) || (given.starts_with(start) && given.ends_with(end))
}

/// Whether a `url` that fits no route may still be meant for `route`: its unknown parts can be
/// anything, the two may have other prefixes, and a last slash may stand for all below it.
pub fn may_fit(route: &str, url: &str) -> bool {
    if route.len() > 1 && route.ends_with('/') && url.starts_with(route) {
        return true;
    }
    let route = path_segments(route);
    let url = path_segments(url);
    if url.iter().all(|segment| !is_literal(segment)) {
        return !url.is_empty() || route.is_empty();
    }
    let mut has_shared_literal = false;
    for (expected, given) in route.iter().rev().zip(url.iter().rev()) {
        if is_literal(given) && !segment_fits(expected, given) {
            break;
        }
        has_shared_literal |= is_literal(given) && is_literal(expected);
    }
    has_shared_literal
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_of_a_parameter_has_one_normal_form() {
        for (written, normal) in [
            ("users//<int:id>/", "/users/{id}/"),
            ("/files/<path:rest>", "/files/{*rest}"),
            (r"/:from-:to/:id(\d+)/:page?", "/{from}-{to}/{id}/{page?}"),
            ("/{id:[0-9]{2}}/{rest...}", "/{id}/{*rest}"),
            ("/a/{$}", "/a/"),
            ("${api.prefix}/a", "/{?}/a"),
            ("/static/**", "/static/{*}"),
            ("/{?}/v1/jobs:cancel/{", "/{?}/v1/jobs:cancel/{"),
        ] {
            assert_eq!(normal_path(written), normal);
            assert_eq!(normal_path(normal), normal);
        }
    }

    #[test]
    fn an_unknown_part_of_a_url_fits_only_a_parameter() {
        assert!(fit("/users/{id}", "/users/{?}").is_some());
        assert!(fit("/users/me", "/users/{?}").is_none());
        assert!(may_fit("/users/me", "/users/{?}"));
        assert!(may_fit("/api/cats", "/api/v1/cats"));
        assert!(may_fit("/view/", "/view/front"));
        assert!(!may_fit("/items/me", "/users/{?}"));
    }

    #[test]
    fn a_url_may_lack_a_base_or_an_optional_end() {
        assert!(!fit("/api/users", "/users").unwrap().is_whole);
        assert!(fit("/{team}/users", "/users").is_none());
        assert!(fit("/api/{id}", "/7").is_none());
        assert!(fit("/users/{page?}", "/users").unwrap().is_whole);
        assert!(fit("/{?}/users", "/a/b/users").is_some());
        assert!(fit("/files/{*rest}", "/files/a/b").unwrap().is_catch_all);
    }
}
