"""Writes a random program for each seed. Every program ends, and prints the same thing on every run.

The grammar is a table of templates, in which `$kind` stands for a random production of that kind. A
variable's name says what it usually holds, so that most operations succeed and a few raise.
"""

import random
import re
from dataclasses import dataclass, field, replace
from textwrap import indent

PRELUDE = """\
def show(value):
    print(value)
    return value
def fail(value):
    raise (ValueError, KeyError, StopIteration, ZeroDivisionError)[value % 4](value)
def gather(*args, **keywords):
    return [*args, *keywords.values()]
def report(error):
    print(type(error).__name__, error, type(error.__context__).__name__, type(error.__cause__).__name__)
class Mortal:
    def __init__(self, name): self.name = name
    def __del__(self): print("del", self.name)
class Guard:
    def __init__(self, value): self.value = value
    def __enter__(self): return show(self.value)
    def __exit__(self, kind, error, traceback):
        print("exit", self.value, kind)
        return self.value % 3 == 0
class Root:
    n = 1
    k = 2
    def get(self, by=1): return self.n + by
    def __repr__(self): return type(self).__name__
    def __add__(self, other): return self.k - other
    def __radd__(self, other): return other - self.n
    def __getitem__(self, index): return index + self.k
    def __lt__(self, other): return self.n < other.n
class Plain(Root):
    def __init__(self, n=3): self.n = n
class Child(Plain):
    def __init__(self, n=4):
        self.k = 5
        super().__init__(n)
    def get(self, by=2): return super().get(by) - 7
class Slotted(Root):
    __slots__ = ("n",)
    def __init__(self, n=6): self.n = n
class Computed(Root):
    def __init__(self, n=8): self.hidden = n
    @property
    def n(self): return self.hidden + 1
    @n.setter
    def n(self, value): self.hidden = value
    def __getattr__(self, name): return len(name)
a, b, c, x, y, s, u = 1, 2, 3, 0.5, -2.25, "text", None
l, m, d, o, p, t, w, g = [1, 2, 3], [4, 5], {1: 2}, Plain(), Child(), None, None, (i for i in range(9))
"""

VARIABLES = {"int": "abc", "float": "xy", "str": "s", "any": "u", "list": "lm", "dict": "d", "object": "op"}
VARIABLES |= {"mortal": "tw", "iterator": "g"}

# Productions that end the recursion, separated by " | ". `$INT` is a variable for an `$int`, and so on.
LEAVES = {
    "int": "$INT | $INT | $INT | $INT | $INT | $small | $small | $small | $OBJECT.$field | $edge",
    "small": "0 | 1 | 2 | 3 | 5 | 7 | (-1) | (-2)",
    "index": "0 | 0 | 1 | -1 | -1 | $INT % 2 | $small",
    "edge": "255 | 2147483647 | 4611686018427387903 | (-4611686018427387904) | 9223372036854775807 | True",
    "float": "$FLOAT | $FLOAT | $FLOAT | 1.5 | (-0.0) | 1e38 | 1e-39 | 1e300",
    "str": "s | s | 'ab' | 'é€'",
    "list": "$LIST | $LIST | $LIST | [$INT, $small, $INT]",
    "dict": "d | d | {1: $INT}",
    "object": "$OBJECT | $OBJECT | $class()",
    "mortal": "$MORTAL | None | Mortal($serial) | Mortal($serial)",
    "iterator": "g | iter($LIST)",
    "iterable": "$LIST | range(3) | g",
    "any": "u | $int | $int | $float | $str | None",
    "test": "$INT | $INT $compare $int | u",
    "class": "Plain | Plain | Child | Child | Slotted | Computed",
    "owner": "Root | Plain | Child | Slotted | type($OBJECT)",
    "field": "n | n | k",
    "compare": "< | <= | == | != | > | >=",
    "add": "+ | + | - | - | & | ^",
    "error": """Exception | Exception | ValueError | LookupError | (TypeError, ArithmeticError)
        | StopIteration""",
    "slice": ": | 1: | :-1 | ::-1 | ::2 | $INT: | :$INT | $small:$INT",
    "parameters": """a, b=$int | a, b=$small, c=$int | a=$int, /, b=1, *, c=$int | a, b=2, *u, c=3, **d
        | a=0, b=1""",
    "arguments": """$int | $int | $int, $int | $int, b=$int | $int, $int | *$list[:2]
        | $int, **{'b': $int} | b=$int, a=$int | $int, c=$int""",
}

