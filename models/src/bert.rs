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

struct Layer {
    query_key_value: [Linear; 3],
    attended: (Linear, LayerNorm),
    widened: Linear,
    narrowed: (Linear, LayerNorm),
}

pub(crate) struct Bert {
    pub config: Config,
    weights: Weights,
    input_norm: LayerNorm,
    layers: Vec<Layer>,
}

impl Bert {
    pub fn load(folder: &Path) -> Result<Self> {
        let unfit = |cause: &str| ModelError::in_file(&folder.join(CONFIG), cause);
        let family: Family = read_json(folder, CONFIG)?;
        if family.model_type != "bert"
            || family.hidden_act.is_some_and(|act| act != "gelu")
            || family
                .position_embedding_type
                .is_some_and(|kind| kind != "absolute")
        {
            return Err(unfit(
                "only plain BERT models run in process, and others through `embedding.endpoint`",
            ));
        }
        let config: Config = read_json(folder, CONFIG)?;
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        if width == 0 || width.checked_rem(config.num_attention_heads) != Some(0) {
            return Err(unfit("its heads don't divide its width"));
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
                Ok(Linear {
                    weight: weights.matrix(
                        &format!("encoder.layer.{number}.{name}.weight"),
                        outputs,
                        inputs,
                    )?,
                    bias: weights
                        .values(&format!("encoder.layer.{number}.{name}.bias"), &[outputs])?,
                })
            };
            let output = |name: &str, inputs| -> Result<_> {
                let dense = linear(&format!("{name}.dense"), width, inputs)?;
                let norm = norm(
                    &format!("encoder.layer.{number}.{name}"),
                    dense.bias.clone(),
                )?;
                Ok((dense, norm))
            };
            let [query, key, value] = ["query", "key", "value"]
                .map(|name| linear(&format!("attention.self.{name}"), width, width));
            Ok(Layer {
                query_key_value: [query?, key?, value?],
                attended: output("attention.output", width)?,
                widened: linear("intermediate.dense", wide, width)?,
                narrowed: output("output", wide)?,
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
        for (&token, position) in texts
            .iter()
            .flat_map(|text| text.iter().zip(positions.chunks(width)))
        {
            let start = token as usize * width;
            let mut row = self
                .weights
                .slice("embeddings.word_embeddings.weight", start..start + width)?;
            add(&mut row, position);
            inputs.extend(row);
        }
        let shape = (inputs.len() / width, width);
        let mut states = Rows::Normalize(&self.input_norm).applied_to(Tensor::from_vec(
            inputs,
            shape,
            &Device::Cpu,
        )?)?;
        for layer in &self.layers {
            let with_residual =
                |(dense, norm): &(Linear, LayerNorm), input: &Tensor, residual: &Tensor| {
                    Rows::Normalize(norm).applied_to(dense.times(input)?.add(residual)?)
                };
            states = with_residual(
                &layer.attended,
                &self.attend(layer, &states, texts)?,
                &states,
            )?;
            let widened =
                Rows::Gelu(&layer.widened.bias).applied_to(layer.widened.times(&states)?)?;
            states = with_residual(&layer.narrowed, &widened, &states)?;
        }
        Ok(states.flatten_all()?.to_vec1()?)
    }

    fn attend(
        &self,
        layer: &Layer,
        states: &Tensor,
        texts: &[&[u32]],
    ) -> candle_core::Result<Tensor> {
        let (width, heads) = (self.config.hidden_size, self.config.num_attention_heads);
        let [queries, keys, values] = layer
            .query_key_value
            .each_ref()
            .map(|linear| Rows::AddBias(&linear.bias).applied_to(linear.times(states)?));
        let (queries, keys, values) = (queries?, keys?, values?);
        let softmax = Rows::Softmax(((width / heads) as f32).sqrt().recip());
        let (mut start, mut attended) = (0, Vec::new());
        for length in texts.iter().map(|text| text.len()) {
            let by_head = |all: &Tensor| {
                all.narrow(0, start, length)?
                    .reshape((length, heads, width / heads))?
                    .transpose(0, 1)
            };
            let shares = softmax.applied_to(by_head(&queries)?.matmul(&by_head(&keys)?.t()?)?)?;
            attended.push(
                shares
                    .matmul(&by_head(&values)?)?
                    .transpose(0, 1)?
                    .reshape((length, width))?,
            );
            start += length;
        }
        Tensor::cat(&attended, 0)
    }
}
