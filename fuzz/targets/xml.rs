//! The first byte of the input says where the rest is cut, which is read as a tree and written again.
#![no_main]

const SCRIPT: &str = r#"
import xml.etree.ElementTree as ET
import xml.parsers.expat.errors
def attempt(data):
    parser, cut = ET.XMLParser(), 1 + sum(data[:1])
    parser.parser.SetParamEntityParsing(2)
    try:
        parser.feed(data[1:cut])
        parser.feed(data[cut:])
        ET.tostring(parser.close())
    except (ET.ParseError, LookupError, ValueError):
        pass
"#;

thread_local!(static DRIVER: vm_fuzz::Driver = vm_fuzz::Driver::new(SCRIPT));

libfuzzer_sys::fuzz_target!(|input: &[u8]| DRIVER.with(|driver| driver.attempt(input)));
