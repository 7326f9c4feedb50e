//! Where imports lead in Go, Python and Rust, by their project files.

use super::{Project, check_calls, check_imports};

#[test]
fn go_takes_a_replaced_module_from_its_folder_and_a_required_one_from_outside() {
    check_imports(
        r#"//- app/go.mod
module app
require (
    up.io/lib v1.0.0 // forked
    up.io/far v1.0.0
)
replace up.io/lib => ../fork
replace up.io/far v0.9.0 => ../far
//- app/m.go
package main
import ("up.io/lib"; "up.io/far"; "log")
//- fork/go.mod
module my.io/fork
//- fork/l.go
package lib
//- far/go.mod
module up.io/far
//- far/l.go
package far
//- log/go.mod
module log
//- log/l.go
package log"#,
        "app/m.go imports fork/l.go",
    );
}

#[test]
fn go_takes_the_modules_of_a_workspace_and_the_vendor_folder_of_a_module() {
    check_imports(
        r#"//- go.work
use (
    ./svc/app
    ./lib
)
//- lib/go.mod
module x.io/lib
//- lib/l.go
package lib
//- svc/app/go.mod
module app
require x.io/lib v1.0.0
//- svc/app/m.go
package main
import "x.io/lib"
//- svc/copy/go.mod
module x.io/lib
//- svc/copy/l.go
package lib
//- tool/go.mod
module tool
require x.io/lib v1.0.0
//- tool/m.go
package main
import "x.io/lib"
//- tool/vendor/x.io/lib/l.go
package lib"#,
        "svc/app/m.go imports lib/l.go
        tool/m.go imports tool/vendor/x.io/lib/l.go",
    );
}

#[test]
fn a_go_package_goes_by_its_own_name_and_not_its_folders() {
    check_calls(
        r#"//- go.mod
module x.io/a
//- api/v1/l.go
package v1
func G() {}
//- log/l.go
package journal
type Book struct{}
func (Book) Close() {}
func Print() {}
func Open() {}
//- m.go
package main
import ("log"; "x.io/a/api/v1"; "x.io/a/log")
func main() { v1.G(); journal.Open(); log.Print() }
func typed(book journal.Book) { book.Close() }
func hidden(journal Other) { journal.Open() }"#,
        "m.go#main calls api/v1/l.go#G
        m.go#main calls log/l.go#Open
        m.go#typed calls log/l.go#Book.Close?",
    );
}

#[test]
fn go_allocates_a_value_as_well_as_a_type() {
    let fixture = r#"//- m.go
package main
type T struct{}
func (T) M() {}
func build() T { return T{} }
func values(n int) { _ = new("x"); _ = new(-1); _ = new(n * 2); _ = new([]int{1}); new(build()).M() }
func literal() { new(T{}).M() }
func local(t T) { new(t).M() }
type Holder struct{ held T }
func field(h Holder) { new(h.held).M() }
func item(all []Holder) { _ = new(all[0]); new(all[1].held).M() }
func types() { new(T).M(); _ = new([]*T); _ = new(map[string]*T); _ = new(struct{}); _ = new(chan T) }
"#;
    assert!(!Project::new(fixture).0[0].1.is_partial);
    check_calls(
        fixture,
        "m.go#values calls m.go#build
        m.go#values calls m.go#T.M?
        m.go#literal calls m.go#T.M?
        m.go#local calls m.go#T.M?
        m.go#field calls m.go#T.M?
        m.go#item calls m.go#T.M?
        m.go#types calls m.go#T.M?",
    );
}

#[test]
fn a_namespace_package_has_portions_in_several_projects() {
    check_calls(
        "//- libs/a/src/acme/a/__init__.py
from acme.b import g
from acme import c
def go(): g(); c.h()
//- libs/b/pyproject.toml
//- libs/b/acme/b/__init__.py
def g(): pass
//- libs/c/src/acme/c.py
def h(): pass
//- main.py
import acme.b
acme.b.g()",
        "libs/a/src/acme/a/__init__.py#go calls libs/b/acme/b/__init__.py#g
        libs/a/src/acme/a/__init__.py#go calls libs/c/src/acme/c.py#h
        main.py calls libs/b/acme/b/__init__.py#g",
    );
}

