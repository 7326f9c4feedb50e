//! Functions that hooks, factories, stores and wrappers hand on.

use graph::EdgeKind;

use super::{Project, check, check_calls, check_symbols};
use crate::Linker;

#[test]
fn what_a_hook_returns_is_called_by_those_that_take_it() {
    check_calls(
        "//- cart.ts
export function useCart() {
  const add = useCallback((id: string) => {}, []);
  const find = React.useMemo(() => debounce(() => {}), []);
  function clear() {}
  return { add, clear, find, ...useTax() };
}
const useTax = () => useMemo(() => ({ rate() {} }), []);
export function useFlag() { const on = () => {}; const off = () => {}; return [on, off] as const; }
//- shop.tsx
import { useCart, useFlag } from './cart';
export function Shop() {
  const { add, clear: empty } = useCart();
  const cart = useCart();
  const { find } = cart;
  const [, stop] = useFlag();
  empty(); find(); stop(); cart.rate();
  return <a onClick={() => add('x')} />;
}",
        "cart.ts#useCart calls cart.ts#useTax
        shop.tsx#Shop calls cart.ts#useCart
        shop.tsx#Shop calls cart.ts#useFlag
        shop.tsx#Shop calls cart.ts#useCart.add?
        shop.tsx#Shop calls cart.ts#useCart.clear?
        shop.tsx#Shop calls cart.ts#useCart.find?
        shop.tsx#Shop calls cart.ts#useTax.rate?
        shop.tsx#Shop calls cart.ts#useFlag.off?",
    );
}

#[test]
fn an_object_that_a_factory_returns_has_its_members() {
    check_calls(
        "//- m.js
function makeTimer(fast) { if (fast) return { tick() {} }; return { stop: () => 2 }; }
function run() { const t = makeTimer(); t.tick(); t.stop(); }
const a = { ...b }, b = { ...a };
a.missing();",
        "m.js#run calls m.js#makeTimer
        m.js#run calls m.js#makeTimer.tick?
        m.js#run calls m.js#makeTimer.stop?",
    );
}

#[test]
fn a_bound_method_is_still_that_method() {
    check_calls(
        "//- m.js
class Router { go() {} }
function useRouter() { const router = new Router(); return { go: router.go.bind(router) }; }
function leave() { const { go } = useRouter(); go(); }",
        "m.js#useRouter calls m.js#Router
        m.js#leave calls m.js#useRouter
        m.js#leave calls m.js#Router.go?",
    );
}

#[test]
fn the_actions_of_a_zustand_store_are_found_in_each_way() {
    check_calls(
        "//- store.ts
import { create } from 'zustand';
export const useSession = create()(persist((set, get) => ({
  out: () => { get().reset(); },
  reset() {},
}), { name: 'session' }));
//- ui.ts
import { useSession } from './store';
function direct() { useSession.getState().out(); }
function taken() { const { out } = useSession(); out(); }
function selected() { const leave = useSession((s) => s.out); leave(); }
function shallow() { const { go } = useSession(useShallow((s) => ({ go: s.out }))); go(); }
function other() { const user = useSession((s) => s.user); user.out(); }",
        "store.ts#useSession.out calls store.ts#useSession.reset?
        ui.ts#direct calls store.ts#useSession.out?
        ui.ts#taken calls store.ts#useSession.out?
        ui.ts#taken calls store.ts#useSession
        ui.ts#selected calls store.ts#useSession.out?
        ui.ts#selected calls store.ts#useSession
        ui.ts#shallow calls store.ts#useSession.out?
        ui.ts#shallow calls store.ts#useSession
        ui.ts#other calls store.ts#useSession",
    );
}

#[test]
fn pinia_has_two_styles_and_redux_has_slices() {
    check_calls(
        "//- stores.ts
export const useA = defineStore('a', {
  getters: { size: (state) => 1 },
  actions: { load() { this.clear(); }, clear() {} },
});
export const useB = defineStore('b', () => { function save() {} return { save }; });
const slice = createSlice({ reducers: { added: (state) => {} } });
export const { added } = slice.actions;
//- ui.ts
import { useA, useB, added } from './stores';
function first() { const a = useA(); a.load(); return a.size; }
function second() { const { save } = useB(); save(); }
function third() { dispatch(added()); }",
        "stores.ts#useA.load calls stores.ts#useA.clear
        ui.ts#first calls stores.ts#useA
        ui.ts#first calls stores.ts#useA.load?
        ui.ts#first calls stores.ts#useA.size?
        ui.ts#second calls stores.ts#useB
        ui.ts#second calls stores.ts#useB.save?
        ui.ts#third calls stores.ts#added
        ui.ts#third calls stores.ts#slice.added?",
    );
}

