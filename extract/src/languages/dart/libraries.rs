//! Libraries: their parts, their imports and exports, and the files that URIs name.

use graph::{ImportKind, Name, SymbolKind};
use rustc_hash::FxHashSet;

use super::FAMILY;
use crate::builder::{Builder, text};
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{SETTER, Space};
use crate::languages::common::{WalkerState, unquoted};
use crate::languages::nearest;
use crate::link::{Item, Question, Resolver, Values, merge};
use crate::paths;
use crate::syntax::Node;

/// The `name` in a `pubspec.yaml`. It is empty if there is none.
pub(in crate::languages) fn package_name(text: &str) -> String {
    let value = text.lines().find_map(|line| line.strip_prefix("name:"));
    let name = value.and_then(|value| value.split_whitespace().next());
    name.unwrap_or_default()
        .trim_matches(['"', '\''])
        .to_owned()
}

/// Declares the file's top-level names, once all of it has been walked.
pub(super) fn declare_names(out: &mut Builder) {
    out.declare_scope("");
    let top_level = out
        .symbols
        .all
        .iter()
        .filter(|symbol| symbol.parent.is_empty());
    let names: Vec<_> = top_level.map(|symbol| symbol.name.clone()).collect();
    for name in names {
        out.state(
            Key::shared(Slot::Exporter, FAMILY, &name),
            Statement::Present,
        );
    }
}

/// Whether the `show` and `hide` clauses of `directive` leave only some names, and the names that
/// they leave or hide.
fn filter_of(directive: Node<'_>) -> (bool, Vec<Name>) {
    let mut shown = None;
    let mut hidden = Vec::new();
    for clause in directive
        .children()
        .filter(|part| part.kind() == "combinator")
    {
        let names = clause.children().map(|name| text::name(name.text()));
        if clause.has("show") {
            shown = Some(names.collect::<Vec<_>>());
        } else {
            hidden.extend(names);
        }
    }
    let Some(mut shown) = shown else {
        return (false, hidden);
    };
    let hidden: FxHashSet<_> = hidden.into_iter().collect();
    shown.retain(|name| !hidden.contains(name));
    (true, shown)
}

/// Notes an import or an export. Each URI of a conditional one counts.
pub(super) fn directive(state: &mut WalkerState, node: Node<'_>) {
    let slot = if node.kind() == "library_export" {
        Slot::Export
    } else {
        Slot::Globs
    };
    let (shows, names) = filter_of(node);
    if let Some(prefix) = node.field("alias") {
        let prefix = Statement::Names(vec![text::name(prefix.text())]);
        state.out.state_of("", Slot::Prefixes, prefix);
    }
    let start = state.out.mark();
    for written in node.descendants().filter(|part| part.kind() == "uri") {
        let uri = unquoted(written);
        if !uri.starts_with("dart:") {
            state.include(uri, written.line());
        }
        let directive = Statement::Directive {
            uri: text::name(uri),
            shows,
            names: names.clone(),
        };
        state
            .out
            .state_of(node.field_text("alias"), slot, directive);
    }
    if node.descendants().any(|part| part.kind() == "deferred") {
        state.out.classify_imports(start, ImportKind::Deferred);
    }
}

/// Notes `part 'file.dart';`. The part finds its library by this, however its `part of` is written.
pub(super) fn part(state: &mut WalkerState, node: Node<'_>) {
    let uri = node.field("uri").map_or("", unquoted);
    let start = state.out.mark();
    state.include(uri, node.line());
    state.out.classify_imports(start, ImportKind::Structural);
    let Some(path) = paths::follow(paths::folder_of(&state.out.path), uri) else {
        return;
    };
    let key = Key::shared(Slot::Parent, FAMILY, &path);
    state.out.state(key, Statement::Present);
    let part = Statement::Names(vec![path.into()]);
    state.out.state_of("", Slot::LibraryParts, part);
}

