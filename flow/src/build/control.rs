//! The nodes and edges of the control-flow graph.

use std::collections::BTreeMap;
use std::mem::take;

use graph::Name;
use graph::flow::{Branch, StatementKind, ValueKind};

use super::objects::is_object;
use super::{Builder, Exits, Source, Sources};
use crate::form::{Choice, Condition, Form, Jump, Loop, Pattern, Span, THROWN, Test, Try};
use crate::node::{Node, Operation};

/// Something around the current point that jumps can end at, or must pass.
pub(super) struct Frame {
    kind: FrameKind,
    waiting: BTreeMap<Jump, Exits>,
    /// What its `break`s give.
    values: Sources,
}

enum FrameKind {
    Loop(Option<Name>),
    Breakable(Option<Name>),
    Catch,
    Finally { is_quiet: bool },
}

impl Frame {
    fn is_target_of(&self, jump: &Jump) -> bool {
        match (&self.kind, jump) {
            (FrameKind::Loop(label), Jump::Break(wanted) | Jump::Continue(wanted)) => {
                wanted.is_none() || wanted == label
            }
            (FrameKind::Breakable(label), Jump::Break(wanted)) => wanted == label,
            (FrameKind::Catch, Jump::Throw) => true,
            _ => false,
        }
    }

    fn is_finally(&self) -> bool {
        matches!(self.kind, FrameKind::Finally { .. })
    }

    fn intercepts_failures(&self) -> bool {
        matches!(self.kind, FrameKind::Catch | FrameKind::Finally { .. })
    }

    /// Whether a failure inside it leads to code that the program has written.
    fn runs_code_on_failure(&self) -> bool {
        matches!(
            self.kind,
            FrameKind::Catch | FrameKind::Finally { is_quiet: false }
        )
    }

    fn take_all_exits(&mut self) -> Exits {
        self.take_exits(|_| true)
    }

    fn take_exits(&mut self, is_wanted: impl Fn(&Jump) -> bool) -> Exits {
        self.waiting
            .iter_mut()
            .filter(|(jump, _)| is_wanted(jump))
            .flat_map(|(_, exits)| take(exits))
            .collect()
    }
}

impl Builder {
    /// Makes a node of the pending operations.
    pub(super) fn end_node(&mut self, span: &Span, kind: StatementKind) -> usize {
        // Slices follow values, so a node needs one.
        let has_value = self
            .body
            .pending
            .iter()
            .any(|operation| matches!(operation, Operation::Compute { .. }));
        if !has_value && kind != StatementKind::Entry {
            self.compute(ValueKind::Part, Vec::new());
        }
        let body = &mut self.body;
        let node = body.nodes.len();
        body.nodes.push(Node {
            span: span.clone(),
            kind,
            operations: take(&mut body.pending),
            bound_from: usize::MAX,
            fails_quietly: false,
            successors: Vec::new(),
        });
        self.lead_to(node);
        let may_fail = take(&mut self.body.may_fail);
        if may_fail && self.body.frames.iter().any(Frame::intercepts_failures) {
            self.body.nodes[node].fails_quietly =
                !self.body.frames.iter().any(Frame::runs_code_on_failure);
            self.body.frontier = vec![(node, Branch::Exception)];
            self.jump(Jump::Throw);
        }
        self.body.frontier = vec![(node, Branch::Next)];
        node
    }

    fn lead_to(&mut self, node: usize) {
        for (from, branch) in take(&mut self.body.frontier) {
            self.body.nodes[from].successors.push((node, branch));
        }
    }

    /// Makes a node of what a statement has done so far, before control splits or joins.
    pub(super) fn flush(&mut self) {
        if !self.body.pending.is_empty()
            && let Some(span) = self.body.spans.last().cloned()
        {
            self.end_node(&span, StatementKind::Expression);
        }
    }

    /// Leaves the current point by `jump`. The edges wait in the frame that it ends at or must pass.
    pub(super) fn jump(&mut self, jump: Jump) {
        let exits = take(&mut self.body.frontier);
        let mut frames = self.body.frames.iter_mut();
        match frames.rfind(|frame| frame.is_target_of(&jump) || frame.is_finally()) {
            Some(frame) => frame.waiting.entry(jump).or_default().extend(exits),
            None if let Jump::Goto(label) = jump => self.body.gotos.push((label, exits)),
            None => self.body.returns.extend(exits),
        }
    }

