//! What each command about code answers.

use std::collections::HashSet;

use serde_json::json;

use crate::support::{Repo, SHOP, assert_contains, column, many_callers};

pub const CAFE: &str = "//- src/lib.rs
mod coffee;
mod tea;
pub trait Drink { fn pour(&self); }
fn order() { tea::make(); }
fn serve() {
    order();
    coffee::make();
    missing();
}
//- src/tea.rs
use crate::Drink;
pub struct Pot;
impl Drink for Pot { fn pour(&self) {} }
/// Steeps it.
#[inline]
pub fn make() -> Pot {
    Pot
}
//- src/coffee.rs
pub fn make() {}
pub fn remake(x: Unknown) { x.make() }
";

#[test]
fn a_name_is_told_apart_or_gets_suggestions() {
    let repo = Repo::new(CAFE);
    let both = &repo.ask("callers make")["data"];
    assert_eq!(
        column(&both["targets"], "qualified_name"),
        ["coffee::make", "tea::make"]
    );
    assert_eq!(
        column(&both["results"], "via"),
        [r#"["src/tea.rs#make"]"#, r#"["src/coffee.rs#make"]"#]
    );
    assert_eq!(
        column(&both["unresolved"], "caller"),
        ["src/coffee.rs#remake"]
    );
    let absolute = format!("{}/src/tea.rs:make", repo.root.display());
    for name in [
        "tea::make",
        "tea.make",
        "crate::tea::make()",
        "tea.rs:make",
        "./src/tea.rs:7",
        "src/tea.rs#make",
        &absolute,
    ] {
        assert_eq!(repo.names(&format!("callers {name}")), ["order"], "{name}");
    }
    let none = &repo.ask("callers mak")["data"];
    assert_eq!(none["results"], json!([]));
    assert_eq!(none["suggestions"][0], "make");
    assert_eq!(
        repo.ask("callers juice::make")["data"]["suggestions"][0],
        "coffee::make"
    );
}

#[test]
fn callers_and_callees_give_lines_depth_and_paths() {
    let repo = Repo::new(CAFE);
    let callers = &repo.ask("callers tea::make --depth 2")["data"]["results"];
    assert_eq!(column(callers, "name"), ["order", "serve"]);
    assert_eq!(column(callers, "depth"), ["1", "2"]);
    assert_eq!(callers[1]["call_lines"], json!([6]));
    assert_eq!(callers[1]["call_text"], json!(["order();"]));
    assert_eq!(callers[1]["confidence"], "exact");
    assert_eq!(
        repo.fresh("callees serve --depth 2", "id"),
        ["src/lib.rs#order", "src/coffee.rs#make", "src/tea.rs#make"]
    );
    assert_eq!(
        repo.fresh("callees serve --depth 2 --path tea.*", "id"),
        ["src/tea.rs#make"]
    );
    assert_eq!(
        column(&repo.ask("callees serve")["data"]["unresolved"], "name"),
        ["missing"]
    );
}

#[test]
fn a_call_at_top_level_comes_from_the_file_and_a_class_calls_its_constructor() {
    let repo = Repo::new("//- a.py\nclass A:\n  def __init__(self): pass\nA()\n");
    assert_eq!(repo.fresh("callers A", "kind"), ["file"]);
    assert_eq!(repo.fresh("callers A.__init__", "path"), ["a.py"]);
}

#[test]
fn references_implementations_and_importers() {
    let repo = Repo::new(CAFE);
    assert_eq!(
        repo.fresh("references Pot", "id"),
        ["src/tea.rs", "src/tea.rs#make"]
    );
    assert_eq!(repo.names("implementations Drink"), ["Pot"]);
    assert_eq!(
        repo.fresh("implementations Drink::pour", "qualified_name"),
        ["tea::Pot::pour"]
    );
    assert_eq!(
        repo.fresh("importers lib.rs", "use_text"),
        [r#"["use crate::Drink;"]"#]
    );
    assert_eq!(
        repo.ask("importers tee.rs")["data"]["suggestions"][0],
        "src/tea.rs"
    );
    repo.write(
        "a.py",
        "class A: pass\nclass B(A): pass\nclass C(B): pass\n",
    );
    assert_eq!(repo.names("implementations A"), ["B", "C"]);
    assert_eq!(repo.names("implementations A --depth 1"), ["B"]);
}

#[test]
fn symbols_are_ranked_filtered_and_shown() {
    let repo = Repo::new(CAFE);
    assert_eq!(repo.names("symbols MAKE"), ["make", "make", "remake"]);
    assert_eq!(repo.names("symbols po --kind struct"), ["Pot"]);
    assert_eq!(repo.names("file-symbols coff"), ["make", "remake"]);
    let shown = &repo.ask("show tea::make")["data"]["results"][0];
    assert_eq!(shown["signature"], "pub fn make() -> Pot");
    assert_eq!(shown["doc"], "Steeps it.");
    assert_eq!(
        shown["source"],
        "#[inline]\npub fn make() -> Pot {\n    Pot\n}"
    );
}

#[test]
fn pages_cover_each_of_many_callers_once() {
    let repo = Repo::new(&format!("{SHOP}//- more.py\n{}", many_callers("f", 4999)));
    let first = &repo.ask("callers tax")["data"];
    assert_eq!(column(&first["results"], "id").len(), 50);
    assert_eq!(first["total"], 5000);
    assert_eq!(first["truncated"], true);
    let page = |offset| repo.fresh(&format!("callers tax --limit 2000 --offset {offset}"), "id");
    let all = [page(0), page(2000), page(4000)].concat();
    let distinct: HashSet<_> = all.iter().collect();
    assert_eq!(all.len(), 5000);
    assert_eq!(distinct.len(), 5000);
}

#[test]
fn an_empty_answer_warns_of_languages_that_are_not_read() {
    let repo = Repo::new(&format!("{SHOP}//- main.zig\nfn serve() void {{}}\n"));
    assert_contains(
        repo.ask("callers serve")["warnings"][0].as_str().unwrap(),
        "Zig",
    );
    assert_eq!(repo.ask("callers tax")["warnings"], json!([]));
}

#[test]
fn status_looks_and_never_refreshes() {
    let repo = Repo::new(SHOP);
    let states = |class: &str| repo.ask("status")["freshness"][class].clone();
    for class in ["code", "plan", "embedding", "cpg"] {
        assert_eq!(states(class)["state"], "missing");
    }
    assert!(!repo.root.join(".intel").exists());
    repo.sh("\"$BINARY\" refresh; echo '#' >>app.py");
    for _ in 0..2 {
        assert_eq!(states("code")["reason"], "refresh_due");
    }
    let counts = json!({"files": 2, "symbols": 2, "edges": 2, "unresolved_calls": 0});
    assert_eq!(repo.ask("status")["data"]["counts"], counts);
}

#[test]
fn export_heals_whatever_the_ttl_and_ids_survive_moved_lines() {
    let repo = Repo::indexed(SHOP);
    repo.sh("(echo; cat app.py) >new; mv new app.py");
    let edge = r#"{"type":"edge","kind":"calls","from":"app.py#bill","to":"lib.py#tax","line":4,"confidence":"exact"}"#;
    assert!(
        repo.text("export --ttl 1h --timeout 0")
            .lines()
            .any(|line| line == edge)
    );
}
