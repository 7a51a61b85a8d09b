//! Statements: the simple ones, and the way in to the rest.

use vm_bytecode::{Constant, Intrinsic, Op};
use vm_syntax::ast::{Alias, ExprId, ExprKind, Name, StmtId, StmtKind};
use vm_syntax::{Mode, Result, Span, reject};

use super::{Generator, count};
use crate::fold::fold;
use crate::scope::MODULE;

impl<'a> Generator<'a> {
    pub(super) fn block(&mut self, block: &[StmtId]) -> Result<()> {
        block.iter().try_for_each(|&statement| self.statement(statement))
    }

    fn statement(&mut self, id: StmtId) -> Result<()> {
        let (tree, span) = (self.tree, self.tree[id].span);
        self.guard.check(span)?;

        self.at(span);
        match &tree[id].kind {
            StmtKind::Global(_) | StmtKind::Nonlocal(_) => Ok(()),
            StmtKind::Pass => self.do_nothing(),
            &StmtKind::Expr(value) if self.options.mode == Mode::Interactive && self.unit.scope == MODULE => {
                self.apply(Op::PrintExpr, value, span)
            }
            &StmtKind::Expr(value) if fold(tree, self.guard, value).is_some() => self.do_nothing(),
            &StmtKind::Expr(value) => self.expression(value).map(|()| self.tidying().emit(Op::PopTop)),
            StmtKind::Assign { targets, value } => self.assignment(targets, *value),
            &StmtKind::AugAssign { target, op, value } => self.augmented_assignment(target, op, value, span),
            &StmtKind::AnnAssign { target, annotation, value } => {
                self.annotated_assignment(id, target, annotation, value)
            }
            StmtKind::Delete(targets) => targets.iter().try_for_each(|&target| self.delete(target)),
            StmtKind::Break => self.leave_loop(true, span),
            StmtKind::Continue => self.leave_loop(false, span),
            &StmtKind::Return(value) => self.return_statement(value, span),
            &StmtKind::Raise { exception, cause } => {
                let operands = exception.into_iter().chain(cause);
                self.expressions(operands.clone())?;
                self.at(span).emit(Op::RaiseVarargs { len: count(operands.count()) });
                Ok(())
            }
            StmtKind::Assert { .. } if self.options.optimize > 0 => Ok(()),
            &StmtKind::Assert { test, message } => self.assertion(test, message, span),
            StmtKind::Import(aliases) => {
                aliases.iter().for_each(|alias| self.import(alias, span));
                Ok(())
            }
            StmtKind::ImportFrom { level, module, names } => self.import_from(*level, *module, names, span),
            StmtKind::If { branches, otherwise } => self.if_statement(branches, otherwise),
            StmtKind::While { test, body, otherwise } => self.while_loop(*test, body, otherwise),
            StmtKind::For(for_loop) => self.for_loop(for_loop),
            StmtKind::With { is_async, items, body } => self.with_statement(*is_async, items, body),
            StmtKind::Try(attempt) => self.try_statement(attempt),
            StmtKind::Match { subject, cases } => self.match_statement(*subject, cases),
            StmtKind::Function(function) => self.function_definition(id, function),
            StmtKind::Class(class) => self.class_definition(id, class),
            StmtKind::TypeAlias { name, type_params, value } => {
                self.type_alias(id, *name, type_params, *value)
            }
        }
    }

    fn do_nothing(&mut self) -> Result<()> {
        self.emit(Op::Nop);
        Ok(())
    }

    fn assertion(&mut self, test: ExprId, message: Option<ExprId>, span: Span) -> Result<()> {
        if matches!(&self.tree[test].kind, ExprKind::Tuple(items) if !items.is_empty()) {
            self.warn(span, "assertion is always true, perhaps remove parentheses?");
        }
        let [holds] = self.labels();
        self.jump_if(test, true, holds)?;
        self.at(span).emit(Op::LoadIntrinsic { which: Intrinsic::AssertionError });
        message.map_or(Ok(()), |message| self.apply(Op::CallFunction { len: count(1) }, message, span))?;
        self.at(self.tree[test].span).emit(Op::RaiseVarargs { len: count(1) });
        self.bind(holds);
        Ok(())
    }

    fn import(&mut self, alias: &Alias, span: Span) {
        self.at(span).load_const(Constant::Int(0));
        self.load_const(Constant::None);
        let name = self.name_index(alias.name.symbol);
        self.emit(Op::ImportName { name });
        let path = self.symbols.shared(alias.name.symbol);
        let parts: Vec<_> = path.split('.').map(|part| self.symbols.intern(part)).collect();
        for &part in parts.iter().skip(1).filter(|_| alias.rename.is_some()) {
            let name = self.name_index(part);
            self.emit(Op::ImportFrom { name });
        }
        self.store(Name { symbol: alias.rename.map_or(parts[0], |name| name.symbol), span });
    }

    fn import_from(&mut self, level: u32, module: Option<Name>, aliases: &[Alias], span: Span) -> Result<()> {
        let module = module.map_or_else(|| self.symbols.intern(""), |module| module.symbol);
        if level == 0 && &self.symbols[module] == "__future__" && span.end > self.futures.end {
            reject!(span, "from __future__ imports must occur at the beginning of the file");
        }
        self.load_const(Constant::Int(level.into()));
        let wanted = aliases
            .iter()
            .map(|alias| &self.symbols[alias.name.symbol])
            .chain(aliases.is_empty().then_some("*"));
        self.load_const(Constant::Tuple(wanted.map(Constant::str).collect()));
        let name = self.name_index(module);
        self.emit(Op::ImportName { name });
        for alias in aliases {
            let name = self.name_index(alias.name.symbol);
            self.at(span).copy(1);
            self.emit(Op::ImportFrom { name });
            self.store(Name { span, ..alias.rename.unwrap_or(alias.name) });
        }
        self.emit(if aliases.is_empty() { Op::ImportStar } else { Op::PopTop });
        Ok(())
    }
}
