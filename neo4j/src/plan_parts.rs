//! Cuts the plan class into the parts that the server is sent: a plan, a section with its items,
//! or a page with its pointers.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use graph::export::all_paths;
use graph::plan_export::{PlanRecord, document_records, plan_records};
use graph::{CodeGraph, DocumentGraph, Name, Plan, PlanGraph, PlanIndex, WorkItem};
use serde::Serialize;
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::Mirror;
use crate::schema::{VERSION, nanos};
use crate::server::Result;

pub(crate) type Label = &'static str;

pub(crate) type Parts = BTreeMap<Owner, Part>;

/// The node that stands for a part, and carries its digest.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Owner {
    pub label: Label,
    pub id: String,
}

impl Owner {
    /// The section of `plan` with this `id`, or the plan itself if that is its name.
    fn in_plan(plan: &Plan, id: &str) -> Self {
        let label = if plan.name == id {
            "Plan"
        } else {
            "PlanSection"
        };
        Self {
            label,
            id: id.to_owned(),
        }
    }
}

/// The nodes and edges that are replaced together.
#[derive(Default, Serialize)]
pub(crate) struct Part {
    pub nodes: Vec<(Label, Value)>,
    /// Each edge comes with the label of its start, its type, and the label of its end.
    pub edges: Vec<([String; 3], Value)>,
}

impl Part {
    pub fn digest(&self) -> String {
        digest_of(&json!(self))
    }

    /// The same without the time at which a page was indexed, so that it is equal on every machine.
    pub fn content_digest(&self) -> String {
        let mut content = json!(self);
        for node in content["nodes"].as_array_mut().into_iter().flatten() {
            if let Some(properties) = node[1].as_object_mut() {
                properties.shift_remove("indexed_at");
            }
        }
        digest_of(&content)
    }
}

fn digest_of(part: &Value) -> String {
    let hash = xxh3_64(part.to_string().as_bytes());
    format!("{VERSION}.{hash:x}")
}

/// The parts of `local`, which was linked against `code`.
pub(crate) fn cut(
    mirror: &Mirror<'_>,
    local: &dyn PlanGraph,
    code: &dyn CodeGraph,
) -> Result<Parts> {
    let plans = local.plans()?;
    let documents = local.document_graphs()?;
    let mut builder = PartsBuilder {
        mirror,
        parts: Parts::new(),
        labels: HashMap::new(),
        edges: Vec::new(),
    };
    for plan in &plans {
        builder.add_plan(plan, &local.work_items(&plan.name)?);
    }
    let targets = PageTargets::find(&documents, code)?;
    let index = PlanIndex::new(&plans);
    for document in documents {
        builder.add_page(document, &index);
    }
    for (owner, edge) in std::mem::take(&mut builder.edges) {
        builder.add_edge(owner, edge, &targets);
    }
    Ok(builder.parts)
}

/// The ids of what a page can point at.
struct PageTargets {
    symbols: BTreeSet<String>,
    code_files: BTreeSet<Name>,
    pages: BTreeSet<Name>,
}

impl PageTargets {
    fn find(documents: &[DocumentGraph], code: &dyn CodeGraph) -> Result<Self> {
        let code_files = all_paths(code)?.into_iter().collect();
        // Symbols are looked up, because plans that are stale within their TTL can mention what is gone.
        let mentions = documents.iter().flat_map(|part| &part.links.mentions);
        let mentioned: Vec<_> = mentions
            .filter_map(|mention| mention.target.clone())
            .collect();
        let symbols = code.symbols(&mentioned)?;
        Ok(Self {
            symbols: symbols.iter().map(|symbol| symbol.id.to_string()).collect(),
            code_files,
            pages: documents
                .iter()
                .map(|part| part.document.path.clone())
                .collect(),
        })
    }

    fn label_of(&self, id: &str) -> Label {
        if self.symbols.contains(id) {
            "Symbol"
        } else if self.code_files.contains(id) {
            "File"
        } else if self.pages.contains(id) {
            "Doc"
        } else {
            "Asset"
        }
    }
}

struct PartsBuilder<'a> {
    mirror: &'a Mirror<'a>,
    parts: Parts,
    /// The label of each node of a plan, by its id.
    labels: HashMap<String, Label>,
    /// Edges wait here until the labels of all nodes are known.
    edges: Vec<(Owner, PlanRecord)>,
}

