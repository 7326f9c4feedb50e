//! A write that no checkout owns: both classes of one commit, under one token.
//!
//! The `Repo` node's owner is then [`PUBLISHED`], which no checkout is, so every version of a
//! checkout's mirror leaves the graph alone. A `Lineage` node says where the commit stands in
//! history. A publisher decides from that node, and begins only if it is still the same.

use std::time::SystemTime;

use graph::sqlite::{SqliteCodeGraph, SqlitePlanGraph};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::mirror::{LOCK, Sent};
use crate::schema::{self, VERSION};
use crate::server::{Result, Server, ServerError};
use crate::{Mirror, PUBLISHED, RepoState, Stamp};

/// The commit whose graph was last published whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Publication {
    /// Its hash.
    pub commit: String,
    /// When it was committed.
    pub committed_at: SystemTime,
    /// When it was last published.
    pub published_at: SystemTime,
    /// The fingerprint of the program that built its graph.
    pub builder: String,
}

/// Where a commit stands in history, for a clone that doesn't have it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineage {
    /// Its hash.
    pub commit: String,
    /// The committer's time, and then the author's, in seconds since 1970.
    pub times: [u64; 2],
    /// Commits that it descends from, or has replaced on the server.
    pub earlier: Vec<String>,
    /// Whether a shallow clone hid some of its nearest ancestors.
    pub is_cut_off: bool,
}

/// What a publisher needs to know of the server.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Standing {
    /// The `Repo` node.
    pub state: RepoState,
    /// The commit that was last published whole.
    pub whole: Option<Lineage>,
    /// The commit that is being published over it, or whose publisher was cut off.
    pub begun: Option<Lineage>,
    /// The token of the last publisher to begin.
    publisher: Option<String>,
}

impl RepoState {
    /// Whether `publish` writes it, and no checkout.
    pub fn is_published(&self) -> bool {
        self.owner() == Some(PUBLISHED)
    }

    /// What was last published whole, even if another commit is being published over it.
    pub fn publication(&self) -> Option<Publication> {
        let commit = self.text("published_commit")?;
        // An older version that takes the name over leaves these properties behind.
        if !self.is_published() || self.text("code_git_sha") != Some(commit) {
            return None;
        }
        let time = |name| Some(schema::time(self.property(name)?.as_u64()?));
        Some(Publication {
            commit: commit.to_owned(),
            committed_at: time("committed_at")?,
            published_at: time("published_at")?,
            builder: self.text("published_by")?.to_owned(),
        })
    }
}

impl Server {
    /// What has been published of `repo`.
    pub fn standing(&self, repo: &str) -> Result<Standing> {
        let found: Vec<(RepoState, [Option<String>; 3])> = self.read(
            "MATCH (r:Repo {name: $repo}) OPTIONAL MATCH (r)-[:HAS_LINEAGE]->(l)
             RETURN [properties(r), [l.publisher, l.latest, l.previous]] AS row",
            json!({"repo": repo}),
        )?;
        let (state, [publisher, latest, previous]) = found.into_iter().next().unwrap_or_default();
        let mut standing = Standing {
            state,
            publisher,
            ..Standing::default()
        };
        if !standing.state.is_published() {
            return Ok(standing);
        }
        let lineage = |text: Option<String>| serde_json::from_str::<Lineage>(&text?).ok();
        if standing.state.stamp("code").is_some() {
            standing.whole = lineage(latest);
        } else {
            standing.whole = lineage(previous);
            standing.begun = lineage(latest);
        }
        Ok(standing)
    }

    /// Records that `commit` has been published again just now, if the server still holds it.
    pub fn renew_publication(&self, repo: &str, commit: &str) -> Result<()> {
        let renew = format!(
            "MATCH (r:Repo {{name: $repo}}) {LOCK} WHERE r.published_commit = $commit SET r.published_at = $now"
        );
        let now = schema::nanos(SystemTime::now());
        self.write(&renew, json!({"repo": repo, "commit": commit, "now": now}))?;
        Ok(())
    }
}

impl<'a> Mirror<'a> {
    /// Begins publishing the commit of `lineage`, in place of any writer. Gives `None` if another
    /// publisher has begun since `found` was read. With `only_if_idle`, it also does so if any batch
    /// has been written since.
    pub fn begin_publishing(
        server: &'a Server,
        repo: &'a str,
        found: &Standing,
        lineage: &Lineage,
        only_if_idle: bool,
    ) -> Result<Option<Self>> {
        server.prepare(&found.state)?;
        let mut mirror = Self::new(server, repo, "code");
        mirror.is_publishing = true;
        let claim = format!(
            "MERGE (r:Repo {{name: $repo}}) {LOCK}
             OPTIONAL MATCH (r)-[:HAS_LINEAGE]->(seen)
             WITH r, seen, coalesce(r.owner = $marks.owner, false) AS is_published
             WHERE is_published = $is_published AND coalesce(seen.publisher, '') = $publisher
                   AND (NOT $only_if_idle OR coalesce(r.batches, 0) = $batches)
             WITH r, CASE WHEN NOT is_published THEN null
                          WHEN r.code_writer IS NULL THEN seen.latest
                          ELSE seen.previous END AS previous
             MERGE (r)-[:HAS_LINEAGE]->(l:Lineage)
             SET l = {{repo: $repo, publisher: $marks.last_writer, latest: $lineage, previous: previous}},
                 r += $marks
             RETURN 1"
        );
        let parameters = json!({
            "repo": repo,
            "is_published": found.state.is_published(),
            "publisher": found.publisher.as_deref().unwrap_or_default(),
            "only_if_idle": only_if_idle,
            "batches": found.state.property("batches").unwrap_or(&json!(0)),
            "lineage": json!(lineage).to_string(),
            "marks": {
                "owner": PUBLISHED,
                "schema": VERSION,
                "last_writer": mirror.token,
                "code_writer": mirror.token,
                "plan_writer": mirror.token,
            },
        });
        match server.write(&claim, parameters) {
            Ok(0) => Ok(None),
            Ok(_) => Ok(Some(mirror)),
            // Two that begin at once can deadlock, and the server then stops one.
            Err(ServerError::Rejected { code, .. }) if code.contains("Transient") => Ok(None),
            Err(error) => Err(error),
        }
    }

    /// Sends the difference in both classes, and ends the write. Readers get both at once.
    /// `advance` is as in [`Mirror::send_code`].
    pub fn publish(
        &self,
        publication: &Publication,
        generation: u64,
        (code, plans): (&SqliteCodeGraph, &SqlitePlanGraph),
        advance: &dyn Fn(usize, usize),
    ) -> Result<Sent> {
        self.send_code(code, advance)?;
        // Deleting a symbol marks the pages that mention it, and the plans' comparison must see that.
        self.flush()?;
        self.send_plans(plans, code)?;

        let stamp_of = |revision| Stamp {
            generation,
            git_sha: Some(publication.commit.clone()),
            ..Stamp::of(revision)
        };
        let mut marks = self.code_marks(&stamp_of(code.0.revision()));
        marks.extend(stamp_of(plans.0.revision()).properties("plan"));
        let nanos = |time| Value::from(schema::nanos(time));
        for (name, value) in [
            ("published_commit", json!(publication.commit)),
            ("committed_at", nanos(publication.committed_at)),
            ("published_at", nanos(publication.published_at)),
            ("published_by", json!(publication.builder)),
        ] {
            marks.insert(name.to_owned(), value);
        }
        self.end(marks)?;
        Ok(*self.sent.borrow())
    }
}
