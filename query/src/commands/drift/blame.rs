//! Finds the commits that wrote a line. Unlike `git blame`, it follows a line through rewordings.

use std::collections::BTreeMap;

use documents::is_document;
use history::CommitId;
use rustc_hash::FxHashSet;

use super::past::{FileVersion, Past};
use super::words::{digest, likeness, words_of};

/// A line was reworded, and not written anew, if it has this share of its words from an older one.
const LEAST_LIKENESS: f64 = 0.6;

/// A line of a page, and the word in it that an earlier form of the line must have too.
pub(super) struct Line<'a> {
    pub text: &'a str,
    pub anchor: &'a str,
}

/// A line on its way back through history.
struct Followed<'a> {
    /// Its position among the lines that were asked about.
    position: usize,
    /// Its text in the version that has been reached.
    text: String,
    anchor: &'a str,
}

/// What has been found out about one line.
#[derive(Clone, Default)]
struct Trail {
    edits: Vec<CommitId>,
    /// The key of its newest committed form, and how many of `edits` came after that.
    key: Option<((CommitId, u64), usize)>,
}

impl<'a> Past<'a> {
    /// For each of the present `lines` of `page`, the commits that wrote it, newest first.
    pub fn blame(&mut self, page: &str, lines: &[Line<'_>]) -> Vec<Vec<CommitId>> {
        let timeline = self.timeline;
        let failed_reads = self.failed_reads;
        let mut trails = vec![Trail::default(); lines.len()];
        let mut followed = Vec::new();
        for (position, line) in lines.iter().enumerate() {
            followed.push(Followed {
                position,
                text: line.text.trim().to_owned(),
                anchor: line.anchor,
            });
        }
        // Children come first, so lines that took different branches meet again.
        let mut pending = BTreeMap::new();
        if let Some(change) = timeline.last_change(page, timeline.tip()) {
            pending.insert((change.commit, page), followed);
        }
        while let Some(((commit, path), mut followed)) = pending.pop_last() {
            followed.retain(|line| !self.recall(commit, path, line, &mut trails[line.position]));
            if followed.is_empty() {
                continue;
            }
            let earlier = self.earlier_versions(path, commit);
            // Without the version before, it is not known what this commit wrote.
            let texts = earlier.iter().map(|(_, (_, blob))| self.text(*blob));
            let Some(texts) = texts.collect::<Option<Vec<_>>>() else {
                continue;
            };
            let old_lines: Vec<FxHashSet<&str>> = texts
                .iter()
                .map(|text| text.lines().map(str::trim).collect())
                .collect();
            for mut line in followed {
                let mut source = old_lines.iter().position(|all| all.contains(&*line.text));
                if source.is_none() {
                    trails[line.position].edits.push(commit);
                    source = texts.iter().position(|text| line.take_earlier_form(text));
                }
                if let Some((commit, (path, _))) = source.map(|position| earlier[position]) {
                    pending.entry((commit, path)).or_default().push(line);
                }
            }
        }
        for trail in &trails {
            let Some((key, later_edits)) = trail.key else {
                continue;
            };
            self.present_lines.insert(key);
            if !self.learned.edits.contains_key(&key) && self.should_remember(key.0, failed_reads) {
                let edits = trail.edits[later_edits..].to_vec();
                self.learned.edits.insert(key, edits);
            }
        }
        trails.into_iter().map(|trail| trail.edits).collect()
    }

    /// Completes `trail` if the rest of it is known, and returns whether it was.
    fn recall(&self, commit: CommitId, page: &str, line: &Followed<'_>, trail: &mut Trail) -> bool {
        if commit == self.timeline.tip() {
            return false;
        }
        let key = (commit, digest((page, &line.text, line.anchor)));
        trail.key.get_or_insert((key, trail.edits.len()));
        let Some(edits) = self.learned.edits.get(&key) else {
            return false;
        };
        trail.edits.extend(edits);
        true
    }

    /// The page as each parent of `commit` had it, with the commit that made that version.
    fn earlier_versions<'p>(
        &mut self,
        page: &'p str,
        commit: CommitId,
    ) -> Vec<(CommitId, FileVersion<'p>)>
    where
        'a: 'p,
    {
        let timeline = self.timeline;
        let parents = &timeline.revision(commit).parents;
        let version_in = |path: &'p str, parent: &CommitId| {
            let change = timeline.last_change(path, *parent)?;
            Some((change.commit, (path, change.after?)))
        };
        let in_parents = parents.iter().filter_map(|parent| version_in(page, parent));
        let mut versions: Vec<_> = in_parents.collect();
        if versions.is_empty()
            && let Some(old_path) = self.path_before(page, commit)
        {
            versions.extend(
                parents
                    .first()
                    .and_then(|parent| version_in(old_path, parent)),
            );
        }
        versions
    }

    /// The path from which `commit` moved `page`, if it did.
    fn path_before(&mut self, page: &str, commit: CommitId) -> Option<&'a str> {
        let mut deleted = Vec::new();
        for (path, change) in self.timeline.changes_in(commit) {
            if let Some(blob) = change.before
                && change.after.is_none()
                && is_document(path)
            {
                deleted.push((path, blob));
            }
        }
        let blob = self.timeline.blob_at(page, commit)?;
        let (path, _) = self.counterpart((page, blob), &deleted)?;
        Some(path)
    }
}

impl Followed<'_> {
    /// Becomes the line of `old_page` that it was reworded from. Returns whether there is one.
    fn take_earlier_form(&mut self, old_page: &str) -> bool {
        if !old_page.contains(self.anchor) {
            return false;
        }
        let words = words_of(&self.text).collect();
        let mut best = None;
        let mut to_beat = LEAST_LIKENESS.next_down();
        for line in old_page.lines().filter(|line| line.contains(self.anchor)) {
            let likeness = likeness(&words, &words_of(line).collect());
            if likeness > to_beat {
                to_beat = likeness;
                best = Some(line);
            }
        }
        let Some(line) = best else {
            return false;
        };
        self.text = line.trim().to_owned();
        true
    }
}
