//! Bytes as the digits of bases 32 and 85, which `base64` then spells in one alphabet or another.

use vm_runtime::{Bytes, BytesLike, Ref, Result, Vm, methods};

/// Writes each group of `FROM` digits in one base as `TO` digits in another. A short last group is filled up, and
/// gives no more digits than `len` leaves room for. Also gives the place of the first group that is too large.
fn convert<const FROM: usize, const SOURCE: u64, const TO: usize, const TARGET: u64>(
    vm: &Vm,
    data: &[u8],
    filler: u8,
    len: usize,
) -> Result<(Ref<Bytes>, Option<usize>)> {
    vm.charge(data.len() / 4)?;
    let mut overflow = None;
    let mut convert = |index: usize, group: &[u8; FROM]| {
        let (mut number, mut digits) =
            (group.iter().fold(0, |sum, &it| sum * SOURCE + u64::from(it)), [0; TO]);
        for digit in digits.iter_mut().rev() {
            (*digit, number) = ((number % TARGET) as u8, number / TARGET);
        }
        overflow = overflow.or((number > 0).then_some(index * FROM));
        digits
    };
    let made = Bytes::build(vm, len, |room| {
        let ((groups, rest), mut last) = (data.as_chunks::<FROM>(), [filler; FROM]);
        let (whole, partial) = room.split_at_mut(groups.len() * TO);
        for (index, (digits, group)) in whole.as_chunks_mut::<TO>().0.iter_mut().zip(groups).enumerate() {
            *digits = convert(index, group);
        }
        if !rest.is_empty() {
            last[..rest.len()].copy_from_slice(rest);
            partial.copy_from_slice(&convert(groups.len(), &last)[..partial.len()]);
        }
    })?;
    Ok((made, overflow))
}

struct Functions;

#[methods(FUNCTIONS for "binascii")]
impl Functions {
    /// The digits in base 32, or else in base 85.
    fn _to_digits(vm: &Vm, data: BytesLike, base: i64) -> Result<Ref<Bytes>> {
        let (data, len) = (&data.borrow(), data.len());
        Ok(match base {
            32 => convert::<5, 256, 8, 32>(vm, data, 0, (len * 8).div_ceil(5))?.0,
            _ => convert::<4, 256, 5, 85>(vm, data, 0, (len * 5).div_ceil(4))?.0,
        })
    }

    /// The opposite, and where the first group that is too large starts, or None.
    fn _from_digits(vm: &Vm, digits: &Ref<Bytes>, base: i64) -> Result<(Ref<Bytes>, Option<usize>)> {
        match base {
            32 => convert::<8, 32, 5, 256>(vm, digits, 0, digits.len() * 5 / 8),
            _ => convert::<5, 85, 4, 256>(vm, digits, 84, digits.len() * 4 / 5),
        }
    }
}
