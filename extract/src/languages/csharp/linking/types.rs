//! What kind of type a value has, and how a method can be called.

use graph::SymbolKind;

use crate::caps::lossless::LARGEST_COMPARED_TYPE;
use crate::declaration::{Key, Signature, Slot, Statement};
use crate::facts::{FUNCTION, without_arity};
use crate::languages::csharp::vocabulary::{ARRAY, RECORD, UNKNOWN_TYPE};
use crate::link::{Form, Item, Resolver, Value, Values};

/// Each type of numbers, and those that it converts to by itself.
const WIDER_NUMBERS: [(&str, &str); 12] = [
    ("SByte", "Int16 Int32 Int64 Single Double Decimal"),
    (
        "Byte",
        "Int16 UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal",
    ),
    ("Int16", "Int32 Int64 Single Double Decimal"),
    ("UInt16", "Int32 UInt32 Int64 UInt64 Single Double Decimal"),
    (
        "Char",
        "UInt16 Int32 UInt32 Int64 UInt64 Single Double Decimal",
    ),
    ("Int32", "Int64 Single Double Decimal"),
    ("UInt32", "Int64 UInt64 Single Double Decimal"),
    ("Int64", "Single Double Decimal"),
    ("UInt64", "Single Double Decimal"),
    ("Single", "Double"),
    ("Double", ""),
    ("Decimal", ""),
];

/// A value of no known type. Unlike an empty list, it can be bound to a type parameter.
pub(super) fn unknown() -> Value {
    Value::from(Item::type_parameter(&UNKNOWN_TYPE.into())).in_form(Form::Instance)
}

pub(super) fn is_unknown(value: &Value) -> bool {
    value.item.is_type_parameter() && value.item.id == UNKNOWN_TYPE
}

/// The first of `values`. Further ones are mostly the other parts of a partial type.
pub(super) fn first_or_unknown(values: &[Value]) -> Value {
    values.first().cloned().unwrap_or_else(unknown)
}

/// The same, but a type that is too large to be compared counts as unknown.
pub(super) fn comparable(values: &[Value]) -> Value {
    let mut unvisited: Vec<_> = values.first().into_iter().collect();
    for _ in 0..LARGEST_COMPARED_TYPE {
        let Some(part) = unvisited.pop() else {
            return first_or_unknown(values);
        };
        unvisited.extend(
            part.arguments()
                .iter()
                .filter_map(|argument| argument.first()),
        );
    }
    unknown()
}

/// The type argument of `value` at `position`.
pub(super) fn held(value: &Value, position: usize) -> Value {
    let argument = value.arguments().get(position);
    argument.map_or_else(unknown, |values| first_or_unknown(values))
}

/// The name of the type of `value` if it is from outside the repository, or else nothing.
pub(super) fn outside_name(value: &Value) -> &str {
    if value.item.is_ours() || value.item.is_type_parameter() {
        return "";
    }
    without_arity(value.item.name())
}

/// Whether `value` is of an outside type of which only the name is known.
pub(super) fn is_undescribed(resolver: &mut Resolver<'_>, value: &Value) -> bool {
    let name = outside_name(value);
    if name.is_empty() || name.starts_with('<') {
        return false;
    }
    // The prelude has no class without a base, but for `Object`.
    value.item.kind == SymbolKind::Class
        && name != "Object"
        && resolver.lineage(&value.item).len() < 2
}

pub(super) fn is_value_type(value: &Value) -> bool {
    matches!(value.item.kind, SymbolKind::Struct | SymbolKind::Enum) || is_record(value)
}

/// Whether `value` is a tuple, or of an anonymous type.
pub(super) fn is_record(value: &Value) -> bool {
    outside_name(value).starts_with(RECORD)
}

/// A span lives on the stack, so it can be neither an object nor a type argument.
pub(super) fn is_span(value: &Value) -> bool {
    matches!(outside_name(value), "Span" | "ReadOnlySpan")
}

pub(super) fn is_array(value: &Value) -> bool {
    outside_name(value) == without_arity(ARRAY)
}

/// The names of the types that `value` widens to, if it is a number.
fn wider_numbers(value: &Value) -> Option<&'static str> {
    let name = outside_name(value);
    let found = WIDER_NUMBERS.iter().find(|(number, _)| *number == name);
    found.map(|(_, wider)| *wider)
}

pub(super) fn is_number(value: &Value) -> bool {
    wider_numbers(value).is_some()
}

pub(super) fn widens(from: &Value, to: &Value) -> bool {
    let wider = wider_numbers(from).unwrap_or_default();
    wider
        .split_whitespace()
        .any(|name| name == outside_name(to))
}

/// The function that `value` is, or that it is an expression tree of.
pub(super) fn delegate_of(value: &Value) -> Option<Value> {
    match outside_name(value) {
        FUNCTION => Some(value.clone()),
        "Expression" => Some(held(value, 0)).filter(|inner| inner.item.is_standard(FUNCTION)),
        _ => None,
    }
}

/// The type of `value` and all its bases. Those of a type parameter are its bounds'.
pub(super) fn supertypes(resolver: &mut Resolver<'_>, value: &Value) -> Values {
    if !value.item.is_type_parameter() {
        // A type argument that is missing must not leave its parameter's name in the bases.
        let arguments =
            (0..value.arguments().len()).map(|position| match value.argument(position) {
                missing if missing.is_empty() => vec![unknown()],
                known => known,
            });
        return resolver.ancestors(&value.clone().with_arguments(arguments.collect()));
    }
    let mut all = vec![value.clone()];
    for bound in value.argument(0) {
        if resolver.step() {
            all.extend(supertypes(resolver, &bound));
        }
    }
    all
}

/// The type of the items of the collection `value`.
pub(super) fn item_of(resolver: &mut Resolver<'_>, value: &Value) -> Option<Values> {
    let is_sequence = |class: &&Value| {
        let name = outside_name(class);
        matches!(
            name,
            "IEnumerable" | "IAsyncEnumerable" | "Span" | "ReadOnlySpan"
        ) && class.arguments.is_some()
    };
    let supertypes = supertypes(resolver, value);
    let sequence = supertypes.iter().find(is_sequence)?;
    Some(sequence.argument(0))
}

/// `None` if `method` is no method, but a field that holds a delegate.
pub(super) fn signature_of(resolver: &mut Resolver<'_>, method: &Item) -> Option<Signature> {
    let declared = resolver.lookup(Key::new(&method.path, &method.id, Slot::Signature, ""));
    let (_, declaration) = declared.first()?;
    match &declaration.0 {
        Statement::Signature(signature) => Some((**signature).clone()),
        _ => None,
    }
}
