//! Host functions, classes and modules.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use vm::{Class, Context, Error, HostClass, Interpreter, Module, Object};

use crate::{failure, with_python};

#[test]
fn a_wrong_argument_is_a_type_error() {
    with_python(|python| {
        python
            .define("pad(text, width)", |text: String, width: Option<usize>| {
                format!("{text:>0$}", width.unwrap_or(3))
            })
            .unwrap();
        assert_eq!(python.eval::<String>("pad('a') + pad(width=2, text='b')").unwrap(), "  a b");
        for (call, message) in [
            ("pad(1)", "pad() argument 1: expected str, got int"),
            ("pad()", "pad() missing required argument 'text' (pos 1)"),
            ("pad('a', 1, 2)", "pad() takes at most 2 arguments (3 given)"),
            ("pad('a', text='b')", "pad() got multiple values for argument 'text'"),
            ("pad('a', fill='b')", "pad() got an unexpected keyword argument 'fill'"),
        ] {
            assert_eq!(failure(python.exec(call)), format!("TypeError: {message}"));
        }
    });
}

#[test]
fn a_closure_keeps_state_and_its_errors_can_be_caught() {
    with_python(|python| {
        let mut count = 0;
        python.define("count", move || (count += 1, count).1).unwrap();
        python.define("parse", |text: String| text.parse::<i32>()).unwrap();
        python
            .define("missing", || Err::<(), _>(std::io::Error::from(std::io::ErrorKind::NotFound)))
            .unwrap();
        assert_eq!(python.eval::<Vec<u8>>("count(), count()").unwrap(), [1, 2]);
        assert_eq!(failure(python.exec("parse('x')")), "RuntimeError: invalid digit found in string");
        python.exec("try: missing()\nexcept FileNotFoundError: pass").unwrap();
    });
}

#[test]
fn an_exception_passes_through_a_host_function_unchanged() {
    with_python(|python| {
        python
            .define("apply", |python: &Context, function: Object| python.call::<Object>(&function, ()))
            .unwrap();
        let source = "mine = KeyError()\ndef fail(): raise mine\ntry: apply(fail)\nexcept KeyError as caught: same = caught is mine";
        python.exec(source).unwrap();
        assert!(python.get::<bool>("same").unwrap());
        assert!(failure(python.exec("def again(): apply(again)\nagain()")).starts_with("RecursionError"));
    });
}

#[test]
fn a_panic_stops_the_script_reaches_the_host_and_leaves_the_interpreter_whole() {
    with_python(|python| {
        python.define("explode", |_: i32| -> i32 { std::panic::resume_unwind(Box::new("bang")) }).unwrap();
        let source = "try: sorted((n for n in [1, 2]), key=explode)\nexcept BaseException: print('caught')";
        let payload = catch_unwind(AssertUnwindSafe(|| python.exec(source))).unwrap_err();
        assert_eq!(payload.downcast_ref(), Some(&"bang"));
        python.start(source).unwrap();
        assert!(catch_unwind(AssertUnwindSafe(|| python.resume::<()>(1000))).is_err());
        assert_eq!((python.take_stdout(), python.eval::<i32>("6 * 7").unwrap()), (String::new(), 42));
    });
}

#[derive(Clone)]
struct Counter {
    count: i64,
    _alive: Arc<()>,
}

impl HostClass for Counter {
    const NAME: &str = "Counter";

    fn describe(class: Class<Self>) -> Class<Self> {
        class
            .constructor("(count)", |count: i64| Self { count, _alive: Arc::default() })
            .getter("count", |this: &Self| this.count)
            .method("__eq__", |this: &Self, other: Self| this.count == other.count)
            .method("__rmul__", |this: &Self, factor: i64| this.count * factor)
            .method("absorb", |this: &mut Self, other: Self| this.count += other.count)
            .method("change", |this: &mut Self, python: &Context, function: Object| {
                python.call(&function, (this.count,)).map(|count| this.count = count)
            })
    }
}

