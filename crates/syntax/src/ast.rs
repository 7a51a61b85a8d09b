//! The syntax tree. Nodes refer to one another by index, so dropping a deep tree does not recurse.

use std::ops::Index;

use crate::source::Lines;
use crate::{BinaryOp, CompareOp, Error, Span, Symbol, Symbols, UnaryOp};

#[derive(Debug, Default)]
pub struct Tree {
    pub body: Block,
    pub symbols: Symbols,
    /// What deserves a `SyntaxWarning`.
    pub warnings: Vec<Error>,
    /// For a tree that was built without source, the line and the column that each offset stands for. Offsets still
    /// rise in the order of the nodes, wherever those claim to be.
    pub places: Vec<(u32, u32)>,
    pub(crate) expressions: Vec<Expr>,
    pub(crate) statements: Vec<Stmt>,
    pub(crate) patterns: Vec<Pattern>,
}

macro_rules! arenas {
    ($($id:ident $node:ident $field:ident;)*) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $id(pub(crate) u32);

        impl Index<$id> for Tree {
            type Output = $node;

            fn index(&self, id: $id) -> &$node {
                &self.$field[id.0 as usize]
            }
        }
    )*};
}

arenas! {
    ExprId Expr expressions;
    StmtId Stmt statements;
    PatternId Pattern patterns;
}

impl Tree {
    pub fn add_expression(&mut self, kind: ExprKind, span: Span) -> ExprId {
        self.expressions.push(Expr { kind, span, parenthesized: false, has_u_prefix: false });
        ExprId(self.expressions.len() as u32 - 1)
    }

    pub fn add_statement(&mut self, kind: StmtKind, span: Span) -> StmtId {
        self.statements.push(Stmt { kind, span });
        StmtId(self.statements.len() as u32 - 1)
    }

    pub fn add_pattern(&mut self, kind: PatternKind, span: Span) -> PatternId {
        self.patterns.push(Pattern { kind, span });
        PatternId(self.patterns.len() as u32 - 1)
    }

    pub fn expression_mut(&mut self, id: ExprId) -> &mut Expr {
        &mut self.expressions[id.0 as usize]
    }

    /// What turns its offsets into lines and columns.
    pub fn lines(&self, source: &str) -> Lines {
        if self.places.is_empty() { Lines::new(source) } else { Lines::Listed(self.places.clone()) }
    }

    /// The text of a block's docstring.
    pub fn docstring(&self, block: &[StmtId]) -> Option<&[u8]> {
        let StmtKind::Expr(first) = self[*block.first()?].kind else { return None };
        if let ExprKind::Literal(Literal::Str(text)) = &self[first].kind { Some(text) } else { None }
    }
}

pub type Block = Vec<StmtId>;

#[derive(Clone, Copy, Debug)]
pub struct Name {
    pub symbol: Symbol,
    pub span: Span,
}

