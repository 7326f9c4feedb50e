//! `overview`.

use serde_json::{Value, json};

use crate::interface::assert_valid;
use crate::server::{Neo4j, name_of};
use crate::support::{Repo, SHOP, assert_contains, column};

/// `web` uses `billing`, and both use `base`, which reaches up into `web` once.
const STORE: &str = r#"//- pyproject.toml
[project]
name = "store"
description = "A store for tea."
[project.scripts]
store = "store.web.cli:main"
//- src/store/__init__.py
//- src/store/base/__init__.py
# Copyright 2020 The Store.
"""What all else rests on."""
//- src/store/base/money.py
class Money:
    pass
def report():
    from store.web.cli import main
    main()
//- src/store/billing/README.md
# Billing

[![The build is passing](a.svg)](b)

Works out what a customer owes. And more.
//- src/store/billing/bill.py
from store.base.money import Money
def bill():
    return Money()
//- src/store/billing/bill_pb2.py
wire = 1
//- src/store/web/cli.py
from store.base.money import Money
from store.billing.bill import bill
def main():
    return bill() or Money()
//- src/store/web/views.py
from flask import Flask
from store.base.money import Money
app = Flask(__name__)
@app.get("/price")
def price():
    return Money()
//- src/store/_vendor/six.py
def main(): pass
//- tests/test_bill.py
from store.billing.bill import bill
from store.base.money import Money
def test_bill():
    assert bill() == Money()
if __name__ == "__main__":
    test_bill()
"#;

/// Each entry of `list` as the values of its `fields`.
fn rows(list: &Value, fields: &[&str]) -> Vec<String> {
    let columns: Vec<_> = fields.iter().map(|field| column(list, field)).collect();
    let row = |at: usize| Vec::from_iter(columns.iter().map(|column| &*column[at])).join(" ");
    (0..columns[0].len()).map(row).collect()
}

fn parts(repo: &Repo, path: &str) -> Vec<String> {
    let answer = repo.ask(&format!("overview {path}"));
    rows(&answer["data"]["parts"], &["path", "role", "layer"])
}

#[test]
fn it_gives_parts_in_layers_with_summaries_entry_points_and_hubs() {
    let repo = Repo::new(STORE);
    let answer = assert_valid(&repo, "overview");
    assert_eq!(answer["gaps"], json!([]));
    let data = &answer["data"];
    assert_eq!(data["summary"], "A store for tea.");
    assert_eq!(
        rows(
            &data["parts"],
            &["name", "role", "layer", "files", "summary"]
        ),
        [
            "web own 2 2 null",
            "billing own 1 1 Works out what a customer owes.",
            "base own 0 2 What all else rests on.",
            "__init__.py own 0 1 null",
            "tests test null 1 null",
            "_vendor vendored null 1 null",
        ]
    );
    assert_eq!(
        rows(&data["dependencies"], &["from", "to", "count", "is_upward"]),
        [
            "src/store/web src/store/base 2 false",
            "src/store/web src/store/billing 1 false",
            "src/store/base src/store/web 1 true",
            "src/store/billing src/store/base 1 false",
        ]
    );
    assert_eq!(
        rows(&data["entry_points"], &["path", "line", "why"]),
        [
            "src/store/web/cli.py 3 the command `store`",
            "src/store/__init__.py 1 the package `store`",
            "src/store/web/views.py 4 the route GET /price",
        ]
    );
    assert_eq!(rows(&data["hubs"], &["name", "users"])[0], "Money 3");

    let text = repo.text("--human overview");
    assert_contains(&text, "Parts of src/store, in layers");
    assert_contains(&text, "→ base 2, billing 1\n");
    assert_contains(&text, "↑ web 1\n");
    assert_contains(&text, "generated  1 file, 1 line: within the parts");
    assert_contains(
        repo.text("--human overview --format mermaid"),
        "n2 -->|1 upward| n0",
    );
    assert_contains(
        repo.text("--human overview --format dot"),
        "n0 [label=\"web\"]",
    );
}

