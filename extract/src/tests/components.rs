//! Vue, Svelte, Astro and Angular.

use graph::EdgeKind;

use super::{Project, check, check_calls, check_symbols};
use crate::{Extractor, key_of_unparsed};

const MONEY: &str = "//- money.ts
export function cents(n: number) { return n; }
export class Row { total() {} }
export function rows(): Row[] { return []; }
";

fn is_unparsed(path: &str, text: &str, name: &str) -> bool {
    let file = Extractor::default().extract(path, text).unwrap();
    let mut keys = file.declarations.iter().map(|(key, _)| *key);
    file.is_partial && keys.any(|key| key == key_of_unparsed(name))
}

#[track_caller]
fn check_whole(fixture: &str, expected: &str) {
    for (path, file) in Project::new(fixture).0 {
        assert!(!file.is_partial, "{path} is read in part");
    }
    check_calls(fixture, expected);
}

#[test]
fn a_component_is_a_function_that_spans_its_file() {
    check_symbols(
        "//- my-price.vue
<template>
  <b>{{ label() }}</b>
</template>
<script setup lang=\"ts\">
const { a, b } = usePair();
const size = ref(1);
/** The text. */
function label() {
}
</script>
<style>b { color: red }</style>
",
        "1-11 function my-price.MyPrice | <MyPrice>
        6-6 constant my-price.MyPrice.size | const size = ref(1)
        8-9 function my-price.MyPrice.label | function label() | The text.",
    );
}

#[test]
fn a_vue_template_sees_its_setup_script() {
    check_whole(
        &format!(
            "{MONEY}//- ui/Button.vue
<template><button><slot /></button></template>
//- ui/price-tag.vue
<template><price-tag v-if=\"false\" /></template>
//- Shop.vue
<template>
  <!-- {{{{ hidden() }}}} -->
  <li :key=\"row.total()\" v-for=\"(row, hidden) in rows()\">{{{{ hidden() }}}}<br></li>
  <price-tag @paid=\"pay\" #default=\"{{ shadowed }}\">{{{{ shadowed() }}}}</price-tag>
  <button @click.stop=\"a &amp;&amp; clear(); count++\" :title=\"`${{cents(1)}}`\" />
  <p v-pre>{{{{ hidden() }}}}</p>
</template>
<script setup lang=\"ts\">
import {{ cents, rows }} from './money';
import Button from './ui/Button.vue';
import PriceTag from './ui/price-tag.vue';
const sum = computed(() => cents(<number>2));
function pay() {{}}
function clear() {{}}
function hidden() {{}}
function shadowed() {{}}
</script>"
        ),
        "Shop.vue#Shop calls money.ts#rows
        Shop.vue#Shop calls money.ts#Row.total?
        Shop.vue#Shop calls money.ts#cents
        Shop.vue#Shop calls ui/price-tag.vue#PriceTag
        Shop.vue#Shop calls Shop.vue#Shop.pay
        Shop.vue#Shop calls Shop.vue#Shop.clear
        Shop.vue#Shop.sum calls money.ts#cents
        ui/price-tag.vue#PriceTag calls ui/price-tag.vue#PriceTag",
    );
}

#[test]
fn the_options_of_a_vue_component_are_members_of_this() {
    check_whole(
        &format!(
            "{MONEY}//- Tag.vue
<template><i /></template>
//- shared.js
export default {{ methods: {{ track() {{}} }} }};
//- Cart.vue
<template><late-tag @click=\"save\">{{{{ sum }}}} {{{{ cents() }}}} {{{{ row.total() }}}}</late-tag></template>
<script>
import {{ cents, Row }} from './money';
import shared from './shared';
export default defineComponent({{
  components: {{ LateTag: () => import('./Tag.vue') }},
  mixins: [shared],
  data() {{ return {{ row: new Row() }}; }},
  computed: {{ sum() {{ return cents(1); }} }},
  watch: {{ row: {{ handler() {{ this.reset(); }} }} }},
  methods: {{ save() {{ this.track(); }}, reset: function () {{}} }},
  mounted() {{ this.save(); }},
}});
</script>"
        ),
        "Cart.vue#Cart calls Tag.vue#Tag?
        Cart.vue#Cart calls Cart.vue#Cart.save
        Cart.vue#Cart calls Cart.vue#Cart.sum
        Cart.vue#Cart calls Cart.vue#Cart.reset
        Cart.vue#Cart calls money.ts#Row.total?
        Cart.vue#Cart.data calls money.ts#Row
        Cart.vue#Cart.sum calls money.ts#cents
        Cart.vue#Cart.save calls shared.js#track?
        Cart.vue#Cart.mounted calls Cart.vue#Cart.save",
    );
}

