//! git's settings for one work tree, with their includes.

use std::path::{Path, PathBuf};

use gix_config::file::{Metadata, includes, init};
use gix_config::path::interpolate;
use gix_config::{File, Source};

use super::{WorkTree, environment, read_linked, refs};

/// The system's settings, then the user's, the repository's and the work tree's. The last wins.
pub(super) fn of(tree: &WorkTree) -> File {
    let mut config = File::new(Metadata::api());
    for source in [Source::System, Source::Git, Source::User] {
        if let Some(location) = source.storage_location(&mut environment) {
            append(&mut config, &location, source);
        }
    }
    append(&mut config, &tree.common_dir.join("config"), Source::Local);
    if let Ok(Some(true)) = config.boolean("extensions.worktreeConfig") {
        let location = tree.git_dir.join("config.worktree");
        append(&mut config, &location, Source::Worktree);
    }
    follow_includes(&mut config, tree);
    config
}

fn append(config: &mut File, location: &Path, source: Source) {
    let Some(bytes) = read_linked(location) else {
        return;
    };
    let origin = Metadata::from(source).at(location);
    let parsed = File::from_bytes_no_includes(&bytes, origin, init::Options::default());
    if parsed.and_then(|file| config.append(file)).is_err() {
        tracing::debug!("{} is not valid, and is passed over", location.display());
    }
}

/// All files are joined first, because a condition in one can ask about the remotes of another.
fn follow_includes(config: &mut File, tree: &WorkTree) {
    let home = environment("HOME").map(PathBuf::from);
    let branch = refs::current_branch(&tree.git_dir);
    let places = interpolate::Context {
        home_dir: home.as_deref(),
        ..interpolate::Context::default()
    };
    let conditions = includes::conditional::Context {
        git_dir: Some(&tree.git_dir),
        branch_name: branch.as_ref().map(AsRef::as_ref),
    };
    let options = init::Options {
        includes: includes::Options::follow(places, conditions),
        ..init::Options::default()
    };
    if let Err(error) = config.resolve_includes(options) {
        tracing::debug!("an include in git's settings is passed over: {error}");
    }
}
