//! `_compression`: streams of bzip2 and of LZMA, on which `bz2` and `lzma` are built.

mod bzip2;
mod lzma;
mod lzma_filters;
#[cfg(feature = "zstd")]
pub mod zstd;

use std::cell::{Cell, RefCell};

use vm_runtime::exceptions::EXCEPTION;
use vm_runtime::{
    Buf, Bytes, BytesLike, Error, Exception, NativeModule, Payload, Ref, Reservation, Result, Trace, Vm,
    builtin_type, methods, raise,
};

use crate::zlib::{STRIDE, fill_more};

pub static MODULE: NativeModule = NativeModule {
    name: "_compression",
    doc: "The native part of `bz2` and `lzma`.",
    functions: &[&bzip2::FUNCTIONS, &lzma::FUNCTIONS],
    types: &[&LZMA_ERROR],
    populate: |_, _| Ok(()),
};

builtin_type! {
    /// The data or the options are not valid.
    LZMA_ERROR: Exception = "_lzma.LZMAError", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
    /// Compresses or decompresses, a piece at a time.
    STREAM: Stream = "_compression.Stream", members(METHODS);
}

#[derive(Default)]
struct Progress {
    read: usize,
    written: usize,
    has_ended: bool,
    /// The bytes of memory that it must be given before it can go on.
    wanted: Option<usize>,
}

trait Coder: Send {
    /// `is_last` tells a compressor that no input will follow this.
    fn step(&mut self, vm: &Vm, input: &[u8], output: &mut [u8], is_last: bool) -> Result<Progress>;

    /// What it took in beyond the end of the stream.
    fn surplus(&self) -> &[u8] {
        &[]
    }

    /// The kind of checksum, if it is known.
    fn check(&self) -> Option<u8> {
        None
    }
}

#[derive(Trace)]
struct Stream {
    /// Gone once the stream has ended or failed.
    #[untraced]
    coder: RefCell<Option<Box<dyn Coder>>>,
    /// The input that has not been taken, from `start` on.
    input: RefCell<Buf<u8>>,
    start: Cell<usize>,
    has_ended: Cell<bool>,
    is_starved: Cell<bool>,
    check: Cell<Option<u8>>,
    /// The ticks for 16 bytes in or out.
    price: usize,
    memory: RefCell<Option<Reservation>>,
}

impl Payload for Stream {
    const NAME: &'static str = "_compression.Stream";
}

impl Stream {
    /// `make` is called only once its memory has been paid for.
    fn start(
        vm: &Vm,
        memory: usize,
        price: usize,
        make: impl FnOnce() -> Result<Box<dyn Coder>>,
    ) -> Result<Ref<Self>> {
        let paid = RefCell::new(Some(vm.reserve(memory)?));
        vm.charge(100 + memory / 4096)?;
        let (input, start, has_ended, check) = Default::default();
        let (coder, is_starved) = (RefCell::new(Some(make()?)), Cell::new(true));
        vm.alloc(&STREAM, Self { coder, input, start, has_ended, is_starved, check, price, memory: paid })
    }

    fn pump(
        &self,
        vm: &Vm,
        coder: &mut dyn Coder,
        input: &mut &[u8],
        most: usize,
        is_last: bool,
    ) -> Result<Buf<u8>> {
        let mut output = Buf::new();
        self.is_starved.set(false);
        while !self.has_ended.get() && !self.is_starved.get() {
            let (piece, room) = (&input[..input.len().min(STRIDE)], most - output.len());
            let (is_full, outcome) = fill_more(vm, &mut output, room, |room| {
                let outcome = coder.step(vm, piece, room, is_last && piece.len() == input.len());
                (outcome.as_ref().map_or(0, |it| it.written), outcome)
            })?;
            let Progress { read, written, has_ended, wanted } = outcome?;
            *input = input.get(read..).unwrap_or_default();
            vm.charge((read + written) / 16 * self.price)?;
            self.has_ended.set(has_ended);
            if let Some(bytes) = wanted {
                self.memory.take();
                self.memory.replace(Some(vm.reserve(bytes)?));
            } else if output.len() == most && (read == 0 || written > 0) {
                self.is_starved.set(most == 0 && input.is_empty());
                break;
            } else {
                self.is_starved.set(!is_full && !is_last && input.is_empty());
            }
        }
        Ok(output)
    }
}

#[methods(METHODS for STREAM)]
impl Stream {
    /// Takes in `data`, and returns what output is ready, up to `most` bytes unless that is negative.
    fn run(&self, vm: &Vm, data: BytesLike, most: i64, is_last: bool) -> Result<Ref<Bytes>> {
        let Some(mut coder) = self.coder.take() else {
            raise!(vm, VALUE_ERROR, "the stream has ended or failed")
        };
        let (mut held, mut start) = (self.input.take(), self.start.take());
        if start >= held.len() - start {
            held = Buf::from_slice(vm, &held[std::mem::take(&mut start)..])?;
        }
        held.extend_from_slice(vm, &data.borrow())?;
        let mut rest = &held[start..];
        let output =
            self.pump(vm, &mut *coder, &mut rest, usize::try_from(most).unwrap_or(usize::MAX), is_last)?;
        self.check.set(coder.check());
        if self.has_ended.get() {
            let mut unused = Buf::from_slice(vm, coder.surplus())?;
            unused.extend_from_slice(vm, rest)?;
            self.input.replace(unused);
            self.memory.take();
        } else {
            self.start.set(held.len() - rest.len());
            self.input.replace(held);
            self.coder.replace(Some(coder));
        }
        Bytes::new(vm, &output)
    }

    #[getter]
    fn eof(&self) -> bool {
        self.has_ended.get()
    }

    #[getter]
    fn needs_input(&self) -> bool {
        self.is_starved.get() && !self.has_ended.get()
    }

    #[getter]
    fn unused_data(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        let input = self.input.borrow();
        Bytes::new(vm, if self.has_ended.get() { &input[..] } else { &[] })
    }

    #[getter]
    fn check(&self) -> Option<u8> {
        self.check.get()
    }
}

fn lzma_error(vm: &Vm, message: impl ToString) -> Error {
    vm.error_from(&LZMA_ERROR, (message.to_string(),))
}
