//! Angular's templates.

use super::angular_expressions::as_javascript;
use super::lexer::{split_at, split_at_closing};
use super::markup::{BLOCK, Syntax, Template};
use super::names::{is_name, is_native_tag, split_name};
use super::output::{Output, Translation, markers};
use super::tags::{Attribute, Braces, Tag};

const BLOCK_KEYWORDS: [&str; 11] = [
    "if",
    "else",
    "for",
    "empty",
    "switch",
    "case",
    "default",
    "defer",
    "placeholder",
    "loading",
    "error",
];
/// Text that only Angular's templates have, among files of HTML.
const SIGNS: [&str; 10] = [
    "@if (",
    " routerLink=",
    " *ngIf=",
    " *ngFor=",
    "<ng-container",
    "<ng-content",
    "<ng-template",
    "<router-outlet",
    "<app-",
    "; track ",
];

/// Whether `text`, which is HTML, has syntax that only Angular has.
pub(in crate::languages) fn is_template(text: &str) -> bool {
    let is_binding = |(at, _): (usize, &str)| {
        let Some(before) = text[..at].strip_suffix([')', ']']) else {
            return false;
        };
        let is_name_part = |character: char| character.is_alphanumeric() || character == '.';
        let opening = before.trim_end_matches(')').trim_end_matches(is_name_part);
        let start = opening.trim_end_matches(['(', '[']);
        start.len() < opening.len() && start.ends_with(char::is_whitespace)
    };
    let has_sign =
        text.match_indices("=\"").any(is_binding) || SIGNS.iter().any(|sign| text.contains(sign));
    // A template is no whole page, and `{%` is Django's or Jinja's.
    has_sign && !text.contains("<html") && !text.contains("{% ")
}

/// Translates the template `text`, which starts at `first_line` of its file.
pub(in crate::languages) fn translate(text: &str, first_line: u32) -> Translation<'_> {
    let mut template = Template::new(Output::new(text, first_line));
    template.read(text, &mut Angular);
    template.out.finish_component()
}

struct Angular;

impl Syntax for Angular {
    const BRACES: Braces = Braces::Nowhere;

    fn element<'t>(&mut self, template: &mut Template<'t>, tag: &Tag<'t>) {
        for attribute in &tag.attributes {
            if attribute.name.starts_with('*') {
                clauses(template, attribute.value);
            } else if let Some(name) = attribute.name.strip_prefix("let-") {
                template.declare(name);
            }
        }
        select(template, tag);
        for attribute in &tag.attributes {
            binding(template, attribute);
        }
    }

    fn code(&mut self, template: &mut Template<'_>) -> bool {
        if template.skip("{{") {
            if let Some(inside) = template.take_until("}}") {
                expression(template, inside);
            }
        } else if template.skip("{") {
            // The braces of a plural must not close the block around it.
            template.enter(BLOCK);
        } else if template.skip("}") {
            template.close(BLOCK);
        } else if template.skip("@let ") {
            if let Some(declaration) = template.take(split_at(template.rest, ";")) {
                let code = as_javascript(declaration);
                template.out.enclose("const", declaration, &code, ";");
            }
        } else {
            return block(template);
        }
        true
    }
}

/// Translates the head of a block such as `@if (…) {`, and says whether the rest starts with one.
fn block(template: &mut Template<'_>) -> bool {
    let Some((keyword, rest)) = template.rest.strip_prefix('@').map(split_name) else {
        return false;
    };
    let rest = rest.trim_start();
    let rest = rest.strip_prefix("if").unwrap_or(rest).trim_start();
    if !BLOCK_KEYWORDS.contains(&keyword) || !rest.starts_with(['(', '{']) {
        return false;
    }
    template.rest = rest;
    template.enter(BLOCK);
    if template.skip("(")
        && let Some(head) = template.take(split_at_closing(template.rest))
    {
        match keyword {
            "defer" => triggers(template, head),
            "placeholder" | "loading" => {}
            _ => clauses(template, head),
        }
    }
    template.rest = template.rest.trim_start();
    template.skip("{");
    true
}

fn parts_of(mut list: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some((part, rest)) = split_at(list, ";") {
        parts.push(part.trim());
        list = rest;
    }
    parts.push(list.trim());
    parts
}

