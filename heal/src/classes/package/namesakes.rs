//! Chooses among the symbols that have one name, by what else a section names.

use std::collections::BTreeSet;

use documents::WrittenName;
use graph::naming::{best_qualified, is_test, segments};
use graph::{Name, NodeId, Symbol, SymbolKind};

/// What one part of a section names beyond doubt.
#[derive(Default)]
pub(super) struct Clues {
    /// The last names of symbols, among which are those of types.
    names: BTreeSet<Name>,
    /// The files that are named themselves.
    files: BTreeSet<Name>,
    /// The files that hold a named symbol.
    homes: BTreeSet<Name>,
}

impl Clues {
    pub fn add(&mut self, target: &NodeId, text: &str) {
        if target.is_file() {
            self.files.insert(target.path.clone());
            return;
        }
        self.homes.insert(target.path.clone());
        self.add_name(text);
    }

    /// Notes a mention of a symbol. `Cart::total` names `Cart` too.
    pub fn add_name(&mut self, text: &str) {
        if let Some(written) = WrittenName::of_mention(text) {
            let parts = segments(&written.name);
            self.names.extend(parts.into_iter().map(Name::from));
        }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    fn support(&self, reason: Reason, symbol: &Symbol) -> bool {
        match reason {
            Reason::Type => owner_of(symbol).is_some_and(|owner| self.names.contains(owner)),
            Reason::File => self.files.contains(&symbol.id.path),
            Reason::Neighbour => self.homes.contains(&symbol.id.path),
        }
    }
}

/// Why one namesake is preferred.
#[derive(Clone, Copy)]
enum Reason {
    Type,
    File,
    Neighbour,
}

impl Reason {
    fn wording(self) -> &'static str {
        match self {
            Self::Type => "the section names its type",
            Self::File => "the section names its file",
            Self::Neighbour => "the section names other code in its file",
        }
    }
}

/// The symbols that a name means. There are several if one file defines it for several builds.
pub(super) struct Choice {
    pub symbols: Vec<Symbol>,
    /// This is `None` if the name has no other meaning.
    pub why: Option<&'static str>,
}

/// The one of `namesakes` that `written` means, if `scopes` tell. The nearest scope comes first.
pub(super) fn choose(
    written: &WrittenName,
    namesakes: &[Symbol],
    scopes: &[&Clues],
) -> Option<Choice> {
    let wanted = segments(&written.name);
    let mut namesakes = namesakes.to_vec();
    if let Some(path) = &written.path {
        let ending = format!("/{path}");
        namesakes.retain(|symbol| symbol.id.path == *path || symbol.id.path.ends_with(&ending));
    }
    let mut candidates = best_qualified(namesakes.clone(), &wanted);
    let mut why = None;
    if candidates.is_empty() {
        candidates = members_of_receiver(written, namesakes, scopes);
        why = Some(Reason::Type.wording());
    }
    let is_ambiguous = !is_one_definition(&candidates);
    if written.is_call {
        narrow(&mut candidates, |symbol| symbol.kind != SymbolKind::Field);
    }
    if is_ambiguous && is_one_definition(&candidates) {
        why = Some("the others can't be called");
    }
    // What is named outright counts for more than what merely shares a file, however near.
    for reasons in [&[Reason::Type, Reason::File][..], &[Reason::Neighbour]] {
        for clues in scopes {
            for reason in reasons {
                if !is_one_definition(&candidates)
                    && narrow(&mut candidates, |symbol| clues.support(*reason, symbol))
                {
                    why = Some(reason.wording());
                }
            }
        }
    }
    if why.is_some() {
        narrow(&mut candidates, |symbol| !is_test(&symbol.id));
    }
    if !is_one_definition(&candidates) {
        return None;
    }
    candidates.sort_by(|left, right| left.id.cmp(&right.id));
    Some(Choice {
        symbols: candidates,
        why,
    })
}

/// Keeps the candidates that pass `test` if any do, and returns whether that dropped some.
fn narrow(candidates: &mut Vec<Symbol>, test: impl Fn(&Symbol) -> bool) -> bool {
    let before = candidates.len();
    if candidates.iter().any(&test) {
        candidates.retain(test);
    }
    candidates.len() < before
}

fn is_one_definition(candidates: &[Symbol]) -> bool {
    let Some(first) = candidates.first() else {
        return false;
    };
    candidates
        .iter()
        .all(|other| other.id.path == first.id.path && other.qualified_name == first.qualified_name)
}

/// The name of the type that `symbol` is a member of.
fn owner_of(symbol: &Symbol) -> Option<&str> {
    if symbol.id.symbol.contains('.') {
        return segments(&symbol.qualified_name).into_iter().nth_back(1);
    }
    None
}

/// For `cart.total`, the members `total` of named types such as `ShoppingCart`.
fn members_of_receiver(
    written: &WrittenName,
    mut namesakes: Vec<Symbol>,
    scopes: &[&Clues],
) -> Vec<Symbol> {
    let Some(receiver) = written.name.rsplit('.').nth(1) else {
        return Vec::new();
    };
    let is_own = matches!(receiver, "self" | "this");
    let receiver = receiver.replace('_', "").to_lowercase();
    namesakes.retain(|symbol| {
        let is_alike =
            owner_of(symbol).is_some_and(|owner| owner.to_lowercase().ends_with(&receiver));
        let is_named = scopes
            .iter()
            .any(|clues| clues.support(Reason::Type, symbol));
        (is_own || is_alike) && is_named
    });
    namesakes
}
