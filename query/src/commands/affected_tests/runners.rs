//! The commands that run some test files, by the runners that the projects around them use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use graph::paths::{child, extension, file_name, folder_of, folders_above, without_extension};
use graph::{Name, SymbolKind};
use schemars::JsonSchema;
use serde::Serialize;

use crate::code::{Reader, language_family};
use crate::failure::Result;
use crate::report::entry;
use crate::text::counted;

/// No project file that names a test runner is larger.
const LARGEST_PROJECT_FILE: u64 = 1 << 20;

/// A command that runs some of the test files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct TestCommand {
    /// The name of the runner.
    pub runner: String,
    /// The folder to run it in, from the root.
    pub cwd: String,
    /// The program and its arguments.
    pub argv: Vec<String>,
    /// With `--repo`: its repository.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repo: Option<String>,
}

entry!(TestCommand, repo);

impl TestCommand {
    /// The command as a POSIX shell would take it in the root.
    pub fn shell_line(&self) -> String {
        let words: Vec<_> = self.argv.iter().map(|word| quoted(word)).collect();
        let command = words.join(" ");
        if self.cwd == "." {
            return command;
        }
        format!("(cd {} && {command})", quoted(&argument(&self.cwd)))
    }
}

fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./=,:@+".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// `path` in a form that no program takes for an option.
fn argument(path: &str) -> String {
    if path.starts_with(['-', '@']) {
        return format!("./{path}");
    }
    path.to_owned()
}

/// How a runner takes the tests that it is to run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Joining {
    /// Each is an argument.
    Arguments,
    /// Each follows this option.
    EachAfter(&'static str),
    /// One argument has this start, and then all of them with this between.
    OneArgument(&'static str, &'static str),
}

/// One run of a runner, without its tests.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    runner: &'static str,
    folder: String,
    start: Vec<String>,
    joining: Joining,
}

impl Run {
    fn new(runner: &'static str, folder: &str, start: &[&str], joining: Joining) -> Self {
        Self {
            runner,
            folder: folder.to_owned(),
            start: start.iter().map(|word| (*word).to_owned()).collect(),
            joining,
        }
    }

    fn command(self, tests: BTreeSet<String>) -> TestCommand {
        let mut argv = self.start;
        match self.joining {
            Joining::Arguments => argv.extend(tests),
            Joining::EachAfter(option) => {
                argv.extend(tests.into_iter().flat_map(|test| [option.to_owned(), test]));
            }
            Joining::OneArgument(start, between) => {
                argv.push([start, &Vec::from_iter(tests).join(between)].concat());
            }
        }
        TestCommand {
            runner: self.runner.to_owned(),
            cwd: if self.folder.is_empty() {
                ".".to_owned()
            } else {
                self.folder
            },
            argv,
            repo: None,
        }
    }
}

/// A run, and the names by which it knows the tests of one file.
type Placement = (Run, Vec<String>);

/// One test file, and the project files around it.
struct TestFile<'a> {
    root: &'a Path,
    path: &'a str,
}

impl<'a> TestFile<'a> {
    fn exists(&self, folder: &str, name: &str) -> bool {
        self.root.join(child(folder, name)).exists()
    }

    fn text_of(&self, folder: &str, name: &str) -> String {
        staleness::read_text(self.root, &child(folder, name), LARGEST_PROJECT_FILE)
            .unwrap_or_default()
    }

