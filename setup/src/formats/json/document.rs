//! A parsed JSON file, which may have comments and trailing commas.

use std::ops::Range;

use jsonc_parser::ast::{Object, ObjectProp, Value};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::{Token, TokenAndRange};
use jsonc_parser::{CollectOptions, CommentCollectionStrategy, ParseOptions};

use crate::agent::PROGRAM;
use crate::error::Problem;
use crate::formats::entry;

/// No agent reads the other liberties that the parser would allow.
const JSON_WITH_COMMENTS: ParseOptions = ParseOptions {
    allow_comments: true,
    allow_trailing_commas: true,
    allow_loose_object_property_names: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub(super) struct Document<'a> {
    pub text: &'a str,
    /// None if the file has only white space and comments.
    pub root: Option<Object<'a>>,
    tokens: Vec<TokenAndRange<'a>>,
}

impl<'a> Document<'a> {
    pub fn parse(text: &'a str) -> Result<Self, Problem> {
        let collect = CollectOptions {
            comments: CommentCollectionStrategy::AsTokens,
            tokens: true,
        };
        let parsed = jsonc_parser::parse_to_ast(text, &collect, &JSON_WITH_COMMENTS);
        let parsed = parsed.map_err(|error| {
            entry::syntax_error("JSON", &error.kind().to_string()).at(text, error.range().start)
        })?;
        let root = match parsed.value {
            Some(Value::Object(root)) => Some(root),
            Some(other) => return Err(not_an_object("the top level").at(text, other.start())),
            None => None,
        };
        Ok(Self {
            text,
            root,
            tokens: parsed.tokens.unwrap_or_default(),
        })
    }

    /// The member `key` of the root, and its value, which must be an object.
    pub fn servers(&self, key: &str) -> Result<Option<(&ObjectProp<'a>, &Object<'a>)>, Problem> {
        let Some(root) = &self.root else {
            return Ok(None);
        };
        let Some(member) = self.only_member(root, key)? else {
            return Ok(None);
        };
        match &member.value {
            Value::Object(servers) => Ok(Some((member, servers))),
            other => Err(not_an_object(&format!("`{key}`")).at(self.text, other.start())),
        }
    }

    /// Our entry among the servers under `key`.
    pub fn entry(&self, key: &str) -> Result<Option<&ObjectProp<'a>>, Problem> {
        match self.servers(key)? {
            Some((_, servers)) => self.only_member(servers, PROGRAM),
            None => Ok(None),
        }
    }

    /// A doubled key is refused, because we can't know which of the two an agent reads.
    fn only_member<'o>(
        &self,
        object: &'o Object<'a>,
        key: &str,
    ) -> Result<Option<&'o ObjectProp<'a>>, Problem> {
        let members = object.properties.iter();
        let mut named = members.filter(|member| member.name.as_str() == key);
        let first = named.next();
        if let Some(second) = named.next() {
            let problem = Problem::new(format!("`{key}` is there twice"), "merge the two");
            return Err(problem.at(self.text, second.start()));
        }
        Ok(first)
    }

    /// Whether `member` has the value `expected`, and no comment in it.
    pub fn holds_only(&self, member: &ObjectProp<'_>, expected: &serde_json::Value) -> bool {
        let range = span(member);
        let mut comments = self.tokens.iter().filter(|token| is_comment(token));
        if comments.any(|comment| range.contains(&comment.start())) {
            return false;
        }
        let text = &self.text[span(&member.value)];
        jsonc_parser::parse_to_serde_value(text, &JSON_WITH_COMMENTS)
            .is_ok_and(|value: serde_json::Value| value == *expected)
    }

    pub fn has_comments(&self) -> bool {
        self.tokens.iter().any(is_comment)
    }

    /// The strings anywhere in `value`.
    pub fn strings_in(&self, value: &Value<'_>) -> Vec<&str> {
        let range = span(value);
        let mut strings = Vec::new();
        for token in &self.tokens {
            if let Token::String(string) = &token.token
                && range.contains(&token.start())
            {
                strings.push(string.as_ref());
            }
        }
        strings
    }

    /// The offset of the comma after `member`, or else of the one before it.
    pub fn comma_of(&self, member: &ObjectProp<'_>) -> Option<usize> {
        let code = || self.tokens.iter().filter(|token| !is_comment(token));
        let next = code().find(|token| token.start() >= member.end());
        let previous = code().rfind(|token| token.end() <= member.start());
        let mut neighbours = [next, previous].into_iter().flatten();
        let comma = neighbours.find(|token| token.token == Token::Comma)?;
        Some(comma.start())
    }
}

/// The bytes that `node` takes up.
pub(super) fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

fn is_comment(token: &TokenAndRange<'_>) -> bool {
    matches!(token.token, Token::CommentLine(_) | Token::CommentBlock(_))
}

fn not_an_object(what: &str) -> Problem {
    let hint = format!("make {what} an object, such as {{}}");
    Problem::new(format!("{what} is not an object"), hint)
}
