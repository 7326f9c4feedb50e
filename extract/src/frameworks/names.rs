//! Turns the names in routes and requests into what the language's walker took them for.

use graph::{Name, SymbolKind};

use super::Reader;
use super::shapes::Shape;
use super::values::{self, Base, Invocation, Router, Text};
use crate::builder::{Owner, Walked};
use crate::facts::{Expr, ExprId, Piece, Space};
use crate::syntax::Node;

impl<'t> Reader<'t, '_> {
    fn walked(&self) -> &Walked {
        self.walked.get_or_init(|| self.out.walked())
    }

    /// The symbol whose name is `name`.
    pub(super) fn defined_at(&self, name: Node<'_>) -> Option<Owner> {
        self.walked().definition(name.line(), name.text())
    }

    /// The innermost symbol around `node`, or the file.
    pub(super) fn owner_of(&self, node: Node<'_>) -> Owner {
        self.walked().owner_at(self.out, node.range().start)
    }

    /// It is empty for the file.
    pub(super) fn id_of(&self, owner: Owner) -> Name {
        let symbol = self.out.symbols.get(owner);
        symbol
            .map(|symbol| symbol.id.symbol.clone())
            .unwrap_or_default()
    }

    pub(super) fn kind_of(&self, owner: Owner) -> SymbolKind {
        let symbol = self.out.symbols.get(owner);
        symbol.map_or(SymbolKind::File, |symbol| symbol.kind)
    }

    pub(super) fn symbol_expr(&mut self, owner: Owner) -> ExprId {
        let symbol = Expr::Symbol(self.id_of(owner), self.kind_of(owner));
        self.out.expr(symbol)
    }

    /// The router that the function or file around `node` is given by whoever runs it.
    pub(super) fn router_of_holder(&mut self, node: Node<'_>) -> Router<'t> {
        let holder = self.symbol_expr(self.owner_of(node));
        Router::on(Base::Other(vec![holder]))
    }

    /// The last name in `node`, if it is a name or a member.
    pub(super) fn last_name(&self, node: Node<'t>) -> &'t str {
        match (self.shape_of)(node) {
            Shape::Name(name) | Shape::Member { name, .. } => name.text(),
            Shape::Wrapper(inner) => self.last_name(inner),
            _ => "",
        }
    }

    /// The same, or the name of the function if `node` is a call.
    pub(super) fn called_name(&self, node: Node<'t>) -> &'t str {
        match (self.shape_of)(node) {
            Shape::Call(call) => call.name.text(),
            _ => self.last_name(node),
        }
    }

    /// The last name of what `call` is made on.
    pub(super) fn receiver_name(&self, call: &Invocation<'t>) -> &'t str {
        let receiver = call.receiver.as_ref();
        receiver.map_or("", |receiver| self.last_name(receiver.node))
    }

    /// Whether `call` is of `wanted`, which is a name, or a receiver's name and one after a dot.
    pub(super) fn is_call_of(&self, call: &Invocation<'t>, wanted: &str) -> bool {
        match wanted.strip_suffix(call.name.text()) {
            Some("") => true,
            Some(start) => start.strip_suffix('.') == Some(self.receiver_name(call)),
            None => false,
        }
    }

    /// What the name or member `node` means.
    pub(super) fn expr_of(&mut self, node: Node<'t>) -> ExprId {
        match (self.shape_of)(node) {
            Shape::Name(name) => self.named_expr(None, name),
            Shape::Member { base, name } => self.named_expr(Some(base), name),
            Shape::Wrapper(inner) => self.expr_of(inner),
            _ => ExprId::UNKNOWN,
        }
    }

    /// What `name` means, after `base` or alone.
    pub(super) fn named_expr(&mut self, base: Option<Node<'t>>, name: Node<'t>) -> ExprId {
        let qualifier = base.map_or("", |base| self.last_name(base));
        if let Some(walked) = self.walked_at(name.line(), name.text(), qualifier) {
            return walked;
        }
        match base {
            Some(base) => {
                let base = self.expr_of(base);
                self.out.member(base, name.text())
            }
            None if self.is_local(name.text()) => ExprId::UNKNOWN,
            None => self.out.name(name.text(), Space::Value),
        }
    }

    pub(super) fn walked_at(&self, line: u32, name: &str, qualifier: &str) -> Option<ExprId> {
        self.walked().meaning(self.out, line, name, qualifier)
    }

    fn is_local(&self, name: &str) -> bool {
        let mut functions = self.scopes.iter().filter(|scope| scope.is_function);
        functions.any(|scope| scope.names.contains_key(name))
    }

    pub(super) fn text_expr(&mut self, text: &Text<'t>) -> ExprId {
        let mut pieces = Vec::new();
        for piece in &text.0 {
            pieces.push(match piece {
                values::Piece::Literal(literal) => Piece::Literal(literal.clone()),
                values::Piece::Value(node) => Piece::Value(self.expr_of(*node)),
            });
        }
        self.out.expr(Expr::Text(pieces))
    }
}
