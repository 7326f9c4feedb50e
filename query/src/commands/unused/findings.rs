//! Turns an analysis into results and gaps.

use std::collections::{BTreeMap, BTreeSet};

use graph::SymbolKind;
use heal::GapKind;

use super::analysis::Analysis;
use super::liveness::Level;
use super::report::{Leftover, Unused, UnusedSymbol};
use crate::code::Reader;
use crate::failure::Result;
use crate::text::counted;

impl Analysis<'_> {
    /// The level of a symbol, as far as it decides where that is listed.
    fn list_of(&self, at: usize) -> Level {
        match self.liveness.level(self.inventory.items[at].fact) {
            Level::NamedInTests => Level::Tests,
            level => level,
        }
    }

    /// The outermost symbol around the one `at` that shares its fate, which is listed for both.
    fn outermost(&self, mut at: usize) -> usize {
        let items = &self.inventory.items;
        while let Some(parent) = items[at].parent
            && items[parent].symbol.kind != SymbolKind::Module
            && self.list_of(parent) == self.list_of(at)
        {
            at = parent;
        }
        at
    }

    /// The answer about the files that it would `admit`.
    pub fn report(&self, code: &Reader<'_>, admit: impl Fn(&str) -> bool) -> Result<Unused> {
        let mut lists = BTreeMap::<Level, Vec<usize>>::new();
        for file in &self.inventory.files {
            if !file.is_own || !admit(&file.path) {
                continue;
            }
            for at in file.items.clone() {
                let item = &self.inventory.items[at];
                // A member that is written apart from its type goes with it, and needs an entry.
                let goes_too = item.holder.is_some() && self.list_of(at) == Level::Unused;
                if (item.can_go || goes_too) && self.outermost(at) == at {
                    lists.entry(self.list_of(at)).or_default().push(at);
                }
            }
        }
        let mut take = |level| lists.remove(&level).unwrap_or_default();
        note_gaps(
            code,
            take(Level::Unresolved).len(),
            take(Level::Unread).len(),
        )?;
        let users = self.users();
        let describe = |page: Vec<usize>| self.describe(code, &page, &users);
        let only_tests = code.page.cut(take(Level::Tests)).convert(describe)?;
        Ok(Unused {
            list: code.page.cut(take(Level::Unused)).convert(describe)?,
            only_tests: only_tests.results,
            only_tests_total: only_tests.total,
            public_count: take(Level::Public).len(),
        })
    }

    /// For each result, the others of its list that use it.
    fn users(&self) -> BTreeMap<usize, BTreeSet<usize>> {
        let items = &self.inventory.items;
        let mut users = BTreeMap::<_, BTreeSet<_>>::new();
        for &(target, user) in &self.uses {
            let target = self.outermost(target);
            let user = self.outermost(user);
            let is_own = user == target || items[user].holder == Some(target);
            if !is_own && !items[user].is_test && self.list_of(user) == self.list_of(target) {
                users.entry(target).or_default().insert(user);
            }
        }
        users
    }

    fn describe(
        &self,
        code: &Reader<'_>,
        page: &[usize],
        users: &BTreeMap<usize, BTreeSet<usize>>,
    ) -> Result<Vec<UnusedSymbol>> {
        let items = &self.inventory.items;
        let symbols: Vec<_> = page.iter().map(|at| items[*at].symbol.clone()).collect();
        let mut results = Vec::new();
        for (&at, mut hit) in page.iter().zip(code.symbol_hits(&symbols)?) {
            if self.liveness.level(items[at].fact) == Level::NamedInTests {
                let why = "a test has a name that may mean it, or what uses it";
                hit.doubt(Some(why.to_owned()));
            } else if often_computes_names(&hit.mark.path) {
                let why = "this language often calls by computed names; check before you delete it";
                hit.doubt(Some(why.to_owned()));
            }
            let users = users.get(&at).into_iter().flatten();
            let mut places = BTreeSet::new();
            // What only tests use may be imported by hundreds of them.
            if self.list_of(at) == Level::Unused {
                places.extend(self.leftovers.get(&at).into_iter().flatten());
            }
            let leftover = |(path, line): &(graph::Name, u32)| Leftover {
                path: path.to_string(),
                line: *line,
            };
            results.push(UnusedSymbol {
                hit,
                start_line: items[at].symbol.start_line,
                used_by: users
                    .map(|user| items[*user].symbol.id.to_string())
                    .collect(),
                leftovers: places.into_iter().map(leftover).collect(),
            });
        }
        Ok(results)
    }
}

/// Whether applications in the language of `path` have more ways to call than the rules can know.
fn often_computes_names(path: &str) -> bool {
    matches!(extract::language_name(path), Some("php" | "ruby"))
}

fn note_gaps(code: &Reader<'_>, unresolved: usize, unread: usize) -> Result<()> {
    let hint = format!(
        "{} left out, which only a string or a name that is tied to no definition may reach; \
         `references NAME` shows what is known of one",
        counted(unresolved, "symbol")
    );
    code.note_gap(GapKind::Unresolved, unresolved, hint);
    let hint = format!(
        "{} left out, which only a template, a settings file or a file that is read in part may \
         reach; `references NAME` shows such files",
        counted(unread, "symbol")
    );
    code.note_gap(GapKind::Unread, unread, hint);
    code.note_missing_files()
}
