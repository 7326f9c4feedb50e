//! How TypeScript and JavaScript find exports and members.

use graph::Name;

use super::{DECLARED, WHOLE_MODULE, bundled, platforms, specifiers};
use crate::declaration::Slot;
use crate::facts::Space;
use crate::link::{Form, Item, Prelude, Resolver, Rules, Value, Values};

pub(super) static PRELUDE: Prelude = Prelude::new("\0prelude.ts", include_str!("prelude.txt"));

pub(super) struct EcmaScriptRules;

/// The prelude's type that stands for the global type `name`.
pub(super) fn standard_type(name: &str) -> Option<&'static str> {
    Some(match name {
        "Array" | "ReadonlyArray" | "Set" | "ReadonlySet" | "Iterable" | "IterableIterator"
        | "AsyncIterable" | "Generator" | "AsyncGenerator" => "Array",
        "Map" | "ReadonlyMap" | "WeakMap" => "Map",
        "Promise" | "PromiseLike" => "Promise",
        "Record" => "Record",
        _ => return None,
    })
}

impl Rules for EcmaScriptRules {
    fn prelude(&self) -> &'static Prelude {
        &PRELUDE
    }

    fn import(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
        specifiers::resolve(resolver, from, specifier)
    }

    fn modules(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Values {
        match self.import(resolver, from, specifier) {
            Some(module) => platforms::with_twins(resolver, from, specifier, module),
            None => Vec::new(),
        }
    }

    fn files_fitting(&self, resolver: &mut Resolver<'_>, specifier: &str) -> Option<Vec<Name>> {
        let from = resolver.path;
        bundled::files_fitting(resolver, from, specifier)
    }

    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        if name.starts_with(super::registry::AUTO_IMPORT) {
            return super::nuxt::auto_imported(resolver, module, name, space);
        }
        if name.starts_with(super::registry::PREFIX) {
            return super::registry::nearest(resolver, module, name, space);
        }
        if let Some(exported) = resolver.declared(module, Slot::Export, name, space) {
            return exported;
        }
        let whole = resolver.declared(module, Slot::Export, WHOLE_MODULE, Space::Value);
        match (name, whole) {
            (WHOLE_MODULE, _) => Vec::new(),
            ("default", None) if specifiers::is_es_module(resolver, module) => Vec::new(),
            // The default import of a CommonJS module is the module.
            ("default", whole) => whole.unwrap_or_else(|| vec![module.clone().into()]),
            (_, Some(whole)) => {
                let whole = resolver.settle(whole);
                resolver.members(whole, name, space)
            }
            (_, None) => super::barrels::member(resolver, module, name, space),
        }
    }

    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values {
        if let Some(name) = name.strip_prefix(DECLARED) {
            let slot = match value.form {
                Form::Itself => Slot::Static,
                Form::Instance | Form::Super => Slot::Member,
            };
            // Only an instance has assigned values.
            let holder = value.clone().in_form(Form::Itself);
            return resolver.inherited(&holder, slot, name, space);
        }
        match value.form {
            Form::Itself if name == "prototype" => vec![Value {
                form: Form::Instance,
                ..value.clone()
            }],
            Form::Itself => resolver.inherited(value, Slot::Static, name, space),
            Form::Instance | Form::Super => {
                let own = resolver.inherited(value, Slot::Member, name, space);
                if !own.is_empty() {
                    return own;
                }
                super::objects::spread_member(resolver, &value.item, name, space)
            }
        }
    }
}
