//! The folders that a file adds to `sys.path`, as far as it spells them out.

use graph::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{imported_modules, last_name, string_content};
use crate::builder::Builder;
use crate::caps::{Cap, lossless};
use crate::declaration::{Key, Slot, Statement};
use crate::languages::common::listed;
use crate::link::Resolver;
use crate::paths;
use crate::syntax::Node;

/// The folders that a file has added by the time that it imports a module, in Python's order.
#[derive(Default)]
pub(super) struct AddedFolders {
    /// These come before the folder of the script.
    pub first: Vec<Name>,
    pub later: Vec<Name>,
}

impl AddedFolders {
    /// Those in which the file at `from` looks for the top-level module `top`.
    pub fn of(resolver: &mut Resolver<'_>, from: &str, top: &str) -> Self {
        let declared = resolver.lookup(key(from, top));
        let mut lists = declared.iter().map(|(_, list)| match &list.0 {
            Statement::Names(folders) => folders.clone(),
            _ => Vec::new(),
        });
        Self {
            first: lists.next().unwrap_or_default(),
            later: lists.next().unwrap_or_default(),
        }
    }

    fn count(&self) -> usize {
        self.first.len() + self.later.len()
    }
}

fn key<'a>(path: &'a str, top: &'a str) -> Key<'a> {
    Key::new(path, "", Slot::PythonSearchPath, top)
}

/// Declares the added folders for each top-level module that the file at `path` imports.
pub(super) fn declare(out: &mut Builder, path: &str, root: Node<'_>) {
    if !root.text().contains("sys.path") {
        return;
    }
    let mut reader = Reader {
        out,
        path,
        variables: FxHashMap::default(),
        added: AddedFolders::default(),
        imported: FxHashSet::default(),
    };
    let mut end_of_function = 0;
    let mut in_functions = Vec::new();
    for node in root.descendants() {
        match node.kind() {
            "function_definition" => end_of_function = end_of_function.max(node.range().end),
            "assignment" => reader.assignment(node),
            "call" => reader.call(node),
            "import_statement" | "import_from_statement" => {
                if node.range().start < end_of_function {
                    in_functions.push(node);
                } else {
                    reader.import(node);
                }
            }
            _ => {}
        }
    }
    // A function usually runs after the module's own statements.
    for import in in_functions {
        reader.import(import);
    }
}

/// A path that an expression builds. It may have `..` anywhere.
#[derive(Clone)]
struct Place {
    /// Whether it starts at the repository's root. Otherwise it starts where Python is run.
    is_from_root: bool,
    path: String,
}

impl Place {
    fn relative(path: &str) -> Self {
        Self {
            is_from_root: false,
            path: path.to_owned(),
        }
    }

    fn join(mut self, part: &str) -> Option<Self> {
        if part.starts_with('/') || self.path.len() + part.len() > lossless::LONGEST_PATH {
            return None;
        }
        self.path.push('/');
        self.path.push_str(part);
        Some(self)
    }

    /// The folders that it may mean in the file at `from`, likeliest first.
    fn folders(&self, from: &str) -> Vec<Name> {
        let starts = match paths::follow("", &self.path).as_deref() {
            _ if self.is_from_root => vec![""],
            // Every import is already looked for in the folders where Python may be run.
            Some("") => Vec::new(),
            Some(_) => paths::folders_above(from).collect(),
            // A path that leads upwards is written for a run in the file's own folder.
            None => vec![paths::folder_of(from)],
        };
        let starts = starts.into_iter();
        let folders = starts.filter_map(|start| paths::follow(start, &self.path));
        folders.map(Name::from).collect()
    }
}

