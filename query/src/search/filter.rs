//! `--kind`, `--lang` and `--path`, for either retriever.

use graph::sqlite::{LexicalUnit, Nearest, ScanFilter, VectorIndex};
use graph::{TextUnit, Vector};

use crate::SearchFilter;
use crate::code::PathGlobs;
use crate::failure::Result;

pub(super) struct Filter<'a> {
    given: &'a SearchFilter,
    globs: PathGlobs,
    /// Whether passages are left out whatever the kinds.
    is_code_only: bool,
}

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

    pub fn is_open(&self) -> bool {
        *self.given == SearchFilter::default()
    }

    pub fn admits(&self, unit: &LexicalUnit) -> bool {
        is_among(&self.given.kinds, &unit.kind)
            && is_among(&self.given.languages, &unit.language)
            && self.globs.admit(&unit.path)
    }

    pub fn nearest(
        &self,
        index: &VectorIndex,
        probe: &Vector,
        count: usize,
    ) -> graph::Result<Nearest> {
        let admits_kind = |kind: &str| is_among(&self.given.kinds, kind);
        let admits_file = |path: &str| {
            let language = extract::language_name(path);
            (language.is_some() || (!self.is_code_only && admits_kind(TextUnit::PASSAGE)))
                && is_among(&self.given.languages, language.unwrap_or(extract::MARKDOWN))
                && self.globs.admit(path)
        };
        let started = std::time::Instant::now();
        let found = index.nearest(
            probe,
            count,
            ScanFilter {
                admits_file: &admits_file,
                admits_kind: (!self.given.kinds.is_empty()).then_some(&admits_kind),
            },
        );
        tracing::debug!(
            micros = started.elapsed().as_micros(),
            "scanned the vectors"
        );
        found
    }
}
