//! YAML front matter and JSON, read leniently into one tree that keeps lines.
//!
//! Scalars stay text: `07` and `1.10` are ids, and would not survive being read as numbers.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use saphyr_parser::{Event, Parser, ScalarStyle};
use serde::{Deserialize, Serialize};

use super::LineStarts;

/// Plans nest three deep. What is deeper than this is left out.
const DEEPEST: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Data {
    pub line: u32,
    pub shape: Shape,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) enum Shape {
    #[default]
    Nothing,
    Text(String),
    List(Vec<Data>),
    Map(Vec<(String, Data)>),
}

static NOTHING: Data = Data {
    line: 0,
    shape: Shape::Nothing,
};

impl Data {
    /// The last value of `key`, in any case and with `-` or `_` or neither between its words.
    pub fn get(&self, key: &str) -> &Self {
        let found = self
            .entries()
            .iter()
            .rev()
            .find(|(own, _)| letters(own).eq(letters(key)));
        found.map_or(&NOTHING, |(_, value)| value)
    }

    pub fn entries(&self) -> &[(String, Self)] {
        match &self.shape {
            Shape::Map(entries) => entries,
            _ => &[],
        }
    }

    /// A scalar that is not blank.
    pub fn text(&self) -> Option<&str> {
        match &self.shape {
            Shape::Text(text) if !text.trim().is_empty() => Some(text.trim()),
            _ => None,
        }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self.shape, Shape::Nothing)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.shape, Shape::List(_))
    }

    /// The line on which the last value in it starts.
    pub fn last_line(&self) -> u32 {
        let last = match &self.shape {
            Shape::List(items) => items.last(),
            Shape::Map(entries) => entries.last().map(|(_, value)| value),
            _ => None,
        };
        last.map_or(self.line, Self::last_line)
    }

    /// The items of a list. A lone value is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.shape {
            Shape::Nothing => &[],
            Shape::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// The scalars of a list with their lines, where a lone scalar may have commas in it.
    pub fn words(&self) -> Vec<(u32, &str)> {
        let is_list = self.is_list();
        let scalars = self
            .items()
            .iter()
            .filter_map(|item| Some((item.line, item.text()?)));
        let split = scalars.flat_map(|(line, text)| {
            text.split(move |c| c == ',' && !is_list)
                .map(move |word| (line, word.trim()))
        });
        split.filter(|(_, word)| !word.is_empty()).collect()
    }

    pub fn from_json(text: &str, problems: &mut Vec<(u32, String)>) -> Self {
        Self::from_json_at(text, 0, problems)
    }

    /// Reads a list that has an object on each line. One bad line loses no other.
    pub fn from_json_lines(text: &str, problems: &mut Vec<(u32, String)>) -> Self {
        let mut records = Vec::new();
        for (lines_before, line) in (0..).zip(text.lines()) {
            if !line.trim().is_empty() {
                records.push(Self::from_json_at(line, lines_before, problems));
            }
        }
        records.retain(|record| !record.is_nothing());
        Self {
            line: 1,
            shape: Shape::List(records),
        }
    }

    fn from_json_at(text: &str, lines_before: u32, problems: &mut Vec<(u32, String)>) -> Self {
        let starts = LineStarts::new(text);
        let line_at = |offset| lines_before + starts.line_at(offset);
        match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default()) {
            Ok(parsed) => match parsed.value {
                Some(value @ ast::Value::Object(_)) => return json_data(&value, &line_at, 0),
                _ => problems.push((line_at(0), "it holds no JSON object".to_owned())),
            },
            Err(error) => {
                problems.push((
                    line_at(error.range().start),
                    format!("bad JSON: {}", error.kind()),
                ));
            }
        }
        Self::default()
    }

    /// Reads front matter that begins at `first_line`. Where it is no valid YAML, each top-level
    /// key is read alone, so that one bad line loses no other.
    pub fn from_yaml(text: &str, first_line: u32, problems: &mut Vec<(u32, String)>) -> Self {
        // Pasted text brings no-break spaces and control characters, and YAML takes neither.
        let is_stray = |character: char| character.is_control() && !character.is_whitespace();
        let text = &text.replace('\u{a0}', " ").replace(is_stray, "");
        if let Ok(data) = yaml_data(text, first_line) {
            return data;
        }
        let mut chunks: Vec<(u32, String)> = Vec::new();
        for (number, line) in (first_line..).zip(text.lines()) {
            let starts_a_key = line.starts_with(char::is_alphabetic);
            // Tabs are the commonest fault.
            let line = line.replace('\t', "  ") + "\n";
            match chunks.last_mut() {
                Some((_, chunk)) if !starts_a_key => *chunk += &line,
                _ => chunks.push((number, line)),
            }
        }
        let mut entries = Vec::new();
        for (line, chunk) in chunks {
            let cause = match yaml_data(&chunk, line) {
                Ok(data) if !data.entries().is_empty() || data.is_nothing() => {
                    entries.extend_from_slice(data.entries());
                    continue;
                }
                Ok(_) => "expected `key: value`".to_owned(),
                Err(cause) => cause,
            };
            let (key, value) = chunk.split_once(':').unwrap_or((&chunk, ""));
            let key = key.trim();
            let problem = format!("bad YAML at `{key}`, which is read as plain text: {cause}");
            // Backlog.md wrote `assignee: @name`, which is no YAML and has only one reading.
            if !value
                .trim_start_matches([' ', '\n', '[', '-'])
                .starts_with('@')
            {
                problems.push((line, problem));
            }
            let shape = Shape::Text(value.trim().trim_matches(['[', ']']).replace('"', ""));
            entries.push((key.to_owned(), Self { line, shape }));
        }
        Self {
            line: first_line,
            shape: Shape::Map(entries),
        }
    }
}

