//! `impl` blocks and `derive`, which add to a type that may be defined anywhere in the crate.

use graph::{EdgeKind, Name, SymbolKind};

use super::{Holder, Walker, identifier};
use crate::builder::{Container, ScopeKind, text};
use crate::declaration::{Key, Slot};
use crate::facts::{Expr, ExprId, Space};
use crate::languages::common::listed;
use crate::link::RequiredMembers;
use crate::syntax::Node;

/// The rank of an item in an `impl` block with no trait, which hides those of traits.
pub(super) const INHERENT: u8 = 0;
const OF_A_TRAIT: u8 = 1;
const OF_A_TRAIT_FOR_A_REFERENCE: u8 = 2;

/// Stands for the type's name in `impl<T: Bound> Trait for T`.
pub(super) const EVERY_TYPE: &str = "*";

/// The name under which a loop over a reference finds its `into_iter`.
pub(super) const BORROWING_INTO_ITER: &str = "&IntoIterator::into_iter";

/// The traits whose methods the syntax calls, besides those of operators.
const IMPLICIT_TRAITS: [&str; 22] = [
    "Binary",
    "Debug",
    "Deref",
    "DerefMut",
    "Display",
    "From",
    "FromStr",
    "Future",
    "Index",
    "IndexMut",
    "IntoFuture",
    "IntoIterator",
    "Iterator",
    "LowerExp",
    "LowerHex",
    "Neg",
    "Not",
    "Octal",
    "PartialEq",
    "PartialOrd",
    "UpperExp",
    "UpperHex",
];
/// Each arithmetic operator, and its trait.
pub(super) const ARITHMETIC: [(&str, &str); 10] = [
    ("+", "Add"),
    ("-", "Sub"),
    ("*", "Mul"),
    ("/", "Div"),
    ("%", "Rem"),
    ("&", "BitAnd"),
    ("|", "BitOr"),
    ("^", "BitXor"),
    ("<<", "Shl"),
    (">>", "Shr"),
];

/// The items of standard traits that have no default.
pub(super) const REQUIRED_MEMBERS: RequiredMembers = &[
    ("Add", &["Output", "add"]),
    ("AsMut", &["as_mut"]),
    ("AsRef", &["as_ref"]),
    ("BitAnd", &["Output", "bitand"]),
    ("BitOr", &["Output", "bitor"]),
    ("Borrow", &["borrow"]),
    ("BufRead", &["consume", "fill_buf"]),
    ("Clone", &["clone"]),
    ("Debug", &["fmt"]),
    ("Default", &["default"]),
    ("Deref", &["Target", "deref"]),
    ("DerefMut", &["deref_mut"]),
    ("Display", &["fmt"]),
    ("Div", &["Output", "div"]),
    ("DoubleEndedIterator", &["next_back"]),
    ("Drop", &["drop"]),
    ("Extend", &["extend"]),
    ("From", &["from"]),
    ("FromIterator", &["from_iter"]),
    ("FromStr", &["Err", "from_str"]),
    ("Future", &["Output", "poll"]),
    ("Hash", &["hash"]),
    ("Index", &["Output", "index"]),
    ("IndexMut", &["index_mut"]),
    ("Into", &["into"]),
    ("IntoIterator", &["IntoIter", "Item", "into_iter"]),
    ("Iterator", &["Item", "next"]),
    ("Mul", &["Output", "mul"]),
    ("Neg", &["Output", "neg"]),
    ("Not", &["Output", "not"]),
    ("Ord", &["cmp"]),
    ("PartialEq", &["eq"]),
    ("PartialOrd", &["partial_cmp"]),
    ("Read", &["read"]),
    ("Sub", &["Output", "sub"]),
    ("TryFrom", &["Error", "try_from"]),
    ("Write", &["flush", "write", "write_str"]),
];

#[derive(Clone)]
pub(super) struct Impl {
    pub container: Container,
    implemented: ExprId,
    rank: u8,
    /// The last name of the trait. It is empty if there is none.
    trait_name: Name,
    /// For `impl From<Source>`, the name of `Source` and that type.
    source: Option<(Name, ExprId)>,
}

