//! Traceback objects: the frames that an exception has passed through, outermost first.

use super::frame::FrameObject;
use crate::engine::FrameRef;
use crate::types::callables::code::Code;
use crate::{
    Buf, Exception, Field, IntoValue, Payload, Ref, Result, Str, Trace, Type, Value, Vm, builtin_type,
    methods, raise,
};

builtin_type! {
    /// One frame that an exception passed through, linked to the next one in.
    TRACEBACK: Traceback = "traceback", members(METHODS);
}

#[derive(Trace)]
pub struct Traceback {
    pub next: Field,
    pub frame: Ref<FrameObject>,
    /// Twice the index of the stack instruction that failed.
    offset: i64,
    pub line: i64,
}

/// A line that was running, as the host sees it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// `<module>` outside any function.
    pub function: String,
}

impl Place {
    pub fn new(code: &Code, position: usize) -> Self {
        // A script chooses these names, and the copies are not counted against it.
        let shortened = |name: &Ref<Str>| {
            let characters = name.text().code_points().take(1024);
            characters.map(|it| char::from_u32(it).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
        };
        let line = code.position(position).line;
        Self { file: shortened(&code.origin.filename), line, function: shortened(&code.name) }
    }
}

impl Payload for Traceback {
    const NAME: &'static str = "traceback";
}

impl Traceback {
    pub(crate) fn record(vm: &Vm, exception: &Exception, frame: FrameRef, position: usize) -> Result<()> {
        let line = frame.code().position(position).line.into();
        let frame = frame.object(vm)?;
        frame.note_raise(position);
        let traceback = exception.traceback(vm);
        let entry = || Self { next: traceback.take().into(), frame, offset: 2 * position as i64, line };
        traceback.set(vm.alloc_with(&TRACEBACK, entry)?);
        Ok(())
    }

    /// The index of the stack instruction that failed.
    pub fn position(&self) -> usize {
        usize::try_from(self.offset / 2).unwrap_or(usize::MAX / 4)
    }

    /// The entries from `first` inwards.
    pub fn chain(first: Option<Ref<Self>>) -> impl Iterator<Item = Ref<Self>> {
        std::iter::successors(first, |entry| entry.next.get_as())
    }
}

fn following(vm: &Vm, next: &Value) -> Result<Option<Ref<Traceback>>> {
    if next.downcast::<Traceback>().is_none() && !next.is_none() {
        raise!(vm, TYPE_ERROR, "expected traceback object, got '{}'", next.type_name());
    }
    Ok(next.downcast().cloned())
}

#[methods(METHODS for TRACEBACK)]
impl Traceback {
    #[signature("(cls, /, tb_next, tb_frame, tb_lasti, tb_lineno)")]
    fn __new__(
        _: &Ref<Type>,
        vm: &Vm,
        next: &Value,
        frame: &Ref<FrameObject>,
        offset: i64,
        line: i64,
    ) -> Result<Ref<Self>> {
        let next = following(vm, next)?.map(Value::from).into();
        vm.alloc(&TRACEBACK, Self { next, frame: frame.clone(), offset, line })
    }

    fn __dir__(&self, vm: &Vm) -> Result<Buf<Value>> {
        Buf::try_collect(vm, ["tb_frame", "tb_next", "tb_lasti", "tb_lineno"].map(|name| name.into_value(vm)))
    }

    #[getter]
    fn tb_next(&self) -> Value {
        self.next.or_none()
    }

    #[setter]
    fn set_tb_next(this: &Ref<Self>, vm: &Vm, next: &Value) -> Result<()> {
        let entry = following(vm, next)?;
        for inner in Self::chain(entry.clone()) {
            vm.charge(1)?;
            if inner.is(this) {
                raise!(vm, VALUE_ERROR, "traceback loop detected");
            }
        }
        this.next.replace(entry.map(Into::into));
        Ok(())
    }

    #[getter]
    fn tb_frame(&self) -> &Ref<FrameObject> {
        &self.frame
    }

    #[getter]
    fn tb_lasti(&self) -> i64 {
        self.offset
    }

    #[getter]
    fn tb_lineno(&self) -> i64 {
        self.line
    }
}
