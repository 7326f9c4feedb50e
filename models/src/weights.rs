//! Tensors read from a safetensors file as they are needed.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use candle_core::{DType, Device, Tensor};
use safetensors::Dtype;
use safetensors::tensor::{Metadata, TensorInfo};

use crate::{ModelError, Result};

const LONGEST_HEADER: u64 = 16 << 20;

pub(crate) struct Weights {
    path: PathBuf,
    file: File,
    tensors: Metadata,
    data_start: u64,
}

impl Weights {
    pub fn open(path: &Path) -> Result<Self> {
        Self::read_header(path).map_err(|error| ModelError::in_file(path, error))
    }

    /// The file starts with the header's length in 8 bytes. The header follows, and then the data.
    fn read_header(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let mut length = [0; 8];
        file.read_exact_at(&mut length, 0)?;
        let mut header = vec![0; u64::from_le_bytes(length).min(LONGEST_HEADER) as usize];
        file.read_exact_at(&mut header, 8)?;
        let tensors: Metadata = serde_json::from_slice(&header)?;
        let data_start = 8 + header.len() as u64;
        let data_length = file.metadata()?.len().checked_sub(data_start);
        if data_length != Some(tensors.data_len() as u64) {
            return Err(io::Error::other("it is not as long as its header says"));
        }
        Ok(Self {
            path: path.to_owned(),
            file,
            tensors,
            data_start,
        })
    }

    fn info(&self, name: &str) -> Result<&TensorInfo> {
        let info = self
            .tensors
            .info(name)
            .or_else(|| self.tensors.info(&format!("bert.{name}")));
        info.ok_or_else(|| ModelError::in_file(&self.path, format!("it has no {name}")))
    }

    /// The tensor `name`, which must have this `shape`.
    pub fn values(&self, name: &str, shape: &[usize]) -> Result<Vec<f32>> {
        if self.info(name)?.shape != shape {
            return Err(ModelError::in_file(
                &self.path,
                format!("{name} doesn't fit config.json"),
            ));
        }
        self.slice(name, 0..shape.iter().product())
    }

    pub fn matrix(&self, name: &str, rows: usize, columns: usize) -> Result<Tensor> {
        let values = self.values(name, &[rows, columns])?;
        Ok(Tensor::from_vec(values, (rows, columns), &Device::Cpu)?)
    }

    /// Some of a tensor's values. A query needs a few rows of the vocabulary, which is half the file.
    pub fn slice(&self, name: &str, range: Range<usize>) -> Result<Vec<f32>> {
        let info = self.info(name)?;
        let width = info.dtype.bitsize() / 8;
        let (start, end) = info.data_offsets;
        if range.end.saturating_mul(width) > end - start {
            return Err(ModelError::in_file(
                &self.path,
                format!("{name} is too short"),
            ));
        }
        let read = |bytes: &mut [u8]| {
            let offset = self.data_start + (start + range.start * width) as u64;
            self.file
                .read_exact_at(bytes, offset)
                .map_err(|error| ModelError::in_file(&self.path, error))
        };
        let narrow = match info.dtype {
            Dtype::F32 => {
                let mut values = vec![0.0; range.len()];
                read(bytemuck::cast_slice_mut(&mut values))?;
                return Ok(values);
            }
            Dtype::F16 => DType::F16,
            Dtype::BF16 => DType::BF16,
            other => {
                return Err(ModelError::in_file(
                    &self.path,
                    format!("{name} holds {other:?} values"),
                ));
            }
        };
        let mut bytes = vec![0; range.len() * width];
        read(&mut bytes)?;
        let tensor = Tensor::from_raw_buffer(&bytes, narrow, &[range.len()], &Device::Cpu)?;
        Ok(tensor.to_dtype(DType::F32)?.to_vec1()?)
    }
}
