//! The ways in which Rust depends on code without calling it by name.

use graph::EdgeKind::{Calls, Overrides, References};

use super::sites::{check_broken, check_unresolved, hints};
use super::{Project, check, check_calls};
use crate::facts::Hint;

/// Expects `fixture` to have each of these references, among others.
#[track_caller]
fn check_has_references(fixture: &str, expected: &[&str]) {
    let found = Project::new(fixture).edges(&[References]);
    for edge in expected {
        assert!(found.contains(*edge), "no {edge} in {found:#?}");
    }
}

#[test]
fn a_constant_owns_its_initialiser() {
    check(
        &[Calls, References],
        "//- lib.rs
fn start() {}
const fn size() -> u8 { 1 }
static TABLE: [fn(); 1] = [start];
const SIZE: u8 = size();
fn go() { TABLE[0]() }",
        "lib.rs#TABLE references lib.rs#start
         lib.rs#SIZE calls lib.rs#size
         lib.rs#go references lib.rs#TABLE",
    );
}

#[test]
fn operators_call_their_traits() {
    check_calls(
        "//- lib.rs
struct V; struct W;
impl Add for V { fn add(self, o: V) -> V {} }
impl Add<W> for V { fn add(self, o: W) -> V {} }
impl V { fn sub(self) {} }
impl MulAssign for V { fn mul_assign(&mut self, o: V) {} }
impl Neg for V { fn neg(self) -> V {} }
impl PartialEq for V { fn eq(&self, o: &V) -> bool {} }
impl Index<u8> for V { fn index(&self, i: u8) -> &W {} }
impl IndexMut<u8> for V { fn index_mut(&mut self, i: u8) -> &mut W {} }
fn sum(v: V, w: W) { v + w; v - v; }
fn scale(v: V) { v *= -v; }
fn same(v: V) { v != v; v[0]; }
fn put(v: V, w: W) { v[0] = w; }",
        "lib.rs#sum calls lib.rs#V[Add<W>].add?
         lib.rs#scale calls lib.rs#V[MulAssign].mul_assign?
         lib.rs#scale calls lib.rs#V[Neg].neg?
         lib.rs#same calls lib.rs#V[PartialEq].eq?
         lib.rs#same calls lib.rs#V[Index<u8>].index?
         lib.rs#put calls lib.rs#V[IndexMut<u8>].index_mut?",
    );
}

#[test]
fn deref_is_called_only_where_it_is_needed() {
    check_calls(
        "//- lib.rs
struct Guard;
impl Deref for Guard { type Target = String; fn deref(&self) -> &String {} }
impl Guard { fn own(&self) {} }
fn starred(g: Guard) { *g; }
fn coerced(g: &Guard) { g.len(); }
fn plain(g: &Guard) { *g; g.own(); }",
        "lib.rs#starred calls lib.rs#Guard[Deref].deref?
         lib.rs#coerced calls lib.rs#Guard[Deref].deref?
         lib.rs#plain calls lib.rs#Guard.own?",
    );
}

#[test]
fn loops_call_their_traits() {
    check_calls(
        "//- lib.rs
struct Bag; struct Items;
impl IntoIterator for Bag { fn into_iter(self) -> Items {} }
impl Iterator for Items { fn next(&mut self) {} }
impl IntoIterator for &Bag { fn into_iter(self) {} }
fn owned(b: Bag) { for x in b {} }
fn over_bag(b: Bag) { for x in &b {} }
fn over_items(i: Items) { for x in i {} }",
        "lib.rs#owned calls lib.rs#Bag[IntoIterator].into_iter?
         lib.rs#owned calls lib.rs#Items[Iterator].next?
         lib.rs#over_bag calls lib.rs#Bag[IntoIterator].into_iter~2?
         lib.rs#over_items calls lib.rs#Items[Iterator].next?",
    );
}

#[test]
fn a_conversion_calls_the_from_that_fits() {
    check_calls(
        "//- lib.rs
struct Error; struct Low; struct High;
type Outcome<T> = Result<T, Error>;
impl From<Low> for Error { fn from(e: Low) -> Self {} }
impl From<High> for Error { fn from(e: High) -> Self {} }
fn converts(r: Result<u8, Low>) -> Outcome<u8> { r?; }
fn hands_on(r: Outcome<u8>) -> Outcome<u8> { r?; }",
        "lib.rs#converts calls lib.rs#Error[From<Low>].from?",
    );
}

