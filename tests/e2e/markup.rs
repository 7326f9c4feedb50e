//! Pages in reStructuredText and AsciiDoc, and which pages a change links again.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::{Repo, assert_contains, column};

const CODE: &str = "\
//- shop/__init__.py
//- shop/cards.py
class Card:
    def block(self): pass
    def open(self): pass
def charge(): pass
//- shop/tills.py
class Till:
    def block(self): pass
def charge(): pass
def count_coins(): pass
";

const SPHINX_PAGE: &str = "\
Cards
=====

.. module:: shop.cards

Call :func:`charge`, and never :func:`open`.

.. class:: Card

    .. method:: block()

        It is :meth:`block` that stops a thief.

.. currentmodule:: shop.tills

.. autofunction:: charge

.. literalinclude:: /../shop/tills.py
   :pyobject: count_coins
";

const ASCIIDOC_PAGE: &str = "\
= Tills

== Evenings

A cashier calls `count_coins()` to stop a thief.

----
include::../shop/cards.py[lines=1..3]
----
";

/// Each mention that has a target, as its line and that target.
fn mentions(repo: &Repo) -> Vec<String> {
    let export = repo.assert_equals_rebuild("plan");
    let records = export.lines().map(serde_json::from_str::<Value>);
    let mut found = Vec::new();
    for record in records.map(Result::unwrap) {
        if record["kind"] == "mentions_code" {
            let target = record["to"].as_str().unwrap();
            found.push((record["line"].as_u64().unwrap(), target.to_owned()));
        }
    }
    found.sort();
    Vec::from_iter(found.iter().map(|(line, to)| format!("{line} {to}")))
}

fn docs_in_impact(repo: &Repo, arguments: &str) -> Vec<String> {
    let answer = repo.ask(&format!("impact {arguments}"));
    column(&answer["data"]["docs"], "path")
}

fn with_both_pages() -> Repo {
    Repo::new(&format!(
        "{CODE}//- docs/cards.txt\n{SPHINX_PAGE}//- docs/tills.adoc\n{ASCIIDOC_PAGE}"
    ))
}

#[test]
fn sphinx_names_are_found_in_their_module_and_class() {
    let repo = Repo::new(&format!("{CODE}//- docs/cards.rst\n{SPHINX_PAGE}"));
    let expected = [
        "4 shop/cards.py",
        "6 shop/cards.py#charge",
        "8 shop/cards.py#Card",
        "10 shop/cards.py#Card.block",
        "12 shop/cards.py#Card.block",
        "16 shop/tills.py#charge",
        "18 shop/tills.py#count_coins",
    ];
    assert_eq!(mentions(&repo), expected);
}

#[test]
fn a_public_name_finds_what_is_re_exported_or_inherited() {
    let repo = Repo::new(
        "//- shop/__init__.py\n//- shop/old/__init__.py\n\
         //- shop/old/forms.py\nclass Form: pass\n\
         //- shop/forms.py\nclass BaseForm:\n    def clean(self): pass\nclass Form(BaseForm): pass\n\
         //- tests/test_forms.py\nclass BaseForm: pass\n\
         //- docs/a.rst\n:class:`shop.Form`\n:meth:`Form.clean`\n:class:`BaseForm`\n``Form``\n",
    );
    let expected = [
        "1 shop/forms.py#Form",
        "2 shop/forms.py#BaseForm.clean",
        "3 shop/forms.py#BaseForm",
    ];
    assert_eq!(mentions(&repo), expected);
}

#[test]
fn touching_and_impact_list_pages_of_either_format() {
    let repo = with_both_pages();
    let both = ["docs/cards.txt", "docs/tills.adoc"];
    let mut touching = repo.fresh("touching shop/cards.py", "referrer");
    touching.sort();
    assert_eq!(touching, both);
    assert_eq!(docs_in_impact(&repo, "count_coins"), both);
    assert_eq!(docs_in_impact(&repo, "Card.block"), both);
    assert_eq!(docs_in_impact(&repo, "tills.charge"), ["docs/cards.txt"]);
    // A page that is read leaves no gap.
    assert_eq!(repo.ask("callers count_coins")["gaps"], json!([]));
}

