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

/// One row of the class table.
struct Row {
    name: &'static str,
    dependencies: &'static [Class],
    latency: Latency,
}

impl Class {
    /// The classes of the graph, each after those it depends on: the order to heal and lock in.
    pub const ALL: [Self; 4] = [Self::Code, Self::Plan, Self::Embedding, Self::Cpg];

    /// The classes of the graph, and then packages, which are kept beside it.
    pub const EVERY: [Self; 5] = [
        Self::Code,
        Self::Plan,
        Self::Embedding,
        Self::Cpg,
        Self::Package,
    ];

    /// The class table. All other code learns of a class from here.
    const fn row(self) -> Row {
        match self {
            Self::Code => Row {
                name: "code",
                dependencies: &[],
                latency: Latency::Low,
            },
            Self::Plan => Row {
                name: "plan",
                dependencies: &[Self::Code],
                latency: Latency::Low,
            },
            Self::Embedding => Row {
                name: "embedding",
                dependencies: &[Self::Code, Self::Plan],
                latency: Latency::High,
            },
            Self::Cpg => Row {
                name: "cpg",
                dependencies: &[Self::Code],
                latency: Latency::High,
            },
            Self::Package => Row {
                name: "package",
                dependencies: &[Self::Code, Self::Plan],
                latency: Latency::Low,
            },
        }
    }

    /// The name used in flags, settings, file names and JSON.
    pub const fn name(self) -> &'static str {
        self.row().name
    }

    /// The classes that must be fresh for this one to be, directly or not.
    pub const fn dependencies(self) -> &'static [Self] {
        self.row().dependencies
    }

    /// How costly a refresh is.
    pub const fn latency(self) -> Latency {
        self.row().latency
    }

    /// The classes of the graph that a query heals inline.
    pub fn inline() -> impl Iterator<Item = Self> {
        Self::ALL
            .into_iter()
            .filter(|class| class.latency() == Latency::Low)
    }

    /// The classes of the graph that `wanted` are or depend on, in the order to heal them in.
    pub fn needed_for(wanted: &[Self]) -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().filter(move |class| {
            let is_dependency = wanted.iter().any(|one| one.dependencies().contains(class));
            wanted.contains(class) || is_dependency
        })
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_class_comes_after_its_dependencies_and_lists_theirs_too() {
        assert!(Class::EVERY.starts_with(&Class::ALL));
        for (position, class) in Class::EVERY.into_iter().enumerate() {
            for dependency in class.dependencies() {
                assert!(Class::EVERY[..position].contains(dependency), "{class}");
                for indirect in dependency.dependencies() {
                    assert!(class.dependencies().contains(indirect), "{class}");
                }
            }
        }
    }

    #[test]
    fn a_class_needs_its_dependencies_and_nothing_else() {
        let needed: Vec<_> = Class::needed_for(&[Class::Cpg]).collect();
        assert_eq!(needed, [Class::Code, Class::Cpg]);
    }
}
