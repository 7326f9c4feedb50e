//! What the directives of docutils and Sphinx point at.

use graph::EdgeClass;

use super::lines::Line;
use super::roles::{is_python, object_name, source_paths, split_domain};
use super::scope::Scope;
use crate::hint::{Hint, Referent};
use crate::markup::page::{Page, covering_range};
use crate::mention;

/// The directives whose content is code or data.
#[rustfmt::skip]
const VERBATIM: [&str; 28] = [
    "code", "code-block", "code-tab", "sourcecode", "parsed-literal", "console", "prompt",
    "doctest", "testcode", "testsetup", "testcleanup", "testoutput", "ipython", "jupyter-execute",
    "plot", "math", "raw", "productionlist", "graphviz", "graph", "digraph", "mermaid", "uml",
    "toctree", "index", "image", "meta", "highlight",
];

/// The directives that describe a type, whose members may be nested in them.
#[rustfmt::skip]
const TYPES: [&str; 9] = [
    "class", "exception", "struct", "union", "enum", "enum-class", "interface", "trait", "type",
];

/// The directives that describe what a module holds, besides types.
#[rustfmt::skip]
const GLOBALS: [&str; 7] = [
    "function", "coroutinefunction", "decorator", "data", "const", "var", "macro",
];

/// The directives that describe what a type holds.
#[rustfmt::skip]
const MEMBERS: [&str; 10] = [
    "method", "classmethod", "staticmethod", "abstractmethod", "coroutinemethod",
    "decoratormethod", "attribute", "property", "member", "enumerator",
];

/// What a directive does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Verbatim,
    Include,
    Module,
    CurrentModule,
    Object(Referent),
    Summary,
    Other,
}

/// How the block under a directive is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Body {
    /// All of it is prose, and so is the argument.
    Prose,
    /// The directive takes the lines up to the first blank one, and prose follows.
    Description,
    /// The directive takes all of it.
    Data,
}

/// The first line of a directive.
pub(super) struct Directive<'a> {
    kind: Kind,
    domain: &'a str,
    pub argument: &'a str,
}

fn kind_of(name: &str) -> Kind {
    // autodoc has a directive for each of Python's objects, and Breathe one for each of Doxygen's.
    let object = name.strip_prefix("auto").or(name.strip_prefix("doxygen"));
    match object.unwrap_or(name) {
        "include" | "literalinclude" => Kind::Include,
        "module" => Kind::Module,
        "currentmodule" => Kind::CurrentModule,
        "summary" if object.is_some() => Kind::Summary,
        name if TYPES.contains(&name) => Kind::Object(Referent::Type),
        name if GLOBALS.contains(&name) => Kind::Object(Referent::Global),
        name if MEMBERS.contains(&name) => Kind::Object(Referent::Symbol),
        name if VERBATIM.contains(&name) => Kind::Verbatim,
        _ => Kind::Other,
    }
}

/// The line and value of the option `name` among `lines`.
fn option<'a>(lines: &[Line<'a>], name: &str) -> Option<(u32, &'a str)> {
    lines.iter().find_map(|line| {
        let (key, value) = line.option()?;
        (key == name).then_some((line.number, value))
    })
}

/// The name that a signature declares, as in `save(force=False)` or `int *open_file(char *path)`.
fn declared_name(signature: &str) -> Option<&str> {
    let head = signature.split(['(', '[', '=']).next()?;
    // A colon and a space start an annotation or a list of base classes.
    let head = head.split(": ").next()?;
    let mut words = head.split([' ', '*', '&']);
    let word = words.rfind(|word| !word.is_empty())?;
    word.split('<').next()
}

impl<'a> Directive<'a> {
    /// Reads `name:: argument`, which follows the two dots.
    pub fn parse(markup: &'a str) -> Option<Self> {
        let (name, argument) = markup.split_once("::")?;
        let name = name.strip_suffix(' ').unwrap_or(name);
        let is_name = name.starts_with(char::is_alphabetic) && !name.contains(char::is_whitespace);
        if !is_name || argument.starts_with(|c: char| !c.is_whitespace()) {
            return None;
        }
        let (domain, name) = split_domain(name);
        Some(Self {
            kind: kind_of(&name.to_ascii_lowercase()),
            domain,
            argument: argument.trim(),
        })
    }

    pub fn body(&self) -> Body {
        match self.kind {
            Kind::Other => Body::Prose,
            Kind::Module | Kind::CurrentModule | Kind::Object(_) => Body::Description,
            Kind::Verbatim | Kind::Include | Kind::Summary => Body::Data,
        }
    }