# Nothing here may more than add to the size of a value, or a loop would make it huge.
BRANCHES = {
    "int": """($int $add $int) | ($int $add $int) | ($int $add $int) | ($int * $small)
        | ($int * $int % 1000003) | ($int // ($int or 1)) | ($int % $int) | ($int >> 3) | ($int << 2)
        | (-$int) | (~$int) | $walrus | $walrus | ($int if $test else $int) | ($int and $int)
        | ($int or $int) | show($int) | len($list) | $list[$index] | $object.$field | $object.get()
        | $object.get($int) | $OBJECT.get(by=$int) | ($object + $int) | ($int + $object) | $object[$int]
        | $dict.get($int, $int) | sum($iterable) | max($int, $int) | abs($int) | next($iterator, $int)
        | (lambda i, j=$int: i - j + $inner)($int) | $call | $call | $call | $call | $yield | $yield
        | ($int if $test or $test else fail($int)) | ($test) + 0 | [$int, $int][$INT & 1]""",
    "float": """($float + $float) | ($float * $float) | ($float - $int) | ($int / $int)
        | ($float / $float) | (-$float) | ($float // 2) | ($float % 3) | ($float if $test else $int)
        | abs($float)""",
    "str": "($str + $str)[:9] | f'{$INT}{$any!r:.5}' | $str[$slice] | str($int)[-4:] | ('%s.' % $int)[-5:]",
    "list": """[$int, $int, $int] | [*$iterable, $int][:6] | $list[$slice] | ($list + $list)[:7]
        | sorted($list) | [i + $inner for i in $source]
        | [j for i in $source if i != $inner for j in (i, $inner)][:6]
        | [f() for f in [lambda: i + $INT for i in $source]] | gather($int, *$LIST[:2], z=$int)""",
    "dict": "{$int: $int, $int: $int} | {i: $inner for i in $source} | {**$dict, $small: $int}",
    "object": "$class($int) | $class(n=$int) | ($object if $test else $object) | (o, p, $class())[$INT % 3]",
    "mortal": "($mortal if $test else $mortal) | ($mortal or $mortal) | [$mortal, $MORTAL][0]",
    "iterator": """$generator | $generator | $generator | (i + $inner for i in $source) | iter($list)
        | map(show, $list) | reversed($list)""",
    "iterable": "$list | $list | $iterator | $generator | range($int % 4) | ($int, $int) | list($dict)[:5]",
    "any": "$int | $float | $str | ($int, $float) | ($test) | $list[:] | $object",
    "test": """$int $compare $int | $int $compare $int $compare $int | $float $compare $float
        | not ($test) | $float $compare $int | ($test and $test) | ($test or $test) | $int in $list
        | $int not in $dict | u is None | u is not None | $any == $any | $object < $object
        | isinstance($object, $class) | $list""",
}

SIMPLE = """$INT = $int | $INT = $int | $INT = $int | $INT $add= $int | $INT $add= $int | $FLOAT = $float
    | u = $any | $FLOAT += $float | s = $str | s += str($small) | $LIST = $list | d = $dict
    | $OBJECT = $object | g = $iterator | $MORTAL = $mortal | $MORTAL = $mortal | t, w = w, t
    | Mortal($serial) | $int | $OBJECT.extra = $mortal | print($any, $any) | print($int, $INT)
    | print($list, $dict) | $INT = $INT = $int | $INT, $INT = $int, $int | a, b, c = $INT, $INT, $INT
    | $INT, *$LIST = $iterable | $INT = $LIST[$INT & 1] = $small
    | ($INT, $INT), $OBJECT.n = $list[:2], $int | *$LIST, $INT, $INT = $list | $LIST[$index] = $int
    | $LIST[$index] += $int | $LIST[$slice] = $list[: len(l + m) < 12 and 2] | del $LIST[$slice]
    | len(l) < 8 and l.append($int) | d[$int % 5] = $int | $object.$field = $int
    | $OBJECT.$field $add= $int | assert $test or $test, $int | $change | $change | $jump | $jump | $jump
    | $call | $yield | $yield | $rare"""
LEAVES["rare"] = """del $INT | del $MORTAL | $INT = None | $INT = $float | raise | fail($int)
    | raise KeyError($int) from None | print(g.send($int)) | g.close() | print(g.throw(ValueError($int)))"""
