//! `_zstandard`: Zstandard, by its reference library. `compression.zstd` checks the ranges of parameters.

use std::cell::RefCell;

use vm_runtime::exceptions::EXCEPTION;
use vm_runtime::{
    Buf, Bytes, BytesLike, Dict, Error, Exception, NativeModule, Payload, Ref, Reservation, Result, Trace,
    Type, Value, Vm, builtin_type, methods, raise,
};
use zstd_safe::zstd_sys::ZSTD_EndDirective::{ZSTD_e_continue, ZSTD_e_end, ZSTD_e_flush};
use zstd_safe::{CCtx, CParameter, DCtx, DParameter, InBuffer, OutBuffer, ResetDirective, Strategy};

use super::{Coder, Progress, Stream};
use crate::zlib::{STRIDE, fill_more};

pub static MODULE: NativeModule = NativeModule {
    name: "_zstandard",
    doc: "The native part of `compression.zstd`.",
    functions: &[&FUNCTIONS],
    types: &[&ZSTD_ERROR, &ENCODER],
    populate: |vm, namespace| namespace.set_str(vm, "version", zstd_safe::version_string()),
};

builtin_type! {
    /// The data or the options are not valid.
    ZSTD_ERROR: Exception = "compression.zstd.ZstdError", base(EXCEPTION), flags(SUBCLASSABLE, DICT);
    /// Writes frames.
    ENCODER: Encoder = "_zstandard.Encoder", members(METHODS);
}

fn checked(vm: &Vm, activity: &str, outcome: zstd_safe::SafeResult) -> Result<usize> {
    outcome.map_err(|code| {
        vm.error(&ZSTD_ERROR, format_args!("Unable to {activity}: {}", zstd_safe::get_error_name(code)))
    })
}

fn parameter(key: i64, value: i64) -> Option<CParameter> {
    use Strategy::*;
    let strategies = [
        ZSTD_fast,
        ZSTD_dfast,
        ZSTD_greedy,
        ZSTD_lazy,
        ZSTD_lazy2,
        ZSTD_btlazy2,
        ZSTD_btopt,
        ZSTD_btultra,
        ZSTD_btultra2,
    ];
    let (number, is_on) = (value as u32, value == 1);
    Some(match key {
        100 => CParameter::CompressionLevel(value as i32),
        101 => CParameter::WindowLog(number),
        102 => CParameter::HashLog(number),
        103 => CParameter::ChainLog(number),
        104 => CParameter::SearchLog(number),
        105 => CParameter::MinMatch(number),
        106 => CParameter::TargetLength(number),
        107 => CParameter::Strategy(*strategies.get((value as usize).checked_sub(1)?)?),
        160 => CParameter::EnableLongDistanceMatching(is_on),
        161 => CParameter::LdmHashLog(number),
        162 => CParameter::LdmMinMatch(number),
        163 => CParameter::LdmBucketSizeLog(number),
        164 => CParameter::LdmHashRateLog(number),
        200 => CParameter::ContentSizeFlag(is_on),
        201 => CParameter::ChecksumFlag(is_on),
        202 => CParameter::DictIdFlag(is_on),
        _ => return None,
    })
}

/// At most how many bytes a parameter makes the library allocate, and the ticks that it adds for 16 bytes.
fn cost(parameter: CParameter) -> (usize, usize) {
    match parameter {
        CParameter::CompressionLevel(..=4) => (2 << 20, 0),
        CParameter::CompressionLevel(5..=8) => (8 << 20, 4),
        CParameter::CompressionLevel(9..=19) => (100 << 20, 64),
        CParameter::CompressionLevel(level) => (200 << 20 << (level - 20).min(2), 128),
        CParameter::WindowLog(log) => (2 << log.min(31), 0),
        CParameter::HashLog(log) | CParameter::ChainLog(log) | CParameter::LdmHashLog(log) => {
            (8 << log.min(31), 0)
        }
        CParameter::EnableLongDistanceMatching(true) => (200 << 20, 4),
        CParameter::SearchLog(_) | CParameter::Strategy(_) => (0, 64),
        _ => (0, 0),
    }
}

#[derive(Trace)]
struct Encoder {
    #[untraced]
    context: RefCell<CCtx<'static>>,
    most_memory: usize,
    price: usize,
    memory: RefCell<Option<Reservation>>,
}

impl Payload for Encoder {
    const NAME: &'static str = "_zstandard.Encoder";
}

impl Encoder {
    fn pump(&self, vm: &Vm, mut input: &[u8], mode: i64) -> Result<Ref<Bytes>> {
        let (mut context, mut output) = (self.context.borrow_mut(), Buf::new());
        loop {
            let (piece, is_last) =
                (&mut InBuffer::around(&input[..input.len().min(STRIDE)]), input.len() <= STRIDE);
            let directive = [ZSTD_e_continue, ZSTD_e_flush, ZSTD_e_end]
                [if is_last { mode.clamp(0, 2) as usize } else { 0 }];
            let (_, outcome) = fill_more(vm, &mut output, usize::MAX, |room| {
                let mut room = OutBuffer::around(room);
                let outcome = context.compress_stream2(&mut room, piece, directive);
                (room.pos(), outcome)
            })?;
            let unflushed = checked(vm, "compress Zstandard data", outcome)?;
            vm.charge(piece.pos() / 16 * self.price)?;
            input = &input[piece.pos()..];
            if is_last && input.is_empty() && unflushed == 0 {
                return Bytes::new(vm, &output);
            }
        }
    }
}