    /// Notes what it points at. It stands on `line`, and takes the `following` ones.
    pub fn read(
        &self,
        page: &mut Page<'_>,
        scope: &mut Scope,
        line: &Line<'_>,
        following: &[Line<'_>],
    ) {
        match self.kind {
            Kind::Include => self.read_include(page, line.number, following),
            Kind::CurrentModule => scope.enter_module(self.argument),
            Kind::Module => {
                scope.enter_module(self.argument);
                let hint = Hint::unscoped(Referent::Module);
                page.add_mention(self.argument, line.number, Some(hint));
                read_members(page, self.argument, None, following);
            }
            Kind::Object(referent) => self.read_object(referent, page, scope, line, following),
            Kind::Summary => read_summary(page, scope, following),
            Kind::Verbatim | Kind::Other => {}
        }
    }

    fn read_include(&self, page: &mut Page<'_>, line: u32, options: &[Line<'_>]) {
        // Angle brackets name a file that comes with docutils.
        if self.argument.is_empty() || self.argument.starts_with('<') {
            return;
        }
        let choices = source_paths(page.path, self.argument);
        if let Some((_, object)) = option(options, "pyobject")
            && let Some(likeliest) = choices.first()
        {
            // Where the source folder is unsure, the end of the path still finds the file.
            let path = match choices.len() {
                1 => likeliest,
                _ => self.argument.trim_start_matches(['/', '.']),
            };
            let hint = Hint::unscoped(Referent::Included);
            page.add_mention(&format!("{path}::{object}"), line, Some(hint));
        }
        page.add_file(EdgeClass::Embedded, choices, included_lines(options), line);
    }

    fn read_object(
        &self,
        referent: Referent,
        page: &mut Page<'_>,
        scope: &mut Scope,
        line: &Line<'_>,
        following: &[Line<'_>],
    ) {
        let mut module = None;
        if is_python(self.domain) {
            let stated = option(following, "module").map(|(_, module)| module);
            module = stated.or(scope.module()).map(str::to_owned);
        }
        let hint = Hint {
            referent,
            scopes: Vec::from_iter(module.clone()),
        };
        let Some(name) = declared_name(self.argument) else {
            return;
        };
        let name = scope.member_name(name);
        page.add_mention(&name, line.number, Some(hint.clone()));

        // More signatures may follow the first, unless that is only wrapped.
        let is_whole = |text: &str| text.matches('(').count() == text.matches(')').count();
        if is_whole(self.argument) {
            let is_signature = |next: &&Line<'_>| next.option().is_none() && is_whole(next.content);
            for next in following.iter().take_while(is_signature) {
                if let Some(other) = declared_name(next.content)
                    && next.content.starts_with(other)
                {
                    page.add_mention(&scope.member_name(other), next.number, Some(hint.clone()));
                }
            }
        }
        if referent == Referent::Type {
            read_members(page, &name, module, following);
            scope.enter_class(&name, line.indent);
        }
    }
}

/// The lines that an include takes, if its options give them by number.
fn included_lines(options: &[Line<'_>]) -> Option<(u32, u32)> {
    let value = |name| option(options, name).map(|(_, value)| value);
    // After one of these, numbers count from the start of the excerpt.
    let excerpts = ["pyobject", "start-after", "start-at"];
    if excerpts.into_iter().any(|name| value(name).is_some()) {
        return None;
    }
    if let Some(list) = value("lines") {
        return covering_range(list, "-");
    }
    let skipped: u32 = value("start-line").unwrap_or("0").parse().ok()?;
    let last: u32 = value("end-line")?.parse().ok()?;
    (skipped < last).then(|| (skipped + 1, last))
}

/// Notes the members of `owner` that autodoc's options list by name.
fn read_members(page: &mut Page<'_>, owner: &str, module: Option<String>, options: &[Line<'_>]) {
    if mention::parse(owner).is_none() {
        return;
    }
    let hint = Hint {
        referent: Referent::Symbol,
        scopes: Vec::from_iter(module),
    };
    let mut is_in_list = false;
    for line in options {
        let mut list = line.content;
        if let Some((name, value)) = line.option() {
            is_in_list = matches!(name, "members" | "special-members" | "private-members");
            list = value;
        }
        if is_in_list {
            for member in list.split(',').map(str::trim) {
                page.add_mention(
                    &format!("{owner}.{member}"),
                    line.number,
                    Some(hint.clone()),
                );
            }
        }
    }
}

/// Notes the names that an `autosummary` lists, one on each line.
fn read_summary(page: &mut Page<'_>, scope: &Scope, entries: &[Line<'_>]) {
    for entry in entries {
        if entry.option().is_none() {
            let hint = scope.hint(Referent::Symbol);
            page.add_mention(object_name(entry.content), entry.number, Some(hint));
        }
    }
}
