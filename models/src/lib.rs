//! Language models: an embedding model that runs in this process, and OpenAI-compatible endpoints.
//!
//! Nothing here touches the network except [`EmbeddingModel::download`] and an [`Endpoint`].

mod bert;
mod cancellable;
mod embedder;
mod endpoint;
mod exchange;
mod folder;
mod http;
mod hub;
mod kernels;
mod local;
mod pipeline;
mod weights;

pub use embedder::{Embedder, EmbeddingModel};
pub use endpoint::{Endpoint, Sampling};
pub use pipeline::Prefixes;

/// A model could not be found, loaded or asked. The text names the cause and the next step.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ModelError(String);

/// The result of using a model.
pub type Result<T> = std::result::Result<T, ModelError>;

impl From<candle_core::Error> for ModelError {
    fn from(error: candle_core::Error) -> Self {
        Self(format!(
            "the model can't be run ({error}); choose another `embedding.model`"
        ))
    }
}

impl ModelError {
    fn in_file(path: &std::path::Path, cause: impl std::fmt::Display) -> Self {
        let path = path.display();
        Self(format!(
            "{path} can't be used ({cause}); replace the model's files, or choose another `embedding.model`"
        ))
    }
}