    /// The nearest folder above the file that has one of `names`.
    fn nearest(&self, names: &[&str]) -> Option<&'a str> {
        folders_above(self.path).find(|folder| names.iter().any(|name| self.exists(folder, name)))
    }

    /// The file's path from `folder`, which holds it.
    fn below(&self, folder: &str) -> &'a str {
        let rest = self.path.strip_prefix(folder).unwrap_or(self.path);
        rest.trim_start_matches('/')
    }

    /// A run in `folder` that takes the file by its path.
    fn by_path(&self, runner: &'static str, folder: &str, start: &[&str]) -> Placement {
        let run = Run::new(runner, folder, start, Joining::Arguments);
        (run, vec![argument(self.below(folder))])
    }

    fn python(&self) -> Placement {
        const SETTINGS: [&str; 4] = ["pytest.ini", "pyproject.toml", "setup.cfg", "tox.ini"];
        let has_pytest = |folder: &str| {
            self.exists(folder, "conftest.py")
                || SETTINGS
                    .iter()
                    .any(|name| self.text_of(folder, name).contains("pytest"))
        };
        for script in ["manage.py", "runtests.py"] {
            if let Some(folder) = self.nearest(&[script])
                && self.text_of(folder, script).contains("django")
                && !folders_above(self.path).any(has_pytest)
            {
                let mut run = Run::new("django", folder, &["python", script], Joining::Arguments);
                if script == "manage.py" {
                    run.start.push("test".to_owned());
                }
                let module = without_extension(self.below(folder)).replace('/', ".");
                return (run, vec![argument(&module)]);
            }
        }
        let folder = self.nearest(&SETTINGS).unwrap_or_default();
        self.by_path("pytest", folder, &["python", "-m", "pytest"])
    }

    fn go(&self) -> Placement {
        let folder = self.nearest(&["go.mod"]).unwrap_or_default();
        let package = format!("./{}", folder_of(self.below(folder)));
        (
            Run::new("go", folder, &["go", "test"], Joining::Arguments),
            vec![package],
        )
    }

    fn rust(&self) -> Option<Placement> {
        let folder = self.nearest(&["Cargo.toml"])?;
        let parts: Vec<_> = self.below(folder).split('/').collect();
        let has_library = self.exists(folder, "src/lib.rs");
        let has_program = self.exists(folder, "src/main.rs");
        let targets = match parts[..] {
            ["tests", file] => vec![format!("--test={}", without_extension(file))],
            ["tests", name, ..] if self.exists(folder, &format!("tests/{name}/main.rs")) => {
                vec![format!("--test={name}")]
            }
            ["src", "main.rs"] | ["src", "bin", ..] => vec!["--bins".to_owned()],
            ["src", ..] if has_library && !has_program => vec!["--lib".to_owned()],
            ["src", ..] if has_library => vec!["--lib".to_owned(), "--bins".to_owned()],
            ["benches", ..] => vec!["--benches".to_owned()],
            ["examples", ..] => vec!["--examples".to_owned()],
            _ => vec!["--tests".to_owned()],
        };
        Some((
            Run::new("cargo", folder, &["cargo", "test"], Joining::Arguments),
            targets,
        ))
    }

    fn javascript(&self) -> Option<Placement> {
        for folder in folders_above(self.path) {
            let manifest = self.text_of(folder, "package.json");
            let has = |package: &str| manifest.contains(&format!("\"{package}\""));
            let uses_playwright = || self.text_of("", self.path).contains("@playwright/test");
            if has("cypress") && file_name(self.path).contains(".cy.") {
                let start = ["npx", "cypress", "run", "--spec"];
                let run = Run::new("cypress", folder, &start, Joining::OneArgument("", ","));
                return Some((run, vec![argument(self.below(folder))]));
            } else if has("@playwright/test") && uses_playwright() {
                return Some(self.by_path("playwright", folder, &["npx", "playwright", "test"]));
            } else if has("vitest") {
                return Some(self.by_path("vitest", folder, &["npx", "vitest", "run"]));
            } else if has("jest") {
                return Some(self.by_path("jest", folder, &["npx", "jest", "--runTestsByPath"]));
            } else if has("mocha") {
                let start = [&["npx", "mocha"], &mocha_preloads(&manifest)[..]].concat();
                return Some(self.by_path("mocha", folder, &start));
            } else if manifest.contains("node --test") {
                return Some(self.by_path("node", folder, &["node", "--test"]));
            }
        }
        None
    }

    fn jvm(&self, classes: Vec<String>) -> Option<Placement> {
        let folder = self.nearest(&["pom.xml", "build.gradle", "build.gradle.kts"])?;
        if self.exists(folder, "pom.xml") {
            let joining = Joining::OneArgument("-Dtest=", ",");
            return Some((
                Run::new("maven", folder, &["mvn", "test"], joining),
                classes,
            ));
        }
        let mut program = "gradle".to_owned();
        if let Some(top) = self.nearest(&["gradlew"]) {
            let depth = |folder: &str| folder.split('/').filter(|part| !part.is_empty()).count();
            program = format!(
                "./{}gradlew",
                "../".repeat(depth(folder).saturating_sub(depth(top)))
            );
        }
        let run = Run::new(
            "gradle",
            folder,
            &[&program, "test"],
            Joining::EachAfter("--tests"),
        );
        Some((run, classes))
    }

    fn scala(&self, classes: Vec<String>) -> Option<Placement> {
        let Some(folder) = self.nearest(&["build.sbt"]) else {
            return self.jvm(classes);
        };
        let joining = Joining::OneArgument("testOnly ", " ");
        let patterns = classes.iter().map(|class| format!("*{class}")).collect();
        Some((Run::new("sbt", folder, &["sbt"], joining), patterns))
    }

    fn lua(&self) -> Option<Placement> {
        let folder = self.nearest(&[".busted"])?;
        Some(self.by_path("busted", folder, &["busted"]))
    }

    fn dotnet(&self, classes: Vec<String>) -> Option<Placement> {
        let project_in = |folder: &'a str| {
            let entries = self.root.join(folder).read_dir().ok()?.flatten();
            let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
            Some((
                folder,
                names.filter(|name| extension(name) == "csproj").min()?,
            ))
        };
        let (folder, project) = folders_above(self.path).find_map(project_in)?;
        let start = ["dotnet", "test", &argument(&project), "--filter"];
        let filters = classes
            .iter()
            .map(|class| format!("FullyQualifiedName~{class}"));
        Some((
            Run::new("dotnet", folder, &start, Joining::OneArgument("", "|")),
            filters.collect(),
        ))
    }

    fn php(&self, classes: Vec<String>) -> Placement {
        let folder = self
            .nearest(&["phpunit.xml", "phpunit.xml.dist", "composer.json"])
            .unwrap_or_default();
        if self
            .text_of(folder, "composer.json")
            .contains("pestphp/pest")
        {
            return self.by_path("pest", folder, &["vendor/bin/pest"]);
        }
        // Older versions of PHPUnit take only one path.
        let start = ["vendor/bin/phpunit", "--filter"];
        (
            Run::new("phpunit", folder, &start, Joining::OneArgument("", "|")),
            classes,
        )
    }

    fn swift(&self, suites: Vec<String>) -> Option<Placement> {
        let folder = self.nearest(&["Package.swift"])?;
        let start = ["swift", "test"];
        let run = Run::new("swift", folder, &start, Joining::EachAfter("--filter"));
        Some((run, suites))
    }

    fn dart(&self) -> Option<Placement> {
        let folder = self.nearest(&["pubspec.yaml"])?;
        let is_flutter = self
            .text_of(folder, "pubspec.yaml")
            .contains("sdk: flutter");
        let program = if is_flutter { "flutter" } else { "dart" };
        Some(self.by_path(program, folder, &[program, "test"]))
    }

    fn ruby(&self) -> Placement {
        let folder = self.nearest(&["Gemfile"]).unwrap_or_default();
        if self.path.ends_with("_spec.rb") {
            return self.by_path("rspec", folder, &["bundle", "exec", "rspec"]);
        }
        if self.exists(folder, "bin/rails") {
            return self.by_path("rails", folder, &["bin/rails", "test"]);
        }
        let start = [
            "ruby",
            "-Ilib",
            "-Itest",
            "-e",
            "ARGV.each { |file| load file }",
        ];
        self.by_path("minitest", folder, &start)
    }
}

