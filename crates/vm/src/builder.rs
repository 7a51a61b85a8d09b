//! An interpreter's limits, and what it may see of the outside world.

use std::ffi::OsString;
use std::hash::{BuildHasher, RandomState};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use vm_runtime::{Config, OwnedVm};

use crate::grants::{Endpoint, Program};
use crate::host::{Host, Stream};
use crate::program::add_to_path;
use crate::sandbox::{Grant, Sandbox};
use crate::streams::{End, Redirection};
use crate::{Error, Halt, Interpreter, Limits, Options, Result, System};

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
    /// The folders, each with whether it may be changed.
    folders: Vec<(PathBuf, bool)>,
    import_folders: Vec<PathBuf>,
    programs: Vec<PathBuf>,
    inherits_streams: bool,
    buffers_output: bool,
    caches_imports: bool,
    allows_everything: bool,
    host: Option<Box<dyn Host>>,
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
        self.folders.push((folder.into(), false));
        self
    }

    /// Lets scripts read and change what is under a folder.
    pub fn allow_write(mut self, folder: impl Into<PathBuf>) -> Self {
        self.folders.push((folder.into(), true));
        self
    }

    /// Lets scripts read what is under a folder, and adds it to `sys.path`.
    pub fn import_from(mut self, folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        self.import_folders.push(folder.clone());
        self.allow_read(folder)
    }

    /// Puts a variable in `os.environ`.
    pub fn env(mut self, name: impl Into<OsString>, value: impl Into<OsString>) -> Self {
        self.sandbox.environment.push((name.into(), value.into()));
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

    /// Puts the outside world in the hands of your own [`Host`], in place of all grants and streams.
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

    /// Fails if a folder cannot be opened, or a program cannot be found.
    pub fn build(self) -> Result<Interpreter> {
        let Self { limits, mut sandbox, buffers_output, .. } = self;
        for redirection in sandbox.system.redirections.iter_mut().filter(|_| !self.inherits_streams) {
            redirection
                .get_or_insert_with(|| End::Captured { bytes: Vec::new(), limit: limits.output }.into());
        }
        let outputs: [Option<Redirection>; 2] =
            [Stream::Output, Stream::Error].map(|it| sandbox.system.redirections[it as usize].clone());
        // The order of a set of strings steers a script, so equal fuel needs equal hashes.
        let is_seeded = (sandbox.has_entropy || self.allows_everything) && limits.fuel.is_none();
        let hash_seed = if is_seeded { RandomState::new().hash_one(0) } else { 0 };
        let grants = &mut sandbox.system.grants;
        for path in self.programs {
            grants.programs.push(Program::find(&path).map_err(|cause| Error::Unreadable { path, cause })?);
        }
        let given = sandbox.environment.iter().map(|(name, _)| name.clone());
        grants.variables = (!self.allows_everything).then(|| given.collect());
        let host: Box<dyn Host> = match self.host {
            Some(host) => host,
            None if self.allows_everything => Box::<System>::new(sandbox.system),
            None => {
                for (path, is_writable) in self.folders {
                    sandbox.grant(
                        Grant::open(&path, is_writable).map_err(|cause| Error::Unreadable { path, cause })?,
                    );
                }
                Box::new(sandbox)
            }
        };
        let (native_modules, frozen_modules) = crate::library::modules_for(&*host);
        let config = Config { host, limits, hash_seed, buffers_output, native_modules, frozen_modules };
        #[allow(unsafe_code)]
        // SAFETY: a host is given only `Object`s, which stand for entries of a table inside the interpreter, and can name
        // no handle or `Vm`.
        let vm = unsafe { OwnedVm::new(config) }
            .map_err(|_| Error::Limit { limit: Halt::Memory, frames: Vec::new() })?;
        vm.caches_imports.set(self.caches_imports);
        let interpreter = Interpreter { vm, outputs, inputs: 0 };
        if let Some(options) = self.options {
            interpreter.enter(|vm| options.apply(vm))?;
        }
        for folder in self.import_folders {
            interpreter.enter(|vm| add_to_path(vm, i64::MAX, &crate::program::absolute(&folder)))?;
        }
        Ok(interpreter)
    }
}
