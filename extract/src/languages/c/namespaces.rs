//! Includes, prototypes, namespaces and `using`: all that says which names a file can see.

use super::files::is_source;
use super::overloads::defaults_key;
use super::tokens::tokens_of;
use super::visibility::{is_library_function, prototype_key};
use super::{FAMILY, Walker, function_declarator, last_part};
use crate::builder::{Binding, text};
use crate::declaration::{Slot, Statement};
use crate::facts::{Expr, ExprId, Space, Spaces};
use crate::languages::Visit;
use crate::languages::common::{Home, Walk, listed, namespace_path};
use crate::link::NO_FILE;
use crate::syntax::Node;

impl Walker {
    pub(super) fn include(&mut self, path: &str, line: u32) {
        let path = text::name(path.trim_start_matches(NO_FILE));
        self.state.include(&path, line);
        self.includes.push(path);
    }

    /// Declares all that the file includes, and brings the functions of its source files in sight.
    pub(super) fn finish_includes(&mut self) {
        let includes = std::mem::take(&mut self.includes);
        let out = &mut self.state.out;
        let sources = includes.iter().filter(|path| is_source(path));
        let sources: Vec<_> = sources
            .map(|path| out.expr(Expr::Import(path.clone())))
            .collect();
        if !sources.is_empty() {
            // None hides another, since each may be for a build of its own.
            let any = out.expr(Expr::Either(sources));
            out.scopes.add_glob(any);
        }
        out.state_of("", Slot::Includes, Statement::Names(includes));
    }

    /// Lets a file that includes this one call its `function`, though that is `static`.
    pub(super) fn offer_to_includers(&mut self, name: &str, function: ExprId) {
        if self.state.home == Home::Scope && !self.state.is_in_function() {
            let out = &mut self.state.out;
            out.declare("", Slot::Member, name, Spaces::VALUE_AND_METHOD, function);
        }
    }

    /// Notes that `declarator` declares the function `name`, whose body is elsewhere.
    pub(super) fn prototype(&mut self, declarator: Node<'_>, name: Node<'_>) {
        let name = last_part(name);
        self.note_defaults(Some(declarator), name);
        if self.state.home != Home::Class && is_library_function(name.text()) {
            let key = prototype_key(name.text());
            self.state.out.state(key, Statement::Present);
        }
    }

    /// Notes how many parameters `declarator` needs and has, if some have defaults.
    pub(super) fn note_defaults(&mut self, declarator: Option<Node<'_>>, name: Node<'_>) {
        let function = function_declarator(declarator);
        let parameters = || function.into_iter().flat_map(|it| listed(it, "parameters"));
        let needed = parameters().position(|it| it.kind() == "optional_parameter_declaration");
        if let Some(Ok(needed)) = needed.map(u8::try_from)
            && let Ok(all) = u8::try_from(parameters().count())
        {
            let key = defaults_key(name.text());
            self.state.out.state(key, Statement::Range(needed, all));
        }
    }

    /// `namespace name { … }`. With no name, what it defines is this file's own.
    pub(super) fn namespace(&mut self, node: Node<'_>) {
        let members = |this: &mut Self| this.visit_all(listed(node, "body"));
        let Some(name) = node.field("name") else {
            return self.file_local(members);
        };
        if node.has("inline") {
            // What an inline namespace defines belongs to the one around it.
            let outer = self.state.namespace.clone();
            let outer = self.state.namespace_named(&outer);
            self.state.publish(name.text(), Spaces::TYPE, outer);
            return members(self);
        }
        self.in_namespace(name.text(), |this| {
            members(this);
            // What is this file's own is in sight wherever the file names the namespace again.
            if !this.is_header {
                let path = namespace_path(FAMILY, &this.state.namespace);
                this.state.out.declare_scope(&path);
            }
        });
    }

    /// Declares the namespace of the present type, where a call looks if it is given such a value.
    pub(super) fn note_namespace_of_type(&mut self) {
        if !self.state.namespace.is_empty() {
            let path = namespace_path(FAMILY, &self.state.namespace);
            let class = self.state.out.symbols.owner_id();
            let out = &mut self.state.out;
            out.state_of(&class, Slot::Parent, Statement::Names(vec![path.into()]));
        }
    }

    /// `namespace short = long::name;`
    pub(super) fn namespace_alias(&mut self, node: Node<'_>) {
        let written = node.children().last().map_or("", Node::text);
        let mut parts = written.split("::").map(str::trim);
        let mut target = match parts.next() {
            None | Some("") => self.state.namespace_named(""),
            Some(first) => self.state.out.name(first, Space::Type),
        };
        for part in parts {
            target = self.state.out.expr(Expr::Path(target, text::name(part)));
        }
        self.file_local(|this| {
            this.state
                .publish(node.field_text("name"), Spaces::TYPE, target);
        });
    }

    /// The code after a macro that opens a namespace is read as if it were outside. So the name of
    /// that namespace must lead there too.
    pub(super) fn namespace_in_macro(&mut self, definition: Node<'_>) {
        let body = definition.field_text("value");
        let is_at_top = self.state.namespace.is_empty() && self.state.home == Home::Namespace;
        if !is_at_top || !body.contains("namespace") || body.contains('}') {
            return;
        }
        if let [keyword, name, brace, ..] = tokens_of(body)[..]
            && keyword.text == "namespace"
            && brace.text == "{"
        {
            let top = self.state.namespace_named("");
            let written_out = self.state.namespace_named(name.text);
            self.state.publish(name.text, Spaces::TYPE, written_out);
            self.state.publish(name.text, Spaces::TYPE, top);
        }
    }

    /// `using a::name;` or `using namespace a;`
    pub(super) fn using(&mut self, node: Node<'_>, target: Node<'_>) {
        let (named, name) = self.scoped_name(target, Space::Type);
        if node.has("namespace") {
            return self.state.out.scopes.add_glob(named);
        }
        // A class has the members of its bases anyway, beside its own overloads.
        if self.state.home == Home::Class {
            return;
        }
        let is_offered = self.is_header
            && self.state.home == Home::Namespace
            && target.field_text("scope") != "std";
        if is_offered {
            return self.state.publish(name.text(), Spaces::ALL, named);
        }
        let scopes = &mut self.state.out.scopes;
        scopes.bind(name.text(), Spaces::ALL, named, Binding::Hoisted);
    }
}
