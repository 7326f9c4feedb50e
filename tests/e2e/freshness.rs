//! An answer marked fresh matches the work tree.

use crate::support::{REFUND, Repo, SHOP, assert_contains, code, column};

#[test]
fn answers_follow_git_operations_and_undone_edits() {
    let repo = Repo::indexed(SHOP);
    let rename = |from: &str, to: &str| format!("sed s/{from}/{to}/ app.py >new; mv new app.py");
    for (script, caller) in [
        (
            format!(
                "git checkout -qb topic; {}; git commit -qam a",
                rename("bill", "topic")
            ),
            "topic",
        ),
        ("git checkout -q main".into(), "bill"),
        (
            "echo '#' >>lib.py; git commit -qam b; git checkout -q topic; git rebase -q main"
                .into(),
            "topic",
        ),
        (
            format!(
                "{}; git commit -qa --amend -m c",
                rename("topic", "amended")
            ),
            "amended",
        ),
        (rename("amended", "stashed"), "stashed"),
        ("git stash -q".into(), "amended"),
        ("git stash pop -q".into(), "stashed"),
        (rename("stashed", "amended"), "amended"),
        ("git reset -q --hard main".into(), "bill"),
    ] {
        repo.sh(&script);
        assert_eq!(repo.names("callers tax"), [caller], "after {script}");
    }
}

#[test]
fn an_untracked_file_is_found_and_refreshed_once() {
    let repo = Repo::indexed(SHOP);
    repo.write("new/refund.py", REFUND);
    for action in ["refreshed", "none"] {
        let answer = repo.ask("callers tax");
        assert_eq!(
            column(&answer["data"]["results"], "name"),
            ["bill", "refund"]
        );
        assert_eq!(code(&answer)["action"], action);
    }
}

#[test]
fn an_edit_is_seen_when_its_mtime_is_put_back_or_there_is_no_pause() {
    let repo = Repo::indexed("//- a.py\ndef aaa(): pass\n");
    repo.sh("sleep 0.05; \"$BINARY\" refresh --force; cp -p a.py ../old");
    repo.sh("echo 'def bbb(): pass' >a.py; touch -r ../old a.py");
    assert_eq!(repo.names("file-symbols a.py"), ["bbb"]);
    for round in 100..130 {
        repo.write("a.py", format!("def f{round}(): pass\n"));
        assert_eq!(repo.names("file-symbols a.py"), [format!("f{round}")]);
    }
}

#[test]
fn a_touched_file_is_fresh_and_keeps_its_indexed_at() {
    let repo = Repo::indexed(SHOP);
    let indexed_at = repo.fresh("callers tax", "indexed_at");
    repo.sh("touch app.py; echo '{\"data\": 1}' >data.json");
    assert_eq!(code(&repo.ask("callers tax --ttl 1h"))["state"], "fresh");
    repo.sh("echo '# a comment' >>lib.py");
    assert_eq!(repo.fresh("callers tax", "indexed_at"), indexed_at);
    repo.ask("refresh --force");
    assert!(repo.fresh("callers tax", "indexed_at") > indexed_at);
}

#[test]
fn an_edge_appears_though_its_file_never_changed() {
    let repo = Repo::indexed(SHOP);
    for (lib, callers) in [("", 0), ("def tax(): pass", 1), ("from new import tax", 0)] {
        repo.write("lib.py", lib);
        assert_eq!(repo.names("callers tax").len(), callers, "{lib}");
    }
    repo.write("new/__init__.py", "def tax(): pass");
    assert_eq!(repo.names("callers tax"), ["bill"]);
}

#[test]
fn edges_follow_a_change_to_the_typescript_config() {
    let repo = Repo::indexed(
        r#"//- tsconfig.json
{ "extends": "./shared.json" }
//- one/sum.ts
export function sum() {}
//- two/sum.ts
export function sum() {}
//- app.ts
import { sum } from '@/sum';
sum();"#,
    );
    for folder in ["one", "two"] {
        let options =
            format!(r#"{{ "compilerOptions": {{ "paths": {{ "@/*": ["./{folder}/*"] }} }} }}"#);
        repo.write("shared.json", options);
        assert_eq!(
            repo.fresh("callees app.ts", "path"),
            [format!("{folder}/sum.ts")]
        );
    }
}

#[test]
fn the_order_in_which_files_arrive_changes_nothing() {
    let files = [
        "//- a.py\ndef go(): pass\n",
        "//- b.py\ndef go(): pass\n",
        "//- c.py\nfrom a import *\nfrom b import *\ngo()\n",
    ];
    let build = |order: [usize; 3]| {
        let repo = Repo::new("");
        for position in order {
            repo.write_all(files[position]);
            repo.ask("refresh");
        }
        (
            repo.text("export"),
            code(&repo.ask("status"))["head"].clone(),
        )
    };
    assert_eq!(build([0, 1, 2]), build([2, 1, 0]));
}

#[test]
fn a_body_edit_links_no_other_file() {
    let repo = Repo::indexed(&format!(
        "{SHOP}//- src/lib.rs\nmod b;\npub fn a() {{}}\n//- src/b.rs\nfn b() {{ crate::a() }}
//- a.ts\nexport function a() {{}}\n//- b.ts\nimport {{ a }} from './a';\na();"
    ));
    for (path, text, linked) in [
        (
            "lib.py",
            "\n\ndef tax(amount):\n    total = round(amount)\n    return total\n",
            1,
        ),
        (
            "src/lib.rs",
            "mod b;\n\npub fn a() { let x = other(); }\n",
            1,
        ),
        (
            "a.ts",
            "\nexport function a() { const x = { y: other() }; }\n",
            1,
        ),
        ("lib.py", "def tax(amount): pass\ndef unused(): pass\n", 1),
        ("lib.py", "def unused(): pass\n", 2),
    ] {
        repo.write(path, text);
        let work = code(&repo.ask("callers tax"))["work"].clone();
        assert_eq!(
            work,
            serde_json::json!({"extracted_files": 1, "linked_files": linked}),
            "{text}"
        );
    }
}

#[test]
fn a_syntax_error_never_leaves_old_facts() {
    let repo = Repo::indexed(SHOP);
    repo.write("lib.py", "def other(): pass\n)))\n");
    assert_eq!(repo.names("file-symbols lib.py"), ["other"]);
    assert_contains(
        repo.ask("callers other")["warnings"][0].to_string(),
        "syntax error",
    );
    assert_eq!(
        repo.ask("status")["data"]["partial"],
        serde_json::json!(["lib.py"])
    );
}

#[test]
fn a_clean_query_starts_no_git_and_writes_nothing() {
    let repo = Repo::indexed(SHOP);
    // The shared-memory file holds only SQLite's bookkeeping of readers.
    let listing = "find . -type f ! -name '*-shm' -exec cksum {} + | sort; find . -newer ../mark ! -name '*-shm'";
    let before = repo.sh(&format!("sleep 0.05; touch ../mark; sleep 0.05; {listing}"));
    let output = repo
        .program("callers tax")
        .env("PATH", "")
        .output()
        .unwrap();
    let answer = crate::support::answer(&output);
    assert_eq!(
        code(&answer)["git_sha"],
        repo.sh("git rev-parse HEAD").trim()
    );
    assert_eq!(repo.sh(listing), before);
    assert_eq!(repo.sh("git status --porcelain"), "");
}
