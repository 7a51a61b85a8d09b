//! Which variable each name means.
//!
//! `collect` records what every scope binds and uses; `resolve` then links uses to bindings. A list,
//! set or dict comprehension is a scope of its own, but shares the code object around it.

mod collect;
mod resolve;
pub mod tables;

use std::collections::HashMap;
use std::ops::{Index, IndexMut};

use foldhash::fast::RandomState;
use vm_syntax::ast::{Collection, ExprId, StmtId, Tree};
use vm_syntax::{Result, Span, Symbol, Symbols};

pub use resolve::Place;

use crate::{Guard, Options};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

pub const MODULE: ScopeId = ScopeId(0);

/// The piece of syntax that a scope belongs to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    Module,
    /// A lambda or a comprehension.
    Expression(ExprId),
    /// A `def` or a `class`.
    Body(StmtId),
    TypeParams(StmtId),
    /// The annotations of a `def`.
    Signature(StmtId),
    /// The annotated assignments of a module or class.
    Annotations(ScopeId),
    /// A bound, a default or an alias's value, which is evaluated on demand.
    Lazy(ExprId),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Class,
    Function,
    Comprehension(Collection),
    /// Sees the names of a class directly around it. The text is what messages call it.
    Annotation(&'static str),
}

pub mod usage {
    pub const BOUND: u16 = 1;
    pub const USED: u16 = 2;
    pub const PARAMETER: u16 = 4;
    pub const GLOBAL: u16 = 8;
    pub const NONLOCAL: u16 = 16;
    pub const ANNOTATED: u16 = 32;
    pub const TYPE_PARAMETER: u16 = 64;
    /// A comprehension assigns to it with `:=`.
    pub const ASSIGNED_OUTWARDS: u16 = 128;
    pub const IMPORTED: u16 = 256;
    /// It is bound otherwise than as a parameter or by an import.
    pub const ASSIGNED: u16 = 512;
}

/// A variable: the scope that binds it, and its mangled name.
pub type Binding = (ScopeId, Symbol);

pub struct Scope {
    pub kind: ScopeKind,
    pub parent: ScopeId,
    /// The scope whose code object this one's code is in.
    pub unit: ScopeId,
    /// The class whose name mangles private names here.
    private: Option<Symbol>,
    /// The alias or the type parameter whose value this scope gives.
    defines: Option<Symbol>,
    /// The class whose namespace this annotation scope can read.
    class_in_view: Option<ScopeId>,
    usages: HashMap<Symbol, u16, RandomState>,
    /// In order of first mention.
    pub names: Vec<Symbol>,
    nonlocals: Vec<(Symbol, Span)>,
    /// This scope's variables that inner code objects use.
    pub cells: Vec<Symbol>,
    /// For a unit, the variables of outer code objects that it or its inner ones use.
    pub free: Vec<Binding>,
    pub is_generator: bool,
    pub is_async: bool,
    /// For a module or class, its annotated names, and whether each statement may be skipped.
    pub annotated: Vec<(StmtId, bool)>,
    /// For a class, the attributes that its functions assign through `self`.
    pub self_attributes: Vec<Symbol>,
}

/// Variables that the compiler introduces.
#[derive(Clone, Copy)]
pub struct Implicit {
    pub class: Symbol,
    pub class_dict: Symbol,
    /// The set of those annotated assignments that have run.
    pub annotations_run: Symbol,
    pub type_params: Symbol,
}

pub struct Scopes {
    scopes: Vec<Scope>,
    by_owner: HashMap<Owner, ScopeId, RandomState>,
    captured: std::collections::HashSet<Binding, RandomState>,
    pub implicit: Implicit,
}

pub fn analyze(tree: &Tree, symbols: &mut Symbols, options: Options, guard: &Guard) -> Result<Scopes> {
    let mut scopes = collect::collect(tree, symbols, options, guard)?;
    scopes.link(symbols, guard)?;
    Ok(scopes)
}

impl Scope {
    pub fn usage(&self, name: Symbol) -> u16 {
        self.usages.get(&name).copied().unwrap_or(0)
    }

    fn note(&mut self, name: Symbol, usage: u16) {
        *self.usages.entry(name).or_insert_with(|| {
            self.names.push(name);
            0
        }) |= usage;
    }

    /// Whether the name is this scope's own.
    pub fn binds(&self, name: Symbol) -> bool {
        self.usage(name) & (usage::BOUND | usage::GLOBAL | usage::NONLOCAL) == usage::BOUND
    }

    /// `__name` becomes `_Class__name`.
    pub fn mangle(&self, name: Symbol, symbols: &mut Symbols, guard: &Guard) -> Symbol {
        let Some(class) = self.private else { return name };
        let text = &symbols[name];
        let is_private = text.starts_with("__") && !text.ends_with("__") && !text.contains('.');
        if !is_private || !guard.spend(2 * (symbols[class].len() + text.len())) {
            return name;
        }
        let class = symbols[class].trim_start_matches('_');
        if class.is_empty() {
            return name;
        }
        symbols.intern(&format!("_{class}{text}"))
    }
}

impl Scopes {
    pub fn owned_by(&self, owner: Owner) -> ScopeId {
        self.by_owner[&owner]
    }

    pub fn is_captured(&self, binding: Binding) -> bool {
        self.captured.contains(&binding)
    }

    /// `scope`, then each scope around it.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| (scope != MODULE).then(|| self[scope].parent))
    }
}

impl Index<ScopeId> for Scopes {
    type Output = Scope;

    fn index(&self, id: ScopeId) -> &Scope {
        &self.scopes[id.0 as usize]
    }
}

impl IndexMut<ScopeId> for Scopes {
    fn index_mut(&mut self, id: ScopeId) -> &mut Scope {
        &mut self.scopes[id.0 as usize]
    }
}
