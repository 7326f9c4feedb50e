//! What the literals, roles and links of a paragraph point at.

use graph::{EdgeClass, paths};

use super::inline::{self, Markup, Span};
use super::scope::Scope;
use crate::format::is_manual_folder;
use crate::hint::{Hint, Referent};
use crate::markup::page::{Page, has_words};

/// Notes what the paragraph `text` mentions. It starts at `first_line`.
pub(super) fn read(page: &mut Page<'_>, scope: &Scope, text: &str, first_line: u32) {
    for span in inline::spans(text) {
        let line = first_line + span.lines_before;
        match span.markup {
            Markup::Literal => page.add_mention(span.content, line, None),
            Markup::Role(role) => read_role(page, scope, role, &span, line),
            Markup::Link => {}
        }
    }
}

/// Notes the links of the list item `text`, if it has words beside them.
pub(super) fn read_described_links(page: &mut Page<'_>, text: &str, first_line: u32) {
    let mut links = inline::spans(text);
    links.retain(|span| span.markup == Markup::Link);
    let mut is_described = false;
    let mut from = 0;
    for link in &links {
        is_described |= has_words(&text[from..link.range.start]);
        from = link.range.end;
    }
    if !is_described && !has_words(&text[from..]) {
        return;
    }
    for link in links {
        // A target that ends in an underscore is the name of another link.
        if let Some((_, address)) = link.title_and_target()
            && !address.ends_with('_')
        {
            page.add_described_link(address, first_line + link.lines_before);
        }
    }
}

fn read_role(page: &mut Page<'_>, scope: &Scope, role: &str, span: &Span<'_>, line: u32) {
    let target = span
        .title_and_target()
        .map_or(span.content, |(_, target)| target);
    let (domain, name) = split_domain(role);
    match name {
        "code" | "literal" | "samp" => page.add_mention(span.content, line, None),
        "file" | "source" | "src" => page.add_mention(target, line, None),
        "download" => {
            let choices = source_paths(page.path, target);
            page.add_file(EdgeClass::DescribedLink, choices, None, line);
        }
        "mod" if is_python(domain) => {
            let hint = Hint::unscoped(Referent::Module);
            page.add_mention(object_name(target), line, Some(hint));
        }
        // The default role has no fixed meaning, and people use it for names and paths alike.
        "" if target.contains('/') => page.add_mention(target, line, None),
        _ => {
            let Some(referent) = referent_of_role(name) else {
                return;
            };
            let hint = if is_python(domain) {
                scope.hint(referent)
            } else {
                Hint::unscoped(Referent::Symbol)
            };
            page.add_mention(object_name(target), line, Some(hint));
        }
    }
}

/// What a role refers to, if that is code.
fn referent_of_role(name: &str) -> Option<Referent> {
    match name {
        "class" | "exc" | "type" | "struct" | "union" | "enum" | "interface" | "trait" => {
            Some(Referent::Type)
        }
        "func" | "function" | "deco" | "macro" => Some(Referent::Global),
        "" | "meth" | "method" | "attr" | "data" | "const" | "obj" | "any" | "member" | "var"
        | "enumerator" | "concept" | "expr" => Some(Referent::Symbol),
        _ => None,
    }
}

/// `target` without the marks that only say how it is shown or searched for.
pub(super) fn object_name(target: &str) -> &str {
    target.trim_start_matches(['~', '!', '.'])
}

/// The domain, if one is given, and the name of a role or directive such as `py:class`.
pub(super) fn split_domain(name: &str) -> (&str, &str) {
    name.rsplit_once(':').unwrap_or(("", name))
}

/// Python is the domain of all that names no other.
pub(super) fn is_python(domain: &str) -> bool {
    matches!(domain, "" | "py")
}

/// The paths from the root that `written` may mean on `page`, likeliest first.
///
/// A leading slash stands for Sphinx's source folder, which is one of those above the page.
pub(super) fn source_paths(page: &str, written: &str) -> Vec<String> {
    if written.contains("://") {
        return Vec::new();
    }
    let Some(from_source) = written.strip_prefix('/') else {
        return Vec::from_iter(paths::follow(paths::folder_of(page), written));
    };
    let mut folders = Vec::from_iter(paths::folders_above(page));
    folders.sort_by_key(|folder| {
        let name = paths::file_name(folder);
        name != "source" && !is_manual_folder(name)
    });
    let follow = |folder| paths::follow(folder, from_source);
    folders.into_iter().filter_map(follow).collect()
}
