//! The `embedding` class: a vector for each symbol and passage.

use std::collections::BTreeMap;
use std::path::Path;

use documents::embedded_text;
use extract::FileKind;
use graph::sqlite::{
    Cache, CacheKey, Embedded, Revision, Snapshot, SqliteCodeGraph, SqlitePlanGraph, Transaction,
    VectorIndex,
};
use graph::{CodeGraph, Name, NodeId, StoreError, TextUnit, Vector};
use models::{EmbeddingModel, Endpoint, Prefixes};
use settings::{DEFAULT_EMBEDDING_MODEL, ModelSettings, Settings};
use staleness::{Class, Digest, Work};

use super::borrowing;
use super::derived::{Backlog, Basis, DerivedStore, Heads, Stamps, content_stamps};
use crate::entry::{Check, Comparison, Found, Job, Refreshed, Target};
use crate::error::HealError;
use crate::fingerprints::{CODE_FINGERPRINT, PLAN_FINGERPRINT};
use crate::progress::{Phase, Progress};
use crate::workspace::Workspace;

const MEGABYTE: u64 = 1 << 20;

/// The server that `settings` name, if any.
pub fn endpoint_of(settings: &ModelSettings) -> Option<Endpoint> {
    Some(Endpoint {
        url: settings.endpoint.as_ref()?.reveal().to_owned(),
        api_key: settings.api_key.as_ref().map(|key| key.reveal().to_owned()),
        model: settings.model.as_deref().unwrap_or("default").to_owned(),
    })
}

/// The embedding model that `settings` choose.
pub fn embedding_model(settings: &Settings) -> EmbeddingModel {
    if let Some(endpoint) = endpoint_of(&settings.embedding) {
        return EmbeddingModel::Served(endpoint);
    }
    let name = settings.embedding.model.as_deref();
    EmbeddingModel::Local(name.unwrap_or(DEFAULT_EMBEDDING_MODEL).to_owned())
}

/// What goes before each text for that model: what `settings` say, or else what its files do.
pub fn embedding_prefixes(settings: &Settings) -> models::Result<Prefixes> {
    let mut prefixes = embedding_model(settings).prefixes()?;
    if let Some(query) = &settings.query_prefix {
        prefixes.query.clone_from(query);
    }
    if let Some(document) = &settings.document_prefix {
        prefixes.document.clone_from(document);
    }
    Ok(prefixes)
}

pub(super) struct EmbeddingTarget<'a> {
    store: DerivedStore<'a>,
    model: EmbeddingModel,
}

/// The symbols or passages of one file, and the keys of their vectors.
#[derive(Default)]
struct FileUnits {
    entries: Vec<Embedded>,
    keys: Vec<CacheKey>,
}

/// What the files of a backlog need.
#[derive(Default)]
struct Needs {
    /// In the backlog's order.
    files: Vec<FileUnits>,
    /// The texts that have no vector yet.
    texts: BTreeMap<CacheKey, String>,
}

fn inputs(code: &Snapshot, plan: &Snapshot) -> graph::Result<Stamps> {
    let is_source = |path: &str| extract::classify(path) == Some(FileKind::Source);
    let mut stamps = content_stamps(code, is_source)?;
    stamps.extend(content_stamps(plan, |path| {
        !path.ends_with(".json") && !documents::is_plan_data(path)
    })?);
    Ok(stamps)
}

fn units_of(
    code: &SqliteCodeGraph,
    plan: &SqlitePlanGraph,
    path: &Name,
) -> graph::Result<Vec<TextUnit>> {
    let Some(text) = code.source(path)? else {
        return Ok(documents::passage_units(path, &plan.source(path)?));
    };
    let symbols = code.symbols_in(std::slice::from_ref(path))?;
    Ok(documents::symbol_units(&text, &symbols))
}

