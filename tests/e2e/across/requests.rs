//! Requests for the routes of another repository.

use super::{API, Team, WEB, ids};
use crate::support::{answer, column};

#[test]
fn a_request_leads_to_the_route_that_fits_best() {
    let team = Team::new(&[("api", API), ("web", WEB)]);
    let callers = |route| answer(&team.desk.run_with(&team.about_all("callers"), route));
    let of_user = callers("GET /api/users/{id}");
    assert_eq!(
        ids(&of_user["data"]["results"]),
        ["web:src/users.ts#profile"]
    );
    let of_me = callers("GET /api/users/me");
    assert_eq!(ids(&of_me["data"]["results"]), ["web:src/users.ts#own"]);
    assert_eq!(callers("GET /")["data"]["total"], 0);

    // Nothing says that the host is that repository's.
    let unresolved = &of_user["data"]["unresolved"];
    assert_eq!(column(unresolved, "caller"), ["src/users.ts#hosted"]);
    assert_eq!(of_user["gaps"][0]["kind"], "unresolved");
}

#[test]
fn the_tests_of_another_server_are_tied_only_by_a_whole_path() {
    let shop = "//- shop.py
import requests
from flask import Flask
app = Flask(__name__)
@app.get('/cart')
def cart():
    requests.get('/users/me')
//- tests/test_shop.py
import requests
def test_own():
    requests.get('/users/me')
def test_other():
    requests.get('/api/users/me')
";
    let team = Team::new(&[("api", API), ("shop", shop)]);
    let command = team.about_all("callers");
    let callers = answer(&team.desk.run_with(&command, "GET /api/users/me"));
    assert_eq!(
        ids(&callers["data"]["results"]),
        ["shop:shop.py#cart", "shop:tests/test_shop.py#test_other"]
    );
    let unresolved = column(&callers["data"]["unresolved"], "caller");
    assert_eq!(unresolved, ["tests/test_shop.py#test_own"]);
}

#[test]
fn a_change_behind_a_route_reaches_the_client_and_its_tests() {
    let team = Team::new(&[("api", API), ("web", WEB)]);
    let chain = team.results("path profile load_user");
    assert_eq!(chain.len(), 3, "{chain:?}");
    let impact = team.results("impact load_user");
    assert!(
        impact.contains(&"web:src/users.ts#profile".to_owned()),
        "{impact:?}"
    );
    assert_eq!(
        team.results("affected-tests load_user"),
        ["web:src/users.test.ts"]
    );
    let is_certain = |symbol| {
        let answer = team.ask(&format!("affected-tests {symbol}"));
        let results = answer["data"]["results"].as_array().unwrap();
        results.iter().any(|file| file.get("possible").is_none())
    };
    assert!(is_certain("load_user"));
    assert!(!is_certain("read_me"));
}

#[test]
fn the_requests_for_a_route_that_a_diff_removes_are_a_gap() {
    let team = Team::new(&[("api", API), ("web", WEB)]);
    team.repo("api").write("api.py", "def load_user(): pass\n");
    let answer = team.ask("impact --diff");
    let callers = column(&answer["data"]["unresolved"], "caller");
    assert!(
        callers.contains(&"src/users.ts#profile".to_owned()),
        "{answer}"
    );
}
