//! The address of each view, and reading the one that is asked for.

use url::form_urlencoded;

/// The first page.
pub const ROOT: &str = "/ui";
/// Where the form with the token is sent.
pub const SIGN_IN: &str = "/ui/sign-in";

/// A view with its parameters.
#[derive(Clone, Debug, Default)]
pub(crate) struct Address {
    pub view: String,
    parameters: Vec<(String, String)>,
}

impl Address {
    pub fn of(view: &str) -> Self {
        Self {
            view: view.to_owned(),
            parameters: Vec::new(),
        }
    }

    pub fn parse(path: &str, query: &str) -> Self {
        let view = path.strip_prefix(ROOT).unwrap_or(path).trim_matches('/');
        Self {
            view: view.to_owned(),
            parameters: form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .collect(),
        }
    }

    /// The parameter `name`. It is empty if there is none.
    pub fn get(&self, name: &str) -> &str {
        let found = self.parameters.iter().find(|(own, _)| own == name);
        found.map_or("", |(_, value)| value)
    }

    /// The number in the parameter `name`, or else zero.
    pub fn number(&self, name: &str) -> usize {
        self.get(name).parse().unwrap_or(0)
    }

    /// The same view with `value` for the parameter `name`. An empty one is left out.
    pub fn with(&self, name: &str, value: &str) -> Self {
        let mut changed = self.clone();
        changed.parameters.retain(|(own, _)| own != name);
        if !value.is_empty() {
            changed.parameters.push((name.to_owned(), value.to_owned()));
        }
        changed
    }

    pub fn url(&self) -> String {
        let mut query = form_urlencoded::Serializer::new(String::new());
        // A slash needs no escape in a query, and paths are easier to read with it.
        let query = query
            .extend_pairs(&self.parameters)
            .finish()
            .replace("%2F", "/");
        let separator = if query.is_empty() { "" } else { "?" };
        format!("{ROOT}/{}{separator}{query}", self.view)
    }
}

pub(crate) fn map(path: &str) -> String {
    Address::of("map").with("path", path).url()
}

/// The page of a symbol or of a source file.
pub(crate) fn symbol(id: &str) -> String {
    Address::of("symbol").with("id", id).url()
}

/// One line of a source file.
pub(crate) fn source_line(path: &str, line: u32) -> String {
    let file = Address::of("symbol").with("id", path);
    at_line(&file, line)
}

/// One line of a page or plan.
pub(crate) fn page_line(path: &str, line: u32) -> String {
    at_line(&Address::of("page").with("path", path), line)
}

/// How many lines of a file are shown at once.
pub(crate) const LINES_PER_PAGE: usize = 2000;

fn at_line(file: &Address, line: u32) -> String {
    let before = (line as usize).saturating_sub(1);
    let skipped = before - before % LINES_PER_PAGE;
    if skipped == 0 {
        return format!("{}#L{line}", file.url());
    }
    format!("{}#L{line}", file.with("skip", &skipped.to_string()).url())
}

pub(crate) fn plan(id: &str) -> String {
    Address::of("plan").with("id", id).url()
}

/// The page of a section, whose id is that of its plan, a `#` and its key.
pub(crate) fn section(id: &str) -> String {
    if id.contains('#') {
        Address::of("section").with("id", id).url()
    } else {
        plan(id)
    }
}

pub(crate) fn search(text: &str) -> String {
    Address::of("search").with("q", text).url()
}
