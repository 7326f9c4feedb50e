//! Following an import out of the repository, into one that provides the package.
//!
//! The rules of a language only ever see one repository, with plain paths. What belongs to another
//! has a qualified path, and work on it is done there: the resolver moves over, and the values that
//! it takes along and brings back are renamed.

use std::rc::Rc;

use graph::Name;
use graph::naming::is_test_path;
use graph::repository_paths::{qualified, split};

use super::{Item, NO_FILE, Resolver, Value, Values};
use crate::Declared;
use crate::declaration::{Key, Slot};
use crate::distribution::{Ecosystem, Offer};

/// Starts the path of a Java or Kotlin package, which has the same name in every repository.
const JVM_PACKAGE: &str = "\0jvm:";
/// No repository is asked for the packages of the standard libraries.
const STANDARD_JVM_PACKAGES: [&str; 2] = ["java.", "kotlin."];

/// The file being linked, as another repository sees it. It is near none of that one's files.
static ELSEWHERE: Name = Name::new_static("\u{1}");

/// Renames what one repository has named, for another.
struct Renaming<'a> {
    from: &'a str,
    to: &'a str,
}

impl Renaming<'_> {
    fn path(&self, path: &Name) -> Name {
        match split(path) {
            Some((repository, inner)) if repository == self.to => inner.into(),
            Some(_) => path.clone(),
            None => qualified(self.from, path),
        }
    }

    fn item(&self, item: &Item) -> Item {
        let is_local_namespace = item.is_namespace() && !item.path.starts_with(JVM_PACKAGE);
        if !item.is_ours() && !is_local_namespace {
            return item.clone();
        }
        Item::new(self.path(&item.path), item.id.clone(), item.kind)
    }

    fn value(&self, value: &Value) -> Value {
        let mut renamed = value.clone();
        renamed.item = self.item(&value.item);
        if let Some(arguments) = &value.arguments {
            let each = arguments.iter().map(|argument| self.values(argument));
            renamed.arguments = Some(each.collect());
        }
        if let Some(bindings) = &value.bindings {
            let each = bindings.iter();
            let each = each.map(|(name, bound)| (name.clone(), self.values(bound)));
            renamed.bindings = Some(Rc::new(each.collect()));
        }
        renamed
    }

    fn values(&self, values: &[Value]) -> Values {
        values.iter().map(|value| self.value(value)).collect()
    }
}

