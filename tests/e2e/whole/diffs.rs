//! What `impact --diff` says of each kind of edit.

use serde_json::Value;

use super::{edited, gap_kinds, listed};
use crate::support::{Repo, assert_contains, column, refusal};

/// `name change` for each changed symbol.
fn changes(answer: &Value) -> Vec<String> {
    let list = &answer["data"]["changes"];
    let pairs = column(list, "name").into_iter().zip(column(list, "change"));
    pairs
        .map(|(name, change)| format!("{name} {change}"))
        .collect()
}

/// `path:line` for each broken use.
fn broken(answer: &Value) -> Vec<String> {
    let list = &answer["data"]["broken"];
    let pairs = column(list, "path").into_iter().zip(column(list, "line"));
    pairs.map(|(path, line)| format!("{path}:{line}")).collect()
}

#[test]
fn each_kind_of_change_has_its_name() {
    let repo = edited(
        "//- a.py
def gone(): return 'gone'
def old_name(x): return x * 2
def travels(): return 'far'
def widened(a): return a
def edited(): return 1
def tidied(a,b): return (a+b)
def same(): pass
",
        "//- a.py
def new_name(x): return x * 2
def widened(a, b): return a
def edited(): return 2
def tidied(
    a,
    b,
):
    'Adds.'
    # A comment.
    return a + b
def same(): pass
def fresh(): return 'new'
//- b.py
def travels(): return 'far'
",
    );
    let mut found = changes(&repo.ask("impact --diff"));
    found.sort();
    let expected = [
        "edited body",
        "fresh added",
        "gone deleted",
        "new_name renamed",
        "tidied cosmetic",
        "travels moved",
        "widened signature",
    ];
    assert_eq!(found, expected);
}

