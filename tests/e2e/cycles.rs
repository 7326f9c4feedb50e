//! `cycles`.

use serde_json::json;

use crate::interface::assert_valid;
use crate::support::{Repo, assert_contains, column, refusal};

/// Each cycle as its members, and the places to cut.
fn cycles(repo: &Repo, flags: &str) -> Vec<String> {
    let answer = repo.ask(&format!("cycles {flags}"));
    let mut found = Vec::new();
    for cycle in answer["data"]["results"].as_array().unwrap() {
        let members: Vec<String> = serde_json::from_value(cycle["members"].clone()).unwrap();
        let mut line = members.join(" ") + ":";
        for import in cycle["cut"].as_array().unwrap() {
            line += &format!(" {}:{}", import["path"].as_str().unwrap(), import["line"]);
        }
        found.push(line);
    }
    found
}

#[test]
fn the_cut_is_the_one_import_that_all_circles_share_and_making_it_ends_them() {
    let repo = Repo::new(
        "//- a.py\nimport b\nimport c\n//- b.py\nimport d\n//- c.py\nimport d\n//- d.py\nimport os\nimport a\n//- e.py\nimport a\n",
    );
    let answer = assert_valid(&repo, "cycles");
    let cycle = &answer["data"]["results"][0];
    assert_eq!(cycle["files"], json!(["a.py", "b.py", "c.py", "d.py"]));
    assert_eq!(cycle["is_fewest"], true);
    assert_eq!(column(&cycle["cut"], "to"), ["a.py"]);
    assert_eq!(
        repo.text("--human cycles"),
        "4 files: a.py, b.py, c.py, d.py
  Cut 1 of 5 imports (the fewest that will do):
    d.py:2  import a  → a.py
        closes d.py → a.py → b.py → d.py

"
    );
    repo.sh("sed -i 2d d.py");
    assert_eq!(
        repo.ask("cycles --ttl 1h")["data"]["results"][0]["stale"],
        true
    );
    assert_eq!(repo.text("--human cycles"), "No circle of imports.\n");
}

#[test]
fn types_and_deferred_imports_count_only_when_asked_and_heal() {
    let repo = Repo::new(
        "//- a.py\nimport b\nb.f()\n//- b.py\ndef f():\n    import a
//- x.ts\nimport { y } from './y';\nexport class X { a = y; b = y; }
//- y.ts\nimport { X } from './x';\nexport const y: X[] = [];\n",
    );
    let data = repo.ask("cycles")["data"].clone();
    assert_eq!(data["total"], 0);
    assert_eq!(data["left_out"], json!({"types": 1, "deferred": 1}));
    assert_contains(
        repo.text("--human cycles"),
        "1 import of types alone; see --types",
    );
    assert_eq!(cycles(&repo, "--deferred"), ["a.py b.py: b.py:2"]);
    let typed = repo.ask("cycles --types")["data"]["results"][0].clone();
    assert_eq!(typed["files"], json!(["x.ts", "y.ts"]));

    // The edges stay the same, and only the kinds of the imports change.
    repo.write("b.py", "def f(): pass\nimport a\n");
    repo.sh("echo 'X.name;' >>y.ts");
    assert_eq!(cycles(&repo, "").len(), 2);
    assert_eq!(repo.ask("verify")["data"]["equal"], true);
}

#[test]
fn a_python_package_is_on_a_circle_only_if_its_own_names_are_taken() {
    let repo = Repo::new(
        "//- shop/__init__.py\nfrom .cart import Cart\nRATE = 1
//- shop/cart.py\nfrom . import tax\nclass Cart: pass\n//- shop/tax.py\n",
    );
    assert!(cycles(&repo, "--types --deferred").is_empty());
    repo.write(
        "shop/cart.py",
        "from . import tax, RATE\nclass Cart: pass\n",
    );
    assert_eq!(cycles(&repo, "").len(), 1);
}

