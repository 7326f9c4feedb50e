//! Writes a refresh of the plan class, touching only the rows that differ.

use std::collections::BTreeSet;
use std::time::SystemTime;

use rusqlite::{Connection, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::database::nanos_of;
use super::names::paths_for;
use super::plan_reader::{
    EDGES, ITEMS, MENTIONS, OUTLINE, PLAN, POINTERS, SOURCE, part, part_blob,
};
use super::{Blob, Transaction};
use crate::{DocumentLinks, Name, Plan, Result, WorkItem};

/// The kind of the one part that only a refresh reads.
const LINK_INDEX: &str = "link_index";

/// One extracted document, ready to store.
#[derive(Debug)]
pub struct PackedDocument {
    title: String,
    parts: [(&'static str, Blob); 3],
}

impl PackedDocument {
    /// Packs a document's text, what plans are assembled from, and what is linked to code.
    pub fn new(
        title: &str,
        text: &str,
        outline: &impl Serialize,
        pointers: &impl Serialize,
    ) -> Result<Self> {
        Ok(Self {
            title: title.to_owned(),
            parts: [
                (SOURCE, Blob::pack(text)?),
                (OUTLINE, Blob::pack(outline)?),
                (POINTERS, Blob::pack(pointers)?),
            ],
        })
    }
}

/// A refresh of `plan.db` under way.
#[derive(Debug)]
pub struct PlanWriter(pub Transaction);

impl PlanWriter {
    fn connection(&self) -> &Connection {
        &self.0.connection
    }

    /// Adds or replaces the document at `path`.
    pub fn put_document(
        &self,
        path: &str,
        document: &PackedDocument,
        indexed_at: SystemTime,
    ) -> Result<()> {
        let mut insert = self
            .connection()
            .prepare_cached("INSERT OR REPLACE INTO documents VALUES (?, ?, ?)")?;
        insert.execute(params![path, document.title, nanos_of(indexed_at)])?;
        for (kind, blob) in &document.parts {
            self.put_part(kind, path, blob)?;
        }
        Ok(())
    }

    /// Removes the document at `path`, if it is there.
    pub fn remove_document(&self, path: &str) -> Result<()> {
        let delete = "DELETE FROM documents WHERE path = ?";
        let was_there = self.connection().execute(delete, [path])? > 0;
        if was_there {
            self.put_links(path, &DocumentLinks::default())?;
            self.remove_parts(&[SOURCE, OUTLINE, POINTERS, MENTIONS, EDGES], path)?;
        }
        Ok(())
    }

    /// The paths of all documents.
    pub fn document_paths(&self) -> Result<BTreeSet<Name>> {
        self.names_of(SOURCE)
    }

    /// What plans are assembled from, for the document at `path`.
    pub fn outline<T: DeserializeOwned + Default>(&self, path: &str) -> Result<T> {
        part(self.connection(), OUTLINE, path)
    }

    /// What is linked to code, for the document at `path`.
    pub fn pointers<T: DeserializeOwned + Default>(&self, path: &str) -> Result<T> {
        part(self.connection(), POINTERS, path)
    }

    /// What the links of all documents rest on.
    pub fn link_index<T: DeserializeOwned + Default>(&self) -> Result<T> {
        part(self.connection(), LINK_INDEX, "")
    }

    /// Replaces what the links of all documents rest on.
    pub fn put_link_index(&self, index: &impl Serialize) -> Result<()> {
        self.put_part(LINK_INDEX, "", &Blob::pack(index)?)
    }

    /// Replaces what the document at `path` points at.
    pub fn put_links(&self, path: &str, links: &DocumentLinks) -> Result<()> {
        let old = DocumentLinks {
            mentions: part(self.connection(), MENTIONS, path)?,
            edges: part(self.connection(), EDGES, path)?,
        };
        if old == *links {
            return Ok(());
        }
        let before = old.targets();
        let after = links.targets();
        let mut delete = self
            .connection()
            .prepare_cached("DELETE FROM targets WHERE target = ? AND path = ?")?;
        for target in before.difference(&after) {
            delete.execute([target, path])?;
        }
        let mut insert = self
            .connection()
            .prepare_cached("INSERT INTO targets VALUES (?, ?)")?;
        for target in after.difference(&before) {
            insert.execute([target, path])?;
        }
        self.put_part(MENTIONS, path, &Blob::pack(&links.mentions)?)?;
        self.put_part(EDGES, path, &Blob::pack(&links.edges)?)
    }

    /// Replaces all plans.
    pub fn put_plans(&self, plans: &[(Plan, Vec<WorkItem>)]) -> Result<()> {
        let mut gone = self.names_of(PLAN)?;
        for (plan, items) in plans {
            gone.remove(&plan.name);
            self.put_part(PLAN, &plan.name, &Blob::pack(plan)?)?;
            self.put_part(ITEMS, &plan.name, &Blob::pack(items)?)?;
        }
        for name in &gone {
            self.remove_parts(&[PLAN, ITEMS], name)?;
        }
        Ok(())
    }

    fn names_of(&self, kind: &str) -> Result<BTreeSet<Name>> {
        paths_for(
            self.connection(),
            "SELECT name FROM parts WHERE kind = ?",
            [kind],
        )
    }

    fn put_part(&self, kind: &str, name: &str, blob: &Blob) -> Result<()> {
        if part_blob(self.connection(), kind, name)?.as_ref() != Some(blob) {
            let mut insert = self
                .connection()
                .prepare_cached("INSERT OR REPLACE INTO parts VALUES (?, ?, ?)")?;
            insert.execute(params![kind, name, blob])?;
        }
        Ok(())
    }

    fn remove_parts(&self, kinds: &[&str], name: &str) -> Result<()> {
        let mut delete = self
            .connection()
            .prepare_cached("DELETE FROM parts WHERE kind = ? AND name = ?")?;
        for kind in kinds {
            delete.execute([kind, name])?;
        }
        Ok(())
    }
}
