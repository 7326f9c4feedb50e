//! Gathers the definitions that a name may mean in one place.

use graph::{Name, SymbolKind};

use super::types::is_function;
use crate::declaration::{Key, KotlinSignature, Presence, Slot, Statement};
use crate::facts::{Access, CONSTRUCTOR, Space};
use crate::link::{Form, Item, Resolver, Value, Values};
use crate::paths;

/// A name, how it is used, and the file that uses it.
#[derive(Clone, Copy)]
pub(super) struct Sought<'a> {
    pub name: &'a str,
    pub access: Access,
    pub path: &'a Name,
}

impl Sought<'_> {
    pub fn spaces(self) -> &'static [Space] {
        match self.access {
            Access::Read | Access::Write => &[Space::Value],
            Access::Operator => &[Space::Method],
            Access::Call | Access::Reference => &[Space::Method, Space::Value],
        }
    }
}

/// A function or property, with what it takes.
#[derive(Clone)]
pub(super) struct Candidate {
    pub value: Value,
    pub signature: KotlinSignature,
    /// The types of the receiver, if it is an extension, and of the parameters, as declared.
    pub types: Vec<Values>,
    /// Whether it holds a function, which may be called with a receiver as if it were an extension.
    pub holds_function: bool,
}

impl Candidate {
    pub fn takes_receiver(&self) -> bool {
        self.signature.is_extension || self.holds_function
    }

    pub fn is_accessor(&self, parameters: usize) -> bool {
        !self.signature.is_extension && self.signature.parameters.len() == parameters
    }

    fn receiver_type(&self) -> Option<&Value> {
        self.types.first()?.first()
    }

    pub fn extends_any_type(&self) -> bool {
        self.receiver_type()
            .is_some_and(|extended| extended.item.is_type_parameter())
    }

    /// Whether its receiver is of one of the repository's types, or holds values of one.
    pub fn extends_our_type(&self) -> bool {
        self.receiver_type().is_some_and(|extended| {
            let mut held = extended.arguments().iter().flatten();
            extended.item.is_ours() || held.any(|inner| inner.item.is_ours())
        })
    }

    /// Takes the default values of `overridden`, which an override can't repeat.
    fn inherit_defaults(&mut self, overridden: &Self) {
        let inherited = &overridden.signature.parameters;
        for ((_, own), (_, presence)) in self.signature.parameters.iter_mut().zip(inherited) {
            if *presence == Presence::Optional {
                *own = Presence::Optional;
            }
        }
    }
}

pub(super) fn is_kotlin(item: &Item) -> bool {
    matches!(paths::extension(&item.path), "kt" | "kts")
}

/// Whether Kotlin declares `member` under the name `name` only for Java's sake.
fn is_for_java(member: &Value, name: &str) -> bool {
    let item = &member.item;
    let is_renamed = item.is_generated() || item.name() != name;
    member.is_function() && is_kotlin(item) && is_renamed && name != CONSTRUCTOR
}

