//! Conversions, handles and errors.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde::{Deserialize, Serialize};
use vm::{Bytes, Error, FromScript, Halt, Interpreter, IntoScript, Object, Script, Serde, keyword};

use crate::{failure, using, with_python};

fn round_trip<T: IntoScript + FromScript + Clone + PartialEq + std::fmt::Debug>(value: T, shown: &str) {
    with_python(|python| {
        python.set("value", value.clone()).unwrap();
        assert_eq!(python.eval::<String>("repr(value)").unwrap(), shown);
        assert_eq!(python.get::<T>("value").unwrap(), value);
    });
}

#[test]
fn common_types_cross_in_both_directions() {
    round_trip((true, 'é', -0.5f32, ()), "(True, 'é', -0.5, None)");
    round_trip((u64::MAX, i128::MIN), "(18446744073709551615, -170141183460469231731687303715884105728)");
    round_trip(vec![Some([1u8, 2]), None], "[[1, 2], None]");
    round_trip(HashMap::from([("a".to_owned(), BTreeSet::from([Bytes(vec![0])]))]), r"{'a': {b'\x00'}}");
}

#[test]
fn a_value_that_does_not_fit_is_an_exception() {
    with_python(|python| {
        assert_eq!(failure(python.eval::<i32>("1.0")), "TypeError: expected int, got float");
        assert_eq!(failure(python.eval::<u8>("-1")), "OverflowError: int does not fit in u8");
        assert_eq!(failure(python.eval::<Vec<String>>("'ab'")), "TypeError: expected a sequence, got str");
        assert_eq!(
            failure(python.eval::<(i8, i8)>("1, 2, 3")),
            "TypeError: expected a sequence of 2 items, got tuple"
        );
        assert!(failure(python.eval::<String>(r"'\ud800'")).starts_with("UnicodeEncodeError"));
        assert_eq!(failure(python.get::<i8>("absent")), "NameError: name 'absent' is not defined");
        assert!(failure(python.call::<()>("max", (keyword("key", ()), 1))).contains("follows keyword"));
    });
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
enum Shape {
    Dot,
    Circle(f64),
    Line(i8, u128),
    Group { name: Option<String>, parts: BTreeMap<u8, Vec<Shape>> },
}

#[test]
fn serde_types_cross_in_both_directions() {
    let parts = BTreeMap::from([(1, vec![Shape::Dot, Shape::Circle(2.0), Shape::Line(-1, 1 << 70)])]);
    let shown = "{'Group': {'name': None, 'parts': {1: ['Dot', {'Circle': 2.0}, {'Line': (-1, 1180591620717411303424)}]}}}";
    round_trip(Serde(Shape::Group { name: None, parts }), shown);

    #[derive(Debug, Deserialize, PartialEq)]
    struct Point {
        x: f64,
        label: Option<String>,
    }
    with_python(|python| {
        python.exec("class Point: x = 3").unwrap();
        assert_eq!(python.eval::<Serde<Point>>("Point()").unwrap().0, Point { x: 3.0, label: None });
        assert_eq!(failure(python.eval::<Serde<Point>>("{}")), "TypeError: missing field `x`");
        assert!(failure(python.eval::<Serde<Shape>>("{'Line': [1, 2, 3]}")).contains("too many items"));
    });
}

#[test]
fn a_script_cannot_swamp_the_host_through_a_conversion() {
    #[derive(Deserialize)]
    struct Tree(#[expect(dead_code)] Vec<Tree>);

    using(Interpreter::builder().memory_limit(2 << 20), |python| {
        python
            .exec("wide = ()\nfor _ in range(40): wide = wide, wide\nloop = []\nloop.append(loop)")
            .unwrap();
        assert_eq!(python.get::<Serde<Tree>>("wide").err().unwrap().limit(), Some(Halt::Memory));
        assert!(failure(python.get::<Serde<Tree>>("loop")).starts_with("RecursionError"));
        for source in ["['x' * 100_000] * 1000", "iter(str, None)"] {
            assert_eq!(python.eval::<Vec<String>>(source).unwrap_err().limit(), Some(Halt::Memory));
        }
    });
}

#[test]
fn a_handle_keeps_its_object_alive_until_it_is_dropped() {
    with_python(|python| {
        python.exec("class Noisy:\n    def __del__(self): print('gone')").unwrap();
        let noisy: Object = python.call("Noisy", ()).unwrap();
        let copy = noisy.clone();
        drop(noisy);
        python.exec("import gc; gc.collect()").unwrap();
        assert_eq!(python.take_stdout(), "");
        std::thread::spawn(move || drop(copy)).join().unwrap();
        python.exec("pass").unwrap();
        assert_eq!(python.take_stdout(), "gone\n");
    });
}

#[test]
fn a_handle_is_useless_in_any_other_interpreter() {
    let orphan: Object = Interpreter::new().unwrap().eval("[1]").unwrap();
    with_python(|python| {
        let _own: Object = python.eval("[2]").unwrap();
        assert!(matches!(python.extract::<Vec<i8>>(&orphan), Err(Error::ForeignObject)));
        assert!(matches!(python.call::<()>("len", (vec![orphan.clone()],)), Err(Error::ForeignObject)));
        python.define("smuggle", move || orphan.clone()).unwrap();
        assert!(matches!(python.exec("smuggle()"), Err(Error::ForeignObject)));
    });
}

#[test]
fn errors_tell_their_kind_and_their_place() {
    fn is_an_error(_: &(impl std::error::Error + Send + Sync + 'static)) {}

    with_python(|python| {
        let Err(Error::Syntax(fault)) = python.exec("x = 1\ny = (") else { panic!() };
        assert_eq!((&*fault.message, fault.frames[0].line), ("'(' was never closed", 2));
        assert!(matches!(python.exec("eval('(')"), Err(Error::Exception(_))));
        assert!(matches!(python.exec("raise SystemExit(4)"), Err(Error::Exit { status: 4, message: None })));

        let error = python
            .exec(&Script::new("job.py", "def f():\n    raise OSError(2, 'lost')\nf()").unwrap())
            .unwrap_err();
        is_an_error(&error);
        let exception = error.exception().unwrap();
        let places = Vec::from_iter(exception.frames.iter().map(|it| (&*it.file, it.line, &*it.function)));
        assert_eq!(places, [("job.py", 3, "<module>"), ("job.py", 2, "f")]);
        assert_eq!(python.attribute::<i32>(exception.object.as_ref().unwrap(), "errno").unwrap(), 2);
        assert!(
            error.to_string().ends_with("    raise OSError(2, 'lost')\nFileNotFoundError: [Errno 2] lost")
        );
    });
}

#[test]
fn any_mapping_is_read_with_its_values() {
    #[derive(serde::Deserialize, Debug, PartialEq)]
    struct Point {
        x: i32,
        y: Option<i32>,
    }

    with_python(|python| {
        let source = "import collections, types
class Duck:
    def keys(self): return ['x', 'y']
    def __getitem__(self, key): return plain[key]
plain = {'x': 1, 'y': 2}";
        python.exec(source).unwrap();
        for mapping in [
            "types.MappingProxyType(plain)",
            "collections.ChainMap(plain)",
            "collections.UserDict(plain)",
            "Duck()",
        ] {
            assert_eq!(
                python.eval::<Serde<serde_json::Value>>(mapping).unwrap().0,
                serde_json::json!({"x": 1, "y": 2})
            );
            assert_eq!(python.eval::<Serde<Point>>(mapping).unwrap().0, Point { x: 1, y: Some(2) });
            assert_eq!(python.eval::<std::collections::BTreeMap<String, i32>>(mapping).unwrap()["y"], 2);
            assert!(failure(python.eval::<Vec<String>>(mapping)).starts_with("TypeError"), "{mapping}");
        }
    });
}

#[test]
fn dataclasses_enums_dates_and_big_integers_cross() {
    use std::time::{Duration, SystemTime, UNIX_EPOCH};

    with_python(|python| {
        let source = "import dataclasses, enum
from datetime import *
from decimal import Decimal
class Colour(enum.Enum): DARK_RED = 1
@dataclasses.dataclass(slots=True)
class Line: colour: Colour; price: Decimal
@dataclasses.dataclass
class Order:
    lines: dict[str, tuple[Line, ...]]
    due: date | None
    wait: timedelta
    note: str = ''";
        python.exec(source).unwrap();
        let order = serde_json::json!({
            "lines": {"tea": [{"colour": "DARK_RED", "price": "4.50"}]},
            "due": "2025-03-01", "wait": {"secs": 90, "nanos": 0}, "note": "",
        });
        python.set("order", vm::As("Order", Serde(&order))).unwrap();
        let expected = "Order({'tea': (Line(Colour.DARK_RED, Decimal('4.5')),)}, date(2025, 3, 1), timedelta(seconds=90))";
        assert!(python.eval::<bool>(format!("order == {expected}")).unwrap());
        assert_eq!(python.get::<Serde<serde_json::Value>>("order").unwrap().0, order);
        assert!(failure(python.object(vm::As("Colour", "Green"))).starts_with("ValueError"));

        let before = UNIX_EPOCH - Duration::from_millis(1500);
        python.set("moment", before).unwrap();
        assert_eq!(python.eval::<String>("moment.isoformat()").unwrap(), "1969-12-31T23:59:58.500000+00:00");
        assert_eq!(
            python.eval::<SystemTime>("moment.astimezone(timezone(timedelta(hours=2)))").unwrap(),
            before
        );
        assert!(failure(python.eval::<SystemTime>("datetime(2000, 1, 1)")).ends_with("with a time zone"));
        assert!(failure(python.eval::<vm::Date>("moment")).starts_with("TypeError"));
        assert!(failure(python.eval::<Duration>("timedelta(-1)")).starts_with("OverflowError"));
        python.define("square", |n: vm::BigInt| &n * &n).unwrap();
        assert!(python.eval::<bool>("square(-7 ** 90) == 7 ** 180").unwrap());
    });
}
