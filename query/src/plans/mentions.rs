//! `symbol-plans`.

use std::collections::BTreeMap;

use graph::naming::segments;
use graph::{Mention, Name, NodeId, Place};

use super::PlanReader;
use super::results::{Mentioner, SymbolPlans};
use crate::code::Reader;
use crate::failure::Result;
use crate::{Data, List, Matches};

impl PlanReader<'_> {
    pub fn symbol_plans(&self, text: &str) -> Result<Data> {
        let code = Reader::new(self.workspace, self.code, self.page)?;
        let targets = code.targets(text)?;
        let ids = targets.ids();
        // Plans also mention files that hold no code.
        let as_a_file = NodeId::file(self.path_from_root(text.trim()));
        let wanted = if ids.is_empty() {
            std::slice::from_ref(&as_a_file)
        } else {
            &ids
        };
        let mut mentions = self
            .graph
            .mentions_of(&Vec::from_iter(wanted.iter().map(|id| id.path.clone())))?;
        let is_wanted = |target: &NodeId| {
            wanted
                .iter()
                .any(|id| id == target || (id.is_file() && id.path == target.path))
        };
        mentions.retain(|mention| mention.target.as_ref().is_some_and(is_wanted));
        let list = self.mentioners(mentions)?;

        let mut documents: Vec<Name> = self
            .index
            .plans
            .iter()
            .flat_map(|plan| plan.documents.clone())
            .collect();
        documents.sort();
        let (written_ids, name) = (
            Vec::from_iter(ids.iter().map(NodeId::to_string)),
            segments(text),
        );
        let mut unresolved = self.graph.mentions_in(&documents)?;
        unresolved.retain(|mention| {
            let written = mention
                .text
                .split(['(', '<', '!'])
                .next()
                .unwrap_or_default();
            mention.target.is_none()
                && (mention.candidates.iter().any(|id| written_ids.contains(id))
                    || (!name.is_empty() && segments(written).ends_with(&name)))
        });
        let unresolved = self.mentioners(unresolved)?;

        let suggestions = (ids.is_empty() && list.total == 0)
            .then(|| code.suggest_symbols(text))
            .transpose()?;
        let (targets, target_count) = code.target_hits(ids)?;
        self.warnings.borrow_mut().extend(code.into_warnings());
        Ok(Data::SymbolPlans(SymbolPlans {
            matches: Matches { list, suggestions },
            targets,
            target_count,
            unresolved: unresolved.results,
            unresolved_count: unresolved.total,
        }))
    }

    /// One result for each part of a plan that has some of `mentions`.
    pub(super) fn mentioners(&self, mentions: Vec<Mention>) -> Result<List<Mentioner>> {
        let mut by_place = BTreeMap::<(bool, Name), (Place<'_>, Mention, usize)>::new();
        for mention in mentions {
            if let Some(place) = self.index.at(&mention.path, mention.line) {
                let order = (!place.is_open(), place.id().clone());
                by_place.entry(order).or_insert((place, mention, 0)).2 += 1;
            }
        }
        let describe = |(place, first, mention_count): (Place<'_>, Mention, usize)| {
            let mut part = self.part_at(place, &first.path, first.line)?;
            part.mark.also_resting_on(
                first
                    .target
                    .and_then(|target| self.healed.change_of(&target.path)),
            );
            Ok(Mentioner {
                part,
                text: first.text,
                mention_count,
                candidates: first.candidates,
            })
        };
        self.page
            .cut(by_place.into_values().collect())
            .convert(|page| page.into_iter().map(describe).collect())
    }
}
