//! Links each reference of one file, and gathers the outcomes.

use graph::routes::{OUTBOUND_REQUEST, UNTIED_REQUEST};
use graph::{
    Confidence, Edge, EdgeKind, LinkDetails, Links, Name, NodeId, Origin, SymbolKind,
    UnresolvedCall, UnresolvedUse,
};
use rustc_hash::FxHashSet;

use super::import_kinds::special_imports;
use super::imports::{imported_files, name_of_capped_import};
use super::receivers::Receivers;
use super::targets::{Target, meaning_of};
use super::{Cache, Declarations, Item, Resolver, Rules, RulesByPath, dispatch, merge, origin};
use crate::facts::{Expr, ExprId, Facts, Hint, Reference, Space, Usage};

/// What became of one reference.
pub(crate) struct Outcome {
    /// Where its edges start.
    pub from: NodeId,
    /// These may be of the standard library.
    pub targets: Vec<Target>,
    /// Set if it may mean a definition that is not among the targets.
    pub origin: Option<Origin>,
}

/// All that linking one file found.
pub(crate) struct LinkedFile {
    /// There is one for each reference.
    pub outcomes: Vec<Outcome>,
    /// For each hint, the definitions or the types of the values that it is about.
    pub hinted: Vec<Vec<Item>>,
    pub links: Links,
    pub details: LinkDetails,
    pub lookups: Vec<u64>,
    /// See [`crate::FileTies::sourceless`].
    pub sourceless: Vec<(Name, Name)>,
}

struct FileLinker<'a> {
    resolver: Resolver<'a>,
    path: &'a Name,
    facts: &'a Facts,
    links: Links,
    details: LinkDetails,
    receivers: Receivers,
}

/// Links the source file at `path` by the `rules` of its language.
pub(crate) fn link_file(
    declarations: &dyn Declarations,
    cache: &mut Cache,
    rules: &'static dyn Rules,
    rules_by_path: RulesByPath,
    path: &Name,
    facts: &Facts,
) -> LinkedFile {
    let mut linker = FileLinker {
        resolver: Resolver::new(declarations, cache, rules, path).across_languages(rules_by_path),
        path,
        facts,
        links: Links::default(),
        details: LinkDetails::default(),
        receivers: Receivers::default(),
    };
    let mut outcomes = Vec::with_capacity(facts.references.len());
    let mut with_other_builds = Vec::new();
    for (position, reference) in facts.references.iter().enumerate() {
        outcomes.push(linker.outcome(reference));
        if linker.resolver.caveats.has_other_build && reference.kind != EdgeKind::Imports {
            with_other_builds.push(position);
        }
        let coerced = super::coercions::edges(&mut linker.resolver, facts, reference);
        linker.links.edges.extend(coerced);
    }
    let hinted = facts
        .hints
        .iter()
        .map(|(_, hint)| linker.hinted(hint))
        .collect();
    linker.link_mixins(&outcomes);
    linker.details.routes = linker.resolver.own_routes(facts);
    linker.resolver.see_all_builds();
    for position in with_other_builds {
        linker.add_other_builds(&facts.references[position], &mut outcomes[position]);
    }
    for (reference, outcome) in facts.references.iter().zip(&outcomes) {
        linker.record(reference, outcome);
    }
    linker.finish(outcomes, hinted)
}

