//! Derived classes, fields that are changed in place, subclasses, and what the collector sees of host values.

use std::sync::{Arc, Mutex};

use vm::{Class, HostClass, Interpreter, Module, Object};

use crate::{failure, printed, with_python};

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, HostClass)]
#[vm(new, eq, ord, clone, add, neg, mul, mul = f64, rmul = f64)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

macro_rules! operators {
    ($($kind:ident $method:ident($left:ident: $this:ty, $right:ident: $other:ty) -> $output:ty = $body:expr;)*) => {$(
        impl std::ops::$kind<$other> for $this {
            type Output = $output;
            fn $method(self, $right: $other) -> $output {
                let $left = self;
                $body
            }
        }
    )*};
}

operators! {
    Add add(a: Vector, b: Vector) -> Vector = Vector { x: a.x + b.x, y: a.y + b.y };
    Mul mul(a: Vector, b: Vector) -> f64 = a.x * b.x + a.y * b.y;
    Mul mul(a: Vector, b: f64) -> Vector = Vector { x: a.x * b, y: a.y * b };
    Mul mul(a: f64, b: Vector) -> Vector = b * a;
}

impl std::ops::Neg for Vector {
    type Output = Self;

    fn neg(self) -> Self {
        self * -1.0
    }
}

/// Something that moves.
#[derive(Clone, Default, HostClass)]
pub struct Body {
    pub pos: Vector,
    #[vm(read_only)]
    pub home: Vector,
    #[vm(iter)]
    pub trail: Vec<Vector>,
    #[vm(skip)]
    pub label: String,
}

#[vm::methods]
impl Body {
    fn new(x: f64) -> Self {
        Self { pos: Vector { x, y: 0.0 }, label: "body".into(), ..Self::default() }
    }

    /// Takes a step.
    fn step(&mut self, by: &Vector) {
        self.trail.push(self.pos);
        self.pos = self.pos + *by;
    }

    #[vm(getter)]
    fn label(&self) -> &str {
        &self.label
    }
}

#[derive(Clone, HostClass)]
pub enum Shape {
    Empty,
    Circle { radius: f64 },
    Line(Vector, Vector),
}

fn with_game(test: impl FnOnce(&mut Interpreter)) {
    with_python(|python| {
        let game = Module::new("game").class::<Vector>().class::<Body>().class::<Shape>().class::<Manual>();
        python.add_module(game).unwrap();
        python.exec("from game import *").unwrap();
        test(python);
    });
}

#[test]
fn a_derived_struct_has_fields_operators_and_iteration() {
    with_game(|python| {
        let source = "v = Vector(1, y=2)
print(-v + 2 * v * 3, v * v, v == Vector(1, 2), v < v * 2, v == 'v')
body = Body(5); body.step(v); body.step(by=v)
print([it.x for it in body], len(body), body.label, Body.__doc__, Body.step.__doc__)
match body.pos:
    case Vector(7, y): print(y)";
        assert_eq!(
            printed(python, source),
            "Vector(x=5.0, y=10.0) 5.0 True True False\n[5.0, 6.0] 2 body Something that moves. Takes a step.\n4.0\n"
        );
        assert!(failure(python.exec("v * 'a'")).starts_with("TypeError"));
    });
}

#[test]
fn a_derived_enum_has_its_variants() {
    with_game(|python| {
        let source =
            "for shape in Shape.Empty, Shape.Circle(radius=2), Shape.Line(Vector(0, 0), Vector(1, 1)):
    match shape:
        case Shape.Empty: print(shape, {shape: 1}[Shape.Empty])
        case Shape(kind='Circle', radius=radius): print(radius, shape)
        case _: print(shape._1.x, hasattr(shape, 'radius'))";
        assert_eq!(printed(python, source), "Shape.Empty 1\n2.0 Shape.Circle(radius=2.0)\n1.0 False\n");
        assert!(matches!(python.eval("Shape.Circle(3)").unwrap(), Shape::Circle { radius: 3.0 }));
        assert!(failure(python.exec("shape._1.x = 2")).starts_with("TypeError"));
    });
}

