//! References and closures that are lent for a while. What must not compile is among the examples of `Context::scope`.

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use vm::{Context, HostClass, Object};

use crate::classes::{Body, Vector};
use crate::{failure, with_python};

#[derive(HostClass)]
struct Log(#[vm(skip)] Rc<RefCell<Vec<String>>>);

#[vm::methods]
impl Log {
    fn add(&self, line: String) {
        self.0.borrow_mut().push(line);
    }
}

#[test]
fn what_is_lent_is_changed_in_place_and_refused_afterwards() {
    with_python(|python| {
        let (mut body, wind, log, mut calls) =
            (Body::default(), Vector { x: 1.0, y: 2.0 }, Log(Rc::default()), 0);
        python.define("push", |body: &mut Body, by: &Vector| body.pos = body.pos + *by).unwrap();
        let source = "def tick(body, wind, log, count):
    global kept
    kept = body, body.pos, log.add, count, wind
    push(body, wind); body.pos.x *= 10; log.add('moved'); count(); count()";
        python.exec(source).unwrap();
        python
            .scope(|scope| {
                let count = scope.function("count", || calls += 1)?;
                python.call::<()>(
                    "tick",
                    (scope.lend(&mut body)?, scope.lend(&wind)?, scope.lend(&log)?, count),
                )?;
                assert_eq!(
                    failure(python.exec("kept[4].x = 0")),
                    "TypeError: the host has lent the Vector only for reading"
                );
                assert!(failure(python.exec("push(kept[0], kept[1])")).contains("is in use"));
                Ok::<_, vm::Error>(())
            })
            .unwrap();
        assert_eq!(
            (body.pos, calls, log.0.take()),
            (Vector { x: 10.0, y: 2.0 }, 2, vec!["moved".to_owned()])
        );
        for late in [
            "kept[0].pos",
            "kept[1].x",
            "kept[1].x = 1",
            "kept[2]('late')",
            "kept[3]()",
            "push(kept[0], kept[4])",
        ] {
            assert!(
                failure(python.exec(late)).starts_with("ReferenceError: the host has taken back"),
                "{late}"
            );
        }
        assert!(failure(python.eval::<Vector>("kept[4]")).starts_with("ReferenceError"));
    });
}

#[test]
fn a_panic_ends_a_loan_too() {
    with_python(|python| {
        let wind = Vector::default();
        let lend = || {
            python.scope(|scope| {
                python.set("wind", scope.lend(&wind).unwrap()).unwrap();
                std::panic::resume_unwind(Box::new("bang"))
            })
        };
        assert!(catch_unwind(AssertUnwindSafe(lend)).is_err());
        assert!(failure(python.exec("wind.x")).starts_with("ReferenceError"));
    });
}

#[test]
fn other_threads_may_use_a_loan_only_if_it_cannot_end_under_them() {
    with_python(|python| {
        let source = "from concurrent.futures import ThreadPoolExecutor
def read(wind):
    with ThreadPoolExecutor() as pool: return pool.submit(lambda: wind.x).result()";
        python.exec(source).unwrap();
        let read = |python: &Context| {
            let wind = Vector { x: 3.0, y: 0.0 };
            python.scope(|scope| python.call::<f64>("read", (scope.lend(&wind)?,)))
        };
        assert_eq!(read(python).unwrap(), 3.0);
        python.define("nested", read).unwrap();
        assert_eq!(
            failure(python.exec("nested()")),
            "RuntimeError: the host has lent the Vector to another thread"
        );
    });
}

#[test]
fn a_paused_run_keeps_its_names_for_what_is_lent_again() {
    with_python(|python| {
        let mut body = Body::default();
        let handle: Object = python.scope(|scope| scope.lend(&body)).unwrap();
        python.exec("def walk(body):\n    pos = body.pos\n    while True: pos.x += 1").unwrap();
        python.start_call("walk", (&handle,)).unwrap();
        for _ in 0..5 {
            let before = body.pos.x;
            _ = python
                .scope(|scope| scope.lend_as(&handle, &mut body).and_then(|()| scope.resume::<()>(50)))
                .unwrap();
            assert!(body.pos.x > before);
        }
        let other = Vector::default();
        assert!(failure(python.scope(|scope| scope.lend_as(&handle, &other))).starts_with("TypeError"));
        assert!(failure(python.resume::<()>(50)).starts_with("ReferenceError"));
    });
}
