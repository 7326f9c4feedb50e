//! Adds our part to the text of a file, and takes it out again. Nothing here does I/O.
//!
//! The parsers only say where things are. Their own editors would also reflow blank lines and
//! change line breaks, which a removal could not undo.

pub(crate) mod block;
mod checksum;
mod entry;
pub(crate) mod json;
pub(crate) mod skill;
pub(crate) mod toml;
