//! Assembles one code object: instructions, labels, stack depth, and the exception table.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use vm_bytecode::{Code, ConstIndex, Constant, Handler, Label, NameIndex, Op, VariableIndex};
use vm_syntax::source::Lines;
use vm_syntax::{SortCompactly, Span, Symbol, Symbols};

/// Where exceptions go, and how much of the stack survives them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Protection {
    pub target: Label,
    pub depth: u32,
}

#[derive(Clone, Copy, Default)]
struct LabelState {
    position: u32,
    /// Known once something can reach the label.
    depth: Option<u32>,
}

/// Until `finish`, a `Label` is an index of `labels`. Instructions that nothing can reach are dropped.
#[derive(Default)]
pub struct Emitter {
    pub code: Code,
    /// The source that the next instruction stands for.
    pub span: Span,
    /// Whether the next instruction only tidies up, and so takes its line from whatever leads to it.
    pub is_tidying: bool,
    pub protection: Option<Protection>,
    pub depth: u32,
    is_unreachable: bool,
    labels: Vec<LabelState>,
    spans: Vec<Option<Span>>,
    constants: HashMap<Constant, ConstIndex, RandomState>,
    names: HashMap<Symbol, NameIndex, RandomState>,
}

impl Emitter {
    pub fn label(&mut self) -> Label {
        self.labels.push(LabelState::default());
        Label(self.labels.len() as u32 - 1)
    }

    pub fn bind(&mut self, label: Label) {
        let state = &mut self.labels[label.get()];
        state.position = self.code.ops.len() as u32;
        if let Some(depth) = state.depth {
            debug_assert!(
                self.is_unreachable || depth == self.depth,
                "two paths disagree on the stack's depth"
            );
            (self.depth, self.is_unreachable) = (depth, false);
        }
    }

    pub fn emit(&mut self, op: Op) {
        if self.is_unreachable {
            return;
        }
        let here = Label(self.code.ops.len() as u32);
        if let Some(Protection { target, depth }) = self.protection {
            self.labels[target.get()].depth = Some(depth + 1);
            self.code.stack_size = self.code.stack_size.max(depth + 1);
            match self.code.handlers.last_mut() {
                Some(last) if last.end == here && last.target == target => last.end.0 += 1,
                _ => self.code.handlers.push(Handler { start: here, end: Label(here.0 + 1), target, depth }),
            }
        }
        let ((pops, pushes), flow) = (op.stack_effect(), op.flow());
        self.depth -= pops;
        if let Some(target) = flow.target {
            self.labels[target.get()].depth = Some(self.depth);
        }
        self.depth += pushes;
        self.code.stack_size = self.code.stack_size.max(self.depth);
        self.is_unreachable = !flow.falls_through;
        self.code.ops.push(op);
        self.spans.push((!self.is_tidying).then_some(self.span));
    }

    pub fn constant(&mut self, constant: Constant) -> ConstIndex {
        *self.constants.entry(constant).or_insert_with_key(|constant| {
            self.code.constants.push(constant.clone());
            ConstIndex(self.code.constants.len() as u32 - 1)
        })
    }

    pub fn name(&mut self, symbol: Symbol, symbols: &Symbols) -> NameIndex {
        *self.names.entry(symbol).or_insert_with(|| {
            self.code.names.push(symbols.shared(symbol));
            NameIndex(self.code.names.len() as u32 - 1)
        })
    }

    pub fn is_reachable(&self) -> bool {
        !self.is_unreachable
    }

    /// Puts cells and then free variables last. The order shows in `locals()`, and in when finalizers run.
    fn sort_variables(&mut self) {
        let (first, variables) = (self.code.parameter_count(), &mut self.code.variables);
        let mut order = Vec::from_iter(0..variables.len());
        order[first..].sort_compactly_by_key(|&old| variables[old].kind as u8);
        if order.is_sorted() {
            return;
        }
        *variables = order.iter().map(|&old| variables[old].clone()).collect();
        let mut moved = vec![VariableIndex(0); order.len()];
        (0..).zip(order).for_each(|(new, old)| moved[old] = VariableIndex(new));
        for variable in self.code.ops.iter_mut().filter_map(Op::variable_mut) {
            *variable = moved[variable.get()];
        }
    }

    pub fn finish(mut self, lines: &Lines) -> Code {
        self.sort_variables();
        let jumps = self.code.ops.iter_mut().filter_map(Op::target_mut);
        for label in jumps.chain(self.code.handlers.iter_mut().map(|handler| &mut handler.target)) {
            *label = Label(self.labels[label.get()].position);
        }
        crate::tidying::give_lines(&mut self.code, &mut self.spans);
        let locate = |span: &Option<Span>| {
            let Some(span) = span else { return vm_bytecode::Position::default() };
            let ((line, column), (end_line, end_column)) = (lines.locate(span.start), lines.locate(span.end));
            vm_bytecode::Position { line, end_line, column, end_column }
        };
        self.code.positions = self.spans.iter().map(locate).collect();
        self.code
    }
}
