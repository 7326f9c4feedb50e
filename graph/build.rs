//! Computes this crate's part of `graph::FINGERPRINT`.

fn main() -> std::io::Result<()> {
    fingerprint::emit("src")
}
