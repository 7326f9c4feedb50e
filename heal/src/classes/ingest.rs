//! The first half of a refresh from files: read and parse what changed, on all cores.

use std::path::Path;

use staleness::{Content, Scan, Selector, decode_text, parallel, read_file};

use crate::entry::Monitor;
use crate::error::HealError;
use crate::progress::Phase;

/// Turns each changed file of `scan` into its stored form with `pack`, and hands that to `store`,
/// or `None` for a file that has no content any more. Returns how many files were parsed.
pub(crate) fn ingest<State: Default, Packed: Send>(
    root: &Path,
    scan: &mut Scan,
    selector: &dyn Selector,
    monitor: Monitor<'_>,
    pack: impl Fn(&mut State, &str, &str) -> graph::Result<Option<Packed>> + Sync,
    mut store: impl FnMut(&str, Option<Packed>) -> graph::Result<()>,
) -> Result<usize, HealError> {
    let has_content = |content| matches!(content, Content::Hashed(_));
    let paths = scan.changes().into_iter().map(|change| change.path);
    let (mut to_read, others): (Vec<_>, Vec<_>) =
        paths.partition(|path| scan.manifest().content(path).is_some_and(has_content));
    for path in others {
        store(&path, None)?;
    }
    to_read.extend(scan.take_unread());
    let mut parsed = 0;
    monitor.progress.begin(Phase::Extracting, to_read.len());
    parallel::for_each(
        &to_read,
        State::default,
        |state, path| -> Result<_, HealError> {
            let reading = read_file(root, path, selector)?;
            let packed = match &reading {
                Some(reading) if has_content(reading.content) => {
                    pack(state, path, &decode_text(&reading.bytes))?
                }
                _ => None,
            };
            Ok((packed, reading))
        },
        |path, extracted| {
            let (packed, reading) = extracted?;
            // The file may have changed again since the scan.
            scan.record(path, reading.as_ref());
            parsed += usize::from(packed.is_some());
            store(path, packed)?;
            monitor.step()
        },
    )?;
    Ok(parsed)
}
