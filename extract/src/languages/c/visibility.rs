//! Which of the repository's definitions a file can mean, going by what it includes.

use std::sync::LazyLock;

use graph::{Name, SymbolKind};
use rustc_hash::FxHashSet;

use super::files::is_header;
use crate::declaration::{Key, Slot};
use crate::facts::{Expr, Qualifier, Space, Term};
use crate::link::{Item, Resolver, Value, Values, merge};
use crate::paths;

/// The functions of the C library that projects often replace for a test or for one platform.
const LIBRARY_FUNCTIONS: &str = include_str!("library_functions.txt");
/// With a name after it, this member of a value gives the functions of that name in the namespace
/// of its type.
pub(super) const BESIDE_TYPE: &str = "<beside>";
/// No path has so many folders, so a rank that is multiplied by this outweighs closeness.
const RANK_WEIGHT: usize = 10_000;

/// Each file with a prototype of the function `name` states so here.
pub(super) fn prototype_key(name: &str) -> Key<'_> {
    Key::shared(Slot::Prototype, name, "")
}

pub(super) fn is_library_function(name: &str) -> bool {
    static NAMES: LazyLock<FxHashSet<&str>> =
        LazyLock::new(|| LIBRARY_FUNCTIONS.split_whitespace().collect());
    name.starts_with("pthread_") || NAMES.contains(name)
}

fn includes_of(resolver: &mut Resolver<'_>, path: &Name) -> Vec<Name> {
    resolver.names(&Item::file(path.clone()), Slot::Includes)
}

/// The files of the repository that the file at `path` includes itself.
fn included_files(resolver: &mut Resolver<'_>, path: &Name) -> Vec<Name> {
    let mut files = Vec::new();
    for specifier in includes_of(resolver, path) {
        let term = Term(vec![Expr::Import(specifier)]);
        let found = resolver.evaluate_term(path, &term, Space::Type);
        files.extend(found.into_iter().map(|file| file.item.path));
    }
    files
}

/// The file being linked, and all that it includes by any way.
fn all_included(resolver: &mut Resolver<'_>) -> FxHashSet<Name> {
    let mut seen = FxHashSet::from_iter([resolver.path.clone()]);
    let mut pending = vec![resolver.path.clone()];
    while let Some(path) = pending.pop() {
        let files = included_files(resolver, &path).into_iter();
        pending.extend(files.filter(|file| seen.insert(file.clone())));
    }
    seen
}

/// How directly the file being linked has the text of the file at `path`. More is nearer.
pub(super) fn inclusion(resolver: &mut Resolver<'_>, path: &Name) -> usize {
    let own = resolver.path;
    if path == own {
        return 3;
    }
    if !is_header(path) {
        return 0;
    }
    let included = included_files(resolver, own);
    if included.contains(path) {
        return 2;
    }
    // This only breaks ties, so it is not worth following all includes to their end.
    let may_mean_path = |specifier: &Name| paths::file_name(specifier) == paths::file_name(path);
    for header in included {
        if includes_of(resolver, &header).iter().any(may_mean_path)
            && included_files(resolver, &header).contains(path)
        {
            return 1;
        }
    }
    0
}

/// What another source file defines is its own affair, so any header comes before it.
pub(super) fn nearness(resolver: &mut Resolver<'_>, path: &Name) -> usize {
    let rank = 2 * inclusion(resolver, path) + usize::from(is_header(path));
    rank * RANK_WEIGHT + paths::closeness(resolver.path, path)
}

/// Corrects what the declarations give for the member `name` of `holder`.
pub(super) fn amend_members(
    resolver: &mut Resolver<'_>,
    holder: &Value,
    name: &str,
    space: Space,
    found: Values,
) -> Values {
    if !holder.item.is_namespace() {
        return members_of_value(resolver, holder, name, found);
    }
    let namespace = holder.item.path.rsplit(['.', ':']).next();
    match namespace.unwrap_or_default() {
        "" if found.is_empty() && space == Space::Method => {
            let own_file = Item::file(resolver.path.clone());
            let own = resolver.declared(&own_file, Slot::Member, name, space);
            own.unwrap_or_default()
        }
        "" => without_replacements(resolver, name, found),
        // A definition such as `void a::run() {}` is written outside its namespace.
        namespace => {
            let key = Key::shared(Slot::ImplItem, namespace, name);
            let detached = resolver.attached(key, holder, space);
            let detached = detached.into_iter().flat_map(|(_, values)| values);
            let suits = |value: &Value| {
                space == Space::Value || value.is_function() == (space == Space::Method)
            };
            let found = merge(found, detached.filter(suits));
            if !found.is_empty() {
                return found;
            }
            let own_part = Item::module(resolver.path, &holder.item.path);
            let own = resolver.declared(&own_part, Slot::Member, name, space);
            own.unwrap_or_default()
        }
    }
}

fn members_of_value(
    resolver: &mut Resolver<'_>,
    holder: &Value,
    name: &str,
    members: Values,
) -> Values {
    if let Some(name) = name.strip_prefix(BESIDE_TYPE) {
        let namespaces = resolver.names(&holder.item, Slot::Parent).into_iter();
        let namespaces = namespaces.map(|path| Item::folder(path).into()).collect();
        let mut functions = resolver.members(namespaces, name, Space::Method);
        functions.retain(Value::is_function);
        return functions;
    }
    if holder.is_pointer && matches!(name, "operator[]" | "operator*" | "operator->") {
        return Vec::new();
    }
    if !holder.is_const {
        return members;
    }
    // The fields of a constant are constant too.
    let qualify = |member: Value| match member.item.kind {
        SymbolKind::Field => member.qualified(Qualifier::Const),
        _ => member,
    };
    members.into_iter().map(qualify).collect()
}

/// `definitions` of `name`, without those that replace a function of the C library unless the file
/// being linked includes them or their prototype.
fn without_replacements(
    resolver: &mut Resolver<'_>,
    name: &str,
    mut definitions: Values,
) -> Values {
    // A macro or a generated header may hide a prototype, so other names are trusted to be ours.
    if definitions.is_empty() || !is_library_function(name) {
        return definitions;
    }
    // A file that includes nothing has nowhere else to get it from.
    if includes_of(resolver, resolver.path).is_empty() {
        return definitions;
    }
    let included = all_included(resolver);
    let prototypes = resolver.lookup(prototype_key(name));
    if !prototypes.iter().any(|(path, _)| included.contains(path)) {
        definitions.retain(|value| {
            let is_callable = value.is_function() || value.item.kind == SymbolKind::Macro;
            !is_callable || included.contains(&value.item.path)
        });
    }
    definitions
}
