//! `stat` and its result.

use std::time::{SystemTime, UNIX_EPOCH};

use vm_runtime::exceptions::{OS_ERROR, VALUE_ERROR};
use vm_runtime::host::Metadata;
use vm_runtime::io::descriptors::Handle;
use vm_runtime::types::containers::struct_sequence;
use vm_runtime::types::containers::tuple::TUPLE;
use vm_runtime::{
    Dict, IntoValue, Ref, Result, Special, Str, Tuple, Type, Value, Vm, builtin_type, methods, raise,
};

use super::{FolderDescriptor, Location};

builtin_type! {
    /// What is known about a file. As a tuple it has its times in whole seconds.
    STAT_RESULT: Tuple = "os.stat_result", base(TUPLE), flags(SEQUENCE, CONCATENATES, DICT), members(METHODS);
}

const ITEMS: [&str; 10] = [
    "st_mode", "st_ino", "st_dev", "st_nlink", "st_uid", "st_gid", "st_size", "st_atime", "st_mtime",
    "st_ctime",
];
/// These are kept in the instance's dictionary.
const EXTRAS: [&str; 6] = ["st_atime_ns", "st_mtime_ns", "st_ctime_ns", "st_blksize", "st_blocks", "st_rdev"];
pub const BILLION: i128 = 1_000_000_000;

fn nanoseconds(time: Option<SystemTime>) -> i128 {
    match time.unwrap_or(UNIX_EPOCH).duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    }
}

fn mode(found: Metadata) -> u32 {
    (found.kind as u32) << 12 | found.permissions
}

/// `numbers` are the first seven items, `times` are in nanoseconds, and `blocks` are the last three extras.
pub fn new(vm: &Vm, numbers: [i128; 7], times: [i128; 3], blocks: [i128; 3]) -> Result<Ref<Tuple>> {
    // Dividing and converting single words is several times quicker.
    let int = |wide: i128| i64::try_from(wide).map_or_else(|_| wide.into_value(vm), |word| vm.int(word));
    let whole = |time: i128| match i64::try_from(time) {
        Ok(time) => time.div_euclid(BILLION as i64).into(),
        Err(_) => time.div_euclid(BILLION),
    };
    let mut items = [Value::NONE; ITEMS.len()];
    for (item, number) in items.iter_mut().zip(numbers.into_iter().chain(times.map(whole))) {
        *item = int(number)?;
    }
    let (made, extras) = (Tuple::instance(vm, &STAT_RESULT, &items)?, Dict::new(vm)?);
    extras.reserve(vm, EXTRAS.len())?;
    for (name, number) in EXTRAS.into_iter().zip(times.into_iter().chain(blocks)) {
        extras.set(vm, vm.intern(name)?.as_value(), int(number)?)?;
    }
    made.as_value().set_instance_dict(extras);
    Ok(made)
}

fn stat_result(vm: &Vm, found: Metadata) -> Result<Ref<Tuple>> {
    let Metadata { inode, device, links, user, group, len, .. } = found;
    let numbers = [mode(found).into(), inode, device, links, user.into(), group.into(), len].map(i128::from);
    // A host does not say how its files are stored, so these are what is usual.
    let blocks = [4096, len.div_ceil(512).into(), 0];
    new(vm, numbers, [found.accessed, found.modified, found.changed].map(nanoseconds), blocks)
}

fn extra(vm: &Vm, status: &Value, which: usize) -> Result<Option<Value>> {
    Ok(status.own_attribute(vm, &vm.intern(EXTRAS[which])?))
}

fn seconds(vm: &Vm, status: &Ref<Tuple>, which: usize) -> Result<Option<Value>> {
    match extra(vm, status.as_value(), which)?.and_then(|it| it.as_i64()) {
        Some(exact) => {
            let [whole, fraction] = [exact.div_euclid(BILLION as i64), exact.rem_euclid(BILLION as i64)];
            vm.float(whole as f64 + fraction as f64 * 1e-9).map(Some)
        }
        None => Ok(status.get(7 + which).cloned()),
    }
}

