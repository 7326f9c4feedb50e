//! String literals, which may name a member.

use graph::EdgeKind;

use super::state::WalkerState;
use crate::facts::ExprId;
use crate::link::Rules;
use crate::syntax::Node;

const QUOTES: [char; 3] = ['"', '\'', '`'];

/// What stands between the quotes of `literal`.
pub(in crate::languages) fn unquoted(literal: Node<'_>) -> &str {
    let from_quote = literal.text().trim_start_matches(|c| !QUOTES.contains(&c));
    from_quote.trim_matches(QUOTES)
}

impl WalkerState {
    /// Notes the `content` of a string. What stands before a placeholder may start a name.
    pub fn note_string(&mut self, content: &str) {
        self.out.string(content);
        if let Some((start, _)) = content.split_once(['%', '{', '$', '#']) {
            self.out.string_prefix(start);
        }
    }

    /// Notes that a string names the method `name` of `holder`, if it has one.
    pub fn guess_method(&mut self, holder: ExprId, name: &str, line: u32) {
        let method = self.out.member(holder, name);
        self.out
            .guess(EdgeKind::References, method, self.rules.call_space(), line);
    }
}
