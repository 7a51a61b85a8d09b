//! `repr()`, `str()`, `ascii()` and `format()`.

use crate::{Ref, Result, Special, Str, StrBuilder, Value, Vm, raise};

/// Marks a container as being shown, until dropped.
pub struct ReprGuard<'vm>(&'vm Vm);

impl Drop for ReprGuard<'_> {
    fn drop(&mut self) {
        self.0.repr_stack.borrow_mut().pop();
    }
}

impl Vm {
    pub fn repr(&self, value: &Value) -> Result<Ref<Str>> {
        self.check_stack(" while getting the repr of an object")?;
        text_from(self, Special::Repr, value)
    }

    #[inline]
    pub fn str(&self, value: &Value) -> Result<Ref<Str>> {
        value
            .downcast_exact::<Str>()
            .map_or_else(|| text_from(self, Special::Str, value), |text| Ok(text.clone()))
    }

    pub fn ascii(&self, value: &Value) -> Result<Ref<Str>> {
        let text = self.repr(value)?;
        if text.is_ascii() {
            return Ok(text);
        }
        let mut escaped = StrBuilder::new(self);
        for code in text.text().code_points() {
            match code {
                ..0x80 => escaped.push_code_point(code)?,
                0x80..0x100 => write!(escaped, "\\x{code:02x}")?,
                0x100..0x10000 => write!(escaped, "\\u{code:04x}")?,
                _ => write!(escaped, "\\U{code:08x}")?,
            }
        }
        escaped.finish()
    }

    pub fn format(&self, value: &Value, spec: &Ref<Str>) -> Result<Ref<Str>> {
        if value.exact_str().is_some() || value.raw().is_int() || value.raw().is_float() {
            return crate::format::builtin(self, value, spec.text());
        }
        match self
            .invoke(&value.special(Special::Format).unwrap_or_default(), [value, spec.as_value()])?
            .into_ref()
        {
            Ok(text) => Ok(text),
            Err(other) => raise!(self, TYPE_ERROR, "__format__ must return a str, not {}", other.type_name()),
        }
    }

    /// `None` if `container` is already being shown further up, where its `repr` writes `...`.
    pub fn begin_repr(&self, container: &Value) -> Option<ReprGuard<'_>> {
        let mut stack = self.repr_stack.borrow_mut();
        (!stack.contains(&container.address())).then(|| {
            stack.push(container.address());
            ReprGuard(self)
        })
    }
}

fn text_from(vm: &Vm, special: Special, value: &Value) -> Result<Ref<Str>> {
    vm.charge(1)?;
    if let Some(small) = value.as_small_int() {
        return crate::types::numbers::int::Integer::Small(small).repr(vm);
    }
    match vm.invoke(&value.special(special).unwrap_or_default(), [value])?.into_ref() {
        Ok(text) => Ok(text),
        Err(other) => raise!(
            vm,
            TYPE_ERROR,
            "{} returned non-string (type {})",
            special.name().text(),
            other.type_name()
        ),
    }
}
