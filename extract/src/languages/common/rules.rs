//! Linking for languages whose names live in packages or namespaces, which many files add to.

use graph::Name;

use crate::caps::Cap;
use crate::declaration::{Key, Slot, Statement};
use crate::facts::Space;
use crate::link::{
    Item, NO_FILE, OverloadRules, Prelude, RequiredMembers, Resolver, Rules, Value, Values,
};
use crate::paths;

/// With a number after it, this member gives the field at that position.
pub(in crate::languages) const FIELD_AT: &str = "<field>";

type PromotedOverrides = fn(&mut Resolver<'_>, &Item) -> Vec<(Item, Item)>;
type Implemented = fn(&mut Resolver<'_>, &Item, &str) -> Vec<Item>;
type AmendMembers = fn(&mut Resolver<'_>, &Value, &str, Space, Values) -> Values;
type Member = fn(&mut Resolver<'_>, &Value, &str) -> Option<Values>;

/// The path of the namespace `name`, whose parts have dots between them.
pub(in crate::languages) fn namespace_path(family: &str, name: &str) -> String {
    format!("{NO_FILE}{family}:{name}")
}

pub(in crate::languages) struct NamespaceRules {
    pub prelude: &'static Prelude,
    /// Whether functions of one name are told apart by their arguments. Functions and variables
    /// may then share a name too.
    pub has_overloads: bool,
    pub has_detached_members: bool,
    /// Whether a function's bare name is a value, which no variable beside it can share.
    pub has_function_values: bool,
    /// Whether some files or definitions are only for other platforms.
    pub has_other_builds: bool,
    /// Whether a type's methods must be written in its own folder.
    pub keeps_methods_in_folder: bool,
    /// See [`Rules::implemented`].
    pub implemented: Option<Implemented>,
    pub promoted_overrides: PromotedOverrides,
    pub required_members: RequiredMembers,
    /// The module that a specifier names in a file.
    pub import: fn(&mut Resolver<'_>, &str, &str) -> Option<Item>,
    /// Finds the members that no declaration gives.
    pub special_member: Member,
    /// Corrects what a namespace or a value has under a name, given what the declarations say.
    pub amend_members: AmendMembers,
    /// See [`Rules::marks_all_other_builds`].
    pub marks_all_other_builds: bool,
    /// See [`Rules::is_unlikely`].
    pub is_unlikely: fn(&mut Resolver<'_>, &Item) -> bool,
    /// See [`Rules::nearness`].
    pub nearness: fn(&mut Resolver<'_>, &Name) -> usize,
    pub overload_rules: Option<&'static (dyn OverloadRules + Sync)>,
}

impl NamespaceRules {
    pub const fn new(prelude: &'static Prelude) -> Self {
        Self {
            prelude,
            has_overloads: false,
            has_detached_members: false,
            has_function_values: false,
            has_other_builds: false,
            keeps_methods_in_folder: false,
            implemented: None,
            promoted_overrides: |_, _| Vec::new(),
            required_members: &[],
            import: included_file,
            special_member: |_, _, _| None,
            amend_members: |_, _, _, _, found| found,
            marks_all_other_builds: false,
            is_unlikely: |_, _| false,
            nearness: |resolver, path| paths::closeness(resolver.path, path),
            overload_rules: None,
        }
    }
}

/// The file at `specifier` from the folder of `from`, else the nearest whose path ends so.
fn included_file(resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
    let beside = paths::follow(paths::folder_of(from), specifier);
    if let Some(file) = beside.and_then(|path| resolver.file(&path)) {
        return Some(file);
    }
    let namesakes = resolver.lookup(Key::shared(Slot::FileName, paths::file_name(specifier), ""));
    let ends_with_specifier = |path: &&str| {
        path.strip_suffix(specifier)
            .is_some_and(|before| before.is_empty() || before.ends_with('/'))
    };
    let candidates = || {
        namesakes
            .iter()
            .map(|(path, _)| &**path)
            .filter(ends_with_specifier)
    };
    if let Some(path) = crate::languages::nearest(from, candidates()) {
        return Some(Item::file(path));
    }
    // Of several that are equally near, the one at the root or in its `include` folder is meant.
    candidates()
        .find(|path| *path == specifier || path.strip_prefix("include/") == Some(specifier))
        .map(Item::file)
}

/// The field of `value` that a literal or a pattern means at `position`.
pub(in crate::languages) fn field_at(
    resolver: &mut Resolver<'_>,
    value: &Value,
    position: &str,
) -> Option<Values> {
    let position: usize = position.parse().ok()?;
    let declared = resolver.lookup(Key::new(&value.item.path, &value.item.id, Slot::Fields, ""));
    let (_, declaration) = declared.first()?;
    let Statement::Names(names) = &declaration.0 else {
        return None;
    };
    resolver.own_members(value, Slot::Member, names.get(position)?, Space::Value)
}

impl Rules for NamespaceRules {
    fn prelude(&self) -> &'static Prelude {
        self.prelude
    }

    fn call_space(&self) -> Space {
        if self.has_overloads {
            Space::Method
        } else {
            Space::Value
        }
    }

    fn has_detached_members(&self) -> bool {
        self.has_detached_members
    }

    fn holder_key(&self, path: &str, type_name: &str) -> Name {
        if self.keeps_methods_in_folder {
            return paths::child(paths::folder_of(path), type_name).into();
        }
        type_name.into()
    }

    fn implemented(
        &self,
        resolver: &mut Resolver<'_>,
        class: &Item,
        name: &str,
    ) -> Option<Vec<Item>> {
        Some((self.implemented?)(resolver, class, name))
    }

    fn imports_names(&self) -> bool {
        true
    }

    fn is_dormant(&self, resolver: &mut Resolver<'_>, item: &Item) -> bool {
        let mut is_marked = |id: &str| {
            let key = Key::new(&item.path, id, Slot::Dormant, "");
            !resolver.lookup(key).is_empty()
        };
        self.has_other_builds && (is_marked("") || is_marked(&item.id))
    }

    fn promoted_overrides(&self, resolver: &mut Resolver<'_>, class: &Item) -> Vec<(Item, Item)> {
        (self.promoted_overrides)(resolver, class)
    }

    fn marks_all_other_builds(&self) -> bool {
        self.marks_all_other_builds
    }

    fn is_unlikely(&self, resolver: &mut Resolver<'_>, item: &Item) -> bool {
        (self.is_unlikely)(resolver, item)
    }

    fn nearness(&self, resolver: &mut Resolver<'_>, path: &Name) -> usize {
        (self.nearness)(resolver, path)
    }

    fn overload_rules(&self) -> Option<&dyn OverloadRules> {
        self.overload_rules.map(|rules| rules as &dyn OverloadRules)
    }

    fn amend_members(
        &self,
        resolver: &mut Resolver<'_>,
        holder: &Value,
        name: &str,
        space: Space,
        found: Values,
    ) -> Values {
        (self.amend_members)(resolver, holder, name, space, found)
    }

    fn required_members(&self) -> RequiredMembers {
        self.required_members
    }

    fn import(&self, resolver: &mut Resolver<'_>, from: &str, specifier: &str) -> Option<Item> {
        (self.import)(resolver, from, specifier)
    }

    fn module_member(
        &self,
        resolver: &mut Resolver<'_>,
        module: &Item,
        name: &str,
        space: Space,
    ) -> Values {
        match resolver.declared(module, Slot::Member, name, space) {
            Some(found)
                if !self.has_overloads
                    && found.first().is_some_and(Value::is_function)
                    && resolver.exceeds(Cap::Namesakes, found.len()) =>
            {
                Vec::new()
            }
            Some(found) => found,
            None if module.is_namespace() && space != Space::Method && self.has_overloads => {
                let separator = if module.path.ends_with(':') { "" } else { "." };
                let inner = format!("{}{separator}{name}", module.path);
                match resolver.file(&inner) {
                    Some(_) => vec![Item::folder(inner).into()],
                    None => Vec::new(),
                }
            }
            None if module.is_namespace() => Vec::new(),
            None => resolver.through_globs(module, name, space),
        }
    }

    fn member(
        &self,
        resolver: &mut Resolver<'_>,
        value: &Value,
        name: &str,
        space: Space,
    ) -> Values {
        if let Some(position) = name.strip_prefix(FIELD_AT) {
            return field_at(resolver, value, position).unwrap_or_default();
        }
        if let Some(special) = (self.special_member)(resolver, value, name) {
            return special;
        }
        if space == Space::Method && self.has_overloads {
            resolver.inherited_overloads(value, name)
        } else {
            resolver.inherited(value, Slot::Member, name, space)
        }
    }
}
