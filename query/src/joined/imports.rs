//! The edges that a repository's imports give into others.

use std::collections::BTreeMap;

use extract::FileTies;
use graph::Name;

use super::kept::{Purpose, Work};
use super::member::Member;
use super::packages::Packages;

/// The ties of each file of `user` that imports something which another repository provides.
pub(super) fn ties_of(
    members: &[Member<'_>],
    packages: &Packages,
    user: usize,
) -> graph::Result<BTreeMap<Name, FileTies>> {
    let others = packages.providers_of(user)?;
    if others.is_empty() {
        return Ok(BTreeMap::new());
    }
    let member = &members[user];
    let Some(store) = member.store() else {
        return Ok(BTreeMap::new());
    };
    let mut served = Vec::new();
    for wanted in &member.summary()?.wanted {
        if !packages.serving(members, user, wanted)?.is_empty() {
            served.push(wanted.clone());
        }
    }
    let work = Work {
        members,
        packages,
        user,
        others,
        purpose: Purpose::Imports,
    };
    work.ties_of(store, store.files_wanting(&served)?)
}
