//! How Scala's names resolve: as in other languages with packages, and through extensions too.

use super::currying::counterpart;
use crate::declaration::{Key, Slot};
use crate::facts::{CONSTRUCTOR, Space};
use crate::languages::common::NamespaceRules;
use crate::link::{Form, Item, Prelude, Question, Resolver, Rules, Value, Values};

static PRELUDE: Prelude = Prelude::new("\0prelude.scala", include_str!("prelude.txt"));
pub(super) static NAMESPACES: NamespaceRules = NamespaceRules {
    has_overloads: true,
    ..NamespaceRules::new(&PRELUDE)
};

/// The standard type that every value has.
pub(super) const ANY: &str = "Object";

/// The key of all extension methods of a name, whatever they extend.
pub(super) fn extension_key(name: &str) -> Key<'_> {
    Key::shared(Slot::ImplItem, "<scala>", name)
}

pub(super) struct ScalaRules;

/// Of terms that share a name, those that a use in `space` means: a call means the methods that
/// take arguments, and a bare name the others.
fn suiting(mut terms: Values, space: Space) -> Values {
    let wants_functions = space == Space::Method;
    let suits = |term: &Value| term.is_function() == wants_functions;
    if terms.iter().any(suits) {
        terms.retain(suits);
    }
    terms
}

/// The member `name` that `value` has through a self type or a wildcard `export`.
fn borrowed_member(resolver: &mut Resolver<'_>, value: &Value, name: &str, space: Space) -> Values {
    // Self types often form a circle, which asking a question cuts.
    let question = Question::ModuleMember(value.item.clone(), name.into(), space);
    resolver.ask(question, |resolver| {
        resolver.through_globs(&value.item, name, space)
    })
}

/// The extension methods `name` of the nearest type of `value` that has any.
fn extensions(resolver: &mut Resolver<'_>, value: &Value, name: &str, space: Space) -> Values {
    let key = extension_key(name);
    if resolver.lookup(key).is_empty() {
        return Vec::new();
    }
    let mut types = resolver.ancestors(value);
    types.push(resolver.standard(ANY));
    for class in types {
        if let Some((_, methods)) = resolver.attached(key, &class, space) {
            return methods;
        }
    }
    Vec::new()
}

impl Rules for ScalaRules {
    fn prelude(&self) -> &'static Prelude {
        &PRELUDE
    }

    fn call_space(&self) -> Space {
        Space::Method
    }

    fn avoids_default_arguments(&self) -> bool {
        true
    }

    fn imports_names(&self) -> bool {
        true
    }

    fn import(&self, _: &mut Resolver<'_>, _: &str, _: &str) -> Option<Item> {
        None
    }

    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        let mut found = NAMESPACES.module_member(resolver, module, name, space);
        if found.is_empty() {
            // The members of a package object are those of its package.
            return resolver.through_globs(module, name, space);
        }
        // Of an object that each platform defines, the nearest is meant.
        if space == Space::Method && !found.iter().any(Value::is_function) {
            found = NAMESPACES.module_member(resolver, module, name, Space::Value);
        }
        suiting(found, space)
    }

    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values {
        if value.is_function() {
            return Vec::from_iter(counterpart(resolver, value, name));
        }
        let mut found = NAMESPACES.member(resolver, value, name, space);
        if found.is_empty() && value.form != Form::Super && name != CONSTRUCTOR {
            found = borrowed_member(resolver, value, name, space);
        }
        // A bare name is looked up on `this`, which is not inferred, and never means an extension.
        if found.is_empty() && value.is_inferred && space != Space::Type {
            found = extensions(resolver, value, name, space);
        }
        suiting(found, space)
    }
}
