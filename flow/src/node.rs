//! A node of the control-flow graph, as it is built and analysed.

use graph::flow::{Branch, StatementKind};

use crate::form::Span;

/// One thing that happens in a node.
#[derive(Clone, Copy)]
pub(crate) enum Operation {
    Compute {
        value: u32,
    },
    /// A late read also sees the assignments after it.
    Read {
        variable: usize,
        read: usize,
        is_late: bool,
    },
    Write {
        variable: usize,
        value: u32,
    },
}

pub(crate) struct Node {
    pub span: Span,
    pub kind: StatementKind,
    /// What happens in it, in order.
    pub operations: Vec<Operation>,
    /// The operations from here on happen only if its test holds.
    pub bound_from: usize,
    /// If it fails, none of the program's own code runs before the function is left.
    pub fails_quietly: bool,
    pub successors: Vec<(usize, Branch)>,
}

impl Node {
    /// The successors that it chooses among. Any statement can fail, so a quiet failure is no choice.
    pub fn choices(&self) -> impl Iterator<Item = usize> {
        self.successors
            .iter()
            .filter(|(_, branch)| !self.fails_quietly || *branch != Branch::Exception)
            .map(|(next, _)| *next)
    }
}
