//! Compressing.

use std::cell::RefCell;

use vm_runtime::{
    Buf, Bytes, BytesLike, Payload, Ref, Reservation, Result, Trace, Vm, builtin_type, error, methods,
};
use zlib_rs::{Deflate, DeflateConfig, DeflateFlush, Method, Status, Strategy};

use super::{STRIDE, failure, fill_more};

/// What a stream allocates with the largest settings.
const STATE_SIZE: usize = 512 << 10;

builtin_type! {
    /// Compresses a stream, a piece at a time.
    COMPRESS: Compress = "zlib.Compress", members(METHODS);
}

#[derive(Trace)]
struct Compress {
    /// `None` once finished.
    stream: RefCell<Option<Stream>>,
}

#[derive(Trace)]
struct Stream(#[untraced] Deflate, Reservation);

impl Payload for Compress {
    const NAME: &'static str = "zlib.Compress";
}

/// The library panics on settings that are out of range.
fn config(level: i64, window_bits: i64, mem_level: i64, strategy: i64) -> Option<DeflateConfig> {
    let strategy = Strategy::try_from(i32::try_from(strategy).ok()?).ok()?;
    matches!((level, window_bits, mem_level), (-1..=9, -15..=-9 | 8..=15 | 25..=31, 1..=9)).then_some(
        DeflateConfig {
            level: level as i32,
            method: Method::Deflated,
            window_bits: window_bits as i32,
            mem_level: mem_level as i32,
            strategy,
        },
    )
}

impl Compress {
    fn new(vm: &Vm, config: DeflateConfig) -> Result<Self> {
        let memory = vm.reserve(STATE_SIZE)?;
        vm.charge(1000)?;
        Ok(Self { stream: RefCell::new(Some(Stream(Deflate::new_with_config(config), memory))) })
    }

    fn run(&self, vm: &Vm, mut input: &[u8], flush: DeflateFlush) -> Result<Ref<Bytes>> {
        let misuse = || {
            let activity = if input.is_empty() { "flushing" } else { "compressing data" };
            failure(vm, &format!("Error -2 while {activity}: inconsistent stream state"))
        };
        let (mut slot, mut output) = (self.stream.borrow_mut(), Buf::new());
        let Stream(stream, _) = slot.as_mut().ok_or_else(misuse)?;
        loop {
            let part = &input[..input.len().min(STRIDE)];
            let flush = if part.len() == input.len() { flush } else { DeflateFlush::NoFlush };
            let (read, written) = (stream.total_in(), stream.total_out());
            vm.charge(part.len() / 4)?;
            let (is_full, status) = fill_more(vm, &mut output, usize::MAX, |room| {
                let status = stream.compress(part, room, flush);
                ((stream.total_out() - written) as usize, status)
            })?;
            input = &input[(stream.total_in() - read) as usize..];
            match status.map_err(|cause| failure(vm, cause.as_str()))? {
                Status::StreamEnd => *slot = None,
                _ if is_full || !input.is_empty() => continue,
                _ => {}
            }
            return Bytes::new(vm, &output);
        }
    }
}

#[methods(METHODS for COMPRESS)]
impl Compress {
    /// Takes in `data`, and returns whatever output is ready.
    fn compress(&self, vm: &Vm, data: BytesLike) -> Result<Ref<Bytes>> {
        self.run(vm, &data.borrow(), DeflateFlush::NoFlush)
    }

    /// The output that was held back. Unless another mode is given, this ends the stream.
    #[signature("(self, mode=4, /)")]
    fn flush(&self, vm: &Vm, mode: i64) -> Result<Ref<Bytes>> {
        let flush = match mode {
            0 => return Bytes::new(vm, b""),
            1 => DeflateFlush::PartialFlush,
            2 => DeflateFlush::SyncFlush,
            3 => DeflateFlush::FullFlush,
            4 => DeflateFlush::Finish,
            5 => DeflateFlush::Block,
            _ => return Err(failure(vm, "Error -2 while flushing: inconsistent stream state")),
        };
        self.run(vm, b"", flush)
    }
}

struct Functions;

#[methods(FUNCTIONS for "zlib")]
impl Functions {
    /// Compresses `data`. A negative `wbits` leaves out the header, and 16 more makes it gzip's.
    #[signature("(data, /, level=-1, wbits=15)")]
    fn compress(vm: &Vm, data: BytesLike, level: i64, wbits: i64) -> Result<Ref<Bytes>> {
        let config = config(level, wbits, 8, 0).ok_or_else(|| failure(vm, "Bad compression level"))?;
        Compress::new(vm, config)?.run(vm, &data.borrow(), DeflateFlush::Finish)
    }

    /// An object that compresses a stream.
    #[signature("(level=-1, method=8, wbits=15, memLevel=8, strategy=0, zdict=...)")]
    fn compressobj(
        vm: &Vm,
        level: i64,
        method: i64,
        wbits: i64,
        mem_level: i64,
        strategy: i64,
        zdict: Option<BytesLike>,
    ) -> Result<Ref<Compress>> {
        let config = config(level, wbits, mem_level, strategy).filter(|_| method == 8);
        let mut made = Compress::new(
            vm,
            config.ok_or_else(|| error!(vm, VALUE_ERROR, "Invalid initialization option"))?,
        )?;
        if let (Some(words), Some(Stream(stream, _))) = (zdict, made.stream.get_mut()) {
            vm.charge_bytes(words.len())?;
            stream
                .set_dictionary(&words.borrow())
                .map_err(|_| error!(vm, VALUE_ERROR, "Invalid dictionary"))?;
        }
        vm.alloc(&COMPRESS, made)
    }
}
