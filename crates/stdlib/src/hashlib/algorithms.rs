//! The hash functions, behind one interface.

use sha2::digest::{Digest, ExtendableOutput, Update};

pub trait State: Send {
    fn absorb(&mut self, data: &[u8]);
    /// Writes the digest of what has been absorbed so far.
    fn squeeze(&self, digest: &mut [u8]);
    fn duplicate(&self) -> Box<dyn State>;
}

/// Each row: a type, how it absorbs and how it squeezes.
macro_rules! states {
    ($this:ident, $data:ident; $([$($generics:tt)*] $type:ty: $absorb:expr, $squeeze:expr;)*) => {$(
        impl<$($generics)*> State for $type {
            fn absorb(&mut self, $data: &[u8]) {
                let $this = self;
                $absorb;
            }

            fn squeeze(&self, $data: &mut [u8]) {
                let $this = self;
                $squeeze;
            }

            fn duplicate(&self) -> Box<dyn State> {
                Box::new(self.clone())
            }
        }
    )*};
}

#[derive(Clone, Default)]
struct Fixed<T>(T);

#[derive(Clone, Default)]
struct Extendable<T>(T);

states! {
    this, data;
    [T: Digest + Clone + Send + 'static] Fixed<T>: this.0.update(data), data.copy_from_slice(&this.0.clone().finalize());
    [T: ExtendableOutput + Update + Clone + Send + 'static] Extendable<T>:
        this.0.update(data), this.0.clone().finalize_xof_into(data);
    [] blake2b_simd::State: this.update(data), data.copy_from_slice(this.finalize().as_bytes());
    [] blake2s_simd::State: this.update(data), data.copy_from_slice(this.finalize().as_bytes());
}

#[derive(Clone, Copy)]
pub struct Algorithm {
    pub name: &'static str,
    /// Zero if the caller chooses.
    pub digest_size: usize,
    pub block_size: usize,
    pub start: fn() -> Box<dyn State>,
}

const fn algorithm<T: State + Default + 'static>(
    name: &'static str,
    digest_size: usize,
    block_size: usize,
) -> Algorithm {
    Algorithm { name, digest_size, block_size, start: || Box::new(T::default()) }
}

pub const BLAKE2B: Algorithm = algorithm::<blake2b_simd::State>("blake2b", 64, 128);
pub const BLAKE2S: Algorithm = algorithm::<blake2s_simd::State>("blake2s", 32, 64);

pub static ALGORITHMS: [Algorithm; 16] = [
    algorithm::<Fixed<md5::Md5>>("md5", 16, 64),
    algorithm::<Fixed<sha1::Sha1>>("sha1", 20, 64),
    algorithm::<Fixed<sha2::Sha224>>("sha224", 28, 64),
    algorithm::<Fixed<sha2::Sha256>>("sha256", 32, 64),
    algorithm::<Fixed<sha2::Sha384>>("sha384", 48, 128),
    algorithm::<Fixed<sha2::Sha512>>("sha512", 64, 128),
    algorithm::<Fixed<sha2::Sha512_224>>("sha512_224", 28, 128),
    algorithm::<Fixed<sha2::Sha512_256>>("sha512_256", 32, 128),
    algorithm::<Fixed<sha3::Sha3_224>>("sha3_224", 28, 144),
    algorithm::<Fixed<sha3::Sha3_256>>("sha3_256", 32, 136),
    algorithm::<Fixed<sha3::Sha3_384>>("sha3_384", 48, 104),
    algorithm::<Fixed<sha3::Sha3_512>>("sha3_512", 64, 72),
    algorithm::<Extendable<sha3::Shake128>>("shake_128", 0, 168),
    algorithm::<Extendable<sha3::Shake256>>("shake_256", 0, 136),
    BLAKE2B,
    BLAKE2S,
];

/// Case and punctuation do not matter.
pub fn find(name: &str) -> Option<Algorithm> {
    fn letters(name: &str) -> impl Iterator<Item = u8> {
        name.bytes().filter(|letter| !b"-_/".contains(letter)).map(|letter| letter.to_ascii_lowercase())
    }
    ALGORITHMS.iter().find(|algorithm| letters(algorithm.name).eq(letters(name))).copied()
}
