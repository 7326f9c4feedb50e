//! What goes into a ranking beside the question, and what comes out.

use graph::sqlite::{CatalogFile, UnitDetails, UnitKind};
use graph::{Name, NodeId};

use crate::signals::Signals;

/// Whether units of a kind in a file may be hits.
pub type Admits<'a> = &'a dyn Fn(&CatalogFile, UnitKind) -> bool;

/// A unit whose vector is near the question's.
#[derive(Clone, Debug)]
pub struct Nearby {
    /// The symbol or passage.
    pub node: NodeId,
    /// From 0, for one as near as many others, to 1 for the same meaning.
    pub nearness: f32,
}

/// A symbol or passage in a ranking.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hit {
    /// Its file.
    pub path: Name,
    /// What it is.
    pub kind: UnitKind,
    /// Its id, name and lines.
    pub details: UnitDetails,
    /// The sum of its weighted signals.
    pub score: f32,
    /// Its signals.
    pub signals: Signals,
    /// The line in it that a stack frame or a `path:line` points at.
    pub pointed_line: Option<u32>,
    /// Its rank, from 1, and its score without vectors. It has none if only its vector matches.
    pub by_words: Option<(usize, f32)>,
}
