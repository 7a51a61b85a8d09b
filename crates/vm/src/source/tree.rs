//! The syntax tree as an outline.

use std::fmt::Write;

use vm_syntax::Mode;
use vm_syntax::ast::{
    Argument, Block, Comparison, ExprId, ExprKind, Name, Param, PatternId, PatternKind, StmtId, StmtKind,
    StringPart, Tree, TypeParam,
};
use vm_syntax::source::Lines;

use super::variant;

/// Deeper nodes are indented no further, which keeps the outline's size linear.
const MAX_INDENT: usize = 100;

enum Node {
    Stmt(StmtId),
    Expr(ExprId),
    Pattern(PatternId),
    Group(String, Vec<Node>),
}

fn exprs<'a>(ids: impl IntoIterator<Item = &'a ExprId>) -> Vec<Node> {
    ids.into_iter().map(|&id| Node::Expr(id)).collect()
}

/// A labelled group, unless it would be empty.
fn group(label: &str, nodes: Vec<Node>) -> Vec<Node> {
    if nodes.is_empty() { nodes } else { vec![Node::Group(label.to_owned(), nodes)] }
}

fn block(label: &str, block: &Block) -> Vec<Node> {
    group(label, block.iter().map(|&id| Node::Stmt(id)).collect())
}

fn join<const N: usize>(parts: [Vec<Node>; N]) -> Vec<Node> {
    parts.into_iter().flatten().collect()
}

struct Outline<'a> {
    tree: &'a Tree,
    source: &'a str,
}

