use graph::{DocumentLinks, Name};

use crate::{Format, MentionResolver, PlanFolders, extract_document, is_plain_text, passage_units};

const RST: &str = "docs/ref/page.rst";
const ADOC: &str = "docs/modules/ROOT/pages/page.adoc";

#[track_caller]
fn check_mentions(path: &str, text: &str, expected: &[&str]) {
    let mentions = extract_document(path, text).pointers.mentions;
    let found = mentions.iter().map(|(line, text)| format!("{line} {text}"));
    assert_eq!(Vec::from_iter(found), expected);
}

#[track_caller]
fn check_headings(path: &str, text: &str, expected: &[&str]) {
    let headings = extract_document(path, text).outline.headings;
    let found = headings
        .iter()
        .map(|heading| format!("{} h{} {}", heading.line, heading.level, heading.text));
    assert_eq!(Vec::from_iter(found), expected);
}

fn links(path: &str, text: &str, files: &[&str]) -> DocumentLinks {
    let files = files.iter().map(|file| (*file).to_owned()).collect();
    let resolver = MentionResolver::new(files, Vec::new());
    resolver.link(&Name::from(path), &extract_document(path, text).pointers)
}

/// Checks the edges from the page to those of `files` that it points at.
#[track_caller]
fn check_edges(path: &str, text: &str, files: &[&str], expected: &[&str]) {
    let edges = links(path, text, files).edges;
    let found = edges.iter().filter(|edge| edge.exists).map(|edge| {
        let class = edge.class.name();
        format!("{} {class} {} {:?}", edge.line, edge.target, edge.ranges)
    });
    assert_eq!(Vec::from_iter(found), expected);
}

#[test]
fn rst_titles_take_their_levels_from_the_order_of_their_styles() {
    let text = "\
-----
 Pay
-----

The ``Card`` and :func:`its fee <fee>`
--------------------------------------

Not a title
--

Long title
``````````

----

Refunds
-------
";
    let expected = [
        "1 h1 Pay",
        "5 h2 The Card and its fee",
        "11 h3 Long title",
        "16 h2 Refunds",
    ];
    check_headings(RST, text, &expected);
    check_mentions(RST, text, &["5 Card", "5 fee"]);
    check_headings(RST, "``Card``\\s\n====\n", &["1 h1 Cards"]);
    assert_eq!(extract_document(RST, "---\nPay\n---\n").title, "Pay");
    assert_eq!(passage_units(RST, "---\nPay\n---\n\nText.\n")[0].line, 1);
}

#[test]
fn rst_roles_give_their_targets() {
    let text = "\
:func:`~pay.charge`, :py:meth:`.Card.block`, :class:`!Old` and :c:func:`open_till()`.
See :meth:`the wrapped
title <Card.renew>`, `fee`, `refund`:func:, :file:`src/pay.py`, :source:`it <src/till.c>`.
Not :ref:`label`, :setting:`DEBUG`, :doc:`index`, `site`_, \\`escaped, or ``two words``.
(``a``/``b``) and :file:`{name}.py`
";
    let expected = [
        "1 pay.charge",
        "1 Card.block",
        "1 Old",
        "1 open_till()",
        "2 Card.renew",
        "3 fee",
        "3 refund",
        "3 src/pay.py",
        "3 src/till.c",
        "5 a",
        "5 b",
    ];
    check_mentions(RST, text, &expected);
}

#[test]
fn rst_code_and_comments_state_nothing() {
    let text = "\
Like ``one``::

    ``hidden``

    .. function:: hidden

>>> ``hidden``
``hidden``

.. code-block:: rst
   :caption: x

   :func:`hidden`

.. ``hidden``

   ``hidden``

..

   ``two``

.. note::

   ``three``::

       ``hidden``

   * - .. code:: text

          ``hidden``

     - ``four``::

         ``hidden``

       ``five``

::

> ``hidden``

.. [1] ``six``
.. deprecated:: 2.0 Use ``seven``.
";
    let expected = [
        "1 one", "21 two", "25 three", "33 four", "37 five", "43 six", "44 seven",
    ];
    check_mentions(RST, text, &expected);
}

#[test]
fn rst_directives_name_the_objects_that_they_describe() {
    let text = "\
.. module:: pay

.. class:: Card(number)

    .. method:: block(reason=None)
                freeze()

    .. attribute:: Card.owner

.. method:: Till.open(first,
                      second)

.. autoclass:: Receipt
   :members: total,
       print
   :exclude-members: secret

   .. automethod:: mail

.. autosummary::
   :toctree: generated

   ~fees.flat

.. c:function:: const char *till_name(int id)
.. cpp:class:: shop::Basket : public Base
";
    let expected = [
        "1 pay",
        "3 Card",
        "5 Card.block",
        "6 Card.freeze",
        "8 Card.owner",
        "10 Till.open",
        "13 Receipt",
        "14 Receipt.total",
        "15 Receipt.print",
        "18 Receipt.mail",
        "23 fees.flat",
        "25 till_name",
        "26 shop::Basket",
    ];
    check_mentions(RST, text, &expected);
}

#[test]
fn rst_includes_and_links_point_at_files() {
    let text = "\
.. literalinclude:: ../../a.py
   :lines: 2,5-9
.. literalinclude:: /../b.py
   :lines: 5-
.. include:: /parts/c.txt
   :start-line: 2
   :end-line: 4
.. include:: <isonum.txt>

- `d <../../d.py>`_ takes payments
- `e <../../e.py>`_

:download:`Get it <f.py>`, and see :mod:`shop.pay` but not :mod:`json`.
";
    let files = [
        "a.py",
        "b.py",
        "d.py",
        "e.py",
        "docs/parts/c.txt",
        "docs/ref/f.py",
        "src/shop/__init__.py",
        "src/shop/json.py",
        "src/shop/pay.py",
    ];
    let expected = [
        "1 embedded a.py [(2, 9)]",
        "3 embedded b.py []",
        "10 described-link d.py []",
        "5 embedded docs/parts/c.txt [(3, 4)]",
        "13 described-link docs/ref/f.py []",
        "13 symbol src/shop/pay.py []",
    ];
    check_edges(RST, text, &files, &expected);
}

#[test]
fn asciidoc_has_titles_of_one_line_and_of_two() {
    let text = "\
= Pay
:toc:

[[cards]]
== The `+Card+` class ==

Refunds
-------

Text
----------
== In a listing
----------
";
    let expected = ["1 h1 Pay", "5 h2 The Card class", "7 h2 Refunds"];
    check_headings(ADOC, text, &expected);
}

#[test]
fn asciidoc_monospace_counts_outside_code_and_comments() {
    let text = "\
`one`, `+two()+`, ``Three``s, `pass:[four]` and the bank`'s \"`quote`\".
// `hidden`

////
`hidden`
////

[source,java]
.With `five`
----
`hidden`
----

[source]
`hidden`

 `hidden`

[comment]
--
`hidden`

`hidden`
--

====
  * `six`
====

```ruby
`hidden`
```
";
    let expected = ["1 one", "1 two()", "1 Three", "1 four", "9 five", "27 six"];
    check_mentions(ADOC, text, &expected);
}

