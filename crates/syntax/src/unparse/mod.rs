//! A tree back to text.

mod literal;
mod statement;
mod string;

use std::collections::HashMap;

use self::literal::spell;
pub use self::statement::Fragment;
use crate::SortCompactly;
use crate::ast::{
    Argument, Clause, Collection, Comparison, Comprehension, ExprId, ExprKind, Literal, Param, ParamKind,
    StmtId, Tree,
};
use crate::{BinaryOp, Result, Span, Symbols};

/// Python has two spellings, which differ in a few spaces, parentheses and quotes.
#[derive(Clone, Copy)]
pub enum Style<'a> {
    /// That of postponed annotations.
    Annotation,
    /// That of `ast.unparse`, with the type comments of some statements.
    Source(&'a HashMap<StmtId, String>),
}

/// How tightly an expression binds.
type Level = u8;

const NAMED: Level = 0;
const TUPLE: Level = 1;
const YIELD: Level = 2;
const TEST: Level = 3;
const OR: Level = 4;
const AND: Level = 5;
const NOT: Level = 6;
const COMPARISON: Level = 7;
const BIT_OR: Level = 8;
const FACTOR: Level = 14;
const POWER: Level = 15;
const AWAIT: Level = 16;
const ATOM: Level = 17;

fn level_of(kind: &ExprKind, is_annotation: bool) -> Level {
    match kind {
        ExprKind::Tuple(items) if !items.is_empty() => TUPLE,
        ExprKind::Named { .. } if is_annotation => TUPLE,
        ExprKind::Yield(_) | ExprKind::YieldFrom(_) if !is_annotation => YIELD,
        ExprKind::Named { .. } | ExprKind::Yield(_) | ExprKind::YieldFrom(_) => NAMED,
        ExprKind::Literal(Literal::Int(..0)) => FACTOR,
        ExprKind::Literal(Literal::Float(it) | Literal::Imaginary(it)) if it.is_sign_negative() => FACTOR,
        ExprKind::Literal(Literal::BigInt { digits, .. }) if digits.starts_with('-') => FACTOR,
        ExprKind::Conditional { .. } | ExprKind::Lambda { .. } => TEST,
        ExprKind::Or(_) => OR,
        ExprKind::And(_) => AND,
        ExprKind::Not(_) => NOT,
        ExprKind::Compare { .. } => COMPARISON,
        ExprKind::Binary { op, .. } => match op {
            BinaryOp::Or => BIT_OR,
            BinaryOp::Xor => BIT_OR + 1,
            BinaryOp::And => BIT_OR + 2,
            BinaryOp::LShift | BinaryOp::RShift => BIT_OR + 3,
            BinaryOp::Add | BinaryOp::Sub => BIT_OR + 4,
            BinaryOp::Pow => POWER,
            _ => BIT_OR + 5,
        },
        ExprKind::Unary { .. } => FACTOR,
        ExprKind::Await(_) => AWAIT,
        _ => ATOM,
    }
}

pub struct Unparser<'a> {
    pub source: &'a str,
    pub tree: &'a Tree,
    pub symbols: &'a Symbols,
    /// Called on the way into each node. It bounds the recursion by failing.
    pub check_depth: &'a dyn Fn(Span) -> Result<()>,
    /// About how long the tree's source is, or would be.
    pub size: usize,
    pub style: Style<'a>,
}

