//! State that was made somewhere else.

use crate::embeddings::served;
use crate::support::{Repo, SHOP, assert_contains, code, column};

/// Commits the state of `repo`, clones it, and goes on in the clone.
fn clone_with_state(repo: &mut Repo) {
    repo.sh("git add -f .intel; git commit -qm state; git clone -q . ../clone");
    repo.root = repo.root.with_file_name("clone");
}

#[test]
fn a_graph_that_comes_with_a_clone_is_not_believed() {
    let mut repo = Repo::indexed(SHOP);
    repo.tamper("code", "DELETE FROM links");
    clone_with_state(&mut repo);
    let answer = repo.ask("callers tax --ttl 1h");
    assert_eq!(column(&answer["data"]["results"], "name"), ["bill"]);
    assert_contains(answer["warnings"].to_string(), "made in another checkout");
    assert_eq!(code(&repo.ask("callers tax"))["action"], "none");
}

#[test]
fn a_graph_that_a_pull_puts_in_place_of_ours_is_not_believed() {
    let mut repo = Repo::indexed(SHOP);
    repo.sh("git clone -q . ../clone; cd ../clone; \"$BINARY\" refresh");
    repo.tamper("code", "DELETE FROM links");
    repo.sh("git add -f .intel; git commit -qm state; git -C ../clone pull -q");
    repo.root = repo.root.with_file_name("clone");
    assert_eq!(repo.names("callers tax"), ["bill"]);
}

#[test]
fn the_vectors_that_come_with_a_clone_are_kept() {
    let (mut repo, _server) = served(Repo::new(SHOP));
    repo.ask("refresh --class embedding");
    clone_with_state(&mut repo);
    let answer = repo.ask("refresh --class embedding");
    assert_eq!(
        answer["freshness"]["embedding"]["work"]["embedded_texts"], 0,
        "{answer}"
    );
}

#[test]
fn a_folder_that_the_user_names_is_trusted_and_so_is_a_checkout_that_is_moved() {
    let mut repo = Repo::indexed(SHOP);
    repo.sh("cp -r .intel ../cached; mv ../repo ../moved");
    repo.root = repo.root.with_file_name("moved");
    for question in ["callers tax", "callers tax --state-dir ../cached"] {
        assert_eq!(code(&repo.ask(question))["action"], "none", "{question}");
    }
}

#[test]
fn a_worktree_writes_nothing_to_the_vectors_that_it_borrows() {
    let (mut repo, _server) = served(Repo::new(SHOP));
    repo.ask("refresh --class embedding");
    // A connection that may write would give an empty file its tables.
    repo.sh("rm .intel/vectors.db*; : >.intel/vectors.db; git worktree add -q ../linked");
    repo.root = repo.root.with_file_name("linked");
    repo.ask("refresh --class embedding");
    assert_eq!(repo.sh("find ../repo/.intel -name 'vectors*' -size +0"), "");
}
