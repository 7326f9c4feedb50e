//! Reads a crate's module tree: what each module defines, imports and refers to.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Ident, Item, ItemMod, Meta, Token, UseTree};

use crate::source::{self, Result};

/// The names from the crate's root down to a module. The root's own path is empty.
pub(crate) type ModulePath = Vec<String>;

pub(crate) type ModuleTree = BTreeMap<ModulePath, Module>;

/// One module, without its children and without what is compiled only for tests.
#[derive(Default)]
pub(crate) struct Module {
    pub file: PathBuf,
    /// The names of the items that it defines.
    pub items: BTreeSet<String>,
    /// The path that each imported name stands for.
    pub imports: BTreeMap<String, Vec<String>>,
    /// The paths that it imports with `::*`.
    pub globs: Vec<Vec<String>>,
    /// Every path that it writes, in `use` declarations and elsewhere.
    pub references: Vec<Reference>,
}

pub(crate) struct Reference {
    pub segments: Vec<String>,
    pub line: usize,
    /// Only a path in a `use` can end at a module. Elsewhere the last name is that of an item.
    pub is_import: bool,
}

/// Reads the crate whose root file is `crate_root`.
pub(crate) fn read_crate(root: &Path, crate_root: &Path) -> Result<ModuleTree> {
    let mut reader = CrateReader {
        root,
        source_folder: crate_root.with_file_name(""),
        tree: ModuleTree::new(),
    };
    let syntax = source::parse(root, crate_root)?;
    reader.read_module(ModulePath::new(), crate_root, &syntax.items)?;
    Ok(reader.tree)
}

struct CrateReader<'a> {
    root: &'a Path,
    source_folder: PathBuf,
    tree: ModuleTree,
}

impl CrateReader<'_> {
    fn read_module(&mut self, path: ModulePath, file: &Path, items: &[Item]) -> Result<()> {
        let mut module = Module {
            file: file.to_owned(),
            ..Module::default()
        };
        for item in items {
            if is_test_only(attributes(item)) {
                continue;
            }
            if let Item::Mod(child) = item {
                self.read_child(&path, file, child)?;
            } else {
                module.items.extend(defined_name(item));
                module.visit_item(item);
            }
        }
        self.tree.insert(path, module);
        Ok(())
    }

    fn read_child(&mut self, parent: &[String], parent_file: &Path, child: &ItemMod) -> Result<()> {
        let mut path = parent.to_vec();
        path.push(child.ident.to_string());
        if let Some((_, items)) = &child.content {
            return self.read_module(path, parent_file, items);
        }

        let mut folder = self.source_folder.clone();
        folder.extend(path.iter().map(|name| name.trim_start_matches("r#")));
        let mut file = folder.with_extension("rs");
        if !self.root.join(&file).is_file() {
            file = folder.join("mod.rs");
        }
        let syntax = source::parse(self.root, &file)?;
        if is_test_only(&syntax.attrs) {
            return Ok(());
        }
        self.read_module(path, &file, &syntax.items)
    }
}