#[test]
fn no_python_namesake_captures_the_standard_library_or_a_dependency() {
    check_imports(
        "//- pyproject.toml
[project]
dependencies = ['Requests>=2', 'own-lib']
//- src/acme/app/__init__.py
import logging, redis, requests, own_lib, json
//- src/acme/logging/__init__.py
//- src/acme/redis/__init__.py
//- examples/requests/__init__.py
//- examples/json/__init__.py
//- own/pyproject.toml
[project]
name = 'own-lib'
//- own/own_lib/__init__.py
",
        "src/acme/app/__init__.py imports own/own_lib/__init__.py",
    );
}

#[test]
fn each_python_tool_can_say_where_packages_lie() {
    for project in [
        "pyproject.toml\n[tool.setuptools]\npackage-dir = { '' = 'lib' }",
        "pyproject.toml\n[tool.setuptools.package-dir]\nshop = 'lib/shop'",
        "pyproject.toml\n[tool.setuptools.packages.find]\nwhere = ['lib']",
        "pyproject.toml\n[tool.poetry]\npackages = [{ include = 'shop', from = 'lib' }]",
        "pyproject.toml\n[tool.hatch.build.targets.wheel]\npackages = ['lib/shop']",
        "pyproject.toml\n[tool.hatch.build.sources]\n'lib' = ''",
        "pyproject.toml\n[tool.pytest.ini_options]\npythonpath = 'lib'",
        "setup.cfg\n[options]\npackage_dir =\n    = lib",
        "pytest.ini\n[pytest]\npythonpath = . lib",
        "setup.py\nsetuptools.setup(name='x', package_dir={'': 'lib'})",
    ] {
        println!("{project}");
        let fixture = format!("//- lib/shop/m.py\n//- tests/t.py\nimport shop.m\n//- {project}");
        check_imports(&fixture, "tests/t.py imports lib/shop/m.py");
    }
}

#[test]
fn a_crate_is_in_the_repository_only_by_a_path_or_a_patch() {
    check_calls(
        "//- Cargo.toml
[workspace]
[patch.crates-io]
patched = { path = 'patched' }
//- app/Cargo.toml
[package]
name = 'app'
[dependencies]
log = '0.4'
patched = '1'
long-name = { path = '../long' }
//- app/src/lib.rs
fn go() { log::f(); patched::f(); short::f(); unlisted::f(); }
//- log/Cargo.toml
package.name = 'log'
//- log/src/lib.rs
pub fn f() {}
//- patched/Cargo.toml
package.name = 'patched'
//- patched/src/lib.rs
pub fn f() {}
//- long/Cargo.toml
package.name = 'long-name'
lib.name = 'short'
//- long/src/lib.rs
pub fn f() {}
//- unlisted/Cargo.toml
package.name = 'unlisted'
//- unlisted/src/lib.rs
pub fn f() {}",
        "app/src/lib.rs#go calls patched/src/lib.rs#f
        app/src/lib.rs#go calls long/src/lib.rs#f",
    );
}

#[test]
fn a_use_starts_at_the_crates_root_only_in_the_2015_edition() {
    let fixture = "//- src/lib.rs
mod a; mod b;
//- src/a.rs
use b::g;
mod b { pub fn g() {} }
fn go() { g(); }
//- src/b.rs
pub fn g() {}
//- Cargo.toml
[package]
name = 'a'
";
    for (edition, target) in [
        ("", "src/b.rs#g"),
        ("edition = '2015'", "src/b.rs#g"),
        ("edition = '2018'", "src/a.rs#b.g"),
        (
            "edition.workspace = true\n[workspace.package]\nedition = '2021'",
            "src/a.rs#b.g",
        ),
    ] {
        let expected = format!("src/a.rs#go calls {target}");
        check_calls(&format!("{fixture}{edition}"), &expected);
    }
}
