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
    let mut positions = HashMap::new();
    let mut labels = Vec::new();
    for hit in hits {
        positions
            .entry(in_repository(hit, &hit.id))
            .or_insert_with(|| {
                labels.push(in_repository(hit, &hit.qualified_name));
                labels.len() - 1
            });
    }
    let mut edges = Vec::new();
    for call in calls {
        let label = if call.dispatch { "dispatch" } else { "" };
        let far = *positions.get(&in_repository(&call.hit, &call.hit.id))?;
        for via in &call.via {
            // The id of a step in another repository already names that.
            let mut id = via.clone();
            if !positions.contains_key(via) {
                id = in_repository(&call.hit, via);
            }
            // A step on the way may be deleted, filtered out or on another page.
            let near = *positions.entry(id).or_insert_with(|| {
                labels.push(via.clone());
                labels.len() - 1
            });
            if are_callers {
                edges.push((far, near, label));
            } else {
                edges.push((near, far, label));
            }
        }
    }
    Some(drawn(format.into(), labels.into_iter(), edges.into_iter()))
}

/// `text` after the repository of `hit`, if the answer is about several.
fn in_repository(hit: &Hit, text: &str) -> String {
    match &hit.mark.repo {
        Some(repository) => format!("{repository}:{text}"),
        None => text.to_owned(),
    }
}
