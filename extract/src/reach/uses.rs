//! The rules that follow from what a file's code uses.

use graph::naming::is_test_path;
use graph::reach::{Fact, Reason};
use graph::{Edge, EdgeKind, Origin, SymbolKind};

use super::outline::{Node, Outline, use_of};
use super::rule_set::{RuleSet, fact};
use crate::facts::{Expr, Hint, Reference, Usage};
use crate::link::{Item, Outcome};

/// Functions that load code by a name.
const LOADERS: [&str; 12] = [
    "import_module",
    "__import__",
    "import_string",
    "entry_points",
    "load_entry_point",
    "require",
    "import",
    "constantize",
    "const_get",
    "forName",
    "loadClass",
    "CreateInstance",
];
/// Functions of compiled languages that find a function or a field by its name.
const REFLECTORS: [&str; 7] = [
    "MethodByName",
    "FieldByName",
    "Execute",
    "ExecuteTemplate",
    "dlsym",
    "GetProcAddress",
    "invokeMethod",
];
/// What tests start a process with.
const SPAWNERS: [&str; 17] = [
    "subprocess",
    "Popen",
    "check_output",
    "check_call",
    "run_module",
    "run_path",
    "child_process",
    "execa",
    "execSync",
    "execFileSync",
    "spawnSync",
    "Command",
    "CommandContext",
    "cargo_bin",
    "ProcessBuilder",
    "ProcessStartInfo",
    "Open3",
];
/// What tests start a container of annotated parts with.
const CONTAINERS: [&str; 9] = [
    "SpringBootTest",
    "WebMvcTest",
    "WebFluxTest",
    "DataJpaTest",
    "ContextConfiguration",
    "SpringJUnitConfig",
    "QuarkusTest",
    "MicronautTest",
    "WebApplicationFactory",
];

pub(super) fn add_rules(outline: &Outline<'_>, rules: &mut RuleSet) {
    for (reference, outcome) in outline.references() {
        let user = outline.node(reference.owner);
        if is_idle_annotation(user, reference, outcome) {
            continue;
        }
        if reference.kind == EdgeKind::Overrides {
            continue;
        }
        if only_installs(user, reference, outcome) {
            continue;
        }
        add_use(outline, reference, outcome, rules.used(user.owner), rules);
        if runs_on_load(outline, user, reference) {
            add_use(outline, reference, outcome, rules.used(0), rules);
        }
        add_landmarks(&reference.name, outline.path, rules.used(user.owner), rules);
    }
    let edges = outline.linked.links.edges.iter();
    for edge in edges.filter(|edge| edge.kind == EdgeKind::Overrides) {
        add_dispatch(outline, edge, rules);
    }
    add_hints(outline, rules);
}

/// Whether `reference` names a class in a way that can't bring a value of it about.
fn is_idle_annotation(user: &Node<'_>, reference: &Reference, outcome: &Outcome) -> bool {
    // A framework may build a function's arguments, or an object's fields, from their annotations.
    let may_be_read = if user.has_body() {
        !user.is_member && !user.annotations.is_empty() || user.name == "constructor"
    } else {
        user.is_member || user.kind.is_type()
    };
    let names_classes = outcome
        .targets
        .iter()
        .all(|target| target.item.kind.is_type());
    reference.usage == Usage::Annotation && names_classes && !may_be_read
}

/// Whether `reference` only makes a function a member, which then has the rules of one.
fn only_installs(user: &Node<'_>, reference: &Reference, outcome: &Outcome) -> bool {
    let is_installed =
        |item: &Item| item.kind.is_function() && user.installed.contains(&item.name());
    reference.kind == EdgeKind::References
        && !outcome.targets.is_empty()
        && outcome
            .targets
            .iter()
            .all(|target| is_installed(&target.item))
}

/// Whether `reference` is a call in an initialiser that runs as the file is loaded.
fn runs_on_load(outline: &Outline<'_>, user: &Node<'_>, reference: &Reference) -> bool {
    use SymbolKind::{Constant, Variable};
    let is_initialiser = matches!(user.kind, Constant | Variable)
        || outline.dialect.is_script && user.kind == SymbolKind::Class;
    reference.kind == EdgeKind::Calls
        && is_initialiser
        && outline.dialect.initialises_eagerly
        && outline.is_defined_on_load(user)
}

