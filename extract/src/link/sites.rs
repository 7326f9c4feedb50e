//! Each place in a file that names something, with what it means. Two lists of these, made against
//! the declarations before and after a change, differ where the change broke or redirected a use.

use graph::{EdgeKind, Name, NodeId};

use super::imports::imported_files;
use super::misfits::{fits_no_overload, is_missing_on_some_type, is_missing_on_trait};
use super::origin::{bases_of, named_part};
use super::targets::meaning_of;
use super::{Cache, Declarations, Duty, Promise, Resolver, Rules, RulesByPath};
use crate::facts::{Expr, Facts, Reference, Space, Usage};

/// A place that names something.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The symbol or file that it is written in.
    pub from: NodeId,
    /// Its line.
    pub line: u32,
    /// Its last name. That of an imported module is its specifier.
    pub name: Name,
    /// What it does with that.
    pub kind: EdgeKind,
    /// The repository's definitions and files that it means, sorted.
    pub targets: Vec<NodeId>,
    /// Why it doesn't work, if so.
    pub failure: Option<Failure>,
}

impl Site {
    /// The place of `promise`, as a use of the member that it lacks.
    pub fn lacking(promise: &Promise, duty: &Duty) -> Self {
        Self {
            from: promise.from.clone(),
            line: promise.line,
            name: duty.name.clone(),
            kind: EdgeKind::Implements,
            targets: Vec::new(),
            failure: Some(Failure::NotFound),
        }
    }
}

/// Why a place doesn't work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Failure {
    /// No definition has the name where it is looked for.
    NotFound,
    /// It calls a function with overloads, none of which can take its arguments.
    NoOverload,
    /// It is a member of a value that may be of several types, and one of them lacks it.
    NotOnEveryType,
    /// Another file hands the name on by an import that leads nowhere.
    DanglingImport,
    /// It is a member of something that is itself unknown.
    UnknownBase,
    /// It is a member of a type from outside the repository, which may have more than we know of.
    OutsideBase,
    /// The name may be optional, as that of an overridden method is, so nothing need be wrong.
    Optional,
}

/// The sites of the source file at `path`. Equal facts give equally many, in the same order.
pub(crate) fn sites_of(
    declarations: &dyn Declarations,
    cache: &mut Cache,
    rules: &'static dyn Rules,
    rules_by_path: RulesByPath,
    path: &Name,
    facts: &Facts,
) -> Vec<Site> {
    let mut resolver =
        Resolver::new(declarations, cache, rules, path).across_languages(rules_by_path);
    let mut sites = Vec::new();
    let mut with_other_builds = Vec::new();
    for reference in &facts.references {
        if reference.usage == Usage::Structural {
            sites.push(structural_site(&mut resolver, facts, reference));
        }
        if !reference.usage.names_its_target() {
            continue;
        }
        let site = site_of(&mut resolver, facts, reference);
        let is_member = reference.is_member && reference.kind != EdgeKind::Imports;
        if is_member && resolver.caveats.has_other_build && site.failure.is_none() {
            with_other_builds.push((sites.len(), reference));
        }
        sites.push(site);
    }
    // A member is also needed on what other builds have in place of its type.
    resolver.see_all_builds();
    for (position, reference) in with_other_builds {
        let site = site_of(&mut resolver, facts, reference);
        if matches!(site.failure, None | Some(Failure::NotOnEveryType)) {
            sites[position] = site;
        }
    }
    sites
}

/// A type or method need implement nothing, but a diff must know what it no longer does.
fn structural_site(resolver: &mut Resolver<'_>, facts: &Facts, reference: &Reference) -> Site {
    resolver.refuel();
    let implemented = super::dispatch::implemented(resolver, facts, reference).unwrap_or_default();
    let mut targets: Vec<_> = implemented.iter().map(|item| item.node()).collect();
    targets.sort_unstable();
    targets.dedup();
    Site {
        from: NodeId::new(resolver.path.clone(), facts.owner_id(reference.owner)),
        line: reference.line,
        name: reference.name.clone(),
        kind: reference.kind,
        failure: targets.is_empty().then_some(Failure::Optional),
        targets,
    }
}

