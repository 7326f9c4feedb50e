//! What a code span can mean, going by its spelling.

use graph::paths;

const LONGEST_MENTION: usize = 300;
/// Words that people put in backticks all the time, and never define.
const KEYWORDS: [&str; 24] = [
    "true",
    "false",
    "True",
    "False",
    "null",
    "None",
    "Some",
    "Ok",
    "Err",
    "undefined",
    "self",
    "Self",
    "this",
    "if",
    "else",
    "for",
    "match",
    "async",
    "await",
    "pub",
    "fn",
    "const",
    "string",
    "bool",
];

/// The readings of a mention. `a.rs` has two: a file, and the member `rs` of `a`.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Spelling<'a> {
    pub path: Option<&'a str>,
    pub range: Option<(u32, u32)>,
    /// A qualified name, to be looked for in `path` if `is_in_path`.
    pub name: Option<&'a str>,
    pub is_in_path: bool,
}

pub(super) fn parse(text: &str) -> Option<Spelling<'_>> {
    let text = text.trim();
    if text.len() > LONGEST_MENTION || KEYWORDS.contains(&text) {
        return None;
    }
    let (path, range) = split_range(text);
    if range.is_some() {
        return is_path(path).then_some(Spelling {
            path: Some(path),
            range,
            ..Spelling::default()
        });
    }
    if let Some((path, rest)) = text.split_once([':', '#'])
        && is_path(path)
        && !paths::extension(path).is_empty()
    {
        let name = name_in(rest.trim_start_matches(':'));
        return Some(Spelling {
            path: Some(path),
            range: None,
            name,
            is_in_path: true,
        });
    }
    let path = is_path(text).then_some(text);
    let name = name_in(text);
    if path.is_none() && name.is_none() {
        return None;
    }
    Some(Spelling {
        path,
        name,
        ..Spelling::default()
    })
}

/// The qualified name in `Type::name`, `name(args)`, `&Type<T>` and the like.
fn name_in(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(['&', '@']);
    let (name, rest) = text.split_at(text.find(['(', '<', '!']).unwrap_or(text.len()));
    let is_identifier = |part: &str| {
        part.starts_with(|c: char| !c.is_numeric())
            && part
                .chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '_' | '$'))
    };
    let is_closed = rest.is_empty() || rest.ends_with([')', '>', '!']);
    let mut parts = name.split("::").flat_map(|part| part.split('.'));
    (is_closed && parts.all(is_identifier)).then_some(name)
}

fn is_path(text: &str) -> bool {
    let is_plain = |c: char| !c.is_control() && !"*?<>|{}\"'`=,;:#$\\".contains(c);
    let has_extension = paths::extension(text).starts_with(char::is_alphabetic)
        && paths::extension(text).chars().all(char::is_alphanumeric);
    let has_shape_of_path = match text.split_once(' ') {
        // A space is more often that of a command line, unless a folder comes before it.
        Some((first_word, _)) => first_word.contains('/') && has_extension,
        None => text.contains('/') || has_extension,
    };
    has_shape_of_path
        && text.chars().all(is_plain)
        && text.contains(char::is_alphanumeric)
        && !text.starts_with(['~', '-'])
}

/// `word` without the punctuation around it, if it is a path with a folder and an extension.
pub(super) fn bare_path(word: &str) -> Option<&str> {
    let word = word
        .trim_start_matches(['(', '[', '"', '*'])
        .trim_end_matches([')', ']', '"', '*', '.', ',', ';', ':']);
    let path = parse(word)?.path?;
    (path.contains('/') && !paths::extension(path).is_empty()).then_some(word)
}

/// Takes `:12`, `:12-40`, `:12:5` or `#L12-L40` off a path.
pub(super) fn split_range(text: &str) -> (&str, Option<(u32, u32)>) {
    let split = text.split_once("#L").or(text.split_once(':'));
    if let Some((path, position)) = split
        && let Some(lines) = position.split(':').next()
        && let Some(range) = parse_range(lines)
    {
        return (path, Some(range));
    }
    (text, None)
}

/// `12`, `12-40`, or a list of such, as the range that covers them.
pub(super) fn parse_range(text: &str) -> Option<(u32, u32)> {
    let numbers = text
        .split(['-', '–', ','])
        .map(|part| part.trim().trim_start_matches('L').parse().ok());
    let numbers: Vec<u32> = numbers.collect::<Option<_>>()?;
    Some((*numbers.iter().min()?, *numbers.iter().max()?))
}