#[test]
fn a_wrapped_or_lazy_component_is_called_through_its_wrapper() {
    check_calls(
        "//- Menu.jsx
function Menu() {}
export default connect((s) => s)(withRouter(Menu));
//- Admin.jsx
export default function Admin() {}
export function Stats() {}
//- App.jsx
import Nav from './Menu';
const A = lazy(() => import('./Admin'));
const B = lazy(() => import('./Admin').then((m) => ({ default: m.Stats })));
const C = dynamic(() => import('./Admin').then((m) => m.Stats));
function One() { return <Nav><A /></Nav>; }
function Two() { return <B />; }
function Three() { return <C />; }
function later() { return import('./Admin').then(({ Stats }) => 1).then(() => import('./Admin').then((m) => m.Stats())); }",
        "App.jsx#One calls Menu.jsx#default
        App.jsx#One calls Menu.jsx#Menu?
        App.jsx#One calls App.jsx#A
        App.jsx#One calls Admin.jsx#Admin?
        App.jsx#Two calls App.jsx#B
        App.jsx#Two calls Admin.jsx#Stats?
        App.jsx#Three calls App.jsx#C
        App.jsx#Three calls Admin.jsx#Stats?
        App.jsx#later calls Admin.jsx#Stats?",
    );
}

#[test]
fn what_is_injected_or_held_in_a_cell_keeps_its_type() {
    check_calls(
        "//- page.ts
class Auth { logIn() {} logOut() {} }
class Page {
  private auth = inject(Auth);
  submit() { this.auth.logIn(); }
}
function leave() { const held = ref<Auth>(); held.value.logOut(); }",
        "page.ts#Page.submit calls page.ts#Auth.logIn?
        page.ts#leave calls page.ts#Auth.logOut?",
    );
}

#[test]
fn a_module_may_be_a_type_argument() {
    let fixture = "//- x.ts
export const a = 1;
//- a.test.ts
vi.mock('y', async (importOriginal) => {
  const one = await importOriginal<typeof import('./x')>();
  const two = await importOriginal<
    typeof import(
      'z'
    )
  >();
  const all: import('y').Item[] = load<import('y').List<A>>();
  return { ...(await vi.importActual<typeof import('y')>('y')) };
});";
    assert!(
        Project::new(fixture)
            .0
            .iter()
            .all(|(_, file)| !file.is_partial)
    );
    check(&[EdgeKind::Imports], fixture, "a.test.ts imports x.ts");
}

#[test]
fn each_name_in_a_chain_of_assignments_is_a_symbol() {
    check_symbols(
        "//- a.js
var req = {};
req.get = req.header = function () {};
exports.a = exports.b = function () {};",
        "1-1 variable a.req | var req = {}
        2-2 method a.req.get | req.get = req.header = function ()
        2-2 method a.req.header | req.header = function ()
        3-3 function a.a | exports.a = exports.b = function ()
        3-3 function a.b | exports.b = function ()",
    );
}

#[test]
fn a_local_that_holds_a_member_of_a_result_calls_it() {
    check_calls(
        "//- m.ts
function useX() { function save() {} return { save }; }
function A() { const s = useX().save; s(); }
function B() { const x = useX(); const s = x.save; s(); }",
        "m.ts#A calls m.ts#useX
        m.ts#A calls m.ts#useX.save?
        m.ts#B calls m.ts#useX
        m.ts#B calls m.ts#useX.save?",
    );
}

#[test]
fn a_vuex_call_that_no_store_answers_is_unresolved() {
    let project = Project::new(
        "//- m.js
function mounted() { this.$store.dispatch('loadUser'); }
function buy({ commit }, db) { commit('cart/add', 1); db.commit('message'); }
const dispatch = createEventDispatcher();
dispatch('close');",
    );
    let table = project.table();
    let (path, file) = &project.0[0];
    let linked = Linker::new(&table).link(path, &file.source.as_ref().unwrap().facts);
    let calls = linked.links.unresolved.iter();
    let mut names: Vec<_> = calls.map(|call| &*call.name).collect();
    names.retain(|name| !matches!(*name, "dispatch" | "commit" | "createEventDispatcher"));
    names.sort_unstable();
    assert_eq!(names, ["add", "loadUser"]);
}
