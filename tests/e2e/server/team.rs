//! Commits, clones and readers, for the tests of publishing and of replicas.

use serde_json::Value;

use super::{Neo4j, name_of, rows, set};
use crate::support::{Repo, answer};

/// Every node and relationship of a repository, without what differs from one write to the next.
pub const CONTENT: &str = "MATCH (a {repo: $repo}) WHERE NOT a:Lineage OPTIONAL MATCH (a)-[e]->(b)
    WITH [labels(a)[0], a.id, a.path, a.name, a.title, a.source_digest, toString(size(a.source)),
          toString(a.line), type(e), toString(e.line), b.id, b.name] AS parts
    WITH reduce(text = '', part IN parts | text + '|' + coalesce(part, '')) AS line ORDER BY line
    RETURN collect(line)";

/// Commits all that is in `repo` with this date, and returns the hash.
pub fn commit_at(repo: &Repo, date: &str) -> String {
    let dates = format!("GIT_AUTHOR_DATE='{date}' GIT_COMMITTER_DATE='{date}'");
    repo.sh(&format!(
        "git add -A; {dates} git commit -q --allow-empty -m next"
    ));
    head(repo)
}

pub fn commit(repo: &Repo) -> String {
    repo.sh("git add -A; git commit -q --allow-empty -m next");
    head(repo)
}

pub fn head(repo: &Repo) -> String {
    repo.sh("git rev-parse HEAD").trim().to_owned()
}

/// The `data` of a publish with `flags`.
#[track_caller]
pub fn publish(repo: &Repo, flags: &str) -> Value {
    answer(&repo.run(&format!("publish {flags}")))["data"].take()
}

/// The commit that the server has of `repo`.
#[track_caller]
pub fn published_commit(repo: &Repo) -> String {
    let found = rows(repo, "MATCH (r:Repo {name: $repo}) RETURN r.code_git_sha");
    found[0][0].as_str().unwrap().to_owned()
}

impl Neo4j {
    /// A new machine's clone of `origin`, as CI makes it: `commit` alone, and detached.
    pub fn shallow_clone(&self, origin: &Repo, commit: &str) -> Repo {
        let mut clone = self.backing(Repo::plain(""));
        set(&mut clone, "INTEL_QUERY_NAME", &name_of(origin));
        let url = format!("file://{}", origin.root.display());
        clone.sh(&format!(
            "git init -q; git fetch -q --depth 1 '{url}' {commit}; git checkout -q --detach FETCH_HEAD"
        ));
        clone
    }

    /// What the server holds of a checkout of `commit` that mirrors itself under another name.
    pub fn content_of_checkout(&self, origin: &Repo, commit: &str) -> Value {
        let mut checkout = self.shallow_clone(origin, commit);
        let name = format!("{}-{commit}", name_of(origin));
        set(&mut checkout, "INTEL_QUERY_NAME", &name);
        rows(&checkout, CONTENT)
    }
}
