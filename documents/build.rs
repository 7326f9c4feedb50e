//! Computes `documents::FINGERPRINT`.

fn main() -> std::io::Result<()> {
    fingerprint::emit(env!("CARGO_PKG_NAME"))
}
