//! Where a repository's code is entered from outside: programs, scripts, routes and libraries.

mod manifests;

use extract::Label;
use graph::paths::{file_name, folder_of};
use graph::{CodeGraph, NodeId, Symbol, SymbolKind};

use crate::code::Reader;
use crate::failure::Result;
use crate::roles::Roles;

/// How code is entered. What a newcomer should see first comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum EntryKind {
    /// A manifest installs it as a command, or starts it.
    Command,
    /// A `main` function, or a file that a runtime or a server starts by its name.
    Program,
    /// The module that a package's users import.
    Library,
    /// An HTTP route.
    Route,
    /// A manifest offers it to another program.
    Plugin,
    /// A file whose top level is meant to be run.
    Script,
    /// A step of the build, or another task that a manifest names.
    Task,
}

/// One way in.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    pub kind: EntryKind,
    /// A symbol that exists, or a source file whose top level runs.
    pub node: NodeId,
    /// What makes it one, for people. For a route, that is its method and its full path.
    pub why: String,
}

impl Entry {
    fn new(kind: EntryKind, node: NodeId, why: impl Into<String>) -> Self {
        Self {
            kind,
            node,
            why: why.into(),
        }
    }
}

/// Every entry point in files of any role, sorted by kind. A node can have several.
pub(crate) fn entry_points(code: &Reader<'_>, roles: &Roles) -> Result<Vec<Entry>> {
    let store = code.store()?;
    let mut entries = manifests::entries(store, roles)?;
    for symbol in store.symbols_named(&["main".into(), "Main".into()])? {
        entries.extend(main_function(symbol));
    }
    for file in roles.files() {
        if let Some(why) = started_by_name(&file.path) {
            let node = NodeId::file(file.path.clone());
            entries.push(Entry::new(EntryKind::Program, node, why));
        }
    }
    for path in store.files_declaring(Label::Script.key())? {
        let entry = if path.ends_with(".cs") {
            Entry::new(
                EntryKind::Program,
                NodeId::file(path),
                "top-level statements",
            )
        } else {
            Entry::new(EntryKind::Script, NodeId::file(path), "a script")
        };
        entries.push(entry);
    }
    for route in store.routes()? {
        let why = format!("{} {}", route.method, route.path);
        entries.push(Entry::new(EntryKind::Route, route.id, why));
    }
    entries.sort();
    entries.dedup();
    Ok(entries)
}

/// `symbol` as an entry, if its language starts a program there.
fn main_function(symbol: Symbol) -> Option<Entry> {
    if !symbol.kind.is_function() {
        return None;
    }
    let path = &symbol.id.path;
    let is_free = symbol.parent.is_empty() && symbol.kind != SymbolKind::Method;
    let is_started = match extract::language_name(path)? {
        "rust" | "go" | "c" | "cpp" | "dart" => symbol.name == "main" && is_free,
        "java" | "kotlin" | "scala" | "swift" => symbol.name == "main",
        "csharp" => symbol.name == "Main",
        _ => false,
    };
    if !is_started {
        return None;
    }
    if file_name(path) == "build.rs" {
        return Some(Entry::new(EntryKind::Task, symbol.id, "a build script"));
    }
    Some(Entry::new(EntryKind::Program, symbol.id, "a program"))
}

/// What starts the file at `path` because of its name.
fn started_by_name(path: &str) -> Option<&'static str> {
    match file_name(path) {
        "__main__.py" => Some("run by `python -m`"),
        "manage.py" => Some("Django's command line"),
        "artisan" => Some("Laravel's command line"),
        "config.ru" => Some("loaded by a web server"),
        "main.swift" | "AppDelegate.swift" => Some("a program"),
        "MainActivity.java" | "MainActivity.kt" => Some("an Android app's first screen"),
        // A framework's own modules have these names too, but lie deeper.
        "wsgi.py" | "asgi.py" if is_near_root(path) => Some("loaded by a web server"),
        "index.php" if matches!(file_name(folder_of(path)), "" | "public" | "web" | "www") => {
            Some("loaded by a web server")
        }
        _ => None,
    }
}

fn is_near_root(path: &str) -> bool {
    path.matches('/').count() < 2
}
