//! The accessors and constructors that Lombok generates. A call of one is an edge to its field or
//! its class.

mod builders;
mod settings;

use graph::{EdgeKind, Name};
use rustc_hash::FxHashSet;

use super::{Walker, has_modifier};
use crate::accessors::{after_is, prefixed};
use crate::builder::{Defined, text};
use crate::facts::{CONSTRUCTOR, Expr, ExprId, Space, Spaces};
use crate::languages::common::listed;
use crate::syntax::Node;
use settings::{Settings, annotation, string};

pub(super) struct Field {
    defined: Defined,
    name: Name,
    line: u32,
    value: ExprId,
    is_static: bool,
    is_final: bool,
    is_boolean: bool,
    is_initialised: bool,
    is_non_null: bool,
    /// Whether a builder may set it in spite of its initialiser.
    has_default: bool,
    /// The builder's method that adds one item to it.
    singular: Option<String>,
    settings: Settings,
}

/// The name and the number of parameters of each method that a class has in its text.
type WrittenMethods<'t> = FxHashSet<(&'t str, usize)>;

/// Whether the file `root` names Lombok's package. Other libraries have such annotations too.
pub(super) fn is_used_in(root: Node<'_>) -> bool {
    root.text().contains("lombok.")
}

fn members(class: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let after_constants = listed(class, "body")
        .filter(|member| member.kind() == "enum_body_declarations")
        .flat_map(Node::children);
    listed(class, "body").chain(after_constants)
}

fn written_methods(class: Node<'_>) -> WrittenMethods<'_> {
    members(class)
        .filter(|member| member.kind() == "method_declaration")
        .map(|method| {
            (
                method.field_text("name"),
                listed(method, "parameters").count(),
            )
        })
        .collect()
}

impl Walker {
    /// Remembers the field that `declarator` of `node` has `defined`, if the file uses Lombok.
    pub(super) fn note_lombok_field(
        &mut self,
        defined: &Defined,
        node: Node<'_>,
        declarator: Node<'_>,
        value: ExprId,
    ) {
        let Some(fields) = &mut self.lombok_fields else {
            return;
        };
        let name = declarator.field_text("name");
        fields.push(Field {
            defined: defined.clone(),
            name: text::name(name),
            line: declarator.line(),
            value,
            is_static: has_modifier(node, "static"),
            is_final: has_modifier(node, "final"),
            is_boolean: node.field_text("type") == "boolean",
            is_initialised: declarator.field("value").is_some(),
            is_non_null: annotation(node, &["NonNull"]).is_some(),
            has_default: annotation(node, &["Default"]).is_some(),
            singular: builders::singular(node, name),
            settings: Settings::of_field(node),
        });
    }

    /// Declares what Lombok adds to the present `class`, which has these `fields`.
    pub(super) fn generate_members(&mut self, class: Node<'_>, fields: &[Field]) {
        let of_class = Settings::of_class(class);
        let written = written_methods(class);
        for field in fields {
            // What a class asks for doesn't hold for its static fields.
            let settings = if field.is_static {
                field.settings.clone()
            } else {
                field.settings.or(&of_class)
            };
            self.generate_accessors(field, &settings, &written);
        }
        let fields: Vec<_> = fields.iter().filter(|field| !field.is_static).collect();
        self.generate_constructors(class, &fields);
        self.generate_class_builder(class, &fields, &of_class);
    }

    fn generate_accessors(
        &mut self,
        field: &Field,
        settings: &Settings,
        written: &WrittenMethods<'_>,
    ) {
        let Some(property) = settings.property_name(&field.name) else {
            return;
        };
        let stem = match after_is(&property) {
            Some(rest) if field.is_boolean => rest,
            _ => &property,
        };
        let is_fluent = settings.is_fluent == Some(true);
        let named = |start: &str| {
            if is_fluent {
                property.clone()
            } else {
                prefixed(start, stem)
            }
        };
        let own = self.state.this();
        let mut accessors = Vec::new();
        if settings.getter == Some(true) {
            let start = if field.is_boolean { "is" } else { "get" };
            accessors.push((named(start), None, field.value));
        }
        if settings.setter == Some(true) && !field.is_final {
            let is_chained = settings.is_chained.unwrap_or(is_fluent);
            let result = if is_chained { own } else { ExprId::UNKNOWN };
            accessors.push((named("set"), Some(field.value), result));
        }
        if settings.wither == Some(true) {
            accessors.push((prefixed("with", stem), Some(field.value), own));
        }
        for (name, parameter, result) in accessors {
            if !written.contains(&(name.as_str(), parameter.as_slice().len())) {
                self.generate_accessor(field, &name, parameter.as_slice(), result);
            }
        }
    }

    fn generate_accessor(
        &mut self,
        field: &Field,
        name: &str,
        parameters: &[ExprId],
        result: ExprId,
    ) {
        let state = &mut self.state;
        // A fluent getter and setter have one name, and need two ids.
        let label = format!("{name}/{}", parameters.len());
        let accessor = state.generated_method(&field.defined.id, &label, parameters, result);
        state.publish(name, Spaces::METHOD, accessor);
        let base = state.base();
        let out = &mut state.out;
        let inherited = out.member(base, name);
        let overridden = out.expr(Expr::Overload(inherited, parameters.to_vec()));
        let outer = out.symbols.set_owner(field.defined.owner);
        out.refer(EdgeKind::Overrides, overridden, Space::Value, field.line);
        out.symbols.set_owner(outer);
    }

    fn generate_constructors(&mut self, class: Node<'_>, fields: &[&Field]) {
        let is_value = annotation(class, &["Value"]).is_some();
        let values_of = |is_taken: &dyn Fn(&Field) -> bool| -> Vec<_> {
            let taken = fields.iter().filter(|field| is_taken(field));
            taken.map(|field| field.value).collect()
        };
        let required = values_of(&|field| {
            (field.is_final || field.is_non_null || is_value) && !field.is_initialised
        });
        let all = values_of(&|field| field.can_be_given(is_value));
        let mut wanted = vec![
            ("NoArgsConstructor", &[][..]),
            ("RequiredArgsConstructor", &required),
            ("AllArgsConstructor", &all),
        ];
        let is_asked_for = |(name, _): &(&str, _)| annotation(class, &[*name]).is_some();
        wanted.retain(is_asked_for);
        let is_written = members(class).any(|member| member.kind() == "constructor_declaration");
        if wanted.is_empty() && !is_written {
            let implied = [("Builder", &all[..]), ("Value", &all), ("Data", &required)];
            wanted.extend(implied.into_iter().find(is_asked_for));
        }
        let class_id = self.state.out.symbols.owner_id();
        let own = self.state.this();
        for (name, parameters) in wanted {
            let constructor = self
                .state
                .generated_method(&class_id, name, parameters, own);
            self.state.publish(CONSTRUCTOR, Spaces::METHOD, constructor);
            let factory = annotation(class, &[name]).and_then(|asked| {
                string(asked, "staticName").or(string(asked, "staticConstructor"))
            });
            if let Some(factory) = factory {
                self.state.publish(factory, Spaces::METHOD, constructor);
            }
        }
    }
}

impl Field {
    /// Whether a constructor or a builder can set it. `@Value` makes every field final.
    fn can_be_given(&self, is_value: bool) -> bool {
        let is_final = self.is_final || is_value;
        !is_final || !self.is_initialised || self.has_default
    }
}
