//! The `embedding` class: a vector for each symbol and passage.

use std::collections::BTreeMap;
use std::path::Path;

use extract::{FileKind, embedded_text};
use graph::sqlite::{
    Cache, CacheKey, Embedded, Revision, Snapshot, SqliteCodeGraph, SqlitePlanGraph, Transaction,
    VectorIndex,
};
use graph::{CodeGraph, StoreError, Vector};
use models::{EmbeddingModel, Endpoint};
use settings::{DEFAULT_EMBEDDING_MODEL, ModelSettings, Settings};
use staleness::{Class, Digest};

use crate::derived::{Backlog, Basis, DerivedStore, Stamps, content_stamps};
use crate::target::{Comparison, Found, Job, Pace, Refreshed, Target};
use crate::{Demand, HealError, Healer, Phase, Work};

const MEGABYTE: u64 = 1 << 20;

/// The server that `settings` name, if any.
pub fn endpoint_of(settings: &ModelSettings) -> Option<Endpoint> {
    Some(Endpoint {
        url: settings.endpoint.as_ref()?.reveal().to_owned(),
        api_key: settings.api_key.as_ref().map(|key| key.reveal().to_owned()),
        model: settings
            .model
            .clone()
            .unwrap_or_else(|| "default".to_owned()),
    })
}

/// The embedding model that `settings` choose.
pub fn embedding_model(Settings { embedding, .. }: &Settings) -> EmbeddingModel {
    match endpoint_of(embedding) {
        Some(endpoint) => EmbeddingModel::Served(endpoint),
        None => EmbeddingModel::Local(
            embedding
                .model
                .as_deref()
                .unwrap_or(DEFAULT_EMBEDDING_MODEL)
                .to_owned(),
        ),
    }
}

pub(crate) struct EmbeddingTarget<'a> {
    store: DerivedStore<'a>,
    model: EmbeddingModel,
}

/// What the files of a backlog need.
#[derive(Default)]
struct Needs {
    /// In the backlog's order.
    files: Vec<(Vec<Embedded>, Vec<CacheKey>)>,
    /// The texts that have no vector yet.
    texts: BTreeMap<CacheKey, String>,
}

fn inputs(code: &Snapshot, plan: &Snapshot) -> graph::Result<Stamps> {
    let mut stamps = content_stamps(code, |path| {
        extract::classify(path) == Some(FileKind::Source)
    })?;
    stamps.extend(content_stamps(plan, |path| !path.ends_with(".json"))?);
    Ok(stamps)
}

impl<'a> EmbeddingTarget<'a> {
    pub fn new(healer: &'a Healer<'a>, heads_in_use: Vec<String>) -> Self {
        Self {
            store: DerivedStore {
                healer,
                class: Class::Embedding,
                heads_in_use,
            },
            model: embedding_model(healer.workspace.settings()),
        }
    }

    /// Only a refresh that the user asked for may use the network for this.
    fn download(&self, pace: Pace<'_>) -> Result<(), HealError> {
        if !matches!(self.store.healer.demand, Demand::Refresh { .. }) {
            return Ok(());
        }
        let mut shown = None;
        Ok(self.model.download(&mut |done, size| {
            if size > MEGABYTE && shown.is_none_or(|shown| done / MEGABYTE < shown) {
                pace.progress
                    .begin(Phase::Downloading, (size / MEGABYTE) as usize);
                shown = Some(0);
            }
            while let Some(shown) = shown.as_mut().filter(|shown| **shown < done / MEGABYTE) {
                *shown += 1;
                pace.progress.advance();
            }
        })?)
    }

    fn survey(
        &self,
        previous: Option<&Revision>,
        identity: &str,
        cache: &Cache,
    ) -> Result<(Backlog, Needs), HealError> {
        let code = SqliteCodeGraph(self.store.source(Class::Code)?);
        let plan = SqlitePlanGraph(self.store.source(Class::Plan)?);
        let inputs = inputs(&code.0, &plan.0).map_err(HealError::of_dependency)?;
        let backlog = self
            .store
            .backlog(previous, Basis::of(&[&code.0, &plan.0]), inputs)?;
        let units_of = |path: &graph::Name| {
            Ok(match code.source(path)? {
                Some(text) => {
                    extract::symbol_units(&text, &code.symbols_in(std::slice::from_ref(path))?)
                }
                None => extract::passage_units(path, &plan.source(path)?),
            })
        };
        let mut needs = Needs::default();
        for (path, _) in &backlog.to_make {
            let (mut entries, mut keys) = (Vec::new(), Vec::new());
            for unit in units_of(path).map_err(HealError::of_dependency)? {
                let text = embedded_text(&unit);
                let key = Digest::of(format!("{identity}\0{text}").as_bytes()).0;
                if self.store.is_forced() || cache.get::<Vector>(&key)?.is_none() {
                    needs.texts.insert(key, text);
                }
                keys.push(key);
                entries.push(Embedded {
                    id: unit.id.get(path.len() + 1..).unwrap_or_default().into(),
                    kind: unit.kind.into(),
                });
            }
            needs.files.push((entries, keys));
        }
        Ok((backlog, needs))
    }

