//! Answers as text for people.

mod code;
mod freshness;
mod package;
mod plans;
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
        Data::NoMatch(matches) => code::ending(out, matches),
        Data::Plans(list) => plans::list(out, list),
        Data::PlanStatus(status) => plans::status(out, status),
        Data::Blocks(blocks) => plans::blocks(out, blocks),
        Data::Bugs(bugs) => plans::bugs(out, bugs),
        Data::SymbolPlans(found) => plans::symbol_plans(out, found),
        Data::Dag(dag) => dag.diagram.lines().for_each(|line| out.line(line)),
        Data::Package(healed) => package::markdown(out, healed),
        Data::Packages(list) => package::list(out, list),
        Data::Stale(report) => plans::stale(out, report),
        Data::Touching(list) => plans::touching(out, list),
    }
    freshness::caveat(out, &answer.freshness);
}
