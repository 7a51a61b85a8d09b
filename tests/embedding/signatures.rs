//! Signatures: binding, what `inspect` and `help` see, and stubs.

use std::collections::BTreeMap;
use std::num::ParseIntError;
use std::time::{Duration, SystemTime};

use vm::{Class, Function, HostClass, Items, Module};

use crate::classes::{Body, Shape};
use crate::{failure, printed, with_python};

#[test]
fn arguments_bind_as_they_do_in_python() {
    with_python(|python| {
        python.define("f(a, *, b, c)", |a: i32, b: Option<i32>, c: Option<i32>| (a, b, c)).unwrap();
        let spread = |a: i32, b: String, rest: Vec<i32>, key: bool, more: BTreeMap<String, i32>| {
            (a, b, rest, key, more)
        };
        python.define("g(a, /, b='x, )', *rest, key=False, **more)", spread).unwrap();
        python.define("transfer(from, to)", |from: &str, to: Option<&str>| format!("{from}{to:?}")).unwrap();
        let source =
            "print(f(1, b=2), f(1, c=3), g(1), g(1, 'y', 2, 3, a=4, key=True), transfer('a'), sep='\\n')";
        assert_eq!(
            printed(python, source),
            "(1, 2, None)\n(1, None, 3)\n(1, 'x, )', [], False, {})\n(1, 'y', [2, 3], True, {'a': 4})\naNone\n"
        );
        assert_eq!(
            failure(python.exec("f(1, 2)")),
            "TypeError: f() takes at most 1 positional argument (2 given)"
        );
        assert_eq!(failure(python.exec("g(a=1)")), "TypeError: g() missing required argument 'a' (pos 1)");
    });
}

#[test]
fn a_signature_that_does_not_fit_is_refused() {
    with_python(|python| {
        for signature in [
            "f(a, b, c)",
            "f(a, a)",
            "f(a, b",
            "f(*, a)",
            "f(**a, b)",
            "f(a b, c)",
            "f(a, b) int",
            "f(*a=1, b)",
        ] {
            assert!(
                failure(python.define(signature, |_: i32, _: i32| ())).starts_with("TypeError"),
                "{signature}"
            );
        }
        assert!(failure(python.define("f(a=nothing)", |_: i32| ())).starts_with("NameError"));
        let twice = Module::new("twice").function("f", || 1).value("f", 2);
        assert_eq!(failure(python.add_module(twice)), "TypeError: the host module twice describes 'f' twice");
    });
}

struct Shelf;

impl HostClass for Shelf {
    const NAME: &str = "Shelf";

    fn describe(class: Class<Self>) -> Class<Self> {
        class
            .doc("Holds \"books\".")
            .constructor("(width=80)", |_: u32| Self)
            .method("list", |_: &Self| vec!["Emma"])
            .method("async lend(title, *, days=14)\nLends a book.", |_: &Self, _: String, _: u32| async {
                true
            })
            .getter("date", |_: &Self| vm::Date { year: 2000, month: 1, day: 1 })
            .getter("tags", |_: &Self| vec![String::new()])
            .setter("tags", |_: &mut Self, _: Vec<String>| ())
            .method("__iter__", |_: &Self| Items(0..3))
    }
}

fn tools() -> Module {
    Module::new("tools")
        .doc("What an agent may use.")
        .value("LIMIT", 10)
        .exception::<ParseIntError>("BadNumber(ValueError)")
        .function(
            "async search(query, *, limit=10, kind: Literal['web', 'news'] = 'web')
                Looks something up.

                The best comes first.",
            |_: String, _: u32, _: String| async { vec![(String::new(), 0.5)] },
        )
        .function("copy(from, to, **options)", |_: &str, _: Option<&Body>, _: BTreeMap<String, bool>| ())
        .function("later", |time: SystemTime, by: Duration| time + by)
        .value("ask", Function::declared("ask(question: str) -> str"))
        .class::<Shelf>()
        .class::<Shape>()
}

#[test]
fn inspect_and_help_see_types_defaults_and_docs() {
    with_python(|python| {
        python.add_module(tools()).unwrap();
        let source = "import inspect, tools, typing
for it in tools.search, tools.Shelf, tools.Shelf().lend, tools.ask:
    print(inspect.signature(it), inspect.iscoroutinefunction(it))
print(inspect.getdoc(tools.search).splitlines(), inspect.isroutine(tools.copy))
print(tools.copy.__annotations__['to'], typing.get_type_hints(tools.ask))";
        assert_eq!(
            printed(python, source),
            "(query: str, *, limit: int = 10, kind: Literal['web', 'news'] = 'web') -> list[tuple[str, float]] True
(width: int = 80) False
(title: str, *, days: int = 14) -> bool True
(question: str) -> str False
['Looks something up.', '', 'The best comes first.'] True
host.Body | None {'question': <class 'str'>, 'return': <class 'str'>}
"
        );
        let help = printed(python, "help(tools)");
        for part in ["What an agent may use.", "search(query: str, *, limit: int = 10", "Looks something up."]
        {
            assert!(help.contains(part), "{help}");
        }
        assert!(printed(python, "help(tools.Shelf)").contains("Lends a book."));
    });
}

/// The type checker reads the same file.
#[test]
fn a_stub_describes_a_module() {
    with_python(|python| {
        python.add_module(tools()).unwrap();
        let stub = python.stub("tools").unwrap();
        assert!(stub == include_str!("../fixtures/tools.pyi"), "\n{stub}<end>");
    });
}
