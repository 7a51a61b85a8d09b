//! `_hashlib`: hash objects, PBKDF2, and comparison in constant time.

mod algorithms;
mod pbkdf2;
mod scrypt;

use std::cell::RefCell;

use subtle::ConstantTimeEq;
use vm_runtime::{
    Buf, Bytes, BytesLike, IntoValue, NativeModule, Payload, Ref, Reservation, Result, Str, Trace, Value, Vm,
    builtin_type, error, methods, raise,
};

use self::algorithms::{ALGORITHMS, Algorithm, BLAKE2B, BLAKE2S, State};

pub static MODULE: NativeModule = NativeModule {
    name: "_hashlib",
    doc: "The hash functions behind `hashlib` and `hmac`.",
    functions: &[&FUNCTIONS, &CONSTRUCTORS, &pbkdf2::FUNCTIONS, &scrypt::FUNCTIONS],
    types: &[&HASH],
    populate: |vm, namespace| {
        namespace.set_str(
            vm,
            "NAMES",
            Buf::try_collect(vm, ALGORITHMS.iter().map(|it| it.name.into_value(vm))),
        )
    },
};

/// At least the size of any algorithm's state.
const STATE_SIZE: usize = 512;
/// How many bytes are hashed between two looks at the limits.
const STRIDE: usize = 1 << 16;

builtin_type! {
    /// A hash of the data that it has been given so far.
    HASH: Hash = "_hashlib.HASH", members(METHODS);
}

#[derive(Trace)]
struct Hash {
    #[untraced]
    algorithm: Algorithm,
    #[untraced]
    state: RefCell<Box<dyn State>>,
    _memory: Reservation,
}

impl Payload for Hash {
    const NAME: &'static str = "_hashlib.HASH";
}

fn absorb(vm: &Vm, state: &mut dyn State, data: &[u8]) -> Result<()> {
    data.chunks(STRIDE).try_for_each(|part| vm.charge(1 + part.len() / 16).map(|()| state.absorb(part)))
}

fn named(vm: &Vm, name: &str) -> Result<Algorithm> {
    algorithms::find(name).ok_or_else(|| error!(vm, VALUE_ERROR, "unsupported hash type {name}"))
}

impl Hash {
    fn new(vm: &Vm, algorithm: Algorithm, state: Box<dyn State>) -> Result<Ref<Self>> {
        vm.alloc(&HASH, Self { algorithm, state: RefCell::new(state), _memory: vm.reserve(STATE_SIZE)? })
    }
}

#[methods(METHODS for HASH)]
impl Hash {
    fn __repr__(this: &Ref<Self>, vm: &Vm) -> String {
        format!("<{} _hashlib.HASH object @ {:#x}>", this.algorithm.name, vm.id(this.as_value()))
    }

    /// Adds `data` to what is hashed.
    fn update(&self, vm: &Vm, data: &Value) -> Result<()> {
        match BytesLike::of(vm, data)? {
            Some(data) => absorb(vm, &mut **self.state.borrow_mut(), &data.borrow()),
            None if data.downcast::<Str>().is_some() => {
                raise!(vm, TYPE_ERROR, "Strings must be encoded before hashing")
            }
            None => raise!(vm, TYPE_ERROR, "object supporting the buffer API required"),
        }
    }

    /// The hash so far. Only the SHAKE algorithms take a length, and they need it.
    #[signature("(self, /, length=...)")]
    fn digest(&self, vm: &Vm, length: Option<i64>) -> Result<Ref<Bytes>> {
        let len = match (self.algorithm.digest_size, length) {
            (0, None) => raise!(vm, TYPE_ERROR, "digest() missing required argument 'length' (pos 1)"),
            (0, Some(..0)) => raise!(vm, VALUE_ERROR, "negative digest length"),
            (0, Some(len @ 0..0x2000_0000)) => len as usize,
            (0, Some(_)) => raise!(vm, VALUE_ERROR, "length is too large"),
            (size, None) => size,
            (_, Some(_)) => raise!(vm, TYPE_ERROR, "HASH.digest() takes no arguments (1 given)"),
        };
        vm.charge(10 + len / 8)?;
        Bytes::build(vm, len, |room| self.state.borrow().squeeze(room))
    }

    /// Like `digest`, in hexadecimal.
    #[signature("(self, /, length=...)")]
    fn hexdigest(&self, vm: &Vm, length: Option<i64>) -> Result<Value> {
        vm.call_method(self.digest(vm, length)?.as_value(), "hex", [])
    }

    /// A hash that goes on separately from here.
    fn copy(&self, vm: &Vm) -> Result<Ref<Self>> {
        Self::new(vm, self.algorithm, self.state.borrow().duplicate())
    }

    #[getter]
    fn name(&self) -> &'static str {
        self.algorithm.name
    }

    #[getter]
    fn digest_size(&self) -> usize {
        self.algorithm.digest_size
    }

    #[getter]
    fn block_size(&self) -> usize {
        self.algorithm.block_size
    }
}

