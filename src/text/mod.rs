//! Answers as text for people.

mod code;
mod freshness;
mod writer;

use query::{Answer, Data};

pub use writer::{Writer, printable};

pub fn write_answer(out: &mut Writer<'_>, answer: &Answer) {
    match &answer.data {
        // These two are about freshness, so they need no note on it.
        Data::Status(status) => return freshness::status(out, status),
        Data::Refreshed(_) => return freshness::classes(out, &answer.freshness),
        Data::Verification(verification) => freshness::verification(out, verification),
        Data::Symbols(matches) => code::symbols(out, matches),
        Data::Definitions(matches) => code::definitions(out, matches),
        Data::Calls(calls) => code::calls(out, calls),
        Data::Uses(uses) => code::uses(out, uses),
    }
    freshness::caveat(out, &answer.freshness);
}
