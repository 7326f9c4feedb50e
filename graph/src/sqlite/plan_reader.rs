//! The tables of the plan class, and [`PlanGraph`] reads from a snapshot of them.

use std::sync::PoisonError;

use rusqlite::{Connection, OptionalExtension};
use rustc_hash::FxHashSet;
use serde::de::DeserializeOwned;

use super::database::{ItemsBySection, time_from_nanos};
use super::names::{name_at, paths_for};
use super::{Blob, Schema, Snapshot};
use crate::{
    Document, DocumentEdge, DocumentGraph, DocumentLinks, Mention, Name, Plan, PlanGraph, Result,
    WorkItem,
};

/// The schema of `plan.db`.
pub static PLAN_SCHEMA: Schema = Schema {
    version: 3,
    page_size: 4096,
    // `targets` is the index read backwards: the documents that point at a path.
    tables: "
        CREATE TABLE documents (
            path TEXT PRIMARY KEY, title TEXT NOT NULL, indexed_at INTEGER NOT NULL
        ) WITHOUT ROWID;
        CREATE TABLE parts (kind TEXT, name TEXT, value BLOB NOT NULL, UNIQUE (kind, name));
        CREATE TABLE targets (target TEXT, path TEXT, PRIMARY KEY (target, path)) WITHOUT ROWID;",
    blobs: &[("folders", "record"), ("parts", "value")],
};

// The kinds of parts. Those of a document are named by its path, those of a plan by its name.
pub(super) const SOURCE: &str = "source";
pub(super) const OUTLINE: &str = "outline";
pub(super) const POINTERS: &str = "pointers";
pub(super) const MENTIONS: &str = "mentions";
pub(super) const EDGES: &str = "edges";
pub(super) const PLAN: &str = "plan";
pub(super) const ITEMS: &str = "items";

/// The plan graph in a snapshot that was opened with [`PLAN_SCHEMA`].
#[derive(Debug)]
pub struct SqlitePlanGraph(pub Box<Snapshot>);

pub(super) fn part_blob(connection: &Connection, kind: &str, name: &str) -> Result<Option<Blob>> {
    let mut select =
        connection.prepare_cached("SELECT value FROM parts WHERE kind = ? AND name = ?")?;
    Ok(select
        .query_row([kind, name], |row| row.get(0))
        .optional()?)
}

pub(super) fn part<T: DeserializeOwned + Default>(
    connection: &Connection,
    kind: &str,
    name: &str,
) -> Result<T> {
    match part_blob(connection, kind, name)? {
        Some(blob) => blob.unpack(),
        None => Ok(T::default()),
    }
}

impl SqlitePlanGraph {
    /// The text of the document at `path` as it was indexed; empty if there is none.
    pub fn source(&self, path: &str) -> Result<String> {
        part(&self.0.connection, SOURCE, path)
    }

    /// The work items of one `section` of `plan`, in order. Asking for each reads the plan once.
    pub fn work_items_in(&self, plan: &Name, section: &Name) -> Result<Vec<WorkItem>> {
        let mut kept = self.0.items.lock().unwrap_or_else(PoisonError::into_inner);
        let (_, by_section) = match &mut *kept {
            Some(known) if known.0 == *plan => known,
            other => {
                let mut by_section = ItemsBySection::default();
                for item in self.work_items(plan)? {
                    let items = by_section.entry(item.section.clone()).or_default();
                    items.push(item);
                }
                other.insert((plan.clone(), by_section))
            }
        };
        Ok(by_section.get(section).cloned().unwrap_or_default())
    }

    fn all_parts<T: DeserializeOwned>(&self, kind: &str) -> Result<Vec<T>> {
        let mut select = self
            .0
            .connection
            .prepare("SELECT value FROM parts WHERE kind = ? ORDER BY name")?;
        let blobs = select.query_map([kind], |row| row.get::<_, Blob>(0))?;
        blobs.map(|blob| blob?.unpack()).collect()
    }

    /// The rows of this `kind` whose target is one of `targets`.
    fn pointing_at<T: DeserializeOwned>(
        &self,
        kind: &str,
        targets: &[Name],
        target_of: impl Fn(&T) -> Option<&Name>,
    ) -> Result<Vec<T>> {
        let wanted: FxHashSet<&str> = targets.iter().map(|target| &**target).collect();
        let is_wanted = |row: &T| target_of(row).is_some_and(|target| wanted.contains(&**target));
        let select = "SELECT path FROM targets WHERE target = ?";
        let mut found = Vec::new();
        for path in paths_for(&self.0.connection, select, wanted.iter())? {
            let rows = part::<Vec<T>>(&self.0.connection, kind, &path)?.into_iter();
            found.extend(rows.filter(is_wanted));
        }
        Ok(found)
    }
}

impl PlanGraph for SqlitePlanGraph {
    fn plans(&self) -> Result<Vec<Plan>> {
        self.all_parts(PLAN)
    }

    fn work_items(&self, plan: &str) -> Result<Vec<WorkItem>> {
        part(&self.0.connection, ITEMS, plan)
    }

    fn documents(&self) -> Result<Vec<Document>> {
        let mut select = self
            .0
            .connection
            .prepare("SELECT * FROM documents ORDER BY path")?;
        let documents = select.query_map([], |row| {
            Ok(Document {
                path: name_at(row, 0)?,
                title: row.get(1)?,
                indexed_at: time_from_nanos(row.get(2)?),
            })
        })?;
        Ok(documents.collect::<rusqlite::Result<_>>()?)
    }

    fn mentions_in(&self, paths: &[Name]) -> Result<Vec<Mention>> {
        let mut mentions = Vec::new();
        for path in paths {
            mentions.extend(part::<Vec<Mention>>(&self.0.connection, MENTIONS, path)?);
        }
        Ok(mentions)
    }

    fn mentions_of(&self, paths: &[Name]) -> Result<Vec<Mention>> {
        self.pointing_at(MENTIONS, paths, |mention: &Mention| {
            Some(&mention.target.as_ref()?.path)
        })
    }

    fn document_edges(&self, targets: Option<&[Name]>) -> Result<Vec<DocumentEdge>> {
        match targets {
            Some(targets) => {
                self.pointing_at(EDGES, targets, |edge: &DocumentEdge| Some(&edge.target))
            }
            None => {
                let by_document: Vec<Vec<DocumentEdge>> = self.all_parts(EDGES)?;
                Ok(by_document.into_iter().flatten().collect())
            }
        }
    }

    fn document_graphs(&self) -> Result<Vec<DocumentGraph>> {
        let with_links = |document: Document| {
            let links = DocumentLinks {
                mentions: part(&self.0.connection, MENTIONS, &document.path)?,
                edges: part(&self.0.connection, EDGES, &document.path)?,
            };
            Ok(DocumentGraph { document, links })
        };
        self.documents()?.into_iter().map(with_links).collect()
    }
}
