use graph::EdgeKind;

use super::{check, check_calls, check_hierarchy, check_symbols};

#[test]
fn symbols_have_signatures_and_docs() {
    check_symbols(
        "//- src/cart/index.ts
/**
 * Adds.
 */
export function add(a: number): number;
export function add(a: any) { return a; }
/** Doubles. */
export const twice = (a: number) => a * 2;
export class Cart<T> extends Base {
  size = 0;
  /** Empties. */
  @logged
  static async clear(): Promise<void> {}
  onClick = () => {};
}
interface Sized { size(): number }
const api = { get() {} };",
        "4-5 function cart.add | export function add(a: any) | Adds.
         7-7 function cart.twice | export const twice = (a: number) => | Doubles.
         8-14 class cart.Cart | export class Cart<T> extends Base
         9-9 field cart.Cart.size | size = 0
         12-12 method cart.Cart.clear | static async clear(): Promise<void> | Empties.
         13-13 method cart.Cart.onClick | onClick = () =>
         15-15 interface cart.Sized | interface Sized
         15-15 method cart.Sized.size | size(): number
         16-16 constant cart.api | const api = { get() {} }
         16-16 method cart.api.get | get()",
    );
}

#[test]
fn paths_are_inherited_through_extends_and_lead_through_barrels() {
    check_calls(
        r#"//- config/base.json
{ "compilerOptions": { "baseUrl": "..", "paths": { "@lib/*": ["lib/*"], }, } } // comment
//- app/tsconfig.json
{ "extends": "../config/base" }
//- lib/math/sum.ts
export function sum() {}
export default function mean() {}
//- lib/math/index.ts
export * from './sum.js';
export { default as mean, sum as plus } from './sum';
export * as all from './sum';
//- app/main.tsx
import { sum, mean, plus, all } from '@lib/math';
import * as math from '@lib/math/sum.js';
import average from '../lib/math/sum';
const a = () => sum(), b = () => mean(), c = () => plus();
const d = () => all.sum(), e = () => math.sum(), f = () => average();"#,
        "app/main.tsx#a calls lib/math/sum.ts#sum
         app/main.tsx#b calls lib/math/sum.ts#mean
         app/main.tsx#c calls lib/math/sum.ts#sum
         app/main.tsx#d calls lib/math/sum.ts#sum
         app/main.tsx#e calls lib/math/sum.ts#sum
         app/main.tsx#f calls lib/math/sum.ts#mean",
    );
}

#[test]
fn workspace_packages_resolve_to_their_sources() {
    check(
        &[EdgeKind::Imports],
        r##"//- packages/ui/package.json
{ "name": "@shop/ui", "exports": { ".": { "import": "./dist/index.js" }, "./parts/*": "./dist/parts/*.js" },
  "imports": { "#theme": "./src/theme.ts" } }
//- packages/ui/src/index.ts
import '#theme';
//- packages/ui/src/theme.ts
//- packages/ui/src/parts/button.tsx
//- app/main.ts
import '@shop/ui';
import '@shop/ui/parts/button';
import 'react';"##,
        "packages/ui/src/index.ts imports packages/ui/src/theme.ts
         app/main.ts imports packages/ui/src/index.ts
         app/main.ts imports packages/ui/src/parts/button.tsx",
    );
}

#[test]
fn require_resolves_each_way_of_exporting() {
    check_calls(
        "//- listed.js
function one() {}
module.exports = { one, two() { this.one(); } };
//- single.js
module.exports = function run() {};
module.exports.extra = () => {};
//- named.cjs
exports.three = function () {};
exports.four = function () { exports.three(); };
//- app.js
const { one, two: deux } = require('./listed');
const run = require('./single');
function a() { one(); deux(); }
function b() { run(); run.extra(); }
function c() { require('./named.cjs').three(); }
async function d() { const { four } = await import('./named.cjs'); four(); }",
        "listed.js#two calls listed.js#one
         named.cjs#four calls named.cjs#three
         app.js#a calls listed.js#one
         app.js#a calls listed.js#two
         app.js#b calls single.js#run
         app.js#b calls single.js#extra
         app.js#c calls named.cjs#three
         app.js#d calls named.cjs#four",
    );
}