    pub(super) fn join_gotos(&mut self) {
        for (label, exits) in take(&mut self.body.gotos) {
            self.body.frontier = exits;
            match self.body.labels.get(&label) {
                Some(&node) => self.lead_to(node),
                None => self.jump(Jump::Return),
            }
        }
    }

    /// The value of `form`, computed in the next node.
    fn value_of(&mut self, span: &Span, form: &Form) -> Sources {
        self.body.spans.push(span.clone());
        let sources = self.emit(form);
        self.body.spans.pop();
        let mut inputs = sources.iter().filter(|source| !is_object(source));
        let is_one_value = matches!(
            (inputs.next(), inputs.next()),
            (Some((Source::Value(_), _)), None)
        );
        if is_one_value && matches!(form, Form::Call(_) | Form::Assign(..)) {
            return sources;
        }
        self.compute_same(ValueKind::Part, sources)
    }

    /// Emits `form` as a node of its own.
    pub(super) fn node(&mut self, span: &Span, kind: StatementKind, form: &Form) -> Sources {
        self.flush();
        let sources = self.value_of(span, form);
        self.end_node(span, kind);
        sources
    }

    /// Emits a statement that leaves by `jump` with the value of `form`.
    pub(super) fn leave(&mut self, span: &Span, jump: &Jump, form: &Form) {
        self.flush();
        let sources = self.value_of(span, form);
        match jump {
            Jump::Return => self.body.results.extend(sources),
            Jump::Throw => {
                self.bind(&Pattern::place(Form::read(THROWN)), sources);
            }
            _ => {
                if let Some(frame) = self
                    .body
                    .frames
                    .iter_mut()
                    .rfind(|frame| frame.is_target_of(jump))
                {
                    frame.values.extend(sources);
                }
            }
        }
        if *jump == Jump::Throw {
            // A `throw` goes to the handler anyway, and needs no second edge for failing.
            self.body.may_fail = false;
        }
        self.end_node(span, StatementKind::Statement);
        self.jump(jump.clone());
    }

    /// Goes on where `condition` holds. Returns the exits where it doesn't, and its value.
    pub(super) fn branch(&mut self, condition: &Condition) -> (Exits, Sources) {
        match condition {
            Condition::Always => Default::default(),
            Condition::Test(test) => self.branch_on(test),
            Condition::Not(inner) => {
                let (failed, sources) = self.branch(inner);
                (std::mem::replace(&mut self.body.frontier, failed), sources)
            }
            Condition::And(sides) => {
                let (left_failed, left) = self.branch(&sides[0]);
                let (right_failed, right) = self.branch(&sides[1]);
                ([left_failed, right_failed].concat(), [left, right].concat())
            }
            Condition::Or(sides) => {
                let (failed, left) = self.branch(&sides[0]);
                let held = std::mem::replace(&mut self.body.frontier, failed);
                let (failed, right) = self.branch(&sides[1]);
                self.body.frontier.extend(held);
                (failed, [left, right].concat())
            }
        }
    }

    fn branch_on(&mut self, test: &Test) -> (Exits, Sources) {
        if !self.take_step() {
            return Default::default();
        }
        let sources = self.value_of(&test.span, &test.value);
        let bound_from = self.body.pending.len();
        self.bind(&test.pattern, sources.clone());
        if test.is_certain {
            self.end_node(&test.span, StatementKind::Expression);
            return (Vec::new(), sources);
        }
        let node = self.end_node(&test.span, StatementKind::Condition);
        self.body.nodes[node].bound_from = bound_from;
        self.body.frontier = vec![(node, Branch::True)];
        (vec![(node, Branch::False)], sources)
    }

    /// Emits `form`, and takes the exits at its end.
    fn arm(&mut self, form: &Form, values: &mut Sources) -> Exits {
        values.extend(self.perhaps(|this| this.emit(form)));
        self.flush();
        take(&mut self.body.frontier)
    }

    pub(super) fn short_circuit(
        &mut self,
        condition: &Condition,
        goes_on_if: bool,
        rest: &Form,
    ) -> Sources {
        let (mut skipped, mut values) = self.branch(condition);
        if !goes_on_if {
            std::mem::swap(&mut skipped, &mut self.body.frontier);
        }
        self.body.frontier = [self.arm(rest, &mut values), skipped].concat();
        values
    }

