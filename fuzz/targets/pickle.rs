//! The input is loaded as a pickle that may name only a few harmless types, and the result is written again.
#![no_main]

const SCRIPT: &str = r#"
import collections, io, pickle
class Plain:
    pass
class Reader(pickle.Unpickler):
    def find_class(self, module, name):
        return (Plain, collections.OrderedDict, complex, set)[len(name) % 4]
def attempt(data):
    for file in io.BytesIO(data), io.BufferedReader(io.BytesIO(data), 32):
        try:
            pickle.dumps(Reader(file, encoding="bytes", buffers=[b"a"]).load(), len(data) % 6)
        except Exception:
            pass
"#;

thread_local!(static DRIVER: vm_fuzz::Driver = vm_fuzz::Driver::new(SCRIPT));

libfuzzer_sys::fuzz_target!(|input: &[u8]| DRIVER.with(|driver| driver.attempt(input)));