/// The file that `uri` names in the file at `from`.
pub(super) fn file_at(resolver: &mut Resolver<'_>, from: &str, uri: &str) -> Option<Item> {
    let path = match uri.split_once(':') {
        None => paths::follow(paths::folder_of(from), uri)?,
        Some(("package", rest)) => {
            let (package, inside) = rest.split_once('/')?;
            let pubspecs = resolver.lookup(Key::shared(Slot::DartPackage, package, ""));
            let pubspec = nearest(from, pubspecs.iter().map(|(path, _)| &**path))?;
            paths::follow(&paths::child(paths::folder_of(pubspec), "lib"), inside)?
        }
        Some(_) => return None,
    };
    if paths::extension(&path) != "dart" {
        return None;
    }
    resolver.file(&path)
}

/// The library that the file at `path` is, or is a part of.
pub(super) fn library_of(resolver: &mut Resolver<'_>, path: &Name) -> Name {
    let libraries = resolver.lookup(Key::shared(Slot::Parent, FAMILY, path));
    libraries
        .first()
        .map_or(path, |(library, _)| library)
        .clone()
}

/// What `library` and its parts define as `name`.
fn defined_in(resolver: &mut Resolver<'_>, library: &Name, name: &str, space: Space) -> Values {
    let mut files = vec![library.clone()];
    for (_, declaration) in resolver
        .lookup(Key::of_file(library, Slot::LibraryParts))
        .iter()
    {
        if let Statement::Names(parts) = &declaration.0 {
            files.extend_from_slice(parts);
        }
    }
    let found = files
        .into_iter()
        .find_map(|path| resolver.declared(&Item::file(path), Slot::Member, name, space));
    found.unwrap_or_default()
}

/// What the directives under `key` bring as `name`.
fn brought(resolver: &mut Resolver<'_>, key: Key<'_>, name: &str, space: Space) -> Values {
    let plain_name = name.trim_end_matches(SETTER);
    // Most names come from outside, and need no search through every import.
    let definers = resolver.lookup(Key::shared(Slot::Exporter, FAMILY, plain_name));
    if name.starts_with('_') || definers.is_empty() {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (from, declaration) in resolver.lookup(key).iter() {
        if let Statement::Directive { uri, shows, names } = &declaration.0
            && names.iter().any(|listed| listed == plain_name) == *shows
        {
            let files = resolver.ask(Question::Import(from.clone(), uri.clone()), |resolver| {
                Vec::from_iter(file_at(resolver, from, uri).map(Into::into))
            });
            found = merge(found, resolver.members(files, name, space));
        }
    }
    found
}

/// What `library` gives those that import it as `name`.
pub(super) fn exported(
    resolver: &mut Resolver<'_>,
    library: &Name,
    name: &str,
    space: Space,
) -> Values {
    let own = defined_in(resolver, library, name, space);
    if !own.is_empty() {
        return own;
    }
    brought(resolver, Key::of_file(library, Slot::Export), name, space)
}

/// What the imports of a library that have one `prefix` bring as `name`.
pub(super) fn imported(
    resolver: &mut Resolver<'_>,
    prefix: &Item,
    name: &str,
    space: Space,
) -> Values {
    let key = Key::new(&prefix.path, &prefix.id, Slot::Globs, "");
    brought(resolver, key, name, space)
}

/// What a bare `name` means at the top of the file at `path`.
pub(super) fn in_scope(
    resolver: &mut Resolver<'_>,
    path: &Name,
    name: &str,
    space: Space,
) -> Values {
    let library = library_of(resolver, path);
    let own = defined_in(resolver, &library, name, space);
    if !own.is_empty() {
        return own;
    }
    if !resolver
        .lookup(Key::new(&library, name, Slot::Globs, ""))
        .is_empty()
    {
        return vec![Item::new(library, name, SymbolKind::Module).into()];
    }
    imported(resolver, &Item::file(library), name, space)
}

/// The prefixes of the imports of `library`, which bring extensions too.
pub(super) fn prefixes(resolver: &mut Resolver<'_>, library: &Name) -> Vec<Item> {
    let mut prefixes = vec![Item::file(library.clone())];
    for (_, declaration) in resolver
        .lookup(Key::of_file(library, Slot::Prefixes))
        .iter()
    {
        if let Statement::Names(names) = &declaration.0 {
            prefixes.extend(names.iter().map(|name| Item::module(library, name)));
        }
    }
    prefixes
}