    fn embed(
        &self,
        texts: &BTreeMap<CacheKey, String>,
        cache: &mut Cache,
        pace: Pace<'_>,
    ) -> Result<(), HealError> {
        if texts.is_empty() {
            return Ok(());
        }
        let (keys, texts): (Vec<CacheKey>, Vec<&str>) =
            texts.iter().map(|(key, text)| (*key, &**text)).unzip();
        // By length, not by count: the short texts come first, and would promise too early an end.
        pace.progress
            .begin(Phase::Embedding, texts.iter().map(|text| text.len()).sum());
        self.model.load()?.embed_all(&texts, |positions, vectors| {
            cache.put(
                positions
                    .iter()
                    .zip(vectors)
                    .map(|(&at, values)| (keys[at], Vector::new(&values))),
            )?;
            pace.progress
                .advance_by(positions.iter().map(|&at| texts[at].len()).sum());
            Ok(())
        })
    }

    fn build(&self, job: &Job<'_, Basis>, cache_path: &Path) -> Result<Work, HealError> {
        let (identity, mut cache) = (self.model.identity()?, Cache::open(cache_path)?);
        let (backlog, mut needs) = self.survey(job.previous, &identity, &cache)?;
        if let Some(lender) = self
            .store
            .healer
            .workspace
            .vectors_of_main_checkout()
            .filter(|_| !self.store.is_forced())
        {
            let mut borrowed = Vec::new();
            needs.texts.retain(|key, _| {
                let vector = lender.get::<Vector>(key).ok().flatten();
                vector.map(|vector| borrowed.push((*key, vector))).is_none()
            });
            cache.put(borrowed.into_iter())?;
        }
        self.embed(&needs.texts, &mut cache, job.pace)?;
        self.store
            .commit(&backlog, job.previous, &identity, |transaction| {
                let lost =
                    || StoreError::Failed("a vector was lost as soon as it was stored".to_owned());
                for ((path, stamp), (entries, keys)) in backlog.to_make.iter().zip(&needs.files) {
                    let vectors = keys.iter().map(|key| cache.get(key)?.ok_or_else(lost));
                    transaction.put_vectors(
                        path,
                        stamp,
                        entries,
                        &vectors.collect::<graph::Result<Vec<_>>>()?,
                    )?;
                }
                Ok(())
            })?;
        Ok(Work {
            extracted_files: backlog.to_make.len(),
            embedded_texts: Some(needs.texts.len()),
            ..Work::default()
        })
    }
}

impl Target for EmbeddingTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = Basis;
    type View = VectorIndex;

    fn class(&self) -> Class {
        Class::Embedding
    }

    fn open(&self) -> Result<Found<Self::Stored>, HealError> {
        Ok(match self.store.open()? {
            // Another model's vectors can't be compared with this one's, so they are as good as none.
            Found::Stored(_, revision)
                if self.model.identity().ok().as_ref() != Some(&revision.selection) =>
            {
                Found::Nothing
            }
            found => found,
        })
    }

    fn compare(&self, stored: &Self::Stored) -> Result<Comparison<Basis>, HealError> {
        let (code, plan) = (
            self.store.source(Class::Code)?,
            self.store.source(Class::Plan)?,
        );
        self.store
            .compare(stored, &[&code, &plan], || inputs(&code, &plan))
    }

    fn discard(&self) -> Result<(), HealError> {
        self.store.discard()
    }

    fn refresh(&self, job: Job<'_, Basis>) -> Result<Refreshed, HealError> {
        self.download(job.pace)?;
        let cache_path = self.store.healer.workspace.state.file("vectors", "db");
        let mut warning = None;
        let work = match self.build(&job, &cache_path) {
            Err(HealError::Store(StoreError::Damaged(cause))) if Cache::is_damaged(&cache_path) => {
                warning = Some(format!(
                    "the kept vectors were damaged ({cause}), so texts are embedded anew"
                ));
                Transaction::discard_damaged(&cache_path)?;
                self.build(&job, &cache_path)?
            }
            outcome => outcome?,
        };
        Ok(Refreshed { work, warning })
    }

    fn tidy(&self, stored: &Revision, basis: &Basis) -> Result<(), HealError> {
        self.store.tidy(stored, basis)
    }

    fn view(&self, stored: Self::Stored, _: Option<Basis>) -> VectorIndex {
        VectorIndex(stored)
    }
}
