//! The files of a model in sentence-transformers' layout.

use std::os::unix::fs::FileExt;
use std::path::Path;
use std::{fs, io};

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::weights::Weights;
use crate::{ModelError, Result};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
const LENGTH: &str = "sentence_bert_config.json";
pub(crate) const POOLING: &str = "1_Pooling/config.json";
pub(crate) const MODULES: &str = "modules.json";
pub(crate) const PROMPTS: &str = "config_sentence_transformers.json";
pub(crate) const REQUIRED_FILES: [&str; 3] = [CONFIG, TOKENIZER, WEIGHTS];
pub(crate) const OPTIONAL_FILES: [&str; 4] = [LENGTH, POOLING, MODULES, PROMPTS];

const SAMPLES: u64 = 32;
const SAMPLE_LENGTH: usize = 1024;

#[derive(Default, Deserialize)]
struct Length {
    max_seq_length: Option<usize>,
}

pub(crate) fn read_json<T: DeserializeOwned>(folder: &Path, file: &str) -> Result<T> {
    let path = folder.join(file);
    let bytes = fs::read(&path).map_err(|error| ModelError::in_file(&path, error))?;
    serde_json::from_slice(&bytes).map_err(|error| ModelError::in_file(&path, error))
}

pub(crate) fn read_optional<T: DeserializeOwned + Default>(folder: &Path, file: &str) -> Result<T> {
    if folder.join(file).exists() {
        read_json(folder, file)
    } else {
        Ok(T::default())
    }
}

/// The most tokens that the model was trained to read, if it says.
pub(crate) fn trained_length(folder: &Path) -> Result<Option<usize>> {
    Ok(read_optional::<Length>(folder, LENGTH)?.max_seq_length)
}

/// Fails if the downloaded `file` at `path` is cut short, or is some proxy's error page.
pub(crate) fn check_whole(file: &str, path: &Path) -> io::Result<()> {
    let is_whole = match file {
        WEIGHTS => Weights::open(path).is_ok(),
        _ => serde_json::from_slice::<IgnoredAny>(&fs::read(path)?).is_ok(),
    };
    if is_whole {
        Ok(())
    } else {
        Err(io::Error::other(format!("{file} arrived damaged")))
    }
}

/// Tells one model's files from another's, wherever they lie. Every query asks, so it samples:
/// training changes nearly every weight.
pub(crate) fn fingerprint(folder: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    // Vectors are kept under this digest, so another file here would lose them all.
    let optional_files = [LENGTH, POOLING]
        .iter()
        .filter(|file| folder.join(file).exists());
    for name in REQUIRED_FILES.iter().chain(optional_files) {
        let path = folder.join(name);
        hash_samples(&path, &mut hasher).map_err(|error| ModelError::in_file(&path, error))?;
    }
    Ok(hasher.finalize().to_hex()[..32].to_owned())
}

/// Adds the size of the file at `path` to `hasher`, and evenly spaced samples of its bytes.
fn hash_samples(path: &Path, hasher: &mut blake3::Hasher) -> io::Result<()> {
    let file = fs::File::open(path)?;
    let size = file.metadata()?.len();
    hasher.update(&size.to_le_bytes());
    let spacing = ((size / SAMPLES) as usize).max(SAMPLE_LENGTH);
    let mut buffer = [0; SAMPLE_LENGTH];
    for start in (0..size).step_by(spacing) {
        let length = (size - start).min(SAMPLE_LENGTH as u64) as usize;
        let sample = &mut buffer[..length];
        file.read_exact_at(sample, start)?;
        hasher.update(sample);
    }
    Ok(())
}
