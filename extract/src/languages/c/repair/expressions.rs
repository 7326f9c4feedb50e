//! Sound code that the grammars can't parse, wherever it stands.

use super::Repair;

impl Repair<'_> {
    pub(super) fn expressions(&mut self) {
        let mut at = 0;
        while at < self.code.tokens.len() {
            self.macro_among_strings(at);
            at = if self.is_cpp {
                self.cpp_token(at)
            } else {
                at + 1
            };
        }
    }

    /// Hides the macro at `at` if it stands for a part of a string, as in `"%" PRIu64`.
    fn macro_among_strings(&mut self, at: usize) {
        let code = self.code;
        let name = code.token(at);
        let end = code.after_call(at);
        // A word that touches a string is its prefix or suffix.
        let follows_string = code.before(at).text.starts_with('"')
            && code.before(at).range().end < name.start
            && code.before(at.wrapping_sub(1)).text != "extern";
        let precedes_string =
            code.text(end).starts_with('"') && name.range().end < code.token(end).start;
        if (follows_string || precedes_string) && name.is_name() {
            self.hide(at..end);
        }
    }

    /// Repairs what starts at `at`, and returns where to go on.
    fn cpp_token(&mut self, at: usize) -> usize {
        let code = self.code;
        let before = code.before(at).text;
        match (code.text(at), code.text(at + 1)) {
            // These use and declare a pointer to a member.
            ("->" | ".", "*") if !before.starts_with(|c: char| c.is_ascii_digit()) => {
                self.replace(at..at + 2, b',')
            }
            ("::", "*") if code.before(at).is_name() => self.hide(at - 1..at + 1),
            // This makes an array of pointers.
            ("*", "[") if code.before(at).is_word() && before != "operator" => {
                self.hide(at..at + 1);
            }
            // This is the default of a pointer that has no name.
            ("*", "=") if code.token(at).range().end < code.token(at + 1).start => {
                self.hide(at..at + 1);
            }
            ("new", "const") => self.hide(at + 1..at + 2),
            ("typename", _) if code.text(at + 2) == "::" => self.hide(at..at + 1),
            ("throw", _) if matches!(before, "(" | ",") => self.hide(at..at + 1),
            ("decltype", "(") if code.items(at + 1).len() > 1 => {
                self.replace(at + 2..code.partner(at + 1), b'0');
                return code.after(at + 1);
            }
            ("<", "<") => {
                if let Some(end) = self.end_of_kernel_launch(at) {
                    self.hide(at..end);
                }
            }
            _ => {}
        }
        at + 1
    }

    /// The end of CUDA's `<<<blocks, threads>>>`, if that starts at `at`.
    fn end_of_kernel_launch(&self, at: usize) -> Option<usize> {
        let is_triple = |at: usize, sign: &str| (at..at + 3).all(|at| self.token(at).text == sign);
        if !is_triple(at, "<") {
            return None;
        }
        let mut end = at + 3;
        while !is_triple(end, ">") {
            if matches!(self.token(end).text, "" | ";" | "<" | "{" | "}") {
                return None;
            }
            end += 1;
        }
        Some(end + 3)
    }
}
