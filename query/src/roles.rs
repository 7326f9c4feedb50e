//! Which source files are the repository's own work, and which are tests, vendored or generated.

use extract::Label;
use graph::naming::{is_test_file, is_test_folder, is_test_path};
use graph::paths::{child, extension, file_name, folder_of, without_extension};
use graph::{CodeGraph, EdgeKind, File, Name, NodeId};
use rustc_hash::FxHashMap;
use schemars::JsonSchema;
use serde::Serialize;

use crate::code::Reader;
use crate::failure::Result;

#[rustfmt::skip]
const VENDOR_FOLDERS: [&str; 11] = [
    "vendor", "vendors", "vendored", "third_party", "third-party", "thirdparty", "3rdparty",
    "node_modules", "bower_components", "site-packages", "Pods",
];
/// These hold others' code in C and C++. Elsewhere they are ordinary names.
const C_VENDOR_FOLDERS: [&str; 4] = ["deps", "extern", "external", "externals"];
#[rustfmt::skip]
const TEST_FOLDERS: [&str; 11] = [
    "__mocks__", "__fixtures__", "__snapshots__", "__test__", "testutil", "testutils", "test-utils",
    "test_utils", "testsuite", "testFixtures", "regress",
];
/// The names of files that serve tests from among other code, in lower case.
const TEST_HELPERS: [&str; 4] = ["testutil", "testutils", "testhelper", "testhelpers"];
const GENERATED_FOLDERS: [&str; 2] = ["generated", "__generated__"];
#[rustfmt::skip]
const GENERATED_ENDINGS: [&str; 16] = [
    ".min.js", "-min.js", ".bundle.js", ".pb.go", ".pb.cc", ".pb.h", "_pb2.py", "_pb2_grpc.py",
    ".g.cs", ".Designer.cs", ".designer.cs", ".g.dart", ".freezed.dart", ".gen.go", ".gen.ts",
    ".generated.ts",
];
#[rustfmt::skip]
const EXAMPLE_FOLDERS: [&str; 13] = [
    "example", "examples", "sample", "samples", "demo", "demos", "doc", "docs", "bench", "benches",
    "benchmark", "benchmarks", "website",
];

/// Whose work some code is, and what for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// It is written here, and is no test.
    Own,
    /// Tests, and what is kept with them.
    Test,
    /// A copy of another project's code.
    Vendored,
    /// A program wrote it.
    Generated,
}

/// Every source file, with its role. A file's number is its position in the order of paths.
pub(crate) struct Roles {
    files: Vec<File>,
    roles: Vec<Role>,
    numbers: FxHashMap<Name, usize>,
}

impl Roles {
    pub fn read(code: &Reader<'_>) -> Result<Self> {
        let store = code.store()?;
        let files = store.all_files()?;
        let paths = files.iter().map(|file| file.path.clone());
        let mut all = Self {
            numbers: paths.zip(0..).collect(),
            roles: Vec::new(),
            files,
        };
        let generated = store.files_declaring(Label::Generated.key())?;
        let libraries = store.files_declaring(Label::Library.key())?;
        let mut roles = Vec::with_capacity(all.files.len());
        let is_beside = |a: &File, b: &File| {
            a.language == b.language && folder_of(&a.path) == folder_of(&b.path)
        };
        for neighbours in all.files.chunk_by(is_beside) {
            let of_folder = all.role_of_folder(&neighbours[0]);
            for file in neighbours {
                let role = match of_folder {
                    Role::Own if all.is_test(store, file)? => Role::Test,
                    Role::Own if libraries.contains(&file.path) && is_served(&file.path) => {
                        Role::Vendored
                    }
                    Role::Own if generated.contains(&file.path) => Role::Generated,
                    Role::Own if is_named_as_generated(&file.path) => Role::Generated,
                    role => role,
                };
                roles.push(role);
            }
        }
        all.roles = roles;
        Ok(all)
    }

    /// All source files, by number.
    pub fn files(&self) -> &[File] {
        &self.files
    }

    /// The number of the source file at `path`.
    pub fn number_of(&self, path: &str) -> Option<usize> {
        self.numbers.get(path).copied()
    }

    /// The role of the file with this `number`.
    pub fn at(&self, number: usize) -> Role {
        self.roles[number]
    }

    /// The role of the source file at `path`.
    pub fn of(&self, path: &str) -> Option<Role> {
        self.number_of(path).map(|number| self.at(number))
    }

    /// The numbers of the files at any depth in `folder`.
    pub fn below(&self, folder: &str) -> std::ops::Range<usize> {
        let prefix = child(folder, "");
        let start = self.files.partition_point(|file| *file.path < *prefix);
        let count = self.files[start..].partition_point(|file| file.path.starts_with(&prefix));
        start..start + count
    }

