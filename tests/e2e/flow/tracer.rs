//! Python itself as the judge: what random functions are seen to do must be in our graph.
//!
//! `TRACED_FUNCTIONS=5000 cargo test tracer` tries more.

use std::collections::BTreeSet;

use serde_json::Value;

use super::lines;
use crate::support::Repo;

#[test]
fn every_step_and_every_def_use_pair_that_python_shows_is_in_the_graph() {
    let (repo, count) = (
        Repo::new(""),
        std::env::var("TRACED_FUNCTIONS").unwrap_or("150".to_owned()),
    );
    repo.write("../tracer.py", include_str!("tracer.py"));
    let observed: Value =
        serde_json::from_str(&repo.sh(&format!("python3 ../tracer.py {count}"))).unwrap();
    repo.ask("refresh --class cpg");
    let nodes = repo.ask("cfg traced --limit 10000000")["data"]["results"].take();
    let (mut steps, mut pairs) = (BTreeSet::new(), BTreeSet::new());
    for (node, line) in nodes.as_array().unwrap().iter().zip(lines(&nodes)) {
        let next = node["successors"]
            .as_array()
            .unwrap()
            .iter()
            .map(|edge| &nodes[edge["id"].as_u64().unwrap() as usize]);
        steps.extend(next.map(|next| (line, next["line"].as_i64().unwrap())));
        pairs.extend(
            lines(&node["definitions"])
                .into_iter()
                .map(|defined| (defined, line)),
        );
    }
    for (kind, ours) in [("steps", steps), ("pairs", pairs)] {
        let seen: BTreeSet<(i64, i64)> = serde_json::from_value(observed[kind].clone()).unwrap();
        if let Some((from, to)) = seen.difference(&ours).next() {
            panic!(
                "{kind} lack {from} to {to}:\n{}",
                repo.sh(&format!(
                    "cat -n traced.py | sed -n {},{}p",
                    from.min(to).max(&9) - 8,
                    from.max(to) + 3
                ))
            );
        }
        // A graph with every edge would pass the first check too.
        assert!(
            seen.len() * 2 > ours.len(),
            "{kind}: {} seen of {}",
            seen.len(),
            ours.len()
        );
    }
}
