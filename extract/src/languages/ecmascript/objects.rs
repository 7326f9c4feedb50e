//! Object literals.

use graph::EdgeKind;

use super::functions::Naming;
use super::{Storage, This, Walker, is_function, plain_name, unwrapped, vuex};
use crate::builder::Owner;
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, SETTER, Space};
use crate::languages::Visit;
use crate::link::{Item, Question, Resolver, Values};
use crate::syntax::Node;

/// An object literal that is being walked.
struct Literal {
    /// What its methods are defined in.
    owner: Owner,
    this: This,
    /// A value of the type that it should have.
    expected: ExprId,
    storage: Storage,
}

impl Walker {
    pub(super) fn object(&mut self, node: Node<'_>, expected: ExprId, storage: Storage) -> ExprId {
        let owner = self.initialized.unwrap_or(self.out.symbols.owner());
        let mut id = None;
        let mut object = ExprId::UNKNOWN;
        if storage != Storage::Temporary {
            let new_id = match storage {
                Storage::Returned => self.returned_object_id(owner),
                _ => self.new_object_id(owner),
            };
            object = self.out.expr(Expr::Object(new_id.clone()));
            id = Some(new_id);
        }
        let this = This {
            value: object,
            ..This::UNKNOWN
        };

        let literal = Literal {
            owner,
            this,
            expected,
            storage,
        };

        for member in node.children() {
            let key = match member.kind() {
                "shorthand_property_identifier" => Some(member),
                _ => member.field("key").or(member.field("name")),
            };
            self.visit_all(key.filter(|key| key.kind() == "computed_property_name"));
            let name = key.and_then(plain_name);
            let field = name.map_or(ExprId::UNKNOWN, |name| self.key_of(expected, name));
            let value = self.property(&literal, member, name, field);
            self.store(field, value, member.field("value").unwrap_or(member));
            if let Some(id) = &id
                && member.kind() == "spread_element"
            {
                self.spread_into(id, value);
            }
            if let (Some(id), Some(name)) = (&id, name) {
                let ending = if member.has("set") { SETTER } else { "" };
                self.out
                    .describe(id, Slot::Member, &[name.text(), ending].concat(), value);
            }
        }
        object
    }

    /// The value of one `member` of `literal`, which sets `field` of the expected type.
    fn property(
        &mut self,
        literal: &Literal,
        member: Node<'_>,
        name: Option<Node<'_>>,
        field: ExprId,
    ) -> ExprId {
        // The values of a `Record` have a type, though its keys are no fields.
        let any_value = self.item_of(literal.expected, None);
        let expected = self.out.first([field, any_value]);
        if let Some(function) = method_of(member, literal.storage) {
            if let Some(value) = member.field("value") {
                self.assertions_around(value);
            }
            self.expected = expected;
            let Some(name) = name else {
                self.function_body(function, literal.this.clone(), ExprId::UNKNOWN);
                return ExprId::UNKNOWN;
            };
            let outer_owner = self.out.symbols.set_owner(literal.owner);
            let naming = Naming::method(name, member, literal.this.clone());
            let method = self.named_function(function, naming).expr;
            self.out.symbols.set_owner(outer_owner);
            // Whoever gets the object may call it. An export is found by its name.
            if literal.storage != Storage::Exported {
                self.out
                    .guess(EdgeKind::References, method, Space::Value, name.line());
            }
            return method;
        }
        if let Some((name, value)) = name.zip(member.field("value"))
            && unwrapped(value).kind() == "object"
            && literal.storage != Storage::Exported
        {
            return self.nested_object(name.text(), value, expected, literal.storage);
        }
        match (member.field("value"), literal.storage) {
            (Some(value), Storage::Exported) if name.is_some() && value.kind() != "class" => {
                self.exported_value(value, name, member)
            }
            (Some(value), Storage::Exported | Storage::Returned) => {
                self.value_as(expected, value, Storage::Stored)
            }
            (Some(value), storage) => self.value_as(expected, value, storage),
            (None, _) => self.visit(member),
        }
    }

    /// The value of the literal `value`, which stands under `key` in one with `outer` storage.
    fn nested_object(
        &mut self,
        key: &str,
        value: Node<'_>,
        expected: ExprId,
        outer: Storage,
    ) -> ExprId {
        if vuex::is_group(key) {
            let group = self.value_as(expected, value, Storage::Stored);
            self.register_group(key, value, group);
            return group;
        }
        let storage = match outer {
            Storage::Temporary => Storage::Temporary,
            _ => Storage::Stored,
        };
        let outer_key = self.module_key.replace(key.into());
        let object = self.value_as(expected, value, storage);
        self.module_key = outer_key;
        object
    }

    /// Gives the object `id` each member of `source` that it lacks.
    pub(super) fn spread_into(&mut self, id: &str, source: ExprId) {
        let source = self.out.expr(Expr::Local(source));
        self.out.describe(id, Slot::Globs, "", source);
    }

    fn returned_object_id(&mut self, owner: Owner) -> graph::Name {
        let known = self.returns.object.take();
        let id = known.unwrap_or_else(|| self.new_object_id(owner));
        self.returns.object = Some(id.clone());
        id
    }

    /// Reserves the id under which the members of an object in `owner` are declared.
    pub(super) fn new_object_id(&mut self, owner: Owner) -> graph::Name {
        let symbols = &mut self.out.symbols;
        let outer_owner = symbols.set_owner(owner);
        let base = format!("{}{{}}", symbols.owner_id());
        symbols.set_owner(outer_owner);
        symbols.unique_id(base.into())
    }
}

/// The member `name` of the first value that was spread into `object` and has one.
pub(super) fn spread_member(
    resolver: &mut Resolver<'_>,
    object: &Item,
    name: &str,
    space: Space,
) -> Values {
    // Only a literal or a component has any, and others need no look-up.
    if !object.id.contains("{}") && !object.kind.is_function() {
        return Vec::new();
    }
    // Two objects may be spread into each other.
    let question = Question::ModuleMember(object.clone(), name.into(), space);
    resolver.ask(question, |resolver| {
        resolver.through_globs(object, name, space)
    })
}

/// The function that makes `member` a method. A property's value counts only in a stored object.
fn method_of(member: Node<'_>, storage: Storage) -> Option<Node<'_>> {
    match member.field("value").map(unwrapped) {
        None if member.kind() == "method_definition" => Some(member),
        Some(value) if storage != Storage::Temporary && is_function(value) => Some(value),
        _ => None,
    }
}
