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

#[test]
fn commands_about_the_server_are_refused() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(Repo::new(SHOP));
    for query in [
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
        "SHOW USERS",
        "CREATE USER made_by_a_test SET PASSWORD 'of no use'",
    ] {
        assert_contains(refusal(&repo.run_with("cypher", query), 1), "read-only");
    }
    assert_ne!(rows(&repo, "SHOW INDEXES YIELD name"), json!([]));
}

#[test]
fn times_and_durations_are_written_as_iso_8601() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(Repo::new(SHOP));
    for (function, text) in [
        ("date", "2024-02-29"),
        ("localtime", "23:59:01.500"),
        ("time", "08:00:00+05:30"),
        ("localdatetime", "1969-07-20T20:17:40"),
        ("datetime", "2024-02-29T08:00:00-03:00"),
        ("duration", "P1Y2M3DT4H5M6.7S"),
        ("duration", "PT-1M-0.25S"),
        ("duration", "PT0S"),
    ] {
        assert_eq!(
            rows(&repo, &format!("RETURN {function}('{text}')")),
            json!([[text]])
        );
    }
    let in_a_zone = rows(&repo, "RETURN datetime('2024-07-01T12:00[Europe/Oslo]')");
    assert_eq!(in_a_zone, json!([["2024-07-01T12:00:00+02:00"]]));
}

#[test]
fn a_query_may_be_silent_for_as_long_as_the_timeout_allows() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(Repo::new(SHOP));
    // The driver gives up after 30 s unless it is told not to, and calls the server unreachable.
    let endless = "UNWIND range(1, 1000000) AS a UNWIND range(1, 1000000) AS b RETURN sum(a % b)";
    let output = repo.run_with("cypher --timeout 36", endless);
    assert_contains(refusal(&output, 1), "ran out of time");
}

#[test]
fn an_id_that_is_too_long_for_an_index_is_loaded() {
    let Some(server) = Neo4j::find() else { return };
    let heading = "word ".repeat(2000);
    let plan =
        format!("//- plans/long.md\n# Long\n## {heading}\n- [ ] One\n## Phase 2\n- [ ] Two\n");
    let repo = server.backing(Repo::new(&plan));
    let sections = rows(&repo, "MATCH (s:PlanSection {repo: $repo}) RETURN count(s)");
    assert_eq!(sections, json!([[2]]));
    repo.assert_equals_rebuild("plan");
}
