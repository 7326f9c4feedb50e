//! After any sequence of edits, the healed graph equals a rebuilt one.
//!
//! `RANDOM_EDIT_SEEDS=200 cargo test random_edit` tries more sequences.

pub mod namespaced;
pub mod project;

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::support::Repo;
use project::{FAMILIES, Family};

const STEPS: usize = 40;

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
        self.repo.write(
            path,
            lines
                .iter()
                .map(|line| format!("{line}\n\n"))
                .collect::<String>(),
        );
    }

    fn create(&mut self, path: &str) {
        let imports = (0..4).map(|_| self.family.imports);
        let kinds = imports.chain((0..6).map(|_| self.family.definitions));
        let lines: Vec<_> = kinds
            .map(|templates| self.family.fill(templates, &mut self.random))
            .collect();
        self.write(path, &lines);
    }

    /// Makes one change, and says what it was and which file it touched.
    fn step(&mut self) -> (&'static str, &'static str) {
        let family = self.family;
        let [path, other] = [(); 2].map(|()| *self.random.choice(family.paths).unwrap());
        let mut lines = self.lines_of(path);
        let at = self.random.usize(..lines.len().max(1));
        let kind = match self.random.u32(..20) {
            _ if lines.is_empty() => "add",
            0..=5 => "edit",
            6..=9 => "change an import",
            10..=11 => "drop a definition",
            12 => "delete",
            13..=14 => "move",
            15..=16 => "configure",
            17 => "commit",
            _ => "checkout",
        };
        match kind {
            "add" => self.create(path),
            "edit" => lines[at] = family.fill(family.definitions, &mut self.random),
            "change an import" => lines[0] = family.fill(family.imports, &mut self.random),
            "drop a definition" => drop(lines.remove(at)),
            "delete" => drop(self.repo.sh(&format!("rm {path}"))),
            "move" => drop(self.repo.sh(&format!(
                "mv {path} moved; mkdir -p $(dirname {other}); mv moved {other}"
            ))),
            "configure" => self
                .repo
                .write_all(&family.fill(family.configurations, &mut self.random)),
            "commit" => self.commit(),
            _ => {
                let commit = self.random.choice(&self.commits).unwrap();
                self.repo.sh(&format!("git checkout -qf {commit}"));
            }
        }
        if matches!(kind, "edit" | "change an import" | "drop a definition") {
            self.write(path, &lines);
        }
        (kind, path)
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
    family.paths.iter().for_each(|path| editor.create(path));
    repo.write_all(&family.fill(&family.configurations[..1], &mut editor.random));
    editor.commit();
    let mut before = export();
    let mut distant_effects = 0;
    for step in 0..STEPS {
        let (kind, path) = editor.step();
        println!("seed {seed}, step {step}: {kind} {path}");
        let after = export();
        let elsewhere = |export: &str| {
            let own = [format!("\"from\":\"{path}"), format!("\"id\":\"{path}")];
            let lines = export
                .lines()
                .filter(|line| !own.iter().any(|own| line.contains(own)));
            lines.map(str::to_owned).collect::<BTreeSet<_>>()
        };
        let is_one_file = !matches!(kind, "move" | "checkout");
        distant_effects += usize::from(is_one_file && elsewhere(&before) != elsewhere(&after));
        before = after;
    }
    distant_effects
}

pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("RANDOM_EDIT_SEEDS").map_or(2, |count| count.parse().unwrap())
}

#[test]
fn after_each_step_of_a_random_edit_sequence_the_export_equals_a_clean_builds() {
    check_families(FAMILIES);
}

#[test]
fn random_edits_heal_exactly_where_names_are_shared_between_files() {
    check_families(namespaced::NAMESPACED);
}

fn check_families(families: &[Family]) {
    for family in families {
        let run = |seed| {
            let repo = Repo::new("");
            edit_at_random(&repo, family, seed, || repo.assert_equals_rebuild("code"))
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
