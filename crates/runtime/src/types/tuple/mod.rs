//! `tuple`.

use crate::{Result, Tuple, Vm, builtin_type};

builtin_type! {
    /// An immutable sequence.
    TUPLE: Tuple = "tuple", flags(SUBCLASSABLE, CONCATENATES, SEQUENCE, MATCHES_SELF);
}

impl Tuple {
    /// One lane of xxHash64 over the items' hashes, with the constants that give CPython's values.
    pub fn hash(&self, vm: &Vm) -> Result<i64> {
        const PRIME_1: u64 = 0x9E37_79B1_85EB_CA87;
        const PRIME_2: u64 = 0xC2B2_AE3D_27D4_EB4F;
        const PRIME_5: u64 = 0x27D4_EB2F_1656_67C5;
        vm.check_stack(" while hashing")?;
        vm.charge(self.len())?;
        let lane = self.iter().try_fold(PRIME_5, |lane, item| {
            vm.hash(item).map(|hash| {
                lane.wrapping_add(PRIME_2.wrapping_mul(hash as u64)).rotate_left(31).wrapping_mul(PRIME_1)
            })
        })?;
        Ok(match lane.wrapping_add(self.len() as u64 ^ PRIME_5 ^ 3_527_539) as i64 {
            -1 => 1_546_275_796,
            hash => hash,
        })
    }
}
