//! Files that a bundler takes in with no `import`: workers, and all that fit a pattern.

use graph::{EdgeKind, ImportKind, Name};

use super::packages::package_around;
use super::strings::string_content;
use super::tsconfig::Project;
use super::{Walker, aliases};
use crate::builder::Builder;
use crate::caps::lossless::MOST_SPELLINGS;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, Space};
use crate::languages::common::listed;
use crate::languages::places::fits_glob;
use crate::link::Resolver;
use crate::paths;
use crate::project::AliasTarget;
use crate::syntax::Node;

/// Starts a specifier that is a list of patterns, one on each line.
const PATTERNS: &str = "<patterns>";
const SCRIPT_EXTENSIONS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];

impl Walker {
    /// Notes the script that `new Worker(new URL("./w.ts", import.meta.url))` runs.
    pub(super) fn note_worker(&mut self, construction: Node<'_>) {
        let class = construction.field_text("constructor");
        let start = self.out.mark();
        if let Some(specifier) = script_at_url(construction) {
            // Only what is done with the URL says whether the script is run.
            self.import_fitting(&[specifier], construction.line());
        } else if matches!(class, "Worker" | "SharedWorker")
            && let Some(url) = listed(construction, "arguments").next()
            && let Some(specifier) = script_at_url(url)
        {
            self.module_named(&specifier, url.line());
        }
        self.out.classify_imports(start, ImportKind::Deferred);
    }

    /// Notes the files that `import.meta.glob(…)` or `require.context(…)` takes.
    pub(super) fn note_pattern_import(&mut self, call: Node<'_>) {
        let patterns = match call.field_text("function") {
            "import.meta.glob" | "import.meta.globEager" => glob_patterns(call),
            "require.context" => Vec::from_iter(context_pattern(call)),
            _ => return,
        };
        let start = self.out.mark();
        if !patterns.is_empty() {
            self.import_fitting(&patterns, call.line());
        }
        if call.field_text("function") == "import.meta.glob" && !call.text().contains("eager") {
            self.out.classify_imports(start, ImportKind::Deferred);
        }
    }

    fn import_fitting(&mut self, patterns: &[String], line: u32) {
        let specifier = [PATTERNS, &patterns.join("\n")].concat();
        let files = self.out.expr(Expr::Import(specifier.into()));
        self.out.guess(EdgeKind::Imports, files, Space::Value, line);
    }
}

/// The specifier of the script that `new URL("w.ts", import.meta.url)` names.
fn script_at_url(url: Node<'_>) -> Option<String> {
    if url.field_text("constructor") != "URL" {
        return None;
    }
    let mut arguments = listed(url, "arguments");
    let path = string_content(arguments.next()?)?.text();
    let is_script = SCRIPT_EXTENSIONS.contains(&paths::extension(path));
    if !is_script || arguments.next()?.text() != "import.meta.url" {
        return None;
    }
    // A URL is relative without a dot too. These others start an alias or a root.
    if path.starts_with(['.', '/', '@', '~', '$', '#']) {
        return Some(path.to_owned());
    }
    Some(format!("./{path}"))
}

fn glob_patterns(call: Node<'_>) -> Vec<String> {
    let written: Vec<_> = match listed(call, "arguments").next() {
        Some(list) if list.kind() == "array" => list.children().collect(),
        one => Vec::from_iter(one),
    };
    let patterns = written.into_iter().filter_map(string_content);
    patterns.map(|pattern| pattern.text().to_owned()).collect()
}

/// The pattern for `require.context(folder, isRecursive, filter)`.
fn context_pattern(call: Node<'_>) -> Option<String> {
    let mut arguments = listed(call, "arguments");
    let folder = string_content(arguments.next()?)?.text();
    let is_flat = arguments.next().is_some_and(|flag| flag.text() == "false");
    let depth = if is_flat { "" } else { "**/" };
    let filter = arguments.next().map(|regex| regex.field_text("pattern"));
    let ending = filter.and_then(required_ending).unwrap_or_default();
    Some(format!("{}/{depth}*{ending}", folder.trim_end_matches('/')))
}

/// What a regular expression such as `\.spec\.(js|ts)$` asks of the end of a name, as a pattern.
fn required_ending(regex: &str) -> Option<String> {
    let (start, last) = regex.strip_suffix('$')?.rsplit_once("\\.")?;
    let group = last
        .strip_prefix('(')
        .and_then(|rest| rest.strip_suffix(')'));
    let extensions: Vec<_> = group.map_or(vec![last], |group| group.split('|').collect());
    let is_word = |text: &str| text.chars().all(char::is_alphanumeric);
    if start.contains('|') || !extensions.iter().copied().all(is_word) {
        return None;
    }
    let infix = match start.rsplit_once("\\.") {
        Some((_, word)) if is_word(word) => format!(".{word}"),
        _ => String::new(),
    };
    Some(format!("{infix}.{{{}}}", extensions.join(",")))
}

