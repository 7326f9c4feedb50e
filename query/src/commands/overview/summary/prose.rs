//! The first real sentence of a text: no title, badge, notice or licence.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::commands::overview::report::shortened;

const LONGEST_SUMMARY: usize = 200;
/// What comes after more paragraphs than these is no introduction.
const MOST_PARAGRAPHS: usize = 12;
/// These are in lower case, as are the next lists.
#[rustfmt::skip]
const LEGAL_WORDS: [&str; 11] = [
    "copyright", "spdx-", "licensed under", "licensed to", "license, version", "all rights reserved",
    "free software", "(c) ", "permission is hereby", "this source code", "public license",
];
/// A sentence that starts so is a notice or an instruction.
#[rustfmt::skip]
const ASIDES: [&str; 30] = [
    "note:", "note ", "warning", "important", "todo", "fixme", "see ", "please ", "read the", "check out",
    "visit ", "join ", "click ", "if you", "to ", "for more", "author:", "license", "thanks",
    "sponsor", "install ", "usage", "we ", "you ", "do not ", "don't ", "since ",
    "this project was bootstrapped", "this project was generated", "this template should",
];
/// The introduction ends at a heading that starts so.
#[rustfmt::skip]
const LATER_HEADINGS: [&str; 14] = [
    "install", "usage", "getting started", "quick", "build", "licen", "contribut", "example", "develop",
    "setup", "requirement", "prerequisite", "running", "testing",
];
#[rustfmt::skip]
const INTRODUCTIONS: [&str; 9] = [
    "about", "overview", "intro", "what", "description", "summary", "vision", "purpose", "goal",
];
const ABBREVIATIONS: [&str; 5] = ["e.g", "i.e", "etc", "vs", "a.k.a"];

/// Whether `text` is about rights.
pub(super) fn is_legal(text: &str) -> bool {
    let text = text.to_lowercase();
    LEGAL_WORDS.iter().any(|word| text.contains(word))
}

/// A paragraph, while it is read.
#[derive(Default)]
struct Paragraph {
    text: String,
    /// How many of its bytes are the text of links.
    linked: usize,
}

impl Paragraph {
    /// Its first sentence, unless it is mostly links or calls for attention.
    fn sentence(&self) -> Option<String> {
        if self.linked * 10 > self.text.trim().len() * 6 {
            return None;
        }
        first_sentence(&self.text, 3).filter(|sentence| !sentence.ends_with('!'))
    }
}

/// The summary of a Markdown page.
pub(super) fn of_markdown(text: &str) -> Option<String> {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS | Options::ENABLE_GFM;
    let mut paragraph = Paragraph::default();
    let mut paragraphs = 0;
    let mut headings = 0;
    let mut is_introduction = true;
    let mut is_in_link = false;
    // How many tags are open whose text is no prose.
    let mut skipped = 0;
    for event in Parser::new_ext(text, options) {
        match event {
            Event::Start(_) if skipped > 0 => skipped += 1,
            Event::End(_) if skipped > 0 => skipped -= 1,
            _ if skipped > 0 => {}
            Event::Start(
                Tag::Image { .. }
                | Tag::CodeBlock(_)
                | Tag::List(_)
                | Tag::Table(_)
                | Tag::MetadataBlock(_)
                | Tag::BlockQuote(Some(_)),
            ) => skipped = 1,
            Event::Start(Tag::Link { .. }) => is_in_link = true,
            Event::End(TagEnd::Link) => is_in_link = false,
            Event::Text(words) | Event::Code(words) | Event::Html(words) => {
                paragraph.text += &words;
                if is_in_link {
                    paragraph.linked += words.len();
                }
            }
            Event::SoftBreak | Event::HardBreak => paragraph.text.push(' '),
            Event::End(TagEnd::Heading(_)) => {
                let heading = std::mem::take(&mut paragraph).text;
                if ends_introduction(&heading) {
                    return None;
                }
                // The first heading is the title.
                is_introduction = headings == 0 || introduces(&heading);
                headings += 1;
            }
            Event::End(end @ (TagEnd::Paragraph | TagEnd::HtmlBlock)) => {
                let mut blocks = vec![std::mem::take(&mut paragraph)];
                if end == TagEnd::HtmlBlock {
                    blocks = html_paragraphs(&blocks[0].text);
                }
                blocks.retain(|block| !block.text.trim().is_empty());
                paragraphs += blocks.len();
                let mut sentences = blocks.iter().filter_map(Paragraph::sentence);
                let sentence = sentences.find(|sentence| is_introduction || defines(sentence));
                if sentence.is_some() || paragraphs >= MOST_PARAGRAPHS {
                    return sentence;
                }
            }
            _ => {}
        }
    }
    None
}

