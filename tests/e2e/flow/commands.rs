//! `cfg`, `slice` and `flows` as commands.

use serde_json::json;

use super::{analysed, lines};
use crate::interface::assert_valid;
use crate::support::{Repo, assert_contains, column, refusal};

const SUMS: &str = "//- sums.py
def double(n):
    return n * 2
def sums(limit, step):
    total = 0
    count = 0
    while total < limit and step:
        total += double(step)
        count += 1
    print(count)
    return total
def main():
    result = sums(10, 3)
    other = double(7)
    return result
";

#[test]
fn a_cfg_has_edges_control_dependence_and_reaching_definitions() {
    let repo = analysed(SUMS);
    let nodes = assert_valid(&repo, "cfg sums")["data"]["results"].take();
    let edges = nodes.as_array().unwrap().iter().map(|node| {
        let next = column(&node["successors"], "id").join(",");
        format!(
            "{} > {next} by {} from {:?}",
            node["code"].as_str().unwrap(),
            node["controlled_by"],
            lines(&node["definitions"])
        )
    });
    assert_eq!(
        edges.collect::<Vec<_>>(),
        [
            "def sums(limit, step): > 1 by [] from []",
            "total = 0 > 2 by [] from []",
            "count = 0 > 3 by [] from []",
            "total < limit > 4,7 by [4] from [3, 4, 7]",
            "step > 5,7 by [3] from [3]",
            "total += double(step) > 6 by [4] from [3, 4, 7]",
            "count += 1 > 3 by [4] from [5, 8]",
            "print(count) > 8 by [] from [5, 8]",
            "return total > 9 by [] from [4, 7]",
            " >  by [] from []",
        ]
    );
    assert_contains(
        repo.text("--human cfg sums"),
        "step  -> #5 if true, #7 if false",
    );
    assert_contains(
        repo.text("--human cfg sums --format dot"),
        "n4 -> n7 [label=\"false\"];",
    );
    assert_contains(
        repo.text("--human cfg sums --format mermaid"),
        "n3[\"6: total #60; limit\"]",
    );
    assert_eq!(repo.ask("cfg summ")["data"]["suggestions"][0], "sums");
}

#[test]
fn a_slice_follows_data_and_control_through_the_right_calls() {
    let repo = analysed(SUMS);
    let slice = |arguments: &str| {
        lines(&assert_valid(&repo, &format!("slice sums.py:{arguments}"))["data"]["results"])
    };
    assert_eq!(slice("10"), [1, 2, 3, 4, 6, 7, 10, 12]);
    assert_eq!(slice("10 --local"), [3, 4, 6, 7, 10]);
    assert_eq!(slice("5 --forward"), [5, 8, 9]);
    assert_eq!(slice("4 --forward"), [1, 2, 4, 6, 7, 8, 9, 10, 12, 14]);
    assert_eq!(slice("2"), [1, 2, 3, 4, 6, 7, 12, 13]);
    assert_contains(
        repo.ask("slice sums.py:99")["warnings"][0]
            .as_str()
            .unwrap(),
        "no statement",
    );
    assert_contains(refusal(&repo.run("slice sums.py"), 2), "a path and a line");
}

#[test]
fn flows_cross_files_and_take_outside_names() {
    let repo = analysed(
        "//- shell.py
from os import system as run
def execute(command):
    run(command)
//- app.py
import shlex
from shell import execute as go
def main():
    go(input())
    go(shlex.quote(input()))
//- spawn.js
const { exec } = require('node:child_process');
exec(prompt());
",
    );
    let flows = assert_valid(&repo, "flows --from input --to os.system")["data"].take();
    assert_eq!(lines(&flows["results"]), [4, 5]);
    assert_eq!(
        column(&flows["results"][0]["steps"], "code"),
        ["go(input())", "def execute(command):", "run(command)"]
    );
    assert_eq!(
        repo.fresh(
            "flows --from input --to os.system --not-through shlex.quote",
            "line"
        ),
        ["4"]
    );
    assert_eq!(
        repo.ask("flows --from input --to shell.py:execute")["data"]["total"],
        2
    );
    assert_eq!(
        repo.fresh("flows --from prompt --to child_process.exec", "path"),
        ["spawn.js"]
    );
    assert_contains(
        repo.text("--human flows --from input --to system"),
        " -> shell.py:3  run(command)",
    );
    assert_eq!(
        repo.ask("flows --from input --to other.system")["warnings"],
        json!(["the cpg has no call of `other.system`"])
    );
}

#[test]
fn limits_are_stated_and_hostile_nesting_ends() {
    let repo = Repo::new("");
    repo.write(
        "long.py",
        format!("def long():\n{}", "    f()\n".repeat(11_000)),
    );
    repo.write(
        "deep.js",
        format!(
            "function deep() {{ {}{} }}",
            "try { if (a) return; f() } finally { ".repeat(40),
            "}".repeat(40)
        ),
    );
    repo.write(
        "nested.rs",
        format!(
            "fn nested() {{ {}1{} }}",
            "f(|| ".repeat(3000),
            ")".repeat(3000)
        ),
    );
    repo.ask("refresh --class cpg");
    for (name, limit) in [
        ("long", "too large"),
        ("deep", "too large"),
        ("nested", "in part"),
    ] {
        let answer = repo.ask(&format!("cfg {name}"));
        assert_contains(answer["data"]["limits"].to_string(), limit);
        assert_eq!(column(&answer["gaps"], "kind"), ["limit"], "{name}");
    }
}
