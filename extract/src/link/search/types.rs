//! How Kotlin's types relate to each other.

use graph::SymbolKind;

use crate::declaration::{Key, Slot};
use crate::facts::{CALL, FUNCTION, Space};
use crate::link::{Form, Item, NULL, Resolver, Value, Values, merge};

/// The member of a class that is its companion object, whatever that is named.
pub(crate) const COMPANION: &str = "<companion>";
/// This member of a function type is its receiver. The type's last argument is a standard type of
/// this name, which holds it.
pub(crate) const RECEIVER: &str = "<receiver>";
/// Kotlin's types go by their names in Java, where this one is `Any`.
const ANY: &str = "Object";
/// An integer literal can be given for one of these too.
const OTHER_INTEGERS: [&str; 3] = ["long", "short", "byte"];

/// An array of a primitive type, as Java or a `vararg` has it, is of a class of its own.
const PRIMITIVE_ARRAYS: [(&str, &str); 4] = [
    ("byte", "ByteArray"),
    ("char", "CharArray"),
    ("int", "IntArray"),
    ("long", "LongArray"),
];

/// How well a value suits a parameter, worst first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Fit {
    /// It takes a smart cast, or a relation between outside types.
    Unlikely,
    /// One of the two is unknown, or it takes a conversion.
    Possible,
    Sure,
}

pub(super) fn is_function(value: &Value) -> bool {
    value.item.is_standard(FUNCTION)
}

/// Whether the function `given` has the parameters of the function type `wanted`. One that names
/// none may still have `it`.
fn takes_as_many(wanted: &Value, given: &Value) -> bool {
    let count = |function: &Value| {
        let is_receiver = |types: &&Values| types.iter().any(|one| one.item.is_standard(RECEIVER));
        let parameters = function.arguments().iter().skip(1);
        parameters.filter(|types| !is_receiver(types)).count()
    };
    // A receiver and a first parameter can stand for each other.
    let are_alike = wanted.arguments().len() == given.arguments().len();
    match count(given) {
        0 => count(wanted) <= 1,
        named => named == count(wanted) || are_alike && has_types(given),
    }
}

/// Whether `function` is a value with a declared type, and no lambda.
fn has_types(function: &Value) -> bool {
    !function.argument(1).is_empty()
}

/// Whether `value` is a type parameter of which nothing is known.
fn is_unbounded(value: &Value) -> bool {
    let mut bounds = value.arguments().iter().flatten();
    value.item.is_type_parameter() && bounds.all(|bound| bound.item.is_standard(ANY))
}

