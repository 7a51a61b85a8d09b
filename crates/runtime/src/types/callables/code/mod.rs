//! Code objects: shared bytecode, together with this interpreter's objects for its constants and names.

mod parts;
mod replacing;

use std::collections::HashMap;
use std::sync::Arc;

use vm_bytecode::{CodeFlags, Constant, Encode, VariableKind};

use crate::engine::{LazyProgram, SharedCode};
use crate::types::containers::set::{FROZENSET, Set};
use crate::{
    Buf, Bytes, Field, Keywords, Payload, Ref, Reservation, Result, Str, Tag, Text, Trace, Tuple, Value, Vm,
    builtin_type, error, methods,
};

builtin_type! {
    /// A compiled module, class body or function.
    CODE: Code = "code", flags(WEAKREF), members(METHODS, parts::METHODS);
}

/// Where some code came from.
#[derive(Clone, Trace)]
pub struct Origin {
    pub filename: Ref<Str>,
    /// The text of a file, kept so that a traceback shows the lines that ran even if it has changed.
    pub source: Option<Ref<Str>>,
    /// The interpreter's own code, which tracebacks and `sys._getframe` pass over.
    pub is_hidden: bool,
}

#[derive(Trace)]
#[repr(C)]
pub struct Code {
    pub(crate) lazy: LazyProgram,
    #[untraced]
    pub bytecode: Arc<vm_bytecode::Code>,
    pub constants: Ref<Tuple>,
    pub names: Buf<Ref<Str>>,
    pub variables: Buf<Ref<Str>>,
    pub name: Ref<Str>,
    pub qualified_name: Ref<Str>,
    pub origin: Origin,
    /// The real code, once a deferred one has been needed.
    resolved: Field,
    /// What the tools of `sys.monitoring` want of it.
    pub(crate) monitoring: Field,
    _bytecode_size: Reservation,
}

impl Payload for Code {
    const NAME: &'static str = "code";
    const TAG: Tag<Self> = Tag::CODE;
}

/// The bytes that the bytecode's own copy of a constant takes. A code object among them counts itself.
fn own_size(constant: &Constant) -> usize {
    size_of::<Constant>()
        + match constant {
            Constant::Str(text) | Constant::Bytes(text) => text.len(),
            Constant::BigInt(_, digits) => digits.len(),
            Constant::Tuple(items) | Constant::FrozenSet(items) => size_of_val(&**items),
            _ => 0,
        }
}

fn interned<'a>(vm: &Vm, mut names: impl ExactSizeIterator<Item = &'a Arc<str>>) -> Result<Buf<Ref<Str>>> {
    let mut all = Buf::with_capacity(vm, names.len())?;
    names.try_for_each(|name| all.push(vm, vm.intern_once(Text::from(&**name))?))?;
    Ok(all)
}

/// Makes the objects of one compilation, one for each distinct constant.
struct Loader<'a> {
    vm: &'a Vm,
    origin: &'a Origin,
    made: HashMap<&'a Constant, Value, foldhash::fast::RandomState>,
}

impl<'a> Loader<'a> {
    fn code(
        &mut self,
        bytecode: &'a Arc<vm_bytecode::Code>,
        shared: Option<&'static SharedCode>,
    ) -> Result<Ref<Code>> {
        let (vm, encoded) = (self.vm, usize::from(bytecode.deferred_code().is_some()));
        vm.check_stack(" during compilation")?;
        let mut shared_inner = shared.map_or(&[][..], SharedCode::inner).iter();
        let constants = bytecode.constants[..bytecode.constants.len() - encoded].iter().map(|it| match it {
            Constant::Code(inner) => self.code(inner, shared_inner.next()).map(Value::from),
            _ => self.constant(it),
        });
        let constants = Tuple::try_collect(vm, constants)?;
        Code::assemble(vm, bytecode.clone(), constants, self.origin.clone(), 0, shared)
    }

    fn tuple(&mut self, items: &'a [Constant]) -> Result<Ref<Tuple>> {
        self.vm.check_stack(" during compilation")?;
        Tuple::try_collect(self.vm, items.iter().map(|item| self.constant(item)))
    }

