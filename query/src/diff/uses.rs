//! Links the files that a diff can affect against the declarations before and after it.

use std::collections::{BTreeMap, BTreeSet, HashMap, VecDeque};

use extract::{
    Declaration, Declarations, Declared, Facts, Failure, Linker, Manifests, Offer, Site,
};
use graph::sqlite::SqliteCodeGraph;
use graph::{Confidence, Edge, EdgeKind, Name, NodeId};
use heal::StoredDeclarations;
use rustc_hash::FxHashMap;

use super::files::{ChangedFile, FileVersion};
use super::pairing::Pairing;
use super::promises::Losses;
use super::users::Provider;
use crate::code::{Reader, language_family, last_name};
use crate::failure::Result;

/// A use that worked before the diff and no longer does.
pub(crate) struct BrokenSite {
    pub site: Site,
    /// What it meant, under the id that that had.
    pub meant: NodeId,
    /// What that is called now, unless it is gone.
    pub now: Option<NodeId>,
}

#[derive(Default)]
pub(super) struct Differences {
    /// See the fields of [`super::Changes`].
    pub redirected: Vec<Edge>,
    pub reloaded: Vec<NodeId>,
    pub broken: Vec<BrokenSite>,
    /// Each deleted method, with one that it overrode.
    pub lost_overrides: Vec<(NodeId, NodeId)>,
}

/// The stored declarations, with those of some files replaced.
struct Overlay<'a> {
    stored: StoredDeclarations<'a>,
    replaced: BTreeSet<&'a Name>,
    replacements: HashMap<u64, Vec<Declared>>,
}

impl<'a> Overlay<'a> {
    /// The declarations in `store`, with each of `files` in its earlier version.
    fn new(store: &'a SqliteCodeGraph, files: &'a [ChangedFile]) -> Self {
        let mut replacements = HashMap::<u64, Vec<Declared>>::new();
        for file in files {
            for (key, declarations) in declarations_of(&file.before) {
                let declared = declarations
                    .iter()
                    .map(|one| (file.path.clone(), one.clone()));
                replacements.entry(key).or_default().extend(declared);
            }
        }
        Self {
            stored: StoredDeclarations::new(store),
            replaced: files.iter().map(|file| &file.path).collect(),
            replacements,
        }
    }
}

impl Declarations for Overlay<'_> {
    fn lookup(&self, key: u64) -> Vec<Declared> {
        let mut found = self.replacements.get(&key).cloned().unwrap_or_default();
        let stored = self.stored.lookup(key).into_iter();
        found.extend(stored.filter(|(path, _)| !self.replaced.contains(path)));
        found
    }
}

fn declarations_of(version: &Option<FileVersion>) -> BTreeMap<u64, &Vec<Declaration>> {
    let all = version
        .iter()
        .flat_map(|version| &version.extraction.declarations);
    all.map(|(key, declarations)| (*key, declarations))
        .collect()
}

/// The keys under which `file` declares something else now.
fn changed_keys(file: &ChangedFile) -> Vec<u64> {
    let before = declarations_of(&file.before);
    let after = declarations_of(&file.after);
    let keys = before.keys().chain(after.keys()).copied();
    keys.filter(|key| before.get(key) != after.get(key))
        .collect()
}

/// What the repository offered to others before `files` changed.
pub(super) fn earlier_offers(code: &Reader<'_>, files: &[ChangedFile]) -> Result<Vec<Offer>> {
    let store = code.store()?;
    let mut sources = store.paths_in("python")?;
    let existed = files.iter().filter(|file| file.before.is_some());
    sources.extend(existed.map(|file| file.path.clone()));
    sources.sort_unstable();
    let base = Overlay::new(store, files);
    let offers = Manifests::read(&base).offers(&base, &sources);
    base.stored.finish()?;
    Ok(offers)
}

pub(super) fn compare(
    code: &Reader<'_>,
    files: &[ChangedFile],
    pairing: &Pairing,
    provider: Option<Provider<'_>>,
) -> Result<Differences> {
    let mut differences = Differences::default();
    let Some(store) = code.view.local() else {
        return Ok(differences);
    };
    let base = Overlay::new(store, files);
    let tip = StoredDeclarations::new(store);
    let mut old_linker = Linker::new(&base);
    let mut new_linker = Linker::new(&tip);

    // Code may have moved between the changed files, so their sites are compared together.
    let mut old_sites = Vec::new();
    let mut new_sites = Vec::new();
    let losses = Losses::new(pairing);
    let mut old_promises = Vec::new();
    let mut new_promises = Vec::new();
    for file in files {
        crate::stopping::check()?;
        if let Some(facts) = facts_of(&file.before) {
            old_sites.extend(old_linker.sites(&file.path, facts));
            old_promises.extend(losses.promises_in(&mut old_linker, &file.path, facts));
        }
        if let Some(facts) = facts_of(&file.after) {
            new_sites.extend(new_linker.sites(&file.path, facts));
            new_promises.extend(losses.promises_in(&mut new_linker, &file.path, facts));
        }
    }
    differences.add_edited(old_sites, new_sites, pairing);

    let keys: Vec<_> = files.iter().flat_map(changed_keys).collect();
    for path in store.files_looking_up(keys.iter().copied())? {
        if base.replaced.contains(&path) {
            continue;
        }
        crate::stopping::check()?;
        let facts = crate::joined::facts_of(store, &path)?;
        let before = old_linker.sites(&path, &facts);
        for (old, new) in before.iter().zip(new_linker.sites(&path, &facts)) {
            differences.add(old, new, pairing);
        }
        old_promises.extend(losses.promises_in(&mut old_linker, &path, &facts));
        new_promises.extend(losses.promises_in(&mut new_linker, &path, &facts));
    }
    for (site, meant) in losses.broken(&old_promises, &new_promises) {
        let now = pairing.new_id(&meant).cloned();
        differences.broken.push(BrokenSite { site, meant, now });
    }
    if let Some(provider) = provider {
        provider.compare_users(&keys, &base, |old, new| differences.add(old, new, pairing))?;
    }
    drop((old_linker, new_linker));
    base.stored.finish()?;
    tip.finish()?;
    let place = |broken: &BrokenSite| {
        (
            broken.site.from.path.clone(),
            broken.site.line,
            broken.site.name.clone(),
        )
    };
    differences.broken.sort_by_cached_key(place);
    differences.broken.dedup_by_key(|broken| place(broken));
    Ok(differences)
}

