//! The ways in which JavaScript and TypeScript depend on code without calling it by name.

use graph::EdgeKind::{Calls, Imports, Overrides, References};

use super::sites::{check_broken, check_unresolved, hints};
use super::{check, check_calls, check_hierarchy};
use crate::facts::Hint;

#[test]
fn variables_and_fields_own_their_initialisers() {
    check(
        &[Calls, References],
        "//- a.ts
function start() {}
const TABLE = { s: start, t() {} };
const [x, y] = start();
function go(k) { TABLE[k](); }
class Job { state = start(); }",
        "a.ts#TABLE references a.ts#start
         a.ts#TABLE references a.ts#TABLE.t?
         a.ts#x calls a.ts#start
         a.ts#y calls a.ts#start
         a.ts#go references a.ts#TABLE
         a.ts#Job calls a.ts#start
         a.ts#Job.state references a.ts#start",
    );
}

#[test]
fn wrapped_exports_are_symbols() {
    check_calls(
        "//- one.js
exports.save = wrap(() => save());
function save() {}
//- list.js
function load() {}
module.exports = { get: wrap(() => load()) };
//- main.js
function draw() {}
export default wrap(() => draw());
//- app.js
import view from './main';
function run() { require('./one').save(); require('./list').get(); view(); }",
        "one.js#exports.save calls one.js#save
         list.js#exports.get calls list.js#load
         main.js#default calls main.js#draw
         app.js#run calls one.js#exports.save
         app.js#run calls list.js#exports.get
         app.js#run calls main.js#default",
    );
}

#[test]
fn accessors_are_called() {
    check_calls(
        "//- a.ts
class Box { get side() { return 1; } set side(n) {} }
const lid = { set open(v) {} };
function read(b: Box) { const { side } = b; }
function put(b: Box) { b.side = 2; lid.open = true; }
function grow(b: Box) { b['side'] += 1; }",
        "a.ts#read calls a.ts#Box.side?
         a.ts#put calls a.ts#Box.side~2?
         a.ts#put calls a.ts#lid.open
         a.ts#grow calls a.ts#Box.side?
         a.ts#grow calls a.ts#Box.side~2?",
    );
}

#[test]
fn syntax_calls_well_known_methods() {
    check_calls(
        "//- a.ts
class Bag { *[Symbol.iterator]() {} [Symbol.dispose]() {} toString() {} add() {} }
class Sack extends Bag {}
function sql() {}
function looped(b: Bag) { for (const x of b) {} }
function spread(b: Bag) { return [...b]; }
function closed(b: Bag) { using c = b; }
function shown(b: Bag) { return `${b}` + sql`x`; }
function quoted(b: Bag) { b['add'](); }",
        "a.ts#Sack calls a.ts#Bag
         a.ts#looped calls a.ts#Bag.[Symbol.iterator]?
         a.ts#spread calls a.ts#Bag.[Symbol.iterator]?
         a.ts#closed calls a.ts#Bag.[Symbol.dispose]?
         a.ts#shown calls a.ts#Bag.toString?
         a.ts#shown calls a.ts#sql
         a.ts#quoted calls a.ts#Bag.add?",
    );
}

#[test]
fn a_definition_depends_on_its_decorators() {
    let fixture = "//- a.ts
function route() {}
function logged() {}
@route() export class Api { @logged list() {} @logged size = 1; }";
    check_calls(
        fixture,
        "a.ts calls a.ts#route
         a.ts#Api calls a.ts#route
         a.ts#Api calls a.ts#logged
         a.ts#Api.list calls a.ts#logged
         a.ts#Api.size calls a.ts#logged",
    );
    assert!(hints(fixture).contains(&Hint::Annotation("route".into())));
}

#[test]
fn literals_and_patterns_use_the_fields_of_their_type() {
    check_broken(
        "//- a.tsx
interface User { email: string; }
async function returned(): Promise<User> { return { email: '' }; }
const listed: User[] = [{ email: '' }];
function Card({ email }: User) {}
function passed(email) { Card({ email }); }
const checked = { email: '' } satisfies User;
const element = <Card email='' />;
type Email = User['email'];
const named: Record<string, User> = { ann: { email: '' } };
const unrelated = { email: '' };",
        "email: string;",
        "a.tsx:2 email
         a.tsx:3 email
         a.tsx:4 email
         a.tsx:5 email
         a.tsx:6 email
         a.tsx:7 email
         a.tsx:8 email
         a.tsx:9 email",
    );
}

