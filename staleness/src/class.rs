//! The classes of derived data, each with a freshness of its own.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A kind of derived data that goes stale, and heals, as a unit.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// Files, symbols, imports, calls and types.
    Code,
    /// Plans, all other Markdown, and their links to code.
    Plan,
    /// Vectors.
    Embedding,
    /// Control and data flow.
    Cpg,
    /// A plan section's package. It is a file beside the graph, and heals by the same rules.
    Package,
}

/// Whether a query can afford to wait for a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Latency {
    /// Healed inline by the query that finds it stale.
    Low,
    /// Served stale with a flag, and refreshed out of band.
    High,
}

impl Class {
    /// The classes of the graph, each after those it depends on: the order to heal and lock in.
    pub const ALL: [Self; 4] = [Self::Code, Self::Plan, Self::Embedding, Self::Cpg];

    /// Every class: those of the graph, and then the package.
    pub const EVERY: [Self; 5] = [
        Self::Code,
        Self::Plan,
        Self::Embedding,
        Self::Cpg,
        Self::Package,
    ];

    /// The name used in flags, settings, file names and JSON.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Code => "code",
            Self::Plan => "plan",
            Self::Embedding => "embedding",
            Self::Cpg => "cpg",
            Self::Package => "package",
        }
    }

    /// The classes that must be fresh for this one to be.
    pub const fn dependencies(self) -> &'static [Self] {
        match self {
            Self::Code => &[],
            Self::Plan | Self::Cpg => &[Self::Code],
            Self::Embedding | Self::Package => &[Self::Code, Self::Plan],
        }
    }

    /// How costly a refresh is.
    pub const fn latency(self) -> Latency {
        match self {
            Self::Code | Self::Plan | Self::Package => Latency::Low,
            Self::Embedding | Self::Cpg => Latency::High,
        }
    }
}

impl fmt::Display for Class {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl FromStr for Class {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|class| class.name() == text)
            .ok_or_else(|| format!("use one of {}", Self::ALL.map(Self::name).join(", ")))
    }
}
