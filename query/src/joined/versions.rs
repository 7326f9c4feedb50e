//! Says where one repository requires another version of a package than the one that is read.

use std::collections::BTreeSet;

use extract::{Required, Requirement};
use history::Repository;

use super::member::Member;

const SHORT_HASH: usize = 8;
/// A revision that is shorter than this is no start of a hash, though it may read like one.
const SHORTEST_HASH: usize = 7;

/// In words, each requirement of `user` that `provider` doesn't meet, or may not.
pub(super) fn differences(user: &Member<'_>, provider: &Member<'_>) -> graph::Result<Vec<String>> {
    let published = &provider.boundary()?.manifests;
    let mut requirements = user.boundary()?.manifests.requirements_on(published);
    let subject = |one: &Requirement| (one.manifest.clone(), one.package.clone());
    requirements.sort_by_cached_key(subject);
    // The manifests of a workspace mostly say the same, and one of them stands for all.
    let mut judged = BTreeSet::new();
    let mut found = Vec::new();
    // One manifest may ask for several ranges, each for another platform or purpose.
    for choices in requirements.chunk_by(|left, right| subject(left) == subject(right)) {
        let requirement = &choices[0];
        if !judged.insert((&requirement.package, &requirement.required)) {
            continue;
        }
        let states = choices.iter().map(|one| unfitting_state(one, provider));
        let states: Option<Vec<_>> = states.collect();
        let Some([state, ..]) = states.as_deref() else {
            continue;
        };
        let wanted = match &requirement.required {
            Required::Versions(text) | Required::Revision(text) => text.trim(),
            _ => continue,
        };
        found.push(format!(
            "{} requires {} {wanted}, but edges lead into `{}`, {state}",
            requirement.manifest, requirement.package, provider.name
        ));
    }
    Ok(found)
}

/// What `provider` is at, unless that is known to meet the `requirement`.
fn unfitting_state(requirement: &Requirement, provider: &Member<'_>) -> Option<String> {
    let commit = provider.code.healed.freshness.git_sha.as_deref();
    let mut repository = None;
    if provider.context.settings().has_checkout {
        repository = Repository::around(provider.code.root).ok();
    }
    if let Required::Revision(revision) = &requirement.required {
        return other_revision(revision, commit, repository.as_ref());
    }
    let tagged = || tagged_version(repository.as_ref()?);
    match requirement.version.clone().or_else(tagged) {
        Some(version) if requirement.admits(&version) => None,
        Some(version) => Some(format!("which is at {version}")),
        None => Some("whose version neither its manifest nor a tag gives".to_owned()),
    }
}

fn other_revision(
    revision: &str,
    stored_commit: Option<&str>,
    repository: Option<&Repository>,
) -> Option<String> {
    // A commit that changes no code leaves the store, and the hash in it, as they are.
    let head = repository.and_then(|repository| repository.head_commit().ok()?);
    let Some(commit) = head.as_deref().or(stored_commit) else {
        return Some("whose commit is not known".to_owned());
    };
    if revision.len() >= SHORTEST_HASH && commit.starts_with(revision) {
        return None;
    }
    let meant = repository.and_then(|repository| repository.commit_named(revision).ok()?);
    if meant.as_deref() == Some(commit) {
        return None;
    }
    let tags = repository.and_then(|repository| repository.tags_at_head().ok());
    if let Some([tag, ..]) = tags.as_deref() {
        return Some(format!("which is at {tag}"));
    }
    let short = commit.get(..SHORT_HASH).unwrap_or(commit);
    match meant {
        Some(_) => Some(format!("which is at another commit, {short}")),
        None => Some(format!(
            "which is at commit {short}, and not known to be that"
        )),
    }
}

/// The version in a tag of the commit that is checked out, such as `v1.2` or `release-1.2`.
fn tagged_version(repository: &Repository) -> Option<String> {
    repository.tags_at_head().ok()?.iter().find_map(|tag| {
        let version = tag.trim_start_matches(|one: char| !one.is_ascii_digit());
        version.contains('.').then(|| version.to_owned())
    })
}
