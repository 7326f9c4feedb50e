//! Linking for languages whose names live in packages or namespaces, which many files add to.

use crate::declaration::{Key, Slot};
use crate::facts::Space;
use crate::link::{Item, NO_FILE, Prelude, Resolver, Rules, Value, Values};
use crate::paths;

/// A name with more definitions than this, all as near, is left unresolved.
const MOST_NAMESAKES: usize = 8;

type Member = fn(&mut Resolver<'_>, &Value, &str) -> Option<Values>;

/// The path of the namespace `name`, whose parts have dots between them.
pub(in crate::languages) fn namespace_path(family: &str, name: &str) -> String {
    format!("{NO_FILE}{family}:{name}")
}

pub(in crate::languages) struct NamespaceRules {
    pub prelude: &'static Prelude,
    /// Whether functions of one name are told apart by their arguments. Functions and variables
    /// may then share a name too.
    pub has_overloads: bool,
    pub has_detached_members: bool,
    /// The module that a specifier names in a file.
    pub import: fn(&mut Resolver<'_>, &str, &str) -> Option<Item>,
    /// Finds the members that no declaration gives.
    pub special_member: Member,
}

impl NamespaceRules {
    pub const fn new(prelude: &'static Prelude) -> Self {
        Self {
            prelude,
            has_overloads: false,
            has_detached_members: false,
            import: included_file,
            special_member: |_, _, _| None,
        }
    }
}

/// The file at `specifier` from the folder of `from`, else the nearest whose path ends so.
fn included_file(resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
    let beside = paths::follow(paths::folder_of(from), specifier);
    if let Some(file) = beside.and_then(|path| resolver.file(&path)) {
        return Some(file);
    }
    let namesakes = resolver.lookup(Key::shared(Slot::FileName, paths::file_name(specifier), ""));
    let ends_with_specifier = |path: &&str| {
        path.strip_suffix(specifier)
            .is_some_and(|before| before.is_empty() || before.ends_with('/'))
    };
    let candidates = || {
        namesakes
            .iter()
            .map(|(path, _)| &**path)
            .filter(ends_with_specifier)
    };
    if let Some(path) = crate::languages::nearest(from, candidates()) {
        return Some(Item::file(path));
    }
    // Of several that are equally near, the one at the root or in its `include` folder is meant.
    candidates()
        .find(|path| *path == specifier || path.strip_prefix("include/") == Some(specifier))
        .map(Item::file)
}

impl Rules for NamespaceRules {
    fn prelude(&self) -> &'static Prelude {
        self.prelude
    }

    fn call_space(&self) -> Space {
        if self.has_overloads {
            Space::Method
        } else {
            Space::Value
        }
    }

    fn has_detached_members(&self) -> bool {
        self.has_detached_members
    }

    fn imports_names(&self) -> bool {
        true
    }

    fn import(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
        (self.import)(resolver, from, specifier)
    }

    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        match resolver.declared(module, Slot::Member, name, space) {
            Some(found)
                if found.len() > MOST_NAMESAKES
                    && found[0].is_function()
                    && !self.has_overloads =>
            {
                Vec::new()
            }
            Some(found) => found,
            None if module.is_namespace() && space != Space::Method && self.has_overloads => {
                let separator = if module.path.ends_with(':') { "" } else { "." };
                let inner = format!("{}{separator}{name}", module.path);
                match resolver.file(&inner) {
                    Some(_) => vec![Item::folder(inner).into()],
                    None => Vec::new(),
                }
            }
            None if module.is_namespace() => Vec::new(),
            None => resolver.through_globs(module, name, space),
        }
    }

    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values {
        if let Some(special) = (self.special_member)(resolver, value, name) {
            return special;
        }
        if space == Space::Method && self.has_overloads {
            resolver.inherited_overloads(value, name)
        } else {
            resolver.inherited(value, Slot::Member, name, space)
        }
    }
}
