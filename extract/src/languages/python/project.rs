//! `pyproject.toml`, `setup.cfg` and pytest's settings, as far as they say where packages lie.

use toml::{Table, Value};

use crate::distribution::{Distribution, Ecosystem, Required};
use crate::paths;
use crate::project::PythonProject;

/// The settings in a `pyproject.toml` that name one or more folders of top-level modules.
const ROOT_SETTINGS: [&str; 8] = [
    "tool.pytest.ini_options.pythonpath",
    "tool.pytest.pythonpath",
    "tool.setuptools.packages.find.where",
    "tool.hatch.build.sources",
    "tool.hatch.build.targets.wheel.sources",
    "tool.pdm.build.package-dir",
    "tool.maturin.python-source",
    "tool.uv.build-backend.module-root",
];

/// `None` if a `pyproject.toml` is not TOML.
pub(in crate::languages) fn read_project(
    path: &str,
    text: &str,
) -> Option<(PythonProject, Distribution)> {
    let mut layout = Layout::of_file(path);
    if paths::extension(path) == "toml" {
        layout.read_toml(&Value::Table(text.parse::<Table>().ok()?));
    } else {
        layout.read_ini(text);
    }
    Some(layout.finish())
}

/// The name that a requirement such as `My-Lib[fast]>=2` starts with, as an import would spell it.
pub(super) fn distribution_name(requirement: &str) -> String {
    let is_part = |character: &char| character.is_alphanumeric() || "-_.".contains(*character);
    let name: String = requirement.trim().chars().take_while(is_part).collect();
    name.to_lowercase().replace(['-', '.'], "_")
}

/// What a requirement such as `lib[fast] (>=2); python_version < "3.12"` asks of its package.
pub(super) fn required_by(requirement: &str) -> Option<Required> {
    let requirement = requirement.split(';').next()?;
    if let Some((_, url)) = requirement.split_once('@') {
        // The revision follows the path, and a user's name stands before the host.
        let (before, revision) = url.split('#').next()?.rsplit_once('@')?;
        let (_, after_scheme) = before.split_once("://")?;
        let is_revision = after_scheme.contains('/');
        return is_revision.then(|| Required::Revision(revision.trim().to_owned()));
    }
    let range = &requirement[requirement.find(['<', '>', '=', '!', '~'])?..];
    let range = range.trim_end().trim_end_matches(')');
    Some(Required::Versions(range.to_owned()))
}

/// Collects what one project file says.
pub(super) struct Layout<'a> {
    folder: &'a str,
    pub project: PythonProject,
    pub distribution: Distribution,
}

impl<'a> Layout<'a> {
    pub fn of_file(path: &'a str) -> Self {
        Self {
            folder: paths::folder_of(path),
            project: PythonProject::default(),
            distribution: Distribution::new(Ecosystem::Python, ""),
        }
    }

    pub fn finish(mut self) -> (PythonProject, Distribution) {
        self.distribution.name.clone_from(&self.project.name);
        (self.project, self.distribution)
    }

    /// Notes that the dotted `package` lies at `place`. If it is empty, all packages lie in there.
    pub fn add_package(&mut self, package: &str, place: &str) {
        if let Some(folder) = paths::follow(self.folder, place) {
            let package = package.replace('.', "/");
            self.project.package_folders.push((package, folder));
        }
    }

    pub fn add_dependency(&mut self, requirement: &str) {
        let name = distribution_name(requirement);
        if let Some(required) = required_by(requirement) {
            self.distribution.require(&name, required);
        }
        self.project.dependencies.insert(name);
    }

    fn read_toml(&mut self, root: &Value) {
        let name = at(root, "project.name").or(at(root, "tool.poetry.name"));
        self.project.name = distribution_name(name.and_then(Value::as_str).unwrap_or_default());
        let version = at(root, "project.version").or(at(root, "tool.poetry.version"));
        self.distribution.version = version
            .and_then(Value::as_str)
            .unwrap_or_default()
            .to_owned();
        for setting in ROOT_SETTINGS {
            for place in strings(at(root, setting)) {
                self.add_package("", place);
            }
        }
        for (package, place) in entries(at(root, "tool.setuptools.package-dir")) {
            if let Some(place) = place.as_str() {
                self.add_package(package, place);
            }
        }
        for package in items(at(root, "tool.poetry.packages")) {
            for place in strings(package.get("from")) {
                self.add_package("", place);
            }
        }
        for build in ["tool.hatch.build", "tool.hatch.build.targets.wheel"] {
            if let Some(build) = at(root, build) {
                self.read_hatch(build);
            }
        }
        self.read_dependencies(root);
    }

