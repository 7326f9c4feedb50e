//! Functions that are reached with no import of their file: through contexts, Vuex and Nuxt.

use super::check_calls;

#[test]
fn a_context_gives_what_its_providers_are_given() {
    check_calls(
        "//- a.jsx
export const A = createContext(null);
export const B = createContext(null);
export const CartContext = createContext(null);
function logout() {}
function save() {}
function add() {}
function One() { return <A.Provider value={{ logout }} other={{ save }} />; }
function Two() { const value = useMemo(() => ({ save }), []); return <B.Provider value={value} />; }
function Three() { const value = { add }; return <CartContext value={value} />; }
export function useAuth() { const auth = useContext(A); return auth; }
//- n.jsx
import { use } from 'react';
import { useAuth, B, CartContext } from './a';
function Nav() { const { logout, save } = useAuth(); logout(); save(); }
function Form() { const { save } = React.useContext(B); save(); }
function Shop() { use(CartContext).add(); }",
        "a.jsx#Three calls a.jsx#CartContext
        n.jsx#Nav calls a.jsx#useAuth
        n.jsx#Nav calls a.jsx#logout?
        n.jsx#Form calls a.jsx#save?
        n.jsx#Shop calls a.jsx#add?",
    );
}

#[test]
fn a_hook_hands_on_a_function_of_the_provider() {
    check_calls(
        "//- a.tsx
import { createContext, useContext } from 'react';
const C = createContext(null);
export function P() { const logout = () => {}; return <C.Provider value={{ logout }} />; }
export const useAuth = () => useContext(C);
//- n.tsx
import { useAuth } from './a';
export function Nav() { const { logout } = useAuth(); logout(); }",
        "n.tsx#Nav calls a.tsx#useAuth
        n.tsx#Nav calls a.tsx#P.logout?",
    );
}

#[test]
fn a_string_reaches_the_action_or_mutation_of_its_module() {
    check_calls(
        "//- store/index.js
export default createStore({
  actions: { loadUser: () => {} },
  modules: { wish: { mutations: { add() {} } } },
});
//- store/cart.js
const mutations = { add() {} };
export const actions = { buy({ commit }) { commit('add'); } };
//- store/shop/actions.js
export function open() {}
//- store/shop/mutations.js
export default { close() {} };
//- P.vue
<script>export default { mounted() { this.$store.dispatch('loadUser'); } }</script>
//- m.js
function b() { store.commit('cart/add'); }
function c() { store.commit('wish/add'); }
function d() { store.dispatch('shop/open'); store.commit('shop/close'); }
function e() { store.dispatch('add'); db.commit('add'); }",
        "P.vue#P.mounted calls store/index.js#loadUser?
        m.js#b calls store/cart.js#mutations.add?
        m.js#c calls store/index.js#add?
        m.js#d calls store/shop/actions.js#open?
        m.js#d calls store/shop/mutations.js#close?
        store/cart.js#actions.buy calls store/cart.js#mutations.add?",
    );
}

#[test]
fn nuxt_imports_composables_and_utils_into_its_own_components() {
    check_calls(
        "//- web/nuxt.config.ts
export default {};
//- web/composables/useFoo.ts
export const useFoo = () => 1;
export function hidden() {}
//- web/app/utils/to-price.ts
export default function price() {}
//- web/server/utils/db.ts
export function query() {}
//- web/pages/home.vue
<script setup>
import { hidden } from 'elsewhere';
useFoo(); query(); hidden();
</script>
<template>{{ toPrice() }}</template>
//- other/utils/a.ts
export function useFoo() {}
//- other/Page.vue
<script setup>useFoo();</script>",
        "web/pages/home.vue#Home calls web/composables/useFoo.ts#useFoo?
        web/pages/home.vue#Home calls web/app/utils/to-price.ts#price?",
    );
}

#[test]
fn the_longest_name_in_denos_import_map_counts() {
    check_calls(
        r#"//- deno.jsonc
{"imports": {"@/": "./src/", "@/lib/": "./lib/", "one": "./one.ts", "far": "npm:far@1"}}
//- src/m.ts
export function g() {}
//- src/lib/n.ts
export function h() {}
//- lib/n.ts
export function h() {}
//- one.ts
export function i() {}
//- far/package.json
{"name": "far"}
//- far/index.ts
export function j() {}
//- src/x/a.ts
import { g } from '@/m.ts';
import { h } from '@/lib/n.ts';
import { i } from 'one';
import { j } from 'far';
function go() { g(); h(); i(); j(); }"#,
        "src/x/a.ts#go calls src/m.ts#g
        src/x/a.ts#go calls lib/n.ts#h
        src/x/a.ts#go calls one.ts#i",
    );
}
