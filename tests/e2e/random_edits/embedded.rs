//! Families of files whose code stands among other things, and of what frameworks hand on.

use super::project::Family;

pub const EMBEDDED: &[Family] = &[
    Family {
        paths: &[
            "A.vue",
            "components/A.vue",
            "components/B.vue",
            "p/components/B.vue",
            "B.svelte",
            "C.astro",
        ],
        modules: &[
            "./A.vue",
            "./B.svelte",
            "./C.astro",
            "./store",
            "../store",
            "store",
        ],
        imports: &[
            "<script setup>import $T from '$M';</script>",
            "<script setup>import { $f } from '$M';</script>",
            "<script>import { $f as $f } from '$M';</script>",
        ],
        definitions: &[
            "<template><$T @click=\"$m\" v-for=\"x in $f()\">{{ x.$m() }}</$T></template>",
            "<template><$T on:click={$f} /></template>",
            "<script setup>const { $m } = $f(); $m();</script>",
            "<script>export function $f() { return { $m() {} }; }</script>",
            "<script>export default { mixins: [$T], methods: { $m() { this.$m(); } } };</script>",
        ],
        configurations: &[
            "//- store.js\nexport const $f = defineStore('a', { actions: { $m() {} } });",
            "//- store.js\nexport function $f() { const $m = useCallback(() => {}); return { m, n }; }",
            "//- store.js\nexport default createStore({ actions: { $m() { this.dispatch('$m'); } } });",
            "//- store.js\nconst C = createContext(); <C.Provider value={{ $m() {} }} />; export const $f = () => useContext(C);",
            "//- nuxt.config.js\nexport default {};",
            "//- utils/u.js\nexport function $f() {}",
            "//- deno.json\n{\"imports\": {\"store\": \"$M\"}}",
            "//- store.js\nimport C from '$M'; app.component('$T', C); export default lazy(() => import('$M'));",
        ],
    },
    // Markup stands in comments, so that each line suits both kinds of file.
    Family {
        paths: &["a.ts", "b.ts", "p/a.ts", "a.component.html", "b.html"],
        modules: &["a.component.html", "b.html", "../b.html"],
        imports: &["import { $T } from './a';", "import { $T } from './b';"],
        definitions: &[
            "@Component({ selector: 'x-$m', templateUrl: '$M' }) export class $T { $m() {} }",
            "@Component({ template: '<x-$m>{{ held.$m() }}' }) export class $T { held = inject($T); }",
            "@Pipe({ name: '$f' }) export class $T { transform() {} }",
            "/* <x-$m (click)=\"$m()\">{{ 1 | $f }}</x-$m> */",
        ],
        configurations: &["//- b.html\n<p>{{ $m() }}</p>", "//- .gitignore\n$P\n"],
    },
    Family {
        paths: &["a.py", "b.py", "tool"],
        modules: &["a", "b"],
        imports: &["#!/usr/bin/env python3", "from $M import $f"],
        definitions: &["def $f(): $f()", "$f()"],
        configurations: &[
            "//- n.ipynb\n{\"cells\": [{\"cell_type\": \"code\", \"source\": [\"from $M import $f\\n\",\n\"$f()\"]}]}",
            "//- n.ipynb\n{\"cells\": [\n{\"cell_type\": \"code\", \"source\": \"%ls\\ndef $f(): $f()\"}]}",
            "//- tool\n#!/usr/bin/python\nfrom $M import *\n$f()",
            "//- tool\n#!/bin/sh\n$f() { $f; }",
        ],
    },
];
