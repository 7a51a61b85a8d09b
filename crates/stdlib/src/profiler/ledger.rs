//! Adds up the calls and the times of each function, and of each pair of caller and callee.

use vm_runtime::{Buf, Dict, Ref, Result, Trace, Value, Vm};

#[derive(Clone, Copy, Default, Trace)]
pub struct Totals {
    pub calls: u64,
    /// Those that came while another was in progress. They add nothing to `whole`.
    pub nested_calls: u64,
    pub own: f64,
    pub whole: f64,
    running: u32,
}

impl Totals {
    fn end_call(&mut self, own: f64, whole: f64) {
        (self.calls, self.own, self.running) =
            (self.calls + 1, self.own + own, self.running.saturating_sub(1));
        if self.running == 0 { self.whole += whole } else { self.nested_calls += 1 }
    }
}

#[derive(Trace)]
struct Call {
    function: usize,
    /// Its entry among the pairs, if it has a caller.
    pair: Option<usize>,
    began: f64,
    /// The time of the calls that it has made.
    inner: f64,
}

#[derive(Trace)]
pub struct Ledger {
    /// The code or the built-in that each function is. Holding it keeps its id its own.
    pub functions: Buf<(Value, Totals)>,
    /// The places of a caller and of a callee among the functions.
    pub pairs: Buf<((usize, usize), Totals)>,
    /// The place of each function by its id, and of each pair by both of its places.
    function_places: Ref<Dict>,
    pair_places: Ref<Dict>,
    /// The calls in progress in each thread that has any.
    stacks: Buf<(u64, Buf<Call>)>,
}

/// The place of the entry with this key, which is made if there is none. A call of it has then begun.
fn begin<T>(
    vm: &Vm,
    places: &Dict,
    entries: &mut Buf<(T, Totals)>,
    key: usize,
    make: impl FnOnce() -> T,
) -> Result<usize> {
    entries.reserve(vm, 1)?;
    let place = places.get_or_insert(vm, &vm.int(key as i64)?, &Value::from_len(entries.len()))?;
    let place = place.as_small_int().map_or(entries.len(), |place| (place as usize).min(entries.len()));
    if place == entries.len() {
        entries.push(vm, (make(), Totals::default()))?;
    }
    entries[place].1.running += 1;
    Ok(place)
}

impl Ledger {
    pub fn new(vm: &Vm) -> Result<Self> {
        let (functions, pairs, stacks) = <_>::default();
        Ok(Self { functions, pairs, function_places: Dict::new(vm)?, pair_places: Dict::new(vm)?, stacks })
    }

    fn stack_of(&self, thread: u64) -> Option<usize> {
        self.stacks.iter().rposition(|&(owner, _)| owner == thread)
    }

    pub fn enter(&mut self, vm: &Vm, thread: u64, called: &Value, now: f64) -> Result<()> {
        let function =
            begin(vm, &self.function_places, &mut self.functions, called.address(), || called.clone())?;
        let place = self.stack_of(thread).unwrap_or(self.stacks.len());
        if place == self.stacks.len() {
            self.stacks.push(vm, (thread, Buf::new()))?;
        }
        let stack = &mut self.stacks[place].1;
        let pair = stack.last().map(|&Call { function: caller, .. }| {
            begin(vm, &self.pair_places, &mut self.pairs, caller << 31 | function, || (caller, function))
        });
        stack.push(vm, Call { function, pair: pair.transpose()?, began: now, inner: 0.0 })
    }

    /// Ends the innermost call, unless the function that ends was entered before the profiler started.
    pub fn leave(&mut self, thread: u64, ended: &Value, now: f64) {
        let is_innermost = |&place: &usize| {
            self.stacks[place].1.last().is_some_and(|call| self.functions[call.function].0.is(ended))
        };
        if let Some(place) = self.stack_of(thread).filter(is_innermost) {
            self.end_call(place, now);
        }
    }

    fn end_call(&mut self, place: usize, now: f64) {
        let stack = &mut self.stacks[place].1;
        if let Some(Call { function, pair, began, inner }) = stack.pop() {
            let (own, whole) = (now - began - inner, now - began);
            self.functions[function].1.end_call(own, whole);
            pair.into_iter().for_each(|pair| self.pairs[pair].1.end_call(own, whole));
            stack.last_mut().into_iter().for_each(|caller| caller.inner += whole);
        }
        if stack.is_empty() {
            self.stacks.remove(place);
        }
    }

    pub fn leave_all(&mut self, now: f64) {
        while let Some(last) = self.stacks.len().checked_sub(1) {
            self.end_call(last, now);
        }
    }
}
