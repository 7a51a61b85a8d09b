//! Statements.

use vm_runtime::{Result, Value, raise};
use vm_syntax::ast::{
    Alias, Block, Class, ExprId, ExprKind, For, Function, Handler, StmtId, StmtKind, Try, TypeParam,
    TypeParamKind, WithItem,
};

use super::expressions::Context;
use super::{Node, Reader};

/// A byte of source is priced at what this many levels of indentation take when printed.
const LEVELS_PER_BYTE: usize = 16;

impl Reader<'_> {
    pub(super) fn block(&mut self, node: &Node, field: &str) -> Result<Block> {
        self.depth += 1;
        let block = self.each(node, field, |this, item| {
            this.require(!item.is_none(), "None disallowed in statement list")?;
            this.grow(this.depth / LEVELS_PER_BYTE)?;
            this.statement(item)
        });
        self.depth -= 1;
        block
    }

    pub(super) fn filled<T>(&self, node: &Node, field: &str, items: Vec<T>) -> Result<Vec<T>> {
        self.require(!items.is_empty(), format_args!("empty {field} on {}", node.kind())).map(|()| items)
    }

    pub(super) fn body(&mut self, node: &Node) -> Result<Block> {
        self.block(node, "body").and_then(|body| self.filled(node, "body", body))
    }

    fn some<T>(
        &mut self,
        node: &Node,
        field: &str,
        read: impl FnMut(&mut Self, &Value) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.each(node, field, read).and_then(|items| self.filled(node, field, items))
    }

    fn targets(&mut self, node: &Node, context: Context) -> Result<Vec<ExprId>> {
        self.children(node, "targets", context).and_then(|targets| self.filled(node, "targets", targets))
    }

    fn single_target(&mut self, node: &Node, role: &str) -> Result<ExprId> {
        let target = self.child(node, "target", Context::Store)?;
        match &self.tree[target].kind {
            several @ (ExprKind::Tuple(_) | ExprKind::List(_) | ExprKind::Starred(_)) if self.is_strict() => {
                raise!(
                    self.vm,
                    SYSTEM_ERROR,
                    "invalid node type ({}) for {role} assignment",
                    several.description()
                )
            }
            _ => Ok(target),
        }
    }

    pub(super) fn type_ignore(&mut self, object: &Value) -> Result<()> {
        let node = &self.node(object, "type_ignore")?;
        let (line, tag) = (self.integer(&self.required(node, "lineno")?)?, self.required(node, "tag")?);
        let comment = format!("ignore{}", self.text(&tag, "string")?);
        self.ignored_lines.insert(line.into(), comment);
        Ok(())
    }

    pub(super) fn statement(&mut self, object: &Value) -> Result<StmtId> {
        let node = &self.placed(object, "stmt")?;
        // A ladder of `elif` is as deep as it is long, so it takes little native stack.
        let kind = match node.kind() {
            "If" => {
                let branches = vec![(self.value(node, "test")?, self.body(node)?)];
                StmtKind::If { branches, otherwise: self.block(node, "orelse")? }
            }
            _ => self.other_statement(node)?,
        };
        let span = self.finish(node);
        let id = self.tree.add_statement(kind, span);
        if !self.is_strict() {
            let line = self.vm.try_get_attr(object, &self.place[0])?.and_then(|line| line.as_i64());
            let ignored = line.and_then(|line| self.ignored_lines.get(&line)).cloned();
            let comment =
                ignored.or(self.optional(node, "type_comment", |this, it| this.text(it, "string"))?);
            self.grow(comment.as_ref().map_or(0, String::len))?;
            self.type_comments.extend(comment.map(|comment| (id, comment)));
        }
        Ok(id)
    }

    #[inline(never)]
    fn other_statement(&mut self, node: &Node) -> Result<StmtKind> {
        let is_async = node.kind().starts_with("Async");
        Ok(match node.kind() {
            "Pass" => StmtKind::Pass,
            "Break" => StmtKind::Break,
            "Continue" => StmtKind::Continue,
            "Expr" => StmtKind::Expr(self.value(node, "value")?),
            "Return" => StmtKind::Return(self.optional_value(node, "value")?),
            "Delete" => StmtKind::Delete(self.targets(node, Context::Del)?),
            "Assign" => StmtKind::Assign {
                targets: self.targets(node, Context::Store)?,
                value: self.value(node, "value")?,
            },
            "AugAssign" => StmtKind::AugAssign {
                target: self.single_target(node, "augmented")?,
                op: self.operator(node)?,
                value: self.value(node, "value")?,
            },
            "AnnAssign" => {
                let (target, simple) =
                    (self.single_target(node, "annotated")?, self.present(node, "simple")?);
                let (is_name, is_simple) =
                    (matches!(self.tree[target].kind, ExprKind::Name(_)), self.integer(&simple)? != 0);
                if is_simple && !is_name && self.is_strict() {
                    raise!(self.vm, TYPE_ERROR, "AnnAssign with simple non-Name target");
                }
                self.tree.expression_mut(target).parenthesized = is_name && !is_simple;
                let annotation = self.value(node, "annotation")?;
                StmtKind::AnnAssign { target, annotation, value: self.optional_value(node, "value")? }
            }
            "Raise" => {
                let (exception, cause) =
                    (self.optional_value(node, "exc")?, self.optional_value(node, "cause")?);
                if exception.is_none() && cause.is_some() {
                    raise!(self.vm, VALUE_ERROR, "Raise with cause but no exception");
                }
                StmtKind::Raise { exception, cause }
            }
            "Assert" => StmtKind::Assert {
                test: self.value(node, "test")?,
                message: self.optional_value(node, "msg")?,
            },
            kind @ ("Global" | "Nonlocal") => {
                let span = self.finish(node);
                let names = self.some(node, "names", |this, name| this.identifier(name, span))?;
                if kind == "Global" { StmtKind::Global(names) } else { StmtKind::Nonlocal(names) }
            }
            "Import" => StmtKind::Import(self.some(node, "names", Self::alias)?),
            "ImportFrom" => {
                let level = self.optional(node, "level", |this, level| this.integer(level))?.unwrap_or(0);
                self.require(level >= 0, "Negative ImportFrom level")?;
                let (level, mut names) = (level.max(0) as u32, self.some(node, "names", Self::alias)?);
                self.grow(level as usize)?;
                if matches!(&names[..], [only] if &self.tree.symbols[only.name.symbol] == "*") {
                    names.clear();
                }
                StmtKind::ImportFrom { level, module: self.optional_name(node, "module")?, names }
            }
            "While" => StmtKind::While {
                test: self.value(node, "test")?,
                body: self.body(node)?,
                otherwise: self.block(node, "orelse")?,
            },
            "For" | "AsyncFor" => StmtKind::For(Box::new(For {
                is_async,
                target: self.child(node, "target", Context::Store)?,
                iterable: self.value(node, "iter")?,
                body: self.body(node)?,
                otherwise: self.block(node, "orelse")?,
            })),
            "With" | "AsyncWith" => StmtKind::With {
                is_async,
                items: self.some(node, "items", Self::with_item)?,
                body: self.body(node)?,
            },
            "Try" | "TryStar" => StmtKind::Try(Box::new(self.attempt(node)?)),
            "Match" => StmtKind::Match {
                subject: self.value(node, "subject")?,
                cases: self.some(node, "cases", Self::case)?,
            },
            "FunctionDef" | "AsyncFunctionDef" => StmtKind::Function(Box::new(Function {
                is_async,
                name: self.name(node, "name")?,
                decorators: self.values(node, "decorator_list")?,
                type_params: self.each(node, "type_params", Self::type_param)?,
                params: self.parameters(&self.present(node, "args")?)?,
                returns: self.optional_value(node, "returns")?,
                body: self.body(node)?,
            })),
            "ClassDef" => StmtKind::Class(Box::new(Class {
                name: self.name(node, "name")?,
                decorators: self.values(node, "decorator_list")?,
                type_params: self.each(node, "type_params", Self::type_param)?,
                arguments: self.arguments(node, "bases")?,
                body: self.body(node)?,
            })),
            "TypeAlias" => StmtKind::TypeAlias {
                name: self.bare_name(node, "name", "TypeAlias with non-Name name")?,
                type_params: self.each(node, "type_params", Self::type_param)?,
                value: self.value(node, "value")?,
            },
            _ => return Err(self.unexpected(node)),
        })
    }

    fn attempt(&mut self, node: &Node) -> Result<Try> {
        let (kind, body) = (node.kind(), self.body(node)?);
        let handlers =
            self.each(node, "handlers", |this, handler| this.handler(handler, kind == "TryStar"))?;
        let (otherwise, finally) = (self.block(node, "orelse")?, self.block(node, "finalbody")?);
        if handlers.is_empty() {
            self.require(
                !finally.is_empty(),
                format_args!("{kind} has neither except handlers nor finalbody"),
            )?;
            self.require(otherwise.is_empty(), format_args!("{kind} has orelse but no except handlers"))?;
        }
        let are_typed = handlers.iter().all(|handler| handler.class.is_some() || !handler.is_star);
        self.require(are_typed, "TryStar has a handler without a type")?;
        for handler in handlers.iter().rev().skip(1) {
            self.require_syntax(handler.class.is_some(), handler.span, "default 'except:' must be last")?;
        }
        Ok(Try { body, handlers, otherwise, finally })
    }

    pub(super) fn handler(&mut self, object: &Value, is_star: bool) -> Result<Handler> {
        let node = &self.placed(object, "excepthandler")?;
        if node.kind() != "ExceptHandler" {
            return Err(self.unexpected(node));
        }
        let (class, name) = (self.optional_value(node, "type")?, self.optional_name(node, "name")?);
        let body = self.body(node)?;
        Ok(Handler { is_star, class, name, body, span: self.finish(node) })
    }

    pub(super) fn alias(&mut self, object: &Value) -> Result<Alias> {
        let node = &self.placed(object, "alias")?;
        Ok(Alias { name: self.name(node, "name")?, rename: self.optional_name(node, "asname")? })
    }

    pub(super) fn with_item(&mut self, object: &Value) -> Result<WithItem> {
        let node = &self.node(object, "withitem")?;
        Ok(WithItem {
            manager: self.value(node, "context_expr")?,
            target: self
                .optional(node, "optional_vars", |this, target| this.expression(target, Context::Store))?,
        })
    }

    pub(super) fn type_param(&mut self, object: &Value) -> Result<TypeParam> {
        let node = &self.placed(object, "type_param")?;
        let (kind, bound) = match node.kind() {
            "TypeVar" => (TypeParamKind::TypeVar, self.optional_value(node, "bound")?),
            "TypeVarTuple" => (TypeParamKind::TypeVarTuple, None),
            "ParamSpec" => (TypeParamKind::ParamSpec, None),
            _ => return Err(self.unexpected(node)),
        };
        let name = self.name(node, "name").and_then(|name| self.check_variable(name))?;
        Ok(TypeParam { kind, name, bound, default: self.optional_value(node, "default_value")? })
    }
}
