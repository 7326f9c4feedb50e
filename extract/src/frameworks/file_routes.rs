//! The routes of Next.js, whose paths are those of their files.

use graph::routes::{ANY_METHOD, METHODS};

use super::values::{Base, Text};
use super::{FoundRoute, Handler, Reader};
use crate::facts::Expr;
use crate::paths;
use crate::syntax::Node;

/// Many applications have a folder `pages`. A file there with one of these is a page of Next.js.
const SIGNS_OF_A_PAGE: [&str; 4] = ["getServerSideProps", "getStaticProps", "'next", "\"next"];

/// How a file serves its path.
enum Serving {
    /// It exports a function for each method, under that name.
    ByName,
    /// Its default export takes this method.
    Default(&'static str),
}

/// The segments of the path that the file at `path` serves, and how it does.
fn served_by<'p>(path: &'p str, text: &str) -> Option<(Vec<&'p str>, Serving)> {
    let parts: Vec<_> = paths::without_extension(path).split('/').collect();
    let (stem, folders) = parts.split_last()?;
    if let Some(root) = folders.iter().position(|folder| *folder == "app")
        && matches!(*stem, "route" | "page")
    {
        let serving = match *stem {
            "route" => Serving::ByName,
            _ => Serving::Default("GET"),
        };
        return Some((folders[root + 1..].to_vec(), serving));
    }
    let root = folders.iter().position(|folder| *folder == "pages")?;
    let mut segments = parts[root + 1..].to_vec();
    segments.pop_if(|last| *last == "index");
    if segments.first() == Some(&"api") {
        return Some((segments, Serving::Default(ANY_METHOD)));
    }
    let is_page = SIGNS_OF_A_PAGE.iter().any(|sign| text.contains(sign));
    is_page.then_some((segments, Serving::Default("GET")))
}

/// `None` if the folder or file `segment` is private, and serves nothing.
fn url_segment(segment: &str) -> Option<String> {
    if segment.starts_with('_') {
        return None;
    }
    // A group or a slot is no part of the URL.
    if segment.starts_with('@') || (segment.starts_with('(') && segment.ends_with(')')) {
        return Some(String::new());
    }
    if !segment.starts_with('[') {
        return Some(segment.to_owned());
    }
    let parameter = segment.trim_matches(['[', ']']).replace("...", "*");
    Some(format!("{{{parameter}}}"))
}

/// The names that the statement `export` exports.
fn exported_names(export: Node<'_>) -> Vec<&str> {
    if export.has("default") {
        return vec!["default"];
    }
    let mut names = Vec::new();
    for part in export.children() {
        names.extend(part.field("name").map(Node::text));
        for inner in part.children() {
            let Some(name) = inner.field("alias").or(inner.field("name")) else {
                continue;
            };
            names.push(name.text());
            names.extend(name.children().map(Node::text));
        }
    }
    names
}

impl<'t> Reader<'t, '_> {
    pub(super) fn read_file_routes(&mut self, root: Node<'t>) -> Option<()> {
        let file = self.out.path.clone();
        let is_script = matches!(paths::extension(&file), "js" | "jsx" | "ts" | "tsx" | "mjs");
        if !is_script || self.is_test {
            return None;
        }
        let (segments, serving) = served_by(&file, root.text())?;
        let segments: Option<Vec<_>> = segments.into_iter().map(url_segment).collect();
        let path = Text::literal(&segments?.join("/")).without_last_slash();
        let own_specifier = format!("./{}", paths::file_name(&file));
        let module = self.out.expr(Expr::Import(own_specifier.into()));
        for export in root
            .children()
            .filter(|statement| statement.kind() == "export_statement")
        {
            let keyword = export.child_of_kind("export")?;
            for name in exported_names(export) {
                let method = match serving {
                    Serving::ByName => METHODS.into_iter().find(|method| *method == name),
                    Serving::Default(method) => (name == "default").then_some(method),
                };
                let Some(method) = method else {
                    continue;
                };
                let handler = Handler::of(self.out.member(module, name));
                let base = Base::Other(Vec::new());
                let span = (keyword, keyword);
                self.routes
                    .push(FoundRoute::new(base, method, path.clone(), span, handler));
            }
        }
        Some(())
    }
}
