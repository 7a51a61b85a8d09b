//! `_number_format`: what the formatting of decimals and of fractions has in common.

use vm_runtime::{
    NativeModule, Payload, Ref, Result, Str, StrBuilder, Text, Trace, Vm, builtin_type, methods,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_number_format",
    doc: "What the formatting of decimals and of fractions has in common.",
    functions: &[&FUNCTIONS],
    types: &[&SPEC],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// A format specification.
    SPEC: Spec = "_number_format.Spec", members(METHODS);
}

/// `[[fill]align][sign][z][#][0][width][grouping][.[precision][grouping]][style]`
#[derive(Default, Trace)]
pub struct Spec {
    fill: Option<u32>,
    align: Option<u8>,
    sign: Option<u8>,
    drops_negative_zero: bool,
    is_alternate: bool,
    pads_with_zeros: bool,
    pub width: Option<usize>,
    pub separator: Option<u8>,
    pub precision: Option<usize>,
    fraction_separator: Option<u8>,
    pub style: Option<u8>,
}

impl Payload for Spec {
    const NAME: &'static str = "_number_format.Spec";
}

fn take(rest: &mut &[u8], choices: &[u8]) -> Option<u8> {
    rest.first().filter(|first| choices.contains(first))?;
    rest.split_off_first().copied()
}

fn take_number(rest: &mut &[u8]) -> Option<usize> {
    let digits = rest.split_off(..rest.iter().take_while(|byte| byte.is_ascii_digit()).count())?;
    (!digits.is_empty())
        .then(|| str::from_utf8(digits).ok().and_then(|it| it.parse().ok()).unwrap_or(usize::MAX))
}

fn grouped_length(digits: usize, separator: Option<u8>) -> usize {
    digits.saturating_add(if separator.is_some() { digits.saturating_sub(1) / 3 } else { 0 })
}

/// Writes `zeros` zeros and then the digits. The first group has `first` of them, and the others three.
fn write_grouped(
    vm: &Vm,
    out: &mut StrBuilder,
    zeros: usize,
    digits: &[u8],
    separator: Option<u8>,
    first: usize,
) -> Result<()> {
    let Some(separator) = separator else {
        out.push_repeated('0'.into(), zeros)?;
        return out.push(Text::from_bytes(digits));
    };
    let mut left = first;
    for &digit in std::iter::repeat_n(&b'0', zeros).chain(digits) {
        if left == 0 {
            vm.charge(1)?;
            out.push_code_point(separator.into())?;
            left = 3;
        }
        out.push_code_point(digit.into())?;
        left -= 1;
    }
    Ok(())
}

impl Spec {
    /// `None` if it is invalid.
    pub fn read(vm: &Vm, text: Text) -> Result<Option<Self>> {
        vm.charge_bytes(text.len())?;
        let (mut spec, mut codes) = (Self::default(), text.code_points());
        let (first, rest) = (codes.next(), &mut codes.rest().as_bytes());
        (spec.fill, spec.align) = if let Some(align) = take(rest, b"<>=^") {
            (first, Some(align))
        } else {
            *rest = text.as_bytes();
            (None, take(rest, b"<>=^"))
        };
        spec.sign = take(rest, b"+- ").filter(|&sign| sign != b'-');
        spec.drops_negative_zero = take(rest, b"z").is_some();
        spec.is_alternate = take(rest, b"#").is_some();
        spec.pads_with_zeros = matches!(rest, [b'0', b'0'..=b'9', ..]);
        (spec.width, spec.separator) = (take_number(rest), take(rest, b",_"));
        if let [b'.', b'0'..=b'9' | b',' | b'_', ..] = rest {
            rest.split_off_first();
            (spec.precision, spec.fraction_separator) = (take_number(rest), take(rest, b",_"));
        }
        spec.style = take(rest, b"eEfFgGn%");
        Ok((rest.is_empty() && !(spec.pads_with_zeros && spec.align.is_some())).then_some(spec))
    }

