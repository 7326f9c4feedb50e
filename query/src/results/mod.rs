//! The results that several commands share, each with its text form and merge rule. A result that
//! one command has to itself is in that command's module.

pub(crate) mod changes;
pub(crate) mod flow;
pub(crate) mod gaps;
pub(crate) mod mark;
pub(crate) mod plans;
pub(crate) mod relations;
pub(crate) mod search;
pub(crate) mod symbols;
