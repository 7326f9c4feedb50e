//! Edges between repositories that are on the server.

use serde_json::Value;

use super::team::{commit, publish};
use super::{Neo4j, name_of};
use crate::across::{API, APP, LIB, WEB, ids};
use crate::support::{Repo, SHOP, assert_contains, column};

/// The answer of `reader` about `repos`.
fn ask(reader: &Repo, repos: &[&Repo], arguments: &str) -> Value {
    let names: Vec<_> = repos.iter().map(|repo| name_of(repo)).collect();
    let answer = reader.ask(&format!("{arguments} --repo {}", names.join(",")));
    assert_eq!(answer["stale"], false, "{answer}");
    answer
}

fn id_in(repo: &Repo, id: &str) -> String {
    format!("{}:{id}", name_of(repo))
}

fn count_replicas(reader: &Repo) -> String {
    let count = reader.sh("ls .intel | grep -c 'replica.*db$' || true");
    count.trim().to_owned()
}

#[test]
fn a_reader_with_no_checkout_follows_edges_between_published_repositories() {
    let Some(server) = Neo4j::find() else { return };
    let [lib, app, unrelated] = [LIB, APP, SHOP].map(|files| server.backing(Repo::new(files)));
    let all = [&lib, &app, &unrelated];
    for repo in all {
        publish(repo, "");
    }
    let reader = server.backing(Repo::new(""));
    let callers = || ask(&reader, &all, "callers money.rates.tax --no-tests");
    let bill = id_in(&app, "shop/bills.py#bill");
    assert_eq!(ids(&callers()["data"]["results"]), [bill.as_str()]);
    assert_eq!(count_replicas(&reader), "2");

    let tests = ask(&reader, &all, "affected-tests rounded");
    let expected = [
        id_in(&lib, "tests/test_rates.py"),
        id_in(&app, "tests/test_bills.py"),
    ];
    assert_eq!(ids(&tests["data"]["results"]), expected);
    assert_contains(tests["warnings"].to_string(), "no command is given");
    let impact = ask(&reader, &all, "impact rounded");
    let case = id_in(&app, "tests/test_bills.py#test_bill");
    assert!(ids(&impact["data"]["tests"]).contains(&case), "{impact}");
    assert_eq!(
        ask(&reader, &all, "path test_bill rounded")["data"]["total"],
        3
    );
    assert_eq!(count_replicas(&reader), "2");

    app.write(
        "shop/more.py",
        "import money\ndef more():\n    money.levy(2)\n",
    );
    commit(&app);
    publish(&app, "");
    let expected = [bill, id_in(&app, "shop/more.py#more")];
    assert_eq!(ids(&callers()["data"]["results"]), expected);
    lib.write("src/money/__init__.py", "");
    commit(&lib);
    publish(&lib, "");
    assert_eq!(callers()["data"]["total"], 0);
}

#[test]
fn an_uncommitted_edit_says_what_it_breaks_in_a_repository_on_the_server() {
    let Some(server) = Neo4j::find() else { return };
    let [lib, app] = [LIB, APP].map(|files| server.backing(Repo::new(files)));
    app.ask("refresh");
    lib.write("src/money/__init__.py", "from .rates import Wallet\n");
    let data = &ask(&lib, &[&lib, &app], "impact --diff")["data"];
    assert_eq!(
        column(&data["broken"], "text"),
        [
            "from .compat import duty",
            "return duty(1)",
            "from money import levy as duty"
        ]
    );
    assert_eq!(data["broken"][0]["repo"], name_of(&app));
}

#[test]
fn a_request_is_tied_to_a_route_on_the_server_by_its_full_path() {
    let Some(server) = Neo4j::find() else { return };
    let [api, web] = [API, WEB].map(|files| server.backing(Repo::new(files)));
    publish(&api, "");
    let chain = ask(&web, &[&api, &web], "path profile load_user");
    assert_eq!(chain["data"]["total"], 3, "{chain}");
}

#[test]
fn unused_counts_the_uses_of_a_published_repository_and_lists_nothing_in_it() {
    let Some(server) = Neo4j::find() else { return };
    let [lib, app] = [LIB, APP].map(|files| server.backing(Repo::new(files)));
    publish(&app, "");
    let reader = server.backing(Repo::new(""));
    let alone = reader.run(&format!("--repo {} unused", name_of(&app)));
    assert_contains(String::from_utf8_lossy(&alone.stdout), "needs a checkout");

    reader.ask(&format!(
        "repos add {} {}",
        name_of(&lib),
        lib.root.display()
    ));
    assert_eq!(lib.names("unused --public"), ["open_wallet"]);
    let both = ask(&reader, &[&lib, &app], "unused --public");
    assert_eq!(both["data"]["total"], 0, "{both}");
    assert_contains(both["gaps"].to_string(), "nothing in it is listed");
}
