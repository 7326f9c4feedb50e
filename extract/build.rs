//! Computes `extract::FINGERPRINT`.

fn main() -> std::io::Result<()> {
    fingerprint::emit(&["extract/src", "flow/src"])
}