#[derive(Debug)]
pub struct Stmt {
    pub kind: StmtKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StmtKind {
    Expr(ExprId),
    Assign {
        targets: Vec<ExprId>,
        value: ExprId,
    },
    AugAssign {
        target: ExprId,
        op: BinaryOp,
        value: ExprId,
    },
    AnnAssign {
        target: ExprId,
        annotation: ExprId,
        value: Option<ExprId>,
    },
    Delete(Vec<ExprId>),
    Pass,
    Break,
    Continue,
    Return(Option<ExprId>),
    Raise {
        exception: Option<ExprId>,
        cause: Option<ExprId>,
    },
    Assert {
        test: ExprId,
        message: Option<ExprId>,
    },
    Global(Vec<Name>),
    Nonlocal(Vec<Name>),
    Import(Vec<Alias>),
    /// No names means `*`.
    ImportFrom {
        level: u32,
        module: Option<Name>,
        names: Vec<Alias>,
    },
    /// `elif` adds a branch, so a long ladder is not a deep tree.
    If {
        branches: Vec<(ExprId, Block)>,
        otherwise: Block,
    },
    While {
        test: ExprId,
        body: Block,
        otherwise: Block,
    },
    For(Box<For>),
    With {
        is_async: bool,
        items: Vec<WithItem>,
        body: Block,
    },
    Try(Box<Try>),
    Match {
        subject: ExprId,
        cases: Vec<Case>,
    },
    Function(Box<Function>),
    Class(Box<Class>),
    TypeAlias {
        name: Name,
        type_params: Vec<TypeParam>,
        value: ExprId,
    },
}

#[derive(Debug)]
pub struct Alias {
    /// It may have dots in it.
    pub name: Name,
    pub rename: Option<Name>,
}

#[derive(Debug)]
pub struct For {
    pub is_async: bool,
    pub target: ExprId,
    pub iterable: ExprId,
    pub body: Block,
    pub otherwise: Block,
}

#[derive(Debug)]
pub struct WithItem {
    pub manager: ExprId,
    pub target: Option<ExprId>,
}

#[derive(Debug)]
pub struct Try {
    pub body: Block,
    pub handlers: Vec<Handler>,
    pub otherwise: Block,
    pub finally: Block,
}

#[derive(Debug)]
pub struct Handler {
    pub is_star: bool,
    pub class: Option<ExprId>,
    pub name: Option<Name>,
    pub body: Block,
    pub span: Span,
}

#[derive(Debug)]
pub struct Case {
    pub pattern: PatternId,
    pub guard: Option<ExprId>,
    pub body: Block,
}

#[derive(Debug)]
pub struct Function {
    pub is_async: bool,
    pub name: Name,
    pub decorators: Vec<ExprId>,
    pub type_params: Vec<TypeParam>,
    pub params: Vec<Param>,
    pub returns: Option<ExprId>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ParamKind {
    PositionalOnly,
    Positional,
    Rest,
    KeywordOnly,
    Keywords,
}

#[derive(Debug)]
pub struct Param {
    pub kind: ParamKind,
    pub name: Name,
    pub annotation: Option<ExprId>,
    pub default: Option<ExprId>,
}

#[derive(Debug)]
pub struct Class {
    pub name: Name,
    pub decorators: Vec<ExprId>,
    pub type_params: Vec<TypeParam>,
    pub arguments: Vec<Argument>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeParamKind {
    TypeVar,
    TypeVarTuple,
    ParamSpec,
}

#[derive(Debug)]
pub struct TypeParam {
    pub kind: TypeParamKind,
    pub name: Name,
    pub bound: Option<ExprId>,
    pub default: Option<ExprId>,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub parenthesized: bool,
    pub has_u_prefix: bool,
}

#[derive(Debug)]
pub enum ExprKind {
    Literal(Literal),
    Name(Symbol),
    Attribute {
        object: ExprId,
        name: Name,
    },
    Subscript {
        object: ExprId,
        key: ExprId,
    },
    Slice([Option<ExprId>; 3]),
    Starred(ExprId),
    Call {
        callee: ExprId,
        arguments: Vec<Argument>,
    },
    Unary {
        op: UnaryOp,
        operand: ExprId,
    },
    Binary {
        left: ExprId,
        op: BinaryOp,
        right: ExprId,
    },
    Compare {
        first: ExprId,
        rest: Vec<(Comparison, ExprId)>,
    },
    Not(ExprId),
    And(Vec<ExprId>),
    Or(Vec<ExprId>),
    Conditional {
        test: ExprId,
        then: ExprId,
        otherwise: ExprId,
    },
    Named {
        target: Name,
        value: ExprId,
    },
    Lambda {
        params: Vec<Param>,
        body: ExprId,
    },
    Tuple(Vec<ExprId>),
    List(Vec<ExprId>),
    Set(Vec<ExprId>),
    /// A missing key means `**`.
    Dict(Vec<(Option<ExprId>, ExprId)>),
    Comprehension(Box<Comprehension>),
    Await(ExprId),
    Yield(Option<ExprId>),
    YieldFrom(ExprId),
    FString(Vec<StringPart>),
    TString(Vec<StringPart>),
}

#[derive(Clone, Debug)]
pub enum Literal {
    None,
    Bool(bool),
    Ellipsis,
    Int(i64),
    /// In a built tree, the digits may follow a minus sign.
    BigInt {
        radix: u8,
        digits: Box<str>,
    },
    Float(f64),
    Imaginary(f64),
    /// UTF-8, which may also encode lone surrogates.
    Str(Vec<u8>),
    Bytes(Vec<u8>),
    // No source spells the rest, but a built tree may hold them.
    Complex(f64, f64),
    Tuple(Vec<Literal>),
    FrozenSet(Vec<Literal>),
}

#[derive(Clone, Copy, Debug)]
pub enum Argument {
    /// It may be `Starred`.
    Positional(ExprId),
    Keyword(Name, ExprId),
    Mapping(ExprId),
}

impl Argument {
    pub fn value(self) -> ExprId {
        let (Self::Positional(value) | Self::Keyword(_, value) | Self::Mapping(value)) = self;
        value
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Order(CompareOp),
    Is { negated: bool },
    In { negated: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    Generator,
    List,
    Set,
    Dict { key: ExprId },
}

#[derive(Debug)]
pub struct Comprehension {
    pub collection: Collection,
    pub element: ExprId,
    pub clauses: Vec<Clause>,
}

#[derive(Debug)]
pub struct Clause {
    pub is_async: bool,
    pub target: ExprId,
    pub iterable: ExprId,
    pub conditions: Vec<ExprId>,
}

#[derive(Debug)]
pub enum StringPart {
    Text(Vec<u8>),
    Field(Field),
}

/// A replacement field of an f- or t-string.
#[derive(Debug)]
pub struct Field {
    pub value: ExprId,
    /// The expression as written.
    pub text: Span,
    /// `s`, `r` or `a`.
    pub conversion: Option<u8>,
    /// An `FString`.
    pub spec: Option<ExprId>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Pattern {
    pub kind: PatternKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum PatternKind {
    /// A literal or a dotted name.
    Value(ExprId),
    /// `pattern as name`, a capture, or with neither the wildcard.
    As(Option<PatternId>, Option<Name>),
    Star(Option<Name>),
    Or(Vec<PatternId>),
    Sequence(Vec<PatternId>),
    Mapping {
        entries: Vec<(ExprId, PatternId)>,
        rest: Option<Name>,
    },
    Class {
        class: ExprId,
        positional: Vec<PatternId>,
        keywords: Vec<(Name, PatternId)>,
    },
}

impl ExprKind {
    /// Visits the direct subexpressions in source order.
    pub fn for_each_child(&self, mut visit: impl FnMut(ExprId)) {
        match self {
            Self::Literal(_) | Self::Name(_) | Self::Yield(None) => {}
            Self::Attribute { object: child, .. }
            | Self::Starred(child)
            | Self::Unary { operand: child, .. }
            | Self::Not(child)
            | Self::Named { value: child, .. }
            | Self::Await(child)
            | Self::Yield(Some(child))
            | Self::YieldFrom(child) => visit(*child),
            Self::Subscript { object: left, key: right } | Self::Binary { left, right, .. } => {
                [*left, *right].into_iter().for_each(visit);
            }
            Self::Slice(parts) => parts.iter().flatten().copied().for_each(visit),
            Self::Call { callee, arguments } => {
                std::iter::once(*callee)
                    .chain(arguments.iter().map(|argument| argument.value()))
                    .for_each(visit);
            }
            Self::Compare { first, rest } => {
                std::iter::once(*first).chain(rest.iter().map(|it| it.1)).for_each(visit)
            }
            Self::And(items)
            | Self::Or(items)
            | Self::Tuple(items)
            | Self::List(items)
            | Self::Set(items) => {
                items.iter().copied().for_each(visit);
            }
            Self::Conditional { test, then, otherwise } => {
                [*then, *test, *otherwise].into_iter().for_each(visit)
            }
            Self::Lambda { params, body } => {
                params.iter().filter_map(|it| it.default).chain([*body]).for_each(visit)
            }
            Self::Dict(entries) => {
                entries.iter().flat_map(|&(key, value)| [key, Some(value)]).flatten().for_each(visit)
            }
            Self::Comprehension(comprehension) => {
                if let Collection::Dict { key } = comprehension.collection {
                    visit(key);
                }
                visit(comprehension.element);
                for clause in &comprehension.clauses {
                    [clause.target, clause.iterable]
                        .iter()
                        .chain(&clause.conditions)
                        .copied()
                        .for_each(&mut visit);
                }
            }
            Self::FString(parts) | Self::TString(parts) => {
                for part in parts {
                    if let StringPart::Field(field) = part {
                        std::iter::once(field.value).chain(field.spec).for_each(&mut visit);
                    }
                }
            }
        }
    }

    /// What an error message calls it.
    pub fn description(&self) -> &'static str {
        match self {
            Self::Literal(Literal::None) => "None",
            Self::Literal(Literal::Bool(true)) => "True",
            Self::Literal(Literal::Bool(false)) => "False",
            Self::Literal(Literal::Ellipsis) => "ellipsis",
            Self::Literal(_) => "literal",
            Self::Name(_) => "name",
            Self::Attribute { .. } => "attribute",
            Self::Subscript { .. } => "subscript",
            Self::Starred(_) => "starred",
            Self::Call { .. } => "function call",
            Self::Slice(_)
            | Self::Unary { .. }
            | Self::Binary { .. }
            | Self::Not(_)
            | Self::And(_)
            | Self::Or(_) => "expression",
            Self::Compare { .. } => "comparison",
            Self::Conditional { .. } => "conditional expression",
            Self::Named { .. } => "named expression",
            Self::Lambda { .. } => "lambda",
            Self::Tuple(_) => "tuple",
            Self::List(_) => "list",
            Self::Set(_) => "set display",
            Self::Dict(_) => "dict literal",
            Self::Comprehension(comprehension) => comprehension.collection.description(),
            Self::Await(_) => "await expression",
            Self::Yield(_) | Self::YieldFrom(_) => "yield expression",
            Self::FString(_) => "f-string expression",
            Self::TString(_) => "t-string expression",
        }
    }
}

impl Collection {
    pub fn description(self) -> &'static str {
        match self {
            Self::Generator => "generator expression",
            Self::List => "list comprehension",
            Self::Set => "set comprehension",
            Self::Dict { .. } => "dict comprehension",
        }
    }
}