impl Outline<'_> {
    fn names<'n>(&self, names: impl IntoIterator<Item = &'n Name>) -> String {
        names.into_iter().map(|name| &self.tree.symbols[name.symbol]).collect::<Vec<_>>().join(", ")
    }

    fn parameter(
        &self,
        kind: String,
        name: &Name,
        annotation: Option<ExprId>,
        default: Option<ExprId>,
    ) -> Node {
        Node::Group(
            format!("{kind} {}", self.names([name])),
            join([group("type", exprs(&annotation)), group("default", exprs(&default))]),
        )
    }

    fn params(&self, params: &[Param]) -> Vec<Node> {
        params
            .iter()
            .map(|it| self.parameter(variant(&it.kind), &it.name, it.annotation, it.default))
            .collect()
    }

    fn type_params(&self, params: &[TypeParam]) -> Vec<Node> {
        params.iter().map(|it| self.parameter(variant(&it.kind), &it.name, it.bound, it.default)).collect()
    }

    fn arguments(&self, arguments: &[Argument]) -> Vec<Node> {
        let node = |argument: &Argument| match argument {
            Argument::Positional(value) => Node::Expr(*value),
            Argument::Keyword(name, value) => Node::Group(format!("{}=", self.names([name])), exprs([value])),
            Argument::Mapping(value) => Node::Group("**".to_owned(), exprs([value])),
        };
        arguments.iter().map(node).collect()
    }

    /// What follows the node's kind on its line, and its children.
    fn statement(&self, kind: &StmtKind) -> (String, Vec<Node>) {
        let asynchronous = |is_async: bool| if is_async { "async " } else { "" }.to_owned();
        let children = match kind {
            StmtKind::Pass | StmtKind::Break | StmtKind::Continue => Vec::new(),
            StmtKind::Expr(value) => exprs([value]),
            StmtKind::Return(value) => exprs(value),
            StmtKind::Delete(targets) => exprs(targets),
            StmtKind::Assign { targets, value } => exprs(targets.iter().chain([value])),
            StmtKind::AugAssign { target, op, value } => {
                return (format!("{}=", op.symbol()), exprs([target, value]));
            }
            StmtKind::AnnAssign { target, annotation, value } => {
                exprs([target, annotation].into_iter().chain(value))
            }
            StmtKind::Raise { exception, cause } => join([exprs(exception), group("from", exprs(cause))]),
            StmtKind::Assert { test, message } => exprs([test].into_iter().chain(message)),
            StmtKind::Global(names) | StmtKind::Nonlocal(names) => return (self.names(names), Vec::new()),
            StmtKind::Import(names) | StmtKind::ImportFrom { names, .. } => {
                let aliases = names.iter().map(|it| {
                    Node::Group(
                        self.names([&it.name].into_iter().chain(&it.rename)).replace(",", " as"),
                        Vec::new(),
                    )
                });
                let StmtKind::ImportFrom { level, module, .. } = kind else {
                    return (String::new(), aliases.collect());
                };
                return (".".repeat(*level as usize) + &self.names(module), aliases.collect());
            }
            StmtKind::If { branches, otherwise } => join([
                branches.iter().flat_map(|(test, body)| join([exprs([test]), block("then", body)])).collect(),
                block("else", otherwise),
            ]),
            StmtKind::While { test, body, otherwise } => {
                join([exprs([test]), block("body", body), block("else", otherwise)])
            }
            StmtKind::For(it) => {
                return (
                    asynchronous(it.is_async),
                    join([
                        exprs([&it.target, &it.iterable]),
                        block("body", &it.body),
                        block("else", &it.otherwise),
                    ]),
                );
            }
            StmtKind::With { is_async, items, body } => {
                let items =
                    items.iter().flat_map(|it| join([exprs([&it.manager]), group("as", exprs(&it.target))]));
                return (asynchronous(*is_async), join([items.collect(), block("body", body)]));
            }
            StmtKind::Try(it) => {
                let handlers = it.handlers.iter().map(|handler| {
                    let label = format!(
                        "except{} {}",
                        if handler.is_star { "*" } else { "" },
                        self.names(&handler.name)
                    );
                    Node::Group(label, join([exprs(&handler.class), block("body", &handler.body)]))
                });
                join([
                    block("body", &it.body),
                    handlers.collect(),
                    block("else", &it.otherwise),
                    block("finally", &it.finally),
                ])
            }
            StmtKind::Match { subject, cases } => {
                let parts = cases.iter().map(|it| {
                    join([
                        vec![Node::Pattern(it.pattern)],
                        group("if", exprs(&it.guard)),
                        block("body", &it.body),
                    ])
                });
                join([exprs([subject]), parts.flat_map(|parts| group("case", parts)).collect()])
            }
            StmtKind::Function(it) => {
                let header = join([
                    group("decorators", exprs(&it.decorators)),
                    self.type_params(&it.type_params),
                    self.params(&it.params),
                ]);
                return (
                    asynchronous(it.is_async) + &self.names([&it.name]),
                    join([header, group("returns", exprs(&it.returns)), block("body", &it.body)]),
                );
            }
            StmtKind::Class(it) => {
                let header =
                    join([group("decorators", exprs(&it.decorators)), self.type_params(&it.type_params)]);
                return (
                    self.names([&it.name]),
                    join([header, group("bases", self.arguments(&it.arguments)), block("body", &it.body)]),
                );
            }
            StmtKind::TypeAlias { name, type_params, value } => {
                return (self.names([name]), join([self.type_params(type_params), exprs([value])]));
            }
        };
        (String::new(), children)
    }

    fn expression(&self, id: ExprId) -> (String, Vec<Node>) {
        let (kind, mut children) = (&self.tree[id].kind, Vec::new());
        kind.for_each_child(|child| children.push(Node::Expr(child)));
        let detail = match kind {
            ExprKind::Literal(_) | ExprKind::Name(_) => {
                self.tree[id].span.of(self.source).replace('\n', "\\n")
            }
            ExprKind::Attribute { name, .. } | ExprKind::Named { target: name, .. } => self.names([name]),
            ExprKind::Unary { op, .. } => op.symbol().to_owned(),
            ExprKind::Binary { op, .. } => op.symbol().to_owned(),
            ExprKind::Comprehension(comprehension) => comprehension.collection.description().to_owned(),
            ExprKind::Compare { rest, .. } => {
                let symbols = rest.iter().map(|(comparison, _)| match *comparison {
                    Comparison::Order(op) => op.symbol(),
                    Comparison::Is { negated } => ["is", "is not"][usize::from(negated)],
                    Comparison::In { negated } => ["in", "not in"][usize::from(negated)],
                });
                symbols.collect::<Vec<_>>().join(", ")
            }
            ExprKind::Call { callee, arguments } => {
                return (String::new(), join([exprs([callee]), self.arguments(arguments)]));
            }
            ExprKind::Lambda { params, body } => {
                return (String::new(), join([self.params(params), exprs([body])]));
            }
            ExprKind::FString(parts) | ExprKind::TString(parts) => {
                let node = |part: &StringPart| match part {
                    StringPart::Text(text) => {
                        Node::Group(format!("Text {:?}", String::from_utf8_lossy(text)), Vec::new())
                    }
                    StringPart::Field(field) => {
                        Node::Group("Field".to_owned(), exprs([&field.value].into_iter().chain(&field.spec)))
                    }
                };
                return (String::new(), parts.iter().map(node).collect());
            }
            _ => String::new(),
        };
        (detail, children)
    }

    fn pattern(&self, kind: &PatternKind) -> (String, Vec<Node>) {
        let patterns = |ids: &[PatternId]| ids.iter().map(|&id| Node::Pattern(id)).collect();
        match kind {
            PatternKind::Value(value) => (String::new(), exprs([value])),
            PatternKind::As(inner, name) => (self.names(name), patterns(inner.as_slice())),
            PatternKind::Star(name) => (self.names(name), Vec::new()),
            PatternKind::Or(items) | PatternKind::Sequence(items) => (String::new(), patterns(items)),
            PatternKind::Mapping { entries, rest } => (
                self.names(rest),
                entries.iter().flat_map(|&(key, value)| [Node::Expr(key), Node::Pattern(value)]).collect(),
            ),
            PatternKind::Class { class, positional, keywords } => {
                let keywords = keywords.iter().map(|(name, it)| {
                    Node::Group(format!("{}=", self.names([name])), vec![Node::Pattern(*it)])
                });
                (String::new(), join([exprs([class]), patterns(positional), keywords.collect()]))
            }
        }
    }
}