macro_rules! stat_result_methods {
    ($($item:ident $index:literal)*; $($time:ident $which:literal)*; $($extra:ident $place:literal)*) => {
        struct StatResult;

        #[methods(METHODS for STAT_RESULT)]
        impl StatResult {
            fn __new__(_: &Ref<Type>, vm: &Vm, sequence: &Value, extras: Option<&Ref<Dict>>) -> Result<Ref<Tuple>> {
                let items = vm.collect(sequence)?;
                let given = items.len();
                let made = match items.get(..ITEMS.len()) {
                    Some(items) => Tuple::instance(vm, &STAT_RESULT, items)?,
                    None => raise!(vm, TYPE_ERROR, "os.stat_result() takes an at least 10-sequence ({given}-sequence given)"),
                };
                extras.map_or(Ok(()), |extras| Self::__setstate__(made.as_value(), vm, extras))?;
                Ok(made)
            }

            fn __repr__(this: &Tuple, vm: &Vm) -> Result<Ref<Str>> {
                struct_sequence::repr(vm, "os.stat_result", &ITEMS, this)
            }

            #[getter]
            fn __dict__(this: &Value, vm: &Vm) -> Result<Option<Ref<Dict>>> {
                this.instance_dict(vm)
            }

            fn __setattr__(_this: &Value, vm: &Vm, _name: &Value, _value: &Value) -> Result<()> {
                raise!(vm, ATTRIBUTE_ERROR, "readonly attribute")
            }

            /// Earlier releases pickled the exact times as its state.
            fn __setstate__(this: &Value, vm: &Vm, extras: &Ref<Dict>) -> Result<()> {
                this.instance_dict(vm)?.map_or(Ok(()), |own| own.merge(vm, extras))
            }

            fn __reduce__(this: &Ref<Tuple>, vm: &Vm) -> Result<Value> {
                let extras = this.as_value().instance_dict(vm)?;
                (STAT_RESULT.to_value(), (Tuple::from_slice(vm, this)?, extras)).into_value(vm)
            }
            $(
                #[getter]
                fn $item(this: &Tuple) -> Option<&Value> {
                    this.get($index)
                }
            )*
            $(
                #[getter]
                fn $time(this: &Ref<Tuple>, vm: &Vm) -> Result<Option<Value>> {
                    seconds(vm, this, $which)
                }
            )*
            $(
                #[getter]
                fn $extra(this: &Value, vm: &Vm) -> Result<Option<Value>> {
                    extra(vm, this, $place)
                }
            )*
        }
    };
}

stat_result_methods!(st_mode 0 st_ino 1 st_dev 2 st_nlink 3 st_uid 4 st_gid 5 st_size 6; st_atime 0 st_mtime 1 st_ctime 2;
    st_atime_ns 0 st_mtime_ns 1 st_ctime_ns 2 st_blksize 3 st_blocks 4 st_rdev 5);

/// What the host says about a path or a descriptor.
fn metadata(vm: &Vm, subject: &Value, follows_link: bool) -> Result<Metadata> {
    if subject.class().has_special(Special::Index) {
        return Handle::numbered(vm, vm.to_i64(subject)?)?.with(vm, |file| file.metadata());
    }
    let location = Location::new(vm, subject)?;
    location.check(vm, vm.host().metadata(&location.path, follows_link))
}

struct Functions;

#[methods(FUNCTIONS for "os")]
impl Functions {
    /// What is known about the file at a path, or with a descriptor.
    #[signature("(path, *, dir_fd=None, follow_symlinks=True)")]
    fn stat(vm: &Vm, path: &Value, _dir_fd: Option<FolderDescriptor>, follows: bool) -> Result<Ref<Tuple>> {
        stat_result(vm, metadata(vm, path, follows)?)
    }

    /// Like `stat`, but describes a symbolic link itself.
    #[signature("(path, *, dir_fd=None)")]
    fn lstat(vm: &Vm, path: &Value, _dir_fd: Option<FolderDescriptor>) -> Result<Ref<Tuple>> {
        stat_result(vm, metadata(vm, path, false)?)
    }

    /// What is known about an open file.
    #[signature("(fd)")]
    fn fstat(vm: &Vm, fd: i64) -> Result<Ref<Tuple>> {
        stat_result(vm, metadata(vm, &vm.int(fd)?, true)?)
    }

    /// The bits of a file's mode that give its type, or zero if it cannot be examined.
    fn _file_type(vm: &Vm, path: &Value, follows: bool) -> Result<u32> {
        match metadata(vm, path, follows) {
            Ok(found) => Ok((found.kind as u32) << 12),
            Err(error) if error.matches(&OS_ERROR) || error.matches(&VALUE_ERROR) => Ok(0),
            Err(error) => Err(error),
        }
    }
}
