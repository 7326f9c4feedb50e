//! The class that `@Builder` and `@SuperBuilder` generate.

use graph::{Name, SymbolKind};

use super::settings::{Settings, annotation, flag, string};
use super::{Field, WrittenMethods, members, written_methods};
use crate::accessors::prefixed;
use crate::builder::Defined;
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, SELF, Spaces};
use crate::languages::common::{generated_id, listed};
use crate::languages::java::Walker;
use crate::syntax::Node;

/// The member of a class that is its builder, whatever that is named.
const BUILDER: &str = "<builder>";

/// A builder class whose methods are being declared.
struct BuilderClass<'t> {
    id: Name,
    /// What its setters give, which is a subclass's builder where one extends it.
    own: ExprId,
    setter_prefix: &'t str,
    written: WrittenMethods<'t>,
}

/// The method that `@Singular` on `node` asks for, to add one item to the collection `name`.
pub(super) fn singular(node: Node<'_>, name: &str) -> Option<String> {
    if let Some(given) = string(annotation(node, &["Singular"])?, "value") {
        return Some(given.to_owned());
    }
    let endings = [("ies", "y"), ("sses", "ss"), ("xes", "x"), ("s", "")];
    endings
        .iter()
        .find_map(|(plural, singular)| Some(name.strip_suffix(plural)?.to_owned() + singular))
}

impl Walker {
    /// Declares the builder of the present `class`, if it asks for one.
    pub(super) fn generate_class_builder(
        &mut self,
        class: Node<'_>,
        fields: &[&Field],
        settings: &Settings,
    ) {
        let Some(asked) = annotation(class, &["Builder", "SuperBuilder"]) else {
            return;
        };
        let class_id = self.state.out.symbols.owner_id();
        let built = self.state.this();
        let builder = self.generate_builder(asked, Some(class), &class_id, built);
        if annotation(class, &["SuperBuilder"]).is_some() {
            let base = self.state.base();
            let inherited = self.state.out.member(base, BUILDER);
            self.state
                .out
                .describe(&builder.id, Slot::Bases, "", inherited);
        }
        let is_value = annotation(class, &["Value"]).is_some();
        for field in fields.iter().filter(|field| field.can_be_given(is_value)) {
            let origin = &field.defined.id;
            let name = field.settings.or(settings).property_name(&field.name);
            let name = name.as_deref().unwrap_or(&field.name);
            self.generate_setter(&builder, origin, name, &[field.value]);
            if let Some(singular) = &field.singular {
                // One item of a map is a key and a value.
                self.generate_setter(&builder, origin, singular, &[ExprId::UNKNOWN]);
                self.generate_setter(&builder, origin, singular, &[ExprId::UNKNOWN; 2]);
                self.generate_in_builder(&builder, origin, &prefixed("clear", name), &[]);
            }
        }
    }

    /// Declares the builder that calls `method`, which `node` defines, if that asks for one.
    pub(in crate::languages::java) fn generate_builder_for(
        &mut self,
        node: Node<'_>,
        method: &Defined,
    ) {
        let Some(asked) = annotation(node, &["Builder"]) else {
            return;
        };
        if self.lombok_fields.is_none() {
            return;
        }
        let built = match node.field("type") {
            Some(_) => self.state.out.result(method.expr, Vec::new()),
            None => self.state.this(),
        };
        let builder = self.generate_builder(asked, None, &method.id, built);
        for (position, parameter) in listed(node, "parameters").enumerate() {
            let value = self.state.out.taken(method.expr, position);
            self.generate_setter(&builder, &method.id, parameter.field_text("name"), &[value]);
        }
    }

    /// Declares the builder that the annotation `asked` describes, but for its setters. It is made
    /// from the symbol `origin`, and gives the value `built`. `class` may have a part of its text.
    fn generate_builder<'t>(
        &mut self,
        asked: Node<'t>,
        class: Option<Node<'t>>,
        origin: &str,
        built: ExprId,
    ) -> BuilderClass<'t> {
        let state = &mut self.state;
        let class_name = state.class.as_ref().map_or("", |class| &class.name);
        let name = match string(asked, "builderClassName") {
            Some(name) => name.to_owned(),
            None => format!("{class_name}Builder"),
        };
        let mut nested = class.into_iter().flat_map(members);
        let text = nested.find(|member| {
            member.kind() == "class_declaration" && member.field_text("name") == name
        });
        let id = match text {
            Some(_) => format!("{origin}.{name}").into(),
            None => generated_id(origin, &name),
        };
        let builder_type = state.out.expr(Expr::Symbol(id.clone(), SymbolKind::Class));
        state.publish(BUILDER, Spaces::VALUE_AND_TYPE, builder_type);
        if text.is_none() {
            state.publish(&name, Spaces::VALUE_AND_TYPE, builder_type);
        }

        let mut starters = vec![string(asked, "builderMethodName").unwrap_or("builder")];
        if flag(asked, "toBuilder") == Some(true) {
            starters.push("toBuilder");
        }
        let written = class.map(written_methods).unwrap_or_default();
        let new_builder = state.out.instance(builder_type);
        for starter in starters {
            if !written.contains(&(starter, 0)) {
                let method = state.generated_method(origin, starter, &[], new_builder);
                state.publish(starter, Spaces::METHOD, method);
            }
        }

        let own_type = state.out.type_parameter(SELF, ExprId::UNKNOWN);
        let builder = BuilderClass {
            id,
            own: state.out.instance(own_type),
            setter_prefix: string(asked, "setterPrefix").unwrap_or_default(),
            written: text.map(written_methods).unwrap_or_default(),
        };
        let build = string(asked, "buildMethodName").unwrap_or("build");
        if !builder.written.contains(&(build, 0)) {
            let method = state.generated_method(origin, build, &[], built);
            let out = &mut state.out;
            out.declare(&builder.id, Slot::Member, build, Spaces::METHOD, method);
        }
        builder
    }

    fn generate_setter(
        &mut self,
        builder: &BuilderClass<'_>,
        origin: &str,
        property: &str,
        parameters: &[ExprId],
    ) {
        let name = match builder.setter_prefix {
            "" => property.to_owned(),
            prefix => prefixed(prefix, property),
        };
        self.generate_in_builder(builder, origin, &name, parameters);
    }

    /// Adds a method that gives the `builder` itself, unless that has it in its text.
    fn generate_in_builder(
        &mut self,
        builder: &BuilderClass<'_>,
        origin: &str,
        name: &str,
        parameters: &[ExprId],
    ) {
        if builder.written.contains(&(name, parameters.len())) {
            return;
        }
        let label = format!("builder {name}/{}", parameters.len());
        let state = &mut self.state;
        let method = state.generated_method(origin, &label, parameters, builder.own);
        let out = &mut state.out;
        out.declare(&builder.id, Slot::Member, name, Spaces::METHOD, method);
    }
}
