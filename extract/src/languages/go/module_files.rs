//! `go.mod` and `go.work`, which share one syntax.

use std::collections::BTreeMap;

use crate::distribution::{Distribution, Ecosystem, Required};
use crate::paths;
use crate::project::GoModule;

/// `None` for a `go.mod` that names no module.
pub(in crate::languages) fn read_module(
    path: &str,
    text: &str,
) -> Option<(GoModule, Distribution)> {
    let folder = paths::folder_of(path);
    let directives = directives(text);
    let mut module = GoModule::default();
    let mut versions = BTreeMap::new();
    for directive in &directives {
        match directive[..] {
            ["module", name] => name.clone_into(&mut module.path),
            ["use", used] => module.used.extend(paths::follow(folder, used)),
            ["require", name, version] => {
                module.required.insert(name.to_owned());
                versions.insert(name, version);
            }
            _ => {}
        }
    }
    for directive in &directives {
        let (name, target) = match directive[..] {
            ["replace", name, "=>", target, ..] if !module.replaced.contains_key(name) => {
                (name, target)
            }
            // This replaces only one version, and goes before a replacement of all.
            ["replace", name, version, "=>", target, ..]
                if versions.get(name).is_none_or(|wanted| *wanted == version) =>
            {
                (name, target)
            }
            _ => continue,
        };
        let place = if target.starts_with('.') {
            paths::follow(folder, target)
        } else {
            None
        };
        module.replaced.insert(name.to_owned(), place);
    }
    let is_valid = !module.path.is_empty() || paths::file_name(path) == "go.work";
    let mut distribution = Distribution::new(Ecosystem::Go, &module.path);
    for (name, version) in versions {
        // The version of a replaced module is only a placeholder.
        if !module.replaced.contains_key(name) {
            distribution.require(name, Required::Revision(version.to_owned()));
        }
    }
    is_valid.then_some((module, distribution))
}

/// The words of each directive. One in a block gets the block's keyword in front.
fn directives(text: &str) -> Vec<Vec<&str>> {
    let mut directives = Vec::new();
    let mut block = None;
    for line in text.lines() {
        let code = line.split_once("//").map_or(line, |(code, _)| code).trim();
        if let Some(keyword) = code.strip_suffix('(') {
            block = Some(keyword.trim_end());
        } else if code == ")" {
            block = None;
        } else {
            let words = code.split_whitespace();
            let unquoted = words.map(|word| word.trim_matches(['"', '`']));
            directives.push(block.into_iter().chain(unquoted).collect());
        }
    }
    directives
}
