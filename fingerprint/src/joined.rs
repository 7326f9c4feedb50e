//! Several fingerprints as one, at compile time.

const FNV_OFFSET: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x0100_0000_01b3;
const HEX_DIGITS: &[u8; 16] = b"0123456789abcdef";

/// Sixteen hexadecimal digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint([u8; 16]);

impl Fingerprint {
    /// A fingerprint that changes when one of `parts` does.
    pub const fn of(parts: &[&str]) -> Self {
        // A constant function can have no `for` loop.
        let mut hash = FNV_OFFSET;
        let mut rest = parts;
        while let [part, later @ ..] = rest {
            hash = add_bytes(hash, part.as_bytes());
            rest = later;
        }

        let mut digits = [0; 16];
        let mut position = 0;
        while position < digits.len() {
            digits[position] = HEX_DIGITS[(hash & 0xf) as usize];
            hash >>= 4;
            position += 1;
        }
        Self(digits)
    }

    /// Its digits.
    pub const fn as_str(&self) -> &str {
        match str::from_utf8(&self.0) {
            Ok(digits) => digits,
            Err(_) => unreachable!(),
        }
    }
}

/// One round of FNV-1a for each byte.
const fn add_bytes(mut hash: u64, mut bytes: &[u8]) -> u64 {
    while let [byte, later @ ..] = bytes {
        hash = (hash ^ *byte as u64).wrapping_mul(FNV_PRIME);
        bytes = later;
    }
    hash
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_part_counts() {
        const WHOLE: &str = Fingerprint::of(&["0a", "1b", "2c"]).as_str();
        for parts in [["0b", "1b", "2c"], ["0a", "1c", "2c"], ["0a", "1b", "2d"]] {
            assert_ne!(Fingerprint::of(&parts).as_str(), WHOLE);
        }
    }
}
