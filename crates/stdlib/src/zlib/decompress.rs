//! Decompressing.

use std::cell::{Cell, RefCell};

use vm_runtime::{
    Buf, Bytes, BytesLike, Payload, Ref, Reservation, Result, Trace, Vm, builtin_type, error, methods, raise,
};
use zlib_rs::{Inflate, InflateError, InflateFlush, Status};

use super::{STRIDE, failure, fill_more};

/// What a stream allocates.
const STATE_SIZE: usize = 48 << 10;

builtin_type! {
    /// Decompresses a stream, a piece at a time.
    DECOMPRESS: Decompress = "zlib.Decompress", members(METHODS);
}

#[derive(Trace)]
struct Decompress {
    #[untraced]
    inflate: RefCell<Inflate>,
    dictionary: Option<Ref<Bytes>>,
    is_finished: Cell<bool>,
    /// The input that a limit on the output left unread, and what came after the end.
    unconsumed: RefCell<Buf<u8>>,
    unused: RefCell<Buf<u8>>,
    _memory: Reservation,
}

impl Payload for Decompress {
    const NAME: &'static str = "zlib.Decompress";
}

impl Decompress {
    /// `None` if `window_bits` is out of range, on which the library would panic.
    fn new(vm: &Vm, window_bits: i64, dictionary: Option<Ref<Bytes>>) -> Result<Option<Self>> {
        if !matches!(window_bits, -15..=-8 | 0 | 8..=16 | 24..=32 | 40..=47) {
            return Ok(None);
        }
        let _memory = vm.reserve(STATE_SIZE)?;
        let mut inflate = Inflate::new(window_bits >= 0, window_bits.unsigned_abs() as u8);
        if let Some(words) = dictionary.as_ref().filter(|_| window_bits < 0) {
            inflate.set_dictionary(words).map_err(|cause| failure(vm, cause.as_str()))?;
        }
        let (is_finished, unconsumed, unused) = Default::default();
        Ok(Some(Self { inflate: inflate.into(), dictionary, is_finished, unconsumed, unused, _memory }))
    }

    fn run(&self, vm: &Vm, mut input: &[u8], limit: usize) -> Result<Ref<Bytes>> {
        let (inflate, mut output) = (&mut *self.inflate.borrow_mut(), Buf::new());
        while !self.is_finished.get() && output.len() < limit {
            let (read, written, most) = (inflate.total_in(), inflate.total_out(), limit - output.len());
            let (is_full, status) = fill_more(vm, &mut output, most, |room| {
                let status =
                    inflate.decompress(&input[..input.len().min(STRIDE)], room, InflateFlush::NoFlush);
                ((inflate.total_out() - written) as usize, status)
            })?;
            let read = (inflate.total_in() - read) as usize;
            vm.charge(read / 16)?;
            input = &input[read..];
            match (status, &self.dictionary) {
                (Ok(Status::StreamEnd), _) => self.is_finished.set(true),
                (Ok(_), _) if !is_full && input.is_empty() => break,
                (Ok(_), _) => {}
                (Err(InflateError::NeedDict { .. }), Some(words)) => {
                    let refused = |_| failure(vm, "Error -3 while setting zdict: invalid input data");
                    inflate.set_dictionary(words).map_err(refused)?;
                }
                (Err(InflateError::NeedDict { .. }), None) => {
                    return Err(failure(vm, "Error 2 while decompressing data"));
                }
                (Err(_), _) => {
                    let cause = inflate.error_message().unwrap_or("invalid input data");
                    return Err(failure(vm, &format!("Error -3 while decompressing data: {cause}")));
                }
            }
        }
        vm.charge_bytes(input.len())?;
        self.unconsumed.borrow_mut().clear();
        if self.is_finished.get() { &self.unused } else { &self.unconsumed }
            .borrow_mut()
            .extend_from_slice(vm, input)?;
        Bytes::new(vm, &output)
    }
}

#[methods(METHODS for DECOMPRESS)]
impl Decompress {
    /// Takes in `data`, and returns whatever output is ready, up to `max_length` bytes unless that is 0.
    #[signature("(self, data, /, max_length=0)")]
    fn decompress(&self, vm: &Vm, data: BytesLike, max_length: i64) -> Result<Ref<Bytes>> {
        let limit = match max_length {
            ..0 => raise!(vm, VALUE_ERROR, "max_length must be non-negative"),
            0 => usize::MAX,
            limit => limit as usize,
        };
        self.run(vm, &data.borrow(), limit)
    }

    /// All the output that the input so far can give.
    #[signature("(self, length=16384, /)")]
    fn flush(&self, vm: &Vm, length: i64) -> Result<Ref<Bytes>> {
        if length <= 0 {
            raise!(vm, VALUE_ERROR, "length must be greater than zero");
        }
        self.run(vm, &self.unconsumed.take(), usize::MAX)
    }

    #[getter]
    fn eof(&self) -> bool {
        self.is_finished.get()
    }

    #[getter]
    fn unconsumed_tail(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        Bytes::new(vm, &self.unconsumed.borrow())
    }

    #[getter]
    fn unused_data(&self, vm: &Vm) -> Result<Ref<Bytes>> {
        Bytes::new(vm, &self.unused.borrow())
    }
}

struct Functions;

#[methods(FUNCTIONS for "zlib")]
impl Functions {
    /// Decompresses `data`. A negative `wbits` expects no header, 16 more expects gzip's, and 32 more either.
    #[signature("(data, /, wbits=15, bufsize=16384)")]
    fn decompress(vm: &Vm, data: BytesLike, wbits: i64, bufsize: i64) -> Result<Ref<Bytes>> {
        if bufsize < 0 {
            raise!(vm, VALUE_ERROR, "bufsize must be non-negative");
        }
        let stream = Decompress::new(vm, wbits, None)?.ok_or_else(|| {
            failure(vm, "Error -2 while preparing to decompress data: inconsistent stream state")
        })?;
        let output = stream.run(vm, &data.borrow(), usize::MAX)?;
        match stream.is_finished.get() {
            true => Ok(output),
            false => Err(failure(vm, "Error -5 while decompressing data: incomplete or truncated stream")),
        }
    }

    /// An object that decompresses a stream.
    #[signature("(wbits=15, zdict=...)")]
    fn decompressobj(vm: &Vm, wbits: i64, zdict: Option<BytesLike>) -> Result<Ref<Decompress>> {
        let stream = Decompress::new(vm, wbits, zdict.map(|words| words.to_bytes(vm)).transpose()?)?
            .ok_or_else(|| error!(vm, VALUE_ERROR, "Invalid initialization option"))?;
        vm.alloc(&DECOMPRESS, stream)
    }
}
