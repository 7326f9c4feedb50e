//! Objects of options, as Vue and Pinia take them. Their parts all become members of one `this`.

use graph::{EdgeKind, Name, SymbolKind};

use super::functions::Naming;
use super::strings::string_content;
use super::{This, Walker, is_function, plain_name, registry, unwrapped};
use crate::builder::Owner;
use crate::declaration::Slot;
use crate::facts::{ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::languages::embedded::names::pascal_case;
use crate::syntax::Node;

/// The options that list members, and the kind of those.
const GROUPS: [(&str, SymbolKind); 5] = [
    ("methods", SymbolKind::Method),
    ("filters", SymbolKind::Method),
    ("actions", SymbolKind::Method),
    ("computed", SymbolKind::Property),
    ("getters", SymbolKind::Property),
];
/// The options that are functions, and return an object of more members.
const SOURCES: [&str; 4] = ["data", "state", "setup", "asyncData"];

/// What an object of options describes.
pub(super) struct Instance {
    /// The id under which its members are declared.
    pub id: Name,
    pub value: ExprId,
    /// What its methods are defined in.
    pub owner: Owner,
}

impl Walker {
    pub(super) fn options(&mut self, object: Node<'_>, instance: &Instance) {
        for option in object.children() {
            let name = name_of(option).map_or("", Node::text);
            let value = option.field("value").map_or(option, unwrapped);
            let group = GROUPS.iter().find(|(group, _)| *group == name);
            match (name, value.kind(), group) {
                (_, "object", Some((_, kind))) => self.group(value, *kind, instance),
                ("watch", "object", _) => self.watchers(value, instance),
                ("components", "object", _) => self.listed_components(value, instance),
                ("mixins", "array", _) => {
                    for mixin in value.children() {
                        self.mix_in(mixin, instance);
                    }
                }
                ("extends", ..) => self.mix_in(value, instance),
                _ => {
                    let function = self.option_value(option, SymbolKind::Method, instance);
                    if SOURCES.contains(&name) {
                        let members = self.out.result(function, Vec::new());
                        self.spread_into(&instance.id, members);
                    }
                }
            }
        }
    }

    fn group(&mut self, object: Node<'_>, kind: SymbolKind, instance: &Instance) {
        for member in object.children() {
            if member.kind() == "spread_element" {
                self.spread_members(member, instance);
                continue;
            }
            if kind == SymbolKind::Property {
                // A getter is given the instance too.
                self.expected = self.function_taking(vec![instance.value]);
            }
            let value = self.option_value(member, kind, instance);
            self.expected = ExprId::UNKNOWN;
            if let Some(name) = name_of(member) {
                self.out.declare(
                    &instance.id,
                    Slot::Member,
                    name.text(),
                    Spaces::VALUE,
                    value,
                );
            }
        }
    }

    /// `...shared`, or `...mapActions(useStore, […])`
    fn spread_members(&mut self, spread: Node<'_>, instance: &Instance) {
        let mut members = self.visit(spread);
        if let Some(call) = spread.first_child()
            && call.field_text("function").starts_with("map")
            && let Some(store) = listed(call, "arguments").next()
            && store.kind() == "identifier"
        {
            let hook = self.named(store);
            members = self.out.result(hook, Vec::new());
        }
        self.spread_into(&instance.id, members);
    }

    /// A watcher has the name of what it watches, so it is no symbol of its own.
    fn watchers(&mut self, object: Node<'_>, instance: &Instance) {
        let outer_owner = self.out.symbols.set_owner(instance.owner);
        for watcher in object.children() {
            if let Some(name) = name_of(watcher) {
                let watched = self.out.member(instance.value, name.text());
                self.out
                    .guess(EdgeKind::References, watched, Space::Value, name.line());
            }
            self.bound_value(watcher, instance);
        }
        self.out.symbols.set_owner(outer_owner);
    }

    /// Walks the functions in `member`, in which `this` is the instance.
    fn bound_value(&mut self, member: Node<'_>, instance: &Instance) {
        let value = member.field("value").map_or(member, unwrapped);
        if let Some(function) = function_of(member) {
            self.function_body(function, this_of(instance), ExprId::UNKNOWN);
        } else if value.kind() == "object" {
            for inner in value.children() {
                self.bound_value(inner, instance);
            }
        } else if let Some(name) = string_content(value) {
            let method = self.out.member(instance.value, name.text());
            self.out.call_implicitly(method, Space::Value, name.line());
        } else {
            self.visit(value);
        }
    }

    fn listed_components(&mut self, object: Node<'_>, instance: &Instance) {
        for member in object.children() {
            let value = member.field("value").unwrap_or(member);
            let mut component = self.visit(value);
            if is_function(value) {
                component = self.lazily_loaded(component);
            }
            if let Some(name) = name_of(member) {
                let tag = registry::tag(&pascal_case(name.text()));
                self.out
                    .describe(&instance.id, Slot::Member, &tag, component);
            }
        }
    }

    /// A mixin is a component, or a plain object of options.
    fn mix_in(&mut self, mixin: Node<'_>, instance: &Instance) {
        let mixin = self.visit(mixin);
        for (group, _) in GROUPS {
            let members = self.out.member(mixin, group);
            self.spread_into(&instance.id, members);
        }
        let of_component = self.out.instance(mixin);
        self.spread_into(&instance.id, of_component);
        self.spread_into(&instance.id, mixin);
    }

    /// The value of `member`. A function there, or a pair of `get` and `set`, becomes a symbol.
    fn option_value(&mut self, member: Node<'_>, kind: SymbolKind, instance: &Instance) -> ExprId {
        let value = member.field("value").unwrap_or(member);
        let function = function_of(member);
        let has_accessors = kind == SymbolKind::Property && value.kind() == "object";
        let name = name_of(member).filter(|name| name.range() != member.range());
        let Some(name) = name else {
            self.expected = ExprId::UNKNOWN;
            if function.is_none() {
                return self.visit(value);
            }
            self.bound_value(member, instance);
            return ExprId::UNKNOWN;
        };
        if function.is_none() && !has_accessors {
            self.expected = ExprId::UNKNOWN;
            return self.visit(value);
        }
        let outer_owner = self.out.symbols.set_owner(instance.owner);
        let defined = if let Some(function) = function {
            let naming = Naming {
                kind,
                ..Naming::method(name, member, this_of(instance))
            };
            self.named_function(function, naming)
        } else {
            let definition = Self::definition(Some(name), kind, member, Some(value));
            let property = self.out.define(definition);
            self.out.symbols.set_owner(property.owner);
            self.expected = ExprId::UNKNOWN;
            self.bound_value(member, instance);
            property
        };
        self.out.symbols.set_owner(outer_owner);
        // The framework, or whoever gets the instance, may call it.
        self.out.guess(
            EdgeKind::References,
            defined.expr,
            Space::Value,
            name.line(),
        );
        defined.expr
    }
}

fn this_of(instance: &Instance) -> This {
    This {
        value: instance.value,
        ..This::UNKNOWN
    }
}

pub(super) fn name_of(member: Node<'_>) -> Option<Node<'_>> {
    if member.kind() == "shorthand_property_identifier" {
        return Some(member);
    }
    plain_name(member.field("key").or(member.field("name"))?)
}

fn function_of(member: Node<'_>) -> Option<Node<'_>> {
    if member.kind() == "method_definition" {
        return Some(member);
    }
    let value = member.field("value").map(unwrapped);
    value.filter(|value| is_function(*value))
}
