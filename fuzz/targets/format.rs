//! The input is used as a format specification, and as a template for `format`, `%`, `struct` and `strftime`.
#![no_main]

const SCRIPT: &str = r#"
import struct, time
VALUES = 65, -2**70, True, -0.0, 1234.5678, 1e300, 5e-324, float("nan"), 1.5 - 2e20j, "é€x"
def attempt(data):
    text = data.decode(errors="surrogateescape")
    calls = [(format, value, text) for value in VALUES]
    calls += [(it.__mod__, values) for it in (text, data) for values in (*VALUES, VALUES[:3], {"a": 1})]
    calls += [(text.format, *VALUES), (text.format_map, {"a": VALUES}), (time.strftime, text, time.gmtime(0))]
    calls += [(struct.unpack_from, text, bytes(64)), (struct.pack, text, 1, 2)]
    for function, *arguments in calls:
        try:
            function(*arguments)
        except (ValueError, TypeError, LookupError, AttributeError, OverflowError, MemoryError, struct.error):
            pass
"#;

thread_local!(static DRIVER: vm_fuzz::Driver = vm_fuzz::Driver::new(SCRIPT));

libfuzzer_sys::fuzz_target!(|input: &[u8]| DRIVER.with(|driver| driver.attempt(input)));
