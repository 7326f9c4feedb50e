//! The text of source files and project files on the server. A machine with no checkout builds a
//! store of its own from it.

use std::collections::HashMap;

use graph::Name;
use graph::sqlite::SqliteCodeGraph;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_128;

use crate::schema::uid;
use crate::server::Result;
use crate::{Mirror, Server};

const PROJECT_FILES_PER_BATCH: usize = 100;

/// The digest by which the server's text of a file is compared with another.
pub fn text_digest(text: &str) -> String {
    format!("{:032x}", xxh3_128(text.as_bytes()))
}

impl Server {
    /// The path of each source file of `repo`, with the digest of its text if it has one.
    pub fn source_digests(&self, repo: &str) -> Result<Vec<(Name, Option<String>)>> {
        self.read(
            "MATCH (f:File {repo: $repo}) RETURN [f.path, f.source_digest] AS row",
            json!({"repo": repo}),
        )
    }

    /// The same for its project files.
    pub fn project_digests(&self, repo: &str) -> Result<Vec<(Name, Option<String>)>> {
        self.read(
            "MATCH (f:ProjectFile {repo: $repo}) RETURN [f.path, f.digest] AS row",
            json!({"repo": repo}),
        )
    }

    /// Those of the source files and project files at `paths` that `repo` has, each with its text.
    pub fn texts(&self, repo: &str, paths: &[Name]) -> Result<Vec<(Name, String)>> {
        let uids: Vec<_> = paths.iter().map(|path| uid(repo, path)).collect();
        self.read(
            "UNWIND $uids AS uid OPTIONAL MATCH (code:File {uid: uid})
             OPTIONAL MATCH (project:ProjectFile {uid: uid})
             WITH coalesce(code, project) AS f WHERE f.source IS NOT NULL
             RETURN [f.path, f.source] AS row",
            json!({"uids": uids}),
        )
    }
}

impl Mirror<'_> {
    /// Makes the server's project files equal those of `local`.
    pub(crate) fn send_project_files(&self, local: &SqliteCodeGraph) -> Result<()> {
        let listed = self.server.project_digests(self.repo)?;
        let mut on_server: HashMap<_, _> = listed.into_iter().collect();
        let mut changed = Vec::new();
        for (path, text) in local.project_texts()? {
            let digest = text_digest(&text);
            if on_server.remove(&path).flatten().as_ref() != Some(&digest) {
                changed.push(json!({
                    "uid": self.uid(&path),
                    "repo": self.repo,
                    "path": path,
                    "source": text,
                    "digest": digest,
                }));
            }
        }
        for rows in changed.chunks(PROJECT_FILES_PER_BATCH) {
            self.update("ProjectFile", rows)?;
        }
        let gone: Vec<Value> = on_server.keys().map(|path| self.uid(path).into()).collect();
        self.for_each("MATCH (n:ProjectFile {uid: row}) DETACH DELETE n", &gone)?;
        let mut sent = self.sent.borrow_mut();
        sent.files += changed.len();
        sent.removed_files += gone.len();
        Ok(())
    }
}
