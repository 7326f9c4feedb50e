//! What `publish` sends, and what readers and other clones make of it.

use serde_json::json;

use super::team::{CONTENT, commit, commit_at, head, publish, published_commit};
use super::{Neo4j, name_of, rows, set};
use crate::plans::billing;
use crate::support::{REFUND, Repo, SHOP, answer, assert_contains, code, column, refusal};

#[test]
fn the_commit_is_sent_and_nothing_of_the_work_tree() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(billing());
    repo.write("intel.toml", "exclude = ['left_out.py']");
    repo.write(".gitignore", "*.gen.py\n");
    for path in ["left_out.py", "tracked.gen.py", "a földer/mine.py"] {
        repo.write(path, REFUND.replace('\n', "\r\n"));
    }
    repo.sh("ln -s app.py link.py; git add -f tracked.gen.py");
    let sent = commit(&repo);
    repo.sh("mkdir -p ~/.config/git; echo mine.py >~/.config/git/ignore");
    repo.sh("git tag release; git rm -q app.py; git commit -qm later");
    repo.write("intel.toml", "exclude = ['lib.py']");
    repo.write("untracked.py", REFUND);

    let report = publish(&repo, "--ref release");
    assert_eq!(report["outcome"], "sent");
    assert_eq!(report["commit"], sent);
    assert_eq!(
        rows(&repo, CONTENT),
        server.content_of_checkout(&repo, &sent)
    );
    let files = "MATCH (f:File {repo: $repo}) RETURN f.path ORDER BY f.path";
    assert_eq!(
        rows(&repo, files),
        json!([
            ["a földer/mine.py"],
            ["app.py"],
            ["lib.py"],
            ["tracked.gen.py"]
        ])
    );
    assert!(!repo.root.join(".intel/publishing.tmp").exists());
}

#[test]
fn a_new_machine_sends_only_the_difference() {
    let Some(server) = Neo4j::find() else { return };
    let origin = server.backing(billing());
    origin.write("old.py", "def old(): pass");
    let first = commit(&origin);
    let whole = publish(&server.shallow_clone(&origin, &first), "");
    assert_eq!(whole["sent_files"], 3);
    assert!(whole["sent_plan_parts"].as_u64().unwrap() > 5, "{whole}");
    let untouched = "MATCH (a {repo: $repo})-[e:CALLS|MENTIONS_CODE|HAS_ITEM]->() WHERE a.path <> 'refund.py' RETURN elementId(e) AS e ORDER BY e";
    let before = rows(&origin, untouched);

    origin.sh("rm old.py");
    origin.write("refund.py", REFUND);
    let second = commit(&origin);
    let report = publish(&server.shallow_clone(&origin, &second), "");
    assert_eq!(report["sent_files"], 1);
    assert_eq!(report["removed_files"], 1);
    assert_eq!(report["sent_plan_parts"], 0);
    assert_eq!(rows(&origin, untouched), before);
    assert_eq!(
        rows(&origin, CONTENT),
        server.content_of_checkout(&origin, &second)
    );

    assert_eq!(publish(&origin, "")["outcome"], "unchanged");
    let same_content = commit(&origin);
    assert_eq!(publish(&origin, "")["sent_files"], 0);
    assert_eq!(published_commit(&origin), same_content);
}

#[test]
fn a_reader_with_no_checkout_is_told_the_commit_and_its_age() {
    let Some(server) = Neo4j::find() else { return };
    let theirs = server.backing(billing());
    let sent = commit_at(&theirs, "2020-01-02T03:04:05Z");
    publish(&theirs, "");
    let name = name_of(&theirs);
    let reader = server.backing(Repo::plain(""));
    let question = format!("callers tax --repo {name}");

    let told = reader.ask(&question);
    assert_eq!(told["stale"], false);
    assert_eq!(told["warnings"], json!([]));
    assert_eq!(code(&told)["state"], "unverified");
    assert_eq!(code(&told)["git_sha"], sent);
    let published = &told["published"][&name];
    assert_eq!(published["commit"], sent);
    assert_eq!(published["committed_at"], "2020-01-02T03:04:05.000Z");
    assert!(published["age_seconds"].as_u64().unwrap() > 5 * 365 * 86400);
    let text = reader.text(&format!("{question} --human"));
    assert_contains(
        &text,
        &format!("{name} on the server: commit {}", &sent[..12]),
    );
    assert_contains(&text, "days old, published");
    let plan = reader.ask(&format!("plan-status billing --repo {name}"));
    assert_eq!(plan["data"]["section_count"], 3);

    // Results age with the last publish, however long ago their files were sent.
    let are_stale = || column(&reader.ask(&question)["data"]["results"], "stale");
    server.tamper(&theirs, "MATCH (f:File {repo: $repo}) SET f.indexed_at = 1");
    assert_eq!(are_stale(), ["false"]);
    server.tamper(
        &theirs,
        "MATCH (r:Repo {name: $repo}) SET r.published_at = 1",
    );
    assert_eq!(are_stale(), ["true"]);
    publish(&theirs, "");
    assert_eq!(are_stale(), ["false"]);
}