/// Of the triggers of a `@defer`, only `when` has an expression.
fn triggers<'t>(template: &mut Template<'t>, head: &'t str) {
    for trigger in parts_of(head) {
        if let Some((_, condition)) = trigger.split_once("when ") {
            expression(template, condition);
        }
    }
}

/// Translates the head of a block, or the value of an attribute such as `*ngFor`.
fn clauses<'t>(template: &mut Template<'t>, head: &'t str) {
    let parts = parts_of(head);
    // `@if (user(); as user)` is one clause in two parts.
    if let [value, alias] = parts[..]
        && let Some(name) = alias.strip_prefix("as ")
    {
        return template.bind(markers::WITH, value, &as_javascript(value), name);
    }
    for (position, part) in parts.into_iter().enumerate() {
        clause(template, part, position == 0);
    }
}

fn clause<'t>(template: &mut Template<'t>, part: &'t str, is_first: bool) {
    let declared = part.strip_prefix("let ");
    if let Some((name, items)) = split_at(declared.unwrap_or(part), "of") {
        let (items, alias) = split_at(items, "as").unwrap_or((items, &items[..0]));
        template.bind(markers::EACH, items, &as_javascript(items), name);
        return template.declare(alias);
    }
    if let Some(declarations) = declared {
        for declaration in declarations.split(',') {
            let declaration = declaration.trim_start().trim_start_matches("let ");
            template.declare(split_name(declaration).0);
        }
        return;
    }
    if let Some((value, name)) = split_at(part, "as") {
        // After the first clause, `index as i` names a value of the directive.
        let code = if is_first { value } else { "" };
        return template.bind(markers::WITH, value, &as_javascript(code), name);
    }
    let (key, value) = split_name(part);
    if is_first {
        let before_branch = split_at(part, "else").map(|(condition, _)| condition);
        expression(template, before_branch.unwrap_or(part));
    } else if !matches!(key, "then" | "else") {
        let value = value.trim_start().trim_start_matches(':');
        if key != "trackBy" || !template.call_if_named(value) {
            expression(template, value);
        }
    }
}

/// The name of an attribute, without the brackets or the star that say how it is bound.
fn bare_name<'t>(attribute: &Attribute<'t>) -> &'t str {
    attribute.name.trim_matches(['[', ']', '(', ')', '*'])
}

/// Renders the components and directives whose selectors `tag` may match.
fn select<'t>(template: &mut Template<'t>, tag: &Tag<'t>) {
    let names = tag.attributes.iter().map(bare_name);
    if !is_native_tag(tag.name) {
        let inputs = names.clone().filter(|name| is_name(name));
        let inputs: String = inputs.map(|name| format!(", {name:?}")).collect();
        let call = format!("{}({:?}{inputs});", markers::SELECT, tag.name);
        template.out.write_at(tag.name, &call);
    }
    for name in names.filter(|name| is_name(&name.replace('-', ""))) {
        let select = markers::SELECT;
        template
            .out
            .write_at(name, &format!("{select}(\"[{name}]\", {name:?});"));
        // Only a short name of a tag is repeated, which keeps the work linear.
        if is_native_tag(tag.name) {
            template
                .out
                .write(&format!("{select}(\"{}[{name}]\");", tag.name));
        }
    }
}

fn binding<'t>(template: &mut Template<'t>, attribute: &Attribute<'t>) {
    let Attribute { name, value, .. } = *attribute;
    if name.starts_with('(') {
        template.out.enclose("{", value, &as_javascript(value), "}");
    } else if name.starts_with('[') {
        expression(template, value);
    } else if let Some(variable) = name.strip_prefix('#').filter(|name| is_name(name)) {
        template.out.write_at(name, &format!("var {variable};"));
    } else {
        for interpolation in value.split("{{").skip(1) {
            match interpolation.split_once("}}") {
                Some((inside, _)) => expression(template, inside),
                None => template.out.leave_unread(interpolation),
            }
        }
    }
}

fn expression<'t>(template: &mut Template<'t>, piece: &'t str) {
    template
        .out
        .enclose("[", piece, &as_javascript(piece), "];");
}