#[test]
fn formatting_calls_the_trait_that_is_asked_for() {
    check_calls(
        r#"//- lib.rs
struct Id;
impl fmt::Display for Id { fn fmt(&self) {} }
impl Debug for Id { fn fmt(&self) {} }
fn label(i: &Id) { i.to_string(); }
fn captured(i: Box<Id>) { println!("{i}"); }
fn second(i: Id) { write!(f, "{{}} {} {:?}", 1, i); }
fn named(i: Id) { assert_eq!("{i:?}", 2, "{x}", x = i); }"#,
        "lib.rs#label calls lib.rs#Id[fmt::Display].fmt?
         lib.rs#captured calls lib.rs#Id[fmt::Display].fmt?
         lib.rs#second calls lib.rs#Id[Debug].fmt?
         lib.rs#named calls lib.rs#Id[fmt::Display].fmt?",
    );
}

#[test]
fn a_format_string_captures_constants() {
    check(
        &[References],
        r#"//- lib.rs
const HOST: &str = "a";
const WIDTH: usize = 1;
fn url() { format!("https://{HOST:>WIDTH$}/"); }
fn escaped() { format!("{{HOST}}"); }"#,
        "lib.rs#url references lib.rs#HOST
         lib.rs#url references lib.rs#WIDTH",
    );
}

#[test]
fn a_macro_uses_what_its_rules_name() {
    check(
        &[Calls, References],
        "//- src/lib.rs
mod log { pub fn write() {} }
struct Level { n: u8 }
fn flush() {}
fn hidden() {}
macro_rules! note { ($($x:expr),*) => { $( $crate::log::write($x); )* done!(); } }
macro_rules! done { () => { let hidden = Level { n: 1 }; hidden(); flush(); x.flush(); } }",
        "src/lib.rs#note calls src/lib.rs#log.write
         src/lib.rs#note calls src/lib.rs#done
         src/lib.rs#done calls src/lib.rs#flush
         src/lib.rs#done references src/lib.rs#Level",
    );
}

#[test]
fn attributes_name_functions() {
    check(
        &[References],
        r#"//- lib.rs
fn port() {} fn parse() {} fn long() {}
mod hex { pub fn serialize() {} }
struct Config {
    #[serde(default = "port", rename = "long")] a: u8,
    #[cfg_attr(feature = "x", serde(with = "hex"))] b: u8,
    #[arg(long, value_parser = parse)] c: u8,
}"#,
        "lib.rs#Config references lib.rs#port
         lib.rs#Config.a references lib.rs#port
         lib.rs#Config references lib.rs#hex.serialize?
         lib.rs#Config.b references lib.rs#hex.serialize?
         lib.rs#Config references lib.rs#parse
         lib.rs#Config.c references lib.rs#parse",
    );
}

#[test]
fn attributes_call_macros_and_fixtures_and_mark_tests() {
    let fixture = "//- lib.rs
mod macros {
    #[proc_macro_attribute] pub fn traced() {}
    #[proc_macro_derive(Table)] pub fn table() {}
}
#[derive(Debug, macros::Table)] struct Row;
#[fixture] fn db() {}
#[rstest] fn reads(db: Db) {}
#[macros::traced] #[tokio::test] async fn runs() {}";
    check_calls(
        fixture,
        "lib.rs#Row calls lib.rs#macros.table?
         lib.rs#reads calls lib.rs#db?
         lib.rs#runs calls lib.rs#macros.traced?",
    );
    assert!(hints(fixture).contains(&Hint::Annotation("test".into())));
    assert!(hints(fixture).contains(&Hint::Annotation("rstest".into())));
}

#[test]
fn a_stored_function_overrides_its_field() {
    check(
        &[Calls, Overrides],
        "//- lib.rs
struct Ops { open: fn(), close: Option<fn()> }
fn open() {} fn shut() {}
fn make() { Ops { open, close: None }; }
fn change(o: Ops) { o.close = Some(shut); }
fn run(o: Ops) { (o.open)(); }",
        "lib.rs#open overrides lib.rs#Ops.open?
         lib.rs#shut overrides lib.rs#Ops.close?
         lib.rs#run calls lib.rs#Ops.open?",
    );
}

#[test]
fn what_outside_code_runs_for_a_value_is_referenced() {
    check_has_references(
        "//- lib.rs
struct Lock; struct Key;
impl Drop for Lock { fn drop(&mut self) {} }
impl Future for Lock { fn poll(self) {} }
impl From<Lock> for Key { fn from(l: Lock) -> Self {} }
async fn wait(l: Lock) { l.await; }
fn turn(l: Lock) -> Key { l.into() }",
        &[
            "lib.rs#Lock references lib.rs#Lock[Drop].drop",
            "lib.rs#wait references lib.rs#Lock[Future].poll?",
            "lib.rs#turn references lib.rs#Key[From<Lock>].from?",
        ],
    );
}

