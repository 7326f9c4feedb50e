//! Finds the spec, design and proposal that belong to a plan.

use std::collections::BTreeSet;

use graph::{Document, Layout, Plan, PlanIndex, Section, paths};

use super::cache::Page;
use super::content::{PlanDocument, PlanDocumentKind};
use super::truncation::LONGEST_TEXT;

/// The folders beside a folder of one-file plans that may hold their documents.
const SIBLING_FOLDERS: [&str; 4] = ["specs", "design", "designs", "proposals"];

/// Those of `documents`, which are sorted by path, that belong to `plan` by where they are.
pub(super) fn siblings_of(
    index: &PlanIndex<'_>,
    plan: &Plan,
    documents: &[Document],
) -> Vec<PlanDocument> {
    // All of a repository's tagged files are one plan, so being in it says nothing.
    if plan.layout == Layout::Tagged {
        return Vec::new();
    }
    let found = if plan.location == plan.path {
        namesakes_of_file(plan, documents)
    } else {
        in_folder_of(index, plan, documents)
    };
    found
        .into_iter()
        .filter_map(|document| describe(document, plan))
        .collect()
}

/// Those of `documents`, which are sorted by path, that `section` points at.
pub(super) fn cited_documents(
    index: &PlanIndex<'_>,
    plan: &Plan,
    section: &Section,
    page: &Page,
    documents: &[Document],
) -> Vec<PlanDocument> {
    let mut cited = mentioned_paths(plan, section, page);
    if plan.layout == Layout::Tagged {
        cited.extend(cited_sections(index, plan, section, page));
    }
    let found = cited
        .into_iter()
        .filter_map(|path| document_at(documents, path));
    found
        .filter_map(|document| describe(document, plan))
        .collect()
}

/// `related` without repeats, and without the file of `section` itself.
pub(super) fn in_order(mut related: Vec<PlanDocument>, section: &Section) -> Vec<PlanDocument> {
    let mut seen = BTreeSet::from([section.path.to_string()]);
    related.retain(|document| seen.insert(document.path.clone()));
    // Many specs in a subfolder must not crowd out the design.
    related.sort_by_key(|document| (document.path.matches('/').count(), document.kind));
    related
}

/// `None` if `document` is no spec, design or proposal.
fn describe(document: &Document, plan: &Plan) -> Option<PlanDocument> {
    Some(PlanDocument {
        kind: kind_of(&document.path, plan)?,
        path: document.path.to_string(),
        title: document.title.chars().take(LONGEST_TEXT).collect(),
    })
}

fn kind_of_word(word: &str) -> Option<PlanDocumentKind> {
    match word {
        "proposal" | "proposals" | "rfc" => Some(PlanDocumentKind::Proposal),
        "spec" | "specs" | "specification" | "requirements" | "prd" | "bugfix" | "contracts" => {
            Some(PlanDocumentKind::Spec)
        }
        "design" | "designs" => Some(PlanDocumentKind::Design),
        _ => None,
    }
}

fn stem_of(path: &str) -> String {
    paths::without_extension(paths::file_name(path)).to_lowercase()
}

/// What the document at `path` is, by its name or else by the folder that it is in.
fn kind_of(path: &str, plan: &Plan) -> Option<PlanDocumentKind> {
    let stem = stem_of(path);
    let inside = path.strip_prefix(&format!("{}/", plan.location));
    // These are spec-kit's names for the parts of a design.
    if inside.is_some() && matches!(&*stem, "plan" | "research" | "data-model") {
        return Some(PlanDocumentKind::Design);
    }
    let folder = paths::folder_of(inside.unwrap_or(path));
    let by_folder = || kind_of_word(paths::file_name(folder));
    let by_name = || stem.rsplit(['-', '_', '.', ' ']).find_map(kind_of_word);
    // A tagged file is named after its subject, which may be a design.
    if plan.layout == Layout::Tagged {
        return by_folder().or_else(by_name);
    }
    by_name().or_else(by_folder)
}