    fn constant(&mut self, constant: &'a Constant) -> Result<Value> {
        let vm = self.vm;
        // The commonest are one object anyway.
        match constant {
            Constant::None => return Ok(Value::NONE),
            Constant::Int(number) if let Some(small) = Value::small_int(*number) => return Ok(small),
            Constant::Str(text) if constant.is_like_name() => {
                return Ok(vm.intern_once(Text::from_bytes(text))?.into());
            }
            _ if let Some(made) = self.made.get(constant) => return Ok(made.clone()),
            _ => {}
        }
        let value = match constant {
            Constant::None => Value::NONE,
            Constant::Ellipsis => Value::ELLIPSIS,
            Constant::Bool(truth) => (*truth).into(),
            Constant::Int(number) => vm.int(*number)?,
            Constant::BigInt(radix, digits) => {
                crate::types::numbers::int::from_digits(vm, digits, (*radix).into())?
            }
            Constant::Float(bits) => vm.float(f64::from_bits(*bits))?,
            Constant::Complex(real, imaginary) => {
                vm.complex(f64::from_bits(*real), f64::from_bits(*imaginary))?
            }
            Constant::Str(text) => Str::new(vm, Text::from_bytes(text))?.into(),
            Constant::Bytes(bytes) => Bytes::new(vm, bytes)?.into(),
            Constant::Tuple(items) => self.tuple(items)?.into(),
            Constant::FrozenSet(items) => {
                Set::from_iterable(vm, &FROZENSET, self.tuple(items)?.as_value())?.into()
            }
            Constant::Code(code) => self.code(code, None)?.into(),
        };
        if value.reference_count().is_some() {
            self.made.insert(constant, value.clone());
        }
        Ok(value)
    }
}

impl Code {
    pub fn load(vm: &Vm, bytecode: &Arc<vm_bytecode::Code>, origin: &Origin) -> Result<Ref<Self>> {
        Loader { vm, origin, made: HashMap::default() }.code(bytecode, None)
    }

    pub(crate) fn load_shared(vm: &Vm, shared: &'static SharedCode, origin: &Origin) -> Result<Ref<Self>> {
        Loader { vm, origin, made: HashMap::default() }.code(shared.bytecode(), Some(shared))
    }

    /// The code that a deferred one stands in for, and otherwise itself.
    pub(crate) fn resolve(this: &Ref<Self>, vm: &Vm) -> Result<Ref<Self>> {
        if this.bytecode.deferred_code().is_none() {
            return Ok(this.clone());
        }
        if let Some(resolved) = this.resolved.get_as() {
            return Ok(resolved);
        }
        let decode = || {
            crate::import::decode_deferred(vm, &this.bytecode)?.map_err(|defect| {
                error!(vm, SYSTEM_ERROR, "the code of '{}' is damaged: {defect}", this.name)
            })
        };
        let shared = this.shared().map(|shared| shared.resolved(decode)).transpose()?;
        let bytecode = shared.map_or_else(decode, |shared| Ok(shared.bytecode().clone()))?;
        let made = this.bytecode.constants.iter().zip(this.constants.iter().cloned()).collect();
        let resolved = Loader { vm, origin: &this.origin, made }.code(&bytecode, shared)?;
        this.resolved.set(resolved.clone());
        Ok(resolved)
    }

    fn assemble(
        vm: &Vm,
        bytecode: Arc<vm_bytecode::Code>,
        constants: Ref<Tuple>,
        origin: Origin,
        extra_bytes: usize,
        shared: Option<&'static SharedCode>,
    ) -> Result<Ref<Self>> {
        let code = Self {
            lazy: LazyProgram::new(shared),
            constants,
            names: interned(vm, bytecode.names.iter())?,
            variables: interned(vm, bytecode.variables.iter().map(|variable| &variable.name))?,
            name: vm.intern_once(Text::from(&*bytecode.name))?,
            qualified_name: Str::new(vm, &*bytecode.qualified_name)?,
            origin,
            resolved: Field::empty(),
            monitoring: Field::empty(),
            _bytecode_size: vm.reserve(
                extra_bytes
                    + size_of_val(&*bytecode)
                    + size_of_val(&*bytecode.ops)
                    + size_of_val(&*bytecode.positions)
                    + size_of_val(&*bytecode.variables)
                    + size_of_val(&*bytecode.handlers)
                    + bytecode.constants.iter().map(own_size).sum::<usize>(),
            )?,
            bytecode,
        };
        vm.alloc(&CODE, code)
    }

    /// A copy that has not been lowered.
    pub(crate) fn twin(&self, vm: &Vm) -> Result<Ref<Self>> {
        Self::assemble(vm, self.bytecode.clone(), self.constants.clone(), self.origin.clone(), 0, None)
    }

    pub fn is_function(&self) -> bool {
        self.bytecode.flags.has(CodeFlags::FUNCTION)
    }

    pub fn free_count(&self) -> usize {
        self.bytecode.variables.iter().filter(|variable| variable.kind == VariableKind::Free).count()
    }

    pub fn docstring(&self) -> Option<&Value> {
        self.constants.first().filter(|_| self.bytecode.flags.has(CodeFlags::HAS_DOCSTRING))
    }

