//! Links each use of a name to its binding.

use vm_syntax::{Result, SortCompactly, Span, Symbol, Symbols, reject};

use super::{Binding, ScopeId, ScopeKind, Scopes, usage};
use crate::Guard;

/// What a free variable costs in each code object that it passes through, besides its name.
const BYTES_PER_CAPTURE: usize = 96;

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
    pub(super) fn link(&mut self, symbols: &Symbols, guard: &Guard) -> Result<()> {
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
            // Finding a name searches the scopes around its own, which is paid for as if it made something.
            guard.spend(self[scope].names.len() * self.outwards(scope).count());
            for index in 0..self[scope].names.len() {
                guard.check(Span::default())?;
                if let Place::Variable(binding) = self.place(scope, self[scope].names[index]) {
                    let passed = self.capture(self[scope].unit, binding);
                    guard.spend(passed * (BYTES_PER_CAPTURE + symbols[binding.1].len()));
                }
            }
        }
        for scope in &mut self.scopes {
            scope.free.sort_compactly_by_key(|&(binder, name)| (&symbols[name], binder.0));
            scope.free.dedup();
            scope.cells.sort_compactly_by_key(|&name| &symbols[name]);
        }
        Ok(())
    }

    /// Passes a variable down through the code objects between its own and `unit`, and tells how many they are.
    fn capture(&mut self, mut unit: ScopeId, binding @ (binder, name): Binding) -> usize {
        if unit != self[binder].unit && self.captured.insert(binding) {
            self[binder].cells.push(name);
        }
        let mut passed = 0;
        while unit != self[binder].unit {
            passed += 1;
            self[unit].free.push(binding);
            unit = self[self[unit].parent].unit;
        }
        passed
    }
}
