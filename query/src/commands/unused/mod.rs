//! `unused`.
//!
//! The rules of reach run forward from all that stays in any case. Edges, and then a search for the
//! names of what is left, can only keep more. So each step errs towards silence.

mod affixes;
mod analysis;
mod conventions;
mod findings;
mod inventory;
mod libraries;
mod lines;
mod liveness;
mod mentions;
mod modules;
mod report;
mod roots;
mod texts;

use clap::Args;
use graph::NodeId;
use graph::paths::lies_in;
use heal::GapKind;
use schemars::JsonSchema;
use serde::Deserialize;

use analysis::{Analysis, Outside};
use inventory::Inventory;
pub use report::{Leftover, Unused, UnusedSymbol};

use crate::code::{PathGlobs, Reader};
use crate::context::Context;
use crate::definition::{Combined, CommandDefinition, Offered};
use crate::failure::Result;
use crate::joined::Joined;
use crate::limits::{self, Checked};
use crate::page::Page;
use crate::repositories::Repositories;
use crate::unavailable::Unavailable;

/// List the code that no program, route, test or public interface reaches
#[derive(Clone, Debug, Default, PartialEq, Eq, Args, Deserialize, JsonSchema)]
#[serde(default)]
#[non_exhaustive]
pub struct UnusedCommand {
    /// Only results in this file or folder
    #[arg(value_name = "PATH")]
    pub within: Option<String>,
    /// Only results in files that match this glob; may be repeated
    #[arg(long, value_name = "GLOB")]
    pub path: Vec<String>,
    /// List a library's public symbols too, as if nothing else could use them
    #[arg(long)]
    pub public: bool,
}

impl CommandDefinition for UnusedCommand {
    const NAME: &'static str = "unused";
    const OFFERED: Offered = Offered::Http;
    type Output = Unused;

    fn check_limits(&self) -> Checked {
        limits::text("path", self.within.as_deref().unwrap_or_default())?;
        limits::walk(None, &self.path)
    }

    /// A server has no templates or settings files, and what they name would seem unused.
    fn needs_checkout(&self) -> bool {
        true
    }

    fn run(&self, context: &Context<'_>) -> Result<Unused> {
        let code = context.code()?;
        self.check_place(std::iter::once(&code))?;
        self.find(&code, &Outside::default())
    }

    fn across(&self, repositories: &mut Repositories<'_>, page: Page) -> Result<Combined> {
        self.ask_together(repositories, page, |asked| {
            let joined = Joined::open(asked)?;
            self.check_place(joined.members.iter().map(|member| &member.code))?;
            let mut each = Vec::new();
            for (member, outside) in joined.members.iter().zip(outside_uses(&joined)?) {
                if member.code.view.local().is_none() {
                    let hint = "without a checkout its uses of others count, but nothing in it is \
                                listed; clone it, and list it with `intel-query repos add`";
                    member.code.note_gap(GapKind::Unread, 1, hint.to_owned());
                    continue;
                }
                each.push((member.name.to_string(), self.find(&member.code, &outside)?));
            }
            Ok(Combined::each(each, page))
        })
    }
}

impl UnusedCommand {
    /// The file or folder that is asked about, from the root. It is empty for the root.
    fn place(&self, code: &Reader<'_>) -> String {
        let path = code.relative_path(self.within.as_deref().unwrap_or_default());
        match path.trim_end_matches('/') {
            "." => String::new(),
            path => path.to_owned(),
        }
    }

    /// Refuses a path that holds no code, for which an empty list would seem a clean bill.
    fn check_place<'r>(&self, readers: impl Iterator<Item = &'r Reader<'r>>) -> Result<()> {
        let Some(given) = &self.within else {
            return Ok(());
        };
        for code in readers {
            let place = self.place(code);
            let files = code.view.nearest().all_files()?;
            if place.is_empty() || files.iter().any(|file| lies_in(&file.path, &place)) {
                return Ok(());
            }
        }
        let reason = format!("no source file is at or in `{given}`");
        Err(Unavailable::usage(reason, "give a path from the root, or a glob with --path").into())
    }

    fn find(&self, code: &Reader<'_>, outside: &Outside<'_>) -> Result<Unused> {
        let globs = PathGlobs::new(&self.path)?;
        let place = self.place(code);
        let mut inventory = Inventory::read(code)?;
        roots::mark_what_can_go(&mut inventory);
        let analysis = Analysis::run(code, &inventory, outside, !self.public)?;
        analysis.report(code, |path| lies_in(path, &place) && globs.admit(path))
    }
}

/// For each of the `joined` repositories, what the others use of it.
fn outside_uses<'j>(joined: &'j Joined<'j>) -> Result<Vec<Outside<'j>>> {
    let mut all: Vec<_> = joined.members.iter().map(|_| Outside::default()).collect();
    for position in 0..joined.members.len() {
        for edge in joined.imports_of(position)? {
            if let Some((provider, path)) = joined.locate(&edge.to.path)
                && let Some((_, user)) = joined.locate(&edge.path)
            {
                let target = NodeId::new(path, edge.to.symbol.clone());
                all[provider].uses.push((target, user));
            }
        }
        for edge in joined.overrides_of(position)? {
            if let Some((_, path)) = joined.locate(&edge.from.path)
                && let Some((_, interface)) = joined.locate(&edge.to.path)
            {
                let method = NodeId::new(path, edge.from.symbol.clone());
                all[position].uses.push((method, interface));
            }
        }
        for user in joined.users_of(position)? {
            if user != position {
                all[position].stores.extend(joined.members[user].store());
            }
        }
    }
    Ok(all)
}
