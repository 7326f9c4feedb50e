//! The calls that make HTTP requests, or URLs from the names of routes.

use graph::routes::{ANY_METHOD, METHODS, UNKNOWN_PART};

use super::Reader;
use super::tables::{BASE_KEYS, VERB_SUFFIXES, is_client_name, is_wrapper_name};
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
    let starts_name = |method: &&str| {
        let parts = name.split_at_checked(method.len());
        parts.is_some_and(|(verb, suffix)| {
            verb.eq_ignore_ascii_case(method) && VERB_SUFFIXES.contains(&suffix)
        })
    };
    let verb = METHODS.into_iter().find(starts_name)?;
    (verb != ANY_METHOD).then_some(verb)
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
        // A generated client describes each request in an object.
        if let Some(url) = call.option(&["url"]).filter(|url| url.is_text())
            && (verb.is_some() || is_wrapper_name(name) || call.option(&["method"]).is_some())
        {
            let method = verb.unwrap_or_else(|| method_beside_url(call));
            self.request(call, Caller::Likely, method, url);
            return Some(Value::Unknown);
        }
        let mut makers = self.clients.makers.iter();
        let has_text = call.positional().any(Argument::is_text);
        if !has_text && makers.any(|maker| self.is_call_of(call, maker)) {
            let base = call.option(&BASE_KEYS).map(Argument::text);
            return Some(Value::Client(base.unwrap_or_default()));
        }
        let is_function = self.is_request_function(call);
        let mut given = call.positional();
        let mut with_method = self.clients.with_method.iter();
        let method = if let Some((_, position)) = with_method.find(|(known, _)| *known == name) {
            given.nth(*position)?.method().unwrap_or(ANY_METHOD)
        } else if let Some(verb) = verb {
            verb
        } else if self.clients.getters.contains(&name) {
            "GET"
        } else if is_function || self.clients.methods.contains(&name) {
            method_beside_url(call)
        } else {
            return self.wrapper_call(call);
        };
        let Some(url) = call.option(&["url"]).or(given.next()) else {
            // `client.get().uri("/a")` names the method first.
            return Some(Value::Building(method));
        };
        let caller = if is_function {
            Caller::Client
        } else {
            self.caller_of(call)
        };
        self.request(call, caller, method, url);
        Some(Value::Unknown)
    }

    /// Reads `call` if it seems to be of a project's own function that makes requests.
    fn wrapper_call(&mut self, call: &Invocation<'t>) -> Option<Value<'t>> {
        if !is_wrapper_name(call.name.text()) {
            return None;
        }
        let mut given = call.positional();
        let first = given.next()?;
        match first.method() {
            Some(method) => self.request(call, Caller::Other, method, given.next()?),
            None => self.request(call, Caller::Other, method_beside_url(call), first),
        }
        None
    }

    /// Whether `call` sets up a mock of a server, which is written much as a request is.
    fn is_mock(&self, call: &Invocation<'t>) -> bool {
        let receiver = call
            .receiver
            .as_ref()
            .map_or("", |receiver| receiver.node.text());
        let has_handler = call.positional().any(Argument::is_closure);
        receiver.starts_with("nock(") || (self.has_mocks && has_handler)
    }

    /// Whether `call` is of `fetch` or its like, and not of a method that has the same name.
    fn is_request_function(&self, call: &Invocation<'t>) -> bool {
        let is_global =
            call.receiver.is_none() || matches!(self.receiver_name(call), "window" | "globalThis");
        is_global && self.clients.functions.contains(&call.name.text())
    }

    fn caller_of(&self, call: &Invocation<'t>) -> Caller {
        match call.receiver_value() {
            Some(Value::Client(_)) => return Caller::Client,
            Some(Value::Building(_)) if call.name.text() == "uri" => return Caller::Client,
            Some(Value::Building(_)) => return Caller::Likely,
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
        // A test of a controller in Rails names the action, with a symbol.
        let is_symbol = url.node.text().starts_with(':');
        let may_be_a_url = matches!(url.value, Value::Text(_) | Value::Unknown | Value::Closure);
        if is_for_own_routes || is_symbol || !may_be_a_url || self.is_mock(call) {
            return;
        }
        let text = url.text();
        let shown = text.shown();
        let usage = match caller {
            Caller::Client => Usage::Request,
            Caller::Likely if is_surely_a_url(&shown) => Usage::Request,
            Caller::Likely if !shown.is_empty() => Usage::Unlisted,
            Caller::Other if is_surely_a_url(&shown) => Usage::Unlisted,
            _ => return,
        };
        let base = match &call.receiver {
            Some(Argument {
                value: Value::Client(base),
                ..
            }) => base.clone(),
            // A client from another file has declared its base URL as its text.
            Some(receiver) => receiver.text(),
            None => Text::default(),
        };
        self.add_request(
            self.owner_of(call.name),
            usage,
            method,
            [&base, &text],
            call.name,
        );
    }

    /// Notes that `owner` makes a request at `place`.
    pub(super) fn add_request(
        &mut self,
        owner: Owner,
        usage: Usage,
        method: &str,
        [base, url]: [&Text<'t>; 2],
        place: Node<'t>,
    ) {
        let request = Expr::Request {
            method: method.into(),
            base: self.text_expr(base),
            url: self.text_expr(url),
        };
        let request = self.out.expr(request);
        let name = format!("{method} {}", url.shown());
        self.out
            .call_from(owner, usage, request, &name, place.line());
    }

    /// `reverse("shop:cart")` and its like
    fn reverse(&mut self, call: &Invocation<'t>) -> Option<Value<'t>> {
        let name = call.positional().next()?.literal()?;
        let route = self.out.expr(Expr::RouteNamed(name.as_str().into()));
        let owner = self.owner_of(call.name);
        self.out
            .call_from(owner, Usage::Unlisted, route, &name, call.name.line());
        Some(Value::NamedUrl)
    }
}

/// The method of a request whose first argument is its URL, as in `fetch(url, options)`.
fn method_beside_url(call: &Invocation<'_>) -> &'static str {
    if let Some(Value::Building(pending)) = call.receiver_value() {
        return pending;
    }
    if let Some(option) = call.option(&["method"]) {
        return option.method().unwrap_or(ANY_METHOD);
    }
    let Some(options) = call.positional().nth(1) else {
        return "GET";
    };
    // Options that are not all written here may name any method.
    let are_all_written = options.each().iter().all(|entry| entry.key.is_some());
    let unnamed = if are_all_written { "GET" } else { ANY_METHOD };
    options.method().unwrap_or(unnamed)
}
