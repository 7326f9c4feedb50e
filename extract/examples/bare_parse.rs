//! Parses the source files that standard input names, each ended by a NUL, on all cores, and does
//! nothing with the trees. No first answer can be quicker, so the benchmark prints this beside it.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::{fs, io, thread};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The default of `max_file_size`.
const LARGEST_FILE: u64 = 2 << 20;

fn parse(parser: &mut tree_sitter::Parser, path: &str) -> Option<tree_sitter::Tree> {
    extract::language_name(path)?;
    let metadata = fs::symlink_metadata(path).ok()?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE {
        return None;
    }
    let bytes = fs::read(path).ok()?;
    let text = String::from_utf8_lossy(&bytes);
    parser
        .set_language(extract::grammar_of(path, &text)?)
        .ok()?;
    parser.parse(&*text, None)
}

fn main() -> io::Result<()> {
    let listing = io::read_to_string(io::stdin())?;
    let paths = Vec::from_iter(listing.split('\0'));
    let next = AtomicUsize::new(0);
    let parsed = AtomicUsize::new(0);
    let cores = thread::available_parallelism()?.get();
    thread::scope(|scope| {
        for _ in 0..cores {
            scope.spawn(|| {
                let mut parser = tree_sitter::Parser::new();
                while let Some(path) = paths.get(next.fetch_add(1, Ordering::Relaxed)) {
                    if parse(&mut parser, path).is_some() {
                        parsed.fetch_add(1, Ordering::Relaxed);
                    }
                }
            });
        }
    });
    println!("{}", parsed.into_inner());
    Ok(())
}
