//! Joining, replacing, concatenating and repeating.

use super::search::{count, each_match, find};
use super::split::limit;
use super::{Subject, fill_with_copies, put};
use crate::exceptions::TYPE_ERROR;
use crate::types::containers::sequence::repeat_count;
use crate::types::text::bytearray::BYTEARRAY;
use crate::types::text::bytes::BYTES;
use crate::types::text::str::STR;
use crate::{BytesLike, Error, List, Result, Str, Tuple, Value, Vm, error, methods, raise};

impl Subject<'_> {
    /// Joins `items` if all are immutable strings, and otherwise gives the position of one that is not.
    fn join_plain(self, vm: &Vm, items: &[Value]) -> Result<Result<Value, usize>> {
        if let (Self::Str(separator), 2..) = (self, items.len()) {
            return Ok(Str::joined(vm, separator, items)?.map(Into::into));
        }
        let separator = &*self.borrow();
        let mut len = separator.len().saturating_mul(items.len().saturating_sub(1));
        for (position, item) in items.iter().enumerate() {
            let Some(bytes) = self.plain(item) else { return Ok(Err(position)) };
            len = len.saturating_add(bytes.len());
        }
        if let ([only], Self::Str(_) | Self::Bytes(_)) = (items, self)
            && let Some(only) = Subject::of(only)
        {
            return only.unchanged(vm).map(Ok);
        }
        vm.charge(items.len() / 4)?;
        let fill = |mut target: &mut [u8]| {
            for item in items {
                put(&mut target, self.plain(item).unwrap_or_default());
                // After the last item there is no room left, and nothing is written.
                put(&mut target, separator);
            }
        };
        self.build(vm, len, fill).map(Ok)
    }

    pub(crate) fn join(self, vm: &Vm, iterable: &Value) -> Result<Value> {
        if let Some(list) = iterable.downcast_exact::<List>()
            && let Ok(joined) = self.join_plain(vm, &list.items.borrow())?
        {
            return Ok(joined);
        } else if let Some(tuple) = iterable.downcast_exact::<Tuple>()
            && let Ok(joined) = self.join_plain(vm, tuple)?
        {
            return Ok(joined);
        }
        let iterator = vm.iter(iterable).map_err(|error| match error.matches(&TYPE_ERROR) {
            true => error!(vm, TYPE_ERROR, "can only join an iterable"),
            false => error,
        })?;
        let _pinned =
            matches!(self, Self::ByteArray(_)).then(|| crate::types::text::buffer::Memory::pin(self.value()));
        let mut items = vm.collect(&iterator)?;
        if !self.is_text() {
            for item in items.iter_mut() {
                let Some(bytes) = BytesLike::of(vm, item)? else { break };
                *item = bytes.to_bytes(vm)?.into();
            }
        }
        self.join_plain(vm, &items)?.map_err(|position| {
            let expected = if self.is_text() { "str instance" } else { "a bytes-like object" };
            error!(
                vm,
                TYPE_ERROR,
                "sequence item {position}: expected {expected}, {} found",
                items[position].type_name()
            )
        })
    }

    #[inline(always)]
    pub(crate) fn replace(self, vm: &Vm, old: &Value, new: &Value, most: i64) -> Result<Value> {
        // Escaping mostly finds nothing to replace, in text that is too short to be paid for.
        if let Some((text, old)) = self.value().short_texts(old).filter(|(text, _)| text.len() < 256)
            && new.exact_str().is_some()
            && find(text, old).is_none()
        {
            return Ok(self.value().clone());
        }
        self.replace_any(vm, old, new, most)
    }

    #[inline(never)]
    fn replace_any(self, vm: &Vm, old: &Value, new: &Value, most: i64) -> Result<Value> {
        let old = self.operand(vm, old, "replace() argument 1 must be str")?;
        let new = self.operand(vm, new, "replace() argument 2 must be str")?;
        let (data, old, new, most) = (&*self.scan(vm)?, &*old.borrow(), &*new.borrow(), limit(most));
        let times = if old.is_empty() { most.min(self.len() + 1) } else { count(data, old, most) };
        if times == 0 || old == new {
            return self.unchanged(vm);
        }
        let len = new.len().saturating_mul(times).saturating_add(data.len() - old.len() * times);
        self.build(vm, len, |mut target| {
            if let (&[from], &[to], true) = (old, new, times < most) {
                return target
                    .iter_mut()
                    .zip(data)
                    .for_each(|(place, &byte)| *place = if byte == from { to } else { byte });
            }
            let mut start = 0;
            let mut substitute = |found: usize| {
                put(&mut target, &data[start..found]);
                put(&mut target, new);
                start = found + old.len();
                Ok(())
            };
            _ = if old.is_empty() {
                let is_boundary = |&at: &usize| !self.is_text() || !matches!(data.get(at), Some(0x80..0xC0));
                (0..=data.len()).filter(is_boundary).take(times).try_for_each(&mut substitute)
            } else {
                each_match(data, old, times, substitute)
            };
            put(&mut target, &data[start..]);
        })
    }
}

struct Combine;

#[methods(STR_METHODS for STR, BYTES_METHODS for BYTES, BYTEARRAY_METHODS for BYTEARRAY)]
impl Combine {
    /// The items of `iterable`, with this between each two.
    fn join(this: Subject, vm: &Vm, iterable: &Value) -> Result<Value> {
        this.join(vm, iterable)
    }

    fn __add__(this: Subject, vm: &Vm, other: &Value) -> Result<Value> {
        let Some(right) = this.try_operand(vm, other)? else {
            let (left, right) = (this.value().type_name(), other.type_name());
            if this.is_text() {
                raise!(vm, TYPE_ERROR, "can only concatenate str (not \"{right}\") to str");
            }
            raise!(vm, TYPE_ERROR, "can't concat {right} to {left}");
        };
        match (&*this.borrow(), &*right.borrow(), this) {
            (_, [], _) => this.unchanged(vm),
            ([], _, Subject::Str(_)) if other.is_exactly(&STR) => Ok(other.clone()),
            ([], _, Subject::Bytes(_)) if other.is_exactly(&BYTES) => Ok(other.clone()),
            (left, right, _) => this.concatenation(vm, &[left, right]),
        }
    }

    #[name("__mul__")]
    #[name("__rmul__")]
    fn repeat(this: Subject, vm: &Vm, count: &Value) -> Result<Value> {
        let count = repeat_count(vm, count)?;
        let data = this.borrow();

        match (this.len().checked_mul(count).filter(|&len| isize::try_from(len).is_ok()), this) {
            _ if count == 1 => this.unchanged(vm),
            (Some(_), _) => {
                this.build(vm, data.len().saturating_mul(count), |target| fill_with_copies(target, &data))
            }
            (None, Subject::Str(_)) => raise!(vm, OVERFLOW_ERROR, "repeated string is too long"),
            (None, Subject::Bytes(_)) => raise!(vm, OVERFLOW_ERROR, "repeated bytes are too long"),
            (None, Subject::ByteArray(_)) => Err(Error::OUT_OF_MEMORY),
        }
    }
}
