//! Adds routes and requests to a file that has been walked.

use std::ops::{Range, RangeInclusive};

use graph::{EdgeKind, Name};
use rustc_hash::FxHashMap;

use super::{Builder, DraftStatement, Owner, text};
use crate::caps::lossless::MOST_COMPARED_ARGUMENTS;
use crate::declaration::Key;
use crate::facts::{ExprId, Reference, Space, Usage};
use crate::routing::Routing;

/// What the walk has noted, by its place. A later pass finds there what a name means, without
/// knowing the language's scopes.
pub(crate) struct Walked {
    /// The targets of the references with a last name on a line.
    uses: FxHashMap<(u32, Name), Vec<ExprId>>,
    definitions: FxHashMap<(u32, Name), Owner>,
    /// The bytes of each symbol, sorted by their starts.
    spans: Vec<(Range<usize>, Owner)>,
}

impl Walked {
    /// What the walk took `name` on `line` for. `qualifier` tells two of one name apart.
    pub fn meaning(&self, out: &Builder, line: u32, name: &str, qualifier: &str) -> Option<ExprId> {
        let targets = self.uses.get(&(line, text::name(name)))?;
        let has_qualifier = |target: &&ExprId| {
            let base = out.written_name(out.base_of(**target));
            base.map_or("", |(name, _)| name) == qualifier
        };
        targets
            .iter()
            .find(has_qualifier)
            .or(targets.first())
            .copied()
    }

    /// The symbol whose name is `name`, and stands on `line`.
    pub fn definition(&self, line: u32, name: &str) -> Option<Owner> {
        self.definitions.get(&(line, text::name(name))).copied()
    }

    /// The innermost symbol that holds the byte at `offset`.
    pub fn owner_at(&self, out: &Builder, offset: usize) -> Owner {
        let started = self.spans.partition_point(|(span, _)| span.start <= offset);
        let last = self.spans[..started].last();
        let mut owner = last.map(|(_, owner)| *owner).unwrap_or_default();
        while let Some(index) = (owner.0 as usize).checked_sub(1) {
            let place = &out.symbols.places[index];
            if place
                .bytes
                .as_ref()
                .is_some_and(|span| span.contains(&offset))
            {
                break;
            }
            owner = place.parent;
        }
        owner
    }
}

impl Builder {
    pub fn walked(&self) -> Walked {
        let mut uses = FxHashMap::<_, Vec<_>>::default();
        for reference in &self.references {
            if let Some((name, _)) = self.written_name(reference.target)
                && matches!(reference.kind, EdgeKind::Calls | EdgeKind::References)
            {
                let targets = uses.entry((reference.line, name.clone())).or_default();
                // A minified line may have a name thousands of times.
                if targets.len() < MOST_COMPARED_ARGUMENTS {
                    targets.push(reference.target);
                }
            }
        }
        let mut definitions = FxHashMap::default();
        let mut spans = Vec::new();
        let symbols = self.symbols.all.iter().zip(&self.symbols.places);
        for (owner, (symbol, place)) in (1..).map(Owner).zip(symbols) {
            definitions.insert((symbol.line, symbol.name.clone()), owner);
            spans.extend(place.bytes.clone().map(|bytes| (bytes, owner)));
        }
        spans.sort_by_key(|(span, _)| span.start);
        Walked {
            uses,
            definitions,
            spans,
        }
    }

    pub fn declare_routing(&mut self, key: Key<'_>, routing: Routing<ExprId>) {
        let statement = DraftStatement::Routing(Box::new(routing));
        self.statements.push((key.hash(), statement));
    }

    /// Notes that `owner` calls `callee`, which is shown as `name`.
    pub fn call_from(&mut self, owner: Owner, usage: Usage, callee: ExprId, name: &str, line: u32) {
        self.references.push(Reference {
            owner: owner.0,
            usage,
            name: text::name(name),
            ..self.reference(EdgeKind::Calls, callee, Space::Value, line)
        });
    }

    /// Notes that `owner` calls or names `target`, which another reference has reported already.
    pub fn refer_again(
        &mut self,
        owner: Owner,
        kind: EdgeKind,
        target: ExprId,
        space: Space,
        line: u32,
    ) {
        if target != ExprId::UNKNOWN {
            self.references.push(Reference {
                owner: owner.0,
                usage: Usage::Unlisted,
                ..self.reference(kind, target, space, line)
            });
        }
    }

    /// For each of `transfers`, gives what its first symbol refers to on its lines to the second.
    pub fn transfer_references(&mut self, mut transfers: Vec<(RangeInclusive<u32>, Owner, Owner)>) {
        transfers.sort_by_key(|(lines, ..)| *lines.start());
        for reference in &mut self.references {
            let started = transfers.partition_point(|(lines, ..)| *lines.start() <= reference.line);
            if let Some((lines, from, to)) = transfers[..started].last()
                && lines.contains(&reference.line)
                && reference.owner == from.0
                && matches!(reference.kind, EdgeKind::Calls | EdgeKind::References)
            {
                reference.owner = to.0;
            }
        }
    }

    /// Puts the symbols back into source order, after some were added at the end. No [`Owner`]
    /// from before is valid afterwards.
    pub fn sort_symbols(&mut self) {
        let symbols = std::mem::take(&mut self.symbols.all);
        let places = std::mem::take(&mut self.symbols.places);
        let mut numbered: Vec<_> = (1_usize..).zip(symbols.into_iter().zip(places)).collect();
        numbered.sort_by_key(|(_, (symbol, _))| symbol.start_line);
        // The file keeps the number 0.
        let mut new_numbers = vec![0; numbered.len() + 1];
        for (new_number, (old_number, _)) in (1..).zip(&numbered) {
            new_numbers[*old_number] = new_number;
        }
        for (_, (symbol, mut place)) in numbered {
            place.parent = Owner(new_numbers[place.parent.0 as usize]);
            self.symbols.all.push(symbol);
            self.symbols.places.push(place);
        }
        for reference in &mut self.references {
            reference.owner = new_numbers[reference.owner as usize];
        }
        for (owner, _) in &mut self.hints {
            *owner = new_numbers[*owner as usize];
        }
    }
}
