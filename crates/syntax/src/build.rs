//! The grammar's actions: making nodes, and the checks that are simpler here than as productions.

use crate::ast::{
    Argument, Block, Clause, Collection, Comprehension, Expr, ExprId, ExprKind, Field, Handler, Literal,
    Name, Param, ParamKind, PatternId, PatternKind, StmtId, StmtKind, StringPart, Tree, Try,
};
use crate::lexer::{Prefix, enclosing_noun, lex, without_comments};
use crate::{Result, Span, Symbols, literal, reject};

pub struct Builder<'a> {
    pub source: &'a str,
    pub tree: Tree,
}

/// One comma-separated piece of a parameter list.
pub enum ParamItem {
    Named(Param),
    Slash(Span),
    Star(Span),
}

/// One of several adjacent string literals.
pub struct StringPiece {
    pub prefix: Prefix,
    pub parts: Vec<StringPart>,
}

impl Builder<'_> {
    pub fn expr(&mut self, start: u32, end: u32, kind: ExprKind) -> ExprId {
        self.tree.add_expression(kind, Span { start, end })
    }

    pub fn stmt(&mut self, start: u32, end: u32, kind: StmtKind) -> StmtId {
        self.tree.add_statement(kind, Span { start, end })
    }

    /// A statement that ends with a block, and so with the statement made just before it.
    pub fn compound(&mut self, start: u32, kind: StmtKind) -> StmtId {
        self.stmt(start, self.tree.statements.last().map_or(start, |last| last.span.end), kind)
    }

    pub fn pattern(&mut self, start: u32, end: u32, kind: PatternKind) -> PatternId {
        self.tree.add_pattern(kind, Span { start, end })
    }

    /// `None` for the wildcard.
    pub fn capture(&self, name: Name) -> Option<Name> {
        Some(name).filter(|name| &self.tree.symbols[name.symbol] != "_")
    }

    pub fn dotted(&mut self, start: u32, end: u32, parts: &[Name]) -> Name {
        let text = parts.iter().map(|part| &self.tree.symbols[part.symbol]).collect::<Vec<_>>().join(".");
        Name { symbol: self.tree.symbols.intern(&text), span: Span { start, end } }
    }

    /// The first character from `offset` on that is not a space.
    pub fn mark_after(&self, offset: u32) -> Span {
        let start = self.source.len() - self.source[offset as usize..].trim_start_matches([' ', '\t']).len();
        Span::new(start, self.source.ceil_char_boundary(start + 1))
    }

    /// The last `mark` before `span`.
    pub fn mark_before(&self, mark: &str, span: Span) -> Span {
        self.source[..span.start as usize].rfind(mark).map_or(span, |at| Span::new(at, at + mark.len()))
    }

    /// Marks `inner` as being in parentheses, which belong to it if it is a tuple or a generator.
    pub fn parenthesized(&mut self, start: u32, end: u32, inner: ExprId) -> Result<ExprId> {
        let node = &mut self.tree.expressions[inner.0 as usize];
        match &node.kind {
            ExprKind::Starred(_) => reject!(node.span, "cannot use starred expression here"),
            ExprKind::Tuple(_) if !node.parenthesized => node.span = Span { start, end },
            _ => {}
        }
        node.parenthesized = true;
        Ok(inner)
    }

    pub fn named(&mut self, start: u32, end: u32, target: ExprId, value: ExprId) -> Result<ExprId> {
        match self.tree[target] {
            Expr { kind: ExprKind::Name(symbol), span, parenthesized: false, .. } => {
                Ok(self.expr(start, end, ExprKind::Named { target: Name { symbol, span }, value }))
            }
            ref other => {
                reject!(other.span, "cannot use assignment expressions with {}", other.kind.description())
            }
        }
    }

    pub fn comprehension(
        &mut self,
        span: Span,
        collection: Collection,
        element: ExprId,
        clauses: Vec<Clause>,
    ) -> Result<ExprId> {
        if matches!(self.tree[element].kind, ExprKind::Starred(_)) {
            reject!(self.tree[element].span, "iterable unpacking cannot be used in comprehension");
        }
        Ok(self.expr(
            span.start,
            span.end,
            ExprKind::Comprehension(Box::new(Comprehension { collection, element, clauses })),
        ))
    }

    pub fn keyword_argument(&self, name: ExprId, value: ExprId) -> Result<Argument> {
        let node = &self.tree[name];
        let through_equals = || node.span.to(self.mark_before("=", self.tree[value].span));
        match node.kind {
            ExprKind::Name(symbol) if !node.parenthesized => {
                Ok(Argument::Keyword(Name { symbol, span: node.span }, value))
            }
            ExprKind::Literal(Literal::None | Literal::Bool(_)) => {
                reject!(through_equals(), "cannot assign to {}", node.kind.description())
            }
            _ => reject!(through_equals(), "expression cannot contain assignment, perhaps you meant \"==\"?"),
        }
    }

    /// Checks the order of arguments. `span` covers their parentheses.
    pub fn arguments(
        &mut self,
        span: Span,
        arguments: Vec<Argument>,
        is_alone: bool,
    ) -> Result<Vec<Argument>> {
        let (mut seen_keyword, mut seen_mapping) = (false, false);
        let closer = Span { start: span.end - 1, ..span };
        for argument in &arguments {
            let node = &mut self.tree.expressions[argument.value().0 as usize];
            match (argument, &node.kind) {
                (Argument::Keyword(..), _) => seen_keyword = true,
                (Argument::Mapping(_), _) => seen_mapping = true,
                (_, ExprKind::Comprehension(it))
                    if it.collection == Collection::Generator && !node.parenthesized =>
                {
                    if !is_alone {
                        reject!(node.span, "Generator expression must be parenthesized");
                    }
                    node.span = span;
                }
                (_, ExprKind::Starred(_)) if seen_mapping => {
                    let span = node.span;
                    reject!(
                        self.mark_before(",", span).to(span),
                        "iterable argument unpacking follows keyword argument unpacking"
                    )
                }
                (_, ExprKind::Starred(_)) => {}
                _ if seen_mapping => {
                    reject!(closer, "positional argument follows keyword argument unpacking")
                }
                _ if seen_keyword => reject!(closer, "positional argument follows keyword argument"),
                _ => {}
            }
        }
        Ok(arguments)
    }

    pub fn params(&self, items: Vec<ParamItem>) -> Result<Vec<Param>> {
        let mut params: Vec<Param> = Vec::new();
        let (mut seen_slash, mut seen_star, mut bare_star) = (false, false, None);
        for item in items {
            let (ParamItem::Slash(span)
            | ParamItem::Star(span)
            | ParamItem::Named(Param { name: Name { span, .. }, .. })) = item;
            let follows_default = params.last().is_some_and(|last| last.default.is_some());
            match item {
                _ if params.last().is_some_and(|last| last.kind == ParamKind::Keywords) => {
                    reject!(span, "arguments cannot follow var-keyword argument")
                }
                ParamItem::Slash(_) if seen_slash => reject!(span, "/ may appear only once"),
                ParamItem::Slash(_) if seen_star => reject!(span, "/ must be ahead of *"),
                ParamItem::Slash(_) if params.is_empty() => {
                    reject!(span, "at least one argument must precede /")
                }
                ParamItem::Slash(_) => {
                    seen_slash = true;
                    params.iter_mut().for_each(|param| param.kind = ParamKind::PositionalOnly);
                }
                ParamItem::Star(_) | ParamItem::Named(Param { kind: ParamKind::Rest, .. }) if seen_star => {
                    reject!(
                        self.mark_before("*", Span { start: span.end, ..span }),
                        "* argument may appear only once"
                    )
                }
                ParamItem::Star(_) => (seen_star, bare_star) = (true, Some(span)),
                ParamItem::Named(mut param) => {
                    match (param.kind, param.default) {
                        (ParamKind::Rest, Some(default)) => {
                            reject!(
                                self.mark_before("=", self.tree[default].span),
                                "var-positional argument cannot have default value"
                            )
                        }
                        (ParamKind::Keywords, Some(default)) => {
                            reject!(
                                self.mark_before("=", self.tree[default].span),
                                "var-keyword argument cannot have default value"
                            )
                        }
                        (ParamKind::Rest, None) => seen_star = true,
                        (ParamKind::Positional, _) if seen_star => {
                            (param.kind, bare_star) = (ParamKind::KeywordOnly, None)
                        }
                        (ParamKind::Positional, None) if follows_default => {
                            reject!(span, "parameter without a default follows parameter with a default")
                        }
                        _ => {}
                    }
                    params.push(param);
                }
            }
        }
        match bare_star {
            Some(span) => reject!(span, "named arguments must follow bare *"),
            None => Ok(params),
        }
    }

    pub fn try_statement(
        &mut self,
        start: u32,
        body: Block,
        handlers: Vec<Handler>,
        otherwise: Block,
        finally: Block,
    ) -> Result<StmtId> {
        for (index, handler) in handlers.iter().enumerate() {
            if handler.is_star != handlers[0].is_star {
                let end = handler
                    .class
                    .filter(|_| handler.is_star)
                    .map(|class| self.mark_before("*", self.tree[class].span).end);
                let keyword =
                    Span { end: end.unwrap_or(handler.span.start + "except".len() as u32), ..handler.span };
                reject!(keyword, "cannot have both 'except' and 'except*' on the same 'try'");
            } else if handler.class.is_none() && index + 1 < handlers.len() {
                let last = handler.body.last().map_or(handler.span, |&last| self.tree[last].span);
                reject!(handler.span.to(last), "default 'except:' must be last");
            }
            if let (Some(class), Some(name)) = (handler.class.map(|class| &self.tree[class]), handler.name)
                && matches!(class, Expr { kind: ExprKind::Tuple(_), parenthesized: false, .. })
            {
                reject!(
                    class.span.to(name.span),
                    "multiple exception types must be parenthesized when using 'as'"
                );
            }
        }
        Ok(self.compound(start, StmtKind::Try(Box::new(Try { body, handlers, otherwise, finally }))))
    }

    pub fn number(&mut self, start: u32, end: u32) -> Result<ExprId> {
        let span = Span { start, end };
        Ok(self.expr(start, end, ExprKind::Literal(literal::number(span.of(self.source), span)?)))
    }

    /// Checks one half of a complex literal in a pattern.
    pub fn complex_part(&self, part: ExprId, must_be_imaginary: bool) -> Result<ExprId> {
        let digits = if let ExprKind::Unary { operand, .. } = self.tree[part].kind { operand } else { part };
        if matches!(self.tree[digits].kind, ExprKind::Literal(Literal::Imaginary(_))) != must_be_imaginary {
            let kind = if must_be_imaginary { "imaginary" } else { "real" };
            reject!(self.tree[digits].span, "{kind} number required in complex literal");
        }
        Ok(part)
    }

    pub fn class_pattern(
        &mut self,
        span: Span,
        class: ExprId,
        parts: Vec<(Option<Name>, PatternId)>,
    ) -> Result<PatternId> {
        let (mut positional, mut keywords) = (Vec::new(), Vec::new());
        for (name, pattern) in parts {
            match name {
                Some(name) => keywords.push((name, pattern)),
                None if keywords.is_empty() => positional.push(pattern),
                None => reject!(self.tree[pattern].span, "positional patterns follow keyword patterns"),
            }
        }
        Ok(self.pattern(span.start, span.end, PatternKind::Class { class, positional, keywords }))
    }

    /// The text of a whole string token, or of an f-string's middle.
    pub fn text(&mut self, span: Span, prefix: Prefix) -> Result<Vec<StringPart>> {
        Ok(vec![StringPart::Text(literal::unescape(self.source, prefix, span, &mut self.tree.warnings)?)])
    }

    /// A replacement field. `equals` is where the sign of a `{value=}` field is.
    pub fn field(
        &mut self,
        span: Span,
        value: ExprId,
        equals: Option<u32>,
        conversion: Option<(u32, Name)>,
        spec: Option<ExprId>,
    ) -> Result<Vec<StringPart>> {
        let text_end = match (conversion, spec) {
            (Some((bang_end, _)), _) => bang_end - 1,
            (None, Some(spec)) => self.tree[spec].span.start,
            (None, None) => span.end - 1,
        };
        let conversion =
            match conversion.map(|(bang_end, name)| (bang_end, name.span, &self.tree.symbols[name.symbol])) {
                None => (equals.is_some() && spec.is_none()).then_some(b'r'),
                Some((bang_end, span, _)) if bang_end != span.start => {
                    let place = Span { start: bang_end - 1, ..span };
                    reject!(
                        place,
                        "{}: conversion type must come right after the exclamation mark",
                        self.noun_at(span)
                    )
                }
                Some((_, _, letter @ ("s" | "r" | "a"))) => Some(letter.as_bytes()[0]),
                Some((_, span, other)) => {
                    reject!(
                        span,
                        "{}: invalid conversion character '{other}': expected 's', 'r', or 'a'",
                        self.noun_at(span)
                    )
                }
            };
        let written = |end| Span { start: span.start + 1, end };
        let label = equals
            .map(|_| StringPart::Text(without_comments(written(text_end).of(self.source)).as_bytes().into()));
        Ok(label
            .into_iter()
            .chain([StringPart::Field(Field {
                value,
                text: written(equals.unwrap_or(text_end)),
                conversion,
                spec,
                span,
            })])
            .collect())
    }

    /// What kind of string has a field at `span`. It lexes again, so it is only for errors.
    fn noun_at(&self, span: Span) -> &'static str {
        enclosing_noun(&lex(&self.source[..span.start as usize], &mut Symbols::default()).tokens)
            .unwrap_or("f-string")
    }

    /// Joins adjacent string literals.
    pub fn strings(&mut self, start: u32, end: u32, pieces: Vec<StringPiece>) -> Result<ExprId> {
        let first = pieces.first().map(|piece| piece.prefix).unwrap_or_default();
        if pieces.iter().any(|piece| piece.prefix.template != first.template) {
            reject!(Span { start, end }, "cannot mix t-string literals with string or bytes literals");
        } else if pieces.iter().any(|piece| piece.prefix.bytes != first.bytes) {
            reject!(self.mark_after(end), "cannot mix bytes and nonbytes literals");
        }
        let is_formatted = pieces.iter().any(|piece| piece.prefix.formatted);
        let mut parts = Vec::new();
        for part in pieces.into_iter().flat_map(|piece| piece.parts) {
            match (parts.last_mut(), part) {
                (_, StringPart::Text(text)) if text.is_empty() => {}
                (Some(StringPart::Text(earlier)), StringPart::Text(text)) => earlier.extend(text),
                (_, part) => parts.push(part),
            }
        }
        let kind = if first.template {
            ExprKind::TString(parts)
        } else if is_formatted {
            ExprKind::FString(parts)
        } else {
            let text = if let Some(StringPart::Text(text)) = parts.pop() { text } else { Vec::new() };
            ExprKind::Literal(if first.bytes { Literal::Bytes(text) } else { Literal::Str(text) })
        };
        let joined = self.expr(start, end, kind);
        self.tree.expression_mut(joined).has_u_prefix = self.source[start as usize..].starts_with('u');
        Ok(joined)
    }
}
