//! `--kind`, `--lang` and `--path`, for either retriever.

use std::time::Instant;

use documents::Format;
use graph::sqlite::{CatalogFile, Nearest, ScanFilter, UnitKind, VectorIndex};
use graph::{TextUnit, Vector};

use crate::code::PathGlobs;
use crate::failure::Result;
use crate::options::SearchFilter;

/// A [`SearchFilter`] with its globs compiled.
pub(crate) struct Filter<'a> {
    given: &'a SearchFilter,
    globs: PathGlobs,
    /// Whether passages are left out whatever the kinds.
    is_code_only: bool,
}

/// An empty list admits everything.
fn is_among(wanted: &[String], value: &str) -> bool {
    wanted.is_empty() || wanted.iter().any(|one| one == value)
}

impl<'a> Filter<'a> {
    pub fn new(given: &'a SearchFilter) -> Result<Self> {
        Ok(Self {
            given,
            globs: PathGlobs::new(&given.paths)?,
            is_code_only: false,
        })
    }

    pub fn without_passages(self) -> Self {
        Self {
            is_code_only: true,
            ..self
        }
    }

    pub(super) fn admits(&self, file: &CatalogFile, kind: UnitKind) -> bool {
        self.admits_kind(kind.name())
            && is_among(&self.given.languages, &file.language)
            && self.globs.admit(&file.path)
    }

    pub(super) fn admits_path(&self, path: &str) -> bool {
        self.globs.admit(path)
    }

    fn admits_kind(&self, kind: &str) -> bool {
        is_among(&self.given.kinds, kind)
    }

    fn admits_file(&self, path: &str) -> bool {
        let admits_passages = !self.is_code_only && self.admits_kind(TextUnit::PASSAGE);
        let language = match extract::language_name(path) {
            Some(language) => language,
            None if admits_passages => Format::of(path).map_or("", Format::name),
            None => return false,
        };
        is_among(&self.given.languages, language) && self.globs.admit(path)
    }

    /// The `count` vectors nearest to `probe`, of those that it admits.
    pub(super) fn nearest(
        &self,
        index: &VectorIndex,
        probe: &Vector,
        count: usize,
    ) -> graph::Result<Nearest> {
        let admits_kind = |kind: &str| self.admits_kind(kind);
        let mut filter = ScanFilter {
            admits_file: &|path| self.admits_file(path),
            admits_kind: None,
        };
        if !self.given.kinds.is_empty() {
            filter.admits_kind = Some(&admits_kind);
        }
        let started = Instant::now();
        let found = index.nearest(probe, count, filter);
        let micros = started.elapsed().as_micros();
        tracing::debug!(micros, "scanned the vectors");
        found
    }
}
