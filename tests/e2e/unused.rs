//! `unused`: what it lists, and what it keeps silent about.

use serde_json::{Value, json};

use crate::interface::assert_valid;
use crate::support::{BINARY, Repo, assert_contains, column, refusal};

/// Asserts the names that `unused` lists for `fixture`, and returns its answer.
#[track_caller]
fn check(fixture: &str, expected: &[&str]) -> Value {
    let answer = Repo::new(fixture).ask("unused");
    assert_eq!(column(&answer["data"]["results"], "name"), expected);
    answer
}

const SHOP: &str = "//- shop/main.py
from shop.bills import Bill, old_total
def main():
    Bill().total()
def old_report():
    return old_total()
if __name__ == '__main__':
    main()
//- shop/bills.py
# old_total is no longer needed.
class Bill:
    def total(self):
        return 1
    def discount(self):
        return 2
def old_total():
    return ping()
def ping():
    return pong()
def pong():
    return ping()
def sample():
    return Bill()
class Voucher:
    def redeem(self):
        pass
//- tests/test_bills.py
from shop.bills import sample
def test_sample():
    sample()
";

#[test]
fn a_dead_cluster_is_listed_whole_and_what_tests_use_apart() {
    let dead = [
        "discount",
        "old_total",
        "ping",
        "pong",
        "Voucher",
        "old_report",
    ];
    let answer = check(SHOP, &dead);
    let data = &answer["data"];
    let old_total = &data["results"][1];
    assert_eq!(old_total["used_by"], json!(["shop/main.py#old_report"]));
    let import = json!([{"path": "shop/main.py", "line": 1}]);
    assert_eq!(old_total["leftovers"], import);
    assert_eq!(data["results"][5]["used_by"], json!([]));
    assert_eq!(column(&data["only_tests"], "name"), ["sample"]);
    assert_eq!(answer["gaps"], json!([]));
}

#[test]
fn the_list_can_be_narrowed_and_paged_and_follows_edits() {
    let repo = Repo::new(SHOP);
    assert_valid(&repo, "unused");
    assert_eq!(repo.names("unused shop/main.py"), ["old_report"]);
    assert_eq!(repo.names("unused --path main.*"), ["old_report"]);
    assert_eq!(repo.names("unused ./shop/ --offset 2 --limit 1"), ["ping"]);
    assert_contains(refusal(&repo.run("unused sho"), 2), "no source file");
    let text = repo.text("unused --human");
    assert_contains(&text, "shop.bills.old_total  (used by old_report)\n");
    assert_contains(&text, "Only tests use:\nshop/bills.py:13");

    repo.write("run.py", "from shop.main import old_report\nold_report()\n");
    assert_eq!(repo.names("unused"), ["discount", "Voucher"]);
}

#[test]
fn what_a_framework_or_an_outside_base_may_call_is_left_out() {
    let fixture = "//- web.py
import flask, threading
app = flask.Flask(__name__)
@app.get('/users')
def users():
    return load()
def load(): pass
class Worker(threading.Thread):
    def run(self): pass
class Audit:
    def process_view(self): pass
app.use(Audit)
def dead(): pass
if __name__ == '__main__':
    app.run()
//- shop/migrations/0001.py
def forwards(): pass
";
    check(fixture, &["dead"]);
}

#[test]
fn a_name_in_a_string_or_a_template_is_left_out_and_counted() {
    let fixture = "//- jobs.py
def by_string(): pass
def by_template():
    helper()
def helper(): pass
def by_settings(): pass
def dead(): pass
//- main.py
import jobs, scheduler
scheduler.add('run by_string daily')
//- page.html
<p>{{ by_template() }}</p>
//- cron.yaml
job: by_settings
";
    let answer = check(fixture, &["dead"]);
    assert_eq!(column(&answer["gaps"], "kind"), ["unresolved", "unread"]);
    assert_eq!(column(&answer["gaps"], "count"), ["1", "3"]);
}