impl Resolver<'_> {
    /// `value` as Kotlin sees it, if Java declared it.
    pub(super) fn as_kotlin_type(&mut self, mut value: Value) -> Value {
        if value.item.is_standard("<array>") || value.item.is_standard("Array") {
            let items = value.argument(0);
            let holds =
                |(item, _): &&(&str, &str)| items.iter().any(|one| one.item.is_standard(item));
            let array = PRIMITIVE_ARRAYS.iter().find(holds);
            value.item = self.standard(array.map_or("Array", |(_, name)| name)).item;
        }
        value
    }

    /// A value of the nearest type that all of `values` have, if that is known.
    pub(super) fn common_type(&mut self, values: Values) -> Option<Value> {
        let mut instances = Vec::new();
        for value in values {
            if is_unbounded(&value) || value.item.is_module() || value.is_function() {
                continue;
            }
            instances.push(match value.form {
                // The name of a class is a value only by its companion, and that of an object always.
                Form::Itself => self
                    .companion_of(&value)
                    .unwrap_or(value.in_form(Form::Instance)),
                Form::Instance | Form::Super => self.as_kotlin_type(value),
            });
        }
        if instances.len() > 1 {
            instances.retain(|value| !value.item.is_standard(NULL));
        }
        let (first, others) = instances.split_first()?;
        if others.is_empty() {
            return Some(first.clone());
        }
        let mut shared = self.supertypes(first);
        for other in others {
            let supertypes = self.supertypes(other);
            shared.retain(|one| supertypes.iter().any(|it| it.item == one.item));
        }
        let nearest = shared.into_iter().next()?;
        // Numbers of several types come of arithmetic with an unknown one, which decides the type.
        if nearest.item.is_standard("Number") {
            return None;
        }
        Some(nearest.in_form(Form::Instance).inferred_if(true))
    }

    /// The type of `value` and its bases. For a type parameter, those of its bounds.
    pub(super) fn supertypes(&mut self, value: &Value) -> Values {
        if value.item.kind == SymbolKind::Enum {
            let base = self
                .standard("Enum")
                .with_arguments(vec![vec![value.clone()]]);
            return merge(self.ancestors(value), self.ancestors(&base));
        }
        if !value.item.is_type_parameter() {
            return self.ancestors(value);
        }
        let bounds = value.argument(0);
        bounds
            .iter()
            .flat_map(|bound| self.ancestors(bound))
            .collect()
    }

    pub(super) fn companion_of(&mut self, class: &Value) -> Option<Value> {
        if !class.item.is_ours() {
            return None;
        }
        let declared = self.declared(&class.item, Slot::Member, COMPANION, Space::Type)?;
        let companion = declared.into_iter().next()?;
        Some(
            companion
                .in_form(Form::Instance)
                .inferred_if(class.is_inferred),
        )
    }

    /// The companions of `class` and of its bases.
    pub(super) fn companions_in_sight(&mut self, class: &Value) -> Values {
        let lineage = self.lineage(&class.item);
        lineage
            .iter()
            .filter_map(|class| self.companion_of(class))
            .collect()
    }

    /// Whether all that is known of `class` is its name.
    fn is_opaque(&mut self, class: &Item) -> bool {
        if class.is_ours() || class.id.starts_with('<') {
            return false;
        }
        let key = Key::new(&class.path, "", Slot::Member, &class.id);
        self.lookup(key).is_empty()
    }

    /// Whether each value of the type `narrow` is one of the type `wide`.
    pub(super) fn is_subtype(&mut self, narrow: &Value, wide: &Value) -> bool {
        if narrow.item.is_type_parameter() || narrow.item != wide.item {
            return self.class_fit(wide, narrow) == Some(Fit::Sure);
        }
        if is_function(wide) {
            return true;
        }
        let mut arguments = narrow.arguments().iter().zip(wide.arguments());
        arguments.all(|(narrow, wide)| match (narrow.first(), wide.first()) {
            (Some(narrow), Some(wide)) => self.is_subtype(narrow, wide),
            (_, wide) => wide.is_none_or(is_unbounded),
        })
    }

    /// How well `given` suits a parameter of the type `wanted`. `None` if it can't be passed.
    pub(super) fn kotlin_fit(&mut self, wanted: &Value, given: &Value) -> Option<Fit> {
        let mut fit = self.class_fit(wanted, given)?;
        if is_function(wanted) && is_function(given) && !takes_as_many(wanted, given) {
            return Some(Fit::Unlikely);
        }
        if wanted.arguments.is_none() || wanted.item.is_type_parameter() || is_function(wanted) {
            return Some(fit);
        }
        let supertypes = self.supertypes(given);
        let Some(aligned) = supertypes.iter().find(|one| one.item == wanted.item) else {
            return Some(fit);
        };
        for (wanted, given) in wanted.arguments().iter().zip(aligned.arguments()) {
            if let ([wanted], [given]) = (&wanted[..], &given[..])
                && !is_unbounded(given)
            {
                fit = fit.min(self.class_fit(wanted, given)?);
            }
        }
        Some(fit)
    }

    /// The same, with no regard to type arguments.
    fn class_fit(&mut self, wanted: &Value, given: &Value) -> Option<Fit> {
        if given.item.is_standard(NULL) {
            return Some(Fit::Possible);
        }
        if is_unbounded(wanted) || wanted.item.is_standard(ANY) {
            return Some(Fit::Sure);
        }
        if wanted.item.is_type_parameter() {
            let bound = wanted.arguments().iter().flatten().next()?;
            return self.class_fit(bound, given);
        }
        let supertypes = self.supertypes(given);
        if supertypes.iter().any(|one| one.item == wanted.item) {
            return Some(Fit::Sure);
        }
        if is_function(given) {
            let methods = self.members(vec![wanted.clone()], CALL, Space::Method);
            let converts = !methods.is_empty() || self.is_opaque(&wanted.item);
            return converts.then_some(Fit::Possible);
        }
        let is_integer = |name: &&str| wanted.item.is_standard(name);
        if given.item.is_standard("int") && OTHER_INTEGERS.iter().any(is_integer) {
            return Some(Fit::Possible);
        }
        let is_downcast = given.item.is_standard(ANY)
            || is_unbounded(given)
            || self
                .lineage(&wanted.item)
                .iter()
                .any(|one| one.item == given.item);
        let may_be = is_downcast || self.may_be_related(&wanted.item, &supertypes);
        may_be.then_some(Fit::Unlikely)
    }

    /// Whether a value with these `supertypes` may be a `wanted` by what is declared outside the
    /// repository. The prelude lists as classes only those that nothing extends.
    fn may_be_related(&mut self, wanted: &Item, supertypes: &[Value]) -> bool {
        if self.is_opaque(wanted) {
            return supertypes.iter().any(|one| !one.item.is_ours());
        }
        !wanted.is_ours()
            && wanted.kind == SymbolKind::Interface
            && supertypes.iter().any(|one| self.is_opaque(&one.item))
    }
}
