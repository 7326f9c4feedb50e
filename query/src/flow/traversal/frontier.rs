//! What a traversal may have missed.

use std::collections::BTreeSet;

use graph::Result;
use graph::flow::Via;

use super::Traversal;
use crate::flow::file::At;
use crate::flow::model::Unfollowed;
use crate::results::flow::UnfollowedReason;

/// Where a traversal came to something that it may not have all the edges of.
#[derive(Default)]
pub(super) struct Frontier {
    /// The functions that it has been in.
    pub visited: BTreeSet<At>,
    pub calls: BTreeSet<At>,
    /// The functions that it left for all of their callers.
    pub left: BTreeSet<At>,
    /// The edges that stand for others, each as the value that it leads into and its own way.
    pub edges: BTreeSet<(At, Via)>,
    pub thrown: BTreeSet<At>,
}

impl Traversal<'_> {
    /// The calls that it came to, and that may run something which it could not look into.
    fn open_calls(&self) -> Result<BTreeSet<At>> {
        let mut calls = self.frontier.calls.clone();
        if !self.rules.is_forward {
            calls.extend(&self.writes.open_calls);
            return Ok(calls);
        }
        // Going forward, a call matters only if it is handed what is followed, or can help itself.
        for &function in &self.frontier.visited {
            calls.extend(self.model.calls_reading_scope(function)?);
        }
        Ok(calls)
    }

    /// The places where what it followed may go on unseen. The calls `expected` don't count.
    pub fn unfollowed(&self, expected: &BTreeSet<At>) -> Result<Vec<Unfollowed>> {
        let mut places = Vec::new();
        for &call in self.open_calls()?.difference(expected) {
            if !(self.rules.is_barrier)(call) {
                places.extend(self.model.unfollowed_call(call)?);
            }
        }
        if !self.rules.crosses_calls {
            places.retain(|place| place.reason == UnfollowedReason::Reflection);
            return Ok(places);
        }
        for &function in &self.frontier.left {
            places.extend(self.model.unseen_callers(function)?);
        }
        for (value, via) in &self.frontier.edges {
            places.extend(self.model.unfollowed_edge(*value, via)?);
        }
        for &value in &self.frontier.thrown {
            places.extend(self.model.uncaught(value)?);
        }
        Ok(places)
    }
}