impl Resolver<'_> {
    /// What `definition` declares of its parameters. A Java method says only how many it takes.
    pub(super) fn signature_of(&mut self, definition: &Item) -> KotlinSignature {
        let key = Key::new(&definition.path, &definition.id, Slot::KotlinSignature, "");
        if let Some((_, declaration)) = self.lookup(key).first()
            && let Statement::KotlinSignature(signature) = &declaration.0
        {
            return signature.clone();
        }
        let mut signature = KotlinSignature::default();
        if definition.kind.is_function()
            && let Some((least, most)) = self.arity(definition)
        {
            signature.parameters = vec![(Name::default(), Presence::Required); least];
            if most > least {
                signature.parameters.push((Name::default(), Presence::Rest));
            }
        }
        signature
    }

    /// Those of `values` that can be used as `sought` is.
    pub(super) fn usable(&mut self, values: Values, sought: Sought<'_>) -> Vec<Candidate> {
        let mut candidates = Vec::new();
        for value in values {
            let signature = self.signature_of(&value.item);
            if signature.is_private && value.item.path != *sought.path {
                continue;
            }
            let holds_function = sought.access == Access::Call && !value.is_function();
            if holds_function {
                let held = self.settle(vec![value.clone()]);
                if !held.iter().any(|held| self.can_be_called(held)) {
                    continue;
                }
            }
            let has_types = signature.is_extension || !signature.parameters.is_empty();
            let types = if has_types {
                self.parameters(&value.item)
            } else {
                Vec::new()
            };
            candidates.push(Candidate {
                value,
                signature,
                types,
                holds_function: false,
            });
        }
        candidates
    }

    fn can_be_called(&mut self, value: &Value) -> bool {
        if value.form != Form::Instance {
            return false;
        }
        is_function(value)
            || !self
                .members(vec![value.clone()], "invoke", Space::Method)
                .is_empty()
    }

    /// The `values` of a local variable, if they can be called.
    pub(super) fn callable_variable(&mut self, mut values: Values) -> Vec<Candidate> {
        values.retain(|value| self.can_be_called(value));
        let candidate = |value: Value| Candidate {
            holds_function: is_function(&value),
            value,
            signature: KotlinSignature::default(),
            types: Vec::new(),
        };
        values.into_iter().map(candidate).collect()
    }

    pub(super) fn in_namespace(&mut self, namespace: &Value, sought: Sought<'_>) -> Vec<Candidate> {
        let mut values = Vec::new();
        for space in sought.spaces() {
            values.extend(self.members(vec![namespace.clone()], sought.name, *space));
        }
        self.usable(values, sought)
    }

    /// The members of `receiver` and its bases, but for those that are overridden.
    pub(super) fn members_of(&mut self, receiver: &Value, sought: Sought<'_>) -> Vec<Candidate> {
        let mut classes = self.supertypes(receiver);
        if receiver.form == Form::Super && !classes.is_empty() {
            classes.remove(0);
        }
        if sought.name == CONSTRUCTOR {
            classes.truncate(1);
        }
        let mut found = Vec::<(Candidate, Vec<Option<Item>>)>::new();
        for class in classes {
            let from_subclasses = found.len();
            for member in self.declared_in(&class, receiver, sought) {
                let types = self.erased_types(&member);
                let overrider = found[..from_subclasses].iter_mut().find(|(other, others)| {
                    *others == types && other.value.is_function() == member.value.is_function()
                });
                match overrider {
                    Some((overrider, _)) => overrider.inherit_defaults(&member),
                    None => found.push((member, types)),
                }
            }
        }
        found.into_iter().map(|(member, _)| member).collect()
    }

    /// The members that `class` itself declares, as `receiver` has them.
    fn declared_in(
        &mut self,
        class: &Value,
        receiver: &Value,
        sought: Sought<'_>,
    ) -> Vec<Candidate> {
        let mut members = Vec::new();
        for space in sought.spaces() {
            let declared = self.own_members(class, Slot::Member, sought.name, *space);
            members.extend(declared.unwrap_or_default());
        }
        members.retain(|member| !is_for_java(member, sought.name));
        if members.is_empty() {
            return Vec::new();
        }
        let bindings = self.bindings_of(class);
        let mut members = self.seen_from(receiver, members, bindings);
        for member in &mut members {
            member.is_inferred |= receiver.is_inferred || class.is_inferred;
        }
        self.usable(members, sought)
    }

    /// The type of each parameter of `member`, where that is a known type.
    fn erased_types(&mut self, member: &Candidate) -> Vec<Option<Item>> {
        let count = member.signature.parameters.len() + usize::from(member.signature.is_extension);
        let erased = |position| {
            let wanted = self.wanted_type(member, position)?;
            (!wanted.item.is_type_parameter()).then_some(wanted.item)
        };
        (0..count).map(erased).collect()
    }

    /// The type at `position` among those of `candidate`, with its class's type arguments put in.
    pub(super) fn wanted_type(&mut self, candidate: &Candidate, position: usize) -> Option<Value> {
        let declared = candidate.types.get(position)?.clone();
        let bindings = self.bindings_of(&candidate.value);
        let wanted = self.substitute(declared, &bindings).into_iter().next()?;
        Some(self.as_kotlin_type(wanted))
    }

    /// The nested types and enum entries of `class`, and what its Java bases have.
    pub(super) fn statics_of(&mut self, class: &Value, sought: Sought<'_>) -> Vec<Candidate> {
        let mut members = self.members_of(class, sought);
        members.retain(|member| {
            let item = &member.value.item;
            item.kind.is_type() || item.kind == SymbolKind::Variant || !is_kotlin(item)
        });
        members
    }
}
