//! What the walkers of several languages share.

mod kit;
mod nodes;
mod rules;
mod walk;

pub(super) use kit::{Class, Home, Kit};
pub(super) use nodes::{VisitValues, field_if_kind, listed, listed_in, signature_end};
pub(super) use rules::{NamespaceRules, namespace_path};
pub(super) use walk::{Openness, Parameter, Walk};
