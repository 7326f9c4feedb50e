//! Computes `documents::FINGERPRINT`.

fn main() -> std::io::Result<()> {
    fingerprint::emit("documents")
}
