//! pip's lists of requirements, as far as they ask for versions.

use graph::naming::is_test_folder;

use super::project::{distribution_name, required_by};
use crate::distribution::{Distribution, Ecosystem};
use crate::paths;

/// The lists in a `requirements` folder that are about the program, and not about tools or old versions.
const MAIN_LISTS: [&str; 5] = [
    "base.txt",
    "common.txt",
    "main.txt",
    "prod.txt",
    "production.txt",
];
/// A list below one of these is for building pages, or belongs to a sample.
const OTHER_FOLDERS: [&str; 4] = ["doc", "docs", "example", "examples"];

/// Whether the file at `path` lists what a program needs to run, going by the usual names.
pub(in crate::languages) fn is_requirements_file(path: &str) -> bool {
    let name = paths::file_name(path);
    let folder = paths::folder_of(path);
    let is_main = paths::file_name(folder) == "requirements" && MAIN_LISTS.contains(&name);
    let is_other = |part: &str| OTHER_FOLDERS.contains(&part) || is_test_folder(part);
    (name == "requirements.txt" || is_main) && !folder.split('/').any(is_other)
}

/// What the list requires. It publishes nothing.
pub(in crate::languages) fn read_requirements(text: &str) -> Distribution {
    let mut distribution = Distribution::new(Ecosystem::Python, "");
    for line in text.lines() {
        let Some(requirement) = requirement_in(line) else {
            continue;
        };
        if let Some(required) = required_by(&requirement) {
            distribution.require(&distribution_name(&requirement), required);
        }
    }
    distribution
}

/// The requirement on `line`, as a manifest would write it.
fn requirement_in(line: &str) -> Option<String> {
    // A comment, an option such as `--hash` or a backslash ends it.
    let words = line.split_whitespace();
    let words = words.skip_while(|word| matches!(*word, "-e" | "--editable"));
    let words = words.take_while(|word| !word.starts_with(['#', '-', '\\']));
    let requirement = Vec::from_iter(words).join(" ");
    if let Some((url, name)) = requirement.split_once("#egg=") {
        return Some(format!("{} @ {url}", distribution_name(name)));
    }
    if requirement.is_empty() {
        return None;
    }
    Some(requirement.trim_end_matches('\\').to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distribution::Required::{Revision, Versions};

    #[test]
    fn only_the_lists_of_the_program_itself_count() {
        for path in ["requirements.txt", "api/requirements/base.txt"] {
            assert!(is_requirements_file(path), "{path}");
        }
        for path in [
            "requirements/tests-min.txt",
            "docs/requirements.txt",
            "tests/app/requirements.txt",
            "base.txt",
        ] {
            assert!(!is_requirements_file(path), "{path}");
        }
    }

    #[test]
    fn pins_are_read_among_options_hashes_and_comments() {
        let text = "\
# flask==0.1
-r base.txt
--index-url https://example.invalid/simple?a=b
Flask[async] >= 3.0, <4  # the web, ==2 once
Werkzeug==3.1.3 ; python_version >= '3.9' \\
    --hash=sha256:0a
jinja2==3.1.4\\
    --hash=sha256:0b
click
=====
-e git+https://example.invalid/money.git@v2#egg=Money-Kit&subdirectory=kit
";
        let expected = [
            ("flask", Versions(">= 3.0, <4".to_owned())),
            ("werkzeug", Versions("==3.1.3".to_owned())),
            ("jinja2", Versions("==3.1.4".to_owned())),
            ("money_kit", Revision("v2".to_owned())),
        ];
        let expected = expected.map(|(name, required)| (name.to_owned(), required));
        assert_eq!(read_requirements(text).requirements, expected);
    }
}
