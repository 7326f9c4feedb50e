//! Reads what the grammar was not shown, and the functions that macros define, such as tests.

use graph::{EdgeKind, SymbolKind};
use rustc_hash::FxHashSet;

use super::macros::tokens_at;
use super::tokens::Code;
use super::{DESTRUCTOR, Walker};
use crate::blanked::Blanked;
use crate::builder::{Defined, Definition, text};
use crate::facts::{CONSTRUCTOR, Space};
use crate::languages::Visit;
use crate::languages::common::{Class, Home, Walk};
use crate::syntax::Node;

/// The macros whose first argument is a class that the test is a method of.
const WITH_FIXTURE: [&str; 6] = [
    "TEST_CASE_FIXTURE",
    "TEST_CASE_METHOD",
    "TEST_F",
    "TEST_P",
    "TYPED_TEST",
    "TYPED_TEST_P",
];

fn is_test_macro(name: &str) -> bool {
    name.split('_')
        .any(|word| matches!(word, "TEST" | "TESTCASE" | "SCENARIO"))
}

/// The use of a macro that stands for the head of a function, as in `TEST(Suite, Name) { … }`.
struct MacroHead<'t> {
    piece: Blanked<'t>,
    code: Code<'t>,
    /// The position of the macro's name in `code`.
    at: usize,
}

impl<'t> MacroHead<'t> {
    /// The head that `piece` ends with, if it ends with one.
    fn at_end_of(piece: Blanked<'t>) -> Option<Self> {
        let code = tokens_at(piece.text, piece.line);
        let last = code.tokens.len().checked_sub(1)?;
        let at = if code.text(last) == ")" {
            code.partner(last).checked_sub(1)?
        } else {
            last
        };
        let is_macro = code.token(at).looks_like_macro();
        is_macro.then_some(Self { piece, code, at })
    }

    fn macro_name(&self) -> &'t str {
        self.code.text(self.at)
    }

    /// The first token of the argument at `position`, or an empty text.
    fn argument(&self, position: usize) -> &'t str {
        let arguments = self.code.items(self.at + 1);
        let argument = arguments.get(position);
        argument.map_or("", |argument| self.code.text(argument.start))
    }

    /// The name of what the function is a part of, which may be empty, and its own.
    fn names(&self) -> (&'t str, &'t str) {
        let name = self.macro_name();
        let first = self.argument(0);
        let second = self.argument(1);
        if first.is_empty() {
            return ("", name);
        }
        if !is_test_macro(name) {
            return (name, first);
        }
        // Catch2's second argument is a list of tags, and Boost's is a fixture.
        if second.is_empty() || first.starts_with('"') || name.starts_with("BOOST_") {
            return ("", first);
        }
        (first, second)
    }

    /// The name of the class that the test is a method of.
    fn fixture(&self) -> Option<&'t str> {
        if self.macro_name() == "BOOST_FIXTURE_TEST_CASE" {
            return Some(self.argument(1));
        }
        WITH_FIXTURE
            .contains(&self.macro_name())
            .then(|| self.argument(0))
    }
}

impl Walker {
    /// Reads the hidden pieces that start before the offset `end` in the file of `node`.
    pub(super) fn read_hidden(&mut self, node: Node<'_>, end: usize) {
        while let Some(piece) = node.blanked_pieces().get(self.read_pieces)
            && piece.start < end
        {
            self.read_pieces += 1;
            self.read_piece(piece.text, piece.line);
        }
    }

    fn read_piece(&mut self, text: &str, line: u32) {
        let code = tokens_at(text, line);
        let is_in_block = self.blocks > 0;
        for (at, token) in code.tokens.iter().enumerate() {
            let (directive, rest) = token.directive();
            let operands = tokens_at(rest, token.line);
            match directive {
                "include" => {
                    let path = rest.split(['"', '<', '>']).nth(1);
                    self.include(path.unwrap_or_default(), token.line);
                }
                "define" => self.state.out.is_partial = true,
                _ => self.read_tokens(&operands, &FxHashSet::default(), false),
            }
            // A branch that was hidden may have held whole definitions.
            let is_body = token.text == "{" && code.text(code.partner(at).wrapping_sub(1)) == ";";
            self.state.out.is_partial |= is_body && !is_in_block;
        }
        self.read_tokens(&code, &FxHashSet::default(), is_in_block);
    }

    /// Walks a block of statements, which may be the body of a function that a macro defines.
    pub(super) fn block(&mut self, node: Node<'_>) {
        let is_outside_functions = self.blocks == 0 && !self.state.is_in_function();
        if is_outside_functions
            && let Some(head) = node.blanked_before().and_then(MacroHead::at_end_of)
        {
            return self.function_of_macro(&head, node);
        }
        self.read_hidden(node, node.range().start);
        self.blocks += 1;
        self.scoped(|this| {
            this.visit_all(node.children());
            this.read_hidden(node, node.range().end);
        });
        self.blocks -= 1;
    }

    fn function_of_macro(&mut self, head: &MacroHead<'_>, body: Node<'_>) {
        let name = head.code.token(head.at);
        self.read_hidden(body, head.piece.start);
        self.read_pieces += 1;
        self.read_piece(&head.piece.text[..name.start], head.piece.line);

        let function = self.define_by_macro(head, body);
        let is_test = is_test_macro(name.text);
        if is_test {
            self.state.out.annotate(function.owner, "test");
        }
        // The class is looked up outside the scope that its members are visible in.
        let fixture = head.fixture().map(|class| {
            let expr = self.state.out.name(class, Space::Type);
            Class::of_detached_member(expr, text::name(class))
        });
        self.inside(&function, body, Home::Scope, |this| {
            if is_test {
                let used = this.state.out.name(name.text, Space::Method);
                let out = &mut this.state.out;
                out.guess(EdgeKind::Calls, used, Space::Method, name.line);
            } else {
                this.read_piece(&head.piece.text[name.start..], name.line);
            }
            if let Some(fixture) = fixture {
                this.enter_fixture(fixture, name.line);
            }
            this.block(body);
        });
    }

    fn define_by_macro(&mut self, head: &MacroHead<'_>, body: Node<'_>) -> Defined {
        let first = head.code.token(head.at);
        let (group, name) = head.names();
        // A dot would part the name in an id.
        let name = name.trim_matches('"').replace('.', " ");
        // A test is known by its whole name, and so is no namesake of the function that it tests.
        let name = if group.is_empty() {
            name
        } else {
            format!("{group}.{name}")
        };
        self.state.out.define(Definition {
            name: if name.is_empty() { first.text } else { &name },
            kind: SymbolKind::Function,
            start_line: first.line,
            line: first.line,
            end_line: body.end_line(),
            bytes: Some(head.piece.start + first.start..body.range().end),
            head: head.piece.text[first.start..].to_owned(),
            doc: text::comment_doc(&body.comments_above()),
            container: None,
            is_overload: false,
        })
    }

    /// Makes the present test a method of `class`, whose set-up it runs.
    fn enter_fixture(&mut self, class: Class, line: u32) {
        let out = &mut self.state.out;
        out.refer(EdgeKind::References, class.expr, Space::Type, line);
        self.state.class = Some(class);
        let fixture = self.state.this();
        self.state.out.scopes.add_glob(fixture);
        for method in [CONSTRUCTOR, "SetUp", "TearDown", DESTRUCTOR] {
            self.state.call_method(fixture, method, &[], line);
        }
    }
}