#[test]
fn a_vue_component_that_is_not_imported_is_found_by_its_registered_name() {
    check_whole(
        "//- components/base/Icon.vue
<template><i /></template>
//- components/Dialog.vue
<template><i /></template>
//- Spin.vue
<template><i /></template>
//- main.js
import Spin from './Spin.vue';
app.component('wait-sign', Spin);
//- Home.vue
<script setup>import { Dialog } from 'some-kit';</script>
<template><BaseIcon /><WaitSign /><Dialog /></template>",
        "Home.vue#Home calls components/base/Icon.vue#Icon?
        Home.vue#Home calls Spin.vue#Spin?",
    );
}

#[test]
fn svelte_has_blocks_directives_and_snippets() {
    check_whole(
        &format!(
            "{MONEY}//- Card.svelte
<slot />
//- routes/+page.svelte
<script module>export function preload() {{}}</script>
<script lang=\"ts\">
  import Card from '../Card.svelte';
  import {{ cents, rows }} from '../money';
  let {{ user }} = $props();
  function pay() {{}}
  function tip(node) {{}}
  function hidden() {{}}
</script>
{{#each rows() as row, i (row.id)}}
  {{@const sum = row.total()}}
  <Card on:click={{pay}} use:tip title=\"it's {{i > 1 ? \"}}\" : ''}}\" {{...user}} let:hidden>{{hidden()}}</Card>
{{:else}}
  {{#await preload() then hidden}}{{hidden()}}{{/await}}
{{/each}}
{{#if a < b}}{{@render line(1)}}{{:else if b}}don't{{/if}}
{{#snippet line(n)}}<b>{{cents(n)}}</b>{{/snippet}}
<style>b {{ color: red }}</style>"
        ),
        "routes/+page.svelte#Page calls money.ts#rows
        routes/+page.svelte#Page calls money.ts#Row.total?
        routes/+page.svelte#Page calls Card.svelte#Card
        routes/+page.svelte#Page calls routes/+page.svelte#Page.pay
        routes/+page.svelte#Page calls routes/+page.svelte#Page.tip
        routes/+page.svelte#Page calls routes/+page.svelte#preload
        routes/+page.svelte#Page calls routes/+page.svelte#Page.line
        routes/+page.svelte#Page.line calls money.ts#cents",
    );
}

#[test]
fn a_request_in_a_component_leads_to_its_route() {
    check_calls(
        "//- server.js
import express from 'express';
const app = express();
app.post('/api/pay', () => {});
//- Pay.vue
<template><a @click=\"fetch('/api/pay', { method: 'POST' })\" /></template>",
        "Pay.vue#Pay calls server.js#POST /api/pay?",
    );
}

#[test]
fn a_dollar_reads_a_store_of_svelte() {
    check(
        &[EdgeKind::References],
        "//- stores.js
export const count = 1, state = 2;
//- A.svelte
<script>import { count, state } from './stores'; let b = $state(0);</script>{$count}",
        "A.svelte#A references stores.js#count",
    );
}

#[test]
fn an_expression_of_astro_may_hold_markup() {
    check_whole(
        &format!(
            "{MONEY}//- Card.astro
<slot />
//- List.astro
---
import Card from './Card.astro';
import {{ rows }} from './money';
const all = rows();
---
<ul>{{all.map((row) => (
  <li>it's<br></li>
  <Card client:load {{row}} sum={{row.total()}}>{{row.a < 1 && <b>low</b>}}</Card>
))}}{{/* none */}}</ul>
<script>import {{ cents }} from './money'; cents(1);</script>
<script type=\"application/json\">{{ \"a\": }}</script>"
        ),
        "List.astro#List calls money.ts#rows
        List.astro#List calls money.ts#cents
        List.astro#List calls money.ts#Row.total?
        List.astro#List calls Card.astro#Card",
    );
}

#[test]
fn an_angular_template_names_the_members_of_its_component() {
    check_whole(
        &format!(
            "{MONEY}//- parts.ts
function close() {{}}
@Component({{ selector: 'x-card, [xCard]', template: `<a (click)=\"close()\">x</a>` }})
export class Card {{ close() {{}} }}
@Directive({{ selector: 'a[xTip]', host: {{ '(focus)': 'show()' }} }})
export class Tip {{ show() {{}} }}
@Pipe({{ name: 'euros' }})
export class Euros {{ transform() {{}} }}
//- page.ts
import {{ Row }} from './money';
@Component({{ templateUrl: 'page.html' }})
export class Page {{
  rows: Row[];
  user() {{}}
  delete() {{}}
  byId() {{}}
  row() {{}}
  digits() {{}}
}}
//- page.html
@if (user(); as user) {{ {{{{ user.name | euros: (a ? digits() : 1) : 'x' }}}} }} @else {{ a@b.c }}
<x-card *ngFor=\"let row of rows; trackBy: byId; let i = index\" #card (done)=\"delete($event); row.total()\" />
@for (row of rows; track row.id; let i = $index, j = $odd) {{ <a xTip title=\"{{{{ row() }}}}\"></a> }}
@defer (on viewport; when (a | async)?.b) {{ @let c = {{ d: a | async }}; }}"
        ),
        "parts.ts#Card calls parts.ts#Card.close
        parts.ts#Tip calls parts.ts#Tip.show
        page.ts#Page calls page.html#template
        page.html#template calls page.ts#Page.user
        page.html#template calls page.ts#Page.digits
        page.html#template calls page.ts#Page.delete
        page.html#template calls page.ts#Page.byId
        page.html#template calls money.ts#Row.total?
        page.html#template calls parts.ts#Euros.transform?
        page.html#template calls parts.ts#Card?
        page.html#template calls parts.ts#Tip?",
    );
}

#[test]
fn other_html_is_no_template_of_angular() {
    for text in [
        "<p>{{ tax(1) }}</p>",
        "{% if a %}<a [b]=\"c\">{% endif %}",
        "<html><app-root></app-root></html>",
        "<script>a[b]=\"c\"</script>",
    ] {
        assert!(Extractor::default().extract("a.html", text).is_none());
    }
}

#[test]
fn the_names_in_markup_that_cannot_be_parsed_give_a_gap() {
    for (path, text) in [
        ("a.vue", "<template lang=\"pug\">p {{ tax(1) }}</template>"),
        ("a.vue", "<template><p :a=\"tax(1\" /></template>"),
        ("a.vue", "<template><p>{{ tax(1) </p></template>"),
        ("a.vue", "<template><p v-for=\"tax\" /></template>"),
        ("a.vue", "<script lang=\"coffee\">tax 1</script>"),
        ("a.svelte", "<p>{tax(1</p>"),
        ("a.svelte", "<p>{tax tax tax}</p>"),
        (
            "a.svelte",
            "<svelte:head><script>tax()</script></svelte:head>",
        ),
        ("a.astro", "<p a={tax>"),
        ("a.component.html", "<p (click)=\"tax()>"),
        ("a.ts", "@Component({ template: '{{ tax( }}' }) class A {}"),
    ] {
        assert!(is_unparsed(path, text, "tax"), "{text}");
    }
}

#[test]
fn broken_markup_hides_neither_the_script_nor_other_markup() {
    check_calls(
        "//- A.vue
<template><p :a=\"f((\" @click=\"g\"><b>{{ x
<script setup>
function g() { h(); }
function h() {}
</script>",
        "A.vue#A calls A.vue#A.g
        A.vue#A.g calls A.vue#A.h",
    );
}

#[test]
fn no_part_of_a_component_causes_a_panic() {
    let text = "---\né\n---<script setup>é(`${é}`)</script><template><É é=\"{é}\" *é=\"let é of é | é:é; é as é\" \
        v-for=\"(é) in é\" :[é]='é' {é}>{{é}}{#each é as é (é)}{é && <é/>}{/each}@if (é) {}</É></template>";
    let mut extractor = Extractor::default();
    for (at, _) in text.char_indices() {
        for path in ["a.vue", "a.svelte", "a.astro", "a.component.html"] {
            for part in [&text[..at], &text[at..]] {
                let source = extractor.extract(path, part).unwrap().source.unwrap();
                let last_line = part.lines().count().max(1) as u32;
                let mut symbols = source.symbols.iter();
                assert!(symbols.all(|symbol| symbol.end_line <= last_line), "{part}");
            }
        }
    }
}
