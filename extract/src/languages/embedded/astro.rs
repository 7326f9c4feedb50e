//! Astro's components, whose expressions may hold markup in turn.

use super::lexer::Lexer;
use super::markup::{Syntax, Template};
use super::output::{Output, Translation, markers};
use super::tags::{Braces, Tag, starts_with_tag};

/// The name under which an expression is open.
const EXPRESSION: &str = "<expression>";
/// The name under which the markup inside an expression is open.
const MARKUP: &str = "<markup>";

pub(super) fn translate(text: &str) -> Translation<'_> {
    let mut template = Template::new(Output::new(text, 1));
    let mut markup = text;
    if let Some(inside) = text.trim_start().strip_prefix("---") {
        let (script, after) = inside.split_once("\n---").unwrap_or((inside, ""));
        template.out.add_script(markers::SETUP, script);
        markup = after;
    }
    template.read(markup, &mut Astro::default());
    let mut translation = template.out.finish_component();
    translation.has_jsx = true;
    translation
}

#[derive(Default)]
struct Astro {
    /// For each expression that markup has interrupted, how many brackets were open in it.
    depths: Vec<isize>,
}

impl Astro {
    /// Reads on in an expression with `depth` open brackets, up to its end or to markup.
    fn expression(&mut self, template: &mut Template<'_>, depth: isize) {
        let text = template.rest;
        for mark in Lexer::new(text) {
            let is_end = depth + mark.depth < 0;
            let is_markup =
                mark.byte == b'<' && mark.starts_operand && starts_with_tag(&text[mark.at..]);
            if is_end {
                template.out.copy(&text[..mark.at]);
                template.rest = &text[mark.at + 1..];
                return template.close(EXPRESSION);
            }
            if is_markup {
                template.out.copy(&text[..mark.at]);
                template.rest = &text[mark.at..];
                template.out.write("(() => {");
                template.enter(MARKUP);
                template.end_with("})");
                return self.depths.push(depth + mark.depth);
            }
        }
        template.give_up();
    }
}

impl Syntax for Astro {
    const BRACES: Braces = Braces::OutsideQuotes;

    fn element<'t>(&mut self, template: &mut Template<'t>, tag: &Tag<'t>) {
        template.component_if_capitalised(tag);
        for attribute in &tag.attributes {
            for expression in &attribute.expressions {
                template.out.expression(expression);
            }
        }
    }

    fn code(&mut self, template: &mut Template<'_>) -> bool {
        if template.innermost() == Some(MARKUP) {
            let next = template.rest.trim_start();
            if starts_with_tag(next) || next.starts_with("<!--") {
                return false;
            }
            template.close(MARKUP);
            let depth = self.depths.pop().unwrap_or(0);
            self.expression(template, depth);
            return true;
        }
        if !template.skip("{") {
            return false;
        }
        template.out.write_at(template.rest, "[");
        template.enter(EXPRESSION);
        template.end_with("];");
        self.expression(template, 0);
        true
    }

    /// A script for the browser is a module of its own, so it gets a scope of its own.
    fn script<'t>(&mut self, template: &mut Template<'t>, tag: &Tag<'t>, content: &'t str) {
        if matches!(tag.value_of("type"), None | Some("module")) {
            template.out.write_at(content, "{");
            template.out.copy(content);
            template.out.write("}");
        } else {
            template.skip_script(content);
        }
        if let Some(source) = tag.value_of("src").filter(|path| path.starts_with('.')) {
            let import = format!("import({source:?});");
            template.out.write_at(source, &import);
        }
    }
}
