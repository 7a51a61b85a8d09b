//! `str.format` and `str.format_map`.

use super::spec::{shown, take, take_size};
use crate::exceptions::KEY_ERROR;
use crate::{Args, Ref, Result, Str, StrBuilder, Text, Value, Vm, error, raise};

/// A field's specification may hold fields, but theirs may not.
const MAX_DEPTH: usize = 2;

#[derive(Clone, Copy)]
pub(super) enum Arguments<'a> {
    Call(Args<'a>),
    Mapping(&'a Value),
}

/// `{name!conversion:spec}`
struct Field<'a> {
    name: &'a [u8],
    conversion: Option<u32>,
    spec: &'a [u8],
}

#[derive(Clone, Copy)]
enum Numbering {
    Undecided,
    Manual,
    Automatic { next: usize },
}

struct Filler<'a> {
    vm: &'a Vm,
    arguments: Arguments<'a>,
    numbering: Numbering,
}

pub(super) fn fill(vm: &Vm, template: Text, arguments: Arguments) -> Result<Ref<Str>> {
    let mut out = StrBuilder::new(vm);
    vm.charge_bytes(template.len())?;
    Filler { vm, arguments, numbering: Numbering::Undecided }.write(&mut out, template.as_bytes(), 1)?;
    out.finish()
}

/// Takes everything before the first of `stops`.
fn take_until<'a>(rest: &mut &'a [u8], stops: &[u8]) -> &'a [u8] {
    let len = rest.iter().take_while(|byte| !stops.iter().any(|stop| stop == *byte)).count();
    rest.split_off(..len).unwrap_or_default()
}

impl<'a> Field<'a> {
    /// Takes what follows an opening brace, up to and with the closing one.
    fn take(vm: &Vm, rest: &mut &'a [u8]) -> Result<Self> {
        let start = *rest;
        let mut end = loop {
            take_until(rest, b"{}[:!");
            match rest.split_off_first() {
                Some(b'[') => _ = take_until(rest, b"]"),
                Some(b'{') => raise!(vm, VALUE_ERROR, "unexpected '{{' in field name"),
                Some(&end) => break Some(end),
                None => raise!(vm, VALUE_ERROR, "expected '}}' before end of string"),
            }
        };
        let mut field = Self { name: &start[..start.len() - rest.len() - 1], conversion: None, spec: b"" };
        if end == Some(b'!') {
            let mut codes = Text::from_bytes(rest).code_points();
            let missing = || error!(vm, VALUE_ERROR, "end of string while looking for conversion specifier");
            field.conversion = Some(codes.next().ok_or_else(missing)?);
            *rest = codes.rest().as_bytes();
            end = rest.split_off_first().copied();
        }
        match end {
            Some(b'}') => return Ok(field),
            Some(b':') | None => {}
            Some(_) => raise!(vm, VALUE_ERROR, "expected ':' after conversion specifier"),
        }
        let mut depth = 1;
        let closes = |&byte: &u8| {
            depth += i64::from(byte == b'{') - i64::from(byte == b'}');
            depth == 0
        };
        let Some(len) = rest.iter().position(closes) else {
            raise!(vm, VALUE_ERROR, "unmatched '{{' in format spec")
        };
        (field.spec, *rest) = (&rest[..len], &rest[len + 1..]);
        Ok(field)
    }
}

/// The value of a name that is all digits.
fn as_number(vm: &Vm, mut name: &[u8]) -> Result<Option<usize>> {
    Ok(take_size(vm, &mut name)?.filter(|_| name.is_empty()))
}

