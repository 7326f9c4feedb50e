//! Prints the module cycles and dense idioms of the workspace whose root is the first argument.

use std::path::PathBuf;
use std::process::ExitCode;

fn main() -> layout::Result<ExitCode> {
    let root = std::env::args_os().nth(1).unwrap_or_else(|| ".".into());
    let root = PathBuf::from(root);

    let cycles = layout::module_cycles(&root)?;
    for cycle in &cycles {
        println!("{cycle}");
    }
    let idioms = layout::dense_idioms(&root)?;
    for idiom in &idioms {
        println!("{idiom}");
    }
    println!("{} cycles, {} dense idioms", cycles.len(), idioms.len());

    if cycles.is_empty() && idioms.is_empty() {
        Ok(ExitCode::SUCCESS)
    } else {
        Ok(ExitCode::FAILURE)
    }
}