#[methods(METHODS for ENCODER)]
impl Encoder {
    fn __new__(_: &Ref<Type>, vm: &Vm, parameters: &Dict) -> Result<Ref<Self>> {
        let (mut context, mut most_memory, mut price) =
            (CCtx::try_create().ok_or(Error::OUT_OF_MEMORY)?, 4 << 20, 2);
        for (key, value) in parameters.items() {
            let Some(parameter) = parameter(vm.to_i64(&key)?, vm.to_i64(&value)?) else {
                raise!(vm, VALUE_ERROR, "invalid compression parameter");
            };
            checked(vm, "set a compression parameter", context.set_parameter(parameter))?;
            (most_memory, price) = (most_memory + cost(parameter).0, price + cost(parameter).1);
        }
        vm.alloc(
            &ENCODER,
            Self { context: RefCell::new(context), most_memory, price, memory: RefCell::default() },
        )
    }

    /// Sets the dictionary for the frames to come. An empty one stands for none.
    fn use_dictionary(&self, vm: &Vm, content: &Ref<Bytes>) -> Result<()> {
        let _copy = vm.reserve(content.len())?;
        vm.charge(content.len() / 16 * self.price)?;
        checked(vm, "load a Zstandard dictionary", self.context.borrow_mut().load_dictionary(content))
            .map(drop)
    }

    /// Starts a frame, whose size is given unless that is negative.
    fn begin(&self, vm: &Vm, size: i64) -> Result<()> {
        let (mut context, size) = (self.context.borrow_mut(), u64::try_from(size).ok());
        // The library fits its tables to a size that it knows.
        let fitted =
            size.map_or(usize::MAX, |size| (size as usize).saturating_mul(64).saturating_add(1 << 20));
        self.memory.take();
        self.memory.replace(Some(vm.reserve(context.sizeof().max(self.most_memory.min(fitted)))?));
        checked(
            vm,
            "start a frame",
            context.reset(ResetDirective::SessionOnly).and(context.set_pledged_src_size(size)),
        )
        .map(drop)
    }

    /// Takes in data, and then goes on (0), ends a block (1) or ends the frame (2).
    fn run(&self, vm: &Vm, data: BytesLike, mode: i64) -> Result<Ref<Bytes>> {
        if self.memory.borrow().is_none() {
            raise!(vm, VALUE_ERROR, "no frame has been started");
        }
        self.pump(vm, &data.borrow(), mode)
    }
}

struct Decoder {
    context: DCtx<'static>,
    paid: usize,
}

impl Coder for Decoder {
    fn step(&mut self, vm: &Vm, input: &[u8], output: &mut [u8], _: bool) -> Result<Progress> {
        if input.is_empty() && output.is_empty() {
            return Ok(Progress::default());
        }
        let (mut input, mut output) = (InBuffer::around(input), OutBuffer::around(output));
        let expected = checked(
            vm,
            "decompress Zstandard data",
            self.context.decompress_stream(&mut output, &mut input),
        )?;
        // The window that a header asks for is paid for at once, while it is still almost untouched.
        let wanted = Some(self.context.sizeof()).filter(|&size| size > self.paid && expected > 0);
        self.paid = wanted.unwrap_or(self.paid);
        Ok(Progress { read: input.pos(), written: output.pos(), has_ended: expected == 0, wanted })
    }
}

struct Functions;

#[methods(FUNCTIONS for "_zstandard")]
impl Functions {
    /// Reads one frame. An empty dictionary, or a window of 0, stands for the default.
    fn decoder(vm: &Vm, dictionary: &Ref<Bytes>, window_log: i64) -> Result<Ref<Stream>> {
        let paid = dictionary.len() + (256 << 10);
        Stream::start(vm, paid, 1, || {
            let mut context = DCtx::try_create().ok_or(Error::OUT_OF_MEMORY)?;
            checked(
                vm,
                "set a decompression parameter",
                context.set_parameter(DParameter::WindowLogMax(window_log as u32)),
            )?;
            checked(vm, "load a Zstandard dictionary", context.load_dictionary(dictionary))?;
            Ok(Box::new(Decoder { context, paid }))
        })
    }

    /// What a frame's header says of its content's size, which may be None, and of its dictionary.
    fn frame_info(vm: &Vm, frame: BytesLike) -> Result<(Option<u64>, u32)> {
        match zstd_safe::get_frame_content_size(&frame.borrow()) {
            Ok(size) => Ok((size, zstd_safe::get_dict_id_from_frame(&frame.borrow()).map_or(0, Into::into))),
            Err(_) => Err(vm.error(
                &ZSTD_ERROR,
                format_args!("The data does not start with the header of a Zstandard frame"),
            )),
        }
    }

    /// How many bytes the first frame takes.
    fn frame_size(vm: &Vm, frame: BytesLike) -> Result<usize> {
        vm.charge_bytes(frame.len())?;
        checked(
            vm,
            "find the size of a Zstandard frame",
            zstd_safe::find_frame_compressed_size(&frame.borrow()),
        )
    }

    /// A dictionary of at most `size` bytes, from samples that are joined together.
    fn train(vm: &Vm, samples: &Ref<Bytes>, sizes: &Value, size: i64) -> Result<Ref<Bytes>> {
        let sizes = Buf::try_collect(vm, vm.iterate(sizes)?.map(|size| Ok(vm.to_i64(&size?)? as usize)))?;
        if sizes.iter().try_fold(0usize, |sum, &size| sum.checked_add(size)) != Some(samples.len()) {
            raise!(vm, VALUE_ERROR, "the sizes of the samples do not add up");
        }
        let (mut room, _scratch) = (Buf::new(), vm.reserve((16 << 20) + 2 * samples.len())?);
        room.resize(vm, size.max(0) as usize, 0)?;
        vm.charge(8 * samples.len())?;
        let len = checked(
            vm,
            "train the Zstandard dictionary",
            zstd_safe::train_from_buffer(&mut room[..], samples, &sizes),
        )?;
        Bytes::new(vm, &room[..len])
    }
}
