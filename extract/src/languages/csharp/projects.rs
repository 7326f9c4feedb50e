//! Projects, and the `using`s that hold in all files of one.
//!
//! A file belongs to the nearest folder above it that has a `.csproj`.

use super::vocabulary::FAMILY;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{Expr, ExprId, Spaces, Term};
use crate::languages::common::namespace_path;
use crate::paths;

/// Who states a `using` for more than one file.
#[derive(Clone, Copy)]
pub(super) enum Origin {
    /// A `global using` or a `.csproj`, for its own project.
    Project,
    /// A `Directory.Build.props` or `.targets`, for all projects in its folder.
    Directory,
}

/// The key of the `using`s that are stated for `folder`. Most have no `alias`.
pub(super) fn usings_key<'a>(origin: Origin, folder: &'a str, alias: &'a str) -> Key<'a> {
    let path = match origin {
        Origin::Project => "\0csharp project",
        Origin::Directory => "\0csharp directory",
    };
    Key::new(path, folder, Slot::Globs, alias)
}

/// The key that a `.csproj` in `folder` declares.
pub(super) fn project_key(folder: &str) -> Key<'_> {
    Key::shared(Slot::Project, FAMILY, folder)
}

/// What the full name `dotted` means.
fn namespace_or_type(dotted: &str, is_type: bool) -> Term {
    let namespace = |name| Expr::Import(namespace_path(FAMILY, name).into());
    if !is_type {
        return Term(vec![namespace(dotted)]);
    }
    let (outer, name) = dotted.rsplit_once('.').unwrap_or(("", dotted));
    Term(vec![
        namespace(outer),
        Expr::Path(ExprId::at(0), name.into()),
    ])
}

pub(in crate::languages) fn is_project_file(path: &str) -> bool {
    let name = paths::file_name(path);
    paths::extension(path) == "csproj"
        || matches!(name, "Directory.Build.props" | "Directory.Build.targets")
}

/// What the project file at `path` declares, each under the hash of its key.
pub(in crate::languages) fn read_project(path: &str, text: &str) -> Vec<(u64, Statement)> {
    let mut statements = Vec::new();
    let folder = paths::folder_of(path);
    let mut origin = Origin::Directory;
    if paths::extension(path) == "csproj" {
        origin = Origin::Project;
        statements.push((project_key(folder).hash(), Statement::Present));
    }
    for element in using_elements(text) {
        let alias = attribute(element, "Alias").unwrap_or_default();
        let is_static =
            attribute(element, "Static").is_some_and(|it| it.eq_ignore_ascii_case("true"));
        let included = attribute(element, "Include").unwrap_or_default();
        for name in included.split(';').filter(|name| !name.is_empty()) {
            let used = namespace_or_type(name.trim(), is_static || !alias.is_empty());
            let key = usings_key(origin, folder, alias);
            statements.push((key.hash(), Statement::Means(Spaces::ALL, used)));
        }
    }
    statements
}

/// The attributes of each `<Using>` that stands outside comments.
fn using_elements(xml: &str) -> Vec<&str> {
    let mut elements = Vec::new();
    let mut rest = xml;
    while let Some((_, tag)) = rest.split_once('<') {
        let end = if tag.starts_with("!--") { "-->" } else { ">" };
        let Some((inside, after)) = tag.split_once(end) else {
            break;
        };
        if let Some(attributes) = inside.strip_prefix("Using")
            && attributes.starts_with(char::is_whitespace)
        {
            elements.push(attributes);
        }
        rest = after;
    }
    elements
}

fn attribute<'a>(attributes: &'a str, name: &str) -> Option<&'a str> {
    let (_, after_name) = attributes.split_once(&format!("{name}="))?;
    let quote = after_name.chars().next()?;
    after_name.split(quote).nth(1)
}
