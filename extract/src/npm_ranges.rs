//! npm's ranges of versions. What marks a prerelease is passed over.

const OPERATORS: [char; 5] = ['^', '~', '<', '>', '='];

/// Whether `text` is a range, and not a tag, a name or an address.
pub(crate) fn is_range(text: &str) -> bool {
    let version = text.trim_start_matches(OPERATORS).trim_start();
    let is_number = version
        .trim_start_matches('v')
        .starts_with(|first: char| first.is_ascii_digit());
    (is_number || matches!(version, "" | "*" | "x")) && !text.contains('/')
}

/// Whether `version` is in `range`. A package without a version fits only a range of all.
pub(crate) fn satisfies(version: &str, range: &str) -> bool {
    let version = numbers(version);
    range.split("||").any(|alternative| {
        if let Some((lowest, highest)) = alternative.split_once(" - ") {
            return holds(&version, ">=", lowest) && holds(&version, "<=", highest);
        }
        let mut words = alternative.split_whitespace();
        while let Some(word) = words.next() {
            let bound = word.trim_start_matches(OPERATORS);
            let operator = &word[..word.len() - bound.len()];
            let bound = match bound {
                "" => words.next().unwrap_or_default(),
                _ => bound,
            };
            if !holds(&version, operator, bound) {
                return false;
            }
        }
        true
    })
}

fn holds(version: &[u64], operator: &str, bound: &str) -> bool {
    let bound = numbers(bound);
    if bound.is_empty() {
        return true;
    }
    // Only as many numbers count as the bound has.
    let Some(version) = version.get(..bound.len()) else {
        return false;
    };
    let fixed = match operator {
        "<" => return version < &bound[..],
        "<=" => return version <= &bound[..],
        ">" => return version > &bound[..],
        ">=" => 0,
        "^" => 1 + bound.iter().take_while(|number| **number == 0).count(),
        "~" => 2,
        _ => bound.len(),
    };
    version >= &bound[..] && version.iter().take(fixed).eq(bound.iter().take(fixed))
}

/// The numbers of a version, up to the first `x` or `*`.
fn numbers(version: &str) -> Vec<u64> {
    let version = version.trim().trim_start_matches('v');
    let release = version.split(['-', '+']).next().unwrap_or_default();
    let parts = release.split('.');
    parts.map_while(|part| part.parse().ok()).collect()
}

#[cfg(test)]
mod tests {
    use super::satisfies;

    #[test]
    fn ranges_hold_as_npm_has_them() {
        for range in [
            "*",
            "",
            "^1.1.9",
            "~1.2",
            "1.x",
            ">= 1 <2",
            "1.0 - 1.2",
            "3 || 1.2.3",
        ] {
            assert!(satisfies("1.2.3", range), "{range}");
        }
        for range in ["^2", "^1.3.0", "~1.1.0", "1.2.4", ">1.2", "<1.2.3"] {
            assert!(!satisfies("1.2.3", range), "{range}");
        }
        assert!(!satisfies("0.3.0", "^0.2.0"));
        assert!(!satisfies("", "^4"));
    }
}
