//! Files that a bundler takes in besides those that an import names.

use super::{check_calls, check_imports};

const PLATFORM_FILES: &str = "//- m.ios.ts
export function g() {}
//- m.android.ts
export function g() {}
//- n.ts
export function h() {}
//- n.web.ts
export function h() {}
//- ui/index.native.ts
export function k() {}
//- a.ts
import { g } from './m';
import { h } from './n';
import { k } from './ui';
g(); h(); k();
//- b.ts
import { g } from './m.ios';
g();
//- c.android.ts
import { g } from './m';
import { h } from './n';
g(); h();";

#[test]
fn an_import_takes_the_file_of_each_platform() {
    check_imports(
        PLATFORM_FILES,
        "a.ts imports m.ios.ts?
        a.ts imports m.android.ts?
        a.ts imports n.ts
        a.ts imports n.web.ts?
        a.ts imports ui/index.native.ts?
        b.ts imports m.ios.ts
        c.android.ts imports m.android.ts?
        c.android.ts imports n.ts",
    );
}

#[test]
fn a_call_reaches_the_function_of_each_platform() {
    check_calls(
        PLATFORM_FILES,
        "a.ts calls m.ios.ts#g?
        a.ts calls m.android.ts#g?
        a.ts calls n.ts#h?
        a.ts calls n.web.ts#h?
        a.ts calls ui/index.native.ts#k?
        b.ts calls m.ios.ts#g
        c.android.ts calls m.android.ts#g?
        c.android.ts calls n.ts#h",
    );
}

#[test]
fn a_worker_imports_its_script() {
    check_imports(
        "//- w.ts
//- a.ts
new Worker(new URL('./w.ts', import.meta.url), { type: 'module' });
//- b.js
new SharedWorker(new URL('w.js', import.meta.url));
//- c.ts
const url = new URL('./w.ts', import.meta.url);
//- d.ts
new Worker(new URL('./w.ts', location.href));
new URL('./w', import.meta.url);",
        "a.ts imports w.ts
        b.js imports w.ts
        c.ts imports w.ts?",
    );
}

#[test]
fn a_glob_imports_the_files_that_fit() {
    check_imports(
        r#"//- app/package.json
{}
//- app/tsconfig.json
{"compilerOptions": {"paths": {"@/*": ["./p/*"]}}}
//- app/p/A.vue
<template><p/></template>
//- app/p/b.ts
//- app/p/deep/C.vue
<template><p/></template>
//- app/flat.js
import.meta.glob('./p/*.vue');
//- app/list.ts
import.meta.glob<Page>(['./p/**/*.{vue,ts}', '!**/A.vue'], { eager: true });
//- app/s/rooted.ts
import.meta.glob('/p/*.ts');
//- app/aliased.ts
import.meta.glob('@/deep/*');
//- app/p/deep/wide.js
import.meta.glob('./[A-Z]*.vue');"#,
        "app/flat.js imports app/p/A.vue?
        app/list.ts imports app/p/b.ts?
        app/list.ts imports app/p/deep/C.vue?
        app/s/rooted.ts imports app/p/b.ts?
        app/aliased.ts imports app/p/deep/C.vue?
        app/aliased.ts imports app/p/deep/wide.js?
        app/p/deep/wide.js imports app/p/deep/C.vue?",
    );
}

#[test]
fn the_folders_around_a_glob_are_no_part_of_its_syntax() {
    check_imports(
        "//- (shop)/[id]/page.ts
import.meta.glob('./parts/*.ts');
//- (shop)/[id]/parts/a.ts
//- (shop)/other.ts
export {};",
        "(shop)/[id]/page.ts imports (shop)/[id]/parts/a.ts?",
    );
}

#[test]
fn a_context_imports_the_files_of_its_folder() {
    check_imports(
        r"//- p/a.js
//- p/a.spec.js
//- p/deep/b.ts
//- all.js
require.context('./p');
//- flat.js
require.context('./p/', false, /\.(js|ts)$/);
//- specs.js
require.context('.', true, /\.spec\.js$/);",
        "all.js imports p/a.js?
        all.js imports p/a.spec.js?
        all.js imports p/deep/b.ts?
        flat.js imports p/a.js?
        flat.js imports p/a.spec.js?
        specs.js imports p/a.spec.js?",
    );
}
