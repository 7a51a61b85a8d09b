//! Calls.

use std::collections::HashSet;

use vm_bytecode::{Constant, Op, VariableIndex};
use vm_syntax::ast::{Argument, ExprId, ExprKind};
use vm_syntax::{Result, Span, reject};

use super::name::Access;
use super::{Generator, MAX_GATHERED, count};
use crate::scope::{Place, ScopeKind};

impl Generator<'_> {
    fn is_direct(&self, arguments: &[Argument]) -> bool {
        arguments.len() <= MAX_GATHERED
            && arguments.iter().all(|argument| {
                !matches!(argument, Argument::Mapping(_)) && self.starred(argument.value()).is_none()
            })
    }

    pub(super) fn call(&mut self, callee: ExprId, arguments: &[Argument], span: Span) -> Result<()> {
        self.doubt_call(callee);
        let (ExprKind::Attribute { object, name }, true) =
            (&self.tree[callee].kind, self.is_direct(arguments))
        else {
            self.expression(callee)?;
            return self.call_with(arguments, span);
        };
        let implicit = self.super_parts(*object)?;
        if implicit.is_none() {
            self.expression(*object)?;
        }
        let (loading, calling) =
            (self.attribute_span(self.tree[callee].span, *name), self.attribute_span(span, *name));
        let name = self.name_index(name.symbol);
        self.at(loading).emit(
            implicit.map_or(Op::LoadMethod { name }, |implicit| Op::LoadSuperMethod { name, implicit }),
        );
        self.direct_call(true, 0, arguments, calling)
    }

    /// If `object` is `super()` or `super(a, b)`, pushes `super`, the class and the instance, and
    /// tells whether the last two were implicit.
    fn super_parts(&mut self, object: ExprId) -> Result<Option<bool>> {
        let ExprKind::Call { callee, arguments } = &self.tree[object].kind else { return Ok(None) };
        if !matches!(self.tree[*callee].kind, ExprKind::Name(name) if &self.symbols[name] == "super")
            || !self.is_direct(arguments)
        {
            return Ok(None);
        }
        let (scope, class) = (self.unit.scope, self.scopes.implicit.class);
        match arguments[..] {
            [Argument::Positional(class), Argument::Positional(instance)] => {
                self.expressions([*callee, class, instance]).map(|()| Some(false))
            }
            [] if self.scopes[scope].kind == ScopeKind::Function
                && self.unit.out.code.positional_count > 0
                && matches!(self.scopes.place(scope, class), Place::Variable(_)) =>
            {
                self.expression(*callee)?;
                self.access(class, Access::Load);
                let variable = VariableIndex(0);
                let is_captured = self.unit.out.code.variables[0].kind == vm_bytecode::VariableKind::Cell;
                self.emit(if is_captured { Op::LoadDeref { variable } } else { Op::LoadFast { variable } });
                Ok(Some(true))
            }
            _ => Ok(None),
        }
    }

    /// Calls the value on top.
    fn call_with(&mut self, arguments: &[Argument], span: Span) -> Result<()> {
        if self.is_direct(arguments) {
            return self.direct_call(false, 0, arguments, span);
        }
        match positional(arguments)[..] {
            [only] if let Some(iterable) = self.starred(only) => self.expression(iterable)?,
            ref items => self.list(items, span)?,
        }
        self.call_with_list(arguments, span)
    }

    /// Calls with `pushed` arguments that are already on the stack, and then `arguments`.
    fn direct_call(
        &mut self,
        is_method: bool,
        pushed: usize,
        arguments: &[Argument],
        span: Span,
    ) -> Result<()> {
        let names = self.keyword_names(arguments)?;
        self.expressions(arguments.iter().map(|argument| argument.value()))?;
        let len = count(pushed + arguments.len());
        let names = (!names.is_empty()).then(|| self.unit.out.constant(Constant::Tuple(names.into())));
        self.at(span).emit(match (is_method, names) {
            (false, None) => Op::CallFunction { len },
            (true, None) => Op::CallMethod { len },
            (false, Some(names)) => Op::CallFunctionKw { len, names },
            (true, Some(names)) => Op::CallMethodKw { len, names },
        });
        Ok(())
    }

    /// Calls `__build_class__`, which lies under the body and the name. A generic class has one more base.
    pub(super) fn call_class_builder(
        &mut self,
        arguments: &[Argument],
        is_generic: bool,
        span: Span,
    ) -> Result<()> {
        if !is_generic && self.is_direct(arguments) {
            return self.direct_call(false, 2, arguments, span);
        }
        self.emit(Op::BuildList { len: count(2) });
        self.copy(1);
        self.list(&positional(arguments), span)?;
        self.emit(Op::ListExtend);
        if is_generic {
            self.copy(1);
            self.generic_base();
            self.emit(Op::ListAppend);
        }
        self.call_with_list(arguments, span)
    }

    /// Finishes a call whose callee and positional arguments are on the stack.
    fn call_with_list(&mut self, arguments: &[Argument], span: Span) -> Result<()> {
        self.keyword_names(arguments)?;
        let keywords: Vec<_> =
            arguments.iter().filter(|argument| !matches!(argument, Argument::Positional(_))).collect();
        match keywords[..] {
            [] => self.load_const(Constant::None),
            [only] if !matches!(only, Argument::Keyword(..)) => {
                return self.apply(Op::CallWithMapping, only.value(), span);
            }
            _ => self.at(span).emit(Op::BuildMap { len: count(0) }),
        }
        for argument in keywords {
            self.copy(3);
            self.copy(2);
            if let Argument::Keyword(name, value) = argument {
                self.load_const(Constant::str(&self.symbols[name.symbol]));
                self.apply(Op::BuildMap { len: count(1) }, *value, span)?;
            } else {
                self.expression(argument.value())?;
            }
            self.at(span).emit(Op::DictMerge);
        }
        self.at(span).emit(Op::CallFunctionEx);
        Ok(())
    }

    fn keyword_names(&self, arguments: &[Argument]) -> Result<Vec<Constant>> {
        let (mut names, mut seen) = (Vec::new(), HashSet::<_, foldhash::fast::FixedState>::default());
        for argument in arguments {
            let Argument::Keyword(name, value) = argument else { continue };
            let (text, span) = (&self.symbols[name.symbol], name.span.to(self.tree[*value].span));
            if text == "__debug__" {
                reject!(span, "cannot assign to __debug__");
            } else if !seen.insert(name.symbol) {
                reject!(span, "keyword argument repeated: {text}");
            }
            names.push(Constant::str(text));
        }
        Ok(names)
    }
}

fn positional(arguments: &[Argument]) -> Vec<ExprId> {
    arguments
        .iter()
        .filter(|argument| matches!(argument, Argument::Positional(_)))
        .map(|argument| argument.value())
        .collect()
}
