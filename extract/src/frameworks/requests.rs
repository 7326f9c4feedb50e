//! The calls that make HTTP requests, or URLs from the names of routes.

use graph::routes::{ANY_METHOD, METHODS, UNKNOWN_PART};

use super::Reader;
use super::tables::{VERB_SUFFIXES, is_client_name};
use super::values::{Argument, Invocation, Text, Value};
use crate::builder::Owner;
use crate::facts::{Expr, Usage};
use crate::syntax::Node;

/// How sure it is that a call is made on an HTTP client.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Caller {
    Client,
    /// Its name suggests one, which could be the client of a database too.
    Likely,
    Other,
}

/// The HTTP method in the name of a client's function, such as `post` or `GetFromJsonAsync`.
fn verb_in(name: &str) -> Option<&'static str> {
    METHODS
        .into_iter()
        .find(|method| {
            name.split_at_checked(method.len())
                .is_some_and(|(verb, suffix)| {
                    verb.eq_ignore_ascii_case(method) && VERB_SUFFIXES.contains(&suffix)
                })
        })
        .filter(|method| *method != ANY_METHOD)
}

/// Whether `text` is spelled as only a path or a URL is.
fn is_surely_a_url(text: &str) -> bool {
    let after_base = text.strip_prefix(UNKNOWN_PART).unwrap_or(text);
    after_base.starts_with('/') || text.starts_with("http://") || text.starts_with("https://")
}

impl<'t> Reader<'t, '_> {
    /// Reads `call` if it makes a client, a request or a URL.
    pub(super) fn client_call(&mut self, call: &Invocation<'t>) -> Option<Value<'t>> {
        let name = call.name.text();
        if self.clients.reversers.contains(&name) {
            return self.reverse(call);
        }
        let verb = verb_in(name);
        let is_function = self.clients.functions.contains(&name)
            && matches!(self.receiver_name(call), "" | "window" | "globalThis")
            && call
                .receiver
                .as_ref()
                .is_none_or(|receiver| !receiver.node.text().ends_with(')'));
        let is_request = is_function || verb.is_some() || self.clients.methods.contains(&name);
        // A generated client describes each request in an object.
        if let Some(url) = call.option(&["url"]).filter(|url| url.is_text())
            && let Some(method) = verb.or(call.option(&["method"]).and_then(Argument::method))
        {
            self.request(call, Caller::Likely, method, url);
            return Some(Value::Unknown);
        }
        let makes_client = self
            .clients
            .makers
            .iter()
            .any(|maker| self.is_call_of(call, maker));
        if makes_client && !call.positional().any(Argument::is_text) {
            return Some(Value::Client(None));
        }
        if !is_request {
            return None;
        }
        let caller = if is_function {
            Caller::Client
        } else {
            self.caller_of(call)
        };
        let mut method = verb;
        if let Some(Value::Client(Some(pending))) = call.receiver_value() {
            method = method.or(Some(pending));
        }
        let mut given: Vec<_> = call.positional().collect();
        if method.is_none() || name == "method" {
            // Go may have a context before the method, and Spring has the method after the URL.
            if let Some(position) = given.iter().take(2).position(|one| one.method().is_some()) {
                method = given.remove(position).method();
                if name.ends_with("Context") && position == 1 {
                    given.remove(0);
                }
            } else if name.starts_with("NewRequest")
                || (name == "request" && given.len() > 1 && !given[0].is_text())
            {
                method = Some(ANY_METHOD);
                given.drain(..given.len().min(1 + usize::from(name.ends_with("Context"))));
            }
        }
        let Some(url) = call.option(&["url"]).or(given.first().copied()) else {
            // `client.get().uri("/a")` names the method first.
            return method.map(|method| Value::Client(Some(method)));
        };
        let method = method.unwrap_or_else(|| method_in_options(call, &given));
        self.request(call, caller, method, url);
        Some(Value::Unknown)
    }

    fn caller_of(&self, call: &Invocation<'t>) -> Caller {
        match call.receiver_value() {
            Some(Value::Client(None)) => return Caller::Client,
            Some(Value::Client(Some(_))) => return Caller::Likely,
            _ => {}
        }
        let name = self.receiver_name(call);
        let is_test_client = self.is_test && name.ends_with("client");
        let is_named_for_http = name.to_ascii_lowercase().contains("http");
        if self.clients.libraries.contains(&name) || is_test_client || is_named_for_http {
            return Caller::Client;
        }
        if !self.is_call_on_test(call) && !is_client_name(name) {
            return Caller::Other;
        }
        let url = call
            .positional()
            .next()
            .map_or("", |url| self.called_name(url.node));
        let mut endings = self.clients.url_endings.iter();
        if endings.any(|ending| url.ends_with(ending)) {
            return Caller::Client;
        }
        Caller::Likely
    }

    /// Whether `call` is made on a test that is a client itself, perhaps through a chain of calls.
    fn is_call_on_test(&self, call: &Invocation<'t>) -> bool {
        if !self.is_test || !self.clients.tests_are_clients {
            return false;
        }
        let Some(receiver) = &call.receiver else {
            return true;
        };
        let written = receiver.node.text();
        written == "$this" || (written.starts_with("$this") && written.ends_with(')'))
    }

    /// Notes the request that `call` makes for `url`, if it is likely enough to be one.
    fn request(&mut self, call: &Invocation<'t>, caller: Caller, method: &str, url: &Argument<'t>) {
        let is_for_own_routes = self.scopes.iter().any(|scope| scope.has_own_routes);
        if is_for_own_routes || !matches!(url.value, Value::Text(_) | Value::Unknown) {
            return;
        }
        let text = url.text();
        let shown = text.shown();
        let usage = match caller {
            Caller::Client => Usage::Request,
            Caller::Likely if is_surely_a_url(&shown) => Usage::Request,
            Caller::Likely if !shown.is_empty() => Usage::Unlisted,
            Caller::Other if is_surely_a_url(&shown) && call.receiver.is_some() => Usage::Unlisted,
            _ => return,
        };
        self.add_request(self.owner_of(call.name), usage, method, &text, call.name);
    }

    /// Notes that `owner` makes a request at `place`.
    pub(super) fn add_request(
        &mut self,
        owner: Owner,
        usage: Usage,
        method: &str,
        url: &Text<'t>,
        place: Node<'t>,
    ) {
        let text = self.text_expr(url);
        let request = self.out.expr(Expr::Request(method.into(), text));
        let name = format!("{method} {}", url.shown());
        self.out.request(owner, usage, request, &name, place.line());
    }

    /// `reverse("shop:cart")` and its like
    fn reverse(&mut self, call: &Invocation<'t>) -> Option<Value<'t>> {
        let name = call.positional().next()?.literal()?;
        let route = self.out.expr(Expr::RouteNamed(name.as_str().into()));
        let owner = self.owner_of(call.name);
        self.out
            .request(owner, Usage::Unlisted, route, &name, call.name.line());
        Some(Value::NamedUrl)
    }
}

/// The method of a request such as `fetch(url, options)`, whose positional arguments are `given`.
fn method_in_options(call: &Invocation<'_>, given: &[&Argument<'_>]) -> &'static str {
    if let Some(method) = call.option(&["method"]) {
        return method.method().unwrap_or(ANY_METHOD);
    }
    // Options that are not all written here may name any method.
    let is_written =
        |options: &&Argument<'_>| options.each().iter().all(|entry| entry.key.is_some());
    if given.iter().skip(1).all(is_written) {
        "GET"
    } else {
        ANY_METHOD
    }
}