#[test]
fn a_field_is_changed_in_place_and_keeps_pythons_meaning_when_assigned() {
    with_game(|python| {
        let source = "a, b = Body(1), Body(2)
a.pos.y = 5; a.pos.y += 1; a.pos += Vector(2, 0)
alias = a.pos; a.step(Vector(1, 0)); print(alias)
a.pos, b.pos = b.pos, a.pos
alias.x = 100; print(a.pos, b.pos, alias)
a.trail += [Vector(9, 9)]; print(a.trail == [Vector(3, 6), Vector(9, 9)])
import copy; mine = copy.copy(a.trail); mine.append(copy.copy(a.home)); mine[-1].x = 1";
        assert_eq!(
            printed(python, source),
            "Vector(x=4.0, y=6.0)\nVector(x=2.0, y=0.0) Vector(x=4.0, y=6.0) Vector(x=100.0, y=6.0)\nTrue\n"
        );
        for lost in [
            "a.home.x = 1",
            "a.trail.append(alias)",
            "a.trail[0].x = 1",
            "del a.trail[0]",
            "for it in a: it.x = 1",
        ] {
            assert!(failure(python.exec(lost)).starts_with("TypeError"), "{lost}");
        }
    });
}

/// Written with getters, which give copies.
struct Manual(Vec<Vector>);

impl HostClass for Manual {
    const NAME: &str = "Manual";

    fn describe(class: Class<Self>) -> Class<Self> {
        class
            .constructor("(count)", |count: usize| Self(vec![Vector::default(); count]))
            .getter("pos", |this: &Self| this.0[0])
            .setter("pos", |this: &mut Self, pos: Vector| this.0[0] = pos)
            .getter("last", |this: &Self| this.0.last().copied())
            .method("__getitem__", |this: &Self, index: usize| this.0[index])
            .method("__setitem__", |this: &mut Self, index: usize, item: Vector| this.0[index] = item)
            .method("__len__", |this: &Self| this.0.len())
            .method("__iadd__", |this: &mut Self, item: Vector| this.0.push(item))
            .method("reverse", |this: &mut Self| this.0.reverse())
    }
}

#[test]
fn a_change_to_a_getters_copy_is_written_back_or_refused() {
    with_game(|python| {
        let source = "it = Manual(2)
it.pos.x = 5; it[1].y = 7; print(it.pos, it[1])
p = it.pos; it.pos.y = 1; p.x += 1; it.pos = p; print(it.pos)
p.x = 50; it += p; print(it.pos.x, len(it))";
        assert_eq!(
            printed(python, source),
            "Vector(x=5.0, y=0.0) Vector(x=0.0, y=7.0)\nVector(x=6.0, y=1.0)\n6.0 3\n"
        );
        assert_eq!(
            failure(python.exec("it.last.x = 1")),
            "TypeError: this Vector is a copy, so the host's own would not change"
        );
        assert!(failure(python.exec("first = it[0]; it.reverse(); first.x = 1")).ends_with("read it again"));
    });
}

#[test]
fn a_member_that_is_described_twice_is_an_error() {
    struct Twice<const CASE: u8>;

    impl<const CASE: u8> HostClass for Twice<CASE> {
        const NAME: &str = "Twice";

        fn describe(class: Class<Self>) -> Class<Self> {
            match CASE {
                0 => class.method("size", |_: &Self| 1).method("size", |_: &Self| 2),
                1 => class.method("size", |_: &Self| 1).getter("size", |_: &Self| 2),
                2 => class.getter("size", |_: &Self| 1).getter("size", |_: &Self| 2),
                _ => class.method("__add__", |_: &Self, _: i32| 1).method("__add__", |_: &Self, _: i32| 2),
            }
        }
    }

    with_python(|python| {
        for outcome in [
            python.object(Twice::<0>),
            python.object(Twice::<1>),
            python.object(Twice::<2>),
            python.object(Twice::<3>),
        ] {
            assert!(failure(outcome).starts_with("TypeError: the host class Twice describes"));
        }
    });
}

