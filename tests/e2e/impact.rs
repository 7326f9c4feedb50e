//! Dispatch, `impact` and `path`.

use crate::support::{Repo, assert_contains, column, refusal};

const SHOP: &str = "//- lib.py
def tax(n):
    return n

def fee():
    return 2
//- app.py
from lib import tax, fee
def bill():
    return tax(1)
def checkout():
    return bill()
def ship():
    return fee()
def rates(xs):
    return map(tax, xs)
//- tests/test_app.py
from app import checkout, ship
def test_checkout():
    checkout()
def test_ship():
    ship()
//- docs/tax.md
See `lib.tax`.
//- docs/fee.md
See `lib.fee()`.
//- plans/p/section-01-rates.md
- [ ] Round in `lib.tax`
";

#[test]
fn callers_of_an_implementation_include_calls_through_its_interface() {
    let repo = Repo::new(
        "//- a.py
class Base:
    def run(self): pass
class Middle(Base):
    def run(self): pass
class Leaf(Middle):
    def run(self): pass
class Other(Base):
    def run(self): super().run()
class Older(Base):
    def run(self): Base.run(self)
def any_one(x: Base): x.run()
def this_one(x: Leaf): x.run()
def another(x: Other): x.run()
",
    );
    let results = &repo.ask("callers Leaf.run")["data"]["results"];
    assert_eq!(column(results, "name"), ["any_one", "this_one"]);
    assert_eq!(column(results, "dispatch"), ["true", "false"]);
    assert_eq!(results[0]["through"][0], "a.py#Base.run");
    assert_eq!(repo.names("path any_one Leaf.run"), ["any_one"]);
}

#[test]
fn impact_lists_callers_by_distance_with_tests_docs_and_plans() {
    let repo = Repo::new(SHOP);
    let data = &repo.ask("impact tax")["data"];
    assert_eq!(
        column(&data["results"], "name"),
        ["bill", "rates", "checkout", "test_checkout"]
    );
    assert_eq!(column(&data["results"], "depth"), ["1", "1", "2", "3"]);
    assert_eq!(column(&data["tests"], "name"), ["test_checkout"]);
    assert_eq!(column(&data["docs"], "path"), ["docs/tax.md"]);
    assert_eq!(
        column(&data["plans"], "path"),
        ["plans/p/section-01-rates.md"]
    );
    assert_eq!(repo.names("impact fee --no-tests"), ["ship"]);
    assert_eq!(
        repo.names("impact tax fee --depth 1"),
        ["bill", "ship", "rates"]
    );
    assert_eq!(repo.ask("impact taz")["data"]["suggestions"][0], "tax");
    assert_contains(refusal(&repo.run("impact"), 2), "--diff");
}

#[test]
fn impact_of_a_diff_finds_edited_and_deleted_functions() {
    let repo = Repo::new(SHOP);
    repo.sh("git branch base");
    assert_eq!(repo.ask("impact --diff")["data"]["target_count"], 0);

    repo.write(
        "lib.py",
        "# Moved down.\ndef tax(n):\n    return n\n\ndef fee():\n    return 3\n",
    );
    assert_eq!(repo.names("impact --diff"), ["ship", "test_ship"]);

    repo.sh("git commit -qam fee");
    repo.write("lib.py", "def fee():\n    return 3\n");
    let data = &repo.ask("impact --diff")["data"];
    assert_eq!(column(&data["deleted"], "id"), ["lib.py#tax"]);
    assert_eq!(
        column(&data["results"], "name"),
        ["bill", "rates", "checkout", "test_checkout"]
    );
    assert_eq!(column(&data["docs"], "path"), ["docs/tax.md"]);
    assert_eq!(data["plan_count"], 1);
    assert_eq!(
        column(&repo.ask("impact --diff base")["data"]["tests"], "name"),
        ["test_checkout", "test_ship"]
    );

    repo.sh("rm lib.py");
    assert_eq!(repo.ask("impact --diff")["data"]["deleted_count"], 2);
    assert_contains(
        String::from_utf8_lossy(&repo.run("impact --diff nowhere").stdout),
        "nowhere",
    );
}

#[test]
fn path_gives_the_shortest_chain() {
    let repo = Repo::new(
        "//- a.py\ndef a():\n  b()\n  c()\ndef b(): c()\ndef c(): a(); d()\ndef d(): pass\n",
    );
    let data = &repo.ask("path a d")["data"];
    assert_eq!(column(&data["results"], "name"), ["a", "c"]);
    assert_eq!(column(&data["results"], "call_lines"), ["[3]", "[5]"]);
    assert_eq!(data["end"]["name"], "d");
    assert_eq!(repo.names("path a a"), ["a", "c"]);
    assert!(repo.ask("path d a")["data"]["end"].is_null());
}

#[test]
fn calls_are_drawn_from_caller_to_callee() {
    let repo = Repo::new(SHOP);
    let drawn = |arguments| repo.text(&format!("{arguments} --no-tests --format mermaid --human"));
    let inward = "flowchart TD\n  n0[\"lib.fee\"]\n  n1[\"app.ship\"]\n  n1 --> n0\n";
    for arguments in ["callers fee --depth 2", "impact fee", "path ship fee"] {
        assert_eq!(drawn(arguments), inward);
    }
    assert_contains(repo.text("callees ship --format dot --human"), "n0 -> n1;");
}

#[test]
fn a_query_that_outlasts_its_time_is_refused() {
    let repo = Repo::indexed(crate::support::SHOP).with("INTEL_QUERY_WORK_TIMEOUT", "0");
    let refusal = crate::support::refusal(&repo.run("impact tax"), 1);
    crate::support::assert_contains(refusal, "raise `work_timeout`");
}
