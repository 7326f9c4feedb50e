//! The result of `unused`, and its text.

use schemars::JsonSchema;
use serde::Serialize;

use crate::page::{List, Pager};
use crate::report::{Join, MergeRule, Report, Tag, entry};
use crate::results::symbols::Hit;
use crate::text::{BOLD, DIM, Writer, counted};

const USERS_SHOWN: usize = 3;

/// A line that only declares a symbol, and has to go with it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Leftover {
    /// Its file, from the root.
    pub path: String,
    /// Its number, from 1.
    pub line: u32,
}

/// A symbol that no program needs. What is written inside it is not listed again.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct UnusedSymbol {
    /// The symbol.
    #[serde(flatten)]
    pub hit: Hit,
    /// The line of its first decorator or attribute, else `line`.
    pub start_line: u32,
    /// The ids of the symbols of the same list that use it. Delete those first, or with it.
    pub used_by: Vec<String>,
    /// The imports, prototypes and `impl` blocks that would dangle without it. `only_tests` has none.
    pub leftovers: Vec<Leftover>,
}

entry!(UnusedSymbol, hit.mark.repo);

/// The symbols that nothing reaches.
#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Unused {
    /// Those that not even a test reaches, in the order of their places.
    #[serde(flatten)]
    pub list: List<UnusedSymbol>,
    /// One page of those that only tests reach.
    pub only_tests: Vec<UnusedSymbol>,
    /// How long that whole list is.
    pub only_tests_total: usize,
    /// How many symbols are left out because only a library's public interface reaches them.
    pub public_count: usize,
}

impl UnusedSymbol {
    fn write(&self, out: &mut Writer<'_>) {
        self.hit.write(out);
        if !self.used_by.is_empty() {
            let shown = self.used_by.iter().take(USERS_SHOWN);
            let names: Vec<_> = shown
                .map(|id| id.split_once('#').map_or(&**id, |(_, name)| name))
                .collect();
            let mut users = names.join(", ");
            if self.used_by.len() > USERS_SHOWN {
                users += &format!(" and {} more", self.used_by.len() - USERS_SHOWN);
            }
            out.put(DIM, &format!("  (used by {users})"));
        }
        self.hit.end_with_doubt(out);
        for leftover in &self.leftovers {
            out.put(DIM, "    and its name at ")
                .place(&leftover.path, leftover.line)
                .end();
        }
    }
}

impl Report for Unused {
    const MERGE: MergeRule<Self> = MergeRule::join();

    fn write_text(&self, out: &mut Writer<'_>) {
        for symbol in &self.list.results {
            symbol.write(out);
        }
        out.list_end_or(&self.list, "No unused code was found.");
        if self.only_tests_total > 0 {
            out.blank_line();
            out.put(BOLD, "Only tests use:").end();
            for symbol in &self.only_tests {
                symbol.write(out);
            }
            out.page_end(self.only_tests.len(), self.only_tests_total);
        }
        if self.public_count > 0 {
            out.blank_line();
            out.note(&format!(
                "A library's public interface keeps {}; --public judges those too.",
                counted(self.public_count, "more symbol")
            ));
        }
    }
}

impl Tag for Unused {
    fn tag(&mut self, repo: &str) {
        self.list.tag(repo);
        self.only_tests.tag(repo);
    }
}

impl Join for Unused {
    fn append(&mut self, other: Self) {
        self.list.append(other.list);
        self.only_tests.extend(other.only_tests);
        self.only_tests_total += other.only_tests_total;
        self.public_count += other.public_count;
    }

    fn cut(&mut self, pager: &mut Pager) {
        self.list.cut(pager);
        pager.cut("only_tests", &mut self.only_tests, self.only_tests_total);
    }
}
