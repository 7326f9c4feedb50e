//! Whether a version is in a range, in each ecosystem's syntax. Prereleases count as their release.

use std::cmp::Ordering;

use crate::distribution::Ecosystem;
use crate::npm_ranges::satisfies;

pub(super) fn is_in_range(ecosystem: Ecosystem, version: &str, range: &str) -> bool {
    let mut clauses = range.split(',').map(str::trim);
    match ecosystem {
        Ecosystem::Npm | Ecosystem::Go => satisfies(version, range),
        Ecosystem::Cargo => clauses.all(|clause| holds_for_cargo(version, clause)),
        Ecosystem::Python => clauses.all(|clause| holds_for_python(version, clause)),
        Ecosystem::Maven => holds_for_maven(version, range.trim()),
    }
}

fn holds_for_cargo(version: &str, clause: &str) -> bool {
    if clause.starts_with(|first: char| first.is_ascii_digit()) && !clause.contains('*') {
        return satisfies(version, &format!("^{clause}"));
    }
    satisfies(version, clause)
}

fn holds_for_python(version: &str, clause: &str) -> bool {
    let bound = clause.trim_start_matches(['=', '!', '<', '>', '~']);
    let operator = &clause[..clause.len() - bound.len()];
    let own = numbers(version);
    let wanted = numbers(bound);
    let order = compare(&own, &wanted);
    let starts_alike = |count: usize| (0..count).all(|at| number(&own, at) == number(&wanted, at));
    let is_equal = order.is_eq() || (bound.ends_with('*') && starts_alike(wanted.len()));
    match operator {
        "==" | "===" => is_equal,
        "!=" => !is_equal,
        "<" => order.is_lt(),
        "<=" => order.is_le(),
        ">" => order.is_gt(),
        ">=" => order.is_ge(),
        "~=" => order.is_ge() && starts_alike(wanted.len().saturating_sub(1)),
        // Poetry writes its ranges as npm does.
        _ => satisfies(version, clause),
    }
}

/// `range` is one version, or intervals such as `[1.0,2.0),[3.0]`.
fn holds_for_maven(version: &str, range: &str) -> bool {
    if !range.starts_with(['[', '(']) {
        return version == range;
    }
    let own = numbers(version);
    range.split_inclusive([']', ')']).any(|interval| {
        let interval = interval.trim_start_matches([',', ' ']);
        let bounds = interval.trim_matches(['[', '(', ']', ')']);
        let (lowest, highest) = bounds.split_once(',').unwrap_or((bounds, bounds));
        let is_within = |bound: &str, is_closed: bool, side: Ordering| {
            let order = compare(&own, &numbers(bound));
            bound.trim().is_empty() || order == side || (is_closed && order.is_eq())
        };
        is_within(lowest, interval.starts_with('['), Ordering::Greater)
            && is_within(highest, interval.ends_with(']'), Ordering::Less)
    })
}

/// The numbers that `version` starts with.
fn numbers(version: &str) -> Vec<u64> {
    let version = version.trim().trim_start_matches('v');
    let mut releases = version.split(|one: char| !one.is_ascii_digit() && one != '.');
    let parts = releases.next().unwrap_or_default().split('.');
    parts.map_while(|part| part.parse().ok()).collect()
}

fn number(version: &[u64], position: usize) -> u64 {
    version.get(position).copied().unwrap_or(0)
}

fn compare(left: &[u64], right: &[u64]) -> Ordering {
    let positions = 0..left.len().max(right.len());
    let left = positions.clone().map(|at| number(left, at));
    left.cmp(positions.map(|at| number(right, at)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_ecosystem_reads_its_own_ranges() {
        use Ecosystem::{Cargo, Maven, Python};
        for (ecosystem, admitting, refusing) in [
            (
                Cargo,
                "1.1|>=1, <2|=1.2.3|1.*|~1.2",
                "1.3|0.9|=1.2.0|>1, <1.1",
            ),
            (
                Python,
                ">=1.2|>1.2|~=1.1|==1.2.*|!=1.2|>= 1, <2rc1|^1.0",
                "==1.2|~=1.1.0|<=1.2|!=1.*|>=1,<1.2.3|^2",
            ),
            (
                Maven,
                "1.2.3|[1.0,2.0)|[1.2.3]|(,1.0],[1.2,)",
                "1.2.4|[1.0,1.2.3)|(1.2.3,)",
            ),
        ] {
            for range in admitting.split('|') {
                assert!(is_in_range(ecosystem, "1.2.3", range), "{range}");
            }
            for range in refusing.split('|') {
                assert!(!is_in_range(ecosystem, "1.2.3", range), "{range}");
            }
        }
    }
}