    fn read_hatch(&mut self, build: &Value) {
        for place in strings(build.get("packages")) {
            let place = place.trim_matches('/');
            self.add_package(paths::file_name(place), place);
        }
        for (place, package) in entries(build.get("sources")) {
            if let Some(package) = package.as_str() {
                self.add_package(package.trim_matches('/'), place);
            }
        }
    }

    fn read_dependencies(&mut self, root: &Value) {
        let groups = ["project.optional-dependencies", "dependency-groups"]
            .into_iter()
            .flat_map(|setting| entries(at(root, setting)))
            .map(|(_, group)| group);
        for list in groups.chain(at(root, "project.dependencies")) {
            for requirement in strings(Some(list)) {
                self.add_dependency(requirement);
            }
        }
        let sources = ["tool.uv.sources", "tool.poetry.dependencies"].into_iter();
        for (name, source) in sources.flat_map(|table| entries(at(root, table))) {
            if let Some(Value::String(revision)) = source.get("rev").or(source.get("tag")) {
                let required = Required::Revision(revision.clone());
                self.distribution
                    .require(&distribution_name(name), required);
            }
        }
        for (name, details) in entries(at(root, "tool.poetry.dependencies")) {
            self.add_dependency(name);
            if let Some(range) = details.get("version").unwrap_or(details).as_str() {
                let required = Required::Versions(range.to_owned());
                self.distribution
                    .require(&distribution_name(name), required);
            }
        }
    }

    fn read_ini(&mut self, text: &str) {
        let mut section = "";
        let mut key = "";
        for line in text.lines() {
            let content = line.trim();
            if content.starts_with(['#', ';']) {
                continue;
            }
            if line.starts_with([' ', '\t']) {
                // An indented line carries on the value of the last key.
                self.read_ini_value(section, key, content);
            } else if content.starts_with('[') {
                section = content.trim_matches(['[', ']']);
                key = "";
            } else if let Some((name, value)) = content.split_once(['=', ':']) {
                key = name.trim();
                self.read_ini_value(section, key, value.trim());
            }
        }
    }

    fn read_ini_value(&mut self, section: &str, key: &str, line: &str) {
        match (section, key) {
            _ if line.is_empty() => {}
            ("metadata", "name") => self.project.name = distribution_name(line),
            // Other values, such as `attr: lib.VERSION`, only say where to look.
            ("metadata", "version") if !line.contains(':') => {
                self.distribution.version = line.to_owned();
            }
            ("options", "install_requires") => self.add_dependency(line),
            ("options", "package_dir") => {
                for (package, place) in line.split(',').filter_map(|pair| pair.split_once('=')) {
                    self.add_package(package.trim(), place.trim());
                }
            }
            ("options.packages.find", "where") | ("pytest" | "tool:pytest", "pythonpath") => {
                for place in line.split_whitespace() {
                    self.add_package("", place);
                }
            }
            _ => {}
        }
    }
}

fn at<'a>(root: &'a Value, dotted_key: &str) -> Option<&'a Value> {
    dotted_key
        .split('.')
        .try_fold(root, |table, key| table.get(key))
}

fn entries(table: Option<&Value>) -> impl Iterator<Item = (&String, &Value)> {
    table.and_then(Value::as_table).into_iter().flatten()
}

fn items(array: Option<&Value>) -> impl Iterator<Item = &Value> {
    array.and_then(Value::as_array).into_iter().flatten()
}

/// The one string that `value` is, or those that it lists.
fn strings(value: Option<&Value>) -> impl Iterator<Item = &str> {
    items(value).chain(value).filter_map(Value::as_str)
}
