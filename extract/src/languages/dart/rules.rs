//! How Dart's names resolve.

use super::libraries::{self, library_of};
use super::{FAMILY, PRELUDE, UNNAMED};
use crate::declaration::{Key, Slot};
use crate::facts::{CONSTRUCTOR, Choice, Space};
use crate::languages::common::{TAKES, taken_by};
use crate::link::{Form, Item, Prelude, Question, Resolver, Rules, Value, Values, merge};

/// No prefix can have this name. Under it, the resolver remembers what is in a file's scope.
const SCOPE: &str = "<scope>";

pub(super) struct DartRules;

/// The constructor or static member `name` of `class`. Neither is inherited.
fn static_member(resolver: &mut Resolver<'_>, class: &Value, name: &str, space: Space) -> Values {
    let constructor = match name {
        CONSTRUCTOR | "new" => CONSTRUCTOR.to_owned(),
        _ => format!("{CONSTRUCTOR}{name}"),
    };
    let found = [&constructor, name]
        .into_iter()
        .find_map(|key| resolver.declared(&class.item, Slot::Member, key, space));
    let bindings = resolver.bindings_of(class);
    resolver.seen_from(class, found.unwrap_or_default(), bindings)
}

/// Whether the linked file can use the extension that has `member`.
fn is_in_sight(resolver: &mut Resolver<'_>, member: &Item) -> bool {
    let from = resolver.linked_file().path;
    let library = library_of(resolver, &from);
    if library_of(resolver, &member.path) == library {
        return true;
    }
    let extension = member.id.split(['.', '~']).next().unwrap_or_default();
    extension != UNNAMED
        && libraries::prefixes(resolver, &library)
            .iter()
            .any(|prefix| {
                let found = libraries::imported(resolver, prefix, extension, Space::Value);
                found.iter().any(|one| one.item.path == member.path)
            })
}

/// The member `name` that an extension adds to the most specific of the types of `value`.
fn in_extensions(resolver: &mut Resolver<'_>, value: &Value, name: &str) -> Values {
    let key = Key::shared(Slot::ImplItem, FAMILY, name);
    if resolver.lookup(key).is_empty() {
        return Vec::new();
    }
    let mut types = resolver.ancestors(value);
    types.push(resolver.standard("Object"));
    for class in types {
        let instance = class.in_form(Form::Instance);
        if let Some((_, mut members)) = resolver.attached(key, &instance, Space::Value) {
            members.retain(|member| is_in_sight(resolver, &member.item));
            if !members.is_empty() {
                return members;
            }
        }
    }
    Vec::new()
}

impl Rules for DartRules {
    fn prelude(&self) -> &'static Prelude {
        &PRELUDE
    }

    /// A call of a class is one of its unnamed constructor, if it has one.
    fn choose<'r>(
        &self,
        resolver: &mut Resolver<'r>,
        candidates: Values,
        _: Choice,
        _: &[&str],
        _: &mut dyn FnMut(&mut Resolver<'r>, usize) -> Values,
    ) -> Values {
        let mut chosen = Vec::new();
        for candidate in candidates {
            let mut classes = resolver.settle(vec![candidate.clone()]);
            classes.retain(|class| class.form == Form::Itself);
            let mut called = resolver.members(classes, CONSTRUCTOR, Space::Value);
            if called.is_empty() {
                called.push(candidate);
            }
            chosen = merge(chosen, called);
        }
        chosen
    }

    fn import(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
        libraries::file_at(resolver, from, specifier)
    }

    /// `module` is a library. With an id, it is an extension or the prefix of imports.
    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        if let Some(own) = resolver.declared(module, Slot::Member, name, space) {
            return own;
        }
        if !module.is_ours() {
            return Vec::new();
        }
        if module.id.is_empty() {
            return libraries::exported(resolver, &module.path, name, space);
        }
        libraries::imported(resolver, module, name, space)
    }

    fn free_name(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        if !module.is_ours() {
            return Vec::new();
        }
        let scope = Item::module(&module.path, &SCOPE.into());
        resolver.ask(
            Question::ModuleMember(scope, name.into(), space),
            |resolver| {
                let found = libraries::in_scope(resolver, &module.path, name, space);
                if !found.is_empty() || space == Space::Type {
                    return found;
                }
                let mut standard = resolver.members(vec![PRELUDE.module().into()], name, space);
                standard.retain(Value::is_function);
                standard
            },
        )
    }

    /// A class's scope has only what it declares itself. Top-level names hide what it inherits.
    fn glob_brings(
        &self,
        resolver: &mut Resolver<'_>,
        _: &Item,
        holder: &Item,
        name: &str,
    ) -> bool {
        let key = Key::new(&holder.path, &holder.id, Slot::Member, name);
        !resolver.lookup(key).is_empty()
    }

    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values {
        if let Some(place) = name.strip_prefix(TAKES) {
            return taken_by(resolver, value, place);
        }
        if value.is_function() {
            return Vec::new();
        }
        if value.form == Form::Itself {
            return static_member(resolver, value, name, space);
        }
        let mut inherited = resolver.inherited(value, Slot::Member, name, space);
        if value.form == Form::Super {
            // A private name of another library is another name.
            if name.starts_with('_') {
                let library = library_of(resolver, &value.item.path);
                inherited.retain(|member| library_of(resolver, &member.item.path) == library);
            }
            return inherited;
        }
        if space != Space::Value || inherited.iter().any(|member| member.item.is_ours()) {
            return inherited;
        }
        let added = in_extensions(resolver, value, name);
        if added.is_empty() { inherited } else { added }
    }
}