    /// Signs, groups and pads ASCII digits. `fraction` is `None` where a point has no place.
    pub fn join(
        &self,
        vm: &Vm,
        is_negative: bool,
        whole: &[u8],
        fraction: Option<&[u8]>,
        suffix: &[u8],
    ) -> Result<Ref<Str>> {
        let has_point = fraction.is_some_and(|digits| !digits.is_empty() || self.is_alternate);
        let is_zero =
            || fraction.is_some_and(|digits| whole.iter().chain(digits).all(|&digit| digit == b'0'));
        let sign =
            if is_negative && !(self.drops_negative_zero && is_zero()) { Some(b'-') } else { self.sign };
        let fraction = fraction.unwrap_or_default();
        vm.charge_bytes(whole.len() + fraction.len() + suffix.len())?;
        let tail =
            usize::from(has_point) + grouped_length(fraction.len(), self.fraction_separator) + suffix.len();
        let room = self.width.unwrap_or(0).saturating_sub(usize::from(sign.is_some()) + tail);
        let digits = match self.separator {
            _ if !self.pads_with_zeros || whole.is_empty() => whole.len(),
            Some(_) => whole.len().max(room - room.saturating_sub(1) / 4),
            None => whole.len().max(room),
        };
        // A width that cannot fit is refused before any of it is written.
        drop(vm.reserve(room)?);
        let padding = room.saturating_sub(grouped_length(digits, self.separator));
        let (before, inside) = match self.align {
            Some(b'<') => (0, 0),
            Some(b'^') => (padding / 2, 0),
            Some(b'=') => (0, padding),
            _ => (padding, 0),
        };
        let (fill, mut out) = (self.fill.unwrap_or(' '.into()), StrBuilder::new(vm));
        out.push_repeated(fill, before)?;
        out.push(Text::from_bytes(sign.as_slice()))?;
        out.push_repeated(fill, inside)?;
        write_grouped(
            vm,
            &mut out,
            digits - whole.len(),
            whole,
            self.separator,
            digits.saturating_sub(1) % 3 + 1,
        )?;
        out.push(if has_point { "." } else { "" })?;
        write_grouped(vm, &mut out, 0, fraction, self.fraction_separator, 3)?;
        out.push(Text::from_bytes(suffix))?;
        out.push_repeated(fill, padding - before - inside)?;
        out.finish()
    }
}

#[methods(METHODS for SPEC)]
impl Spec {
    #[getter]
    fn style(&self) -> String {
        self.style.map(char::from).into_iter().collect()
    }

    #[getter]
    fn separator(&self) -> String {
        self.separator.map(char::from).into_iter().collect()
    }

    #[getter]
    fn precision(&self) -> Option<usize> {
        self.precision
    }

    #[getter]
    fn is_alternate(&self) -> bool {
        self.is_alternate
    }

    /// Whether it has a part that means something only for a number with a point.
    #[getter]
    fn needs_style(&self) -> bool {
        self.drops_negative_zero
            || self.pads_with_zeros
            || self.precision.is_some()
            || self.fraction_separator.is_some()
    }

    /// Signs, groups and pads the digits. `fraction` is `None` where a point has no place.
    #[signature("(self, is_negative, whole, suffix, fraction=None, /)")]
    fn assemble(
        &self,
        vm: &Vm,
        is_negative: bool,
        whole: &str,
        suffix: &str,
        fraction: Option<&str>,
    ) -> Result<Ref<Str>> {
        self.join(vm, is_negative, whole.as_bytes(), fraction.map(str::as_bytes), suffix.as_bytes())
    }
}

struct Functions;

#[methods(FUNCTIONS for "_number_format")]
impl Functions {
    /// The parts of a format specification, or `None` if it is invalid.
    fn read_spec(vm: &Vm, text: Text) -> Result<Option<Ref<Spec>>> {
        Spec::read(vm, text)?.map(|spec| vm.alloc(&SPEC, spec)).transpose()
    }
}
