//! Finds what looks like a path in a text, with the line number and the names beside it.
//!
//! No format of trace is known here. A frame is any path with a line number or a function's name
//! beside it, which is how all languages print them.

use graph::terms::{identifiers, is_in_identifier};

/// The name of a frame's function is among this many on either side of its path.
const NAMES_ON_A_SIDE: usize = 8;
/// They are looked for within this many bytes, as a report may be one long line.
const REACH: usize = 200;

/// A path, or a dotted name that may be a module's.
#[derive(Debug)]
pub(super) struct Place<'a> {
    pub token: &'a str,
    /// The line number after it.
    pub line: Option<u32>,
    /// The names beside it, one of which may be a function's.
    pub names: Vec<&'a str>,
}

fn is_in_path(character: char) -> bool {
    is_in_identifier(character) || matches!(character, '/' | '\\' | '.' | '-' | '@' | '+')
}

/// The places in `text`, in its order.
pub(super) fn places_in(text: &str) -> Vec<Place<'_>> {
    let mut places = Vec::new();
    let mut line_above = "";
    for line in text.lines() {
        let mut rest = line;
        while let Some(start) = rest.find(is_in_path) {
            let before = &line[..line.len() - rest.len() + start];
            let from_token = &rest[start..];
            let end = from_token.find(|character| !is_in_path(character));
            let (token, after) = from_token.split_at(end.unwrap_or(from_token.len()));
            rest = after;
            let token = token.trim_end_matches('.');
            if !token.contains('.') {
                continue;
            }
            let number = line_number(after);
            // Go and Rust print the function on one line, and its place alone on the next.
            let stands_alone = number.is_some() && matches!(before.trim(), "" | "at");
            let names = if stands_alone && has_only_numbers(after) {
                names_beside(line_above, "")
            } else {
                names_beside(before, after)
            };
            places.push(Place {
                token,
                line: number,
                names,
            });
        }
        line_above = line;
    }
    places
}

fn has_only_numbers(text: &str) -> bool {
    identifiers(text).all(|word| word.starts_with(|first: char| first.is_ascii_digit()))
}

/// The last names of `before`, and the first of `after`. Prose has plain words there too, so a
/// name counts only after "in" or "at", or if it is qualified, compound or called.
fn names_beside<'a>(before: &'a str, after: &'a str) -> Vec<&'a str> {
    let before = &before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..];
    let after = &after[..after.floor_char_boundary(REACH)];
    let mut names = function_names(before);
    names.drain(..names.len().saturating_sub(NAMES_ON_A_SIDE));
    names.extend(function_names(after).into_iter().take(NAMES_ON_A_SIDE));
    names
}

fn function_names(text: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut is_announced = false;
    for chunk in text.split_whitespace() {
        let core = chunk.trim_matches(|character| !is_in_identifier(character));
        let is_code = core.contains(['.', ':', '#', '_', '>']) || chunk.contains(['(', '`']);
        if is_announced || is_code {
            names.extend(identifiers(chunk));
        }
        is_announced = identifiers(chunk)
            .last()
            .is_some_and(|word| matches!(word, "in" | "at"));
    }
    names
}

/// The line number that `after` a path starts with, as in `:12`, `(12,`, `#L12` or `", line 12`.
fn line_number(after: &str) -> Option<u32> {
    let rest = after.trim_start_matches(['"', '\'', '`', ',', ':', '(', '#', ' ']);
    let announcements = ["on line ", "at line ", "line ", "L"];
    let announced = announcements
        .iter()
        .find_map(|word| rest.strip_prefix(word));
    let number = announced.or(after.strip_prefix([':', '(']))?;
    let mut runs = number.split(|character: char| !character.is_ascii_digit());
    runs.next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_languages_frame_gives_its_path_line_and_function() {
        for (frame, path) in [
            (
                "  File \"/srv/shop/cart.py\", line 12, in total",
                "/srv/shop/cart.py",
            ),
            ("shop/cart.py:12: in total", "shop/cart.py"),
            ("    at Cart.total (src/cart.js:12:7)", "src/cart.js"),
            ("    at total (src/cart.js:12:7)", "src/cart.js"),
            ("\tat shop.Cart.total(Cart.java:12)", "Cart.java"),
            (
                "   at Shop.Cart.total() in C:\\src\\Cart.cs:line 12",
                "\\src\\Cart.cs",
            ),
            (
                "shop.(*Cart).total(0x1)\n\t/src/cart.go:12 +0x1d",
                "/src/cart.go",
            ),
            (
                "   4: shop::Cart::total\n      at ./src/cart.rs:12:5",
                "./src/cart.rs",
            ),
            ("\tfrom lib/cart.rb:12:in 'total'", "lib/cart.rb"),
            ("#0 /srv/Cart.php(12): Cart->total()", "/srv/Cart.php"),
            ("#1 0x4005 in total (n=1) at cart.c:12", "cart.c"),
            ("`total` at src/cart.py#L12 is wrong.", "src/cart.py"),
        ] {
            let places = places_in(frame);
            let place = places
                .iter()
                .find(|place| place.token == path)
                .expect(frame);
            assert_eq!(place.line, Some(12), "{frame}");
            assert!(place.names.contains(&"total"), "{frame}: {place:?}");
        }
    }

    #[test]
    fn prose_beside_a_path_names_no_function_and_no_line() {
        let places = places_in("the total of cart.py, 12 times.");
        assert_eq!(places.len(), 1);
        assert_eq!(places[0].line, None);
        assert_eq!(places[0].names, [""; 0]);
    }
}
