//! What a diff does to the uses in other repositories.

use extract::{Declarations, Linker, Site};
use graph::NodeId;
use graph::repository_paths::{node_shown_in, split};

use crate::failure::Result;
use crate::joined::{Joined, Member, facts_of};

/// One repository among several, as the provider of the others.
#[derive(Clone, Copy)]
pub(crate) struct Provider<'j> {
    pub joined: &'j Joined<'j>,
    pub position: usize,
}

impl Provider<'_> {
    /// Hands `compare` each site in another repository that looked up one of `keys`: as it is with
    /// the declarations of `base` for this one, and as it is now. Only other repositories' nodes have
    /// qualified paths in them.
    pub(super) fn compare_users(
        self,
        keys: &[u64],
        base: &dyn Declarations,
        mut compare: impl FnMut(&Site, Site),
    ) -> Result<()> {
        if keys.is_empty() {
            return Ok(());
        }
        let joined = self.joined;
        for position in joined.users_of(self.position)? {
            let user = &joined.members[position];
            let Some(store) = user.store() else {
                continue;
            };
            let before = joined.among(position)?.with(self.position, base);
            let after = joined.among(position)?;
            let mut old_linker = Linker::new(&before);
            let mut new_linker = Linker::new(&after);
            for path in joined.files_looking_up(position, keys)? {
                crate::stopping::check()?;
                let facts = facts_of(store, path)?;
                let old_sites = old_linker.sites(path, &facts);
                for (old, new) in old_sites.into_iter().zip(new_linker.sites(path, &facts)) {
                    compare(&self.renamed(user, old), self.renamed(user, new));
                }
            }
            drop((old_linker, new_linker));
            before.finish()?;
            after.finish()?;
        }
        Ok(())
    }

    /// A `site` of `user`, as this repository names its nodes.
    fn renamed(self, user: &Member<'_>, mut site: Site) -> Site {
        let own_name = self.joined.members[self.position].name;
        let rename = |node: &NodeId| match split(&node.path) {
            Some((repository, _)) if repository == own_name => node_shown_in(own_name, node),
            _ => user.node(node),
        };
        site.from = user.node(&site.from);
        site.targets = site.targets.iter().map(rename).collect();
        site
    }
}
