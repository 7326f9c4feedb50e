//! The members of a value, and the methods that a call on it can reach.

use std::rc::Rc;

use graph::SymbolKind;

use super::conversions::{Fit, have_same_parameters, subtyping};
use super::scopes::{NEAREST_EXTENSION, Scope};
use super::types::{
    first_or_unknown, is_number, is_record, is_undescribed, is_unknown, is_value_type, item_of,
    outside_name, signature_of, supertypes, widens,
};
use crate::declaration::{Access, Slot};
use crate::facts::{CONSTRUCTOR, FUNCTION, SELF, Space};
use crate::languages::common::{FIELD_AT, field_at};
use crate::languages::csharp::vocabulary::{
    ARITHMETIC, AS_NULLABLE, AWAITED, ITEM, RECORD, STRING, TYPE_OF, split_scope_path,
};
use crate::link::{Form, Item, Resolver, Value, Values, merge};

pub(super) fn member(
    resolver: &mut Resolver<'_>,
    value: &Value,
    name: &str,
    space: Space,
) -> Values {
    if let Some(position) = name.strip_prefix(FIELD_AT) {
        return part_at(resolver, value, position);
    }
    match name {
        TYPE_OF => vec![value.clone().in_form(Form::Itself)],
        ITEM => item(resolver, value),
        AWAITED => awaited(resolver, value),
        ARITHMETIC => arithmetic(value),
        AS_NULLABLE if is_value_type(value) => {
            let held = vec![value.clone().in_form(Form::Instance)];
            vec![resolver.standard("Nullable`1").with_arguments(vec![held])]
        }
        AS_NULLABLE => Vec::new(),
        "Invoke" if value.item.is_standard(FUNCTION) => vec![value.clone()],
        _ if is_record(value) => named_part(value, name),
        _ if space == Space::Method => unqualified_methods(resolver, value, name),
        _ => nearest_member(resolver, value, name, space),
    }
}

/// The field, property, nested type or methods `name` of the first supertype that has any.
fn nearest_member(resolver: &mut Resolver<'_>, value: &Value, name: &str, space: Space) -> Values {
    let skipped = usize::from(value.form == Form::Super);
    for class in supertypes(resolver, value).into_iter().skip(skipped) {
        let own = resolver.own_members(&class, Slot::Member, name, space);
        let mut members = own.unwrap_or_default();
        // The members of a partial type are filed without their namespaces.
        if space == Space::Type {
            members.retain(|member| {
                member.item.kind.is_type() || member.item.kind == SymbolKind::Type
            });
        }
        if !members.is_empty() {
            let bindings = resolver.bindings_of(&class);
            let members = resolver.seen_from(value, members, bindings).into_iter();
            return members
                .map(|member| member.inferred_if(class.is_inferred))
                .collect();
        }
    }
    Vec::new()
}