impl Walker<'_> {
    pub(super) fn impl_block(&mut self, node: Node<'_>) {
        let Some(subject) = node.field("type") else {
            return;
        };
        self.out.scopes.enter(ScopeKind::Block);
        self.generics(node);
        let self_type = self.type_named(subject);
        let outer_self = std::mem::replace(&mut self.self_type, self_type);

        let is_own_parameter = |parameter: Node<'_>| parameter.field_text("name") == subject.text();
        let is_blanket = node
            .field("type_parameters")
            .is_some_and(|list| list.children().any(is_own_parameter));
        let written = text::name(type_name(subject));
        let name = self.renames.get(&written).cloned().unwrap_or(written);
        let mut block = Impl {
            container: Container {
                label: name.clone(),
                name,
            },
            implemented: ExprId::UNKNOWN,
            rank: INHERENT,
            trait_name: Name::default(),
            source: None,
        };
        if let Some(implemented) = node.field("trait")
            && !node.has("!")
        {
            block.implemented = self.type_path(implemented);
            block.trait_name = text::name(type_name(implemented));
            if block.trait_name == "From"
                && let Some(source) = listed(implemented, "type_arguments").next()
            {
                block.source = Some((text::name(type_name(source)), self.type_named(source)));
            }
            block.rank = match subject.kind() {
                "reference_type" => OF_A_TRAIT_FOR_A_REFERENCE,
                _ => OF_A_TRAIT,
            };
            let spelled: String = text::name(implemented.text()).split_whitespace().collect();
            block.container.label = format!("{}[{spelled}]", block.container.name).into();
            if is_blanket {
                self.out.attach(
                    Key::shared(Slot::ImplTrait, EVERY_TYPE, ""),
                    self_type,
                    OF_A_TRAIT,
                    block.implemented,
                );
            }
            self.implement(&block.container.name, block.implemented, implemented.line());
        }
        // A type may implement a generic trait many times, so its name alone picks no impl.
        let is_generic = node
            .field("trait")
            .is_some_and(|it| it.kind() == "generic_type");
        let own_trait = if is_generic {
            Name::default()
        } else {
            block.trait_name.clone()
        };
        let outer_trait = std::mem::replace(&mut self.own_trait, own_trait);
        let outer_holder = std::mem::replace(&mut self.holder, Holder::Impl(block));
        if let Some(body) = node.field("body") {
            self.statements(body);
        }
        self.holder = outer_holder;
        self.own_trait = outer_trait;
        self.self_type = outer_self;
        self.out.scopes.leave();
    }

    /// Notes that `Self`, which is named `type_name`, implements a trait.
    fn implement(&mut self, type_name: &str, implemented: ExprId, line: u32) {
        let subject = self.self_type;
        self.out.refer_from(
            subject,
            EdgeKind::Implements,
            implemented,
            Space::Type,
            line,
        );
        let key = Key::shared(Slot::ImplTrait, type_name, "");
        self.out.attach(key, subject, OF_A_TRAIT, implemented);
    }

    /// Makes an item of `block` reachable from its type. The item is the current owner.
    pub(super) fn impl_member(
        &mut self,
        block: &Impl,
        name: Node<'_>,
        kind: SymbolKind,
        item: ExprId,
    ) {
        let item_name: Name = text::name(identifier(name));
        let key = Key::shared(Slot::ImplItem, &block.container.name, &item_name);
        self.out.attach(key, self.self_type, block.rank, item);
        let declared = self
            .out
            .expr(Expr::Path(block.implemented, item_name.clone()));
        if declared != ExprId::UNKNOWN {
            // The item no longer compiles once the trait has lost it.
            self.out.import_name(declared, &item_name, name.line());
        }
        if kind == SymbolKind::Method {
            self.out
                .refer(EdgeKind::Overrides, declared, Space::Value, name.line());
            self.implicit_method(block, &item_name, item, name.line());
        }
    }

    /// Lets the syntax that calls `method` find it. That goes by `Trait::name`, because a type may
    /// have a `fmt` or an `add` from several sources.
    fn implicit_method(&mut self, block: &Impl, name: &str, method: ExprId, line: u32) {
        let trait_name = &*block.trait_name;
        if trait_name == "Drop" {
            // Any value of the type ends by running it.
            let subject = self.self_type;
            return self
                .out
                .refer_from(subject, EdgeKind::References, method, Space::Value, line);
        }
        let operation = trait_name.trim_end_matches("Assign");
        let is_arithmetic = ARITHMETIC.iter().any(|(_, known)| *known == operation);
        if !is_arithmetic && !IMPLICIT_TRAITS.contains(&trait_name) {
            return;
        }
        let qualified = format!("{trait_name}::{name}");
        let mut rank = OF_A_TRAIT;
        if trait_name == "IntoIterator" && block.rank == OF_A_TRAIT_FOR_A_REFERENCE {
            let key = Key::shared(Slot::ImplItem, &block.container.name, BORROWING_INTO_ITER);
            self.out.attach(key, self.self_type, OF_A_TRAIT, method);
            rank = block.rank;
        }
        let key = Key::shared(Slot::ImplItem, &block.container.name, &qualified);
        self.out.attach(key, self.self_type, rank, method);
        if let Some((source_name, source)) = &block.source {
            // The method is no member of its source, which the wrapping keeps it from becoming.
            let conversion = self.out.local(method);
            let key = Key::shared(Slot::ImplItem, source_name, "Into::into");
            self.out.attach(key, *source, OF_A_TRAIT, conversion);
        }
    }

    /// Notes the traits of a `#[derive(…)]` on `Self`, which is named `type_name`.
    pub(super) fn derives(&mut self, attribute: Node<'_>, type_name: &str) {
        let after_start = attribute.text().strip_prefix("#[derive(");
        let Some(list) = after_start.and_then(|rest| rest.strip_suffix(")]")) else {
            return;
        };
        for path in list.split(',') {
            let mut names = path.split("::").map(str::trim);
            let mut derived = self.out.name(names.next().unwrap_or_default(), Space::Type);
            for name in names {
                derived = self.path(derived, name);
            }
            self.implement(type_name, derived, attribute.line());
        }
    }
}

/// The last name of a type, without references and generic arguments.
pub(super) fn type_name(mut node: Node<'_>) -> &str {
    loop {
        let inner = match node.kind() {
            "scoped_type_identifier" | "scoped_identifier" => node.field("name"),
            "reference_type" | "pointer_type" | "generic_type" => node.field("type"),
            "dynamic_type" => node.field("trait"),
            "bounded_type" => node.first_child(),
            "array_type" => return "Vec",
            _ => None,
        };
        match inner {
            Some(inner) => node = inner,
            None => return identifier(node),
        }
    }
}
