//! git's ignore rules, stacked from a repository's top down to one folder.

use std::rc::Rc;

use gix_ignore::glob::pattern::Case;

use crate::tree::manifest::{RepositoryRules, join, relative_to};

/// The rules in force in one folder. Cloning is cheap.
#[derive(Clone, Default)]
pub(crate) struct Patterns {
    /// The folder, from our root, at which the repository's walk starts.
    start: String,
    /// The path from the work tree's top to `start`.
    prefix: String,
    folds_case: bool,
    /// The lists, weakest first. Each has the folder that it applies from, seen from the tree's top.
    lists: Vec<Rc<(String, gix_ignore::Search)>>,
}

impl Patterns {
    /// The rules that a repository brings to our root.
    pub fn outer(rules: &RepositoryRules) -> Self {
        Self::of_repository("", rules)
    }

    /// The rules that a repository brings to the folder `start`, in place of all before.
    pub fn of_repository(start: &str, rules: &RepositoryRules) -> Self {
        let mut patterns = Self {
            start: start.to_owned(),
            prefix: rules.prefix.clone(),
            folds_case: rules.folds_case,
            lists: Vec::new(),
        };
        for (base, text) in &rules.outer_rules {
            patterns.push(base.clone(), text);
        }
        patterns
    }

    /// Adds the `.gitignore` of `folder`.
    pub fn with_ignore_file(mut self, folder: &str, text: &[u8]) -> Self {
        if !text.is_empty() {
            self.push(self.path_in_repository(folder), text);
        }
        self
    }

    fn push(&mut self, base: String, text: &[u8]) {
        let mut search = gix_ignore::Search::default();
        // This can fail only while working out a base from a root, and we pass no root.
        let added = search.add_patterns_buffer(text, "", None, Default::default());
        if added.is_ok() {
            self.lists.push(Rc::new((base, search)));
        }
    }

    /// `path`, which is from our root, as git names it.
    pub fn path_in_repository(&self, path: &str) -> String {
        match relative_to(&self.start, path) {
            "" => self.prefix.clone(),
            rest => join(&self.prefix, rest),
        }
    }

    pub fn ignores(&self, path: &str, is_folder: bool) -> bool {
        !self.lists.is_empty() && self.matches(&self.path_in_repository(path), is_folder)
    }

    /// Whether the rules cover the folder at which the walk starts, or one above it.
    pub fn ignores_the_root(&self) -> bool {
        let folders = std::iter::successors(Some(&*self.prefix), |path| {
            path.rsplit_once('/').map(|(parent, _)| parent)
        });
        folders
            .filter(|folder| !folder.is_empty())
            .any(|folder| self.matches(folder, true))
    }

    fn matches(&self, path: &str, is_folder: bool) -> bool {
        let case = if self.folds_case {
            Case::Fold
        } else {
            Case::Sensitive
        };
        let strongest_match = self.lists.iter().rev().find_map(|list| {
            let (base, search) = &**list;
            let rest = match &**base {
                "" => path,
                base => path.strip_prefix(base)?.strip_prefix('/')?,
            };
            search.pattern_matching_relative_path(rest.into(), Some(is_folder), case)
        });
        strongest_match.is_some_and(|found| !found.pattern.is_negative())
    }
}
