//! The rules by which a file's definitions can come to be used without an edge.

use graph::SymbolKind;
use graph::naming::is_test_path;
use graph::reach::{Fact, Reason};

use super::dialect::is_constructor_name;
use super::outline::{Node, Outline};
use super::rule_set::{RuleSet, fact};
use super::test_cases::Cases;
use crate::paths;

/// Decorators and attributes that hand nothing to a framework.
const INERT_ANNOTATIONS: &[&str] = &[
    "property",
    "setter",
    "getter",
    "deleter",
    "cached_property",
    "staticmethod",
    "classmethod",
    "abstractmethod",
    "overload",
    "override",
    "final",
    "wraps",
    "cache",
    "lru_cache",
    "contextmanager",
    "asynccontextmanager",
    "dataclass",
    "total_ordering",
    "runtime_checkable",
    "fixture",
    "deprecated",
    "Override",
    "Deprecated",
    "SuppressWarnings",
    "Suppress",
    "SafeVarargs",
    "FunctionalInterface",
    "Nullable",
    "NonNull",
    "NotNull",
    "VisibleForTesting",
    "CanIgnoreReturnValue",
    "JvmStatic",
    "JvmOverloads",
    "JvmName",
    "JvmField",
    "Throws",
    "Obsolete",
    "MethodImpl",
    "Serializable",
    "MainActor",
    "immutable",
    "protected",
    "internal",
    "mustCallSuper",
    "visibleForTesting",
    "derive",
    "inline",
    "cfg",
    "cfg_attr",
    "allow",
    "expect",
    "must_use",
    "doc",
    "cold",
    "track_caller",
    "non_exhaustive",
    "repr",
];

pub(super) fn add_rules(outline: &Outline<'_>, cases: &Cases, rules: &mut RuleSet) {
    add_file_rules(outline, rules);
    for node in outline.symbols() {
        let used = rules.used(node.owner);
        if let Some(holder) = node.holder {
            rules.add(used, holder, Reason::Enclosed);
        }
        if outline.dialect.is_script && node.parent == 0 {
            rules.add(used, rules.used(0), Reason::Loading);
        }
        if node.kind.is_type() {
            add_type_rules(outline, node, rules);
        }
        // Only a runner starts a test.
        if cases.is_test_function(node.owner) {
            continue;
        }
        if node.is_member {
            add_member_rules(outline, node, rules);
        } else if outline.is_defined_on_load(node) {
            add_global_rules(outline, node, rules);
        }
        let parent = outline.node(node.parent);
        if parent.has_body() {
            rules.add(rules.used(parent.owner), used, Reason::Enclosed);
        }
        if node.has_body() {
            for start in starts_of(node.name) {
                rules.add(
                    fact::prefix(start),
                    fact::member_named(node.name),
                    Reason::Spelled,
                );
            }
        }
    }
}

fn add_file_rules(outline: &Outline<'_>, rules: &mut RuleSet) {
    let loaded = rules.used(0);
    let folder = paths::folder_of(outline.path);
    let stem = paths::without_extension(paths::file_name(outline.path));
    if outline.dialect.name == "python" {
        for package in paths::folders_above(outline.path) {
            let init = Fact::symbol_used(&paths::child(package, "__init__.py"), "");
            rules.add(loaded, init, Reason::Loading);
        }
    }
    if outline.dialect.is_script {
        let is_index = matches!(stem, "__init__" | "index");
        let module = if is_index {
            paths::file_name(folder)
        } else {
            stem
        };
        rules.add(fact::module_named(module), loaded, Reason::Namesake);
        let is_program = matches!(stem, "__main__" | "main" | "cli" | "manage")
            || matches!(paths::file_name(folder), "bin" | "exe")
            || paths::extension(outline.path).is_empty();
        if is_program {
            rules.add(fact::spawns(), loaded, Reason::Spawned);
        }
    }
}

fn add_type_rules(outline: &Outline<'_>, class: &Node<'_>, rules: &mut RuleSet) {
    let used = rules.used(class.owner);
    rules.add(used, fact::made(used), Reason::Implicit);
    rules.add(
        fact::exposed(used),
        fact::any_member(used),
        Reason::Implicit,
    );
    if class.extends_outside {
        rules.add(used, fact::exposed(used), Reason::Implicit);
    }
    for &base in &class.bases {
        rules.add(fact::made(used), fact::made(base), Reason::Certain);
        rules.add(
            fact::any_member(used),
            fact::any_member(base),
            Reason::Implicit,
        );
        rules.add_if(
            fact::exposed(base),
            Some(used),
            fact::exposed(used),
            Reason::Implicit,
        );
        if is_test_path(outline.path) {
            continue;
        }
        // Such a type is made by reflection, if at all, and then stands in for its base.
        let reason = if is_registered(class) && !outline.dialect.is_script {
            Reason::Registered
        } else {
            Reason::Unreferenced
        };
        rules.add(base, used, reason);
    }
}

