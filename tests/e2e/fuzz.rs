//! Mangled code, plans, names and output of git bring no panic.
//!
//! `RANDOM_EDIT_SEEDS=200 cargo test mangled` tries more.

use fastrand::Rng;
use serde_json::json;

use crate::next::ROADMAP;
use crate::plan_layouts::{BACKLOG, BEADS, TASKMASTER};
use crate::plans::BILLING;
use crate::random_edits::embedded::EMBEDDED;
use crate::random_edits::imports::IMPORTS;
use crate::random_edits::namespaced::NAMESPACED;
use crate::random_edits::project::{FAMILIES, PLANS};
use crate::random_edits::routes::ROUTES;
use crate::random_edits::seeds;
use crate::support::{Repo, SHOP, envelope};

const COPIES: usize = 4;
const FRAGMENTS: [&str; 24] = [
    "(",
    ")",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    "\"",
    "`",
    "\n",
    "\r",
    "é",
    "🦀",
    "::",
    ".",
    "#",
    "\\",
    "---\n",
    "<!-- ",
    "{% ",
    ":99999999999",
    "../",
    "__",
];
const FLOW_FIXTURES: [(&str, &str); 6] = [
    ("flow.py", include_str!("flow/fixtures/python.txt")),
    ("flow.rs", include_str!("flow/fixtures/rust.txt")),
    ("flow.ts", include_str!("flow/fixtures/javascript.txt")),
    ("flow.go", include_str!("flow/fixtures/go.txt")),
    ("flow.java", include_str!("flow/fixtures/java.txt")),
    ("flow.c", include_str!("flow/fixtures/c.txt")),
];

fn mangled(text: &str, random: &mut Rng) -> String {
    let mut letters: Vec<_> = text.chars().collect();
    for _ in 0..random.usize(1..=2 + letters.len() / 100) {
        let start = random.usize(..=letters.len());
        let span = start..letters.len().min(start + random.usize(..12));
        match random.u8(..3) {
            0 => {
                letters.drain(span);
            }
            1 => {
                let at = random.usize(..=letters.len());
                let copy = letters[span].to_vec();
                letters.splice(at..at, copy);
            }
            _ => {
                let fragment = random.choice(FRAGMENTS).unwrap();
                letters.splice(start..start, fragment.chars());
            }
        }
    }
    letters.into_iter().collect()
}

fn samples(random: &mut Rng) -> Vec<(&'static str, String)> {
    let plans = [BILLING, ROADMAP, BACKLOG, TASKMASTER, BEADS]
        .into_iter()
        .flat_map(|fixture| fixture.split("//- "))
        .filter_map(|file| file.split_once('\n'));
    let mut samples = Vec::new();
    for (path, text) in plans.chain(FLOW_FIXTURES) {
        samples.push((path, text.to_owned()));
    }
    let families = [FAMILIES, NAMESPACED, EMBEDDED, IMPORTS, ROUTES, &[PLANS]];
    for family in families.into_iter().flatten() {
        for path in family.paths {
            let mut text = family.fill(family.imports, random) + "\n";
            for _ in 0..5 {
                text += &family.fill(family.definitions, random);
                text.push('\n');
            }
            samples.push((path, text));
        }
    }
    samples
}

#[test]
fn mangled_files_and_names_get_answers() {
    for seed in seeds() {
        let repo = Repo::new("");
        let mut random = Rng::with_seed(seed);
        for copy in 0..COPIES {
            for (path, text) in samples(&mut random) {
                let path = match path.strip_prefix("plans/") {
                    Some(rest) => format!("plans/{copy}{rest}"),
                    None => format!("{copy}/{path}"),
                };
                repo.write(&path, mangled(&text, &mut random));
            }
        }
        repo.sh("git add -A; git commit -qm mangled");
        let ask = |command: &str, name: Option<String>| {
            let output = repo.program(command).args(name).output().unwrap();
            let complaint = String::from_utf8_lossy(&output.stderr);
            assert!(
                !complaint.contains("panicked"),
                "seed {seed}, {command}: {complaint}"
            );
            envelope(&output)
        };
        for command in [
            "refresh --class cpg",
            "plans",
            "next",
            "stale",
            "search f --mode lexical",
            "flows --from source --to sink",
            "impact --diff HEAD~1",
        ] {
            let answer = ask(command, None);
            assert_eq!(answer["stale"], false, "seed {seed}, {command}: {answer}");
        }
        for command in ["callers --", "symbol-plans --", "blocks --", "slice --"] {
            for name in ["0/a.py:A.m", "0/flow.py:7", "0billing#01"] {
                ask(command, Some(mangled(name, &mut random)));
            }
        }
    }
}

