//! An interpreter's limits, and what it may see of the outside world.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use vm_runtime::{Config, OwnedVm};

use crate::account::Account;
use crate::durable::{Journal, Recorded};
use crate::grants::{Endpoint, Program};
use crate::host::{Host, Stream};
use crate::object::Bridge;
use crate::program::add_to_path;
use crate::sandbox::{Grant, Mount, Sandbox};
use crate::streams::{End, Redirection};
use crate::{Error, Halt, Interpreter, Limits, MemoryFolder, Options, Result, System};

/// Sets up an [`Interpreter`]. Whatever is not granted here is refused with `PermissionError`.
///
/// ```
/// # let folder = tempfile::tempdir().unwrap(); let data = folder.path();
/// let python = vm::Interpreter::builder()
///     .time_limit(std::time::Duration::from_secs(2))
///     .memory_limit(32 << 20)
///     .allow_write(data)
///     .stdin("Ada\n".as_bytes())
///     .stdout(std::io::stdout())
///     .build()?;
/// python.set("data", data.to_str())?;
/// python.exec("with open(data + '/name.txt', 'w') as file: file.write(input())")?;
/// assert_eq!(std::fs::read_to_string(data.join("name.txt")).unwrap(), "Ada");
/// assert!(python.exec("open(data + '/../name.txt', 'w')").is_err());
/// # Ok::<(), vm::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Builder {
    limits: Limits,
    sandbox: Sandbox,
    /// The folders, each with whether it may be changed, and its quota.
    folders: Vec<(PathBuf, bool, Option<u64>)>,
    mounts: Vec<Mount>,
    import_folders: Vec<PathBuf>,
    programs: Vec<PathBuf>,
    inherits_streams: bool,
    buffers_output: bool,
    caches_imports: bool,
    allows_everything: bool,
    host: Option<Box<dyn Host>>,
    is_durable: bool,
    saved: Option<Vec<u8>>,
    options: Option<Options>,
}

impl Builder {
    /// Sets all the limits at once.
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// How long each call from the host may take.
    pub fn time_limit(mut self, time: Duration) -> Self {
        self.limits.time = Some(time);
        self
    }

    /// The fuel that each call from the host may use.
    pub fn fuel_limit(mut self, fuel: u64) -> Self {
        self.limits.fuel = Some(fuel);
        self
    }

    /// The bytes that the interpreter may hold, in place of 256 MiB.
    pub fn memory_limit(mut self, bytes: usize) -> Self {
        self.limits.memory = Some(bytes);
        self
    }

    /// How deep calls may nest.
    pub fn depth_limit(mut self, calls: u32) -> Self {
        self.limits.depth = Some(calls);
        self
    }

    /// The bytes of a captured stream that may wait to be taken, in place of 16 MiB.
    pub fn output_limit(mut self, bytes: usize) -> Self {
        self.limits.output = bytes;
        self
    }

    /// Lets scripts read what is under a folder.
    pub fn allow_read(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push((folder.into(), false, None));
        self
    }

    /// Lets scripts read and change what is under a folder.
    pub fn allow_write(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push((folder.into(), true, None));
        self
    }

