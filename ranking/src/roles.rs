//! What a file is for, going by the conventions for paths, and what a question asks for.

use graph::naming::is_test_path;
use graph::paths;
use graph::sqlite::{CatalogFile, UnitKind, UnitShape};
use graph::words::words;

/// What a unit is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The product's own code.
    Main,
    Test,
    /// A page of the docs.
    Page,
    /// An example or a benchmark.
    Example,
    /// Code that is changed elsewhere or not at all: generated, vendored, or only declaring.
    Copy,
}

#[rustfmt::skip]
const EXAMPLE_FOLDERS: [&str; 15] = [
    "example", "examples", "sample", "samples", "demo", "demos", "tutorial", "tutorials", "doc",
    "docs", "gallery", "bench", "benches", "benchmark", "benchmarks",
];
#[rustfmt::skip]
const COPY_FOLDERS: [&str; 11] = [
    "vendor", "vendored", "third_party", "thirdparty", "extern", "externals", "node_modules",
    "dist", "generated", "compat", "legacy",
];
#[rustfmt::skip]
const COPY_ENDINGS: [&str; 7] = [
    ".min.js", ".d.ts", ".pyi", ".pb.go", "_pb2.py", ".g.cs", ".Designer.cs",
];

/// How much a question is about units of some role.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Interest {
    None,
    /// It may be, or it may be about code that deals with them, as "test client" is.
    Possible,
    Clear,
}

impl Role {
    /// The role of the code in `file`.
    pub fn of_file(file: &CatalogFile) -> Self {
        let path = &*file.path;
        let is_under = |names: &[&str]| {
            let mut folders = paths::folder_of(path).split('/');
            folders.any(|folder| names.contains(&folder.trim_start_matches('_')))
        };
        let has_copy_ending = COPY_ENDINGS.iter().any(|ending| path.ends_with(ending));
        if is_test_path(path) {
            Self::Test
        } else if is_under(&EXAMPLE_FOLDERS) {
            Self::Example
        } else if file.is_generated || has_copy_ending || is_under(&COPY_FOLDERS) {
            Self::Copy
        } else {
            Self::Main
        }
    }

    /// The role of the unit with `shape`, in a file of this role.
    pub fn of_unit(self, shape: &UnitShape) -> Self {
        if shape.kind == UnitKind::Passage {
            Self::Page
        } else if shape.is_named_as_test {
            Self::Test
        } else {
            self
        }
    }

    /// The words that clearly ask for it, and those that may.
    fn words(self) -> (&'static [&'static str], &'static [&'static str]) {
        match self {
            Self::Main => (&[], &[]),
            Self::Test => (
                &["tests", "tested", "specs"],
                &["test", "testing", "spec", "fixture", "fixtures", "mock"],
            ),
            Self::Page => (
                &["docs", "documented", "documentation", "readme", "changelog"],
                &[
                    "doc", "guide", "manual", "tutorial", "plan", "plans", "spec",
                ],
            ),
            Self::Example => (
                &["examples", "benchmarks"],
                &["example", "sample", "demo", "tutorial", "benchmark"],
            ),
            Self::Copy => (
                &["vendored"],
                &["generated", "vendor", "compat", "compatibility", "legacy"],
            ),
        }
    }

    /// How much a question with this `title` is about it.
    pub fn interest(self, title: &str) -> Interest {
        let (clear, possible) = self.words();
        let words = words(title);
        let has_one_of = |list: &[&str]| words.iter().any(|word| list.contains(&&**word));
        if has_one_of(clear) {
            Interest::Clear
        } else if has_one_of(possible) {
            Interest::Possible
        } else {
            Interest::None
        }
    }
}