LEAVES["change"] = """$owner.$field = $int | $owner.get = lambda self, by=$small: by - self.k
    | del $owner.$field | del $OBJECT.$field | $owner.$field = property(lambda self: $small)
    | $OBJECT.get = lambda by=0: by + $small | $OBJECT.__class__ = $class
    | vars($OBJECT)['$field'] = $int | $OBJECT.__dict__ = {'k': $int}
    | $owner.__add__ = lambda self, other: other | $owner.__getitem__ = lambda self, index: $small
    | $owner.get = staticmethod(lambda by=3: by) | $owner.get = classmethod(lambda cls, by=4: -by)
    | $owner.__getattr__ = lambda self, name: $small | Child.__bases__ = ((Plain, Computed)[$INT & 1],)
    | Root.get.__defaults__ = ($int,) | globals()['abs'] = lambda n: n | globals().pop('abs', 0)
    | globals()['$INT'] = $int | $owner.__init__ = lambda self, n=0: None"""

# A line that holds only `$block`, or `$loop` for the body of a loop, becomes several statements.
COMPOUND = [
    "if $test:\n $block",
    "if $test:\n $block\nelif $test:\n $block\nelse:\n $block",
    "for $INT in $iterable:\n $loop",
    "for $INT, $INT in enumerate($iterable):\n $loop\nelse:\n $block",
    "for $OBJECT in [o, $object, p, $class()]:\n $loop",
    "for c in range(12):\n $loop\n if c == $small:\n  $change\n print($int, $OBJECT.$field, $OBJECT.get())",
    "n$id = 0\nwhile (n$id := n$id + 1) < 4 and $test:\n $loop\nelse:\n $block",
    "n$id = 3\nwhile True:\n n$id -= 1\n if n$id < 0:\n  break\n $loop",
    "try:\n $block\nexcept $error as e$id:\n report(e$id)\n $block",
    "try:\n $block\nexcept $error:\n $block\nelse:\n $block\nfinally:\n $block",
    "try:\n $block\nfinally:\n $block",
    "with Guard($int) as $INT:\n $block",
    "with Guard($int), Guard($small) as $OBJECT.k:\n $block",
    "match $any:\n case [$INT, *_] | Root(n=$SAME) if $test:\n  $block\n case 0 | 1 | None:\n  $block",
    "match $any:\n case int($INT) if $test:\n  $block\n case _:\n  $block",
]
CAUGHT = "try:\n{}\nexcept Exception as error:\n report(error)"
MOST_TURNS = 300


@dataclass(frozen=True)
class Place:
    """What is allowed where the text is being written."""

    depth: int = 3
    nesting: int = 0
    turns: int = 1
    in_function: bool = False
    in_loop: bool = False
    can_yield: bool = False
    can_bind: bool = True
    enclosing: frozenset[str] = frozenset()
    # The functions in view: each one's name, whether it is a generator, and the turns that a call may take.
    functions: tuple[tuple[str, bool, int], ...] = ()


