//! What the full-text index looks things up by. Questions and indexed text are cut up alike.

use std::ops::Range;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Name;
use crate::words::words;

/// A longer identifier is a hash or encoded data.
const LONGEST_IDENTIFIER: usize = 128;
/// A line with fewer identifiers stands in too many places to point at one.
const FEWEST_IDENTIFIERS_IN_A_LINE: usize = 3;
/// How many words in a row make a phrase.
const PHRASE_LENGTH: usize = 3;

/// The hash of a word, a name, a phrase or a line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Term(u64);

/// Keeps terms of different sorts apart, though their text is the same.
enum Sort {
    Word,
    Name,
    Member,
    Phrase,
    Line,
}

impl Term {
    /// The index keeps this many bits of a term, and uses the rest of a key for itself.
    pub(crate) const BITS: u32 = 46;

    fn new(sort: Sort, text: &str) -> Self {
        Self(xxh3_64_with_seed(text.as_bytes(), sort as u64) >> (u64::BITS - Self::BITS))
    }

    pub(crate) fn bits(self) -> u64 {
        self.0
    }

    /// A word in lower case. All forms with one English stem are one term.
    pub fn word(word: &str) -> Self {
        Self::new(Sort::Word, &Stemmer::create(Algorithm::English).stem(word))
    }

    /// A name, exactly as it is written.
    pub fn name(name: &str) -> Self {
        Self::new(Sort::Name, name)
    }

    /// A name after that of its owner, as in `Cart.total`.
    pub fn member(owner: &str, name: &str) -> Self {
        Self::new(Sort::Member, &[owner, name].join("."))
    }

    /// A whole line, whatever its spacing and punctuation. Numbers at its start are left out,
    /// because tracebacks and listings put line numbers there.
    pub fn line(line: &str) -> Option<Self> {
        let is_number = |identifier: &&str| identifier.bytes().all(|byte| byte.is_ascii_digit());
        let identifiers: Vec<_> = identifiers(line).skip_while(is_number).collect();
        if identifiers.len() < FEWEST_IDENTIFIERS_IN_A_LINE {
            return None;
        }
        Some(Self::new(Sort::Line, &identifiers.join(" ")))
    }

    /// Each three words in a row of `text`.
    pub fn phrases(text: &str) -> Vec<Self> {
        let identifiers: Vec<_> = identifiers(text).collect();
        let phrase = |run: &[&str]| Self::new(Sort::Phrase, &run.join(" ").to_lowercase());
        identifiers.windows(PHRASE_LENGTH).map(phrase).collect()
    }

    /// The words of `identifier`. One that has several also counts whole, as the last term.
    pub fn words_of(identifier: &str) -> Vec<Self> {
        let parts = words(identifier);
        let mut terms: Vec<_> = parts.iter().map(|part| Self::word(part)).collect();
        if parts.len() > 1 {
            terms.push(Self::word(&parts.concat()));
        }
        terms
    }
}

/// The terms of the identifiers seen so far. Code repeats them, and stemming costs more than
/// looking up.
#[derive(Debug, Default)]
pub struct Vocabulary {
    /// Each identifier's part of `terms`.
    known: FxHashMap<Name, Range<usize>>,
    terms: Vec<Term>,
}

impl Vocabulary {
    /// The same as [`Term::words_of`].
    pub fn words_of(&mut self, identifier: &str) -> &[Term] {
        if let Some(range) = self.known.get(identifier) {
            return &self.terms[range.clone()];
        }
        let start = self.terms.len();
        self.terms.extend(Term::words_of(identifier));
        self.known
            .insert(identifier.into(), start..self.terms.len());
        &self.terms[start..]
    }
}

/// Where a term stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Field {
    /// A symbol's name, or a passage's heading.
    Name,
    /// The names of the symbols around a symbol, or the headings above a passage.
    Owner,
    /// A doc comment.
    Doc,
    /// A symbol's code, or a passage's text.
    Body,
    /// A file's name, without its extension. It belongs to the file, and to no one unit.
    FileName,
    /// The folders of a file. They too belong to the file.
    Folder,
}

impl Field {
    /// How many fields there are.
    pub const COUNT: usize = Self::Folder as usize + 1;
    /// The fields that each unit has, which come first.
    pub const OF_UNITS: [Self; 4] = [Self::Name, Self::Owner, Self::Doc, Self::Body];
}

/// Whether `character` can be part of an identifier.
pub fn is_in_identifier(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// The runs of letters, digits and underscores in `text`.
pub fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|character| !is_in_identifier(character));
    runs.filter(|run| !run.is_empty() && run.len() <= LONGEST_IDENTIFIER)
}

/// The text between each pair of quotes in a line of code. A quote that is not closed starts
/// nothing, as it is an apostrophe or a lifetime.
pub fn quoted_texts(line: &str) -> Vec<&str> {
    let mut texts = Vec::new();
    let mut rest = line;
    while let Some(at) = rest.find(['"', '\'', '`']) {
        let (quote, after) = rest[at..].split_at(1);
        rest = after;
        if let Some((text, after_text)) = after.split_once(quote) {
            texts.push(text);
            rest = after_text;
        }
    }
    texts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compound_name_counts_in_parts_and_whole_however_it_is_spelled() {
        let expected = ["url", "map", "urlmap"].map(Term::word);
        for name in ["URLMap", "url_map", "urlMaps"] {
            assert_eq!(Term::words_of(name), expected, "{name}");
        }
    }

    #[test]
    fn a_line_is_known_after_a_prompt_or_a_line_number() {
        let line = Term::line("    total = price(cart, tax)");
        assert!(line.is_some());
        for pasted in [
            "---> 12 total = price(cart,tax)",
            "+\ttotal = price(cart, tax)\r",
        ] {
            assert_eq!(Term::line(pasted), line, "{pasted}");
        }
        assert_eq!(Term::line("return None"), None);
    }

    #[test]
    fn quotes_pair_up_and_an_apostrophe_opens_nothing() {
        let texts = quoted_texts(r#"fail("it's gone", 'b') // don't `c`"#);
        assert_eq!(texts, ["it's gone", "b", "c"]);
    }
}
