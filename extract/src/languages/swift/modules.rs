//! Modules: which one a file belongs to, and which files it can see.
//!
//! A file's module depends on the `Package.swift` above it, which a walker can't read. So all top-level
//! names share one namespace, and linking passes over those that are out of sight.

use graph::naming::is_test_path;
use graph::{Name, SymbolKind};

use super::FAMILY;
use crate::builder::{Builder, text};
use crate::declaration::{Key, Slot, Statement};
use crate::languages::common::{WalkerState, listed_in, namespace_path, unquoted};
use crate::link::{Item, Question, Resolver};
use crate::paths;
use crate::syntax::Node;

const MANIFEST: &str = "Package.swift";
/// The folders in which the package manager looks for a target that has no path.
const TARGET_FOLDERS: [&str; 6] = ["Sources", "Source", "src", "srcs", "Tests", "Plugins"];
const TARGET_KINDS: [&str; 5] = [
    ".target",
    ".executableTarget",
    ".testTarget",
    ".macro",
    ".plugin",
];
/// A specifier that no import can have. Under it, the resolver remembers a file's own module.
const OWN_MODULE: &str = "<module>";
const TESTABLE: &str = "@testable";

/// How one file sees another. The nearest is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Sight {
    Hidden,
    /// No manifest covers the two, and they lie in different top folders.
    Perhaps,
    /// It sees what is public.
    Imported,
    Testable,
    SameModule,
    SameFile,
}

fn is_manifest(path: &str) -> bool {
    let name = paths::file_name(path);
    name == MANIFEST || name.starts_with("Package@swift")
}

/// The namespace whose files are all those under `folder`.
fn folder_namespace(folder: &str) -> String {
    namespace_path(FAMILY, &format!("{folder}/"))
}

/// Counts the file among those of each folder above it, any of which may be a module's.
pub(super) fn join_folders(out: &mut Builder) {
    let path = out.path.clone();
    for folder in paths::folders_above(&path).filter(|folder| !folder.is_empty()) {
        let namespace = folder_namespace(folder);
        out.state(Key::of_file(&namespace, Slot::Export), Statement::Present);
    }
}

/// The name of the module that the target `name` is built into.
fn module_name(name: &str) -> Name {
    text::name(&name.replace(['-', ' '], "_"))
}

/// The string literal that `call` is given under `label`.
fn literal_argument<'t>(call: Node<'t>, label: &str) -> Option<&'t str> {
    let mut arguments = listed_in(call.child_of_kind("call_suffix")?, "value_arguments");
    let argument = arguments.find(|argument| argument.field_text("name") == label)?;
    let value = argument.field("value")?;
    (value.kind() == "line_string_literal").then(|| unquoted(value))
}

/// Declares the folder of each target, if the file is a manifest.
pub(super) fn declare_targets(out: &mut Builder, root: Node<'_>) {
    let path = out.path.clone();
    if paths::file_name(&path) != MANIFEST {
        return;
    }
    for call in root
        .descendants()
        .filter(|node| node.kind() == "call_expression")
    {
        let called = call.first_child().map_or("", Node::text);
        let Some(name) = literal_argument(call, "name") else {
            continue;
        };
        let usual_folder = paths::child("Sources", name);
        let written = literal_argument(call, "path").unwrap_or(&usual_folder);
        if TARGET_KINDS.contains(&called)
            && let Some(folder) = paths::follow(paths::folder_of(&path), written)
        {
            let module = module_name(name);
            let by_name = Key::shared(Slot::SwiftTarget, &module, "");
            out.state(by_name, Statement::Names(vec![folder.as_str().into()]));
            let by_folder = Key::new(&path, &folder, Slot::SwiftTarget, "");
            out.state(by_folder, Statement::Names(vec![module]));
        }
    }
}

/// Notes the `import` at `node`.
pub(super) fn import(state: &mut WalkerState, node: Node<'_>) {
    let Some(module) = node.child_of_kind("identifier").and_then(Node::first_child) else {
        return;
    };
    let path = state.out.path.clone();
    let attributes: Vec<_> = listed_in(node, "modifiers")
        .map(|attribute| text::name(attribute.text()))
        .collect();
    if attributes.iter().any(|word| word == "@_exported") {
        let key = Key::shared(Slot::Globs, FAMILY, module.text());
        state.out.state(key, Statement::Present);
    }
    let key = Key::new(&path, module.text(), Slot::Globs, "");
    state.out.state(key, Statement::Names(attributes));
    state.include(module.text(), node.line());
}

