//! The ways in which code depends on code without a plain call.

use super::{gap_kinds, listed};
use crate::support::{Repo, column};

#[test]
fn impact_goes_on_through_a_variables_initialiser() {
    let repo = Repo::new(
        "//- menu.py
def brew(): pass
ACTIONS = {'b': brew}
def order(key): ACTIONS[key]()
def other(): pass
",
    );
    assert_eq!(repo.names("impact brew"), ["ACTIONS", "order"]);
}

#[test]
fn syntax_that_runs_a_method_is_a_call_of_it() {
    let repo = Repo::new(
        "//- pot.py
class Pot:
    @property
    def level(self): pass
    @level.setter
    def level(self, value): pass
    def __enter__(self): pass
    def __add__(self, other): pass
    def __call__(self): pass
    def __setitem__(self, key, value): pass
    def __len__(self): pass
def read(p: Pot): return p.level
def fill(p: Pot): p.level = 2
def hold(p: Pot):
    with p: pass
def mix(p: Pot): return p + p
def ring(p: Pot): p()
def store(p: Pot): p[0] = 1
def measure(p: Pot): return len(p)
",
    );
    let callers = [
        ("pot.py:3", "read"),
        ("pot.py:5", "fill"),
        ("__enter__", "hold"),
        ("__add__", "mix"),
        ("__call__", "ring"),
        ("__setitem__", "store"),
        ("__len__", "measure"),
    ];
    for (method, caller) in callers {
        assert_eq!(repo.names(&format!("callers {method}")), [caller]);
    }
}

#[test]
fn an_inherited_constructor_is_called_by_its_heirs_unless_they_have_their_own() {
    let repo = Repo::new(
        "//- a.py
class Cup:
    def __init__(self): pass
class Mug(Cup): pass
class Stein(Mug): pass
class Glass(Cup):
    def __init__(self): pass
def make_stein(): Stein()
def make_glass(): Glass()
",
    );
    assert_eq!(repo.names("callers Cup.__init__"), ["make_stein"]);
}

#[test]
fn dispatch_reaches_a_mixin_and_a_class_of_the_right_shape() {
    let repo = Repo::new(
        "//- a.py
from typing import Protocol
class Recipe:
    def steps(self): ...
    def cook(self): self.steps()
class Boiling:
    def steps(self): pass
class Tea(Boiling, Recipe): pass
class Heater(Protocol):
    def heat(self): ...
    def stop(self): ...
class Stove:
    def heat(self): pass
    def stop(self): pass
class Sun:
    def heat(self): pass
def warm(h: Heater): h.heat()
",
    );
    assert_eq!(repo.names("callers Boiling.steps"), ["cook"]);
    assert_eq!(repo.names("callers Stove.heat"), ["warm"]);
    assert!(repo.names("callers Sun.heat").is_empty());
}

/// Expects that `Song.all` is reached through its base, but not through its sibling `Folder`.
#[track_caller]
fn check_siblings(fixture: &str) {
    let repo = Repo::new(fixture);
    assert_eq!(repo.names("callers Song.all"), ["any"]);
    assert_eq!(repo.names("callers Inbox.all"), ["any", "folders"]);
}

#[test]
fn a_call_on_one_heir_is_no_caller_of_the_override_in_another() {
    check_siblings(
        "//- a.php
<?php
class Store { function all() {} }
class Song extends Store { function all() {} }
class Folder extends Store {}
class Inbox extends Folder { function all() {} }
function any(Store $store) { $store->all(); }
function folders(Folder $folder) { $folder->all(); }
",
    );
    check_siblings(
        "//- a.py
class Store:
    def all(self): pass
class Song(Store):
    def all(self): pass
class Folder(Store): pass
class Inbox(Folder):
    def all(self): pass
def any(store: Store): store.all()
def folders(folder: Folder): folder.all()
",
    );
    check_siblings(
        "//- A.java
class Store { void all() {} }
class Song extends Store { void all() {} }
class Inbox extends Folder { void all() {} }
class Page { void any(Store store) { store.all(); } }
class Folder extends Store { void folders() { all(); } }
",
    );
    check_siblings(
        "//- a.ts
class Store { all() {} }
class Song extends Store { all() {} }
class Folder extends Store {}
class Inbox extends Folder { all() {} }
function any(store: Store) { store.all(); }
function folders(folder: Folder) { folder.all(); }
",
    );
    check_siblings(
        "//- a.hpp
struct Store { virtual void all() = 0; };
struct Song : Store { void all(); };
struct Folder : Store {};
struct Inbox : Folder { void all(); };
//- a.cpp
void Song::all() {}
void Inbox::all() {}
void any(Store *store) { store->all(); }
void folders(Folder &folder) { folder.all(); }
",
    );
}