fn document_at<'d>(documents: &'d [Document], path: &str) -> Option<&'d Document> {
    let position = documents.binary_search_by(|document| document.path.as_str().cmp(path));
    documents.get(position.ok()?)
}

/// The documents in `folder`, at any depth.
fn documents_under<'d>(documents: &'d [Document], folder: &str) -> &'d [Document] {
    let prefix = paths::child(folder, "");
    let rest = &documents[documents.partition_point(|document| *document.path < *prefix)..];
    &rest[..rest.partition_point(|document| document.path.starts_with(&prefix))]
}

/// The documents in a plan's folder that hold no section.
fn in_folder_of<'d>(
    index: &PlanIndex<'_>,
    plan: &Plan,
    documents: &'d [Document],
) -> Vec<&'d Document> {
    let mut found = Vec::new();
    for document in documents_under(documents, &plan.location) {
        let place = index.at(&document.path, 1);
        let is_section = place.is_some_and(|place| place.section.is_some());
        if !is_section && document.path != plan.path {
            found.push(document);
        }
    }
    // OpenSpec's tasks may be in a subfolder of the change that they belong to.
    if plan.layout == Layout::OpenSpec {
        let outer = paths::folders_above(&plan.location);
        for folder in outer
            .take_while(|folder| !matches!(paths::file_name(folder), "changes" | "archive" | ""))
        {
            for name in ["proposal.md", "design.md"] {
                found.extend(document_at(documents, &paths::child(folder, name)));
            }
            found.extend(documents_under(documents, &paths::child(folder, "specs")));
        }
    }
    found
}

/// The words of a file's name without its date and its kind: `2026-01-05-login-design` is `login`.
fn subject_of(path: &str) -> String {
    let stem = stem_of(path);
    let words = stem.split(['-', '_', '.', ' ']);
    let words = words.skip_while(|word| word.chars().all(|c| c.is_ascii_digit()));
    let is_about_subject =
        |word: &&str| kind_of_word(word).is_none() && !matches!(*word, "plan" | "implementation");
    Vec::from_iter(words.filter(is_about_subject)).join("-")
}

/// The documents near a one-file plan that are named after the same subject.
fn namesakes_of_file<'d>(plan: &Plan, documents: &'d [Document]) -> Vec<&'d Document> {
    let subject = subject_of(&plan.path);
    let folder = paths::folder_of(&plan.path);
    let mut near = Vec::from_iter(documents_under(documents, folder));
    for sibling in SIBLING_FOLDERS {
        let sibling = paths::child(paths::folder_of(folder), sibling);
        near.extend(documents_under(documents, &sibling));
    }
    near.retain(|document| !subject.is_empty() && subject_of(&document.path) == subject);
    near
}

/// The files of the sections whose ids, such as `SPEC-022`, stand in the text of `section`.
fn cited_sections<'p>(
    index: &PlanIndex<'p>,
    plan: &Plan,
    section: &Section,
    page: &Page,
) -> Vec<&'p str> {
    let mut cited = Vec::new();
    for line in page.source.texts_in(section.line..=section.end_line) {
        let words = line.split(|c: char| !c.is_alphanumeric() && c != '-');
        for word in words.filter(|word| word.contains('-')) {
            if let Some(place) = index.get(&format!("{}#{word}", plan.name))
                && let Some(other) = place.section
                && paths::folder_of(&other.path) != paths::folder_of(&section.path)
            {
                cited.push(&*other.path);
            }
        }
    }
    cited
}

/// The files that are mentioned in `section`, or above the first section of the same file.
fn mentioned_paths<'p>(plan: &Plan, section: &Section, page: &'p Page) -> Vec<&'p str> {
    let mut mentions = Vec::from_iter(page.mentions_between(section.line, section.end_line));
    if let Some(first) = plan.sections.first()
        && first.path == section.path
    {
        mentions.extend(page.mentions_between(1, first.line.saturating_sub(1)));
    }
    let targets = mentions
        .into_iter()
        .filter_map(|mention| mention.target.as_ref());
    targets.map(|target| &*target.path).collect()
}
