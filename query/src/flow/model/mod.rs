//! The edges that no one function's graph has, and the places where we know of none.

mod accessors;
mod changes;
mod outside;
mod unfollowed;
mod variables;

use std::rc::Rc;

use graph::Name;

use super::file::At;
use super::library::Called;
use super::memo::Memo;
use super::program::Program;
use crate::results::flow::UnfollowedReason;

pub(crate) use unfollowed::Unfollowed;
pub(super) use variables::Variable;

/// A program, with what one request has worked out about it.
pub(crate) struct Model<'a> {
    pub program: &'a Program<'a>,
    /// By the number of the file.
    ties: Memo<u32, Rc<variables::FileTies>>,
    uses: Memo<Variable, Rc<variables::Uses>>,
    called: Memo<At, Rc<Called>>,
    doubts: Memo<At, Option<UnfollowedReason>>,
    sharing: Memo<At, Rc<changes::Sharing>>,
    accessors: Memo<Name, Rc<accessors::Accessors>>,
}

impl<'a> Model<'a> {
    pub fn new(program: &'a Program<'a>) -> Self {
        Self {
            program,
            ties: Memo::default(),
            uses: Memo::default(),
            called: Memo::default(),
            doubts: Memo::default(),
            sharing: Memo::default(),
            accessors: Memo::default(),
        }
    }
}