/// Declares the file at `path` in each folder above it, where patterns look for it.
pub(super) fn declare(out: &mut Builder, path: &str) {
    for folder in paths::folders_above(path) {
        let key = Key::shared(Slot::ScriptsBelow, folder, "");
        out.state(key, Statement::Present);
    }
}

/// The files that fit `specifier` in the file at `from`. `None` if it is no list of patterns.
pub(super) fn files_fitting(
    resolver: &mut Resolver<'_>,
    from: &str,
    specifier: &str,
) -> Option<Vec<Name>> {
    let mut files = Vec::new();
    let mut exclusions = Vec::new();
    for written in specifier.strip_prefix(PATTERNS)?.lines() {
        if let Some(excluded) = written.strip_prefix('!') {
            let patterns = from_root(resolver, from, excluded);
            exclusions.extend(
                patterns
                    .iter()
                    .filter_map(|one| spellings(from, one))
                    .flatten(),
            );
            continue;
        }
        for pattern in from_root(resolver, from, written) {
            files.extend(files_of_pattern(resolver, from, &pattern));
        }
    }
    files.sort_unstable();
    files.dedup();
    files.retain(|file| file != from && !exclusions.iter().any(|glob| fits_glob(glob, file)));
    Some(files)
}

fn files_of_pattern(resolver: &mut Resolver<'_>, from: &str, pattern: &str) -> Vec<Name> {
    let (home, rest) = split_at_home(from, pattern);
    let Some(wildcard) = rest.find(['*', '?', '{', '[', '(']) else {
        return Vec::from_iter(resolver.file(pattern).map(|file| file.path));
    };
    let folder = paths::folder_of(&pattern[..home.len() + wildcard]);
    let globs = spellings(from, pattern);
    let fits = |path: &Name| match &globs {
        Some(globs) => globs.iter().any(|glob| fits_glob(glob, path)),
        None => true,
    };
    let below = resolver.lookup(Key::shared(Slot::ScriptsBelow, folder, ""));
    let files = below.iter().map(|(path, _)| path.clone());
    files.filter(fits).collect()
}

/// What `pattern` may be when it is written from the repository's root.
fn from_root(resolver: &mut Resolver<'_>, from: &str, pattern: &str) -> Vec<String> {
    if pattern.starts_with('.') {
        return Vec::from_iter(paths::follow(paths::folder_of(from), pattern));
    }
    if pattern.starts_with(['/', '*']) {
        let root = package_around(resolver, from).unwrap_or_default();
        return Vec::from_iter(paths::follow(root, pattern.trim_start_matches('/')));
    }
    let mut patterns = Vec::new();
    for project in Project::all_for(resolver, from) {
        patterns.extend(project.places(pattern));
    }
    let aliased = aliases::apply(resolver, from, pattern);
    for target in aliased.choices.into_iter().flatten() {
        if let AliasTarget::Path(place) = target {
            patterns.push(place.to_string());
        }
    }
    patterns
}

/// Splits off the folders that `pattern` shares with `from`. A name such as `(shop)` or `[id]` is
/// no syntax there.
fn split_at_home<'a>(from: &str, pattern: &'a str) -> (&'a str, &'a str) {
    let shared = pattern
        .split('/')
        .take(paths::closeness(paths::folder_of(from), pattern));
    let length: usize = shared.map(|folder| folder.len() + 1).sum();
    pattern.split_at(length.min(pattern.len()))
}

/// The plain globs that the braces in `pattern` stand for. `None` if it has other syntax.
fn spellings(from: &str, pattern: &str) -> Option<Vec<String>> {
    let (home, pattern) = split_at_home(from, pattern);
    if pattern.contains(['[', '(']) || pattern.contains("..") {
        return None;
    }
    let mut pieces = pattern.split('{');
    let mut globs = vec![[home, pieces.next()?].concat()];
    for piece in pieces {
        let (choices, rest) = piece.split_once('}')?;
        if globs.len() * choices.split(',').count() > MOST_SPELLINGS {
            return None;
        }
        let mut longer = Vec::new();
        for start in &globs {
            longer.extend(
                choices
                    .split(',')
                    .map(|choice| [start, choice, rest].concat()),
            );
        }
        globs = longer;
    }
    Some(globs)
}