/// What is the same in all spellings of `key`.
fn letters(key: &str) -> impl Iterator<Item = char> {
    let letters = key.chars().filter(|c| !matches!(c, '-' | '_' | ' '));
    letters.flat_map(char::to_lowercase)
}

fn json_data(value: &ast::Value<'_>, line_at: &dyn Fn(usize) -> u32, depth: usize) -> Data {
    let inner = |value| json_data(value, line_at, depth + 1);
    let shape = match value {
        ast::Value::StringLit(text) => Shape::Text(text.value.to_string()),
        ast::Value::NumberLit(number) => Shape::Text(number.value.to_owned()),
        ast::Value::BooleanLit(flag) => Shape::Text(flag.value.to_string()),
        ast::Value::Array(list) if depth < DEEPEST => {
            Shape::List(list.elements.iter().map(inner).collect())
        }
        ast::Value::Object(object) if depth < DEEPEST => {
            let entries = object.properties.iter();
            Shape::Map(
                entries
                    .map(|entry| (entry.name.as_str().to_owned(), inner(&entry.value)))
                    .collect(),
            )
        }
        _ => Shape::Nothing,
    };
    Data {
        line: line_at(value.range().start),
        shape,
    }
}

fn yaml_data(text: &str, first_line: u32) -> Result<Data, String> {
    // Each list or map that has begun and not ended is here, with its line and its items so far.
    let mut open: Vec<(u32, Vec<Data>)> = Vec::new();
    let mut top = Data::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| error.info().to_owned())?;
        let mut line = first_line + (span.start.line() as u32).saturating_sub(1);
        let shape = match event {
            Event::SequenceStart(..) | Event::MappingStart(..) => {
                open.push((line, Vec::new()));
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let (start_line, items) = open.pop().unwrap_or_default();
                line = start_line;
                if open.len() >= DEEPEST {
                    Shape::Nothing
                } else if matches!(event, Event::SequenceEnd) {
                    Shape::List(items)
                } else {
                    map_of(&items)
                }
            }
            Event::Scalar(text, ScalarStyle::Plain, ..) if matches!(&*text, "~" | "null" | "") => {
                Shape::Nothing
            }
            Event::Scalar(text, ..) => Shape::Text(text.into_owned()),
            Event::Alias(_) => return Err("aliases are not followed".to_owned()),
            _ => continue,
        };
        match open.last_mut() {
            Some((_, items)) => items.push(Data { line, shape }),
            None => top = Data { line, shape },
        }
    }
    Ok(top)
}

/// The map whose keys and values alternate in `items`.
fn map_of(items: &[Data]) -> Shape {
    let (pairs, _) = items.as_chunks();
    let entries = pairs
        .iter()
        .map(|[key, value]| (key.text().unwrap_or_default().to_owned(), value.clone()));
    Shape::Map(entries.collect())
}
