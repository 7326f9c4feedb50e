//! Vue's single-file components.

use super::lexer::split_at;
use super::markup::{Syntax, Template};
use super::names::{is_name, is_native_tag, pascal_case};
use super::output::{Output, Translation, markers};
use super::tags::{Attribute, Braces, Tag, read_tag, split_at_closing_tag, starts_with_tag};

/// The directives that Vue itself has, and that no script defines.
const OWN_DIRECTIVES: [&str; 12] = [
    "bind", "cloak", "else", "else-if", "html", "if", "memo", "model", "once", "pre", "show",
    "text",
];

pub(super) fn translate(text: &str) -> Translation<'_> {
    let mut template = Template::new(Output::new(text, 1));
    let mut has_jsx = false;
    let mut rest = text;
    while let Some(start) = rest.find('<') {
        rest = &rest[start..];
        if rest.starts_with("<!--") {
            rest = rest.split_once("-->").map_or("", |(_, after)| after);
            continue;
        }
        if !starts_with_tag(rest) {
            rest = &rest[1..];
            continue;
        }
        let Some((tag, inside)) = read_tag(rest, Braces::Nowhere) else {
            template.out.leave_unread(rest);
            break;
        };
        let (content, after) = split_block(&tag, inside);
        rest = after;
        has_jsx |= tag.name == "script" && tag.value_of("lang") != Some("ts");
        block(&mut template, &tag, content);
    }
    let mut translation = template.out.finish_component();
    translation.has_jsx = has_jsx;
    translation
}

/// Splits `text` into the content of the block that `tag` opens, and what follows the block.
fn split_block<'t>(tag: &Tag<'_>, text: &'t str) -> (&'t str, &'t str) {
    if tag.is_self_closing {
        return text.split_at(0);
    }
    if tag.name != "template" {
        return split_at_closing_tag(text, tag.name).unwrap_or(text.split_at(text.len()));
    }
    // Templates nest, and may lack a closing tag. A script or a style can't be inside one.
    let starts_block = |at: &usize| {
        let (before, after) = text.split_at(*at);
        let is_block = after.starts_with("<script") || after.starts_with("<style");
        is_block && (before.ends_with('\n') || before.trim_end().ends_with("</template>"))
    };
    let next_block = text.match_indices('<').map(|(at, _)| at).find(starts_block);
    let (markup, after) = text.split_at(next_block.unwrap_or(text.len()));
    let end = markup.rfind("</template").unwrap_or(markup.len());
    (&markup[..end], after)
}

fn block<'t>(template: &mut Template<'t>, tag: &Tag<'t>, content: &'t str) {
    let language = tag.value_of("lang");
    match (tag.name, language) {
        ("template", None | Some("html")) => template.read(content, &mut Vue),
        ("script", None | Some("js" | "jsx" | "ts" | "tsx")) => {
            let is_setup = tag.value_of("setup").is_some();
            let marker = if is_setup {
                markers::SETUP
            } else {
                markers::MODULE
            };
            template.out.add_script(marker, content);
            if let Some(source) = tag.value_of("src") {
                let import = format!("import({source:?});");
                template.out.write_at(source, &import);
            }
        }
        ("template" | "script", _) => {
            template.out.note_markup(content);
            template.out.leave_unread(content);
        }
        _ => template.out.note_markup(content),
    }
}

struct Vue;

impl Syntax for Vue {
    const BRACES: Braces = Braces::Nowhere;

    fn element<'t>(&mut self, template: &mut Template<'t>, tag: &Tag<'t>) {
        if let Some(repeated) = tag.value_of("v-for") {
            repeat(template, repeated);
        }
        if tag.name.contains('.') {
            template.component(tag, tag.name);
        } else if !is_native_tag(tag.name) && tag.name != "component" {
            template.component(tag, &pascal_case(tag.name));
        }
        for attribute in tag.attributes.iter().filter(|one| !is_slot(one)) {
            directive(template, attribute);
        }
        for slot in tag.attributes.iter().filter(|one| is_slot(one)) {
            template.declare(slot.value);
        }
    }

    fn code(&mut self, template: &mut Template<'_>) -> bool {
        if !template.skip("{{") {
            return false;
        }
        if let Some(expression) = template.take_until("}}") {
            template.out.expression(expression);
        }
        true
    }
}

fn is_slot(attribute: &Attribute<'_>) -> bool {
    let name = attribute.name;
    name.starts_with('#') || name.starts_with("v-slot") || name == "slot-scope"
}

/// `v-for="(item, index) in items"`
fn repeat<'t>(template: &mut Template<'t>, value: &'t str) {
    let Some((names, items)) = split_at(value, "in").or_else(|| split_at(value, "of")) else {
        return template.out.leave_unread(value);
    };
    let names = names.trim();
    let listed = names.strip_prefix('(');
    let listed = listed.and_then(|inside| inside.strip_suffix(')'));
    template.bind(markers::EACH, items, items, listed.unwrap_or(names));
}

fn directive<'t>(template: &mut Template<'t>, attribute: &Attribute<'t>) {
    let Attribute { name, value, .. } = *attribute;
    let is_directive = name.starts_with(['@', ':', '.']) || name.starts_with("v-");
    if !is_directive || name == "v-for" {
        return;
    }
    // The argument of `:[name]` is an expression too.
    if let Some((_, argument)) = name.split_once('[')
        && let Some((argument, _)) = argument.rsplit_once(']')
    {
        template.out.expression(argument);
    }
    if name.starts_with('@') || name.starts_with("v-on:") {
        if !template.call_if_named(value) {
            template.out.enclose("{", value, value, "}");
        }
        return;
    }
    if let Some(custom) = name.strip_prefix("v-")
        && let Some(custom) = custom.split([':', '.']).next()
        && custom != "on"
        && !OWN_DIRECTIVES.contains(&custom)
    {
        let variable = format!("v{};", pascal_case(custom));
        template.out.write_at(name, &variable);
    }
    match name.strip_prefix(':') {
        // `:size` is short for `:size="size"`.
        Some(bound) if value.is_empty() && is_name(bound) => template.out.expression(bound),
        _ => template.out.expression(value),
    }
}
