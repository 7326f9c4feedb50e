//! Which lines of a hit have to do with the question.

use graph::terms::{Term, Vocabulary, identifiers, quoted_texts};

use crate::question::Question;

/// How much a line of source has to do with a question. A greater one has more.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct LineMatch {
    /// Whether the question has the whole line, or quotes a string in it.
    pub is_quoted: bool,
    /// How many of the question's words it has. Those of the title count twice.
    pub words: usize,
}

/// Compares lines with one question.
#[derive(Debug)]
pub struct LineMatcher<'a> {
    question: &'a Question<'a>,
    vocabulary: Vocabulary,
}

impl<'a> LineMatcher<'a> {
    /// A matcher for `question`.
    pub fn new(question: &'a Question<'a>) -> Self {
        Self {
            question,
            vocabulary: Vocabulary::default(),
        }
    }

    /// How much `line` has to do with the question.
    pub fn match_of(&mut self, line: &str) -> LineMatch {
        let question = self.question;
        let mut terms = Vec::new();
        for identifier in identifiers(line) {
            terms.extend_from_slice(self.vocabulary.words_of(identifier));
        }
        terms.sort_unstable();
        terms.dedup();
        let found = terms.iter().filter_map(|term| question.words.get(term));
        let words = found.map(|word| 1 + usize::from(word.is_in_title)).sum();
        LineMatch {
            is_quoted: words > 0 && self.is_quoted(line),
            words,
        }
    }

    fn is_quoted(&self, line: &str) -> bool {
        let is_pasted = Term::line(line).is_some_and(|term| self.question.lines.contains(&term));
        let mut phrases = quoted_texts(line).into_iter().flat_map(Term::phrases);
        is_pasted || phrases.any(|phrase| self.question.phrases.contains(&phrase))
    }
}