fn site_of(resolver: &mut Resolver<'_>, facts: &Facts, reference: &Reference) -> Site {
    resolver.refuel();
    let mut site = Site {
        from: NodeId::new(resolver.path.clone(), facts.owner_id(reference.owner)),
        line: reference.line,
        name: reference.name.clone(),
        kind: reference.kind,
        targets: Vec::new(),
        failure: None,
    };
    let is_known = if reference.kind == EdgeKind::Imports {
        fill_import(resolver, facts, reference, &mut site)
    } else {
        let meaning = meaning_of(resolver, facts, reference, &site.from);
        let items = meaning.targets.into_iter().map(|target| target.item);
        site.targets = items
            .filter(|item| item.is_ours())
            .map(|item| item.node())
            .collect();
        meaning.is_known
    };
    site.failure = if is_known {
        misfit_of(resolver, facts, reference)
    } else {
        Some(failure_of(resolver, facts, reference))
    };
    site.targets.sort_unstable();
    site.targets.dedup();
    site
}

/// Fills in what an import takes, and returns whether that is anything.
fn fill_import(
    resolver: &mut Resolver<'_>,
    facts: &Facts,
    reference: &Reference,
    site: &mut Site,
) -> bool {
    let mut is_known = false;
    for space in [Space::Type, Space::Value, Space::Method, Space::Macro] {
        for value in resolver.evaluate_own(facts, reference.target, space) {
            is_known = true;
            if value.item.is_ours() && !value.item.is_folder() {
                site.targets.push(value.item.node());
            }
        }
    }
    if let Some(Expr::Import(specifier)) = facts.expr(reference.target) {
        site.name = specifier.trim_start_matches(super::NO_FILE).into();
        if site.targets.is_empty() {
            // A package is known by its first file. Files come and go without changing what it is.
            let files = imported_files(resolver, facts, reference.target).paths;
            site.targets
                .extend(files.into_iter().take(1).map(NodeId::file));
        }
    }
    is_known
}

/// What is wrong with `reference`, which has a meaning.
fn misfit_of(resolver: &mut Resolver<'_>, facts: &Facts, reference: &Reference) -> Option<Failure> {
    if fits_no_overload(resolver, facts, reference) {
        Some(Failure::NoOverload)
    } else if is_missing_on_some_type(resolver, facts, reference) {
        Some(Failure::NotOnEveryType)
    } else if is_missing_on_trait(resolver, facts, reference) {
        Some(Failure::NotFound)
    } else {
        None
    }
}

fn failure_of(resolver: &mut Resolver<'_>, facts: &Facts, reference: &Reference) -> Failure {
    if reference.usage == Usage::Request {
        return Failure::NotFound;
    }
    let is_required = matches!(
        reference.usage,
        Usage::Written | Usage::Annotation | Usage::Binding | Usage::Contextual
    );
    if !is_required || reference.kind == EdgeKind::Overrides {
        // A call of a base's constructor has no name, and is needed all the same.
        if fits_no_overload(resolver, facts, reference) {
            return Failure::NoOverload;
        }
        return Failure::Optional;
    }
    let has_dangling_import = resolver.caveats.has_dangling_import;
    let bases = match named_part(facts, reference.target) {
        Some(expr) => bases_of(resolver, facts, expr),
        None if reference.is_member => Some(Vec::new()),
        None => None,
    };
    let is_of_a_value = bases.as_ref().is_some_and(|bases| {
        reference.is_member && bases.iter().all(|base| !base.item.is_module())
    });
    let bases = bases.unwrap_or_default();
    if is_of_a_value && bases.is_empty() {
        return Failure::UnknownBase;
    }
    if is_of_a_value && bases.iter().all(|base| !base.item.is_ours()) {
        return Failure::OutsideBase;
    }
    if has_dangling_import && !is_of_a_value {
        return Failure::DanglingImport;
    }
    Failure::NotFound
}
