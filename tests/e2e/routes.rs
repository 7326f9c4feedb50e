//! `routes`, and the commands that follow a request to its route.

use serde_json::{Value, json};

use crate::interface::assert_valid;
use crate::support::{Repo, answer, assert_contains, column};

const MAIN: &str = r#"from fastapi import FastAPI
from api import users
app = FastAPI()
app.include_router(users.router, prefix="/api")
"#;

const USERS: &str = r#"from fastapi import APIRouter
router = APIRouter(prefix="/users")
def select_user(id):
    return id
@router.get("/{user_id}")
def read_user(user_id):
    return select_user(user_id)
@router.post("/")
def create_user():
    pass
"#;

fn shop() -> Repo {
    Repo::new(&format!(
        r#"//- api/__init__.py
//- api/main.py
{MAIN}//- api/users.py
{USERS}//- web/Profile.tsx
const loadUser = (id: string) => fetch(`/api/users/${{id}}`);
export function Profile() {{ loadUser('1'); return <p />; }}
//- tests/test_users.py
def test_read(client):
    client.get("/api/users/1")
def test_create(client):
    client.post("/api/users/")
"#
    ))
}

fn callers(repo: &Repo, route: &str) -> Value {
    answer(&repo.run_with("callers", route))
}

#[test]
fn routes_are_listed_with_their_full_paths_and_handlers() {
    let repo = shop();
    let answer = assert_valid(&repo, "routes");
    let results = &answer["data"]["results"];
    assert_eq!(
        column(results, "route"),
        ["POST /api/users/", "GET /api/users/{user_id}"]
    );
    assert_eq!(column(results, "handler"), ["create_user", "read_user"]);
    assert_eq!(results[1]["path"], "api/users.py");
    assert_eq!(results[1]["line"], 5);
    assert_eq!(answer["gaps"], json!([]));
    assert_eq!(repo.ask("routes READ_")["data"]["total"], 1);
    assert_contains(
        repo.text("routes --human"),
        "POST /api/users/  create_user  api/users.py:8",
    );
}

#[test]
fn a_route_is_named_by_its_full_path_its_own_path_or_a_url() {
    let repo = shop();
    for name in [
        "GET /api/users/{id}",
        "get /users/:id",
        "GET /api/users/7",
        "api/users.py#GET /users/{user_id}",
    ] {
        assert_eq!(
            column(&callers(&repo, name)["data"]["results"], "name"),
            ["test_read", "loadUser"],
            "{name}"
        );
    }
    assert_eq!(
        callers(&repo, "PUT /api/users/7")["data"]["target_count"],
        0
    );
}

#[test]
fn impact_and_path_go_from_a_query_to_the_page_and_its_tests() {
    let repo = shop();
    let chain = ["Profile", "loadUser", "GET /users/{user_id}", "read_user"];
    assert_eq!(repo.names("path Profile select_user"), chain);
    let impact = repo.ask("impact select_user");
    assert!(column(&impact["data"]["results"], "name").contains(&"Profile".to_owned()));
    let mut certain = impact["data"]["tests"].as_array().unwrap().clone();
    certain.retain(|test| test["possible"] != true);
    assert_eq!(column(&certain.into(), "name"), ["test_read"]);
}

#[test]
fn a_new_prefix_moves_the_routes_and_breaks_their_requests() {
    let repo = shop();
    repo.ask("routes");
    repo.write("api/main.py", MAIN.replace("/api", "/v2"));
    assert_eq!(
        repo.ask("routes get")["data"]["results"][0]["route"],
        "GET /v2/users/{user_id}"
    );
    let broken = column(&repo.ask("impact --diff")["data"]["broken"], "path");
    assert_eq!(
        broken,
        [
            "tests/test_users.py",
            "tests/test_users.py",
            "web/Profile.tsx"
        ]
    );
    assert_eq!(repo.ask("verify")["data"]["equal"], true);
}

#[test]
fn a_url_that_cannot_be_worked_out_is_a_gap_of_the_routes_that_it_may_mean() {
    let repo = shop();
    repo.write("web/any.js", "export const load = (url) => fetch(url);\n");
    for answer in [
        callers(&repo, "GET /api/users/{id}"),
        repo.ask("impact select_user"),
    ] {
        assert_contains(
            answer["gaps"].to_string(),
            "1 request could not be tied to a route",
        );
        assert_eq!(answer["data"]["unresolved"][0]["caller"], "web/any.js#load");
    }
    assert_eq!(callers(&repo, "POST /api/users/")["gaps"], json!([]));
}

#[test]
fn a_computed_prefix_and_a_url_in_a_template_are_gaps() {
    let repo = shop();
    repo.write(
        "page.html",
        "<p>users</p>\n<form action=\"/api/users/\"></form>\n",
    );
    let answer = callers(&repo, "POST /api/users/");
    assert_eq!(column(&answer["data"]["unread"], "path"), ["page.html"]);

    repo.write(
        "api/main.py",
        MAIN.replace("\"/api\"", "prefix_from_settings()"),
    );
    let answer = repo.ask("routes post");
    assert_eq!(answer["data"]["results"][0]["route"], "POST /{?}/users/");
    assert_eq!(answer["gaps"][0]["kind"], "unresolved");
    assert_eq!(
        column(&callers(&repo, "POST /users/")["data"]["results"], "name"),
        ["test_create"]
    );
}

#[test]
fn the_code_in_a_route_is_found_as_the_route() {
    let repo = Repo::new(
        "//- app.js\nconst app = express();\napp.get('/a', () => {\n  return zebra;\n});\n\
         function later() {}\n",
    );
    assert_eq!(repo.names("search zebra")[0], "GET /a");
}
