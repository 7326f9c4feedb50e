//! What is looked for, in a few words or in a whole bug report.

use std::collections::{BTreeMap, BTreeSet};

use graph::terms::{Term, identifiers, is_in_identifier};
use graph::words::words;

/// Words that say nothing of what is sought, sorted. They count only if there is no other.
#[rustfmt::skip]
const FILLERS: [&str; 87] = [
    "a", "about", "after", "all", "also", "am", "an", "and", "any", "are", "as", "at", "be",
    "because", "been", "before", "being", "but", "by", "can", "could", "did", "do", "does", "doing",
    "don", "for", "from", "had", "has", "have", "how", "i", "if", "in", "into", "is", "it", "its",
    "just", "like", "m", "me", "my", "no", "not", "of", "on", "or", "our", "s", "should", "so",
    "some", "such", "t", "than", "that", "the", "their", "them", "then", "there", "these", "they",
    "this", "those", "to", "us", "used", "using", "via", "was", "we", "were", "what", "when",
    "where", "which", "while", "who", "why", "will", "with", "would", "you", "your",
];
/// A question of up to this many different words is short.
const SHORT: f32 = 10.0;
/// One of at least this many is long.
const LONG: f32 = 40.0;
/// A first line with fewer words, such as "### Bug", needs the next one to make a title.
const FEWEST_IN_TITLE: usize = 3;
/// A report may have been pasted as one line.
const MOST_IN_TITLE: usize = 30;
/// In bytes. A longer text is mostly code and logs, which blur its vector.
const LONGEST_GIST: usize = 300;
/// Only this many different words are also looked for joined to the next. Each pair costs a
/// look-up, and in a longer text one more says next to nothing.
const MOST_WORDS_JOINED: usize = 400;
const PYTHON_TRACE: &str = "Traceback (most recent call last)";

/// A word to look for.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Word {
    /// How often the text has it.
    pub count: u32,
    pub is_in_title: bool,
    /// Whether it is only two words run together, as `urlmap` is for "url map".
    pub is_joined: bool,
}

/// A question, cut into what the index can look up.
#[derive(Debug)]
pub struct Question<'a> {
    pub(crate) text: &'a str,
    title: &'a str,
    pub(crate) words: BTreeMap<Term, Word>,
    /// The names that are written as code, each with whether the title has it.
    pub(crate) names: BTreeMap<Term, bool>,
    /// Names after their owners, as in `Cart.total`.
    pub(crate) members: BTreeSet<Term>,
    pub(crate) phrases: BTreeSet<Term>,
    pub(crate) title_phrases: BTreeSet<Term>,
    pub(crate) lines: BTreeSet<Term>,
    sought: BTreeSet<String>,
}

/// Whether `word`, which is in lower case, says nothing of what is sought.
pub fn is_filler(word: &str) -> bool {
    FILLERS.binary_search(&word).is_ok()
}

impl<'a> Question<'a> {
    /// Reads `text`.
    pub fn new(text: &'a str) -> Self {
        let text = text.trim();
        let title = title_of(text);
        let mut question = Self {
            text,
            title,
            words: BTreeMap::new(),
            names: BTreeMap::new(),
            members: BTreeSet::new(),
            phrases: Term::phrases(text).into_iter().collect(),
            title_phrases: Term::phrases(title).into_iter().collect(),
            lines: text.lines().filter_map(Term::line).collect(),
            sought: BTreeSet::new(),
        };
        let keeps_fillers = words(text).iter().all(|word| is_filler(word));
        for line in text.lines() {
            for (term, is_joined) in question.cut(line, keeps_fillers) {
                let word = question.words.entry(term).or_default();
                word.is_joined = is_joined && (word.is_joined || word.count == 0);
                word.count += 1;
            }
            question.add_names(line, false);
        }
        for line in question.title.lines() {
            for (term, _) in question.cut(line, keeps_fillers) {
                let word = question.words.entry(term);
                word.and_modify(|word| word.is_in_title = true);
            }
            question.add_names(line, true);
        }
        question
    }

