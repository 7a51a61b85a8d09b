//! Justifying, and expanding tabs.

use super::{Subject, fill_with_copies, put};
use crate::types::text::bytearray::BYTEARRAY;
use crate::types::text::bytes::BYTES;
use crate::types::text::str::STR;
use crate::{Error, Result, Value, Vm, methods, raise};

impl Subject<'_> {
    fn check_filler(self, vm: &Vm, filler: &Value, method: &str) -> Result<()> {
        let class = filler.class();
        match Subject::of(filler).filter(|filler| filler.is_text() == self.is_text()).map(Subject::len) {
            Some(1) => Ok(()),
            Some(_) if self.is_text() => {
                raise!(vm, TYPE_ERROR, "The fill character must be exactly one character long")
            }
            None if self.is_text() => {
                raise!(vm, TYPE_ERROR, "The fill character must be a unicode character, not {class}")
            }
            Some(len) => raise!(
                vm,
                TYPE_ERROR,
                "{method}(): argument 2 must be a byte string of length 1, not a {} object of length {len}",
                class.builtin.name
            ),
            None => {
                raise!(vm, TYPE_ERROR, "{method}() argument 2 must be a byte string of length 1, not {class}")
            }
        }
    }

    /// Pads to `width`; `share` says how much of the margin goes on the left.
    fn justify(
        self,
        vm: &Vm,
        width: i64,
        filler: Option<&Value>,
        method: &str,
        share: fn(usize, usize) -> usize,
    ) -> Result<Value> {
        filler.map_or(Ok(()), |filler| self.check_filler(vm, filler, method))?;
        let filler = filler.and_then(Subject::of).map(Subject::borrow);
        let (filler, width) = (filler.as_deref().unwrap_or(b" "), width.max(0) as usize);
        let margin = width.saturating_sub(self.len());
        if margin == 0 {
            return self.unchanged(vm);
        }
        let data = self.borrow();
        self.build(vm, margin.saturating_mul(filler.len()).saturating_add(data.len()), |target| {
            let (left, mut rest) = target.split_at_mut(share(margin, width) * filler.len());
            fill_with_copies(left, filler);
            put(&mut rest, &data);
            fill_with_copies(rest, filler);
        })
    }

    /// Visits each run of `data` without a tab, with the number of spaces that follow it.
    fn each_tab_stop(self, data: &[u8], tab_size: usize, mut visit: impl FnMut(&[u8], usize)) {
        let mut column = 0usize;
        for piece in data.split_inclusive(|&byte| byte == b'\t') {
            let Some(run) = piece.strip_suffix(b"\t") else { return visit(piece, 0) };
            for byte in run {
                match byte {
                    b'\n' | b'\r' => column = 0,
                    0x80..0xC0 if self.is_text() => {}
                    _ => column += 1,
                }
            }
            visit(run, column.checked_rem(tab_size).map_or(0, |used| tab_size - used));
            column = 0;
        }
    }
}

struct Pad;

#[methods(STR_METHODS for STR, BYTES_METHODS for BYTES, BYTEARRAY_METHODS for BYTEARRAY)]
impl Pad {
    /// Pads on the right, up to `width`.
    fn ljust(this: Subject, vm: &Vm, width: i64, fillchar: Option<&Value>) -> Result<Value> {
        this.justify(vm, width, fillchar, "ljust", |_, _| 0)
    }

    /// Pads on the left, up to `width`.
    fn rjust(this: Subject, vm: &Vm, width: i64, fillchar: Option<&Value>) -> Result<Value> {
        this.justify(vm, width, fillchar, "rjust", |margin, _| margin)
    }

    /// Pads on both sides, up to `width`.
    fn center(this: Subject, vm: &Vm, width: i64, fillchar: Option<&Value>) -> Result<Value> {
        this.justify(vm, width, fillchar, "center", |margin, width| (margin + width % 2) / 2)
    }

    /// Pads with zeros after any sign, up to `width`.
    fn zfill(this: Subject, vm: &Vm, width: i64) -> Result<Value> {
        let (data, margin) = (this.borrow(), (width.max(0) as usize).saturating_sub(this.len()));
        if margin == 0 {
            return this.unchanged(vm);
        }
        let (sign, digits) = data.split_at(matches!(data.first(), Some(b'+' | b'-')).into());
        this.build(vm, data.len() + margin, |mut target| {
            put(&mut target, sign);
            target[..margin].fill(b'0');
            target[margin..].copy_from_slice(digits);
        })
    }

    /// Replaces each tab with spaces up to the next multiple of `tabsize`.
    #[signature("(self, /, tabsize=8)")]
    fn expandtabs(this: Subject, vm: &Vm, tabsize: i64) -> Result<Value> {
        let Ok(tab_size) = i32::try_from(tabsize).map(|size| size.max(0) as usize) else {
            raise!(vm, OVERFLOW_ERROR, "Python int too large to convert to C int");
        };
        let data = this.scan(vm)?;
        if !data.contains(&b'\t') {
            return this.unchanged(vm);
        }
        let mut len = Some(0usize);
        this.each_tab_stop(&data, tab_size, |run, spaces| {
            len = len.and_then(|it| it.checked_add(run.len() + spaces))
        });
        this.build(vm, len.ok_or(Error::OUT_OF_MEMORY)?, |mut target| {
            this.each_tab_stop(&data, tab_size, |run, spaces| {
                put(&mut target, run);
                target.split_off_mut(..spaces).unwrap_or_default().fill(b' ');
            });
        })
    }
}
