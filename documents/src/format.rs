//! Which markup a page is written in.

use graph::paths;

/// The folders, in lower case, in which a `.txt` file may be a page.
const MANUAL_FOLDERS: [&str; 5] = ["doc", "docs", "documentation", "manual", "sphinx"];

/// How the names of `.txt` files start, in lower case, that tools read and people don't.
const TOOL_FILES: [&str; 4] = ["requirements", "constraints", "cmakelists", "robots."];

/// A markup language for pages.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// CommonMark, and MDX.
    Markdown,
    /// reStructuredText, with the roles and directives of Sphinx.
    ReStructuredText,
    /// AsciiDoc, as Asciidoctor and Antora read it.
    AsciiDoc,
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 3] = [Self::Markdown, Self::ReStructuredText, Self::AsciiDoc];

    /// The format of the file at `path`, going by the path alone. A `.txt` file in a folder of docs
    /// counts as reStructuredText, though only its text can tell whether it is a page at all.
    pub fn of(path: &str) -> Option<Self> {
        match &*paths::extension(path).to_ascii_lowercase() {
            "md" | "markdown" | "mdx" => Some(Self::Markdown),
            "rst" | "rest" => Some(Self::ReStructuredText),
            "adoc" | "asciidoc" => Some(Self::AsciiDoc),
            "txt" if may_be_a_sphinx_page(path) => Some(Self::ReStructuredText),
            _ => None,
        }
    }

    /// Its name as a language, which `--lang` takes.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Markdown => "markdown",
            Self::ReStructuredText => "restructuredtext",
            Self::AsciiDoc => "asciidoc",
        }
    }

    /// Whether the file at `path` is a page in a format that plans are never written in.
    pub(crate) fn excludes_plans(path: &str) -> bool {
        Self::of(path).is_some_and(|format| format != Self::Markdown)
    }
}

/// Whether a folder of this name usually holds a project's manual.
pub(crate) fn is_manual_folder(name: &str) -> bool {
    MANUAL_FOLDERS
        .iter()
        .any(|folder| name.eq_ignore_ascii_case(folder))
}

fn may_be_a_sphinx_page(path: &str) -> bool {
    let folders = || paths::folder_of(path).split('/');
    if !folders().any(is_manual_folder) {
        return false;
    }
    // Sphinx copies each page into `_sources` when it builds a site.
    let is_output = folders().any(|folder| matches!(folder, "_sources" | "_build"));
    let name = paths::file_name(path).to_ascii_lowercase();
    !is_output && !TOOL_FILES.iter().any(|start| name.starts_with(start))
}
