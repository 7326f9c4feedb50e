//! Writes down types with all that tells them apart, so that signatures can be compared.

use graph::Name;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::builder::text;
use crate::caps::lossless::DEEPEST_GO_TYPE;
use crate::declaration::Spelling;
use crate::syntax::Node;

const PREDECLARED_TYPES: [&str; 18] = [
    "bool",
    "complex64",
    "complex128",
    "error",
    "float32",
    "float64",
    "int",
    "int8",
    "int16",
    "int32",
    "int64",
    "string",
    "uint",
    "uint8",
    "uint16",
    "uint32",
    "uint64",
    "uintptr",
];

/// What a file's imports say about the names of types.
#[derive(Default)]
pub(super) struct Imports {
    /// The path of each package, by the name that the file has for it.
    pub paths: FxHashMap<Name, Name>,
    /// The paths that are imported without a name, so that their packages' own names count.
    pub unnamed: Vec<Name>,
    /// The names that more than one import seems to have.
    pub contested: FxHashSet<Name>,
    /// With such an import, a bare name may be another package's.
    pub has_dot_import: bool,
}

pub(super) struct Speller<'a> {
    pub imports: &'a Imports,
    /// The path of the namespace of the file's package.
    pub package: Name,
    /// The names of the type parameters in scope.
    pub parameters: Vec<&'a str>,
}

impl Speller<'_> {
    /// The parameters and results of the method or function type `node`.
    pub fn signature(&self, node: Node<'_>) -> Spelling {
        self.function(node, 0)
    }

    pub fn type_of(&self, node: Node<'_>) -> Spelling {
        self.spell(Some(node), 0)
    }

    fn function(&self, node: Node<'_>, depth: usize) -> Spelling {
        let parameters = self.list(node.field("parameters"), depth);
        let results = self.list(node.field("result"), depth);
        Spelling::Compound("func".into(), vec![parameters, results])
    }

    /// The types of a list of parameters or results. A single result needs no brackets.
    fn list(&self, node: Option<Node<'_>>, depth: usize) -> Spelling {
        let mut types = Vec::new();
        match node {
            Some(list) if list.kind() == "parameter_list" => {
                for group in list.children() {
                    let mut spelled = self.spell(group.field("type"), depth + 1);
                    if group.has("...") {
                        spelled = Spelling::Compound("...".into(), vec![spelled]);
                    }
                    let count = group.fields("name").count().max(1);
                    types.extend(std::iter::repeat_n(spelled, count));
                }
            }
            Some(_) => types.push(self.spell(node, depth + 1)),
            None => {}
        }
        Spelling::Compound("()".into(), types)
    }

    fn spell(&self, node: Option<Node<'_>>, depth: usize) -> Spelling {
        let Some(node) = node else {
            return Spelling::Any;
        };
        if depth >= DEEPEST_GO_TYPE {
            return Spelling::Any;
        }
        let inner = |part| self.spell(part, depth + 1);
        let compound = |form: &str, parts| Spelling::Compound(form.into(), parts);
        match node.kind() {
            "type_identifier" => self.bare(node.text()),
            "qualified_type" => self.qualified(node),
            "parenthesized_type" | "type_elem" => inner(node.first_child()),
            "pointer_type" => compound("*", vec![inner(node.first_child())]),
            "slice_type" => compound("[]", vec![inner(node.field("element"))]),
            // A length can be any constant expression, so lengths are not compared.
            "array_type" => compound("[n]", vec![inner(node.field("element"))]),
            "map_type" => {
                let parts = vec![inner(node.field("key")), inner(node.field("value"))];
                compound("map", parts)
            }
            "channel_type" => compound(direction(node), vec![inner(node.field("value"))]),
            "function_type" => self.function(node, depth),
            "generic_type" => {
                let mut parts = vec![inner(node.field("type"))];
                let arguments = node.field("type_arguments").into_iter();
                parts.extend(
                    arguments
                        .flat_map(Node::children)
                        .map(|one| inner(Some(one))),
                );
                compound("of", parts)
            }
            "interface_type" if node.first_child().is_none() => empty_interface(),
            "struct_type" => compound("struct", self.fields(node, depth)),
            // An interface with methods may list them in any order, or embed them.
            "interface_type" => compound("interface{…}", Vec::new()),
            _ => Spelling::Any,
        }
    }

    fn fields(&self, node: Node<'_>, depth: usize) -> Vec<Spelling> {
        let mut fields = Vec::new();
        for field in node.children().flat_map(Node::children) {
            let spelled = self.spell(field.field("type"), depth + 1);
            for name in super::field_names(field) {
                fields.push(Spelling::Compound(
                    text::name(name.text()),
                    vec![spelled.clone()],
                ));
            }
        }
        fields
    }

    fn bare(&self, name: &str) -> Spelling {
        match name {
            _ if self.parameters.contains(&name) => Spelling::Any,
            "any" => empty_interface(),
            "byte" => Spelling::Predeclared("uint8".into()),
            "rune" => Spelling::Predeclared("int32".into()),
            _ if PREDECLARED_TYPES.contains(&name) => Spelling::Predeclared(name.into()),
            _ if self.imports.has_dot_import => Spelling::Any,
            _ => Spelling::Local {
                package: self.package.clone(),
                name: text::name(name),
            },
        }
    }

    fn qualified(&self, node: Node<'_>) -> Spelling {
        match self.imports.paths.get(node.field_text("package")) {
            Some(path) => Spelling::Imported {
                package: path.clone(),
                name: text::name(node.field_text("name")),
            },
            // Its package has another name than its path suggests.
            None => Spelling::Any,
        }
    }
}

fn empty_interface() -> Spelling {
    Spelling::Compound("interface{}".into(), Vec::new())
}

fn direction(channel: Node<'_>) -> &'static str {
    if channel.text().starts_with("<-") {
        "<-chan"
    } else if channel.has("<-") {
        "chan<-"
    } else {
        "chan"
    }
}
