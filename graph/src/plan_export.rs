//! The plan graph as JSON Lines.

use schemars::JsonSchema;
use serde::Serialize;

use crate::{
    DocumentGraph, EdgeClass, Layout, Plan, PlanGraph, PlanIndex, Result, Stage, WorkItem,
};

/// One line of an export of the `plan` class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case")]
#[allow(missing_docs, reason = "the fields are those of the model")]
pub enum PlanRecord {
    /// A plan.
    Plan {
        id: String,
        title: String,
        layout: Layout,
        status: String,
        stage: Stage,
        path: String,
    },
    /// A section.
    Section {
        id: String,
        key: String,
        title: String,
        status: String,
        stage: Stage,
        goal: String,
        path: String,
        line: u32,
        end_line: u32,
    },
    /// A task.
    WorkItem {
        id: String,
        text: String,
        stage: Stage,
        path: String,
        line: u32,
    },
    /// A bug.
    Bug {
        id: String,
        key: String,
        title: String,
        severity: String,
        open: bool,
        path: String,
        line: u32,
    },
    /// A Markdown file or `plan.json`.
    Doc {
        id: String,
        path: String,
        title: String,
    },
    /// A relation. `to` can be a file, a folder or a symbol of the `code` class.
    Edge {
        kind: &'static str,
        from: String,
        to: String,
        line: u32,
        /// For `mentions_code`, as written.
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
        /// For `documents`.
        #[serde(skip_serializing_if = "Option::is_none")]
        class: Option<EdgeClass>,
    },
    /// A mention in a plan that means nothing yet, or could mean several things.
    UnresolvedMention {
        from: String,
        text: String,
        line: u32,
        candidates: Vec<String>,
    },
}

fn edge(kind: &'static str, from: &str, to: &str, line: u32) -> PlanRecord {
    PlanRecord::Edge {
        kind,
        from: from.into(),
        to: to.into(),
        line,
        text: None,
        class: None,
    }
}

/// Every record of `graph`: the plans by name, then the documents by path.
pub fn all_records(graph: &dyn PlanGraph) -> Result<Vec<PlanRecord>> {
    let plans = graph.plans()?;
    let mut records = Vec::new();
    for plan in &plans {
        records.extend(plan_records(plan, &graph.work_items(&plan.name)?));
    }
    let index = PlanIndex::new(&plans);
    for document in graph.document_graphs()? {
        records.extend(document_records(document, &index));
    }
    Ok(records)
}

/// The records of one plan. Each section, item and bug is followed by the edge to it.
pub fn plan_records(plan: &Plan, items: &[WorkItem]) -> Vec<PlanRecord> {
    let mut records = vec![PlanRecord::Plan {
        id: plan.name.to_string(),
        title: plan.title.clone(),
        layout: plan.layout,
        status: plan.status.clone(),
        stage: plan.stage,
        path: plan.path.to_string(),
    }];
    for section in plan.sections.iter().cloned() {
        let belongs = edge("has_section", &plan.name, &section.id, section.line);
        records.push(PlanRecord::Section {
            id: section.id.to_string(),
            key: section.key,
            title: section.title,
            status: section.status,
            stage: section.stage,
            goal: section.goal,
            path: section.path.to_string(),
            line: section.line,
            end_line: section.end_line,
        });
        records.push(belongs);
    }
    for item in items {
        records.push(PlanRecord::WorkItem {
            id: item.id.to_string(),
            text: item.text.clone(),
            stage: item.stage,
            path: item.path.to_string(),
            line: item.line,
        });
        records.push(edge("has_item", &item.section, &item.id, item.line));
    }
    for bug in &plan.bugs {
        records.push(PlanRecord::Bug {
            id: bug.id.to_string(),
            key: bug.key.clone(),
            title: bug.title.clone(),
            severity: bug.severity.clone(),
            open: bug.is_open,
            path: bug.path.to_string(),
            line: bug.line,
        });
        records.push(edge("has_bug", &bug.section, &bug.id, bug.line));
    }
    for dependency in &plan.dependencies {
        let kind = dependency.kind.name();
        records.push(edge(
            kind,
            &dependency.from,
            &dependency.to,
            dependency.line,
        ));
    }
    records
}

/// The records of one document: its own, then what it points at.
pub fn document_records(part: DocumentGraph, index: &PlanIndex<'_>) -> Vec<PlanRecord> {
    let path = part.document.path.to_string();
    let mut records = vec![PlanRecord::Doc {
        id: path.clone(),
        path: path.clone(),
        title: part.document.title,
    }];
    for mention in part.links.mentions {
        let place = index.at(&path, mention.line);
        let from = place.map_or(path.clone(), |place| place.id().to_string());

        match mention.target {
            Some(target) => {
                records.push(PlanRecord::Edge {
                    kind: "mentions_code",
                    from,
                    to: target.to_string(),
                    line: mention.line,
                    text: Some(mention.text),
                    class: None,
                });
            }
            None if place.is_some() => {
                records.push(PlanRecord::UnresolvedMention {
                    from,
                    text: mention.text,
                    line: mention.line,
                    candidates: mention.candidates,
                });
            }
            None => {}
        }
    }
    let edges = part.links.edges.into_iter().filter(|edge| edge.exists);
    records.extend(edges.map(|edge| PlanRecord::Edge {
        kind: "documents",
        from: path.clone(),
        to: edge.target.to_string(),
        line: edge.line,
        text: None,
        class: Some(edge.class),
    }));
    records
}
