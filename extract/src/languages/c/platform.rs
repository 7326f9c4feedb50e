//! The macros and files that a usual build for 64-bit Linux is known to have, or to lack.

use crate::paths;

const DEFINED: [&str; 8] = [
    "__STDC__",
    "__linux__",
    "__linux",
    "__unix__",
    "__unix",
    "__GNUC__",
    "__x86_64__",
    "__LP64__",
];
const UNDEFINED: [&str; 28] = [
    "_WIN32",
    "_WIN64",
    "WIN32",
    "__WIN32__",
    "_MSC_VER",
    "__MINGW32__",
    "__MINGW64__",
    "__CYGWIN__",
    "__APPLE__",
    "__MACH__",
    "__FreeBSD__",
    "__NetBSD__",
    "__OpenBSD__",
    "__DragonFly__",
    "__sun",
    "_AIX",
    "__MVS__",
    "__PASE__",
    "__QNX__",
    "__HAIKU__",
    "__VMS",
    "__BORLANDC__",
    "__ANDROID__",
    "__EMSCRIPTEN__",
    "__wasm__",
    "__i386__",
    "__arm__",
    "__aarch64__",
];
const OTHER_PLATFORMS: [&str; 23] = [
    "bsd", "kqueue", "aix", "android", "cygwin", "darwin", "freebsd", "fuchsia", "haiku", "hurd",
    "ibmi", "macos", "netbsd", "openbsd", "os390", "osx", "qnx", "solaris", "sunos", "win",
    "win32", "windows", "zos",
];

/// Whether a folder of `path`, or a word of its name, is that of another platform.
pub(super) fn is_for_another_platform(path: &str) -> bool {
    let stem = paths::without_extension(paths::file_name(path));
    let mut words = stem.rsplit(['_', '-']);
    let last_word = words.next();
    // At the start of a name, these mostly mean what is on a screen.
    let earlier_words = words.filter(|word| !matches!(*word, "win" | "windows"));
    let folders = paths::folder_of(path).split('/');
    let mut all = folders.chain(last_word).chain(earlier_words);
    // No build has a file such as `lexer.in.cc`, from which another is generated.
    stem.ends_with(".in") || all.any(|word| OTHER_PLATFORMS.contains(&word))
}

/// `None` if that is up to the project.
pub(super) fn is_defined(name: &str) -> Option<bool> {
    // A build's configuration defines `HAVE_…` for what it finds, and Linux has most things.
    let is_found = name.starts_with("HAVE_");
    let names_linux = ["_LINUX", "_POSIX", "_UNIX"]
        .iter()
        .any(|end| name.ends_with(end));
    if DEFINED.contains(&name) || is_found || names_linux && !name.contains("NO_") {
        return Some(true);
    }
    UNDEFINED.contains(&name).then_some(false)
}
