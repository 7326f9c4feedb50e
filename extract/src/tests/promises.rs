//! Places that break without the name being unknown: unmet interfaces, overloads and unions.

use std::collections::BTreeSet;

use super::lines;
use super::sites::{check_broken, read_each};
use crate::Failure;

/// Expects `path:line name` for each member that a place in `fixture` needs.
#[track_caller]
fn check_duties(fixture: &str, expected: &str) {
    let mut found = BTreeSet::new();
    for promise in read_each(fixture, |linker, path, facts| linker.promises(path, facts)) {
        for duty in &promise.duties {
            found.insert(format!(
                "{}:{} {}",
                promise.from.path, promise.line, duty.name
            ));
        }
    }
    assert_eq!(found, lines(expected).collect());
}

/// The lines of `fixture` at which a site has `failure`.
fn lines_with(fixture: &str, failure: Failure) -> Vec<u32> {
    let sites = read_each(fixture, |linker, path, facts| linker.sites(path, facts));
    let failing = sites.iter().filter(|site| site.failure == Some(failure));
    failing.map(|site| site.line).collect()
}

#[test]
fn a_java_class_needs_the_methods_that_nothing_stands_in_for() {
    check_duties(
        "//- A.java
interface Shape { int area(); default int sides() { return 0; } }
class Square implements Shape { public int area() { return 1; } public int sides() { return 4; } }
class Tile extends Square implements Shape { public int area() { return 2; } }
abstract class Half implements Shape { public int area() { return 3; } }
class Panel extends Outside implements Shape { public int area() { return 4; } }
class Job implements Runnable { public void run() {} public void other() {} }
class Maker { Shape made = new Shape() { public int area() { return 5; } }; }",
        "A.java:2 area
         A.java:6 run
         A.java:7 area",
    );
}

#[test]
fn a_rust_impl_needs_the_items_without_a_default() {
    check_duties(
        "//- src/lib.rs
trait Shape { type Unit; const SIDES: u8 = 0; fn area(&self); fn name(&self) {} }
struct Square;
impl Shape for Square { type Unit = u8; const SIDES: u8 = 4; fn area(&self) {} fn name(&self) {} }
impl Iterator for Square { fn next(&mut self) {} fn count(self) {} }
impl Square { fn next(&self) {} }",
        "src/lib.rs:3 Unit
         src/lib.rs:3 area
         src/lib.rs:4 next",
    );
}

#[test]
fn a_go_value_needs_the_methods_of_the_interface_that_it_is_used_as() {
    check_duties(
        "//- a.go
package m
type Shape interface { Area() int }
type Square struct{}
func (s Square) Area() int { return 1 }
type Box struct { shape Shape; square Square }
func draw(s Shape) {}
var declared Shape = (*Square)(nil)
func passed() { draw(Square{}) }
func returned() (int, Shape) { return 1, Square{} }
func keyed() Box { return Box{shape: Square{}} }
func listed() []Shape { return []Shape{Square{}} }
func assigned(b Box) { b.shape = Square{} }
func asserted(s Shape) { _ = s.(Square) }
func unconverted() Box { return Box{square: Square{}} }
func nested() Shape { _ = func() Square { return Square{} }; return nil }
func held(paint func(Shape)) { paint(Square{}) }",
        "a.go:7 Area
         a.go:8 Area
         a.go:9 Area
         a.go:10 Area
         a.go:11 Area
         a.go:12 Area
         a.go:13 Area
         a.go:16 Area",
    );
}

#[test]
fn typescript_needs_the_members_that_are_not_optional() {
    check_duties(
        "//- a.ts
interface Shape { area(): number; name?(): string }
class Square implements Shape { area() { return 1; } name() { return ''; } }
class Disc { area() { return 3; } }
function draw(shape: Shape) {}
function sketch(shape: Partial<Shape>) {}
draw(new Disc());
sketch(new Disc());
draw(new Disc() as Shape);
abstract class Base { abstract size(): number; kept() {} }
class Leaf extends Base { size() { return 1; } kept() {} }",
        "a.ts:2 area
         a.ts:6 area
         a.ts:10 size",
    );
}

#[test]
fn a_call_fails_if_the_overload_that_is_left_cannot_take_it() {
    let fixture = "//- A.java
class Token {}
class Plain {}
class Store {
  Store(String name) {}
  void put(String text) {}
  void fits() { put(\"a\"); new Store(\"a\"); new Plain(); }
  void method() { put(new Token()); }
  void constructor() { new Store(); }
  void implicit() { new Plain(1); }
}
class Shop extends Store { Shop() { super(null, 1); } }
class Fault { Fault(Throwable cause) {} Object text() { return new Fault(\"a\"); } }
class Note { Note(CharSequence text) {} Object text() { return new Note(\"a\"); } }";
    assert_eq!(lines_with(fixture, Failure::NoOverload), [7, 8, 9, 11, 12]);
}

#[test]
fn a_member_fails_if_one_type_of_a_union_lacks_it() {
    let fixture = "//- a.ts
class Square { area() {} sides() {} }
class Disc { area() {} }
function both(shape: Square | Disc | undefined) { shape.area(); }
function one(shape: Square | Disc) { shape.sides(); }";
    assert_eq!(lines_with(fixture, Failure::NotOnEveryType), [4]);
}

#[test]
fn an_item_of_an_impl_must_be_its_own_trait_s() {
    check_broken(
        "//- src/lib.rs
trait Typed { fn parse(&self) {} }
trait Erased { fn parse(&self); }
impl<T: Typed> Erased for T { fn parse(&self) {} }
struct Number;
impl Typed for Number { fn parse(&self) {} }",
        "fn parse(&self) {}",
        "src/lib.rs:5 parse",
    );
}

#[test]
fn a_member_that_we_do_not_know_of_an_outside_type_is_no_sure_failure() {
    let fixture = "//- src/lib.rs
struct Ours;
fn outside(items: Vec<u8>) { items.unheard_of(); }
fn inside(ours: Ours) { ours.unheard_of(); }";
    assert_eq!(lines_with(fixture, Failure::OutsideBase), [2]);
}

#[test]
fn a_member_fails_if_the_type_of_another_build_lacks_it() {
    let fixture = "//- src/lib.rs
#[cfg(windows)] mod sys { pub struct File; impl File { pub fn open() {} } }
#[cfg(unix)] mod sys { pub struct File; impl File { pub fn open() {} pub fn lock() {} } }
use sys::File;
fn both() { File::open(); }
fn one() { File::lock(); }";
    assert_eq!(lines_with(fixture, Failure::NotOnEveryType), [5]);
}
