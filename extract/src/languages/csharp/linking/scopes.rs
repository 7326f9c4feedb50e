//! What a name means in a namespace of a file: first what the namespace has, then what its `using`s
//! bring, and then the same for each namespace around it.

use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::Space;
use crate::languages::common::namespace_path;
use crate::languages::csharp::projects::{Origin, project_key, usings_key};
use crate::languages::csharp::vocabulary::{EXTENSION, FAMILY};
use crate::link::{Item, PRELUDE_MODULE, Question, Resolver, Value, Values};
use crate::paths;

/// The `Value::distance` of the nearest extension methods, which come after all of a type's own.
pub(super) const NEAREST_EXTENSION: u8 = 128;

/// `namespace` and those around it, from the inside out. The last has the empty name.
fn enclosing(namespace: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(namespace), |inner| {
        let (outer, _) = inner.rsplit_once('.').unwrap_or_default();
        (!inner.is_empty()).then_some(outer)
    })
}

fn namespace_named(name: &str) -> Item {
    Item::folder(namespace_path(FAMILY, name))
}

/// The folder of the project of the file at `path`. Files outside all projects share the root.
pub(super) fn project_of<'a>(resolver: &mut Resolver<'_>, path: &'a str) -> &'a str {
    paths::folders_above(path)
        .find(|folder| !resolver.lookup(project_key(folder)).is_empty())
        .unwrap_or_default()
}

/// A namespace as one file sees it.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub path: &'a str,
    pub namespace: &'a str,
}

impl Scope<'_> {
    pub fn name(self, resolver: &mut Resolver<'_>, name: &str, space: Space) -> Values {
        for level in enclosing(self.namespace) {
            let own = resolver.members(vec![namespace_named(level).into()], name, space);
            if !own.is_empty() {
                return own;
            }
            let aliased = usings(resolver, self.path, level, name);
            if !aliased.is_empty() && space != Space::Method {
                return aliased;
            }
            let used = usings(resolver, self.path, level, "");
            let mut brought = resolver.members(used, name, space);
            // A `using` doesn't bring the namespaces inside the one that it names.
            brought.retain(|value| !value.item.is_module());
            if !brought.is_empty() {
                return brought;
            }
        }
        Vec::new()
    }

    /// What `name` means in a `using`, which doesn't see those beside it.
    pub fn name_in_using(self, resolver: &mut Resolver<'_>, name: &str, space: Space) -> Values {
        let own = resolver.members(vec![namespace_named(self.namespace).into()], name, space);
        match enclosing(self.namespace).nth(1) {
            Some(namespace) if own.is_empty() => {
                Self { namespace, ..self }.name(resolver, name, space)
            }
            _ => own,
        }
    }

    /// All extension methods `name` that are in sight. A call tries the nearer ones first.
    pub fn extensions(self, resolver: &mut Resolver<'_>, name: &str) -> Values {
        if resolver
            .lookup(Key::shared(Slot::Signature, EXTENSION, name))
            .is_empty()
        {
            return Vec::new();
        }
        let mut groups = Vec::new();
        for level in enclosing(self.namespace) {
            groups.push(vec![namespace_named(level).into()]);
            let mut used = usings(resolver, self.path, level, "");
            if level.is_empty() {
                used.push(resolver.standard(PRELUDE_MODULE));
            }
            groups.push(used);
        }
        let key = format!("{EXTENSION}{name}");
        let mut found = Vec::new();
        for (distance, holders) in (NEAREST_EXTENSION..u8::MAX).zip(groups) {
            for holder in holders {
                let item = &holder.item;
                let declared = resolver.lookup(Key::new(&item.path, &item.id, Slot::Member, &key));
                if resolver.exceeds(Cap::Extensions, declared.len()) {
                    continue;
                }
                // There may be more than one expression can mean, until the receiver rules some out.
                let each = resolver.each_declared(&holder.item, Slot::Member, &key, Space::Method);
                found.extend(
                    each.into_iter()
                        .flatten()
                        .map(|method| Value { distance, ..method }),
                );
            }
        }
        found
    }
}

/// What the `using`s directly inside `namespace` name: those with this `alias`, or with none.
fn usings(resolver: &mut Resolver<'_>, path: &str, namespace: &str, alias: &str) -> Values {
    let key = Key::new(path, namespace, Slot::Globs, alias);
    let mut used = named_under(resolver, key, |_, _| true);
    if !namespace.is_empty() {
        return used;
    }
    let project = project_of(resolver, path);
    let in_project =
        |resolver: &mut Resolver<'_>, path: &str| project_of(resolver, path) == project;
    let key = usings_key(Origin::Project, project, alias);
    used.extend(named_under(resolver, key, in_project));
    for folder in paths::folders_above(path) {
        let key = usings_key(Origin::Directory, folder, alias);
        used.extend(named_under(resolver, key, |_, _| true));
    }
    used
}

/// What is declared under `key` by the files that `counts` accepts.
fn named_under(
    resolver: &mut Resolver<'_>,
    key: Key<'_>,
    counts: impl Fn(&mut Resolver<'_>, &str) -> bool,
) -> Values {
    let mut named = Vec::new();
    for (position, (path, declaration)) in resolver.lookup(key).iter().enumerate() {
        if let Statement::Means(_, term) = &declaration.0 {
            let question = Question::Declaration(key.hash(), position, Space::Type);
            named.extend(resolver.ask(question, |resolver| {
                if !counts(resolver, path) {
                    return Vec::new();
                }
                resolver.evaluate_term(path, term, Space::Type)
            }));
        }
    }
    named
}
