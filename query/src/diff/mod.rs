//! What a diff does to the graph, found by comparing the graph before it with the one after.
//!
//! Only the changed files are extracted twice. The linker records every key that a file looks up,
//! so the files whose uses can differ are known, and are linked against both sets of declarations.

mod files;
mod pairing;
mod promises;
mod statements;
mod users;
mod uses;

use std::collections::BTreeSet;

use graph::repository_paths::{node_shown_in, shown_in, split};
use graph::{Confidence, Edge, EdgeKind, Name, NodeId, Symbol, SymbolKind};
use heal::CodeVariant;
use history::{Repository, Span, Stored, Version};

use files::ChangedFile;
pub(crate) use pairing::SymbolChange;
use users::Provider;
pub(crate) use uses::BrokenSite;

use crate::code::{Reader, is_constructor};
use crate::failure::Result;
use crate::joined::Joined;
use crate::limits::not_blank;
use crate::results::changes::ChangeKind;
use crate::results::gaps::Unread;
use crate::unavailable::Unavailable;

/// What has changed, or is supposed to.
#[derive(Default)]
pub(crate) struct Changes {
    /// Each symbol that a diff changes, in the order of their places.
    pub symbols: Vec<SymbolChange>,
    /// The nodes whose code is new or different. A file stands for its code outside every symbol.
    pub changed: Vec<NodeId>,
    /// The uses that now mean something else or nothing, as edges to what they meant.
    pub redirected: Vec<Edge>,
    /// The files whose imports no longer load what they did.
    pub reloaded: Vec<NodeId>,
    pub broken: Vec<BrokenSite>,
    /// All the files that differ, whether they hold code or not.
    pub files: Vec<Name>,
    /// Those of them whose effect the graph can't tell.
    pub unread: Vec<Unread>,
}

impl Changes {
    /// Whether any code behaves differently, or may.
    pub fn touch_code(&self) -> bool {
        let has_uses = !self.redirected.is_empty() || !self.reloaded.is_empty();
        !self.changed.is_empty() || has_uses || self.removed().next().is_some()
    }

    /// The symbols that are gone under their old id.
    pub fn removed(&self) -> impl Iterator<Item = &Symbol> {
        use ChangeKind::{Deleted, Moved, Renamed};
        let removed = self
            .symbols
            .iter()
            .filter(|one| matches!(one.kind, Deleted | Moved | Renamed));
        removed.filter_map(|one| one.before.as_ref())
    }
}

/// A diff, as a user names it.
pub(crate) struct Diff {
    repository: Repository,
    span: Span,
    /// The graph of the diff's later end, where that is not the work tree's.
    variant: Option<CodeVariant>,
}

impl Diff {
    pub fn new(code: &Reader<'_>, revision: &str, is_staged: bool) -> Result<Self> {
        let revision = not_blank("revision", revision)?;
        if is_staged && revision.contains("..") {
            let hint = "give --staged with one revision, or a range alone";
            return Err(Unavailable::usage("a range has no staged changes", hint).into());
        }
        let repository = Repository::around(code.root)?;
        let span = repository.span(revision, is_staged)?;
        let variant = variant_at(code, &repository, &span.tip)?;
        Ok(Self {
            repository,
            span,
            variant,
        })
    }

    /// A reader of the graph after the diff.
    pub fn reader<'b>(&'b self, code: &'b Reader<'_>) -> Reader<'b> {
        code.on(self
            .variant
            .as_ref()
            .map_or(code.view, |variant| &variant.view))
    }

    /// Compares the two graphs. `code` is this diff's [`Self::reader`].
    pub fn changes(&self, code: &Reader<'_>) -> Result<Changes> {
        self.compare(code, self.read(code)?, None)
    }

    fn read(&self, code: &Reader<'_>) -> Result<(Vec<ChangedFile>, Vec<Unread>)> {
        files::read(code, &self.repository, &self.span)
    }

    /// As a `provider`, the uses in other repositories are compared too. Their paths are qualified.
    fn compare(
        &self,
        code: &Reader<'_>,
        (files, unread): (Vec<ChangedFile>, Vec<Unread>),
        provider: Option<Provider<'_>>,
    ) -> Result<Changes> {
        let pairing = pairing::pair(&files);
        let differences = uses::compare(code, &files, &pairing, provider)?;
        let mut changes = Changes {
            files: self.span.paths.iter().map(Name::from).collect(),
            unread,
            redirected: differences.redirected,
            reloaded: differences.reloaded,
            broken: differences.broken,
            ..Changes::default()
        };
        for change in &pairing.changes {
            if let Some(after) = &change.after
                && change.kind != ChangeKind::Cosmetic
            {
                changes.changed.push(after.id.clone());
            }
        }
        changes.changed.extend(pairing.reshaped);
        for file in &files {
            let effect = statements::effect_of(file);
            changes.changed.extend(effect.changed);
            changes.reloaded.extend(effect.reloaded);
            changes.redirected.extend(effect.users);
        }
        changes.symbols = pairing.changes;
        let lost = lost_dispatches(code, &changes, differences.lost_overrides)?;
        changes.redirected.extend(lost);
        let mut seen = BTreeSet::new();
        changes.changed.retain(|node| seen.insert(node.clone()));
        Ok(changes)
    }
}

