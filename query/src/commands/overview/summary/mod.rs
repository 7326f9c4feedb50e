//! Finds the sentence that says what a folder or a file is.

mod comments;
mod prose;

use std::fs;

use graph::CodeGraph;
use graph::paths::{child, extension, file_name, folder_of, folders_above, without_extension};
use heal::GapKind;
use settings::PathFilter;
use toml::{Table, Value};

use crate::code::Reader;
use crate::failure::Result;
use crate::structure::{Area, Piece};

/// A README says what its project is within this many bytes, after its badges.
const README_BYTES: u64 = 32 << 10;
const MANIFESTS: [&str; 6] = [
    "Cargo.toml",
    "pyproject.toml",
    "setup.cfg",
    "pom.xml",
    "pubspec.yaml",
    "package.json",
];
/// The comments of these files are about their folder.
#[rustfmt::skip]
const HEADS: [&str; 11] = [
    "__init__.py", "lib.rs", "mod.rs", "main.rs", "doc.go", "main.go", "package-info.java",
    "index.ts", "index.tsx", "index.js", "init.lua",
];

pub(super) struct Summaries<'a> {
    code: &'a Reader<'a>,
    area: &'a Area<'a>,
    /// Which READMEs may be read. There is none without a checkout.
    filter: Option<PathFilter>,
}

impl<'a> Summaries<'a> {
    pub fn new(code: &'a Reader<'a>, area: &'a Area<'a>) -> Self {
        let settings = code.workspace().settings();
        let mut filter = None;
        if settings.has_checkout {
            filter = PathFilter::new(settings).ok();
        } else {
            let hint = "without a checkout, READMEs and files in languages that are not read are \
                        not seen; clone it, and list it with `intel-query repos add`";
            code.note_gap(GapKind::Unread, 1, hint.to_owned());
        }
        Self { code, area, filter }
    }

