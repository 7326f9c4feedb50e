//! Calls as a diagram.

use std::collections::HashMap;

use crate::diagram::drawn;
use crate::options::Drawing;
use crate::results::relations::Call;
use crate::results::symbols::Hit;

/// `calls` around `targets`, with arrows from caller to callee. `None` for plain text.
pub(crate) fn call_diagram(
    format: Drawing,
    targets: &[Hit],
    calls: &[Call],
    are_callers: bool,
) -> Option<String> {
    if format == Drawing::Text {
        return None;
    }
    let hits = targets.iter().chain(calls.iter().map(|call| &call.hit));
    let named = hits.map(|hit| (&hit.id, &hit.qualified_name));
    // A step on the way may be deleted, filtered out or on another page.
    let passed = calls.iter().flat_map(|call| &call.via).map(|id| (id, id));
    let mut positions = HashMap::new();
    let mut labels = Vec::new();
    for (id, label) in named.chain(passed) {
        if !positions.contains_key(id) {
            positions.insert(id, labels.len());
            labels.push(label.clone());
        }
    }
    let mut edges = Vec::new();
    for call in calls {
        let label = if call.dispatch { "dispatch" } else { "" };
        for via in &call.via {
            let far = *positions.get(&call.hit.id)?;
            let near = *positions.get(via)?;
            if are_callers {
                edges.push((far, near, label));
            } else {
                edges.push((near, far, label));
            }
        }
    }
    Some(drawn(format.into(), labels.into_iter(), edges.into_iter()))
}
