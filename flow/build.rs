//! Computes this crate's part of `flow::FINGERPRINT`.

fn main() -> std::io::Result<()> {
    fingerprint::emit("src")
}
