//! The file that a package is kept in.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use graph::{Plan, Section};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use staleness::{Digest, decode_text, write_atomically, write_privately};

use super::content::Package;
use crate::error::HealError;
use crate::state::{SIDECAR_ENDING, create_private_folder};
use crate::workspace::Workspace;

const FORMAT_VERSION: u32 = 1;
/// Raise this when the same graph gives another package, so that older ones are made again.
pub(super) const GENERATOR_VERSION: u32 = 1;
const LARGEST_SIDECAR: u64 = 32 << 20;
const LONGEST_NAME: usize = 80;

/// A package with its stamp. It holds no time or machine, so any clone can use it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Sidecar {
    /// The version of this format.
    pub format_version: u32,
    /// The version of the rules that chose its content. That of the first release is 0.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub generator_version: u32,
    /// The head of the graph that it was made from: a digest of the two below.
    pub generated_at_sha: String,
    /// The head of the `code` class then.
    #[serde(default)]
    pub code_head: String,
    /// The head of the `plan` class then.
    #[serde(default)]
    pub plan_head: String,
    /// A digest of the package, which shows an edit or a merge that the stamp would not.
    pub package_digest: String,
    /// The package.
    pub package: Package,
}

fn is_zero(number: &u32) -> bool {
    *number == 0
}

pub(super) fn graph_head(code_head: &str, plan_head: &str) -> String {
    Digest::of(format!("{code_head} {plan_head}").as_bytes()).to_string()
}

/// The same for any layout and order of keys, which a formatter may change.
fn digest_of(package: &serde_json::Value) -> String {
    let mut sorted = package.clone();
    sorted.sort_all_objects();
    Digest::of(sorted.to_string().as_bytes()).to_string()
}

impl Sidecar {
    pub(super) fn new(package: Package, code_head: &str, plan_head: &str) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            generator_version: GENERATOR_VERSION,
            generated_at_sha: graph_head(code_head, plan_head),
            code_head: code_head.to_owned(),
            plan_head: plan_head.to_owned(),
            package_digest: digest_of(&serde_json::json!(package)),
            package,
        }
    }
}

/// Where one section's sidecar is.
pub(super) struct SidecarFile {
    /// The folder that the file must stay below, links resolved.
    base: PathBuf,
    pub path: PathBuf,
    /// One beside its plan is meant to be shared, as the plan is.
    is_private: bool,
}

impl SidecarFile {
    pub fn of(workspace: &Workspace, plan: &Plan, section: &Section) -> Self {
        let settings = workspace.settings();
        let key = file_safe(&section.key);
        if !settings.packages_beside_plans {
            let base = workspace.state_folder().to_owned();
            let path = base
                .join("packages")
                .join(file_safe(&plan.name))
                .join(key + ".json");
            return Self {
                base,
                path,
                is_private: true,
            };
        }
        let location = settings.root.join(&*plan.location);
        let is_one_file = plan.location == plan.path;
        let path = if is_one_file && let Some(stem) = location.file_stem() {
            let stem = file_safe(&stem.to_string_lossy());
            location.with_file_name(format!("{stem}.{key}{SIDECAR_ENDING}"))
        } else {
            location.join(key + SIDECAR_ENDING)
        };
        Self {
            base: settings.root.clone(),
            path,
            is_private: false,
        }
    }

    /// The sidecar and when it was written. `None` if it is missing, unreadable or edited.
    pub fn read(&self) -> Option<(Sidecar, SystemTime)> {
        let metadata = fs::symlink_metadata(&self.path).ok()?;
        if !metadata.is_file() || metadata.len() > LARGEST_SIDECAR {
            return None;
        }
        let text = decode_text(&fs::read(&self.path).ok()?);
        // It is digested as it stands, so that a version that knows more fields finds it intact.
        let json: serde_json::Value = serde_json::from_str(&text).ok()?;
        let digest = digest_of(&json["package"]);
        let sidecar = serde_json::from_value::<Sidecar>(json).ok()?;
        if sidecar.format_version != FORMAT_VERSION || sidecar.package_digest != digest {
            return None;
        }
        Some((sidecar, metadata.modified().ok()?))
    }

    pub fn write(&self, sidecar: &Sidecar) -> Result<(), HealError> {
        let write = || -> io::Result<()> {
            let folder = self.path.parent().unwrap_or(&self.base);
            // A clone can bring links with it.
            let mut inner = folder.ancestors().take_while(|above| *above != self.base);
            if inner.any(Path::is_symlink) {
                return Err(io::Error::other("a folder on the way is a symbolic link"));
            }
            let text = serde_json::to_string_pretty(sidecar)? + "\n";
            if self.is_private {
                create_private_folder(folder)?;
                return write_privately(&self.path, text.as_bytes());
            }
            fs::create_dir_all(folder)?;
            write_atomically(&self.path, text.as_bytes())
        };
        write().map_err(HealError::state(&self.path))
    }
}

/// `name` if it is a harmless file name, else a harmless one that no other name maps to.
fn file_safe(name: &str) -> String {
    let is_harmless = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '.');
    if name.chars().all(is_harmless)
        && !name.starts_with('.')
        && (1..=LONGEST_NAME).contains(&name.len())
    {
        return name.to_owned();
    }
    let readable: String = name
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .take(LONGEST_NAME / 2)
        .collect();
    format!("{readable}+{:.12}", Digest::of(name.as_bytes()).to_string())
}
