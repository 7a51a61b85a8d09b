//! Links each use of a name to its binding.

use vm_syntax::{Result, Symbol, Symbols, reject};

use super::{Binding, ScopeId, ScopeKind, Scopes, usage};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    Variable(Binding),
    /// In the namespace of the module or class body that is running.
    Namespace,
    Global,
}

impl Scopes {
    /// Where `name`, already mangled, lives as seen from `scope`.
    pub fn place(&self, scope: ScopeId, name: Symbol) -> Place {
        let here = &self[scope];
        let in_namespace = matches!(here.kind, ScopeKind::Module | ScopeKind::Class);
        let class_decides =
            |class: ScopeId| self[class].binds(name) || self[class].usage(name) & usage::GLOBAL != 0;
        if here.usage(name) & usage::GLOBAL != 0 {
            Place::Global
        } else if here.binds(name) {
            if in_namespace { Place::Namespace } else { Place::Variable((scope, name)) }
        } else if here.class_in_view.is_some_and(class_decides) {
            Place::Global
        } else if let Some(binder) = self.outer_binder(scope, name) {
            Place::Variable((binder, name))
        } else if in_namespace
            || self[here.unit].kind == ScopeKind::Module && here.usage(name) & usage::ASSIGNED_OUTWARDS == 0
        {
            Place::Namespace
        } else {
            Place::Global
        }
    }

    /// The class whose namespace is searched before a name's place, when an annotation scope reads it.
    pub fn class_searched_first(&self, scope: ScopeId, name: Symbol) -> Option<ScopeId> {
        self[scope]
            .class_in_view
            .filter(|&class| !self[scope].binds(name) && self[class].usage(name) & usage::GLOBAL == 0)
    }

    fn outer_binder(&self, scope: ScopeId, name: Symbol) -> Option<ScopeId> {
        for outer in self.outwards(scope).skip(1) {
            match self[outer].kind {
                ScopeKind::Module | ScopeKind::Class if name == self.implicit.annotations_run => {
                    return Some(outer);
                }
                // A comprehension in a class body runs before the class exists.
                ScopeKind::Class if outer == self[scope].unit => {}
                ScopeKind::Class if name == self.implicit.class || name == self.implicit.class_dict => {
                    return Some(outer);
                }
                ScopeKind::Module | ScopeKind::Class => {}
                _ if self[outer].usage(name) & usage::GLOBAL != 0 => break,
                _ if self[outer].binds(name) => return Some(outer),
                _ => {}
            }
        }
        None
    }

    /// Checks `nonlocal` statements, and works out the cells and free variables of every code object.
    pub(super) fn link(&mut self, symbols: &Symbols) -> Result<()> {
        for scope in (0..self.scopes.len() as u32).map(ScopeId) {
            for &(name, span) in &self[scope].nonlocals {
                match self.outer_binder(scope, name) {
                    None => reject!(span, "no binding for nonlocal '{}' found", &symbols[name]),
                    Some(binder) if self[binder].usage(name) & usage::TYPE_PARAMETER != 0 => {
                        reject!(span, "nonlocal binding not allowed for type parameter '{}'", &symbols[name])
                    }
                    Some(_) => {}
                }
            }
            for index in 0..self[scope].names.len() {
                if let Place::Variable(binding) = self.place(scope, self[scope].names[index]) {
                    self.capture(self[scope].unit, binding);
                }
            }
        }
        for scope in &mut self.scopes {
            scope.free.sort_by_key(|&(binder, name)| (&symbols[name], binder.0));
            scope.free.dedup();
            scope.cells.sort_by_key(|&name| &symbols[name]);
        }
        Ok(())
    }

    /// Passes a variable down through the code objects between its own and `unit`.
    fn capture(&mut self, mut unit: ScopeId, binding @ (binder, name): Binding) {
        if unit != self[binder].unit && self.captured.insert(binding) {
            self[binder].cells.push(name);
        }
        while unit != self[binder].unit {
            self[unit].free.push(binding);
            unit = self[self[unit].parent].unit;
        }
    }
}