impl FileLinker<'_> {
    fn outcome(&mut self, reference: &Reference) -> Outcome {
        self.resolver.refuel();
        let mut outcome = Outcome {
            from: NodeId::new(self.path.clone(), self.facts.owner_id(reference.owner)),
            targets: Vec::new(),
            origin: None,
        };
        match reference.usage {
            Usage::StoredFunction => {
                let stored = dispatch::stored_functions(&mut self.resolver, self.facts, reference);
                self.add_overrides(stored, reference.line);
            }
            Usage::Structural => {
                let resolver = &mut self.resolver;
                let implemented = dispatch::implemented(resolver, self.facts, reference)
                    .unwrap_or_else(|| {
                        dispatch::satisfied_methods(resolver, self.facts, reference)
                    });
                let target = |item| plain_target(item, reference.kind, Confidence::Inferred);
                outcome.targets = implemented.into_iter().map(target).collect();
            }
            // The look-ups of these two are recorded, so that a diff can find this file.
            Usage::Binding => {
                self.resolver
                    .evaluate_own(self.facts, reference.target, Space::Value);
            }
            Usage::Conversion => {
                super::promises::promise_of_conversion(&mut self.resolver, self.facts, reference);
            }
            Usage::Renamed => {
                outcome.origin = origin::of_renamed(&mut self.resolver, self.facts, reference);
            }
            _ if reference.kind == EdgeKind::Imports => {
                outcome.from = NodeId::file(self.path.clone());
                outcome.targets = self.imports(reference);
            }
            _ => self.resolve(reference, &mut outcome),
        }
        outcome
    }

    fn resolve(&mut self, reference: &Reference, outcome: &mut Outcome) {
        let resolver = &mut self.resolver;
        let subjects = resolver.evaluate_own(self.facts, reference.subject, Space::Type);
        let mut subjects = resolver.settle(subjects).into_iter();
        if let Some(subject) =
            subjects.find(|value| value.is_symbol() && value.item.is_ours() && !value.is_inferred)
        {
            outcome.from = subject.item.node();
        }
        let meaning = meaning_of(resolver, self.facts, reference, &outcome.from);
        outcome.targets = meaning.targets;
        self.receivers
            .note(resolver, self.facts, reference, &outcome.targets);

        if reference.usage == Usage::Request {
            if outcome.targets.is_empty() || resolver.caveats.is_capped {
                outcome.origin = resolver.origin_of_request(self.facts, reference.target);
            }
            return;
        }
        let is_named_elsewhere = matches!(reference.usage, Usage::Unlisted | Usage::ThroughLocal);
        if is_named_elsewhere || reference.name.is_empty() {
            return;
        }
        let is_reported = matches!(reference.usage, Usage::Written | Usage::Annotation)
            && reference.kind != EdgeKind::Overrides;
        let is_call = reference.kind == EdgeKind::Calls;
        if resolver.caveats.is_capped {
            outcome.origin = Some(Origin::Limit);
        } else if is_reported && !meaning.is_known {
            outcome.origin = origin::origin_of(resolver, self.facts, reference, is_call);
        }
    }

    fn imports(&mut self, reference: &Reference) -> Vec<Target> {
        let imported = imported_files(&mut self.resolver, self.facts, reference.target);
        for path in imported.left_out {
            let from = NodeId::file(self.path.clone());
            let name = name_of_capped_import(&path);
            let capped = UnresolvedUse::new(from, reference.line, name, Origin::Limit);
            self.details.unresolved_uses.push(capped);
        }
        if imported.paths.is_empty()
            && imported.inferred.is_empty()
            && let Some(Expr::Import(specifier)) = self.facts.expr(reference.target)
            && self
                .resolver
                .evaluate_own(self.facts, reference.target, Space::Type)
                .is_empty()
        {
            let from = NodeId::file(self.path.clone());
            let name = origin::last_part(specifier);
            let missing =
                UnresolvedUse::new(from, reference.line, name.clone(), Origin::Module(name));
            self.details.unresolved_uses.push(missing);
        }
        let target =
            |path, confidence| plain_target(Item::file(path), EdgeKind::Imports, confidence);
        let exact = imported
            .paths
            .into_iter()
            .map(|path| target(path, Confidence::Exact));
        let inferred = imported
            .inferred
            .into_iter()
            .map(|path| target(path, Confidence::Inferred));
        exact.chain(inferred).collect()
    }

    fn hinted(&mut self, hint: &Hint) -> Vec<Item> {
        let (id, space) = match hint {
            Hint::AnyMember(value) | Hint::Loads(value) => (*value, Space::Value),
            Hint::Holder(holder) => (*holder, Space::Type),
            Hint::Annotation(_) | Hint::Installs(_) | Hint::Spells(_) | Hint::SpellsPrefix(_) => {
                return Vec::new();
            }
        };
        self.resolver.refuel();
        let values = self.resolver.evaluate_own(self.facts, id, space);
        let mut values = merge(values.clone(), self.resolver.settle(values));
        if matches!(hint, Hint::Holder(_)) {
            values.retain(|value| value.is_symbol() && value.item.kind.is_type());
        }
        let items = values.into_iter().map(|value| value.item);
        items.filter(Item::is_ours).collect()
    }

    /// Adds the overrides that come about where a class has several bases.
    fn link_mixins(&mut self, outcomes: &[Outcome]) {
        let mut inheritance = Vec::new();
        for (reference, outcome) in self.facts.references.iter().zip(outcomes) {
            let is_base = matches!(reference.kind, EdgeKind::Extends | EdgeKind::Implements);
            let is_named = reference.usage != Usage::Structural;
            if is_base && is_named && reference.subject == ExprId::UNKNOWN {
                let bases = outcome.targets.iter().filter(|base| base.item.is_ours());
                inheritance.extend(bases.map(|base| (reference, base.item.clone())));
            }
        }
        inheritance.sort_by_key(|(reference, _)| reference.owner);
        for group in inheritance.chunk_by(|a, b| a.0.owner == b.0.owner) {
            let [(first, _), others @ ..] = group else {
                continue;
            };
            let Some(owner) = self.facts.owner(first.owner) else {
                continue;
            };
            if owner.kind == SymbolKind::Interface {
                continue;
            }
            let class = Item::new(self.path.clone(), owner.id.clone(), owner.kind);
            self.resolver.refuel();
            let rules = self.resolver.rules;
            let promoted = rules.promoted_overrides(&mut self.resolver, &class);
            self.add_overrides(promoted, first.line);
            if others.is_empty() {
                continue;
            }
            let bases: Vec<_> = group.iter().map(|(_, base)| base.clone()).collect();
            self.resolver.refuel();
            let overrides = dispatch::mixed_in(&mut self.resolver, &class, &bases);
            self.add_overrides(overrides, first.line);
        }
    }

    fn add_overrides(&mut self, overrides: Vec<dispatch::Override>, line: u32) {
        for (function, overridden) in overrides {
            if function.is_ours() && overridden.is_ours() && function != overridden {
                self.links.edges.push(Edge {
                    from: function.node(),
                    path: self.path.clone(),
                    line,
                    kind: EdgeKind::Overrides,
                    to: overridden.node(),
                    confidence: Confidence::Inferred,
                });
            }
        }
    }

    /// Adds what `reference` means only in other builds.
    fn add_other_builds(&mut self, reference: &Reference, outcome: &mut Outcome) {
        if !reference.usage.names_its_target() {
            return;
        }
        self.resolver.refuel();
        let meaning = meaning_of(&mut self.resolver, self.facts, reference, &outcome.from);
        for target in meaning.targets {
            let is_new = outcome.targets.iter().all(|old| old.item != target.item);
            if is_new && target.item.is_ours() {
                outcome.targets.push(Target {
                    confidence: Confidence::Inferred,
                    is_other_build: true,
                    ..target
                });
            }
        }
    }

    fn record(&mut self, reference: &Reference, outcome: &Outcome) {
        let from = &outcome.from;
        let is_call = reference.kind == EdgeKind::Calls;
        let is_written = matches!(reference.usage, Usage::Written | Usage::ThroughLocal);
        let is_tied = outcome.targets.iter().any(|target| !target.is_other_build);
        if is_call && is_written && !is_tied && !reference.name.is_empty() {
            self.links.unresolved.push(UnresolvedCall {
                from: from.clone(),
                line: reference.line,
                name: reference.name.clone(),
            });
        }
        if let Some(origin) = &outcome.origin {
            // The use is written in this file, wherever the type that it is made for stands.
            let user = NodeId::new(self.path.clone(), self.facts.owner_id(reference.owner));
            let name = match origin {
                Origin::Url(_) => UNTIED_REQUEST.into(),
                Origin::OutboundUrl(_) => OUTBOUND_REQUEST.into(),
                _ => reference.name.clone(),
            };
            let mut used = UnresolvedUse::new(user, reference.line, name, origin.clone());
            used.is_call = is_call;
            self.details.unresolved_uses.push(used);
        }
        for target in outcome
            .targets
            .iter()
            .filter(|target| target.item.is_ours())
        {
            let to = target.item.node();
            if to == *from && target.kind != EdgeKind::Calls {
                continue;
            }
            if target.is_other_build {
                self.details.other_builds.push(to.clone());
            }
            self.links.edges.push(Edge {
                from: from.clone(),
                path: self.path.clone(),
                line: reference.line,
                kind: target.kind,
                to,
                confidence: target.confidence,
            });
        }
    }

    fn finish(self, outcomes: Vec<Outcome>, hinted: Vec<Vec<Item>>) -> LinkedFile {
        let mut links = self.links;
        links.edges.sort_unstable();
        links.edges.dedup_by(|later, kept| {
            (&later.from, later.line, later.kind, &later.to)
                == (&kept.from, kept.line, kept.kind, &kept.to)
        });
        links.unresolved.sort_unstable();
        links.unresolved.dedup();
        let mut details = self.details;
        details.inherited_uses = self.receivers.into_inherited_uses();
        let targets = outcomes.iter().map(|outcome| &*outcome.targets);
        details.special_imports = special_imports(self.facts, targets);
        let caps_hit = self.facts.caps_hit.iter().copied();
        for cap in caps_hit.chain(self.resolver.hits.to_vec()) {
            let file = NodeId::file(self.path.clone());
            let record = UnresolvedUse::new(file, 1, cap.record_name(), Origin::Limit);
            details.unresolved_uses.push(record);
        }
        details.unresolved_uses.sort_unstable();
        details.unresolved_uses.dedup();
        details.wanted.extend(self.resolver.wanted.iter().cloned());
        details.wanted.sort_unstable();
        details.other_builds.sort_unstable();
        details.other_builds.dedup();
        if !details.other_builds.is_empty() {
            // What one use in the file reaches in the usual build belongs to that build.
            let targets = outcomes.iter().flat_map(|outcome| &outcome.targets);
            let usual = targets.filter(|target| !target.is_other_build);
            let usual: FxHashSet<_> = usual.map(|target| target.item.node()).collect();
            details
                .other_builds
                .retain(|target| !usual.contains(target));
        }
        LinkedFile {
            outcomes,
            hinted,
            links,
            details,
            sourceless: self.resolver.sourceless.iter().cloned().collect(),
            lookups: self.resolver.into_lookups(),
        }
    }
}

fn plain_target(item: Item, kind: EdgeKind, confidence: Confidence) -> Target {
    Target {
        item,
        kind,
        confidence,
        is_other_build: false,
    }
}
