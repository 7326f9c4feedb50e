//! The `cpg` class.

mod commands;
mod freshness;
mod projects;
mod tracer;

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::Repo;

fn analysed(fixture: &str) -> Repo {
    let repo = Repo::new(fixture);
    repo.ask("refresh --class cpg");
    repo
}

fn lines(list: &Value) -> Vec<i64> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item["line"].as_i64().unwrap())
        .collect()
}

/// Each line that calls `sink` ends in `no flow`, or in `flow` and the steps before it, as
/// distances from that line.
#[track_caller]
fn check_flows(name: &str, text: &str) {
    let mut expected = BTreeSet::new();
    let mut refused = 0;
    for (number, line) in (1..).zip(text.lines()) {
        if !line.contains("sink(") {
            continue;
        }
        let Some((before, distances)) = line.rsplit_once(" flow") else {
            panic!("{name}:{number} expects nothing");
        };
        if before.ends_with(" no") {
            refused += 1;
            continue;
        }
        let mut steps = Vec::new();
        for distance in distances.split_whitespace() {
            steps.push(number + distance.parse::<i64>().unwrap());
        }
        steps.push(number);
        expected.insert(steps);
    }
    assert!(
        refused >= expected.len(),
        "{refused} refusals, {} flows",
        expected.len()
    );
    let repo = analysed(&format!("//- {name}\n{text}"));
    let answer = repo.ask("flows --from source --to sink --not-through clean --limit 1000");
    let data = &answer["data"];
    let flows = data["results"].as_array().unwrap();
    let found: BTreeSet<_> = flows.iter().map(|flow| lines(&flow["steps"])).collect();
    let missed: Vec<_> = expected.difference(&found).collect();
    let invented: Vec<_> = found.difference(&expected).collect();
    assert!(
        found == expected,
        "{name}: missed {missed:?}, invented {invented:?}"
    );
    assert_eq!(data["limits"], serde_json::json!([]));
}

#[test]
fn python() {
    check_flows("a.py", include_str!("fixtures/python.txt"));
}

#[test]
fn rust() {
    check_flows("src/lib.rs", include_str!("fixtures/rust.txt"));
}

#[test]
fn javascript_and_typescript() {
    let untyped = include_str!("fixtures/javascript.txt");
    check_flows("a.js", untyped);
    check_flows(
        "a.ts",
        &[untyped, include_str!("fixtures/typescript.txt")].concat(),
    );
}

#[test]
fn flows_in_go_java_and_c() {
    check_flows("a.go", include_str!("fixtures/go.txt"));
    check_flows("A.java", include_str!("fixtures/java.txt"));
    check_flows("a.c", include_str!("fixtures/c.txt"));
}