#[test]
fn a_host_class_behaves_as_a_class() {
    with_python(|python| {
        python.add_module(Module::new("app.counting").class::<Counter>()).unwrap();
        let source = "from app.counting import Counter
class Named(Counter):
    def label(self): return f'#{self.count}'
c = Named(2); c.absorb(c); c.change(lambda n: n + 1)
print(c.label(), 3 * c, c == Counter(5), c == 5, isinstance(c, Counter))";
        python.exec(source).unwrap();
        assert_eq!(python.take_stdout(), "#5 15 True False True\n");
        for (misuse, class) in [
            ("c.count = 1", "AttributeError"),
            ("'a' + c", "TypeError"),
            ("Counter.absorb(1, c)", "TypeError"),
            ("Counter.__new__(int, 1)", "TypeError"),
            ("object.__new__(Counter).count", "TypeError"),
            ("Counter.__base__()", "TypeError"),
            ("c.change(lambda n: c.count)", "RuntimeError"),
        ] {
            assert!(failure(python.exec(misuse)).starts_with(class), "{misuse}");
        }
    });
}

#[test]
fn dropping_an_interpreter_frees_host_values_even_in_cycles() {
    let (python, alive) = (Interpreter::new().unwrap(), Arc::new(()));
    python.set("counter", Counter { count: 0, _alive: alive.clone() }).unwrap();
    let (ring, held): (Object, _) = (python.eval("[counter]").unwrap(), alive.clone());
    python.set("ring", &ring).unwrap();
    python.define("closure", move || (Arc::strong_count(&held), ring.clone())).unwrap();
    python.exec("ring += [ring, closure]").unwrap();
    drop(python);
    assert_eq!(Arc::strong_count(&alive), 1);
}

#[test]
fn modules_from_memory_run_when_first_imported() {
    with_python(|python| {
        python.add_source("shop", "print('opening')\nfrom .tax import RATE").unwrap();
        python.add_source("shop.tax", "RATE = 4\ndef fail(): 1 / 0").unwrap();
        assert!(matches!(python.add_source("broken", "def"), Err(Error::Syntax(_))));
        assert_eq!(python.take_stdout(), "");
        python.exec("import shop, shop.tax; print(shop.RATE)").unwrap();
        assert_eq!(python.take_stdout(), "opening\n4\n");
        assert_eq!(
            python.exec("shop.tax.fail()").unwrap_err().exception().unwrap().frames[1].file,
            "<shop.tax>"
        );
    });
}

#[test]
fn the_hosts_own_error_is_caught_by_its_class_and_comes_back_by_downcast() {
    #[derive(Debug, PartialEq)]
    struct OutOfStock(u32);

    impl std::fmt::Display for OutOfStock {
        fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
            write!(out, "only {} left", self.0)
        }
    }

    impl std::error::Error for OutOfStock {}

    with_python(|python| {
        let shop = Module::new("shop")
            .exception::<std::fmt::Error>("ShopError(LookupError)")
            .exception::<OutOfStock>("OutOfStock(ShopError)")
            .function("buy", || Err::<(), _>(OutOfStock(3)))
            .function("close", || Err::<(), _>(Error::raise("ShopError", "closed")))
            .function("relay", |python: &Context, it: Object| python.call::<()>(&it, ()));
        python.add_module(shop).unwrap();
        python.exec("import shop\ntry: shop.buy()\nexcept shop.ShopError as error: assert str(error) == 'only 3 left'").unwrap();
        for source in [
            "shop.buy()",
            "shop.relay(shop.buy)",
            "try: shop.buy()\nexcept LookupError as error: raise OSError from error",
        ] {
            assert_eq!(python.exec(source).unwrap_err().downcast_ref(), Some(&OutOfStock(3)), "{source}");
        }
        assert_eq!(failure(python.exec("shop.close()")), "ShopError: closed");
        assert_eq!(
            python.exec("raise shop.OutOfStock('forged')").unwrap_err().downcast_ref::<OutOfStock>(),
            None
        );
        assert!(failure(python.define_exception::<OutOfStock>("Odd(int)")).starts_with("TypeError"));
    });
}
