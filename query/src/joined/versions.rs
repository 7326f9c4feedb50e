//! Says where one repository requires another version of a package than the one that is read.

use std::collections::BTreeSet;

use extract::{Required, Requirement};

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
    if let Required::Revision(revision) = &requirement.required {
        return other_revision(revision, provider);
    }
    let tagged = || tagged_version(provider.tags());
    match requirement.version.clone().or_else(tagged) {
        Some(version) if requirement.admits(&version) => None,
        Some(version) => Some(format!("which is at {version}")),
        None => Some("whose version neither its manifest nor a tag gives".to_owned()),
    }
}

fn other_revision(revision: &str, provider: &Member<'_>) -> Option<String> {
    let stored_commit = provider.code.healed.freshness.git_sha.as_deref();
    let repository = provider.repository();
    let repository = repository.as_ref();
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
    if let [tag, ..] = provider.tags() {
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

/// The version in one of `tags`, such as `v1.2` or `release-1.2`.
fn tagged_version(tags: &[String]) -> Option<String> {
    tags.iter().find_map(|tag| {
        let version = tag.trim_start_matches(|one: char| !one.is_ascii_digit());
        version.contains('.').then(|| version.to_owned())
    })
}
