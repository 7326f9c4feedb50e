//! Which variables the names in one file stand for.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use graph::flow::{DEFAULT_EXPORT, EXPORTS, ValueKind, Via, last_name};
use graph::paths::{file_name, folder_of, without_extension};
use graph::{Edge, EdgeKind, Links, Name, NodeId, Result};

use super::{FileTies, Tie, Variable};
use crate::flow::file::{At, File};
use crate::flow::language::Language;
use crate::flow::model::Model;

/// A variable that a name stands for, or the field of one.
type Meaning = (Variable, Option<Name>);

/// Says what the names in one file stand for.
pub(super) struct Names<'a> {
    model: &'a Model<'a>,
    file: &'a File,
    links: &'a Links,
    /// The file's references, by the name of what they end at.
    references: HashMap<&'a str, Vec<&'a Edge>>,
    /// The references to other files whose lines don't name what they end at.
    unnamed: OnceCell<Vec<&'a Edge>>,
    /// The variables that its top level assigns.
    globals: HashSet<&'a str>,
    /// The fields that its classes declare, each as `Class.field`.
    fields: BTreeSet<&'a Name>,
    /// What each name without a dot has been found to stand for.
    known: HashMap<Name, Vec<Meaning>>,
    ties: FileTies,
}

impl<'a> Names<'a> {
    pub fn new(model: &'a Model<'a>, file: &'a File, links: &'a Links) -> Self {
        let mut references = HashMap::<_, Vec<_>>::new();
        for edge in &links.edges {
            if edge.kind == EdgeKind::References {
                let name = last_name(&edge.to.symbol);
                references.entry(name).or_default().push(edge);
            }
        }
        let mut globals = HashSet::new();
        let mut fields = BTreeSet::new();
        for value in file.flow.units.iter().flat_map(|it| &it.unit.values) {
            if let ValueKind::Global(name) = &value.kind {
                globals.insert(name.as_str());
            }
            if let ValueKind::Initial(field) = &value.kind {
                fields.insert(field);
            }
        }
        Self {
            model,
            file,
            links,
            references,
            unnamed: OnceCell::new(),
            globals,
            fields,
            known: HashMap::new(),
            ties: FileTies::default(),
        }
    }

    /// The ties of all values in the file, which has this `number`.
    pub fn tie_all(mut self, number: u32) -> Result<FileTies> {
        for (unit, placed) in (0..).zip(&self.file.flow.units) {
            let start = At {
                file: number,
                unit,
                index: 0,
            };
            for index in 0..placed.unit.values.len() as u32 {
                self.tie_value(start.with(index))?;
            }
            for index in 0..placed.unit.functions.len() as u32 {
                self.tie_receiver(start.with(index));
            }
            for index in 0..placed.unit.calls.len() as u32 {
                self.tie_new_object(start.with(index))?;
            }
        }
        Ok(self.ties)
    }

    fn own(&self, name: &Name) -> Meaning {
        let variable = Variable {
            path: self.file.path.clone(),
            name: name.clone(),
        };
        (variable, None)
    }

    fn tie_value(&mut self, value: At) -> Result<()> {
        let file = self.file;
        let kind = &file.value(value).kind;
        let meanings = match kind {
            ValueKind::Global(name) | ValueKind::Initial(name) => vec![self.own(name)],
            ValueKind::Stored(name) | ValueKind::Member(name) if name.contains('.') => {
                self.dotted_meanings(name, value)?
            }
            ValueKind::Stored(name) => self.plain_meanings(name)?,
            // In a nested function, an outer name may belong to the function around it.
            ValueKind::Outer(name) if file.owner(value).index == 0 => self.plain_meanings(name)?,
            // Code at top level reads its own assignments, so these see what functions write.
            ValueKind::Variable(name)
                if file.is_at_top_level(value) && self.globals.contains(name.as_str()) =>
            {
                self.plain_meanings(name)?
            }
            _ => return Ok(()),
        };
        let is_store = kind.is_store();
        for (variable, field) in meanings {
            let (ties, via) = if is_store {
                (&mut self.ties.stores, field.map_or(Via::Copy, Via::Store))
            } else {
                (&mut self.ties.views, field.map_or(Via::Copy, Via::Load))
            };
            ties.add(Tie {
                value,
                variable,
                via,
            });
        }
        Ok(())
    }

