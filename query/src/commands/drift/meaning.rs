//! What a mention meant at an earlier commit, by the rules that link it today.

use std::collections::BTreeSet;

use documents::{MentionResolver, Pointers, extract_document};
use graph::naming::segments;
use graph::{Mention, Name, NodeId, paths};
use history::CommitId;

use super::kept::Meaning;
use super::past::{FileVersion, Past, is_source};
use super::words::digest;

/// A name that more files have is looked for only if there is a sign that it was removed. Most such
/// names are a library's, and to rule them out would take parsing most of every old version.
const MOST_FILES_WITH_NAME: usize = 8;

/// The parts of a mention that say where to look.
pub(super) struct Spelling<'a> {
    /// All of it.
    pub text: &'a str,
    /// The last name of the path that it may be.
    pub file_name: &'a str,
    /// The name of the symbol that it may be. It is empty if the mention can only be a path.
    pub name: &'a str,
    /// The name that qualifies that one.
    pub owner: Option<&'a str>,
    /// Its page and line, if markup there says more of it, such as its module.
    markup: Option<(&'a Pointers, u32)>,
}

impl<'a> Spelling<'a> {
    /// `page` is what the page of `mention` points at, if its format has such markup.
    pub fn of(mention: &'a Mention, page: Option<&'a Pointers>) -> Self {
        let text = mention.text.as_str();
        let marking_page = page.filter(|page| page.markup_of(mention.line, text).is_some());
        let head = text.split(['(', '<', '!']).next().unwrap_or(text);
        let head = head.trim_start_matches(['&', '@']);
        let (path, after_path) = text.split_once([':', '#']).unwrap_or((text, ""));
        let mut qualified = head;
        if !after_path.is_empty() && !paths::extension(path).is_empty() {
            qualified = head.split_once([':', '#']).map_or("", |(_, name)| name);
        }
        let mut names = segments(qualified);
        if qualified.contains('/') || qualified.starts_with(char::is_numeric) {
            names.clear();
        }
        Self {
            text,
            file_name: paths::file_name(path.trim_end_matches('/')),
            name: names.pop().unwrap_or_default(),
            owner: names.pop(),
            markup: marking_page.map(|page| (page, mention.line)),
        }
    }

    /// The word that any line with this mention has, however the markup abbreviates it.
    pub fn anchor(&self) -> &'a str {
        match self.name {
            "" => self.file_name,
            name => name,
        }
    }

    fn pointers(&self) -> Pointers {
        match self.markup {
            Some((page, line)) => page.narrowed_to(line, self.text),
            None => extract_document("mention.md", &format!("`{}`", self.text)).pointers,
        }
    }

    /// A digest of all that its meaning rests on, besides the code.
    fn digest(&self) -> u64 {
        let markup = self
            .markup
            .map(|(page, line)| page.markup_of(line, self.text));
        digest((self.text, markup))
    }
}

impl<'a> Past<'a> {
    /// What `spelling` on `page` could mean at `commit`. `None` if the name is too widespread to tell.
    pub fn meaning(
        &mut self,
        page: &str,
        spelling: &Spelling<'_>,
        commit: CommitId,
    ) -> Option<Vec<NodeId>> {
        if let Meaning::Known(nodes) = self.look_up(page, spelling, commit, MOST_FILES_WITH_NAME) {
            return Some(nodes);
        }
        let is_rare_now = self.files_with_name_now(spelling) <= MOST_FILES_WITH_NAME;
        if !is_rare_now && !self.is_lost_in_work_tree(spelling.name) {
            self.widespread_names.insert(spelling.name.to_owned());
            return None;
        }
        match self.look_up(page, spelling, commit, usize::MAX) {
            Meaning::Known(nodes) => Some(nodes),
            Meaning::Widespread => None,
        }
    }

    /// How many source files have the name today. It stops counting once that is widespread.
    pub fn files_with_name_now(&mut self, spelling: &Spelling<'_>) -> usize {
        let key = digest((spelling.name, spelling.owner));
        if let Some(count) = self.present_names.get(&key) {
            return *count;
        }
        let files = self.files_with_name(spelling, self.timeline.tip(), MOST_FILES_WITH_NAME);
        self.present_names.insert(key, files.len());
        files.len()
    }

