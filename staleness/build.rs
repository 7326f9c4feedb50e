//! Computes this crate's part of `staleness::FINGERPRINT`.

fn main() -> std::io::Result<()> {
    fingerprint::emit("src/tree")
}
