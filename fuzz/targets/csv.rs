//! The first bytes of the input choose a dialect, in which the rest is read, and written again.
#![no_main]

const SCRIPT: &str = r#"
import csv, io
def attempt(data):
    text = data.decode(errors="surrogateescape").ljust(4)
    flags = ord(text[0])
    options = dict(delimiter=text[1], quotechar=text[2], escapechar=text[3] if flags & 1 else None)
    options.update(doublequote=flags & 2, skipinitialspace=flags & 4, strict=flags & 8, quoting=(flags >> 4) % 6)
    try:
        csv.writer(io.StringIO(), **options).writerows(csv.reader(io.StringIO(text[4:], ""), **options))
    except (csv.Error, ValueError):
        pass
"#;

thread_local!(static DRIVER: vm_fuzz::Driver = vm_fuzz::Driver::new(SCRIPT));

libfuzzer_sys::fuzz_target!(|input: &[u8]| DRIVER.with(|driver| driver.attempt(input)));
