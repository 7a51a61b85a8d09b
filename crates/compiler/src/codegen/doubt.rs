//! Warnings about code that is valid, but cannot be what was meant.

use vm_bytecode::Constant;
use vm_syntax::Span;
use vm_syntax::ast::{Collection, ExprId, ExprKind, Literal};

use super::Generator;
use crate::fold::fold;

const MISSED_COMMA: &str = "perhaps you missed a comma?";

impl Generator<'_> {
    /// The type of an expression's value, where its form settles that.
    fn evident_type(&self, id: ExprId) -> Option<&'static str> {
        Some(match &self.tree[id].kind {
            ExprKind::Literal(Literal::None) => "NoneType",
            ExprKind::Literal(Literal::Bool(_)) => "bool",
            ExprKind::Literal(Literal::Ellipsis) => "ellipsis",
            ExprKind::Literal(Literal::Int(_) | Literal::BigInt { .. }) => "int",
            ExprKind::Literal(Literal::Float(_)) => "float",
            ExprKind::Literal(Literal::Imaginary(_)) => "complex",
            ExprKind::Literal(Literal::Bytes(_)) => "bytes",
            ExprKind::Literal(Literal::Str(_)) | ExprKind::FString(_) => "str",
            ExprKind::TString(_) => "string.templatelib.Template",
            ExprKind::Tuple(_) => "tuple",
            ExprKind::List(_) => "list",
            ExprKind::Set(_) => "set",
            ExprKind::Dict(_) => "dict",
            ExprKind::Lambda { .. } => "function",
            ExprKind::Comprehension(comprehension) => match comprehension.collection {
                Collection::Generator => "generator",
                Collection::List => "list",
                Collection::Set => "set",
                Collection::Dict { .. } => "dict",
            },
            _ => return None,
        })
    }

    pub(super) fn doubt_call(&mut self, callee: ExprId) {
        if let Some(kind) = self.evident_type(callee).filter(|&kind| kind != "function") {
            self.warn(self.tree[callee].span, format!("'{kind}' object is not callable; {MISSED_COMMA}"));
        }
    }

    pub(super) fn doubt_subscript(&mut self, object: ExprId, key: ExprId) {
        let complaint = match (self.evident_type(object), self.evident_type(key)) {
            (None | Some("dict"), _) => return,
            (Some(kind @ ("str" | "bytes" | "tuple" | "list")), key) => match key {
                None | Some("int" | "bool") => return,
                Some(key) => format!("{kind} indices must be integers or slices, not {key}"),
            },
            (Some(kind), _) => format!("'{kind}' object is not subscriptable"),
        };
        self.warn(self.tree[object].span, format!("{complaint}; {MISSED_COMMA}"));
    }

    pub(super) fn doubt_identity(&mut self, operands: [ExprId; 2], negated: bool, span: Span) {
        let kind = operands.into_iter().find_map(|operand| match fold(self.tree, self.guard, operand)? {
            Constant::Int(_) | Constant::BigInt(..) => Some("int"),
            Constant::Float(_) => Some("float"),
            Constant::Complex(..) => Some("complex"),
            Constant::Str(_) => Some("str"),
            Constant::Bytes(_) => Some("bytes"),
            Constant::Tuple(_) => Some("tuple"),
            _ => None,
        });
        if let Some(kind) = kind {
            let (written, meant) = if negated { ("is not", "!=") } else { ("is", "==") };
            self.warn(span, format!("\"{written}\" with '{kind}' literal. Did you mean \"{meant}\"?"));
        }
    }
}
