//! Users and groups.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use nix::unistd::{self, Gid, Group, Uid, User};
use vm_runtime::{Buf, IntoValue, Result, Str, Value, Vm, methods};
use vm_stdlib::os::text;

use crate::call::{Id, OrRaise, c_string, parse};
use crate::raw::calls;

fn user_fields(vm: &Vm, user: User) -> Result<Value> {
    let [password, description] =
        [user.passwd, user.gecos].map(|it| text(vm, OsStr::from_bytes(it.as_bytes())));
    let [id, group] = [user.uid.as_raw(), user.gid.as_raw()].map(|it| it.into_value(vm));
    let fields =
        [text(vm, user.name), password, id, group, description, text(vm, user.dir), text(vm, user.shell)];
    Buf::try_collect(vm, fields).into_value(vm)
}

fn group_fields(vm: &Vm, group: Group) -> Result<Value> {
    let members = Buf::try_collect(vm, group.mem.iter().map(|name| text(vm, name)));
    (group.name, text(vm, OsStr::from_bytes(group.passwd.as_bytes())), group.gid.as_raw(), members)
        .into_value(vm)
}

fn numbers(vm: &Vm, groups: nix::Result<Vec<Gid>>) -> Result<Buf<Value>> {
    Buf::try_collect(vm, groups.or_raise(vm)?.iter().map(|group| group.as_raw().into_value(vm)))
}

/// The entry with that name or number, or else all of them. A failure to look counts as finding nothing.
fn look_up<T>(
    vm: &Vm,
    key: Option<&Value>,
    by_name: fn(&str) -> nix::Result<Option<T>>,
    by_number: fn(u32) -> nix::Result<Option<T>>,
    all: fn() -> Vec<T>,
) -> Result<Vec<T>> {
    let found = match key {
        None => return Ok(all()),
        Some(name) if name.downcast::<Str>().is_some() => by_name(&c_string(vm, name)?.to_string_lossy()),
        Some(number) => by_number(parse::<Id>(vm, number)?.0),
    };
    Ok(found.into_iter().flatten().collect())
}

struct Functions;

#[methods(FUNCTIONS for "posix")]
impl Functions {
    /// The users with that name or number, or else all of them.
    fn _users(vm: &Vm, key: Option<&Value>) -> Result<Buf<Value>> {
        let found =
            look_up(vm, key, User::from_name, |id| User::from_uid(Uid::from_raw(id)), calls::all_users)?;
        Buf::try_collect(vm, found.into_iter().map(|user| user_fields(vm, user)))
    }

    /// The groups with that name or number, or else all of them.
    fn _groups(vm: &Vm, key: Option<&Value>) -> Result<Buf<Value>> {
        let found =
            look_up(vm, key, Group::from_name, |id| Group::from_gid(Gid::from_raw(id)), calls::all_groups)?;
        Buf::try_collect(vm, found.into_iter().map(|group| group_fields(vm, group)))
    }

    /// The real, the effective and the saved user.
    fn getresuid(vm: &Vm) -> Result<(u32, u32, u32)> {
        unistd::getresuid()
            .map(|it| (it.real.as_raw(), it.effective.as_raw(), it.saved.as_raw()))
            .or_raise(vm)
    }

    /// The real, the effective and the saved group.
    fn getresgid(vm: &Vm) -> Result<(u32, u32, u32)> {
        unistd::getresgid()
            .map(|it| (it.real.as_raw(), it.effective.as_raw(), it.saved.as_raw()))
            .or_raise(vm)
    }

    /// This process's further groups.
    fn getgroups(vm: &Vm) -> Result<Buf<Value>> {
        numbers(vm, unistd::getgroups())
    }

    /// Sets this process's further groups.
    fn setgroups(vm: &Vm, groups: &Value) -> Result<()> {
        let groups = vm.collect(groups)?;
        let groups: Result<Vec<_>> =
            groups.iter().map(|it| Ok(Gid::from_raw(parse::<Id>(vm, it)?.0))).collect();
        unistd::setgroups(&groups?).or_raise(vm)
    }

    /// The groups that a user is in, with `group` among them.
    fn getgrouplist(vm: &Vm, user: &Value, group: Id) -> Result<Buf<Value>> {
        numbers(vm, unistd::getgrouplist(&c_string(vm, user)?, Gid::from_raw(group.0)))
    }

    /// Sets this process's further groups to those of a user, and `gid`.
    fn initgroups(vm: &Vm, username: &Value, gid: Id) -> Result<()> {
        unistd::initgroups(&c_string(vm, username)?, Gid::from_raw(gid.0)).or_raise(vm)
    }
}
