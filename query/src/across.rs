//! One request to several repositories. Each heals on its own, and their lists follow each other.

use std::collections::BTreeMap;

use heal::{Demand, Freshness, Workspace};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use settings::Backend;
use staleness::Class;

use crate::service::answer_in;
use crate::{Answer, Command, Data, Example, Page, Request, Service, Unavailable, search};

/// The data of each repository, by name.
#[derive(Clone, Debug)]
pub struct Across(pub Vec<(String, Data)>);

impl Serialize for Across {
    /// Lists are joined, with `repo` on each entry, and counts are added up. Data that is no list
    /// becomes one entry for each repository, unless there is only one.
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut each = Vec::new();
        for (repo, data) in &self.0 {
            if let Value::Object(fields) =
                serde_json::to_value(data).map_err(serde::ser::Error::custom)?
            {
                each.push((repo, fields));
            }
        }
        let is_list = |fields: &Map<String, Value>| fields.contains_key("results");
        if each.iter().all(|(_, fields)| is_list(fields)) {
            return joined(each).serialize(serializer);
        }
        // A plain list here says only that the name matched nothing in that repository.
        each.retain(|(_, fields)| !is_list(fields));
        let mut entries = Vec::from_iter(
            each.into_iter()
                .map(|(repo, fields)| named(repo, fields.into())),
        );
        match entries.pop_if(|_| self.0.len() == 1) {
            Some(only) => only.serialize(serializer),
            None => json!({"total": entries.len(), "results": entries, "truncated": false})
                .serialize(serializer),
        }
    }
}

fn named(repo: &str, mut entry: Value) -> Value {
    if let Some(fields) = entry.as_object_mut() {
        fields.insert("repo".to_owned(), repo.into());
    }
    entry
}

fn joined(each: Vec<(&String, Map<String, Value>)>) -> Map<String, Value> {
    let has_a_match = each
        .iter()
        .any(|(_, fields)| !fields.contains_key("suggestions"));
    let mut all = Map::new();
    for (repo, fields) in each {
        for (key, value) in fields
            .into_iter()
            .filter(|(key, _)| !has_a_match || key != "suggestions")
        {
            match (all.entry(key).or_insert(Value::Null), value) {
                (sum, Value::Array(entries)) => {
                    let mut list = sum.as_array_mut().map(std::mem::take).unwrap_or_default();
                    list.extend(entries.into_iter().map(|entry| named(repo, entry)));
                    *sum = list.into();
                }
                (Value::Bool(any), Value::Bool(flag)) => *any |= flag,
                (sum, Value::Number(count)) => {
                    *sum = (sum.as_u64().unwrap_or(0) + count.as_u64().unwrap_or(0)).into()
                }
                (first @ Value::Null, value) => *first = value,
                _ => {}
            }
        }
    }
    all
}

/// What is left of `page` after a list with this `data`.
fn rest_of(page: Page, data: &Data) -> Page {
    let data = json!(data);
    let (Some(shown), Some(total)) = (data["results"].as_array(), data["total"].as_u64()) else {
        return page;
    };
    Page {
        limit: Some(page.limit().saturating_sub(shown.len())),
        offset: page
            .offset
            .saturating_sub(usize::try_from(total).unwrap_or(usize::MAX)),
    }
}

impl Service {
    pub(crate) fn answer_across(&self, request: &Request) -> Result<Answer, Unavailable> {
        let mut warnings = Vec::new();
        let names = self.names_meant(&request.repos, &mut warnings)?;
        let started = std::time::Instant::now();
        let command = &self.with_example(&request.command, &names, &mut warnings)?;
        let is_one_ranking = matches!(command, Command::Search(_) | Command::Similar { .. });
        let ranked = request.page.ranked();
        let mut page = match command {
            _ if is_one_ranking => Page {
                limit: Some(ranked.offset.saturating_add(ranked.limit())),
                offset: 0,
            },
            Command::Stale(_) => ranked,
            _ => request.page,
        };
        let (mut each, mut repos, mut first_failure) = (Vec::new(), BTreeMap::new(), None);
        for (position, name) in names.iter().enumerate() {
            // All repositories are healed for a Cypher query, which then runs once.
            let command = match command {
                Command::Cypher { .. } if position + 1 < names.len() => &Command::Cypher {
                    query: "RETURN 1".to_owned(),
                    parameters: Vec::new(),
                },
                command => command,
            };
            let workspace = self.workspace_named(name);
            match workspace.and_then(|workspace| answer_in(&workspace, command, page, started)) {
                Ok(answer) => {
                    if !is_one_ranking {
                        page = rest_of(page, &answer.data);
                    }
                    warnings.extend(
                        answer
                            .warnings
                            .into_iter()
                            .map(|warning| format!("{name}: {warning}")),
                    );
                    repos.insert(name.clone(), answer.freshness);
                    each.push((name.clone(), answer.data));
                }
                Err(why) if why.is_usage_error || matches!(command, Command::Cypher { .. }) => {
                    return Err(why);
                }
                Err(why) => {
                    warnings.push(format!("{name} is left out: {}; {}", why.reason, why.hint));
                    let missing = Freshness {
                        error: Some(why.reason.clone()),
                        ..Freshness::MISSING
                    };
                    repos.insert(name.clone(), BTreeMap::from([(Class::Code, missing)]));
                    first_failure.get_or_insert(why);
                }
            }
        }
        if let Some(why) = first_failure.filter(|_| each.is_empty()) {
            return Err(why);
        }
        let mut worst = BTreeMap::<Class, Freshness>::new();
        for (class, freshness) in repos.values().flatten() {
            if worst
                .get(class)
                .is_none_or(|other| freshness.is_worse_than(other))
            {
                worst.insert(*class, freshness.clone());
            }
        }
        let data = match each.pop_if(|(_, data)| matches!(data, Data::Table(_))) {
            Some((_, table)) => table,
            None if is_one_ranking => {
                let rankings = each.into_iter().filter_map(|(name, data)| match data {
                    Data::Search(found) => Some((name, found)),
                    _ => None,
                });
                search::merged(rankings.collect(), ranked)
                    .map_or(Data::Across(Across(Vec::new())), Data::Search)
            }
            None => Data::Across(Across(each)),
        };
        Ok(Answer {
            repos,
            ..Answer::new(data, worst, warnings)
        })
    }

