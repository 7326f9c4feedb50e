//! The names of code in a piece of text, whether or not they stand in backticks.

use crate::mention;

/// A name as a document writes it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WrittenName {
    /// The name with its qualifiers, such as `Cart::total` or `cart.total`.
    pub name: String,
    /// The path before it, as in `cart.py:total`.
    pub path: Option<String>,
    /// Whether brackets follow it.
    pub is_call: bool,
}

impl WrittenName {
    /// The name that the code span `text` consists of, if it is one.
    pub fn of_mention(text: &str) -> Option<Self> {
        let spelling = mention::parse(text)?;
        let mut path = None;
        if spelling.is_in_path {
            path = spelling.path.map(str::to_owned);
        }
        Some(Self {
            name: spelling.name?.to_owned(),
            path,
            is_call: text.ends_with(')'),
        })
    }

    /// The type that qualifies it, going by the capital letter: `Cart` for `Cart::total`.
    pub fn owner(&self) -> Option<Self> {
        let (qualifier, _) = self.name.rsplit_once(['.', ':'])?;
        let qualifier = qualifier.trim_end_matches(':');
        let last_part = qualifier.rsplit(['.', ':']).next()?;
        if !last_part.starts_with(char::is_uppercase) {
            return None;
        }
        Some(Self {
            name: qualifier.to_owned(),
            path: self.path.clone(),
            is_call: false,
        })
    }

    /// The names in `text`, outside its fences: each code span that is one, and each word that no
    /// prose would have, such as `load_user`, `UserStore` or `save()`.
    pub fn all_in(text: &str) -> Vec<Self> {
        let mut names = Vec::new();
        let mut is_fenced = false;
        for line in text.lines().map(str::trim_start) {
            if line.starts_with("```") || line.starts_with("~~~") {
                is_fenced = !is_fenced;
            } else if !is_fenced {
                add_names_of_line(line, &mut names);
            }
        }
        names
    }
}

fn add_names_of_line(line: &str, names: &mut Vec<WrittenName>) {
    for (position, piece) in line.split('`').enumerate() {
        let is_span = position % 2 == 1;
        let mut rest = piece;
        if is_span && let Some(name) = WrittenName::of_mention(piece) {
            // Its arguments may name more.
            rest = piece.split_once(&name.name).map_or("", |(_, after)| after);
            names.push(name);
        }
        let mut words = rest
            .split_inclusive(|character| !is_part_of_word(character))
            .peekable();
        while let Some(word) = words.next() {
            let is_call = word.ends_with('(');
            let word = word.trim_matches(|c: char| !c.is_alphanumeric() && c != '_');
            // In prose, "file(s)" is no call.
            let is_surely_call = is_call && (is_span || words.peek() == Some(&")"));
            if (is_surely_call || looks_like_code(word))
                && let Some(name) = WrittenName::of_mention(word)
            {
                names.push(WrittenName { is_call, ..name });
            }
        }
    }
}

/// A path or an address stays one word, so that its parts are not taken for names.
fn is_part_of_word(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$' | '.' | ':' | '/' | '-')
}

fn looks_like_code(word: &str) -> bool {
    let mut pairs = word.chars().zip(word.chars().skip(1));
    let has_hump = pairs.any(|(first, second)| first.is_lowercase() && second.is_uppercase());
    has_hump || word.trim_matches('_').contains('_') || word.contains("::")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_in_spans_and_in_prose() {
        let text = "Have `tax` and UserStore call save(), load_user or `a: Vec<RowId>` for the file(s) in src/my_app/x.py.\n```\nnot_this\n```";
        let names = WrittenName::all_in(text);
        let names: Vec<_> = names.iter().map(|written| &*written.name).collect();
        assert_eq!(names, ["tax", "UserStore", "save", "load_user", "RowId"]);
    }
}
