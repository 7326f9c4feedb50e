//! Python itself as the judge: what random functions are seen to do must be in our graph.
//!
//! `TRACED_FUNCTIONS=5000 cargo test tracer` tries more.

use std::collections::BTreeSet;

use serde_json::Value;

use super::lines;
use crate::support::Repo;

#[test]
fn every_step_and_every_def_use_pair_that_python_shows_is_in_the_graph() {
    let repo = Repo::new("");
    let count = std::env::var("TRACED_FUNCTIONS").unwrap_or("150".to_owned());
    repo.write("../tracer.py", include_str!("tracer.py"));
    let printed = repo.sh(&format!("python3 ../tracer.py {count}"));
    let observed: Value = serde_json::from_str(&printed).unwrap();
    repo.ask("refresh --class cpg");
    let nodes = repo.ask("cfg traced --limit 10000000")["data"]["results"].take();
    let mut steps = BTreeSet::new();
    let mut pairs = BTreeSet::new();
    for (node, line) in nodes.as_array().unwrap().iter().zip(lines(&nodes)) {
        for edge in node["successors"].as_array().unwrap() {
            let next = &nodes[edge["id"].as_u64().unwrap() as usize];
            steps.insert((line, next["line"].as_i64().unwrap()));
        }
        for defined in lines(&node["definitions"]) {
            pairs.insert((defined, line));
        }
    }
    for (kind, ours) in [("steps", steps), ("pairs", pairs)] {
        let seen: BTreeSet<(i64, i64)> = serde_json::from_value(observed[kind].clone()).unwrap();
        if let Some((from, to)) = seen.difference(&ours).next() {
            let first = from.min(to).max(&9) - 8;
            let last = from.max(to) + 3;
            let excerpt = repo.sh(&format!("cat -n traced.py | sed -n {first},{last}p"));
            panic!("{kind} lack {from} to {to}:\n{excerpt}");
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
