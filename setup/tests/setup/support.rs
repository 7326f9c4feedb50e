//! A scratch repository, and checks that every kind of file must pass.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use setup::{Action, Agent, Mode, Request, SetupError, SetupReport};

pub const SKILL: &str = ".claude/skills/intel-query/SKILL.md";
/// No report or error may show this.
pub const SECRET: &str = "hunter2";

pub struct Repo {
    _scratch: tempfile::TempDir,
    pub root: PathBuf,
    pub home: PathBuf,
}

/// Everything in a folder.
pub type Snapshot = BTreeMap<PathBuf, String>;

impl Repo {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let repo = Self {
            root: scratch.path().join("repo"),
            home: scratch.path().join("home"),
            _scratch: scratch,
        };
        fs::create_dir(&repo.root).unwrap();
        fs::create_dir(&repo.home).unwrap();
        for (path, text) in files {
            repo.write(path, text);
        }
        repo
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::write(self.with_folders(path), content).unwrap();
    }

    pub fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.with_folders(path)).unwrap();
    }

    fn with_folders(&self, path: &str) -> PathBuf {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn has(&self, path: &str) -> bool {
        self.root.join(path).exists()
    }

    pub fn snapshot(&self) -> Snapshot {
        let mut snapshot = Snapshot::new();
        let mut folders = vec![self.root.clone(), self.home.clone()];
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(folder).unwrap() {
                let path = entry.unwrap().path();
                let description = if let Ok(target) = fs::read_link(&path) {
                    format!("a link to {}", target.display())
                } else if path.is_dir() {
                    folders.push(path.clone());
                    "a folder".to_owned()
                } else {
                    fs::read(&path).unwrap().escape_ascii().to_string()
                };
                snapshot.insert(path, description);
            }
        }
        snapshot
    }

    pub fn try_run(&self, mode: Mode, agents: &[Agent]) -> Result<SetupReport, SetupError> {
        let outcome = setup::run(&Request {
            root: &self.root,
            home: Some(&self.home),
            agents,
            mode,
        });
        assert!(!format!("{outcome:?}").contains(SECRET), "{outcome:?}");
        outcome
    }

    #[track_caller]
    pub fn run(&self, mode: Mode, agents: &[Agent]) -> SetupReport {
        self.try_run(mode, agents).unwrap()
    }

    /// Checks that a preview writes nothing and foretells the write, that a second write changes
    /// nothing, and that a removal gives every byte back. Returns `path` as it was written.
    #[track_caller]
    pub fn round_trip(&self, agents: &[Agent], path: &str) -> String {
        let before = self.snapshot();
        let preview = self.run(Mode::Preview, agents);
        assert_eq!(self.snapshot(), before);
        assert_eq!(self.run(Mode::Write, agents).files, preview.files);
        let written = self.snapshot();
        let text = self.read(path);
        for file in self.run(Mode::Write, agents).files {
            assert_eq!(file.diff, None);
        }
        assert_eq!(self.snapshot(), written);
        self.run(Mode::Remove, agents);
        assert_eq!(self.snapshot(), before, "after writing {text:?}");
        text
    }

    /// Checks that each mode is refused with a message that starts with `start`, and changes nothing.
    #[track_caller]
    pub fn assert_refused(&self, agent: Agent, start: &str) {
        let before = self.snapshot();
        for mode in [Mode::Preview, Mode::Write, Mode::Remove] {
            let message = self.try_run(mode, &[agent]).unwrap_err().to_string();
            assert!(message.starts_with(start), "{message}");
            assert_eq!(self.snapshot(), before);
        }
    }

    /// Checks that `mode` leaves `path` as it is, with a note that has `words`.
    #[track_caller]
    pub fn assert_kept(&self, mode: Mode, agent: Agent, path: &str, words: &str) {
        let before = self.read(path);
        let report = self.run(mode, &[agent]);
        let file = report.files.iter().find(|file| file.path == path).unwrap();
        assert_eq!(file.action, Action::Kept);
        assert!(file.note.as_ref().unwrap().contains(words), "{file:?}");
        assert_eq!(self.read(path), before);
    }
}

/// `text` as different editors save it.
pub fn saved_forms(text: &str) -> Vec<String> {
    vec![
        text.to_owned(),
        text.replace('\n', "\r\n"),
        text.replacen('\n', "\r\n", 1),
        text.replace("  ", "\t"),
        text.replace('\n', " \n"),
        text.trim_end().to_owned(),
        format!("\u{feff}{text}"),
        format!("\n\n{text}\n\n"),
    ]
}

/// The value of JSON that may have comments and trailing commas.
#[track_caller]
pub fn json_of(text: &str) -> serde_json::Value {
    let options = jsonc_parser::ParseOptions {
        allow_missing_commas: false,
        ..Default::default()
    };
    jsonc_parser::parse_to_serde_value(text.trim_start_matches('\u{feff}'), &options).unwrap()
}
