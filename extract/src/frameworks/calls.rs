//! Decides what a call is to a framework, and which router it is made on.

use super::tables::{Action, Framework, Receiver, is_client_name, is_router_name};
use super::values::{Argument, Base, Included, Invocation, Outcome, Router, Text, Value};
use super::{Progress, Reader};
use crate::builder::Owner;

/// Whether `given` is a path that no other kind of string is mistaken for.
fn is_rooted(given: &Argument<'_>) -> bool {
    let Value::Text(text) = &given.value else {
        return false;
    };
    let mut path = text.clone();
    path.take_method();
    path.shown().starts_with(['/', '*'])
}

/// Whether `call`, on something of this `name` whose value is unknown, is made on a router.
fn seems_on_a_router(
    call: &Invocation<'_>,
    name: &str,
    receiver: Receiver,
    action: Action,
) -> bool {
    let mut first_two = call.positional().take(2).flat_map(Argument::each);
    let has_path = first_two.any(is_rooted);
    let has_closure = call.positional().any(Argument::is_closure);
    // Such a name, as `include_router` is, belongs to no other library.
    let has_long_name = call.name.text().contains('_');
    match receiver {
        Receiver::Any => true,
        Receiver::WithPath => has_path && (name == "http" || !is_client_name(name)),
        Receiver::Decorator if call.is_decorator => has_path || is_router_name(name),
        Receiver::Decorator => has_long_name || (action == Action::Mount && is_router_name(name)),
        Receiver::Named if is_router_name(name) => has_path || action == Action::Mount,
        Receiver::Named => has_path && has_closure && !is_client_name(name),
        Receiver::Facade(_) | Receiver::Bare => false,
    }
}

/// `get(handler)`, alone or after others.
fn with_handler<'t>(call: &Invocation<'t>, method: &'static str) -> Option<Value<'t>> {
    let mut handlers = Vec::new();
    if let Some(Value::Handlers(earlier)) = call.receiver_value() {
        handlers.clone_from(earlier);
    } else if let Some(receiver) = &call.receiver
        && !receiver.node.text().ends_with("routing")
    {
        return None;
    }
    handlers.retain(|(earlier, _)| *earlier != method);
    handlers.push((method, call.positional().next()?.node));
    Some(Value::Handlers(handlers))
}

