//! Sound C++ and CUDA that the grammar can't parse, wherever it stands.

use super::Repair;

impl Repair<'_> {
    pub(super) fn expressions(&mut self) {
        if !self.is_cpp {
            return;
        }
        let mut at = 0;
        while at < self.code.tokens.len() {
            at = self.expression_token(at);
        }
    }

    /// Repairs what starts at `at`, and returns where to go on.
    fn expression_token(&mut self, at: usize) -> usize {
        let code = self.code;
        let before = code.before(at).text;
        match (code.text(at), code.text(at + 1)) {
            // These use and declare a pointer to a member.
            ("->", "*") => self.replace(at..at + 2, b','),
            ("::", "*") if code.before(at).is_name() => self.hide(at - 1..at + 1),
            // This makes an array of pointers.
            ("*", "[") if code.before(at).is_word() && before != "operator" => {
                self.hide(at..at + 1);
            }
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