@dataclass
class Writer:
    chance: random.Random
    serial: int = 0
    most_turns: int = 1
    last_variable: str = "a"
    choices: dict[str, list[str]] = field(default_factory=dict)

    def pick(self, productions: str) -> str:
        if productions not in self.choices:
            self.choices[productions] = re.split(r"\s+\| ", productions)
        return self.chance.choice(self.choices[productions])

    def fill(self, template: str, place: Place) -> str:
        return re.sub(r"\$(\w+)", lambda found: self.produce(found[1], place), template)

    def produce(self, kind: str, place: Place) -> str:
        if kind in BRANCHES and self.chance.random() < place.depth * 0.22:
            return self.fill(self.pick(BRANCHES[kind]), replace(place, depth=place.depth - 1))
        if kind in LEAVES:
            return self.fill(self.pick(LEAVES[kind]), place)
        if kind.lower() in VARIABLES:
            self.last_variable = self.chance.choice(VARIABLES[kind.lower()])
        return self.last_variable if kind.isupper() else self.in_context(kind, place)

    def in_context(self, kind: str, place: Place) -> str:
        match kind:
            case "serial":
                self.serial += 1
                return str(self.serial)
            case "inner":
                return self.produce("int", replace(place, can_yield=False, functions=()))
            case "source":
                return self.produce("iterable", replace(place, can_bind=False))
            case "walrus" if place.can_bind:
                return self.fill("($INT := $int)", place)
            case "yield" if place.can_yield:
                return self.fill(self.pick("((yield $int) or 0) | ((yield from $source) or 0)"), place)
            case "jump":
                ways = ["break", "continue"] * place.in_loop + ["return $int"] * place.in_function
                return self.fill(self.chance.choice(ways or ["pass"]), place)
            case "call" | "generator":
                for name, is_generator, turns in self.chance.sample(place.functions, len(place.functions)):
                    if is_generator == (kind == "generator") and turns * place.turns <= MOST_TURNS:
                        self.most_turns = max(self.most_turns, turns * place.turns)
                        return self.fill(f"{name}($arguments)", place)
        return self.fill("iter($list)" if kind == "generator" else "$int", place)

    def function(self, place: Place) -> tuple[str, Place]:
        name, is_generator = self.fill("f$serial", place), self.chance.random() < 0.4
        parameters = self.produce("parameters", place if place.depth < 2 else replace(place, depth=1))
        given = set(re.findall(r"(?:^|, )\**([a-z])(?=[=,]|$)", parameters)) | {"a", "b"}
        others = [(kind, it) for kind, names in VARIABLES.items() for it in names if it not in given]
        own = [(kind, it) for kind, it in others if self.chance.random() < 0.6]
        shared = [it for kind, it in others if (kind, it) not in own]
        lines = [f"{'nonlocal' if it in place.enclosing else 'global'} {it}" for it in shared]
        lines += [f"{it} = {self.fill(FIRST_VALUES[kind], place)}" for kind, it in own]
        enclosing = place.enclosing | given | {it for _, it in own}
        inside = Place(3, place.nesting + 1, 1, True, False, is_generator, True, enclosing, place.functions)
        outer_turns, self.most_turns = self.most_turns, 1
        lines += ["yield a"] * is_generator
        lines += [self.block(inside, 5), self.fill("return $int", inside)]
        entry = (name, is_generator, self.most_turns * 3)
        self.most_turns = outer_turns
        place = replace(place, functions=(*place.functions, entry))
        use = self.fill(f"print(*{name}($int))" if is_generator else f"print({name}($int))", place)
        body = indent("\n".join(lines), " ")
        return f"def {name}({parameters}):\n{body}\n{CAUGHT.format(' ' + use)}", place

    def compound(self, place: Place) -> str:
        template = self.chance.choice(COMPOUND).replace("$id", self.produce("serial", place))
        turns = place.turns * (12 if "range(12)" in template else 4 if "$loop" in template else 1)
        if turns > MOST_TURNS:
            return "pass"
        self.most_turns = max(self.most_turns, turns)
        inside = replace(place, nesting=place.nesting + 1)
        bodies = {"$block": inside, "$loop": replace(inside, turns=turns, in_loop=True)}
        return "\n".join(
            indent(self.block(bodies[line.strip()], 2), line.partition("$")[0])
            if line.strip() in bodies
            else self.fill(line, replace(place, depth=2))
            for line in template.split("\n")
        )

    def block(self, place: Place, most: int) -> str:
        statements = []
        for _ in range(self.chance.randint((most + 1) // 2, most)):
            roll = self.chance.random() * (1 + place.nesting**2 / 3)
            if roll < (0.15 if place.nesting else 0.6) and place.turns == 1:
                text, place = self.function(place)
            elif roll < 0.75 and place.nesting < 5:
                text = self.compound(place)
            else:
                text = self.fill(self.pick(SIMPLE), place)
            if not text.startswith("def") and (place.nesting == 0 or self.chance.random() < 0.2):
                text = CAUGHT.format(indent(text, " "))
            statements.append(text)
        return "\n".join(statements)


FIRST_VALUES = {"int": "a + $small", "float": "1.25", "str": "'s'", "any": "None", "list": "[a, b, $small]"}
FIRST_VALUES |= {
    "dict": "{}",
    "object": "$class()",
    "mortal": "Mortal($serial)",
    "iterator": "(i for i in (1, 2))",
}


def program(seed: int) -> str:
    """The statements that follow `PRELUDE`."""
    return Writer(random.Random(seed)).block(Place(), 4) + "\nprint(a, b, c, x, y, s, l, m, d)\n"