#[test]
fn passages_have_the_language_of_their_page_and_can_be_shown() {
    let repo = with_both_pages();
    let found = |language: &str| repo.fresh(&format!("search thief --lang {language}"), "id");
    assert_eq!(found("restructuredtext"), ["docs/cards.txt#cards"]);
    assert_eq!(found("asciidoc"), ["docs/tills.adoc#evenings"]);
    assert!(found("markdown").is_empty());
    assert_contains(repo.text("show docs/tills.adoc#evenings"), "A cashier");
}

#[test]
fn a_text_file_is_a_page_only_while_it_has_markup() {
    let repo = Repo::new(&format!(
        "{CODE}//- docs/words.txt\nthief\n//- notes.txt\nThief\n=====\n\
         //- docs/requirements.txt\nthief\n-----\n//- README.md\nSee `docs/words.txt`.\n"
    ));
    assert!(repo.fresh("search thief", "path").is_empty());
    assert_eq!(mentions(&repo), ["1 docs/words.txt"]);
    repo.write("docs/words.txt", "Thief\n=====\n");
    assert_eq!(repo.fresh("search thief", "path"), ["docs/words.txt"]);
    repo.write("docs/words.txt", "thief\n");
    assert!(repo.fresh("search thief", "path").is_empty());
    repo.ask("verify");
}

#[test]
fn such_pages_are_no_plans() {
    let repo = Repo::new(
        "//- plans/a.rst\nA\n=\n\n- [ ] Open\n//- plans/b/section-01.adoc\n= B\n\n* [ ] Open\n\
         //- plans/c.md\n# C\n\n- [ ] Open\n",
    );
    assert_eq!(repo.names("plans"), ["c"]);
}

#[test]
fn a_change_links_only_the_pages_that_have_its_names() {
    let repo = with_both_pages();
    repo.write("docs/new.md", "See `refund` and `data/rates.csv`.\n");
    let linked = || repo.ask("plans")["freshness"]["plan"]["work"]["linked_files"].clone();
    assert_eq!(linked(), 3);
    for (edit, pages) in [
        ("echo 'def unnamed(): pass' >>shop/tills.py", 0),
        ("echo 'def refund(): pass' >>shop/tills.py", 1),
        ("echo 'def count_coins(): pass' >shop/more.py", 2),
        ("rm shop/more.py", 2),
        ("mkdir data; touch data/other.csv", 0),
        ("touch data/rates.csv", 1),
    ] {
        repo.sh(edit);
        assert_eq!(linked(), pages, "{edit}");
        repo.assert_equals_rebuild("plan");
    }
}

#[test]
fn links_equal_a_rebuild_after_random_edits() {
    let sources = [
        "shop/cards.py",
        "shop/tills.py",
        "shop/__init__.py",
        "a/b.py",
        "__init__.py",
    ];
    let definitions = [
        "def charge(): pass\n",
        "def count_coins(): pass\n",
        "class Card:\n    def block(self): pass\n",
        "class Till:\n    def charge(self): pass\n",
    ];
    let pages = [
        "docs/cards.txt",
        "docs/tills.adoc",
        "docs/more.rst",
        "a/more.md",
    ];
    let texts = [
        SPHINX_PAGE,
        ASCIIDOC_PAGE,
        "`Till`, `b.py` and `a/`\n",
        "`charge`\n",
    ];
    let repo = with_both_pages();
    let mut random = Rng::with_seed(1);
    let mut linked = 0;
    for _ in 0..40 {
        match random.u8(..5) {
            0 => {
                let path = random.choice([&sources[..], &pages].concat()).unwrap();
                repo.sh(&format!("rm -f {path}"));
            }
            1 => repo.write(random.choice(pages).unwrap(), random.choice(texts).unwrap()),
            _ => {
                let count = random.usize(..=definitions.len());
                let text = random.choose_multiple(definitions, count).concat();
                repo.write(random.choice(sources).unwrap(), text);
            }
        }
        linked += mentions(&repo).len();
    }
    assert!(linked > 0);
}
