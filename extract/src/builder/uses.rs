//! The ways to depend on something other than by naming or calling it outright.

use graph::EdgeKind;

use super::{Builder, Defined, Owner, text};
use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{ExprId, Reference, SETTER, Space, Spaces, Usage};

/// A point in the walk. It stands for the references that the current owner makes from then on.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    pub(super) first_reference: usize,
    pub(super) first_draft: usize,
    owner: Owner,
}

impl Builder {
    /// Notes a use of `target` under `name`. Unlike [`Self::refer`], it keeps the use even if
    /// `target` is unknown, as a member of an unknown value is.
    pub fn refer_by_name(&mut self, target: ExprId, name: &str, space: Space, line: u32) {
        let reference = self.reference(EdgeKind::References, target, space, line);
        let name = text::name(name);
        self.references.push(Reference { name, ..reference });
    }

    /// Notes a use of `name` that means `target` only if its context is known, as the key of an
    /// object literal does.
    pub fn refer_in_context(&mut self, target: ExprId, name: &str, space: Space, line: u32) {
        if target != ExprId::UNKNOWN {
            self.references.push(Reference {
                usage: Usage::Contextual,
                name: text::name(name),
                ..self.reference(EdgeKind::References, target, space, line)
            });
        }
    }

    /// Notes a reference that counts only if it resolves, such as a name in a string. Its edge is
    /// `inferred`.
    pub fn guess(&mut self, kind: EdgeKind, target: ExprId, space: Space, line: u32) {
        self.refer_as(Usage::Guess, kind, target, space, line);
    }

    /// Notes that an import or re-export takes `target` by its `name`, where the file's own
    /// `imports` edge names only the module.
    pub fn import_name(&mut self, target: ExprId, name: &str, line: u32) {
        self.references.push(Reference {
            usage: Usage::Binding,
            name: text::name(name),
            ..self.reference(EdgeKind::Imports, target, Space::Value, line)
        });
    }

    /// Notes a use of a type in an annotation, in a language where that makes no value.
    pub fn refer_in_annotation(&mut self, target: ExprId, space: Space, line: u32) {
        self.refer_as(Usage::Annotation, EdgeKind::References, target, space, line);
    }

    fn refer_as(&mut self, usage: Usage, kind: EdgeKind, target: ExprId, space: Space, line: u32) {
        if target != ExprId::UNKNOWN {
            let reference = self.reference(kind, target, space, line);
            self.references.push(Reference { usage, ..reference });
        }
    }

    /// Notes an assignment to the member `name` of `base`, which calls its setter if it has one.
    pub fn assign_member(&mut self, base: ExprId, name: &str, line: u32) {
        let member = self.member(base, name);
        let setter = self.member(base, &[name, SETTER].concat());
        let assigned = self.first([setter, member]);
        self.refer_by_name(assigned, name, Space::Value, line);
    }

    /// Notes that the syntax calls `method`, as an operator or a `with` does, if that turns out to
    /// be a method or a property.
    pub fn call_implicitly(&mut self, method: ExprId, space: Space, line: u32) {
        self.refer_as(Usage::Implicit, EdgeKind::Calls, method, space, line);
    }

    /// The same for the member `name` of `receiver`.
    pub fn call_member_implicitly(&mut self, receiver: ExprId, name: &str, line: u32) {
        let method = self.member(receiver, name);
        self.call_implicitly(method, Space::Value, line);
    }

    /// Notes that `value` is stored in `place`. If it is a function, and `place` is a field or a
    /// variable, it overrides `place`: a call through that may run it.
    pub fn store_function(&mut self, value: ExprId, place: ExprId, line: u32) {
        if value != ExprId::UNKNOWN && place != ExprId::UNKNOWN {
            self.references.push(Reference {
                usage: Usage::StoredFunction,
                subject: value,
                ..self.reference(EdgeKind::Overrides, place, Space::Value, line)
            });
        }
    }

    /// Notes that `value` stands where one like `wanted` is expected.
    pub fn convert(&mut self, value: ExprId, wanted: ExprId, line: u32) {
        if value != ExprId::UNKNOWN && wanted != ExprId::UNKNOWN {
            self.references.push(Reference {
                usage: Usage::Conversion,
                subject: value,
                ..self.reference(EdgeKind::Overrides, wanted, Space::Value, line)
            });
        }
    }

