use graph::EdgeKind;

use super::{check, check_calls, check_hierarchy, check_symbols};

#[test]
fn symbols_have_signatures_and_docs() {
    check_symbols(
        "//- crates/tea-room/src/pot/mod.rs
/// A pot.
#[derive(Debug)]
/// Round.
pub struct Pot { size: u8 }
impl<T> From<T> for Pot {
    // Not a doc.
    fn from(
        tea: T, // Any.
    ) -> Self { Pot { size: 1 } }
}
pub trait Brew { fn brew(&self); }
mod inner { pub enum Kind { Green } }
macro_rules! pour { () => {} }",
        "4-4 struct tea_room::pot::Pot | pub struct Pot | A pot. / Round.
         4-4 field tea_room::pot::Pot::size | size: u8
         7-9 method tea_room::pot::Pot::from | fn from(tea: T) -> Self
         11-11 trait tea_room::pot::Brew | pub trait Brew
         11-11 method tea_room::pot::Brew::brew | fn brew(&self)
         12-12 module tea_room::pot::inner | mod inner
         12-12 enum tea_room::pot::inner::Kind | pub enum Kind
         12-12 variant tea_room::pot::inner::Kind::Green | Green
         13-13 macro tea_room::pot::pour | macro_rules! pour",
    );
}

