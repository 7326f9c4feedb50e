//! `scripts/score_calls.py`, on a table whose score is known.

use std::process::Output;

use serde_json::{Value, json};

use crate::support::{BINARY, Repo, assert_contains};

const FIXTURE: &str = "//- lib.py
def tax(amount):
    return amount
def fee():
    return 1
def ship():
    return 2
//- app.py
from lib import tax, fee
def bill(courier):
    tax(1)
    fee()
    courier.ship()
";

/// The graph agrees on `tax`, has a `fee` that the table places outside, and lacks `ship`.
const TABLE: &str = "\
app.py\t3\ttax\tfunction\tlib.py\t1
app.py\t4\tfee\toutside\t-\t-
app.py\t5\tship\tfunction\tlib.py\t*
";

fn score(repo: &Repo, table: &str) -> Output {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/score_calls.py");
    repo.write("../table.tsv", table);
    repo.command(script)
        .args([".", "../table.tsv", "--show", "5", "--binary", BINARY])
        .output()
        .unwrap()
}

#[test]
fn it_counts_a_right_a_wrong_and_a_missing_edge() {
    let repo = Repo::new(FIXTURE);
    let output = score(&repo, TABLE);
    assert!(output.status.success(), "{output:?}");

    let printed = String::from_utf8(output.stdout).unwrap();
    let (mistakes, figures) = printed.trim_end().rsplit_once('\n').unwrap();
    assert_eq!(
        mistakes,
        "wrong: app.py:4 does not call the fee at lib.py:3\n\
         missed: app.py:5 calls the ship in lib.py"
    );
    assert_eq!(
        serde_json::from_str::<Value>(figures).unwrap(),
        json!({
            "calls": 2,
            "precision": 0.5,
            "recall": 0.5,
            "right_edges": 1,
            "wrong_edges": 1,
            "unjudged_edges": 0,
            "missed_calls": 1,
        })
    );
    assert!(!repo.root.join(".intel").exists());
}

#[test]
fn it_names_the_row_that_it_cannot_read() {
    let repo = Repo::new(FIXTURE);
    let output = score(&repo, &format!("{TABLE}app.py\t6\n"));
    assert!(!output.status.success());
    let complaint = String::from_utf8(output.stderr).unwrap();
    assert_contains(&complaint, "table.tsv:4: ");
}
