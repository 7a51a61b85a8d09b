//! `product`, `permutations` and the two kinds of combination: counters over positions in pools.

use std::cell::{Cell, RefCell};

use vm_runtime::types::numbers::int::INT;
use vm_runtime::{
    Buf, Next, Payload, Ref, Result, Trace, Tuple, Type, Value, Vm, builtin_type, methods, raise,
};

builtin_type! {
    /// Yields every way to take one item from each iterable, as nested loops would.
    PRODUCT: Picker = "itertools.product", flags(SUBCLASSABLE), members(PRODUCT_NEW, PRODUCT_NEXT, super::PRODUCT_ITER);
    /// Yields every ordered choice of `r` items, by default of all.
    PERMUTATIONS: Picker = "itertools.permutations", flags(SUBCLASSABLE),
        members(PERMUTATIONS_NEW, PERMUTATIONS_NEXT, super::PERMUTATIONS_ITER);
    /// Yields every choice of `r` items, each in the iterable's order.
    COMBINATIONS: Picker = "itertools.combinations", flags(SUBCLASSABLE),
        members(COMBINATIONS_NEW, COMBINATIONS_NEXT, super::COMBINATIONS_ITER);
    /// Like `combinations`, but an item may be chosen more than once.
    MULTICOMBINATIONS: Picker = "itertools.combinations_with_replacement", flags(SUBCLASSABLE),
        members(MULTICOMBINATIONS_NEW, MULTICOMBINATIONS_NEXT, super::MULTICOMBINATIONS_ITER);
}

#[derive(Clone, Copy, PartialEq, Trace)]
enum Rule {
    Product,
    Permutations,
    Combinations,
    Multicombinations,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unstarted,
    Started,
    Finished,
}

#[derive(Trace)]
pub struct Picker {
    rule: Rule,
    /// The pools that the places draw from, repeated as often as it takes.
    pools: Buf<Ref<Tuple>>,
    width: usize,
    /// The position that each place shows. Permutations add the unused positions, and then for each
    /// place how far to the right its last exchange reached.
    positions: RefCell<Buf<usize>>,
    progress: Cell<Progress>,
}

impl Payload for Picker {
    const NAME: &'static str = "itertools.product";
}

impl Picker {
    fn new(
        vm: &Vm,
        class: &Ref<Type>,
        rule: Rule,
        pools: Buf<Ref<Tuple>>,
        width: usize,
    ) -> Result<Ref<Self>> {
        let len = pools.iter().map(|pool| pool.len()).min().unwrap_or(0);
        let (ascending, zeros, least_len) = match rule {
            Rule::Product | Rule::Multicombinations => (0, width, width.min(1)),
            Rule::Combinations => (width, 0, width),
            Rule::Permutations => (len, width, width),
        };
        let mut positions = Buf::new();
        if len >= least_len {
            positions.reserve(vm, ascending + zeros)?;
            vm.charge(positions.capacity() / 8)?;
            positions.extend(vm, (0..ascending).chain(std::iter::repeat_n(0, zeros)))?;
        }
        let progress = Cell::new(if len >= least_len { Progress::Unstarted } else { Progress::Finished });
        vm.alloc_instance(class, Self { rule, pools, width, positions: RefCell::new(positions), progress })
    }

    fn choosing(vm: &Vm, class: &Ref<Type>, rule: Rule, pool: Ref<Tuple>, width: i64) -> Result<Ref<Self>> {
        let Ok(width) = usize::try_from(width) else { raise!(vm, VALUE_ERROR, "r must be non-negative") };
        Self::new(vm, class, rule, Buf::collect(vm, [pool])?, width)
    }

    #[inline]
    fn pool(&self, place: usize) -> &Tuple {
        self.pools
            .get(place)
            .unwrap_or_else(|| &self.pools[if self.pools.len() == 1 { 0 } else { place % self.pools.len() }])
    }