#[test]
fn calls_and_items_inside_macros_are_found() {
    check_calls(
        "//- src/lib.rs
#[macro_use] mod macros;
cfg_x! { mod sizes; pub use sizes::size; }
cfg_if! { if #[cfg(unix)] { fn native() {} } }
fn asserts() { assert_eq!(size(), 1); }
fn nested() { vec![format!(\"{}\", size()); 2]; }
fn selects() { select! { x = size() => native(), } }
fn quotes() { quote! { size() }; }
//- src/macros.rs
macro_rules! cfg_x { ($($i:item)*) => { $($i)* } }
//- src/sizes.rs
pub fn size() -> u8 { 1 }",
        "src/lib.rs calls src/macros.rs#cfg_x
         src/lib.rs#asserts calls src/sizes.rs#size
         src/lib.rs#nested calls src/sizes.rs#size
         src/lib.rs#selects calls src/sizes.rs#size
         src/lib.rs#selects calls src/lib.rs#native",
    );
}

#[test]
fn paths_resolve_through_modules_globs_and_reexports() {
    let fixture = "//- src/lib.rs
mod tea;
#[path = \"odd/place.rs\"] mod moved;
pub use tea::make::make as brew;
fn top() { brew(); moved::far(); }
mod tests { use super::*; fn inner() { top(); } }
//- src/tea.rs
pub mod make;
fn boil() {}
//- src/tea/make.rs
use super::{self as tea};
pub fn make() { tea::boil(); crate::top(); }
//- src/odd/place.rs
use crate::tea::make::{self, *};
pub fn far() { make(); }
fn again() { make::make(); }";
    check(
        &[EdgeKind::Calls, EdgeKind::Imports],
        fixture,
        "src/lib.rs imports src/tea.rs
         src/lib.rs imports src/odd/place.rs
         src/lib.rs imports src/tea/make.rs
         src/tea.rs imports src/tea/make.rs
         src/tea/make.rs imports src/tea.rs
         src/odd/place.rs imports src/tea/make.rs
         src/lib.rs#top calls src/tea/make.rs#make
         src/lib.rs#top calls src/odd/place.rs#far
         src/lib.rs#tests.inner calls src/lib.rs#top
         src/tea/make.rs#make calls src/tea.rs#boil
         src/tea/make.rs#make calls src/lib.rs#top
         src/odd/place.rs#far calls src/tea/make.rs#make
         src/odd/place.rs#again calls src/tea/make.rs#make",
    );
}

#[test]
fn workspace_crates_resolve_under_their_dependency_names() {
    check_calls(
        "//- Cargo.toml
[workspace.dependencies]
kettle = { path = 'crates/hot-water', package = 'hot-water' }
//- crates/hot-water/Cargo.toml
[package]
name = 'hot-water'
[lib]
path = 'water.rs'
//- crates/hot-water/water.rs
pub fn boil() {}
//- crates/hot-water/tests/it.rs
fn own() { hot_water::boil(); }
//- crates/app/Cargo.toml
[package]
name = 'app'
[dependencies]
kettle.workspace = true
//- crates/app/src/main.rs
use kettle::boil;
fn main() { boil(); }",
        "crates/hot-water/tests/it.rs#own calls crates/hot-water/water.rs#boil
         crates/app/src/main.rs#main calls crates/hot-water/water.rs#boil",
    );
}

#[test]
fn methods_resolve_through_impls_traits_and_bounds() {
    let fixture = "//- src/lib.rs
mod more;
pub trait Named { fn name(&self); }
pub trait Brew: Named { fn brew(&self); fn twice(&self) { self.brew(); } }
pub struct Pot { fill: Lid }
pub struct Lid;
impl Lid { fn lift(&self) {} }
impl Pot { fn new() -> Self { loop {} } fn fill(&self) { Self::new(); self.fill.lift(); } }
fn bound<T: Brew>(t: T) { t.brew(); }
fn clause<T>(t: &T) where T: Brew { t.name(); }
fn dynamic(t: Box<dyn Brew>) { t.brew(); }
fn concrete() { let pot = Pot::new(); pot.brew(); pot.twice(); }
fn unknown(t: Vec<Pot>) { t.fill(); }
//- src/more.rs
use crate::{Brew, Pot as Teapot};
impl Brew for Teapot { fn brew(&self) { self.fill(); } }";
    check_calls(
        fixture,
        "src/lib.rs#Brew.twice calls src/lib.rs#Brew.brew?
         src/lib.rs#Pot.fill~2 calls src/lib.rs#Pot.new
         src/lib.rs#Pot.fill~2 calls src/lib.rs#Lid.lift?
         src/lib.rs#bound calls src/lib.rs#Brew.brew?
         src/lib.rs#clause calls src/lib.rs#Named.name?
         src/lib.rs#dynamic calls src/lib.rs#Brew.brew?
         src/lib.rs#concrete calls src/lib.rs#Pot.new
         src/lib.rs#concrete calls src/more.rs#Pot[Brew].brew?
         src/lib.rs#concrete calls src/lib.rs#Brew.twice?
         src/more.rs#Pot[Brew].brew calls src/lib.rs#Pot.fill~2",
    );
    check_hierarchy(
        fixture,
        "src/lib.rs#Brew extends src/lib.rs#Named
         src/lib.rs#Pot implements src/lib.rs#Brew
         src/more.rs#Pot[Brew].brew overrides src/lib.rs#Brew.brew",
    );
}

#[test]
fn types_of_one_name_keep_their_own_methods() {
    check_calls(
        "//- src/lib.rs
mod a { pub struct T; impl T { pub fn go() {} } }
mod b { pub struct T; impl T { pub fn go() {} } }
fn main() { b::T::go(); }",
        "src/lib.rs#main calls src/lib.rs#b.T.go",
    );
}

#[test]
fn locals_and_outside_imports_hide_functions() {
    check_calls(
        "//- src/lib.rs
fn go() {}
fn parameter(go: fn()) { go(); }
fn after() { let go = other; go(); }
fn before() { let go = go(); }
fn closure() { |go| go(); }
fn arm(x: X) { match x { Some(go) => go(), None => {} } }
fn otherwise(x: X) { if let Some(go) = x { } else { go() } }
mod m { use super::*; use std::thread::go; fn outside() { go(); } }",
        "src/lib.rs#before calls src/lib.rs#go
         src/lib.rs#otherwise calls src/lib.rs#go",
    );
}

#[test]
fn types_are_referenced() {
    check(
        &[EdgeKind::References],
        "//- src/lib.rs
struct A; struct B; struct T;
const N: usize = 1;
struct Holder { items: Vec<[A; N]> }
fn generic<T>(t: T) -> Option<B> { None }",
        "src/lib.rs#Holder references src/lib.rs#A
         src/lib.rs#Holder references src/lib.rs#N
         src/lib.rs#generic references src/lib.rs#B",
    );
}

#[test]
fn a_glob_import_brings_only_what_is_visible() {
    check_calls(
        "//- src/lib.rs
mod a { fn helper() {} fn drop() {} use crate::c::*; }
mod b { pub fn helper() {} }
mod c { pub fn hidden() {} }
use a::*; use b::*;
fn main() { helper(); drop(1); hidden(); }",
        "src/lib.rs#main calls src/lib.rs#b.helper",
    );
}

#[test]
fn deref_passes_on_methods_that_the_wrapper_lacks() {
    check_calls(
        "//- src/lib.rs
struct Inner;
impl Inner { fn both(&self) {} fn only(&self) {} }
impl Clone for Inner { fn clone(&self) -> Self {} }
#[derive(Clone)] struct Outer(Inner);
impl Deref for Outer { type Target = Inner; }
impl Outer { fn both(&self) { (**self).both(); self.only(); self.clone(); } }",
        "src/lib.rs#Outer.both calls src/lib.rs#Inner.both?
         src/lib.rs#Outer.both calls src/lib.rs#Inner.only?",
    );
}

#[test]
fn macros_with_patterns_or_keys_are_read_as_such() {
    check_calls(
        r#"//- src/lib.rs
enum E { A(u8) }
fn size() {}
fn pattern() { matches!(size(), E::A(_)); }
fn object() { json!({ "a": { "b": size() } }); }"#,
        "src/lib.rs#pattern calls src/lib.rs#size
         src/lib.rs#object calls src/lib.rs#size",
    );
}

#[test]
fn a_glob_of_an_enum_brings_only_its_variants() {
    check_calls(
        "//- src/lib.rs
use self::Kind::*;
enum Kind { Own(u8) }
impl AsRef<str> for Kind {}
impl PartialEq<str> for Kind {}
impl Kind { fn size() {} }
fn make() { Own(1); size(); Kind::missing(); Kind::size(); }",
        "src/lib.rs#make calls src/lib.rs#Kind.Own
         src/lib.rs#make calls src/lib.rs#Kind.size",
    );
}
