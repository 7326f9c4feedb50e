//! Mentions of code, gathered by the part of a plan that they are in.

use std::collections::BTreeMap;

use graph::{Mention, Place};

use super::PlanReader;
use crate::failure::Result;
use crate::page::List;
use crate::results::plans::Mentioner;

/// The mentions in one part of a plan.
struct Group<'a> {
    place: Place<'a>,
    first: Mention,
    count: usize,
}

/// The name in `mention`, without the arguments, type parameters or `!` after it.
pub(crate) fn written_name(mention: &Mention) -> &str {
    let mut pieces = mention.text.split(['(', '<', '!']);
    pieces.next().unwrap_or_default()
}

impl PlanReader<'_> {
    /// One result for each part of a plan that has some of `mentions`, open parts first.
    pub fn mentioners(&self, mentions: Vec<Mention>) -> Result<List<Mentioner>> {
        let mut groups = BTreeMap::new();
        for mention in mentions {
            let Some(place) = self.index.at(&mention.path, mention.line) else {
                continue;
            };
            let order = (!place.is_open(), place.id());
            let group = groups.entry(order).or_insert(Group {
                place,
                first: mention,
                count: 0,
            });
            group.count += 1;
        }
        let list = self.page.cut(groups.into_values().collect());
        list.convert(|shown| {
            shown
                .into_iter()
                .map(|group| self.mentioner(group))
                .collect()
        })
    }

    fn mentioner(&self, group: Group<'_>) -> Result<Mentioner> {
        let first = group.first;
        let mut part = self.part_at(group.place, &first.path, first.line)?;
        if let Some(target) = &first.target {
            let change = self.healed.change_of(&target.path);
            part.mark.also_resting_on(change);
        }
        Ok(Mentioner {
            part,
            text: first.text,
            mention_count: group.count,
            candidates: first.candidates,
        })
    }
}