    /// Steps the rightmost place that can, and resets those after it. False if none can.
    fn advance(&self, positions: &mut [usize]) -> bool {
        if self.rule == Rule::Permutations {
            let (order, reaches) = positions.split_at_mut(positions.len() - self.width);
            return reaches.iter_mut().enumerate().rev().any(|(place, reach)| {
                *reach = if place + *reach + 1 < order.len() { *reach + 1 } else { 0 };
                match *reach {
                    0 => order[place..].rotate_left(1),
                    reach => order.swap(place, place + reach),
                }
                *reach != 0
            });
        }
        let gap = usize::from(self.rule == Rule::Combinations);
        let can_step =
            |place: usize| positions[place] + 1 + gap * (self.width - 1 - place) < self.pool(place).len();
        let Some(stepped) = (0..self.width).rfind(|&place| can_step(place)) else { return false };
        positions[stepped] += 1;
        for place in stepped + 1..self.width {
            positions[place] = if self.rule == Rule::Product { 0 } else { positions[place - 1] + gap };
        }
        true
    }
}

#[methods(
    PRODUCT_NEXT for PRODUCT, PERMUTATIONS_NEXT for PERMUTATIONS, COMBINATIONS_NEXT for COMBINATIONS,
    MULTICOMBINATIONS_NEXT for MULTICOMBINATIONS,
)]
impl Picker {
    fn __next__(&self, vm: &Vm) -> Result<Next<Ref<Tuple>>> {
        vm.charge(self.width.min(self.positions.borrow().len()) / 4)?;
        let mut positions = self.positions.borrow_mut();
        let has_more = match self.progress.get() {
            Progress::Unstarted => true,
            Progress::Started => self.advance(&mut positions),
            Progress::Finished => false,
        };
        self.progress.set(if has_more { Progress::Started } else { Progress::Finished });
        let picks = (0..self.width).map(|place| self.pool(place)[positions[place]].clone());
        has_more.then(|| Tuple::new(vm, picks)).transpose().map(Next)
    }
}

struct Product;

#[methods(PRODUCT_NEW for PRODUCT)]
impl Product {
    #[signature("(cls, /, *iterables, repeat=1)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, iterables: &[Value], repeat: i64) -> Result<Ref<Picker>> {
        let Ok(repeat) = usize::try_from(repeat) else {
            raise!(vm, VALUE_ERROR, "repeat argument cannot be negative")
        };
        let width = iterables.len().saturating_mul(repeat);
        if width > isize::MAX as usize / size_of::<usize>() {
            raise!(vm, OVERFLOW_ERROR, "repeat argument too large");
        }
        let pools = iterables.iter().take(width).map(|iterable| Tuple::from_iterable(vm, iterable));
        Picker::new(vm, class, Rule::Product, Buf::try_collect(vm, pools)?, width)
    }
}

struct Permutations;

#[methods(PERMUTATIONS_NEW for PERMUTATIONS)]
impl Permutations {
    #[signature("(cls, /, iterable, r=None)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, iterable: &Value, width: Option<&Value>) -> Result<Ref<Picker>> {
        let pool = Tuple::from_iterable(vm, iterable)?;
        let width = match width {
            Some(width) if width.is_a(&INT) => vm.to_i64(width)?,
            Some(_) => raise!(vm, TYPE_ERROR, "Expected int as r"),
            None => pool.len() as i64,
        };
        Picker::choosing(vm, class, Rule::Permutations, pool, width)
    }
}

struct Combinations;

#[methods(COMBINATIONS_NEW for COMBINATIONS, MULTICOMBINATIONS_NEW for MULTICOMBINATIONS)]
impl Combinations {
    #[signature("(cls, /, iterable, r)")]
    fn __new__(class: &Ref<Type>, vm: &Vm, iterable: &Value, width: i64) -> Result<Ref<Picker>> {
        let rule = if class.is_subtype(&COMBINATIONS) { Rule::Combinations } else { Rule::Multicombinations };
        Picker::choosing(vm, class, rule, Tuple::from_iterable(vm, iterable)?, width)
    }
}
