//! Who waits for what, going by the words of one line.

use super::lists::{DENIALS, ListReader, Reading, looks_like_reference};
use super::scope::{Scope, Target};
use crate::remarks::{Remark, Role};
use crate::wording::{Cue, is_one_of, words};

/// These always start a clause.
const BREAKS: &[&str] = &["(", ":", ";", ".", "—"];
/// These start one only if it is clear what the line is about.
const JOINTS: &[&str] = &[",", "and", "but"];
/// All that may stand between a subject and its cue. A denial is none of these, so makes no claim.
const FILLERS: &[&str] = &[
    "this",
    "it",
    "section",
    "phase",
    "task",
    "work",
    "plan",
    "story",
    "all",
    "both",
    "also",
    "still",
    "only",
    "is",
    "are",
    "a",
    "be",
    "can",
    "must",
    "start",
    "starts",
    "begin",
    "begins",
    "hard",
    "blocking",
    "directly",
    "strictly",
    "currently",
];
/// Words by which a clause speaks of something else, or of what is not so now.
const HEDGES: &[&str] = &[
    "which",
    "that",
    "if",
    "whether",
    "unless",
    "may",
    "might",
    "would",
    "was",
    "were",
    "previously",
    "formerly",
];

/// That one thing waits for another.
pub(super) struct Claim {
    pub from: Target,
    pub to: Target,
    /// Whether a label such as `Depends on:` says so.
    pub is_labelled: bool,
}

impl Claim {
    /// That `subject` waits for `other`, or the reverse.
    pub fn new(subject: Target, other: Target, is_reversed: bool) -> Self {
        let mut claim = Self {
            from: subject,
            to: other,
            is_labelled: false,
        };
        if is_reversed {
            std::mem::swap(&mut claim.from, &mut claim.to);
        }
        claim
    }
}

struct Line<'a> {
    scope: &'a Scope<'a>,
    /// What holds the line.
    own: &'a Target,
    /// Whether it is a checkbox or heading.
    is_title: bool,
    /// What it starts by naming, as in "**Phase 2**: depends on Setup".
    topic: Option<Vec<Target>>,
}

/// The claims of `remark`, which stands in `own`.
pub(super) fn read(scope: &Scope<'_>, own: &Target, remark: &Remark) -> Vec<Claim> {
    let words = words(&remark.text);
    let mut line = Line {
        scope,
        own,
        is_title: matches!(remark.role, Role::Title { .. }),
        topic: None,
    };
    if let Role::Listed { is_reversed } = remark.role {
        let others = line.lists(own).read(&words, Reading::Strict);
        let claim = |other| Claim::new(own.clone(), other, is_reversed);
        return others.into_iter().map(claim).collect();
    }
    let mut found = Vec::new();
    let mut is_first_cue = true;
    let mut position = 0;
    while position < words.len() {
        let Some(cue) = Cue::starting(&words[position..]) else {
            position += 1;
            continue;
        };
        let before = &words[..position];
        position += cue.len();
        if is_first_cue && !line.is_title {
            line.topic = line.named_by(before);
        }
        let (after, reading) = match &words[position..] {
            [":", rest @ ..] => (rest, Reading::Labelled),
            rest => (rest, Reading::Object),
        };
        // "After Section 2, things are faster" tells of a time, and of no need.
        let opens_sentence = matches!(before.last(), None | Some(&"."));
        if opens_sentence && reading == Reading::Object && words[before.len()] == "After" {
            continue;
        }
        for subject in line.subjects(before, cue, is_first_cue) {
            for other in line.lists(&subject).read(after, reading) {
                let mut claim = Claim::new(subject.clone(), other, cue.is_reversed);
                claim.is_labelled = reading == Reading::Labelled;
                found.push(claim);
            }
        }
        is_first_cue = false;
    }
    found
}

impl Line<'_> {
    fn lists<'r>(&'r self, subject: &'r Target) -> ListReader<'r> {
        ListReader {
            scope: self.scope,
            own: self.own,
            subject,
        }
    }

    /// What `words` name, if they are a reference. It may name nothing that we know.
    fn named_by(&self, words: &[&str]) -> Option<Vec<Target>> {
        let fillers = words
            .iter()
            .rev()
            .take_while(|word| is_one_of(word, FILLERS));
        let words = &words[..words.len() - fillers.count()];
        let named = self.lists(self.own).read(words, Reading::Strict);
        (!named.is_empty() || looks_like_reference(words)).then_some(named)
    }

    /// What the cue that follows `before` is said of.
    fn subjects(&self, before: &[&str], cue: Cue, is_first_cue: bool) -> Vec<Target> {
        let mut clause = last_clause(before, BREAKS);
        if !self.is_title
            && !is_hedged(clause)
            && let Some(named) = self.named_by(clause)
        {
            return named;
        }
        if self.is_title || self.topic.is_some() || !is_first_cue {
            clause = last_clause(clause, JOINTS);
        }
        let has_no_subject = clause.iter().all(|word| is_one_of(word, FILLERS));
        let is_about_title = self.is_title && cue.is_plain() && !is_hedged(clause);
        if !has_no_subject && !is_about_title {
            return Vec::new();
        }
        let says_this = clause.iter().any(|word| word.eq_ignore_ascii_case("this"));
        match &self.topic {
            Some(topic) if !says_this => topic.clone(),
            _ => vec![self.own.clone()],
        }
    }
}

/// What follows the last of `marks` in `words`. Brackets that have closed are passed over.
fn last_clause<'a, 'w>(words: &'a [&'w str], marks: &[&str]) -> &'a [&'w str] {
    let mut depth = 0;
    for (position, &word) in words.iter().enumerate().rev() {
        match word {
            ")" => depth += 1,
            "(" if depth > 0 => depth -= 1,
            _ if depth == 0 && is_one_of(word, marks) => return &words[position + 1..],
            _ => {}
        }
    }
    words
}

fn is_hedged(clause: &[&str]) -> bool {
    clause.iter().any(|word| {
        let is_contracted_denial = word.ends_with("n't") || word.ends_with("n’t");
        is_contracted_denial || is_one_of(word, DENIALS) || is_one_of(word, HEDGES)
    })
}
