//! What crosses an edge: which fields of a value, and which arguments into which parameters.

use graph::Name;
use graph::flow::ParameterKind::{
    ExplicitReceiver, Keyword, KeywordRest, Positional, Receiver, Rest,
};
use graph::flow::{CallSite, Function, Parameter, ParameterKind, Slot, Via, last_name};

/// Overwritten fields past this many are forgotten, so they count as followed.
const MOST_EXCEPTIONS: usize = 4;

/// Which part of a value is being followed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fields {
    Only(Name),
    /// The names are sorted, so that equal sets are equal.
    AllBut(Vec<Name>),
}

impl Fields {
    pub const ALL: Self = Self::AllBut(Vec::new());

    pub fn include(&self, field: &Name) -> bool {
        match self {
            Self::Only(own) => own == field,
            Self::AllBut(others) => !others.contains(field),
        }
    }

    /// What is followed on the other side of `via`, if anything.
    pub fn across(&self, via: &Via, is_forward: bool) -> Option<Self> {
        match via {
            Via::Copy => Some(self.clone()),
            Via::Derive => Some(Self::ALL),
            Via::Store(field) if is_forward => Some(Self::Only(field.clone())),
            Via::Load(field) if !is_forward => Some(Self::Only(field.clone())),
            Via::Load(field) | Via::Store(field) => self.include(field).then_some(Self::ALL),
            Via::Except(field) => self.without(field),
        }
    }

    /// What is left once `field` is overwritten.
    fn without(&self, field: &Name) -> Option<Self> {
        match self {
            Self::Only(own) if own == field => None,
            Self::AllBut(others) if others.len() < MOST_EXCEPTIONS && !others.contains(field) => {
                let mut others = others.clone();
                others.push(field.clone());
                others.sort();
                Some(Self::AllBut(others))
            }
            _ => Some(self.clone()),
        }
    }
}

/// An argument and a parameter that it may fill, each as the position of its value.
pub(super) struct Binding {
    pub argument: u32,
    pub parameter: u32,
    pub via: Via,
}

/// Where a function's receiver comes from in one call.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ReceiverSource {
    /// It is what stands before the dot, as in `cart.total()`.
    BeforeDot,
    /// It is the first argument of a call through the type, as in `Cart.total(cart)`.
    FirstArgument,
    /// The call makes it, as in `Cart()`.
    Constructed,
}

fn receiver_source(call: &CallSite, function: &Function, id: &str) -> ReceiverSource {
    if function.is_constructor && call.name() != function.name {
        return ReceiverSource::Constructed;
    }
    let qualifier = call.written.rsplit('.').nth(1);
    let own_type = id.rsplit('.').nth(1);
    let mut slots = call.arguments.iter().map(|(slot, _)| slot);
    let has_receiver = slots.any(|slot| *slot == Slot::Receiver);
    let is_through_type = qualifier.is_some() && (!has_receiver || qualifier == own_type);
    match function.parameters.first() {
        Some(first) if is_through_type && first.kind == ExplicitReceiver => {
            ReceiverSource::FirstArgument
        }
        _ => ReceiverSource::BeforeDot,
    }
}

/// `call` as a plain call of the function `id`, if it is JavaScript's `f.call(receiver, …)` or
/// `f.apply(receiver, […])`.
fn as_direct_call(call: &CallSite, id: &str) -> Option<CallSite> {
    let (function, method) = call.written.rsplit_once('.')?;
    if !matches!(method, "call" | "apply" | "bind") || method == last_name(id) {
        return None;
    }
    let mut arguments = call.arguments.get(1..)?.to_vec();
    if let Some((slot @ Slot::Positional, _)) = arguments.first_mut() {
        *slot = Slot::Receiver;
    }
    if method == "apply"
        && let Some((slot, _)) = arguments.get_mut(1)
    {
        *slot = Slot::Spread;
    }
    Some(CallSite {
        written: function.into(),
        arguments,
        ..call.clone()
    })
}

/// Each argument of `call` with the parameters of `function` that it may fill. `id` is that
/// function's id, which says what type it belongs to.
pub(super) fn bindings(call: &CallSite, function: &Function, id: &str) -> Vec<Binding> {
    let of_kind = |kinds: &'static [ParameterKind]| {
        let parameters = function.parameters.iter();
        parameters.filter(move |parameter| kinds.contains(&parameter.kind))
    };
    let direct = as_direct_call(call, id);
    let call = direct.as_ref().unwrap_or(call);
    let receiver = receiver_source(call, function, id);
    let mut unfilled = if receiver == ReceiverSource::FirstArgument {
        of_kind(&[ExplicitReceiver, Positional])
    } else {
        of_kind(&[Positional])
    };
    let mut bindings = Vec::new();
    // After a spread, nobody knows which position an argument has.
    let mut is_after_spread = false;
    for (slot, argument) in &call.arguments {
        is_after_spread |= *slot == Slot::Spread;
        let exact = match slot {
            Slot::Receiver if receiver == ReceiverSource::BeforeDot => {
                of_kind(&[Receiver, ExplicitReceiver]).next()
            }
            Slot::Positional if !is_after_spread => unfilled.next(),
            Slot::Keyword(name) => {
                of_kind(&[Positional, Keyword]).find(|parameter| parameter.name == *name)
            }
            _ => None,
        };
        if let Some(parameter) = exact {
            bindings.push(Binding {
                argument: *argument,
                parameter: parameter.value,
                via: Via::Copy,
            });
            continue;
        }
        let candidates: Vec<_> = match slot {
            Slot::Callee | Slot::Receiver => Vec::new(),
            Slot::Positional | Slot::Spread => unfilled.clone().chain(of_kind(&[Rest])).collect(),
            Slot::Keyword(_) => of_kind(&[KeywordRest]).collect(),
            Slot::KeywordSpread => {
                let by_name = of_kind(&[Keyword, KeywordRest]);
                unfilled.clone().chain(by_name).collect()
            }
        };
        for parameter in candidates {
            bindings.push(Binding {
                argument: *argument,
                parameter: parameter.value,
                via: inexact_via(slot, parameter),
            });
        }
    }
    bindings
}

/// How an argument gets into a `parameter` that is not its alone.
fn inexact_via(slot: &Slot, parameter: &Parameter) -> Via {
    match (slot, parameter.kind) {
        (Slot::Keyword(name), _) => Via::Store(name.clone()),
        (Slot::KeywordSpread, KeywordRest) => Via::Copy,
        (Slot::KeywordSpread, _) => Via::Load(parameter.name.clone()),
        _ => Via::Derive,
    }
}