#[test]
fn asciidoc_includes_and_links_point_at_files() {
    let text = "\
:root: ../../../..

----
include::{root}/a.py[lines=\"2..4,9\",indent=0]
include::example$b.py[tag=pay]
include::{set-by-the-build}/shop/c.py[]
\\include::{root}/e.py[]
----
// include::{root}/e.py[]

* link:{root}/d.py[d] takes payments
* link:{root}/e.py[All about it]
* xref:other.adoc#fees[] has the fees
";
    let example = "docs/modules/ROOT/examples/b.py";
    let other = "docs/modules/ROOT/pages/other.adoc";
    let files = ["a.py", example, "src/shop/c.py", "d.py", "e.py", other];
    let expected = [
        "4 embedded a.py [(2, 9)]",
        "11 described-link d.py []",
        &format!("5 embedded {example} []"),
        &format!("13 described-link {other} []"),
        "6 embedded src/shop/c.py []",
    ];
    check_edges(ADOC, text, &files, &expected);
}

#[test]
fn one_mention_can_be_linked_alone_and_keeps_its_role() {
    let pointers = extract_document(RST, "``a.py`` is :mod:`a`.\n").pointers;
    let resolver = MentionResolver::new(vec!["a.py".to_owned()], Vec::new());
    let links = resolver.link(&Name::from(RST), &pointers.narrowed_to(1, "a"));
    assert_eq!(links.mentions.len(), 1);
    assert_eq!(links.mentions[0].target, Some(graph::NodeId::file("a.py")));
}

#[test]
fn a_generated_page_has_no_edges() {
    for (path, comment) in [(RST, ".."), (ADOC, "//")] {
        let text = format!("{comment} Generated by a tool\n\n``src/a.py``\n");
        let found = links(path, &text, &["src/a.py"]);
        assert_eq!(found.mentions.len(), 1);
        assert!(found.edges.is_empty());
    }
}

#[test]
fn a_text_file_is_a_page_only_among_docs_and_with_markup() {
    assert_eq!(Format::of("docs/a/b.txt"), Some(Format::ReStructuredText));
    for path in ["b.txt", "docs/requirements.txt", "doc/_sources/a.rst.txt"] {
        assert_eq!(Format::of(path), None);
    }
    assert!(is_plain_text("docs/words.txt", "card\ntill\n"));
    assert!(!is_plain_text("docs/pay.txt", "Pay\n===\n"));
    assert!(!is_plain_text("docs/pay.txt", ".. automodule:: pay\n"));
    assert!(!is_plain_text("docs/pay.rst", "card\n"));
}

#[test]
fn only_markdown_pages_are_plans() {
    let folders = PlanFolders::new(&[]);
    assert!(folders.may_hold_a_plan("docs/plans/pay.md"));
    for extension in ["rst", "adoc", "txt"] {
        assert!(!folders.may_hold_a_plan(&format!("docs/plans/pay.{extension}")));
    }
}

#[test]
fn any_mix_of_markup_gives_lines_that_the_page_has() {
    #[rustfmt::skip]
    let pieces = [
        "\n", "\n\n", " ", "\t", "é", "\u{a0}", "`", "``", ":", "::", "..", ".. ", "* ", "<", ">", "_",
        "====", "----", "= ", "[", "]", "{", "}", "$", "a", ".", ":func:", ".. class:: ", "link:",
        "include::", ".. include:: ", ":lines: ", "4294967295", "+", "//", "```", "\r",
    ];
    let mut state = 1_u64;
    for _ in 0..20_000 {
        let mut text = String::new();
        for _ in 0..16 {
            state = xxhash_rust::xxh3::xxh3_64(&state.to_le_bytes());
            text += pieces[(state % pieces.len() as u64) as usize];
        }
        for path in [RST, ADOC] {
            let lines = 1..=text.lines().count() as u32;
            let mentions = links(path, &text, &["a"]).mentions;
            assert!(
                mentions.iter().all(|it| lines.contains(&it.line)),
                "{text:?}"
            );
            let passages = passage_units(path, &text);
            assert!(
                passages.iter().all(|it| lines.contains(&it.end_line)),
                "{text:?}"
            );
        }
    }
}
