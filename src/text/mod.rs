//! Answers as text for people.

mod code;
mod flow;
mod freshness;
mod impact;
mod package;
mod plans;
mod search;
mod team;
mod writer;

use std::collections::BTreeMap;

use query::{Across, Answer, Class, Data, Freshness};

use writer::BOLD;

pub use writer::{Writer, printable};

pub fn write_answer(out: &mut Writer<'_>, answer: &Answer) {
    let Data::Across(Across(each)) = &answer.data else {
        return write_data(out, &answer.data, &answer.freshness);
    };
    // Paths are those of each repository, wherever the current folder is.
    out.leave_current_folder();
    for (repo, data) in each {
        out.gap();
        out.put(BOLD, &format!("== {repo}")).end();
        write_data(
            out,
            data,
            answer.repos.get(repo).unwrap_or(&answer.freshness),
        );
    }
}

fn drawn_or(out: &mut Writer<'_>, diagram: &Option<String>, write: impl FnOnce(&mut Writer<'_>)) {
    match diagram {
        Some(diagram) => diagram.lines().for_each(|line| out.line(line)),
        None => write(out),
    }
}

fn write_data(out: &mut Writer<'_>, data: &Data, classes: &BTreeMap<Class, Freshness>) {
    match data {
        // These two are about freshness, so they need no note on it.
        Data::Status(status) => return freshness::status(out, status),
        Data::Refreshed(_) => return freshness::classes(out, classes),
        Data::Across(_) => {}
        Data::Search(found) => search::hits(out, found),
        Data::Explanation(explanation) => search::explanation(out, explanation),
        Data::ControlFlow(graph) => flow::control_flow(out, graph),
        Data::Slice(slice) => flow::slice(out, slice),
        Data::Flows(flows) => flow::flows(out, flows),
        Data::Table(table) => team::table(out, table),
        Data::Repos(repos) => team::repos(out, repos),
        Data::Verification(verification) => freshness::verification(out, verification),
        Data::Symbols(matches) => code::symbols(out, matches),
        Data::Definitions(matches) => code::definitions(out, matches),
        Data::Calls(calls) => drawn_or(out, &calls.diagram, |out| code::calls(out, calls)),
        Data::Chain(chain) => drawn_or(out, &chain.diagram, |out| impact::chain(out, chain)),
        Data::Impact(found) => drawn_or(out, &found.diagram, |out| impact::impact(out, found)),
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
    freshness::caveat(out, classes);
}