fn facts_of(version: &Option<FileVersion>) -> Option<&Facts> {
    Some(&version.as_ref()?.extraction.source.as_ref()?.facts)
}

impl Differences {
    /// Compares the sites of edited files. Those of one name in one symbol are paired in order.
    fn add_edited(&mut self, old_sites: Vec<Site>, new_sites: Vec<Site>, pairing: &Pairing) {
        let mut waiting = FxHashMap::<_, VecDeque<Site>>::default();
        // A function that calls itself is not seen to be renamed, and its sites have no partners.
        let mut of_deleted = HashMap::new();
        for old in old_sites {
            let Some(from) = pairing.new_id(&old.from).cloned() else {
                if old.kind == EdgeKind::Overrides {
                    let overridden = old
                        .targets
                        .iter()
                        .filter_map(|target| pairing.new_id(target));
                    self.lost_overrides
                        .extend(overridden.map(|target| (old.from.clone(), target.clone())));
                } else if old.targets.contains(&old.from) {
                    of_deleted.insert((old.from.path.clone(), old.name.clone()), old);
                }
                continue;
            };
            waiting
                .entry((from, old.name.clone(), old.kind))
                .or_default()
                .push_back(old);
        }
        for new in new_sites {
            let key = (new.from.clone(), new.name.clone(), new.kind);
            let Some(namesakes) = waiting.get_mut(&key) else {
                if new.failure == Some(Failure::NotFound)
                    && let Some(old) = of_deleted.get(&(new.from.path.clone(), new.name.clone()))
                {
                    self.add(old, new, pairing);
                }
                continue;
            };
            // An edit may have put another use of the name first, so one that is alike is preferred.
            let is_alike =
                |old: &Site| old.failure == new.failure && means_the_same(old, &new, pairing);
            let position = namesakes.iter().position(is_alike).unwrap_or(0);
            if let Some(old) = namesakes.remove(position) {
                self.add(&old, new, pairing);
            }
        }
    }

    /// Records how the site `old` differs from what it has become.
    fn add(&mut self, old: &Site, mut new: Site, pairing: &Pairing) {
        if means_the_same(old, &new, pairing) {
            return;
        }
        let mut targets = old.targets.iter();
        let gone = targets.find(|target| pairing.loses_name(target, &old.name));
        let is_broken = match new.failure {
            Some(Failure::NotFound) => true,
            // Our view of types is rough, so a call that didn't seem to fit before proves nothing.
            Some(Failure::NoOverload) => {
                old.failure.is_none() && has_plain_overloads(&new.from.path)
            }
            Some(Failure::NotOnEveryType) => checks_every_type(&new.from.path) && gone.is_some(),
            Some(Failure::OutsideBase) => gone.is_some(),
            Some(Failure::DanglingImport) => fails_through_import(&new.from.path),
            _ => false,
        };
        let lost = gone.or(old.targets.first());
        if new.kind == EdgeKind::Imports {
            let language = extract::language_name(&new.from.path).unwrap_or_default();
            if is_broken || extract::runs_on_load(language) {
                self.reloaded.push(NodeId::file(new.from.path.clone()));
            }
        } else if let Some(to) = lost.or(new.targets.first()) {
            self.redirected.push(Edge {
                from: new.from.clone(),
                path: new.from.path.clone(),
                line: new.line,
                kind: new.kind,
                to: to.clone(),
                confidence: Confidence::Exact,
            });
        }
        if is_broken && let Some(meant) = lost {
            // A call of a constructor has no name of its own.
            if new.failure == Some(Failure::NoOverload) {
                new.name = last_name(meant).into();
            }
            self.broken.push(BrokenSite {
                site: new,
                meant: meant.clone(),
                now: pairing.new_id(meant).cloned(),
            });
        }
    }
}

fn means_the_same(old: &Site, new: &Site, pairing: &Pairing) -> bool {
    // Most uses have one target, and need no sets.
    if old.targets.len() == 1 && new.targets.len() == 1 {
        return pairing.new_id(&old.targets[0]) == Some(&new.targets[0]);
    }
    let before: BTreeSet<_> = old
        .targets
        .iter()
        .map(|target| pairing.new_id(target))
        .collect();
    before == new.targets.iter().map(Some).collect()
}

/// Whether an argument fits only by its type. Elsewhere, code that we don't follow may convert it.
fn has_plain_overloads(path: &str) -> bool {
    extract::language_name(path) == Some("java")
}

/// Whether a member must be on each type that a value may have. Elsewhere, we only guess at those.
fn checks_every_type(path: &str) -> bool {
    matches!(extract::language_name(path), Some("typescript" | "rust"))
}

/// Whether a name fails where it is used, if another file hands it on by an import that leads
/// nowhere. The other compilers blame that import alone.
fn fails_through_import(path: &str) -> bool {
    let is_typescript = extract::language_name(path) == Some("typescript");
    !is_typescript
        && matches!(
            language_family(path),
            Some("python" | "javascript" | "rust")
        )
}