#[test]
fn a_file_that_is_read_in_part_has_no_results() {
    let fixture = "//- main.go
package main
func main() {}
func dead() {}
func named() {}
//- broken.go
package main
func unsure() {}
var x = ) named ((
";
    check(fixture, &["dead"]);
}

#[test]
fn a_library_keeps_its_public_interface_unless_that_is_asked_about() {
    let repo = Repo::new(
        "//- Cargo.toml
[package]
name = 'money'
//- src/lib.rs
pub fn tax() { rate() }
fn rate() {}
pub(crate) fn old() {}
",
    );
    assert_eq!(repo.names("unused"), ["old"]);
    assert_eq!(repo.ask("unused")["data"]["public_count"], 2);
    assert_eq!(repo.names("unused --public"), ["tax", "rate", "old"]);
}

#[test]
fn exports_that_are_taken_without_their_names_are_left_out() {
    let fixture = "//- package.json
{\"private\": true}
//- src/main.ts
import * as icons from './icons';
import * as sums from './sums';
import Renamed from './card';
import type { Shape } from './shapes';
export * from './barrel';
function draw(shape: Shape) { return Object.values(icons).length + sums.add(); }
draw(Renamed);
//- src/icons.ts
export function star() {}
//- src/sums.ts
export function add() { return 1; }
export function subtract() { return 2; }
//- src/card.ts
export default function Card() {}
//- src/shapes.ts
export interface Shape { sides: number }
export interface Solid { faces: number }
export function area() {}
//- src/barrel.ts
export { area } from './shapes';
//- src/orphan.ts
export default function Forgotten() {}
//- pages/about.ts
export default function About() {}
";
    check(fixture, &["Forgotten", "Solid", "subtract"]);
}

const RUST: &str = "//- Cargo.toml
[package]
name = 'shop'
edition = '2021'
//- src/main.rs
mod pots;
use pots::{brew, Pot, Pour};
fn main() {
    Pot { size: 1, age: 2 }.pour();
}
fn old() {
    brew();
}
//- src/pots.rs
pub struct Pot {
    pub size: u8,
    pub age: u8,
}
pub trait Pour {
    fn pour(&self);
    fn drain(&self);
}
impl Pour for Pot {
    fn pour(&self) {}
    fn drain(&self) {}
}
/// It is gone.
#[derive(Debug)]
pub struct Kettle;
impl Default for Kettle {
    fn default() -> Self {
        Kettle
    }
}
pub fn brew() {}
#[no_mangle]
pub fn for_c() {}
fn checked() {}
#[cfg(test)]
mod tests {
    #[test]
    fn works() {
        super::checked();
    }
}
";

const GO: &str = "//- go.mod
module example.com/shop
go 1.19
//- main.go
package main
import (
	\"fmt\"
	\"strings\"
)
const (
	small = iota
	large
)
const spare = 3
type shape interface {
	area() int
	mark()
}
type square struct{}
func (square) area() int { return large }
func (square) mark() {}
func (square) grow() {}
func (square) String() string { return \"\" }
type circle struct{}
func (circle) area() int { return 0 }
func shout() string { return strings.ToUpper(\"a\") }
func init() {}
func main() {
	var one shape = square{}
	fmt.Println(one.area())
}
";

#[test]
fn what_the_compiler_needs_is_left_out() {
    let answer = check(RUST, &["old", "Kettle", "default", "brew"]);
    assert_eq!(column(&answer["data"]["only_tests"], "name"), ["checked"]);
    check(GO, &["spare", "grow", "circle", "area", "shout"]);
}

#[test]
fn rust_and_go_compile_without_the_results() {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/score_unused.py");
    for (fixture, language, count) in [(RUST, "rust", 4), (GO, "go", 5)] {
        let repo = Repo::new(fixture);
        // The compilers need this machine's settings.
        let output = std::process::Command::new(script)
            .arg(&repo.root)
            .args(["--compile", language, "--binary", BINARY])
            .output()
            .unwrap();
        assert!(output.status.success(), "{output:?}");
        let figures: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(figures, json!({"results": count, "compiles": true}));
    }
}

#[test]
fn a_private_method_is_judged_whatever_its_class_extends() {
    let fixture = "//- App.java
import javax.swing.JFrame;
public class App extends JFrame {
    public static void main(String[] args) { new App(); }
    private App() {}
    public void paint() {}
    private void old() {}
    private void readObject(Object in) {}
}
";
    check(fixture, &["old"]);
}

#[test]
fn a_prototype_goes_with_its_function_and_a_macro_keeps_what_it_names() {
    let fixture = "//- main.c
#include \"jobs.h\"
int main(void) { return RUN; }
//- jobs.h
int old(void);
int by_macro(void);
#define RUN by_macro()
//- jobs.c
int old(void) { return 0; }
int by_macro(void) { return 1; }
";
    let leftovers = &check(fixture, &["old"])["data"]["results"][0]["leftovers"];
    assert_eq!(*leftovers, json!([{"path": "jobs.h", "line": 1}]));
}

#[test]
fn what_tools_load_or_extend_by_convention_is_left_out() {
    let fixture = "//- db/migrate/1_add.rb
class Add < ActiveRecord::Migration[8.0]
  def change; end
end
//- app/helpers/hats_helper.rb
module HatsHelper
end
//- lib/text.rb
class String
  def to_slug; end
end
class Forgotten
end
Notifier.module_eval do
  def send_notice; end
end
//- .prettierrc.js
module.exports = {
  useTabs: false,
};
//- service
#!/bin/sh
. /etc/rc.subr
rc_start() { true; }
";
    check(fixture, &["Forgotten"]);
}

#[test]
fn a_name_that_may_be_put_together_or_spelled_otherwise_is_left_out() {
    let fixture = "//- index.php
<?php
class Pages {
    public function run($name) { call_user_func([$this, $name . 'Action']); }
    public function showAction() {}
    public function oldPage() {}
    public static function inAnyCase() {}
}
Pages::inanycase();
(new Pages())->run('show');
//- main.c
#define RUN(name) cmd_##name()
static int cmd_list(void) { return 0; }
static int old_list(void) { return 0; }
int main(void) { return RUN(list); }
";
    let answer = check(fixture, &["oldPage", "old_list"]);
    let results = &answer["data"]["results"];
    assert_eq!(results[0]["possible"], true);
    assert_ne!(results[1]["possible"], true);

    let steps = (1..=8).map(|number| format!("function upgrade_{number}() {{}}\n"));
    let steps: String = steps.collect();
    check(
        &format!("//- db.php\n<?php\n{steps}function old() {{}}\n"),
        &["old"],
    );
}