    /// `command`, with the symbol of a `similar` settled: here, or else in the first of `names` to have it.
    fn with_example(
        &self,
        command: &Command,
        names: &[String],
        warnings: &mut Vec<String>,
    ) -> Result<Command, Unavailable> {
        let mut command = command.clone();
        if let Command::Similar {
            symbol, example, ..
        } = &mut command
        {
            let named = names
                .iter()
                .filter_map(|name| self.workspace_named(name).ok());
            for workspace in [self.workspace.clone()].into_iter().chain(named) {
                if example.is_none() && workspace.settings().has_checkout {
                    let code = workspace.healer(Demand::Query).code();
                    *example = Example::find(&workspace, &code, symbol, warnings)?.map(Box::new);
                }
            }
        }
        Ok(command)
    }

    /// `given`, with `all` spelled out and each name once.
    fn names_meant(
        &self,
        given: &[String],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<String>, Unavailable> {
        let settings = self.workspace.settings();
        let mut names = Vec::new();
        for name in given
            .iter()
            .map(|name| name.trim())
            .filter(|name| !name.is_empty())
        {
            if name != "all" {
                names.push(name.to_owned());
                continue;
            }
            let is_listed = settings.repos.values().any(|root| *root == settings.root);
            names.extend((settings.has_checkout && !is_listed).then(|| settings.name.clone()));
            names.extend(settings.repos.keys().cloned());
            // A listed checkout can go by another name on the server.
            let known: Vec<_> = names
                .iter()
                .filter_map(|name| self.workspace_named(name).ok())
                .map(|w| w.settings().name.clone())
                .collect();
            names.extend(
                self.names_on_server(warnings)
                    .into_iter()
                    .filter(|name| !known.contains(name)),
            );
        }
        let mut seen = std::collections::BTreeSet::new();
        names.retain(|name| seen.insert(name.clone()));
        if names.is_empty() {
            return Err(Unavailable::new(
                "there is no repository to ask",
                "add one with `intel-query repos add NAME PATH`",
            ));
        }
        if settings.backend == Backend::Sqlite {
            let is_unknown =
                |name: &&String| !settings.repos.contains_key(*name) && **name != settings.name;
            if let Some(unknown) = names.iter().find(is_unknown) {
                return Err(Unavailable::new(
                    format!("no repository is named `{unknown}`"),
                    "see `intel-query repos list`, or add it with `repos add`",
                ));
            }
        }
        Ok(names)
    }

    /// The repositories that the server has, if there is one.
    pub(crate) fn names_on_server(&self, warnings: &mut Vec<String>) -> Vec<String> {
        if self.workspace.settings().backend != Backend::Neo4j {
            return Vec::new();
        }
        let healer = self.workspace.healer(Demand::Query);
        let names = healer.server().and_then(|server| {
            server
                .repo_names()
                .map_err(|error| healer.give_up_server(&error.to_string()))
        });
        names.unwrap_or_else(|trouble| {
            warnings.push(format!(
                "repositories with no checkout here are left out: {}",
                trouble.reason
            ));
            Vec::new()
        })
    }

    /// The current repository, a listed one, or else one that is only on the server.
    fn workspace_named(&self, name: &str) -> Result<Workspace, Unavailable> {
        let own = self.workspace.settings();
        let root = match own.repos.get(name) {
            Some(root) if *root != own.root || !own.has_checkout => root,
            None if name != own.name || !own.has_checkout => {
                let mut settings = own.clone();
                (settings.name, settings.has_checkout) = (name.to_owned(), false);
                settings.state_dir = Some(self.workspace.state_folder().to_owned());
                settings.file_warnings.clear();
                return Ok(self.workspace.for_other(settings));
            }
            _ => return Ok(self.workspace.clone()),
        };
        let (mut flags, mut environment) = self.sources.as_deref().cloned().unwrap_or_default();
        flags.root = Some(root.clone());
        environment.variables.remove("INTEL_QUERY_NAME");
        let mut settings = settings::Settings::load(&flags, &environment)?;
        // One folder for all would make them overwrite each other.
        settings.state_dir = settings
            .state_dir
            .map(|shared| shared.join("repos").join(name));
        Ok(self.workspace.for_other(settings))
    }
}
