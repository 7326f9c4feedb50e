//! A question on standard input.

use std::io::{self, Read};

use query::{LONGEST_QUESTION, Unavailable, decode_text};

/// UTF-16 and CRLF can each double the bytes of a text that is within the limit.
const MOST_BYTES: usize = 4 * LONGEST_QUESTION + 2;

pub fn read_question() -> Result<String, Unavailable> {
    let mut bytes = Vec::new();
    let mut input = io::stdin().lock().take(MOST_BYTES as u64 + 1);
    input.read_to_end(&mut bytes).map_err(|error| {
        Unavailable::usage(
            format!("standard input can't be read: {error}"),
            "pipe a text into it, or give the text as an argument",
        )
    })?;
    if bytes.len() > MOST_BYTES {
        return Err(Unavailable::usage(
            format!("the text is too long: it has more than {MOST_BYTES} bytes"),
            format!("shorten it to at most {LONGEST_QUESTION}"),
        ));
    }
    Ok(decode_text(&bytes))
}
