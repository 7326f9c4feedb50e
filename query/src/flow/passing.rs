//! What crosses an edge: which fields of a value, and which arguments into which parameters.

use graph::Name;
use graph::flow::{CallSite, Function, ParameterKind, Slot, Via};

/// Overwritten fields past this many are forgotten, so they count as followed.
const MOST_EXCEPTIONS: usize = 4;

/// Which part of a value is being followed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Fields {
    Only(Name),
    /// Sorted.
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
        match (via, is_forward) {
            (Via::Copy, _) => Some(self.clone()),
            (Via::Derive, _) => Some(Self::ALL),
            (Via::Store(field), true) | (Via::Load(field), false) => {
                Some(Self::Only(field.clone()))
            }
            (Via::Load(field), true) | (Via::Store(field), false) => {
                self.include(field).then_some(Self::ALL)
            }
            (Via::Except(field), _) => match self.clone() {
                Self::Only(own) if own == *field => None,
                Self::AllBut(mut others)
                    if others.len() < MOST_EXCEPTIONS && !others.contains(field) =>
                {
                    others.insert(others.partition_point(|other| other < field), field.clone());
                    Some(Self::AllBut(others))
                }
                kept => Some(kept),
            },
        }
    }
}

/// Each argument of `call` with a parameter of `function` that it may fill, as values. `id` is
/// that function's id, which says what type it belongs to.
pub(super) fn bindings(call: &CallSite, function: &Function, id: &str) -> Vec<(u32, u32, Via)> {
    use ParameterKind::{ExplicitReceiver, Keyword, KeywordRest, Positional, Receiver, Rest};
    let qualifier = call.written.rsplit('.').nth(1);
    let has_receiver = call
        .arguments
        .iter()
        .any(|(slot, _)| *slot == Slot::Receiver);
    let is_through_type =
        qualifier.is_some() && (!has_receiver || qualifier == id.rsplit('.').nth(1));
    let constructs = function.is_constructor && call.name() != function.name;
    let takes_receiver_first = is_through_type
        && !constructs
        && function
            .parameters
            .first()
            .is_some_and(|first| first.kind == ExplicitReceiver);

    let of_kind = |kinds: &'static [ParameterKind]| {
        function
            .parameters
            .iter()
            .filter(move |parameter| kinds.contains(&parameter.kind))
    };
    let mut positions = of_kind(if takes_receiver_first {
        &[ExplicitReceiver, Positional]
    } else {
        &[Positional]
    });
    let (mut bound, mut is_after_spread) = (Vec::new(), false);
    for (slot, argument) in &call.arguments {
        is_after_spread |= *slot == Slot::Spread;
        let (exact, others) = match slot {
            Slot::Callee => (None, Vec::new()),
            Slot::Receiver => (
                of_kind(&[Receiver, ExplicitReceiver])
                    .next()
                    .filter(|_| !takes_receiver_first && !constructs),
                Vec::new(),
            ),
            Slot::Positional if !is_after_spread => (positions.next(), of_kind(&[Rest]).collect()),
            Slot::Positional | Slot::Spread => {
                (None, positions.clone().chain(of_kind(&[Rest])).collect())
            }
            Slot::Keyword(name) => (
                of_kind(&[Positional, Keyword]).find(|parameter| parameter.name == *name),
                of_kind(&[KeywordRest]).collect(),
            ),
            Slot::KeywordSpread => (
                None,
                positions
                    .clone()
                    .chain(of_kind(&[Keyword, KeywordRest]))
                    .collect(),
            ),
        };
        match exact {
            Some(parameter) => bound.push((*argument, parameter.value, Via::Copy)),
            None => bound.extend(others.into_iter().map(|parameter| {
                let via = match (slot, parameter.kind) {
                    (Slot::Keyword(name), _) => Via::Store(name.clone()),
                    (Slot::KeywordSpread, KeywordRest) => Via::Copy,
                    (Slot::KeywordSpread, _) => Via::Load(parameter.name.clone()),
                    _ => Via::Derive,
                };
                (*argument, parameter.value, via)
            })),
        }
    }
    bound
}
