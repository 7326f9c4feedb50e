//! Svelte's components.

use super::lexer::{split_at, split_at_closing};
use super::markup::{BLOCK, Syntax, Template};
use super::names::{is_name, split_name};
use super::output::{Output, Translation, markers};
use super::tags::{Attribute, Braces, Tag};

/// The directives whose argument names a function, as in `use:tooltip`.
const CALLING_DIRECTIVES: [&str; 5] = ["use", "transition", "in", "out", "animate"];
/// The directives whose argument is also their value, if they have no other.
const SHORT_DIRECTIVES: [&str; 3] = ["bind", "class", "style"];

pub(super) fn translate(text: &str) -> Translation<'_> {
    let mut template = Template::new(Output::new(text, 1));
    template.read(text, &mut Svelte);
    template.out.finish_component()
}

struct Svelte;

impl Syntax for Svelte {
    const BRACES: Braces = Braces::Everywhere;

    fn element<'t>(&mut self, template: &mut Template<'t>, tag: &Tag<'t>) {
        template.component_if_capitalised(tag);
        for attribute in &tag.attributes {
            if let Some(name) = attribute.name.strip_prefix("let:") {
                template.declare(attribute.expressions.first().unwrap_or(&name));
            }
        }
        for attribute in &tag.attributes {
            directive(template, attribute);
        }
    }

    fn code(&mut self, template: &mut Template<'_>) -> bool {
        if !template.skip("{") {
            return false;
        }
        let is_comment = template.rest.starts_with("/*") || template.rest.starts_with("//");
        if !is_comment && template.skip("/") {
            template.take_until("}");
            template.close(BLOCK);
        } else if let Some(inside) = template.take(split_at_closing(template.rest)) {
            tag_or_block(template, inside.trim());
        }
        true
    }

    fn script<'t>(&mut self, template: &mut Template<'t>, tag: &Tag<'t>, content: &'t str) {
        // A script inside an element is for the browser, and may be data.
        if template.innermost().is_some() {
            return template.skip_script(content);
        }
        let is_module =
            tag.value_of("module").is_some() || tag.value_of("context") == Some("module");
        let marker = if is_module {
            markers::MODULE
        } else {
            markers::SETUP
        };
        template.out.add_script(marker, content);
    }
}

fn directive<'t>(template: &mut Template<'t>, attribute: &Attribute<'t>) {
    let (prefix, argument) = attribute.name.split_once(':').unwrap_or_default();
    let argument = argument.split('|').next().unwrap_or(argument);
    if prefix == "let" {
        return;
    }
    if CALLING_DIRECTIVES.contains(&prefix) {
        template.call_if_named(argument);
    }
    if SHORT_DIRECTIVES.contains(&prefix) && attribute.value.is_empty() && is_name(argument) {
        template.out.expression(argument);
    }
    let is_event = attribute.name.starts_with("on");
    for expression in &attribute.expressions {
        let expression = expression.strip_prefix("@attach").unwrap_or(expression);
        if !is_event || !template.call_if_named(expression) {
            template.out.expression(expression);
        }
    }
}

/// Translates what stands between braces in text.
fn tag_or_block<'t>(template: &mut Template<'t>, inside: &'t str) {
    let Some(after_sign) = inside.strip_prefix(['#', ':', '@']) else {
        return template.out.expression(inside);
    };
    let (keyword, rest) = split_name(after_sign);
    if inside.starts_with(':') {
        template.close(BLOCK);
    }
    if !inside.starts_with('@') {
        template.enter(BLOCK);
    }
    match keyword {
        "const" => template.out.enclose("const", rest, rest, ";"),
        "each" => repeat(template, rest),
        "await" => await_block(template, rest),
        "then" | "catch" => template.declare(rest),
        "snippet" => {
            template.out.enclose("function", rest, rest, "{");
            template.end_with("}");
        }
        "if" | "else" | "key" => {
            let condition = match split_name(rest.trim_start()) {
                ("if", condition) => condition,
                _ => rest,
            };
            template.out.expression(condition);
            template.out.write("{");
            template.end_with("}");
        }
        _ => template.out.expression(rest),
    }
}

/// `{#each items as item, index (key)}`
fn repeat<'t>(template: &mut Template<'t>, head: &'t str) {
    let Some((mut items, mut names)) = split_at(head, "as") else {
        return template.out.expression(head);
    };
    // In `items as const as item`, the first `as` is TypeScript's.
    if let Some((_, later)) = split_at(names, "as") {
        items = &head[..head.len() - later.len() - "as".len()];
        names = later;
    }
    let (names, key) = split_at(names, "(").unwrap_or((names, ""));
    template.bind(markers::EACH, items, items, names);
    if let Some(key) = key.strip_suffix(')') {
        template.out.expression(key);
    }
}

/// `{#await promise then value}`
fn await_block<'t>(template: &mut Template<'t>, head: &'t str) {
    if let Some((promise, name)) = split_at(head, "then") {
        template.bind(markers::WITH, promise, &format!("await {promise}"), name);
    } else if let Some((promise, name)) = split_at(head, "catch") {
        template.out.expression(promise);
        template.declare(name);
    } else {
        template.out.expression(head);
    }
}
