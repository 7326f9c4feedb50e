//! How C# names resolve, and which overload a call means.

mod arguments;
mod betterness;
mod candidates;
mod conversions;
mod inference;
mod members;
mod overloads;
mod scopes;
mod types;

use graph::SymbolKind;

use super::vocabulary::{FAMILY, split_scope_path};
use crate::declaration::{Key, Slot};
use crate::facts::Space;
use crate::languages::common::NamespaceRules;
use crate::link::{Item, OverloadRules, Prelude, Resolver, Rules, Value, Values};
use scopes::Scope;

static PRELUDE: Prelude = Prelude::new("\0prelude.cs", include_str!("../prelude.txt"));

/// What C# has in common with other languages that have namespaces.
pub(super) static NAMESPACES: NamespaceRules = NamespaceRules {
    has_overloads: true,
    has_detached_members: true,
    has_function_values: true,
    has_other_builds: true,
    ..NamespaceRules::new(&PRELUDE)
};

pub(super) struct CSharpRules;

impl Rules for CSharpRules {
    fn prelude(&self) -> &'static Prelude {
        &PRELUDE
    }

    fn call_space(&self) -> Space {
        Space::Method
    }

    fn overload_rules(&self) -> Option<&dyn OverloadRules> {
        Some(&overloads::Overloads)
    }

    fn methods_at(
        &self,
        resolver: &mut Resolver<'_>,
        receivers: Values,
        site: &[Value],
        name: &str,
    ) -> Values {
        members::methods_at(resolver, receivers, site, name)
    }

    fn other_parts(&self, resolver: &mut Resolver<'_>, class: &Item) -> Vec<Item> {
        let Some(full_name) = resolver.names(class, Slot::Parts).pop() else {
            return Vec::new();
        };
        let holder = Item::new("", FAMILY, SymbolKind::Class);
        let parts = resolver.each_declared(&holder, Slot::Parts, &full_name, Space::Type);
        let project = scopes::project_of(resolver, &class.path);
        let mut parts: Vec<_> = parts.into_iter().flatten().map(|part| part.item).collect();
        parts.retain(|part| part != class && scopes::project_of(resolver, &part.path) == project);
        parts
    }

    fn has_detached_members(&self) -> bool {
        true
    }

    fn imports_names(&self) -> bool {
        true
    }

    fn is_dormant(&self, resolver: &mut Resolver<'_>, item: &Item) -> bool {
        let key = Key::new(&item.path, &item.id, Slot::Dormant, "");
        !resolver.lookup(key).is_empty()
    }

    fn import(&self, _: &mut Resolver<'_>, _: &str, _: &str) -> Option<Item> {
        None
    }

    /// Only a `using` has free names. Their module's id is the namespace that it stands in.
    fn free_name(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        let scope = Scope {
            path: &module.path,
            namespace: &module.id,
        };
        scope.name_in_using(resolver, name, space)
    }

    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        match split_scope_path(&module.path) {
            Some((path, namespace)) => Scope { path, namespace }.name(resolver, name, space),
            None => NAMESPACES.module_member(resolver, module, name, space),
        }
    }

    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values {
        members::member(resolver, value, name, space)
    }
}
