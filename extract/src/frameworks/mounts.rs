//! The calls that make routers and groups, and mount one router on another.

use graph::Name;

use super::shapes::Shape;
use super::tables::{Action, CHILD_KEYS, Framework, PREFIX_KEYS};
use super::values::{Argument, Base, Included, Invocation, Router, Text, Value};
use super::{FoundMount, OwnRouter, Reader};
use crate::facts::{Expr, ExprId};
use crate::routing::{GLOBAL_ROUTER, filing_module};
use crate::syntax::Node;

/// The path in code such as `base_path('routes/admin.php')`.
fn routes_file_in<'t>(given: &Argument<'t>) -> Option<&'t str> {
    let code = given.node.text();
    let before_quote = code.trim_end_matches(')').strip_suffix(['\'', '"'])?;
    let path = before_quote.rsplit(['\'', '"']).next()?;
    path.ends_with(".php")
        .then(|| path.trim_start_matches(['/', '.']))
}

impl<'t> Reader<'t, '_> {
    pub(super) fn make_router(&mut self, call: &Invocation<'t>) -> Value<'t> {
        let prefix = call.option(&PREFIX_KEYS).map(Argument::text);
        self.routers.push(OwnRouter {
            prefix: prefix.unwrap_or_default(),
            holder: self.owner_of(call.name),
            is_variable: false,
            is_mounted: false,
        });
        Router::on(Base::Own(self.routers.len() - 1)).into()
    }

    pub(super) fn set_global_prefix(
        &mut self,
        call: &Invocation<'t>,
        framework: &str,
    ) -> Option<Value<'t>> {
        let prefix = call.positional().next()?.text();
        let global = Included::expr(self.global_router(framework));
        self.mount(&Router::on(Base::Other(Vec::new())), &prefix, global);
        Some(Value::Unknown)
    }

    pub(super) fn global_router(&mut self, framework: &str) -> ExprId {
        let specifier = format!("{GLOBAL_ROUTER}{framework}");
        self.out.expr(Expr::Import(specifier.into()))
    }

    /// `include("a.urls")`, `include([…])`, `include((other, "name"))` or `StripPrefix("/a", other)`
    pub(super) fn include(&mut self, call: &Invocation<'t>) -> Option<Value<'t>> {
        let mut given = call.positional();
        let first = given.next()?;
        if let Some(second) = given.next() {
            return Some(Value::Included(self.included(second)?, first.text()));
        }
        let inner = first.each().first()?;
        let included = if let Some(dotted) = inner.literal() {
            let module = self.out.expr(Expr::Import(dotted.as_str().into()));
            let patterns = self.out.member(module, "urlpatterns");
            Included::Other(patterns, filing_module(&dotted).into())
        } else if matches!(inner.value, Value::Items(_) | Value::Routes(_)) {
            Included::Inline
        } else {
            self.included(inner)?
        };
        Some(Value::Included(included, Text::default()))
    }

    pub(super) fn enter_group(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        router: &mut Router<'t>,
    ) {
        let is_path = |given: &&Argument<'t>| {
            matches!(given.value, Value::Text(_) | Value::Unknown)
                && routes_file_in(given).is_none()
        };
        let first = call.positional().next().filter(is_path);
        if let Some(prefix) = call.option(&["prefix", "path"]).or(first) {
            router.prefix = router.prefix.join(&framework.own_path(prefix.text()));
        }
        if let Some(module) = call.literal_option(&["module"]) {
            router.modules.extend(module.split('/').map(Name::from));
        }
        if let Some(controller) = call.option(&["controller"]) {
            router.controller = Some(self.controller_in(router, controller));
        }
        router.name_prefix += &call.literal_option(&["as"]).unwrap_or_default();
        self.mount_file(call, router);
        // The routes of the group may be added by a function that is only named here.
        if let Some(function) = call.positional().nth(1)
            && let Some(included) = self.included(function)
        {
            self.mount(router, &Text::default(), included);
        }
    }

    /// Mounts the file of routes that the last argument of `call` names, if it does.
    pub(super) fn mount_file(&mut self, call: &Invocation<'t>, router: &Router<'t>) {
        if let Some(file) = call.positional().next_back().and_then(routes_file_in) {
            let module = self.out.expr(Expr::Import(file.into()));
            self.mount(router, &Text::default(), Included::expr(module));
        }
    }

    /// `router.use("/a", other)` or `router.include_router(other, prefix="/a")`
    pub(super) fn mount_call(
        &mut self,
        call: &Invocation<'t>,
        router: &Router<'t>,
        action: Action,
    ) {
        let mut given: Vec<_> = call.positional().collect();
        given.extend(call.option(&CHILD_KEYS));
        let mut prefix = call.option(&PREFIX_KEYS);
        if given.len() > 1 && self.may_be_a_prefix(given[0]) {
            prefix = Some(given.remove(0));
        }
        let prefixes = prefix.map_or(vec![Text::default()], Argument::texts);
        let first_mount = self.mounts.len();
        for child in given.into_iter().flat_map(Argument::each) {
            let Some(included) = self.included(child) else {
                continue;
            };
            for text in &prefixes {
                self.mount(router, &text.clone().without_last_slash(), included.clone());
            }
        }
        for mount in &mut self.mounts[first_mount..] {
            mount.replaces_prefix = action == Action::Remount && prefix.is_some();
        }
    }

    /// Whether the `first` argument of a mount is its prefix, and not middleware.
    fn may_be_a_prefix(&self, first: &Argument<'t>) -> bool {
        let name = self.last_name(first.node);
        let is_constant = !name.is_empty() && !name.contains(char::is_lowercase);
        let lower_name = name.to_ascii_lowercase();
        let is_named_so = lower_name.ends_with("prefix") || lower_name.ends_with("path");
        is_constant || is_named_so || first.each().iter().all(Argument::is_text)
    }

    pub(super) fn mount(&mut self, router: &Router<'t>, prefix: &Text<'t>, child: Included) {
        // What a test mounts inside its own function is only set up for that test.
        if self.is_test && self.is_in_function() {
            return;
        }
        if let Included::Own(position) = child {
            self.routers[position].is_mounted = true;
        }
        self.mounts.push(FoundMount {
            base: router.base.clone(),
            prefix: router.prefix.join(prefix),
            child,
            replaces_prefix: false,
        });
    }

    /// What `given` is, if it is mounted.
    fn included(&mut self, given: &Argument<'t>) -> Option<Included> {
        match &given.value {
            Value::Router(router) if let Base::Own(position) = router.base => {
                Some(Included::Own(position))
            }
            Value::Included(included, _) => Some(included.clone()),
            Value::Unknown => self.mounted_expr(given.node).known().map(Included::expr),
            _ => None,
        }
    }

    fn mounted_expr(&mut self, node: Node<'t>) -> ExprId {
        let call = match (self.shape_of)(node) {
            Shape::Wrapper(inner) => return self.mounted_expr(inner),
            Shape::Call(call) => call,
            _ => return self.expr_of(node),
        };
        let Some(argument) = call.arguments.first() else {
            return self.named_expr(call.receiver, call.name);
        };
        if call.name.text() == "require" {
            let specifier = argument.node.text().trim_matches(['"', '\'', '`']);
            let module = self.out.expr(Expr::Import(specifier.into()));
            return self.out.member(module, "default");
        }
        // What is called on a router that a function has made, such as a layer, gives it back.
        if let Some(receiver) = call.receiver
            && matches!((self.shape_of)(receiver), Shape::Call(_))
        {
            return self.mounted_expr(receiver);
        }
        self.named_expr(call.receiver, call.name)
    }
}
