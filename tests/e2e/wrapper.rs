//! `scripts/intel-query.sh`, copied into another repository.

use std::process::Output;

use crate::support::{BINARY, Repo, SHOP, answer, assert_contains, refusal};

fn repo_with_wrapper() -> Repo {
    let repo = Repo::new(SHOP);
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts/intel-query.sh");
    repo.sh(&format!("mkdir scripts sub ../bin; cp '{script}' scripts/"));
    repo
}

fn run(repo: &Repo, binary: &str, arguments: &str) -> Output {
    let mut command = repo.command(repo.root.join("scripts/intel-query.sh"));
    command
        .current_dir(repo.root.join("sub"))
        .args(arguments.split_whitespace());
    let path = format!("{}/bin:/usr/bin:/bin", repo.outside().display());
    command
        .env("INTEL_QUERY_BIN", binary)
        .env("PATH", path)
        .output()
        .unwrap()
}

#[test]
fn it_finds_the_binary_by_variable_then_path_then_checkout() {
    let repo = repo_with_wrapper();
    assert_contains(refusal(&run(&repo, "", "callers tax"), 0), "not found");
    assert_eq!(
        answer(&run(&repo, BINARY, "callers tax"))["data"]["total"],
        1
    );
    for script in [
        "ln -s \"$BINARY\" ../bin/intel-query",
        "mkdir -p target/release; mv ../bin/intel-query target/release/",
        "ln -s \"$PWD/scripts/intel-query.sh\" ../bin/intel-query",
    ] {
        repo.sh(script);
        assert_eq!(
            answer(&run(&repo, "", "--json callers tax"))["data"]["total"],
            1
        );
    }
    assert_contains(
        refusal(&run(&repo, "/nowhere", "callers tax"), 0),
        "INTEL_QUERY_BIN",
    );
}

#[test]
fn it_exits_0_with_an_envelope_whatever_happens() {
    let repo = repo_with_wrapper();
    assert_contains(refusal(&run(&repo, BINARY, "callers"), 0), "<SYMBOL>");
    for (number, fault) in [
        "printf '{\"status\":\"o'; kill -9 $$",
        "exit 0",
        "echo oops; exit 101",
    ]
    .iter()
    .enumerate()
    {
        repo.write("fault", format!("#!/bin/sh\n{fault}\n"));
        repo.sh(&format!("cp fault fault{number}; chmod +x fault{number}"));
        assert_contains(
            refusal(&run(&repo, &format!("../fault{number}"), "callers tax"), 0),
            "no answer",
        );
    }
}

#[test]
fn it_passes_text_and_exports_through() {
    let repo = repo_with_wrapper();
    assert!(
        run(&repo, BINARY, "callers tax --human")
            .stdout
            .starts_with(b"../lib.py:1")
    );
    assert_eq!(
        run(&repo, BINARY, "--limit 1 export").stdout,
        repo.text("export").into_bytes()
    );
}

#[test]
fn it_passes_through_the_text_that_a_format_asks_for() {
    let repo = repo_with_wrapper();
    for flag in ["--format text", "--format=text"] {
        let printed = run(&repo, BINARY, &format!("stale {flag}")).stdout;
        assert_eq!(printed, repo.text("stale --human").into_bytes());
    }
}
