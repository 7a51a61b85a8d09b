//! Reading, writing and deleting names.

use vm_bytecode::{Constant, NameIndex, Op, Variable, VariableIndex, VariableKind};
use vm_syntax::Symbol;
use vm_syntax::ast::Name;

use super::Generator;
use crate::scope::{Binding, Place, ScopeKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Load,
    Store,
    Delete,
}

impl Generator<'_> {
    pub(super) fn mangle(&mut self, name: Symbol) -> Symbol {
        self.scopes[self.unit.scope].mangle(name, &mut self.symbols, self.guard)
    }

    /// The index of a name or an attribute, mangled.
    pub(super) fn name_index(&mut self, name: Symbol) -> NameIndex {
        let name = self.mangle(name);
        self.unit.out.name(name, &self.symbols)
    }

    pub(super) fn mangled_text(&mut self, name: Symbol) -> Constant {
        let name = self.mangle(name);
        Constant::str(&self.symbols[name])
    }

    pub(super) fn declare(&mut self, binding: Binding, kind: VariableKind) -> VariableIndex {
        *self.unit.variables.entry(binding).or_insert_with(|| {
            let variables = &mut self.unit.out.code.variables;
            variables.push(Variable { name: self.symbols.shared(binding.1), kind });
            VariableIndex(variables.len() as u32 - 1)
        })
    }

    pub(super) fn variable(&mut self, binding: Binding) -> VariableIndex {
        self.declare(
            binding,
            if self.scopes.is_captured(binding) { VariableKind::Cell } else { VariableKind::Local },
        )
    }

    /// A variable that no script can name, because `name` starts with a dot.
    pub(super) fn hidden_variable(&mut self, name: &str) -> VariableIndex {
        let binding = (self.unit.scope, self.symbols.intern(name));
        self.variable(binding)
    }

    /// Declares the next positional parameter, as a hidden variable.
    pub(super) fn hidden_parameter(&mut self, name: &str) -> VariableIndex {
        self.unit.out.code.positional_count += 1;
        self.hidden_variable(name)
    }

    pub(super) fn store(&mut self, name: Name) {
        self.at(name.span).access(name.symbol, Access::Store);
    }

    /// Accesses a name that the compiler itself puts in a module's or class's namespace.
    pub(super) fn access_namespace(&mut self, name: &str, access: Access) {
        let symbol = self.symbols.intern(name);
        let name = self.name_index(symbol);
        self.emit(if access == Access::Load { Op::LoadName { name } } else { Op::StoreName { name } });
    }

    pub(super) fn access(&mut self, name: Symbol, access: Access) {
        let (scope, symbol) = (self.unit.scope, self.mangle(name));
        let place = self.scopes.place(scope, symbol);
        let is_load = access == Access::Load;
        // Code in a class body, or that can see one, looks in the class's namespace first.
        let searches_class = if let Some(class) = self.scopes.class_searched_first(scope, symbol) {
            let variable = self.variable((class, self.scopes.implicit.class_dict));
            self.emit(Op::LoadDeref { variable });
            true
        } else if is_load
            && self.scopes[scope].kind == ScopeKind::Class
            && matches!(place, Place::Variable(_))
        {
            self.emit(Op::LoadLocals);
            true
        } else {
            false
        };
        let choices = if let Place::Variable(binding) = place {
            let variable = self.variable(binding);
            match (searches_class, self.scopes.is_captured(binding)) {
                (true, _) => [Op::LoadFromDictOrDeref { variable }; 3],
                (_, true) => {
                    [Op::LoadDeref { variable }, Op::StoreDeref { variable }, Op::DeleteDeref { variable }]
                }
                (_, false) => {
                    [Op::LoadFast { variable }, Op::StoreFast { variable }, Op::DeleteFast { variable }]
                }
            }
        } else {
            let name = self.unit.out.name(symbol, &self.symbols);
            match (searches_class, place) {
                (true, _) => [Op::LoadFromDictOrGlobal { name }; 3],
                (_, Place::Global) => {
                    [Op::LoadGlobal { name }, Op::StoreGlobal { name }, Op::DeleteGlobal { name }]
                }
                _ => [Op::LoadName { name }, Op::StoreName { name }, Op::DeleteName { name }],
            }
        };
        self.emit(choices[access as usize]);
    }
}