#[test]
fn a_path_leads_down_to_a_file_and_a_wrong_one_gets_suggestions() {
    let repo = Repo::new(STORE);
    let billing = [
        "src/store/billing/bill.py own 0",
        "src/store/billing/bill_pb2.py generated null",
    ];
    for path in ["src/store/billing", "./src/store/billing/", "billing"] {
        assert_eq!(parts(&repo, path), billing);
    }
    repo.write("e2e/billing/run.py", "x = 1\n");
    assert_eq!(parts(&repo, "billing"), billing);
    repo.sh("rm -r e2e");
    assert_eq!(parts(&repo, "tests"), ["tests/test_bill.py test 0"]);
    let file = repo.ask("overview src/store/base/money.py")["data"].clone();
    assert_eq!(
        rows(&file["parts"], &["name", "is_file"]),
        ["money.py true"]
    );
    assert_eq!(rows(&file["hubs"], &["name", "users"]), ["Money 3"]);

    let wrong = assert_valid(&repo, "overview biling")["data"].clone();
    assert_eq!(wrong["parts"], json!([]));
    assert_eq!(wrong["suggestions"][0], "src/store/billing");
    assert_contains(
        Repo::new("").text("--human overview"),
        "There is no source file",
    );

    let page = repo.ask("overview --limit 2")["data"].clone();
    assert_eq!(column(&page["parts"], "name"), ["web", "base"]);
    assert_eq!(page["part_count"], 6);
    assert_eq!(page["dependencies"].as_array().unwrap().len(), 2);
}

#[test]
fn it_follows_edits_of_code_and_of_a_readme_however_that_is_saved() {
    let repo = Repo::indexed(STORE);
    repo.write(
        "src/store/web/readme.rst",
        "\u{feff}Web\r\n===\r\n\r\nServes the thé \u{1b}pages.\r\n",
    );
    repo.write(
        "src/store/billing/bill.py",
        "# Code generated by us. DO NOT EDIT.\n",
    );
    let data = repo.ask("overview")["data"].clone();
    assert_eq!(data["parts"][0]["summary"], "Serves the thé \u{1b}pages.");
    assert!(!repo.text("--human overview").contains('\u{1b}'));
    assert!(parts(&repo, "").contains(&"src/store/billing generated null".to_owned()));
    assert_eq!(repo.ask("verify")["data"]["equal"], true);
}

#[test]
fn wrappers_are_opened_and_uses_count_where_no_import_is_needed() {
    let java = Repo::new(
        "//- src/main/java/com/example/shop/App.java
package com.example.shop;
/** Starts the whole shop. */
public class App { public static void main(String[] args) { new Till(); } }
//- src/main/java/com/example/shop/Till.java
package com.example.shop;
class Till { com.example.shop.vendor.Vendor vendor; }
//- src/main/java/com/example/shop/vendor/Vendor.java
package com.example.shop.vendor;
public class Vendor {}
//- src/test/java/TillTest.java
class TillTest {}
",
    );
    let data = java.ask("overview")["data"].clone();
    assert_eq!(
        rows(&data["parts"], &["name", "layer", "summary"]),
        [
            "App.java 2 Starts the whole shop.",
            "Till.java 1 null",
            "vendor 0 null",
            "src/test null null"
        ]
    );
    assert_eq!(column(&data["entry_points"], "name"), ["main"]);

    let rust = Repo::new(
        "//- Cargo.toml\n[package]\nname = \"tea\"
//- src/main.rs\nmod pot;\nmod cup;\nfn main() { pot::brew(); }
//- src/pot.rs\n//! Brews the tea.\nmod lid;\npub fn brew() { crate::cup::fill(); }
//- src/pot/lid.rs\npub fn open() {}
//- src/cup.rs\npub fn fill() {}\n#[cfg(test)]\nmod tests { fn fills() { crate::pot::brew(); } }
",
    );
    assert_eq!(
        parts(&rust, ""),
        ["src/main.rs own 2", "src/pot own 1", "src/cup.rs own 0"]
    );
    assert_eq!(
        parts(&rust, "src/pot"),
        ["src/pot.rs own 0", "src/pot/lid.rs own 0"]
    );
    let data = rust.ask("overview")["data"].clone();
    assert_eq!(data["parts"][1]["summary"], "Brews the tea.");
    assert_eq!(column(&data["dependencies"], "is_upward"), ["false"; 2]);
    assert_eq!(column(&data["entry_points"], "why"), ["the command `tea`"]);
}

