use graph::EdgeKind;

use super::{check, check_calls};

#[test]
fn rust_types_pass_through_wrappers_iterators_and_patterns() {
    check_calls(
        "//- src/lib.rs
struct Pot;
impl Pot { fn pour(&self) {} }
struct Cup;
impl Cup { fn pour(&self) {} }
struct Tray<T> { held: T }
impl<T> Tray<T> { fn get(&self) -> &T { &self.held } }
fn unwrapped(x: Option<Box<Pot>>) { x.unwrap().pour() }
fn tried(x: Result<Cup, Pot>) { x?.pour() }
fn looped(xs: Vec<Pot>) { for x in xs.iter() { x.pour() } }
fn mapped(xs: Vec<Cup>) { xs.iter().for_each(|x| x.pour()) }
fn matched(x: Result<Cup, Pot>) { if let Err(pot) = x { pot.pour() } }
fn generic(x: Tray<Cup>) { x.get().pour() }",
        "src/lib.rs#unwrapped calls src/lib.rs#Pot.pour?
         src/lib.rs#tried calls src/lib.rs#Cup.pour?
         src/lib.rs#looped calls src/lib.rs#Pot.pour?
         src/lib.rs#mapped calls src/lib.rs#Cup.pour?
         src/lib.rs#matched calls src/lib.rs#Pot.pour?
         src/lib.rs#generic calls src/lib.rs#Tray.get?
         src/lib.rs#generic calls src/lib.rs#Cup.pour?",
    );
}

#[test]
fn python_types_pass_through_containers_results_and_checks() {
    check_calls(
        "//- a.py
from typing import Optional
class Pot:
    def pour(self): pass
class Cup:
    def pour(self): pass
def make(): return Cup()
def looped(xs: list[Pot]):
    for x in xs: x.pour()
def keyed(xs: dict[str, Cup]): xs['a'].pour()
def optional(x: Optional[Pot]): x.pour()
def returned(): make().pour()
def checked(x):
    if isinstance(x, Pot): x.pour()",
        "a.py#make calls a.py#Cup
         a.py#looped calls a.py#Pot.pour?
         a.py#keyed calls a.py#Cup.pour?
         a.py#optional calls a.py#Pot.pour?
         a.py#returned calls a.py#make
         a.py#returned calls a.py#Cup.pour?
         a.py#checked calls a.py#Pot.pour?",
    );
}

#[test]
fn typescript_types_pass_through_promises_arrays_and_callbacks() {
    check_calls(
        "//- a.ts
class Pot { pour() {} }
class Cup { pour() {} }
class Tray<T> { held: T; }
async function awaited(x: Promise<Pot>) { (await x).pour(); }
function mapped(xs: Cup[]) { xs.forEach(x => x.pour()); }
function generic(x: Tray<Pot>) { x.held.pour(); }",
        "a.ts#awaited calls a.ts#Pot.pour?
         a.ts#mapped calls a.ts#Cup.pour?
         a.ts#generic calls a.ts#Pot.pour?",
    );
}

#[test]
fn a_function_passed_as_a_value_is_referenced_and_not_called() {
    check(
        &[EdgeKind::Calls, EdgeKind::References],
        "//- a.py
def tax(): pass
def bill(xs): map(tax, xs)
//- a.go
package a
func tax() {}
func bill() { run(tax) }
//- a.c
void tax(void) {}
void bill(void) { run(tax); }",
        "a.py#bill references a.py#tax
         a.go#bill references a.go#tax
         a.c#bill references a.c#tax",
    );
}