/// Reading a part of one of these twice would double the work with every level.
#[test]
fn nested_updates_and_channels_end() {
    let nested = [
        (
            "a.java",
            "class A { void f(int n) { n = ",
            "--",
            "",
            "; } }",
        ),
        ("a.c", "void f(int n) { ", "a[", "]++", "; }"),
        ("b.c", "void f(int n) { ", "memcpy(", ", a, 1)", "; }"),
        ("a.js", "function f(n) { ", "a[", "] += 1", " }"),
        ("b.js", "function f(n) { ", "a[", "] ||= 1", " }"),
        ("a.rs", "fn f(n: u8) { ", "a[{ ", " }] += 1", " }"),
        (
            "a.go",
            "package a\nfunc f(n int) { ",
            "a[func() { ",
            " }]++",
            " }",
        ),
        ("b.go", "package a\nfunc f() { var c ", "chan ", "", " }"),
    ];
    let repo = Repo::new("");
    for (path, head, before, after, tail) in nested {
        let before = before.repeat(60);
        let after = after.repeat(60);
        repo.write(path, format!("{head}{before}n{after}{tail}\n"));
    }
    repo.ask("refresh --class cpg");
    for (path, ..) in nested {
        let answer = repo.ask(&format!("cfg {path}:f"));
        assert_eq!(answer["data"]["results"][0]["kind"], "entry", "{path}");
        assert_eq!(answer["data"]["limits"], json!([]), "{path}");
    }
}

#[test]
fn a_call_from_classes_nested_past_the_limit_is_listed_as_unresolved() {
    let nested = |depth| {
        let classes: String = (0..depth)
            .map(|level| format!("class C{level} {{ "))
            .collect();
        let ends = "}".repeat(depth);
        format!("class A {{ static void Tilt() {{}} {classes}void Pour() {{ Tilt(); }} {ends} }}")
    };
    let repo = Repo::new("");
    for (depth, resolved, unresolved) in [(25, 1, 0), (40, 0, 1)] {
        repo.write("a.cs", nested(depth));
        let data = &repo.ask("callers Tilt")["data"];
        let counts = ["results", "unresolved"].map(|list| data[list].as_array().unwrap().len());
        assert_eq!(counts, [resolved, unresolved], "{depth}: {data}");
    }
}

/// Runs the real git, and passes on its output with the `sed` script in `$MANGLING` applied.
const MANGLING_GIT: &str = r#"#!/bin/sh
PATH=${PATH#*:}
case " $* " in
*" $MANGLED "*) git "$@" | LC_ALL=C sed -u "$MANGLING" ;;
*) exec git "$@" ;;
esac
"#;

#[test]
fn mangled_output_of_git_gets_an_answer_or_a_refusal() {
    let repo = Repo::new(&format!(
        "{SHOP}//- é.md\n`lib.py:1-2` has `tax`, see `app.py`\n"
    ));
    repo.write("../bin/git", MANGLING_GIT);
    repo.sh("chmod +x ../bin/git
         for n in 1 2 3; do sed -i \"s/return/return $n +/\" lib.py; git commit -qam \"é $n\"; done
         echo '#' >>app.py; echo 1 >é.py");
    let path = format!(
        "{}/bin:{}",
        repo.outside().display(),
        std::env::var("PATH").unwrap()
    );
    let fragments = [
        r"\x00",
        r"\x00\x00",
        r"\xff",
        r"\xc3",
        " ",
        "-",
        "99999999999999999999",
        "999999999999",
        "../",
        "",
    ];
    let mut changed = 0;
    for seed in seeds() {
        let mut random = Rng::with_seed(seed);
        for (command, mangled) in [
            ("stale", "log"),
            ("stale", "status"),
            ("drift", "log"),
            ("drift", "cat-file"),
            ("touching --since HEAD~2", "diff"),
            ("impact --diff HEAD~2", "merge-base"),
            ("impact --diff HEAD~2", "rev-parse"),
            ("impact --diff HEAD~2", "cat-file"),
        ] {
            let ask = |mangling: &str| {
                // A kept scan would spare the call of git. The first run has none to remove.
                let _ = std::fs::remove_file(repo.root.join(".intel/history.bin"));
                let _ = std::fs::remove_file(repo.root.join(".intel/drift.bin"));
                let mut program = repo.program(command);
                let variables = [
                    ("PATH", &*path),
                    ("MANGLED", mangled),
                    ("MANGLING", mangling),
                ];
                let output = program.envs(variables).output().unwrap();
                let complaint = String::from_utf8_lossy(&output.stderr);
                assert!(
                    !complaint.contains("panicked"),
                    "{command}, {mangling}: {complaint}"
                );
                envelope(&output)["data"].clone()
            };
            let edit = |_| {
                let kept = random.usize(..60);
                let lost = random.usize(..4);
                let fragment = random.choice(fragments).unwrap().replace('/', r"\/");
                format!(r"s/^\(.\{{0,{kept}\}}\).\{{0,{lost}\}}/\1{fragment}/;")
            };
            let mangling: String = (0..3).map(edit).collect();
            if ask(&mangling) != ask("") {
                changed += 1;
            }
        }
    }
    assert!(changed > 0, "no mangling reached a parser");
}
