//! Types as they are written.

use graph::Name;

use super::Walker;
use super::vocabulary::{ARRAY, AS_NULLABLE, RECORD, REFERENCE_TYPE, VOID};
use crate::builder::{Binding, text};
use crate::facts::{ARITY_MARK, Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Walk, listed};
use crate::syntax::Node;

/// Each keyword for a type, and the name of that type.
const KEYWORDS: [(&str, &str); 18] = [
    ("bool", "Boolean"),
    ("byte", "Byte"),
    ("char", "Char"),
    ("decimal", "Decimal"),
    ("double", "Double"),
    ("float", "Single"),
    ("int", "Int32"),
    ("long", "Int64"),
    ("nint", "IntPtr"),
    ("nuint", "UIntPtr"),
    ("object", "Object"),
    ("sbyte", "SByte"),
    ("short", "Int16"),
    ("string", "String"),
    ("uint", "UInt32"),
    ("ulong", "UInt64"),
    ("ushort", "UInt16"),
    ("void", VOID),
];

/// What a type is looked up by. `Result` and `Result<T>` are two types.
pub(super) fn with_arity(name: &str, type_parameters: usize) -> Name {
    if type_parameters == 0 {
        return text::name(name);
    }
    text::name(&format!("{name}{ARITY_MARK}{type_parameters}"))
}

/// The name in `node` without its type arguments.
pub(super) fn simple_name(node: Node<'_>) -> Node<'_> {
    node.child_of_kind("identifier").unwrap_or(node)
}

/// The standard type of a tuple or an anonymous object whose parts have these names.
pub(super) fn record_type<'a>(names: impl Iterator<Item = &'a str>) -> Name {
    let names: Vec<_> = names.collect();
    format!("{RECORD}{}", names.join(",")).into()
}

impl Walker {
    pub(super) fn written_type(&mut self, node: Node<'_>) -> ExprId {
        match node.kind() {
            "identifier" | "generic_name" => self.type_in(None, node),
            "qualified_name" if let Some(name) = node.field("name") => {
                let outer = self.optional_type(node.field("qualifier"));
                self.type_in(Some(outer), name)
            }
            "alias_qualified_name" if let Some(name) = node.field("name") => {
                let top = self.state.namespace_named("");
                self.type_in(Some(top), name)
            }
            "predefined_type" => {
                let found = KEYWORDS.iter().find(|(keyword, _)| *keyword == node.text());
                let name = found.map_or(node.text(), |(_, name)| name);
                self.state.out.standard(name, Vec::new())
            }
            "array_type" => {
                let item = self.optional_type(node.field("type"));
                self.visit_all(listed(node, "rank"));
                self.state.out.standard(ARRAY, vec![item])
            }
            "nullable_type" => self.nullable_type(node),
            "tuple_type" => {
                let name = record_type(node.children().map(|part| part.field_text("name")));
                let parts = node.children().map(|part| self.type_named(part)).collect();
                self.state.out.standard(&name, parts)
            }
            "type_parameter_constraints_clause" => self.bounds(node),
            _ => self.optional_type(node.field("type").or(node.field("name"))),
        }
    }

    /// The type arguments in `name`. Those that `typeof(Pair<,>)` leaves out are unknown.
    pub(super) fn type_arguments(&mut self, name: Node<'_>) -> Vec<ExprId> {
        let Some(list) = name.child_of_kind("type_argument_list") else {
            return Vec::new();
        };
        let mut types: Vec<_> = list.children().map(|part| self.type_named(part)).collect();
        let commas = list.tokens().filter(|token| token.kind() == ",").count();
        types.resize(commas + 1, ExprId::UNKNOWN);
        types
    }

    /// A use of the type `name`, inside `outer` if that is given.
    fn type_in(&mut self, outer: Option<ExprId>, name: Node<'_>) -> ExprId {
        let types = self.type_arguments(name);
        let written = simple_name(name).text();
        let key = with_arity(written, types.len());
        let named = match outer {
            Some(outer) => self.state.out.expr(Expr::Path(outer, key)),
            None => self.state.out.name(&key, Space::Type),
        };
        self.state.note_use(named, Space::Type, simple_name(name));
        let applied = self.state.out.applied(named, types.clone());
        let outside = self.outside_type(written, types);
        self.state.out.first([applied, outside])
    }

    /// The type `name` from outside the repository, which is known by its name alone.
    pub(super) fn outside_type(&mut self, name: &str, mut types: Vec<ExprId>) -> ExprId {
        let out = &mut self.state.out;
        match name {
            // An argument of this type is bound when the program runs, mostly as an object.
            "dynamic" => out.standard("Object", Vec::new()),
            "Func" if let Some(result) = types.pop() => out.function_type(result, types),
            "Action" => {
                let result = out.standard(VOID, Vec::new());
                out.function_type(result, types)
            }
            _ => out.standard(&with_arity(name, types.len()), types),
        }
    }

    /// `Type?` is another type only for a value type.
    fn nullable_type(&mut self, node: Node<'_>) -> ExprId {
        let inner = self.optional_type(node.field("type"));
        if self.state.out.scopes.is_local(node.text()) {
            return self.state.out.standard("Nullable`1", vec![inner]);
        }
        let nullable = self.state.out.expr(Expr::Path(inner, AS_NULLABLE.into()));
        self.state.out.first([nullable, inner])
    }

    /// The bounds that a `where` clause gives.
    fn bounds(&mut self, clause: Node<'_>) -> ExprId {
        let mut bounds = Vec::new();
        for constraint in clause.children().skip(1) {
            bounds.push(match constraint.text() {
                "class" | "class?" => self.state.out.standard(REFERENCE_TYPE, Vec::new()),
                "struct" | "unmanaged" => {
                    // This binding only tells `nullable_type` what `T?` means.
                    let nullable = format!("{}?", clause.first_child().map_or("", Node::text));
                    let scopes = &mut self.state.out.scopes;
                    scopes.bind(&nullable, Spaces::TYPE, ExprId::UNKNOWN, Binding::Replacing);
                    self.state.out.standard("ValueType", Vec::new())
                }
                _ => self.optional_type(constraint.field("type")),
            });
        }
        self.state.out.any_of(bounds)
    }
}
