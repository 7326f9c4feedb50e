//! Which of several functions of one name a call means, by C++'s conversions.

use graph::SymbolKind;

use super::builds::is_unlikely;
use super::visibility::inclusion;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::{CONSTRUCTOR, SELF, Space};
use crate::link::{Item, NULL, OverloadRules, Resolver, Value, Values};
use crate::paths;

// These score how well an argument suits a parameter, best first.
const EXACT: u32 = 40;
/// A template takes any type as it is, and still loses to a function that names the type.
const DEDUCED: u32 = 38;
/// A subclass gets this, less its distance.
const INHERITED: u32 = 34;
/// A whole number is given for another, or a fraction for another.
const RESIZED: u32 = 24;
const CONVERTED: u32 = 22;
/// A constructor makes what is wanted from the argument.
const CONSTRUCTED: u32 = 16;
const UNKNOWN: u32 = 12;
/// It takes a conversion that we can't see.
const UNLIKELY: u32 = 4;

/// The type that holds the arguments of `...`. Nothing else suits it.
pub(super) const VA_LIST: &str = "va_list";

/// The one spelling of the primitive type `written`, as `long` is of `signed long int`.
pub(super) fn primitive_name(written: &str) -> String {
    let mut words: Vec<_> = written.split_whitespace().collect();
    words.retain(|word| !matches!(*word, "int" | "signed"));
    words.sort_unstable();
    if words.is_empty() {
        return "int".to_owned();
    }
    words.join(" ")
}

/// Each function `name` that has defaults states here how many parameters it needs and has.
pub(super) fn defaults_key(name: &str) -> Key<'_> {
    Key::shared(Slot::Prototype, name, "defaults")
}

fn is_fraction(value: &Value) -> bool {
    ["float", "double", "double long"]
        .iter()
        .any(|name| value.item.is_standard(name))
}

/// Whether `value` is a number or a truth value, or points at one.
fn is_primitive(value: &Value) -> bool {
    let name = &*value.item.id;
    let is_whole = name.ends_with("_t")
        || name.ends_with("unsigned")
        || matches!(
            name,
            "bool" | "char" | "short" | "int" | "long" | "long long"
        );
    is_fraction(value) || is_whole && value.item.is_standard(name)
}

/// Whether two values of one generic type are known to have different type arguments.
fn arguments_differ(wanted: &Value, given: &Value) -> bool {
    let differ = |(wanted, given): (&Values, &Values)| match (&wanted[..], &given[..]) {
        ([wanted], [given]) => {
            let is_open = wanted.item.is_type_parameter() || given.item.is_type_parameter();
            wanted.item != given.item && !is_open
        }
        _ => false,
    };
    wanted.arguments().iter().zip(given.arguments()).any(differ)
}

/// How well `given` suits `wanted` with no constructor between them.
fn standard_fit(resolver: &mut Resolver<'_>, wanted: &Value, given: &Value) -> Option<u32> {
    // Either mark may be lost on the way, as through an alias, so they rule nothing out.
    let agreement = u32::from(wanted.is_pointer == given.is_pointer);
    if wanted.item.is_type_parameter() {
        return Some(DEDUCED + u32::from(wanted.is_pointer && given.is_pointer));
    }
    if given.item.is_standard(NULL) {
        return wanted.is_pointer.then_some(CONVERTED);
    }
    if wanted.item == given.item {
        let is_other_kind = is_primitive(wanted) && agreement == 0;
        if is_other_kind || arguments_differ(wanted, given) {
            return Some(UNLIKELY);
        }
        let keeps_const = u32::from(wanted.is_const == given.is_const);
        return Some(EXACT + 2 * agreement + keeps_const);
    }
    if given.is_pointer && (wanted.item.is_standard("void") || wanted.item.is_standard("bool")) {
        return Some(CONVERTED - u32::from(!wanted.is_pointer));
    }
    let is_number =
        !given.is_pointer && (is_primitive(given) || given.item.kind == SymbolKind::Enum);
    if is_number && is_primitive(wanted) && !wanted.is_pointer {
        let is_alike =
            is_fraction(wanted) == is_fraction(given) && !wanted.item.is_standard("bool");
        return Some(if is_alike { RESIZED } else { CONVERTED });
    }
    let ancestors = resolver.lineage(&given.item);
    let distance = ancestors.iter().position(|it| it.item == wanted.item)?;
    Some(INHERITED - distance.min(8) as u32 + agreement)
}

