//! The pass over a template's elements that all formats share.
//!
//! It doesn't recurse, and takes wrong nesting as a browser would. What never ends is left unread.

use rustc_hash::FxHashMap;

use super::names::is_path;
use super::output::{Output, markers};
use super::tags::{Braces, Tag, read_tag, split_at_closing_tag, starts_with_tag};

const VOID_TAGS: [&str; 13] = [
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
];
/// An element with one of these attributes shows its content as it is written.
const LITERAL_ATTRIBUTES: [&str; 3] = ["v-pre", "ngNonBindable", "is:raw"];
/// The name under which a block such as `{#if …}` is open. No tag can close it.
pub(super) const BLOCK: &str = "<block>";

/// What differs between formats.
pub(super) trait Syntax {
    const BRACES: Braces;

    /// Translates an element's tag. The element is open already.
    fn element<'t>(&mut self, template: &mut Template<'t>, tag: &Tag<'t>);

    /// Translates and skips the code that the rest starts with. Returns false if there is none.
    fn code(&mut self, template: &mut Template<'_>) -> bool;

    /// Translates a `<script>` element.
    fn script<'t>(&mut self, template: &mut Template<'t>, _tag: &Tag<'t>, content: &'t str) {
        template.skip_script(content);
    }
}

/// An element or block that is not closed yet.
struct Open<'t> {
    name: &'t str,
    /// The code that ends the scopes which it has begun.
    endings: Vec<&'static str>,
    is_literal: bool,
}

pub(super) struct Template<'t> {
    pub out: Output<'t>,
    /// The markup that is still to be read.
    pub rest: &'t str,
    open: Vec<Open<'t>>,
    /// How many of each name are open, so that a stray closing tag needs no search.
    open_counts: FxHashMap<&'t str, usize>,
}

impl<'t> Template<'t> {
    pub fn new(out: Output<'t>) -> Self {
        Self {
            out,
            rest: "",
            open: Vec::new(),
            open_counts: FxHashMap::default(),
        }
    }

    pub fn read<S: Syntax>(&mut self, markup: &'t str, syntax: &mut S) {
        self.rest = markup;
        while !self.rest.is_empty() {
            let before = self.rest;
            let is_markup = self.step(syntax);
            if is_markup {
                let consumed = before.len() - self.rest.len();
                self.out.note_markup(&before[..consumed]);
            }
        }
        while self.close_innermost().is_some() {}
    }

    /// Reads the next piece. Returns false if that was a comment or a script.
    fn step<S: Syntax>(&mut self, syntax: &mut S) -> bool {
        if !self.is_literal() && syntax.code(self) {
            return true;
        }
        if self.rest.starts_with("<!--") {
            self.take_until("-->");
            return false;
        }
        if starts_with_tag(self.rest) {
            return self.element(syntax);
        }
        if self.skip("</") {
            if let Some(name) = self.take_until(">") {
                self.close(name.trim());
            }
            return true;
        }
        let mut characters = self.rest.chars();
        characters.next();
        let is_text = |character| !matches!(character, '<' | '{' | '}' | '@');
        self.rest = characters.as_str().trim_start_matches(is_text);
        true
    }

    /// Reads an opening tag. Returns false if it was that of a script.
    fn element<S: Syntax>(&mut self, syntax: &mut S) -> bool {
        let Some((tag, rest)) = read_tag(self.rest, S::BRACES) else {
            self.give_up();
            return true;
        };
        self.rest = rest;
        if matches!(tag.name, "script" | "style") && !tag.is_self_closing {
            let Some((content, rest)) = split_at_closing_tag(rest, tag.name) else {
                self.give_up();
                return true;
            };
            self.rest = rest;
            if tag.name == "script" {
                syntax.script(self, &tag, content);
            }
            return tag.name == "style";
        }
        let was_literal = self.is_literal();
        self.enter(tag.name);
        if !was_literal {
            syntax.element(self, &tag);
        }
        let is_literal = |name: &&str| tag.value_of(name).is_some();
        if let Some(open) = self.open.last_mut() {
            open.is_literal = was_literal || LITERAL_ATTRIBUTES.iter().any(is_literal);
        }
        if tag.is_self_closing || VOID_TAGS.contains(&tag.name) {
            self.close_innermost();
        }
        true
    }

