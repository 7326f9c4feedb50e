//! Ties the classes that Angular's decorators mark to their templates, selectors and pipes.

use super::strings::string_content;
use super::templates::View;
use super::{TYPESCRIPT_GRAMMAR, Walker, plain_name, registry};
use crate::builder::Defined;
use crate::facts::{Expr, Space};
use crate::languages::common::listed;
use crate::languages::{Visit, embedded};
use crate::paths;
use crate::syntax::{Node, Parser};

const DECORATORS: [&str; 3] = ["Component", "Directive", "Pipe"];

/// A template in a string, which is walked after the file.
pub(super) struct InlineTemplate {
    class: Defined,
    text: String,
    line: u32,
}

impl Walker {
    /// Notes what `decorator` says of `class`, if it is one of Angular's.
    pub(super) fn angular_decorator(&mut self, decorator: Node<'_>, class: &Defined) {
        let Some(call) = decorator.first_child() else {
            return;
        };
        let role = call.field_text("function");
        if !DECORATORS.contains(&role) {
            return;
        }
        for setting in listed(call, "arguments").flat_map(Node::children) {
            let key = setting.field("key").and_then(plain_name);
            let Some((key, value)) = key.zip(setting.field("value")) else {
                continue;
            };
            match (key.text(), string_content(value)) {
                ("template", _) => self.keep_inline_template(value, class),
                ("host", _) => self.keep_host_bindings(value, class),
                ("templateUrl", Some(url)) => self.template_url(url, class),
                ("selector", Some(list)) => self.selectors(list.text(), class),
                ("name", Some(name)) if role == "Pipe" => {
                    self.register(&registry::pipe(name.text()), class.expr);
                }
                _ => {}
            }
        }
    }

    fn selectors(&mut self, list: &str, class: &Defined) {
        for selector in list.split(',') {
            // What a selector excludes is not checked.
            let wanted = selector.split(':').next().unwrap_or(selector).trim();
            self.register(&registry::selector(wanted), class.expr);
        }
    }

    fn template_url(&mut self, url: Node<'_>, class: &Defined) {
        let Some(path) = paths::follow(paths::folder_of(&self.out.path), url.text()) else {
            return;
        };
        self.register(&registry::host(&path), class.expr);
        let module = self.module_named(&format!("./{}", url.text()), url.line());
        let template = self.out.member(module, "default");
        let outer_owner = self.out.symbols.set_owner(class.owner);
        self.out.call(template, "", Space::Value, url.line());
        self.out.symbols.set_owner(outer_owner);
    }

    fn keep_inline_template(&mut self, string: Node<'_>, class: &Defined) {
        if !matches!(string.kind(), "string" | "template_string") {
            return;
        }
        let quoted = string.text();
        let inside = quoted.get(1..quoted.len().saturating_sub(1));
        let text = inside.unwrap_or_default();
        self.inline_templates.push(InlineTemplate {
            class: class.clone(),
            text: text.replace("\\'", "'").replace("\\\"", "\""),
            line: string.line(),
        });
    }

    /// Each entry of `host: { "(click)": "save()" }` is an attribute of the component's own element.
    fn keep_host_bindings(&mut self, object: Node<'_>, class: &Defined) {
        for binding in object.children() {
            if let Some(name) = binding.field("key").and_then(string_content)
                && let Some(value) = binding.field("value").and_then(string_content)
                && name.text().starts_with(['(', '['])
            {
                let code = value.text().replace('"', "&quot;");
                self.inline_templates.push(InlineTemplate {
                    class: class.clone(),
                    text: format!("<div {}=\"{code}\">", name.text()),
                    line: value.line(),
                });
            }
        }
    }

    pub(super) fn walk_inline_templates(&mut self, parser: &mut Parser) {
        for template in std::mem::take(&mut self.inline_templates) {
            let translation = embedded::translate_angular(&template.text, template.line);
            let tree = translation.parse(parser, &TYPESCRIPT_GRAMMAR);
            let instance = self.out.expr(Expr::Receiver(template.class.expr));
            self.view = Some(View::of_members(template.class.owner, instance));
            self.visit_all(tree.root().into_iter().flat_map(Node::children));
            self.out.note_faults_of(&tree);
            translation.note_unread(&mut self.out);
        }
    }
}
