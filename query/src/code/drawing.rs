//! Calls as a diagram.

use std::collections::HashMap;

use crate::diagram::drawn;
use crate::{Call, DiagramFormat, Hit};

/// `calls` around `targets`, with arrows from caller to callee. `None` for plain text.
pub(crate) fn call_diagram(
    format: DiagramFormat,
    targets: &[Hit],
    calls: &[Call],
    are_callers: bool,
) -> Option<String> {
    if format == DiagramFormat::Ascii {
        return None;
    }
    let hits = targets.iter().chain(calls.iter().map(|call| &call.hit));
    let named = hits.map(|hit| (&hit.id, &hit.qualified_name));
    // A step on the way may be deleted, filtered out or on another page.
    let passed = calls.iter().flat_map(|call| &call.via).map(|id| (id, id));
    let (mut positions, mut labels) = (HashMap::new(), Vec::new());
    for (id, label) in named.chain(passed) {
        positions.entry(id).or_insert_with(|| {
            labels.push(label.clone());
            labels.len() - 1
        });
    }
    let positions = &positions;
    let edges = calls.iter().flat_map(|call| {
        call.via.iter().filter_map(move |via| {
            let (far, near) = (*positions.get(&call.hit.id)?, *positions.get(via)?);
            let label = if call.dispatch { "dispatch" } else { "" };
            Some(if are_callers {
                (far, near, label)
            } else {
                (near, far, label)
            })
        })
    });
    Some(drawn(format, labels.into_iter(), edges))
}
