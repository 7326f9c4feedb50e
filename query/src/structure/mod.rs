//! What `overview` and `cycles` share: a folder's parts, what depends on what, and what to cut.

mod area;
mod arrows;
mod cut;
mod gaps;
mod links;
mod orders;
mod parts;

pub(crate) use area::Area;
pub(crate) use arrows::{Arrow, Network, bottom_up, tangles};
pub(crate) use cut::lightest_cut;
pub(crate) use gaps::note_gaps;
pub(crate) use links::{FileLinks, Link, is_inside_module, needs_imports, read_links};
pub(crate) use parts::{Piece, divide};
