//! Tells the files of a library, whose public names others may use, from those of an application.
//!
//! A package is a library unless its manifest, or a program in it, says otherwise.

use graph::Name;
use graph::paths::{child, file_name, folder_of, folders_above};
use graph::sqlite::SqliteCodeGraph;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::Value;

use super::conventions::fits_any;
use super::inventory::Inventory;
use crate::code::Reader;
use crate::entry_points::EntryKind;
use crate::failure::Result;
use crate::roles::is_example;

/// A program in one of these only builds or tries the package around it.
const TOOL_FOLDERS: [&str; 4] = ["tools", "scripts", "contrib", "fuzz*"];

/// The names of the manifests of `language`.
fn manifest_names(language: &str) -> &'static [&'static str] {
    match language {
        "rust" => &["Cargo.toml"],
        "go" => &["go.mod"],
        "python" => &["setup.py", "pyproject.toml"],
        "javascript" | "typescript" => &["package.json"],
        "java" | "kotlin" | "scala" => &["pom.xml", "build.gradle*", "build.sbt"],
        "csharp" => &["*.csproj"],
        "php" => &["composer.json"],
        "ruby" => &["*.gemspec"],
        "swift" => &["Package.swift"],
        "dart" => &["pubspec.yaml"],
        _ => &[],
    }
}

/// The files of one language that one manifest, or none, is nearest to.
struct Package<'a> {
    language: &'a str,
    folder: &'a str,
    /// The text of its manifests.
    manifest: Option<String>,
    /// The folders of its programs, from its own.
    programs: Vec<&'a str>,
    paths: &'a Paths<'a>,
}

/// The names of all the files in the store, by their folders.
struct Paths<'a>(FxHashMap<&'a str, Vec<&'a str>>);

impl Paths<'_> {
    fn names_in(&self, folder: &str) -> &[&str] {
        self.0.get(folder).map_or(&[], Vec::as_slice)
    }

    fn has(&self, folder: &str, patterns: &[&str]) -> bool {
        let mut names = self.names_in(folder).iter();
        names.any(|name| fits_any(name, patterns))
    }
}

/// For each file of `inventory`, whether others may use its public names.
pub(super) fn find(
    code: &Reader<'_>,
    store: &SqliteCodeGraph,
    inventory: &Inventory,
) -> Result<Vec<bool>> {
    let stored = store.stored_paths()?;
    let mut paths = Paths(FxHashMap::default());
    for path in &stored {
        let names = paths.0.entry(folder_of(path)).or_default();
        names.push(file_name(path));
    }
    let mut groups = FxHashMap::<_, Vec<usize>>::default();
    let mut homes = FxHashMap::default();
    for (position, file) in inventory.files.iter().enumerate() {
        let language = family_of(&file.language);
        let find_home = || {
            let mut folders = folders_above(&file.path);
            folders.find(|folder| paths.has(folder, manifest_names(language)))
        };
        let key = (language, folder_of(&file.path));
        let home = *homes.entry(key).or_insert_with(find_home);
        groups.entry((language, home)).or_default().push(position);
    }

    let entries = inventory.entries.iter();
    let program_files: FxHashSet<&str> = entries
        .filter(|entry| matches!(entry.kind, EntryKind::Command | EntryKind::Program))
        .map(|entry| &*entry.node.path)
        .filter(|path| inventory.file_at(path).is_some_and(|file| file.is_own))
        .collect();
    let mut is_library = vec![false; inventory.files.len()];
    for ((language, home), positions) in groups {
        let folder = home.unwrap_or_default();
        let files = positions.iter().map(|at| &*inventory.files[*at].path);
        let programs = files.filter(|path| program_files.contains(path));
        let mut programs: Vec<_> = programs.map(|path| inside(folder, path)).collect();
        programs.retain(|path| !is_side_program(path));
        let programs = programs.into_iter().map(folder_of).collect();
        let mut package = Package {
            language,
            folder,
            manifest: None,
            programs,
            paths: &paths,
        };
        if home.is_some() {
            package.manifest = Some(package.read_manifests(code, store)?);
        }
        let is_published = package.is_library();
        let program_folders: FxHashSet<_> = package.programs.iter().copied().collect();
        for at in positions {
            let path = inside(folder, &inventory.files[at].path);
            is_library[at] = match language {
                "go" if program_folders.contains(folder_of(path)) => false,
                "go" => package.offers_go_file(path, is_published),
                "rust" => is_published && !is_of_rust_program(path),
                _ => is_published,
            };
        }
    }
    Ok(is_library)
}

/// Languages of one family share their manifests and their programs.
fn family_of(language: &Name) -> &str {
    match &**language {
        "typescript" => "javascript",
        "kotlin" | "scala" => "java",
        "cpp" => "c",
        language => language,
    }
}

