//! Takes credentials out of the URLs in a project file, whose text may go to a server.

/// How a URL's scheme ends. JSON may escape the slashes.
const SCHEME_ENDS: [&str; 2] = ["://", r":\/\/"];

/// `text` without the user, password and query of any URL. The query can hold a token.
pub(super) fn without_credentials(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    let mut rest = text;
    let mut is_in_single_quotes = false;
    while let Some(character) = rest.chars().next() {
        let Some(scheme_end) = SCHEME_ENDS.iter().find(|end| rest.starts_with(**end)) else {
            match character {
                '\'' => is_in_single_quotes = !is_in_single_quotes,
                '\n' => is_in_single_quotes = false,
                _ => {}
            }
            clean.push(character);
            rest = &rest[character.len_utf8()..];
            continue;
        };
        clean.push_str(scheme_end);
        rest = &rest[scheme_end.len()..];
        let ends_url = |next: char| {
            next.is_whitespace() || "\"<>".contains(next) || (next == '\'' && is_in_single_quotes)
        };
        let (url, after) = rest.split_at(rest.find(ends_url).unwrap_or(rest.len()));
        push_public_part(url, &mut clean);
        rest = after;
    }
    clean
}

/// `url` starts after its scheme.
fn push_public_part(url: &str, clean: &mut String) {
    let authority = url.split(['/', '?', '#']).next().unwrap_or(url);
    let from_host = &url[authority.rfind('@').map_or(0, |at| at + 1)..];
    let Some((place, query)) = from_host.split_once('?') else {
        return clean.push_str(from_host);
    };
    clean.push_str(place);
    // A backslash at the end escapes the quote that follows.
    let backslashes = query.trim_end_matches('\\').len();
    clean.push_str(&query[query.find('#').unwrap_or(backslashes)..]);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_users_passwords_and_queries_go() {
        for (text, clean) in [
            (
                r#""git+https://me:p@ss@h/a.git#v1""#,
                r#""git+https://h/a.git#v1""#,
            ),
            (
                "a @ https://tøken@h/a.zip?sig=1&b=2#egg=a",
                "a @ https://h/a.zip#egg=a",
            ),
            (r#""https:\/\/me:pass@h\/a""#, r#""https:\/\/h\/a""#),
            ("<url>https://me:it's@h</url>", "<url>https://h</url>"),
            (r#""curl \"https://h?token=1\"""#, r#""curl \"https://h\"""#),
            ("['https://h','me@h']", "['https://h','me@h']"),
            ("https://h/@scope/a@1 ://", "https://h/@scope/a@1 ://"),
        ] {
            assert_eq!(without_credentials(text), clean);
            assert_eq!(without_credentials(clean), clean);
        }
    }
}
