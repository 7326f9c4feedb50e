//! Bytes to text, the same way for every file that people write.

use encoding_rs::{Encoding, WINDOWS_1252};

/// Decodes by the byte order mark, else as UTF-8, with any stray bytes read as Latin-1. Lines end
/// in `\n` afterwards, so that a checkout with other line endings gives the same graph.
pub fn decode_text(bytes: &[u8]) -> String {
    let text = match Encoding::for_bom(bytes) {
        Some((encoding, _)) => encoding.decode(bytes).0.into_owned(),
        None => match str::from_utf8(bytes) {
            Ok(text) => text.to_owned(),
            Err(_) => decode_mixed(bytes),
        },
    };
    if !text.contains('\r') {
        text
    } else if text.contains('\n') {
        text.replace("\r\n", "\n")
    } else {
        text.replace('\r', "\n")
    }
}

fn decode_mixed(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.push_str(&WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0);
    }
    text
}
