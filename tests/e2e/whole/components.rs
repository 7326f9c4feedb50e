//! What commands say of components, templates, notebooks and scripts.

use super::{edited, gap_kinds, listed};
use crate::support::{Repo, assert_contains, column};

const SHOP: &str = "//- money.ts
export function cents(n: number) { return n; }
//- Price.vue
<template>
  <b>{{ label() }}</b>
</template>
<script setup lang=\"ts\">
import { cents } from './money';
function label() { return cents(2); }
</script>
//- Page.svelte
<script>import Price from './Price.vue';</script>
<Price />
";

const PREP: &str = "//- prep.py\ndef tidy(rows):\n    return rows\n";

fn notebook(output: &str, argument: &str) -> String {
    format!(
        r#"{{"cells": [{{"cell_type": "code",
"outputs": [{{"text": [
"{output}"]}}],
"source": ["from prep import tidy\n",
"def load():\n",
"    return tidy({argument})"]}}]}}"#
    )
}

#[test]
fn answers_pass_through_components_and_quote_their_real_lines() {
    let repo = Repo::new(SHOP);
    let answer = repo.ask("impact cents");
    assert_eq!(listed(&answer, "results"), ["label", "Price", "Page"]);
    assert!(gap_kinds(&answer).is_empty());
    assert_contains(repo.text("callers label"), "<b>{{ label() }}</b>");
    assert_contains(repo.text("path Page cents"), "label");
    assert_contains(repo.text("show Price"), "</script>");
    assert_eq!(repo.names("search Price --lang svelte"), ["Page"]);
}

#[test]
fn an_edit_changes_the_function_or_the_markup_that_it_is_in() {
    for (old, new, expected) in [
        ("cents(2)", "cents(3)", ["label body"]),
        ("<b>", "<b class=\"low\">", ["Price body"]),
        ("<b>", "<!-- bold --><b>", ["Price cosmetic"]),
    ] {
        let answer = edited(SHOP, &SHOP.replace(old, new)).ask("impact --diff");
        let list = &answer["data"]["changes"];
        let changes = column(list, "name").into_iter().zip(column(list, "change"));
        let changes: Vec<_> = changes.map(|(name, how)| format!("{name} {how}")).collect();
        assert_eq!(changes, expected);
    }
}

#[test]
fn a_template_that_cannot_be_parsed_is_a_gap() {
    let repo = Repo::new(SHOP);
    repo.write(
        "Old.vue",
        "<template lang=\"pug\">\nb {{ cents(1) }}\n</template>",
    );
    let answer = repo.ask("callers cents");
    assert_eq!(gap_kinds(&answer), ["unread"]);
    assert_eq!(answer["data"]["unread"][0]["path"], "Old.vue");
    assert_eq!(answer["data"]["unread"][0]["line"], 2);
}

#[test]
fn the_outputs_of_a_notebook_count_for_nothing() {
    let repo = Repo::new(&format!("{PREP}//- study.ipynb\n{}", notebook("", "1")));
    repo.write("study.ipynb", notebook(&"zebra ".repeat(500_000), "1"));
    assert_eq!(repo.names("callers tidy"), ["load"]);
    let caller = repo.ask("callers tidy")["data"]["results"][0].take();
    assert_eq!(caller["call_lines"][0], 6);
    assert!(repo.names("search zebra").is_empty());
    assert_eq!(repo.ask("impact --diff")["data"]["target_count"], 0);

    repo.write("study.ipynb", notebook("", "2"));
    let changes = repo.ask("impact --diff")["data"]["changes"].take();
    assert_eq!(column(&changes, "name"), ["load"]);
}

#[test]
fn a_script_with_no_extension_is_code_of_its_language() {
    let script =
        "//- bin/tool\n#!/usr/bin/python3\nfrom prep import tidy\ndef main(x):\n    tidy(1)\n";
    let other = "//- bin/deploy\n#!/bin/sh\ntidy\n";
    let before = format!("{PREP}{script}{other}");
    let repo = edited(&before, &script.replace("tidy(1)", "x.tidy()"));
    let answer = repo.ask("callers tidy");
    assert_eq!(column(&answer["data"]["unresolved"], "path"), ["bin/tool"]);
    assert_eq!(repo.names("search main --lang python"), ["main"]);

    let answer = repo.ask("impact --diff");
    assert_eq!(column(&answer["data"]["changes"], "name"), ["main"]);
    assert!(gap_kinds(&answer).is_empty());
}
