//! The module and class that Sphinx takes a name to be in.

use crate::hint::{Hint, Referent};

/// A longer name is no real one, and would be copied for every mention in its scope.
const LONGEST_NAME: usize = 200;

/// The class whose description is being read.
struct OpenClass {
    /// The indent of its directive.
    indent: usize,
    /// Its name within the module.
    name: String,
}

/// Where the reader is among the modules and classes that a page describes.
#[derive(Default)]
pub(super) struct Scope {
    module: Option<String>,
    /// The outermost comes first.
    classes: Vec<OpenClass>,
}

impl Scope {
    /// The name `None` leaves all modules.
    pub fn enter_module(&mut self, name: &str) {
        self.module = None;
        if !matches!(name, "" | "None") && name.len() <= LONGEST_NAME {
            self.module = Some(name.to_owned());
        }
    }

    /// All that is indented further than `indent` describes the class `name`.
    pub fn enter_class(&mut self, name: &str, indent: usize) {
        if name.len() <= LONGEST_NAME {
            let name = name.to_owned();
            self.classes.push(OpenClass { indent, name });
        }
    }

    /// Ends the descriptions that a block at `indent` is not inside.
    pub fn leave_objects_at(&mut self, indent: usize) {
        self.classes.retain(|class| class.indent < indent);
    }

    pub fn module(&self) -> Option<&str> {
        self.module.as_deref()
    }

    /// The name within the module of an object that is described here as `name`.
    pub fn member_name(&self, name: &str) -> String {
        let Some(class) = self.classes.last() else {
            return name.to_owned();
        };
        // A member's signature may repeat the name of its class.
        let own_name = class.name.rsplit('.').next().unwrap_or_default();
        let without = |prefix: &str| name.strip_prefix(prefix)?.strip_prefix('.');
        let member = without(&class.name).or(without(own_name)).unwrap_or(name);
        format!("{}.{member}", class.name)
    }

    /// How to look up a name that a role refers to here.
    pub fn hint(&self, referent: Referent) -> Hint {
        let mut scopes = Vec::new();
        if let Some(class) = self.classes.last() {
            match &self.module {
                Some(module) => scopes.push(format!("{module}.{}", class.name)),
                None => scopes.push(class.name.clone()),
            }
        }
        scopes.extend(self.module.clone());
        Hint { referent, scopes }
    }
}
