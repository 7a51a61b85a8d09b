//! What scope analysis found, as `symtable` shows it.

use std::sync::Arc;

use vm_syntax::ast::{ExprKind, StmtId, StmtKind};
use vm_syntax::source::Lines;
use vm_syntax::{Result, SortCompactly, Span};

use super::{MODULE, Owner, Place, ScopeId, ScopeKind, analyze, usage};
use crate::future::Futures;
use crate::{Guard, Options};

/// One scope. A list, set or dict comprehension has no name, since it is part of the code around it.
pub struct SymbolTable {
    pub name: Option<Arc<str>>,
    /// A value of `symtable.SymbolTableType`.
    pub kind: &'static str,
    pub line: u32,
    /// The index of the table around it, which comes earlier.
    pub parent: u32,
    /// Each name, with the words that are true of it.
    pub symbols: Vec<(Arc<str>, Vec<&'static str>)>,
}

const USAGES: [(u16, &str); 9] = [
    (usage::USED, "referenced"),
    (usage::PARAMETER, "parameter"),
    (usage::GLOBAL, "declared_global"),
    (usage::NONLOCAL, "nonlocal"),
    (usage::ANNOTATED, "annotated"),
    (usage::TYPE_PARAMETER, "type_parameter"),
    (usage::IMPORTED, "imported"),
    (usage::ASSIGNED | usage::ASSIGNED_OUTWARDS, "assigned"),
    (usage::BOUND, "bound"),
];

pub fn symbol_tables(source: &str, mut options: Options) -> Result<Vec<SymbolTable>> {
    let (mut tree, lines) = (vm_syntax::parse(source, options.mode)?, Lines::new(source));
    let guard = &Guard::new(options.stack_budget, source.len(), options.pay);
    options.future_annotations |= Futures::read(&tree)?.annotations;
    let mut symbols = std::mem::take(&mut tree.symbols);
    let scopes = analyze(&tree, &mut symbols, options, guard)?;
    let defined = |id: StmtId| {
        let name = match &tree[id].kind {
            StmtKind::Function(function) => function.name,
            StmtKind::Class(class) => class.name,
            StmtKind::TypeAlias { name, .. } => *name,
            _ => return ("", tree[id].span),
        };
        (&symbols[name.symbol], name.span)
    };
    let describe = |owner: Owner, id: ScopeId| {
        let scope = &scopes[id];
        let (kind, (name, span)) = match (owner, scope.kind) {
            (Owner::Module, _) => ("module", ("top", Span::default())),
            (Owner::Body(it), ScopeKind::Class) => ("class", defined(it)),
            (Owner::Body(it), _) => ("function", defined(it)),
            (Owner::TypeParams(it), _) => ("type parameters", defined(it)),
            (Owner::Expression(it), _) => {
                let is_lambda = matches!(tree[it].kind, ExprKind::Lambda { .. });
                ("function", (if is_lambda { "lambda" } else { "genexpr" }, tree[it].span))
            }
            (Owner::Signature(it), _) => ("annotation", ("__annotate__", defined(it).1)),
            (Owner::Annotations(of), _) => {
                let first = scopes[of].annotated.first().map(|it| tree[it.0].span);
                ("annotation", ("__annotate__", first.unwrap_or_default()))
            }
            (Owner::Lazy(it), ScopeKind::Annotation("an annotation")) => {
                ("annotation", ("__annotate__", tree[it].span))
            }
            (Owner::Lazy(it), kind) => {
                let is_alias = kind == ScopeKind::Annotation("a type alias");
                let name = scope.defines.map_or("", |name| &symbols[name]);
                (if is_alias { "type alias" } else { "type variable" }, (name, tree[it].span))
            }
        };
        let used = scope.names.iter().map(|&name| {
            let place = match scopes.place(id, name) {
                _ if scope.binds(name) => "local",
                Place::Variable((binder, _)) if scopes[binder].unit == scope.unit => "local",
                Place::Variable(_) => "free",
                _ => "global",
            };
            let usages = USAGES.iter().filter(|it| scope.usage(name) & it.0 != 0).map(|it| it.1);
            (symbols.shared(name), usages.chain([place]).collect())
        });
        let passed_on = scope.free.iter().filter(|it| scope.usage(it.1) == 0);
        SymbolTable {
            name: (scope.unit == id).then(|| name.into()),
            kind,
            line: if id == MODULE { 0 } else { lines.locate(span.start).0 },
            parent: scopes[scope.parent].unit.0,
            symbols: used.chain(passed_on.map(|it| (symbols.shared(it.1), vec!["free"]))).collect(),
        }
    };
    let mut owners = Vec::from_iter(&scopes.by_owner);
    owners.sort_compactly_by_key(|(_, id)| id.0);
    Ok(owners.into_iter().map(|(&owner, &id)| describe(owner, id)).collect())
}
