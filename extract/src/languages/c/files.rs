//! Which files are C++, and which are written to be included.

use super::tokens::{Token, tokens_of};
use crate::paths;

pub(super) const CPP_EXTENSIONS: &[&str] = &[
    "cc", "cpp", "cxx", "c++", "cppm", "ccm", "cxxm", "ixx", "cu", "ino", "hh", "hpp", "hxx",
    "h++", "cuh", "inl", "ipp", "tpp", "tcc", "txx",
];
/// Other files can use all that a file with one of these extensions defines.
const HEADER_EXTENSIONS: [&str; 11] = [
    "h", "hh", "hpp", "hxx", "h++", "cuh", "inl", "ipp", "tpp", "tcc", "txx",
];

pub(super) fn is_header(path: &str) -> bool {
    HEADER_EXTENSIONS.contains(&paths::extension(path))
}

pub(super) fn is_source(path: &str) -> bool {
    let extension = paths::extension(path);
    (extension == "c" || CPP_EXTENSIONS.contains(&extension)) && !is_header(path)
}

/// Whether the header `text` has what C doesn't.
pub(super) fn looks_like_cpp(text: &str) -> bool {
    let is_of_cpp = |tokens: &[Token<'_>]| match (tokens[1].text, tokens[2].text) {
        ("class" | "namespace", _) if tokens[2].is_name() => true,
        ("namespace", "{") | ("template", "<") | ("public" | "private", ":") => true,
        ("virtual" | "explicit" | "public", _) if tokens[2].is_word() => true,
        (_, "&") => tokens[0].text == "const" && tokens[1].is_word(),
        // An attribute of C may have a scope too.
        (_, "::") => tokens[1].is_name() && tokens[0].text != "[",
        _ => false,
    };
    let mut tokens = tokens_of(text);
    tokens.insert(0, Token::default());
    tokens.windows(3).any(is_of_cpp)
}
