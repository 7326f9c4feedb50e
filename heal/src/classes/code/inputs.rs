//! Which files the `code` class is built from, and what it keeps of each.

use extract::text_files::{
    has_names, kept_text, may_name_code, size_limit_of, unparsed_format, words_of,
};
use extract::{Extractor, FileKind};
use graph::sqlite::PackedFile;
use staleness::{Role, Selector};

use super::credentials::without_credentials;
use crate::classes::file_store::Bounds;

pub(super) struct CodeSelector(pub Bounds);

impl Selector for CodeSelector {
    fn role(&self, path: &str) -> Option<Role> {
        let bounds = &self.0;
        let is_read = match extract::classify(path) {
            Some(FileKind::Source) => bounds.filter.admits(path),
            // `include = ["src"]` must not lose the `tsconfig.json` that `src` depends on.
            Some(FileKind::Project) => !bounds.excludes(path),
            None => may_name_code(path) && bounds.filter.admits(path),
        };
        is_read.then_some(Role::Read)
    }

    fn enters(&self, path: &str) -> bool {
        self.0.enters(path)
    }

    /// A file that can't be read comes with no bytes. That is worth reporting only if it holds code.
    fn is_input(&self, path: &str, bytes: &[u8]) -> bool {
        let is_parsed = extract::classify(path).is_some() && extract::is_input(path, bytes);
        let is_text = has_names(path, bytes) && may_name_code(path) && self.0.filter.admits(path);
        is_parsed || is_text || unparsed_format(path).is_some()
    }

    fn size_limit(&self) -> u64 {
        self.0.size_limit
    }

    fn size_limit_of(&self, path: &str) -> u64 {
        size_limit_of(path, self.0.size_limit)
    }
}

/// The stored form of the file at `path`.
pub(super) fn pack(
    extractor: &mut Extractor,
    path: &str,
    text: &str,
) -> graph::Result<Option<PackedFile>> {
    // A project file is read as a server would get it, so that a replica equals this store.
    let public_text;
    let mut text = text;
    if extract::classify(path) == Some(FileKind::Project)
        && extract::is_input(path, text.as_bytes())
    {
        public_text = without_credentials(text);
        text = &public_text;
    }
    let mut extraction = None;
    if extract::is_input(path, text.as_bytes()) {
        extraction = extractor.extract(path, text);
    }
    let Some(extraction) = extraction else {
        return PackedFile::text_file(words_of(text)).map(Some);
    };
    let packed = PackedFile::project_file(&extraction.declarations, extraction.is_partial)?;
    Ok(Some(match extraction.source {
        Some(source) => {
            let text = kept_text(path, text);
            packed.with_source(source.language, &text, &source.symbols, &source.facts)?
        }
        // The text and the words of a hidden file, such as an `.npmrc`, may be secrets.
        None if graph::paths::file_name(path).starts_with('.') => packed,
        // An entry point in a `package.json` names code as any other setting may.
        None if may_name_code(path) => packed.with_project_text(text)?.with_words(words_of(text)),
        None => packed.with_project_text(text)?,
    }))
}
