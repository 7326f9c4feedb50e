//! Where specifiers lead, by tsconfigs, packages, workspaces and the aliases of bundlers.

use super::{Project, check_imports};
use crate::Cap;

#[test]
fn a_file_takes_the_paths_of_the_project_that_includes_it() {
    check_imports(
        r#"//- tsconfig.json
{ "files": [], "references": [{ "path": "./tsconfig.web.json" }, { "path": "./tsconfig.node.json" }] }
//- tsconfig.web.json
{ "include": ["web/**/*"], "exclude": ["**/*.node.ts"], "compilerOptions": { "paths": { "@/*": ["./web/*"] } } }
//- tsconfig.node.json
{ "include": ["srv"], "files": ["web/b.node.ts"], "compilerOptions": { "paths": { "@/*": ["./srv/*"] } } }
//- srv/m.ts
//- web/m.ts
//- srv/a.ts
import '@/m';
//- web/a.ts
import '@/m';
//- web/b.node.ts
import '@/m';
//- neither/a.ts
import '@/m';
"#,
        "srv/a.ts imports srv/m.ts
        web/a.ts imports web/m.ts
        web/b.node.ts imports srv/m.ts",
    );
}

#[test]
fn an_excluded_test_takes_the_nearest_config_before_one_above() {
    check_imports(
        r#"//- tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }
//- src/m.ts
//- app/tsconfig.json
{ "include": ["src"], "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }
//- app/src/m.ts
//- app/test/a.ts
import '@/m';"#,
        "app/test/a.ts imports app/src/m.ts",
    );
}

#[test]
fn root_dirs_count_as_one_folder() {
    check_imports(
        r#"//- tsconfig.json
{ "compilerOptions": { "rootDirs": ["src", "gen"] } }
//- gen/deep/m.ts
//- gen/n.ts
//- src/n.ts
//- src/deep/a.ts
import './m'; import '../n';"#,
        "src/deep/a.ts imports gen/deep/m.ts
        src/deep/a.ts imports src/n.ts",
    );
}

#[test]
fn the_last_base_counts_and_may_be_a_packages_export() {
    check_imports(
        r#"//- cfg/package.json
{ "name": "@r/cfg", "exports": { "./base": "./configs/base.json" } }
//- cfg/configs/base.json
{ "compilerOptions": { "paths": { "@/*": ["${configDir}/src/*"] } } }
//- first.json
{ "compilerOptions": { "paths": { "@/*": ["./*"] } } }
//- app/tsconfig.json
{ "extends": ["../first", "@r/cfg/base", "./.generated/tsconfig.json"] }
//- m.ts
//- app/src/m.ts
//- app/src/a.ts
import '@/m';"#,
        "app/src/a.ts imports app/src/m.ts",
    );
}

#[test]
fn a_built_file_stands_for_the_source_that_its_config_names() {
    check_imports(
        r#"//- p/package.json
{ "name": "p", "exports": { "types": "./out/index.d.ts" } }
//- p/tsconfig.json
{ "compilerOptions": { "rootDir": "source", "outDir": "out" } }
//- p/source/index.ts
//- q/package.json
{ "name": "q", "main": "dist/index.js" }
//- q/tsconfig.json
{ "include": ["index.ts", "src/**/*.ts"], "compilerOptions": { "outDir": "dist" } }
//- q/index.ts
//- q/src/index.ts
//- r/package.json
{ "name": "r", "main": "dist/index.js" }
//- r/tsconfig.json
{ "include": ["src"], "compilerOptions": { "outDir": "dist" } }
//- r/index.ts
//- r/src/index.ts
//- a.ts
import 'p'; import 'q'; import 'r';"#,
        "a.ts imports p/source/index.ts
        a.ts imports q/index.ts
        a.ts imports r/src/index.ts",
    );
}

#[test]
fn conditions_go_by_how_a_package_is_loaded() {
    check_imports(
        r##"//- p/package.json
{ "name": "p", "imports": { "#dep": { "node": "./esm.mjs", "default": "./web.js" } },
  "exports": { ".": { "browser": "./web.js", "import": "./esm.mjs", "require": "./cjs.cjs" },
    "./*": "./*.js", "./secret": null } }
//- p/esm.mjs
//- p/cjs.cjs
//- p/secret.js
//- p/web.js
import '#dep';
//- required.js
const p = require('p'); require('p/secret');
//- dynamic.cjs
import('p');
//- static.js
import 'p';
//- compiled.cts
import 'p';
//- next/tsconfig.json
{ "compilerOptions": { "module": "NodeNext" } }
//- next/a.ts
import 'p';
//- web/tsconfig.json
{ "compilerOptions": { "customConditions": ["browser"] } }
//- web/a.ts
import 'p';"##,
        "p/web.js imports p/esm.mjs
        required.js imports p/cjs.cjs
        dynamic.cjs imports p/esm.mjs
        static.js imports p/esm.mjs
        compiled.cts imports p/cjs.cjs
        next/a.ts imports p/cjs.cjs
        web/a.ts imports p/web.js",
    );
}

#[test]
fn no_namesake_captures_a_package_from_the_registry_or_from_node() {
    check_imports(
        r#"//- package.json
{ "workspaces": ["libs/*", "!libs/out"],
  "dependencies": { "old": "^1", "fits": "^2.0.0", "other": "npm:lodash@4", "sample": "*" } }
//- libs/old/package.json
{ "name": "old", "version": "2.0.0" }
//- libs/old/index.js
//- libs/fits/package.json
{ "name": "fits", "version": "2.1.0" }
//- libs/fits/index.js
//- libs/other/package.json
{ "name": "other" }
//- libs/other/index.js
//- libs/out/package.json
{ "name": "out" }
//- libs/out/index.js
//- libs/events/package.json
{ "name": "events" }
//- libs/events/index.js
//- examples/sample/package.json
{ "name": "sample" }
//- examples/sample/index.js
//- a.js
import 'old'; import 'fits'; import 'other'; import 'out'; import 'events'; import 'sample';"#,
        "a.js imports libs/fits/index.js",
    );
}

#[test]
fn pnpm_links_by_protocol_and_by_range_only_when_told_to() {
    let fixture = r#"//- app/package.json
{ "dependencies": { "core": "workspace:@r/core@*", "near": "link:../x/y", "ranged": "^1.0.0" } }
//- app/a.ts
import 'core'; import 'near/util'; import 'ranged';
//- p/package.json
{ "name": "@r/core" }
//- p/index.ts
//- x/y/util.ts
//- q/package.json
{ "name": "ranged", "version": "1.0.0" }
//- q/index.ts
//- pnpm-workspace.yaml
packages:
  - '*' # all of them
"#;
    let linked = "app/a.ts imports p/index.ts\napp/a.ts imports x/y/util.ts";
    check_imports(fixture, linked);
    for setting in [
        "linkWorkspacePackages: true",
        "overrides:\n  ranged: 'workspace:*'",
        "//- .npmrc\nlink-workspace-packages = true",
    ] {
        let with_range = format!("{linked}\napp/a.ts imports q/index.ts");
        check_imports(&format!("{fixture}{setting}"), &with_range);
    }
}

#[test]
fn pnpm_may_link_what_npm_would_fetch_under_an_alias() {
    check_imports(
        r#"//- pnpm-workspace.yaml
packages: [p]
linkWorkspacePackages: true
//- package.json
{ "dependencies": { "now": "npm:@r/p", "before": "npm:@r/p@1" } }
//- p/package.json
{ "name": "@r/p", "version": "2.0.0" }
//- p/index.ts
//- a.ts
import 'now';
//- b.ts
import 'before';"#,
        "a.ts imports p/index.ts",
    );
}

#[test]
fn exports_overrule_main_also_where_they_name_a_bundle() {
    check_imports(
        r#"//- p/package.json
{ "name": "p", "main": "legacy.js", "exports": "./dist/p.bundle.js" }
//- p/legacy.js
//- p/src/index.ts
//- styles/package.json
{ "name": "styles", "exports": "./index.css" }
//- styles/src/index.ts
//- a.ts
import 'p'; import 'styles';"#,
        "a.ts imports p/src/index.ts",
    );
}

#[test]
fn each_way_to_write_an_alias_is_read() {
    for config in [
        "vite.config.js\nexport default { resolve: { alias: { '@': path.resolve(__dirname, 'src') } } }",
        "vite.config.ts\nexport default defineConfig(() => ({ resolve: { alias: [
            { find: '@', replacement: fileURLToPath(new URL('./src', import.meta.url)) }] } }))",
        "vite.config.mts\nconst root = dirname(fileURLToPath(import.meta.url));
            const alias = [{ find: /^@\\//, replacement: `${root}/src/` }];
            export default { resolve: { alias } }",
        "vite.config.js\nconst own = { '@/': '/src/' }; export default { resolve: { alias: { ...own } } }",
        "vitest.config.ts\nconst r = (p: string) => resolve(__dirname, p);
            export default { test: { alias: { '@': r('src') } } }",
        "rollup.config.mjs\nexport default { plugins: [alias({ entries: { '@': resolve('src') } })] }",
        "build/webpack.base.conf.js\nmodule.exports = { resolve: { alias: { '@': at('src') } } };
            function at(dir) { return path.join(__dirname, '..', dir) }",
        "webpack.config.js\nmodule.exports = { resolve: { alias: { '@/m$': __dirname + '/src/m.js' } } }",
        "next.config.js\nconfig.resolve.alias['@'] = path.join(process.cwd(), 'src')",
        "craco.config.js\nconfig.resolve.alias.set('x', 'y').set('@', path.resolve('src'))",
        "vue.config.js\nmodule.exports = {}",
        "jest.config.js\nmodule.exports = { moduleNameMapper: { '\\\\.css$': 'x', '^@/(.*)$': '<rootDir>/src/$1' } }",
        r#"package.json
            { "jest": { "rootDir": "src", "moduleNameMapper": { "^@/(.*)$": "<rootDir>/$1" } } }"#,
        r#".babelrc
            { "plugins": [["module-resolver", { "alias": { "@": "./src" } }]] }"#,
        "babel.config.js\nmodule.exports = { plugins: [['module-resolver', { alias: { '^@/(.+)': './src/\\\\1' } }]] }",
        "svelte.config.js\nexport default { kit: { alias: { '@/*': 'src/*' } } }",
        "nuxt.config.ts\nexport default defineNuxtConfig({ srcDir: 'src/' })",
    ] {
        println!("{config}");
        let fixture = format!("//- src/m.js\n//- lib/a.js\nimport '@/m';\n//- {config}");
        check_imports(&fixture, "lib/a.js imports src/m.js");
    }
}