    /// Whether an uncommitted change has removed a definition of `name`.
    fn is_lost_in_work_tree(&mut self, name: &str) -> bool {
        for (path, change) in self.uncommitted.clone().iter() {
            if !is_source(path) {
                continue;
            }
            let [before, after] = [change.before, change.after].map(|blob| {
                let found = blob.and_then(|blob| self.definitions((path, blob), name));
                found.map_or(0, |definitions| definitions.len())
            });
            if after < before {
                return true;
            }
        }
        false
    }

    /// The source files at `commit` that have the name and its owner's, up to one more than `most`.
    fn files_with_name(
        &mut self,
        spelling: &Spelling<'_>,
        commit: CommitId,
        most: usize,
    ) -> Vec<FileVersion<'a>> {
        let name = digest(spelling.name);
        let mut files = Vec::new();
        for source in self.sources_at(commit).iter() {
            let Some(words) = &source.words else {
                self.failed_reads += 1;
                continue;
            };
            if !words.may_have(name) {
                continue;
            }
            // A module is named by its path, in which a dash may stand for an underscore.
            let (path, _) = source.file;
            let has_owner = spelling.owner.is_none_or(|owner| {
                words.may_have(digest(owner)) || path.replace('-', "_").contains(owner)
            });
            if has_owner {
                files.push(source.file);
            }
            if files.len() > most {
                break;
            }
        }
        files
    }

    fn look_up(
        &mut self,
        page: &str,
        spelling: &Spelling<'_>,
        commit: CommitId,
        most_files: usize,
    ) -> Meaning {
        let question = digest((paths::folder_of(page), spelling.digest(), most_files));
        if let Some(known) = self.learned.meanings.get(&(commit, question)) {
            return known.clone();
        }
        let failed_reads = self.failed_reads;
        let meaning = self.resolve(page, spelling, commit, most_files);
        if self.should_remember(commit, failed_reads) {
            self.learned
                .meanings
                .insert((commit, question), meaning.clone());
        }
        meaning
    }

    fn resolve(
        &mut self,
        page: &str,
        spelling: &Spelling<'_>,
        commit: CommitId,
        most_files: usize,
    ) -> Meaning {
        let mut symbols = Vec::new();
        let mut is_widespread = false;
        if !spelling.name.is_empty() {
            let files = self.files_with_name(spelling, commit, most_files);
            is_widespread = files.len() > most_files;
            if !is_widespread {
                for file in files {
                    let definitions = self.definitions(file, spelling.name).unwrap_or_default();
                    symbols.extend(definitions.into_iter().map(|one| one.symbol));
                }
            }
        }
        let pointers = spelling.pointers();
        let mut files = BTreeSet::new();
        for name in pointers.place_names(page) {
            files.extend(self.paths_through(&name, commit));
        }
        if symbols.is_empty() && files.is_empty() && !is_widespread {
            return Meaning::Known(Vec::new());
        }
        let symbol_ids: Vec<_> = symbols.iter().map(|symbol| symbol.id.clone()).collect();
        let resolver = MentionResolver::new(Vec::from_iter(files), symbols);
        let links = resolver.link(&Name::from(page), &pointers);
        let mut nodes = Vec::new();
        for mention in links.mentions {
            nodes.extend(mention.target);
            for candidate in mention.candidates {
                let symbol = symbol_ids.iter().find(|id| id.to_string() == candidate);
                nodes.push(symbol.cloned().unwrap_or(NodeId::file(candidate)));
            }
        }
        if nodes.is_empty() && is_widespread {
            return Meaning::Widespread;
        }
        Meaning::Known(nodes)
    }

    /// The files at `commit` that are called `name`, or lie in a folder of that name.
    fn paths_through(&mut self, name: &str, commit: CommitId) -> Vec<String> {
        let timeline = self.timeline;
        if self.paths_by_part.is_empty() {
            for path in timeline.paths("") {
                for part in path.split('/') {
                    self.paths_by_part.entry(part).or_default().push(path);
                }
            }
        }
        let mut paths = self.paths_by_part.get(name).cloned().unwrap_or_default();
        paths.retain(|path| timeline.blob_at(path, commit).is_some());
        paths.into_iter().map(str::to_owned).collect()
    }
}
