//! The nodes and edges of the control-flow graph.

use std::collections::BTreeMap;
use std::mem::take;

use graph::Name;
use graph::flow::{Branch, StatementKind, ValueKind, Via};

use super::{Builder, Exits, Source, Sources};
use crate::form::{Choice, Condition, Form, Jump, Loop, Pattern, Span, THROWN, Try};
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

    fn take(&mut self, is_wanted: impl Fn(&Jump) -> bool) -> Exits {
        self.waiting
            .iter_mut()
            .filter(|(jump, _)| is_wanted(jump))
            .flat_map(|(_, exits)| take(exits))
            .collect()
    }
}

impl Builder {
    /// Makes a node of the pending operations.
    pub fn seal(&mut self, span: &Span, kind: StatementKind) -> usize {
        // Slices follow values, so a node needs one.
        if !self
            .body
            .pending
            .iter()
            .any(|operation| matches!(operation, Operation::Compute { .. }))
            && kind != StatementKind::Entry
        {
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
        let is_watched = |frame: &Frame| {
            matches!(
                frame.kind,
                FrameKind::Catch | FrameKind::Finally { is_quiet: false }
            )
        };
        let is_in_the_way =
            |frame: &Frame| matches!(frame.kind, FrameKind::Catch | FrameKind::Finally { .. });
        if take(&mut self.body.may_fail) && self.body.frames.iter().any(is_in_the_way) {
            self.body.nodes[node].fails_quietly = !self.body.frames.iter().any(is_watched);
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

    /// Seals what a statement has done so far, before control splits or joins.
    pub fn flush(&mut self) {
        if !self.body.pending.is_empty()
            && let Some(span) = self.body.spans.last().cloned()
        {
            self.seal(&span, StatementKind::Expression);
        }
    }

    pub fn jump(&mut self, jump: Jump) {
        let (exits, frames) = (take(&mut self.body.frontier), &mut self.body.frames);
        match frames.iter_mut().rfind(|frame| {
            frame.is_target_of(&jump) || matches!(frame.kind, FrameKind::Finally { .. })
        }) {
            Some(frame) => frame.waiting.entry(jump).or_default().extend(exits),
            None if let Jump::Goto(label) = jump => self.body.gotos.push((label, exits)),
            None => self.body.returns.extend(exits),
        }
    }

    pub fn join_gotos(&mut self) {
        for (label, exits) in take(&mut self.body.gotos) {
            self.body.frontier = exits;
            match self.body.labels.get(&label) {
                Some(&node) => self.lead_to(node),
                None => self.jump(Jump::Return),
            }
        }
    }

    /// The value of `form`, computed in the next node.
    fn within(&mut self, span: &Span, form: &Form) -> Sources {
        self.body.spans.push(span.clone());
        let sources = self.emit(form);
        self.body.spans.pop();
        let is_computed = matches!(form, Form::Call(_) | Form::Assign(..))
            && matches!(sources[..], [(Source::Value(_), _)]);
        if is_computed {
            sources
        } else {
            vec![(
                Source::Value(self.compute(ValueKind::Part, sources)),
                Via::Copy,
            )]
        }
    }

    pub fn node(&mut self, span: &Span, kind: StatementKind, form: &Form) -> Sources {
        self.flush();
        let sources = self.within(span, form);
        self.seal(span, kind);
        sources
    }

    pub fn leave(&mut self, span: &Span, jump: &Jump, form: &Form) {
        self.flush();
        let sources = self.within(span, form);
        match jump {
            Jump::Return => self.body.results.extend(sources),
            Jump::Throw => drop(self.bind(&Pattern::place(Form::read(THROWN)), sources)),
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
        // It goes to the handler anyway.
        self.body.may_fail &= *jump != Jump::Throw;
        self.seal(span, StatementKind::Statement);
        self.jump(jump.clone());
    }

    /// Goes on where `condition` holds. Returns the exits where it doesn't, and its value.
    pub fn branch(&mut self, condition: &Condition) -> (Exits, Sources) {
        match condition {
            Condition::Test(test) if self.has_room() => {
                let sources = self.within(&test.span, &test.value);
                let bound_from = self.body.pending.len();
                self.bind(&test.pattern, sources.clone());
                let node = self.seal(
                    &test.span,
                    if test.is_certain {
                        StatementKind::Expression
                    } else {
                        StatementKind::Condition
                    },
                );
                if test.is_certain {
                    return (Vec::new(), sources);
                }
                self.body.nodes[node].bound_from = bound_from;
                self.body.frontier = vec![(node, Branch::True)];
                (vec![(node, Branch::False)], sources)
            }
            Condition::Always | Condition::Test(_) => Default::default(),
            Condition::Not(inner) => {
                let (failed, sources) = self.branch(inner);
                (std::mem::replace(&mut self.body.frontier, failed), sources)
            }
            Condition::And(sides) => {
                let (left, right) = (self.branch(&sides[0]), self.branch(&sides[1]));
                ([left.0, right.0].concat(), [left.1, right.1].concat())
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

    /// Emits `form`, and takes the exits at its end.
    fn arm(&mut self, form: &Form, values: &mut Sources) -> Exits {
        values.extend(self.emit(form));
        self.flush();
        take(&mut self.body.frontier)
    }

    pub fn short_circuit(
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

    pub fn choose(&mut self, choice: &Choice) -> Sources {
        let (mut values, mut ends, mut entries) = (Vec::new(), Vec::new(), Vec::new());
        for (condition, form) in &choice.arms {
            self.body.scopes.push(Default::default());
            let entry = condition.as_ref().map(|condition| {
                let (failed, _) = self.branch(condition);
                if !choice.falls_through {
                    ends.extend(self.arm(form, &mut values));
                }
                std::mem::replace(&mut self.body.frontier, failed)
            });
            self.body.scopes.pop();
            entries.push(entry);
        }
        let mut unmatched = take(&mut self.body.frontier);
        for ((_, form), entry) in choice
            .arms
            .iter()
            .zip(entries)
            .filter(|(_, entry)| choice.falls_through || entry.is_none())
        {
            self.body.frontier = entry.unwrap_or_else(|| take(&mut unmatched));
            if choice.falls_through {
                self.body.frontier.append(&mut ends);
            }
            ends.extend(self.arm(form, &mut values));
        }
        self.body.frontier = [ends, unmatched].concat();
        values
    }

    /// Emits `form` inside a frame, and returns that with the form's value added.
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
        let values = emit(self);
        self.flush();
        let mut frame = self.body.frames.pop()?;
        frame.values.extend(values);
        Some(frame)
    }

    /// Joins the `break`s of `frame` to the current point.
    fn after(&mut self, frame: Option<Frame>) -> Sources {
        let Some(mut frame) = frame else {
            return Vec::new();
        };
        self.body.frontier.extend(frame.take(|_| true));
        frame.values
    }

    pub fn breakable(&mut self, label: &Option<Name>, form: &Form) -> Sources {
        let frame = self.framed(FrameKind::Breakable(label.clone()), |this| this.emit(form));
        self.after(frame)
    }

    pub fn repeat(&mut self, form: &Loop) -> Sources {
        self.flush();
        let (head, mut ended) = (self.body.nodes.len(), Vec::new());
        self.body.scopes.push(Default::default());
        if form.tests_first {
            ended = self.branch(&form.condition).0;
        }
        if self.body.nodes.len() == head {
            self.seal(&form.head, StatementKind::Statement);
        }
        let mut frame = self.framed(FrameKind::Loop(form.label.clone()), |this| {
            this.emit(&form.body);
            Vec::new()
        });
        self.body.frontier.extend(
            frame
                .iter_mut()
                .flat_map(|frame| frame.take(|jump| matches!(jump, Jump::Continue(_)))),
        );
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
        self.after(frame)
    }

    pub fn attempt(&mut self, form: &Try) -> Sources {
        let Some(finally) = &form.finally else {
            return self.catching(form);
        };
        let Some(frame) = self.framed(
            FrameKind::Finally {
                is_quiet: form.is_quiet,
            },
            |this| this.catching(form),
        ) else {
            return Vec::new();
        };
        // A copy for each way out, so that no path enters by one and leaves by another.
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
        self.body.frontier = frame.take(|_| true);
        self.body.frontier = [normal, self.arm(catch, &mut frame.values)].concat();
        frame.values
    }
}