fn add_member_rules(outline: &Outline<'_>, member: &Node<'_>, rules: &mut RuleSet) {
    use SymbolKind::{Constant, Field, Variant};
    let dialect = outline.dialect;
    let used = rules.used(member.owner);
    let is_loaded = dialect.is_script.then(|| rules.used(0));
    let in_use = member.holder.or(is_loaded);
    let is_constructor = is_constructor_name(dialect.name, member.name);
    if !is_constructor {
        let named = fact::method_named(member.name);
        rules.add(fact::member_named(member.name), named, Reason::Namesake);
        rules.add_if(named, in_use, used, Reason::Namesake);
        if dialect.name == "go" && member.arity.is_none_or(|(least, _)| least == 0) {
            rules.add_if(
                fact::getter_named(member.name),
                in_use,
                used,
                Reason::Namesake,
            );
        }
    }

    let parent = outline.node(member.parent);
    let container = member.holder.unwrap_or(rules.used(parent.owner));
    if matches!(member.kind, Constant | Field | Variant) || member.kind.is_type() {
        return rules.add(container, used, Reason::Enclosed);
    }
    let is_named_like_type =
        !dialect.is_script && [parent.name, "constructor"].contains(&member.name);
    if is_named_like_type || is_constructor {
        // A call names one of several overloads itself.
        let reason = if is_named_like_type {
            Reason::Implicit
        } else {
            Reason::Certain
        };
        return rules.add(fact::made(container), used, reason);
    }
    // Nothing runs the method of a Go interface. Those that implement it have rules of their own.
    if dialect.name == "go" && parent.kind == SymbolKind::Interface {
        return;
    }
    if member.extends_outside || dialect.calls_implicitly(member.name, member.arity) {
        return rules.add(container, used, Reason::Implicit);
    }
    if is_registered(member) && !dialect.is_script {
        return rules.add(container, used, Reason::Registered);
    }
    rules.add(fact::any_member(container), used, Reason::Implicit);
    if can_be_reflected(outline, member) {
        rules.add(container, used, Reason::Unreferenced);
    }
}

fn add_global_rules(outline: &Outline<'_>, symbol: &Node<'_>, rules: &mut RuleSet) {
    let dialect = outline.dialect;
    let used = rules.used(symbol.owner);
    let loaded = rules.used(0);
    let is_in_sight = (!dialect.has_global_names()).then_some(loaded);
    rules.add_if(
        fact::global_named(symbol.name),
        is_in_sight,
        used,
        Reason::Namesake,
    );
    let as_member = fact::member_named(symbol.name);
    if dialect.is_script {
        rules.add_if(as_member, Some(loaded), used, Reason::Namesake);
        rules.add(fact::exposed(loaded), used, Reason::Spelled);
    }
    if symbol.kind.is_type() {
        rules.add_if(
            as_member,
            Some(fact::loads_by_name()),
            used,
            Reason::Namesake,
        );
    } else if symbol.kind.is_function() && dialect.is_script {
        // Functions have commoner names than types, so only a loader near by counts for them.
        rules.add_if(
            as_member,
            Some(fact::loads_near(outline.path)),
            used,
            Reason::Namesake,
        );
    }
    if is_registered(symbol) {
        let scope = if symbol.kind.is_type() && !dialect.is_script {
            fact::container_starts()
        } else {
            loaded
        };
        rules.add(scope, used, Reason::Registered);
    }
    if symbol.kind.is_function() && symbol.name == "main" {
        rules.add(fact::spawns(), used, Reason::Spawned);
    }
    if dialect.name == "go" {
        let package = paths::file_name(paths::folder_of(outline.path));
        rules.add(
            fact::package_member(package, symbol.name),
            used,
            Reason::Namesake,
        );
        if symbol.name == "init" {
            rules.add(loaded, used, Reason::Loading);
        }
    }
}

pub(super) fn is_registered(node: &Node<'_>) -> bool {
    let mut annotations = node.annotations.iter();
    annotations.any(|name| !INERT_ANNOTATIONS.contains(name))
}

/// Whether templates, serialisers or outside interfaces commonly find such a member by its name.
fn can_be_reflected(outline: &Outline<'_>, member: &Node<'_>) -> bool {
    match outline.dialect.name {
        "go" => member.name.starts_with(char::is_uppercase),
        "java" | "kotlin" | "csharp" => {
            let is_accessor = |start: &&str| member.name.starts_with(start);
            member.kind == SymbolKind::Property || ["get", "set", "is"].iter().any(is_accessor)
        }
        _ => outline.dialect.is_script,
    }
}

/// The starts of `name` that a program would add a word to, such as `visit_` or `on`.
fn starts_of(name: &str) -> impl Iterator<Item = &str> {
    let word = name.trim_start_matches('_');
    let lead = name.len() - word.len();
    let after_underscores = word.match_indices('_').map(move |(at, _)| lead + at + 1);
    let first_capital = word.find(char::is_uppercase).map(|at| lead + at);
    let ends = after_underscores.take(2).chain(first_capital);
    ends.filter(move |end| *end > lead + 1 && *end < name.len())
        .map(|end| &name[..end])
}
