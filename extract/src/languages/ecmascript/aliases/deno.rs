//! The import map in a `deno.json`.

use std::cmp::Reverse;

use serde_json::Value;

use crate::languages::ecmascript::project::entries;
use crate::paths;
use crate::project::{AliasTarget, Aliases, PathMap};

pub(super) fn is_config(path: &str) -> bool {
    matches!(paths::file_name(path), "deno.json" | "deno.jsonc")
}

/// The aliases that the config in `folder` has under `imports`.
pub(super) fn aliases(folder: &str, config: &Value) -> Vec<Aliases> {
    let mut patterns = PathMap::new();
    for (name, written) in entries(&config["imports"]) {
        let Some(written) = written.as_str() else {
            continue;
        };
        // Only a name that ends in a slash stands for all that starts with it.
        let rest = if name.ends_with('/') { "*" } else { "" };
        let written = [written, rest].concat();
        let target = if written.starts_with('.') {
            paths::follow(folder, &written).map(AliasTarget::Path)
        } else {
            Some(AliasTarget::Package(written))
        };
        patterns.push(([name, rest].concat(), Vec::from_iter(target)));
    }
    if patterns.is_empty() {
        return Vec::new();
    }
    // The longest name that fits counts.
    patterns.sort_by_key(|(pattern, _)| Reverse(pattern.trim_end_matches('*').len()));
    vec![Aliases {
        patterns,
        ..Aliases::default()
    }]
}
