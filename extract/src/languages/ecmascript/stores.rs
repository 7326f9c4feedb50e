//! The stores of zustand, Pinia and Redux Toolkit, and components that a function defines.

use super::functions::Factory;
use super::options::Instance;
use super::{Storage, Walker, unwrapped};
use crate::declaration::Slot;
use crate::facts::{Expr, ExprId, FUNCTION};
use crate::languages::Visit;
use crate::languages::common::listed;
use crate::syntax::Node;

impl Walker {
    /// An object whose members are yet to be declared.
    fn new_instance(&mut self) -> Instance {
        let owner = self.initialized.unwrap_or(self.out.symbols.owner());
        let id = self.new_object_id(owner);
        let value = self.out.expr(Expr::Object(id.clone()));
        Instance { id, value, owner }
    }

    /// `create((set, get) => ({ … }))`. The call that is `typed` may say what the state is.
    pub(super) fn state_hook(&mut self, call: Node<'_>, typed: Node<'_>) -> ExprId {
        let Some(initialiser) = listed(call, "arguments").next() else {
            return ExprId::UNKNOWN;
        };
        let instance = self.new_instance();
        let declared = self.declared_content(typed);
        let state = self.out.expr(Expr::Either(vec![instance.value, declared]));
        let get = self.out.closure(state);
        let expected = self
            .out
            .built(FUNCTION, vec![declared, ExprId::UNKNOWN, get]);
        // Middleware such as `persist(…, options)` takes the function first.
        let mut function = unwrapped(initialiser);
        while let Some(inner) = listed(function, "arguments").next() {
            function = unwrapped(inner);
        }
        let factory = Factory {
            object: Some(instance.id.clone()),
            expected,
        };
        self.mark_factory(Some(function), factory);
        if function.kind() == "identifier" {
            let named = self.named(function);
            let returned = self.out.result(named, Vec::new());
            self.spread_into(&instance.id, returned);
        }
        self.visit_all(listed(call, "arguments"));
        self.out.built("Store", vec![state])
    }

    /// What `selector` takes from the state of `hook`, if that is a store.
    pub(super) fn selected(&mut self, hook: ExprId, selector: ExprId) -> ExprId {
        let select = self.out.member(hook, "$select");
        self.out.result(select, vec![selector])
    }

    /// `defineStore("id", { actions: … })` or `defineStore("id", () => { … })`
    pub(super) fn store_function(&mut self, call: Node<'_>, callee: ExprId) -> ExprId {
        let store = self.described_instance(call);
        let function = self.out.closure(store);
        let result = self.out.result(callee, Vec::new());
        self.out.first([result, function])
    }

    /// `defineComponent({ methods: … })`
    pub(super) fn defined_component(&mut self, call: Node<'_>, callee: ExprId) -> ExprId {
        let component = self.described_instance(call);
        let result = self.out.result(callee, Vec::new());
        self.out.first([component, result])
    }

    /// What the arguments of `call` describe, as options or as a function that sets it up.
    fn described_instance(&mut self, call: Node<'_>) -> ExprId {
        let instance = self.new_instance();
        for argument in listed(call, "arguments") {
            if argument.kind() == "object" {
                self.options(argument, &instance);
                continue;
            }
            self.mark_factory(Some(argument), Factory::default());
            let setup = self.visit(argument);
            let members = self.out.result(setup, Vec::new());
            self.spread_into(&instance.id, members);
        }
        instance.value
    }

    /// `createSlice({ reducers: … })`. Dispatching an action runs the reducer of its name.
    pub(super) fn slice(&mut self, call: Node<'_>, callee: ExprId) -> ExprId {
        let slice = self.new_instance();
        for argument in listed(call, "arguments") {
            let options = self.value_as(ExprId::UNKNOWN, argument, Storage::Stored);
            for (member, option) in [("actions", "reducers"), ("selectors", "selectors")] {
                let functions = self.out.member(options, option);
                let functions = self.out.local(functions);
                self.out
                    .describe(&slice.id, Slot::Member, member, functions);
            }
        }
        let result = self.out.result(callee, Vec::new());
        self.out.first([slice.value, result])
    }
}
