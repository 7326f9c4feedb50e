//! What sentence-transformers does around a model's encoder: prefixes before it, and pooling after.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::folder::{MODULES, POOLING, PROMPTS, read_optional};
use crate::{ModelError, Result};

/// The modules that we run. Only a vector's direction counts, so normalising needs no work.
const KNOWN_MODULES: [&str; 3] = ["Transformer", "Pooling", "Normalize"];

/// How a text's tokens become one vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pooling {
    Mean,
    First,
    Last,
    Max,
}

impl Pooling {
    /// The pooling of the model in `folder`. Fails if the model needs a step that we don't run.
    pub fn of(folder: &Path) -> Result<Self> {
        check_modules(folder)?;
        let config: BTreeMap<String, Value> = read_optional(folder, POOLING)?;
        match modes_in(&config)[..] {
            [] | ["mean" | "mean_tokens" | "mean_sqrt_len_tokens"] => Ok(Self::Mean),
            ["cls" | "cls_token"] => Ok(Self::First),
            ["lasttoken"] => Ok(Self::Last),
            ["max" | "max_tokens"] => Ok(Self::Max),
            ref modes => Err(unsupported(
                &folder.join(POOLING),
                &format!("`{}` pooling", modes.join("` with `")),
            )),
        }
    }

    /// The pooling that the first release took the model in `folder` to have.
    pub fn as_first_released(folder: &Path) -> Result<Self> {
        let config: BTreeMap<String, Value> = read_optional(folder, POOLING)?;
        match config.get("pooling_mode_cls_token") {
            Some(Value::Bool(true)) => Ok(Self::First),
            _ => Ok(Self::Mean),
        }
    }

    /// One vector from `states`, which has `width` values for each token.
    pub fn apply(self, states: &[f32], width: usize) -> Vec<f32> {
        let mut rows = states.chunks(width);
        let start = match self {
            Self::Last => rows.next_back(),
            _ => rows.next(),
        };
        let mut vector = start.map_or_else(|| vec![0.0; width], <[f32]>::to_vec);
        for row in rows {
            match self {
                // The sum stands in for the mean, since only the direction counts.
                Self::Mean => crate::kernels::add(&mut vector, row),
                Self::Max => {
                    for (greatest, value) in vector.iter_mut().zip(row) {
                        *greatest = greatest.max(*value);
                    }
                }
                Self::First | Self::Last => break,
            }
        }
        vector
    }
}

/// sentence-transformers names the modes since 5.4, and had a flag for each before.
fn modes_in(config: &BTreeMap<String, Value>) -> Vec<&str> {
    match config.get("pooling_mode") {
        Some(Value::String(mode)) => vec![mode],
        Some(Value::Array(modes)) => modes.iter().filter_map(Value::as_str).collect(),
        _ => {
            let set_flags = config.iter().filter(|(_, value)| **value == true);
            let modes = set_flags.filter_map(|(flag, _)| flag.strip_prefix("pooling_mode_"));
            modes.collect()
        }
    }
}

#[derive(Deserialize)]
struct Module {
    /// Such as `sentence_transformers.models.Dense`.
    #[serde(rename = "type")]
    class: String,
}

fn check_modules(folder: &Path) -> Result<()> {
    for module in read_optional::<Vec<Module>>(folder, MODULES)? {
        let name = module.class.rsplit('.').next().unwrap_or_default();
        if !KNOWN_MODULES.contains(&name) {
            return Err(unsupported(
                &folder.join(MODULES),
                &format!("a `{name}` module"),
            ));
        }
    }
    Ok(())
}

fn unsupported(file: &Path, step: &str) -> ModelError {
    ModelError(format!(
        "{} asks for {step}, which can't be run here; choose another `embedding.model`, or serve \
         this one at `embedding.endpoint`",
        file.display()
    ))
}

/// What a model was trained to find before each text, such as `query: ` and `passage: `.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Prefixes {
    /// Before a question.
    pub query: String,
    /// Before what is searched.
    pub document: String,
}

#[derive(Default, Deserialize)]
struct Prompts {
    prompts: Option<BTreeMap<String, Option<String>>>,
    default_prompt_name: Option<String>,
}

impl Prefixes {
    /// Those that the model in `folder` names, chosen as sentence-transformers chooses them.
    pub(crate) fn of(folder: &Path) -> Result<Self> {
        let config: Prompts = read_optional(folder, PROMPTS)?;
        let prompts = config.prompts.unwrap_or_default();
        let first_of = |names: &[&str]| {
            let names = names
                .iter()
                .copied()
                .chain(config.default_prompt_name.as_deref());
            let mut named = names.filter_map(|name| prompts.get(name)?.clone());
            named.find(|prompt| !prompt.is_empty()).unwrap_or_default()
        };
        Ok(Self {
            query: first_of(&["query"]),
            document: first_of(&["document", "passage", "corpus"]),
        })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn folder_with(file: &str, text: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("1_Pooling")).unwrap();
        fs::write(folder.path().join(file), text).unwrap();
        folder
    }

    #[test]
    fn both_forms_of_the_pooling_file_are_read() {
        for (config, pooled) in [
            (r#"{"pooling_mode": "cls"}"#, [1.0, 6.0]),
            (
                r#"{"pooling_mode_cls_token": true, "pooling_mode_mean_tokens": false}"#,
                [1.0, 6.0],
            ),
            (r#"{"pooling_mode": ["max"]}"#, [5.0, 6.0]),
            (r#"{"pooling_mode_max_tokens": true}"#, [5.0, 6.0]),
            (r#"{"pooling_mode": "lasttoken"}"#, [3.0, 4.0]),
            (
                r#"{"pooling_mode": "mean", "include_prompt": true}"#,
                [9.0, 12.0],
            ),
        ] {
            let pooling = Pooling::of(folder_with(POOLING, config).path()).unwrap();
            assert_eq!(
                pooling.apply(&[1.0, 6.0, 5.0, 2.0, 3.0, 4.0], 2),
                pooled,
                "{config}"
            );
        }
    }

    #[test]
    fn a_step_that_is_not_run_is_refused_by_name() {
        for (file, config, name) in [
            (
                POOLING,
                r#"{"pooling_mode": "weightedmean"}"#,
                "`weightedmean`",
            ),
            (
                POOLING,
                r#"{"pooling_mode": ["cls", "mean"]}"#,
                "`cls` with `mean`",
            ),
            (
                MODULES,
                r#"[{"type": "sentence_transformers.models.Dense"}]"#,
                "`Dense`",
            ),
        ] {
            let error = Pooling::of(folder_with(file, config).path()).unwrap_err();
            assert!(error.to_string().contains(name), "{error}");
        }
    }

    #[test]
    fn prefixes_come_from_the_models_prompts() {
        let config = r#"{"prompts": {"query": "query: ", "document": "", "passage": "passage: "}}"#;
        let prefixes = Prefixes::of(folder_with(PROMPTS, config).path()).unwrap();
        assert_eq!(prefixes.query, "query: ");
        assert_eq!(prefixes.document, "passage: ");
    }
}
