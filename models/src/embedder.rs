//! Texts to vectors, by whichever model the user chose.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use crate::hub::{self, CachedModel};
use crate::local::LocalModel;
use crate::pipeline::{Pooling, Prefixes};
use crate::{Endpoint, ModelError, Result, folder};

/// A batch has enough rows for the matrix products to run at full speed, and few enough to stay in
/// the cache.
const LOCAL_BATCH_BYTES: usize = 2500;
const REMOTE_BATCH_BYTES: usize = 16_000;
const MOST_TEXTS_IN_A_BATCH: usize = 64;
const REMOTE_BATCH_TIMEOUT: Duration = Duration::from_secs(120);

/// A choice of model. It need not be at hand yet.
#[derive(Clone)]
pub enum EmbeddingModel {
    /// A name on the hub, or the absolute path of a folder.
    Local(String),
    /// One that a server runs.
    Served(Endpoint),
}

impl EmbeddingModel {
    /// Its name, for people.
    pub fn name(&self) -> &str {
        match self {
            Self::Local(name) => name,
            Self::Served(endpoint) => &endpoint.model,
        }
    }

    /// What its vectors are filed under. Fails if its files are not here.
    pub fn identity(&self) -> Result<String> {
        match self {
            Self::Local(name) => identity_of(&folder_of(name)?),
            Self::Served(endpoint) => Ok(format!("{} {}", endpoint.address(), endpoint.model)),
        }
    }

    /// The prefixes that its files name. A server names none.
    pub fn prefixes(&self) -> Result<Prefixes> {
        match self {
            Self::Local(name) => Prefixes::of(&folder_of(name)?),
            Self::Served(_) => Ok(Prefixes::default()),
        }
    }

    /// Fetches it if it is a hub's and not yet here. `on_bytes` hears each file's progress and size.
    pub fn download(&self, on_bytes: &mut dyn FnMut(u64, u64)) -> Result<()> {
        match self {
            Self::Local(name) if !Path::new(name).is_absolute() && folder_of(name).is_err() => {
                hub::download(&CachedModel::new(name)?, on_bytes)
            }
            _ => Ok(()),
        }
    }

    /// Makes it ready to use.
    pub fn load(&self) -> Result<Embedder> {
        Ok(Embedder(match self {
            Self::Local(name) => Runner::Local(Box::new(LocalModel::load(&folder_of(name)?)?)),
            Self::Served(endpoint) => Runner::Served(endpoint.clone()),
        }))
    }
}

fn identity_of(folder: &Path) -> Result<String> {
    let files = folder::fingerprint(folder)?;
    let pooling = Pooling::of(folder)?;
    // Vectors that were pooled in the wrong way must not be used again, and all others must.
    if pooling == Pooling::as_first_released(folder)? {
        Ok(files)
    } else {
        Ok(format!("{files} {pooling:?}"))
    }
}

fn folder_of(name: &str) -> Result<PathBuf> {
    if Path::new(name).is_absolute() {
        return Ok(name.into());
    }
    let folder = CachedModel::new(name)?.folder();
    folder.ok_or_else(|| {
        ModelError(format!(
            "{name} has not been downloaded; run `intel-query refresh --class embedding`"
        ))
    })
}

enum Runner {
    Local(Box<LocalModel>),
    Served(Endpoint),
}

/// A model that is ready. Only the direction of its vectors has a meaning.
pub struct Embedder(Runner);

impl Embedder {
    /// The vector of one text. The timeout is for a server.
    pub fn embed(&self, text: &str, timeout: Duration) -> Result<Vec<f32>> {
        let mut vectors = self.embed_batch(&[text], timeout)?;
        Ok(vectors.pop().unwrap_or_default())
    }

    fn embed_batch(&self, texts: &[&str], timeout: Duration) -> Result<Vec<Vec<f32>>> {
        match &self.0 {
            // Each batch gets a pool of one thread: whole batches keep the cores busier than split
            // products do.
            Runner::Local(model) => match rayon::ThreadPoolBuilder::new().num_threads(1).build() {
                Ok(pool) => pool.install(|| model.embed(texts)),
                Err(error) => Err(ModelError(format!(
                    "no thread could be started ({error}); try again"
                ))),
            },
            Runner::Served(endpoint) => endpoint.embed(texts, timeout),
        }
    }

    /// Embeds `texts` on all cores, in batches of like length. `consume` gets each batch's vectors
    /// with the positions of their texts, and its first error stops the work.
    pub fn embed_all<E: From<ModelError>>(
        &self,
        texts: &[&str],
        mut consume: impl FnMut(&[usize], Vec<Vec<f32>>) -> std::result::Result<(), E>,
    ) -> std::result::Result<(), E> {
        let threads = match self.0 {
            Runner::Local(_) => thread::available_parallelism().map_or(1, usize::from),
            Runner::Served(_) => 1,
        };
        let batch_bytes = match self.0 {
            Runner::Local(_) => LOCAL_BATCH_BYTES,
            Runner::Served(_) => REMOTE_BATCH_BYTES,
        };
        let batches = batches_of(texts, batch_bytes);
        let next = AtomicUsize::new(0);
        thread::scope(|scope| {
            let (sender, receiver) = mpsc::sync_channel(threads);
            // The workers get all the senders, so the loop below ends when the last of them does.
            for sender in vec![sender; threads] {
                let batches = &batches;
                let next = &next;
                let work = move || {
                    while let Some(batch) = batches.get(next.fetch_add(1, Ordering::Relaxed)) {
                        let texts: Vec<_> = batch.iter().map(|&at| texts[at]).collect();
                        let vectors = self.embed_batch(&texts, REMOTE_BATCH_TIMEOUT);
                        let has_failed = vectors.is_err();
                        if sender.send((batch, vectors)).is_err() || has_failed {
                            break;
                        }
                    }
                };
                thread::Builder::new()
                    .spawn_scoped(scope, work)
                    .map_err(|error| ModelError(error.to_string()))?;
            }
            for (batch, vectors) in receiver {
                consume(batch, vectors?)?;
            }
            Ok(())
        })
    }
}

/// The positions of `texts`, shortest first, cut into batches of about `batch_bytes`.
fn batches_of(texts: &[&str], batch_bytes: usize) -> Vec<Vec<usize>> {
    let mut order: Vec<_> = (0..texts.len()).collect();
    order.sort_by_key(|&at| texts[at].len());
    let mut batches = Vec::<Vec<usize>>::new();
    for at in order {
        match batches.last_mut() {
            Some(batch)
                if batch.len() < MOST_TEXTS_IN_A_BATCH
                    && batch.len() * texts[at].len() < batch_bytes =>
            {
                batch.push(at)
            }
            _ => batches.push(vec![at]),
        }
    }
    batches
}
