//! The language of a script that has no extension.

use crate::paths;

/// The programs that run scripts, without their versions, and the extension of what each runs.
const INTERPRETERS: [(&str, &[&str]); 7] = [
    ("py", &["python", "pypy", "uv"]),
    ("js", &["node", "nodejs", "zx"]),
    ("ts", &["bun", "deno", "ts-node", "tsx"]),
    ("sh", &["bash", "sh", "dash", "ash", "ksh"]),
    ("rb", &["ruby", "jruby"]),
    ("php", &["php"]),
    ("lua", &["lua", "luajit"]),
];

/// The programs that only start the one named after them.
const LAUNCHERS: [&str; 2] = ["env", "npx"];

/// The extension that `text` would have, going by its `#!` line.
pub(super) fn extension_for(text: &str) -> Option<&'static str> {
    let command = text.strip_prefix("#!")?.lines().next()?;
    let is_passed_over =
        |word: &&str| word.starts_with('-') || word.contains('=') || LAUNCHERS.contains(word);
    let mut programs = command.split_whitespace().map(paths::file_name);
    let program = programs.find(|word| !is_passed_over(word))?;
    let program = program.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.');
    let known = INTERPRETERS.iter().find(|(_, all)| all.contains(&program));
    known.map(|(extension, _)| *extension)
}
