//! Which Go files a build for 64-bit Linux leaves out.

use crate::paths;

/// Systems and processors other than 64-bit Linux, as file names and build constraints write them.
const OTHER_PLATFORMS: [&str; 20] = [
    "windows",
    "darwin",
    "freebsd",
    "netbsd",
    "openbsd",
    "dragonfly",
    "solaris",
    "plan9",
    "aix",
    "js",
    "wasm",
    "wasip1",
    "386",
    "arm",
    "arm64",
    "ppc64le",
    "s390x",
    "riscv64",
    "mips",
    "ignore",
];

/// Whether the file's name, or a build constraint in its `header`, rules out 64-bit Linux.
pub(super) fn is_for_another_platform(path: &str, header: &str) -> bool {
    let stem = paths::without_extension(paths::file_name(path));
    if let Some((_, suffix)) = stem.rsplit_once('_')
        && is_false_here(suffix)
    {
        return true;
    }
    let Some(constraint) = header
        .lines()
        .find_map(|line| line.strip_prefix("//go:build "))
    else {
        return false;
    };
    // The constraint is read as a plain list of alternatives, so its brackets are ignored.
    constraint.split("||").all(|alternative| {
        alternative
            .split("&&")
            .any(|term| is_false_here(term.trim_matches([' ', '(', ')'])))
    })
}

fn is_false_here(term: &str) -> bool {
    OTHER_PLATFORMS.contains(&term)
        || matches!(term, "!linux" | "!unix" | "!amd64")
        || term.starts_with("!go1")
}
