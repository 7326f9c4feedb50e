//! Says what an answer about some symbols may lack.

use std::collections::BTreeMap;
use std::rc::Rc;

use graph::{Name, NodeId, Origin, Symbol, UnresolvedUse};
use heal::GapKind;
use history::Repository;

use super::unresolved::may_mean;
use super::{Reader, Targets};
use crate::failure::Result;
use crate::page::{List, Matches, Page};
use crate::report::NoMatch;
use crate::results::gaps::{Unread, UnresolvedSite};
use crate::text::counted;

/// The places behind an answer's gaps, one page of each.
pub(crate) struct Unseen {
    pub unresolved: List<UnresolvedSite>,
    pub unread: List<Unread>,
}

impl Reader<'_> {
    /// All the unresolved uses of `name`.
    pub fn unresolved_named(&self, name: &Name) -> Result<Rc<[UnresolvedUse]>> {
        if let Some(known) = self.unresolved.borrow().get(name) {
            return Ok(Rc::clone(known));
        }
        let mut uses = self.view.nearest().unresolved_uses_named(name)?;
        let settled = self.settled.borrow();
        uses.retain(|used| {
            let in_file = settled.get(&used.from.path);
            in_file.is_none_or(|uses| !uses.contains(&(used.line, name.clone())))
        });
        let uses: Rc<[_]> = uses.into();
        self.unresolved
            .borrow_mut()
            .insert(name.clone(), Rc::clone(&uses));
        Ok(uses)
    }

    /// Records that the `uses` in the file at `path`, each a line and a name, lead into another
    /// repository, and so are unresolved no longer.
    pub fn settle_uses(&self, path: &Name, uses: impl IntoIterator<Item = (u32, Name)>) {
        let mut settled = self.settled.borrow_mut();
        settled.entry(path.clone()).or_default().extend(uses);
        self.unresolved.borrow_mut().clear();
    }

    /// The unresolved uses that may mean one of `symbols`, or if there are none, all those of `name`.
    pub fn unresolved_uses(
        &self,
        symbols: &[Symbol],
        name: Option<&Name>,
    ) -> Result<Vec<UnresolvedUse>> {
        if let Some(name) = name
            && symbols.is_empty()
        {
            return Ok(self.unresolved_named(name)?.to_vec());
        }
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        for symbol in symbols {
            by_name.entry(&symbol.name).or_default().push(symbol);
        }
        let mut found = self.untied_requests(symbols.iter().map(|symbol| &symbol.id))?;
        for (name, namesakes) in by_name {
            let mut uses = self.unresolved_named(name)?.to_vec();
            uses.retain(|used| namesakes.iter().any(|symbol| may_mean(self, used, symbol)));
            found.extend(uses);
        }
        Ok(found)
    }

    /// Notes the gaps of an answer about `names`, whose uses in `unresolved` are tied to nothing.
    /// Only the files that it would `admit` count.
    pub fn unseen(
        &self,
        names: &[&str],
        mut unresolved: Vec<UnresolvedUse>,
        admit: impl Fn(&str) -> bool,
    ) -> Result<Unseen> {
        unresolved.retain(|used| admit(&used.from.path));
        unresolved.sort();
        unresolved.dedup();
        let capped = unresolved
            .iter()
            .filter(|used| used.origin == Origin::Limit)
            .count();
        let is_request =
            |used: &&UnresolvedUse| matches!(used.origin, Origin::Url(_) | Origin::OutboundUrl(_));
        let requests = unresolved.iter().filter(is_request).count();
        let hint = format!(
            "{} could not be tied to a route, and may be for one here; see `unresolved`",
            counted(requests, "request")
        );
        self.note_gap(GapKind::Unresolved, requests, hint);
        let unknown = unresolved.len() - capped - requests;
        let (subject, stands) = match names {
            [name] => (format!("`{name}`"), "stands"),
            _ => ("these names".to_owned(), "stand"),
        };
        let hint = format!(
            "{} of {subject} could not be tied to a definition; see `unresolved`",
            counted(unknown, "use")
        );
        self.note_gap(GapKind::Unresolved, unknown, hint);
        let hint = format!(
            "a limit stopped the search for what {} of {subject} can mean; see `unresolved`",
            counted(capped, "use")
        );
        self.note_gap(GapKind::Limit, capped, hint);

        let unread = self.unread_files(names, admit)?;
        let hint = format!(
            "{subject} also {stands} in {} that could not be read as code; see `unread`",
            counted(unread.total, "file")
        );
        self.note_gap(GapKind::Unread, unread.total, hint);
        self.note_missing_files()?;
        Ok(Unseen {
            unresolved: self.unresolved_sites(unresolved)?,
            unread,
        })
    }

    /// Notes the gaps among the users of `node`, for an answer that has no room to list them.
    /// It returns the uses that may mean `node`, in the order of their places.
    pub fn note_unseen_users(&self, node: &NodeId) -> Result<Vec<UnresolvedUse>> {
        let symbols = self.view.nearest().symbols(std::slice::from_ref(node))?;
        let Some(symbol) = symbols.first() else {
            return Ok(Vec::new());
        };
        let mut unresolved = self.unresolved_uses(&symbols, None)?;
        sort_uses(&mut unresolved);
        self.note_unlisted(&symbol.name, &unresolved, &format!("callers {node}"))?;
        Ok(unresolved)
    }

    /// The answer for a `text` that has matched no `targets`. The code may still use that name.
    pub fn no_match(&self, text: &str, targets: &Targets) -> Result<NoMatch> {
        if let Some(name) = &targets.name {
            let unresolved = self.unresolved_named(name)?;
            self.note_unlisted(name, &unresolved, &format!("references {name}"))?;
        }
        Ok(Matches {
            list: Page::default().cut(Vec::new()),
            suggestions: Some(self.suggest_symbols(text)?),
        })
    }

    /// Notes the gaps about `name`, whose places the `command` lists.
    fn note_unlisted(&self, name: &str, unresolved: &[UnresolvedUse], command: &str) -> Result<()> {
        let hint = format!(
            "{} of `{name}` could not be tied to a definition; see `{command}`",
            counted(unresolved.len(), "use")
        );
        self.note_gap(GapKind::Unresolved, unresolved.len(), hint);
        let unread = self.unread_files(&[name], |_| true)?.total;
        let hint = format!(
            "`{name}` also stands in {} that could not be read as code; see `{command}`",
            counted(unread, "file")
        );
        self.note_gap(GapKind::Unread, unread, hint);
        self.note_missing_files()
    }

    /// Notes the files that have one of `words` and are not searched, for a search that found nothing.
    pub fn note_unsearched(&self, words: &[&str], admit: impl Fn(&str) -> bool) -> Result<()> {
        let unread = self.unread_files(words, admit)?;
        if let Some(first) = unread.results.first() {
            let hint = format!(
                "these words stand in {} that could not be read as code, such as {}:{}; use grep",
                counted(unread.total, "file"),
                first.path,
                first.line
            );
            self.note_gap(GapKind::Unread, unread.total, hint);
        }
        self.note_missing_files()
    }

    /// Notes it if a cap has cut `name` from a file, where it may be defined.
    pub fn note_cut_definitions(&self, name: &str) -> Result<()> {
        let uses = self.unresolved_named(&name.into())?;
        let mut cut = uses.iter().filter(|used| used.origin == Origin::Limit);
        if let Some(first) = cut.next() {
            let hint = format!(
                "a limit kept `{name}` at {}:{} from being read; `status` names the limit",
                first.from.path, first.line
            );
            self.note_gap(GapKind::Limit, 1 + cut.count(), hint);
        }
        Ok(())
    }

    /// Notes it if the graph was made without some of the repository's files.
    pub fn note_missing_files(&self) -> Result<()> {
        if self.view.local().is_none() {
            let hint = "without a checkout, only calls in parsed files are searched; clone it, and \
                        list it with `intel-query repos add`";
            self.note_gap(GapKind::Unread, 1, hint.to_owned());
            return Ok(());
        }
        let mut unreadable = self.view.skipped_files()?;
        unreadable.retain(|(_, size)| size.is_none());
        if let Some((first, _)) = unreadable.first() {
            let hint = format!(
                "you may not read {}, such as {first}, so uses there are missing; change the \
                 permissions, or leave them out with `exclude`",
                counted(unreadable.len(), "path")
            );
            self.note_gap(GapKind::Unread, unreadable.len(), hint);
        }
        if Repository::around(self.root).is_ok_and(|repository| repository.is_sparse()) {
            let hint = "this checkout is sparse, so uses in the files that it leaves out are \
                        missing; run `git sparse-checkout disable`";
            self.note_gap(GapKind::History, 1, hint.to_owned());
        }
        Ok(())
    }

    /// Notes the `submodules` whose clones lack a commit that the answer needs.
    pub fn note_unfollowed(&self, submodules: &[String]) {
        let Some(first) = submodules.first() else {
            return;
        };
        let hint = format!(
            "the submodule {first} lacks earlier commits, so what changed in it is not known; \
             run `git fetch` in it, with `--unshallow` if it is shallow"
        );
        self.note_gap(GapKind::History, submodules.len(), hint);
    }

    /// One page of `uses`, in the order of their places.
    pub fn unresolved_sites(&self, mut uses: Vec<UnresolvedUse>) -> Result<List<UnresolvedSite>> {
        sort_uses(&mut uses);
        self.page.cut(uses).convert(|page| {
            let paths = || page.iter().map(|used| &used.from.path);
            let files = self.files(paths())?;
            let sources = self.sources(paths())?;
            let site = |used: &UnresolvedUse| {
                Ok(UnresolvedSite {
                    name: used.name.to_string(),
                    caller: used.from.to_string(),
                    line: used.line,
                    text: sources.line(&used.from.path, used.line),
                    mark: files.mark(&used.from.path)?,
                })
            };
            page.iter().map(site).collect()
        })
    }
}

fn sort_uses(uses: &mut [UnresolvedUse]) {
    uses.sort_by(|a, b| (&a.from.path, a.line, a).cmp(&(&b.from.path, b.line, b)));
}
