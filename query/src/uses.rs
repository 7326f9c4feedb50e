//! The uses of a named symbol, in one repository or in several that are joined.

use graph::{EdgeKind, NodeId, Symbol};

use crate::code::{Direction, PathGlobs, Reached, Reader, Searched, Targets, Walk};
use crate::failure::Result;
use crate::joined::{Elsewhere, Joined, Member};
use crate::results::relations::Uses;

/// What leads to `symbol` along at most `depth` edges of `kinds`, in the files that `paths` admit.
pub(crate) struct UsesOf<'a> {
    pub symbol: &'a str,
    pub kinds: &'a [EdgeKind],
    pub depth: usize,
    pub paths: &'a [String],
}

impl UsesOf<'_> {
    pub fn in_one(&self, code: &Reader<'_>) -> Result<Uses> {
        let targets = code.targets(self.symbol)?;
        let reached = self.reach(code, targets.ids())?;
        self.describe(
            code,
            &targets,
            &targets.symbols,
            reached,
            Elsewhere::default(),
        )
    }

    pub fn in_each(&self, joined: &Joined<'_>) -> Result<Vec<(String, Uses)>> {
        let targets = joined.each(|code| code.targets(self.symbol))?;
        let (start, named) = joined.all_targets(&targets);
        let shares = joined.share_out(self.reach(joined, start)?);
        let mut each = Vec::new();
        for (position, (share, own)) in shares.into_iter().zip(&targets).enumerate() {
            let Member { name, code, .. } = &joined.members[position];
            let elsewhere = joined.elsewhere(position, &named, &[])?;
            let uses = self.describe(code, own, &named, share, elsewhere)?;
            each.push((name.to_string(), uses));
        }
        Ok(each)
    }

    fn reach(&self, searched: &dyn Searched, start: Vec<NodeId>) -> Result<Vec<Reached>> {
        let walk = Walk::new(Direction::Inward(self.kinds), self.depth, false);
        Ok(searched.walk(&walk, start)?)
    }

    /// The answer of one repository, given its own `targets` and the symbols `named` in any.
    fn describe(
        &self,
        code: &Reader<'_>,
        targets: &Targets,
        named: &[Symbol],
        reached: Vec<Reached>,
        elsewhere: Elsewhere<'_>,
    ) -> Result<Uses> {
        let mut suggestions = None;
        if reached.is_empty() {
            suggestions = code.suggestions_unless(&targets.ids(), self.symbol)?;
        }
        let mut unresolved = code.unresolved_uses(&targets.symbols, targets.name.as_ref())?;
        let names = elsewhere.add_to(targets.names(), &mut unresolved);
        if !self.kinds.contains(&EdgeKind::Calls) {
            // Only the mention of a type can hide a type below it.
            let has_types = named.iter().any(|symbol| symbol.kind.is_type());
            unresolved.retain(|used| has_types && !used.is_call);
        }
        let globs = PathGlobs::new(self.paths)?;
        let unseen = code.unseen(&names, unresolved, |path| globs.admit(path))?;
        let mut uses = code.uses(targets.ids(), reached, self.paths, unseen)?;
        uses.matches.suggestions = suggestions;
        Ok(uses)
    }
}
