//! Computes `extract::FINGERPRINT`.

fn main() -> std::io::Result<()> {
    fingerprint::emit("extract")
}
