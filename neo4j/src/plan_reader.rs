//! Answers [`PlanGraph`] reads from the server.
//!
//! A plan, and a page's pointers, have more structure than properties can hold, so their nodes also
//! carry them as JSON.

use graph::{
    Document, DocumentEdge, DocumentGraph, DocumentLinks, Mention, Name, Plan, PlanGraph, Result,
    Stage, StoreError, WorkItem,
};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::ServerGraph;
use crate::schema::time;

const ALL_PAGES: &str = "MATCH (d:Doc {repo: $repo})";
const POINTING_PAGES: &str =
    "MATCH (d:Doc {repo: $repo}) WHERE any(target IN d.targets WHERE target IN $paths)";

/// A work item as the server returns it. It is read by position, and sorts in the plan's order.
#[derive(Deserialize, PartialEq, Eq, PartialOrd, Ord)]
struct WorkItemRow {
    order: [usize; 2],
    id: Name,
    key: String,
    section: Name,
    text: String,
    stage: Stage,
    path: Name,
    line: u32,
}

impl ServerGraph {
    /// The JSON in `property` of each node that `matching` finds as `d`, in the order of their ids.
    fn records<T: DeserializeOwned>(
        &self,
        matching: &str,
        property: &str,
        parameters: Value,
    ) -> Result<Vec<T>> {
        let mut rows: Vec<(String, String)> = self.read(
            &format!("{matching} RETURN [d.id, d.{property}] AS row"),
            parameters,
        )?;
        rows.sort();
        let parse = |(id, json): (String, String)| {
            serde_json::from_str(&json).map_err(|error| {
                StoreError::Server(format!("the record of {id} is unreadable: {error}"))
            })
        };
        rows.into_iter().map(parse).collect()
    }

    /// Like [`Self::records`], for a `property` that holds a list. The lists are joined.
    fn lists<T: DeserializeOwned>(
        &self,
        matching: &str,
        property: &str,
        parameters: Value,
    ) -> Result<Vec<T>> {
        let lists: Vec<Vec<T>> = self.records(matching, property, parameters)?;
        Ok(lists.into_iter().flatten().collect())
    }
}

impl PlanGraph for ServerGraph {
    fn plans(&self) -> Result<Vec<Plan>> {
        self.records("MATCH (d:Plan {repo: $repo})", "record", json!({}))
    }

    fn work_items(&self, plan: &str) -> Result<Vec<WorkItem>> {
        let cypher = "MATCH (i:WorkItem {repo: $repo, plan: $plan})
            RETURN [i.order, i.id, i.key, i.section, i.text, i.stage, i.path, i.line] AS row";
        let mut rows: Vec<WorkItemRow> = self.read(cypher, json!({"plan": plan}))?;
        rows.sort();
        let item = |row: WorkItemRow| WorkItem {
            id: row.id,
            key: row.key,
            section: row.section,
            text: row.text,
            stage: row.stage,
            path: row.path,
            line: row.line,
        };
        Ok(rows.into_iter().map(item).collect())
    }

    fn documents(&self) -> Result<Vec<Document>> {
        let mut rows: Vec<(Name, String, u64)> = self.read(
            &format!("{ALL_PAGES} RETURN [d.path, d.title, d.indexed_at] AS row"),
            json!({}),
        )?;
        rows.sort();
        Ok(rows
            .into_iter()
            .map(|(path, title, at)| Document {
                path,
                title,
                indexed_at: time(at),
            })
            .collect())
    }

    fn mentions_in(&self, paths: &[Name]) -> Result<Vec<Mention>> {
        self.lists(
            "UNWIND $uids AS uid MATCH (d:Doc {uid: uid})",
            "mentions",
            self.uids(paths),
        )
    }

    fn mentions_of(&self, paths: &[Name]) -> Result<Vec<Mention>> {
        let mut mentions: Vec<Mention> =
            self.lists(POINTING_PAGES, "mentions", json!({"paths": paths}))?;
        mentions.retain(|mention| {
            mention
                .target
                .as_ref()
                .is_some_and(|target| paths.contains(&target.path))
        });
        Ok(mentions)
    }

    fn document_edges(&self, targets: Option<&[Name]>) -> Result<Vec<DocumentEdge>> {
        let Some(targets) = targets else {
            return self.lists(ALL_PAGES, "edges", json!({}));
        };
        let mut edges: Vec<DocumentEdge> =
            self.lists(POINTING_PAGES, "edges", json!({"paths": targets}))?;
        edges.retain(|edge| targets.contains(&edge.target));
        Ok(edges)
    }

    fn document_graphs(&self) -> Result<Vec<DocumentGraph>> {
        let mentions = self.records(ALL_PAGES, "mentions", json!({}))?;
        let edges = self.records(ALL_PAGES, "edges", json!({}))?;
        let links = mentions.into_iter().zip(edges);
        let with_links = |(document, (mentions, edges))| DocumentGraph {
            document,
            links: DocumentLinks { mentions, edges },
        };
        let documents = self.documents()?.into_iter();
        Ok(documents.zip(links).map(with_links).collect())
    }
}
