//! A line of source, in spans.

use schemars::JsonSchema;
use serde::Serialize;

/// One line of source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct SourceLine {
    /// Its number.
    pub line: u32,
    /// Its parts, which together are its text.
    pub spans: Vec<Span>,
}

/// A part of a line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Span {
    /// Its text.
    pub text: String,
    /// What it is, if it stands out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub kind: Option<SpanKind>,
    /// The id of the symbol or file that it names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

/// What a part of a line is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum SpanKind {
    /// A comment.
    Comment,
    /// A string.
    String,
    /// A number, or a word such as `true`.
    Literal,
    /// A reserved word.
    Keyword,
    /// The name of a type.
    Type,
    /// A name that is called.
    Call,
    /// The name of a symbol, where that is defined.
    Definition,
}
