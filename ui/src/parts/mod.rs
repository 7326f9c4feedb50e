//! The pieces that several pages are made of.

pub(crate) mod code;
pub(crate) mod layout;
pub(crate) mod rows;
pub(crate) mod text;
