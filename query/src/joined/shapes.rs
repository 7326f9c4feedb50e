//! The edges from types to those interfaces of other repositories that they satisfy by their shape.
//!
//! Such a type's file need not import anything. It may even belong to the library, and the
//! interface to the program that uses that.

use std::collections::BTreeSet;

use graph::naming::is_test_path;
use graph::repository_paths::split;
use graph::{Edge, EdgeKind};

use super::kept::{Purpose, Work};
use super::member::Member;
use super::packages::Packages;

/// Whether a shape can give an edge of `kind`.
pub(super) fn can_give(kind: EdgeKind) -> bool {
    matches!(kind, EdgeKind::Implements | EdgeKind::Overrides)
}

/// Those that start in the repository `user`. Some of them its imports give too.
pub(super) fn ties_of(
    members: &[Member<'_>],
    packages: &Packages,
    user: usize,
) -> graph::Result<Vec<Edge>> {
    let providers = packages.providers_of(user)?;
    let mut others = providers.clone();
    let mut keys = BTreeSet::new();
    for relative in packages.relatives_of(user)? {
        if members[relative].summary()?.has_shapes {
            keys.extend(members[relative].shape_keys()?);
            others.insert(relative);
            // An interface's signatures may name the types of these.
            others.extend(packages.providers_of(relative)?);
        }
    }
    others.remove(&user);
    if keys.is_empty() {
        return Ok(Vec::new());
    }
    let Some(store) = members[user].store() else {
        return Ok(Vec::new());
    };
    // These are the files that would be linked again if the interfaces were added to this repository.
    let paths = store.files_looking_up(keys)?;
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let work = Work {
        members,
        packages,
        user,
        others: &others,
        purpose: Purpose::Shapes,
    };
    let files = work.ties_of(store, paths)?;

    let ends_in_provider = |edge: &Edge| {
        let repository = split(&edge.to.path).unwrap_or_default().0;
        providers.iter().any(|one| members[*one].name == repository)
    };
    let mut edges = Vec::from_iter(files.into_values().flat_map(|file| file.edges));
    edges.retain(|edge| can_give(edge.kind));
    // No other repository's program has this one's tests in it.
    edges.retain(|edge| !is_test_path(&edge.path) || ends_in_provider(edge));
    Ok(edges)
}
