//! Vectors in 8-bit integers, and their cosines.

/// The reciprocal of a vector's length follows its values.
const SCALE_BYTES: usize = 4;

/// A direction: one signed byte for each dimension, then a little-endian `f32`. Stores hold these bytes.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Vector(pub(crate) Vec<u8>);

impl Vector {
    /// The direction of `values`.
    pub fn new(values: &[f32]) -> Self {
        let largest = values
            .iter()
            .fold(f32::MIN_POSITIVE, |most, value| most.max(value.abs()));
        let mut bytes: Vec<_> = values
            .iter()
            .map(|value| (value / largest * 127.0).round() as i8 as u8)
            .collect();
        let length = (dot(&bytes, &bytes) as f32).sqrt();
        bytes.extend(length.max(1.0).recip().to_le_bytes());
        Self(bytes)
    }

    /// Appends its cosine with each of `others`, which are like it and lie end to end.
    pub(crate) fn cosines(&self, others: &[u8], into: &mut Vec<f32>) {
        pulp::Arch::new().dispatch(Cosines {
            probe: &self.0,
            others,
            into,
        });
    }
}

struct Cosines<'a> {
    probe: &'a [u8],
    others: &'a [u8],
    into: &'a mut Vec<f32>,
}

impl pulp::WithSimd for Cosines<'_> {
    type Output = ();

    /// This is compiled once for each instruction set, so that `dot` is vectorised for the one at hand.
    #[inline(always)]
    fn with_simd<S: pulp::Simd>(self, _: S) {
        let Some((probe, probe_scale)) = self.probe.split_last_chunk::<SCALE_BYTES>() else {
            return;
        };
        for other in self.others.chunks_exact(self.probe.len()) {
            if let Some((values, scale)) = other.split_last_chunk() {
                let product = dot(probe, values) as f32;
                let cosine =
                    product * f32::from_le_bytes(*scale) * f32::from_le_bytes(*probe_scale);
                self.into.push(cosine);
            }
        }
    }
}

#[inline(always)]
fn dot(left: &[u8], right: &[u8]) -> i32 {
    let mut sum = 0_i32;
    for (left, right) in left.iter().zip(right) {
        sum = sum.wrapping_add(i32::from(*left as i8) * i32::from(*right as i8));
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cosines_survive_the_rounding() {
        let others = [
            [6.0, 8.0],
            [-4.0, 3.0],
            [1.0, 0.0],
            [0.0, 0.0],
            [f32::NAN, 0.0],
        ]
        .map(|values| Vector::new(&values).0);
        let mut cosines = Vec::new();
        Vector::new(&[0.3, 0.4]).cosines(&others.concat(), &mut cosines);
        let rounded: Vec<_> = cosines
            .iter()
            .map(|cosine| (cosine * 100.0).round())
            .collect();
        assert_eq!(rounded, [100.0, 0.0, 60.0, 0.0, 0.0]);
    }
}