impl<'a> EmbeddingTarget<'a> {
    pub fn new(workspace: &'a Workspace, heads_in_use: Heads) -> Self {
        Self {
            store: DerivedStore {
                workspace,
                class: Class::Embedding,
                // One crate finds the symbols, and the other makes their texts.
                fingerprint: [CODE_FINGERPRINT, PLAN_FINGERPRINT].concat(),
                heads_in_use,
            },
            model: embedding_model(workspace.settings()),
        }
    }

    fn document_prefix(&self) -> models::Result<String> {
        Ok(embedding_prefixes(self.store.workspace.settings())?.document)
    }

    /// What the store's vectors depend on besides their texts: the model's `identity`, and the prefix.
    fn selection(&self, identity: String) -> models::Result<String> {
        Ok(identity + &self.document_prefix()?)
    }

    fn download(&self, progress: &dyn Progress) -> Result<(), HealError> {
        let mut megabytes_shown = None;
        self.model.download(&mut |bytes_done, size| {
            let done = bytes_done / MEGABYTE;
            // The count falls when the next file begins.
            let is_new_file = megabytes_shown.is_none_or(|shown| done < shown);
            if is_new_file && size > MEGABYTE {
                progress.begin(Phase::Downloading, (size / MEGABYTE) as usize);
                megabytes_shown = Some(0);
            }
            if let Some(shown) = megabytes_shown
                && shown < done
            {
                progress.advance_by((done - shown) as usize);
                megabytes_shown = Some(done);
            }
        })?;
        Ok(())
    }

    fn survey(
        &self,
        job: &Job<'_, Basis>,
        identity: &str,
        cache: &Cache,
    ) -> Result<(Backlog, Needs), HealError> {
        let code = SqliteCodeGraph(self.store.source(Class::Code)?);
        let plan = SqlitePlanGraph(self.store.source(Class::Plan)?);
        let basis = Basis::of(&[(Class::Code, &code.0), (Class::Plan, &plan.0)]);
        let inputs = inputs(&code.0, &plan.0).map_err(HealError::of_dependency)?;
        let backlog = self.store.backlog(job, basis, inputs)?;
        let prefix = self.document_prefix()?;
        let mut needs = Needs::default();
        for (path, _) in &backlog.to_make {
            let mut file = FileUnits::default();
            for unit in units_of(&code, &plan, path).map_err(HealError::of_dependency)? {
                let text = format!("{prefix}{}", embedded_text(&unit));
                let key = Digest::of(format!("{identity}\0{text}").as_bytes()).0;
                if job.is_forced || cache.get::<Vector>(&key)?.is_none() {
                    needs.texts.insert(key, text);
                }
                file.keys.push(key);
                file.entries.push(Embedded {
                    id: NodeId::parse(path, &unit.id).symbol,
                    kind: unit.kind.into(),
                });
            }
            needs.files.push(file);
        }
        Ok((backlog, needs))
    }

    /// Copies into `cache` the vectors that other state folders have, and takes their texts off `needs`.
    fn borrow_vectors(&self, needs: &mut Needs, cache: &mut Cache) -> Result<(), HealError> {
        let lenders = borrowing::vectors(self.store.workspace);
        let mut borrowed = Vec::new();
        for key in needs.texts.keys() {
            // A vector that can't be read there is simply computed here.
            let lent = |lender: &Cache| lender.get::<Vector>(key).ok().flatten();
            if let Some(vector) = lenders.iter().find_map(lent) {
                borrowed.push((*key, vector));
            }
        }
        for (key, _) in &borrowed {
            needs.texts.remove(key);
        }
        Ok(cache.put(borrowed.into_iter())?)
    }

    fn embed(
        &self,
        texts: &BTreeMap<CacheKey, String>,
        cache: &mut Cache,
        progress: &dyn Progress,
    ) -> Result<(), HealError> {
        if texts.is_empty() {
            return Ok(());
        }
        let keys: Vec<CacheKey> = texts.keys().copied().collect();
        let texts: Vec<&str> = texts.values().map(String::as_str).collect();
        // Progress goes by length. The short texts come first, so a count would promise too early an end.
        progress.begin(Phase::Embedding, texts.iter().map(|text| text.len()).sum());
        self.model.load()?.embed_all(&texts, |positions, vectors| {
            let embedded = positions.iter().zip(vectors);
            cache.put(embedded.map(|(&at, values)| (keys[at], Vector::new(&values))))?;
            progress.advance_by(positions.iter().map(|&at| texts[at].len()).sum());
            Ok(())
        })
    }

