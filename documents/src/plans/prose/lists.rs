//! Lists of references: `Sections 01-04`, `Setup (Phase 1) and T012`.

use super::scope::{Scope, Target, story};
use crate::wording::{Cue, is_one_of, starts_with};

const SEPARATORS: &[&str] = &[",", "and", "&", "+", "/", "plus"];
const NOUNS: &[&str] = &[
    "section", "sections", "phase", "phases", "task", "tasks", "§",
];
/// Words that may stand before a reference.
const OPENERS: &[&str] = &[
    "the",
    "all",
    "both",
    "from",
    "of",
    "on",
    "only",
    "full",
    "completion",
    "completed",
    "desired",
    "required",
    "other",
];
/// Words that may follow a reference, and say no more than that it must be finished.
const CLOSERS: &[&str] = &[
    "complete",
    "completed",
    "completion",
    "done",
    "finished",
    "merged",
    "landed",
    "is",
    "are",
    "be",
    "being",
    "must",
    "to",
    "first",
    "only",
    "phase",
    "plan",
    "section",
];
/// Words that deny a dependency, or make it a matter of choice.
pub(super) const DENIALS: &[&str] = &[
    "no",
    "not",
    "none",
    "nothing",
    "never",
    "neither",
    "nor",
    "without",
    "independent",
    "independently",
    "optional",
    "optionally",
    "parallel",
    "alongside",
    "unrelated",
    "n/a",
];
/// What a remark in brackets says to take its reference back.
const RETRACTIONS: [&[&str]; 8] = [
    &["optional"],
    &["soft"],
    &["non-blocking"],
    &["not", "blocking"],
    &["not", "required"],
    &["not", "needed"],
    &["not", "a"],
    &["no", "longer"],
];

/// One entry of a list.
#[derive(Default)]
struct Entry<'w> {
    /// Its words outside brackets.
    words: Vec<&'w str>,
    /// Its words inside them.
    aside: Vec<&'w str>,
    /// Whether it follows the end of the sentence that the list began in.
    is_in_later_sentence: bool,
}

/// What some words name.
struct Reference {
    targets: Vec<Target>,
    /// How many words it takes.
    length: usize,
}

/// How to read a list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reading {
    /// It follows a verb, and ends with its sentence.
    Object,
    /// It follows a label, and may go on in further sentences.
    Labelled,
    /// Nothing says that it is a list, so an entry may have no words but its reference.
    Strict,
}

/// Reads the references on one line.
pub(super) struct ListReader<'a> {
    pub scope: &'a Scope<'a>,
    /// What holds the line.
    pub own: &'a Target,
    /// What "all earlier sections" come before.
    pub subject: &'a Target,
}

