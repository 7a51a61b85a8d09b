//! A parsed format, and the conversion of values by it.

use vm_runtime::exceptions::UNICODE_ENCODE_ERROR;
use vm_runtime::types::numbers::complex::to_complex;
use vm_runtime::types::text::bytearray::ByteArray;
use vm_runtime::types::text::memoryview::{ItemFormat, ItemKind, to_half};
use vm_runtime::{
    Buf, Bytes, BytesLike, Payload, Ref, Result, Special, Str, Trace, Tuple, Value, Vm, builtin_type, codecs,
    raise,
};

use super::refuse;

builtin_type! {
    LAYOUT: Layout = "_struct.layout";
}

#[derive(Clone, Copy)]
enum Item {
    Number(ItemFormat),
    /// Two floats.
    Complex(ItemFormat),
    Bytes,
    /// Bytes after one that gives their length.
    Pascal,
}

/// Adjacent items of one kind.
#[derive(Trace)]
struct Run {
    code: char,
    #[untraced]
    item: Item,
    offset: usize,
    size: usize,
    count: usize,
}

#[derive(Trace)]
pub struct Layout {
    pub format: Ref<Str>,
    pub size: usize,
    /// The number of values.
    pub len: usize,
    is_big_endian: bool,
    runs: Buf<Run>,
}

impl Payload for Layout {
    const NAME: &'static str = "_struct.layout";
}

/// What a letter stands for (nothing, for padding), and its size.
fn item_of(code: u8, is_native: bool) -> Option<(Option<Item>, usize)> {
    let format = match code {
        b'x' => return Some((None, 1)),
        b's' => return Some((Some(Item::Bytes), 1)),
        b'p' => return Some((Some(Item::Pascal), 1)),
        b'F' | b'D' => {
            return ItemFormat::of(code + 32).map(|part| (Some(Item::Complex(part)), 2 * part.size()));
        }
        b'u' | b'w' => None,
        b'n' | b'N' | b'P' if !is_native => None,
        b'l' if !is_native => ItemFormat::of(b'i'),
        b'L' if !is_native => ItemFormat::of(b'I'),
        _ => ItemFormat::of(code),
    };
    format.map(|format| (Some(Item::Number(format)), format.size()))
}

impl Layout {
    pub fn parse(vm: &Vm, format: &Value) -> Result<Ref<Self>> {
        let text = match (format.downcast::<Str>(), format.downcast::<Bytes>()) {
            (Some(text), _) if text.is_ascii() => text.as_bytes(),
            (Some(text), _) => {
                let start = text.text().code_points().take_while(|&code| code < 128).count();
                return Err(vm.error_from(
                    &UNICODE_ENCODE_ERROR,
                    ("ascii", text, start, start + 1, "ordinal not in range(128)"),
                ));
            }
            (_, Some(bytes)) => &bytes[..],
            _ => raise!(
                vm,
                TYPE_ERROR,
                "Struct() argument 1 must be a str or bytes object, not {}",
                format.type_name()
            ),
        };
        vm.charge(text.len())?;
        if text.contains(&0) {
            refuse!(vm, "embedded null character");
        }
        let (order, mut rest) = match text {
            [order @ (b'@' | b'=' | b'<' | b'>' | b'!'), rest @ ..] => (*order, rest),
            _ => (b'@', text),
        };
        let (mut runs, mut end, mut len) = (Buf::new(), 0usize, 0usize);
        while let [first, following @ ..] = rest {
            if matches!(first, b' ' | 9..=13) {
                rest = following;
                continue;
            }
            let (digits, after) = rest.split_at(rest.iter().take_while(|byte| byte.is_ascii_digit()).count());
            let count = digits.iter().fold(usize::from(digits.is_empty()), |high, digit| {
                high.saturating_mul(10).saturating_add((digit - b'0').into())
            });
            let [code, following @ ..] = after else {
                refuse!(vm, "repeat count given without format specifier")
            };
            let Some((item, size)) = item_of(*code, order == b'@') else {
                refuse!(vm, "bad char in struct format")
            };
            let offset = match item {
                Some(Item::Number(part) | Item::Complex(part)) if order == b'@' => {
                    end.next_multiple_of(part.size())
                }
                _ => end,
            };
            (rest, end) = (following, offset.saturating_add(size.saturating_mul(count)));
            if end > isize::MAX as usize {
                refuse!(vm, "total struct size too long");
            } else if let Some(item) = item {
                let (size, count) =
                    if matches!(item, Item::Bytes | Item::Pascal) { (count, 1) } else { (size, count) };
                runs.push(vm, Run { code: (*code).into(), item, offset, size, count })?;
                len += count;
            }
        }
        let is_big_endian = matches!(order, b'>' | b'!') || order != b'<' && cfg!(target_endian = "big");
        vm.alloc(
            &LAYOUT,
            Self { format: codecs::decode(vm, text, None, None)?, size: end, len, is_big_endian, runs },
        )
    }

    /// Each item, and where it lies.
    fn items(&self) -> impl Iterator<Item = (&Run, std::ops::Range<usize>)> {
        let (mut runs, mut index) = (&self.runs[..], 0);
        std::iter::from_fn(move || {
            while runs.first()?.count == index {
                (runs, index) = (&runs[1..], 0);
            }
            let (run, start) = (&runs[0], runs[0].offset + index * runs[0].size);
            index += 1;
            Some((run, start..start + run.size))
        })
    }

