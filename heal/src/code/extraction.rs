//! The first half of a code refresh: parse what changed, on all cores.

use std::path::Path;
use std::time::SystemTime;

use extract::Extractor;
use graph::sqlite::{CodeWriter, PackedFile};
use staleness::{Content, Reading, Scan, Selector, decode_text, parallel, read_file};

use crate::target::Pace;
use crate::{HealError, Phase};

/// Puts the changed files of `scan` into the store and removes the deleted ones. Returns how many
/// were parsed.
pub(super) fn store_changes(
    root: &Path,
    scan: &mut Scan,
    selector: &dyn Selector,
    writer: &mut CodeWriter,
    pace: Pace<'_>,
) -> Result<usize, HealError> {
    let (deleted, changed): (Vec<_>, Vec<_>) =
        scan.changes().into_iter().partition(|c| c.is_deleted);
    for file in deleted {
        writer.remove_file(&file.path)?;
    }
    pace.progress.begin(Phase::Extracting, changed.len());
    parallel::for_each(
        &changed,
        Extractor::default,
        |extractor, file| -> Result<_, HealError> {
            let reading = read_file(root, &file.path, selector)?;
            let packed = reading
                .as_ref()
                .map(|reading| pack(extractor, &file.path, reading));
            Ok((packed.transpose()?.flatten(), reading))
        },
        |file, extracted| {
            let (packed, reading) = extracted?;
            // The file may have changed again since the scan.
            scan.record(&file.path, reading.as_ref());
            match packed {
                Some(packed) => writer.put_file(&file.path, packed, SystemTime::now())?,
                None => writer.remove_file(&file.path)?,
            }
            pace.step()
        },
    )?;
    Ok(changed.len())
}

fn pack(
    extractor: &mut Extractor,
    path: &str,
    reading: &Reading,
) -> graph::Result<Option<PackedFile>> {
    if !matches!(reading.content, Content::Hashed(_)) {
        return Ok(None);
    }
    let text = decode_text(&reading.bytes);
    let Some(extraction) = extractor.extract(path, &text) else {
        return Ok(None);
    };
    let packed = PackedFile::project_file(&extraction.declarations, extraction.is_partial)?;
    Ok(Some(match extraction.source {
        Some(source) => {
            packed.with_source(source.language, &text, &source.symbols, &source.facts)?
        }
        None => packed,
    }))
}