#[test]
fn parts_and_folders_have_circles_that_files_do_not() {
    let repo = Repo::new(
        "//- ui/page.js\nimport '../db/read.js';\nimport '../db/write.js';\n//- ui/style/text.js\nexport {};
//- db/read.js\nexport {};\n//- db/write.js\nimport '../ui/style/text.js';
//- tests/a.js\nimport './b.js';\n//- tests/b.js\nimport './a.js';\n",
    );
    assert!(cycles(&repo, "").is_empty());
    assert!(cycles(&repo, "--folders").is_empty());
    assert_eq!(cycles(&repo, "--parts"), ["db ui: db/write.js:1"]);
    assert_eq!(cycles(&repo, "--all-files").len(), 1);
    assert_eq!(cycles(&repo, "tests").len(), 1);
    assert_contains(
        refusal(&repo.run("cycles --parts --folders"), 2),
        "give one",
    );
    assert_contains(repo.text("--human cycles test"), "Similar: tests");
}

#[test]
fn rust_modules_may_use_their_parents_and_names_count_where_they_are_defined() {
    let repo = Repo::new(
        "//- Cargo.toml\n[package]\nname = \"tea\"
//- src/lib.rs\nmod cup;\nmod pot;\npub use pot::Pot;\npub struct Error;\npub fn make() -> Pot { Pot }
//- src/pot.rs\nuse crate::Error;\nuse crate::cup::Cup;\npub struct Pot;\nfn pour(a: Cup, e: Error) -> Cup {\n Cup }
//- src/cup.rs\npub struct Cup;\n#[cfg(test)]\nmod tests { use crate::pot::Pot; fn f(pot: Pot) {} }\n",
    );
    assert!(cycles(&repo, "").is_empty());
    repo.write(
        "src/cup.rs",
        "use crate::Pot;\npub struct Cup;\nfn fill(pot: Pot) {}\n",
    );
    assert_eq!(cycles(&repo, ""), ["src/cup.rs src/pot.rs: src/cup.rs:3"]);
}

#[test]
fn the_files_of_one_go_or_java_package_form_no_circle() {
    let repo = Repo::new(
        "//- go.mod\nmodule tea
//- pot/a.go\npackage pot\nimport \"tea/cup\"\nfunc A() { B(); cup.C() }
//- pot/b.go\npackage pot\nimport \"tea/cup\"\nfunc B() { A(); cup.C() }
//- cup/c.go\npackage cup\nfunc C() {}
//- a/A.java\npackage a;\nimport b.C;\npublic class A { B b; C c;\n C d; }
//- a/B.java\npackage a;\nclass B { A a; }
//- b/C.java\npackage b;\npublic class C {}\n",
    );
    assert!(cycles(&repo, "").is_empty());
    repo.write("cup/d.go", "package cup\nimport _ \"tea/pot\"\n");
    repo.write(
        "b/C.java",
        "package b;\nimport a.A;\npublic class C {\n A a; }\n",
    );
    assert_eq!(
        cycles(&repo, ""),
        ["a/A.java b/C.java: b/C.java:2", "cup pot: cup/d.go:2"]
    );
}

#[test]
fn a_dense_tangle_gets_a_cut_that_works_and_says_that_it_is_only_good() {
    let repo = Repo::new("");
    let mut random = fastrand::Rng::with_seed(1);
    for file in 0..50 {
        let others = (0..50).filter(|other| *other != file && random.u8(0..5) == 0);
        let imports: String = others.map(|other| format!("import m{other}\n")).collect();
        repo.write(&format!("m{file}.py"), imports);
    }
    let cycle = repo.ask("cycles")["data"]["results"][0].clone();
    let cut = cycle["cut"].as_array().unwrap();
    assert_eq!(cycle["is_fewest"], false);
    assert!(cycle["at_least"].as_u64().unwrap() < cut.len() as u64);
    assert_contains(
        repo.text("--human cycles"),
        "a good cut; the fewest is at least",
    );
    let blank = |import: &serde_json::Value| {
        format!("sed -i '{}s/.*//' {}\n", import["line"], import["path"])
    };
    repo.sh(&cut.iter().map(blank).collect::<String>());
    assert!(cycles(&repo, "").is_empty());
}

#[test]
fn an_import_that_a_limit_or_a_syntax_error_hides_is_a_gap() {
    let repo = Repo::new(
        "//- app/all.js\nimport.meta.glob('./pages/*.js');\n//- lib/a.py\nfrom ( import import\n",
    );
    for page in 0..300 {
        repo.write(&format!("app/pages/p{page}.js"), "");
    }
    assert_eq!(column(&repo.ask("cycles app")["gaps"], "kind"), ["limit"]);
    assert_eq!(column(&repo.ask("cycles lib")["gaps"], "kind"), ["unread"]);
}