    /// The summary of the whole area, whose main files are `files`.
    pub fn of_area(&self, files: &[usize], pieces: &[Piece<'_>]) -> Result<Option<String>> {
        match self.area.roles.number_of(&self.area.path) {
            Some(file) => self.of_file(file),
            None if self.area.suggestions.is_some() => Ok(None),
            None => match self.of_folder(&self.area.path, files)? {
                Some(summary) => Ok(Some(summary)),
                None => self.of_opened_folder(pieces),
            },
        }
    }

    /// The summary of the folder that was opened because it holds nearly all the code, if one was.
    fn of_opened_folder(&self, pieces: &[Piece<'_>]) -> Result<Option<String>> {
        let main = || pieces.iter().filter(|piece| piece.role == self.area.role);
        let Some(folder) = main().next().map(|piece| folder_of(piece.path)) else {
            return Ok(None);
        };
        let inside = main().filter(|piece| folder_of(piece.path) == folder);
        let lines: usize = inside.map(|piece| piece.lines).sum();
        let total: usize = main().map(|piece| piece.lines).sum();
        if folder.len() <= self.area.path.len() || lines * 10 < total * 9 {
            return Ok(None);
        }
        self.of_folder(folder, &[])
    }

    pub fn of_piece(&self, piece: &Piece<'_>) -> Result<Option<String>> {
        match piece.files[..] {
            [file] if piece.is_file => self.of_file(file),
            _ => self.of_folder(piece.path, &piece.files),
        }
    }

    fn of_folder(&self, path: &str, files: &[usize]) -> Result<Option<String>> {
        let mut folders = vec![path.to_owned()];
        let source_folder = child(path, "src");
        // One that the graph doesn't know may be a link that leads out of the repository.
        if !self.area.roles.below(&source_folder).is_empty() {
            folders.push(source_folder);
        }
        folders.extend(
            self.folder_of_all(files)
                .filter(|inner| inner.len() > path.len()),
        );
        for folder in &folders {
            if let Some(summary) = self.in_manifest(folder)?.or_else(|| self.in_readme(folder)) {
                return Ok(Some(summary));
            }
        }
        for folder in &folders {
            let name = file_name(folder);
            let mut heads = Vec::from(HEADS.map(|head| child(folder, head)));
            heads.push(format!("{folder}.rs"));
            heads.push(child(folder, &format!("{name}.go")));
            for head in heads {
                if let Some(summary) = self.in_comment(&head)? {
                    return Ok(Some(summary));
                }
            }
        }
        match files {
            [only] => self.of_file(*only),
            _ => Ok(None),
        }
    }

    /// The deepest folder that holds all of `files`, which are in the order of their paths.
    fn folder_of_all(&self, files: &[usize]) -> Option<String> {
        let all = self.area.roles.files();
        let last = &all[*files.last()?].path;
        let mut folders = folders_above(&all[*files.first()?].path);
        let shared = folders.find(|folder| last.starts_with(&child(folder, "")));
        shared.map(str::to_owned)
    }

    fn of_file(&self, file: usize) -> Result<Option<String>> {
        let file = &self.area.roles.files()[file];
        if let Some(summary) = self.in_comment(&file.path)? {
            return Ok(Some(summary));
        }
        // A file that is named after a definition is about that.
        let plain = |name: &str| name.replace(['_', '-'], "").to_lowercase();
        let stem = plain(without_extension(file_name(&file.path)));
        let mut symbols = self
            .code
            .store()?
            .symbols_in(std::slice::from_ref(&file.path))?;
        symbols.retain(|symbol| {
            (symbol.parent.is_empty() || symbol.kind.is_type()) && plain(&symbol.name) == stem
        });
        Ok(symbols
            .iter()
            .filter(|symbol| !prose::is_legal(&symbol.doc))
            .find_map(|symbol| prose::of_plain_text(&symbol.doc)))
    }

    fn in_comment(&self, path: &str) -> Result<Option<String>> {
        let Some(file) = self.area.roles.number_of(path) else {
            return Ok(None);
        };
        let text = self.code.store()?.source(path)?.unwrap_or_default();
        let comments = comments::about_module(&self.area.roles.files()[file].language, &text);
        Ok(comments.iter().find_map(|comment| {
            if path.ends_with(".rs") {
                prose::of_rustdoc(comment)
            } else {
                prose::of_plain_text(comment)
            }
        }))
    }

    fn in_manifest(&self, folder: &str) -> Result<Option<String>> {
        for name in MANIFESTS {
            let path = child(folder, name);
            if self
                .area
                .stored_paths
                .binary_search(&path.as_str().into())
                .is_ok()
                && let Some(text) = self.code.store()?.kept_text(&path)?
                && let Some(description) = description_in(name, &text)
                && let Some(summary) = prose::of_description(&description)
            {
                return Ok(Some(summary));
            }
        }
        Ok(None)
    }

    /// A README is read from the work tree at each question, so it can't be out of date.
    fn in_readme(&self, folder: &str) -> Option<String> {
        let filter = self.filter.as_ref()?;
        let mut paths = Vec::new();
        for entry in fs::read_dir(self.code.root.join(folder)).ok()?.flatten() {
            let name = entry.file_name();
            let name = name.to_string_lossy();
            if without_extension(&name).eq_ignore_ascii_case("readme") {
                paths.push(child(folder, &name));
            }
        }
        paths.sort();
        paths.retain(|path| !filter.excludes(path));
        paths.iter().find_map(|path| {
            let text = staleness::read_text(self.code.root, path, README_BYTES).ok()?;
            match &*extension(path).to_lowercase() {
                "md" | "markdown" | "mdx" => prose::of_markdown(&text),
                "" | "rst" | "txt" | "adoc" | "asciidoc" | "rdoc" => prose::of_plain_text(&text),
                _ => None,
            }
        })
    }
}

/// What the manifest `name` with this `text` says that its package is.
fn description_in(name: &str, text: &str) -> Option<String> {
    match name {
        "package.json" => {
            let manifest: serde_json::Value = serde_json::from_str(text).ok()?;
            Some(manifest["description"].as_str()?.to_owned())
        }
        "Cargo.toml" | "pyproject.toml" => {
            let manifest: Table = text.parse().ok()?;
            let poetry = manifest.get("tool").and_then(|tools| tools.get("poetry"));
            let package = manifest
                .get("package")
                .or(manifest.get("project"))
                .or(poetry)?;
            package
                .get("description")
                .and_then(Value::as_str)
                .map(str::to_owned)
        }
        "pom.xml" => {
            let (_, rest) = text.split_once("<description>")?;
            Some(rest.split_once("</description>")?.0.to_owned())
        }
        _ => text.lines().find_map(|line| {
            let value = line
                .strip_prefix("description")?
                .trim_start()
                .strip_prefix([':', '='])?;
            Some(value.trim().trim_matches(['"', '\'']).to_owned())
        }),
    }
}
