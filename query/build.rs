//! Turns the `pub mod` lines of `src/commands/mod.rs` into the list of commands, so that a command
//! is named once. A macro could do it too, but rustfmt doesn't see modules that a macro declares.

use std::path::PathBuf;
use std::{env, fs, io};

const LIST: &str = "src/commands/mod.rs";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={LIST}");
    let mut entries = Vec::new();
    for line in fs::read_to_string(LIST)?.lines() {
        if let Some(declaration) = line.strip_prefix("pub mod ") {
            let module = declaration.split(';').next().unwrap_or_default();
            let command = format!("crate::commands::{module}::{}", type_name(module));
            entries.push(format!("CommandEntry::of::<{command}>()"));
        }
    }
    let count = entries.len();
    let entries = entries.join(",\n");
    let code = format!("static COMMANDS: [CommandEntry; {count}] = [\n{entries}\n];\n");
    let out_dir = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(PathBuf::from(out_dir).join("command_list.rs"), code)
}

/// The module `file_symbols` defines the command `FileSymbolsCommand`.
fn type_name(module: &str) -> String {
    let mut name = String::new();
    for word in module.split('_') {
        let mut letters = word.chars();
        name.extend(letters.next().map(|first| first.to_ascii_uppercase()));
        name.extend(letters);
    }
    name + "Command"
}
