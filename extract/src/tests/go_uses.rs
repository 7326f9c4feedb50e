//! The ways in which Go code depends on code without a plain call.

use graph::EdgeKind::{Calls, Overrides, References};

use super::{check, check_calls, check_hierarchy};

#[test]
fn a_variable_owns_its_initialiser() {
    check(
        &[Calls, References],
        "//- a.go
package m
const Size = 2
func load() int { return 1 }
var table = [Size]int{load()}
func Use() int { return table[0] }",
        "a.go#Use references a.go#table
         a.go#table calls a.go#load
         a.go#table references a.go#Size",
    );
}

#[test]
fn the_keys_of_a_literal_are_fields_or_else_values() {
    check(
        &[References],
        "//- a.go
package m
const Level = 1
type Config struct { Level int; Name string }
type Names map[int]string
func keyed() { _ = []Config{{Level: 2}} }
func ordered() { _ = Config{1, \"a\"} }
func mapped() { _ = Names{Level: \"a\"} }",
        "a.go#keyed references a.go#Config
         a.go#keyed references a.go#Config.Level?
         a.go#mapped references a.go#Level?
         a.go#mapped references a.go#Names
         a.go#ordered references a.go#Config
         a.go#ordered references a.go#Config.Level?
         a.go#ordered references a.go#Config.Name?",
    );
}

#[test]
fn a_func_field_leads_to_what_is_stored_in_it() {
    check(
        &[Calls, Overrides],
        "//- a.go
package m
type Ops struct { open func(); shut func() }
func diskOpen() {}
func diskShut() {}
func Setup() { o := Ops{open: diskOpen}; o.shut = diskShut }
func Mount(o Ops) { o.open() }",
        "a.go#Mount calls a.go#Ops.open?
         a.go#diskOpen overrides a.go#Ops.open?
         a.go#diskShut overrides a.go#Ops.shut?",
    );
}

#[test]
fn types_are_used_wherever_they_are_written() {
    check(
        &[Calls, References],
        "//- a.go
package m
type A int
type B int
func pick[T any](value T) {}
func union[T A | ~B]() {}
func literal(x any) { _ = x.(interface{ Take(A) }) }
func generic() { pick[B](1) }",
        "a.go#generic calls a.go#pick
         a.go#generic references a.go#B
         a.go#literal references a.go#A
         a.go#union references a.go#A
         a.go#union references a.go#B",
    );
}

#[test]
fn promoted_methods_implement_an_interface_together() {
    check_hierarchy(
        "//- a.go
package m
type Store interface { Get(); Put() }
type Reader struct{}
type Writer struct{}
type Both struct { Reader; Writer }
//- b.go
package m
func (Reader) Get() {}
func (Writer) Put() {}",
        "a.go#Both extends a.go#Reader
         a.go#Both extends a.go#Writer
         a.go#Both implements a.go#Store?
         b.go#Reader.Get overrides a.go#Store.Get?
         b.go#Writer.Put overrides a.go#Store.Put?",
    );
}

#[test]
fn printing_a_value_uses_its_string_method() {
    check(
        &[References],
        r#"//- a.go
package m
import "fmt"
type File struct{}
func (File) String() string { return "" }
func Use(f File) { fmt.Println(f) }"#,
        "a.go#File.String references a.go#File
         a.go#Use references a.go#File
         a.go#Use references a.go#File.String?",
    );
}

#[test]
fn the_method_of_each_platform_gets_its_callers() {
    check_calls(
        "//- a.go
package m
type File struct{}
func Use(f File) { f.lock() }
//- lock_linux.go
package m
func (File) lock() {}
//- lock_windows.go
package m
func (File) lock() {}",
        "a.go#Use calls lock_linux.go#File.lock?
         a.go#Use calls lock_windows.go#File.lock?",
    );
}
