//! Which first branches of `#if`s a build for today's .NET leaves out.

use std::ops::Range;

use crate::syntax::Node;

/// What the conditions of a file's `#if`s say.
pub(super) struct Conditions {
    /// The lines of the branches that are left out. They are sorted, and don't overlap.
    left_out: Vec<Range<u32>>,
}

impl Conditions {
    pub fn of(root: Option<Node<'_>>) -> Self {
        let mut left_out = Vec::new();
        let mut depth = 0_usize;
        // This is the depth and the line of the outermost open `#if` that is false.
        let mut open = None;
        for node in root.into_iter().flat_map(Node::descendants) {
            if node.kind() == "preproc_if" {
                depth += 1;
                if open.is_none() && node.field("condition").and_then(holds) == Some(false) {
                    open = Some((depth, node.line()));
                }
            }
            if matches!(node.kind(), "preproc_else" | "preproc_endif")
                && let Some((_, start)) = open.take_if(|(opened_at, _)| *opened_at == depth)
            {
                left_out.push(start..node.line());
            }
            if node.kind() == "preproc_endif" {
                depth = depth.saturating_sub(1);
            }
        }
        Self { left_out }
    }

    pub fn leaves_out(&self, line: u32) -> bool {
        let ended = self.left_out.partition_point(|lines| lines.end <= line);
        self.left_out
            .get(ended)
            .is_some_and(|lines| lines.contains(&line))
    }
}

/// Whether `condition` holds. `None` if that depends on the project's own symbols.
fn holds(condition: Node<'_>) -> Option<bool> {
    let mut operands = condition.children().map(holds);
    let Some(first) = operands.next() else {
        return is_defined(condition.text());
    };
    match (condition.field_text("operator"), operands.next()) {
        ("", None) => first,
        ("!", None) => first.map(|holds| !holds),
        ("&&", Some(second)) if first == Some(false) || second == Some(false) => Some(false),
        ("||", Some(second)) if first == Some(true) || second == Some(true) => Some(true),
        ("&&" | "||", Some(second)) => first.and(second),
        _ => None,
    }
}

fn is_defined(symbol: &str) -> Option<bool> {
    if matches!(symbol, "false" | "NETFRAMEWORK") || symbol.starts_with("NETSTANDARD") {
        return Some(false);
    }
    if matches!(symbol, "true" | "NET" | "NETCOREAPP") {
        return Some(true);
    }
    // By convention these say what a platform can do, and the newest can do all.
    let mut capabilities = ["FEATURE_", "HAS_", "HAVE_", "SUPPORTS_"].into_iter();
    if capabilities.any(|prefix| symbol.starts_with(prefix)) {
        return Some(true);
    }
    let platform = symbol.trim_end_matches("_OR_GREATER");
    let version = platform.strip_prefix("NET")?.trim_start_matches("COREAPP");
    if !version.starts_with(|first: char| first.is_ascii_digit()) {
        return None;
    }
    // The versions of .NET Framework have no underscore, as in `NET472`.
    if !version.contains('_') {
        return Some(false);
    }
    symbol.ends_with("_OR_GREATER").then_some(true)
}
