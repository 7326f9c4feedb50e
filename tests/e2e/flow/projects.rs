//! Flows that leave a function by other ways than its result, and the gaps where they get lost.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{analysed, lines};
use crate::interface::assert_valid;
use crate::support::{assert_contains, column};

const FLOWS: &str = "flows --from source --to sink --limit 1000";

fn place_of(item: &Value) -> String {
    format!("{}:{}", item["path"].as_str().unwrap(), item["line"])
}

/// Each line that calls `sink` ends in `flow` or `no flow`. Each line that a value gets lost at ends
/// in `gap` and the reason.
#[track_caller]
fn check_project(fixture: &str) {
    let mut expected = BTreeSet::new();
    let mut path = "";
    let mut number = 0;
    for line in fixture.lines() {
        number += 1;
        if let Some(next) = line.strip_prefix("//- ") {
            path = next;
            number = 0;
        } else if let Some((_, reason)) = line.rsplit_once(" gap ") {
            expected.insert(format!("{path}:{number} {reason}"));
        } else if line.contains("sink(") && !line.ends_with(" no flow") {
            assert!(line.ends_with(" flow"), "{path}:{number} expects nothing");
            expected.insert(format!("{path}:{number} flow"));
        }
    }
    let answer = analysed(fixture).ask(FLOWS);
    let mut found = BTreeSet::new();
    for flow in answer["data"]["results"].as_array().unwrap() {
        let sink = flow["steps"].as_array().unwrap().last().unwrap();
        found.insert(format!("{} flow", place_of(sink)));
    }
    for place in answer["data"]["unresolved"].as_array().unwrap() {
        let reason = place["reason"].as_str().unwrap();
        found.insert(format!("{} {reason}", place_of(place)));
    }
    let missed: Vec<_> = expected.difference(&found).collect();
    let invented: Vec<_> = found.difference(&expected).collect();
    assert!(
        found == expected,
        "missed {missed:?}, invented {invented:?}"
    );
    assert_eq!(column(&answer["gaps"], "kind"), ["unresolved"]);
}

#[test]
fn python() {
    check_project(include_str!("projects/python.txt"));
}

#[test]
fn javascript_and_typescript() {
    check_project(include_str!("projects/javascript.txt"));
}

#[test]
fn rust() {
    check_project(include_str!("projects/rust.txt"));
}

#[test]
fn go() {
    check_project(include_str!("projects/go.txt"));
}

#[test]
fn java() {
    check_project(include_str!("projects/java.txt"));
}

#[test]
fn c() {
    check_project(include_str!("projects/c.txt"));
}

const CART: &str = "//- cart.py
class Cart:
    def set_price(self, price):
        self.price = price
    def reset(self):
        self.count = 0
    def show(self):
        print(self.price)
def main(cart: Cart, is_new):
    cart.set_price(source())
    cart.show()
    if is_new:
        cart.reset()
    sink(cart.price)
    print(cart.count)
";

#[test]
fn a_path_and_a_slice_show_only_the_calls_that_write_what_is_followed() {
    let repo = analysed(CART);
    let answer = assert_valid(&repo, FLOWS);
    let steps = &answer["data"]["results"][0]["steps"];
    assert_eq!(lines(steps), [9, 2, 3, 9, 13]);
    assert_eq!(answer["gaps"], json!([]));

    let slice =
        |place: &str| lines(&repo.ask(&format!("slice cart.py:{place}"))["data"]["results"]);
    assert_eq!(slice("13"), [2, 3, 8, 9, 13]);
    assert_eq!(slice("13 --local"), [8, 9, 13]);
    assert_eq!(slice("14"), [5, 8, 11, 12, 14]);
    assert_eq!(slice("11 --forward"), [4, 11, 12, 14]);
}

#[test]
fn a_gap_is_only_in_the_answers_that_it_bears_on() {
    let repo = analysed(
        "//- a.py
class Worker:
    def handle(self, job):
        sink(job)
def main(thing, name):
    setattr(thing, name, source())
    print(thing)
    plain = other()
    sink(plain)
    thing.handle(1)
",
    );
    let answer = assert_valid(&repo, FLOWS);
    assert_eq!(answer["data"]["total"], 0);
    assert_eq!(answer["gaps"][0]["count"], 2);
    assert_eq!(
        column(&answer["data"]["unresolved"], "name"),
        ["setattr", "handle"]
    );
    let text = repo.text(&format!("--human {FLOWS}"));
    assert_contains(
        &text,
        "a.py:5  setattr(thing, name, source())  (reflection)",
    );
    assert_contains(&text, "[gap: unresolved]");

    let lost_at = |question: &str| lines(&repo.ask(question)["data"]["unresolved"]);
    assert_eq!(lost_at("slice a.py:6"), [5]);
    assert_eq!(lost_at("slice a.py:3"), [9]);
    for question in [
        "flows --from other --to sink",
        "flows --from source --to setattr --not-through handle",
        "slice a.py:8",
    ] {
        assert_eq!(repo.ask(question)["gaps"], json!([]), "{question}");
    }
}

#[test]
fn a_source_in_a_language_without_flow_is_a_limit() {
    let repo = analysed(
        "//- a.py
sink(source())
sink(other())
//- a.rb
def main
  sink(source())
end
",
    );
    let answer = repo.ask(FLOWS);
    assert_eq!(column(&answer["gaps"], "kind"), ["limit"]);
    assert_contains(answer["data"]["limits"].to_string(), "a.rb");
    assert_eq!(repo.ask("flows --from other --to sink")["gaps"], json!([]));
}

#[test]
fn many_closures_that_share_an_object_reach_no_limit() {
    let closure = |n: usize| {
        let own = n % 50;
        let other = (n + 7) % 50;
        let callee = n / 2;
        format!("function f{n}(e, t) {{ s.p{own} = e; return t ? f{callee}(s.p{other}, t) : e }}\n")
    };
    let closures: String = (0..200).map(closure).collect();
    let repo = analysed(&format!(
        "//- a.js\n(function (w) {{\nvar s = {{}};\n{closures}\
         w.run = function () {{ sink(f199(source(), 1)) }}\n}})(this);\n"
    ));
    let answer = repo.ask(FLOWS);
    assert_eq!(answer["data"]["total"], 1);
    assert_eq!(answer["gaps"], json!([]));
}

#[test]
fn a_long_chain_of_calls_in_one_file_is_followed_both_ways() {
    let link = |n: usize| format!("def f{n}(x):\n    return f{}(x)\n", n - 1);
    let links: String = (1..100).map(link).collect();
    let repo = analysed(&format!(
        "//- a.py\ndef f0(x):\n    sink(x)\n{links}f99(source())\n"
    ));
    assert_eq!(repo.ask(FLOWS)["data"]["total"], 1);
    assert_eq!(repo.ask("callers f0 --depth 200")["data"]["total"], 100);
    let callees = repo.ask("callees f99 --depth 200");
    assert_eq!(callees["data"]["total"], 99);
}
