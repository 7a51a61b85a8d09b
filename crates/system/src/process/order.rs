//! From a script's description of a program to start, to a plan that the host agrees with.

use std::cell::RefCell;
use std::ffi::{CString, OsStr};
use std::io::{self, ErrorKind};
use std::os::fd::AsRawFd;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use vm_runtime::host::{EntryKind, Request};
use vm_runtime::{Buf, Result, Value, Vm, error, raise};

use crate::call::{Id, Int, OrRaise, c_string, parse};
use crate::descriptor::Descriptor;
use crate::raw::spawn::{Failure, Plan, Source, Step};

fn each<T>(vm: &Vm, items: &Value, convert: impl Fn(&Value) -> Result<T>) -> Result<Vec<T>> {
    vm.collect(items)?.iter().map(convert).collect()
}

/// A step is a tuple of its name and its arguments. The descriptors that it reads are added to `held`.
fn step(vm: &Vm, described: &Value, held: &RefCell<Vec<Descriptor>>) -> Result<Step> {
    let parts = vm.collect(described)?;
    let at =
        |index: usize| parts.get(index).ok_or_else(|| error!(vm, TYPE_ERROR, "a step lacks an argument"));
    let int = |index| parse::<Int>(vm, at(index)?).map(|it| it.0);
    let id = |value: &Value| parse::<Id>(vm, value).map(|it| it.0);
    let signals = || each(vm, at(1)?, |signal| Ok(parse::<Int>(vm, signal)?.0));
    let source = |index| -> Result<Source> {
        let file = match at(index)?.as_i64() {
            None => return Ok(Source::Inherited),
            Some(..0) => return Ok(Source::Nothing),
            Some(number) => Descriptor::numbered(vm, number)?,
        };
        let source = Source::File(file.as_raw_fd());
        held.borrow_mut().push(file);
        Ok(source)
    };
    Ok(match parse::<&str>(vm, at(0)?)? {
        "streams" => Step::Streams([source(1)?, source(2)?, source(3)?]),
        "copy" => Step::Copy(int(1)?, int(2)?),
        "close" => Step::Close(int(1)?),
        "withhold" => Step::Withhold(id(at(1)?)?, id(at(2)?)?),
        "open" => {
            Step::Open { number: int(1)?, path: c_string(vm, at(2)?)?, flags: int(3)?, mode: id(at(4)?)? }
        }
        "folder" => Step::Folder(c_string(vm, at(1)?)?),
        "session" => Step::Session,
        "process_group" => Step::ProcessGroup(int(1)?),
        "umask" => Step::Umask(id(at(1)?)?),
        "groups" => Step::Groups(each(vm, at(1)?, id)?),
        "group" => Step::Group(id(at(1)?)?),
        "user" => Step::User(id(at(1)?)?),
        "default_signals" => Step::DefaultSignals(signals()?),
        "blocked_signals" => Step::BlockedSignals(signals()?),
        "scheduling" => Step::Scheduling((!at(1)?.is_none()).then(|| int(1)).transpose()?, int(2)?),
        other => raise!(vm, VALUE_ERROR, "there is no step called '{other}'"),
    })
}

/// What a script asks to have run.
pub(crate) struct Order<'a> {
    /// What errors call the program.
    name: &'a Value,
    steps: Buf<Value>,
    pub plan: Plan,
    _held: Vec<Descriptor>,
}

fn joined(name: &OsStr, value: &OsStr) -> Option<CString> {
    CString::new([name.as_bytes(), b"=", value.as_bytes()].concat()).ok()
}

fn texts(vm: &Vm, items: &Value) -> Result<Vec<CString>> {
    // Far more than the system takes. Without a bound, one long text given many times would escape the memory limit.
    let room = std::cell::Cell::new(16_usize << 20);
    each(vm, items, |item| {
        let text = c_string(vm, item)?;
        let left = room.get().checked_sub(text.count_bytes() + size_of::<CString>());
        room.set(left.ok_or(rustix::io::Errno::TOOBIG).or_raise(vm)?);
        Ok(text)
    })
}

impl<'a> Order<'a> {
    /// The environment is a list of `NAME=value`, or None for this process's own.
    pub fn new(vm: &Vm, [name, programs, arguments, environment, steps]: [&'a Value; 5]) -> Result<Self> {
        const MAX_STEPS: usize = 1 << 16;
        let (steps, held) = (vm.collect(steps)?, RefCell::default());
        if steps.len() > if vm.host().is_process() { MAX_STEPS } else { 8 } {
            return Err(rustix::io::Errno::TOOBIG).or_raise(vm);
        }
        let plan = Plan {
            programs: texts(vm, programs)?,
            arguments: texts(vm, arguments)?,
            environment: match environment.is_none() {
                true => {
                    vm.host().environment().iter().filter_map(|(name, value)| joined(name, value)).collect()
                }
                false => texts(vm, environment)?,
            },
            steps: steps.iter().map(|described| step(vm, described, &held)).collect::<Result<_>>()?,
        };
        Ok(Self { name, steps, plan, _held: held.into_inner() })
    }

    pub fn error(&self, vm: &Vm, Failure { step, cause }: Failure) -> vm_runtime::Error {
        let about = match self.plan.steps.get(step) {
            Some(Step::Folder(_)) => self.steps.get(step).and_then(|it| it.sequence_item(1)),
            None if step == self.plan.steps.len() => Some(self.name.clone()),
            _ => None,
        };
        vm.os_error(&cause, about.as_ref())
    }

    /// Keeps the child to the host's program and variables, and to none of the host's descriptors.
    pub(super) fn confine(&mut self, vm: &Vm, name: &Path) -> io::Result<()> {
        let (host, plan) = (vm.host(), &mut self.plan);
        let text = |path: &Path| CString::new(path.as_os_str().as_bytes());
        plan.programs = vec![text(&host.program(name)?)?];
        let own = Vec::from_iter(host.environment().iter().filter_map(|(name, value)| joined(name, value)));
        for variable in plan.environment.iter().filter(|variable| !own.contains(variable)) {
            let name =
                OsStr::from_bytes(variable.as_bytes().split(|&byte| byte == b'=').next().unwrap_or_default());
            let refusal = format!("the host does not let scripts set {} for", name.display());
            host.permit(Request::Variable(name)).map_err(|cause| io::Error::new(cause.kind(), refusal))?;
        }
        let (mut folder, mut streams) = (host.current_folder().ok(), [Source::Nothing; 3]);
        for step in &mut plan.steps {
            match step {
                Step::Streams(sources) if !sources.iter().any(|it| matches!(it, Source::Inherited)) => {
                    streams = std::mem::replace(sources, [Source::Inherited; 3]);
                }
                Step::Folder(path) => {
                    let wanted = host.current_folder()?.join(OsStr::from_bytes(path.as_bytes()));
                    if host.metadata(&wanted, true)?.kind != EntryKind::Folder {
                        return Err(ErrorKind::NotADirectory.into());
                    }
                    (*path, folder) = (text(&wanted)?, None);
                }
                Step::Session | Step::ProcessGroup(0) | Step::DefaultSignals(_) | Step::Withhold(3.., _) => {}
                _ => return Err(ErrorKind::PermissionDenied.into()),
            }
        }
        plan.steps.extend([Step::Streams(streams), Step::Withhold(3, u32::MAX)]);
        plan.steps.extend(folder.map(|folder| text(&folder)).transpose()?.map(Step::Folder));
        Ok(())
    }
}
