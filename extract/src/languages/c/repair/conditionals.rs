//! Directives that the grammars can't read. They take an `#if` only around whole declarations or
//! statements.

use std::ops::Range;

use super::super::platform::is_defined;
use super::super::tokens::{Code, Token, comment_length, tokens_of};
use super::blank;

pub(super) const ACCESS_WORDS: [&str; 3] = ["private", "protected", "public"];

/// What matters of a run of tokens.
#[derive(Clone, Copy, Default)]
struct Run {
    first: Option<usize>,
    last: Option<usize>,
    /// How many more brackets it opens than it closes.
    depth: isize,
    /// The least that this is on the way.
    lowest: isize,
}

impl Run {
    fn of_token(at: usize, text: &str) -> Self {
        let depth = match text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        };
        Self {
            first: Some(at),
            last: Some(at),
            depth,
            lowest: depth.min(0),
        }
    }

    fn append(&mut self, next: Self) {
        self.first = self.first.or(next.first);
        self.last = next.last.or(self.last);
        self.lowest = self.lowest.min(self.depth + next.lowest);
        self.depth += next.depth;
    }

    fn is_balanced(self) -> bool {
        self.depth == 0 && self.lowest == 0
    }
}

struct Branch {
    /// The position of its directive.
    start: usize,
    run: Run,
    /// The position after the whole declarations or statements that it starts with.
    whole_until: usize,
}

/// An `#if` with the branches that have been met.
struct Group {
    /// The last token before it.
    before: Option<usize>,
    branches: Vec<Branch>,
}

struct Conditionals<'a, 't> {
    code: &'a Code<'t>,
    is_cpp: bool,
    /// The first stands for the file.
    open: Vec<Group>,
    hidden: Vec<Range<usize>>,
}

/// Hides the directives and branches that are in the way, and returns the tokens that are left.
pub(super) fn repair<'t>(code: &Code<'t>, bytes: &mut [u8], is_cpp: bool) -> Vec<Token<'t>> {
    let mut conditionals = Conditionals {
        code,
        is_cpp,
        open: Vec::new(),
        hidden: Vec::new(),
    };
    conditionals.open_group(0);
    let mut at = 0;
    while at < code.tokens.len() {
        at = conditionals.step(at);
    }
    let mut hidden = conditionals.hidden;
    hidden.sort_unstable_by_key(|range| std::cmp::Reverse(range.start));

    let mut kept = Vec::with_capacity(code.tokens.len());
    let mut hidden_until = 0;
    for (at, token) in code.tokens.iter().enumerate() {
        while let Some(range) = hidden.pop_if(|range| range.start <= at) {
            hidden_until = hidden_until.max(range.end);
        }
        if at < hidden_until {
            blank(bytes, token.range());
            continue;
        }
        match token.directive().0 {
            "define" => hide_inner_comments(*token, bytes),
            "if" | "elif" => hide_probes(*token, bytes),
            _ => {}
        }
        kept.push(*token);
    }
    kept
}

/// The grammars end a macro's body at its first comment.
fn hide_inner_comments(definition: Token<'_>, bytes: &mut [u8]) {
    if !definition.text.contains("/*") {
        return;
    }
    let after_sign = &definition.text[1..];
    let offset = definition.start + 1;
    for pair in tokens_of(after_sign).windows(2) {
        let mut at = pair[0].range().end;
        while at < pair[1].start {
            let Some(length) = comment_length(&after_sign[at..]) else {
                at += 1;
                continue;
            };
            let comment = offset + at..offset + at + length;
            blank(bytes, comment.clone());
            for inner in comment {
                if bytes[inner] == b'\n' && bytes[inner - 1] != b'\n' {
                    bytes[inner - 1] = b'\\';
                }
            }
            at += length;
        }
    }
}

/// What `__has_include` and its like are given is no expression.
fn hide_probes(condition: Token<'_>, bytes: &mut [u8]) {
    let offset = condition.start + 1;
    let code = Code::new(tokens_of(&condition.text[1..]));
    let mut at = 0;
    while at < code.tokens.len() {
        let end = code.after_call(at);
        let is_probe = code.text(at).to_lowercase().contains("has_") && end > at + 3;
        if is_probe {
            let arguments = code.token(at + 2).start..code.token(end - 1).start;
            blank(bytes, offset + arguments.start..offset + arguments.end);
        }
        at = if is_probe { end } else { at + 1 };
    }
}

impl Conditionals<'_, '_> {
    /// Takes in the token at `at`, and returns the position of the next.
    fn step(&mut self, at: usize) -> usize {
        let token = self.code.token(at);
        if !token.is_directive {
            if let Some(end) = self.end_of_lone_macro(at) {
                return end;
            }
            self.append(Run::of_token(at, token.text), at + 1);
            return at + 1;
        }
        let is_in_group = self.open.len() > 1;
        match token.directive().0 {
            "if" | "ifdef" | "ifndef" => self.open_group(at),
            "elif" | "elifdef" | "elifndef" | "else" if is_in_group => self.open_branch(at),
            "endif" if is_in_group => self.close_group(at),
            "define" => {}
            "include" if self.is_boundary(self.last()) => {}
            "include" | "" => self.hidden.push(at..at + 1),
            _ if !self.is_boundary(self.last()) => self.hidden.push(at..at + 1),
            _ => {}
        }
        at + 1
    }

