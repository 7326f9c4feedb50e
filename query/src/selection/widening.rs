//! Which tests a file may affect if the graph can't say.

use graph::naming::{is_test_folder, is_test_path};
use graph::paths::{extension, file_name, folder_of, folders_above};

use crate::code::language_family;

/// The files that say how one language's code is built, by the start of their names.
const MANIFESTS: [(&str, &[&str]); 12] = [
    ("rust", &["Cargo.", "rust-toolchain", "build.rs"]),
    ("go", &["go.mod", "go.sum", "go.work"]),
    (
        "javascript",
        &[
            "package.json",
            "package-lock.",
            "yarn.lock",
            "pnpm-",
            "bun.lock",
            "tsconfig",
            "jest.",
            "vitest.",
            "vite.config",
            "babel.config",
            ".babelrc",
            ".mocharc",
            "setupTests",
        ],
    ),
    (
        "python",
        &[
            "pyproject.toml",
            "setup.py",
            "setup.cfg",
            "pytest.ini",
            "tox.ini",
            "requirements",
            "poetry.lock",
            "uv.lock",
            "Pipfile",
        ],
    ),
    (
        "java",
        &["pom.xml", "build.gradle", "settings.gradle", "gradle."],
    ),
    (
        "csharp",
        &[
            "Directory.Build.",
            "Directory.Packages.",
            "packages.lock.json",
        ],
    ),
    (
        "swift",
        &["Package.swift", "Package@swift", "Package.resolved"],
    ),
    (
        "dart",
        &["pubspec.", "dart_test.yaml", "flutter_test_config.dart"],
    ),
    ("ruby", &["Gemfile", "Rakefile", ".rspec"]),
    ("scala", &["build.sbt", "build.mill"]),
    ("lua", &[".busted"]),
    ("php", &["composer.", "phpunit.xml"]),
];

/// All the tests in a folder, perhaps of one language only.
pub(crate) struct Widening {
    /// It ends in a slash, unless it is the root.
    prefix: String,
    family: Option<&'static str>,
    pub why: String,
}

fn manifest_family(path: &str) -> Option<&'static str> {
    // Bundler, Rack and Rails load these, and no code names them.
    if matches!(extension(path), "gemspec" | "ru" | "jbuilder") {
        return Some("ruby");
    }
    let name = file_name(path);
    let is_listed = |starts: &[&str]| starts.iter().any(|start| name.starts_with(start));
    let row = MANIFESTS.iter().find(|(_, starts)| is_listed(starts));
    row.map(|(family, _)| *family)
}

/// Whether a build tool or a test runner loads the source file at `path` without any import.
pub(super) fn is_loaded_by_tools(path: &str) -> bool {
    manifest_family(path).is_some()
}

impl Widening {
    /// The tests that may depend on the file at `path`, for the reason `why`.
    pub fn around(path: &str, why: String) -> Self {
        let outermost = folders_above(path)
            .filter(|folder| is_test_folder(file_name(folder)))
            .last();
        let folder = match outermost {
            // Go keeps a package's data beside its tests.
            Some(data) if file_name(data) == "testdata" => folder_of(data),
            Some(tests) => tests,
            None => "",
        };
        let mut family = manifest_family(path);
        if is_test_path(path) {
            family = language_family(path);
        }
        Self {
            prefix: if folder.is_empty() {
                String::new()
            } else {
                format!("{folder}/")
            },
            family,
            why,
        }
    }

    /// Lets it cover the whole repository, if its folder has none of `test_files`.
    pub fn ensure_some<'p>(&mut self, mut test_files: impl Iterator<Item = &'p str>) {
        if !test_files.any(|path| self.covers(path)) {
            self.prefix.clear();
        }
    }

    pub fn covers(&self, test_file: &str) -> bool {
        let is_of_family = self.family.is_none() || self.family == language_family(test_file);
        is_of_family && test_file.starts_with(&self.prefix)
    }
}
