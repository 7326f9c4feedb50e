//! The library's `heal_section_package`, with JSON in and out, for the Python module.

use std::path::PathBuf;

use heal::{HealedPackage, PackageChange, PackageError, Sidecar};
use query::{Answer, Unavailable};
use serde::{Deserialize, Serialize};

/// The arguments.
#[derive(Deserialize)]
pub struct SectionCall {
    plan_dir: PathBuf,
    section_id: String,
    freshness_ttl: String,
}

/// An envelope like that of a query.
#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum SectionEnvelope {
    Ok(Answer<StoredPackage>),
}

/// The fields have the names that they have in the answer of `package`.
#[derive(Serialize)]
pub struct StoredPackage {
    path: String,
    changed: PackageChange,
    #[serde(flatten)]
    sidecar: Sidecar,
}

impl From<HealedPackage> for StoredPackage {
    fn from(healed: HealedPackage) -> Self {
        Self {
            path: healed.path.display().to_string(),
            changed: healed.change,
            sidecar: healed.sidecar,
        }
    }
}

impl SectionCall {
    pub fn answer(self) -> Result<SectionEnvelope, Unavailable> {
        let ttl = settings::parse_duration(&self.freshness_ttl).map_err(|reason| {
            Unavailable::usage(reason, "give a `freshness_ttl` of zero or more")
        })?;
        let answered = heal::read_section_package(&self.plan_dir, &self.section_id, ttl);
        let answered = answered.map_err(unavailable)?.map(StoredPackage::from);
        Ok(SectionEnvelope::Ok(answered.into()))
    }
}

fn unavailable(error: PackageError) -> Unavailable {
    match error {
        PackageError::Settings(error) => error.into(),
        PackageError::NoSuchPlan(path) => Unavailable::new(
            format!("{} is no plan", path.display()),
            "give a plan's folder, or its one file; if it lies in an unusual folder, add that to `plans.dirs`",
        ),
        PackageError::NoSuchSection(id) => Unavailable::new(
            format!("the plan has no section `{id}`"),
            "`intel-query plan-status` lists those it has",
        ),
        PackageError::Failed(_) => {
            Unavailable::new(error.to_string(), "remove that cause, and ask again")
        }
    }
}
