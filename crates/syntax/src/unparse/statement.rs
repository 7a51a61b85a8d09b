//! Statements, patterns, and the parts of them that `ast.unparse` takes alone.

use super::{ATOM, Style, TEST, TUPLE, Unparser, YIELD, literal, separated};
use crate::Result;
use crate::ast::{
    Alias, Argument, Block, Case, Clause, ExprId, Field, Handler, Name, Param, PatternId, PatternKind,
    StmtId, StmtKind, TypeParam, WithItem,
};

/// Any piece of a tree.
pub enum Fragment {
    Module(Block),
    Statements(Block),
    Expression(ExprId),
    Pattern(PatternId),
    Parameters(Vec<Param>),
    Argument(Argument),
    Alias(Alias),
    WithItem(WithItem),
    Clause(Clause),
    Case(Case),
    Handler(Handler),
    TypeParam(TypeParam),
    Field { field: Field, is_template: bool },
}

fn new_line(out: &mut String, depth: usize, text: &str) {
    if !out.is_empty() {
        out.push('\n');
    }
    out.extend(std::iter::repeat_n("    ", depth).chain([text]));
}

impl Unparser<'_> {
    pub fn fragment(&self, fragment: &Fragment) -> Result<String> {
        let mut text = String::new();
        let out = &mut text;
        match fragment {
            Fragment::Module(body) => self.documented(out, 0, body)?,
            Fragment::Statements(body) => self.block(out, 0, body)?,
            Fragment::Expression(id) => self.write(out, "", *id, TEST)?,
            Fragment::Pattern(id) => self.pattern(out, "", *id, 0)?,
            Fragment::Parameters(params) => self.parameters(out, params)?,
            Fragment::Argument(argument) => self.argument(out, "", *argument)?,
            Fragment::Alias(alias) => self.aliases(out, std::slice::from_ref(alias)),
            Fragment::WithItem(item) => self.with_item(out, "", item)?,
            Fragment::Clause(clause) => self.clause(out, clause)?,
            Fragment::Case(case) => self.case(out, 0, case)?,
            Fragment::Handler(handler) => self.handler(out, 0, handler)?,
            Fragment::TypeParam(param) => self.type_param(out, "", param)?,
            Fragment::Field { field, is_template } => self.lone_field(out, field, *is_template)?,
        }
        Ok(text)
    }

    fn name(&self, out: &mut String, prefix: &str, name: impl Into<Option<Name>>) {
        out.extend(name.into().into_iter().flat_map(|name| [prefix, &self.symbols[name.symbol]]));
    }

    fn block(&self, out: &mut String, depth: usize, block: &[StmtId]) -> Result<()> {
        block.iter().try_for_each(|&id| self.statement(out, depth, id))
    }

    fn documented(&self, out: &mut String, depth: usize, block: &[StmtId]) -> Result<()> {
        let Some(text) = self.tree.docstring(block) else { return self.block(out, depth, block) };
        let is_marked = matches!(self.tree[block[0]].kind, StmtKind::Expr(it) if self.tree[it].has_u_prefix);
        new_line(out, depth, if is_marked { "u" } else { "" });
        out.push_str(&literal::docstring(text));
        self.block(out, depth, &block[1..])
    }

    fn type_comment(&self, out: &mut String, ending: &str, id: StmtId) {
        out.push_str(ending);
        if let Style::Source(comments) = self.style {
            out.extend(comments.get(&id).into_iter().flat_map(|comment| [" # type: ", comment]));
        }
    }

    /// Ends a header, and writes the block under it.
    fn suite(&self, out: &mut String, depth: usize, block: &[StmtId]) -> Result<()> {
        out.push(':');
        self.block(out, depth + 1, block)
    }

    /// A clause that is left out if it is empty.
    fn further(&self, out: &mut String, depth: usize, word: &str, block: &[StmtId]) -> Result<()> {
        if block.is_empty() {
            return Ok(());
        }
        new_line(out, depth, word);
        self.suite(out, depth, block)
    }

    fn statement(&self, out: &mut String, depth: usize, id: StmtId) -> Result<()> {
        (self.check_depth)(self.tree[id].span)?;
        let kind = &self.tree[id].kind;
        let decorators = match kind {
            StmtKind::Function(it) => Some(&it.decorators),
            StmtKind::Class(it) => Some(&it.decorators),
            _ => None,
        };
        if decorators.is_some() && !out.is_empty() {
            out.push('\n');
        }
        for &decorator in decorators.into_iter().flatten() {
            new_line(out, depth, "@");
            self.write(out, "", decorator, TEST)?;
        }
        new_line(out, depth, "");
        match kind {
            StmtKind::Pass => out.push_str("pass"),
            StmtKind::Break => out.push_str("break"),
            StmtKind::Continue => out.push_str("continue"),
            StmtKind::Expr(value) => self.write(out, "", *value, YIELD)?,
            StmtKind::Assign { targets, value } => {
                self.list(out, targets, " = ", TUPLE)?;
                self.write(out, " = ", *value, TEST)?;
                self.type_comment(out, "", id);
            }
            StmtKind::AugAssign { target, op, value } => {
                self.write(out, "", *target, TEST)?;
                self.write(out, &format!(" {}= ", op.symbol()), *value, TEST)?;
            }
            StmtKind::AnnAssign { target, annotation, value } => {
                self.write(out, "", *target, if self.tree[*target].parenthesized { ATOM + 1 } else { TEST })?;
                self.write(out, ": ", *annotation, TEST)?;
                self.optional(out, " = ", *value)?;
            }
            StmtKind::Delete(targets) => {
                out.push_str("del ");
                self.list(out, targets, ", ", TEST)?;
            }
            StmtKind::Return(value) => {
                out.push_str("return");
                self.optional(out, " ", *value)?;
            }
            StmtKind::Raise { exception, cause } => {
                out.push_str("raise");
                self.optional(out, " ", *exception)?;
                self.optional(out, " from ", *cause)?;
            }
            StmtKind::Assert { test, message } => {
                self.write(out, "assert ", *test, TEST)?;
                self.optional(out, ", ", *message)?;
            }
            StmtKind::Global(names) | StmtKind::Nonlocal(names) => {
                out.push_str(if matches!(kind, StmtKind::Global(_)) { "global " } else { "nonlocal " });
                separated(", ", names).for_each(|(separator, &name)| self.name(out, separator, name));
            }
            StmtKind::Import(names) => {
                out.push_str("import ");
                self.aliases(out, names);
            }
            StmtKind::ImportFrom { level, module, names } => {
                out.extend(["from ", &".".repeat(*level as usize)]);
                self.name(out, "", *module);
                out.push_str(if names.is_empty() { " import *" } else { " import " });
                self.aliases(out, names);
            }
            StmtKind::TypeAlias { name, type_params, value } => {
                self.generic(out, "type ", *name, type_params)?;
                self.write(out, " = ", *value, TEST)?;
            }
            _ => self.compound(out, depth, id)?,
        }
        Ok(())
    }

    fn compound(&self, out: &mut String, depth: usize, id: StmtId) -> Result<()> {
        match &self.tree[id].kind {
            StmtKind::If { branches, otherwise } => {
                let (mut branches, mut otherwise) = (Vec::from_iter(branches), otherwise);
                while let [only] = otherwise[..]
                    && let StmtKind::If { branches: more, otherwise: rest } = &self.tree[only].kind
                {
                    branches.extend(more);
                    otherwise = rest;
                }
                for (index, (test, body)) in branches.into_iter().enumerate() {
                    if index > 0 {
                        new_line(out, depth, "el");
                    }
                    self.write(out, "if ", *test, TEST)?;
                    self.suite(out, depth, body)?;
                }
                self.further(out, depth, "else", otherwise)
            }
            StmtKind::While { test, body, otherwise } => {
                self.write(out, "while ", *test, TEST)?;
                self.suite(out, depth, body)?;
                self.further(out, depth, "else", otherwise)
            }
            StmtKind::For(it) => {
                self.write(out, if it.is_async { "async for " } else { "for " }, it.target, TUPLE)?;
                self.write(out, " in ", it.iterable, TEST)?;
                self.type_comment(out, ":", id);
                self.block(out, depth + 1, &it.body)?;
                self.further(out, depth, "else", &it.otherwise)
            }
            StmtKind::With { is_async, items, body } => {
                out.push_str(if *is_async { "async with " } else { "with " });
                separated(", ", items)
                    .try_for_each(|(separator, item)| self.with_item(out, separator, item))?;
                self.type_comment(out, ":", id);
                self.block(out, depth + 1, body)
            }
            StmtKind::Try(it) => {
                out.push_str("try");
                self.suite(out, depth, &it.body)?;
                it.handlers.iter().try_for_each(|handler| self.handler(out, depth, handler))?;
                self.further(out, depth, "else", &it.otherwise)?;
                self.further(out, depth, "finally", &it.finally)
            }
            StmtKind::Match { subject, cases } => {
                self.write(out, "match ", *subject, TEST)?;
                out.push(':');
                cases.iter().try_for_each(|case| self.case(out, depth + 1, case))
            }
            StmtKind::Function(it) => {
                self.generic(out, if it.is_async { "async def " } else { "def " }, it.name, &it.type_params)?;
                out.push('(');
                self.parameters(out, &it.params)?;
                out.push(')');
                self.optional(out, " -> ", it.returns)?;
                self.type_comment(out, ":", id);
                self.documented(out, depth + 1, &it.body)
            }
            StmtKind::Class(it) => {
                self.generic(out, "class ", it.name, &it.type_params)?;
                if !it.arguments.is_empty() {
                    self.arguments(out, &it.arguments)?;
                }
                out.push(':');
                self.documented(out, depth + 1, &it.body)
            }
            _ => Ok(()),
        }
    }

    fn aliases(&self, out: &mut String, aliases: &[Alias]) {
        for (separator, alias) in separated(", ", aliases) {
            self.name(out, separator, alias.name);
            self.name(out, " as ", alias.rename);
        }
    }

    fn with_item(&self, out: &mut String, prefix: &str, item: &WithItem) -> Result<()> {
        self.write(out, prefix, item.manager, TEST)?;
        self.optional(out, " as ", item.target)
    }

    fn handler(&self, out: &mut String, depth: usize, handler: &Handler) -> Result<()> {
        new_line(out, depth, if handler.is_star { "except*" } else { "except" });
        self.optional(out, " ", handler.class)?;
        self.name(out, " as ", handler.name);
        self.suite(out, depth, &handler.body)
    }

    fn generic(&self, out: &mut String, keyword: &str, name: Name, params: &[TypeParam]) -> Result<()> {
        self.name(out, keyword, name);
        for (index, param) in params.iter().enumerate() {
            self.type_param(out, if index == 0 { "[" } else { ", " }, param)?;
        }
        out.extend(params.first().map(|_| ']'));
        Ok(())
    }

    fn type_param(&self, out: &mut String, prefix: &str, param: &TypeParam) -> Result<()> {
        out.push_str(prefix);
        self.name(out, ["", "*", "**"][param.kind as usize], param.name);
        self.optional(out, ": ", param.bound)?;
        self.optional(out, " = ", param.default)
    }

    fn case(&self, out: &mut String, depth: usize, case: &Case) -> Result<()> {
        new_line(out, depth, "case ");
        self.pattern(out, "", case.pattern, 0)?;
        self.optional(out, " if ", case.guard)?;
        self.suite(out, depth, &case.body)
    }

    /// Of the levels, `as` has 0, `|` has 1, and all else 2.
    fn pattern(&self, out: &mut String, prefix: &str, id: PatternId, needed: u8) -> Result<()> {
        (self.check_depth)(self.tree[id].span)?;
        let kind = &self.tree[id].kind;
        let (open, close) = match kind {
            PatternKind::As(Some(_), _) if needed > 0 => ("(", ")"),
            PatternKind::Or(_) if needed > 1 => ("(", ")"),
            PatternKind::Sequence(_) => ("[", "]"),
            PatternKind::Mapping { .. } => ("{", "}"),
            PatternKind::Class { .. } => ("", ")"),
            PatternKind::Star(_) => ("*", ""),
            _ => ("", ""),
        };
        let all = |out: &mut String, separator, items: &[PatternId], needed| {
            separated(separator, items)
                .try_for_each(|(separator, &it)| self.pattern(out, separator, it, needed))
        };
        out.extend([prefix, open]);
        match kind {
            PatternKind::Value(value) => self.write(out, "", *value, TEST)?,
            PatternKind::As(None, name) | PatternKind::Star(name) => {
                out.push_str(name.map_or("_", |name| &self.symbols[name.symbol]));
            }
            PatternKind::As(Some(inner), name) => {
                self.pattern(out, "", *inner, 1)?;
                self.name(out, " as ", *name);
            }
            PatternKind::Or(options) => all(out, " | ", options, 2)?,
            PatternKind::Sequence(items) => all(out, ", ", items, 0)?,
            PatternKind::Mapping { entries, rest } => {
                for (separator, &(key, pattern)) in separated(", ", entries) {
                    self.write(out, separator, key, TEST)?;
                    self.pattern(out, ": ", pattern, 0)?;
                }
                self.name(out, if entries.is_empty() { "**" } else { ", **" }, *rest);
            }
            PatternKind::Class { class, positional, keywords } => {
                self.write(out, "", *class, ATOM)?;
                out.push('(');
                all(out, ", ", positional, 0)?;
                for (index, &(name, pattern)) in keywords.iter().enumerate() {
                    self.name(out, if index + positional.len() > 0 { ", " } else { "" }, name);
                    self.pattern(out, "=", pattern, 0)?;
                }
            }
        }
        out.push_str(close);
        Ok(())
    }
}