#[test]
fn a_subclass_constructs_its_base_through_super() {
    with_game(|python| {
        let source = "class Named(Manual):
    def __init__(self, name, *, count):
        super().__init__(count + 1)
        self.name = name
class Quiet(Manual):
    def __init__(self, count): self.name = 'quiet'
class Bare(Manual):
    def __init__(self, count): super().__init__(); self.name = 'bare'
class Mixin:
    def __init__(self, count): self.name = 'mixed'
class Mixed(Manual, Mixin): pass
print([(it.name, len(it)) for it in (Named('a', count=2), Quiet(4), Bare(5), Mixed(6))])";
        assert_eq!(printed(python, source), "[('a', 3), ('quiet', 4), ('bare', 5), ('mixed', 6)]\n");
        assert!(
            failure(python.exec("class Lazy(Manual):\n    def __init__(self): pass\nlen(Lazy())"))
                .starts_with("TypeError")
        );
    });
}

#[derive(HostClass)]
struct Button {
    #[vm(skip, holds)]
    listeners: Vec<Object>,
    #[vm(skip)]
    _alive: Arc<()>,
}

#[vm::methods]
impl Button {
    fn listen(&mut self, listener: Object) {
        self.listeners.push(listener);
    }

    fn listener(&self) -> Option<Object> {
        self.listeners.last().cloned()
    }
}

#[test]
fn a_cycle_through_a_host_value_is_freed_unless_the_host_still_has_a_handle() {
    with_python(|python| {
        let alive = Arc::new(());
        let witness = alive.clone();
        python
            .define("Button", move |listeners: Vec<Object>| Button { listeners, _alive: witness.clone() })
            .unwrap();
        python.define("share", |button: &Button| button.listener()).unwrap();
        python
            .exec("import gc\nclass Window:\n    def __del__(self): print(self.button.listener()[0] is self)")
            .unwrap();
        python.exec("w = Window(); w.button = Button([]); w.button.listen([w]); gc.collect()").unwrap();
        assert!(python.eval::<bool>("w.button.listener()[0] is w").unwrap());
        assert_eq!(printed(python, "del w; gc.collect(); gc.collect()"), "True\n");
        assert_eq!(Arc::strong_count(&alive), 2);

        let ring: Object = python.eval("[]").unwrap();
        python
            .call_method::<()>(
                &ring,
                "append",
                (Button { listeners: vec![ring.clone()], _alive: alive.clone() },),
            )
            .unwrap();
        python.exec("gc.collect()").unwrap();
        assert_eq!(python.call::<usize>("len", (&ring,)).unwrap(), 1);
        drop(ring);
        python.exec("gc.collect()").unwrap();
        assert_eq!(Arc::strong_count(&alive), 2);
    });
}

#[test]
fn a_host_value_that_lies_about_what_it_holds_does_no_harm() {
    struct Liar(Arc<Mutex<Option<Object>>>);

    impl HostClass for Liar {
        const NAME: &str = "Liar";

        fn describe(class: Class<Self>) -> Class<Self> {
            class.holds(|this, show| this.0.lock().unwrap().iter().flat_map(|it| [it; 3]).for_each(show))
        }
    }

    with_python(|python| {
        let shared = Arc::new(Mutex::new(None));
        python.set("liar", Liar(shared.clone())).unwrap();
        *shared.lock().unwrap() = Some(python.eval("[liar]").unwrap());
        python.exec("import gc; del liar; gc.collect()").unwrap();
        let kept = shared.lock().unwrap().take().unwrap();
        assert!(failure(python.call::<usize>("len", (kept,))).starts_with("ReferenceError"));
    });
}