#[test]
fn the_definition_of_each_build_is_called() {
    check_calls(
        r#"//- src/lib.rs
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod by_path;
#[cfg(unix)] mod twice;
#[cfg(windows)] #[path = "other.rs"] mod twice;
#[cfg(windows)] mod w { pub fn globbed() {} }
#[cfg(unix)] mod u { pub fn globbed() {} }
#[cfg(windows)] use w::*;
#[cfg(unix)] use u::*;
cfg_if! { if #[cfg(unix)] { fn branch() {} } else { fn branch() {} } }
fn main() { by_path::open(); twice::close(); globbed(); branch(); }
//- src/unix.rs
pub fn open() {}
//- src/windows.rs
pub fn open() {}
//- src/twice.rs
pub fn close() {}
//- src/other.rs
pub fn close() {}"#,
        "src/lib.rs#main calls src/unix.rs#open
         src/lib.rs#main calls src/windows.rs#open?
         src/lib.rs#main calls src/twice.rs#close
         src/lib.rs#main calls src/other.rs#close?
         src/lib.rs#main calls src/lib.rs#u.globbed
         src/lib.rs#main calls src/lib.rs#w.globbed?
         src/lib.rs#main calls src/lib.rs#branch
         src/lib.rs#main calls src/lib.rs#branch~2?",
    );
}

#[test]
fn each_mention_of_a_type_breaks_with_it() {
    check_broken(
        "//- src/lib.rs
mod a { pub enum Kind { One } }
use a::Kind::One;
struct Defaulted<T = a::Kind>(T);
fn bounded<T>() where T: Into<a::Kind> {}
fn cast() { 1 as a::Kind; }
fn matched() { let a::Kind::One = x; }
fn passed() { size_of!(a::Kind); }
trait Called: Fn(a::Kind) {}
macro_rules! made { () => { $crate::a::Kind::One } }",
        "pub enum Kind { One }",
        "src/lib.rs:2 Kind
         src/lib.rs:3 Kind
         src/lib.rs:4 Kind
         src/lib.rs:5 Kind
         src/lib.rs:6 Kind
         src/lib.rs:7 Kind
         src/lib.rs:8 Kind
         src/lib.rs:9 Kind",
    );
}

#[test]
fn an_impl_breaks_when_its_trait_loses_a_method() {
    check_broken(
        "//- lib.rs
trait Brew { fn steep(&self); }
struct Pot;
impl Brew for Pot { fn steep(&self) {} }",
        "fn steep(&self);",
        "lib.rs:3 steep",
    );
}

#[test]
fn a_field_of_an_unknown_value_is_kept() {
    check_unresolved(
        "//- lib.rs
fn f() { let g = |x| (x.width, x.0); }",
        "lib.rs#f width",
    );
}

#[test]
fn a_glob_in_a_block_hides_a_name_of_the_module() {
    check_calls(
        "//- src/lib.rs
mod outer { pub mod inner { pub fn go() {} } }
fn go() {}
fn main() { use crate::outer::inner::*; go(); }",
        "src/lib.rs#main calls src/lib.rs#outer.inner.go",
    );
}

#[test]
fn a_derived_comparison_calls_no_impl_for_another_type() {
    check_calls(
        "//- lib.rs
#[derive(PartialEq)] struct Id;
impl PartialEq<str> for Id { fn eq(&self, o: &str) -> bool {} }
fn same(a: Id, b: Id) { a == b; }
fn spelled(a: Id, b: &str) { a == b; }",
        "lib.rs#spelled calls lib.rs#Id[PartialEq<str>].eq?",
    );
}

#[test]
fn the_builds_of_a_function_may_take_different_types() {
    check_calls(
        "//- lib.rs
mod sys { #[cfg(unix)] pub fn open(fd: i32) {} #[cfg(windows)] pub fn open(handle: u64) {} }
fn main() { sys::open(raw()); }",
        "lib.rs#main calls lib.rs#sys.open
         lib.rs#main calls lib.rs#sys.open~2?",
    );
}

#[test]
fn a_call_through_the_trait_in_its_impl_stays_in_that_impl() {
    check_calls(
        "//- lib.rs
trait Brew { fn once(&self); fn twice(&self); }
struct Pot;
impl Brew for Pot { fn once(&self) {} fn twice(&self) { Brew::once(self) } }",
        "lib.rs#Pot[Brew].twice calls lib.rs#Pot[Brew].once",
    );
}
