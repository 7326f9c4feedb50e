//! C#: namespaces, types and their members.

mod attributes;
mod branches;
mod builds;
mod calls;
mod classes;
mod expressions;
mod fields;
mod implicit;
mod lambdas;
mod linking;
mod methods;
mod namespaces;
mod objects;
mod projects;
mod types;
mod values;
mod vocabulary;

use graph::Name;

use super::Language;
use super::common::{Parameter, Walk, WalkerState, listed_in};
use crate::builder::Builder;
use crate::declaration::Access;
use crate::facts::ExprId;
use crate::syntax::{Grammar, LazyGrammar, Node, Parser};
use builds::Conditions;
use linking::{CSharpRules, NAMESPACES};
pub(super) use projects::{is_project_file, read_project};
use vocabulary::FAMILY;

static GRAMMAR: LazyGrammar = LazyGrammar::new(|| Grammar::new(tree_sitter_c_sharp::LANGUAGE));

pub(super) static C_SHARP: Language = Language {
    name: "csharp",
    extensions: &["cs"],
    grammar: &GRAMMAR,
    walk,
    rules: &CSharpRules,
    lower: None,
};

struct Walker {
    state: WalkerState,
    /// The present type, with its type parameters as its type arguments.
    own_type: ExprId,
    /// The access of a member that states none.
    default_access: Access,
    /// The receiver of the present `extension` block.
    extension_block: Option<ExprId>,
    /// A value of the type that the present function returns.
    returned: ExprId,
    /// The first value that the present function returns, if it returns any.
    result: Option<ExprId>,
    /// The value before the present `?.`.
    accessed: ExprId,
    /// The value that the present pattern is tested against.
    matched: ExprId,
    conditions: Conditions,
    /// How many `#else` and `#elif` branches are being parsed, one inside the other.
    open_branches: usize,
}

fn walk(_: &mut Parser, path: &str, root: Option<Node<'_>>) -> Builder {
    let mut walker = Walker {
        state: WalkerState::new(path, FAMILY, ".", &NAMESPACES),
        own_type: ExprId::UNKNOWN,
        default_access: Access::Open,
        extension_block: None,
        returned: ExprId::UNKNOWN,
        result: None,
        accessed: ExprId::UNKNOWN,
        matched: ExprId::UNKNOWN,
        conditions: Conditions::of(root),
        open_branches: 0,
    };
    if !walker.is_in_prelude() {
        walker.open_scope();
    }
    walker.declarations(root);
    walker.state.out
}

/// The last name of the written type `text`, without type arguments or a `?`.
fn plain_type_name(text: &str) -> &str {
    let qualified = text.split(['<', '?']).next().unwrap_or_default();
    qualified.rsplit('.').next().unwrap_or_default()
}

/// The children of `node` that can be operands. To the grammar `this` is a mere keyword, and a
/// directive can stand anywhere.
fn operands(node: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    node.tokens().filter(|token| {
        token.kind() == "this" || (token.is_named() && !token.kind().starts_with("preproc"))
    })
}

fn has_modifier(node: Node<'_>, word: &str) -> bool {
    node.tokens()
        .any(|token| token.role().is_empty() && token.text() == word)
}

impl Walk for Walker {
    fn state(&mut self) -> &mut WalkerState {
        &mut self.state
    }

    fn type_named(&mut self, node: Node<'_>) -> ExprId {
        self.written_type(node)
    }

    /// The node of a bound is the whole `where` clause.
    fn type_parameters<'t>(node: Node<'t>) -> Vec<(Node<'t>, Option<Node<'t>>)> {
        let clause_of = |name: Node<'_>| {
            node.children().find(|clause| {
                clause.kind() == "type_parameter_constraints_clause"
                    && clause.first_child().map(Node::text) == Some(name.text())
            })
        };
        listed_in(node, "type_parameter_list")
            .filter_map(|parameter| parameter.field("name"))
            .map(|name| (name, clause_of(name)))
            .collect()
    }

    fn type_key(node: Node<'_>, name: &Name) -> Name {
        types::with_arity(name, listed_in(node, "type_parameter_list").count())
    }

    fn signature<'t>(&mut self, node: Node<'t>) -> (Vec<Parameter<'t>>, ExprId) {
        self.attributes(node);
        self.annotate(self.state.out.symbols.owner(), node);
        let parameters = self.parameters(node);
        let returned = self.value_of_type(node.field("returns").or(node.field("type")));
        (parameters, returned)
    }

    fn overrides(node: Node<'_>) -> bool {
        !["static", "new", "private"]
            .iter()
            .any(|word| has_modifier(node, word))
    }

    fn choose_overload<'t>(
        &mut self,
        callee: ExprId,
        arguments: impl IntoIterator<Item = Node<'t>>,
    ) -> (ExprId, Vec<ExprId>) {
        self.pass_arguments(callee, arguments.into_iter().collect())
    }
}
