//! Whether two Go signatures are the same, and the keys by which one finds the other.

use std::collections::BTreeSet;

use graph::Name;
use graph::repository_paths::split;

use super::packages;
use crate::caps::lossless::DEEPEST_GO_ALIAS;
use crate::declaration::{Key, Slot, Spelling, Statement};
use crate::link::{Item, Resolver};

/// Packages outside the repository whose types are aliases of another's, with those types.
const MOVED_TYPES: [(&str, &str, &[&str]); 2] = [
    (
        "os",
        "io/fs",
        &["DirEntry", "FileInfo", "FileMode", "PathError"],
    ),
    (
        "golang.org/x/net/context",
        "context",
        &["CancelFunc", "Context"],
    ),
];

/// The key of a signature that names no type.
pub(super) const NO_TYPE: &str = "";

impl Spelling {
    /// The named types in it, from left to right.
    pub(super) fn named_types(&self) -> Vec<&Self> {
        match self {
            Self::Compound(_, parts) => parts.iter().flat_map(Self::named_types).collect(),
            Self::Any => Vec::new(),
            _ => vec![self],
        }
    }

    /// What a named type is filed under. Which package an import means is not known in one file.
    pub(super) fn key(&self) -> Name {
        match self {
            Self::Local { package, name } => {
                // A repository files its interfaces by its own names for its packages.
                let package = split(package).map_or(&**package, |(_, plain)| plain);
                format!("{package}.{name}").into()
            }
            Self::Predeclared(name) | Self::Imported { name, .. } => name.clone(),
            Self::Compound(..) | Self::Any => NO_TYPE.into(),
        }
    }

    /// All that a named type may be filed under, by its own package or by one that imports it.
    pub(super) fn possible_keys(&self) -> Vec<Name> {
        match self {
            Self::Local { name, .. } => vec![self.key(), name.clone()],
            _ => vec![self.key()],
        }
    }

    /// The key of its first named type.
    pub(super) fn first_key(&self) -> Name {
        self.named_types()
            .first()
            .map_or(NO_TYPE.into(), |first| first.key())
    }

    pub(super) fn has_any(&self) -> bool {
        match self {
            Self::Compound(_, parts) => parts.iter().any(Self::has_any),
            other => *other == Self::Any,
        }
    }

    /// Whether it can be the same type as `other`. Both must be [`resolved`].
    pub(super) fn matches(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Any, _) | (_, Self::Any) => true,
            (Self::Compound(form, parts), Self::Compound(other_form, others)) => {
                form == other_form
                    && parts.len() == others.len()
                    && parts
                        .iter()
                        .zip(others)
                        .all(|(own, other)| own.matches(other))
            }
            _ => self == other,
        }
    }
}

/// The [`resolved`] signature of `method`.
pub(super) fn signature_of(resolver: &mut Resolver<'_>, method: &Item) -> Option<Spelling> {
    let key = Key::new(&method.path, &method.id, Slot::Spelling, "");
    declared_spelling(resolver, key, 0)
}

fn declared_spelling(resolver: &mut Resolver<'_>, key: Key<'_>, depth: usize) -> Option<Spelling> {
    let declared = resolver.lookup(key);
    let (path, declaration) = declared.first()?;
    let Statement::Spelled(spelling) = &declaration.0 else {
        return None;
    };
    let Some((repository, inner)) = split(path) else {
        return Some(resolved(resolver, path, spelling, depth));
    };
    let there = resolver.within(repository, |this| resolved(this, inner, spelling, depth));
    Some(brought_from(resolver, repository, there))
}

/// A `spelling` that was resolved in `repository`, with its packages as they are called here.
fn brought_from(resolver: &Resolver<'_>, repository: &str, spelling: Spelling) -> Spelling {
    match spelling {
        Spelling::Local { package, name } => Spelling::Local {
            package: resolver.path_from(repository, &package),
            name,
        },
        Spelling::Compound(form, parts) => {
            let parts = parts.into_iter();
            let parts = parts.map(|part| brought_from(resolver, repository, part));
            Spelling::Compound(form, parts.collect())
        }
        other => other,
    }
}

/// `spelling` from the file at `path`, in the one form that its type has everywhere: the
/// repository's own types are local to their packages, and aliases are replaced.
fn resolved(
    resolver: &mut Resolver<'_>,
    path: &str,
    spelling: &Spelling,
    depth: usize,
) -> Spelling {
    match spelling {
        Spelling::Compound(form, parts) => {
            let parts = parts
                .iter()
                .map(|part| resolved(resolver, path, part, depth));
            match (&**form, &Vec::from_iter(parts)[..]) {
                // A generic alias has become its type, whose parameters could be any.
                ("of", [aliased @ (Spelling::Compound(..) | Spelling::Any), ..]) => aliased.clone(),
                (_, parts) => Spelling::Compound(form.clone(), parts.to_vec()),
            }
        }
        Spelling::Local { .. } if depth > DEEPEST_GO_ALIAS || !resolver.step() => Spelling::Any,
        Spelling::Local { package, name } => {
            let alias = Key::new(package, name, Slot::Spelling, "");
            declared_spelling(resolver, alias, depth + 1).unwrap_or_else(|| spelling.clone())
        }
        Spelling::Imported { package, name } => match packages::imported(resolver, path, package) {
            Some(ours) => {
                let local = Spelling::Local {
                    package: ours.path,
                    name: name.clone(),
                };
                resolved(resolver, path, &local, depth)
            }
            None => Spelling::Imported {
                package: home_of(package, name).into(),
                name: name.clone(),
            },
        },
        Spelling::Predeclared(_) | Spelling::Any => spelling.clone(),
    }
}

fn home_of<'a>(package: &'a str, name: &str) -> &'a str {
    let mut moves = MOVED_TYPES.iter();
    let moved = moves.find(|(from, _, names)| *from == package && names.contains(&name));
    moved.map_or(package, |(_, to, _)| to)
}

/// `keys`, and those of each alias whose first type has one of them, at any distance.
pub(super) fn with_aliases(resolver: &mut Resolver<'_>, mut keys: Vec<Name>) -> BTreeSet<Name> {
    let mut all = BTreeSet::new();
    while let Some(key) = keys.pop() {
        if !all.insert(key.clone()) {
            continue;
        }
        for (_, alias) in resolver.lookup(Key::shared(Slot::Alias, &key, "")).iter() {
            if let Statement::Names(keys_of_alias) = &alias.0 {
                keys.extend_from_slice(keys_of_alias);
            }
        }
    }
    all
}
