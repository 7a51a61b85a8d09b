//! `_heapq`: binary heaps in lists.

use vm_runtime::{CompareOp, Error, List, NativeModule, Result, Tuple, Value, Vm, error, methods, raise};

pub static MODULE: NativeModule = NativeModule {
    name: "_heapq",
    doc: "The native parts of heapq.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

/// `left < right`, if no script code is needed to tell.
#[inline]
fn plainly_less(left: &Value, right: &Value) -> Option<bool> {
    let order = left.simple_order(right).or_else(|| {
        let (left, right) = (left.downcast_exact::<Tuple>()?, right.downcast_exact::<Tuple>()?);
        let mut orders = left.iter().zip(right.iter()).take(4).map(|(left, right)| left.simple_order(right));
        orders.find(|order| order.is_none_or(|order| order.is_ne()))?
    });
    order.map(|order| order.is_lt())
}

fn out_of_range(vm: &Vm) -> Error {
    error!(vm, INDEX_ERROR, "index out of range")
}

struct Heap<'a, const MAX: bool> {
    vm: &'a Vm,
    list: &'a List,
}

impl<const MAX: bool> Heap<'_, MAX> {
    /// Whether the item at `first` belongs above the one at `second`.
    #[inline]
    fn outranks(&self, first: usize, second: usize) -> Result<bool> {
        let (first, second) = if MAX { (second, first) } else { (first, second) };
        let items = self.list.items.borrow();
        if let Some(is_less) = plainly_less(&items[first], &items[second]) {
            return Ok(is_less);
        }
        let (left, right, len) = (items[first].clone(), items[second].clone(), items.len());
        drop(items);
        let is_less = self.vm.holds(CompareOp::Lt, &left, &right)?;
        if self.list.len() != len {
            raise!(self.vm, RUNTIME_ERROR, "list changed size during iteration");
        }
        Ok(is_less)
    }

    fn rise(&self, top: usize, mut place: usize) -> Result<()> {
        while place > top && self.outranks(place, (place - 1) / 2)? {
            self.list.items.borrow_mut().swap(place, (place - 1) / 2);
            place = (place - 1) / 2;
        }
        Ok(())
    }

    /// Goes all the way down and then back up, which takes fewer comparisons than stopping early.
    fn sink(&self, top: usize) -> Result<()> {
        let (len, mut place) = (self.list.len(), top);
        while place < len / 2 {
            let left = 2 * place + 1;
            let child = left + usize::from(left + 1 < len && !self.outranks(left, left + 1)?);
            self.list.items.borrow_mut().swap(place, child);
            place = child;
        }
        self.rise(top, place)
    }

    fn push(&self, item: &Value) -> Result<()> {
        self.list.push(self.vm, item.clone())?;
        self.rise(0, self.list.len() - 1)
    }

    fn pop(&self) -> Result<Value> {
        let last = self.list.items.borrow_mut().pop().ok_or_else(|| out_of_range(self.vm))?;
        if self.list.is_empty() { Ok(last) } else { self.replace(last) }
    }

    fn replace(&self, item: Value) -> Result<Value> {
        let top = self.list.items.borrow_mut().first_mut().map(|top| std::mem::replace(top, item));
        let top = top.ok_or_else(|| out_of_range(self.vm))?;
        self.sink(0).map(|()| top)
    }

    fn push_pop(&self, item: &Value) -> Result<Value> {
        let Some(top) = self.list.get(0) else { return Ok(item.clone()) };
        let (left, right) = if MAX { (item, &top) } else { (&top, item) };
        if self.vm.holds(CompareOp::Lt, left, right)? { self.replace(item.clone()) } else { Ok(item.clone()) }
    }

    fn arrange(&self) -> Result<()> {
        self.vm.charge(self.list.len())?;
        (0..self.list.len() / 2).rev().try_for_each(|top| self.sink(top))
    }
}

struct Functions;

macro_rules! heaps {
    ($($max:literal: $push:ident $pop:ident $replace:ident $push_pop:ident $arrange:ident;)*) => {
        #[methods(FUNCTIONS for "_heapq")]
        impl Functions {$(
            /// Adds an item to a heap.
            fn $push(vm: &Vm, list: &List, item: &Value) -> Result<()> {
                Heap::<$max> { vm, list }.push(item)
            }

            /// Takes the top item off a heap.
            fn $pop(vm: &Vm, list: &List) -> Result<Value> {
                Heap::<$max> { vm, list }.pop()
            }

            /// Takes the top item off a heap, and then adds `item`.
            fn $replace(vm: &Vm, list: &List, item: &Value) -> Result<Value> {
                Heap::<$max> { vm, list }.replace(item.clone())
            }

            /// Adds `item` to a heap, and then takes the top item off.
            fn $push_pop(vm: &Vm, list: &List, item: &Value) -> Result<Value> {
                Heap::<$max> { vm, list }.push_pop(item)
            }

            /// Rearranges a list into a heap, in linear time.
            fn $arrange(vm: &Vm, list: &List) -> Result<()> {
                Heap::<$max> { vm, list }.arrange()
            }
        )*}
    };
}

heaps! {
    false: heappush heappop heapreplace heappushpop heapify;
    true: heappush_max heappop_max heapreplace_max heappushpop_max heapify_max;
}
