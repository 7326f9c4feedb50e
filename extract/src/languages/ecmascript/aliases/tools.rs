//! What each tool makes of the settings in its config.

use super::settings::{Entry, Setting};
use super::strings::ROOT;
use crate::paths;
use crate::project::{AliasTarget, Aliases, PathMap};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tool {
    /// Vite, Rollup and what is built on them.
    Vite,
    Vitest,
    /// webpack, and what is built on it or takes its settings.
    Webpack,
    VueCli,
    Jest,
    /// Babel with its `module-resolver` plugin.
    Babel,
    SvelteKit,
    Nuxt,
}

impl Tool {
    /// The tool whose config is at `path`, going by a name such as `vite.config.ts`.
    pub fn of_file(path: &str) -> Option<Self> {
        let name = paths::file_name(path);
        let words: Vec<_> = paths::without_extension(name).split(['.', '-']).collect();
        if name.starts_with(".babelrc") {
            return Some(Self::Babel);
        }
        let is_config = words.iter().any(|word| matches!(*word, "config" | "conf"));
        Some(match *words.first()? {
            // These are often called `webpack.prod.js` or the like.
            "webpack" | "rspack" if is_config || words.len() > 1 => Self::Webpack,
            _ if !is_config => return None,
            "vite" | "rollup" | "rolldown" | "astro" | "electron" => Self::Vite,
            "vitest" => Self::Vitest,
            "next" | "craco" | "rsbuild" => Self::Webpack,
            "vue" => Self::VueCli,
            "jest" => Self::Jest,
            "babel" => Self::Babel,
            "svelte" => Self::SvelteKit,
            "nuxt" => Self::Nuxt,
            _ => return None,
        })
    }
}

pub(super) struct Config {
    tool: Tool,
    /// The folder where its relative paths start.
    folder: String,
    settings: Vec<Setting>,
}

impl Config {
    pub fn new(tool: Tool, folder: &str, settings: Vec<Setting>) -> Self {
        let mut config = Self {
            tool,
            folder: folder.to_owned(),
            settings,
        };
        let moved = match tool {
            Tool::Jest => config.places_under("rootDir").next(),
            _ => None,
        };
        if let Some(folder) = moved {
            config.folder = folder;
        }
        config
    }

    pub fn aliases(&self) -> Vec<Aliases> {
        let is_for_tests = matches!(self.tool, Tool::Jest | Tool::Vitest);
        let mut lists = Vec::new();
        for setting in &self.settings {
            let holds_aliases = match self.tool {
                Tool::Jest => setting.key == "moduleNameMapper",
                _ => matches!(setting.key, "alias" | "entries"),
            };
            if holds_aliases {
                lists.push(Aliases {
                    patterns: self.patterns(&setting.entries),
                    roots: Vec::new(),
                    is_for_tests: is_for_tests || setting.is_under_test,
                });
            }
        }
        let built_in = Aliases {
            patterns: self.patterns(&self.defaults(&lists)),
            roots: self.roots(),
            is_for_tests,
        };
        // Even an empty list tells that a bundler builds this folder.
        let is_bundler = !is_for_tests && self.tool != Tool::Babel;
        if is_bundler || !built_in.roots.is_empty() {
            lists.push(built_in);
        }
        lists
    }

    /// The aliases that a framework has by itself, unless one of `lists` gives them another meaning.
    fn defaults(&self, lists: &[Aliases]) -> Vec<Entry> {
        let setting_or = |key, usual: &[&str]| match self.places_under(key).next() {
            Some(place) => vec![[ROOT, &place].concat()],
            None => usual.iter().map(|place| (*place).to_owned()).collect(),
        };
        let at = |place: &str| vec![place.to_owned()];
        let mut defaults = match self.tool {
            Tool::SvelteKit => vec![Entry::new("$lib", setting_or("lib", &["./src/lib"]))],
            Tool::VueCli => vec![Entry::new("@", at("./src"))],
            Tool::Nuxt => {
                // Nuxt 4 keeps the sources in `app`, and earlier versions beside the config.
                let sources = setting_or("srcDir", &["./app", "."]);
                vec![
                    Entry::new("~", sources.clone()),
                    Entry::new("@", sources),
                    Entry::new("~~", at(".")),
                    Entry::new("@@", at(".")),
                    Entry::new("#shared", at("./shared")),
                    Entry::new("#server", at("./server")),
                ]
            }
            _ => Vec::new(),
        };
        defaults.retain(|default| {
            let mut patterns = lists.iter().flat_map(|list| &list.patterns);
            !patterns.any(|(pattern, _)| *pattern == default.name)
        });
        defaults
    }

