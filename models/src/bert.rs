//! A BERT encoder. The texts of a batch lie end to end, so no work goes into padding.

use std::path::Path;

use candle_core::{Device, Tensor};
use serde::Deserialize;

use crate::folder::{CONFIG, WEIGHTS, read_json};
use crate::kernels::{LayerNorm, Rows, add};
use crate::weights::Weights;
use crate::{ModelError, Result};

#[derive(Deserialize)]
struct Family {
    model_type: String,
    hidden_act: Option<String>,
    position_embedding_type: Option<String>,
}

impl Family {
    fn is_plain_bert(&self) -> bool {
        let activation = self.hidden_act.as_deref().unwrap_or("gelu");
        let positions = self
            .position_embedding_type
            .as_deref()
            .unwrap_or("absolute");
        self.model_type == "bert" && activation == "gelu" && positions == "absolute"
    }
}

#[derive(Deserialize)]
pub(crate) struct Config {
    pub hidden_size: usize,
    pub max_position_embeddings: usize,
    intermediate_size: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    layer_norm_eps: f32,
}

struct Linear {
    weight: Tensor,
    bias: Vec<f32>,
}

impl Linear {
    /// The product alone. The bias is fused into the next step.
    fn times(&self, input: &Tensor) -> candle_core::Result<Tensor> {
        input.matmul(&self.weight.t()?)
    }
}

/// The end of a block: a projection, to which the block's input is added, and a normalisation.
struct BlockOutput {
    dense: Linear,
    norm: LayerNorm,
}

impl BlockOutput {
    fn apply(&self, input: &Tensor, residual: &Tensor) -> candle_core::Result<Tensor> {
        let sum = self.dense.times(input)?.add(residual)?;
        Rows::Normalize(&self.norm).applied_to(sum)
    }
}

struct Layer {
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: BlockOutput,
    intermediate: Linear,
    output: BlockOutput,
}

pub(crate) struct Bert {
    pub config: Config,
    weights: Weights,
    input_norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(folder: &Path) -> Result<Self> {
        let unusable = |cause: &str| ModelError::in_file(&folder.join(CONFIG), cause);
        let family: Family = read_json(folder, CONFIG)?;
        if !family.is_plain_bert() {
            return Err(unusable(
                "only plain BERT models run in process, and others through `embedding.endpoint`",
            ));
        }
        let config: Config = read_json(folder, CONFIG)?;
        let width = config.hidden_size;
        let intermediate_width = config.intermediate_size;
        if width == 0 || width.checked_rem(config.num_attention_heads) != Some(0) {
            return Err(unusable("its heads don't divide its width"));
        }
        let weights = Weights::open(&folder.join(WEIGHTS))?;
        let norm = |name: &str, shift| -> Result<_> {
            Ok(LayerNorm {
                weight: weights.values(&format!("{name}.LayerNorm.weight"), &[width])?,
                bias: weights.values(&format!("{name}.LayerNorm.bias"), &[width])?,
                shift,
                epsilon: config.layer_norm_eps,
            })
        };
        let layer = |number| {
            let linear = |name: &str, outputs, inputs| -> Result<_> {
                let prefix = format!("encoder.layer.{number}.{name}");
                Ok(Linear {
                    weight: weights.matrix(&format!("{prefix}.weight"), outputs, inputs)?,
                    bias: weights.values(&format!("{prefix}.bias"), &[outputs])?,
                })
            };
            let output = |name: &str, inputs| -> Result<_> {
                let dense = linear(&format!("{name}.dense"), width, inputs)?;
                let norm = norm(
                    &format!("encoder.layer.{number}.{name}"),
                    dense.bias.clone(),
                )?;
                Ok(BlockOutput { dense, norm })
            };
            Ok(Layer {
                query: linear("attention.self.query", width, width)?,
                key: linear("attention.self.key", width, width)?,
                value: linear("attention.self.value", width, width)?,
                attention_output: output("attention.output", width)?,
                intermediate: linear("intermediate.dense", intermediate_width, width)?,
                output: output("output", intermediate_width)?,
            })
        };
        let first_segment = weights.slice("embeddings.token_type_embeddings.weight", 0..width)?;
        Ok(Self {
            input_norm: norm("embeddings", first_segment)?,
            layers: (0..config.num_hidden_layers)
                .map(layer)
                .collect::<Result<_>>()?,
            config,
            weights,
        })
    }

    /// The final state of every token of `texts`, end to end.
    pub fn states(&self, texts: &[&[u32]]) -> Result<Vec<f32>> {
        let width = self.config.hidden_size;
        let longest = texts.iter().map(|text| text.len()).max().unwrap_or(0);
        let positions = self
            .weights
            .slice("embeddings.position_embeddings.weight", 0..longest * width)?;
        let mut inputs = Vec::new();
        let placed_tokens = texts
            .iter()
            .flat_map(|text| text.iter().zip(positions.chunks(width)));
        for (&token, position) in placed_tokens {
            let start = token as usize * width;
            let mut row = self
                .weights
                .slice("embeddings.word_embeddings.weight", start..start + width)?;
            add(&mut row, position);
            inputs.extend(row);
        }
        let shape = (inputs.len() / width, width);
        let inputs = Tensor::from_vec(inputs, shape, &Device::Cpu)?;
        let mut states = Rows::Normalize(&self.input_norm).applied_to(inputs)?;
        for layer in &self.layers {
            states = layer
                .attention_output
                .apply(&self.attend(layer, &states, texts)?, &states)?;
            let widened = layer.intermediate.times(&states)?;
            let activated = Rows::Gelu(&layer.intermediate.bias).applied_to(widened)?;
            states = layer.output.apply(&activated, &states)?;
        }
        Ok(states.flatten_all()?.to_vec1()?)
    }

    fn attend(
        &self,
        layer: &Layer,
        states: &Tensor,
        texts: &[&[u32]],
    ) -> candle_core::Result<Tensor> {
        let width = self.config.hidden_size;
        let heads = self.config.num_attention_heads;
        let project =
            |linear: &Linear| Rows::AddBias(&linear.bias).applied_to(linear.times(states)?);
        let queries = project(&layer.query)?;
        let keys = project(&layer.key)?;
        let values = project(&layer.value)?;
        let softmax = Rows::Softmax(((width / heads) as f32).sqrt().recip());
        let mut start = 0;
        let mut attended = Vec::new();
        for length in texts.iter().map(|text| text.len()) {
            let by_head = |all: &Tensor| {
                all.narrow(0, start, length)?
                    .reshape((length, heads, width / heads))?
                    .transpose(0, 1)
            };
            let scores = by_head(&queries)?.matmul(&by_head(&keys)?.t()?)?;
            let shares = softmax.applied_to(scores)?;
            let mixed = shares.matmul(&by_head(&values)?)?;
            attended.push(mixed.transpose(0, 1)?.reshape((length, width))?);
            start += length;
        }
        Tensor::cat(&attended, 0)
    }
}