    /// The part that sums it up: all of a short question, and the first line of a report.
    pub fn title(&self) -> &'a str {
        self.title
    }

    /// What stands for it to an embedding model, which reads only so much.
    pub fn gist(&self) -> &'a str {
        if self.text.len() <= LONGEST_GIST {
            return self.text;
        }
        &self.title[..self.title.floor_char_boundary(LONGEST_GIST)]
    }

    /// The words of its title that are looked for, in lower case and sorted.
    pub fn title_words(&self) -> Vec<String> {
        let in_title = BTreeSet::from_iter(words(self.title));
        in_title.intersection(&self.sought).cloned().collect()
    }

    /// How long it is: 0 for a short question, 1 for a report, and a share for what lies between.
    pub fn length(&self) -> f32 {
        let word_count = self.sought.len() as f32;
        ((word_count / SHORT).ln() / (LONG / SHORT).ln()).clamp(0.0, 1.0)
    }

    /// Whether it is one name or path, and no sentence.
    pub(crate) fn is_one_name(&self) -> bool {
        !self.text.contains(char::is_whitespace)
    }

    /// The terms of the words in `line`, each with whether it is only two of them joined.
    fn cut(&mut self, line: &str, keeps_fillers: bool) -> Vec<(Term, bool)> {
        let mut terms = Vec::new();
        let mut before: Option<String> = None;
        for identifier in identifiers(line) {
            let parts = words(identifier);
            let whole = parts.concat();
            if parts.len() > 1 {
                terms.push((Term::word(&whole), false));
            }
            for part in parts {
                if keeps_fillers || !is_filler(&part) {
                    terms.push((Term::word(&part), false));
                    self.sought.insert(part);
                }
            }
            if let Some(before) = before
                && self.sought.len() <= MOST_WORDS_JOINED
            {
                terms.push((Term::word(&(before + &whole)), true));
            }
            before = Some(whole);
        }
        terms
    }

    fn add_names(&mut self, line: &str, is_title: bool) {
        let is_one_name = self.is_one_name();
        let mut name_before: Option<&str> = None;
        let mut rest = line;
        while let Some(start) = rest.find(is_in_identifier) {
            let (gap, from_name) = rest.split_at(start);
            let end = from_name.find(|character| !is_in_identifier(character));
            let (name, after) = from_name.split_at(end.unwrap_or(from_name.len()));
            rest = after;

            let is_member = matches!(gap, "." | "::" | "#" | "->" | "()." | "\\");
            if is_member && let Some(owner) = name_before {
                self.members.insert(Term::member(owner, name));
            }
            let starts_sentence = name_before.is_none() || gap.starts_with(['.', '?', '!', ':']);
            let is_proper_name = name.starts_with(char::is_uppercase) && !starts_sentence;
            if is_one_name || is_member || is_proper_name || is_written_as_code(gap, name, after) {
                *self.names.entry(Term::name(name)).or_default() |= is_title;
            }
            name_before = Some(name);
        }
    }
}

/// Whether `name` is compound, in backticks, called, or followed by a member.
fn is_written_as_code(before: &str, name: &str, after: &str) -> bool {
    let has_inner_capital = name.chars().skip(1).any(char::is_uppercase);
    let is_camel_case = has_inner_capital && name.contains(char::is_lowercase);
    let member = after.strip_prefix('.').or(after.strip_prefix("::"));
    name.contains('_')
        || is_camel_case
        || before.ends_with('`')
        || after.starts_with('(')
        || member.is_some_and(|member| member.starts_with(char::is_alphabetic))
}

fn title_of(text: &str) -> &str {
    let from_title = after_leading_trace(text).unwrap_or(text);
    let mut word_count = 0;
    let mut end = 0;
    for piece in from_title.split_inclusive(char::is_whitespace) {
        end += piece.len();
        word_count += identifiers(piece).count();
        let is_whole = piece.ends_with('\n') && word_count >= FEWEST_IN_TITLE;
        if is_whole || word_count >= MOST_IN_TITLE {
            break;
        }
    }
    from_title[..end].trim()
}

/// If `text` starts with a trace of Python's: what follows its frames, which is the error.
fn after_leading_trace(text: &str) -> Option<&str> {
    let (before, trace) = text.split_once(PYTHON_TRACE)?;
    // A fence and its language may come first.
    if identifiers(before).count() >= FEWEST_IN_TITLE {
        return None;
    }
    let mut line_starts = trace.match_indices('\n').map(|(at, _)| &trace[at + 1..]);
    line_starts.find(|rest| rest.starts_with(is_in_identifier) && !rest.starts_with("File "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_fillers_are_sorted() {
        assert!(FILLERS.is_sorted());
    }

    #[test]
    fn the_title_is_the_first_line_that_says_something() {
        let trace =
            format!("```\n{PYTHON_TRACE}:\n  File \"a.py\", line 1\n    f()\nOops: no tax\n```");
        for (text, title) in [
            ("tax", "tax"),
            ("Tax is wrong\r\nin every cart", "Tax is wrong"),
            ("# Bug\n\nTax is wrong\nin carts", "# Bug\n\nTax is wrong"),
            (&trace, "Oops: no tax"),
        ] {
            assert_eq!(Question::new(text).title(), title);
        }
        let one_line = "tax ".repeat(1000);
        let title = Question::new(&one_line).title();
        assert_eq!(identifiers(title).count(), MOST_IN_TITLE);
    }

    #[test]
    fn only_names_that_are_written_as_code_are_names() {
        let question =
            Question::new("Refund fails in Cart when `pay` or run() uses a.b or max_size");
        let is_name = |name| question.names.contains_key(&Term::name(name));
        assert!(
            ["Cart", "pay", "run", "a", "b", "max_size"]
                .into_iter()
                .all(is_name)
        );
        assert!(!["Refund", "fails", "uses"].into_iter().any(is_name));
        assert_eq!(Vec::from_iter(question.members), [Term::member("a", "b")]);
    }
}