    /// A method's receiver has the fields that its class declares.
    fn tie_receiver(&mut self, function: At) {
        let Some(receiver) = self.file.receiver(function) else {
            return;
        };
        let symbol = self.file.symbol(function);
        let Some(class) = symbol.and_then(|symbol| symbol.rsplit('.').nth(1)) else {
            return;
        };
        let prefix = Name::from(format!("{class}."));
        for &field in self.fields.range::<&Name, _>(&prefix..) {
            let Some(name) = field.strip_prefix(prefix.as_str()) else {
                break;
            };
            let tie = Tie {
                value: receiver,
                variable: self.own(field).0,
                via: Via::Store(name.into()),
            };
            self.ties.views.add(tie);
        }
    }

    /// So has the object that a call of the class makes. A constructor gets them by its receiver.
    fn tie_new_object(&mut self, call: At) -> Result<()> {
        let symbols = &self.model.program.symbols;
        let value = call.with(self.file.call(call).value);
        for class in &self.file.callees(call).known {
            if !last_name(&class.symbol).starts_with(char::is_uppercase) {
                continue;
            }
            let outline = symbols.outline(&class.path)?;
            let members = outline.range(class.symbol.clone()..);
            let members = members.take_while(|(id, _)| id.starts_with(class.symbol.as_str()));
            for (_, field) in members.filter(|(_, member)| member.parent == class.symbol) {
                if let Some(variable) = self.model.variable_for(field)? {
                    let via = Via::Store(field.name.clone());
                    self.ties.views.add(Tie {
                        value,
                        variable,
                        via,
                    });
                }
            }
        }
        Ok(())
    }

    fn plain_meanings(&mut self, name: &Name) -> Result<Vec<Meaning>> {
        if let Some(known) = self.known.get(name) {
            return Ok(known.clone());
        }
        let imported = self.file.imported_as(name);
        let mut meanings = self.referenced(imported.map_or(name.as_str(), last_name))?;
        if let Some(full_name) = imported {
            if meanings.is_empty() {
                meanings = self.renamed(name, full_name)?;
            }
            let aliases = self.file.flow.aliases.iter();
            for (_, full_name) in aliases.filter(|(alias, _)| alias == name) {
                meanings.extend(self.exported(full_name));
            }
        } else if Language::of(&self.file.path) == Language::Java {
            let namesakes = self.fields.iter().filter(|it| last_name(it) == name);
            meanings.extend(namesakes.map(|field| self.own(field)));
        }
        let is_own = imported.is_none() && self.globals.contains(name.as_str());
        if is_own || !meanings.is_empty() {
            self.ties.defined_names.insert(name.clone());
        }
        // A function may create a variable. What comes from outside the repository is none of ours.
        if imported.is_none() || (!meanings.is_empty() && self.globals.contains(name.as_str())) {
            meanings.push(self.own(name));
        }
        meanings.sort();
        meanings.dedup();
        self.known.insert(name.clone(), meanings.clone());
        Ok(meanings)
    }

    /// The variables of this `name` that the file refers to, and that a name alone can stand for.
    fn referenced(&self, name: &str) -> Result<Vec<Meaning>> {
        let edges = self.references.get(name).into_iter().flatten();
        let targets: BTreeSet<_> = edges.map(|edge| &edge.to).collect();
        let mut meanings = Vec::new();
        for target in targets {
            let Some(variable) = self.variable_at(target)? else {
                continue;
            };
            let is_field = variable.name.contains('.');
            if !is_field || Language::of(&self.file.path) == Language::Java {
                meanings.push((variable, None));
            }
        }
        Ok(meanings)
    }

    fn variable_at(&self, id: &NodeId) -> Result<Option<Variable>> {
        match self.model.program.symbols.get(id)? {
            Some(symbol) => self.model.variable_for(&symbol),
            None => Ok(None),
        }
    }