    #[inline(always)]
    fn load(&self, bytes: &[u8]) -> u64 {
        let bits = match *bytes {
            [low, high] => u16::from_le_bytes([low, high]).into(),
            _ if let Ok(four) = bytes.try_into() => u32::from_le_bytes(four).into(),
            _ if let Ok(eight) = bytes.try_into() => u64::from_le_bytes(eight),
            _ => return bytes.first().map_or(0, |&only| only.into()),
        };
        if self.is_big_endian { bits.swap_bytes() >> (64 - 8 * bytes.len()) } else { bits }
    }

    #[inline(always)]
    fn store(&self, target: &mut [u8], bits: u64) {
        let bytes = if self.is_big_endian { (bits << (64 - 8 * target.len())).swap_bytes() } else { bits }
            .to_le_bytes();
        match target.len() {
            2 => target.copy_from_slice(&bytes[..2]),
            4 => target.copy_from_slice(&bytes[..4]),
            8 => target.copy_from_slice(&bytes),
            _ => target[0] = bytes[0],
        }
    }

    /// `data` has the layout's size.
    pub fn unpack(&self, vm: &Vm, data: &[u8]) -> Result<Ref<Tuple>> {
        vm.charge(self.runs.len() + self.len + self.size / 64)?;
        let values = self.items().map(|(run, range)| match (run.item, &data[range]) {
            (Item::Number(format), bytes) => format.unpack(vm, self.load(bytes)),
            (Item::Complex(part), bytes) => {
                let (real, imaginary) = bytes.split_at(part.size());
                let number = |bytes| vm.to_f64(&part.unpack(vm, self.load(bytes))?);
                vm.complex(number(real)?, number(imaginary)?)
            }
            (Item::Pascal, [len, rest @ ..]) => {
                Bytes::new(vm, &rest[..rest.len().min((*len).into())]).map(Into::into)
            }
            (_, bytes) => Bytes::new(vm, bytes).map(Into::into),
        });
        Tuple::try_collect(vm, values)
    }

    /// Lends the packed bytes.
    #[inline(always)]
    pub fn pack<R>(
        &self,
        vm: &Vm,
        values: &[Value],
        function: &str,
        borrower: impl FnOnce(&[u8]) -> Result<R>,
    ) -> Result<R> {
        if values.len() != self.len {
            refuse!(vm, "{function} expected {} items for packing (got {})", self.len, values.len());
        }
        let (mut few, mut many) = ([0; 64], Buf::new());
        let data = match few.get_mut(..self.size) {
            Some(data) => data,
            None => many.resize(vm, self.size, 0).map(|()| &mut many[..])?,
        };
        self.fill(vm, values, data)?;
        borrower(data)
    }

    fn fill(&self, vm: &Vm, values: &[Value], data: &mut [u8]) -> Result<()> {
        vm.charge(self.runs.len() + self.len + self.size / 64)?;
        for ((run, range), value) in self.items().zip(values) {
            match (run.item, &mut data[range]) {
                (Item::Number(format), target) => self.store(target, bits_of(vm, run.code, format, value)?),
                (Item::Complex(part), target) => {
                    let Ok(number) = to_complex(vm, value) else {
                        refuse!(vm, "required argument is not a complex")
                    };
                    let (real, imaginary) = target.split_at_mut(part.size());
                    self.store(real, part.pack_float(number.real));
                    self.store(imaginary, part.pack_float(number.imag));
                }
                _ if value.downcast::<Bytes>().is_none() && value.downcast::<ByteArray>().is_none() => {
                    refuse!(vm, "argument for '{}' must be a bytes object", run.code)
                }
                (Item::Pascal, [len, rest @ ..]) => *len = copy_start(vm, value, rest)?.min(255) as u8,
                (_, target) => _ = copy_start(vm, value, target)?,
            }
        }
        Ok(())
    }
}

/// Copies as much as fits, and says how much that was.
fn copy_start(vm: &Vm, source: &Value, target: &mut [u8]) -> Result<usize> {
    let source = BytesLike::new(vm, source)?;
    let len = source.len().min(target.len());
    target[..len].copy_from_slice(&source.borrow()[..len]);
    Ok(len)
}

fn bits_of(vm: &Vm, code: char, format: ItemFormat, value: &Value) -> Result<u64> {
    match format.kind {
        ItemKind::Bool => vm.truth(value).map(u64::from),
        ItemKind::Char | ItemKind::CodePoint => match value.downcast::<Bytes>().map(|bytes| &bytes[..]) {
            Some(&[byte]) => Ok(byte.into()),
            _ => refuse!(vm, "char format requires a bytes object of length 1"),
        },
        ItemKind::Float => {
            let Ok(number) = vm.to_f64(value) else { refuse!(vm, "required argument is not a float") };
            let overflows = code == 'f' && number.is_finite() && (number as f32).is_infinite();
            match if code == 'e' { to_half(number) } else { (!overflows).then(|| format.pack_float(number)) }
            {
                Some(bits) => Ok(bits),
                None if value.as_integer().is_some() => refuse!(vm, "int too large to convert"),
                None => raise!(vm, OVERFLOW_ERROR, "float too large to pack with {code} format"),
            }
        }
        _ if !value.class().has_special(Special::Index) => refuse!(vm, "required argument is not an integer"),
        ItemKind::Signed | ItemKind::Unsigned => {
            let number = vm.index(value)?;
            let (span, is_signed) = (1i128 << (8 * format.size()), format.kind == ItemKind::Signed);
            let least = if is_signed { -span / 2 } else { 0 };
            match (format.pack_integer(&number), number.as_i64()) {
                (Some(bits), _) => Ok(bits),
                (None, Some(negative)) if code == 'P' => Ok(negative as u64),
                (None, None) if code == 'P' => refuse!(vm, "int too large to convert"),
                _ => refuse!(vm, "'{code}' format requires {least} <= number <= {}", least + span - 1),
            }
        }
    }
}
