//! The steps between matrix products, fused and in place. candle's own versions call `erf` and
//! `exp` once for each value, which takes longer than the products do.

use candle_core::{CpuStorage, InplaceOp1, Layout, Result, Tensor};

const LANES: usize = 16;

/// What is done to each row of a matrix.
#[derive(Clone, Copy)]
pub(crate) enum Rows<'a> {
    AddBias(&'a [f32]),
    /// Adds the bias first.
    Gelu(&'a [f32]),
    /// Multiplies by the factor first.
    Softmax(f32),
    Normalize(&'a LayerNorm),
}

pub(crate) struct LayerNorm {
    /// The bias of the product before it, which is added first.
    pub shift: Vec<f32>,
    pub weight: Vec<f32>,
    pub bias: Vec<f32>,
    pub epsilon: f32,
}

impl Rows<'_> {
    /// `matrix` must be contiguous and share its storage with nothing.
    pub fn applied_to(self, matrix: Tensor) -> Result<Tensor> {
        matrix.inplace_op1(&self)?;
        Ok(matrix)
    }

    #[inline(always)]
    fn apply(self, row: &mut [f32]) {
        match self {
            Self::AddBias(bias) => add(row, bias),
            Self::Gelu(bias) => {
                for (value, bias) in row.iter_mut().zip(bias) {
                    *value = gelu(*value + bias);
                }
            }
            Self::Softmax(factor) => {
                let largest = reduce(
                    row,
                    f32::MIN,
                    |value| value,
                    |a, b| if a > b { a } else { b },
                );
                for value in row.iter_mut() {
                    *value = exp_of_negative((*value - largest) * factor);
                }
                let scale = sum(row, |value| value).recip();
                for value in row {
                    *value *= scale;
                }
            }
            Self::Normalize(norm) => {
                add(row, &norm.shift);
                let mean = sum(row, |value| value) / row.len() as f32;
                let variance = sum(row, |value| (value - mean) * (value - mean)) / row.len() as f32;
                let scale = (variance + norm.epsilon).sqrt().recip();
                for ((value, weight), bias) in row.iter_mut().zip(&norm.weight).zip(&norm.bias) {
                    *value = (*value - mean) * scale * weight + bias;
                }
            }
        }
    }
}

/// An operation on a matrix, which is compiled once for each instruction set.
struct Vectorized<'a> {
    operation: Rows<'a>,
    values: &'a mut [f32],
    width: usize,
}

impl pulp::WithSimd for Vectorized<'_> {
    type Output = ();

    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        for row in self.values.chunks_exact_mut(self.width) {
            self.operation.apply(row);
        }
    }
}

impl InplaceOp1 for Rows<'_> {
    fn name(&self) -> &'static str {
        "rows"
    }

    fn cpu_fwd(&self, storage: &mut CpuStorage, layout: &Layout) -> Result<()> {
        let CpuStorage::F32(values) = storage else {
            candle_core::bail!("expected contiguous rows of f32")
        };
        let width = layout.dims().last().copied().unwrap_or(0);
        let (start, end) = match layout.contiguous_offsets() {
            Some(offsets) if width > 0 => offsets,
            _ => candle_core::bail!("expected contiguous rows of f32"),
        };
        pulp::Arch::new().dispatch(Vectorized {
            operation: *self,
            values: &mut values[start..end],
            width,
        });
        Ok(())
    }
}

#[inline(always)]
pub(crate) fn add(row: &mut [f32], other: &[f32]) {
    for (value, other) in row.iter_mut().zip(other) {
        *value += other;
    }
}

#[inline(always)]
fn sum(row: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    reduce(row, 0.0, term, |a, b| a + b)
}

/// Folds `row` in lanes, because the compiler may not reorder floating-point work itself.
#[inline(always)]
fn reduce(
    row: &[f32],
    start: f32,
    term: impl Fn(f32) -> f32,
    join: impl Fn(f32, f32) -> f32,
) -> f32 {
    let (chunks, rest) = row.as_chunks::<LANES>();
    let mut lanes = [start; LANES];
    for chunk in chunks {
        for (lane, value) in lanes.iter_mut().zip(chunk) {
            *lane = join(*lane, term(*value));
        }
    }
    lanes
        .into_iter()
        .chain(rest.iter().map(|value| term(*value)))
        .fold(start, join)
}

/// `e^x` as `2^n · e^r`, with a Taylor series for the small `r`.
#[inline(always)]
fn exp_of_negative(x: f32) -> f32 {
    // Adding this leaves the nearest integer in the low bits.
    const ROUNDER: f32 = 12_582_912.0;
    // Smaller results would be subnormal once scaled, and those are slow to multiply.
    const LOWEST: f32 = -50.0;
    let x = if x > LOWEST { x } else { LOWEST };
    let rounded = x * std::f32::consts::LOG2_E + ROUNDER;
    let r = x - (rounded - ROUNDER) * std::f32::consts::LN_2;
    let series =
        1.0 + r * (1.0 + r * (0.5 + r * (1.0 / 6.0 + r * (1.0 / 24.0 + r * (1.0 / 120.0)))));
    series * f32::from_bits(rounded.to_bits().wrapping_add(127) << 23)
}

/// GELU, with `erfc` by formula 7.1.26 of Abramowitz and Stegun.
#[inline(always)]
fn gelu(x: f32) -> f32 {
    let z = x.abs() * std::f32::consts::FRAC_1_SQRT_2;
    let t = 1.0 / (1.0 + 0.327_591_1 * z);
    let series = t
        * (0.254_829_6
            + t * (-0.284_496_72 + t * (1.421_413_8 + t * (-1.453_152_1 + t * 1.061_405_4))));
    0.5 * (x + x.abs() * (1.0 - series * exp_of_negative(-z * z)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_approximations_match_candles_exact_functions() {
        let inputs: Vec<f32> = (-2000..2000).map(|step| step as f32 / 100.0).collect();
        let exact = Tensor::new(&*inputs, &candle_core::Device::Cpu)
            .unwrap()
            .gelu_erf()
            .unwrap();
        for (x, exact) in inputs.into_iter().zip(exact.to_vec1::<f32>().unwrap()) {
            assert!((gelu(x) - exact).abs() < 1e-5, "gelu({x})");
            assert!(
                (exp_of_negative(-x.abs()) / (-x.abs()).exp() - 1.0).abs() < 1e-5,
                "exp({x})"
            );
        }
    }
}