    pub(super) fn choose(&mut self, choice: &Choice) -> Sources {
        let mut values = Vec::new();
        let mut ends = Vec::new();
        let mut entries = Vec::new();
        for (condition, form) in &choice.arms {
            self.body.scopes.push(Default::default());
            let mut entry = None;
            if let Some(condition) = condition {
                let (failed, _) = self.branch(condition);
                if !choice.falls_through {
                    ends.extend(self.arm(form, &mut values));
                }
                entry = Some(std::mem::replace(&mut self.body.frontier, failed));
            }
            self.body.scopes.pop();
            entries.push(entry);
        }
        let mut unmatched = take(&mut self.body.frontier);
        for ((_, form), entry) in choice.arms.iter().zip(entries) {
            let is_emitted = entry.is_some() && !choice.falls_through;
            if is_emitted {
                continue;
            }
            self.body.frontier = entry.unwrap_or_else(|| take(&mut unmatched));
            if choice.falls_through {
                self.body.frontier.append(&mut ends);
            }
            ends.extend(self.arm(form, &mut values));
        }
        self.body.frontier = [ends, unmatched].concat();
        values
    }

    /// Runs `emit` inside a new frame, and returns the frame with the emitted value added.
    fn framed(
        &mut self,
        kind: FrameKind,
        emit: impl FnOnce(&mut Self) -> Sources,
    ) -> Option<Frame> {
        self.flush();
        self.body.frames.push(Frame {
            kind,
            waiting: BTreeMap::new(),
            values: Vec::new(),
        });
        let values = self.perhaps(emit);
        self.flush();
        let mut frame = self.body.frames.pop()?;
        frame.values.extend(values);
        Some(frame)
    }

    /// Joins the `break`s of `frame` to the current point.
    fn join_breaks(&mut self, frame: Option<Frame>) -> Sources {
        let Some(mut frame) = frame else {
            return Vec::new();
        };
        self.body.frontier.extend(frame.take_all_exits());
        frame.values
    }

    pub(super) fn breakable(&mut self, label: &Option<Name>, form: &Form) -> Sources {
        let frame = self.framed(FrameKind::Breakable(label.clone()), |this| this.emit(form));
        self.join_breaks(frame)
    }

    pub(super) fn repeat(&mut self, form: &Loop) -> Sources {
        self.flush();
        let head = self.body.nodes.len();
        let mut ended = Vec::new();
        self.body.scopes.push(Default::default());
        if form.tests_first {
            ended = self.branch(&form.condition).0;
        }
        if self.body.nodes.len() == head {
            self.end_node(&form.head, StatementKind::Statement);
        }
        let mut frame = self.framed(FrameKind::Loop(form.label.clone()), |this| {
            this.emit(&form.body);
            Vec::new()
        });
        if let Some(frame) = &mut frame {
            let continues = frame.take_exits(|jump| matches!(jump, Jump::Continue(_)));
            self.body.frontier.extend(continues);
        }
        self.emit(&form.step);
        self.flush();
        if !form.tests_first {
            ended = self.branch(&form.condition).0;
        }
        self.body.scopes.pop();
        self.lead_to(head);
        self.body.frontier = ended;
        self.emit(&form.otherwise);
        self.flush();
        self.join_breaks(frame)
    }

    pub(super) fn attempt(&mut self, form: &Try) -> Sources {
        let Some(finally) = &form.finally else {
            return self.catching(form);
        };
        let kind = FrameKind::Finally {
            is_quiet: form.is_quiet,
        };
        let Some(frame) = self.framed(kind, |this| this.catching(form)) else {
            return Vec::new();
        };
        // Each way out gets a copy of the `finally`, so that no path enters by one and leaves by
        // another.
        let normal = take(&mut self.body.frontier);
        let ways = frame
            .waiting
            .into_iter()
            .map(|(jump, exits)| (Some(jump), exits))
            .chain([(None, normal)]);
        for (jump, exits) in ways.filter(|(_, exits)| !exits.is_empty()) {
            self.body.frontier = exits;
            self.emit(finally);
            self.flush();
            if let Some(jump) = jump {
                self.jump(jump);
            }
        }
        frame.values
    }

    fn catching(&mut self, form: &Try) -> Sources {
        let Some(catch) = &form.catch else {
            return self.emit(&form.body);
        };
        let Some(mut frame) = self.framed(FrameKind::Catch, |this| this.emit(&form.body)) else {
            return Vec::new();
        };
        let normal = self.arm(&form.otherwise, &mut frame.values);
        self.body.frontier = frame.take_all_exits();
        self.body.frontier = [normal, self.arm(catch, &mut frame.values)].concat();
        frame.values
    }
}
