//! What an edit outside every symbol does, such as one to an import or to top-level code.

use std::collections::BTreeSet;

use extract::TopStatement;
use graph::{Confidence, Edge, EdgeKind, Name, NodeId};

use super::files::ChangedFile;

#[derive(Default)]
pub(super) struct Effect {
    /// The file, if its top-level code differs, and any symbols that change with it.
    pub changed: Vec<NodeId>,
    /// The file, if it only imports something else, and that runs code.
    pub reloaded: Vec<NodeId>,
    /// An edge to the file from each of its symbols that has a name from the edited lines.
    pub users: Vec<Edge>,
}

/// Those of `statements` that `others` lacks.
fn only_in<'a>(statements: &'a [TopStatement], others: &[TopStatement]) -> Vec<&'a TopStatement> {
    let known: BTreeSet<_> = others.iter().map(|statement| statement.code).collect();
    statements
        .iter()
        .filter(|statement| !known.contains(&statement.code))
        .collect()
}

/// The names in `statement` whose meaning may differ. If one of `others` is the same import with a
/// longer or shorter list, those are only the names that it lacks.
fn edited_words<'a>(statement: &'a TopStatement, others: &[&TopStatement]) -> Vec<&'a Name> {
    let includes = |long: &TopStatement, short: &TopStatement| {
        short.words.iter().all(|word| long.words.contains(word))
    };
    let sibling = others.iter().find(|other| {
        statement.is_import
            && other.is_import
            && other.words.len() != statement.words.len()
            && (includes(statement, other) || includes(other, statement))
    });
    let is_edited = |word: &&Name| sibling.is_none_or(|other| !other.words.contains(word));
    statement.words.iter().filter(is_edited).collect()
}

pub(super) fn effect_of(file: &ChangedFile) -> Effect {
    let mut effect = Effect::default();
    let Some(after) = &file.after else {
        return effect;
    };
    let Some(source) = &after.extraction.source else {
        return effect;
    };
    let node = NodeId::file(file.path.clone());
    let Some(before) = &file.before else {
        effect.changed.push(node);
        return effect;
    };
    let old = &before.digests.statements;
    let new = &after.digests.statements;
    let removed = only_in(old, new);
    let added = only_in(new, old);
    let program = |all: &[TopStatement]| {
        let runs = all.iter().filter(|statement| !statement.is_import);
        runs.map(|statement| statement.code).collect::<Vec<_>>()
    };
    let is_script = extract::runs_on_load(source.language);
    if program(old) != program(new) {
        effect.changed.push(node.clone());
    } else if is_script && removed.len() + added.len() > 0 {
        effect.reloaded.push(node.clone());
    }

    let mut words = BTreeSet::new();
    for (edited, others) in [(&removed, &added), (&added, &removed)] {
        for statement in edited {
            words.extend(edited_words(statement, others));
        }
    }
    // Such a line is a directive, which may change how all of the file is built.
    let mut edited = removed.iter().chain(&added);
    let has_directive = edited.any(|statement| statement.words.is_empty() && !is_script);
    for (symbol, digest) in after.symbols().iter().zip(&after.digests.symbols) {
        let mut own_words = digest.words.iter().chain([&symbol.name]);
        if has_directive || own_words.any(|word| words.contains(word)) {
            effect.users.push(Edge {
                from: symbol.id.clone(),
                path: file.path.clone(),
                line: symbol.line,
                kind: EdgeKind::References,
                to: node.clone(),
                confidence: Confidence::Inferred,
            });
        }
    }
    effect
}