impl Filler<'_> {
    fn write(&mut self, out: &mut StrBuilder, mut rest: &[u8], depth: usize) -> Result<()> {
        let vm = self.vm;
        if depth > MAX_DEPTH {
            raise!(vm, VALUE_ERROR, "Max string recursion exceeded");
        }
        loop {
            out.push(Text::from_bytes(take_until(&mut rest, b"{}")))?;
            let Some(&brace) = rest.split_off_first() else { return Ok(()) };
            vm.charge(1)?;
            if take(&mut rest, &[brace]).is_some() {
                out.push_code_point(brace.into())?;
            } else if brace == b'}' || rest.is_empty() {
                raise!(vm, VALUE_ERROR, "Single '{}' encountered in format string", char::from(brace));
            } else {
                self.write_field(out, &Field::take(vm, &mut rest)?, depth)?;
            }
        }
    }

    fn write_field(&mut self, out: &mut StrBuilder, field: &Field, depth: usize) -> Result<()> {
        let (vm, value) = (self.vm, self.resolve(field.name)?);
        let value = match field.conversion.map(|code| (code, char::from_u32(code))) {
            None | Some((0, _)) => value,
            Some((_, Some('r'))) => vm.repr(&value)?.into(),
            Some((_, Some('s'))) => vm.str(&value)?.into(),
            Some((_, Some('a'))) => vm.ascii(&value)?.into(),
            Some((code, _)) => raise!(vm, VALUE_ERROR, "Unknown conversion specifier {}", shown(code)),
        };
        if !field.spec.contains(&b'{') {
            return super::write_formatted(vm, out, &value, Text::from_bytes(field.spec));
        }
        let mut spec = StrBuilder::new(vm);
        self.write(&mut spec, field.spec, depth + 1)?;
        super::write_formatted(vm, out, &value, spec.text())
    }

    /// Follows an argument's name and the attributes and subscripts after it.
    fn resolve(&mut self, mut rest: &[u8]) -> Result<Value> {
        let vm = self.vm;
        let mut value = self.argument(take_until(&mut rest, b".["))?;
        while let Some(&opener) = rest.split_off_first() {
            let name = match opener {
                b'.' => take_until(&mut rest, b".["),
                b'[' => take_until(&mut rest, b"]"),
                _ => raise!(vm, VALUE_ERROR, "Only '.' or '[' may follow ']' in format field specifier"),
            };
            if opener == b'[' && take(&mut rest, b"]").is_none() {
                raise!(vm, VALUE_ERROR, "Missing ']' in format string");
            } else if name.is_empty() {
                raise!(vm, VALUE_ERROR, "Empty attribute in format string");
            }
            vm.charge(1)?;
            value = if opener == b'.' {
                vm.get_attr(&value, &vm.intern(Text::from_bytes(name))?)?
            } else if let Some(index) = as_number(vm, name)? {
                vm.get_item(&value, &vm.int(index as i64)?)?
            } else {
                vm.get_item(&value, Str::new(vm, Text::from_bytes(name))?.as_value())?
            };
        }
        Ok(value)
    }

    fn argument(&mut self, name: &[u8]) -> Result<Value> {
        let (vm, position, name) = (self.vm, self.position(name)?, Text::from_bytes(name));
        match (self.arguments, position) {
            (Arguments::Call(args), Some(index)) => args.positional().get(index).cloned().ok_or_else(|| {
                error!(vm, INDEX_ERROR, "Replacement index {index} out of range for positional args tuple")
            }),
            (Arguments::Call(args), None) => {
                vm.charge(args.names().len() / 4)?;
                let found = args.keywords().iter().find(|(keyword, _)| keyword.text() == name);
                found.map(|(_, value)| value.clone()).ok_or_else(|| vm.error_from(&KEY_ERROR, (name,)))
            }
            (Arguments::Mapping(_), Some(_)) => {
                raise!(vm, VALUE_ERROR, "Format string contains positional fields")
            }
            (Arguments::Mapping(mapping), None) => vm.get_item(mapping, Str::new(vm, name)?.as_value()),
        }
    }

    /// Which positional argument a name means. `None` for a keyword.
    fn position(&mut self, name: &[u8]) -> Result<Option<usize>> {
        const AUTOMATIC: &str = "automatic field numbering";
        const MANUAL: &str = "manual field specification";
        let (numbering, position) = match (as_number(self.vm, name)?, self.numbering) {
            (None, _) if !name.is_empty() => return Ok(None),
            (None, Numbering::Undecided) => (Numbering::Automatic { next: 1 }, 0),
            (None, Numbering::Automatic { next }) => (Numbering::Automatic { next: next + 1 }, next),
            (None, Numbering::Manual) => {
                raise!(self.vm, VALUE_ERROR, "cannot switch from {MANUAL} to {AUTOMATIC}")
            }
            (Some(_), Numbering::Automatic { .. }) => {
                raise!(self.vm, VALUE_ERROR, "cannot switch from {AUTOMATIC} to {MANUAL}")
            }
            (Some(position), _) => (Numbering::Manual, position),
        };
        self.numbering = numbering;
        Ok(Some(position))
    }
}
