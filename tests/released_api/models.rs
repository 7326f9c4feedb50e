//! The public items of `models`.

use std::time::Duration;

use models::{Embedder, EmbeddingModel, Endpoint, ModelError, Result};

use crate::checks::{any, implements};

fn functions_and_constants() {
    let _: std::result::Result<u8, ModelError> = any::<Result<u8>>();
}

fn embedder_type() {
    implements!(Embedder: Send, Sync);
    let _: fn(&Embedder, &str, Duration) -> Result<Vec<f32>> = Embedder::embed;
}

fn call_embedder_embed_all<E: From<ModelError>>(
    it: &Embedder,
    texts: &[&str],
    consume: impl FnMut(&[usize], Vec<Vec<f32>>) -> std::result::Result<(), E>,
) -> std::result::Result<(), E> {
    Embedder::embed_all(it, texts, consume)
}

fn embedding_model_type() {
    implements!(EmbeddingModel: Clone, Send, Sync);
    let _: fn(String) -> EmbeddingModel = EmbeddingModel::Local;
    let _: fn(Endpoint) -> EmbeddingModel = EmbeddingModel::Served;
    let _: fn(&EmbeddingModel) -> &str = EmbeddingModel::name;
    let _: fn(&EmbeddingModel) -> Result<String> = EmbeddingModel::identity;
    let _: fn(&EmbeddingModel, &mut dyn FnMut(u64, u64)) -> Result<()> = EmbeddingModel::download;
    let _: fn(&EmbeddingModel) -> Result<Embedder> = EmbeddingModel::load;
}

fn endpoint_type() {
    implements!(Endpoint: Clone, Send, Sync);
    let _ = Endpoint {
        url: any::<String>(),
        api_key: any::<Option<String>>(),
        model: any::<String>(),
    };
    let _: fn(&Endpoint) -> String = Endpoint::address;
    let _: fn(&Endpoint, &str, &str, Duration) -> Result<String> = Endpoint::chat;
}

fn model_error_type() {
    implements!(ModelError: Clone, Eq, std::error::Error, Send, Sync);
}
