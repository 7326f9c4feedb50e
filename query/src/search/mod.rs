//! `search`, `similar` and `ask`: symbols and passages, by their words and their meaning.

pub(crate) mod ask;
mod filter;
mod markers;
mod probe;
mod ranking;
pub(crate) mod results;
pub(crate) mod similar;
mod text;

use std::collections::{BTreeMap, HashMap};
use std::time::SystemTime;

use graph::sqlite::{LexicalIndex, VectorIndex};
use graph::{Name, StoreError, TextUnit};
use heal::{CodeView, Healed, Healer, PlanView, State, Workspace, embedding_model};
use staleness::Class;

use crate::code::argument;
use crate::failure::{Result, not_ready, view_of};
use crate::{Answer, Data, List, Mark, Page, SearchMode, SearchOptions};
use filter::Filter;
use ranking::{POOL, Ranked};
use results::{SearchHit, SearchResults};

pub(crate) fn run(
    workspace: &Workspace,
    healer: &Healer<'_>,
    options: &SearchOptions,
    page: Page,
) -> Result<Answer> {
    let search = Search::run(workspace, healer, options, page.ranked())?;
    Ok(search.answer(Data::Search(search.results.clone())))
}

/// A search that is done, and the graphs that it read.
struct Search {
    corpus: Corpus,
    results: SearchResults,
    sought: Vec<String>,
    /// How far the nearest vector stands out from the rest, from 0 to 1.
    contrast: f32,
    warnings: Vec<String>,
}

struct Corpus {
    code: Healed<CodeView>,
    plan: Healed<PlanView>,
    lexical: Healed<LexicalIndex>,
    /// Only if its vectors were used.
    embedding: Option<Healed<VectorIndex>>,
    pages: HashMap<Name, SystemTime>,
    aged_before: Option<SystemTime>,
}

impl Search {
    fn run(
        workspace: &Workspace,
        healer: &Healer<'_>,
        options: &SearchOptions,
        page: Page,
    ) -> Result<Self> {
        let (question, filter) = (
            argument("text", &options.text)?,
            Filter::new(&options.filter)?,
        );
        if options.mode != SearchMode::Lexical {
            probe::prepare(workspace);
        }
        let mut corpus = Corpus::heal(workspace, healer)?;
        let mut warnings = [
            &corpus.code.warnings[..],
            &corpus.plan.warnings,
            &corpus.lexical.warnings,
        ]
        .concat();
        let mut nearest = None;
        if options.mode != SearchMode::Lexical {
            let embedding = healer.embedding(&corpus.code, &corpus.plan);
            let usable = match &embedding.view {
                Some(index) => {
                    similar::embed(workspace, healer, question).map(|probe| (index, probe))
                }
                None => Err(not_ready(Class::Embedding, &embedding.freshness)),
            };
            match usable {
                Ok((index, probe)) => {
                    nearest = Some(filter.nearest(index, &probe, POOL)?);
                    warnings.extend(embedding.warnings.iter().cloned());
                    corpus.embedding = Some(embedding);
                }
                Err(why) if options.mode == SearchMode::Vector => return Err(why.into()),
                Err(why) => warnings.push(format!(
                    "this search is lexical only: {}; {}",
                    why.reason, why.hint
                )),
            }
        }
        let (index, sought) = (
            view_of(Class::Plan, &corpus.lexical)?,
            text::sought_words(question),
        );
        let (mode, ranked, total) = match &nearest {
            None => {
                let (ranked, total) = ranking::by_words(
                    index,
                    &sought,
                    &filter,
                    page.offset.saturating_add(page.limit()),
                )?;
                ("lexical", ranked, Some(total))
            }
            Some(nearest) if options.mode == SearchMode::Vector => (
                "vector",
                ranking::by_meaning(index, &nearest.neighbours)?,
                None,
            ),
            Some(nearest) => {
                let by_words = ranking::by_words(index, &sought, &filter, POOL)?.0;
                (
                    "hybrid",
                    ranking::fused(by_words, ranking::by_meaning(index, &nearest.neighbours)?),
                    None,
                )
            }
        };
        let total = total.unwrap_or(ranked.len());
        let model = nearest
            .as_ref()
            .map(|_| embedding_model(workspace.settings()).name().to_owned());
        let mut hits = Vec::new();
        for (rank, mut one) in (1..).zip(ranked).skip(page.offset).take(page.limit()) {
            one.retrieval.model.clone_from(&model);
            hits.extend(corpus.hit(rank, one, &sought)?);
        }
        let list = List {
            results: hits,
            total,
            truncated: page.offset.saturating_add(page.limit()) < total,
        };
        let contrast = nearest.and_then(|found| {
            Some((found.neighbours.first()?.cosine - found.mean) / (1.0 - found.mean))
        });
        Ok(Self {
            corpus,
            results: SearchResults {
                list,
                mode,
                target: None,
                suggestions: None,
            },
            sought,
            contrast: contrast.unwrap_or_default(),
            warnings,
        })
    }

