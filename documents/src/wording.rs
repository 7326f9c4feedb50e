//! The words of a line, and the phrases among them that state a dependency.

/// Marks that are words of their own. Every kind of dash between words becomes `—`.
const MARKS: [char; 8] = ['(', ')', ',', ';', ':', '&', '+', '—'];

/// A phrase that states a dependency.
#[derive(Clone, Copy)]
pub(crate) struct Cue {
    phrase: &'static [&'static str],
    /// Whether what follows it waits, and is not waited for.
    pub is_reversed: bool,
    usage: Usage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Usage {
    /// It means a dependency wherever it stands.
    Plain,
    /// It has other meanings too, so what stands before it must be understood.
    Loose,
    /// It counts only before a colon, or as a heading.
    Label,
}

const fn waits(phrase: &'static [&'static str], usage: Usage) -> Cue {
    Cue {
        phrase,
        is_reversed: false,
        usage,
    }
}

const fn holds_up(phrase: &'static [&'static str]) -> Cue {
    Cue {
        phrase,
        is_reversed: true,
        usage: Usage::Loose,
    }
}

/// A phrase comes before any that it starts with.
const CUES: &[Cue] = &[
    waits(&["depends", "on"], Usage::Plain),
    waits(&["depend", "on"], Usage::Plain),
    waits(&["depends", "upon"], Usage::Plain),
    waits(&["depends", "only", "on"], Usage::Plain),
    waits(&["dependent", "on"], Usage::Plain),
    waits(&["blocked", "by"], Usage::Plain),
    waits(&["blocked", "on"], Usage::Plain),
    waits(&["waits", "for"], Usage::Loose),
    waits(&["waiting", "for"], Usage::Loose),
    waits(&["waiting", "on"], Usage::Loose),
    waits(&["requires"], Usage::Loose),
    waits(&["require"], Usage::Loose),
    waits(&["needs"], Usage::Loose),
    waits(&["need"], Usage::Loose),
    waits(&["after"], Usage::Loose),
    waits(&["cannot", "start", "until"], Usage::Loose),
    holds_up(&["blocks"]),
    holds_up(&["unblocks"]),
    holds_up(&["required", "by"]),
    holds_up(&["prerequisite", "for"]),
    holds_up(&["complete", "before"]),
    holds_up(&["completed", "before"]),
    waits(&["prerequisite"], Usage::Label),
    waits(&["prerequisites"], Usage::Label),
    waits(&["prereq"], Usage::Label),
    waits(&["prereqs"], Usage::Label),
    waits(&["dependency"], Usage::Label),
    waits(&["dependencies"], Usage::Label),
    waits(&["depends"], Usage::Label),
    waits(&["deps"], Usage::Label),
];

impl Cue {
    /// The cue that `words` start with.
    pub fn starting(words: &[&str]) -> Option<Self> {
        CUES.iter().copied().find(|cue| {
            let may_be_label = || words.get(cue.len()).is_none_or(|next| *next == ":");
            starts_with(words, cue.phrase) && (cue.usage != Usage::Label || may_be_label())
        })
    }

    /// The cue that is all of `words`, as in a heading or on the line above a list.
    pub fn alone(words: &[&str]) -> Option<Self> {
        let cue = Self::starting(words)?;
        matches!(words[cue.len()..], [] | [":"]).then_some(cue)
    }

    /// Whether there is a cue anywhere in `words`.
    pub fn is_among(words: &[&str]) -> bool {
        (0..words.len()).any(|start| Self::starting(&words[start..]).is_some())
    }

    /// How many words it has.
    pub fn len(self) -> usize {
        self.phrase.len()
    }

    /// Whether it means a dependency whatever its subject is.
    pub fn is_plain(self) -> bool {
        self.usage == Usage::Plain
    }
}

/// Whether `words` start with `phrase`, in any case.
pub(crate) fn starts_with(words: &[&str], phrase: &[&str]) -> bool {
    let mut pairs = words.iter().zip(phrase);
    words.len() >= phrase.len() && pairs.all(|(word, wanted)| word.eq_ignore_ascii_case(wanted))
}

/// Whether `word` is one of `list`, in any case.
pub(crate) fn is_one_of(word: &str, list: &[&str]) -> bool {
    list.iter().any(|known| known.eq_ignore_ascii_case(word))
}

/// The words and marks of a line of Markdown, without emphasis, addresses and what is struck out.
pub(crate) fn words(line: &str) -> Vec<&str> {
    let visible = line.split("<!--").next().unwrap_or(line);
    let mut words = Vec::new();
    for kept in visible.split("~~").step_by(2) {
        for (position, part) in kept.split("](").enumerate() {
            let after_address = match part.split_once(')') {
                Some((_, rest)) if position > 0 => rest,
                _ => part,
            };
            for chunk in after_address.split_whitespace() {
                split_chunk(chunk, &mut words);
            }
        }
    }
    words
}

fn split_chunk<'t>(chunk: &'t str, words: &mut Vec<&'t str>) {
    if matches!(chunk, "-" | "--" | "–" | "|") {
        words.push("—");
        return;
    }
    let is_decoration = |c: char| "*_`[]\"“”".contains(c) || !(c.is_ascii() || is_text(c));
    for piece in chunk.split_inclusive(MARKS) {
        let text = piece.trim_end_matches(MARKS);
        let bare = text.trim_matches(is_decoration);
        let word = bare.trim_end_matches('.').trim_end_matches(is_decoration);
        if !word.is_empty() {
            words.push(word);
        }
        if bare.ends_with('.') {
            words.push(".");
        }
        if text.len() < piece.len() {
            words.push(&piece[text.len()..]);
        }
    }
}

/// Whether a character outside ASCII carries meaning, as an emoji doesn't.
fn is_text(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '§' | '→')
}