/// The summary of a Rust module's doc comment, whose first line is one even if it is terse.
pub(super) fn of_rustdoc(text: &str) -> Option<String> {
    let first_line = text
        .split("\n\n")
        .next()
        .filter(|line| !line.contains(['\n', '#', '[', '`']));
    let summary = first_line
        .and_then(of_description)
        .or_else(|| of_markdown(text))?;
    // Links to items are left as brackets.
    Some(summary.replace(['[', ']'], ""))
}

fn ends_introduction(heading: &str) -> bool {
    let heading = heading
        .trim_start_matches(|c: char| !c.is_alphabetic())
        .to_lowercase();
    let is_short = heading.split_whitespace().count() <= 3;
    is_short
        && LATER_HEADINGS
            .iter()
            .any(|start| heading.starts_with(start))
}

/// Whether the text under `heading` says what the project is.
fn introduces(heading: &str) -> bool {
    let heading = heading.to_lowercase();
    INTRODUCTIONS.iter().any(|word| heading.contains(word))
}

/// Whether `sentence` says what something is, wherever it stands.
fn defines(sentence: &str) -> bool {
    let mut first_words = sentence.split(' ').take(4);
    first_words.any(|word| word == "is")
        && [" is a ", " is an ", " is the "]
            .iter()
            .any(|verb| sentence.contains(verb))
}

/// The blocks of text in `html`, without its title.
fn html_paragraphs(html: &str) -> Vec<Paragraph> {
    let mut paragraphs = Vec::new();
    if html.trim_start().starts_with("<!--") {
        return paragraphs;
    }
    let mut paragraph = Paragraph::default();
    let mut is_in_link = false;
    let mut is_in_title = false;
    for piece in html.split('<').skip(1) {
        let (tag, words) = piece.split_once('>').unwrap_or((piece, ""));
        match tag.split_whitespace().next().unwrap_or_default() {
            "a" => is_in_link = true,
            "/a" => is_in_link = false,
            "h1" | "summary" | "table" => is_in_title = true,
            "/h1" | "/summary" | "/table" => is_in_title = false,
            "br" | "br/" => paragraph.text.push(' '),
            "p" | "/p" | "div" | "/div" | "/h2" | "/h3" | "/h4" => {
                paragraphs.push(std::mem::take(&mut paragraph));
            }
            _ => {}
        }
        if !is_in_title {
            paragraph.text += &words.replace("&nbsp;", " ").replace("&amp;", "&");
            if is_in_link {
                paragraph.linked += words.len();
            }
        }
    }
    paragraphs.push(paragraph);
    paragraphs
}

/// The summary of a comment, or of a page in reStructuredText, AsciiDoc or no markup.
pub(super) fn of_plain_text(text: &str) -> Option<String> {
    let is_rule = |line: &&str| line.len() >= 3 && line.chars().all(|c| "=-~^*#+".contains(c));
    let lines: Vec<_> = text.lines().map(str::trim).take(200).collect();
    let paragraphs = lines
        .split(|line| line.is_empty())
        .filter(|lines| !lines.is_empty());
    for mut paragraph in paragraphs.take(MOST_PARAGRAPHS) {
        if let Some(rule) = paragraph.iter().rposition(is_rule) {
            if paragraph[..rule]
                .last()
                .is_some_and(|title| ends_introduction(title))
            {
                return None;
            }
            paragraph = &paragraph[rule + 1..];
        }
        let is_markup = |line: &&str| {
            let starts = [
                "..", ":", "= ", "== ", "@", "|", ">>>", "$", "* ", "- ", "# ", "image:",
            ];
            starts.iter().any(|start| line.starts_with(start))
        };
        let prose = paragraph
            .iter()
            .position(is_markup)
            .unwrap_or(paragraph.len());
        if let Some(sentence) = first_sentence(&without_marks(&paragraph[..prose].join(" ")), 3) {
            return Some(sentence);
        }
    }
    None
}

/// The summary in a manifest's description, which may be terse.
pub(super) fn of_description(text: &str) -> Option<String> {
    first_sentence(text, 2)
}

