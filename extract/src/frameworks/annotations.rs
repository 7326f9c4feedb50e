//! Routes that annotations on a class and its methods make.

use graph::routes::ANY_METHOD;

use super::tables::Controllers;
use super::values::{Argument, Base, Included, Invocation, Router, Text, method_named};
use super::{Controller, FoundRoute, Handler, Reader};
use crate::builder::Owner;
use crate::declaration::Slot;
use crate::facts::Usage;
use crate::routing::with_tokens;
use crate::syntax::Node;

/// The paths that `annotation` gives.
fn paths_in<'t>(annotation: &Invocation<'t>) -> Vec<Text<'t>> {
    let keyed = annotation.option(&["value", "path", "template"]);
    let given = keyed.or(annotation.positional().next());
    let items = given.into_iter().flat_map(Argument::each);
    let is_path = |item: &&Argument<'t>| keyed.is_some() || item.key.is_none();
    items.filter(is_path).map(Argument::text).collect()
}

/// The HTTP method in the name of `annotation`, as in `GetMapping` or `HttpGet`.
fn verb_of(table: &Controllers, annotation: &Invocation<'_>) -> Option<&'static str> {
    let (start, end) = table.verb_affixes;
    let verb = annotation
        .name
        .text()
        .strip_prefix(start)?
        .strip_suffix(end)?;
    method_named(&verb.to_ascii_lowercase())
}

impl<'t> Reader<'t, '_> {
    /// Reads the `annotations` of the class or function whose name is `name`.
    pub(super) fn read_annotations(
        &mut self,
        name: Node<'t>,
        is_class: bool,
        annotations: &[Invocation<'t>],
    ) {
        if annotations.is_empty() && !(is_class && self.controllers.is_some()) {
            return;
        }
        let Some(owner) = self.defined_at(name) else {
            return;
        };
        match self.controllers {
            Some(table) if is_class => self.enter_controller(table, owner, annotations),
            Some(table) => self.read_mappings(table, owner, annotations),
            None => {
                for decorator in annotations {
                    self.read_decorator(decorator, owner);
                }
            }
        }
    }

    fn enter_controller(
        &mut self,
        table: &Controllers,
        class: Owner,
        annotations: &[Invocation<'t>],
    ) {
        let mut prefixes = Vec::new();
        let mut has_prefix = false;
        let mut is_client = false;
        for annotation in annotations {
            is_client |= annotation.name.text() == table.client;
            if annotation.name.text() == table.prefix {
                has_prefix = true;
                prefixes.extend(paths_in(annotation));
            }
        }
        if table.needs_prefix && !has_prefix {
            self.controller = None;
            return;
        }
        let id = self.id_of(class);
        for prefix in &prefixes {
            let prefix = self.text_expr(&prefix.clone().without_last_slash());
            self.out.describe(&id, Slot::Prefix, "", prefix);
        }
        if table.needs_prefix {
            let global = Router::on(Base::Other(vec![self.global_router(table.name)]));
            let child = Included::expr(self.symbol_expr(class));
            self.mount(&global, &Text::default(), child);
        }
        let head = self
            .out
            .symbols
            .get(class)
            .map_or("", |symbol| &symbol.signature);
        let base = head.rsplit_once(':').map_or("", |(_, base)| base.trim());
        self.controller = Some(Controller {
            has_no_own_base: matches!(base, "" | "Controller" | "ControllerBase"),
            owner: class,
            prefix: prefixes.into_iter().next(),
            is_client,
        });
    }

    fn read_mappings(
        &mut self,
        table: &Controllers,
        method: Owner,
        annotations: &[Invocation<'t>],
    ) {
        let is_mapping = |annotation: &&Invocation<'t>| annotation.name.text() == table.mapping;
        let mappings: Vec<_> = annotations.iter().filter(is_mapping).collect();
        let mut has_verb = false;
        for annotation in annotations {
            let Some(verb) = verb_of(table, annotation) else {
                continue;
            };
            has_verb = true;
            let mut paths = paths_in(annotation);
            if paths.is_empty() {
                paths.extend(mappings.iter().flat_map(|mapping| paths_in(mapping)));
            }
            self.add_mapped_routes(table, method, annotation, &[verb], paths);
        }
        if has_verb {
            return;
        }
        for mapping in mappings {
            let mut verbs = mapping
                .option(&["method"])
                .map(Argument::methods)
                .unwrap_or_default();
            if verbs.is_empty() {
                verbs.push(ANY_METHOD);
            }
            self.add_mapped_routes(table, method, mapping, &verbs, paths_in(mapping));
        }
    }

    fn add_mapped_routes(
        &mut self,
        table: &Controllers,
        method: Owner,
        annotation: &Invocation<'t>,
        verbs: &[&'static str],
        mut paths: Vec<Text<'t>>,
    ) {
        let Some(controller) = self.controller.clone() else {
            return;
        };
        if paths.is_empty() {
            let has_no_prefix = controller.prefix.is_none() && controller.has_no_own_base;
            let path = if has_no_prefix {
                table.default_path
            } else {
                ""
            };
            paths.push(Text::literal(path));
        }
        let [class_name, method_name] = [controller.owner, method].map(|owner| {
            let symbol = self.out.symbols.get(owner);
            symbol.map(|symbol| symbol.name.clone()).unwrap_or_default()
        });
        let fill = |text: &str| with_tokens(text, &class_name, &method_name);
        let prefix = controller.prefix.unwrap_or_default().without_last_slash();
        let class = self.symbol_expr(controller.owner);
        let handler = Handler::of(self.symbol_expr(method));
        for path in paths {
            let mut base = Base::Other(vec![class]);
            let mut shown_prefix = fill(&prefix.shown());
            if table.has_absolute_paths && path.shown().starts_with(['/', '~']) {
                base = Base::Other(Vec::new());
                shown_prefix.clear();
            }
            let path = path
                .map_literals(|literal| fill(literal.trim_start_matches('~')))
                .without_last_slash();
            for verb in verbs {
                if controller.is_client {
                    self.add_request(
                        method,
                        Usage::Request,
                        verb,
                        [&prefix, &path],
                        annotation.name,
                    );
                    continue;
                }
                let span = (annotation.node, annotation.node);
                self.routes.push(FoundRoute {
                    shown_prefix: shown_prefix.clone(),
                    ..FoundRoute::new(base.clone(), verb, path.clone(), span, handler.clone())
                });
            }
        }
    }
}
