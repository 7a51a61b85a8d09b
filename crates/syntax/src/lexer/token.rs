//! The tokens, and the logos patterns for those that need no context.

use logos::Logos;

use crate::{BinaryOp, CompareOp, Symbol};

/// What a string's prefix letters say.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Prefix {
    pub raw: bool,
    pub bytes: bool,
    pub formatted: bool,
    pub template: bool,
}

impl Prefix {
    /// What messages call such a string.
    pub fn noun(self) -> &'static str {
        match self {
            Self { template: true, .. } => "t-string",
            Self { formatted: true, .. } => "f-string",
            _ => "string",
        }
    }
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\x0C]+")]
#[logos(skip(r"#[^\n]*", allow_greedy = true))]
#[rustfmt::skip]
pub enum Token {
    /// Becomes a `Name` once its characters are checked.
    #[regex(r"[A-Za-z_\u{80}-\u{10FFFF}][A-Za-z0-9_\u{80}-\u{10FFFF}]*")] Word,
    /// Becomes a `String`, or the start of an f- or t-string.
    #[regex(r#"[bBfFrRtTuU]{0,2}["']"#)] Quote,
    #[token("\\")] Backslash,
    #[token("\n")] Newline,
    #[regex(r"0[xX](_?[0-9a-fA-F])+|0[oO](_?[0-7])+|0[bB](_?[01])+")]
    #[regex(r"([0-9](_?[0-9])*(\.([0-9](_?[0-9])*)?)?|\.[0-9](_?[0-9])*)([eE][+-]?[0-9](_?[0-9])*)?[jJ]?")]
    Number,

    #[token("False")] False, #[token("None")] None, #[token("True")] True,
    #[token("and")] And, #[token("as")] As, #[token("assert")] Assert, #[token("async")] Async,
    #[token("await")] Await, #[token("break")] Break, #[token("class")] Class,
    #[token("continue")] Continue, #[token("def")] Def, #[token("del")] Del, #[token("elif")] Elif,
    #[token("else")] Else, #[token("except")] Except, #[token("finally")] Finally, #[token("for")] For,
    #[token("from")] From, #[token("global")] Global, #[token("if")] If, #[token("import")] Import,
    #[token("in")] In, #[token("is")] Is, #[token("lambda")] Lambda, #[token("nonlocal")] Nonlocal,
    #[token("not")] Not, #[token("or")] Or, #[token("pass")] Pass, #[token("raise")] Raise,
    #[token("return")] Return, #[token("try")] Try, #[token("while")] While, #[token("with")] With,
    #[token("yield")] Yield,

    #[token("(")] OpenParen, #[token(")")] CloseParen, #[token("[")] OpenBracket,
    #[token("]")] CloseBracket, #[token("{")] OpenBrace, #[token("}")] CloseBrace,
    #[token(",")] Comma, #[token(":")] Colon, #[token(";")] Semicolon, #[token(".")] Dot,
    #[token("...")] Ellipsis, #[token("=")] Equals, #[token(":=")] Walrus, #[token("->")] Arrow,
    #[token("!")] Bang, #[token("+")] Plus, #[token("-")] Minus, #[token("*")] Star,
    #[token("**")] DoubleStar, #[token("/")] Slash, #[token("//")] DoubleSlash, #[token("%")] Percent,
    #[token("@")] At, #[token("&")] Ampersand, #[token("|")] Bar, #[token("^")] Caret,
    #[token("~")] Tilde, #[token("<<")] ShiftLeft, #[token(">>")] ShiftRight,

    #[regex(r"[<>]=?|[=!]=", |lexer| CompareOp::ALL.iter().copied().find(|op| op.symbol() == lexer.slice()))]
    Compare(CompareOp),
    #[regex(r"([-+*/%@&|^]|\*\*|//|<<|>>)=", |lexer| {
        BinaryOp::ALL.iter().copied().find(|op| lexer.slice().strip_suffix('=') == Some(op.symbol()))
    })]
    Augmented(BinaryOp),

    Name(Symbol),
    String(Prefix),
    Indent,
    Dedent,
    FStringStart(Prefix),
    FStringMiddle(Prefix),
    FStringEnd,
    /// The colon before a replacement field's format specification.
    SpecColon,
    /// Soft keywords, where they are keywords.
    Match, Case, Type,
    /// A parenthesis that groups `with` items.
    OpenItems,
    /// Put before the first token, to tell the parser what to expect.
    StartModule, StartExpression,
}

impl Token {
    /// How it changes the depth of brackets.
    pub fn nesting(self) -> i32 {
        match self {
            Self::OpenParen | Self::OpenBracket | Self::OpenBrace | Self::OpenItems => 1,
            Self::CloseParen | Self::CloseBracket | Self::CloseBrace => -1,
            _ => 0,
        }
    }

    pub fn precedes_line(self) -> bool {
        matches!(self, Self::Newline | Self::Indent | Self::Dedent)
    }
}