macro_rules! constructors {
    ($($name:ident)*) => {
        struct Constructors;

        #[methods(CONSTRUCTORS for "_hashlib")]
        impl Constructors {$(
            /// A new hash, of `data` to begin with.
            #[signature("(data=..., *, usedforsecurity=True, string=...)")]
            fn $name(vm: &Vm, data: Option<&Value>, for_security: bool, string: Option<&Value>) -> Result<Ref<Hash>> {
                Functions::start(vm, stringify!($name), data, for_security, string)
            }
        )*}
    };
}

constructors!(md5 sha1 sha224 sha256 sha384 sha512 sha3_224 sha3_256 sha3_384 sha3_512 shake_128 shake_256);

struct Functions;

#[methods(FUNCTIONS for "_hashlib")]
impl Functions {
    /// A new hash by the name of its algorithm.
    #[name("new")]
    #[signature("(name, data=..., *, usedforsecurity=True, string=...)")]
    fn start(
        vm: &Vm,
        name: &str,
        data: Option<&Value>,
        _for_security: bool,
        string: Option<&Value>,
    ) -> Result<Ref<Hash>> {
        if data.is_some() && string.is_some() {
            raise!(vm, TYPE_ERROR, "'data' and 'string' are mutually exclusive");
        }
        let algorithm = named(vm, name)?;
        let hash = Hash::new(vm, algorithm, (algorithm.start)())?;
        data.or(string).map_or(Ok(()), |data| hash.update(vm, data)).map(|()| hash)
    }

    /// A BLAKE2 hash. `tree` is the fanout, depth, leaf size, node offset, node depth and inner size.
    fn blake2(
        vm: &Vm,
        is_wide: bool,
        size: i64,
        key: BytesLike,
        salt: BytesLike,
        person: BytesLike,
        tree: BytesLike,
        is_last: bool,
    ) -> Result<Ref<Hash>> {
        let algorithm = if is_wide { BLAKE2B } else { BLAKE2S };
        let most = algorithm.digest_size;
        if !(1..=most as i64).contains(&size) {
            let name = algorithm.name.replacen('b', "B", 1);
            raise!(
                vm,
                VALUE_ERROR,
                "digest_size for {name} must be between 1 and {most} bytes, here it is {size}"
            );
        }
        for (name, given, most) in
            [("salt", &salt, most / 4), ("person", &person, most / 4), ("key", &key, most)]
        {
            if given.len() > most {
                raise!(vm, VALUE_ERROR, "maximum {name} length is {most} bytes");
            }
        }
        let tree =
            Vec::from_iter(tree.borrow().as_chunks().0.iter().take(6).map(|&it| u64::from_le_bytes(it)));
        let [fanout @ ..256, depth @ 1..256, leaf @ ..0x1_0000_0000, offset, level @ ..256, inner] = tree[..]
        else {
            raise!(vm, VALUE_ERROR, "a parameter of the tree is out of range");
        };
        if inner > most as u64 || !is_wide && offset >> 48 != 0 {
            raise!(vm, VALUE_ERROR, "a parameter of the tree is out of range");
        }
        macro_rules! state {
            ($params:ty) => {{
                let mut params = <$params>::new();
                params
                    .hash_length(size as usize)
                    .key(&key.borrow())
                    .salt(&salt.borrow())
                    .personal(&person.borrow());
                params
                    .fanout(fanout as u8)
                    .max_depth(depth as u8)
                    .max_leaf_length(leaf as u32)
                    .node_offset(offset);
                Box::new(
                    params
                        .node_depth(level as u8)
                        .inner_hash_length(inner as usize)
                        .last_node(is_last)
                        .to_state(),
                )
            }};
        }
        let state: Box<dyn State> =
            if is_wide { state!(blake2b_simd::Params) } else { state!(blake2s_simd::Params) };
        Hash::new(vm, Algorithm { digest_size: size as usize, ..algorithm }, state)
    }

    /// Whether two secrets are equal, in a time that does not show where they differ.
    fn compare_digest(vm: &Vm, a: &Value, b: &Value) -> Result<bool> {
        let same = |a: &[u8], b: &[u8]| vm.charge(a.len() / 4).map(|()| a.ct_eq(b).into());
        match (a.downcast::<Str>(), b.downcast::<Str>(), BytesLike::of(vm, a)?.or(BytesLike::of(vm, b)?)) {
            (Some(a), Some(b), _) if a.is_ascii() && b.is_ascii() => same(a.as_bytes(), b.as_bytes()),
            (Some(_), Some(_), _) => {
                raise!(vm, TYPE_ERROR, "comparing strings with non-ASCII characters is not supported")
            }
            (.., Some(_)) => {
                let (a, b) = (BytesLike::new(vm, a)?, BytesLike::new(vm, b)?);
                same(&a.borrow(), &b.borrow())
            }
            _ => {
                let (a, b) = (a.type_name(), b.type_name());
                raise!(
                    vm,
                    TYPE_ERROR,
                    "unsupported operand types(s) or combination of types: '{a}' and '{b}'"
                )
            }
        }
    }
}
