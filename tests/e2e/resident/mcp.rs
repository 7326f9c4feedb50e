//! `mcp`.

use serde_json::json;

use super::{Session, python_with_clients};
use crate::stand_in::{Reply, StandIn};
use crate::support::{REFUND, Repo, SHOP, assert_contains, column, eventually, many_callers};

#[test]
fn the_official_client_lists_and_calls_every_tool_over_both_transports() {
    let Some(python) = python_with_clients() else {
        return;
    };
    let repo = crate::plans::billing();
    repo.ask("refresh --class cpg");
    repo.write("../client.py", include_str!("client.py"));
    let server = super::http::Served::start(&repo, "127.0.0.1");
    assert_eq!(
        repo.sh(&format!(
            "'{python}' ../client.py \"$BINARY\" {}",
            server.url
        )),
        "stdio ok\nhttp ok\ncompact stdio ok\ncompact http ok\n".repeat(2) + "openapi ok\n"
    );
}

#[test]
fn a_reply_is_the_command_lines_envelope_bounded_and_with_its_caveat_first() {
    let repo = Repo::indexed(SHOP);
    let mut session = Session::start(&repo);
    let mut expected = repo.ask("callers tax");
    expected["root"] = json!(repo.root);
    assert_eq!(
        session.envelope("callers", json!({"symbol": "tax"})),
        expected
    );
    let refused = session.request(
        "tools/call",
        json!({"name": "callers", "arguments": {"name": "tax"}}),
    );
    assert_eq!(refused["isError"], true, "{refused}");
    assert!(refused.to_string().contains("takes symbol"), "{refused}");
    assert_eq!(
        session.envelope("show", json!({"symbol": "--root=/"}))["data"]["total"],
        0
    );
    assert!(session.request("tools/call", json!({"name": "refresh"}))["error"].is_object());

    repo.write("many.py", many_callers("f", 5000));
    let mut seen = 0;
    let arguments =
        |offset| json!({"symbol": "tax", "limit": 5000, "offset": offset, "timeout": 100});
    while seen < 400 {
        let texts = session.texts("callers", arguments(seen));
        let data = serde_json::from_str::<serde_json::Value>(&texts[0]).unwrap()["data"].take();
        assert!(texts[0].len() <= 40_000);
        assert_eq!(data["total"], 5001);
        assert_eq!(data["truncated"], true);
        assert_eq!(data["results"][1]["name"], format!("f{seen}"));
        seen += data["results"].as_array().unwrap().len();
    }

    repo.write("intel.toml", "freshness_ttl = '1h'");
    repo.write("refund.py", REFUND);
    let texts = session.texts("callers", json!({"symbol": "tax"}));
    assert!(texts[0].starts_with("This answer is stale"), "{texts:?}");
    assert!(texts[0].contains("1 file changed"), "{texts:?}");
}

#[test]
fn a_reply_that_is_cut_keeps_the_whole_command_for_the_tests() {
    let tests =
        (0..300).map(|n| format!("//- test_{n}.py\nfrom lib import tax\ndef test(): tax(1)\n"));
    let repo = Repo::indexed(&format!("{SHOP}{}", tests.collect::<String>()));
    let mut session = Session::start(&repo);
    let texts = session.texts("affected-tests", json!({"symbol": "tax"}));
    let data = serde_json::from_str::<serde_json::Value>(&texts[0]).unwrap()["data"].take();
    assert_eq!(data["truncated"], true);
    // `python -m pytest` comes before the files.
    assert_eq!(data["commands"][0]["argv"].as_array().unwrap().len(), 303);
}

#[test]
fn the_clients_root_chooses_the_repository_unless_one_is_given() {
    let repo = Repo::new(SHOP);
    let other = Repo::new(&format!("{SHOP}//- sub folder/refund.py\n{REFUND}"));
    let root = Some(format!("file://{}/sub%20folder", other.root.display()));
    assert_eq!(
        Session::of(repo.program("mcp"), root.clone()).callers(),
        ["bill", "refund"]
    );
    assert_eq!(
        Session::of(repo.program("mcp --root ."), root).callers(),
        ["bill"]
    );
    let mut from_home = repo.program("mcp");
    from_home
        .current_dir(repo.home())
        .env("INTEL_QUERY_LOG", "trace");
    assert_contains(
        Session::of(from_home, None).envelope("status", json!({}))["hint"].to_string(),
        "--root",
    );
}

#[test]
fn during_a_first_build_it_answers_by_the_deadline_and_it_ends_with_its_client() {
    let repo = Repo::new("").with("INTEL_QUERY_TIMEOUT", "20ms");
    for file in 0..300 {
        repo.write(&format!("m{file}.py"), many_callers("f", 500));
    }
    let mut session = Session::start(&repo);
    assert_contains(
        session.envelope("callers", json!({"symbol": "tax"}))["reason"].to_string(),
        "still being built",
    );
    assert_eq!(session.request("ping", json!({})), json!({}));
    drop(session.server.child.stdin.take());
    eventually("the end", || {
        session.server.child.try_wait().unwrap().is_some()
    });
    let lock = std::fs::File::open(repo.root.join(".intel/code.lock")).unwrap();
    assert!(fs4::FileExt::try_lock(&lock).is_ok());
}

