//! Control-flow graphs, slices and flows as text.

use query::{Branch, ControlNode, Flow, FlowAnswer, StatementKind, Step};

use super::code::ending;
use super::writer::{BOLD, DIM, PLAIN, Writer};

fn finish<T>(out: &mut Writer<'_>, answer: &FlowAnswer<T>) {
    ending(out, &answer.matches);
    for limit in &answer.limits {
        out.put(BOLD, "Limit: ").line(limit);
    }
}

fn step(out: &mut Writer<'_>, step: &Step) {
    out.stale_tag(step.mark.stale)
        .place(&step.mark.path, step.line)
        .line(&format!("  {}", step.code));
}

pub fn control_flow(out: &mut Writer<'_>, answer: &FlowAnswer<ControlNode>) {
    if let Some(diagram) = answer
        .diagram
        .as_ref()
        .filter(|_| answer.matches.list.total > 0)
    {
        return diagram.lines().for_each(|line| out.line(line));
    }
    for node in &answer.matches.list.results {
        if node.kind == StatementKind::Entry {
            out.gap();
            out.stale_tag(node.step.mark.stale)
                .place(&node.step.mark.path, node.step.line)
                .put(BOLD, &format!("  {}", node.step.function))
                .end();
        }
        let code = if node.step.code.is_empty() {
            node.kind.name()
        } else {
            &node.step.code
        };
        let edges = node.successors.iter().map(|next| match next.when {
            Branch::Next => format!("#{}", next.id),
            when => format!("#{} if {}", next.id, when.name()),
        });
        out.put(
            DIM,
            &format!("{:>5} {:>5}  ", format!("#{}", node.id), node.step.line),
        )
        .put(PLAIN, code);
        if !node.successors.is_empty() {
            out.put(DIM, &format!("  -> {}", Vec::from_iter(edges).join(", ")));
        }
        out.end();
    }
    finish(out, answer);
}

pub fn slice(out: &mut Writer<'_>, answer: &FlowAnswer<Step>) {
    answer
        .matches
        .list
        .results
        .iter()
        .for_each(|one| step(out, one));
    finish(out, answer);
}

pub fn flows(out: &mut Writer<'_>, answer: &FlowAnswer<Flow>) {
    for flow in &answer.matches.list.results {
        out.gap();
        for (position, one) in flow.steps.iter().enumerate() {
            step(out.put(DIM, if position == 0 { "" } else { " -> " }), one);
        }
    }
    finish(out, answer);
}