    /// The role that the folders above `file` give it.
    fn role_of_folder(&self, file: &File) -> Role {
        let folder = folder_of(&file.path);
        let mut role = Role::Own;
        let mut end = 0;
        for name in folder.split('/') {
            end += name.len();
            if holds_copies(name, &file.language) {
                return Role::Vendored;
            }
            if holds_tests(name, &file.language) && !self.is_test_library(&folder[..end]) {
                role = Role::Test;
            } else if role == Role::Own && GENERATED_FOLDERS.contains(&name) {
                role = Role::Generated;
            }
            end += 1;
        }
        role
    }

    /// Whether `folder` is a part of a Python package that serves its users' tests, as `django.test`.
    fn is_test_library(&self, folder: &str) -> bool {
        if file_name(folder) != "test" || !self.is_in_python_package(folder) {
            return false;
        }
        let mut files = self.files[self.below(folder)].iter();
        !files.any(|file| is_test_file(file_name(&file.path)))
    }

    fn is_in_python_package(&self, path: &str) -> bool {
        let marker = child(folder_of(path), "__init__.py");
        self.number_of(&marker).is_some()
    }

    /// Whether `file`, which is in no folder of tests, is one.
    fn is_test(&self, graph: &dyn CodeGraph, file: &File) -> Result<bool> {
        let name = file_name(&file.path);
        if TEST_HELPERS.contains(&without_extension(name).to_lowercase().as_str()) {
            return Ok(true);
        }
        if !is_test_file(name) {
            return Ok(false);
        }
        // Only some languages call their tests specs.
        if !has_specs(&file.language) && !is_test_file(&name.replace("spec", "")) {
            return Ok(false);
        }
        if name == "test.py" {
            return Ok(!self.is_in_python_package(&file.path));
        }
        if name == "tests.py" {
            let imports =
                graph.edges_into(&[NodeId::file(file.path.clone())], &[EdgeKind::Imports])?;
            return Ok(imports.iter().all(|import| is_test_path(&import.path)));
        }
        Ok(file.language != "go" || name.ends_with("_test.go"))
    }
}

fn has_specs(language: &str) -> bool {
    matches!(language, "ruby" | "lua" | "javascript" | "typescript")
}

/// Whether a folder's name is a part of a namespace, and so may be any word of the business.
fn has_namespace_folders(language: &str) -> bool {
    matches!(language, "java" | "kotlin" | "scala" | "csharp")
}

fn holds_copies(folder: &str, language: &str) -> bool {
    let name = folder.trim_start_matches('_');
    if VENDOR_FOLDERS.contains(&name) {
        return !has_namespace_folders(language) || name.contains("party");
    }
    if is_named_as_release(name) {
        return true;
    }
    matches!(language, "c" | "cpp") && C_VENDOR_FOLDERS.contains(&name)
}

/// Whether `folder` is named like an unpacked release, such as `jquery-3.7.1`.
fn is_named_as_release(folder: &str) -> bool {
    let Some((_, version)) = folder.rsplit_once('-') else {
        return false;
    };
    let numbers: Vec<_> = version.split('.').collect();
    numbers.len() >= 3 && numbers.iter().all(|number| number.parse::<u32>().is_ok())
}

fn holds_tests(folder: &str, language: &str) -> bool {
    is_test_folder(folder)
        || TEST_FOLDERS.contains(&folder)
        || folder.ends_with("_tests")
        || folder.ends_with("-tests")
        || (folder == "spec" && has_specs(language))
}

/// Whether the file at `path` lies where a site keeps the scripts that it sends as they are.
fn is_served(path: &str) -> bool {
    let mut folders = folder_of(path).split('/');
    folders.any(|folder| matches!(folder, "static" | "assets" | "public" | "wwwroot" | "libs"))
}

fn is_named_as_generated(path: &str) -> bool {
    if matches!(file_name(path), "gradlew" | "mvnw") {
        return true;
    }
    GENERATED_ENDINGS
        .iter()
        .any(|ending| path.ends_with(ending))
}

/// Whether the file at `path` is an example, a benchmark or a part of the docs, and so of the
/// repository's own work but not of its product.
pub(crate) fn is_example(path: &str) -> bool {
    let mut folders = folder_of(path).split('/');
    let is_example = |folder: &str| EXAMPLE_FOLDERS.contains(&folder.trim_start_matches('_'));
    // `com/example` is the usual name of a package.
    if matches!(extension(path), "java" | "kt" | "scala") {
        return folders
            .take_while(|folder| *folder != "src")
            .any(is_example);
    }
    folders.any(is_example)
}