    fn build(&self, job: &Job<'_, Basis>, cache_path: &Path) -> Result<Work, HealError> {
        let identity = self.model.identity()?;
        let mut cache = Cache::open(cache_path)?;
        let (backlog, mut needs) = self.survey(job, &identity, &cache)?;
        if !job.is_forced {
            self.borrow_vectors(&mut needs, &mut cache)?;
        }
        self.embed(&needs.texts, &mut cache, job.monitor.progress)?;
        let lost = || StoreError::Failed("a vector was lost as soon as it was stored".to_owned());
        let write = |transaction: &Transaction| {
            for ((path, stamp), file) in backlog.to_make.iter().zip(&needs.files) {
                let mut vectors = Vec::new();
                for key in &file.keys {
                    vectors.push(cache.get(key)?.ok_or_else(lost)?);
                }
                transaction.put_vectors(path, stamp, &file.entries, &vectors)?;
            }
            Ok(())
        };
        self.store
            .commit(&backlog, job.previous, &self.selection(identity)?, write)?;
        Ok(Work {
            extracted_files: backlog.to_make.len(),
            embedded_texts: Some(needs.texts.len()),
            ..Work::default()
        })
    }

    fn is_of_this_model(&self, stored: &Revision) -> bool {
        match self
            .model
            .identity()
            .and_then(|identity| self.selection(identity))
        {
            Ok(selection) => selection == stored.selection,
            Err(error) => {
                tracing::debug!(%error, "the model is not there, so its vectors are no use");
                false
            }
        }
    }
}

impl Target for EmbeddingTarget<'_> {
    type Stored = Box<Snapshot>;
    type Detail = Basis;
    type View = VectorIndex;

    fn class(&self) -> Class {
        Class::Embedding
    }

    fn open(&self, check: Check) -> Result<Found<Self::Stored>, HealError> {
        Ok(match self.store.open(check)? {
            // Another model's vectors can't be compared with this one's, so they are as good as none.
            Found::Stored(_, revision) if !self.is_of_this_model(&revision) => Found::Nothing,
            found => found,
        })
    }

    fn compare(&self, stored: &Self::Stored, _: Check) -> Result<Comparison<Basis>, HealError> {
        let code = self.store.source(Class::Code)?;
        let plan = self.store.source(Class::Plan)?;
        let sources = [(Class::Code, &*code), (Class::Plan, &*plan)];
        self.store
            .compare(stored, &sources, || inputs(&code, &plan))
    }

    fn discard(&self) -> Result<(), HealError> {
        self.store.discard()
    }

    fn refresh(&self, job: Job<'_, Basis>) -> Result<Refreshed, HealError> {
        if job.may_download {
            self.download(job.monitor.progress)?;
        }
        let cache_path = self.store.workspace.state.store("vectors");
        match self.build(&job, &cache_path) {
            Err(HealError::Store(StoreError::Damaged(cause))) if Cache::is_damaged(&cache_path) => {
                Transaction::discard_damaged(&cache_path)?;
                Ok(Refreshed {
                    work: self.build(&job, &cache_path)?,
                    warning: Some(format!(
                        "the kept vectors were damaged ({cause}), so texts are embedded anew"
                    )),
                })
            }
            result => result.map(Refreshed::from),
        }
    }

    fn store_new_keys(&self, stored: &Revision, basis: &Basis) -> Result<(), HealError> {
        self.store.store_new_heads(stored, basis)
    }

    fn view(&self, stored: Self::Stored, _: Option<Basis>) -> VectorIndex {
        VectorIndex(stored)
    }
}