    fn is_literal(&self) -> bool {
        self.open.last().is_some_and(|open| open.is_literal)
    }

    /// Skips `start`, if the rest starts with it.
    pub fn skip(&mut self, start: &str) -> bool {
        let after = self.rest.strip_prefix(start);
        self.rest = after.unwrap_or(self.rest);
        after.is_some()
    }

    /// Skips past the next `end`, and returns what stands before it.
    pub fn take_until(&mut self, end: &str) -> Option<&'t str> {
        self.take(self.rest.split_once(end))
    }

    /// Takes the first part of the rest, which is `split`, or gives up if it could not be split.
    pub fn take(&mut self, split: Option<(&'t str, &'t str)>) -> Option<&'t str> {
        let Some((taken, rest)) = split else {
            self.give_up();
            return None;
        };
        self.rest = rest;
        Some(taken)
    }

    /// Passes over a script that is no part of the component's own code.
    pub fn skip_script(&mut self, content: &'t str) {
        self.out.note_markup(content);
        if content.contains('(') {
            self.out.leave_unread(content);
        }
    }

    pub fn give_up(&mut self) {
        self.out.leave_unread(std::mem::take(&mut self.rest));
    }

    pub fn enter(&mut self, name: &'t str) {
        *self.open_counts.entry(name).or_default() += 1;
        self.open.push(Open {
            name,
            endings: Vec::new(),
            is_literal: false,
        });
    }

    pub fn innermost(&self) -> Option<&'t str> {
        self.open.last().map(|open| open.name)
    }

    /// Has `ending` written when the innermost element or block is closed.
    pub fn end_with(&mut self, ending: &'static str) {
        if let Some(open) = self.open.last_mut() {
            open.endings.push(ending);
        }
    }

    /// Closes the innermost `name`, and all that is open inside it.
    pub fn close(&mut self, name: &str) {
        if self.open_counts.get(name).is_some_and(|count| *count > 0) {
            while self.close_innermost().is_some_and(|closed| closed != name) {}
        }
    }

    fn close_innermost(&mut self) -> Option<&'t str> {
        let open = self.open.pop()?;
        *self.open_counts.entry(open.name).or_insert(1) -= 1;
        for ending in open.endings.iter().rev() {
            self.out.write_at(self.rest, ending);
        }
        Some(open.name)
    }

    /// Binds `parameters` in the innermost element or block, as `marker` does with `value`. That
    /// is written as `code`.
    pub fn bind(&mut self, marker: &str, value: &'t str, code: &str, parameters: &'t str) {
        let start = format!("{marker}((0,");
        let code = if code.trim().is_empty() { "0" } else { code };
        self.out.enclose(&start, value, code, "),");
        self.out.enclose("(", parameters, parameters, ") => {");
        self.end_with("});");
    }

    /// Binds `parameters` to values that we can't know.
    pub fn declare(&mut self, parameters: &'t str) {
        self.bind(markers::WITH, &parameters[..0], "", parameters);
    }

    /// Renders the component `name`, which `tag` stands for.
    pub fn component(&mut self, tag: &Tag<'t>, name: &str) {
        if is_path(name) {
            let call = format!("{}({name});", markers::COMPONENT);
            self.out.write_at(tag.name, &call);
        }
    }

    /// Renders a component, if `tag` has a capital or a dot, as it needs to in Svelte and Astro.
    pub fn component_if_capitalised(&mut self, tag: &Tag<'t>) {
        if tag.name.starts_with(char::is_uppercase) || tag.name.contains('.') {
            self.component(tag, tag.name);
        }
    }

    /// Calls `handler` if it only names a function, and says whether it does.
    pub fn call_if_named(&mut self, handler: &'t str) -> bool {
        let name = handler.trim();
        let is_named = is_path(name) && !matches!(name, "undefined" | "null");
        if is_named {
            self.out.write_at(name, &format!("{name}();"));
        }
        is_named
    }
}
