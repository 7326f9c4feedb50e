//! Parameters that a call names by their labels, so that an argument's position says little.

use super::state::WalkerState;
use crate::declaration::{Key, Label, Slot, Statement};
use crate::facts::{ExprId, Space};
use crate::link::{Item, Resolver, Value, Values};

/// With a [`Place`] after it, this member of a function gives a value of that parameter.
pub(in crate::languages) const TAKES: &str = "<takes>";
/// No label can be spelled so.
const LAST: &str = "<last>";

/// How an argument finds its parameter.
#[derive(Clone, Copy)]
pub(in crate::languages) enum Place<'a> {
    Labelled(&'a str),
    /// Its position among the arguments that have no label.
    Unlabelled(usize),
    Last,
}

impl WalkerState {
    /// Declares the `labels` of the present function's parameters, and a value of each.
    pub fn declare_labels(&mut self, labels: Vec<Label>, values: Vec<ExprId>) {
        if labels.is_empty() {
            return;
        }
        let function = self.out.symbols.owner_id();
        self.out
            .state_of(&function, Slot::Labels, Statement::Labels(labels));
        self.out.declare_parameters(&function, values);
    }

    /// A value of the type that `function` takes at `place`.
    pub fn wanted_at(&mut self, function: ExprId, place: Place<'_>) -> ExprId {
        let member = match place {
            Place::Labelled(label) => format!("{TAKES}{label}"),
            Place::Unlabelled(position) => format!("{TAKES}{position}"),
            Place::Last => format!("{TAKES}{LAST}"),
        };
        self.out.member(function, &member)
    }
}

pub(in crate::languages) fn labels_of(resolver: &mut Resolver<'_>, function: &Item) -> Vec<Label> {
    let declared = resolver.lookup(Key::new(&function.path, &function.id, Slot::Labels, ""));
    match declared.first().map(|(_, declaration)| &declaration.0) {
        Some(Statement::Labels(labels)) => labels.clone(),
        _ => Vec::new(),
    }
}

/// A value of each parameter of `function`, as its receiver's type arguments make it.
pub(in crate::languages) fn parameters_of(
    resolver: &mut Resolver<'_>,
    function: &Value,
) -> Vec<Values> {
    let tuples = resolver.declared(&function.item, Slot::Parameters, "", Space::Value);
    let bindings = resolver.bindings_of(function);
    let tuples = resolver.substitute(tuples.unwrap_or_default(), &bindings);
    match tuples.first() {
        Some(tuple) => tuple.arguments().to_vec(),
        None => Vec::new(),
    }
}

/// What `function` takes at `place`, which is what follows [`TAKES`].
pub(in crate::languages) fn taken_by(
    resolver: &mut Resolver<'_>,
    function: &Value,
    place: &str,
) -> Values {
    let labels = labels_of(resolver, &function.item);
    let position = if place == LAST {
        labels.len().checked_sub(1)
    } else if let Ok(count) = place.parse() {
        let mut unlabelled = (0..labels.len()).filter(|at| labels[*at].name.is_empty());
        unlabelled.nth(count)
    } else {
        labels.iter().position(|label| label.name == place)
    };
    let Some(position) = position else {
        return Vec::new();
    };
    let parameters = parameters_of(resolver, function);
    parameters.into_iter().nth(position).unwrap_or_default()
}
