//! Computes this crate's part of `documents::FINGERPRINT`.

fn main() -> std::io::Result<()> {
    fingerprint::emit("src")
}
