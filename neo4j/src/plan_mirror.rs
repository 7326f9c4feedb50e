//! Sends the server the difference in the plan class.
//!
//! The class is cut into parts: a plan, a section with its items, a page with its pointers. Each
//! has one node with the digest of the part, and is replaced whole when that differs.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use graph::export::all_paths;
use graph::plan_export::{PlanRecord, document_records, plan_records};
use graph::{CodeGraph, Name, PlanGraph, PlanIndex};
use serde::Serialize;
use serde_json::{Map, Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::Mirror;
use crate::schema::{PLAN_TYPES, VERSION, nanos};
use crate::server::Result;

const OWNERS: [&str; 3] = ["Plan", "PlanSection", "Doc"];
const MEMBERS: [&str; 2] = ["WorkItem", "Bug"];

type Label = &'static str;

#[derive(Default, Serialize)]
struct Part {
    nodes: Vec<(Label, Value)>,
    /// Each with the labels of its ends and its type.
    edges: Vec<([String; 3], Value)>,
}

/// The parts by the label and id of their owners.
type Parts = BTreeMap<(Label, String), Part>;

fn extend(properties: &mut Map<String, Value>, more: Value) {
    if let Value::Object(more) = more {
        properties.extend(more);
    }
}

impl Mirror<'_> {
    /// Makes the server's plan graph equal `local`, which was linked against `code`.
    pub fn send_plans(&self, local: &dyn PlanGraph, code: &dyn CodeGraph) -> Result<()> {
        let mut parts = self.parts(local, code)?;
        let (mut outdated, mut gone, mut digests) = (Vec::new(), Vec::new(), Vec::new());
        for label in OWNERS {
            let listing =
                format!("MATCH (n:{label} {{repo: $repo}}) RETURN [n.id, n.digest] AS row");
            let listed = self
                .server
                .read::<(String, Option<String>)>(&listing, json!({"repo": self.repo}))?;
            let mut theirs: HashMap<_, _> = listed.into_iter().collect();
            let (mut cleared, mut own_digests) = (Vec::new(), Vec::new());
            parts.retain(|(own_label, id), part| {
                if *own_label != label {
                    return true;
                }
                let digest = format!(
                    "{VERSION}.{:x}",
                    xxh3_64(json!(part).to_string().as_bytes())
                );
                let stored = theirs.remove(id);
                let differs = stored.as_ref().and_then(Option::as_ref) != Some(&digest);
                cleared.extend(stored.filter(|_| differs).map(|_| json!(self.uid(id))));
                own_digests.extend(differs.then(|| json!({"uid": self.uid(id), "digest": digest})));
                differs
            });
            let own_gone: Vec<_> = theirs.into_keys().map(|id| json!(self.uid(id))).collect();
            cleared.extend(own_gone.iter().cloned());
            self.for_each(
                &format!("MATCH (n:{label} {{uid: row}}) REMOVE n.digest"),
                &cleared,
            )?;
            outdated.extend(cleared);
            gone.push((label, own_gone));
            digests.push((label, own_digests));
        }

        let (mut nodes, mut edges) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        let mut kept = BTreeMap::new();
        for ((_, id), part) in parts {
            kept.insert(
                self.uid(id),
                Vec::from_iter(part.nodes.iter().map(|(_, node)| node["uid"].clone())),
            );
            part.nodes
                .into_iter()
                .for_each(|(label, node)| nodes.entry(label).or_default().push(node));
            part.edges
                .into_iter()
                .for_each(|(shape, edge)| edges.entry(shape).or_default().push(edge));
        }
        for (label, rows) in nodes {
            self.update(label, &rows)?;
        }
        for kind in PLAN_TYPES {
            self.disconnect(
                &format!("MATCH ()-[e:{kind} {{owner: row}}]->()"),
                &outdated,
            )?;
        }
        for ([from, kind, to], rows) in edges {
            self.connect([&from, &kind, &to], &rows)?;
        }
        let kept = Vec::from_iter(outdated.iter().map(|owner| json!({"owner": owner, "kept": owner.as_str().and_then(|uid| kept.get(uid)).unwrap_or(&Vec::new())})));
        for label in MEMBERS {
            self.delete(
                &format!("MATCH (n:{label} {{owner: row.owner}}) WHERE NOT n.uid IN row.kept"),
                &kept,
            )?;
        }
        for (label, rows) in gone {
            self.delete(&format!("MATCH (n:{label} {{uid: row}})"), &rows)?;
        }
        self.for_each(
            "MATCH (n:Asset {repo: $repo}) WHERE NOT EXISTS { (n)--() } DELETE n",
            &[Value::Null],
        )?;
        digests
            .iter()
            .try_for_each(|(label, rows)| self.update(label, rows))
    }

    fn parts(&self, local: &dyn PlanGraph, code: &dyn CodeGraph) -> Result<Parts> {
        let (plans, documents) = (local.plans()?, local.document_graphs()?);
        let mut parts = Parts::new();
        let mut labels = HashMap::<String, Label>::new();
        let mut edges = Vec::new();
        for plan in &plans {
            let items = local.work_items(&plan.name)?;
            let section_order: HashMap<_, _> = plan
                .sections
                .iter()
                .enumerate()
                .map(|(at, section)| (&section.id, at))
                .collect();
            let owner_of = |id: &Name| {
                (
                    if *id == plan.name {
                        "Plan"
                    } else {
                        "PlanSection"
                    },
                    id.to_string(),
                )
            };
            let (mut items_left, mut bugs_left) = (items.iter(), plan.bugs.iter());
            let mut owner = owner_of(&plan.name);
            for record in plan_records(plan, &items) {
                let mut node = self.properties(&record);
                let (label, more) = match &record {
                    PlanRecord::Plan { .. } => (
                        "Plan",
                        json!({"name": plan.name, "record": json!(plan).to_string()}),
                    ),
                    PlanRecord::Section { id, .. } => {
                        owner = ("PlanSection", id.clone());
                        ("PlanSection", json!({}))
                    }
                    PlanRecord::WorkItem { .. } => {
                        let Some(item) = items_left.next() else {
                            continue;
                        };
                        owner = owner_of(&item.section);
                        let order = [
                            section_order
                                .get(&item.section)
                                .copied()
                                .unwrap_or(plan.sections.len()),
                            parts.get(&owner).map_or(0, |part| part.nodes.len()),
                        ];
                        (
                            "WorkItem",
                            json!({"key": item.key, "section": item.section, "order": order}),
                        )
                    }
                    PlanRecord::Bug { .. } => {
                        owner = bugs_left.next().map_or(owner, |bug| owner_of(&bug.section));
                        ("Bug", json!({}))
                    }
                    // An edge to a part follows that part's node. The others belong to the plan.
                    PlanRecord::Edge { kind, .. } => {
                        edges.push((
                            if kind.starts_with("has_") {
                                owner.clone()
                            } else {
                                owner_of(&plan.name)
                            },
                            record,
                        ));
                        continue;
                    }
                    _ => continue,
                };
                extend(&mut node, more);
                extend(
                    &mut node,
                    json!({"plan": plan.name, "owner": self.uid(&owner.1)}),
                );
                labels.insert(node["id"].as_str().unwrap_or_default().to_owned(), label);
                parts
                    .entry(owner.clone())
                    .or_default()
                    .nodes
                    .push((label, node.into()));
            }
        }

        let pages: BTreeSet<_> = documents
            .iter()
            .map(|part| part.document.path.to_string())
            .collect();
        let code_files: BTreeSet<_> = all_paths(code)?.into_iter().collect();
        let index = PlanIndex::new(&plans);
        // Looked up, because plans that are stale within their TTL can mention what is gone.
        let mentioned = documents
            .iter()
            .flat_map(|part| &part.links.mentions)
            .filter_map(|mention| mention.target.clone());
        let symbols = code.symbols(&Vec::from_iter(mentioned))?;
        let symbols: BTreeSet<_> = symbols.iter().map(|symbol| symbol.id.to_string()).collect();
        for part in documents {
            let (owner, links) = (("Doc", part.document.path.to_string()), &part.links);
            let more = json!({
                "indexed_at": nanos(part.document.indexed_at),
                "targets": links.targets(),
                "mentions": json!(links.mentions).to_string(),
                "edges": json!(links.edges).to_string(),
            });
            for record in document_records(part, &index) {
                match record {
                    PlanRecord::Doc { .. } => {
                        let mut node = self.properties(&record);
                        extend(&mut node, more.clone());
                        parts
                            .entry(owner.clone())
                            .or_default()
                            .nodes
                            .push(("Doc", node.into()));
                    }
                    record => edges.push((owner.clone(), record)),
                }
            }
        }

        for (owner, record) in edges {
            let PlanRecord::Edge {
                kind,
                from,
                to,
                line,
                text,
                class,
            } = record
            else {
                continue;
            };
            let is_of_a_page = owner.0 == "Doc";
            let from_label = labels
                .get(&from)
                .copied()
                .filter(|_| kind != "documents")
                .unwrap_or("Doc");
            let to_label = match () {
                () if !is_of_a_page => labels.get(&to).copied().unwrap_or("Plan"),
                () if symbols.contains(&to) => "Symbol",
                () if code_files.contains(&*to) => "File",
                () if pages.contains(&to) => "Doc",
                () => "Asset",
            };
            let properties =
                json!({"line": line, "text": text, "class": class, "owner": self.uid(&owner.1)});
            let part = parts.entry(owner).or_default();
            if to_label == "Asset" {
                part.nodes.push((
                    to_label,
                    self.properties(&json!({"id": to, "path": to})).into(),
                ));
            }
            let shape = [
                from_label.to_owned(),
                kind.to_uppercase(),
                to_label.to_owned(),
            ];
            part.edges.push((
                shape,
                json!({"from": self.uid(from), "to": self.uid(to), "properties": properties}),
            ));
        }
        Ok(parts)
    }
}