/// `text` without the inline markup of reStructuredText and Javadoc.
fn without_marks(text: &str) -> String {
    let mut plain = String::new();
    let mut is_in_tag = false;
    for word in text.split_whitespace() {
        if word.starts_with("{@") {
            is_in_tag = true;
            continue;
        }
        // The address of a link, as in `text <https://…>`_.
        if word.starts_with('<')
            && let Some((_, after)) = word.split_once(">`_")
        {
            plain = plain.trim_end().to_owned() + after.trim_start_matches('_') + " ";
            continue;
        }
        let mut word = word
            .split_once(":`")
            .map_or(word, |(_, target)| target)
            .replace("`_", "");
        if is_in_tag && word.contains('}') {
            is_in_tag = false;
            word = word.replacen('}', "", 1);
        }
        for mark in [
            "`", "**", "<p>", "</p>", "<code>", "</code>", "<i>", "</i>", "<b>", "</b>",
        ] {
            word = word.replace(mark, "");
        }
        plain += word.trim_start_matches('~');
        plain.push(' ');
    }
    plain
}

/// The first sentence of `paragraph`, if it has `fewest_words` and says what something is.
fn first_sentence(paragraph: &str, fewest_words: usize) -> Option<String> {
    let greeting = paragraph.trim_start().strip_prefix("Welcome to ");
    let after_greeting = greeting.and_then(|rest| rest.split_once('!'));
    let paragraph = after_greeting.map_or(paragraph, |(_, rest)| rest);
    let mut words = Vec::new();
    let is_emoji = |word: &&str| !word.is_ascii() && !word.contains(char::is_alphanumeric);
    for word in paragraph.split_whitespace().skip_while(is_emoji) {
        words.push(word);
        let is_abbreviation = ABBREVIATIONS.contains(&word.trim_matches(['(', '.']));
        if word.ends_with(['.', '!', '。']) && !is_abbreviation {
            break;
        }
    }
    let sentence = words.join(" ");
    let lower = sentence.to_lowercase();
    let letters = sentence
        .chars()
        .filter(|c| c.is_alphabetic() || *c == ' ')
        .count();
    // Chinese and Japanese put no spaces between words.
    let ideographs = sentence
        .chars()
        .filter(|c| *c >= '\u{3040}' && c.is_alphabetic())
        .count();
    let is_prose = words.len() + ideographs / 3 >= fewest_words
        && letters * 10 >= sentence.chars().count() * 8
        && !sentence.contains(['|', '{', '='])
        && !sentence.ends_with([';', '?'])
        && !sentence.contains("://");
    if !is_prose || is_legal(&sentence) || ASIDES.iter().any(|start| lower.starts_with(start)) {
        return None;
    }
    Some(shortened(sentence.trim_end_matches(':'), LONGEST_SUMMARY))
}

#[cfg(test)]
mod tests {
    use super::{of_markdown, of_plain_text};

    #[test]
    fn a_readme_gives_its_first_real_sentence() {
        let badges = "[![CI status of it](a.svg)](b) [![Docs](c.svg)](d)";
        let links = "[Home page](a) · [All the docs](b) · [Our chat](c)";
        for (text, expected) in [
            (
                format!(
                    "# Shop\n\n{badges}\n\n{links}\n\nSells **tea**, e.g. [green](x)\ntea. More."
                ),
                Some("Sells tea, e.g. green tea."),
            ),
            (
                "<h1>The Shop of Tea</h1>\n<p align=center>A shop for <b>tea</b></p>".to_owned(),
                Some("A shop for tea"),
            ),
            (
                "> [!NOTE]\n> We have moved house.\n\nPlease star us all.\n\nA shop for tea."
                    .to_owned(),
                Some("A shop for tea."),
            ),
            (
                "# Shop\n\n## Installation\n\nRun the usual command.".to_owned(),
                None,
            ),
            (
                "Copyright 2020 by the shop.\n\n```\nmake the tea now\n```".to_owned(),
                None,
            ),
        ] {
            assert_eq!(of_markdown(&text).as_deref(), expected, "{text}");
        }
    }

    #[test]
    fn later_sections_count_only_if_they_say_what_it_is() {
        let start = "# Shop\n\n<p>Get tea for free!</p>\n\n## Editors\n\nAny with a plugin.\n\n";
        assert_eq!(of_markdown(start), None);
        for rest in ["## About\n\nSells the tea.", "Shop is a till."] {
            assert!(rest.ends_with(&of_markdown(&format!("{start}{rest}")).unwrap()));
        }
    }

    #[test]
    fn other_markup_is_left_out() {
        let page = "====\nShop\n====\n\n.. image:: a.svg\n   :alt: The build is fine\n\n\
                    Sells ``tea`` in `cups <https://example.org>`_. More.";
        assert_eq!(of_plain_text(page).unwrap(), "Sells tea in cups.");
        let javadoc = "Reads a {@link Cup} of tea.\n@author someone";
        assert_eq!(of_plain_text(javadoc).unwrap(), "Reads a Cup of tea.");
    }
}
