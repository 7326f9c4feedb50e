//! One write of a class to the server, in as many transactions as it takes.
//!
//! Neo4j has no snapshots, and a large graph fits no one transaction. So a write first puts its
//! token on the `Repo` node, where readers see it, and takes it off with the new head. Every batch
//! checks the token, so a writer that has been superseded can add nothing.

use std::cell::{Cell, RefCell};
use std::hash::{BuildHasher, RandomState};
use std::time::SystemTime;

use serde_json::{Map, Value, json};

use crate::schema::{self, VERSION};
use crate::server::{Result, Server, ServerError};
use crate::{PUBLISHED, RepoState, Stamp};

const ROWS_PER_BATCH: usize = 5000;
const MOST_WAITING_ROWS: usize = 1000;
const ATTEMPTS: usize = 4;
/// Setting a property takes the node's lock, which orders our batches against a take-over.
pub(crate) const LOCK: &str = "SET r.lock = true REMOVE r.lock WITH r";

/// What becomes of a transaction in which a statement reached its limit of `$size` things.
#[derive(Clone, Copy, PartialEq)]
enum IfUnfinished {
    Commit,
    RollBack,
}

/// How much a write has sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sent {
    /// Source files and project files.
    pub files: usize,
    /// Those that it removed.
    pub removed_files: usize,
    /// Plans, sections and pages.
    pub plan_parts: usize,
}

/// A write under way.
pub struct Mirror<'a> {
    pub(crate) server: &'a Server,
    pub(crate) repo: &'a str,
    class: &'static str,
    pub(crate) token: String,
    /// A publisher compares content alone, because its stores are new each time.
    pub(crate) is_publishing: bool,
    is_displaced: Cell<bool>,
    pub(crate) sent: RefCell<Sent>,
    /// What goes on the `Repo` node with the code's stamp, once the code has been sent.
    pub(crate) summary: RefCell<Map<String, Value>>,
    batch_size: Cell<usize>,
    /// Small statements that have not been sent yet, each with its rows.
    waiting: RefCell<Vec<(String, Vec<Value>)>>,
}

impl<'a> Mirror<'a> {
    /// A write that has not claimed the `Repo` node yet.
    pub(crate) fn new(server: &'a Server, repo: &'a str, class: &'static str) -> Self {
        let now = schema::nanos(SystemTime::now());
        // Processes in containers have the same ids, and their clocks can be coarse.
        let random = RandomState::new().hash_one(now);
        Self {
            server,
            repo,
            class,
            token: format!("{random:x}-{now}"),
            is_publishing: false,
            is_displaced: Cell::new(false),
            sent: RefCell::default(),
            summary: RefCell::default(),
            batch_size: Cell::new(ROWS_PER_BATCH),
            waiting: RefCell::default(),
        }
    }

    /// Begins writing `class` of `repo` as `owner`. `found` is the state in which it was last seen.
    /// Fails if another checkout owns the name, unless that is to be taken over. A published name
    /// can't be.
    pub fn begin(
        server: &'a Server,
        repo: &'a str,
        found: &RepoState,
        class: &'static str,
        owner: &str,
        takes_over: bool,
    ) -> Result<Self> {
        server.prepare(found)?;
        let mirror = Self::new(server, repo, class);
        let token = &mirror.token;
        let marks = json!({
            "owner": owner,
            "schema": VERSION,
            "last_writer": token,
            format!("{class}_writer"): token,
        });
        let claim = format!(
            "MERGE (r:Repo {{name: $repo}}) {LOCK}
             WHERE coalesce(r.owner, $marks.owner) = $marks.owner OR ($takes_over AND r.owner <> $published)
             SET r += $marks RETURN 1"
        );
        let parameters =
            json!({"repo": repo, "marks": marks, "takes_over": takes_over, "published": PUBLISHED});
        let is_claimed = server.write(&claim, parameters)? > 0;
        if !is_claimed {
            let state = server.repo(repo)?;
            let other_owner = state.owner().unwrap_or("another place");
            return Err(ServerError::Owned(other_owner.to_owned()));
        }
        Ok(mirror)
    }

    /// Whether a batch has failed because another writer had begun.
    pub fn is_displaced(&self) -> bool {
        self.is_displaced.get()
    }