/// One node to a line, under its parent. Source that does not parse gives nothing.
pub(crate) fn tree(source: &str) -> String {
    let Ok(tree) = vm_syntax::parse(source, Mode::Module) else { return String::new() };
    let (outline, lines, mut text) = (Outline { tree: &tree, source }, Lines::new(source), String::new());
    let mut pending =
        vec![(Node::Group("Module".to_owned(), tree.body.iter().map(|&id| Node::Stmt(id)).collect()), 0)];
    while let Some((node, depth)) = pending.pop() {
        let (span, kind, (detail, children)) = match node {
            Node::Stmt(id) => {
                (Some(tree[id].span), variant(&tree[id].kind), outline.statement(&tree[id].kind))
            }
            Node::Expr(id) => (Some(tree[id].span), variant(&tree[id].kind), outline.expression(id)),
            Node::Pattern(id) => (
                Some(tree[id].span),
                format!("Match{}", variant(&tree[id].kind)),
                outline.pattern(&tree[id].kind),
            ),
            Node::Group(label, children) => (None, label, (String::new(), children)),
        };
        let place =
            span.map(|span| lines.locate(span.start)).map(|(line, column)| format!("{line:>4}:{column}"));
        let row = format!(
            "{:<10}{:indent$}{kind} {detail}",
            place.unwrap_or_default(),
            "",
            indent = 2 * depth.min(MAX_INDENT)
        );
        _ = writeln!(text, "{}", row.trim_end());
        pending.extend(children.into_iter().rev().map(|child| (child, depth + 1)));
    }
    text
}