impl Module {
    fn add_use_tree(&mut self, prefix: &[String], tree: &UseTree) {
        match tree {
            UseTree::Path(step) => {
                let mut prefix = prefix.to_vec();
                prefix.push(step.ident.to_string());
                self.add_use_tree(&prefix, &step.tree);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use_tree(prefix, tree);
                }
            }
            UseTree::Name(leaf) => self.add_import(prefix, &leaf.ident, None),
            UseTree::Rename(leaf) => self.add_import(prefix, &leaf.ident, Some(&leaf.rename)),
            UseTree::Glob(glob) => {
                self.globs.push(prefix.to_vec());
                self.references.push(Reference {
                    segments: prefix.to_vec(),
                    line: glob.star_token.span.start().line,
                    is_import: true,
                });
            }
        }
    }

    fn add_import(&mut self, prefix: &[String], leaf: &Ident, alias: Option<&Ident>) {
        let mut segments = prefix.to_vec();
        if leaf != "self" {
            segments.push(leaf.to_string());
        }
        let name = match alias {
            Some(alias) => alias.to_string(),
            None => segments.last().cloned().unwrap_or_default(),
        };
        // A `use` inside a function is taken to hold for the whole module, unless the name is taken.
        self.imports.entry(name).or_insert_with(|| segments.clone());
        self.references.push(Reference {
            segments,
            line: leaf.span().start().line,
            is_import: true,
        });
    }

    /// Records the paths among a macro's tokens, which need not parse as Rust.
    fn add_paths_in_tokens(&mut self, tokens: TokenStream) {
        let mut colons = 0;
        let mut follows_name = false;
        for token in tokens {
            match token {
                TokenTree::Punct(punct) if punct.as_char() == ':' => {
                    colons += 1;
                    continue;
                }
                TokenTree::Ident(name) => {
                    let continues_path = follows_name && colons == 2;
                    match self.references.last_mut() {
                        Some(path) if continues_path => path.segments.push(name.to_string()),
                        _ => self.references.push(Reference {
                            segments: vec![name.to_string()],
                            line: name.span().start().line,
                            is_import: false,
                        }),
                    }
                    follows_name = true;
                }
                TokenTree::Group(group) => {
                    self.add_paths_in_tokens(group.stream());
                    follows_name = false;
                }
                _ => follows_name = false,
            }
            colons = 0;
        }
    }
}

impl<'ast> Visit<'ast> for Module {
    fn visit_item_use(&mut self, item: &'ast syn::ItemUse) {
        if item.leading_colon.is_none() {
            self.add_use_tree(&[], &item.tree);
        }
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        if path.leading_colon.is_none()
            && let Some(first) = path.segments.first()
        {
            let names = path.segments.iter().map(|step| step.ident.to_string());
            self.references.push(Reference {
                segments: names.collect(),
                line: first.ident.span().start().line,
                is_import: false,
            });
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.visit_path(&call.path);
        self.add_paths_in_tokens(call.tokens.clone());
    }

    fn visit_impl_item_fn(&mut self, method: &'ast syn::ImplItemFn) {
        if !is_test_only(&method.attrs) {
            visit::visit_impl_item_fn(self, method);
        }
    }

    // The paths in `pub(in …)` and in attributes use no item.
    fn visit_visibility(&mut self, _: &'ast syn::Visibility) {}
    fn visit_attribute(&mut self, _: &'ast Attribute) {}
}

fn defined_name(item: &Item) -> Option<String> {
    let name = match item {
        Item::Const(item) => &item.ident,
        Item::Enum(item) => &item.ident,
        Item::Fn(item) => &item.sig.ident,
        Item::Macro(item) => item.ident.as_ref()?,
        Item::Static(item) => &item.ident,
        Item::Struct(item) => &item.ident,
        Item::Trait(item) => &item.ident,
        Item::Type(item) => &item.ident,
        Item::Union(item) => &item.ident,
        _ => return None,
    };
    Some(name.to_string())
}

fn attributes(item: &Item) -> &[Attribute] {
    match item {
        Item::Const(item) => &item.attrs,
        Item::Enum(item) => &item.attrs,
        Item::Fn(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Macro(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Static(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Trait(item) => &item.attrs,
        Item::Type(item) => &item.attrs,
        Item::Union(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => &[],
    }
}

/// Whether the attributes hold `cfg(test)` or `cfg(all(test, …))`.
fn is_test_only(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("cfg"))
        .filter_map(|attribute| attribute.parse_args().ok())
        .any(|condition| requires_test(&condition))
}

fn requires_test(condition: &Meta) -> bool {
    match condition {
        Meta::Path(name) => name.is_ident("test"),
        Meta::List(list) if list.path.is_ident("all") => list
            .parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
            .is_ok_and(|conditions| conditions.iter().any(requires_test)),
        _ => false,
    }
}