    /// Has `summary`, of what the code offers to other repositories and wants from them, written
    /// with the code's stamp.
    pub fn set_boundary(&self, summary: String) {
        let mut marks = self.summary.borrow_mut();
        marks.insert("code_boundary".to_owned(), summary.into());
    }

    pub(crate) fn uid(&self, id: impl std::fmt::Display) -> String {
        schema::uid(self.repo, id)
    }

    /// The properties of a node: its record in the export, and where it belongs.
    pub(crate) fn properties(&self, record: &impl serde::Serialize) -> Map<String, Value> {
        let mut properties = match json!(record) {
            Value::Object(properties) => properties,
            _ => Map::new(),
        };
        properties.swap_remove("type");
        let id = properties.get("id").and_then(Value::as_str);
        let uid = self.uid(id.unwrap_or_default());
        properties.insert("uid".to_owned(), uid.into());
        properties.insert("repo".to_owned(), self.repo.into());
        properties
    }

    /// Runs each statement for its rows, all in one transaction, if we are still the writer. Says
    /// whether each got through all that it found.
    fn transact(&self, work: &[(&str, &[Value])], if_unfinished: IfUnfinished) -> Result<bool> {
        let size = self.batch_size.get();
        // The count of batches shows a waiting publisher that this one is alive.
        let guard = format!(
            "MATCH (r:Repo {{name: $repo}}) {LOCK} WHERE r.last_writer = $token
             SET r.batches = coalesce(r.batches, 0) + 1 RETURN 1"
        );
        let mut statements = vec![(guard, json!({"repo": self.repo, "token": self.token}))];
        for (statement, rows) in work {
            let parameters = json!({"repo": self.repo, "rows": rows, "size": size});
            statements.push((format!("UNWIND $rows AS row {statement}"), parameters));
        }
        let counts = self.server.write_all(statements, |position, count| {
            let is_the_guard = position == 0;
            if is_the_guard {
                self.is_displaced.set(count == 0);
                return count > 0;
            }
            count < size || if_unfinished == IfUnfinished::Commit
        })?;
        if self.is_displaced() {
            return Err(ServerError::Other(
                "another writer took over, or the server was wiped, halfway".to_owned(),
            ));
        }
        Ok(counts.is_some_and(|counts| counts.iter().skip(1).all(|count| *count < size)))
    }

    /// Runs `statement` for each of `rows`, which it knows as `row`. A statement that deletes takes
    /// at most `$size` things and returns a row for each, and is repeated until it finds fewer.
    ///
    /// Small statements wait for each other, so that an edit is one transaction, head included.
    pub(crate) fn for_each(&self, statement: &str, rows: &[Value]) -> Result<()> {
        let waiting: usize = self
            .waiting
            .borrow()
            .iter()
            .map(|(_, rows)| rows.len())
            .sum();
        if waiting + rows.len() > MOST_WAITING_ROWS {
            self.flush()?;
            return self.in_batches(statement, rows);
        }
        if !rows.is_empty() {
            let mut waiting = self.waiting.borrow_mut();
            waiting.push((statement.to_owned(), rows.to_vec()));
        }
        Ok(())
    }

    /// Sends the waiting statements: in one transaction if they fit, and otherwise one by one.
    pub(crate) fn flush(&self) -> Result<()> {
        let waiting = self.waiting.take();
        if waiting.is_empty() {
            return Ok(());
        }
        let work: Vec<_> = waiting
            .iter()
            .map(|(statement, rows)| (statement.as_str(), rows.as_slice()))
            .collect();
        match self.transact(&work, IfUnfinished::RollBack) {
            Ok(true) => return Ok(()),
            Ok(false) | Err(ServerError::Rejected { .. }) => {}
            Err(error) => return Err(error),
        }
        for (statement, rows) in work {
            self.in_batches(statement, rows)?;
        }
        Ok(())
    }

