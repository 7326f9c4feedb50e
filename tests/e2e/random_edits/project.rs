//! Templates of code with few names, so that files keep defining, hiding and losing what others use.

use fastrand::Rng;

pub struct Family {
    pub paths: &'static [&'static str],
    /// What `$M` may become.
    pub modules: &'static [&'static str],
    pub imports: &'static [&'static str],
    pub definitions: &'static [&'static str],
    /// Fixtures of project files. The first is there from the start.
    pub configurations: &'static [&'static str],
}

impl Family {
    /// One of `templates`, with each `$` placeholder chosen anew.
    pub fn fill(&self, templates: &[&str], random: &mut Rng) -> String {
        let mut text = (*random.choice(templates).unwrap()).to_owned();
        let placeholders = [
            ("$M", self.modules),
            ("$P", self.paths),
            ("$f", &["f", "g"]),
            ("$T", &["A", "B"]),
            ("$m", &["m", "n"]),
        ];
        for (placeholder, choices) in placeholders {
            while text.contains(placeholder) {
                text = text.replacen(placeholder, random.choice(choices).unwrap(), 1);
            }
        }
        text
    }
}

pub const FAMILIES: &[Family] = &[
    Family {
        paths: &[
            "a.py",
            "b.py",
            "p/__init__.py",
            "p/a.py",
            "b/__init__.py",
            "src/c.py",
            "conftest.py",
            "p/test_a.py",
        ],
        modules: &["a", "b", "p", "p.a", "c"],
        imports: &[
            "from $M import $f, $T",
            "from $M import $f as $f",
            "from $M import *",
            "from . import a as mod",
            "import $M as mod",
        ],
        definitions: &[
            "def $f(): $f(); mod.$f()",
            "def $f(x: $T) -> $T: x.$m(); $f().$m()",
            "class $T($T):\n  def $m(self): self.$m(); self.held.$m()",
            "class $T(mod.$T):\n  def $m(self): self.held = $T(); super().$m()",
            "$f = mod.$f",
            "$T().$m(); $f()",
            "__all__ = ['$f']",
            "class $T($T, mod.$T):\n  @property\n  def $m(self): return self.$m + $T()",
            "from typing import Protocol\nclass $T(Protocol):\n  def $m(self): ...",
            "@$f\ndef test_$f($f, x): $f.$m; x.$m = '$M.$T'",
            "@fixture\ndef $f($f): yield $T($m=1)",
        ],
        configurations: &[
            "//- .gitignore\n",
            "//- .gitignore\n$P\n",
            "//- intel.toml\nexclude = ['$P']\n",
        ],
    },
    Family {
        paths: &[
            "a.ts",
            "b.js",
            "b.ts",
            "p/index.ts",
            "p/a.tsx",
            "q/src/index.ts",
        ],
        modules: &["./a", "./b.js", "./p", "../a", "@/a", "pkg"],
        imports: &[
            "import { $f, $T } from '$M';",
            "import * as mod from '$M';",
            "export * from '$M';",
            "export { $f as $f, $T } from '$M';",
            "const mod = require('$M');",
        ],
        definitions: &[
            "export function $f() { $f(); mod.$f(); }",
            "export function $f(x: $T): $T { x.$m(); $f().$m(); }",
            "export class $T extends $T { $m() { this.$m(); super.$m(); } }",
            "export class $T extends mod.$T { held = new $T(); $m() { this.held.$m(); } }",
            "new $T().$m(); $f();",
            "module.exports = { $f };",
            "export interface $T { $m(): void; held: () => void }",
            "export const $f: $T = { $m() {}, held: $f }; new $T().$m = $f;",
        ],
        configurations: &[
            "//- tsconfig.json\n{\"extends\": \"./base\"}\n//- q/package.json\n{\"name\": \"pkg\"}",
            "//- base.json\n{\"compilerOptions\": {\"paths\": {\"@/*\": [\"./p/*\"]}}}",
            "//- base.json\n{\"compilerOptions\": {\"paths\": {\"@/*\": [\"./*\"]}}}",
            "//- base.json\n{}",
            "//- p/package.json\n{\"name\": \"pkg\"}",
        ],
    },
    Family {
        paths: &[
            "src/lib.rs",
            "src/a.rs",
            "src/b.rs",
            "src/b/mod.rs",
            "src/a/b.rs",
            "q/src/lib.rs",
        ],
        modules: &["crate", "crate::a", "crate::b", "super", "b", "dep"],
        imports: &[
            "pub mod a; pub mod b;",
            "pub mod a; pub mod b; pub use $M::*;",
            "pub use $M::{$f, $T};",
            "pub use $M::$f as $f;",
        ],
        definitions: &[
            "pub fn $f() { $f(); $M::$f(); twice!($f()); }",
            "pub fn $f<X: $M::Tr>(x: $T, y: X) -> $T { x.$m(); y.$m(); $f().$m() }",
            "pub struct $T { held: $M::$T }",
            "impl $M::$T { fn $m(&self) { self.$m(); self.held.$m(); } }",
            "pub trait Tr { fn $m(&self) {} } impl $M::Tr for $T { fn $m(&self) {} }",
            "macro_rules! twice { () => { $M::$f() } }",
            "#[cfg(windows)] pub use $M::$f; pub static S: $T = $T { held: $f };",
        ],
        configurations: &[
            "//- Cargo.toml\n[package]\nname = 'top'\n//- q/Cargo.toml\n[package]\nname = 'dep'",
            "//- q/Cargo.toml\n[package]\nname = 'other'",
            "//- Cargo.toml\n[package]\nname = 'top'\nedition = '2021'\n[dependencies]\ndep = '1'\n[patch.crates-io]\ndep = { path = 'q' }",
            "//- Cargo.toml\n[package]\nname = 'top'\n[dependencies]\ndep = { path = 'q' }",
        ],
    },
];

/// Plans and pages among code. Every file gets lines of both, and reads those that it can.
pub const PLANS: Family = Family {
    paths: &[
        "a.py",
        "p/a.py",
        "p/b.py",
        "p/a.md",
        "plans/x/section-01-a.md",
        "plans/x/section-02-b.md",
        "plans/y/section-01-a.md",
        "specs/x/tasks.md",
    ],
    modules: &["01", "02", "y#01", "x#2", "x"],
    imports: &[
        "---\ndepends_on: ['$M']\nstatus: complete\n---",
        "<!-- blocked-by:$M -->",
        "<!-- unblocks:$M -->",
    ],
    definitions: &[
        "def $f(): pass",
        "class $T:\n  def $m(self): pass",
        "# `$f` `$T.$m` `$P` `a.py`",
        "## Phase 1: `$P:$f`",
        "- [ ] `$T` and $P",
        "- [x] **BUG-1**: [see](/$P) `$m()`",
    ],
    configurations: &[
        "//- .gitignore\n",
        "//- .gitignore\n$P\n",
        "//- intel.toml\nplans.dirs = ['p']\n",
        "//- intel.toml\nexclude = ['$P']\n",
        "//- plans/y/plan.json\n{\"sections\": [{\"id\": \"01\", \"body_ref\": \"section-01-a.md\"}]}",
    ],
};
