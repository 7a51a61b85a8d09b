//! The mixing step of scrypt (RFC 7914). Its loop is here, and not a library's, so that it can be interrupted.

use vm_runtime::{Buf, Bytes, Ref, Result, Vm, methods, raise};

type Block = [u32; 16];

/// Replaces `state` with the Salsa20/8 core of its bits combined with those of `input`.
#[inline(always)]
fn stir(state: &mut Block, input: &Block) {
    let start: Block = std::array::from_fn(|at| state[at] ^ input[at]);
    let mut words = start;
    let mut quarter = |a: usize, b: usize, c: usize, d: usize| {
        words[b] ^= words[a].wrapping_add(words[d]).rotate_left(7);
        words[c] ^= words[b].wrapping_add(words[a]).rotate_left(9);
        words[d] ^= words[c].wrapping_add(words[b]).rotate_left(13);
        words[a] ^= words[d].wrapping_add(words[c]).rotate_left(18);
    };
    for _ in 0..4 {
        for [a, b, c, d] in [[0, 4, 8, 12], [5, 9, 13, 1], [10, 14, 2, 6], [15, 3, 7, 11]] {
            quarter(a, b, c, d);
        }
        for [a, b, c, d] in [[0, 1, 2, 3], [5, 6, 7, 4], [10, 11, 8, 9], [15, 12, 13, 14]] {
            quarter(a, b, c, d);
        }
    }
    *state = std::array::from_fn(|at| words[at].wrapping_add(start[at]));
}

fn mix(vm: &Vm, input: &[Block], output: &mut [Block]) -> Result<()> {
    let mut state = input[input.len() - 1];
    for (index, block) in input.iter().enumerate() {
        vm.charge(8)?;
        stir(&mut state, block);
        output[index / 2 + index % 2 * input.len() / 2] = state;
    }
    Ok(())
}

struct Functions;

#[methods(FUNCTIONS for "_hashlib")]
impl Functions {
    /// Mixes a multiple of 128 bytes with `cost` earlier states of itself.
    fn scrypt_mix(vm: &Vm, data: &Ref<Bytes>, cost: i64) -> Result<Ref<Bytes>> {
        let (cost, width) = (cost as usize, data.len() / 64);
        if width == 0 || !data.len().is_multiple_of(128) || !cost.is_power_of_two() {
            raise!(vm, VALUE_ERROR, "invalid parameters for scrypt");
        }
        let block =
            |bytes: &[u8]| -> Block { std::array::from_fn(|at| u32::from_le_bytes(bytes.as_chunks().0[at])) };
        let mut state = Buf::collect(vm, data.chunks(64).map(block))?;
        let (mut states, mut combined) =
            (Buf::with_capacity(vm, width.saturating_mul(cost))?, Buf::from_slice(vm, &state)?);
        for _ in 0..cost {
            states.extend_from_slice(vm, &state)?;
            mix(vm, &states[states.len() - width..], &mut state)?;
        }
        for _ in 0..cost {
            let earlier = &states[state[width - 1][0] as usize % cost * width..][..width];
            let words = state.as_flattened().iter().zip(earlier.as_flattened());
            combined
                .as_flattened_mut()
                .iter_mut()
                .zip(words)
                .for_each(|(word, (own, other))| *word = own ^ other);
            mix(vm, &combined, &mut state)?;
        }
        Bytes::new(vm, &Buf::collect(vm, state.as_flattened().iter().flat_map(|word| word.to_le_bytes()))?)
    }
}
