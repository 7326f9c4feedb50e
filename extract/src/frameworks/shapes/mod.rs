//! The few shapes of syntax that routes and requests are written in, the same for every language.

mod csharp;
mod ecmascript;
mod go;
mod java;
mod kotlin;
mod php;
mod python;
mod ruby;
mod rust;

use crate::syntax::Node;

/// Says what shape a node of one language has.
pub(super) type ShapeOf = for<'t> fn(Node<'t>) -> Shape<'t>;

pub(super) fn shapes_of(language: &str) -> Option<ShapeOf> {
    Some(match language {
        "csharp" => csharp::shape,
        "javascript" => ecmascript::shape,
        "go" => go::shape,
        "java" => java::shape,
        "kotlin" => kotlin::shape,
        "php" => php::shape,
        "python" => python::shape,
        "ruby" => ruby::shape,
        "rust" => rust::shape,
        _ => return None,
    })
}

pub(super) enum Shape<'t> {
    Name(Node<'t>),
    Member {
        base: Node<'t>,
        name: Node<'t>,
    },
    Call(Call<'t>),
    /// A string, with what is put into it.
    Text(Vec<Part<'t>>),
    /// Two values that are joined.
    Sum(Node<'t>, Node<'t>),
    /// A string whose placeholders, such as `%s`, are filled in.
    Format(Node<'t>),
    /// A list, or a map with literal keys.
    Items(Vec<Item<'t>>),
    Assignment {
        name: Node<'t>,
        value: Node<'t>,
        /// Whether it adds to what the name holds, as `+=` does.
        adds: bool,
    },
    Definition(Definition<'t>),
    /// It only hands on the value of this node, as parentheses and `await` do.
    Wrapper(Node<'t>),
    /// A decorator or the like, which is read with its definition.
    Annotation,
    Other,
}

pub(super) struct Call<'t> {
    pub receiver: Option<Node<'t>>,
    pub name: Node<'t>,
    /// A block that follows the call is the last of these.
    pub arguments: Vec<Item<'t>>,
}

/// An argument, or an entry of a list or map.
#[derive(Clone, Copy)]
pub(super) struct Item<'t> {
    pub key: Option<&'t str>,
    pub node: Node<'t>,
}

pub(super) enum Part<'t> {
    Literal(&'t str),
    Value(Node<'t>),
}

/// A class, a function or a closure.
pub(super) struct Definition<'t> {
    pub name: Option<Node<'t>>,
    pub is_class: bool,
    /// Each is the whole annotation, and the call that it makes.
    pub annotations: Vec<(Node<'t>, Call<'t>)>,
    pub parameters: Option<Node<'t>>,
}

impl<'t> Item<'t> {
    pub fn plain(node: Node<'t>) -> Self {
        Self { key: None, node }
    }

    fn keyed(key: Option<Node<'t>>, node: Node<'t>) -> Self {
        let key = key.map(|key| key.text().trim_matches(['"', '\'', ':']));
        Self { key, node }
    }
}

impl<'t> Definition<'t> {
    fn function(node: Node<'t>, annotations: Vec<(Node<'t>, Call<'t>)>) -> Self {
        Self {
            name: node.field("name"),
            is_class: false,
            annotations,
            parameters: node.field("parameters"),
        }
    }

    fn class(node: Node<'t>, annotations: Vec<(Node<'t>, Call<'t>)>) -> Self {
        Self {
            is_class: true,
            ..Self::function(node, annotations)
        }
    }
}

/// The items in `list`, as `item_of` reads each.
fn items<'t>(list: Option<Node<'t>>, item_of: fn(Node<'t>) -> Option<Item<'t>>) -> Vec<Item<'t>> {
    let children = list.into_iter().flat_map(Node::children);
    children.filter_map(item_of).collect()
}

fn plain_items(list: Option<Node<'_>>) -> Vec<Item<'_>> {
    items(list, |node| Some(Item::plain(node)))
}

/// A call of `callee`, if that has a name.
fn call_of<'t>(shape_of: ShapeOf, callee: Node<'t>, arguments: Vec<Item<'t>>) -> Option<Call<'t>> {
    let (receiver, name) = match shape_of(callee) {
        Shape::Name(name) => (None, name),
        Shape::Member { base, name } => (Some(base), name),
        Shape::Wrapper(inner) => return call_of(shape_of, inner, arguments),
        _ => return None,
    };
    Some(Call {
        receiver,
        name,
        arguments,
    })
}

/// A member whose two parts are in these fields of `node`.
fn member_in<'t>(node: Node<'t>, base: &str, name: &str) -> Option<Shape<'t>> {
    Some(Shape::Member {
        base: node.field(base)?,
        name: node.field(name)?,
    })
}

fn assignment<'t>(
    name: Option<Node<'t>>,
    value: Option<Node<'t>>,
    adds: bool,
) -> Option<Shape<'t>> {
    Some(Shape::Assignment {
        name: name?,
        value: value?,
        adds,
    })
}

/// The binary expression `node`, if it joins its operands with `operator`.
fn sum<'t>(node: Node<'t>, operator: &str) -> Option<Shape<'t>> {
    if node.field_text("operator") != operator {
        return None;
    }
    Some(Shape::Sum(node.field("left")?, node.field("right")?))
}

/// The string literal `node`. The grammars name the parts of one alike.
fn text(node: Node<'_>) -> Shape<'_> {
    let is_mark = |part: &Node<'_>| {
        matches!(
            part.kind(),
            "string_start" | "string_end" | "interpolation_start" | "interpolation_brace"
        )
    };
    let mut parts = Vec::new();
    for part in node.children().filter(|part| !is_mark(part)) {
        let kind = part.kind();
        if kind.ends_with("content") || kind.ends_with("fragment") || kind == "escape_sequence" {
            parts.push(Part::Literal(part.text()));
        } else if matches!(kind, "interpolation" | "template_substitution") {
            let value = part.children().find(|inner| !is_mark(inner));
            parts.push(Part::Value(value.unwrap_or(part)));
        } else {
            parts.push(Part::Value(part));
        }
    }
    Shape::Text(parts)
}

/// The decorators of the definition `node`, whether they stand in it or before it.
fn decorators(shape_of: ShapeOf, node: Node<'_>) -> Vec<(Node<'_>, Call<'_>)> {
    let earlier = std::iter::successors(node.sibling_before(), |later| later.sibling_before());
    let is_part_of_head =
        |part: &Node<'_>| matches!(part.kind(), "decorator" | "export" | "default");
    let head = earlier.take_while(is_part_of_head).chain(node.children());
    let mut found = Vec::new();
    for decorator in head.filter(|part| part.kind() == "decorator") {
        if let Some(Shape::Call(call)) = decorator.first_child().map(shape_of) {
            found.push((decorator, call));
        }
    }
    found.sort_by_key(|(decorator, _)| decorator.range().start);
    found
}
