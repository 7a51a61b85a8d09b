//! `UnicodeEncodeError`, `UnicodeDecodeError` and `UnicodeTranslateError`.

use super::Exception;
use super::details::attributes;
use super::hierarchy::{UNICODE_DECODE_ERROR, UNICODE_ENCODE_ERROR, UNICODE_TRANSLATE_ERROR};
use crate::types::numbers::int::INT;
use crate::types::text::buffer::BytesLike;
use crate::{Bytes, Keywords, Ref, Result, Str, StrBuilder, Value, Vm, methods, raise};

attributes! {
    ENCODE_ATTRIBUTES for UNICODE_ENCODE_ERROR: "encoding" "object" "reason";
    DECODE_ATTRIBUTES for UNICODE_DECODE_ERROR: "encoding" "object" "reason";
    TRANSLATE_ATTRIBUTES for UNICODE_TRANSLATE_ERROR: "encoding" "object" "reason";
}

fn verb(this: &Ref<Exception>) -> &'static str {
    match this.as_value() {
        error if error.is_a(&UNICODE_ENCODE_ERROR) => "encode",
        error if error.is_a(&UNICODE_DECODE_ERROR) => "decode",
        _ => "translate",
    }
}

fn position(this: &Exception, name: &str) -> i64 {
    this.detail_named(name).and_then(|position| position.as_i64()).unwrap_or(0)
}

fn set_position(vm: &Vm, this: &Exception, name: &str, value: Option<&Value>) -> Result<()> {
    match value {
        Some(value) if value.is_a(&INT) => this.store_detail(vm, name, Some(&vm.int(vm.to_i64(value)?)?)),
        Some(_) => raise!(vm, TYPE_ERROR, "an integer is required"),
        None => raise!(vm, TYPE_ERROR, "can't delete numeric/char attribute"),
    }
}

struct UnicodeError;

#[methods(ENCODE for UNICODE_ENCODE_ERROR, DECODE for UNICODE_DECODE_ERROR, TRANSLATE for UNICODE_TRANSLATE_ERROR)]
impl UnicodeError {
    fn __init__(this: &Ref<Exception>, vm: &Vm, args: &[Value], keywords: Keywords) -> Result<()> {
        this.initialize(vm, args, keywords)?;
        let verb = verb(this);
        let names = &["encoding", "object", "start", "end", "reason"][usize::from(verb == "translate")..];
        if args.len() != names.len() {
            raise!(vm, TYPE_ERROR, "function takes exactly {} arguments ({} given)", names.len(), args.len());
        }
        for (number, (&name, value)) in (1..).zip(names.iter().zip(args)) {
            let value = match name {
                "start" | "end" => vm.int(vm.to_i64(value)?)?,
                "object" if verb == "decode" && value.downcast::<Bytes>().is_some() => value.clone(),
                "object" if verb == "decode" => BytesLike::new(vm, value)?.to_bytes(vm)?.into(),
                _ if value.downcast::<Str>().is_some() => value.clone(),
                _ if value.is_none() => raise!(vm, TYPE_ERROR, "argument {number} must be str, not None"),
                _ => raise!(vm, TYPE_ERROR, "argument {number} must be str, not {}", value.type_name()),
            };
            this.store_detail(vm, name, Some(&value))?;
        }
        Ok(())
    }

    fn __str__(this: &Ref<Exception>, vm: &Vm) -> Result<Ref<Str>> {
        if this.detail_named("object").is_none() {
            return Ok(Str::empty());
        }
        let shown = |name| this.detail_named(name).map_or_else(|| Str::new(vm, "<NULL>"), |it| vm.str(&it));
        let (verb, reason, mut text) = (verb(this), shown("reason")?, StrBuilder::new(vm));
        if verb != "translate" {
            write!(text, "'{}' codec ", shown("encoding")?)?;
        }
        // Showing those two may have changed the rest.
        let Some(object) = this.detail_named("object") else {
            raise!(vm, TYPE_ERROR, "UnicodeError 'object' attribute is not set");
        };
        let (start, last) = (position(this, "start"), position(this, "end").wrapping_sub(1));
        let only = usize::try_from(start).ok().filter(|_| start == last);
        let (unit, culprit) = match (verb, object.downcast::<Bytes>(), object.downcast::<Str>()) {
            ("decode", Some(bytes), _) => {
                ("byte", only.and_then(|at| Some(format!("{:#04x}", bytes.get(at)?))))
            }
            ("decode", None, _) => raise!(vm, TYPE_ERROR, "UnicodeError 'object' attribute must be a bytes"),
            (_, _, Some(source)) => {
                ("character", only.and_then(|at| source.text().code_points().nth(at)).map(escaped))
            }
            _ => raise!(vm, TYPE_ERROR, "UnicodeError 'object' attribute must be a string"),
        };
        match culprit {
            Some(culprit) => write!(text, "can't {verb} {unit} {culprit} in position {start}: ")?,
            None => write!(text, "can't {verb} {unit}s in position {start}-{last}: ")?,
        }
        text.push(&reason)?;
        text.finish()
    }

    #[getter]
    fn start(this: &Exception) -> i64 {
        position(this, "start")
    }

    #[setter]
    fn set_start(this: &Exception, vm: &Vm, value: Option<&Value>) -> Result<()> {
        set_position(vm, this, "start", value)
    }

    #[getter]
    fn end(this: &Exception) -> i64 {
        position(this, "end")
    }

    #[setter]
    fn set_end(this: &Exception, vm: &Vm, value: Option<&Value>) -> Result<()> {
        set_position(vm, this, "end", value)
    }
}

fn escaped(code_point: u32) -> String {
    match code_point {
        ..0x100 => format!("'\\x{code_point:02x}'"),
        0x100..0x10000 => format!("'\\u{code_point:04x}'"),
        _ => format!("'\\U{code_point:08x}'"),
    }
}