#[test]
fn manifests_name_commands_and_the_sources_of_built_files() {
    let repo = Repo::new(
        r#"//- web/package.json
{"name": "@tea/web", "bin": "dist/cli.js", "exports": {".": {"import": "./dist/api.mjs"}},
 "scripts": {"seed": "node tools/seed.js --all"}}
//- web/src/cli.ts
run();
//- web/src/api.ts
export const tea = 1;
//- web/tools/seed.js
seed();
//- py/setup.cfg
[options.entry_points]
console_scripts =
    brew = pot:brew
//- py/pot.py
def brew(): pass
//- broken/package.json
{"bin":
//- cmd/serve/main.go
package main
func main() {}
"#,
    );
    assert_eq!(
        rows(
            &repo.ask("overview --limit 9")["data"]["entry_points"],
            &["id", "why"]
        ),
        [
            "py/pot.py#brew the command `brew`",
            "web/src/cli.ts the command `web`",
            "cmd/serve/main.go#main a program",
            "web/src/api.ts the package `@tea/web`",
            "web/tools/seed.js run by `npm run seed`",
        ]
    );
}

#[test]
fn a_long_chain_gets_few_layers_and_keeps_its_order() {
    let repo = Repo::new("//- m00.py\nx = 1\n//- static/vue.js\n/*! Vue.js v2 */\n");
    for number in 1..20 {
        repo.write(
            &format!("m{number:02}.py"),
            format!("import m{:02}\n", number - 1),
        );
    }
    let data = repo.ask("overview")["data"].clone();
    let names = column(&data["parts"], "name");
    assert!(names[..20].is_sorted_by(|a, b| a > b), "{names:?}");
    let mut layers = column(&data["parts"], "layer");
    assert_eq!(layers[18..], ["1", "0", "null"]);
    layers.dedup();
    assert_eq!(layers, ["6", "5", "4", "3", "2", "1", "0", "null"]);
    assert_eq!(data["parts"][20]["role"], "vendored");
}

#[test]
fn no_readme_is_read_through_a_link() {
    let repo = Repo::new(SHOP);
    repo.write("../elsewhere/README.md", "This is another project.\n");
    repo.sh("ln -s ../elsewhere src; ln -s ../elsewhere/README.md README.md");
    assert_eq!(repo.ask("overview")["data"]["summary"], Value::Null);
}

#[test]
fn a_library_for_tests_is_no_test() {
    let repo = Repo::new(
        "//- kit/__init__.py\nfrom kit.tests import odd\n//- kit/tests.py\ndef odd(): pass
//- kit/test/client.py\nclass Client: pass\n//- kit/spec.py\nx = 1\n//- kit/blog/tests.py\nx = 1\n",
    );
    let parts = repo.ask("overview kit")["data"]["parts"].clone();
    let mut roles = rows(&parts, &["name", "role"]);
    roles.sort();
    assert_eq!(
        roles,
        [
            "__init__.py own",
            "blog test",
            "spec.py own",
            "test own",
            "tests.py own"
        ]
    );
}

#[test]
fn unread_languages_and_hidden_imports_are_gaps_where_they_lie() {
    let repo = Repo::new(&format!("{STORE}//- native/fast.zig\nconst a = 1;\n"));
    repo.write("src/store/web/huge.py", b"\0");
    for command in ["overview", "cycles"] {
        let hints = column(&repo.ask(command)["gaps"], "hint").join("\n");
        assert_contains(&hints, "1 file in languages that are not read: Zig");
        assert_contains(&hints, "such as src/store/web/huge.py");
        assert_eq!(repo.ask(&format!("{command} billing"))["gaps"], json!([]));
    }
}

#[test]
fn several_repositories_stand_side_by_side() {
    let desk = Repo::new("");
    let repos = [("store", Repo::new(STORE)), ("shop", Repo::new(SHOP))];
    for (name, repo) in &repos {
        desk.ask(&format!("repos add {name} {}", repo.root.display()));
    }
    let data = desk.ask("--repo store,shop overview")["data"].clone();
    let mut found = rows(&data["results"], &["repo", "part_count"]);
    found.sort();
    assert_eq!(found, ["shop 2", "store 6"]);
    let cycles = desk.ask("--repo store,shop cycles --deferred")["data"].clone();
    assert_eq!(column(&cycles["results"], "repo"), ["store"]);
}

#[test]
fn a_repository_that_is_only_on_the_server_has_the_same_layers_and_cycles() {
    let Some(server) = Neo4j::find() else { return };
    let theirs = server.backing(Repo::new(STORE));
    theirs.ask("publish");
    let asker = server.backing(Repo::plain(""));
    let ask = |command: &str| asker.ask(&format!("--repo {} {command}", name_of(&theirs)));
    let remote = ask("overview");
    let local = theirs.ask("overview");
    assert_eq!(
        remote["data"]["dependencies"],
        local["data"]["dependencies"]
    );
    assert_eq!(remote["data"]["summary"], "A store for tea.");
    assert_eq!(
        column(&remote["data"]["hubs"], "id"),
        column(&local["data"]["hubs"], "id")
    );
    assert_contains(remote["gaps"].to_string(), "READMEs");
    assert_eq!(ask("cycles")["data"]["total"], 0);
    let cut = ask("cycles --deferred")["data"]["results"][0]["cut"].clone();
    assert_eq!(column(&cut, "text"), ["from store.web.cli import main"]);
}
