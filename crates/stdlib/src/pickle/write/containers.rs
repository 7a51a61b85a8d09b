//! The items of tuples, lists, dicts and sets.

use vm_runtime::types::containers::set::{SET, Set};
use vm_runtime::types::containers::tuple::TUPLE;
use vm_runtime::{Dict, List, Ref, Result, Str, Tuple, Value, Vm, format_str, raise};

use super::writer::{Step, Writer};
use crate::pickle::op;

/// The reader's stack holds no more than this many of a container's items at once.
const BATCH_ITEMS: u16 = 1000;

/// Containers are written by native calls as far as this, which is quicker than making each a step.
const MAX_NESTING: u32 = 6;

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    // These are made from all of their items at once.
    Tuple,
    FrozenSet,
    // These are made empty, and filled in batches.
    List,
    Dict,
    Set,
}

enum Source {
    /// The owner, by index.
    Sequence,
    /// The owner, which had that many items, from that position on.
    Dict(Ref<Dict>, usize, usize),
    /// An iterator, and an item that has been taken from it ahead of time.
    Iterator(Value, Option<Value>),
}

/// A container that is partly written.
pub struct Container {
    pub owner: Value,
    shape: Shape,
    source: Source,
    taken: usize,
    /// The key of the pair that is being written, and its value if that has not been begun.
    pair: Option<(Value, Option<Value>)>,
    in_batch: u16,
    /// Whether the batch began with a mark. Otherwise it has one item.
    is_marked: bool,
}

impl Container {
    fn new(owner: &Value, shape: Shape, source: Source) -> Self {
        Self { owner: owner.clone(), shape, source, taken: 0, pair: None, in_batch: 0, is_marked: false }
    }

    pub fn fed_by(owner: &Value, shape: Shape, iterator: Value) -> Self {
        Self::new(owner, shape, Source::Iterator(iterator, None))
    }

    /// The next item, or the key of the next pair.
    #[inline]
    fn take(&mut self, vm: &Vm) -> Result<Option<Value>> {
        let item = match &mut self.source {
            Source::Sequence => return Ok(self.owner.sequence_item(self.taken)),
            Source::Dict(dict, len, _) if dict.len() != *len => {
                raise!(vm, RUNTIME_ERROR, "dictionary changed size during iteration")
            }
            Source::Dict(dict, _, start) => {
                let Some(position) = dict.next_position(*start) else { return Ok(None) };
                *start = position + 1;
                self.pair = dict.entry_at(position).map(|(key, _, value)| (key, Some(value)));
                return Ok(self.pair.as_ref().map(|pair| pair.0.clone()));
            }
            Source::Iterator(iterator, ahead) => {
                ahead.take().map_or_else(|| vm.next(iterator), |it| Ok(Some(it)))?
            }
        };
        let Some(pair) = item.as_ref().filter(|_| self.shape == Shape::Dict) else { return Ok(item) };
        let Some([key, value]) = pair.downcast::<Tuple>().map(|pair| &pair[..]) else {
            raise!(vm, TYPE_ERROR, "dict items iterator must return 2-tuples");
        };
        self.pair = Some((key.clone(), Some(value.clone())));
        Ok(Some(key.clone()))
    }

    /// Whether the batch whose first item has just been taken needs a mark.
    #[inline]
    fn has_several(&mut self, vm: &Vm) -> Result<bool> {
        Ok(match &mut self.source {
            Source::Sequence => self.owner.sequence_item(1).is_some(),
            Source::Dict(_, len, _) => *len > 1,
            Source::Iterator(..) if self.shape == Shape::Set => true,
            Source::Iterator(iterator, ahead) => {
                *ahead = vm.next(iterator)?;
                ahead.is_some()
            }
        })
    }

    /// Whether the mark of the first batch was written along with the opening.
    fn was_marked_early(&self) -> bool {
        self.taken == 0 && self.is_marked && self.shape != Shape::Set
    }

    /// Which part is being written.
    pub fn place(&self, vm: &Vm) -> Result<Option<Ref<Str>>> {
        match (self.shape, &self.pair) {
            _ if self.taken == 0 => return Ok(None),
            (Shape::Dict, Some((key, None))) => format_str!(vm, "item {}", vm.repr(key)?),
            (Shape::Dict, _) => return Ok(None),
            (Shape::Set | Shape::FrozenSet, _) => Str::new(vm, "element"),
            _ => format_str!(vm, "item {}", self.taken - 1),
        }
        .map(Some)
    }
}