#[test]
fn a_comment_or_a_reformat_affects_nothing_in_any_language() {
    let repo = edited(
        "//- a.py
def f(): return {'a':1}
def g(): f()
//- test_a.py
from a import g
def test_g(): g()
//- a.ts
export function f(){return ['a',2]}
export class C{m(){f()}}
//- a.go
package a
func F(a int) int { return a+1 }
func G() { F(1) }
//- a.rs
struct S{a:u8}
fn f()->S{S{a:1}}
fn g(){f();}
//- A.java
class A{int f(){return 1;} int g(){return f();}}
",
        "//- a.py
# Header.
def f():
    return {\"a\": 1}
def g(): f()
//- a.ts
/** Doc. */
export function f() {
  return [\"a\", 2,];
}
export class C {
  m() { f(); }
}
//- a.go
package a
// F adds one.
func F(a int) int {
\treturn a + 1
}
func G() { F(1) }
//- a.rs
struct S {
    a: u8,
}
/// Doc.
fn f() -> S {
    S { a: 1 }
}
fn g(){f();}
//- A.java
class A {
    int f() { return 1; /* one */ }
    int g() { return f(); }
}
",
    );
    let answer = repo.ask("impact --diff");
    let kinds = column(&answer["data"]["changes"], "change");
    assert!(
        kinds.len() >= 5 && kinds.iter().all(|kind| kind == "cosmetic"),
        "{:?}",
        changes(&answer)
    );
    for count in ["target_count", "total", "test_count", "untested_count"] {
        assert_eq!(answer["data"][count], 0, "{count}: {answer}");
    }
}

#[test]
fn indentation_and_the_inside_of_a_string_are_no_layout() {
    let repo = edited(
        "//- a.py\ndef f(x):\n    if x:\n        g()\n        h()\ndef s(): return 'a b'\n",
        "//- a.py\ndef f(x):\n    if x:\n        g()\n    h()\ndef s(): return 'a  b'\n",
    );
    assert_eq!(changes(&repo.ask("impact --diff")), ["f body", "s body"]);
}

#[test]
fn a_deleted_constant_base_class_or_re_export_breaks_its_uses() {
    let repo = edited(
        "//- base.py
LIMIT = 3
class Drink: pass
//- tea.py
from base import LIMIT, Drink
class Tea(Drink): pass
def cups(): return LIMIT
//- cup.ts
export function fill() {}
//- index.ts
export { fill } from './cup';
//- app.ts
import { fill } from './index';
export function serve() { fill(); }
",
        "//- base.py\nOTHER = 'x'\n//- index.ts\nexport {};\n",
    );
    let answer = repo.ask("impact --diff");
    let expected = [
        "app.ts:1", "app.ts:2", "tea.py:1", "tea.py:1", "tea.py:2", "tea.py:3",
    ];
    assert_eq!(broken(&answer), expected);
    assert_eq!(listed(&answer, "results"), ["serve", "Tea", "cups"]);
    let last = &answer["data"]["broken"][5];
    assert_eq!(last["text"], "def cups(): return LIMIT");
    assert_eq!(last["why"], "`base.py#LIMIT` is deleted");
}

#[test]
fn a_use_that_now_goes_elsewhere_is_affected_but_not_broken() {
    let repo = edited(
        "//- a.py
class Cup:
    def size(self): return 1
class Mug(Cup):
    kind = 'mug'
    def size(self): return 2
//- b.py
from a import Cup, Mug
def direct(): return Mug().size()
def dispatched(c: Cup): return c.size()
def unrelated(): return Mug.kind
",
        "//- a.py
class Cup:
    def size(self): return 1
class Mug(Cup):
    kind = 'mug'
",
    );
    let answer = repo.ask("impact --diff");
    assert_eq!(listed(&answer, "results"), ["direct", "dispatched"]);
    assert!(broken(&answer).is_empty());
}

#[test]
fn a_namesake_of_a_deleted_function_is_not_listed() {
    let repo = edited(
        "//- a.py\ndef pop(): pass\ndef keep(): pass\n//- b.py\ndef other(items): items.pop()\n",
        "//- a.py\ndef keep(): pass\n",
    );
    let answer = repo.ask("impact --diff");
    assert_eq!(answer["data"]["total"], 0);
    assert!(broken(&answer).is_empty());
}

#[test]
fn an_edited_import_affects_the_users_of_its_names_alone() {
    let body = "def read(): return loads('1')\ndef write(): return dumps(1)\ndef idle(): pass\n";
    let repo = edited(
        &format!("//- a.py\nfrom json import loads\nfrom json import dumps\n{body}"),
        &format!("//- a.py\nfrom yaml import loads\nfrom json import dump, dumps\n{body}"),
    );
    assert_eq!(repo.names("impact --diff"), ["read"]);
}

#[test]
fn untested_has_the_changed_symbols_that_no_test_reaches() {
    let repo = edited(
        "//- a.py
def covered(): return 1
def bare(): return 1
//- test_a.py
from a import covered
def test_covered(): covered()
",
        "//- a.py\ndef covered(): return 2\ndef bare(): return 2\n",
    );
    let answer = repo.ask("impact --diff");
    assert_eq!(listed(&answer, "untested"), ["bare"]);
    assert_eq!(listed(&answer, "tests"), ["test_covered"]);
}

const THREE: &str = "//- lib.py
def a(): return 1
def b(): return 1
def c(): return 1
//- app.py
from lib import a, b, c
def use_a(): a()
def use_b(): b()
def use_c(): c()
";

#[test]
fn a_range_and_the_staged_changes_are_compared_whatever_is_on_disk() {
    let repo = Repo::new(THREE);
    repo.sh(
        "git checkout -qb side; sed -i '1s/1/2/' lib.py; git commit -qam a
             git checkout -q main; sed -i '2s/1/2/' lib.py; git commit -qam b
             sed -i '3s/1/2/' lib.py; git add lib.py; rm app.py; echo 'def d(): pass' >> lib.py",
    );
    assert_eq!(repo.names("impact --diff main...side"), ["use_a"]);
    assert_eq!(repo.names("impact --diff main..side"), ["use_a", "use_b"]);
    assert_eq!(repo.names("impact --diff HEAD~.."), ["use_b"]);
    assert_eq!(repo.names("impact --diff --staged"), ["use_c"]);
    assert_eq!(changes(&repo.ask("impact --staged")), ["c body"]);
    assert_contains(
        refusal(&repo.run("impact --diff main..side --staged"), 2),
        "range",
    );
    assert_contains(
        refusal(&repo.run("impact --diff main..nowhere"), 1),
        "nowhere",
    );
    repo.assert_equals_rebuild("code");
}

#[test]
fn the_summary_for_a_pull_request_keeps_a_users_text_as_text() {
    let repo = edited(
        "//- a.js\nexport function f() {}\n//- b.js\nimport { f } from './a';\nf(`<b>@all</b>`);\n",
        "//- a.js\nexport {};\n//- data.bin\nx",
    );
    let summary = repo.text("impact --diff --format markdown");
    assert!(summary.starts_with("## Impact\n"), "{summary}");
    assert_contains(&summary, "### Broken (2)");
    assert_contains(&summary, "- `b.js:2`: `` f(`<b>@all</b>`); ``, because");
    assert_contains(&summary, "[gap: unread]");
    let answer = repo.ask("impact --diff --format markdown --json");
    assert!(summary.starts_with(answer["data"]["markdown"].as_str().unwrap()));
    assert_eq!(gap_kinds(&answer), ["unread"]);
}

#[test]
fn a_type_that_loses_a_method_which_its_interface_requires_is_broken() {
    let repo = edited(
        "//- Pourer.java
interface Pourer { void pour(); }
//- Pot.java
class Pot { public void pour() {} }
//- Teapot.java
class Teapot extends Pot implements Pourer {}
//- go.mod
module m
//- pot.go
package m
type Pourer interface { Pour() }
type Pot struct{}
func (Pot) Pour() {}
//- use.go
package m
func serve(p Pourer) {}
func run() { serve(Pot{}) }
",
        "//- Pot.java
class Pot {}
//- pot.go
package m
type Pourer interface { Pour() }
type Pot struct{}
",
    );
    assert_eq!(
        broken(&repo.ask("impact --diff")),
        ["Teapot.java:1", "use.go:3"]
    );
}
