//! The way to the codecs and error handlers that the `codecs` module knows, and its way to the built-in ones.

use super::Codec;
use crate::exceptions::UNICODE_ERROR;
use crate::{
    Buf, Bytes, BytesLike, Error, IntoValue, NativeModule, Payload, Ref, Result, Str, Text, Tuple, Value, Vm,
    error, methods, raise,
};

pub static MODULE: NativeModule = NativeModule {
    name: "_codecs",
    doc: "The built-in text encodings, as `codecs` needs them.",
    functions: &[&FUNCTIONS],
    types: &[],
    populate: |_, _| Ok(()),
};

/// A codec that is written in Python, at some point in a stream.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Registered {
    /// What the `codecs` module knows it by.
    number: u16,
    /// The number that its `getstate` gave, or `START`.
    state: u32,
}

const START: u32 = u32::MAX;

fn ask(vm: &Vm, function: &str, args: impl IntoValue) -> Result<Value> {
    let function = vm.attr(&vm.import("codecs._bridge")?, function)?;
    vm.call_with(&function, crate::Args::new(&expect::<Tuple>(vm, args.into_value(vm)?)?))
}

pub(super) fn expect<T: Payload>(vm: &Vm, value: Value) -> Result<Ref<T>> {
    value
        .into_ref()
        .map_err(|other| error!(vm, TYPE_ERROR, "a codec gave '{}', not {}", other.type_name(), T::NAME))
}

/// An answer that is a value and then `N` numbers, none negative.
fn unpack<const N: usize>(vm: &Vm, answer: Value) -> Result<(Value, [usize; N])> {
    let answer = expect::<Tuple>(vm, answer)?;
    let numbers = Vec::from_iter(answer.iter().skip(1).filter_map(|it| usize::try_from(it.as_i64()?).ok()));
    match (answer.first(), numbers.try_into()) {
        (Some(first), Ok(numbers)) => Ok((first.clone(), numbers)),
        _ => raise!(vm, TYPE_ERROR, "a codec gave a position or a state that is out of range"),
    }
}

/// What the handler named `errors` puts in place of the fault, and where in the input to go on.
pub(super) fn handle(vm: &Vm, errors: &str, fault: Error, len: usize) -> Result<(Value, usize)> {
    if !fault.matches(&UNICODE_ERROR) {
        return Err(fault);
    }
    let (stand_in, [position]) = unpack(vm, ask(vm, "handle", (errors, fault.into_exception(vm)))?)?;
    Ok((stand_in, position.min(len)))
}

impl Registered {
    pub(super) fn named(vm: &Vm, name: &str) -> Result<Self> {
        match u16::try_from(vm.to_i64(&ask(vm, "enlist", (name,))?)?) {
            Ok(number) => Ok(Self { number, state: START }),
            Err(_) => raise!(vm, LOOKUP_ERROR, "too many encodings are in use"),
        }
    }

    pub(super) fn midway(self) -> Self {
        Self { state: if self.state == START { 0 } else { self.state }, ..self }
    }

    fn place(self) -> (u32, Option<u32>) {
        (self.number.into(), (self.state != START).then_some(self.state))
    }

    pub(super) fn encode(self, vm: &Vm, text: &Ref<Str>, errors: &str) -> Result<Ref<Bytes>> {
        expect(vm, ask(vm, "encode", (self.place().0, text, errors))?)
    }

    pub(super) fn decode(self, vm: &Vm, data: &[u8], errors: &str) -> Result<Ref<Str>> {
        expect(vm, ask(vm, "decode", (self.place().0, Bytes::new(vm, data), errors))?)
    }

    pub(super) fn encode_part(&mut self, vm: &Vm, text: &Ref<Str>, errors: &str) -> Result<Ref<Bytes>> {
        let (bytes, [state]) = unpack(vm, ask(vm, "encode_part", (self.place(), text, errors))?)?;
        self.state = state as u32;
        expect(vm, bytes)
    }

    pub(super) fn decode_into(
        &mut self,
        vm: &Vm,
        data: &[u8],
        errors: &str,
        is_last: bool,
        text: &mut Buf<u8>,
    ) -> Result<usize> {
        let answer = ask(vm, "decode_part", (self.place(), Bytes::new(vm, data), errors, is_last))?;
        let (part, [left_over, state]) = unpack(vm, answer)?;
        self.state = state as u32;
        text.extend_from_slice(vm, expect::<Str>(vm, part)?.as_bytes())?;
        Ok(data.len().saturating_sub(left_over))
    }
}

fn usual_name(codec: Codec) -> Option<String> {
    Some(Codec::all().find(|entry| entry.0 == codec)?.1.split(' ').next()?.replace('_', "-"))
}

struct Functions;

#[methods(FUNCTIONS for "_codecs")]
impl Functions {
    /// The usual name of a built-in encoding, or None for any other.
    fn usual_name(name: &str) -> Option<String> {
        usual_name(Codec::find(name)?)
    }

    /// `codecs.encode`, under the name by which the older pickle protocols spell bytes.
    fn encode(vm: &Vm, args: crate::Args) -> Result<Value> {
        if let Some([text, name]) = args.plain()
            && let Some(text) = text.downcast::<Str>()
            && let Some(codec) = name.downcast::<Str>().and_then(|name| Codec::find(name.text().as_str()?))
        {
            return codec.encode(vm, text, "strict").map(Into::into);
        }
        vm.call_with(&vm.attr(&vm.import("codecs")?, "encode")?, args)
    }

    /// The text of `data`, how many bytes that took, and the encoding of those that follow.
    fn decode_part(
        vm: &Vm,
        name: &str,
        data: BytesLike,
        errors: &str,
        is_last: bool,
        is_stream: Option<bool>,
    ) -> Result<Value> {
        let (mut codec, mut text) = (Codec::named(vm, name)?, Buf::new());
        let decode = if is_stream == Some(true) { Codec::decode_into } else { Codec::decode_leniently };
        let taken = decode(&mut codec, vm, &data.borrow(), errors, is_last, &mut text)?;
        (Text::from_bytes(&text), taken, usual_name(codec)).into_value(vm)
    }
}
