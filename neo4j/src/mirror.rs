//! One write of a class to the server, in as many transactions as it takes.
//!
//! Neo4j has no snapshots, and a large graph fits no one transaction. So a write first puts its
//! token on the `Repo` node, where readers see it, and takes it off with the new head. Every batch
//! checks the token, so a writer that has been superseded can add nothing.

use std::cell::{Cell, RefCell};
use std::time::SystemTime;

use serde_json::{Map, Value, json};

use crate::schema::{self, VERSION};
use crate::server::{Result, Server, ServerError};
use crate::{RepoState, Stamp};

const ROWS_PER_BATCH: usize = 5000;
const MOST_WAITING_ROWS: usize = 1000;
const ATTEMPTS: usize = 4;
/// Setting a property takes the node's lock, which orders our batches against a take-over.
const LOCK: &str = "SET r.lock = true REMOVE r.lock WITH r";

/// A write under way.
pub struct Mirror<'a> {
    pub(crate) server: &'a Server,
    pub(crate) repo: &'a str,
    class: &'static str,
    token: String,
    batch_size: Cell<usize>,
    waiting: RefCell<Vec<(String, Vec<Value>)>>,
}

impl<'a> Mirror<'a> {
    /// Begins writing `class` of `repo`, last `found` so, as `owner`.
    /// Fails if another checkout owns the name, unless
    /// that is to be taken over.
    pub fn begin(
        server: &'a Server,
        repo: &'a str,
        found: &RepoState,
        class: &'static str,
        owner: &str,
        takes_over: bool,
    ) -> Result<Self> {
        if !found.has_our_schema() {
            schema::ensure(server)?;
        }
        let token = format!(
            "{}-{}",
            std::process::id(),
            schema::nanos(SystemTime::now())
        );
        let marks = json!({"owner": owner, "schema": VERSION, "last_writer": token, format!("{class}_writer"): token});
        let claim = format!(
            "MERGE (r:Repo {{name: $repo}}) {LOCK} WHERE $takes_over OR coalesce(r.owner, $marks.owner) = $marks.owner SET r += $marks RETURN 1"
        );
        if server.write(
            &claim,
            json!({"repo": repo, "marks": marks, "takes_over": takes_over}),
        )? == 0
        {
            return Err(ServerError::Owned(
                server
                    .repo(repo)?
                    .owner()
                    .unwrap_or("another place")
                    .to_owned(),
            ));
        }
        Ok(Self {
            server,
            repo,
            class,
            token,
            batch_size: Cell::new(ROWS_PER_BATCH),
            waiting: RefCell::default(),
        })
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
        let uid = self.uid(
            properties
                .get("id")
                .and_then(Value::as_str)
                .unwrap_or_default(),
        );
        properties.extend([
            ("uid".to_owned(), uid.into()),
            ("repo".to_owned(), self.repo.into()),
        ]);
        properties
    }

    /// Runs each statement for its rows, all in one transaction, if we are still the writer. Says
    /// whether each got through all that it found; unless that may be partial, it is undone if not.
    fn transact(&self, work: &[(&str, &[Value])], may_be_partial: bool) -> Result<bool> {
        let size = self.batch_size.get();
        let guard =
            format!("MATCH (r:Repo {{name: $repo}}) {LOCK} WHERE r.last_writer = $token RETURN 1");
        let mut statements = vec![(guard, json!({"repo": self.repo, "token": self.token}))];
        statements.extend(work.iter().map(|(statement, rows)| {
            (
                format!("UNWIND $rows AS row {statement}"),
                json!({"repo": self.repo, "rows": rows, "size": size}),
            )
        }));
        let is_superseded = Cell::new(false);
        let counts = self.server.write_all(statements, |position, count| {
            is_superseded.set(position == 0 && count == 0);
            !is_superseded.get() && (position == 0 || may_be_partial || count < size)
        })?;
        if is_superseded.get() {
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
        self.waiting
            .borrow_mut()
            .extend((!rows.is_empty()).then(|| (statement.to_owned(), rows.to_vec())));
        Ok(())
    }

    fn flush(&self) -> Result<()> {
        let waiting = self.waiting.take();
        let work = Vec::from_iter(
            waiting
                .iter()
                .map(|(statement, rows)| (&**statement, &**rows)),
        );
        if work.is_empty() {
            return Ok(());
        }
        match self.transact(&work, false) {
            Ok(true) => Ok(()),
            Ok(false) | Err(ServerError::Rejected { .. }) => work
                .into_iter()
                .try_for_each(|(statement, rows)| self.in_batches(statement, rows)),
            Err(error) => Err(error),
        }
    }

    /// Batches shrink for as long as the server runs out of memory.
    fn in_batches(&self, statement: &str, mut rows: &[Value]) -> Result<()> {
        let mut failures = 0;
        while !rows.is_empty() {
            let size = self.batch_size.get();
            let (batch, rest) = rows.split_at(size.min(rows.len()));
            match self.transact(&[(statement, batch)], true) {
                Ok(true) => (rows, failures) = (rest, 0),
                Ok(false) => failures = 0,
                Err(ServerError::Rejected { code, .. }) if code.contains("Memory") && size > 1 => {
                    self.batch_size.set(size / 2)
                }
                Err(ServerError::Rejected { code, .. })
                    if code.contains("Transient") && failures < ATTEMPTS =>
                {
                    failures += 1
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
        let labels = ["File", "Plan", "PlanSection", "Doc"];
        for label in &labels[usize::from(self.class != "code")..] {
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
        let mut marks = stamp.properties(self.class);
        if self.class == "code" {
            // The plan class has edges into this one, so it must be compared again.
            marks.insert("plan_fingerprint".to_owned(), Value::Null);
        }
        self.for_each("MATCH (r:Repo {name: $repo}) SET r += row", &[marks.into()])?;
        self.flush()
    }
}
