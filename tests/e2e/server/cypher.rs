//! `cypher`.

use serde_json::json;

use super::{Neo4j, rows};
use crate::plans::billing;
use crate::support::{REFUND, Repo, SHOP, answer, assert_contains, refusal};

#[test]
fn it_needs_the_neo4j_back_end() {
    let output = Repo::new(SHOP).run_with("cypher", "RETURN 1");
    assert_contains(refusal(&output, 1), "backend");
}

#[test]
fn it_heals_first_and_takes_parameters() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(Repo::new(SHOP));
    repo.ask("refresh");
    repo.write("o'hara\"}).py", REFUND);
    let query = "MATCH (a)-[e:CALLS]->(:Symbol {repo: $repo, name: $name}) WHERE e.line >= $line RETURN a.path AS path, e.line, a.kind ORDER BY path";
    let table = answer(&repo.run_with("cypher --param name=tax --param line=3", query));
    assert_eq!(
        table["data"]["columns"],
        json!(["path", "e.line", "a.kind"])
    );
    assert_eq!(
        table["data"]["rows"],
        json!([["app.py", 3, "function"], ["o'hara\"}).py", 3, "function"]])
    );
}

#[test]
fn the_server_refuses_writes_and_rows_and_time_are_bounded() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(Repo::new(SHOP));
    let run = |flags: &str, query| repo.run_with(&format!("cypher {flags}"), query);
    assert_contains(
        refusal(
            &run("", "MATCH (s:Symbol {repo: $repo}) DETACH DELETE s"),
            1,
        ),
        "read-only",
    );
    assert_eq!(repo.names("callers tax"), ["bill"]);
    assert_contains(refusal(&run("", "RETRUN 1"), 1), "SyntaxError");
    let page = answer(&run(
        "--limit 2 --offset 1",
        "UNWIND range(1, 1000000000) AS n RETURN n",
    ));
    assert_eq!(page["data"]["rows"], json!([[2], [3]]));
    assert_eq!(page["data"]["truncated"], true);
    let endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)";
    assert_contains(refusal(&run("--timeout 3", endless), 1), "time");
}

#[test]
fn the_examples_in_the_manual_find_something() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(billing());
    let manual = include_str!("../../../docs/neo4j.md");
    let examples: Vec<_> = manual
        .split("```cypher\n")
        .skip(1)
        .map(|rest| rest.split("```").next().unwrap())
        .collect();
    assert!(examples.len() >= 3);
    for example in examples {
        assert_ne!(rows(&repo, example), json!([]), "{example}");
    }
}
