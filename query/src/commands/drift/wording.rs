//! What the words around a mention say of it.

/// These say that something is no longer as it was.
const PAST_WORDS: [&str; 22] = [
    "removed",
    "deleted",
    "dropped",
    "renamed",
    "replaced",
    "replaces",
    "moved",
    "retired",
    "superseded",
    "supersedes",
    "eliminated",
    "extracted",
    "inlined",
    "gone",
    "former",
    "formerly",
    "previously",
    "old",
    "obsolete",
    "longer",
    "was",
    "were",
];
/// These ask for a removal, so in a ticked item they report one.
const REMOVING_VERBS: [&str; 12] = [
    "remove",
    "delete",
    "drop",
    "rename",
    "replace",
    "move",
    "retire",
    "eliminate",
    "extract",
    "inline",
    "split",
    "migrate",
];
/// These ask for something new.
const BUILDING_VERBS: [&str; 9] = [
    "add",
    "create",
    "implement",
    "define",
    "introduce",
    "write",
    "build",
    "new",
    "expose",
];
/// A word further from a mention than this is taken to be about something else.
const NEAR: usize = 4;

/// The words of a line outside its code spans, in lower case, on either side of one mention.
pub(super) struct Wording {
    before: Vec<String>,
    after: Vec<String>,
    /// Whether no code span comes before the mention.
    is_first: bool,
}

fn has_any(words: &[String], wanted: &[&str]) -> bool {
    words.iter().any(|word| wanted.contains(&word.as_str()))
}

fn has_whole_word(text: &str, word: &str) -> bool {
    let is_letter = |c: char| c.is_alphanumeric() || c == '_';
    text.match_indices(word).any(|(start, _)| {
        !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter)
    })
}

impl Wording {
    /// The wording of `line` around the first code span that has `anchor`.
    pub fn around(line: &str, anchor: &str) -> Self {
        let mut wording = Self {
            before: Vec::new(),
            after: Vec::new(),
            is_first: true,
        };
        let mut is_after = false;
        // reStructuredText doubles its backticks.
        for (position, piece) in line.replace("``", "`").split('`').enumerate() {
            if position % 2 == 1 {
                is_after |= has_whole_word(piece, anchor);
                wording.is_first &= is_after;
                continue;
            }
            let piece = piece.replace("e.g.", "eg");
            let words = piece.split(|c: char| !c.is_alphabetic());
            let words = words.filter(|word| word.len() > 1).map(str::to_lowercase);
            if is_after {
                wording.after.extend(words);
            } else {
                wording.before.extend(words);
            }
        }
        wording
    }

    fn just_before(&self) -> &[String] {
        &self.before[self.before.len().saturating_sub(NEAR)..]
    }

    /// Whether it says that the thing is gone. If the line was edited once that was so, any of its
    /// words may say it, and otherwise only those near the mention.
    pub fn reports_removal(&self, is_ticked: bool, was_edited_since: bool) -> bool {
        let mut before = self.just_before();
        let mut after = &self.after[..self.after.len().min(NEAR)];
        if was_edited_since {
            before = &self.before;
            after = &self.after;
        }
        let reports = has_any(before, &PAST_WORDS) || has_any(after, &PAST_WORDS);
        let first_word = self.before.get(..1).unwrap_or_default();
        let asks = has_any(before, &REMOVING_VERBS) || has_any(first_word, &REMOVING_VERBS);
        reports || (is_ticked && asks)
    }

    /// Whether the mention follows "e.g." or "for example".
    pub fn gives_an_example(&self) -> bool {
        has_any(self.just_before(), &["eg", "example"])
    }

    /// Whether the mention is what an item is to build, and not something that it only uses.
    pub fn asks_to_build(&self) -> bool {
        if !self.before.is_empty() {
            return self.is_first && has_any(self.just_before(), &BUILDING_VERBS);
        }
        // In "`Client` sends a ping", what is to be built is the ping.
        let is_verb = |word: &String| word.ends_with('s') && !word.ends_with("ss");
        self.is_first && !self.after.first().is_some_and(is_verb)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_about_the_mention_report_its_removal() {
        for (line, is_ticked, expected) in [
            ("`tax` dead code removed", false, true),
            ("We no longer have ``tax``.", false, true),
            ("- [x] Remove `rate` and `tax`", true, true),
            ("- [ ] Remove `tax`", false, false),
            ("Call `tax` to remove the fee", true, false),
            ("Call `tax` with `removed`", false, false),
            (
                "`tax` sums all of the lines that nobody has deleted",
                false,
                false,
            ),
        ] {
            let wording = Wording::around(line, "tax");
            assert_eq!(
                wording.reports_removal(is_ticked, false),
                expected,
                "{line}"
            );
        }
    }
}