impl Writer<'_> {
    /// Begins a container that this protocol has opcodes for. False for any other value.
    pub fn container(&mut self, value: &Value) -> Result<bool> {
        self.nested(value, if self.is_watched() { MAX_NESTING } else { 0 })
    }

    /// As `container`, inside so many others that have yet to be made steps.
    #[inline(never)]
    fn nested(&mut self, value: &Value, depth: u32) -> Result<bool> {
        let is_binary = self.protocol > 0;
        let (mut container, opening): (_, &[u8]) = if let Some(dict) = value.downcast_exact::<Dict>() {
            let container = Container::new(value, Shape::Dict, Source::Dict(dict.clone(), dict.len(), 0));
            (container, if is_binary { &[op::EMPTY_DICT] } else { &[op::MARK, op::DICT] })
        } else if value.downcast_exact::<List>().is_some() {
            let container = Container::new(value, Shape::List, Source::Sequence);
            (container, if is_binary { &[op::EMPTY_LIST] } else { &[op::MARK, op::LIST] })
        } else if let Some(tuple) = value.downcast::<Tuple>().filter(|_| value.is_exactly(&TUPLE)) {
            if tuple.is_empty() {
                return self
                    .out
                    .bytes(if is_binary { &[op::EMPTY_TUPLE] } else { &[op::MARK, op::TUPLE] })
                    .map(|()| true);
            }
            let is_marked = self.protocol < 2 || tuple.len() > 3;
            let container = Container { is_marked, ..Container::new(value, Shape::Tuple, Source::Sequence) };
            (container, if is_marked { &[op::MARK] } else { &[] })
        } else if value.downcast_exact::<Set>().is_some() && self.protocol >= 4 {
            let (shape, opening) = if value.is_exactly(&SET) {
                (Shape::Set, &[op::EMPTY_SET])
            } else {
                (Shape::FrozenSet, &[op::MARK])
            };
            (Container { is_marked: true, ..Container::fed_by(value, shape, self.vm.iter(value)?) }, opening)
        } else {
            return Ok(false);
        };
        self.out.bytes(opening)?;
        if !matches!(container.shape, Shape::Tuple | Shape::FrozenSet) {
            self.remember(value)?;
        }
        if depth == MAX_NESTING {
            return self.later(Step::Continue(container)).map(|()| true);
        }
        if is_binary
            && matches!(container.shape, Shape::List | Shape::Dict)
            && container.has_several(self.vm)?
        {
            container.is_marked = true;
            self.out.byte(op::MARK)?;
        }
        self.fill(container, depth).map(|()| true)
    }

    /// Has an extensible pickler write the items of a list or a dict, which it may first put in order.
    pub fn delegate_items(&mut self, container: Container) -> Result<()> {
        let method = match container.shape {
            Shape::List if container.taken == 0 => "_batch_appends",
            Shape::Dict if container.taken == 0 => "_batch_setitems",
            _ => return self.fill(container, 0),
        };
        let items = match container.source {
            Source::Sequence => container.owner.clone(),
            Source::Dict(..) => self.vm.call_method(&container.owner, "items", [])?,
            Source::Iterator(iterator, _) => iterator,
        };
        self.delegate(method, [&items, &container.owner])
    }

    /// Writes items until the end, or until one leaves steps to take. The rest then waits below those.
    #[inline(always)]
    pub fn fill(&mut self, mut container: Container, depth: u32) -> Result<()> {
        let height = self.waiting();
        let Some(outcome) = self.write_items(&mut container, depth)? else { return Ok(()) };
        self.later_than(height, Step::Continue(container)).and(outcome)
    }

    /// Gives how the item went at which it stopped, if it did.
    #[inline(never)]
    fn write_items(&mut self, container: &mut Container, depth: u32) -> Result<Option<Result<()>>> {
        let (has_hook, height) = (self.is_watched(), self.waiting());
        loop {
            if !has_hook && self.protocol > 0 {
                self.write_simple_items(container)?;
            }
            let Some(item) = self.next_item(container)? else { break };
            let outcome = if has_hook { self.begin(&item) } else { self.begin_item(&item, depth) };
            if outcome.is_err() || self.waiting() != height {
                return Ok(Some(outcome));
            }
        }
        match container.shape {
            Shape::Tuple | Shape::FrozenSet => self.build(container)?,
            _ => self.end_batch(container)?,
        }
        Ok(None)
    }

    #[inline(always)]
    fn begin_item(&mut self, item: &Value, depth: u32) -> Result<()> {
        if self.atom(item)? || self.nested(item, depth + 1)? { Ok(()) } else { self.object(item) }
    }

    /// Goes on with a list, a tuple or a dict for as long as its items are `simple`, and no batch is to end.
    #[inline(always)]
    fn write_simple_items(&mut self, container: &mut Container) -> Result<()> {
        let is_batched = container.shape != Shape::Tuple;
        if is_batched && (!container.is_marked || container.in_batch == 0 && !container.was_marked_early()) {
            return Ok(());
        }
        let (pickler, room, mut count) = (self.pickler, usize::from(BATCH_ITEMS - container.in_batch), 0);
        let mut memo = pickler.memo.borrow_mut();
        match &mut container.source {
            Source::Sequence => {
                let list = container.owner.downcast::<List>().map(|list| list.items.borrow());
                let tuple = container.owner.downcast::<Tuple>().map(|tuple| &tuple[..]);
                let items = list.as_ref().map(|items| &items[..]).or(tuple).unwrap_or_default();
                for item in items.iter().skip(container.taken).take(room) {
                    if !self.simple(&mut memo, item)? {
                        break;
                    }
                    count += 1;
                }
            }
            Source::Dict(dict, len, position)
                if dict.len() == *len && !matches!(container.pair, Some((_, Some(_)))) =>
            {
                while count < room
                    && let Some((key, _, value)) = dict.entry_at(*position)
                    && self.simple(&mut memo, &key)?
                {
                    (*position, count) = (*position + 1, count + 1);
                    if !self.simple(&mut memo, &value)? {
                        container.pair = Some((key, Some(value)));
                        break;
                    }
                }
            }
            _ => {}
        }
        drop(memo);
        container.taken += count;
        container.in_batch += if is_batched { count as u16 } else { 0 };
        self.vm.charge(count)
    }

    #[inline]
    fn next_item(&mut self, container: &mut Container) -> Result<Option<Value>> {
        if let Some(value) = container.pair.as_mut().and_then(|pair| pair.1.take()) {
            return Ok(Some(value));
        } else if container.in_batch == BATCH_ITEMS || !container.is_marked {
            self.end_batch(container)?;
        }
        let Some(item) = container.take(self.vm)? else { return Ok(None) };
        let is_begun = container.in_batch > 0 || container.was_marked_early();
        container.taken += 1;
        if !matches!(container.shape, Shape::Tuple | Shape::FrozenSet) {
            if !is_begun {
                container.is_marked = self.protocol > 0 && container.has_several(self.vm)?;
                self.out.bytes(if container.is_marked { &[op::MARK] } else { &[] })?;
            }
            container.in_batch += 1;
        }
        Ok(Some(item))
    }

    fn end_batch(&mut self, container: &mut Container) -> Result<()> {
        if std::mem::take(&mut container.in_batch) == 0 {
            return Ok(());
        }
        self.out.byte(match (container.shape, container.is_marked) {
            (Shape::Set, _) => op::ADDITEMS,
            (Shape::Dict, true) => op::SETITEMS,
            (Shape::Dict, false) => op::SETITEM,
            (_, true) => op::APPENDS,
            (_, false) => op::APPEND,
        })
    }

    fn build(&mut self, container: &Container) -> Result<()> {
        let Container { owner, taken, is_marked, .. } = container;
        if let Some(number) = self.number_of(owner)? {
            // It was reached again through one of its items, and that copy is the one to keep.
            match *is_marked && self.protocol > 0 {
                true => self.out.byte(op::POP_MARK)?,
                false => (0..taken + usize::from(*is_marked)).try_for_each(|_| self.out.byte(op::POP))?,
            }
            return self.recall(number);
        }
        self.out.byte(match container.shape {
            Shape::FrozenSet => op::FROZENSET,
            _ if *is_marked => op::TUPLE,
            _ => op::TUPLE1 + (*taken as u8 - 1),
        })?;
        self.remember(owner)
    }
}
