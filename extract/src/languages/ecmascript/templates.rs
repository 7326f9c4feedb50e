//! The markup of components: what its names mean, and the calls that its translation has.

use graph::{EdgeKind, Name};

use super::strings::string_content;
use super::{This, Walker, registry};
use crate::builder::{Defined, Owner, ScopeKind};
use crate::facts::{ExprId, Space};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::languages::embedded::markers;
use crate::paths;
use crate::syntax::Node;

/// Svelte's own names with a `$`. Any other subscribes to the store of that name.
const RUNES: [&str; 7] = [
    "state", "derived", "effect", "props", "bindable", "inspect", "host",
];

/// The component that is being walked, as its markup sees it.
#[derive(Clone)]
pub(super) struct View {
    owner: Owner,
    /// The value whose members the markup may name, if there is one.
    pub instance: ExprId,
    /// Whether the markup may name what the scripts declare.
    pub sees_scripts: bool,
    /// For a Vue component, whose markup may use others that it doesn't import: its name and itself.
    itself: Option<(Name, ExprId)>,
    has_store_prefix: bool,
    /// The outermost scope of the markup, while that is being walked.
    markup_scope: Option<usize>,
}

impl View {
    pub fn of_members(owner: Owner, instance: ExprId) -> Self {
        Self {
            owner,
            instance,
            sees_scripts: false,
            itself: None,
            has_store_prefix: false,
            markup_scope: None,
        }
    }

    pub fn of_component(path: &str, name: &str, component: &Defined) -> Self {
        let mut view = Self::of_members(component.owner, ExprId::UNKNOWN);
        view.has_store_prefix = paths::extension(path) == "svelte";
        if paths::extension(path) == "vue" {
            view.itself = Some((name.into(), component.expr));
        }
        view
    }
}

impl Walker {
    /// What the bare `name` means here.
    pub(super) fn variable(&mut self, name: &str) -> ExprId {
        let Some(view) = &self.view else {
            return self.out.name(name, Space::Value);
        };
        if view.has_store_prefix
            && let Some(store) = name.strip_prefix('$')
            && !RUNES.contains(&store)
            && self.home_of(name).is_none()
        {
            return self.out.name(store, Space::Value);
        }
        let Some(markup_scope) = view.markup_scope else {
            return self.bound_or_auto_imported(name);
        };
        let is_visible = |home| view.sees_scripts || home >= markup_scope;
        if view.instance == ExprId::UNKNOWN || self.home_of(name).is_some_and(is_visible) {
            return self.bound_or_auto_imported(name);
        }
        self.out.member(view.instance, name)
    }

    /// What `name` is bound to. In a Vue component, Nuxt may supply one that nothing binds.
    fn bound_or_auto_imported(&mut self, name: &str) -> ExprId {
        let bound = self.out.name(name, Space::Value);
        if paths::extension(&self.out.path) != "vue" || self.home_of(name).is_some() {
            return bound;
        }
        let supplied = self.registered(&registry::auto_import(name));
        self.out.first([bound, supplied])
    }

    /// The scope that has bound `name` so far. Scripts are walked before markup.
    fn home_of(&self, name: &str) -> Option<usize> {
        self.out.scopes.home_of(name, |_, binds| binds)
    }

    /// Walks `call` if it is one of those that a translation writes, and says whether it is.
    pub(super) fn template_call(&mut self, call: Node<'_>) -> bool {
        let Some(view) = self.view.clone() else {
            return false;
        };
        let mut arguments = listed(call, "arguments");
        let Some(first) = arguments.next() else {
            return false;
        };
        match call.field_text("function") {
            markers::TEMPLATE => self.markup(first, view),
            markers::COMPONENT => self.render(first, &view),
            markers::SELECT => self.select(first, arguments),
            markers::PIPE => self.pipe(first),
            marker @ (markers::EACH | markers::WITH) => {
                let mut value = self.visit(first);
                if marker == markers::EACH {
                    value = self.element_of(value);
                }
                let expected = self.function_taking(vec![value]);
                for body in arguments {
                    self.passed_as(expected, body);
                }
            }
            _ => return false,
        }
        true
    }

    fn markup(&mut self, body: Node<'_>, view: View) {
        let outer_owner = self.out.symbols.set_owner(view.owner);
        let this = This {
            value: view.instance,
            ..This::UNKNOWN
        };
        let outer_this = std::mem::replace(&mut self.this, this);
        self.out.scopes.enter(ScopeKind::Function);
        self.view = Some(View {
            markup_scope: self.out.scopes.home_of("", |_, _| true),
            ..view.clone()
        });
        self.visit(body);
        self.view = Some(view);
        self.out.scopes.leave();
        self.this = outer_this;
        self.out.symbols.set_owner(outer_owner);
    }

    /// Notes that the markup renders the component `name`.
    fn render(&mut self, name: Node<'_>, view: &View) {
        let text = name.text();
        let (Some((own_name, itself)), "identifier") = (&view.itself, name.kind()) else {
            self.callee(name);
            return;
        };
        let tag = registry::tag(text);
        let listed = self.out.member(view.instance, &tag);
        let mut spellings = [text.to_owned(), camel_case(text)].into_iter();
        let other = match spellings.find(|spelling| self.home_of(spelling).is_some()) {
            Some(bound) => self.out.name(&bound, Space::Value),
            None if own_name == text => *itself,
            None => self.registered(&tag),
        };
        let component = self.out.first([listed, other]);
        self.out.call(component, text, Space::Value, name.line());
    }

    /// Notes that the markup renders what has `selector`, and binds its `inputs`.
    fn select<'t>(&mut self, selector: Node<'_>, inputs: impl Iterator<Item = Node<'t>>) {
        let Some(selector) = string_content(selector) else {
            return;
        };
        let class = self.registered(&registry::selector(selector.text()));
        let class = self.out.local(class);
        self.out
            .guess(EdgeKind::Calls, class, Space::Value, selector.line());
        let instance = self.out.instance(class);
        for input in inputs.filter_map(string_content) {
            let member = self.out.member(instance, input.text());
            self.out
                .guess(EdgeKind::References, member, Space::Value, input.line());
        }
    }

    fn pipe(&mut self, name: Node<'_>) {
        if let Some(name) = string_content(name) {
            let class = self.registered(&registry::pipe(name.text()));
            let instance = self.out.instance(class);
            self.out
                .call_member_implicitly(instance, "transform", name.line());
        }
    }
}

pub(super) fn camel_case(name: &str) -> String {
    let mut characters = name.chars();
    let first = characters.next().into_iter().flat_map(char::to_lowercase);
    first.chain(characters).collect()
}
