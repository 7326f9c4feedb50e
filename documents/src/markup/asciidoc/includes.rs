//! AsciiDoc's `include::`, and the attributes that its paths are written with.

use graph::{EdgeClass, paths};
use rustc_hash::FxHashMap;

use crate::hint::{Hint, Referent};
use crate::markup::page::{Page, covering_range};

/// A longer value is no path. The bound also stops attributes that double each other.
const LONGEST_VALUE: usize = 300;

/// The attributes that a page has defined so far.
#[derive(Default)]
pub(super) struct Attributes(FxHashMap<String, String>);

impl Attributes {
    /// Takes in `line` if it is an entry such as `:sourcedir: ../src`, and says whether it is.
    pub fn define(&mut self, line: &str) -> bool {
        let Some((name, value)) = line.strip_prefix(':').and_then(|rest| rest.split_once(':'))
        else {
            return false;
        };
        let is_name_part = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | '!');
        if name.is_empty() || !name.chars().all(is_name_part) {
            return false;
        }
        let value = self.expand(value.trim());
        if name.contains('!') || value.len() > LONGEST_VALUE {
            self.0.remove(name.trim_matches('!'));
        } else {
            self.0.insert(name.to_owned(), value);
        }
        true
    }

    /// `text` with each `{name}` replaced, except those that the page doesn't define.
    pub fn expand(&self, text: &str) -> String {
        let mut expanded = String::new();
        for piece in text.split_inclusive('}') {
            if let Some((before, name)) = piece.rsplit_once('{')
                && let Some(value) = name.strip_suffix('}').and_then(|name| self.value(name))
                && expanded.len() <= LONGEST_VALUE
            {
                expanded += before;
                expanded += value;
            } else {
                expanded += piece;
            }
        }
        expanded
    }

    fn value(&self, name: &str) -> Option<&str> {
        match self.0.get(name) {
            Some(value) => Some(value),
            None => (name == "docdir").then_some("."),
        }
    }
}

/// Notes the file in `target[options]`, which follows `include::`.
pub(super) fn read(page: &mut Page<'_>, attributes: &Attributes, include: &str, line: u32) {
    let parts = include.strip_suffix(']').and_then(|it| it.split_once('['));
    let Some((target, options)) = parts else {
        return;
    };
    let target = attributes.expand(target);
    if target.is_empty() || target.contains("://") {
        return;
    }
    // The build defines this attribute, so only the end of the path is known.
    if let Some((_, ending)) = target.rsplit_once('}') {
        let hint = Hint::unscoped(Referent::Included);
        page.add_mention(ending.trim_start_matches('/'), line, Some(hint));
        return;
    }
    let path = match target.split_once('$') {
        Some((coordinates, file)) => antora_path(page.path, coordinates, file),
        None => paths::follow(paths::folder_of(page.path), &target),
    };
    let range = lines_option(options).and_then(|list| covering_range(list, ".."));
    page.add_file(EdgeClass::Embedded, Vec::from_iter(path), range, line);
}

/// The value of `lines=` among `options`. It is quoted if it has commas.
fn lines_option(options: &str) -> Option<&str> {
    let (_, rest) = options.split_once("lines=")?;
    match rest.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(['"', '\'']).next(),
        None => rest.split(',').next(),
    }
}

/// The path of Antora's resource `module:family$file`, if it is in the component of `page`.
fn antora_path(page: &str, coordinates: &str, file: &str) -> Option<String> {
    let is_module = |folder: &&str| paths::file_name(paths::folder_of(folder)) == "modules";
    let own_module = paths::folders_above(page).find(is_module)?;
    let relative = match coordinates.split_once(':') {
        None => format!("{coordinates}s/{file}"),
        Some((_, rest)) if rest.contains(':') => return None,
        Some((module, family)) => format!("../{module}/{family}s/{file}"),
    };
    paths::follow(own_module, &relative)
}
