//! The filters that come before LZMA in a raw stream. In the xz format, the library applies them itself.

use std::io::{self, Write};

use lzma_rust2::filter::StreamFilter;
use lzma_rust2::filter::bcj::BcjWriter;
use lzma_rust2::filter::delta::DeltaWriter;
use lzma_rust2::{FilterConfig, FilterType};
use vm_runtime::{Result, Vm};

use super::lzma::Writer;
use super::{Coder, Progress};

impl Writer for DeltaWriter<Vec<u8>> {
    fn buffer(&mut self) -> &mut Vec<u8> {
        self.inner_mut()
    }

    fn end(self: Box<Self>) -> io::Result<Vec<u8>> {
        Ok(self.into_inner())
    }
}

/// A filter, and what its output is written to.
struct Piped(Box<dyn Writer>, Box<dyn Writer>);

impl Write for Piped {
    fn write(&mut self, data: &[u8]) -> io::Result<usize> {
        self.0.write_all(data)?;
        self.1.write_all(&std::mem::take(self.0.buffer())).map(|()| data.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Writer for Piped {
    fn buffer(&mut self) -> &mut Vec<u8> {
        self.1.buffer()
    }

    fn end(self: Box<Self>) -> io::Result<Vec<u8>> {
        let Self(filter, mut next) = *self;
        next.write_all(&filter.end()?).and_then(|()| next.end())
    }
}

pub fn before(next: Box<dyn Writer>, filter: &FilterConfig) -> Box<dyn Writer> {
    let (output, property) = (Vec::new(), filter.property as usize);
    let make = match filter.filter_type {
        FilterType::Delta | FilterType::Lzma2 => {
            return Box::new(Piped(Box::new(DeltaWriter::new(output, property)), next));
        }
        FilterType::BcjX86 => BcjWriter::new_x86,
        FilterType::BcjPpc => BcjWriter::new_ppc,
        FilterType::BcjIa64 => BcjWriter::new_ia64,
        FilterType::BcjArm => BcjWriter::new_arm,
        FilterType::BcjArmThumb => BcjWriter::new_arm_thumb,
        FilterType::BcjSparc => BcjWriter::new_sparc,
        FilterType::BcjArm64 => BcjWriter::new_arm64,
        FilterType::BcjRiscv => BcjWriter::new_riscv,
    };
    Box::new(Piped(Box::new(make(output, property)), next))
}

/// A decoder, with a filter undone in its output.
struct Unfiltered {
    source: Box<dyn Coder>,
    filter: StreamFilter,
    held: Vec<u8>,
    /// How many of those bytes the filter is done with.
    ready: usize,
    has_ended: bool,
}

pub fn after(source: Box<dyn Coder>, filter: &FilterConfig) -> io::Result<Box<dyn Coder>> {
    Ok(Box::new(Unfiltered {
        source,
        filter: StreamFilter::new(filter)?,
        held: Vec::new(),
        ready: 0,
        has_ended: false,
    }))
}

impl Coder for Unfiltered {
    fn step(&mut self, vm: &Vm, input: &[u8], output: &mut [u8], is_last: bool) -> Result<Progress> {
        let (mut read, mut room) = (0, [0; 4096]);
        while self.ready < output.len() && !self.has_ended {
            let progress = self.source.step(vm, &input[read..], &mut room, is_last)?;
            self.held.extend_from_slice(&room[..progress.written]);
            self.ready += self.filter.decode(&mut self.held[self.ready..]);
            (read, self.has_ended) = (read + progress.read, progress.has_ended);
            if self.has_ended {
                self.ready = self.held.len();
            } else if progress.read + progress.written == 0 {
                break;
            }
        }
        let written = self.ready.min(output.len());
        output[..written].copy_from_slice(self.held.drain(..written).as_slice());
        self.ready -= written;
        Ok(Progress { read, written, has_ended: self.has_ended && self.held.is_empty(), wanted: None })
    }

    fn surplus(&self) -> &[u8] {
        self.source.surplus()
    }
}
