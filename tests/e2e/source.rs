//! `source` and `neighbours`, which a symbol's page is made of.

use serde_json::{Value, json};

use crate::interface::assert_valid;
use crate::support::{Repo, SHOP, assert_contains, column};

/// Each line of `symbol`, with every name that leads somewhere as `[name id]`.
fn linked(repo: &Repo, symbol: &str) -> Vec<String> {
    let answer = assert_valid(repo, &format!("source {symbol}"));
    let span = |span: &Value| {
        let text = span["text"].as_str().unwrap();
        match span["target"].as_str() {
            Some(target) => format!("[{text} {target}]"),
            None => text.to_owned(),
        }
    };
    let line = |line: &Value| line["spans"].as_array().unwrap().iter().map(span).collect();
    let lines = answer["data"]["results"].as_array().unwrap();
    lines.iter().map(line).collect()
}

#[test]
fn only_the_names_in_code_are_links() {
    let repo = Repo::new(SHOP);
    let text = "from lib import tax\ndef pay():\n    return 'é tax', tax(1)  # tax\n";
    let expected = [
        "def [pay pay.py#pay]():",
        "    return 'é tax', [tax lib.py#tax](1)  # tax",
    ];
    repo.write("pay.py", text);
    assert_eq!(linked(&repo, "pay.py#pay"), expected);
    repo.write("pay.py", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    assert_eq!(linked(&repo, "pay.py#pay"), expected);
}

#[test]
fn a_parameter_is_not_taken_for_the_field_of_its_name() {
    let repo = Repo::new(
        "//- lib.rs
struct Pot { tea: u8 }
fn fill(pot: &mut Pot, tea: u8) {
    pot.tea = tea;
}
",
    );
    assert_eq!(
        linked(&repo, "fill")[1],
        "    pot.[tea lib.rs#Pot.tea] = tea;"
    );
}

#[test]
fn a_file_is_paged_by_lines_and_lists_what_it_defines() {
    let repo = Repo::new(SHOP);
    let data = &repo.ask("source app.py --offset 1 --limit 1")["data"];
    assert_eq!(data["total"], 3);
    assert_eq!(column(&data["results"], "line"), ["2"]);
    assert_eq!(column(&data["members"], "name"), ["bill"]);
    assert_contains(repo.text("--human source bill"), "tax(1)  -> lib.py#tax");
    let missed = repo.ask("source taxx");
    assert_eq!(missed["data"]["suggestions"], json!(["tax"]));
}

#[test]
fn neighbours_are_users_callees_tests_and_pages() {
    let repo = Repo::new(SHOP);
    repo.write_all(
        "//- shop/till.py
from app import bill
class Till:
    def ring(self):
        return self.open(), bill()
    def open(self):
        pass
//- tests/test_app.py
from app import bill
def test_bill():
    bill()
//- docs/guide.md
Call `app.bill` first.
",
    );
    let data = &assert_valid(&repo, "neighbours bill")["data"];
    let names = |list: &str| column(&data[list]["results"], "name");
    assert_eq!(names("users"), ["ring"]);
    assert_eq!(names("callees"), ["tax"]);
    assert_eq!(names("tests"), ["test_bill"]);
    assert_eq!(data["docs"]["results"][0]["referrer"], "docs/guide.md");
    assert_eq!(
        data["user_groups"],
        json!([{"path": "shop/till.py", "count": 1}])
    );
    let within = repo.ask("neighbours bill --within sho");
    assert_eq!(within["data"]["users"]["total"], 0);

    let of_type = repo.ask("neighbours Till");
    assert_eq!(
        column(&of_type["data"]["callees"]["results"], "name"),
        ["bill"]
    );
}

#[test]
fn a_name_that_is_used_and_not_defined_has_gaps() {
    let repo = Repo::new("//- app.py\ndef bill(): levy()\n//- rates.ex\ndef levy\n");
    for command in ["neighbours", "source"] {
        let answer = assert_valid(&repo, &format!("{command} levy"));
        assert_eq!(column(&answer["gaps"], "kind"), ["unresolved", "unread"]);
        assert_contains(answer["gaps"].to_string(), "see `references levy`");
    }
}

#[test]
fn neighbours_has_the_gaps_of_callees_and_of_importers() {
    let repo = Repo::new(
        "//- lib.py
def pay(thing):
    thing.ring()
class Till:
    def ring(self): pass
//- other.ex
require lib
",
    );
    let of_function = assert_valid(&repo, "neighbours pay");
    assert_eq!(column(&of_function["gaps"], "kind"), ["unresolved"]);
    let calls = &of_function["data"]["unresolved_calls"]["results"];
    assert_eq!(column(calls, "line"), ["2"]);
    let of_file = repo.ask("neighbours lib.py");
    assert_eq!(column(&of_file["gaps"], "kind"), ["unread", "unresolved"]);
    assert_eq!(
        column(&of_file["data"]["unread"]["results"], "path"),
        ["other.ex"]
    );
}