/// Whether a constructor of `wanted` may take `given`.
fn can_construct(resolver: &mut Resolver<'_>, wanted: &Value, given: &Value) -> bool {
    let is_text =
        given.item.is_standard("string") || given.item.is_standard("char") && given.is_pointer;
    if wanted.item.is_standard("string") || wanted.item.is_standard("string_view") {
        return is_text;
    }
    for constructor in resolver.members(vec![wanted.clone()], CONSTRUCTOR, Space::Method) {
        let parameters = resolver.parameters(&constructor.item);
        if let Some(first) = parameters.first().and_then(|first| first.first())
            && first.item != wanted.item
            && takes_so_few(resolver, &constructor.item, 1)
            && standard_fit(resolver, first, given).is_some_and(|fit| fit > UNLIKELY)
        {
            return true;
        }
    }
    false
}

/// How well `given` suits a parameter of the type `wanted`. `None` if it can't be passed.
fn fit(resolver: &mut Resolver<'_>, wanted: &[Value], given: &[Value]) -> Option<u32> {
    let is_va_list = |values: &[Value]| values.iter().any(|it| it.item.is_standard(VA_LIST));
    if is_va_list(wanted) && !is_va_list(given) {
        return Some(UNLIKELY - 1);
    }
    let Some(given) = given.first() else {
        return Some(UNKNOWN);
    };
    let Some(wanted) = wanted.first() else {
        return Some(if given.item.is_ours() && !given.is_function() {
            UNLIKELY
        } else {
            UNKNOWN
        });
    };
    if let Some(fit) = standard_fit(resolver, wanted, given) {
        return Some(fit);
    }
    if given.item.is_type_parameter() {
        return Some(UNKNOWN);
    }
    if !wanted.is_pointer && can_construct(resolver, wanted, given) {
        return Some(CONSTRUCTED);
    }
    if wanted.item.is_standard("string") && !given.item.is_ours() {
        return Some(UNLIKELY);
    }
    let is_known = |value: &Value| value.item.is_ours() || is_primitive(value);
    // A literal 0 is a null pointer too.
    let may_be_null = wanted.is_pointer && given.item.is_standard("int") && !given.is_pointer;
    if is_known(wanted) && is_known(given) && !given.is_function() && !may_be_null {
        return None;
    }
    Some(if is_known(wanted) || is_primitive(given) {
        UNLIKELY
    } else {
        UNKNOWN
    })
}

/// Whether `function` can do with `count` arguments, by the defaults that are written for its name.
fn takes_so_few(resolver: &mut Resolver<'_>, function: &Item, count: usize) -> bool {
    let Some((_, most)) = resolver.arity(function) else {
        return true;
    };
    if most == usize::MAX {
        return resolver.parameters(function).len() <= count + 1;
    }
    let allows = |statement: &Statement| match *statement {
        Statement::Range(needed, all) => usize::from(needed) <= count && usize::from(all) == most,
        _ => false,
    };
    most <= count
        || resolver
            .lookup(defaults_key(function.name()))
            .iter()
            .any(|(_, declaration)| allows(&declaration.0))
}

/// How well a function suits a call. The fields are compared in their order, and more is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    has_enough_arguments: bool,
    /// It is not so that the receiver is constant and the method is not.
    suits_receiver: bool,
    fit: u32,
    /// It takes no more arguments than are given.
    is_fixed: bool,
    /// The method is constant only if the receiver is.
    is_like_receiver: bool,
}

struct Candidate {
    function: Value,
    rank: Rank,
    /// The type of each parameter, and whether it points.
    parameters: Vec<Option<(Item, bool)>>,
}

