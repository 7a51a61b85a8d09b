//! An expression back to text, in the one spelling that postponed annotations have.

mod literal;

use std::fmt::Write;

use self::literal::spell;
use crate::ast::{
    Argument, Collection, Comparison, Comprehension, ExprId, ExprKind, Literal, Param, ParamKind, StringPart,
    Tree,
};
use crate::{BinaryOp, Result, Span, Symbols};

/// How many times longer than the whole source the text of a replacement field may become.
const MAX_GROWTH: usize = 16;

/// How tightly an expression binds.
type Level = u8;

const TUPLE: Level = 0;
const TEST: Level = 1;
const OR: Level = 2;
const AND: Level = 3;
const NOT: Level = 4;
const COMPARISON: Level = 5;
const BIT_OR: Level = 6;
const FACTOR: Level = 12;
const POWER: Level = 13;
const AWAIT: Level = 14;
const ATOM: Level = 15;

fn level_of(kind: &ExprKind) -> Level {
    match kind {
        ExprKind::Tuple(items) if !items.is_empty() => TUPLE,
        ExprKind::Named { .. } => TUPLE,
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
}

impl Unparser<'_> {
    pub fn text(&self, id: ExprId) -> Result<String> {
        let mut out = String::new();
        self.write(&mut out, "", id, TEST).map(|()| out)
    }

    /// Writes `prefix`, then the expression, in parentheses if it binds less tightly than `needed`.
    fn write(&self, out: &mut String, prefix: &str, id: ExprId, needed: Level) -> Result<()> {
        (self.check_depth)(self.tree[id].span)?;
        let level = level_of(&self.tree[id].kind);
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
            ExprKind::Comprehension(_) | ExprKind::Set(_) | ExprKind::Dict(_) => ("{", "}"),
            ExprKind::List(_) => ("[", "]"),
            ExprKind::Tuple(items) if items.is_empty() => ("(", ")"),
            ExprKind::Tuple(items) if items.len() == 1 => ("", ","),
            ExprKind::Yield(_) | ExprKind::YieldFrom(_) => ("(yield", ")"),
            ExprKind::Subscript { .. } => ("", "]"),
            _ => ("", ""),
        };
        out.push_str(open);
        match kind {
            ExprKind::Literal(value) => {
                let is_marked = self.tree[id].span.of(self.source).starts_with('u');
                out.extend([if is_marked { "u" } else { "" }, &spell(value)]);
            }
            ExprKind::Name(name) => out.push_str(&self.symbols[*name]),
            ExprKind::Attribute { object, name } => {
                self.write(out, "", *object, ATOM)?;
                let is_integer = matches!(
                    self.tree[*object].kind,
                    ExprKind::Literal(Literal::Int(_) | Literal::BigInt { .. })
                );
                out.extend([if is_integer { " ." } else { "." }, &self.symbols[name.symbol]]);
            }
            ExprKind::Subscript { object, key } => {
                self.write(out, "", *object, ATOM)?;
                self.write(out, "[", *key, TUPLE)?;
            }
            ExprKind::Slice([start, stop, step]) => {
                start.map_or(Ok(()), |start| self.write(out, "", start, TEST))?;
                out.push(':');
                stop.map_or(Ok(()), |stop| self.write(out, "", stop, TEST))?;
                step.map_or(Ok(()), |step| self.write(out, ":", step, TEST))?;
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
            ExprKind::And(operands) => self.list(out, operands, " and ", level + 1)?,
            ExprKind::Or(operands) => self.list(out, operands, " or ", level + 1)?,
            ExprKind::Conditional { test, then, otherwise } => {
                self.write(out, "", *then, OR)?;
                self.write(out, " if ", *test, OR)?;
                self.write(out, " else ", *otherwise, TEST)?;
            }
            ExprKind::Named { target, value } => {
                self.write(out, &format!("{} := ", &self.symbols[target.symbol]), *value, ATOM)?;
            }
            ExprKind::Lambda { params, body } => {
                self.lambda_head(out, params)?;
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
            ExprKind::Yield(value) => value.map_or(Ok(()), |value| self.write(out, " ", value, TEST))?,
            ExprKind::YieldFrom(source) => self.write(out, " from ", *source, TEST)?,
            ExprKind::FString(parts) | ExprKind::TString(parts) => {
                let (mut body, is_template) = (Vec::new(), matches!(kind, ExprKind::TString(_)));
                self.string_body(&mut body, parts, is_template)?;
                out.extend([if is_template { "t" } else { "f" }, &spell(&Literal::Str(body))]);
            }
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
            && matches!(&self.tree[only].kind, ExprKind::Comprehension(it) if it.collection == Collection::Generator)
        {
            return self.write(out, "", only, TEST);
        }
        let mut arguments = arguments.to_vec();
        arguments.sort_by_key(|argument| !matches!(argument, Argument::Positional(_)));
        out.push('(');
        for (separator, argument) in separated(", ", &arguments) {
            let label = match argument {
                Argument::Positional(_) => separator.to_owned(),
                Argument::Keyword(name, _) => format!("{separator}{}=", &self.symbols[name.symbol]),
                Argument::Mapping(_) => format!("{separator}**"),
            };
            self.write(out, &label, argument.value(), TEST)?;
        }
        out.push(')');
        Ok(())
    }

    fn lambda_head(&self, out: &mut String, params: &[Param]) -> Result<()> {
        let has_positional = params.first().is_some_and(|first| first.kind < ParamKind::Rest);
        out.push_str(if has_positional { "lambda " } else { "lambda" });
        let mut previous = ParamKind::Positional;
        for (index, (separator, param)) in separated(", ", params).enumerate() {
            let stars = match param.kind {
                ParamKind::KeywordOnly if previous < ParamKind::Rest => "*, ",
                ParamKind::Rest => "*",
                ParamKind::Keywords => "**",
                _ => "",
            };
            _ = write!(out, "{separator}{stars}{}", &self.symbols[param.name.symbol]);
            param.default.map_or(Ok(()), |default| self.write(out, "=", default, TEST))?;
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
        comprehension.clauses.iter().try_for_each(|clause| {
            self.write(out, if clause.is_async { " async for " } else { " for " }, clause.target, TUPLE)?;
            self.write(out, " in ", clause.iterable, OR)?;
            clause.conditions.iter().try_for_each(|&condition| self.write(out, " if ", condition, OR))
        })
    }

    fn string_body(&self, body: &mut Vec<u8>, parts: &[StringPart], is_template: bool) -> Result<()> {
        for part in parts {
            let field = match part {
                StringPart::Field(field) => field,
                StringPart::Text(text) => {
                    let copies = |byte: u8| 1 + usize::from(matches!(byte, b'{' | b'}'));
                    body.extend(text.iter().flat_map(|&byte| std::iter::repeat_n(byte, copies(byte))));
                    continue;
                }
            };
            let mut value = String::new();
            if is_template {
                value += &crate::lexer::without_comments(field.text.of(self.source));
            } else {
                self.write(&mut value, "", field.value, OR)?;
            }
            // Each level of nesting can double the backslashes of the one within.
            if value.len() > MAX_GROWTH * self.source.len() {
                crate::reject!(field.span, "f-string: expressions nested too deeply");
            }
            body.extend(if value.starts_with('{') { "{ " } else { "{" }.bytes().chain(value.bytes()));
            body.extend(field.conversion.into_iter().flat_map(|letter| [b'!', letter]));
            if let Some(ExprKind::FString(spec)) = field.spec.map(|spec| &self.tree[spec].kind) {
                body.push(b':');
                self.string_body(body, spec, false)?;
            }
            body.push(b'}');
        }
        Ok(())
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