impl Unparser<'_> {
    fn is_annotation(&self) -> bool {
        matches!(self.style, Style::Annotation)
    }

    /// Writes a part that may be missing.
    fn optional(&self, out: &mut String, prefix: &str, id: Option<ExprId>) -> Result<()> {
        id.map_or(Ok(()), |id| self.write(out, prefix, id, TEST))
    }

    pub fn text(&self, id: ExprId) -> Result<String> {
        let mut out = String::new();
        self.write(&mut out, "", id, TEST).map(|()| out)
    }

    /// Writes `prefix`, then the expression, in parentheses if it binds less tightly than `needed`.
    fn write(&self, out: &mut String, prefix: &str, id: ExprId, needed: Level) -> Result<()> {
        (self.check_depth)(self.tree[id].span)?;
        let level = level_of(&self.tree[id].kind, self.is_annotation());
        let (open, close) = if level < needed { ("(", ")") } else { ("", "") };
        out.extend([prefix, open]);
        self.bare(out, id, level)?;
        out.push_str(close);
        Ok(())
    }

    fn list(&self, out: &mut String, items: &[ExprId], separator: &str, needed: Level) -> Result<()> {
        separated(separator, items)
            .try_for_each(|(separator, &item)| self.write(out, separator, item, needed))
    }

    fn bare(&self, out: &mut String, id: ExprId, level: Level) -> Result<()> {
        let kind = &self.tree[id].kind;
        let (open, close) = match kind {
            ExprKind::Comprehension(it) if it.collection == Collection::Generator => ("(", ")"),
            ExprKind::Comprehension(it) if it.collection == Collection::List => ("[", "]"),
            ExprKind::Set(items) if items.is_empty() => ("{*()", "}"),
            ExprKind::Comprehension(_) | ExprKind::Set(_) | ExprKind::Dict(_) => ("{", "}"),
            ExprKind::List(_) => ("[", "]"),
            ExprKind::Tuple(items) if items.is_empty() => ("(", ")"),
            ExprKind::Tuple(items) if items.len() == 1 => ("", ","),
            ExprKind::Yield(_) | ExprKind::YieldFrom(_) => ("yield", ""),
            ExprKind::Subscript { .. } => ("", "]"),
            _ => ("", ""),
        };
        let yielded = if self.is_annotation() { TEST } else { ATOM };
        out.push_str(open);
        match kind {
            ExprKind::Literal(value) => {
                out.extend([if self.tree[id].has_u_prefix { "u" } else { "" }, &spell(value)]);
            }
            ExprKind::Name(name) => out.push_str(&self.symbols[*name]),
            ExprKind::Attribute { object, name } => {
                self.write(out, "", *object, ATOM)?;
                let is_integer = match self.tree[*object].kind {
                    ExprKind::Literal(Literal::Int(_) | Literal::BigInt { .. }) => true,
                    ExprKind::Literal(Literal::Bool(_)) => !self.is_annotation(),
                    _ => false,
                };
                out.extend([if is_integer { " ." } else { "." }, &self.symbols[name.symbol]]);
            }
            ExprKind::Subscript { object, key } => {
                self.write(out, "", *object, ATOM)?;
                let is_bare = self.is_annotation() || matches!(self.tree[*key].kind, ExprKind::Tuple(_));
                self.write(out, "[", *key, if is_bare { TUPLE } else { TEST })?;
            }
            ExprKind::Slice([start, stop, step]) => {
                self.optional(out, "", *start)?;
                out.push(':');
                self.optional(out, "", *stop)?;
                self.optional(out, ":", *step)?;
            }
            ExprKind::Starred(inner) => self.write(out, "*", *inner, BIT_OR)?,
            ExprKind::Call { callee, arguments } => {
                self.write(out, "", *callee, ATOM)?;
                self.arguments(out, arguments)?;
            }
            ExprKind::Unary { op, operand } => self.write(out, op.symbol(), *operand, level)?,
            ExprKind::Not(operand) => self.write(out, "not ", *operand, level)?,
            ExprKind::Binary { left, op, right } => {
                self.write(out, "", *left, level + Level::from(level == POWER))?;
                self.write(out, &format!(" {} ", op.symbol()), *right, level + Level::from(level != POWER))?;
            }
            ExprKind::Compare { first, rest } => {
                self.write(out, "", *first, level + 1)?;
                for &(comparison, operand) in rest {
                    self.write(out, &format!(" {} ", comparison_symbol(comparison)), operand, level + 1)?;
                }
            }
            ExprKind::And(operands) | ExprKind::Or(operands) => {
                let mut needed = level + 1;
                for (word, &operand) in separated(if level == AND { " and " } else { " or " }, operands) {
                    self.write(out, word, operand, needed)?;
                    // `ast.unparse` holds each operand to a stricter level than the one before.
                    needed = ATOM.min(needed + Level::from(!self.is_annotation()));
                }
            }
            ExprKind::Conditional { test, then, otherwise } => {
                self.write(out, "", *then, OR)?;
                self.write(out, " if ", *test, OR)?;
                self.write(out, " else ", *otherwise, TEST)?;
            }
            ExprKind::Named { target, value } => {
                self.write(out, &format!("{} := ", &self.symbols[target.symbol]), *value, ATOM)?;
            }
            ExprKind::Lambda { params, body } => {
                let is_spaced =
                    params.first().is_some_and(|it| it.kind < ParamKind::Rest || !self.is_annotation());
                out.push_str(if is_spaced { "lambda " } else { "lambda" });
                self.parameters(out, params)?;
                self.write(out, ": ", *body, TEST)?;
            }
            ExprKind::Tuple(items) | ExprKind::List(items) | ExprKind::Set(items) => {
                self.list(out, items, ", ", TEST)?;
            }
            ExprKind::Dict(entries) => {
                for (separator, &(key, value)) in separated(", ", entries) {
                    out.push_str(separator);
                    self.entry(out, key, value)?;
                }
            }
            ExprKind::Comprehension(comprehension) => self.comprehension(out, comprehension)?,
            ExprKind::Await(operand) => self.write(out, "await ", *operand, ATOM)?,
            ExprKind::Yield(value) => value.map_or(Ok(()), |value| self.write(out, " ", value, yielded))?,
            ExprKind::YieldFrom(source) => self.write(out, " from ", *source, yielded)?,
            ExprKind::FString(parts) => self.formatted(out, parts, false)?,
            ExprKind::TString(parts) => self.formatted(out, parts, true)?,
        }
        out.push_str(close);
        Ok(())
    }

    fn entry(&self, out: &mut String, key: Option<ExprId>, value: ExprId) -> Result<()> {
        let Some(key) = key else { return self.write(out, "**", value, BIT_OR) };
        self.write(out, "", key, TEST)?;
        self.write(out, ": ", value, TEST)
    }

    fn arguments(&self, out: &mut String, arguments: &[Argument]) -> Result<()> {
        if let &[Argument::Positional(only)] = arguments
            && self.is_annotation()
            && matches!(&self.tree[only].kind, ExprKind::Comprehension(it) if it.collection == Collection::Generator)
        {
            return self.write(out, "", only, TEST);
        }
        let mut arguments = arguments.to_vec();
        arguments.sort_compactly_by_key(|argument| !matches!(argument, Argument::Positional(_)));
        out.push('(');
        separated(", ", &arguments).try_for_each(|(separator, &it)| self.argument(out, separator, it))?;
        out.push(')');
        Ok(())
    }

    fn argument(&self, out: &mut String, prefix: &str, argument: Argument) -> Result<()> {
        out.extend(match argument {
            Argument::Positional(_) => [prefix, "", ""],
            Argument::Keyword(name, _) => [prefix, &self.symbols[name.symbol], "="],
            Argument::Mapping(_) => [prefix, "", "**"],
        });
        self.write(out, "", argument.value(), TEST)
    }

    fn parameters(&self, out: &mut String, params: &[Param]) -> Result<()> {
        let mut previous = ParamKind::Positional;
        for (index, (separator, param)) in separated(", ", params).enumerate() {
            let stars = match param.kind {
                ParamKind::KeywordOnly if previous < ParamKind::Rest => "*, ",
                ParamKind::Rest => "*",
                ParamKind::Keywords => "**",
                _ => "",
            };
            out.extend([separator, stars, &self.symbols[param.name.symbol]]);
            self.optional(out, ": ", param.annotation)?;
            self.optional(out, "=", param.default)?;
            previous = param.kind;
            if previous == ParamKind::PositionalOnly
                && params.get(index + 1).is_none_or(|next| next.kind != previous)
            {
                out.push_str(", /");
            }
        }
        Ok(())
    }

    fn comprehension(&self, out: &mut String, comprehension: &Comprehension) -> Result<()> {
        match comprehension.collection {
            Collection::Dict { key } => self.entry(out, Some(key), comprehension.element)?,
            _ => self.write(out, "", comprehension.element, TEST)?,
        }
        comprehension.clauses.iter().try_for_each(|clause| self.clause(out, clause))
    }

    fn clause(&self, out: &mut String, clause: &Clause) -> Result<()> {
        self.write(out, if clause.is_async { " async for " } else { " for " }, clause.target, TUPLE)?;
        self.write(out, " in ", clause.iterable, OR)?;
        clause.conditions.iter().try_for_each(|&condition| self.write(out, " if ", condition, OR))
    }
}

/// Each item, after what comes before it.
fn separated<'a, T>(separator: &'a str, items: &'a [T]) -> impl Iterator<Item = (&'a str, &'a T)> {
    std::iter::once("").chain(std::iter::repeat(separator)).zip(items)
}

fn comparison_symbol(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Order(op) => op.symbol(),
        Comparison::Is { negated: false } => "is",
        Comparison::Is { negated: true } => "is not",
        Comparison::In { negated: false } => "in",
        Comparison::In { negated: true } => "not in",
    }
}
