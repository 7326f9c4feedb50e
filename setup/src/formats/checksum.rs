//! Tells a text that an earlier version wrote from one that the user has edited.

const DIGITS: usize = 8;

/// A short digest of `text`. White space doesn't count, because git and formatters change it.
///
/// Users' files hold these digests, so the way to compute them must never change.
pub(super) fn checksum(text: &str) -> String {
    let visible: String = text.split_whitespace().collect();
    let digest = blake3::hash(visible.as_bytes()).to_hex();
    digest.chars().take(DIGITS).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_digest_is_blake3_of_all_but_white_space() {
        assert_eq!(checksum("a b\r\n\tc\n"), "6437b3ac");
    }
}