struct Reader<'a> {
    out: &'a mut Builder,
    path: &'a str,
    variables: FxHashMap<&'a str, Place>,
    added: AddedFolders,
    /// Python loads a module once, so only its first import searches.
    imported: FxHashSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn import(&mut self, statement: Node<'a>) {
        for module in imported_modules(statement) {
            let top = module.split('.').next().unwrap_or_default();
            if !self.imported.insert(top) || self.added.count() == 0 {
                continue;
            }
            // If the two lists are equal, the second is dropped, and would find nothing new.
            for folders in [&self.added.first, &self.added.later] {
                let folders = Statement::Names(folders.clone());
                self.out.state(key(self.path, top), folders);
            }
        }
    }

    fn assignment(&mut self, node: Node<'a>) {
        let name = node.field_text("left");
        match node.field("right").and_then(|value| self.place(value)) {
            Some(place) => self.variables.insert(name, place),
            None => self.variables.remove(name),
        };
    }

    fn call(&mut self, node: Node<'_>) {
        let Some(method) = node.field_text("function").strip_prefix("sys.path.") else {
            return;
        };
        let arguments: Vec<_> = listed(node, "arguments").collect();
        match (method, &arguments[..]) {
            ("insert", [index, folder]) => {
                let folders = self.new_folders(*folder);
                let list = match index.text() {
                    "0" => &mut self.added.first,
                    _ => &mut self.added.later,
                };
                list.splice(0..0, folders);
            }
            ("append", [folder]) => self.append(*folder),
            ("extend", [list]) if matches!(list.kind(), "list" | "tuple") => {
                for folder in list.children() {
                    self.append(folder);
                }
            }
            _ => {}
        }
    }

    fn append(&mut self, folder: Node<'_>) {
        let folders = self.new_folders(folder);
        self.added.later.extend(folders);
    }

    /// The folders that `node` may mean, if there is room for them.
    fn new_folders(&self, node: Node<'_>) -> Vec<Name> {
        let Some(place) = self.place(node) else {
            return Vec::new();
        };
        let folders = place.folders(self.path);
        let count = self.added.count() + folders.len();
        if self.out.hits.exceeds(Cap::SearchFolders, count) {
            return Vec::new();
        }
        folders
    }

    fn place(&self, node: Node<'_>) -> Option<Place> {
        match node.kind() {
            "string" => Place::relative(".").join(literal_part(node)?),
            "identifier" if node.text() == "__file__" => Some(Place {
                is_from_root: true,
                path: self.path.to_owned(),
            }),
            "identifier" => self.variables.get(node.text()).cloned(),
            "parenthesized_expression" => self.place(node.first_child()?),
            "attribute" if node.field_text("attribute") == "parent" => {
                self.place(node.field("object")?)?.join("..")
            }
            "subscript" => self.ancestor(node),
            "binary_operator" => {
                let right = literal_part(node.field("right")?)?;
                let part = match node.field_text("operator") {
                    "/" => right,
                    "+" => right.strip_prefix('/')?,
                    _ => return None,
                };
                self.place(node.field("left")?)?.join(part)
            }
            "call" => self.result(node),
            _ => None,
        }
    }

    /// `path.parents[index]`
    fn ancestor(&self, subscript: Node<'_>) -> Option<Place> {
        let parents = subscript.field("value")?;
        if parents.field_text("attribute") != "parents" {
            return None;
        }
        let index: u8 = subscript.field_text("subscript").parse().ok()?;
        let place = self.place(parents.field("object")?)?;
        (0..=index).try_fold(place, |place, _| place.join(".."))
    }

    /// What a call of a function of `os.path` or `pathlib` gives.
    fn result(&self, call: Node<'_>) -> Option<Place> {
        let function = call.field("function")?;
        let mut arguments = listed(call, "arguments");
        let start = match last_name(function)?.text() {
            "getcwd" | "cwd" => Place::relative("."),
            "dirname" => self.place(arguments.next()?)?.join("..")?,
            "join" | "abspath" | "realpath" | "normpath" | "fspath" | "str" | "Path" => {
                self.place(arguments.next()?)?
            }
            "joinpath" | "resolve" | "absolute" | "as_posix" => {
                self.place(function.field("object")?)?
            }
            _ => return None,
        };
        arguments.try_fold(start, |place, part| place.join(literal_part(part)?))
    }
}

fn literal_part(node: Node<'_>) -> Option<&str> {
    match node.text() {
        "os.pardir" | "os.path.pardir" => Some(".."),
        _ => string_content(node).map(Node::text),
    }
}
