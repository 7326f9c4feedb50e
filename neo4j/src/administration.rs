//! Finds the commands that read mode lets through though they are about the server: its users,
//! its settings, and other people's transactions.

/// What `SHOW` may not list, in the singular. Indexes, constraints, procedures and functions may be.
const SERVER_MATTERS: [&str; 9] = [
    "USER",
    "ROLE",
    "PRIVILEGE",
    "TRANSACTION",
    "DATABASE",
    "SERVER",
    "SETTING",
    "ALIAS",
    "AUTH",
];
/// The words that can stand between `SHOW` and what it lists.
const QUALIFIERS: [&str; 6] = [
    "ALL",
    "CURRENT",
    "DEFAULT",
    "HOME",
    "POPULATED",
    "SUPPORTED",
];

/// The first such command in `cypher`.
pub(crate) fn command_in(cypher: &str) -> Option<String> {
    let tokens = tokens(&unescaped(cypher));
    let tokens: Vec<&str> = tokens.iter().map(String::as_str).collect();
    (0..tokens.len()).find_map(|start| command_at(&tokens[start..]))
}

fn command_at(tokens: &[&str]) -> Option<String> {
    match tokens {
        ["TERMINATE", what, ..] if what.starts_with("TRANSACTION") => {
            Some(format!("TERMINATE {what}"))
        }
        ["SHOW", rest @ ..] => {
            let what = rest.iter().find(|word| !QUALIFIERS.contains(word))?;
            let is_of_server = SERVER_MATTERS.iter().any(|matter| what.starts_with(matter));
            is_of_server.then(|| format!("SHOW {what}"))
        }
        // This one gives the server's version.
        ["CALL", "DBMS", ".", "COMPONENTS", ..] => None,
        ["CALL", name, ..] if name.starts_with("DBMS") => Some("CALL dbms.…".to_owned()),
        _ => None,
    }
}

/// Cypher replaces each `\uXXXX` before it looks for words and quotes.
fn unescaped(cypher: &str) -> String {
    let mut text = String::new();
    let mut rest = cypher;
    while let Some((before, after)) = rest.split_once('\\') {
        text += before;
        let digits = after.strip_prefix('u').and_then(|digits| digits.get(..4));
        let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        if let Some(code) = code {
            text.push(char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER));
            rest = &after["uXXXX".len()..];
        } else if let Some(after_pair) = after.strip_prefix('\\') {
            text += "\\\\";
            rest = after_pair;
        } else {
            text.push('\\');
            rest = after;
        }
    }
    text + rest
}

/// The words in upper case and the signs of `cypher`. A text counts as its opening quote.
fn tokens(cypher: &str) -> Vec<String> {
    let is_word_part = |character: char| character.is_alphanumeric() || character == '_';
    let mut tokens = Vec::new();
    let mut rest = cypher;
    while let Some(first) = rest.chars().next() {
        let after_first = &rest[first.len_utf8()..];
        if let Some(comment) = rest.strip_prefix("//") {
            rest = comment.split_once(['\n', '\r']).unwrap_or_default().1;
        } else if let Some(comment) = rest.strip_prefix("/*") {
            rest = comment.split_once("*/").unwrap_or_default().1;
        } else if first == '`' {
            let (name, after) = after_first.split_once('`').unwrap_or_default();
            tokens.push(name.to_uppercase());
            rest = after;
        } else if first == '\'' || first == '"' {
            tokens.push(first.to_string());
            rest = after_text(after_first, first);
        } else if is_word_part(first) {
            let after = rest.trim_start_matches(is_word_part);
            tokens.push(rest[..rest.len() - after.len()].to_uppercase());
            rest = after;
        } else {
            // Cypher takes some control characters for spaces.
            if !first.is_whitespace() && !first.is_control() {
                tokens.push(first.to_string());
            }
            rest = after_first;
        }
    }
    tokens
}

/// What follows the `quote` that closes `text`.
fn after_text(text: &str, quote: char) -> &str {
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        if character == quote {
            break;
        }
        if character == '\\' {
            characters.next();
        }
    }
    characters.as_str()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_about_the_server_are_found_however_they_are_written() {
        for cypher in [
            "TERMINATE TRANSACTIONS 'neo4j-transaction-1'",
            "use system show/* all */ current\nuser",
            "CYPHER 5 // a comment\nSHOW TRANSACTIONS YIELD transactionId",
            r"\u0053HOW USERS",
            r"WITH '\\' AS a CALL `dbms`.killConnections([]) YIELD message RETURN a",
        ] {
            assert!(command_in(cypher).is_some(), "{cypher}");
        }
    }

    #[test]
    fn the_same_words_are_harmless_in_texts_comments_and_names() {
        for cypher in [
            r"MATCH (s {name: 'it\'s SHOW USERS'}) RETURN s // TERMINATE TRANSACTIONS",
            "MATCH (show)-->(user) RETURN show, user, show.terminate",
            "SHOW INDEXES",
            "CALL dbms.components()",
            "RETURN '\\u00é",
        ] {
            assert_eq!(command_in(cypher), None, "{cypher}");
        }
    }
}
