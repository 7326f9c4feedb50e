//! An embedding model in this process: tokens, the encoder, and pooling.

use std::path::Path;

use tokenizers::{Tokenizer, TruncationParams};

use crate::bert::Bert;
use crate::folder::{self, TOKENIZER};
use crate::pipeline::Pooling;
use crate::{ModelError, Result};

/// A shorter limit would leave no room beside the tokenizer's special tokens.
const FEWEST_TOKENS: usize = 8;

pub(crate) struct LocalModel {
    tokenizer: Tokenizer,
    bert: Bert,
    pooling: Pooling,
}

impl LocalModel {
    pub fn load(folder: &Path) -> Result<Self> {
        let bert = Bert::load(folder)?;
        let path = folder.join(TOKENIZER);
        let unusable = |error| ModelError::in_file(&path, error);
        let positions = bert.config.max_position_embeddings;
        let max_length = folder::trained_length(folder)?
            .unwrap_or(positions)
            .min(positions)
            .max(FEWEST_TOKENS);
        let mut tokenizer = Tokenizer::from_file(&path).map_err(unusable)?;
        let truncation = TruncationParams {
            max_length,
            ..TruncationParams::default()
        };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))
            .map_err(unusable)?;
        Ok(Self {
            tokenizer,
            bert,
            pooling: Pooling::of(folder)?,
        })
    }

    pub fn embed(&self, texts: &[&str]) -> Result<Vec<Vec<f32>>> {
        let encode = |text: &&str| self.tokenizer.encode_fast(*text, true);
        let encodings: Vec<_> = texts
            .iter()
            .map(encode)
            .collect::<tokenizers::Result<_>>()
            .map_err(|error| ModelError::in_file(TOKENIZER.as_ref(), error))?;
        let tokens: Vec<_> = encodings
            .iter()
            .map(|encoding| encoding.get_ids())
            .collect();
        let states = self.bert.states(&tokens)?;
        let width = self.bert.config.hidden_size;
        let mut vectors = Vec::new();
        let mut rest = &states[..];
        for text in tokens {
            let (own, later) = rest.split_at((text.len() * width).min(rest.len()));
            vectors.push(self.pooling.apply(own, width));
            rest = later;
        }
        Ok(vectors)
    }
}