    /// Like [`allow_write`](Self::allow_write), but what would make the folder hold more than `bytes` is an `OSError`.
    /// That counts what is there already, and 256 bytes for each name.
    ///
    /// ```
    /// # let folder = tempfile::tempdir().unwrap(); let scratch = folder.path();
    /// let python = vm::Interpreter::builder().allow_write_up_to(scratch, 10_000).build()?;
    /// python.set("path", scratch.join("big").to_str())?;
    /// let error = python.exec("with open(path, 'wb') as file: file.write(bytes(20_000))").unwrap_err();
    /// assert!(error.to_string().ends_with("Disk quota exceeded"));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn allow_write_up_to(mut self, folder: impl Into<PathBuf>, bytes: u64) -> Self {
        self.folders.push((folder.into(), true, Some(bytes)));
        self
    }

    /// Lets scripts read and change a folder in memory, under an absolute path. They start in the first that is
    /// mounted. See [`MemoryFolder`] for an example.
    pub fn mount(mut self, path: impl Into<PathBuf>, folder: &MemoryFolder) -> Self {
        self.mounts.push(Mount { path: path.into(), folder: folder.clone(), device: 0, is_writable: true });
        self
    }

    /// Like [`mount`](Self::mount), only for reading.
    ///
    /// ```
    /// let library = vm::MemoryFolder::new();
    /// library.write("tax.py", "RATE = 0.25")?;
    /// let python = vm::Interpreter::builder().mount_read_only("/lib", &library).import_from("/lib").build()?;
    /// assert_eq!(python.eval::<f64>("__import__('tax').RATE")?, 0.25);
    /// assert!(python.exec("open('/lib/tax.py', 'w')").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mount_read_only(mut self, path: impl Into<PathBuf>, folder: &MemoryFolder) -> Self {
        self.mounts.push(Mount { path: path.into(), folder: folder.clone(), device: 0, is_writable: false });
        self
    }

    /// Records all that scripts learn from outside, so that a [`Run`](crate::Run) can be saved while it waits.
    ///
    /// ```
    /// fn agent(builder: vm::Builder) -> vm::Result<vm::Run> {
    ///     let python = builder.build()?;
    ///     python.declare("ask(question: str) -> str")?;
    ///     vm::Run::new(python)
    /// }
    ///
    /// let mut run = agent(vm::Interpreter::builder().durable())?;
    /// run.start("'Hello, ' + ask('Who?')")?;
    /// _ = run.step::<String>()?;
    /// let saved: Vec<u8> = run.save()?;
    ///
    /// // A week later, in another process:
    /// let mut run = agent(vm::Interpreter::builder().restore(saved))?;
    /// let call = run.calls().remove(0);
    /// run.answer(&call, "Ada")?;
    /// assert!(matches!(run.step::<String>()?, vm::Step::Finished(greeting) if greeting == "Hello, Ada"));
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn durable(mut self) -> Self {
        self.is_durable = true;
        self
    }

    /// Like [`durable`](Self::durable), where there is an example, but goes on from a saved run. Give the interpreter
    /// the grants, functions and modules that it had; [`Run::new`](crate::Run::new) then replays the record.
    pub fn restore(mut self, saved: impl Into<Vec<u8>>) -> Self {
        self.saved = Some(saved.into());
        self.durable()
    }

    /// Lets scripts read what is under a folder, and adds it to `sys.path`.
    pub fn import_from(mut self, folder: impl Into<PathBuf>) -> Self {
        self.import_folders.push(folder.into());
        self
    }

    /// Puts a variable in `os.environ`.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.sandbox.system.environment.push((name.into(), value.into()));
        self
    }

    /// Lets scripts read the clocks and sleep.
    pub fn allow_clock(mut self) -> Self {
        self.sandbox.has_clock = true;
        self
    }

    /// Gives scripts the system's randomness. Unless there is a fuel limit, it also seeds the hashes of strings.
    pub fn allow_entropy(mut self) -> Self {
        self.sandbox.has_entropy = true;
        self
    }

    /// Grants all files, the environment, the clocks and entropy, but neither processes nor the network.
    pub fn allow_everything(mut self) -> Self {
        self.allows_everything = true;
        self
    }

    /// Lets scripts start a program, with any arguments. A bare name is looked for on this process's `PATH`.
    ///
    /// The program is not confined: it can do whatever this process can.
    pub fn allow_program(mut self, program: impl Into<PathBuf>) -> Self {
        self.programs.push(program.into());
        self
    }

    /// Lets scripts look up a host, given by name or by address, and connect to one of its ports with TCP.
    pub fn allow_connect(mut self, host: &str, port: u16) -> Self {
        self.sandbox.system.grants.remote.push(Endpoint::new(host, port));
        self
    }

    /// Lets scripts accept TCP connections at a local address. With port 0, the system picks a free one.
    pub fn allow_listen(mut self, host: &str, port: u16) -> Self {
        self.sandbox.system.grants.local.push(Endpoint::new(host, port));
        self
    }

    /// Hands scripts the whole process, as `python` does: all of [`allow_everything`](Self::allow_everything), its
    /// streams, descriptors, environment and signals, other processes and the network.
    ///
    /// A script can then close or replace any file of yours, fork, or end the process. It is for a program that does
    /// nothing but run scripts that it trusts, on one thread.
    pub fn own_process(mut self, claim: crate::host::ProcessClaim) -> Self {
        self.sandbox.system.grants.process_claim =
            cfg!(all(feature = "system", target_os = "linux")).then_some(claim);
        self.allow_everything().inherit_streams()
    }

    /// Sets what `python` takes from its command line.
    pub fn options(mut self, options: Options) -> Self {
        self.options = Some(options);
        self
    }

    /// Gives scripts a standard input, which is otherwise empty.
    pub fn stdin(self, reader: impl Read + Send + 'static) -> Self {
        self.redirect(Stream::Input, End::Reader(Box::new(reader)))
    }

    /// Sends standard output to a writer, instead of capturing it.
    pub fn stdout(self, writer: impl Write + Send + 'static) -> Self {
        self.redirect(Stream::Output, End::Writer(Box::new(writer)))
    }

    /// Sends standard error to a writer, instead of capturing it.
    pub fn stderr(self, writer: impl Write + Send + 'static) -> Self {
        self.redirect(Stream::Error, End::Writer(Box::new(writer)))
    }

    fn redirect(mut self, stream: Stream, end: End) -> Self {
        self.sandbox.system.redirections[stream as usize] = Some(end.into());
        self
    }

    /// Gives scripts the process's own standard streams, apart from any that are redirected.
    pub fn inherit_streams(mut self) -> Self {
        self.inherits_streams = true;
        self
    }

    /// A reader of the process's standard input that takes turns with the scripts, as a prompt needs.
    pub fn share_input(&mut self) -> crate::Input {
        self.sandbox.system.share_input()
    }

    /// Holds standard output until there is a block of it or the host's call ends, which is faster for much output.
    pub fn buffer_output(mut self) -> Self {
        self.buffers_output = true;
        self
    }

    /// Has imports read and write `__pycache__`, as far as the host lets them.
    pub fn cache_imports(mut self) -> Self {
        self.caches_imports = true;
        self
    }

    /// Puts the outside world in the hands of your own [`Host`], in place of all grants and streams. Giving any of
    /// those as well is an error.
    ///
    /// ```
    /// struct Frozen;
    ///
    /// impl vm::host::Host for Frozen {
    ///     fn wall_clock(&self) -> std::io::Result<std::time::SystemTime> {
    ///         Ok(std::time::UNIX_EPOCH)
    ///     }
    /// }
    ///
    /// let python = vm::Interpreter::builder().host(Frozen).build()?;
    /// assert_eq!(python.eval::<f64>("__import__('time').time()")?, 0.0);
    /// # Ok::<(), vm::Error>(())
    /// ```
    pub fn host(mut self, host: impl Host + 'static) -> Self {
        self.host = Some(Box::new(host));
        self
    }

    /// Finds a setting that another would make void.
    fn conflict(&self) -> Option<&'static str> {
        let Sandbox { system: System { grants, environment, .. }, has_clock, has_entropy, .. } =
            &self.sandbox;
        let reaches_out = !(self.programs.is_empty() && grants.remote.is_empty() && grants.local.is_empty());
        let has_limited_folders = !self.mounts.is_empty() || self.folders.iter().any(|it| it.2.is_some());
        let has_grants =
            reaches_out || self.allows_everything || *has_clock || *has_entropy || !environment.is_empty();
        let has_files = !(self.folders.is_empty() && self.mounts.is_empty());
        let has_streams =
            self.inherits_streams || self.sandbox.system.redirections.iter().any(Option::is_some);
        Some(match () {
            () if self.host.is_some() && (has_grants || has_files || has_streams) => {
                "a host of your own takes the place of all grants and streams, so it cannot be given with them"
            }
            () if self.allows_everything && has_limited_folders => {
                "mounts and quotas need the sandbox's files, not all files"
            }
            () if self.is_durable
                && (reaches_out || grants.process_claim.is_some() || self.host.is_some()) =>
            {
                "a durable run cannot record programs, the network, the whole process or a host of your own"
            }
            () if grants.process_claim.is_some() && !environment.is_empty() => {
                "the whole process has its own environment"
            }
            () => return None,
        })
    }

    /// Fails if settings contradict each other, a folder cannot be opened, or a program cannot be found.
    pub fn build(self) -> Result<Interpreter> {
        self.conflict().map_or(Ok(()), |reason| Err(Error::Misconfigured(reason)))?;
        let Self { limits, mut sandbox, buffers_output, .. } = self;
        for redirection in sandbox.system.redirections.iter_mut().filter(|_| !self.inherits_streams) {
            redirection
                .get_or_insert_with(|| End::Captured { bytes: Vec::new(), limit: limits.output }.into());
        }
        let outputs: [Option<Redirection>; 2] =
            [Stream::Output, Stream::Error].map(|it| sandbox.system.redirections[it as usize].clone());
        // The order of a set of strings steers a script, so equal fuel needs equal hashes.
        let is_seeded = (sandbox.has_entropy || self.allows_everything) && limits.fuel.is_none();
        let chosen = self.options.as_ref().and_then(|options| options.hash_seed);
        let mut hash_seed =
            chosen.map_or_else(|| if is_seeded { RandomState::new().hash_one(0) } else { 0 }, u64::from);
        let grants = &mut sandbox.system.grants;
        for path in self.programs {
            grants.programs.push(Program::find(&path).map_err(|cause| Error::Unreadable { path, cause })?);
        }
        let given = sandbox.system.environment.iter().map(|(name, _)| name.clone());
        grants.variables = (!self.allows_everything).then(|| given.collect());
        let account = (self.is_durable || !self.mounts.is_empty()).then(Arc::<Account>::default);
        let mut writable_mounts = Vec::new();
        let mut host: Box<dyn Host> = match self.host {
            Some(host) => host,
            None if self.allows_everything => Box::<System>::new(sandbox.system),
            None => {
                let on_disk = self
                    .import_folders
                    .iter()
                    .filter(|path| !self.mounts.iter().any(|it| path.starts_with(&it.path)));
                for (path, is_writable, quota) in
                    self.folders.into_iter().chain(on_disk.map(|path| (path.clone(), false, None)))
                {
                    sandbox.grant(
                        Grant::open(&path, is_writable, quota)
                            .map_err(|cause| Error::Unreadable { path, cause })?,
                    );
                }
                if sandbox.has_overlapping_quota() {
                    return Err(Error::Misconfigured(
                        "a folder with a quota cannot overlap another writable one",
                    ));
                }
                for mount in self.mounts {
                    account.iter().for_each(|account| mount.folder.count_against(account));
                    let path = mount.path.clone();
                    writable_mounts.extend(mount.is_writable.then(|| (path.clone(), mount.folder.clone())));
                    sandbox.mount(mount).map_err(|cause| Error::Unreadable { path, cause })?;
                }
                Box::new(sandbox)
            }
        };
        let mut journal = None;
        if let Some(account) = account.clone().filter(|_| self.is_durable) {
            let made = journal.insert(Journal::new(
                host,
                hash_seed,
                writable_mounts,
                account,
                self.saved.as_deref(),
            )?);
            hash_seed = made.0.settings.hash_seed;
            host = Box::new(Recorded(made.clone()));
        }
        let memory_limit = limits.memory;
        let (native_modules, frozen_modules) = crate::library::modules_for(&*host);
        let config = Config { host, limits, hash_seed, buffers_output, native_modules, frozen_modules };
        #[allow(unsafe_code)]
        // SAFETY: a host is given only `Object`s, which stand for entries of a table inside the interpreter, and can name
        // no handle or `Vm`.
        let vm = unsafe { OwnedVm::new(config) }
            .map_err(|_| Error::Limit { limit: Halt::Memory, frames: Vec::new() })?;
        vm.caches_imports.set(self.caches_imports);
        let interpreter = Interpreter { vm, outputs, inputs: 0 };
        if let Some(account) = account {
            account.attach(&interpreter.vm, memory_limit);
            interpreter.enter(|vm| {
                let bridge = Bridge::of(vm)?;
                bridge.account.get_or_init(|| account);
                journal.into_iter().for_each(|journal| _ = bridge.journal.set(journal));
                Ok(())
            })?;
        }
        let has_options = self.options.is_some();
        if let Some(options) = self.options {
            interpreter.enter(|vm| options.keep(vm))?;
        }
        for folder in self.import_folders {
            interpreter.enter(|vm| add_to_path(vm, i64::MAX, &crate::program::absolute(&folder)))?;
        }
        if has_options {
            interpreter.enter(Options::apply)?;
        }
        Ok(interpreter)
    }
}
