//! That an answer is whole, or says how it isn't.

mod caps;
mod components;
mod diffs;
mod gaps;
mod runners;
mod selection;
mod uses;

use serde_json::Value;

use crate::support::{Repo, column};

/// The names in the list `field` of an answer's data. A `?` follows each that is only possible.
#[track_caller]
fn listed(answer: &Value, field: &str) -> Vec<String> {
    let entries = answer["data"][field].as_array().unwrap();
    let name = |entry: &Value| {
        assert_eq!(
            entry["possible"] == true,
            entry["why"].is_string(),
            "{entry}"
        );
        let doubt = if entry["possible"] == true { "?" } else { "" };
        format!("{}{doubt}", entry["name"].as_str().unwrap())
    };
    entries.iter().map(name).collect()
}

fn gap_kinds(answer: &Value) -> Vec<String> {
    column(&answer["gaps"], "kind")
}

/// A repository whose commit holds `before`, with the files of `after` written over it.
fn edited(before: &str, after: &str) -> Repo {
    let repo = Repo::new(before);
    repo.write_all(after);
    repo
}
