//! React Native's platform files, such as `m.ios.ts`, which a bundler takes in place of `m.ts`.

use graph::Name;

use crate::builder::Builder;
use crate::declaration::{Key, Slot, Statement};
use crate::link::{Item, Resolver, Value, Values, merge};
use crate::paths;

const PLATFORMS: [&str; 6] = ["ios", "android", "native", "web", "macos", "windows"];

/// The platform that the file at `path` is for, if it is for one.
fn platform_of(path: &str) -> Option<&str> {
    let platform = paths::extension(paths::without_extension(path));
    PLATFORMS.contains(&platform).then_some(platform)
}

/// What an import calls the file at `path`: it leaves out the extension, the platform and `index`.
fn place_of(path: &str) -> &str {
    let stem = paths::without_extension(path);
    if platform_of(path).is_some() || paths::extension(stem) == "d" {
        return without_index(paths::without_extension(stem));
    }
    without_index(stem)
}

fn without_index(place: &str) -> &str {
    if paths::file_name(place) == "index" {
        return paths::folder_of(place);
    }
    place
}

/// Whether one bundle can hold files for both platforms.
fn go_together(left: &str, right: &str) -> bool {
    let pair = [left, right];
    left == right || pair.contains(&"native") && !pair.contains(&"web")
}

/// Declares the file at `path` under its place, if it is for one platform.
pub(super) fn declare(out: &mut Builder, path: &str) {
    if platform_of(path).is_some() {
        let key = Key::shared(Slot::PlatformFile, place_of(path), "");
        out.state(key, Statement::Present);
    }
}

/// The platform files that an import of `place` may load in the file at `from`.
pub(super) fn files_at(resolver: &mut Resolver<'_>, from: &str, place: &str) -> Vec<Name> {
    let own_platform = platform_of(from);
    let may_load = |path: &Name| match own_platform.zip(platform_of(path)) {
        Some((own, other)) => path != from && go_together(own, other),
        None => true,
    };
    let declared = resolver.lookup(Key::shared(Slot::PlatformFile, without_index(place), ""));
    let files = declared.iter().map(|(path, _)| path.clone());
    files.filter(may_load).collect()
}

/// `module`, which `specifier` has led to, and the files that stand in for it on some platform.
pub(super) fn with_twins(
    resolver: &mut Resolver<'_>,
    from: &str,
    specifier: &str,
    module: Item,
) -> Values {
    let platform = platform_of(&module.path);
    let ending = paths::extension(specifier);
    let names_one_file = ending == paths::extension(&module.path)
        || platform.is_some() && (platform == Some(ending) || platform == platform_of(specifier));
    if names_one_file {
        return vec![module.into()];
    }
    let is_twin = platform.is_some();
    let twins = files_at(resolver, from, place_of(&module.path)).into_iter();
    let twins = twins.map(|path| Value::from(Item::file(path)).inferred_if(true));
    merge(vec![Value::from(module).inferred_if(is_twin)], twins)
}