fn add_use(
    outline: &Outline<'_>,
    reference: &Reference,
    outcome: &Outcome,
    mut when: Fact,
    rules: &mut RuleSet,
) {
    let is_import = reference.kind == EdgeKind::Imports;
    if matches!(reference.kind, EdgeKind::Extends | EdgeKind::Implements) {
        when = Fact::used(&outcome.from);
    }
    for target in outcome
        .targets
        .iter()
        .filter(|target| target.item.is_ours())
    {
        let used = use_of(&target.item);
        let reason = if is_import {
            Reason::Loading
        } else {
            Reason::Certain
        };
        rules.add(when, used, reason);
        if target.kind == EdgeKind::Calls && target.item.kind.is_type() {
            rules.add(when, fact::made(used), Reason::Certain);
        }
    }
    let name = &reference.name;
    let dialect = outline.dialect;
    let mut add = |then| rules.add(when, then, Reason::Namesake);
    match &outcome.origin {
        None | Some(Origin::OutboundUrl(_)) => {}
        Some(Origin::Name) => {
            add(fact::global_named(name));
            if dialect.has_implicit_receiver {
                add(fact::member_named(name));
            }
        }
        Some(Origin::Module(package)) if dialect.name == "go" => {
            add(fact::package_member(package, name))
        }
        Some(Origin::Member | Origin::Outside)
            if reference.has_no_arguments && dialect.name == "go" =>
        {
            add(fact::getter_named(name));
        }
        Some(Origin::Outside) => add(fact::method_named(name)),
        Some(Origin::Module(module)) => {
            add(fact::module_named(module));
            add(fact::global_named(name));
        }
        Some(origin) => {
            add(fact::member_named(name));
            let may_be_extension = matches!(dialect.name, "kotlin" | "csharp" | "scala");
            let may_be_in_module =
                matches!(outline.facts.expr(reference.target), Some(Expr::Path(..)));
            if may_be_extension || may_be_in_module || *origin == Origin::Limit {
                add(fact::global_named(name));
            }
        }
    }
}

/// Adds what the use of a well-known `name` sets in motion.
fn add_landmarks(name: &str, path: &str, when: Fact, rules: &mut RuleSet) {
    if LOADERS.contains(&name) {
        rules.add(when, fact::loads_by_name(), Reason::Spelled);
        rules.add(when, fact::loads_near(path), Reason::Spelled);
    }
    if REFLECTORS.contains(&name) {
        rules.add(when, fact::reflects(), Reason::Spelled);
    }
    if SPAWNERS.contains(&name) && is_test_path(path) {
        rules.add(when, fact::spawns(), Reason::Spawned);
    }
    if CONTAINERS.contains(&name) {
        rules.add(when, fact::container_starts(), Reason::Registered);
    }
}

/// A call of a method runs an override only if there are values of the override's type.
fn add_dispatch(outline: &Outline<'_>, edge: &Edge, rules: &mut RuleSet) {
    let overrider = Fact::used(&edge.from);
    let holder = match rules.owner_of(overrider) {
        Some(owner) => outline.node(owner).holder,
        None if outline.dialect.names_overrides => None,
        None => {
            let parts = edge.from.symbol.rsplit_once('.');
            parts.map(|(parent, _)| Fact::symbol_used(&edge.from.path, parent))
        }
    };
    rules.add_if(Fact::used(&edge.to), holder, overrider, Reason::Certain);
}

fn add_hints(outline: &Outline<'_>, rules: &mut RuleSet) {
    // In these languages it takes one of a few functions to find code by a string.
    let is_static = matches!(outline.dialect.name, "go" | "rust" | "c" | "cpp");
    let can_reflect = is_static.then(fact::reflects);
    for ((owner, hint), items) in outline.facts.hints.iter().zip(&outline.linked.hinted) {
        let when = rules.used(*owner);
        match hint {
            Hint::Spells(name) if outline.node(*owner).installed.contains(&&**name) => {}
            Hint::Spells(name) => {
                rules.add_if(when, can_reflect, fact::member_named(name), Reason::Spelled);
                if name.starts_with("CARGO_BIN_EXE_") {
                    rules.add(when, fact::spawns(), Reason::Spawned);
                }
            }
            Hint::SpellsPrefix(start) => {
                rules.add_if(when, can_reflect, fact::prefix(start), Reason::Spelled)
            }
            Hint::AnyMember(_) => {
                for item in items {
                    rules.add(when, fact::exposed(use_of(item)), Reason::Spelled);
                }
            }
            Hint::Loads(_) => {
                for module in items.iter().filter(|item| item.is_module()) {
                    rules.add(when, use_of(module), Reason::Spelled);
                }
            }
            Hint::Annotation(name) => add_landmarks(name, outline.path, when, rules),
            Hint::Holder(_) | Hint::Installs(_) => {}
        }
    }
}