fn candidate(resolver: &mut Resolver<'_>, function: &Value, given: &[Values]) -> Option<Candidate> {
    let item = &function.item;
    let bindings = resolver.bindings_of(function);
    let mut parameters = resolver.parameters(item);
    for parameter in &mut parameters {
        *parameter = resolver.substitute(std::mem::take(parameter), &bindings);
    }
    let mut total = 0;
    for (position, given) in given.iter().enumerate() {
        // The last parameter takes all the arguments that are left.
        let wanted = parameters.get(position).or(parameters.last());
        total += fit(resolver, wanted.map_or(&[], Vec::as_slice), given)?;
    }
    let mut receivers = bindings.iter().filter(|(name, _)| name == SELF);
    let is_on_const = receivers.any(|(_, values)| values.iter().any(|value| value.is_const));
    let is_const = item.kind == SymbolKind::Method
        && !resolver
            .lookup(Key::new(&item.path, &item.id, Slot::Const, ""))
            .is_empty();
    let rank = Rank {
        has_enough_arguments: takes_so_few(resolver, item, given.len()),
        suits_receiver: is_const || !is_on_const,
        fit: total,
        is_fixed: resolver
            .arity(item)
            .is_none_or(|(_, most)| most == given.len()),
        is_like_receiver: is_const == is_on_const,
    };
    let type_of = |parameter: &Values| parameter.first().map(|it| (it.item.clone(), it.is_pointer));
    Some(Candidate {
        function: function.clone(),
        rank,
        parameters: parameters.iter().map(type_of).collect(),
    })
}

/// Whether the two are one function, defined for different builds or programs.
fn are_twins(left: &Candidate, right: &Candidate) -> bool {
    let unnumbered = |candidate: &Candidate| {
        let id = &candidate.function.item.id;
        id.split('~').next().map(str::to_owned)
    };
    // A definition in C declares no types.
    let is_untyped = left.parameters.is_empty() || right.parameters.is_empty();
    (is_untyped || left.parameters == right.parameters) && unnumbered(left) == unnumbered(right)
}

/// C++'s way to choose among overloads.
pub(super) struct Conversions;

impl OverloadRules for Conversions {
    fn choose(&self, resolver: &mut Resolver<'_>, candidates: Values, given: &[Values]) -> Values {
        best_fitting(resolver, &candidates, given)
    }

    fn can_take(&self, resolver: &mut Resolver<'_>, function: Value, given: &[Values]) -> bool {
        let arity = resolver.arity(&function.item);
        arity.is_none_or(|(_, most)| given.len() <= most)
            && candidate(resolver, &function, given).is_some()
    }

    fn goes_by_count_first(&self) -> bool {
        true
    }
}

/// Those of `functions` that the arguments `given` suit best. None, if what is unknown would decide.
fn best_fitting(resolver: &mut Resolver<'_>, functions: &[Value], given: &[Values]) -> Values {
    let mut best: Vec<_> = functions
        .iter()
        .filter_map(|function| candidate(resolver, function, given))
        .collect();
    // A type may be ours in one build and the standard library's in another.
    if functions.iter().any(|function| function.item.is_ours()) {
        best.retain(|candidate| candidate.function.item.is_ours());
    }
    let top = best.iter().map(|candidate| candidate.rank).max();
    best.retain(|candidate| Some(candidate.rank) == top);
    let are_all_twins = best.windows(2).all(|pair| are_twins(&pair[0], &pair[1]));
    let mut best: Values = best.into_iter().map(|it| it.function).collect();
    // Each build has its own best, whose parameters may be of its own types.
    if resolver.sees_all_builds || best.len() < 2 {
        return best;
    }
    if !are_all_twins {
        best.retain(|function| !is_unlikely(resolver, &function.item));
        return if best.len() == 1 { best } else { Vec::new() };
    }
    nearest(resolver, best)
}

/// Those of `twins` that the file being linked most likely gets.
fn nearest(resolver: &mut Resolver<'_>, twins: Values) -> Values {
    let mut ranks = Vec::new();
    for twin in &twins {
        let item = &twin.item;
        // A pure virtual method may have a body too, which is then what calls end at.
        let has_body = resolver
            .lookup(Key::new(&item.path, &item.id, Slot::Prototype, ""))
            .is_empty();
        let closeness = paths::closeness(resolver.path, &item.path);
        ranks.push((has_body, inclusion(resolver, &item.path), closeness));
    }
    let top = ranks.iter().max().copied();
    let ranked = twins.into_iter().zip(ranks);
    let best = ranked.filter(|(_, rank)| Some(*rank) == top);
    best.map(|(twin, _)| twin).collect()
}
