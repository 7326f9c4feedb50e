//! The `cpg` class.

mod commands;
mod freshness;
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
    let (mut expected, mut refused) = (BTreeSet::new(), 0);
    for (number, line) in (1..)
        .zip(text.lines())
        .filter(|(_, line)| line.contains("sink("))
    {
        match line.rsplit_once(" flow") {
            Some((before, _)) if before.ends_with(" no") => refused += 1,
            Some((_, steps)) => drop(
                expected.insert(Vec::from_iter(
                    steps
                        .split_whitespace()
                        .map(|step| number + step.parse::<i64>().unwrap())
                        .chain([number]),
                )),
            ),
            None => panic!("{name}:{number} expects nothing"),
        }
    }
    assert!(
        refused >= expected.len(),
        "{refused} refusals, {} flows",
        expected.len()
    );
    let data = analysed(&format!("//- {name}\n{text}"))
        .ask("flows --from source --to sink --not-through clean --limit 1000")["data"]
        .take();
    let found = BTreeSet::from_iter(
        data["results"]
            .as_array()
            .unwrap()
            .iter()
            .map(|flow| lines(&flow["steps"])),
    );
    let (missed, invented) = (
        Vec::from_iter(expected.difference(&found)),
        Vec::from_iter(found.difference(&expected)),
    );
    assert!(
        missed.is_empty() && invented.is_empty(),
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
