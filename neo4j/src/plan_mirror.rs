//! Sends the server the difference in the plan class.
//!
//! The class is cut into parts: a plan, a section with its items, a page with its pointers. Each
//! has one node with the digest of the part, and is replaced whole when that differs.

use std::collections::{BTreeMap, HashMap};

use graph::{CodeGraph, PlanGraph};
use serde_json::{Value, json};

use crate::Mirror;
use crate::plan_parts::{self, Label, Parts};
use crate::schema::PLAN_TYPES;
use crate::server::Result;

/// The labels of the nodes that own a part.
const OWNERS: [Label; 3] = ["Plan", "PlanSection", "Doc"];
/// The labels of the nodes that come and go with their owner's part.
const MEMBERS: [Label; 2] = ["WorkItem", "Bug"];

/// How the server's parts with owners of one label differ from the local ones.
struct Difference {
    label: Label,
    /// The uids of the server's owners whose parts have changed or are gone.
    outdated: Vec<Value>,
    /// The uids of the owners that only the server has.
    gone: Vec<Value>,
    /// The rows that give each new or changed part its digest.
    digests: Vec<Value>,
}

impl Mirror<'_> {
    /// Makes the server's plan graph equal `local`, which was linked against `code`.
    pub fn send_plans(&self, local: &dyn PlanGraph, code: &dyn CodeGraph) -> Result<()> {
        let mut parts = plan_parts::cut(self, local, code)?;
        let mut differences = Vec::new();
        let mut outdated = Vec::new();
        for label in OWNERS {
            let difference = self.drop_unchanged_parts(label, &mut parts)?;
            let clear_digest = format!("MATCH (n:{label} {{uid: row}}) REMOVE n.digest");
            self.for_each(&clear_digest, &difference.outdated)?;
            outdated.extend_from_slice(&difference.outdated);
            differences.push(difference);
        }

        self.sent.borrow_mut().plan_parts += parts.len();
        self.replace_parts(parts, &outdated)?;

        for Difference { label, gone, .. } in &differences {
            self.delete(&format!("MATCH (n:{label} {{uid: row}})"), gone)?;
        }
        self.for_each(
            "MATCH (n:Asset {repo: $repo}) WHERE NOT EXISTS { (n)--() } DELETE n",
            &[Value::Null],
        )?;
        for Difference { label, digests, .. } in &differences {
            self.update(label, digests)?;
        }
        Ok(())
    }

    /// Compares the parts whose owners have `label`, and drops those that the server has already.
    fn drop_unchanged_parts(&self, label: Label, parts: &mut Parts) -> Result<Difference> {
        let listing = format!("MATCH (n:{label} {{repo: $repo}}) RETURN [n.id, n.digest] AS row");
        let listed: Vec<(String, Option<String>)> =
            self.server.read(&listing, json!({"repo": self.repo}))?;
        let mut on_server: HashMap<_, _> = listed.into_iter().collect();

        let mut outdated = Vec::new();
        let mut digests = Vec::new();
        parts.retain(|owner, part| {
            if owner.label != label {
                return true;
            }
            let digest = if self.is_publishing {
                part.content_digest()
            } else {
                part.digest()
            };
            if let Some(stored_digest) = on_server.remove(&owner.id) {
                if stored_digest.as_ref() == Some(&digest) {
                    return false;
                }
                outdated.push(json!(self.uid(&owner.id)));
            }
            digests.push(json!({"uid": self.uid(&owner.id), "digest": digest}));
            true
        });
        let gone: Vec<_> = on_server
            .into_keys()
            .map(|id| json!(self.uid(id)))
            .collect();
        outdated.extend_from_slice(&gone);
        Ok(Difference {
            label,
            outdated,
            gone,
            digests,
        })
    }

    /// Sends `parts`, and removes the edges and members that the `outdated` owners no longer have.
    fn replace_parts(&self, parts: Parts, outdated: &[Value]) -> Result<()> {
        let mut nodes_by_label = BTreeMap::<_, Vec<_>>::new();
        let mut edges_by_shape = BTreeMap::<_, Vec<_>>::new();
        let mut uids_by_owner = BTreeMap::<_, Vec<_>>::new();
        for (owner, part) in parts {
            let uids = part.nodes.iter().map(|(_, node)| node["uid"].clone());
            uids_by_owner.insert(self.uid(owner.id), uids.collect());
            for (label, node) in part.nodes {
                nodes_by_label.entry(label).or_default().push(node);
            }
            for (shape, edge) in part.edges {
                edges_by_shape.entry(shape).or_default().push(edge);
            }
        }

        for (label, rows) in nodes_by_label {
            self.update(label, &rows)?;
        }
        for kind in PLAN_TYPES {
            let owned = format!("MATCH ()-[e:{kind} {{owner: row}}]->()");
            self.disconnect(&owned, outdated)?;
        }
        for ([from, kind, to], rows) in edges_by_shape {
            self.connect([&from, &kind, &to], &rows)?;
        }

        let mut kept_members = Vec::new();
        for owner in outdated {
            let uids = owner.as_str().and_then(|uid| uids_by_owner.get(uid));
            let kept = uids.map(Vec::as_slice).unwrap_or_default();
            kept_members.push(json!({"owner": owner, "kept": kept}));
        }
        for label in MEMBERS {
            let dropped =
                format!("MATCH (n:{label} {{owner: row.owner}}) WHERE NOT n.uid IN row.kept");
            self.delete(&dropped, &kept_members)?;
        }
        Ok(())
    }
}