    /// Takes back each conversion that was noted since `start`.
    pub fn forget_conversions(&mut self, start: Mark) {
        for reference in &mut self.references[start.first_reference..] {
            if reference.usage == Usage::Conversion {
                reference.subject = ExprId::UNKNOWN;
            }
        }
    }

    /// Declares that the member `id` is left to implementers, or that the class `id` may leave some.
    pub fn declare_abstract(&mut self, id: &str) {
        self.state_of(id, Slot::Abstract, Statement::Present);
    }

    /// Declares that a type which has all the methods of `interface` implements it without saying
    /// so. `method` is the name of one of them, and `family` the path of the language's prelude.
    pub fn require(&mut self, family: &str, interface: ExprId, method: &str) {
        let key = Key::new("", family, Slot::Requirement, method);
        self.declare_under(key, Spaces::ALL, interface);
        self.note_shape(key);
    }

    /// Notes that types find an interface of this file through `key`. The types of another
    /// repository need not import this one, so only that key can tell which of them to examine.
    pub fn note_shape(&mut self, key: Key<'_>) {
        self.state(Key::of_shapes(), Statement::Key(key.hash()));
    }

    /// Notes that the current owner, the method `name` of `class`, overrides its namesake in each
    /// interface that [`Self::require`] declared and `class` satisfies.
    pub fn may_satisfy(&mut self, class: ExprId, name: &str, line: u32) {
        self.references.push(Reference {
            usage: Usage::Structural,
            name: text::name(name),
            ..self.reference(EdgeKind::Overrides, class, Space::Type, line)
        });
    }

    /// Notes that the current owner, which is `class`, implements each interface that it satisfies.
    pub fn may_implement(&mut self, class: ExprId, line: u32) {
        self.references.push(Reference {
            usage: Usage::Structural,
            ..self.reference(EdgeKind::Implements, class, Space::Type, line)
        });
    }

    /// This point in the walk.
    pub fn mark(&self) -> Mark {
        Mark {
            first_reference: self.references.len(),
            first_draft: self.drafts.len(),
            owner: self.symbols.owner(),
        }
    }

    /// Makes each of `variables` the owner of its initialiser, which was walked since `start`.
    ///
    /// A field shares it with its type, because making a value of the type runs it too.
    pub fn give_initialiser(&mut self, start: Mark, variables: &[Defined]) {
        let Some((last, others)) = variables.split_last() else {
            return;
        };
        let end = self.references.len();
        let (sharing, left_out) = self.hits.split(Cap::SharedInitialiser, others);
        for variable in sharing {
            self.copy_references(start, end, variable.owner, None);
        }
        if !left_out.is_empty() {
            self.is_partial = true;
            for at in start.first_reference..end {
                let original = self.references[at].clone();
                if let Some((name, _)) = self.written_name(original.target) {
                    let name = name.clone();
                    self.note_cut(start.owner, original.line, &name);
                }
            }
        }
        if self.symbols.is_type(start.owner) {
            self.copy_references(start, end, last.owner, Some(EdgeKind::References));
            return;
        }
        self.give_references(start, last.owner);
    }

    /// Hands all that the owner at `start` has referred to since over to `owner`.
    pub fn give_references(&mut self, start: Mark, owner: Owner) {
        for reference in &mut self.references[start.first_reference..] {
            if is_made_by(reference, start.owner) {
                reference.owner = owner.0;
            }
        }
    }

    /// Ties `decorated` to its decorators, which were walked from `start` to `end`. The scope around
    /// it keeps its references, because it is what runs them.
    pub fn share_decorators(&mut self, start: Mark, end: Mark, decorated: Owner) {
        self.copy_references(start, end.first_reference, decorated, None);
    }

    /// Gives `owner` a copy of what the owner at `start` has referred to since, with another `kind`
    /// if that is given.
    fn copy_references(&mut self, start: Mark, end: usize, owner: Owner, kind: Option<EdgeKind>) {
        if owner == start.owner {
            return;
        }
        for at in start.first_reference..end {
            let original = &self.references[at];
            if !is_made_by(original, start.owner) {
                continue;
            }
            // One place is reported once, so the copy isn't.
            let usage = match original.usage {
                Usage::Written => Usage::Unlisted,
                other => other,
            };
            self.references.push(Reference {
                owner: owner.0,
                kind: kind.unwrap_or(original.kind),
                usage,
                ..original.clone()
            });
        }
    }
}

fn is_made_by(reference: &Reference, owner: Owner) -> bool {
    reference.owner == owner.0 && matches!(reference.kind, EdgeKind::Calls | EdgeKind::References)
}
