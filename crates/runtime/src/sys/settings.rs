//! The functions of `sys` that report on the interpreter or adjust it.

use crate::engine::class::renew_all_classes;
use crate::engine::stack;
use crate::heap::census;
use crate::sched::{self, undo};
use crate::types::numbers::int;
use crate::{Dict, Flags, Result, Type, Value, Vm, exceptions, methods, raise};

struct Settings;

#[methods(SETTINGS for "sys")]
impl Settings {
    /// How many references there are to an object. It is very large for one that is never freed.
    fn getrefcount(object: &Value) -> u32 {
        object.reference_count().unwrap_or(u32::MAX)
    }

    /// How deep calls may nest.
    fn getrecursionlimit(vm: &Vm) -> i64 {
        stack::recursion_limit(vm)
    }

    /// Sets how deep calls may nest.
    fn setrecursionlimit(vm: &Vm, limit: i64) -> Result<()> {
        let depth = stack::recursion_depth(vm);
        match i32::try_from(limit) {
            Err(_) => raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int"),
            Ok(..1) => raise!(vm, VALUE_ERROR, "recursion limit must be greater or equal than 1"),
            Ok(_) if limit <= depth => {
                raise!(
                    vm,
                    RECURSION_ERROR,
                    "cannot set the recursion limit to {limit} at the recursion depth {depth}: the limit is too low"
                )
            }
            Ok(limit) => stack::set_recursion_limit(vm, limit.into()),
        }
        Ok(())
    }

    /// The bytes that an object takes, without those of the objects that it refers to.
    #[signature("(object, default=...)")]
    fn getsizeof(vm: &Vm, object: &Value, default: Option<&Value>) -> Result<Value> {
        let size = vm.invoke_named(&vm.intern("__sizeof__")?, [object]).and_then(|size| {
            let Some(size) = size.filter(|size| size.as_integer().is_some()) else {
                raise!(vm, TYPE_ERROR, "an integer is required")
            };
            if vm.to_i64(&size)? < 0 {
                raise!(vm, VALUE_ERROR, "__sizeof__() should return >= 0");
            }
            Ok(size)
        });
        size.or_else(|error| default.filter(|_| error.matches(&exceptions::TYPE_ERROR)).cloned().ok_or(error))
    }

    /// The most digits that an integer may have as decimal text, or 0 for any number.
    fn get_int_max_str_digits(vm: &Vm) -> Result<usize> {
        int::max_str_digits(vm)
    }

    /// Sets the most digits that an integer may have as decimal text.
    #[signature("(maxdigits)")]
    fn set_int_max_str_digits(vm: &Vm, maxdigits: i64) -> Result<()> {
        int::set_max_str_digits(vm, maxdigits)
    }

    /// Always UTF-8.
    #[name("getdefaultencoding")]
    #[name("getfilesystemencoding")]
    fn encoding() -> &'static str {
        "utf-8"
    }

    /// The error handler for file names.
    fn getfilesystemencodeerrors() -> &'static str {
        "surrogateescape"
    }

    /// Whether the interpreter is shutting down.
    fn is_finalizing(vm: &Vm) -> bool {
        vm.is_finalizing.get()
    }

    /// 0, because coroutines do not record where they were made.
    fn get_coroutine_origin_tracking_depth() -> i64 {
        0
    }

    /// Accepts only 0, because coroutines do not record where they were made.
    #[signature("(depth)")]
    fn set_coroutine_origin_tracking_depth(vm: &Vm, depth: i64) -> Result<()> {
        match depth {
            ..0 => raise!(vm, VALUE_ERROR, "depth must be >= 0"),
            0 => Ok(()),
            1.. => raise!(vm, NOT_IMPLEMENTED_ERROR, "the origins of coroutines cannot be tracked"),
        }
    }

    /// The seconds for which a thread may keep another waiting.
    fn getswitchinterval(vm: &Vm) -> f64 {
        vm.sched.switch_interval.get()
    }

    /// The innermost frame of each thread, by its ident.
    fn _current_frames(vm: &Vm) -> Result<crate::Ref<crate::Dict>> {
        crate::sched::thread::snapshot(vm, false)
    }

    /// The exception that each thread is handling, or None, by its ident.
    fn _current_exceptions(vm: &Vm) -> Result<crate::Ref<crate::Dict>> {
        crate::sched::thread::snapshot(vm, true)
    }

    /// Sets what `getswitchinterval` gives.
    fn setswitchinterval(vm: &Vm, seconds: f64) -> Result<()> {
        if seconds <= 0.0 {
            raise!(vm, VALUE_ERROR, "switch interval must be strictly positive");
        }
        vm.sched.switch_interval.set(seconds);
        Ok(())
    }

    /// How many blocks of memory are in use.
    fn getallocatedblocks(vm: &Vm) -> Result<usize> {
        vm.charge(vm.memory_used() >> 13).map(|()| census::allocated_blocks(vm))
    }

    /// True: no two pieces of a script run at once.
    fn _is_gil_enabled() -> bool {
        true
    }

    /// Makes attribute lookups forget what they have learnt of classes.
    #[name("_clear_internal_caches")]
    #[name("_clear_type_cache")]
    fn clear_caches(vm: &Vm) -> Result<()> {
        renew_all_classes(vm)
    }

    /// Has a halt put `saved` back in `namespace`. Given only `owner`, takes back its latest such request.
    fn _restore_at_halt(
        vm: &Vm,
        owner: &Value,
        namespace: Option<&Value>,
        saved: Option<&Value>,
    ) -> Result<()> {
        let Some((namespace, saved)) = namespace.zip(saved) else { return undo::forget(vm, owner) };
        let restore: undo::Restore = |vm, [namespace, saved, _]| {
            let dicts = namespace.downcast::<Dict>().zip(saved.downcast::<Dict>());
            dicts.map_or(Ok(()), |(namespace, saved)| namespace.merge(vm, saved))
        };
        undo::note(vm, owner, restore, [namespace.clone(), saved.clone(), Value::NONE])
    }

    /// A key that marks an object while its repr is made. It is another in each thread, and after each halt.
    fn _repr_key(vm: &Vm, object: &Value) -> (usize, u64, u64) {
        (vm.id(object), sched::current_ident(vm), sched::halt_count(vm))
    }

    /// Makes classes act as CPython's built-in types do: they cannot be changed, and messages give their module.
    fn _seal(classes: &[Value]) {
        classes
            .iter()
            .filter_map(Value::downcast::<Type>)
            .for_each(|class| class.set_flags(Flags::SEALED, true));
    }
}