/// The `--require` options of the scripts in a `package.json`, which set up the tests.
fn mocha_preloads(manifest: &str) -> Vec<&str> {
    let script = manifest
        .lines()
        .find(|line| line.contains("\"test\"") && line.contains("mocha"));
    let words: Vec<_> = script.unwrap_or_default().split([' ', '"']).collect();
    let options = words
        .windows(2)
        .filter(|pair| matches!(pair[0], "--require" | "-r"));
    options.flatten().copied().collect()
}

/// The names of the outermost classes in the file at `path`.
fn classes_of(code: &Reader<'_>, path: &Name) -> Result<Vec<String>> {
    let mut classes = code.view.nearest().symbols_in(std::slice::from_ref(path))?;
    classes.retain(|symbol| symbol.kind == SymbolKind::Class);
    let is_outermost =
        |class: &&graph::Symbol| classes.iter().all(|outer| outer.id.symbol != class.parent);
    Ok(classes
        .iter()
        .filter(is_outermost)
        .map(|class| class.name.to_string())
        .collect())
}

/// The outermost name around each test and class in the Swift file at `path`. For a test in an
/// extension, that is the extended type.
fn swift_suites(code: &Reader<'_>, path: &Name) -> Result<Vec<String>> {
    let symbols = code.view.nearest().symbols_in(std::slice::from_ref(path))?;
    let holders = symbols.iter().filter(|symbol| {
        let is_test = symbol.name.starts_with("test") || symbol.signature.contains("@Test");
        symbol.kind == SymbolKind::Class || symbol.kind.is_function() && is_test
    });
    let names = holders.filter_map(|symbol| symbol.id.symbol.split(['.', '~']).next());
    Ok(names.map(str::to_owned).collect())
}

/// The commands that run the test files at `paths`, and the files whose runner is unknown. It warns
/// of those.
pub(super) fn commands_for(
    code: &Reader<'_>,
    paths: Vec<Name>,
) -> Result<(Vec<TestCommand>, Vec<Name>)> {
    if !code.workspace().settings().has_checkout {
        if !paths.is_empty() {
            code.warn(
                "no command is given for its tests, because that needs a checkout".to_owned(),
            );
        }
        return Ok((Vec::new(), paths));
    }
    let mut runs = BTreeMap::<Run, BTreeSet<String>>::new();
    let mut left_out = Vec::new();
    for path in &paths {
        let file = TestFile {
            root: code.root,
            path,
        };
        let placement = match language_family(path).unwrap_or_default() {
            "python" => Some(file.python()),
            "go" => Some(file.go()),
            "rust" => file.rust(),
            "javascript" => file.javascript(),
            "java" => file.jvm(classes_of(code, path)?),
            "csharp" => file.dotnet(classes_of(code, path)?),
            "php" => Some(file.php(classes_of(code, path)?)),
            "swift" => file.swift(swift_suites(code, path)?),
            "dart" => file.dart(),
            "scala" => file.scala(classes_of(code, path)?),
            "lua" => file.lua(),
            "ruby" => Some(file.ruby()),
            _ => None,
        };
        match placement {
            Some((run, tests)) if !tests.is_empty() => runs.entry(run).or_default().extend(tests),
            _ => left_out.push(path.clone()),
        }
    }
    if let Some(first) = left_out.first() {
        code.warn(format!(
            "no command is given for {}, such as {first}, because no known runner was found",
            counted(left_out.len(), "test file")
        ));
    }
    let commands = runs.into_iter().map(|(run, tests)| run.command(tests));
    Ok((commands.collect(), left_out))
}