impl ListReader<'_> {
    /// All that the list at the start of `words` names.
    pub fn read(&self, words: &[&str], reading: Reading) -> Vec<Target> {
        let mut targets = Vec::new();
        // The 12 of "Node 10, 12" is no section, so a bare number must go on from a reference.
        let mut allows_number = true;
        for entry in entries(words) {
            let has_ended = entry.is_in_later_sentence && reading != Reading::Labelled;
            let is_denied = entry.words.iter().any(|word| is_one_of(word, DENIALS));
            if has_ended || is_denied || Cue::is_among(&entry.words) {
                break;
            }
            let is_strict = entry.is_in_later_sentence || reading == Reading::Strict;
            let found = self.entry(&entry, is_strict, allows_number);
            allows_number = !found.is_empty();
            if !is_retracted(&entry.aside) {
                targets.extend(found);
            }
        }
        targets
    }

    fn entry(&self, entry: &Entry<'_>, is_strict: bool, allows_number: bool) -> Vec<Target> {
        let openers = entry
            .words
            .iter()
            .take_while(|word| is_one_of(word, OPENERS));
        let words = &entry.words[openers.count()..];
        if let Some(reference) = self.reference(words, allows_number) {
            let rest = &words[reference.length..];
            if let Some(elsewhere) = self.in_other_plan(words, rest) {
                return elsewhere;
            }
            if is_strict && !only_closes(rest) {
                return Vec::new();
            }
            return reference.targets;
        }
        // A name that we don't know may be explained: "Groundwork (Phase 2)".
        if !looks_like_reference(&entry.aside) {
            return Vec::new();
        }
        match self.reference(&entry.aside, false) {
            Some(reference) if reference.length == entry.aside.len() => reference.targets,
            _ => Vec::new(),
        }
    }

    /// What "Section 3 of X" names, if `rest` is such an "of X". X may be no plan at all.
    fn in_other_plan(&self, words: &[&str], rest: &[&str]) -> Option<Vec<Target>> {
        let (preposition, place) = rest.split_first()?;
        if !is_one_of(preposition, &["of", "in", "from"]) || starts_with(place, &["this"]) {
            return None;
        }
        let key = words[..words.len() - rest.len()].last()?;
        let plan = place.iter().find_map(|word| self.scope.plan_called(word));
        let target = plan.and_then(|plan| Target::of_section(plan, key));
        Some(Vec::from_iter(target))
    }

    /// The reference that `words` start with.
    fn reference(&self, words: &[&str], allows_number: bool) -> Option<Reference> {
        let (first, rest) = words.split_first()?;
        if let Some(reference) = self.group(words) {
            return Some(reference);
        }
        if is_one_of(first, NOUNS) && rest.first().is_some_and(|id| is_id(id) || id.len() == 1) {
            let mut reference = self.ids(rest)?;
            reference.length += 1;
            if !self.scope.has_sections_called(first) {
                let is_task = is_one_of(first, &["task", "tasks"]);
                reference.targets.retain(|target| is_task && target.is_part);
            }
            return Some(reference);
        }
        if is_id(first)
            && let Some(reference) = self.ids(words)
            && !reference.targets.is_empty()
        {
            // A number with more words after it counts something: "needs 2 GB".
            let is_number = first.starts_with(|c: char| c.is_ascii_digit());
            let stands_alone = allows_number && only_closes(&words[reference.length..]);
            return (!is_number || stands_alone).then_some(reference);
        }
        self.name(words)
    }

    /// A reference by description: "this section", "user story 2", "all earlier phases".
    fn group(&self, words: &[&str]) -> Option<Reference> {
        let found = |targets, length| Some(Reference { targets, length });
        if let Some((number, length)) = story(words) {
            return found(self.scope.stories(number..=number), length);
        }
        if let Some((first, last)) = words.first()?.split_once(['-', '–'])
            && let Some((low, _)) = story(&[first])
            && let Some((high, _)) = story(&[last])
        {
            return found(self.scope.stories(low..=high), 1);
        }
        if starts_with(words, &["user", "stories"]) {
            return found(self.scope.stories(0..=u32::MAX), 2);
        }
        match words {
            ["stories"] => found(self.scope.stories(0..=u32::MAX), 1),
            // This is what is left of "all phases".
            [noun @ ("phases" | "sections")] if self.scope.has_sections_called(noun) => {
                found(self.scope.before(&self.subject.id), 1)
            }
            ["this"] => found(vec![self.own.clone()], 1),
            ["this", noun, ..] if is_one_of(noun, NOUNS) => found(vec![self.own.clone()], 2),
            [which, noun, ..]
                if is_one_of(which, &["prior", "previous", "earlier", "preceding"])
                    && is_one_of(noun, NOUNS)
                    && self.scope.has_sections_called(noun) =>
            {
                let mut earlier = self.scope.before(&self.subject.id);
                if !noun.ends_with('s') {
                    earlier = Vec::from_iter(earlier.pop());
                }
                found(earlier, 2)
            }
            _ => None,
        }
    }

    /// The id or range of ids that `words` start with.
    fn ids(&self, words: &[&str]) -> Option<Reference> {
        let found = |targets, length| Some(Reference { targets, length });
        if let [first, "to" | "through" | "thru", last, ..] = words
            && is_id(last)
        {
            return found(self.scope.in_range(first, last), 3);
        }
        let word = words.first()?;
        let mut targets = Vec::new();
        for id in word.split('/') {
            let range = id.split_once(['-', '–']).or(id.split_once(".."));
            match range {
                Some((first, last)) if is_id(first) && is_id(last) && !id.contains('#') => {
                    targets.extend(self.scope.in_range(first, last));
                }
                _ if is_id(id) || word.len() == 1 => targets.extend(self.scope.with_id(id)),
                // This is a path, and no list.
                _ => return found(Vec::new(), 1),
            }
        }
        found(targets, 1)
    }

    /// A section's title or a plan's name, if `words` have nothing else.
    fn name(&self, words: &[&str]) -> Option<Reference> {
        let closers = words
            .iter()
            .rev()
            .take_while(|word| is_one_of(word, CLOSERS));
        let name = &words[..words.len() - closers.count()];
        let plan = match name {
            [only] => self.scope.plan_called(only),
            _ => None,
        };
        let whole_plan = plan.map(|plan| Target::whole(&plan.name));
        Some(Reference {
            targets: vec![self.scope.titled(name).or(whole_plan)?],
            length: name.len(),
        })
    }
}

/// Splits `words` into entries, up to a dash, a colon or the bracket that they stand in.
fn entries<'w>(words: &[&'w str]) -> Vec<Entry<'w>> {
    let mut entries = Vec::new();
    let mut entry = Entry::default();
    let mut depth = 0;
    for (position, &word) in words.iter().enumerate() {
        match word {
            "(" => depth += 1,
            ")" if depth > 0 => depth -= 1,
            _ if depth > 0 => entry.aside.push(word),
            ")" | "but" | "except" | "or" => break,
            "—" | ":" => {
                entry.aside.extend(retraction_at(&words[position + 1..]));
                break;
            }
            _ if matches!(word, "." | ";") || is_one_of(word, SEPARATORS) => {
                let next = Entry {
                    is_in_later_sentence: entry.is_in_later_sentence || matches!(word, "." | ";"),
                    ..Entry::default()
                };
                entries.push(std::mem::replace(&mut entry, next));
            }
            _ => entry.words.push(word),
        }
    }
    entries.push(entry);
    entries.retain(|entry| !entry.words.is_empty());
    entries
}

/// The retraction that `words` start with, or no words.
fn retraction_at(words: &[&str]) -> &'static [&'static str] {
    let mut phrases = RETRACTIONS.into_iter();
    let found = phrases.find(|phrase| starts_with(words, phrase));
    found.unwrap_or_default()
}

fn is_retracted(aside: &[&str]) -> bool {
    let mut clauses = aside.split(|word| matches!(*word, "," | ";" | "—"));
    clauses.any(|clause| !retraction_at(clause).is_empty())
}

fn only_closes(words: &[&str]) -> bool {
    words.iter().all(|word| is_one_of(word, CLOSERS))
}

fn is_id(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

/// Whether `words` start as a reference does, even if they name nothing that we know.
pub(super) fn looks_like_reference(words: &[&str]) -> bool {
    match words {
        [noun, id, ..] if is_one_of(noun, NOUNS) => is_id(id),
        [first, ..] => is_id(first) || story(words).is_some(),
        [] => false,
    }
}
