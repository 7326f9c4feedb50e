//! `impact`: adds the pages to reread to the code that a change touches.

use std::collections::{BTreeMap, BTreeSet};

use graph::naming::segments;
use graph::{EdgeClass, Mention, Name, NodeId};

use super::PlanReader;
use crate::code::{Reader, Topics};
use crate::failure::Result;
use crate::{Data, ImpactOptions};

impl PlanReader<'_> {
    pub fn impact(&self, options: &ImpactOptions) -> Result<Data> {
        let code = Reader::new(self.workspace, self.code, self.page)?;
        let (mut impact, topics) = code.impact(options)?;
        self.warnings.borrow_mut().extend(code.into_warnings());

        let paths = topics
            .symbols
            .iter()
            .map(|node| &node.path)
            .chain(&topics.files);
        let paths = Vec::from_iter(BTreeSet::from_iter(paths.cloned()));
        let mentions = self.mentions_about(&topics, &paths)?;
        let mut pointers = BTreeMap::new();
        for edge in self.graph.document_edges(Some(&paths))? {
            let is_topic = |symbol: &Name| {
                topics
                    .symbols
                    .contains(&NodeId::new(edge.target.clone(), symbol.clone()))
            };
            if edge.symbols.iter().any(is_topic)
                || (edge.symbols.is_empty() && topics.files.contains(&edge.target))
            {
                pointers.entry(edge.referrer).or_insert((
                    edge.line,
                    edge.target.to_string(),
                    edge.class,
                ));
            }
        }
        // A mention of a symbol says more than a pointer at its file, so the first of those wins.
        for mention in mentions
            .iter()
            .rev()
            .filter(|mention| !mention.target.as_ref().is_some_and(NodeId::is_file))
        {
            let target = mention
                .target
                .as_ref()
                .map_or_else(|| mention.text.clone(), |node| node.path.to_string());
            pointers.insert(
                mention.path.clone(),
                (mention.line, target, EdgeClass::Symbol),
            );
        }
        let is_relevant = self.relevance()?;
        pointers.retain(|page, (line, target, _)| {
            self.index.at(page, *line).is_none() && is_relevant(page, *line, target)
        });
        let docs = self.page.cut(Vec::from_iter(pointers));
        for (page, (line, target, class)) in docs.results {
            impact
                .docs
                .push(self.touch(&page, line, &target, class.name())?);
        }
        let plans = self.mentioners(mentions)?;
        (impact.doc_count, impact.plans, impact.plan_count) =
            (docs.total, plans.results, plans.total);
        Ok(Data::Impact(Box::new(impact)))
    }

    fn mentions_about(&self, topics: &Topics, paths: &[Name]) -> Result<Vec<Mention>> {
        let mut mentions = self.graph.mentions_of(paths)?;
        let is_topic = |node: &NodeId| {
            topics.symbols.contains(node) || (node.is_file() && topics.files.contains(&node.path))
        };
        mentions.retain(|mention| mention.target.as_ref().is_some_and(is_topic));
        if !topics.deleted_names.is_empty() {
            let all = self
                .graph
                .mentions_in(&Vec::from_iter(self.indexed_at.keys().cloned()))?;
            mentions.extend(all.into_iter().filter(|mention| {
                let written = mention
                    .text
                    .split(['(', '<', '!'])
                    .next()
                    .unwrap_or_default();
                mention.target.is_none()
                    && segments(written)
                        .last()
                        .is_some_and(|name| topics.deleted_names.contains(*name))
            }));
        }
        mentions.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
        Ok(mentions)
    }
}
