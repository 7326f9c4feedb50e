//! The comments at the top of a source file that are about all of it.

use super::prose::is_legal;

/// What follows a comment that is about its file, and not about the next definition.
#[rustfmt::skip]
const PREAMBLE: [&str; 12] = [
    "import ", "from ", "package ", "using ", "namespace ", "library", "require", "#include", "#ifndef",
    "#pragma", "'use ", "\"use ",
];
/// A comment that starts so is for a tool.
#[rustfmt::skip]
const DIRECTIVES: [&str; 20] = [
    "!", "-*-", "coding", "encoding", "vim:", "eslint", "@ts-", "@flow", "prettier", "go:", "+build",
    "frozen_string_literal", "shellcheck", "pylint", "/ <reference", "typed:", "$OpenBSD", "global ",
    "globals ", "jshint",
];

/// Comments with no empty line between them.
struct Block<'t> {
    text: String,
    /// Whether each line has a comment mark of its own.
    is_of_lines: bool,
    /// The rest of the file, from the next line on.
    after: &'t str,
}

/// The texts of the comments that may say what the file with this `text` is, the likeliest first.
pub(super) fn about_module(language: &str, text: &str) -> Vec<String> {
    let marker = match language {
        "rust" => return vec![inner_doc(text)],
        "python" | "ruby" | "bash" => "#",
        "lua" => "--",
        _ => "//",
    };
    let mut rest = text.strip_prefix("<?php").unwrap_or(text);
    let mut found = Vec::new();
    while let Some(block) = next_block(rest, marker) {
        rest = block.after;
        let next_line = rest.lines().next().unwrap_or_default().trim();
        let is_about_file = match language {
            "go" => next_line.starts_with("package "),
            "python" => true,
            // A line comment above an import is about that.
            _ if block.is_of_lines && marker == "//" => next_line.is_empty(),
            _ => next_line.is_empty() || PREAMBLE.iter().any(|start| next_line.starts_with(start)),
        };
        if is_about_file && !is_legal(&block.text) {
            found.push(block.text);
        }
    }
    if language == "python"
        && let Some(docstring) = docstring(rest)
    {
        found.insert(0, docstring.to_owned());
    }
    found
}

/// The lines of Rust's `//!` comments, or its `/*! … */`.
fn inner_doc(text: &str) -> String {
    let mut doc = Vec::new();
    for line in text.lines().map(str::trim_start) {
        if let Some(words) = line.strip_prefix("//!") {
            doc.push(words.strip_prefix(' ').unwrap_or(words));
        } else if line.starts_with("/*!") {
            let inside = text
                .split_once("/*!")
                .and_then(|(_, rest)| rest.split_once("*/"));
            return inside.map_or("", |(inside, _)| inside).to_owned();
        } else if ["use ", "pub ", "mod ", "fn "]
            .iter()
            .any(|start| line.starts_with(start))
        {
            break;
        }
    }
    doc.join("\n")
}

fn docstring(text: &str) -> Option<&str> {
    let text = text.trim_start().trim_start_matches(['r', 'u']);
    let quote = ["\"\"\"", "'''", "\""]
        .into_iter()
        .find(|quote| text.starts_with(quote))?;
    Some(text[quote.len()..].split_once(quote)?.0)
}

/// The comment that `text` starts with, without its marks. Line comments start with `marker`.
fn next_block<'t>(text: &'t str, marker: &str) -> Option<Block<'t>> {
    let mut after = text.trim_start();
    let mut lines = Vec::new();
    if marker == "//"
        && let Some(inside) = after.strip_prefix("/*")
    {
        let (inside, rest) = inside.split_once("*/")?;
        lines.extend(
            inside
                .lines()
                .map(|line| line.trim().trim_start_matches(['*', '!'])),
        );
        after = rest.split_once('\n').map_or("", |(_, next)| next);
    } else {
        while let Some(comment) = after.trim_start_matches([' ', '\t']).strip_prefix(marker) {
            let (line, rest) = comment.split_once('\n').unwrap_or((comment, ""));
            lines.push(line);
            after = rest;
        }
        if lines.is_empty() {
            return None;
        }
    }
    let mut words = Vec::new();
    for line in lines.into_iter().map(str::trim) {
        if !DIRECTIVES.iter().any(|start| line.starts_with(start)) {
            let line = line.trim_start_matches(['/', '#', '-']).trim_start();
            let tags = [
                "@fileoverview",
                "@file",
                "@brief",
                "\\brief",
                "@description",
            ];
            words.push(
                tags.iter()
                    .find_map(|tag| line.strip_prefix(tag))
                    .unwrap_or(line),
            );
        }
    }
    Some(Block {
        text: words.join("\n"),
        is_of_lines: text.trim_start().starts_with(marker),
        after,
    })
}

#[cfg(test)]
mod tests {
    use super::super::prose::of_plain_text;
    use super::about_module;

    #[test]
    fn only_a_comment_about_the_file_is_its_summary() {
        let licence = "Copyright 2020 The Authors.";
        for (language, text, expected) in [
            (
                "python",
                format!(
                    "#!/bin/python\n# {licence}\n\"\"\"\nshop.tax\n~~~~~~~~\n\nWorks out the tax. More.\n\"\"\""
                ),
                Some("Works out the tax."),
            ),
            (
                "go",
                format!(
                    "// {licence}\n\n//go:build unix\n\n// Package tax works\n// it out.\npackage tax"
                ),
                Some("Package tax works it out."),
            ),
            (
                "go",
                format!("// {licence}\n// Use of it is governed by rules.\npackage tax"),
                None,
            ),
            (
                "rust",
                "#![deny(x)]\r\n//! Works out the tax.\r\nuse a;\r\n".to_owned(),
                Some("Works out the tax."),
            ),
            (
                "typescript",
                "/* eslint-disable no-console */\n/** @file Works out the tax. */\nimport 'a';"
                    .to_owned(),
                Some("Works out the tax."),
            ),
            (
                "typescript",
                "/** Adds one to a number. */\nexport function add() {}".to_owned(),
                None,
            ),
            (
                "c",
                format!(
                    "/*\n * {licence}\n *\n * You may use it as you like.\n */\n\n#include <a.h>"
                ),
                None,
            ),
        ] {
            let found = about_module(language, &text)
                .iter()
                .find_map(|text| of_plain_text(text));
            assert_eq!(found.as_deref(), expected, "{text}");
        }
    }
}