/// The methods that a bare `name` means inside the type of `value`.
fn unqualified_methods(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Values {
    let mut methods = methods_of(resolver, value, name, value.form == Form::Super);
    methods.retain(|method| {
        let is_own = is_declared_in(&method.item, &value.item) && value.form != Form::Super;
        is_own || access_of(resolver, method) != Access::Private
    });
    methods
}

/// The methods `name` of `value` and its bases, but for those that are overridden or hidden. A class
/// doesn't inherit those of its interfaces, which count only if `with_interfaces`.
fn methods_of(
    resolver: &mut Resolver<'_>,
    value: &Value,
    name: &str,
    with_interfaces: bool,
) -> Values {
    let mut classes = supertypes(resolver, value);
    if !with_interfaces && value.item.kind != SymbolKind::Interface {
        // The prelude leaves it to its interfaces to say what its classes have.
        classes.retain(|class| class.item.kind != SymbolKind::Interface || !class.item.is_ours());
    }
    // Constructors are not inherited.
    let searched = if name == CONSTRUCTOR { 1 } else { usize::MAX };
    let skipped = usize::from(value.form == Form::Super);
    let classes = classes.into_iter().skip(skipped).take(searched);
    let mut found = Values::new();
    let mut searched_firsts = Vec::new();
    for (distance, class) in (0..NEAREST_EXTENSION).zip(classes) {
        let Some(methods) = resolver.own_members(&class, Slot::Member, name, Space::Method) else {
            continue;
        };
        // Each part of a partial base has the members of all.
        let first = methods.first().map(|method| method.item.clone());
        if searched_firsts.contains(&first) {
            continue;
        }
        searched_firsts.push(first);
        let bindings = resolver.bindings_of(&class);
        let from_subclasses = found.len();
        for method in resolver.seen_from(value, methods, bindings) {
            let hiding = found[..from_subclasses]
                .iter_mut()
                .find(|nearer| have_same_parameters(resolver, nearer, &method));
            match hiding {
                // An override competes as if it stood where the method was first declared.
                Some(nearer) if is_override(resolver, nearer) => nearer.distance = distance,
                Some(_) => {}
                None => {
                    // What an override replaces may be outside the repository, and so farthest.
                    let is_override = is_override(resolver, &method);
                    let distance = if is_override {
                        NEAREST_EXTENSION - 1
                    } else {
                        distance
                    };
                    let method = Value { distance, ..method };
                    found = merge(found, [method.inferred_if(class.is_inferred)]);
                }
            }
        }
    }
    found
}

/// The methods and extension methods `name` of `receivers`. The `site` holds the scope of the call,
/// and then the type that it is written in.
pub(super) fn methods_at(
    resolver: &mut Resolver<'_>,
    mut receivers: Values,
    site: &[Value],
    name: &str,
) -> Values {
    let site = first_or_unknown(site);
    receivers.retain(|receiver| !is_unknown(receiver));
    let mut methods = Vec::new();
    for receiver in &receivers {
        let own = own_methods(resolver, receiver, name).into_iter();
        methods = merge(
            methods,
            own.map(|method| method.inferred_if(receiver.is_inferred)),
        );
    }
    let caller = first_or_unknown(&site.argument(1));
    methods.retain(|method| is_accessible(resolver, method, &caller));
    if receivers
        .iter()
        .any(|receiver| receiver.form != Form::Instance)
    {
        return methods;
    }
    let scope = first_or_unknown(&site.argument(0));
    let Some((path, namespace)) = split_scope_path(&scope.item.path) else {
        return methods;
    };
    let receiver = first_or_unknown(&receivers);
    let is_inferred = receiver.is_inferred || is_unknown(&receiver);
    let bindings = Rc::new(vec![(SELF.into(), receivers)]);
    for mut extension in (Scope { path, namespace }).extensions(resolver, name) {
        if may_extend(resolver, &extension, &receiver) {
            extension.bindings = Some(Rc::clone(&bindings));
            methods = merge(methods, [extension.inferred_if(is_inferred)]);
        }
    }
    methods
}

/// Whether `receiver` may suit the extension `method`, whatever their type arguments are.
fn may_extend(resolver: &mut Resolver<'_>, method: &Value, receiver: &Value) -> bool {
    let parameters = resolver.parameters(&method.item);
    let mut extended = first_or_unknown(parameters.first().map_or(&[], Vec::as_slice));
    extended.arguments = None;
    extended.item.is_type_parameter() || subtyping(resolver, receiver, &extended) != Fit::No
}

/// The methods `name` that the type of `receiver` declares or inherits.
fn own_methods(resolver: &mut Resolver<'_>, receiver: &Value, name: &str) -> Values {
    if receiver.item.is_module() || receiver.item.is_standard(FUNCTION) || is_record(receiver) {
        return resolver.members(vec![receiver.clone()], name, Space::Method);
    }
    let mut methods = methods_of(resolver, receiver, name, false);
    // A property may have the name of its type, so a value may stand for that type too.
    let is_of_type = receiver.form == Form::Itself;
    let mut suiting = methods.clone();
    suiting.retain(|method| {
        signature_of(resolver, &method.item).is_none_or(|it| it.is_static == is_of_type)
    });
    if !suiting.is_empty() {
        methods = suiting;
    }
    methods
}

fn access_of(resolver: &mut Resolver<'_>, method: &Value) -> Access {
    signature_of(resolver, &method.item).map_or(Access::Open, |signature| signature.access)
}

fn is_override(resolver: &mut Resolver<'_>, method: &Value) -> bool {
    signature_of(resolver, &method.item).is_some_and(|signature| signature.is_override)
}

/// The names of the definitions that lead to `item`, without the numbers of duplicates.
fn nesting(item: &Item) -> Vec<&str> {
    let parts = item.id.split('.');
    parts
        .map(|part| part.split(['~', '-']).next().unwrap_or(part))
        .collect()
}

/// The [`nesting`] of the type that declares `member`. All parts of a partial type have the same.
fn holder_of(member: &Item) -> Vec<&str> {
    let mut names = nesting(member);
    names.pop();
    names
}

fn is_declared_in(member: &Item, class: &Item) -> bool {
    holder_of(member) == nesting(class)
}

/// Whether code in the type of `caller` may call `method`.
fn is_accessible(resolver: &mut Resolver<'_>, method: &Value, caller: &Value) -> bool {
    let access = access_of(resolver, method);
    if access == Access::Open || nesting(&caller.item).starts_with(&holder_of(&method.item)) {
        return true;
    }
    // A nested type has the rights of those around it, whose bases are not looked into.
    let is_nested = caller.item.id.contains('.');
    let inherits = |class: &Value| is_declared_in(&method.item, &class.item);
    access == Access::Protected && (is_nested || supertypes(resolver, caller).iter().any(inherits))
}

/// What calling the method `name` of `value` with no arguments gives.
fn result_of(resolver: &mut Resolver<'_>, value: Values, name: &str) -> Values {
    let Some(method) = resolver
        .members(value, name, Space::Method)
        .into_iter()
        .next()
    else {
        return Vec::new();
    };
    let declared = resolver.declared(&method.item, Slot::Returns, "", Space::Value);
    let bindings = resolver.bindings_of(&method);
    resolver.substitute(declared.unwrap_or_default(), &bindings)
}

/// What `foreach` takes from `value`.
fn item(resolver: &mut Resolver<'_>, value: &Value) -> Values {
    if let Some(item) = item_of(resolver, value) {
        return item;
    }
    if value.arguments().len() == 1 && is_undescribed(resolver, value) {
        return value.argument(0);
    }
    let enumerator = result_of(resolver, vec![value.clone()], "GetEnumerator");
    let current = resolver.members(enumerator, "Current", Space::Value);
    resolver.settle(current)
}

fn awaited(resolver: &mut Resolver<'_>, value: &Value) -> Values {
    let awaiter = result_of(resolver, vec![value.clone()], "GetAwaiter");
    result_of(resolver, awaiter, "GetResult")
}

/// The type that a built-in operator gives for the two `operands`.
fn arithmetic(operands: &Value) -> Values {
    let left = first_or_unknown(&operands.argument(0));
    let right = first_or_unknown(&operands.argument(1));
    if outside_name(&left) == STRING || widens(&right, &left) {
        return vec![left];
    }
    if outside_name(&right) == STRING || widens(&left, &right) {
        return vec![right];
    }
    let is_shifted = matches!(outside_name(&left), "DateTime" | "DateTimeOffset")
        && outside_name(&right) == "TimeSpan";
    if left.item.kind == SymbolKind::Enum || is_shifted {
        return vec![left];
    }
    let keeps_type = is_number(&left) || matches!(outside_name(&left), "Boolean" | "TimeSpan");
    if keeps_type && left.item == right.item {
        return vec![left];
    }
    Vec::new()
}

/// The part `name` of a tuple or of an anonymous object.
fn named_part(record: &Value, name: &str) -> Values {
    let mut names = record.item.id.trim_start_matches(RECORD).split(',');
    let numbered = || {
        name.strip_prefix("Item")?
            .parse::<usize>()
            .ok()?
            .checked_sub(1)
    };
    let position = names.position(|part| part == name).or_else(numbered);
    position
        .map(|position| record.argument(position))
        .unwrap_or_default()
}

/// What taking `value` apart gives at `position`.
fn part_at(resolver: &mut Resolver<'_>, value: &Value, position: &str) -> Values {
    if is_record(value) || outside_name(value) == "KeyValuePair" {
        return position
            .parse()
            .map(|at| value.argument(at))
            .unwrap_or_default();
    }
    let fields = field_at(resolver, value, position).unwrap_or_default();
    let bindings = resolver.bindings_of(value);
    resolver.seen_from(value, fields, bindings)
}
