//! What the walkers of several languages share.

mod generated;
mod implicit;
mod labels;
mod nodes;
mod positions;
mod rules;
mod state;
mod strings;
mod walk;

pub(super) use generated::generated_id;
pub(super) use labels::{Place, TAKES, labels_of, parameters_of, taken_by};
pub(super) use nodes::{VisitValues, field_if_kind, listed, listed_in, signature_end};
pub(super) use rules::{FIELD_AT, NamespaceRules, field_at, namespace_path};
pub(super) use state::{Class, Home, WalkerState};
pub(super) use strings::unquoted;
pub(super) use walk::{Openness, Parameter, Walk, arity};
