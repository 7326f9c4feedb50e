//! What a store records of the code that wrote it. A store with another fingerprint is stale.

use fingerprint::Fingerprint;

/// The code behind every store: what each class writes, and how files are listed and decoded.
const SHARED: &str = Fingerprint::of(&[env!("FINGERPRINT"), staleness::FINGERPRINT]).as_str();

/// A digest of all that decides what the stored graphs of code and of flow hold.
pub const CODE_FINGERPRINT: &str = Fingerprint::of(&[SHARED, extract::FINGERPRINT]).as_str();

/// A digest of all that decides what is stored of documents, plans and passages.
pub const PLAN_FINGERPRINT: &str = Fingerprint::of(&[SHARED, documents::FINGERPRINT]).as_str();
