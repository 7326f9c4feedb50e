//! Computes this crate's part of `extract::FINGERPRINT`.

fn main() -> std::io::Result<()> {
    fingerprint::emit("src")
}
