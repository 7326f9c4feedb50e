//! What is found by a name alone, with no import: components, selectors, pipes and actions.

use super::Walker;
use crate::builder::text;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{ExprId, Space, Spaces};
use crate::link::{Item, Resolver, Values, merge};
use crate::paths;

/// Starts each registered name. No export has it.
pub(super) const PREFIX: &str = "<@";

/// Starts the name of what Nuxt may import by itself.
pub(super) const AUTO_IMPORT: &str = "<@auto>";

pub(super) fn auto_import(name: &str) -> String {
    format!("{AUTO_IMPORT}{name}")
}

/// The name of a function among Vuex's `actions` or `mutations`, which is its `group`.
pub(super) fn store_function(group: &str, name: &str) -> String {
    format!("{PREFIX}{group}>{name}")
}

/// The name of a Vue component.
pub(super) fn tag(name: &str) -> String {
    format!("{PREFIX}tag>{name}")
}

/// The name of an Angular component or directive.
pub(super) fn selector(selector: &str) -> String {
    format!("{PREFIX}selector>{selector}")
}

pub(super) fn pipe(name: &str) -> String {
    format!("{PREFIX}pipe>{name}")
}

/// The name of the component whose template is at `path`. A long path is cut, so this is a hash.
pub(super) fn host(path: &str) -> String {
    format!(
        "{PREFIX}host>{}",
        xxhash_rust::xxh3::xxh3_64(path.as_bytes())
    )
}

impl Walker {
    pub(super) fn register(&mut self, name: &str, value: ExprId) {
        let name = text::name(name);
        let key = Key::shared(Slot::Registered, &name, "");
        self.out.declare_under(key, Spaces::ALL, value);
    }

    /// Whatever is registered under `name`.
    pub(super) fn registered(&mut self, name: &str) -> ExprId {
        let module = self.own_module();
        self.out.member(module, name)
    }
}

/// What is registered under `name` nearest to `user`. A repository may hold several applications.
pub(super) fn nearest(
    resolver: &mut Resolver<'_>,
    user: &Item,
    name: &str,
    space: Space,
) -> Values {
    let declared = resolver.lookup(Key::shared(Slot::Registered, name, ""));
    let closeness = |path: &str| paths::closeness(&user.path, path);
    let best = declared.iter().map(|(path, _)| closeness(path)).max();
    let mut found = Vec::new();
    for (path, declaration) in declared.iter() {
        if let Statement::Means(_, term) = &declaration.0
            && Some(closeness(path)) == best
        {
            found = merge(found, resolver.evaluate_term(path, term, space));
        }
    }
    // A template is named by its path. Any other name could be a dependency's too.
    let is_guess = name != host(&user.path);
    let found = found.into_iter().map(|value| value.inferred_if(is_guess));
    found.collect()
}
