//! The vector of a question.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;

use graph::Vector;
use heal::{Session, Workspace, embedding_model, embedding_prefixes};
use models::{Embedder, EmbeddingModel};
use staleness::Class;

use crate::unavailable::Unavailable;

/// The model last run in this process, by identity. Loading it takes longer than using it.
static LOADED: Mutex<Option<(String, Arc<Embedder>)>> = Mutex::new(None);

fn embedder(model: &EmbeddingModel) -> models::Result<Arc<Embedder>> {
    if let EmbeddingModel::Served(_) = model {
        return model.load().map(Arc::new);
    }
    let identity = model.identity()?;
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((loaded_identity, embedder)) = &*loaded
        && *loaded_identity == identity
    {
        return Ok(Arc::clone(embedder));
    }
    let embedder = Arc::new(model.load()?);
    *loaded = Some((identity, Arc::clone(&embedder)));
    Ok(embedder)
}

/// Starts to load the model while the caller heals, if there are vectors to use it with.
pub(super) fn prepare(workspace: &Workspace) {
    if !workspace.has_built(Class::Embedding) {
        return;
    }
    let model = embedding_model(workspace.settings());
    // Failures are ignored here, because `embed` loads the model again and reports them.
    let load = move || drop(embedder(&model));
    drop(thread::Builder::new().spawn(load));
}

/// The vector of `text`, within the time that `session` has left.
pub(super) fn embed(session: &Session<'_>, text: &str) -> Result<Vector, Unavailable> {
    let settings = session.workspace().settings();
    let embed = || {
        let prefix = embedding_prefixes(settings)?.query;
        embedder(&embedding_model(settings))?.embed(&(prefix + text), session.time_left())
    };
    match embed() {
        Ok(values) => Ok(Vector::new(&values)),
        Err(error) => Err(Unavailable::new(
            error.to_string(),
            "`search --mode lexical` needs no model",
        )),
    }
}