#[test]
fn constants_that_keep_doubling_hit_a_cap() {
    let mut fixture = "//- vite.config.js\nconst a0 = 'src';".to_owned();
    for before in 0..64 {
        fixture += &format!("const a{} = a{before} + a{before};", before + 1);
    }
    let project = Project::new(&fixture);
    let source = project.0[0].1.source.as_ref().unwrap();
    assert_eq!(source.facts.caps_hit, [Cap::ConfigStrings]);
}

#[test]
fn a_framework_gives_the_aliases_that_its_generated_config_would() {
    check_imports(
        r#"//- kit/svelte.config.js
export default { kit: {} };
//- kit/tsconfig.json
{ "extends": "./.svelte-kit/tsconfig.json" }
//- kit/src/lib/m.ts
//- kit/src/a.ts
import '$lib/m';
//- site/nuxt.config.ts
export default defineNuxtConfig({});
//- site/app/m.ts
//- site/shared/n.ts
//- site/app/a.ts
import '~/m'; import '#shared/n';"#,
        "kit/src/a.ts imports kit/src/lib/m.ts
        site/app/a.ts imports site/app/m.ts
        site/app/a.ts imports site/shared/n.ts",
    );
}

#[test]
fn the_nearest_config_gives_an_alias_and_a_mock_is_only_for_tests() {
    check_imports(
        r#"//- tsconfig.json
{ "compilerOptions": { "paths": { "@/*": ["./src/*"] } } }
//- src/m.js
//- app/vite.config.js
export default { resolve: { alias: { '@': '/src' } }, test: { alias: { http: './mocks/http.js' } } }
//- app/mocks/http.js
//- app/src/m.js
//- app/src/a.js
import '@/m'; import 'http'; import '@scope/m';
//- app/src/a.test.js
import 'http';"#,
        "app/src/a.js imports app/src/m.js
        app/src/a.test.js imports app/mocks/http.js",
    );
}
