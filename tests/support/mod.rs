//! An in-process interpreter whose output is captured.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use vm::host::{Access, File, Host, Metadata, Stream};
use vm::{Interpreter, Limits, System};

const STACK_SIZE: usize = 16 << 20;

#[derive(Clone, Default)]
pub struct Output(Arc<Mutex<Vec<u8>>>);

impl Output {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0.lock().unwrap()).into_owned()
    }
}

impl File for Output {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().extend_from_slice(data);
        Ok(data.len())
    }
}

struct Capturing(System, Output);

macro_rules! forward {
    ($($method:ident($($name:ident: $type:ty),*) -> $result:ty;)*) => {$(
        fn $method(&self, $($name: $type),*) -> $result {
            self.0.$method($($name),*)
        }
    )*};
}

impl Host for Capturing {
    fn stream(&self, stream: Stream) -> Option<Box<dyn File>> {
        (stream == Stream::Output).then(|| Box::new(self.1.clone()) as _)
    }

    forward! {
        open(path: &Path, access: Access) -> io::Result<Box<dyn File>>;
        list_folder(path: &Path) -> io::Result<Vec<std::ffi::OsString>>;
        metadata(path: &Path, follows_link: bool) -> io::Result<Metadata>;
        create_folder(path: &Path, permissions: u32) -> io::Result<()>;
        remove_folder(path: &Path) -> io::Result<()>;
        remove_file(path: &Path) -> io::Result<()>;
        rename(from: &Path, to: &Path) -> io::Result<()>;
        hard_link(target: &Path, link: &Path) -> io::Result<()>;
        symbolic_link(target: &Path, link: &Path) -> io::Result<()>;
        read_link(path: &Path) -> io::Result<PathBuf>;
        set_permissions(path: &Path, permissions: u32) -> io::Result<()>;
        set_times(path: &Path, accessed: SystemTime, modified: SystemTime) -> io::Result<()>;
        current_folder() -> io::Result<PathBuf>;
        wall_clock() -> io::Result<SystemTime>;
        monotonic_clock() -> io::Result<Duration>;
        processor_clock() -> io::Result<Duration>;
        sleep(duration: Duration) -> io::Result<()>;
        fill_with_entropy(buffer: &mut [u8]) -> io::Result<()>;
    }
}

pub fn interpreter(limits: Limits) -> (Interpreter, Output) {
    let output = Output::default();
    (Interpreter::with_host(Capturing(System::default(), output.clone()), limits).unwrap(), output)
}

/// Limits for use inside `on_big_stack`.
pub fn roomy_limits() -> Limits {
    Limits { native_stack: STACK_SIZE - (1 << 20), ..Limits::default() }
}

pub fn on_big_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}