#[test]
fn an_override_of_a_sibling_runs_if_a_class_inherits_from_both() {
    let repo = Repo::new(
        "//- a.py
class Store:
    def all(self): pass
class Song(Store):
    def all(self): pass
class Folder(Store): pass
class Album(Folder, Song): pass
def folders(folder: Folder): folder.all()
",
    );
    assert_eq!(repo.names("callers Song.all"), ["folders"]);
}

#[test]
fn a_call_through_a_function_pointer_may_run_what_is_stored_there() {
    let repo = Repo::new(
        "//- tap.h
struct tap { int (*pour)(void); };
//- taps.c
#include \"tap.h\"
static int hot(void) { return 0; }
static int cold(void) { return 1; }
const struct tap hot_tap = { .pour = hot };
const struct tap cold_tap = { .pour = cold };
//- use.c
#include \"tap.h\"
int serve(const struct tap *t) { return t->pour(); }
",
    );
    assert_eq!(repo.names("impact hot"), ["hot_tap", "serve"]);
}

#[test]
fn callers_lists_a_function_that_is_only_passed_on_under_other_uses() {
    let repo = Repo::new(
        "//- a.py
def steep(cup): pass
def serve(cups): return map(steep, cups)
def configure(): return 'a.steep'
",
    );
    let answer = repo.ask("callers steep");
    assert!(listed(&answer, "results").is_empty());
    assert_eq!(listed(&answer, "other_uses"), ["serve", "configure"]);
    assert!(gap_kinds(&answer).is_empty());
    assert!(repo.text("callers steep --human").contains("Other uses"));
}

#[test]
fn keywords_and_decorators_are_uses() {
    let repo = Repo::new(
        "//- a.py
def timed(function): return function
class Order:
    size: int
@timed
def place(): return Order(size=2)
",
    );
    assert_eq!(repo.names("references Order.size"), ["place"]);
    assert_eq!(repo.names("callers timed"), ["a.py", "place"]);
}

#[test]
fn each_platforms_definition_has_the_caller_and_only_the_others_are_marked() {
    let repo = Repo::new(
        "//- go.mod
module m
//- open_linux.go
package m
func open() {}
//- open_windows.go
package m
func open() {}
//- run.go
package m
func Run() { open() }
",
    );
    let marks = |file: &str| {
        let answer = repo.ask(&format!("callers {file}:open"));
        column(&answer["data"]["results"], "other_build")
    };
    assert_eq!(marks("open_linux.go"), ["null"]);
    assert_eq!(marks("open_windows.go"), ["true"]);
    let export = repo.text("export");
    let marked: Vec<_> = export
        .lines()
        .filter(|line| line.contains("other_build"))
        .collect();
    assert_eq!(marked.len(), 1);
    assert!(marked[0].contains(r#""to":"open_windows.go#open""#));
}

#[test]
fn impact_follows_an_unresolved_use_as_possible_at_any_depth() {
    let repo = Repo::new(
        "//- a.py
def boil(): pass
class Kettle:
    def start(self): boil()
def typed(k: Kettle): k.start()
def untyped(pool, k): pool.submit(k.start)
def morning(): untyped(1, 2)
",
    );
    let answer = repo.ask("impact boil");
    assert_eq!(
        listed(&answer, "results"),
        ["start", "typed", "untyped?", "morning?"]
    );
    assert_eq!(
        column(&answer["data"]["results"], "depth"),
        ["1", "2", "2", "3"]
    );
}