#[test]
fn it_follows_a_state_folder_that_is_deleted_and_rebuilt() {
    let repo = Repo::new(SHOP);
    let mut session = Session::start(&repo);
    assert_eq!(session.callers(), ["bill"]);
    repo.write("refund.py", REFUND);
    repo.sh("until rm -r .intel; do :; done; \"$BINARY\" refresh");
    assert_eq!(session.callers(), ["bill", "refund"]);
    eventually("the socket", || {
        repo.ask("status")["data"]["watcher"].is_object()
    });
}

#[test]
fn a_call_can_name_a_worktree_or_a_root_of_the_clients_and_nothing_else() {
    let repo = Repo::new(SHOP);
    let listed = Repo::new(&format!("{SHOP}//- listed.py\n{REFUND}"));
    let stranger = Repo::new(SHOP);
    let client_root = format!("file://{}", listed.root.display());
    let mut session = Session::of(repo.program("mcp --root ."), Some(client_root.clone()));
    assert_eq!(session.callers(), ["bill"]);
    repo.sh("git worktree add -q agents/one");
    repo.write("agents/one/deep/refund.py", REFUND);
    let worktree = repo.root.join("agents/one");
    for (given, root, second_path) in [
        (json!(worktree), &worktree, "deep/refund.py"),
        (json!("agents/one/deep"), &worktree, "deep/refund.py"),
        (json!(client_root), &listed.root, "listed.py"),
    ] {
        let answer = session.envelope("callers", json!({"symbol": "tax", "root": given}));
        assert_eq!(answer["root"], json!(root), "{answer}");
        assert_eq!(
            column(&answer["data"]["results"], "path"),
            ["app.py", second_path]
        );
    }
    for given in [json!(stranger.root), json!(".."), json!("nowhere")] {
        let refused = session.envelope("callers", json!({"symbol": "tax", "root": given}));
        assert_contains(refused["reason"].to_string(), "is no root");
    }
    assert!(!stranger.root.join(".intel").exists());
    assert_eq!(session.callers(), ["bill"]);
}

#[test]
fn a_root_that_is_a_link_is_followed_when_it_moves() {
    let repo = Repo::new(SHOP);
    let next = Repo::new(&format!("{SHOP}//- refund.py\n{REFUND}"));
    repo.sh("ln -s repo ../current");
    let mut session = Session::of(repo.program("mcp --root ../current"), None);
    assert_eq!(session.callers(), ["bill"]);
    repo.sh(&format!("ln -sfn '{}' ../current", next.root.display()));
    assert_eq!(session.callers(), ["bill", "refund"]);
    assert_eq!(
        session.envelope("status", json!({}))["root"],
        json!(next.root)
    );
}

#[test]
fn loosely_typed_arguments_are_taken_and_unlisted_queries_still_run() {
    let repo = Repo::new(SHOP);
    repo.write("refund.py", REFUND);
    let mut session = Session::start(&repo);
    let impact = session.envelope("impact", json!({"diff": true, "depth": 5.0}));
    assert_eq!(column(&impact["data"]["changes"], "name"), ["refund"]);
    let named = session.envelope("impact", json!({"diff": false, "symbol": "bill"}));
    assert_eq!(named["data"]["change_count"], 0);
    let tools = column(&session.request("tools/list", json!({}))["tools"], "name");
    for (name, is_listed) in [
        ("path", true),
        ("importers", true),
        ("next", true),
        ("overview", true),
        ("cycles", false),
        ("plans", false),
    ] {
        assert_eq!(tools.contains(&name.to_owned()), is_listed, "{name}");
    }
    assert_eq!(session.envelope("plans", json!({}))["status"], "ok");
}

#[test]
fn cancelled_calls_hang_up_on_the_model_and_make_room_for_the_next() {
    const CALLS: usize = 16;
    let model = StandIn::start(|_| Reply::Silence);
    let repo = Repo::indexed(SHOP)
        .with("INTEL_QUERY_ASK_ENDPOINT", &model.url)
        .with("INTEL_QUERY_ASK_TIMEOUT", "1h");
    let mut session = Session::start(&repo);
    for call in 0..CALLS {
        let params = json!({"name": "ask", "arguments": {"question": "tax"}});
        session.send(json!({"id": format!("ask{call}"), "method": "tools/call", "params": params}));
    }
    let mut asked = 0;
    eventually("the questions", || {
        asked += model.take().len();
        asked == CALLS
    });
    for call in 0..CALLS {
        let params = json!({"requestId": format!("ask{call}")});
        session.send(json!({"method": "notifications/cancelled", "params": params}));
    }
    eventually("the hang-ups", || model.hang_ups() == CALLS);
    assert_eq!(session.callers(), ["bill"]);
}