    fn answer(&self, data: Data) -> Answer {
        let Corpus {
            code,
            plan,
            lexical,
            embedding,
            ..
        } = &self.corpus;
        // The index is no class of its own. If it is behind, so is what the answer says of these two.
        let inline = [
            (Class::Code, &code.freshness),
            (Class::Plan, &plan.freshness),
        ];
        let mut freshness = BTreeMap::from(
            inline.map(|(class, own)| (class, own.seen_through(&lexical.freshness))),
        );
        freshness.extend(
            embedding
                .as_ref()
                .map(|healed| (Class::Embedding, healed.freshness.clone())),
        );
        Answer::new(data, freshness, self.warnings.clone())
    }
}

impl Corpus {
    fn heal(workspace: &Workspace, healer: &Healer<'_>) -> Result<Self> {
        let code = healer.code();
        view_of(Class::Code, &code)?;
        let plan = healer.plan(&code);
        let pages = view_of(Class::Plan, &plan)?.graph().documents()?;
        Ok(Self {
            lexical: healer.lexical(&code, &plan),
            pages: pages
                .into_iter()
                .map(|page| (page.path, page.indexed_at))
                .collect(),
            aged_before: workspace.settings().aged_before(SystemTime::now()),
            code,
            plan,
            embedding: None,
        })
    }

    /// The text of the page or source file at `path`, as it was indexed.
    fn source(&self, path: &str) -> Result<String> {
        Ok(match self.pages.contains_key(path) {
            true => view_of(Class::Plan, &self.plan)?.source(path)?,
            false => view_of(Class::Code, &self.code)?
                .nearest()
                .source(path)?
                .unwrap_or_default(),
        })
    }

    fn mark(&self, path: &Name) -> Result<Option<Mark>> {
        let change = self
            .embedding
            .as_ref()
            .and_then(|healed| healed.change_of(path));
        let flagged = |mut mark: Mark| {
            mark.also_resting_on(change);
            mark
        };
        if let Some(at) = self.pages.get(path) {
            return Ok(Some(
                flagged(Mark::new(path, *at, &self.plan)).aging(self.aged_before),
            ));
        }
        let file = view_of(Class::Code, &self.code)?
            .nearest()
            .files(std::slice::from_ref(path))?
            .pop();
        Ok(file.map(|file| flagged(Mark::new(path, file.indexed_at, &self.code))))
    }

    fn hit(
        &self,
        rank: usize,
        Ranked {
            unit,
            score,
            retrieval,
        }: Ranked,
        sought: &[String],
    ) -> Result<Option<SearchHit>> {
        let (id, name, mut context, end_line) =
            view_of(Class::Plan, &self.lexical)?.details(unit.row)?;
        let Some(mark) = self.mark(&unit.path)? else {
            // Only an index that could not be healed has files that are gone.
            return match self.lexical.freshness.state {
                State::Fresh => {
                    Err(StoreError::Damaged(format!("{} is indexed and unknown", unit.path)).into())
                }
                _ => Ok(None),
            };
        };
        let is_passage = unit.kind == TextUnit::PASSAGE;
        Ok(Some(SearchHit {
            id,
            repo: None,
            rank,
            score,
            kind: unit.kind.to_string(),
            name,
            qualified_name: context.pop_if(|_| !is_passage),
            heading_path: is_passage.then_some(context),
            line: unit.line,
            end_line,
            snippet: text::snippet(&self.source(&unit.path)?, unit.line, end_line, sought),
            retrieval,
            mark,
        }))
    }
}

/// The `page` of one ranking, from each repository's hits up to the end of that page.
pub(crate) fn merged(each: Vec<(String, SearchResults)>, page: Page) -> Option<SearchResults> {
    let mut all = each.first()?.1.clone();
    let has_one_scale = each.iter().all(|(_, found)| found.mode == all.mode);
    let (mut hits, mut total) = (Vec::new(), 0);
    for (repo, found) in each {
        total += found.list.total;
        hits.extend(found.list.results.into_iter().map(|hit| SearchHit {
            repo: Some(repo.clone()),
            ..hit
        }));
    }
    if has_one_scale {
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    } else {
        all.mode = "hybrid";
        hits.sort_by_key(|hit| hit.rank);
    }
    let results = page
        .cut(
            (1..)
                .zip(hits)
                .map(|(rank, hit)| SearchHit { rank, ..hit })
                .collect(),
        )
        .results;
    all.list = List {
        truncated: page.offset.saturating_add(page.limit()) < total,
        results,
        total,
    };
    Some(all)
}
