//! Which targets of a package's `exports` or `imports` an import may take.

use super::wildcards::best_fit;
use crate::project::{Export, Package};

/// The conditions that hold for one import.
#[derive(Clone, Copy, Default)]
pub(super) struct Conditions<'a> {
    pub is_require: bool,
    /// A bundler takes `module`, and Node takes `node`.
    pub is_for_bundler: bool,
    pub custom: &'a [String],
}

impl Conditions<'_> {
    fn holds(self, condition: &str) -> bool {
        match condition {
            "default" => true,
            "require" => self.is_require,
            "import" => !self.is_require,
            "module" if self.is_for_bundler => true,
            "node" | "module-sync" if !self.is_for_bundler => true,
            _ => self.custom.iter().any(|custom| custom == condition),
        }
    }

    /// The targets for `subpath`, best first. `None` if the package hides it.
    pub fn targets(self, package: &Package, subpath: &str) -> Option<Vec<String>> {
        let Some((export, wildcard)) = best_fit(&package.subpaths, subpath) else {
            return Some(Vec::new());
        };
        let mut chosen = Vec::new();
        collect(export, &|condition| self.holds(condition), &mut chosen);
        if chosen.first() == Some(&None) {
            return None;
        }
        // What holds often leads to a built file that isn't there. These may then show its source.
        let may_show_source = |condition: &str| {
            let is_source = ["source", "src", "dev"]
                .iter()
                .any(|word| condition.contains(word));
            is_source || condition == "types" || self.holds(condition)
        };
        collect(export, &may_show_source, &mut chosen);
        let targets = chosen.into_iter().flatten();
        Some(
            targets
                .map(|target| target.replace('*', wildcard))
                .collect(),
        )
    }
}

/// Adds the targets whose conditions all hold, in order, with `None` for each `null`.
fn collect<'a>(export: &'a Export, holds: &dyn Fn(&str) -> bool, out: &mut Vec<Option<&'a str>>) {
    match export {
        Export::Target(target) => out.push(Some(target)),
        Export::Hidden => out.push(None),
        Export::Conditional(choices) => {
            for (_, choice) in choices.iter().filter(|(condition, _)| holds(condition)) {
                collect(choice, holds, out);
            }
        }
    }
}