    /// Runs `statement` in batches, which shrink for as long as the server runs out of memory.
    fn in_batches(&self, statement: &str, mut rows: &[Value]) -> Result<()> {
        let mut failures = 0;
        while !rows.is_empty() {
            let size = self.batch_size.get();
            let (batch, rest) = rows.split_at(size.min(rows.len()));
            match self.transact(&[(statement, batch)], IfUnfinished::Commit) {
                Ok(is_finished) => {
                    failures = 0;
                    if is_finished {
                        rows = rest;
                    }
                }
                Err(ServerError::Rejected { code, .. }) if code.contains("Memory") && size > 1 => {
                    tracing::debug!("the server ran out of memory for {size} rows at once");
                    self.batch_size.set(size / 2);
                }
                Err(ServerError::Rejected { code, .. })
                    if code.contains("Transient") && failures < ATTEMPTS =>
                {
                    tracing::debug!("a batch is sent again after {code}");
                    failures += 1;
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Deletes the relationships that `matching` finds as `e`.
    pub(crate) fn disconnect(&self, matching: &str, rows: &[Value]) -> Result<()> {
        self.for_each(
            &format!("{matching} WITH e LIMIT $size DELETE e RETURN 1"),
            rows,
        )
    }

    /// Has every part sent again, for a server whose content is not what we last left there.
    pub fn distrust(&self) -> Result<()> {
        // The plan class has edges into the code class, and goes with it.
        let labels: &[&str] = match self.class {
            "code" => &["File", "ProjectFile", "Plan", "PlanSection", "Doc"],
            _ => &["Plan", "PlanSection", "Doc"],
        };
        for label in labels {
            let trusted = format!(
                "MATCH (n:{label} {{repo: $repo}}) WHERE coalesce(n.digest, n.nodes_digest) IS NOT NULL"
            );
            self.for_each(
                &format!("{trusted} WITH n LIMIT $size REMOVE n.digest, n.nodes_digest RETURN 1"),
                &[Value::Null],
            )?;
        }
        self.flush()
    }

    /// Sets some properties of the nodes of `label`, making those that are missing.
    pub(crate) fn update(&self, label: &str, rows: &[Value]) -> Result<()> {
        self.for_each(
            &format!("MERGE (n:{label} {{uid: row.uid}}) SET n += row"),
            rows,
        )
    }

    /// Makes relationships from rows with the `from` and `to` uids and `properties`.
    pub(crate) fn connect(&self, [from, kind, to]: [&str; 3], rows: &[Value]) -> Result<()> {
        let ends = format!("MATCH (a:{from} {{uid: row.from}}) MATCH (b:{to} {{uid: row.to}})");
        self.for_each(
            &format!("{ends} CREATE (a)-[e:{kind}]->(b) SET e = row.properties"),
            rows,
        )
    }

    /// Deletes the nodes that `matching` finds as `n`. A page that pointed at one has lost an edge,
    /// and is marked to be sent again in case the node comes back.
    pub(crate) fn delete(&self, matching: &str, rows: &[Value]) -> Result<()> {
        let forget = "OPTIONAL MATCH (n)-[e:MENTIONS_CODE|DOCUMENTS]-() OPTIONAL MATCH (page:Doc {uid: e.owner}) REMOVE page.digest";
        self.for_each(
            &format!(
                "{matching} WITH n LIMIT $size {forget} WITH DISTINCT n DETACH DELETE n RETURN 1"
            ),
            rows,
        )
    }

    /// Ends the write: the server now holds the state that `stamp` describes.
    pub fn commit(self, stamp: &Stamp) -> Result<()> {
        if self.class != "code" {
            return self.end(stamp.properties(self.class));
        }
        let mut marks = self.code_marks(stamp);
        // The plan class has edges into this one, so it must be compared again.
        marks.insert("plan_fingerprint".to_owned(), Value::Null);
        self.end(marks)
    }

    /// The properties of the `Repo` node that say which code it holds.
    pub(crate) fn code_marks(&self, stamp: &Stamp) -> Map<String, Value> {
        let mut marks = stamp.properties("code");
        marks.extend(self.summary.take());
        marks.insert("code_summary_of".to_owned(), json!(stamp.fingerprint));
        marks
    }

    /// Sends what is waiting, and then sets `marks` on the `Repo` node.
    pub(crate) fn end(&self, marks: Map<String, Value>) -> Result<()> {
        self.for_each("MATCH (r:Repo {name: $repo}) SET r += row", &[marks.into()])?;
        self.flush()
    }
}
