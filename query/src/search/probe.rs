//! The vector of a question.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use graph::Vector;
use heal::{Workspace, embedding_model};
use models::{Embedder, EmbeddingModel};

/// The model last run in this process, by identity. Loading it takes longer than using it.
static LOADED: Mutex<Option<(String, Arc<Embedder>)>> = Mutex::new(None);

fn embedder(model: &EmbeddingModel) -> models::Result<Arc<Embedder>> {
    if let EmbeddingModel::Served(_) = model {
        return model.load().map(Arc::new);
    }
    let identity = model.identity()?;
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    match &*loaded {
        Some((other, embedder)) if *other == identity => Ok(Arc::clone(embedder)),
        _ => Ok(Arc::clone(
            &loaded.insert((identity, Arc::new(model.load()?))).1,
        )),
    }
}

/// Starts to load the model while the caller heals, if there are vectors to use it with.
pub(super) fn prepare(workspace: &Workspace) {
    if workspace.has_built(staleness::Class::Embedding) {
        let model = embedding_model(workspace.settings());
        drop(std::thread::Builder::new().spawn(move || drop(embedder(&model))));
    }
}

pub(super) fn vector_of(
    workspace: &Workspace,
    text: &str,
    timeout: Duration,
) -> models::Result<Vector> {
    let values = embedder(&embedding_model(workspace.settings()))?.embed(text, timeout)?;
    Ok(Vector::new(&values))
}
