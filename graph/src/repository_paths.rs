//! Paths that also say which repository they are in, for edges that cross repositories.
//!
//! Such a path reads like one in a top folder, so the rules that go by a path's name or extension
//! hold for it. That folder's name has a NUL, so no real path can be taken for one.

use crate::{Name, NodeId};

const START: char = '\u{1}';
const END: &str = "\0/";

/// The file or folder at `path` in `repository`.
pub fn qualified(repository: &str, path: &str) -> Name {
    format!("{START}{repository}{END}{path}").into()
}

/// The repository that `path` names, and the path in that. `None` for a plain path.
pub fn split(path: &str) -> Option<(&str, &str)> {
    path.strip_prefix(START)?.split_once(END)
}

/// `node` of `repository`, as others name it. A node of another repository stays as it is.
pub fn qualified_node(repository: &str, node: &NodeId) -> NodeId {
    if split(&node.path).is_some() {
        return node.clone();
    }
    NodeId::new(qualified(repository, &node.path), node.symbol.clone())
}

/// `path` as an answer about `repository` writes it: that of another repository is `NAME:path`.
pub fn shown_in(repository: &str, path: &Name) -> Name {
    match split(path) {
        Some((own, inner)) if own == repository => inner.into(),
        Some((other, inner)) => format!("{other}:{inner}").into(),
        None => path.clone(),
    }
}

/// The same for each path in `text`.
pub fn text_shown_in(repository: &str, text: &str) -> String {
    let text = text.replace(&*qualified(repository, ""), "");
    text.replace(START, "").replace(END, ":")
}

/// The same for a node.
pub fn node_shown_in(repository: &str, node: &NodeId) -> NodeId {
    NodeId::new(shown_in(repository, &node.path), node.symbol.clone())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::naming::is_test_path;

    #[test]
    fn the_name_of_a_repository_changes_nothing_about_a_path() {
        let path = qualified("tests", "src/a.py");
        assert_eq!(split(&path), Some(("tests", "src/a.py")));
        assert!(!is_test_path(&path));
        assert!(is_test_path(&qualified("app", "tests/a.py")));
        assert_eq!(shown_in("tests", &path), "src/a.py");
        assert_eq!(shown_in("app", &path), "tests:src/a.py");
        let text = format!("{path} uses {}", qualified("app", "b.py"));
        assert_eq!(text_shown_in("app", &text), "tests:src/a.py uses b.py");
        assert_eq!(split("\u{1}odd/a.py"), None);
    }
}
