//! LZMA: in the xz format, in its own old one, and raw.

use std::io::{self, ErrorKind, Write};

use lzma_rust2::filter::bcj::BcjWriter;
use lzma_rust2::{
    Action, CheckType, EncodeMode, FilterConfig, FilterType, Lzma2Options, Lzma2Stream, Lzma2Writer,
    LzmaOptions, LzmaStream, LzmaWriter, MfType, Status, XzOptions, XzStream, XzWriter,
};
use vm_runtime::{Error, Ref, Result, Value, Vm, methods};

use super::{Coder, Progress, Stream, lzma_error, lzma_filters};

const MOST_FILTERS: usize = 3;

fn bad_options(vm: &Vm) -> Error {
    lzma_error(vm, "Invalid or unsupported options")
}

fn numbers(vm: &Vm, given: &Value) -> Result<Vec<u32>> {
    let items = vm.collect(given)?;
    items.iter().take(16).map(|it| u32::try_from(vm.to_i64(it)?).map_err(|_| bad_options(vm))).collect()
}

/// The crate trusts these to be in range.
fn options(vm: &Vm, given: &Value) -> Result<LzmaOptions> {
    let [
        dict_size @ 4096..=0x3000_0000,
        lc @ ..=4,
        lp @ ..=4,
        pb @ ..=4,
        mode @ 1..=2,
        nice_len @ 2..=273,
        finder,
        depth,
    ] = numbers(vm, given)?[..]
    else {
        return Err(bad_options(vm));
    };
    if lc + lp > 4 || !matches!(finder, 0x03 | 0x04 | 0x12..=0x14) {
        return Err(bad_options(vm));
    }
    let mode = if mode == 1 { EncodeMode::Fast } else { EncodeMode::Normal };
    let finder = if finder < 0x10 { MfType::Hc4 } else { MfType::Bt4 };
    Ok(LzmaOptions::new(
        dict_size,
        lc,
        lp,
        pb,
        mode,
        nice_len.max(LzmaOptions::NICE_LEN_MIN),
        finder,
        depth.min(1000) as i32,
    ))
}

/// From each filter's number and its one property.
fn filters(vm: &Vm, given: &Value) -> Result<Vec<FilterConfig>> {
    let numbers = numbers(vm, given)?;
    let filter = |pair: &[u32]| match (FilterType::try_from(u64::from(pair[0])), pair[1]) {
        (Ok(filter_type @ FilterType::Delta), property @ 1..=256) => {
            Some(FilterConfig { filter_type, property })
        }
        (Ok(FilterType::Delta | FilterType::Lzma2) | Err(()), _) => None,
        (Ok(filter_type), property) => {
            property.is_multiple_of(16).then_some(FilterConfig { filter_type, property })
        }
    };
    let found: Option<Vec<_>> = numbers.chunks_exact(2).map(filter).collect();
    found.filter(|it| it.len() <= MOST_FILTERS).ok_or_else(|| bad_options(vm))
}

/// An encoder that writes into a buffer of its own.
pub trait Writer: Write + Send {
    fn buffer(&mut self) -> &mut Vec<u8>;
    fn end(self: Box<Self>) -> io::Result<Vec<u8>>;
}

macro_rules! writers {
    ($($name:ident)*) => {$(
        impl Writer for $name<Vec<u8>> {
            fn buffer(&mut self) -> &mut Vec<u8> {
                self.inner_mut()
            }

            fn end(self: Box<Self>) -> io::Result<Vec<u8>> {
                self.finish()
            }
        }
    )*};
}

writers!(LzmaWriter Lzma2Writer XzWriter BcjWriter);

struct Encoder {
    writer: Option<Box<dyn Writer>>,
    ready: io::Cursor<Vec<u8>>,
}

impl Coder for Encoder {
    fn step(&mut self, vm: &Vm, input: &[u8], output: &mut [u8], is_last: bool) -> Result<Progress> {
        let mut step = || {
            let (mut read, written) = (0, io::Read::read(&mut self.ready, output)?);
            if written < output.len()
                && let Some(mut writer) = self.writer.take()
            {
                read = writer.write_all(input).map(|()| input.len())?;
                let made =
                    if is_last { writer.end()? } else { std::mem::take(self.writer.insert(writer).buffer()) };
                self.ready = io::Cursor::new(made);
            }
            let written = written + io::Read::read(&mut self.ready, &mut output[written..])?;
            Ok(Progress {
                read,
                written,
                has_ended: self.writer.is_none() && written < output.len(),
                wanted: None,
            })
        };
        step().map_err(|cause: io::Error| lzma_error(vm, cause))
    }
}

/// A decoder learns from its data how much memory it needs, and is then let go on only if that is given.
struct Decoder<T> {
    stream: T,
    most_kb: u32,
}

