//! The marked block and the skill.

use setup::Agent::{ClaudeCode, Codex};
use setup::{Action, Mode};

use crate::support::{Repo, SKILL, saved_forms};

const FILE: &str = "AGENTS.md";
const BEGIN: &str = "<!-- intel-query:begin 6437b3ac -->";
const END: &str = "<!-- intel-query:end -->";

/// A block as an earlier version wrote it. `BEGIN` has the checksum of its text.
fn earlier_block() -> String {
    format!("{BEGIN}\nabc\n{END}")
}

#[test]
fn markdown_in_any_form_gets_the_block_and_comes_back_byte_for_byte() {
    let mention = format!("Leave `{BEGIN}` alone.\n");
    let samples = ["", "\n", "# Rules\n\nhunter2\n", "a\rb\r", &mention];
    for text in samples.into_iter().flat_map(saved_forms) {
        let written = Repo::new(&[(FILE, &text)]).round_trip(&[Codex], FILE);
        assert!(written.starts_with(&text));
        assert!(written.trim_end().ends_with(END));
    }
}

#[test]
fn the_block_has_the_line_breaks_of_its_file() {
    let written = Repo::new(&[(FILE, "a\r\n")]).round_trip(&[Codex], FILE);
    assert!(written.starts_with("a\r\n\r\n<!-- intel-query:begin"));
    assert!(!written.replace("\r\n", "").contains('\n'));
}

#[test]
fn the_diff_starts_below_the_last_line_whether_or_not_that_ends_in_a_break() {
    for text in ["a", "a\n"] {
        let mut report = Repo::new(&[(FILE, text)]).run(Mode::Preview, &[Codex]);
        let diff = report.files.remove(1).diff.unwrap();
        assert!(diff.starts_with("@@ line 2 @@\n+\n+<!--"), "{diff}");
    }
}

#[test]
fn an_earlier_block_is_replaced_where_it_stands() {
    let repo = Repo::new(&[(FILE, &format!("a\n\n{}\n\nb\n", earlier_block()))]);
    let report = repo.run(Mode::Write, &[Codex]);
    assert!(report.files[1].diff.as_ref().unwrap().contains("\n-abc\n"));
    let text = repo.read(FILE);
    assert!(text.contains("explore") && text.ends_with(&format!("{END}\n\nb\n")));
    repo.run(Mode::Remove, &[Codex]);
    assert_eq!(repo.read(FILE), "a\n\nb\n");
}

#[test]
fn a_removal_does_not_join_the_paragraphs_around_the_block() {
    let repo = Repo::new(&[(FILE, &format!("a\n\n{}\nb\n", earlier_block()))]);
    repo.run(Mode::Remove, &[Codex]);
    assert_eq!(repo.read(FILE), "a\n\nb\n");
}

#[test]
fn an_edited_block_is_kept() {
    let repo = Repo::new(&[(FILE, &earlier_block().replace("abc", "abc hunter2"))]);
    repo.assert_kept(Mode::Write, Codex, FILE, "delete the block");
    repo.assert_kept(Mode::Remove, Codex, FILE, "Delete the block");
}

#[test]
fn damaged_markers_are_refused_with_their_place() {
    for (lines, message) in [
        (&["a", BEGIN][..], "2:1: the intel-query block has no end"),
        (&["a", END], "2:1: no intel-query block has begun"),
        (&[END, BEGIN], "1:1: no intel-query block has begun"),
        (&[BEGIN, END, END], "3:1: the intel-query block ends twice"),
        (&[BEGIN, END, BEGIN, END], "3:1: a second intel-query block"),
    ] {
        let repo = Repo::new(&[(FILE, &lines.join("\n"))]);
        repo.assert_refused(Codex, &format!("{FILE}:{message}"));
    }
}

#[test]
fn an_earlier_skill_is_brought_up_to_date() {
    let earlier = "abc\n\n<!-- Written by intel-query setup: 6437b3ac -->\n";
    let repo = Repo::new(&[(SKILL, earlier)]);
    let report = repo.run(Mode::Write, &[ClaudeCode]);
    assert_eq!(report.files[1].action, Action::Update);
    assert!(repo.read(SKILL).starts_with("---\nname: intel-query\n"));
}

#[test]
fn an_edited_skill_is_kept() {
    let repo = Repo::new(&[]);
    repo.run(Mode::Write, &[ClaudeCode]);
    let ours = repo.read(SKILL);
    for edited in [
        format!("hunter2\n{ours}"),
        format!("{ours}hunter2\n"),
        "My own.\n".to_owned(),
    ] {
        repo.write(SKILL, edited);
        repo.assert_kept(Mode::Write, ClaudeCode, SKILL, "delete the file");
        repo.assert_kept(Mode::Remove, ClaudeCode, SKILL, "Delete it");
    }
}
