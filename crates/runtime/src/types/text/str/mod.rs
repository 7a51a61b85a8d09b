//! `str`. What it has in common with `bytes` is in `strings`.

pub mod casing;
pub(crate) mod index;
pub(crate) mod quote;
mod translate;
pub mod unicode;

use super::strings::{self, Subject};
use crate::codecs::{self, Codec};
use crate::{Bytes, BytesLike, Ref, Result, Str, Text, Type, Value, Vm, builtin_type, methods, raise};

builtin_type! {
    /// An immutable sequence of code points.
    STR: Str = "str", flags(SUBCLASSABLE, CONCATENATES, MATCHES_SELF), members(
        METHODS,
        crate::format::STR_FORMATTING,
        strings::case::STR_METHODS,
        strings::combine::STR_METHODS,
        strings::pad::STR_METHODS,
        strings::search::STR_METHODS,
        strings::sequence::STR_METHODS,
        strings::sequence::STR_ORDER,
        strings::split::STR_METHODS,
        translate::METHODS,
    );
}

impl Str {
    pub fn is_identifier(&self) -> bool {
        if let ([first, ..], true) = (self.as_bytes(), self.is_ascii()) {
            return !first.is_ascii_digit()
                && self.as_bytes().iter().all(|&it| it.is_ascii_alphanumeric() || it == b'_');
        }
        let mut codes = self.text().code_points();
        codes.next().is_some_and(unicode::starts_identifier) && codes.all(unicode::continues_identifier)
    }

    fn decoded(vm: &Vm, object: &Value, encoding: Option<&str>, errors: Option<&str>) -> Result<Ref<Self>> {
        if object.downcast::<Self>().is_some() {
            raise!(vm, TYPE_ERROR, "decoding str is not supported");
        }
        let Some(data) = BytesLike::of(vm, object)? else {
            raise!(vm, TYPE_ERROR, "decoding to str: need a bytes-like object, {} found", object.type_name());
        };
        codecs::decode(vm, &data.borrow(), encoding, errors)
    }
}

#[methods(METHODS for STR)]
impl Str {
    #[signature("(cls, /, object=..., encoding=..., errors=...)")]
    fn __new__(
        class: &Ref<Type>,
        vm: &Vm,
        object: Option<&Value>,
        encoding: Option<&str>,
        errors: Option<&str>,
    ) -> Result<Ref<Self>> {
        let text = match (object, encoding.or(errors)) {
            (None, _) => Self::empty(),
            (Some(object), None) => vm.str(object)?,
            (Some(object), Some(_)) => Self::decoded(vm, object, encoding, errors)?,
        };
        if class.is(&STR) { Ok(text) } else { Self::instance(vm, class, text.text()) }
    }

    fn __hash__(this: &Ref<Self>, vm: &Vm) -> i64 {
        this.hash(vm)
    }

    fn __repr__(this: Text, vm: &Vm) -> Result<Ref<Self>> {
        quote::repr(vm, this)
    }

    fn __str__(this: Subject, vm: &Vm) -> Result<Value> {
        this.unchanged(vm)
    }

    fn __getnewargs__(this: Text) -> (Text,) {
        (this,)
    }

    /// The text as bytes; `errors` names what to do with a character that the encoding lacks.
    #[signature("(self, /, encoding=..., errors=...)")]
    fn encode(this: &Ref<Self>, vm: &Vm, encoding: Option<&str>, errors: Option<&str>) -> Result<Ref<Bytes>> {
        Codec::named_or_utf8(vm, encoding)?.encode(vm, this, errors.unwrap_or("strict"))
    }

    /// A copy with `new` in place of `old`, at most `count` times if that is not negative.
    #[signature("(self, old, new, /, count=-1)")]
    fn replace(this: Subject, vm: &Vm, old: &Value, new: &Value, count: i64) -> Result<Value> {
        this.replace(vm, old, new, count)
    }

    /// A copy without case distinctions, for caseless comparison.
    fn casefold(this: Subject, vm: &Vm) -> Result<Value> {
        this.recased(vm, casing::Casing::Fold)
    }

    /// Whether this is one or more digits of a positional decimal system.
    fn isdecimal(this: Subject, vm: &Vm) -> Result<bool> {
        this.consists_of(vm, u8::is_ascii_digit, unicode::is_decimal)
    }

    /// Whether this is one or more characters that have a numeric value.
    fn isnumeric(this: Subject, vm: &Vm) -> Result<bool> {
        this.consists_of(vm, u8::is_ascii_digit, unicode::is_numeric)
    }

    /// Whether `repr` would escape nothing here but quotes and backslashes.
    fn isprintable(this: Text, vm: &Vm) -> Result<bool> {
        vm.charge_bytes(this.len())?;
        Ok(this.code_points().all(unicode::is_printable))
    }

    /// Whether this is spelled like a name or a keyword.
    fn isidentifier(&self, vm: &Vm) -> Result<bool> {
        vm.charge_bytes(self.as_bytes().len())?;
        Ok(self.is_identifier())
    }
}