impl Resolver<'_> {
    /// The repository in which the resolver is working. It has no name if it is linked alone.
    fn repository(&self) -> Name {
        let home = || self.neighbours.map(|neighbours| neighbours.home().clone());
        self.visited.clone().or_else(home).unwrap_or_default()
    }

    /// Whether the file is being linked among other repositories.
    pub fn has_neighbours(&self) -> bool {
        self.neighbours.is_some()
    }

    /// Does `work` in `repository`.
    pub fn within<T>(&mut self, repository: &str, work: impl FnOnce(&mut Self) -> T) -> T {
        let visited = self.visited.take();
        let path = self.path;
        if self.repository() == repository {
            self.path = self.linked_path;
        } else {
            self.visited = Some(repository.into());
            self.path = &ELSEWHERE;
        }
        let result = work(self);
        self.visited = visited;
        self.path = path;
        result
    }

    /// What the file or namespace that `repository` calls `path` is called here.
    pub fn path_from(&self, repository: &str, path: &Name) -> Name {
        let back = Renaming {
            from: repository,
            to: &self.repository(),
        };
        back.path(path)
    }

    /// The values that `work` finds in `repository`, by the names that they have here.
    pub(super) fn values_in(
        &mut self,
        repository: &str,
        work: impl FnOnce(&mut Self) -> Values,
    ) -> Values {
        let found = self.within(repository, work);
        let back = Renaming {
            from: repository,
            to: &self.repository(),
        };
        back.values(&found)
    }

    /// If `value` belongs to another repository: the values that `work` finds for it there.
    pub(super) fn where_defined(
        &mut self,
        value: &Value,
        work: impl FnOnce(&mut Self, &Value) -> Values,
    ) -> Option<Values> {
        let (repository, _) = split(&value.item.path)?;
        let there = Renaming {
            from: &self.repository(),
            to: repository,
        };
        let value = there.value(value);
        Some(self.values_in(repository, |this| work(this, &value)))
    }

    /// If `item` belongs to another repository: whether the usual build of that leaves it out.
    pub(super) fn is_dormant_where_defined(&mut self, item: &Item) -> Option<bool> {
        let (repository, path) = split(&item.path)?;
        let item = Item::new(path, item.id.clone(), item.kind);
        Some(self.within(repository, |this| this.is_dormant(&item)))
    }

    /// What `repository` itself declares under `key`, with qualified paths.
    pub(super) fn lookup_in(&mut self, repository: &str, key: Key<'_>) -> Rc<[Declared]> {
        let declared = self.within(repository, |this| this.lookup_here(key));
        let rename = |(path, declaration): &Declared| {
            if path.starts_with(NO_FILE) {
                return (path.clone(), declaration.clone());
            }
            (self.path_from(repository, path), declaration.clone())
        };
        declared.iter().map(rename).collect()
    }

    /// What this repository and its providers share under `key`. Their tests count only for themselves.
    pub(super) fn lookup_with_providers(&mut self, key: Key<'_>) -> Rc<[Declared]> {
        let own = self.lookup_here(key);
        let Some(neighbours) = self.neighbours else {
            return own;
        };
        let mut provided = Vec::new();
        for repository in neighbours.all_providers(&self.repository()) {
            let declared = self.lookup_in(&repository, key);
            let published = declared.iter().filter(|(path, _)| !is_test_path(path));
            provided.extend(published.cloned());
        }
        if provided.is_empty() {
            return own;
        }
        own.iter().cloned().chain(provided).collect()
    }

    /// Records that a repository provides `package`, though no source of it was found there.
    pub fn note_if_provided(&mut self, ecosystem: Ecosystem, package: &str) {
        if let Some((repository, _)) = self.providers_of(ecosystem, package).into_iter().next() {
            self.sourceless.insert((package.into(), repository));
        }
    }

    /// What another repository adds under `key` to a Java package, which has nothing there in this.
    pub(super) fn lookup_in_providers(&mut self, key: Key<'_>) -> Option<Rc<[Declared]>> {
        let package = key.path.strip_prefix(JVM_PACKAGE)?;
        let mut standard = STANDARD_JVM_PACKAGES.iter();
        if key.slot != Slot::Member || standard.any(|start| package.starts_with(start)) {
            return None;
        }
        let providers = self.providers_of(Ecosystem::Maven, package);
        let mut each = providers
            .iter()
            .map(|(repository, _)| self.lookup_in(repository, key));
        each.find(|declared| !declared.is_empty())
    }

    /// The module that `find` gives in the first repository that provides `package` and has one.
    pub fn provided(
        &mut self,
        ecosystem: Ecosystem,
        package: &str,
        find: impl Fn(&mut Self, &Offer) -> Option<Item>,
    ) -> Option<Item> {
        for (repository, offer) in self.providers_of(ecosystem, package) {
            let found = self.values_in(&repository, |this| {
                Vec::from_iter(find(this, &offer).map(Value::from))
            });
            if let Some(module) = found.into_iter().next() {
                return Some(module.item);
            }
        }
        None
    }

    /// Records that the file wants `package`. Only such files are linked again among repositories.
    fn providers_of(&mut self, ecosystem: Ecosystem, package: &str) -> Vec<(Name, Offer)> {
        let wanted = ecosystem.import_name(package);
        let mut providers = Vec::new();
        if let Some(neighbours) = self.neighbours {
            providers = neighbours.providers(&self.repository(), &wanted);
        }
        self.wanted.insert(wanted);
        providers
    }
}
