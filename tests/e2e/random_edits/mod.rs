//! After any sequence of edits, the healed graph equals a rebuilt one.
//!
//! `RANDOM_EDIT_SEEDS=200 cargo test random_edit` tries more sequences.

pub mod embedded;
pub mod imports;
pub mod namespaced;
pub mod project;
pub mod routes;

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::support::Repo;
use project::{FAMILIES, Family};

const STEPS: usize = 40;

#[derive(Clone, Copy, Debug)]
enum Edit {
    AddFile,
    ReplaceDefinition,
    ReplaceImport,
    DropDefinition,
    DeleteFile,
    MoveFile,
    Configure,
    Commit,
    Checkout,
}

struct Editor<'a> {
    repo: &'a Repo,
    family: &'a Family,
    random: Rng,
    commits: Vec<String>,
}

impl Editor<'_> {
    fn lines_of(&self, path: &str) -> Vec<String> {
        let text = std::fs::read_to_string(self.repo.root.join(path)).unwrap_or_default();
        text.split_terminator("\n\n").map(str::to_owned).collect()
    }

    fn write(&self, path: &str, lines: &[String]) {
        let text: String = lines.iter().map(|line| format!("{line}\n\n")).collect();
        self.repo.write(path, text);
    }

    fn create(&mut self, path: &str) {
        let family = self.family;
        let mut lines = Vec::new();
        for _ in 0..4 {
            lines.push(family.fill(family.imports, &mut self.random));
        }
        for _ in 0..6 {
            lines.push(family.fill(family.definitions, &mut self.random));
        }
        self.write(path, &lines);
    }

    /// Makes one change, and says what it was and which file it touched.
    fn step(&mut self) -> (Edit, &'static str) {
        let family = self.family;
        let path = *self.random.choice(family.paths).unwrap();
        let other = *self.random.choice(family.paths).unwrap();
        let mut lines = self.lines_of(path);
        let at = self.random.usize(..lines.len().max(1));
        let edit = match self.random.u32(..20) {
            _ if lines.is_empty() => Edit::AddFile,
            0..=5 => Edit::ReplaceDefinition,
            6..=9 => Edit::ReplaceImport,
            10..=11 => Edit::DropDefinition,
            12 => Edit::DeleteFile,
            13..=14 => Edit::MoveFile,
            15..=16 => Edit::Configure,
            17 => Edit::Commit,
            _ => Edit::Checkout,
        };
        match edit {
            Edit::AddFile => self.create(path),
            Edit::ReplaceDefinition => {
                lines[at] = family.fill(family.definitions, &mut self.random);
                self.write(path, &lines);
            }
            Edit::ReplaceImport => {
                lines[0] = family.fill(family.imports, &mut self.random);
                self.write(path, &lines);
            }
            Edit::DropDefinition => {
                lines.remove(at);
                self.write(path, &lines);
            }
            Edit::DeleteFile => {
                self.repo.sh(&format!("rm {path}"));
            }
            Edit::MoveFile => {
                let script =
                    format!("mv {path} moved; mkdir -p $(dirname {other}); mv moved {other}");
                self.repo.sh(&script);
            }
            Edit::Configure => {
                let fixture = family.fill(family.configurations, &mut self.random);
                self.repo.write_all(&fixture);
            }
            Edit::Commit => self.commit(),
            Edit::Checkout => {
                let commit = self.random.choice(&self.commits).unwrap();
                self.repo.sh(&format!("git checkout -qf {commit}"));
            }
        }
        (edit, path)
    }

    fn commit(&mut self) {
        let script = "git add -A; git commit -q --allow-empty -m step; git rev-parse HEAD";
        self.commits.push(self.repo.sh(script).trim().to_owned());
    }
}

/// Edits `repo` at random, and has `export` check and return its graph after each step. Returns
/// how often an edit of one file changed the records of another.
pub fn edit_at_random(
    repo: &Repo,
    family: &Family,
    seed: u64,
    export: impl Fn() -> String,
) -> usize {
    let mut editor = Editor {
        repo,
        family,
        random: Rng::with_seed(seed),
        commits: Vec::new(),
    };
    for path in family.paths {
        editor.create(path);
    }
    repo.write_all(&family.fill(&family.configurations[..1], &mut editor.random));
    editor.commit();
    let mut before = export();
    let mut distant_effects = 0;
    for step in 0..STEPS {
        let (edit, path) = editor.step();
        println!("seed {seed}, step {step}: {edit:?} {path}");
        let after = export();
        let elsewhere = |export: &str| {
            let own = [format!("\"from\":\"{path}"), format!("\"id\":\"{path}")];
            let lines = export
                .lines()
                .filter(|line| !own.iter().any(|own| line.contains(own)));
            lines.map(str::to_owned).collect::<BTreeSet<_>>()
        };
        let is_one_file = !matches!(edit, Edit::MoveFile | Edit::Checkout);
        if is_one_file && elsewhere(&before) != elsewhere(&after) {
            distant_effects += 1;
        }
        before = after;
    }
    distant_effects
}

pub fn seeds() -> std::ops::Range<u64> {
    let count = std::env::var("RANDOM_EDIT_SEEDS").map_or(2, |count| count.parse().unwrap());
    0..count
}

#[test]
fn after_each_step_of_a_random_edit_sequence_the_export_equals_a_clean_builds() {
    check_families(FAMILIES);
}

#[test]
fn random_edits_heal_exactly_where_names_are_shared_between_files() {
    check_families(namespaced::NAMESPACED);
}

#[test]
fn random_edits_heal_exactly_where_project_files_move_imports() {
    check_families(imports::IMPORTS);
}

#[test]
fn random_edits_heal_exactly_in_components_templates_notebooks_and_scripts() {
    check_families(embedded::EMBEDDED);
}

#[test]
fn random_edits_heal_routes_and_their_requests_exactly() {
    check_families(routes::ROUTES);
}

fn check_families(families: &[Family]) {
    for family in families {
        let run = |seed| {
            let repo = Repo::new("");
            edit_at_random(&repo, family, seed, || {
                // This also compares what no export shows: unresolved uses, and the rules of reach.
                let verdict = &repo.ask("verify")["data"];
                assert_eq!(verdict["equal"], true, "{verdict}");
                repo.text("export")
            })
        };
        let distant_effects: usize = seeds().map(run).sum();
        assert!(
            distant_effects >= 5,
            "{:?}: too few edits reach other files",
            family.paths
        );
    }
}

#[test]
fn after_each_step_of_a_random_edit_sequence_the_plan_class_equals_a_clean_builds() {
    let run = |seed| {
        let repo = Repo::new("");
        edit_at_random(&repo, &project::PLANS, seed, || {
            repo.assert_equals_rebuild("plan")
        })
    };
    assert!(
        seeds().map(run).sum::<usize>() >= 5,
        "too few edits reach other files"
    );
}