    fn roots(&self) -> Vec<String> {
        let keys: &[&str] = match self.tool {
            Tool::Webpack | Tool::VueCli => &["modules"],
            Tool::Jest => &["modulePaths", "moduleDirectories"],
            Tool::Babel => &["root"],
            _ => &[],
        };
        let roots = keys.iter().flat_map(|key| self.places_under(key));
        roots
            .filter(|root| paths::file_name(root) != "node_modules")
            .collect()
    }

    /// The paths that the settings called `key` list.
    fn places_under(&self, key: &str) -> impl Iterator<Item = String> {
        let settings = self
            .settings
            .iter()
            .filter(move |setting| setting.key == key);
        settings
            .flat_map(|setting| &setting.entries)
            .filter(|entry| entry.name.is_empty())
            .flat_map(|entry| &entry.values)
            .filter_map(|value| self.place(value))
    }

    fn place(&self, written: &str) -> Option<String> {
        if let Some(absolute) = written.strip_prefix(ROOT) {
            return paths::follow("", absolute.trim_start_matches('/'));
        }
        // To Vite, `/src` is in the project's folder.
        let relative = written
            .trim_start_matches("<rootDir>")
            .trim_start_matches('/');
        paths::follow(&self.folder, relative)
    }

    fn patterns(&self, entries: &[Entry]) -> PathMap<Vec<AliasTarget>> {
        let mut patterns = PathMap::new();
        for entry in entries.iter().filter(|entry| !entry.name.is_empty()) {
            let mut add = |pattern: &str, target_of: &dyn Fn(&str) -> String| {
                let targets = entry
                    .values
                    .iter()
                    .filter_map(|value| self.target(&target_of(value)));
                patterns.push((pattern.to_owned(), targets.collect()));
            };
            let name = &*entry.name;
            let is_regex = entry.is_regex
                || self.tool == Tool::Jest
                || (self.tool == Tool::Babel && name.starts_with('^'));
            if is_regex {
                let Some(pattern) = wildcard_pattern(name) else {
                    continue;
                };
                let with_group = |value: &str| value.replace("$1", "*").replace("\\1", "*");
                if pattern.contains('*') || name.ends_with('$') || self.tool == Tool::Jest {
                    add(&pattern, &with_group);
                } else {
                    // Only the part that fits is replaced.
                    add(&format!("{pattern}*"), &|value| format!("{value}*"));
                }
            } else if name.contains('*') {
                add(name, &str::to_owned);
            } else if let Some(whole) = name.strip_suffix('$').filter(|whole| !whole.is_empty()) {
                add(whole, &str::to_owned);
            } else {
                let name = name.trim_end_matches('/');
                add(name, &str::to_owned);
                add(&format!("{name}/*"), &|value| {
                    format!("{}/*", value.trim_end_matches('/'))
                });
            }
        }
        patterns
    }

    fn target(&self, written: &str) -> Option<AliasTarget> {
        let is_path = written.starts_with(['.', '/', '<', '\0']) || self.tool == Tool::SvelteKit;
        if is_path {
            return self.place(written).map(AliasTarget::Path);
        }
        Some(AliasTarget::Package(written.to_owned()))
    }
}

/// A regular expression such as `^@/(.*)$` as a pattern with `*`, if it is as simple as that.
fn wildcard_pattern(regex: &str) -> Option<String> {
    let body = regex.strip_prefix('^').unwrap_or(regex);
    let mut rest = body.strip_suffix('$').unwrap_or(body);
    let mut pattern = String::new();
    loop {
        let mut groups = ["(.*)", "(.+)", "(.*?)", "(.+?)"].into_iter();
        if let Some(after) = groups.find_map(|group| rest.strip_prefix(group)) {
            pattern.push('*');
            rest = after;
            continue;
        }
        let mut characters = rest.chars();
        match characters.next() {
            None => break,
            Some('\\') => pattern.push(characters.next().filter(char::is_ascii_punctuation)?),
            Some(special) if "()[]{}|?*+^$".contains(special) => return None,
            Some(plain) => pattern.push(plain),
        }
        rest = characters.as_str();
    }
    (pattern.matches('*').count() <= 1).then_some(pattern)
}
