//! Packages as text.

use heal::PackageChange;

use super::markdown::write_package;
use super::{PackageEntry, SectionPackage};
use crate::page::List;
use crate::report::{MergeRule, Report};
use crate::text::{BOLD, Writer, code_span};

impl Report for List<PackageEntry> {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for entry in &self.results {
            out.stale_tag(entry.stale)
                .path(&entry.sidecar.path)
                .put(BOLD, &format!("  {}", entry.id))
                .note(&format!("  {}", outcome(entry.sidecar.changed)));
        }
        out.list_end_or(self, "The plan has no open sections.");
    }
}

impl Report for SectionPackage {
    const MERGE: MergeRule<Self> = MergeRule::SIDE_BY_SIDE;

    fn write_text(&self, out: &mut Writer<'_>) {
        write_package(out, &self.package, self.similar.as_deref());
        out.blank_line();
        out.note(&footer(&self.sidecar.path, self.sidecar.changed));
    }

    /// A model has no use for the sidecar.
    fn write_terse(&self, out: &mut Writer<'_>) {
        write_package(out, &self.package, self.similar.as_deref());
        out.keep_whole();
    }
}

fn footer(path: &str, change: PackageChange) -> String {
    format!("Sidecar {}: {}.", code_span(path), outcome(change))
}

/// The most bytes that the footer takes with its line ends. What is cut must not depend on whether
/// this call wrote the sidecar.
pub(super) fn footer_size(path: &str) -> usize {
    footer(path, PackageChange::Stamp).len() + 2
}

fn outcome(change: PackageChange) -> &'static str {
    match change {
        PackageChange::Nothing => "not rewritten",
        PackageChange::Stamp => "only the stamp changed",
        PackageChange::Content => "the content changed",
    }
}