/// The namespace of the files that `import name` means in the file at `from`.
pub(super) fn imported(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Option<Item> {
    let mut folders = Vec::new();
    for (_, declaration) in resolver
        .lookup(Key::shared(Slot::SwiftTarget, name, ""))
        .iter()
    {
        if let Statement::Names(declared) = &declaration.0 {
            folders.extend(declared.iter().map(Name::to_string));
        }
    }
    folders.sort_by_key(|folder| std::cmp::Reverse(paths::closeness(from, folder)));
    // Xcode keeps the folder of a target beside that of its tests. Elsewhere a folder may well be
    // named like one of the system's modules.
    for above in paths::folders_above(from) {
        if above.is_empty() || is_test_path(from) {
            folders.push(paths::child(above, name));
        }
    }
    // A file imports no module that it belongs to.
    folders.retain(|folder| paths::folders_above(from).all(|above| above != folder));
    let mut namespaces = folders.iter().map(|folder| folder_namespace(folder));
    namespaces
        .find(|namespace| {
            !resolver
                .lookup(Key::of_file(namespace, Slot::Export))
                .is_empty()
        })
        .map(Item::folder)
}

/// The target that the file at `path` belongs to, with its folder as its path and its name as its id.
fn module_of(resolver: &mut Resolver<'_>, path: &str) -> Option<Item> {
    let question = Question::Import(path.into(), OWN_MODULE.into());
    let found = resolver.ask(question, |resolver| {
        Vec::from_iter(find_module(resolver, path).map(Into::into))
    });
    found.into_iter().next().map(|module| module.item)
}

fn find_module(resolver: &mut Resolver<'_>, path: &str) -> Option<Item> {
    let mut manifests = paths::folders_above(path).map(|folder| paths::child(folder, MANIFEST));
    let manifest = manifests.find_map(|manifest| resolver.file(&manifest))?;
    let package = paths::folder_of(&manifest.path);
    let mut usual = None;
    for folder in paths::folders_above(path).take_while(|folder| folder.len() >= package.len()) {
        let target = Item::new(manifest.path.clone(), folder, SymbolKind::Module);
        if let Some(name) = resolver.names(&target, Slot::SwiftTarget).pop() {
            return Some(Item::new(folder, name, SymbolKind::Module));
        }
        let parent = paths::folder_of(folder);
        if paths::folder_of(parent) == package && TARGET_FOLDERS.contains(&paths::file_name(parent))
        {
            let name = module_name(paths::file_name(folder));
            usual = Some(Item::new(folder, name, SymbolKind::Module));
        }
    }
    usual
}

/// How the file at `from` imports the module `name`, if it does.
pub(super) fn import_of(resolver: &mut Resolver<'_>, from: &str, name: &str) -> Sight {
    let imports = resolver.lookup(Key::new(from, name, Slot::Globs, ""));
    let mut sight = Sight::Hidden;
    for (_, declaration) in imports.iter() {
        match &declaration.0 {
            Statement::Names(words) if words.iter().any(|word| word == TESTABLE) => {
                return Sight::Testable;
            }
            _ => sight = Sight::Imported,
        }
    }
    sight
}

/// Whether the module of the file at `from`, or one that it imports, hands on the module `name`.
fn is_handed_on(resolver: &mut Resolver<'_>, from: &str, name: &str) -> bool {
    let exporters = resolver.lookup(Key::shared(Slot::Globs, FAMILY, name));
    exporters.iter().any(|(path, _)| {
        let exporter = module_of(resolver, path);
        exporter == module_of(resolver, from)
            || exporter.is_some_and(|module| import_of(resolver, from, &module.id) != Sight::Hidden)
    })
}

/// Whether the file at `path` belongs to a module of this `name`.
pub(super) fn belongs_to(resolver: &mut Resolver<'_>, path: &str, name: &str) -> bool {
    module_of(resolver, path).is_some_and(|module| module.id == name)
}

/// How the file at `from` sees the one at `path`.
pub(super) fn sight(resolver: &mut Resolver<'_>, from: &str, path: &str) -> Sight {
    if from == path {
        return Sight::SameFile;
    }
    if is_manifest(from) || is_manifest(path) {
        return Sight::Hidden;
    }
    let own = module_of(resolver, from);
    let Some(module) = module_of(resolver, path) else {
        return sight_without_manifest(resolver, from, path, own.is_some());
    };
    if own.as_ref() == Some(&module) {
        return Sight::SameModule;
    }
    match import_of(resolver, from, &module.id) {
        Sight::Hidden if is_handed_on(resolver, from, &module.id) => Sight::Imported,
        sight => sight,
    }
}

/// The same for a `path` that is in no package. Xcode's project files are not read, so folders
/// stand in for its targets.
fn sight_without_manifest(
    resolver: &mut Resolver<'_>,
    from: &str,
    path: &str,
    is_from_package: bool,
) -> Sight {
    if is_test_path(path) && !is_test_path(from) {
        return Sight::Hidden;
    }
    let is_near = paths::closeness(from, path) > 0 || paths::folder_of(path).is_empty();
    if is_near && !is_from_package {
        return Sight::SameModule;
    }
    let names = paths::folder_of(path).split('/').map(module_name);
    let imports = names.map(|name| import_of(resolver, from, &name));
    match imports.max() {
        Some(Sight::Hidden) | None if !is_from_package => Sight::Perhaps,
        sight => sight.unwrap_or(Sight::Hidden),
    }
}
