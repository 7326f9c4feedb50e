//! From a path or a module's name, as a report has it, to the indexed files that it may mean.

use graph::naming::segments;
use graph::paths;
use graph::sqlite::Catalog;
use rustc_hash::FxHashMap;

/// These stand for their folder.
const PACKAGE_FILES: [&str; 3] = ["__init__", "index", "mod"];
/// No module is nested deeper.
const MOST_MODULE_PARTS: usize = 12;

/// The indexed files, by the last part of their module.
pub(super) struct FileFinder<'c> {
    catalog: &'c Catalog,
    files: FxHashMap<&'c str, Vec<usize>>,
}

/// The parts of `path` as a module, last first.
fn module_parts(path: &str) -> impl Iterator<Item = &str> {
    let mut parts = paths::without_extension(path).rsplit('/').peekable();
    if path.contains('/') {
        parts.next_if(|last| PACKAGE_FILES.contains(last));
    }
    parts
}

/// The name of the file at `path`, without its extension.
fn stem_of(path: &str) -> &str {
    paths::file_name(paths::without_extension(path))
}

impl<'c> FileFinder<'c> {
    pub fn new(catalog: &'c Catalog) -> Self {
        let mut files = FxHashMap::<_, Vec<_>>::default();
        for (position, file) in catalog.files.iter().enumerate() {
            let stem = stem_of(&file.path);
            files.entry(stem).or_default().push(position);
            if let Some(package) = module_parts(&file.path).next()
                && package != stem
            {
                files.entry(package).or_default().push(position);
            }
        }
        Self { catalog, files }
    }

    /// The files that the path `given` may mean. It may be longer than theirs, as on another
    /// machine, or shorter.
    pub fn at_path(&self, given: &str) -> Vec<usize> {
        let given = given.trim_start_matches("./").trim_start_matches("../");
        let given_length = given.split('/').count();
        self.best(stem_of(given), |path| {
            let pairs = path.rsplit('/').zip(given.rsplit('/'));
            let shared = pairs.take_while(|(own, other)| own == other).count();
            let is_whole = shared == given_length || shared == path.split('/').count();
            // The same file name in another folder is more likely another library's file.
            if is_whole || shared > 1 { shared } else { 0 }
        })
    }

    /// The files of the longest module that `given`, such as `shop.cart.Cart.total`, starts with.
    pub fn of_module(&self, given: &str) -> Vec<usize> {
        let parts = segments(given);
        for length in (2..=parts.len().min(MOST_MODULE_PARTS)).rev() {
            let module = &parts[..length];
            let files = self.best(module[length - 1], |path| {
                let pairs = module_parts(path).zip(module.iter().rev());
                let shared = pairs.take_while(|(own, other)| own == *other).count();
                if shared > 1 { shared } else { 0 }
            });
            if !files.is_empty() {
                return files;
            }
        }
        Vec::new()
    }

    /// Of the files under `name`, those that `fit` best. A fit of 0 is none.
    fn best(&self, name: &str, fit: impl Fn(&str) -> usize) -> Vec<usize> {
        let files = self.files.get(name).map_or(&[][..], Vec::as_slice);
        let fit_of = |file: &usize| fit(&self.catalog.files[*file].path);
        let best_fit = files.iter().map(fit_of).max().unwrap_or(0).max(1);
        let best = files.iter().filter(|file| fit_of(file) == best_fit);
        best.copied().collect()
    }
}