    /// The source position of a stack instruction or, if it has none, of the nearest before it.
    #[inline]
    pub fn position(&self, index: usize) -> vm_bytecode::Position {
        let positions = self.bytecode.positions.get(..=index).unwrap_or_default();
        positions.iter().rfind(|position| position.line != 0).copied().unwrap_or_default()
    }

    /// The indexes of the variables that `co_varnames`, `co_cellvars` or `co_freevars` lists.
    fn listed(&self, kind: VariableKind) -> impl Iterator<Item = usize> {
        let variables = self.bytecode.variables.iter().enumerate();
        variables.filter_map(move |(index, it)| {
            let is_listed = match kind {
                VariableKind::Local if index < self.bytecode.parameter_count() => true,
                VariableKind::Local => it.kind == kind && !it.name.starts_with('.'),
                _ => it.kind == kind,
            };
            is_listed.then_some(index)
        })
    }

    fn variable_names(&self, vm: &Vm, kind: VariableKind) -> Result<Ref<Tuple>> {
        Tuple::try_collect(vm, self.listed(kind).map(|index| Ok(self.variables[index].to_value())))
    }
}

#[methods(METHODS for CODE)]
impl Code {
    #[getter]
    fn co_name(&self) -> &Ref<Str> {
        &self.name
    }

    #[getter]
    fn co_qualname(&self) -> &Ref<Str> {
        &self.qualified_name
    }

    #[getter]
    fn co_filename(&self) -> &Ref<Str> {
        &self.origin.filename
    }

    #[getter]
    fn co_firstlineno(&self) -> u32 {
        self.bytecode.first_line
    }

    #[getter]
    fn co_flags(&self) -> u32 {
        self.bytecode.flags.0
    }

    #[getter]
    fn co_argcount(&self) -> u32 {
        self.bytecode.positional_count
    }

    #[getter]
    fn co_posonlyargcount(&self) -> u32 {
        self.bytecode.positional_only_count
    }

    #[getter]
    fn co_kwonlyargcount(&self) -> u32 {
        self.bytecode.keyword_only_count
    }

    #[getter]
    fn co_stacksize(&self) -> u32 {
        self.bytecode.stack_size
    }

    #[getter]
    fn co_nlocals(&self, vm: &Vm) -> Result<usize> {
        Ok(self.co_varnames(vm)?.len())
    }

    #[getter]
    fn co_consts(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        let is_deferred = |constant: &Value| {
            constant.downcast::<Self>().is_some_and(|code| code.bytecode.deferred_code().is_some())
        };
        if !self.constants.iter().any(is_deferred) {
            return Ok(self.constants.clone());
        }
        let resolved = |constant: &Value| {
            constant.downcast().map_or(Ok(constant.clone()), |code| Self::resolve(code, vm).map(Into::into))
        };
        Tuple::try_collect(vm, self.constants.iter().map(resolved))
    }

    #[getter]
    fn co_names(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        Tuple::new(vm, self.names.iter().map(Ref::to_value))
    }

    #[getter]
    fn co_varnames(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        self.variable_names(vm, VariableKind::Local)
    }

    #[getter]
    fn co_cellvars(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        self.variable_names(vm, VariableKind::Cell)
    }

    #[getter]
    fn co_freevars(&self, vm: &Vm) -> Result<Ref<Tuple>> {
        self.variable_names(vm, VariableKind::Free)
    }

    /// Code is equal if it has the same name, instructions, constants and positions.
    fn __eq__(&self, vm: &Vm, other: &Self) -> Result<bool> {
        vm.charge(self.bytecode.ops.len())?;
        // One that came from the import cache has stand-ins for its functions.
        Ok(self.bytecode.deferring().to_bytes() == other.bytecode.deferring().to_bytes())
    }

    fn __hash__(&self, vm: &Vm) -> i64 {
        self.name.hash(vm) ^ i64::from(self.bytecode.first_line) << 1
    }

    /// A copy with other values for some of the `co_` attributes. The instructions cannot be changed.
    #[signature("(self, /, **changes)")]
    #[name("replace")]
    #[name("__replace__")]
    fn replace(this: &Ref<Self>, vm: &Vm, changes: Keywords) -> Result<Ref<Self>> {
        replacing::replace(vm, this, changes.iter().map(|(field, value)| (field.to_string(), value)))
    }

    fn __repr__(this: &Ref<Self>, vm: &Vm) -> String {
        let (id, line) = (vm.id(this.as_value()), this.bytecode.first_line);
        format!("<code object {} at {id:#x}, file \"{}\", line {line}>", this.name, this.origin.filename)
    }
}