#[test]
fn the_file_calls_what_an_anonymous_callback_at_top_level_calls() {
    check_calls(
        "//- sum.test.jsx
function sum() {}
function Badge() {}
test('x', () => sum(1));
const Page = memo(() => <div><Badge /><sum /></div>);",
        "sum.test.jsx calls sum.test.jsx#sum
         sum.test.jsx#Page calls sum.test.jsx#Badge",
    );
}

#[test]
fn parameters_and_locals_hide_functions() {
    check_calls(
        "//- a.ts
function go() {}
function parameter(go: () => void) { go(); }
function destructured({ go }, [other]) { go(); }
function hoisted() { go(); if (x) { var go = 1; } }
function block() { { const go = other; } go(); }
function looped() { for (const go of all) go(); }
function caught() { try {} catch (go) { go(); } }
function method(xs) { xs.go(); }",
        "a.ts#block calls a.ts#go",
    );
}

#[test]
fn this_and_super_follow_inheritance() {
    let fixture = "//- base.ts
export interface Saver { save(): void }
export class Base { save() {} static make() {} }
//- app.ts
import { Base, type Saver } from './base';
class Child extends Base implements Saver {
  constructor(private other: Saver) { super(); }
  save() { super.save(); }
  arrow() { run(() => this.save()); }
  plain() { run(function () { this.save(); }); }
  field() { this.other.save(); }
  static build() { this.make(); return new Child(); }
}";
    check_calls(
        fixture,
        "app.ts#Child.constructor calls base.ts#Base
         app.ts#Child.save calls base.ts#Base.save
         app.ts#Child.arrow calls app.ts#Child.save
         app.ts#Child.field calls base.ts#Saver.save?
         app.ts#Child.build calls base.ts#Base.make
         app.ts#Child.build calls app.ts#Child",
    );
    check_hierarchy(
        fixture,
        "app.ts#Child extends base.ts#Base
         app.ts#Child implements base.ts#Saver
         app.ts#Child.save overrides base.ts#Base.save
         app.ts#Child.save overrides base.ts#Saver.save
         base.ts#Base.save overrides base.ts#Saver.save?",
    );
}

#[test]
fn prototypes_and_namespaces_have_members() {
    check_calls(
        "//- old.js
function Queue() { this.push(); }
Queue.prototype.push = function () {};
function use() { new Queue().push(); }
//- space.ts
namespace Shapes { export function area() {} }
Shapes.area();",
        "old.js#Queue calls old.js#Queue.push
         old.js#use calls old.js#Queue
         old.js#use calls old.js#Queue.push?
         space.ts calls space.ts#Shapes.area",
    );
}

#[test]
fn a_type_and_a_value_of_one_name_are_kept_apart() {
    check(
        &[EdgeKind::References],
        "//- a.ts
export interface Id {}
export const Id = 1;
//- b.ts
import { Id } from './a';
function typed(id: Array<Id>) {}
function valued() { return Id; }
function generic<Id>(id: Id) {}",
        "b.ts#typed references a.ts#Id
         b.ts#valued references a.ts#Id~2",
    );
}

#[test]
fn functions_assigned_to_objects_are_their_methods() {
    check_calls(
        "//- app.js
var app = module.exports = {};
app.set = function () {};
app.init = function () { this.set(); };
function Old() { this.own = () => {}; }
Old.prototype = { a: function () { this.b(); }, b() { this.own(); } };
//- button.jsx
function Button() {}
export default React.memo(Button);
//- main.jsx
import Button from './button';
require('./app').init(<Button />);",
        "app.js#app.init calls app.js#app.set
         app.js#Old.a calls app.js#Old.b
         app.js#Old.b calls app.js#Old.own?
         main.jsx calls app.js#app.init?
         main.jsx calls button.jsx#default
         main.jsx calls button.jsx#Button?",
    );
}
