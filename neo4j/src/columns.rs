//! Puts the columns of a user's query back in order. The driver forgets it.

/// Sorts `columns` as `cypher` lists them. Each is named by its alias or its expression, which
/// stands at the end of an item of the last `RETURN`.
pub(crate) fn in_written_order(mut columns: Vec<String>, cypher: &str) -> Vec<String> {
    let clause = last_clause(cypher);
    columns.sort_by_cached_key(|column| {
        let position = position_in(clause, column).unwrap_or(usize::MAX);
        (position, column.clone())
    });
    columns
}

/// `cypher` from its last `RETURN` or `YIELD` on.
fn last_clause(cypher: &str) -> &str {
    let upper = cypher.to_ascii_uppercase();
    let starts = ["RETURN", "YIELD"].iter().filter_map(|word| {
        let is_a_word = |at: &usize| upper[at + word.len()..].starts_with(char::is_whitespace);
        upper.rmatch_indices(word).map(|(at, _)| at).find(is_a_word)
    });
    &cypher[starts.max().unwrap_or(0)..]
}

/// Where `column` stands at the end of an item of `clause`.
fn position_in(clause: &str, column: &str) -> Option<usize> {
    let mut positions = clause.match_indices(column).map(|(at, _)| at);
    positions.find(|&at| {
        let before = &clause[..at];
        let after = clause[at + column.len()..].trim_start_matches('`');
        let starts_a_word = before.ends_with([' ', '\n', '\t', ',', '`']);
        starts_a_word && !has_open_bracket(before) && ends_an_item(after)
    })
}

fn has_open_bracket(text: &str) -> bool {
    text.matches(['(', '[', '{']).count() > text.matches([')', ']', '}']).count()
}

/// Whether an item ends where the text `after` it starts.
fn ends_an_item(after: &str) -> bool {
    let next = after.trim_start().to_ascii_uppercase();
    if next.is_empty() || next.starts_with([',', ';']) {
        return true;
    }
    let keywords = ["ORDER", "LIMIT", "SKIP", "WHERE"];
    after.starts_with(char::is_whitespace) && keywords.iter().any(|word| next.starts_with(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_keep_the_order_of_the_query() {
        let cypher =
            "MATCH (n) WITH n AS a return f(a, z) AS z, a.name, count(a) AS `a b`, a ORDER BY z";
        let columns = ["a", "a b", "a.name", "z"].map(str::to_owned).to_vec();
        assert_eq!(
            in_written_order(columns, cypher),
            ["z", "a.name", "a b", "a"]
        );
    }
}