macro_rules! decoders {
    ($($name:ident { $($extra:item)* })*) => {$(
        impl Coder for Decoder<$name> {
            fn step(&mut self, vm: &Vm, input: &[u8], output: &mut [u8], is_last: bool) -> Result<Progress> {
                let stream = &mut self.stream;
                let before = (stream.total_in(), stream.total_out());
                let outcome = stream.process(input, output, Action::Run);
                let (read, written) = ((stream.total_in() - before.0) as usize, (stream.total_out() - before.1) as usize);
                match (outcome, stream.memory_usage()) {
                    (Ok(result), _) if !is_last => {
                        let (read, written) = (result.bytes_consumed, result.bytes_produced);
                        Ok(Progress { read, written, has_ended: result.status == Status::StreamEnd, wanted: None })
                    }
                    (Err(cause), Some(needed)) if cause.kind() == ErrorKind::OutOfMemory => {
                        if needed > self.most_kb || needed <= stream.mem_limit() {
                            return Err(lzma_error(vm, "Memory usage limit exceeded"));
                        }
                        stream.set_mem_limit(needed);
                        Ok(Progress { read, written, has_ended: false, wanted: Some((needed as usize) << 10) })
                    }
                    _ => Err(lzma_error(vm, "Corrupt input data")),
                }
            }

            $($extra)*
        }
    )*};
}

decoders! {
    Lzma2Stream {}
    LzmaStream {
        fn surplus(&self) -> &[u8] {
            self.stream.unused_input()
        }
    }
    XzStream {
        fn check(&self) -> Option<u8> {
            self.stream.check_type().map(|it| it as u8)
        }
    }
}

struct Functions;

#[methods(FUNCTIONS for "_compression")]
impl Functions {
    /// `format` is "xz", "alone", "lzma1" or "lzma2".
    fn lzma_encoder(
        vm: &Vm,
        format: &str,
        check: i64,
        settings: &Value,
        chain: &Value,
    ) -> Result<Ref<Stream>> {
        let (lzma_options, filters) = (options(vm, settings)?, filters(vm, chain)?);
        let checks = [CheckType::None, CheckType::Crc32, CheckType::Crc64, CheckType::Sha256];
        let check_type = checks
            .into_iter()
            .find(|&it| it as i64 == check)
            .filter(|_| format != "alone" || filters.is_empty());
        let check_type = check_type.ok_or_else(|| bad_options(vm))?;
        Stream::start(vm, (lzma_options.get_memory_usage() as usize + 512) << 10, 32, || {
            let make = || -> io::Result<Box<dyn Writer>> {
                let last: Box<dyn Writer> = match format {
                    "xz" => {
                        let options = XzOptions { lzma_options, check_type, block_size: None, filters };
                        return Ok(Box::new(XzWriter::new(Vec::new(), options)?));
                    }
                    "lzma2" => Box::new(Lzma2Writer::new(
                        Vec::new(),
                        Lzma2Options { lzma_options, chunk_size: None },
                    )),
                    _ => Box::new(LzmaWriter::new(Vec::new(), &lzma_options, format == "alone", true, None)?),
                };
                Ok(filters.iter().rfold(last, lzma_filters::before))
            };
            Ok(Box::new(Encoder {
                writer: Some(make().map_err(|_| bad_options(vm))?),
                ready: Default::default(),
            }))
        })
    }

    /// For "xz" or "alone", which say what they need.
    fn lzma_decoder(vm: &Vm, format: &str, most: i64) -> Result<Ref<Stream>> {
        let most_kb = u32::try_from(most >> 10).unwrap_or(u32::MAX);
        Stream::start(vm, 128 << 10, 2, || match format {
            "xz" => Ok(Box::new(Decoder { stream: XzStream::new_mem_limit(false, 1), most_kb })),
            _ => Ok(Box::new(Decoder { stream: LzmaStream::new_mem_limit(1, None), most_kb })),
        })
    }

    fn raw_lzma_decoder(vm: &Vm, format: &str, settings: &Value, chain: &Value) -> Result<Ref<Stream>> {
        let (LzmaOptions { dict_size, lc, lp, pb, .. }, filters) =
            (options(vm, settings)?, filters(vm, chain)?);
        let make = || -> io::Result<Box<dyn Coder>> {
            let last: Box<dyn Coder> = match format {
                "lzma2" => Box::new(Decoder { stream: Lzma2Stream::new(dict_size), most_kb: 0 }),
                _ => Box::new(Decoder {
                    stream: LzmaStream::new(u64::MAX, lc, lp, pb, dict_size, None)?,
                    most_kb: 0,
                }),
            };
            filters.iter().try_rfold(last, lzma_filters::after)
        };
        Stream::start(vm, dict_size as usize + (256 << 10), 2, || make().map_err(|_| bad_options(vm)))
    }
}