impl<'t> Reader<'t, '_> {
    /// Reads `call` if a framework knows it. `earlier` is from before its arguments were read.
    pub(super) fn framework_call(
        &mut self,
        call: &Invocation<'t>,
        earlier: Progress,
    ) -> Option<Outcome<'t>> {
        let (framework, action) = self.action_of(call)?;
        let value = match action {
            Action::MakesRouter => self.make_router(call),
            Action::GlobalPrefix(name) => self.set_global_prefix(call, name)?,
            Action::Include => self.include(call)?,
            Action::Require => {
                let group = self.present_group(call, framework);
                self.mount_file(call, &group);
                Value::Unknown
            }
            Action::Handler(method) => with_handler(call, method)?,
            _ if let Some(Value::Routes(routes)) = call.receiver_value() => {
                self.amend_routes(call, action, routes.clone())
            }
            _ => {
                let router = self.router_of(call, framework, action)?;
                return self.router_call(call, framework, action, router, earlier);
            }
        };
        Some((value, None))
    }

    fn action_of(&self, call: &Invocation<'t>) -> Option<(&'static Framework, Action)> {
        self.frameworks.iter().find_map(|framework| {
            let mut calls = framework.calls.iter();
            let (_, action) = calls.find(|(name, _)| self.is_call_of(call, name))?;
            Some((*framework, *action))
        })
    }

    /// Reads the decorator `call` of the function `decorated`, if it makes a route.
    pub(super) fn read_decorator(&mut self, call: &Invocation<'t>, decorated: Owner) -> Option<()> {
        let (framework, action) = self.action_of(call)?;
        if action == Action::Extra {
            return self.view_action(call, decorated);
        }
        if !matches!(action, Action::Verb(_) | Action::Route) {
            return None;
        }
        let router = self.router_of(call, framework, action)?;
        let added = self.add_routes(call, framework, action, &router, Some(decorated))?;
        let function = self.out.symbols.get(decorated)?.name.clone();
        for route in &mut self.routes[added] {
            if route.name.is_empty() {
                route.name = function.clone();
            }
        }
        Some(())
    }

    /// The router that `call` is made on. `None` if it seems to be something else.
    fn router_of(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        action: Action,
    ) -> Option<Router<'t>> {
        match call.receiver_value() {
            Some(Value::Router(router)) => return Some((**router).clone()),
            Some(Value::Unknown) | None => {}
            Some(_) => return None,
        }
        if self.names_no_router(call, framework) {
            return Some(self.present_group(call, framework));
        }
        let receiver = call.receiver.as_ref()?;
        if !seems_on_a_router(call, self.receiver_name(call), framework.receiver, action) {
            return None;
        }
        let named = self.expr_of(receiver.node);
        let holder = self.symbol_expr(self.owner_of(call.name));
        Some(Router::on(Base::Other(vec![named, holder])))
    }

    /// Whether `call` is written as `framework` has those that belong to the group around them.
    fn names_no_router(&self, call: &Invocation<'t>, framework: &Framework) -> bool {
        match framework.receiver {
            Receiver::Bare => call.receiver.is_none(),
            Receiver::Facade(facade) => self.receiver_name(call) == facade,
            _ => false,
        }
    }

    fn present_group(&mut self, call: &Invocation<'t>, framework: &Framework) -> Router<'t> {
        if let Some(group) = &self.group {
            return group.clone();
        }
        let mut router = self.router_of_holder(call.name);
        if let Some((file, prefix)) = framework.prefixed_file
            && self.out.path.ends_with(file)
        {
            router.prefix = Text::literal(prefix);
        }
        router
    }

    fn router_call(
        &mut self,
        call: &Invocation<'t>,
        framework: &Framework,
        action: Action,
        mut router: Router<'t>,
        earlier: Progress,
    ) -> Option<Outcome<'t>> {
        let first = call.positional().next();
        match action {
            Action::Verb(_) | Action::Route => {
                return Some((self.route_call(call, framework, action, router)?, None));
            }
            Action::Pattern(is_regex) => return self.pattern(call, &router, is_regex, earlier),
            Action::Resource(resource) => return self.resource(call, framework, router, resource),
            Action::Root => return self.root(call, router),
            Action::Mount | Action::Remount => {
                self.mount_call(call, &router, action);
                return Some((router.into(), None));
            }
            Action::Group => self.enter_group(call, framework, &mut router),
            Action::Namespace | Action::Member | Action::Collection => {
                self.enter_block(call, action, &mut router);
            }
            Action::Path => {
                router.prefix = router.prefix.join(&first?.text());
                router.has_path = true;
            }
            Action::Methods => router.methods = call.named_methods(),
            Action::Name => router.name_prefix += &first?.literal()?,
            Action::Controller => router.controller = Some(self.controller_in(&router, first?)),
            Action::MakesRouter
            | Action::GlobalPrefix(_)
            | Action::Include
            | Action::Require
            | Action::Extra
            | Action::Handler(_) => return None,
        }
        Some((router.clone().into(), Some(router)))
    }

    /// Reads a `call` that no table knows.
    pub(super) fn other_call(&mut self, call: Invocation<'t>) -> Value<'t> {
        if let Some(Value::Routes(routes)) = call.receiver_value() {
            return self.narrow_resource(&call, routes.clone());
        }
        // A facade's other calls, such as those for middleware, give the group that they are in.
        let mut frameworks = self.frameworks.iter().copied();
        if call.receiver.is_some()
            && let Some(framework) = frameworks.find(|one| self.names_no_router(&call, one))
        {
            return self.present_group(&call, framework).into();
        }
        // A function that is handed a router may add routes to it, and so may an extension method.
        let has_extensions = self
            .frameworks
            .iter()
            .any(|one| one.receiver == Receiver::Any);
        let mut handed: Vec<_> = call.positional().collect();
        if has_extensions {
            handed.extend(&call.receiver);
        }
        for given in handed {
            if let Value::Router(router) = &given.value {
                let receiver = call.receiver.as_ref().map(|receiver| receiver.node);
                let callee = self.named_expr(receiver, call.name);
                self.mount(router, &Text::default(), Included::expr(callee));
            }
        }
        // Calls on these mostly set something, and give them back.
        match call.receiver.map(|receiver| receiver.value) {
            Some(value @ (Value::Router(_) | Value::Handlers(_) | Value::Building(_))) => value,
            _ => Value::Unknown,
        }
    }
}
