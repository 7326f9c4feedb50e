//! Computes this crate's part of the fingerprints in `src/fingerprints.rs`.

fn main() -> std::io::Result<()> {
    fingerprint::emit("src/classes")
}
