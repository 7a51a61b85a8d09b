//! bzip2.

use ::bzip2::{Action, Compress, Compression, Decompress, Status};
use vm_runtime::{Ref, Result, Vm, error, methods, raise};

use super::{Coder, Progress, Stream};

/// What each level of compression adds to the size of a block.
const BLOCK: usize = 100_000;

fn progress(before: (u64, u64), after: (u64, u64), status: Status) -> Progress {
    let (read, written) = ((after.0 - before.0) as usize, (after.1 - before.1) as usize);
    Progress { read, written, has_ended: status == Status::StreamEnd, wanted: None }
}

impl Coder for Compress {
    fn step(&mut self, vm: &Vm, input: &[u8], output: &mut [u8], is_last: bool) -> Result<Progress> {
        // The library refuses a step that can do nothing, and the crate panics at that.
        if output.is_empty() || input.is_empty() && !is_last {
            return Ok(Progress::default());
        }
        let before = (self.total_in(), self.total_out());
        let status = self.compress(input, output, if is_last { Action::Finish } else { Action::Run });
        let status = status.map_err(|cause| error!(vm, VALUE_ERROR, "{cause}"))?;
        Ok(progress(before, (self.total_in(), self.total_out()), status))
    }
}

impl Coder for Decompress {
    fn step(&mut self, vm: &Vm, input: &[u8], output: &mut [u8], is_last: bool) -> Result<Progress> {
        let before = (self.total_in(), self.total_out());
        match self.decompress(input, output) {
            Ok(status) if status != Status::MemNeeded && !is_last => {
                Ok(progress(before, (self.total_in(), self.total_out()), status))
            }
            _ => raise!(vm, OS_ERROR, "Invalid data stream"),
        }
    }
}

struct Functions;

#[methods(FUNCTIONS for "_compression")]
impl Functions {
    fn bzip2_encoder(vm: &Vm, level: i64) -> Result<Ref<Stream>> {
        let 1..=9 = level else { raise!(vm, VALUE_ERROR, "compresslevel must be between 1 and 9") };
        Stream::start(vm, (4 + 8 * level as usize) * BLOCK, 16, || {
            Ok(Box::new(Compress::new(Compression::new(level as u32), 0)))
        })
    }

    fn bzip2_decoder(vm: &Vm) -> Result<Ref<Stream>> {
        Stream::start(vm, 37 * BLOCK, 4, || Ok(Box::new(Decompress::new(false))))
    }
}
