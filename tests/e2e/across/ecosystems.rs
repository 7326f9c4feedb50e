//! How each kind of manifest provides a package.

use super::Team;

/// Expects that each symbol of `lib` has exactly these callers in `app`, by name.
#[track_caller]
fn check(lib: &str, app: &str, expected: &[(&str, &str)]) {
    let team = Team::new(&[("lib", lib), ("app", app)]);
    for (symbol, callers) in expected {
        let mut found = team.results(&format!("callers {symbol}"));
        found.retain(|id| id.starts_with("app:"));
        let names = found.iter().map(|id| id.rsplit('#').next().unwrap());
        assert_eq!(Vec::from_iter(names).join(" "), *callers, "{symbol}");
    }
}

#[test]
fn cargo() {
    let lib = r#"
//- Cargo.toml
[workspace]
members = ["core"]
//- core/Cargo.toml
[package]
name = "money-core"
edition = "2021"
//- core/src/lib.rs
mod rates;
pub use rates::{Coins, Pay, Wallet, tax as levy};
#[macro_export]
macro_rules! coins { () => {}; }
//- core/src/rates.rs
pub fn tax() {}
pub struct Wallet;
impl Wallet {
    pub fn open() -> Result<Self, ()> { Ok(Wallet) }
    pub fn count(&self) {}
}
pub trait Coins { fn in_cents(&self); }
impl Coins for String { fn in_cents(&self) {} }
pub trait Pay {
    fn pay(&self);
    fn pay_twice(&self) { self.pay(); }
}
"#;
    let app = r#"
//- Cargo.toml
[package]
name = "app"
edition = "2021"
[dependencies]
cash = { package = "money-core", path = "../lib/core" }
//- src/lib.rs
pub use cash::Wallet;
use cash::Pay;
use std::sync::Arc;
fn bill() { cash::levy(); cash::coins!(); }
fn opened() -> Result<(), ()> { Wallet::open()?.count(); Ok(()) }
fn shared(wallet: Arc<crate::Wallet>) { wallet.count(); }
struct Card;
impl Pay for Card { fn pay(&self) {} }
fn extended(text: String) { use cash::Coins; text.in_cents(); }
fn twice(card: Card) { card.pay_twice(); }
"#;
    check(
        lib,
        app,
        &[
            ("tax", "bill"),
            ("coins", "bill"),
            ("Wallet::count", "opened shared"),
            ("pay_twice", "twice"),
            ("rates.rs:8", "extended"),
        ],
    );
}

#[test]
fn npm() {
    let lib = r#"
//- package.json
{"name": "@acme/money", "exports": {".": "./dist/index.js", "./wallet": "./dist/wallet.js"}}
//- src/index.ts
export * from './rates';
export { default as round } from './rounding';
//- src/rates.ts
export function tax() {}
//- src/rounding.ts
export default function rounded() {}
//- src/wallet.ts
export class Wallet { pay() {} }
export async function load(): Promise<Wallet[]> { return []; }
//- examples/demo/package.json
{"name": "demo"}
//- examples/demo/index.js
export function shown() {}
"#;
    let app = r#"
//- package.json
{"dependencies": {"@acme/money": "*", "cash": "npm:@acme/money@*"}}
//- src/index.ts
export * from '@acme/money';
//- src/bills.ts
import { tax } from './index';
import * as cash from 'cash';
import { load } from '@acme/money/wallet';
import { shown } from 'demo';
function bill() { tax(); shown(); }
function aliased() { cash.round(); }
async function settle() { (await load()).forEach((wallet) => wallet.pay()); }
//- old.js
const { tax } = require('@acme/money');
function required() { tax(); }
"#;
    check(
        lib,
        app,
        &[
            ("tax", "required bill"),
            ("rounded", "aliased"),
            ("Wallet.pay", "settle"),
            ("shown", ""),
        ],
    );
}

