//! Families in which project files keep changing where imports lead.

use super::project::Family;

pub const IMPORTS: &[Family] = &[
    Family {
        paths: &[
            "src/a.ts",
            "src/b.ts",
            "gen/b.ts",
            "p/index.ts",
            "p/src/index.ts",
            "p/a.cjs",
        ],
        modules: &["./b", "@/a", "@/b", "pkg"],
        imports: &[
            "import { $f } from '$M';",
            "const { $f } = require('$M');",
            "export * from '$M';",
        ],
        definitions: &["export function $f() { $f(); }", "$f();"],
        configurations: &[
            r#"//- p/package.json
{"name": "pkg", "version": "1.0.0", "main": "dist/index.js"}
//- vite.config.js
export default { resolve: { alias: { '@': '/src' } } }"#,
            "//- vite.config.js\nexport default { resolve: { alias: { '@': '/gen' } } }",
            r#"//- p/package.json
{"name": "pkg", "exports": {"require": "./a.cjs", "import": "./index.ts"}}"#,
            r#"//- p/tsconfig.json
{"compilerOptions": {"rootDir": ".", "outDir": "dist"}}"#,
            r#"//- tsconfig.json
{"files": [], "references": [{"path": "tsconfig.app.json"}]}
//- tsconfig.app.json
{"include": ["$P"], "compilerOptions": {"paths": {"@/*": ["p/*"]}, "rootDirs": ["src", "gen"]}}"#,
            r#"//- package.json
{"workspaces": ["p"], "dependencies": {"pkg": "^1"}}"#,
            "//- pnpm-workspace.yaml\npackages: [p]",
            "//- .npmrc\nlink-workspace-packages=true",
        ],
    },
    Family {
        paths: &[
            "a.js",
            "m.js",
            "m.ios.js",
            "m.web.js",
            "m/index.native.js",
            "p/q/b.js",
        ],
        modules: &["./m", "./m.ios", "./p"],
        imports: &[
            "import { $f } from '$M';",
            "export * from '$M';",
            "import.meta.glob('$M/**/*.js');",
            "require.context('$M');",
            "new Worker(new URL('$M.js', import.meta.url));",
        ],
        definitions: &[
            "export function $f() { $f(); }",
            "export function Menu() {} Menu.Row = $f;",
            "import { Menu } from '$M'; Menu.Row();",
        ],
        configurations: &[
            "//- package.json\n{}",
            "//- p/package.json\n{\"main\": \"q/b.js\"}",
        ],
    },
    Family {
        paths: &[
            "x/src/n/a.py",
            "x/src/n/b/__init__.py",
            "y/n/b/__init__.py",
            "lib/n/a.py",
            "t.py",
        ],
        modules: &["n.a", "n.b"],
        imports: &[
            "from $M import $f",
            "from $M import *",
            "import $M",
            "from .a import $f",
            "from a import $f",
            "sys.path.insert(0, 'lib')",
            "sys.path.append('y')",
        ],
        definitions: &["def $f(): $f(); $M.$f()", "$f()"],
        configurations: &[
            "//- y/pyproject.toml\n[project]\nname = 'y'",
            "//- pyproject.toml\n[tool.setuptools]\npackage-dir = { '' = 'lib' }",
            "//- pyproject.toml\n[project]\ndependencies = ['n']",
            "//- setup.py\nsetup(package_dir={'n': 'y/n'})",
        ],
    },
    Family {
        paths: &[
            "app/a.go",
            "app/b.go",
            "lib/a.go",
            "fork/a.go",
            "app/vendor/x.io/lib/a.go",
        ],
        modules: &["lib", "other"],
        imports: &["package $M; import \"x.io/lib\""],
        definitions: &["func $f() { $M.$f() }", "var _ = new($M.$f())"],
        configurations: &[
            "//- app/go.mod\nmodule app\n//- lib/go.mod\nmodule x.io/lib",
            "//- app/go.mod\nmodule app\nrequire x.io/lib v1.0.0",
            "//- app/go.mod\nmodule app\nreplace x.io/lib => ../fork",
            "//- go.work\nuse ./app\nuse ./lib",
            "//- go.work\nuse ./lib",
        ],
    },
];
