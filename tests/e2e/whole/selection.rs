//! Which tests are chosen.

use super::{edited, gap_kinds, listed};
use crate::support::{Repo, assert_contains};

#[track_caller]
fn check(fixture: &str, symbol: &str, expected: &[&str]) {
    let answer = Repo::new(fixture).ask(&format!("impact {symbol}"));
    assert_eq!(
        listed(&answer, "tests"),
        expected,
        "{}",
        answer["data"]["tests"]
    );
}

#[test]
fn a_fixture_leads_to_the_tests_that_ask_for_it_and_gives_them_its_type() {
    let fixture = "//- tea.py
class Pot:
    def pour(self): pass
def warm(): pass
def sweep(): pass
//- tests/conftest.py
import pytest, tea
@pytest.fixture
def pot():
    tea.warm()
    yield tea.Pot()
@pytest.fixture(autouse=True)
def clean(): tea.sweep()
//- tests/test_pot.py
def test_pour(pot): pot.pour()
def test_idle(): pass
//- other/test_far.py
def test_far(): pass
";
    check(fixture, "warm", &["test_pour"]);
    check(fixture, "Pot.pour", &["test_pour"]);
    check(fixture, "sweep", &["test_pour", "test_idle"]);
}

#[test]
fn set_up_methods_and_inherited_tests_count() {
    let fixture = "//- db.py
def connect(): pass
def query(): pass
//- tests/base.py
import unittest, db
class Base(unittest.TestCase):
    def setUp(self): db.connect()
class Shared:
    def test_query(self): db.query()
//- tests/test_one.py
from base import Base
class One(Base):
    def test_one(self): pass
//- tests/test_two.py
from base import Shared
class TestTwo(Shared): pass
";
    check(fixture, "connect", &["test_one"]);
    check(fixture, "query", &["TestTwo"]);
}

#[test]
fn an_override_or_a_namesake_counts_only_where_its_class_is_in_use() {
    let fixture = "//- shapes.py
class Shape:
    def area(self): pass
class Disc(Shape):
    def area(self): pass
class Box(Shape):
    def area(self): pass
def typed(s: Shape): s.area()
def untyped(s): s.area()
//- test_disc.py
from shapes import Disc, typed
def test_disc(): typed(Disc())
//- test_loose.py
from shapes import Disc, untyped
def test_loose(): untyped(Disc())
//- test_box.py
from shapes import Box, typed, untyped
def test_box(): typed(Box()), untyped(Box())
";
    check(fixture, "Disc.area", &["test_disc", "test_loose?"]);
}

#[test]
fn what_no_edge_shows_is_possible_and_says_why() {
    let repo = Repo::new(
        "//- app.py
import framework
def at_import(): pass
at_import()
@framework.route('/')
def home(): pass
class Handler(framework.Handler):
    def on_request(self): pass
class Walker:
    def walk(self, kind): getattr(self, f'visit_{kind}')()
    def visit_leaf(self): pass
def never(): pass
//- test_app.py
import app
def test_handler(): app.Handler()
def test_walker(): app.Walker().walk('x')
",
    );
    let reasons = [
        ("at_import", 2, "loads `app.py`"),
        ("home", 2, "decorator"),
        ("on_request", 1, "outside code"),
        ("visit_leaf", 1, "name in a string"),
    ];
    for (symbol, count, reason) in reasons {
        let tests = &repo.ask(&format!("impact {symbol}"))["data"]["tests"];
        assert_eq!(tests.as_array().unwrap().len(), count, "{symbol}: {tests}");
        assert_contains(tests[0]["why"].as_str().unwrap(), reason);
    }
    assert_eq!(repo.ask("impact never")["data"]["test_count"], 0);
}

#[test]
fn tests_are_known_by_their_annotations_and_declaring_calls() {
    check(
        "//- Tea/Pot.cs
namespace Tea;
public class Pot { public static int Cups() => 1; }
//- Checks/PotFacts.cs
namespace Tea;
public class PotFacts { [Fact] public void Holds() { Pot.Cups(); } void Helper() { Pot.Cups(); } }
",
        "Cups",
        &["Holds"],
    );
    check(
        "//- Cargo.toml
[package]
name = 'tea'
//- src/lib.rs
fn cups() {}
#[cfg(test)]
mod checks { #[test] fn holds() { super::cups() } #[test] fn idle() {} }
",
        "cups",
        &["holds"],
    );
    check(
        "//- pot.js
exports.cups = function cups() {};
//- test/pot.js
const pot = require('../pot');
describe('pot', function () { it('holds', function () { pot.cups(); }); });
//- test/support.js
require('../pot').cups();
",
        "cups",
        &["pot.js"],
    );
}

const TWO_LANGUAGES: &str = "//- tests/test_a.py
def test_a(): pass
//- tests/data/rows.csv
1
//- more/tests/test_b.py
def test_b(): pass
//- go.mod
module m
//- m_test.go
package m
func TestM() {}
";

#[test]
fn a_changed_file_that_is_no_code_selects_widely_and_says_why() {
    let cases: [(&str, &[&str]); 4] = [
        ("tests/data/rows.csv", &["test_a.py?"]),
        ("poetry.lock", &["test_b.py?", "test_a.py?"]),
        ("config.yaml", &["m_test.go?", "test_b.py?", "test_a.py?"]),
        ("README.md", &[]),
    ];
    for (path, expected) in cases {
        let repo = edited(TWO_LANGUAGES, &format!("//- {path}\nchanged\n"));
        let answer = repo.ask("affected-tests --diff --limit 1");
        assert_eq!(listed(&answer, "results"), expected, "{path}");
        if let Some(first) = answer["data"]["results"].get(0) {
            assert_contains(first["why"].as_str().unwrap(), path);
            assert_eq!(gap_kinds(&answer), ["unread"]);
        }
    }
}

#[test]
fn a_list_of_paths_is_all_that_goes_into_a_pipe() {
    let repo = edited(TWO_LANGUAGES, "//- tests/data/rows.csv\n2\n");
    let output = repo.run("affected-tests --diff --format paths");
    assert_eq!(String::from_utf8_lossy(&output.stdout), "tests/test_a.py\n");
    assert_contains(String::from_utf8_lossy(&output.stderr), "[gap: unread]");
}

#[test]
fn an_unresolved_go_call_without_arguments_means_no_method_that_needs_some() {
    let fixture = "//- go.mod
module m
//- log.go
package m
type Log struct{}
func (Log) Error(message string) {}
func (Log) Warn(message string) {}
func (Log) Name() string { return `` }
//- log_test.go
package m
import \"outside\"
func TestLog() {
    _ = Log{}
    other := outside.Get()
    other.Error(); other.Warn(`a`); other.Name()
}
func direct() { Log{}.Error(`a`) }
";
    check(fixture, "Log.Error", &[]);
    check(fixture, "Log.Warn", &["TestLog?"]);
    check(fixture, "Log.Name", &["TestLog?"]);
}
