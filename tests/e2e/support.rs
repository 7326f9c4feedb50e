//! A scratch repository, and ways to run the binary in it.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use serde_json::Value;

pub const BINARY: &str = env!("CARGO_BIN_EXE_intel-query");

/// `lib.py` defines `tax`, and `bill` in `app.py` calls it.
pub const SHOP: &str = "//- lib.py
def tax(amount):
    return amount
//- app.py
from lib import tax
def bill():
    return tax(1)
";

/// A second caller of `tax`.
pub const REFUND: &str = "from lib import tax\ndef refund():\n    tax(2)\n";

pub struct Repo {
    /// This folder holds the root, and beside it a home folder.
    scratch: tempfile::TempDir,
    pub root: PathBuf,
    /// These are set for every run of the program.
    pub variables: Vec<(String, String)>,
}

impl Repo {
    /// A folder with the files of `fixture`, each starting at a `//- path` line, and no git.
    pub fn plain(fixture: &str) -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = fs::canonicalize(scratch.path()).unwrap().join("repo");
        let mut repo = Self {
            scratch,
            root,
            variables: Vec::new(),
        };
        // CI runs the suites about the store a second time this way.
        if std::env::var("TEST_BACKEND").is_ok_and(|backend| backend == "neo4j") {
            repo = crate::server::Neo4j::find().unwrap().backing(repo);
        }
        fs::create_dir(&repo.root).unwrap();
        fs::create_dir(repo.home()).unwrap();
        repo.write_all(fixture);
        repo
    }

    /// A new git repository whose one commit holds `fixture`.
    pub fn new(fixture: &str) -> Self {
        let repo = Self::plain(fixture);
        repo.sh("git init -q -b main; git add -A; git commit -q --allow-empty -m first");
        repo
    }

    /// A new git repository with `fixture`, whose code graph is built.
    pub fn indexed(fixture: &str) -> Self {
        let repo = Self::new(fixture);
        repo.ask("refresh --class code");
        repo
    }

    /// Sets one more variable for every run.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.variables.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn outside(&self) -> &Path {
        self.scratch.path()
    }

    pub fn home(&self) -> PathBuf {
        self.outside().join("home")
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_all(&self, fixture: &str) {
        for file in fixture.split("//- ").skip(1) {
            let (path, text) = file.split_once('\n').unwrap();
            self.write(path, text);
        }
    }

    /// `program` in the root, with none of this machine's settings.
    pub fn command(&self, program: impl AsRef<std::ffi::OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(&self.root)
            .stdin(Stdio::null())
            .env_clear();
        command
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("HOME", self.home());
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "test");
            command.env(format!("GIT_{role}_EMAIL"), "test@example.invalid");
        }
        command
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("BINARY", BINARY);
        command.envs(self.variables.iter().cloned());
        command
    }

    /// Runs a shell script, in which `$BINARY` is the program, and returns what it printed.
    #[track_caller]
    pub fn sh(&self, script: &str) -> String {
        let output = self.command("sh").args(["-ec", script]).output().unwrap();
        assert!(output.status.success(), "{script}: {output:?}");
        String::from_utf8(output.stdout).unwrap()
    }

    /// The program with these arguments, split at spaces.
    pub fn program(&self, arguments: &str) -> Command {
        let mut command = self.command(BINARY);
        command.args(arguments.split_whitespace());
        command
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.program(arguments).output().unwrap()
    }

    /// Runs the program with one more argument at the end, which may hold spaces.
    pub fn run_with(&self, arguments: &str, last: &str) -> Output {
        self.program(arguments).arg(last).output().unwrap()
    }

    /// The envelope of an answer that came from the configured back end.
    #[track_caller]
    pub fn ask(&self, arguments: &str) -> Value {
        let answer = answer(&self.run(arguments));
        assert!(
            !answer["warnings"]
                .to_string()
                .contains("from the local store"),
            "{answer}"
        );
        answer
    }

    /// The names in a fresh answer.
    #[track_caller]
    pub fn names(&self, arguments: &str) -> Vec<String> {
        self.fresh(arguments, "name")
    }

    /// One field of each result of a fresh answer.
    #[track_caller]
    pub fn fresh(&self, arguments: &str, field: &str) -> Vec<String> {
        let answer = self.ask(arguments);
        assert_eq!(answer["stale"], false, "{answer}");
        column(&answer["data"]["results"], field)
    }

    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        let output = self.run(arguments);
        let fell_back = String::from_utf8_lossy(&output.stderr).contains("from the local store");
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
        assert!(!fell_back, "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    /// Asserts that the healed `class` equals one built from nothing, and returns its export.
    #[track_caller]
    pub fn assert_equals_rebuild(&self, class: &str) -> String {
        let aside = tempfile::tempdir().unwrap();
        let healed = self.text(&format!("export --class {class}"));
        let from_nothing = format!(
            "export --class {class} --state-dir {}",
            aside.path().display()
        );
        let output = self
            .program(&from_nothing)
            .env("INTEL_QUERY_BACKEND", "sqlite")
            .output()
            .unwrap();
        let rebuilt = String::from_utf8(output.stdout).unwrap();
        assert!(
            healed == rebuilt,
            "only healed:\n{}\nonly rebuilt:\n{}",
            lines_only_in(&healed, &rebuilt),
            lines_only_in(&rebuilt, &healed)
        );
        healed
    }

    /// Runs SQL on a store. Its changes stay in the log, where pages need no checksum of ours.
    pub fn tamper(&self, store: &str, statements: &str) -> Connection {
        let store = Connection::open(self.root.join(format!(".intel/{store}.db"))).unwrap();
        let keep_log = DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE;
        store.set_db_config(keep_log, true).unwrap();
        store.execute_batch(statements).unwrap();
        store
    }

    /// Holds a class's lock as another process would, until the result is dropped.
    pub fn hold_lock(&self, class: &str) -> HeldLock {
        let file = File::create(self.root.join(format!(".intel/{class}.lock"))).unwrap();
        fs4::FileExt::lock(&file).unwrap();
        HeldLock(file)
    }

    pub fn is_run_by_root(&self) -> bool {
        self.sh("id -u").trim() == "0"
    }

    /// The program, bound by file permissions. Root gives up its right to override them.
    pub fn unprivileged(&self, arguments: &str) -> Command {
        if !self.is_run_by_root() {
            return self.program(arguments);
        }
        let mut command = self.command("setpriv");
        command
            .args([
                "--bounding-set=-dac_override,-dac_read_search",
                "--inh-caps=-all",
                BINARY,
            ])
            .args(arguments.split_whitespace());
        command
    }
}

