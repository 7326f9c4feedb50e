//! Files that are not parsed, and may still name code: templates, settings and other languages.

use std::borrow::Cow;

use rustc_hash::FxHashSet;

use crate::caps::lossless::{LARGEST_NOTEBOOK, MOST_WORDS};
use crate::languages::{unread_language, without_outputs};
use crate::paths;

/// Stands for every word in a file that has too many to keep.
pub const ANY_WORD: &str = "";

/// Formats that hold code, with the name that a user knows them by.
const TEMPLATES: &[(&str, &[&str])] = &[
    ("Razor", &["razor", "cshtml", "vbhtml"]),
    ("ERB", &["erb"]),
    ("HTML", &["html", "htm"]),
    ("XAML", &["xaml", "axaml"]),
    ("JSP", &["jsp"]),
    (
        "template",
        &[
            "jinja", "jinja2", "j2", "twig", "haml", "slim", "hbs", "ejs", "pug", "liquid", "njk",
            "tmpl", "tpl", "gohtml", "ftl", "mustache",
        ],
    ),
];

/// Prose for people. The plan class reads what it says of code.
const PROSE: &[&str] = &[
    "md", "markdown", "rst", "rest", "adoc", "asciidoc", "tex", "pdf",
];

/// Data, styles and binary formats, in which a name is no use of code.
const DATA: &[&str] = &[
    "txt", "po", "pot", "mo", "css", "scss", "sass", "less", "csv", "tsv", "lock", "sum", "map",
    "snap", "log", "patch", "diff", "jsonl", "geojson", "pem", "crt", "key", "svg", "png", "jpg",
    "jpeg", "gif", "ico", "webp", "avif", "bmp", "tif", "tiff", "woff", "woff2", "ttf", "otf",
    "eot", "mp3", "mp4", "wav", "webm", "zip", "gz", "bz2", "xz", "zst", "lzma", "tar", "tgz",
    "jar", "class", "pyc", "o", "a", "so", "dll", "exe", "wasm", "bin", "dat", "db", "sqlite",
    "sqlite3", "dbf", "shp", "shx", "prj",
];

/// Whether the file at `path` is written for people, such as a manual or a licence.
pub fn is_prose(path: &str) -> bool {
    let extension = paths::extension(path);
    let stem = paths::without_extension(paths::file_name(path));
    let is_notice = matches!(extension, "" | "txt") && !stem.contains(char::is_lowercase);
    is_notice || PROSE.contains(&extension)
}

/// Whether the words of the file at `path` are worth keeping, if it is not parsed.
pub fn may_name_code(path: &str) -> bool {
    let name = paths::file_name(path);
    let is_lock_file = name.contains("-lock.") || name.contains(".lock.");
    let extension = paths::extension(path).to_lowercase();
    !name.starts_with('.')
        && name != "intel.toml"
        && !is_lock_file
        && !is_prose(path)
        && !DATA.contains(&&*extension)
}

/// Whether such a file has any text in which a name could stand. In JSON, only a string value can.
pub fn has_names(path: &str, bytes: &[u8]) -> bool {
    if paths::extension(path) != "json" {
        return !bytes.is_empty();
    }
    let ends_value = |rest: &[u8]| !rest.trim_ascii_start().starts_with(b":");
    bytes
        .split(|byte| *byte == b'"')
        .skip(2)
        .step_by(2)
        .any(ends_value)
}

/// The name of the format of the file at `path`, if that is one that holds code and isn't parsed.
pub fn unparsed_format(path: &str) -> Option<&'static str> {
    let extension = paths::extension(path);
    let template = TEMPLATES.iter().find(|(_, all)| all.contains(&extension));
    unread_language(path).or(template.map(|(name, _)| *name))
}

/// How large the file at `path` may be, where others may have `limit` bytes.
pub fn size_limit_of(path: &str, limit: u64) -> u64 {
    if paths::extension(path) == "ipynb" {
        return limit.max(LARGEST_NOTEBOOK);
    }
    limit
}

/// What is kept of the source file at `path`, for answers to quote and to search. It has the same
/// lines and the same code as `text`.
pub fn kept_text<'t>(path: &str, text: &'t str) -> Cow<'t, str> {
    if paths::extension(path) == "ipynb"
        && let Some(cells) = without_outputs(text)
    {
        return cells.into();
    }
    text.into()
}

/// Whether `character` can be part of a name.
pub fn is_word_part(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The words of `text` that could be names.
pub fn words_of(text: &str) -> Vec<&str> {
    let mut words = FxHashSet::default();
    for word in text.split(|character| !is_word_part(character)) {
        if word.starts_with(|first: char| !first.is_numeric()) {
            words.insert(word);
        }
        if words.len() > MOST_WORDS {
            return vec![ANY_WORD];
        }
    }
    words.into_iter().collect()
}