/// What the `diffs`, one for each of the `joined` repositories, do to each of them.
pub(crate) fn changes_in_each<'d>(
    joined: &Joined<'_>,
    diffs: impl Iterator<Item = Option<&'d Diff>>,
) -> Result<Vec<Changes>> {
    let mut read = Vec::new();
    for (member, diff) in joined.members.iter().zip(diffs) {
        let Some(diff) = diff else {
            read.push(None);
            continue;
        };
        let (files, unread) = diff.read(&member.code)?;
        member.offer_too(uses::earlier_offers(&member.code, &files)?)?;
        read.push(Some((diff, (files, unread))));
    }
    let mut each = Vec::new();
    for (position, own) in read.into_iter().enumerate() {
        let code = &joined.members[position].code;
        each.push(match own {
            Some((diff, files)) => {
                diff.compare(code, files, Some(Provider { joined, position }))?
            }
            None => Changes::default(),
        });
    }
    for position in 0..each.len() {
        hand_over_uses(joined, position, &mut each);
    }
    Ok(each)
}

/// Moves the uses that the diff at `position` affects in other repositories to their own changes.
fn hand_over_uses(joined: &Joined<'_>, position: usize, each: &mut [Changes]) {
    let provider = &joined.members[position];
    let is_foreign = |node: &NodeId| split(&node.path).is_some();
    let user_of = |node: &NodeId| {
        let (user, _) = joined.locate(&node.path)?;
        Some((user, joined.members[user].name))
    };
    let own = &mut each[position];
    let redirected = Vec::from_iter(own.redirected.extract_if(.., |edge| is_foreign(&edge.from)));
    let reloaded = Vec::from_iter(own.reloaded.extract_if(.., |file| is_foreign(file)));
    let broken = Vec::from_iter(own.broken.extract_if(.., |one| is_foreign(&one.site.from)));
    for edge in redirected {
        if let Some((user, name)) = user_of(&edge.from) {
            each[user].redirected.push(Edge {
                from: node_shown_in(name, &edge.from),
                path: shown_in(name, &edge.path),
                to: provider.node(&edge.to),
                ..edge
            });
        }
    }
    for file in reloaded {
        if let Some((user, name)) = user_of(&file) {
            each[user].reloaded.push(node_shown_in(name, &file));
        }
    }
    for mut one in broken {
        if let Some((user, name)) = user_of(&one.site.from) {
            let shown = |node: &NodeId| node_shown_in(name, &provider.node(node));
            one.site.from = shown(&one.site.from);
            one.meant = shown(&one.meant);
            one.now = one.now.as_ref().map(shown);
            each[user].broken.push(one);
        }
    }
}

/// The graph of the files at `tip`, unless that is the one that `code` reads.
fn variant_at(
    code: &Reader<'_>,
    repository: &Repository,
    tip: &Version,
) -> Result<Option<CodeVariant>> {
    let Some(store) = code.view.local() else {
        return Ok(None);
    };
    if *tip == Version::WorkTree {
        return Ok(None);
    }
    let mut paths = repository.changed_on_disk_since(tip)?;
    paths.extend(code.healed.changes.iter().map(|change| change.path.clone()));
    paths.retain(|path| {
        extract::classify(path).is_some() || extract::text_files::may_name_code(path)
    });
    if paths.is_empty() {
        return Ok(None);
    }
    let names: Vec<&str> = paths.iter().map(String::as_str).collect();
    let contents = repository.files_in(tip, &names)?;
    files::note_missing_blobs(code, tip, &contents);
    let bytes = contents.into_iter().map(|file| match file {
        Stored::File(bytes) => Some(bytes),
        _ => None,
    });
    let variant = CodeVariant::new(code.workspace(), store, paths.into_iter().zip(bytes));
    let failed = |error| {
        Unavailable::new(
            format!("the graph of the diff's later end could not be built: {error}"),
            "make room in the temporary folder, or check that version out",
        )
    };
    Ok(Some(variant.map_err(failed)?))
}

/// The calls that could run a deleted method without naming it: through what it overrode, or
/// through its class. `overrides` has each such method with one that it overrode.
fn lost_dispatches(
    code: &Reader<'_>,
    changes: &Changes,
    mut overrides: Vec<(NodeId, NodeId)>,
) -> Result<Vec<Edge>> {
    for symbol in changes.removed() {
        if symbol.kind == SymbolKind::Method && is_constructor(&symbol.id) {
            let class = NodeId::new(symbol.id.path.clone(), symbol.parent.clone());
            overrides.retain(|(method, _)| *method != symbol.id);
            overrides.push((symbol.id.clone(), class));
        }
    }
    let called: Vec<_> = overrides.iter().map(|(_, called)| called.clone()).collect();
    let mut edges = Vec::new();
    for edge in code.graph.edges_into(&called, &[EdgeKind::Calls])? {
        for (method, _) in overrides.iter().filter(|(_, called)| *called == edge.to) {
            edges.push(Edge {
                to: method.clone(),
                confidence: Confidence::Inferred,
                ..edge.clone()
            });
        }
    }
    Ok(edges)
}
