//! The rules that an edge into another repository gives.

use graph::reach::{Fact, Reason};
use graph::{EdgeKind, NodeId};

use super::rule_set::fact;

/// What follows in the repository of `to` from an edge of `kind`. Each rule is a fact of the
/// repository of `from`, the fact that it leads to, and why. Both nodes have plain paths.
///
/// Nothing leads back, because a file's own rules already let outside code run what it may.
pub fn rules_of_crossing(from: &NodeId, kind: EdgeKind, to: &NodeId) -> Vec<(Fact, Fact, Reason)> {
    let user = Fact::used(from);
    let used = Fact::used(to);
    match kind {
        EdgeKind::Calls => vec![
            (user, used, Reason::Certain),
            (user, fact::made(used), Reason::Certain),
        ],
        EdgeKind::References => vec![(user, used, Reason::Certain)],
        EdgeKind::Imports => vec![(user, used, Reason::Loading)],
        EdgeKind::Extends | EdgeKind::Implements => vec![
            (user, used, Reason::Certain),
            (fact::made(user), fact::made(used), Reason::Certain),
            (
                fact::any_member(user),
                fact::any_member(used),
                Reason::Implicit,
            ),
        ],
        EdgeKind::Overrides => Vec::new(),
    }
}
