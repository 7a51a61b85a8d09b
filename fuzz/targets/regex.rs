//! The input is a pattern, a subject and a replacement, separated by zero bytes.
#![no_main]

const SCRIPT: &str = r#"
import re, warnings
warnings.simplefilter("ignore")
def attempt(data):
    for it, zero in (data, b"\0"), (data.decode(errors="surrogateescape"), "\0"):
        pattern, subject, replacement, *_ = *it.split(zero), it, it
        re.purge()
        try:
            pattern = re.compile(pattern)
            for found in pattern.search(subject), pattern.fullmatch(subject), pattern.match(subject, 1, 9):
                if found:
                    assert found[0] == subject[found.start() : found.end()]
                    found.groups(), found.groupdict(), found.lastgroup, found.regs, repr(found)
            pattern.findall(subject), pattern.split(subject), pattern.sub(replacement, subject)
        except (re.error, ValueError, IndexError, OverflowError, RecursionError):
            pass
"#;

thread_local!(static DRIVER: vm_fuzz::Driver = vm_fuzz::Driver::new(SCRIPT));

libfuzzer_sys::fuzz_target!(|input: &[u8]| DRIVER.with(|driver| driver.attempt(input)));