#[test]
fn an_owner_becomes_a_clone_that_answers_from_its_files_and_overwrites_nothing() {
    let Some(server) = Neo4j::find() else { return };
    let owner = server.backing(billing());
    let other = server.backing(Repo::new(SHOP));
    publish(&other, "");
    owner.write("refund.py", REFUND);
    owner.ask("refresh");
    let sent = head(&owner);
    let unbuilt = server.shallow_clone(&owner, &sent);
    publish(&unbuilt, "");
    assert_eq!(
        unbuilt.ask("status")["published"][name_of(&owner)]["commit"],
        sent
    );
    let expected = server.content_of_checkout(&owner, &sent);

    let own = owner.ask("callers tax");
    assert_eq!(column(&own["data"]["results"], "name"), ["bill", "refund"]);
    assert_eq!(code(&own)["state"], "fresh");
    assert_eq!(own.get("published"), None);
    let both = format!("callers tax --repo {},{}", name_of(&owner), name_of(&other));
    assert_eq!(owner.names(&both), ["bill", "refund", "bill"]);
    for command in [&both, "plans", "status", "refresh --force", "verify"] {
        assert_eq!(owner.ask(command)["warnings"], json!([]), "{command}");
    }
    assert_eq!(owner.ask("verify")["data"]["equal"], true);
    assert_eq!(
        owner.ask("status")["published"][name_of(&owner)]["commit"],
        sent
    );
    assert_contains(
        refusal(&owner.run("refresh --take-over"), 1),
        "is published",
    );

    let table = answer(&owner.run_with("cypher", CONTENT));
    assert_eq!(table["data"]["rows"], expected);
    assert_eq!(code(&table)["state"], "unverified");
    assert_eq!(table["published"][name_of(&owner)]["commit"], sent);
}

/// The statements are those with which version 0.1 claims a name.
#[test]
fn a_released_client_is_kept_out_and_its_take_over_is_undone_by_the_next_publish() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(billing());
    publish(&repo, "");
    let expected = rows(&repo, CONTENT);
    let claim = |takes_over| {
        format!(
            "MERGE (r:Repo {{name: $repo}}) WITH r
             WHERE {takes_over} OR coalesce(r.owner, 'host:/path') = 'host:/path'
             SET r += {{owner: 'host:/path', schema: 1, last_writer: 'old', code_fingerprint: 'old'}}
             WITH r MATCH (f:File {{repo: $repo}}) SET f.source = 'theirs' REMOVE f.nodes_digest"
        )
    };
    server.tamper(&repo, &claim(false));
    assert_eq!(rows(&repo, CONTENT), expected);

    server.tamper(&repo, &claim(true));
    let reader = server.backing(Repo::plain(""));
    let told = reader.ask(&format!("callers tax --repo {}", name_of(&repo)));
    assert_eq!(told.get("published"), None);
    assert_eq!(publish(&repo, "")["outcome"], "sent");
    assert_eq!(rows(&repo, CONTENT), expected);
}

#[test]
fn force_repairs_a_change_made_by_hand() {
    let Some(server) = Neo4j::find() else { return };
    let repo = server.backing(billing());
    publish(&repo, "");
    let expected = rows(&repo, CONTENT);
    server.tamper(
        &repo,
        "MATCH (:Symbol {repo: $repo})<-[e:CALLS|MENTIONS_CODE]-() DELETE e",
    );
    assert_ne!(rows(&repo, CONTENT), expected);
    publish(&repo, "--force");
    assert_eq!(rows(&repo, CONTENT), expected);
}

#[test]
fn a_submodule_is_sent_as_it_is_pinned_or_named_as_left_out() {
    let Some(server) = Neo4j::find() else { return };
    let inner = Repo::new("//- pinned.py\ndef pinned(): pass");
    let repo = server.backing(Repo::new(SHOP));
    let url = inner.root.display();
    repo.sh(&format!(
        "git -c protocol.file.allow=always submodule -q add '{url}' vendor"
    ));
    let sent = commit(&repo);
    repo.sh("cd vendor; git rm -q pinned.py; git commit -qm moved");
    let files = "MATCH (f:File {repo: $repo}) RETURN max(f.path)";

    let without = answer(&server.shallow_clone(&repo, &sent).run("publish"));
    assert_contains(
        without["warnings"].to_string(),
        "submodule vendor is left out",
    );
    assert_eq!(rows(&repo, files), json!([["lib.py"]]));
    publish(&repo, "--force");
    assert_eq!(rows(&repo, files), json!([["vendor/pinned.py"]]));
}

#[test]
fn what_cannot_be_published_is_refused_with_its_cause() {
    let Some(server) = Neo4j::find() else { return };
    let mut repo = server.backing(Repo::new(SHOP));
    let first = head(&repo);
    publish(&repo, "");
    assert_contains(refusal(&repo.run("publish --ref nowhere"), 1), "`nowhere`");
    assert_contains(refusal(&repo.run("publish --ref=--all"), 1), "`--all`");
    let no_git = server.backing(Repo::plain(SHOP));
    assert_contains(
        refusal(&no_git.run("publish"), 1),
        "not in a git repository",
    );

    repo.write("intel.toml", "exclude = [");
    commit(&repo);
    repo.sh("rm intel.toml");
    assert_contains(refusal(&repo.run("publish"), 1), "the commit's intel.toml");

    repo.write("refund.py", REFUND);
    commit(&repo);
    repo.sh("rm -f .git/objects/$(git rev-parse HEAD:refund.py | sed 's,..,&/,')");
    assert_contains(
        refusal(&repo.run("publish"), 1),
        "lacks the content of refund.py",
    );
    assert_eq!(published_commit(&repo), first);

    set(&mut repo, "NEO4J_URI", "");
    assert_contains(refusal(&repo.run("publish"), 1), "NEO4J_URI is not set");
}
