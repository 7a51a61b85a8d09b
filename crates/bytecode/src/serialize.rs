//! Code objects as bytes. Reading accepts any bytes safely, but only `verify` makes the result safe to run.

use std::sync::Arc;

use crate::{Code, CodeFlags, Constant, Handler, Position, Variable};

/// Bounds what two bytes of input can stand for.
const MAX_RUN: usize = 8;

pub struct Reader<'a> {
    pub rest: &'a [u8],
    /// How many more sequences may be open at once, which bounds the recursion.
    pub depth: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    pub(crate) fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let len = usize::read(self)?;
        self.rest.split_off(..len)
    }

    fn items<T: Encode>(&mut self) -> Option<Vec<T>> {
        let len = usize::read(self)?;
        self.depth = self.depth.checked_sub(1)?;
        // A length is only a claim until the items have been read.
        let mut items = Vec::with_capacity(len.min(256));
        (0..len).try_for_each(|_| T::read(self).map(|item| items.push(item)))?;
        self.depth += 1;
        Some(items)
    }
}

pub trait Encode: Sized {
    fn write(&self, out: &mut Vec<u8>);

    /// Takes one value off the front of `input`. `None` if the bytes are not one.
    fn read(input: &mut Reader) -> Option<Self>;

    fn to_bytes(&self) -> Vec<u8> {
        let mut out = Vec::new();
        self.write(&mut out);
        out
    }
}

/// Seven bits to a byte, lowest first.
impl Encode for u64 {
    fn write(&self, out: &mut Vec<u8>) {
        let mut rest = *self;
        while rest >= 0x80 {
            out.push(rest as u8 | 0x80);
            rest >>= 7;
        }
        out.push(rest as u8);
    }

    #[inline]
    fn read(input: &mut Reader) -> Option<Self> {
        match input.byte()? {
            small @ ..0x80 => Some(small.into()),
            first => read_large(first, input),
        }
    }
}

#[inline(never)]
fn read_large(first: u8, input: &mut Reader) -> Option<u64> {
    let mut number = u64::from(first & 0x7F);
    for shift in (7..u64::BITS).step_by(7) {
        let byte = input.byte()?;
        number |= u64::from(byte & 0x7F) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

macro_rules! as_number {
    ($($type:ty: |$value:ident| $encode:expr, |$number:ident| $decode:expr;)*) => {$(
        impl Encode for $type {
            fn write(&self, out: &mut Vec<u8>) {
                let $value = *self;
                u64::write(&$encode, out);
            }

            #[inline]
            fn read(input: &mut Reader) -> Option<Self> {
                let $number = u64::read(input)?;
                $decode
            }
        }
    )*};
}

as_number! {
    bool: |value| value.into(), |number| Some(number != 0);
    u8: |value| value.into(), |number| number.try_into().ok();
    u32: |value| value.into(), |number| number.try_into().ok();
    usize: |value| value as u64, |number| number.try_into().ok();
    i64: |value| (value << 1 ^ value >> 63) as u64, |number| Some((number >> 1) as i64 ^ -(number as i64 & 1));
    CodeFlags: |flags| flags.0.into(), |number| number.try_into().ok().map(CodeFlags);
}

fn write_items<T: Encode>(items: &[T], out: &mut Vec<u8>) {
    items.len().write(out);
    items.iter().for_each(|item| item.write(out));
}

pub(crate) fn write_bytes(bytes: &[u8], out: &mut Vec<u8>) {
    bytes.len().write(out);
    out.extend_from_slice(bytes);
}

macro_rules! containers {
    ($($({$item:ident})? $type:ty: $write:expr, |$input:ident| $read:expr;)*) => {$(
        impl$(<$item: Encode>)? Encode for $type {
            fn write(&self, out: &mut Vec<u8>) {
                $write(self, out);
            }

            fn read($input: &mut Reader) -> Option<Self> {
                $read.map(Into::into)
            }
        }
    )*};
}

containers! {
    {T} Vec<T>: write_items, |input| input.items::<T>();
    Arc<[Constant]>: write_items, |input| input.items::<Constant>();
    Arc<[u8]>: write_bytes, |input| input.bytes();
    Arc<str>: |text: &str, out| write_bytes(text.as_bytes(), out), |input| str::from_utf8(input.bytes()?).ok();
    Arc<Code>: Code::write, |input| Code::read(input);
}

macro_rules! records {
    ($($type:ident { $($field:ident),* })*) => {$(
        impl Encode for $type {
            fn write(&self, out: &mut Vec<u8>) {
                $(self.$field.write(out);)*
            }

            fn read(input: &mut Reader) -> Option<Self> {
                Some(Self { $($field: Encode::read(input)?),* })
            }
        }
    )*};
}

records! {
    Variable { name, kind }

    Handler { start, end, target, depth }
    Code {
        name, qualified_name, first_line, flags, positional_only_count, positional_count, keyword_only_count,
        variables, names, constants, ops, positions, handlers, stack_size
    }
}

/// Runs of equal positions, with each line counted from the one before.
impl Encode for Vec<Position> {
    fn write(&self, out: &mut Vec<u8>) {
        self.len().write(out);
        let mut line = 0;
        for run in self.chunk_by(Position::eq).flat_map(|run| run.chunks(MAX_RUN)) {
            let (here, has_extent) = (run[0], run[0] != Position::of_line(run[0].line));
            (run.len() << 1 | usize::from(has_extent)).write(out);
            (i64::from(here.line) - i64::from(std::mem::replace(&mut line, here.line))).write(out);
            if has_extent {
                [here.end_line.wrapping_sub(here.line), here.column, here.end_column]
                    .iter()
                    .for_each(|it| it.write(out));
            }
        }
    }

    fn read(input: &mut Reader) -> Option<Self> {
        let (len, mut line) = (usize::read(input)?, 0u32);
        let mut positions = Self::with_capacity(len.min(256));
        while positions.len() < len {
            let heading = usize::read(input).filter(|heading| (1..=MAX_RUN).contains(&(heading >> 1)))?;
            line = i64::from(line).checked_add(i64::read(input)?)?.try_into().ok()?;
            let mut here = Position::of_line(line);
            if heading & 1 != 0 {
                (here.end_line, here.column, here.end_column) =
                    (line.wrapping_add(u32::read(input)?), u32::read(input)?, u32::read(input)?);
            }
            (0..heading >> 1).for_each(|_| positions.push(here));
        }
        (positions.len() == len).then_some(positions)
    }
}

macro_rules! constants {
    ($($tag:literal $variant:ident $(($($part:ident),*))?),*) => {
        impl Encode for Constant {
            fn write(&self, out: &mut Vec<u8>) {
                match self {$(
                    Self::$variant $(($($part),*))? => {
                        out.push($tag);
                        $($($part.write(out);)*)?
                    }
                )*}
            }

            fn read(input: &mut Reader) -> Option<Self> {
                Some(match input.byte()? {
                    $($tag => {
                        $($(let $part = Encode::read(input)?;)*)?
                        Self::$variant $(($($part),*))?
                    })*
                    _ => return None,
                })
            }
        }
    };
}

constants! {
    0 None, 1 Ellipsis, 2 Bool(truth), 3 Int(number), 4 BigInt(radix, digits), 5 Float(bits), 6 Complex(real, imaginary),
    7 Str(text), 8 Bytes(bytes), 9 Tuple(items), 10 FrozenSet(items), 11 Code(code)
}