#[test]
fn a_stored_function_overrides_its_field() {
    check(
        &[Overrides],
        "//- a.ts
interface Hooks { done: () => void; fail(): void }
function log() {}
const hooks: Hooks = { done: log, fail() {} };
class Job {
  step: () => void;
  a() { this.step = this.b; }
  b() { this.step = this.a; }
}",
        "a.ts#log overrides a.ts#Hooks.done?
         a.ts#hooks.fail overrides a.ts#Hooks.fail?
         a.ts#Job.a overrides a.ts#Job.step?
         a.ts#Job.b overrides a.ts#Job.step?",
    );
}

#[test]
fn a_class_implements_the_interfaces_whose_methods_it_has() {
    check(
        &[Overrides],
        "//- a.ts
interface Store { get(): void; put(): void; close?(): void }
//- b.ts
class Disk { get() {} put() {} }
class Half { get() {} }
class Hidden { private get() {} private put() {} }",
        "b.ts#Disk.get overrides a.ts#Store.get?
         b.ts#Disk.put overrides a.ts#Store.put?",
    );
}

#[test]
fn inherited_methods_meet_an_interface() {
    check_hierarchy(
        "//- a.ts
interface Store { get(): void; put(): void }
class Reader { get() {} }
class Disk extends Reader implements Store { put() {} }",
        "a.ts#Disk extends a.ts#Reader
         a.ts#Disk implements a.ts#Store
         a.ts#Disk.put overrides a.ts#Store.put
         a.ts#Reader.get overrides a.ts#Store.get?",
    );
}

#[test]
fn a_mixin_and_its_argument_are_both_bases() {
    check_calls(
        "//- a.js
const Timed = (Base) => class extends Base { constructor() {} stamp() {} };
class Model { save() {} }
class User extends Timed(Model) { constructor() {} run() { this.stamp(); this.save(); } }",
        "a.js#User calls a.js#Timed
         a.js#User.run calls a.js#Timed.<class>.stamp?
         a.js#User.run calls a.js#Model.save?",
    );
}

#[test]
fn each_import_of_a_name_breaks_with_it() {
    let fixture = "//- a.ts
export class Tax {}
export default function rate() {}
//- b.ts
import { Tax } from './a';
export { Tax as Levy } from './a';
type Lazy = import('./a').Tax;
import rate from './a';
//- c.js
const { Tax } = require('./a');
const Levy = require('./a').Tax;";
    check_broken(
        fixture,
        "export class Tax {}",
        "b.ts:1 Tax
         b.ts:2 Tax
         b.ts:3 Tax
         c.js:1 Tax
         c.js:2 Tax",
    );
    check_broken(fixture, "export default function rate() {}", "b.ts:4 rate");
}

#[test]
fn members_of_unknown_values_are_kept() {
    check_unresolved(
        "//- a.js
function f(x, { depth }) { x.size = x.width; x['height']; x({ key: missing }); }",
        "a.js#f depth
         a.js#f size
         a.js#f width
         a.js#f height
         a.js#f missing",
    );
}

#[test]
fn strings_are_hints_unless_they_are_titles_or_specifiers() {
    let found = hints(
        "//- a.js
require('events');
it('title', (x, kind) => { x('save'); x[`on_${kind}`]; });",
    );
    assert!(found.contains(&Hint::Spells("save".into())));
    assert!(found.contains(&Hint::SpellsPrefix("on_".into())));
    assert!(!found.contains(&Hint::Spells("title".into())));
    assert!(!found.contains(&Hint::Spells("events".into())));
}

#[test]
fn passed_and_chained_functions_are_referenced() {
    check(
        &[Calls, References, Imports],
        "//- index.js
var req = module.exports = {};
req.get = req.header = function () {};
defineGetter('ip', function ip() {});
//- plugin.js
module.exports = function plugin() {};
//- test/a.js
var req = require('..');
function a() { req.get(); }
function b() { use(require('../plugin')); }",
        "index.js references index.js#req
         index.js references index.js#req.get?
         index.js references index.js#req.header
         index.js#req.get calls index.js#req.header
         index.js references index.js#ip
         test/a.js imports index.js
         test/a.js imports plugin.js
         test/a.js#a references index.js#req
         test/a.js#a calls index.js#req.get?
         test/a.js#a calls index.js#req.header?
         test/a.js#b references plugin.js#plugin?",
    );
}

#[test]
fn an_assignment_does_not_stand_in_for_a_field_of_a_typescript_class() {
    check_broken(
        "//- a.ts
class Lid {}
class Box { lid: Lid; constructor() { this.lid = new Lid(); } }
function open(b: Box) { return b.lid; }",
        "lid: Lid;",
        "a.ts:2 lid
         a.ts:3 lid",
    );
}
