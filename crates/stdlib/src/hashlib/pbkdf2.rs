//! PBKDF2. Its loop is here, and not a library's, so that it can be interrupted.

use vm_runtime::{Buf, Bytes, BytesLike, Ref, Result, Vm, methods, raise};

use super::algorithms::{Algorithm, State};
use super::{absorb, named};

/// HMAC with its key taken in.
struct Keyed([Box<dyn State>; 2]);

impl Keyed {
    fn new(vm: &Vm, algorithm: Algorithm, key: &[u8]) -> Result<Self> {
        let mut block = vec![0; algorithm.block_size];
        match block.get_mut(..key.len()) {
            Some(room) => room.copy_from_slice(key),
            None => {
                let mut state = (algorithm.start)();
                absorb(vm, &mut *state, key)?;
                state.squeeze(&mut block[..algorithm.digest_size]);
            }
        }
        Ok(Self([0x36, 0x5C].map(|pad| {
            let mut state = (algorithm.start)();
            state.absorb(&Vec::from_iter(block.iter().map(|byte| byte ^ pad)));
            state
        })))
    }

    /// Replaces `code` with the one for the message that `write` gives to the inner hash.
    fn sign(&self, code: &mut [u8], write: impl FnOnce(&mut dyn State, &[u8]) -> Result<()>) -> Result<()> {
        let [mut inner, mut outer] = self.0.each_ref().map(|state| state.duplicate());
        write(&mut *inner, code)?;
        inner.squeeze(code);
        outer.absorb(code);
        outer.squeeze(code);
        Ok(())
    }
}

struct Functions;

#[methods(FUNCTIONS for "_hashlib")]
impl Functions {
    /// A key of `dklen` bytes, derived from a password as PKCS #5 says.
    #[signature("(hash_name, password, salt, iterations, dklen=None)")]
    fn pbkdf2_hmac(
        vm: &Vm,
        hash_name: &str,
        password: BytesLike,
        salt: BytesLike,
        iterations: i64,
        dklen: Option<i64>,
    ) -> Result<Ref<Bytes>> {
        let algorithm = named(vm, hash_name)?;
        let (size, len) = (algorithm.digest_size, dklen.unwrap_or(algorithm.digest_size as i64));
        if size == 0 {
            raise!(vm, VALUE_ERROR, "unsupported hash type {hash_name}");
        } else if iterations < 1 {
            raise!(vm, VALUE_ERROR, "iteration value must be greater than 0.");
        } else if len < 1 {
            raise!(vm, VALUE_ERROR, "key length must be greater than 0.");
        } else if len > i32::MAX.into() {
            raise!(vm, OVERFLOW_ERROR, "key length is too great.");
        }
        let (keyed, mut key, mut code) =
            (Keyed::new(vm, algorithm, &password.borrow())?, Buf::new(), vec![0; size]);
        key.resize(vm, len as usize, 0)?;
        for (block, number) in key.chunks_mut(size).zip(1u32..) {
            for round in 0..iterations {
                vm.charge(20)?;
                keyed.sign(&mut code, |inner, previous| match round {
                    0 => absorb(vm, inner, &salt.borrow()).map(|()| inner.absorb(&number.to_be_bytes())),
                    _ => absorb(vm, inner, previous),
                })?;
                block.iter_mut().zip(&code).for_each(|(byte, other)| *byte ^= other);
            }
        }
        Bytes::new(vm, &key)
    }
}