#[test]
fn go() {
    let lib = r#"
//- go.mod
module example.com/go-money/v2
//- rates.go
package cash
func Tax() {}
//- wallet/wallet.go
package wallet
type Wallet struct{}
func Open() (*Wallet, error) { return nil, nil }
//- wallet/pay.go
package wallet
func (w *Wallet) Pay() {}
"#;
    let app = r#"
//- go.mod
module example.com/app
require example.com/go-money/v2 v2.0.0
//- wallet/own.go
package wallet
func Open() {}
//- main.go
package main
import (
    "example.com/go-money/v2"
    "example.com/go-money/v2/wallet"
)
func bill() { cash.Tax() }
func settle() { w, _ := wallet.Open(); w.Pay() }
type Purse struct{ *wallet.Wallet }
func embedded(p Purse) { p.Pay() }
"#;
    check(
        lib,
        app,
        &[
            ("Tax", "bill"),
            ("Wallet.Pay", "settle embedded"),
            ("wallet/wallet.go#Open", "settle"),
            ("wallet/own.go#Open", ""),
        ],
    );
}

#[test]
fn maven() {
    let lib = r#"
//- pom.xml
<project><groupId>com.example</groupId><artifactId>money</artifactId></project>
//- src/main/java/com/example/money/Wallet.java
package com.example.money;
public class Wallet {
    public static Wallet open() { return new Wallet(); }
    public void pay(int coins) {}
    public void pay(String cheque) {}
}
"#;
    let app = r#"
//- src/main/java/com/example/shop/Bills.java
package com.example.shop;
import com.example.money.*;
class Bills {
    void coins() { Wallet.open().pay(1); }
    void cheque(com.example.money.Wallet wallet) { wallet.pay("a"); }
}
//- src/main/kotlin/com/example/shop/Till.kt
package com.example.shop
import com.example.money.Wallet
fun ring() { Wallet.open() }
"#;
    check(
        lib,
        app,
        &[
            ("Wallet.java:4", "Bills.coins"),
            ("Wallet.java:5", "Bills.cheque"),
            ("open", "Bills.coins ring"),
        ],
    );
}

#[test]
fn python_namespaces_span_repositories_and_only_what_is_installed_is_offered() {
    let lib = "
//- setup.py
from setuptools import setup
setup(name='acme-money')
//- acme/money/__init__.py
def tax(): pass
//- scripts/__init__.py
def release(): pass
//- helper.py
def help_out(): pass
";
    let app = "
//- pyproject.toml
[project]
name = 'acme-shop'
//- acme/shop/__init__.py
import helper, scripts
from acme import money
from acme.money import tax
def direct(): tax()
def by_member(): money.tax()
def others():
    helper.help_out()
    scripts.release()
";
    let expected = [
        ("tax", "direct by_member"),
        ("release", ""),
        ("help_out", ""),
    ];
    check(lib, app, &expected);
}

#[test]
fn a_go_type_implements_the_interface_of_a_module_that_it_imports() {
    let lib = "
//- go.mod
module example.com/money
//- pay.go
package money
type Coin struct{}
type Payer interface { Pay(coin *Coin) error }
";
    let app = r#"
//- go.mod
module example.com/app
//- card.go
package app
import "example.com/money"
type Coin struct{}
type Card struct{}
func (Card) Pay(coin *money.Coin) error { return nil }
type Toy struct{}
func (Toy) Pay(coin *Coin) error { return nil }
"#;
    let team = Team::new(&[("lib", lib), ("app", app)]);
    assert_eq!(team.results("implementations Payer"), ["app:card.go#Card"]);
}

#[test]
fn fixtures_and_packages_with_no_manifest_are_provided() {
    let lib = "
//- acme/__init__.py
def tax(): pass
//- acme/plugin.py
import pytest
@pytest.fixture
def ledger(): pass
//- tests/conftest.py
import pytest
@pytest.fixture
def private(): pass
";
    let app = "
//- test_a.py
def test_ledger(ledger, private): pass
//- test_b.py
from acme import tax as duty
def test_duty(): duty()
";
    let team = Team::new(&[("lib", lib), ("app", app)]);
    assert_eq!(team.results("affected-tests ledger"), ["app:test_a.py"]);
    assert!(team.results("references private").is_empty());
    assert_eq!(team.results("callers tax"), ["app:test_b.py#test_duty"]);
}
