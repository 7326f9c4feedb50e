//! Types that satisfy another repository's interface without naming it.

use super::Team;
use crate::support::column;

const GO_LIB: &str = r#"
//- go.mod
module example.com/lib
//- store.go
package lib
type Store interface { Save(key string) error }
func Keep(store Store) { store.Save("a") }
type Item struct{}
type Disk struct{}
//- disk.go
package lib
func (disk *Disk) Load() Item { return Item{} }
func Warm(disk *Disk) { disk.Load() }
"#;

const GO_APP: &str = r#"
//- go.mod
module example.com/app
//- memory/memory.go
package memory
type Memory struct{}
type Unfit struct{}
func (unfit Unfit) Save(key int) error { return nil }
//- memory/saving.go
package memory
func (memory Memory) Save(key string) error { return nil }
func Flush() { Memory{}.Save("") }
//- service/service.go
package service
import "example.com/lib"
type Thing = lib.Item
type Loader interface { Load() Thing }
func Fetch(loader Loader) { loader.Load() }
//- save_test.go
package app
import ("testing"; "example.com/lib"; "example.com/app/memory")
func TestSave(t *testing.T) { lib.Keep(memory.Memory{}) }
//- load/load_test.go
package load
import ("testing"; "example.com/lib"; "example.com/app/service")
func TestLoad(t *testing.T) { service.Fetch(&lib.Disk{}) }
"#;

const SCRIPT_LIB: &str = r#"
//- pyproject.toml
[project]
name = 'money'
//- money.py
from typing import Protocol
class Payer(Protocol):
    def pay(self): ...
def charge(payer: Payer): payer.pay()
//- package.json
{"name": "money", "main": "index.ts"}
//- index.ts
export interface Sink { drain(): void }
export function flush(sink: Sink) { sink.drain(); }
"#;

const SCRIPT_APP: &str = "
//- card.py
class Card:
    def pay(self): pass
    def show(self): pass
//- main.py
import card, money
money.charge(card.Card())
card.Card().show()
//- pipe.ts
export class Pipe { drain() {} }
//- main.ts
import { flush } from 'money';
";

fn go_team() -> Team {
    Team::new(&[("lib", GO_LIB), ("app", GO_APP)])
}

#[test]
fn a_type_whose_file_imports_nothing_implements_the_librarys_interface() {
    let team = go_team();
    let memory = "app:memory/memory.go#Memory";
    assert_eq!(team.results("implementations Store"), [memory]);
    assert_eq!(
        team.results("callers Memory.Save"),
        ["lib:store.go#Keep", "app:memory/saving.go#Flush"]
    );

    let interface = "package lib\ntype Store interface { Save(key int) error }\n";
    team.repo("lib").write("store.go", interface);
    assert_eq!(
        team.results("implementations Store"),
        ["app:memory/memory.go#Unfit"]
    );
}

#[test]
fn a_type_of_the_library_implements_its_users_interface() {
    let team = go_team();
    assert_eq!(
        team.results("implementations Loader"),
        ["lib:store.go#Disk"]
    );
    assert_eq!(
        team.results("callers Disk.Load"),
        ["lib:disk.go#Warm", "app:service/service.go#Fetch"]
    );
}

#[test]
fn a_method_that_an_embedded_type_lends_completes_the_shape() {
    let team = go_team();
    let interface = "package lib\ntype Pool interface { Take(); Give() }";
    team.repo("lib").write("pool.go", interface);
    team.repo("app").write_all(
        "//- half/half.go\npackage half\ntype Half struct{}\nfunc (half Half) Take() {}
//- half/whole.go\npackage half\ntype Whole struct{ Half }\nfunc (whole Whole) Give() {}",
    );
    assert_eq!(
        team.results("implementations Pool.Take"),
        ["app:half/half.go#Half.Take"]
    );
}

#[test]
fn only_repositories_that_can_be_in_one_program_satisfy_each_other() {
    let cloud = "//- go.mod\nmodule example.com/cloud\n//- cloud.go\npackage cloud
type Bucket struct{}
func (bucket Bucket) Save(key string) error { return nil }
//- fake_test.go\npackage cloud
type Fake struct{}
func (fake Fake) Save(key string) error { return nil }";
    let program = "//- go.mod\nmodule example.com/program";
    let team = Team::new(&[("lib", GO_LIB), ("cloud", cloud), ("program", program)]);
    assert!(team.results("implementations Store").is_empty());

    let both = r#"package main; import ("example.com/lib"; "example.com/cloud")"#;
    team.repo("program").write("main.go", both);
    assert_eq!(
        team.results("implementations Store"),
        ["cloud:cloud.go#Bucket"]
    );
}

/// Each method has a direct caller too, so that no rule for unreferenced code chooses the test.
#[test]
fn a_test_that_runs_a_method_through_such_an_interface_is_chosen() {
    let team = go_team();
    let tests = |symbol: &str| {
        let answer = team.ask(&format!("affected-tests {symbol}"));
        column(&answer["data"]["results"], "path")
    };
    assert_eq!(tests("Memory.Save"), ["save_test.go"]);
    assert_eq!(tests("Disk.Load"), ["load/load_test.go"]);
}

#[test]
fn protocols_and_typescript_interfaces_are_satisfied_too() {
    let team = Team::new(&[("lib", SCRIPT_LIB), ("app", SCRIPT_APP)]);
    assert_eq!(team.results("callers Card.pay"), ["lib:money.py#charge"]);
    assert_eq!(team.results("callers Pipe.drain"), ["lib:index.ts#flush"]);
    assert!(team.results("unused card.py").is_empty());
    let alone = team.repo("app").names("unused card.py");
    assert_eq!(alone, ["pay"]);
}