impl PartsBuilder<'_> {
    fn add_plan(&mut self, plan: &Plan, items: &[WorkItem]) {
        let sections = plan.sections.iter().enumerate();
        let section_order: HashMap<_, _> =
            sections.map(|(at, section)| (&section.id, at)).collect();
        // The records come in the order of these lists, and lack some of their fields.
        let mut items_left = items.iter();
        let mut bugs_left = plan.bugs.iter();
        let whole_plan = Owner::in_plan(plan, &plan.name);
        let mut owner = whole_plan.clone();
        for record in plan_records(plan, items) {
            let (label, more) = match &record {
                PlanRecord::Plan { .. } => {
                    let more = json!({"name": plan.name, "record": json!(plan).to_string()});
                    ("Plan", more)
                }
                PlanRecord::Section { id, .. } => {
                    owner = Owner {
                        label: "PlanSection",
                        id: id.clone(),
                    };
                    ("PlanSection", json!({}))
                }
                PlanRecord::WorkItem { .. } => {
                    let Some(item) = items_left.next() else {
                        continue;
                    };
                    owner = Owner::in_plan(plan, &item.section);
                    let of_section = section_order.get(&item.section).copied();
                    let in_section = self.parts.get(&owner).map_or(0, |part| part.nodes.len());
                    let order = [of_section.unwrap_or(plan.sections.len()), in_section];
                    let more = json!({"key": item.key, "section": item.section, "order": order});
                    ("WorkItem", more)
                }
                PlanRecord::Bug { .. } => {
                    if let Some(bug) = bugs_left.next() {
                        owner = Owner::in_plan(plan, &bug.section);
                    }
                    ("Bug", json!({}))
                }
                PlanRecord::Edge { kind, .. } => {
                    // An edge to a section, item or bug follows that node, and goes with it.
                    let follows_its_node = kind.starts_with("has_");
                    let edge_owner = if follows_its_node {
                        &owner
                    } else {
                        &whole_plan
                    };
                    self.edges.push((edge_owner.clone(), record));
                    continue;
                }
                PlanRecord::Doc { .. } | PlanRecord::UnresolvedMention { .. } => continue,
            };
            let mut node = self.mirror.properties(&record);
            extend(&mut node, more);
            node.insert("plan".to_owned(), json!(plan.name));
            node.insert("owner".to_owned(), json!(self.mirror.uid(&owner.id)));
            let id = node["id"].as_str().unwrap_or_default();
            self.labels.insert(id.to_owned(), label);
            self.add_node(&owner, label, node);
        }
    }

    fn add_page(&mut self, page: DocumentGraph, index: &PlanIndex<'_>) {
        let owner = Owner {
            label: "Doc",
            id: page.document.path.to_string(),
        };
        let more = json!({
            "indexed_at": nanos(page.document.indexed_at),
            "targets": page.links.targets(),
            "mentions": json!(page.links.mentions).to_string(),
            "edges": json!(page.links.edges).to_string(),
        });
        for record in document_records(page, index) {
            if let PlanRecord::Doc { .. } = record {
                let mut node = self.mirror.properties(&record);
                extend(&mut node, more.clone());
                self.add_node(&owner, "Doc", node);
            } else {
                self.edges.push((owner.clone(), record));
            }
        }
    }

    fn add_node(&mut self, owner: &Owner, label: Label, node: Map<String, Value>) {
        let part = self.parts.entry(owner.clone()).or_default();
        part.nodes.push((label, node.into()));
    }

    /// Adds `record` to the part of `owner`, if it is an edge.
    fn add_edge(&mut self, owner: Owner, record: PlanRecord, targets: &PageTargets) {
        let PlanRecord::Edge {
            kind,
            from,
            to,
            line,
            text,
            class,
        } = record
        else {
            return;
        };
        // A `documents` edge starts at the page, even where a plan has the page's path as its id.
        let from_label = match self.labels.get(&from) {
            Some(&label) if kind != "documents" => label,
            _ => "Doc",
        };
        let to_label = if owner.label == "Doc" {
            targets.label_of(&to)
        } else {
            self.labels.get(&to).copied().unwrap_or("Plan")
        };
        if to_label == "Asset" {
            let asset = self.mirror.properties(&json!({"id": to, "path": to}));
            self.add_node(&owner, to_label, asset);
        }
        let shape = [
            from_label.to_owned(),
            kind.to_uppercase(),
            to_label.to_owned(),
        ];
        let row = json!({
            "from": self.mirror.uid(from),
            "to": self.mirror.uid(to),
            "properties": {
                "line": line,
                "text": text,
                "class": class,
                "owner": self.mirror.uid(&owner.id),
            },
        });
        let part = self.parts.entry(owner).or_default();
        part.edges.push((shape, row));
    }
}

/// Adds the entries of the object `more` to `properties`.
fn extend(properties: &mut Map<String, Value>, more: Value) {
    if let Value::Object(more) = more {
        properties.extend(more);
    }
}