fn inside<'p>(folder: &str, path: &'p str) -> &'p str {
    let rest = path.strip_prefix(folder).unwrap_or(path);
    rest.trim_start_matches('/')
}

fn is_side_program(path: &str) -> bool {
    let mut above_sources = path.split('/').take_while(|name| *name != "src");
    is_example(path) || above_sources.any(|name| fits_any(name, &TOOL_FOLDERS))
}

fn is_of_rust_program(path: &str) -> bool {
    let starts = [
        "src/main.rs",
        "src/bin/",
        "examples/",
        "benches/",
        "build.rs",
    ];
    starts.iter().any(|start| path.starts_with(start))
}

impl Package<'_> {
    fn read_manifests(&self, code: &Reader<'_>, store: &SqliteCodeGraph) -> Result<String> {
        let size_limit = code.workspace().settings().max_file_size;
        let mut texts = String::new();
        for name in self.paths.names_in(self.folder) {
            let adds_to_it = self.language == "python" && *name == "setup.cfg";
            if adds_to_it || fits_any(name, manifest_names(self.language)) {
                let path = child(self.folder, name);
                // The store has only the words of a manifest that no import rests on.
                let on_disk = || staleness::read_text(code.root, &path, size_limit).ok();
                texts.extend(store.kept_text(&path)?.or_else(on_disk));
            }
        }
        Ok(texts)
    }

    /// Whether its manifest has one of `parts`, which are written without spaces.
    fn says(&self, parts: &[&str]) -> bool {
        let text = self.manifest.as_deref().unwrap_or_default();
        let packed: String = text.split_whitespace().collect();
        parts.iter().any(|part| packed.contains(part))
    }

    fn is_library(&self) -> bool {
        let has_manifest = self.manifest.is_some();
        let has_program = !self.programs.is_empty();
        match self.language {
            "rust" => {
                let has_root = self.paths.has(&child(self.folder, "src"), &["lib.rs"]);
                let is_private = self.says(&["publish=false"]) && !self.says(&["dylib"]);
                (has_root || self.says(&["[lib]"]) || !has_program) && !is_private
            }
            "go" => {
                let has_root_package = self.paths.has(self.folder, &["*.go"]);
                !self.programs.contains(&"") && (has_root_package || !has_program)
            }
            "python" => self.is_python_library(),
            "javascript" => self.is_npm_library(),
            "java" => {
                let marks = ["android.application", "<packaging>war"];
                !has_program && !self.says(&marks)
            }
            "csharp" => !has_program && !self.says(&["Exe</OutputType>", "Sdk.Web"]),
            "php" => has_manifest && !self.says(&["\"type\":\"project\""]),
            "ruby" => has_manifest,
            "swift" => self.says(&[".library("]),
            "dart" => !self.says(&[
                "publish_to:none",
                "publish_to:'none'",
                "publish_to:\"none\"",
            ]),
            "c" => {
                let is_in_include = |folder: &&str| folder.split('/').any(|name| name == "include");
                !has_program || self.paths.0.keys().any(is_in_include)
            }
            "bash" => false,
            _ => true,
        }
    }

    fn is_python_library(&self) -> bool {
        let is_built = self.says(&["[build-system]", "setup(", "[tool.poetry]"]);
        let is_private = self.says(&["package-mode=false", "package=false", "Private::"]);
        let is_site = self.paths.has(self.folder, &["manage.py"]);
        let has_commands = self.says(&["scripts]", "scripts=[", "console_scripts", "gui_scripts"]);
        let is_for_programmers = self.says(&["::Libraries", "Audience::Developers", "::Typed"]);
        is_built && !is_private && (is_for_programmers || !(is_site || has_commands))
    }

    fn is_npm_library(&self) -> bool {
        let Some(text) = &self.manifest else {
            return false;
        };
        let Ok(manifest) = serde_json::from_str::<Value>(text) else {
            return true;
        };
        let has = |key: &&str| manifest.get(*key).is_some();
        if manifest["private"] == true {
            return false;
        }
        if ["exports", "module", "types", "typings"].iter().any(has) {
            return true;
        }
        // `npm init` gives every package a `main`, and `index.js` is one by default.
        let is_started = manifest["scripts"].get("start").is_some();
        let is_only_a_command = has(&"bin") && !has(&"main");
        !is_started && !is_only_a_command
    }

    /// A module whose programs are all in folders may keep packages for others in `pkg` or `api`.
    fn offers_go_file(&self, path: &str, is_library: bool) -> bool {
        let is_in = |names: &[&str]| folder_of(path).split('/').any(|name| names.contains(&name));
        let is_set_apart = is_in(&["pkg", "api", "sdk", "client"]) && !self.programs.contains(&"");
        !is_in(&["internal"]) && (is_library || is_set_apart)
    }
}