    /// The end of the macro at `at`, if it stands for whole declarations or statements.
    fn end_of_lone_macro(&self, at: usize) -> Option<usize> {
        let code = self.code;
        if !self.is_boundary(self.last()) || !code.token(at).looks_like_macro() {
            return None;
        }
        let end = code.after_call(at);
        let next = code.token(end);
        let ends_line = next.line > code.before(end).line || next.text.is_empty();
        if !ends_line || !(next.is_directive || next.looks_like_macro() || next.text.is_empty()) {
            return None;
        }
        // Its arguments may hold directives, which must be seen.
        let mut inside = code.tokens[at..end].iter();
        let is_plain = inside.all(|token| !token.is_directive && !matches!(token.text, ";" | "{"));
        is_plain.then_some(end)
    }

    fn last(&self) -> Option<usize> {
        let group = self.open.last()?;
        group.branches.last()?.run.last.or(group.before)
    }

    /// Whether a declaration or statement may start after the token at `last`.
    fn is_boundary(&self, last: Option<usize>) -> bool {
        last.is_none_or(|at| match self.code.text(at) {
            ";" | "{" | "}" => true,
            ":" => ACCESS_WORDS.contains(&self.code.before(at).text),
            _ => false,
        })
    }

    /// Adds `run`, which ends before `end`, to the present branch.
    fn append(&mut self, run: Run, end: usize) {
        let ends_item = run.last.is_some() && self.is_boundary(run.last);
        let group = self.open.last_mut();
        if let Some(branch) = group.and_then(|group| group.branches.last_mut()) {
            branch.run.append(run);
            if ends_item && branch.run.is_balanced() {
                branch.whole_until = end;
            }
        }
    }

    fn open_group(&mut self, at: usize) {
        self.open.push(Group {
            before: self.last(),
            branches: Vec::new(),
        });
        self.open_branch(at);
    }

    fn open_branch(&mut self, at: usize) {
        if let Some(group) = self.open.last_mut() {
            group.branches.push(Branch {
                start: at,
                run: Run::default(),
                whole_until: at + 1,
            });
        }
    }

    fn close_group(&mut self, end: usize) {
        let Some(group) = self.open.pop() else {
            return;
        };
        if !self.is_well_placed(&group, end) {
            let starts = group.branches.iter().map(|branch| branch.start);
            self.hidden.extend(starts.chain([end]).map(|at| at..at + 1));
            if !self.can_follow_each_other(&group) {
                let kept = self.keep_one_branch(&group, end);
                return self.append(kept, end + 1);
            }
        }
        let mut all = Run::default();
        for branch in &group.branches {
            all.append(branch.run);
        }
        self.append(all, end + 1);
    }

    /// Whether the token at `at` can only go on with what is before it.
    fn continues(&self, at: Option<usize>) -> bool {
        at.is_some_and(|at| matches!(self.code.text(at), "else" | "catch" | "," | ")"))
    }

    fn is_well_placed(&self, group: &Group, end: usize) -> bool {
        let is_whole = |branch: &Branch| {
            let run = branch.run;
            run.is_balanced() && self.is_boundary(run.last) && !self.continues(run.first)
        };
        self.is_boundary(group.before)
            && group.branches.iter().all(is_whole)
            && !self.continues(Some(end + 1))
    }

    /// Whether the code still parses with all the branches of `group` in it.
    fn can_follow_each_other(&self, group: &Group) -> bool {
        let runs = group.branches.iter().map(|branch| branch.run);
        let runs: Vec<_> = runs.filter(|run| run.first.is_some()).collect();
        let text = |at: Option<usize>| at.map_or("", |at| self.code.text(at));
        let is_at_boundary = self.is_boundary(group.before);
        let takes_statements = matches!(text(group.before), ")" | ":" | "else");
        let is_item = |run: &Run| {
            let can_repeat = match text(run.last) {
                "," | ":" => true,
                ";" | "}" => is_at_boundary || takes_statements && text(run.first) != "{",
                _ => false,
            };
            can_repeat && !self.continues(run.first)
        };
        runs.iter().all(|run| run.is_balanced()) && (runs.len() < 2 || runs.iter().all(is_item))
    }

    /// Hides all branches but the one that a plain build takes, and returns that.
    fn keep_one_branch(&mut self, group: &Group, end: usize) -> Run {
        let mut kept = None;
        for (position, branch) in group.branches.iter().enumerate() {
            if kept.is_none() && self.holds_by_default(self.code.token(branch.start)) {
                kept = Some(branch.run);
                continue;
            }
            let next = group.branches.get(position + 1);
            let branch_end = next.map_or(end, |next| next.start);
            // Whole definitions can stay, unless they would land inside what the kept branch opens.
            let is_at_boundary = kept.is_none()
                && self.is_boundary(group.before)
                && !self.continues(branch.run.first);
            let start = if is_at_boundary {
                branch.whole_until
            } else {
                branch.start
            };
            self.hidden.push(start..branch_end);
        }
        kept.unwrap_or_default()
    }

    /// Whether the condition of `directive` holds if the project defines no macro. What matters
    /// most is that equal conditions agree, so parentheses are not followed.
    fn holds_by_default(&self, directive: Token<'_>) -> bool {
        let (word, condition) = directive.directive();
        let holds = |test: &str| {
            let tokens = tokens_of(test);
            let is_operand = |token: &&Token<'_>| !matches!(token.text, "!" | "(" | "defined");
            let is_true =
                tokens
                    .iter()
                    .find(is_operand)
                    .is_some_and(|operand| match operand.text {
                        "__cplusplus" => self.is_cpp,
                        "0" => false,
                        name => is_defined(name).unwrap_or(!operand.is_word()),
                    });
            is_true != test.trim_start_matches([' ', '\t', '(']).starts_with('!')
        };
        match word {
            "else" => true,
            "ifndef" | "elifndef" => !holds(condition),
            _ => condition
                .split("||")
                .any(|option| option.split("&&").all(holds)),
        }
    }
}