impl Drop for Repo {
    fn drop(&mut self) {
        // Some tests take permissions away. If this fails, only a scratch folder is left behind.
        let _ = Command::new("chmod")
            .args(["-R", "u+rwX"])
            .arg(&self.root)
            .output();
    }
}

pub struct HeldLock(File);

impl Drop for HeldLock {
    /// Closing is not enough while another test's child, between fork and exec, shares the file.
    fn drop(&mut self) {
        // If this fails, closing the file still frees the lock.
        let _ = fs4::FileExt::unlock(&self.0);
    }
}

fn lines_only_in(text: &str, other: &str) -> String {
    let lines: Vec<_> = text.lines().filter(|line| !other.contains(line)).collect();
    lines.join("\n")
}

/// Asserts that `text` holds `part`, and shows the text if it does not.
#[track_caller]
pub fn assert_contains(text: impl AsRef<str>, part: &str) {
    let text = text.as_ref();
    assert!(text.contains(part), "`{part}` is not in: {text}");
}

/// The one line of JSON that `output` printed.
#[track_caller]
pub fn envelope(output: &Output) -> Value {
    let text = String::from_utf8_lossy(&output.stdout);
    assert_eq!(text.lines().count(), 1, "{output:?}");
    serde_json::from_str(&text).unwrap()
}

#[track_caller]
pub fn answer(output: &Output) -> Value {
    let envelope = envelope(output);
    assert_eq!(envelope["status"], "ok", "{envelope}");
    assert!(output.status.success(), "{output:?}");
    envelope
}

/// The reason and hint of a refusal that ended with `code`.
#[track_caller]
pub fn refusal(output: &Output, code: i32) -> String {
    let envelope = envelope(output);
    assert_eq!(envelope["status"], "unavailable", "{envelope}");
    assert_eq!(output.status.code(), Some(code), "{envelope}");
    format!(
        "{}; {}",
        envelope["reason"].as_str().unwrap(),
        envelope["hint"].as_str().unwrap()
    )
}

/// One field of each item of `list`, as text.
#[track_caller]
pub fn column(list: &Value, field: &str) -> Vec<String> {
    let values = list.as_array().unwrap().iter().map(|item| &item[field]);
    values
        .map(|value| value.as_str().map_or(value.to_string(), str::to_owned))
        .collect()
}

/// The freshness of the code class in `answer`.
pub fn code(answer: &Value) -> &Value {
    &answer["freshness"]["code"]
}

/// Waits for `condition`. The limit only keeps a failure from hanging.
#[track_caller]
pub fn eventually(what: &str, mut condition: impl FnMut() -> bool) {
    let give_up = Instant::now() + Duration::from_secs(120);
    while !condition() {
        assert!(Instant::now() < give_up, "never happened: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A Python file with `count` functions that call `tax`.
pub fn many_callers(prefix: &str, count: usize) -> String {
    let functions =
        (0..count).map(|number| format!("def {prefix}{number}():\n    tax({number})\n"));
    "from lib import tax\n".to_owned() + &functions.collect::<String>()
}