    /// The variables that the import `name` stands for, if it got another name on its way here.
    /// They are those that a line with `name` refers to without naming them.
    fn renamed(&self, name: &str, full_name: &str) -> Result<Vec<Meaning>> {
        let mut meanings = Vec::new();
        if self.references.contains_key(last_name(full_name)) {
            return Ok(meanings);
        }
        for edge in self.unnamed.get_or_init(|| self.find_unnamed()) {
            if has_word(&self.file.line_text(edge.line), name) {
                let variable = self.variable_at(&edge.to)?;
                meanings.extend(variable.map(|variable| (variable, None)));
            }
        }
        Ok(meanings)
    }

    fn find_unnamed(&self) -> Vec<&'a Edge> {
        let mut unnamed = Vec::new();
        for (name, edges) in &self.references {
            for &edge in edges.iter().filter(|edge| edge.to.path != self.file.path) {
                if !self.is_named_in(&self.file.line_text(edge.line), name) {
                    unnamed.push(edge);
                }
            }
        }
        unnamed
    }

    /// Whether `line` has `name`, or an import of something of that name.
    fn is_named_in(&self, line: &str, name: &str) -> bool {
        let mut aliases = self.file.flow.aliases.iter();
        has_word(line, name)
            || aliases
                .any(|(alias, full_name)| last_name(full_name) == name && has_word(line, alias))
    }

    /// The exports of the JavaScript modules that `full_name` is, or is a member of.
    fn exported(&self, full_name: &str) -> Vec<Meaning> {
        let mut meanings = Vec::new();
        if Language::of(&self.file.path) != Language::JavaScript {
            return meanings;
        }
        let imports = self.links.edges.iter();
        for edge in imports.filter(|edge| edge.kind == EdgeKind::Imports) {
            let Some(member) = member_of_module(full_name, &edge.to.path) else {
                continue;
            };
            let variable = |name: &str| Variable {
                path: edge.to.path.clone(),
                name: name.into(),
            };
            meanings.push(match member {
                "" => (variable(EXPORTS), None),
                DEFAULT_EXPORT => (variable(DEFAULT_EXPORT), None),
                _ => (variable(EXPORTS), Some(member.into())),
            });
        }
        meanings
    }

    fn dotted_meanings(&mut self, name: &Name, value: At) -> Result<Vec<Meaning>> {
        let file = self.file;
        let lines = file.lines_of(file.statement_of(value));
        // The lines of a file that has changed since it was analysed can't be compared.
        let has_moved = self.model.program.has_changed(&file.path);
        let qualifier = name.rsplit('.').nth(1).unwrap_or_default();
        let class = file.imported_as(qualifier).map_or(qualifier, last_name);
        let mut meanings = Vec::new();
        for edge in self.references.get(last_name(name)).into_iter().flatten() {
            if !has_moved && !lines.contains(&edge.line) {
                continue;
            }
            let Some(variable) = self.variable_at(&edge.to)? else {
                continue;
            };
            // Through an object, and not its class, a field is that object's own.
            let owner = variable.name.split_once('.');
            if owner.is_none_or(|(owner, _)| owner == class) {
                meanings.push((variable, None));
            }
        }
        if self.fields.contains(name) {
            meanings.push(self.own(name));
        }
        if !meanings.is_empty() {
            self.ties.defined_names.insert(name.clone());
        }
        meanings.sort();
        meanings.dedup();
        Ok(meanings)
    }
}

fn has_word(line: &str, word: &str) -> bool {
    let mut words = line.split(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    words.any(|other| other == word)
}

/// What `full_name` names in the module at `path`, if it starts with that. Empty for the whole.
fn member_of_module<'n>(full_name: &'n str, path: &str) -> Option<&'n str> {
    let stem = without_extension(file_name(path));
    let mut rest = full_name.strip_prefix(stem);
    if stem == "index" {
        rest = rest.or(full_name.strip_prefix(file_name(folder_of(path))));
    }
    let rest = rest?;
    if !rest.is_empty() && !rest.starts_with('.') {
        return None;
    }
    let member = last_name(rest);
    let is_extension = Language::of(&format!("{stem}.{member}")) == Language::JavaScript;
    Some(if is_extension { "" } else { member })
}
