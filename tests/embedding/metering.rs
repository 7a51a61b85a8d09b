//! Whatever takes longer on larger input costs more fuel, and so cannot outlast a time limit.

use vm::{Halt, Interpreter, Limits};

use crate::using;

/// Each is a set-up for size `n`, and an operation on it.
const OPERATIONS: &[(&str, &[&str])] = &[
    (
        "a = list(range(n)); b = list(a); t = tuple(a); u = tuple(b); wide = [0] * (n * 16)",
        &[
            "a == b",
            "a < b",
            "t == u",
            "-1 in a",
            "-1 in t",
            "a.count(1)",
            "a.index(n - 1)",
            "sum(a)",
            "min(a)",
            "max(a)",
            "sorted(a)",
            "a.sort()",
            "any(wide)",
            "repr(a)",
            "hash(tuple(a))",
            "set(a)",
            "dict.fromkeys(a)",
            "list(zip(a, b))",
            "list(map(abs, a))",
            "list(reversed(a))",
            "list(enumerate(a))",
            "wide[:]",
            "wide + wide",
            "wide * 2",
            "wide.reverse()",
            "wide.insert(0, wide.pop(0))",
            "tuple(wide)",
            "bytes(wide)",
            "max(*a)",
            "first, *rest = a",
            "isinstance(1, (str,) * n)",
        ],
    ),
    (
        "d = dict.fromkeys(range(n), 0); e = dict(d); s = set(d); z = set(d)",
        &[
            "d == e",
            "d.copy()",
            "d | e",
            "d.update(e)",
            "repr(d)",
            "-1 in d.values()",
            "d.keys() & e.keys()",
            "s == z",
            "s <= z",
            "s | z",
            "s & z",
            "s - z",
            "s ^ z",
            "s.copy()",
            "hash(frozenset(s))",
            "repr(s)",
        ],
    ),
    (
        "s = 'ab ' * (n * 16); z = s[1:] + 'a'; w = 'é' + s; b = s.encode(); m = bytearray(b); blank = ' ' * len(s)",
        &[
            "s.find('c')",
            "s.rfind('c')",
            "s.count('c')",
            "'c' in s",
            "s.split()",
            "s.splitlines()",
            "s.partition('c')",
            "s.replace('c', 'd')",
            "s.upper()",
            "w.casefold()",
            "s.title()",
            "s.isprintable()",
            "blank.strip()",
            "blank.isspace()",
            "s.startswith(s[:-1])",
            "s.translate({})",
            "s.expandtabs()",
            "s.center(len(s) + 1)",
            "s + z",
            "s * 2",
            "s[::2]",
            "w[1:]",
            "'-'.join(s)",
            "repr(s)",
            "ascii(w)",
            "s.format()",
            "s % ()",
            "f'{s:>5}{z}'",
            "s.encode('utf-16')",
            "b.decode()",
            "b.hex()",
            "m.find(b'c')",
            "m == b",
            "m.reverse()",
            "memoryview(b).tobytes()",
            "memoryview(b) == m",
            "int.from_bytes(b)",
            "getattr(s, z, 0)",
        ],
    ),
    (
        "x = 7 << n * 512; y = x + 1 - 1",
        &[
            "x + y",
            "x - y",
            "x * 3",
            "x // 3",
            "x % 3",
            "x & y",
            "x << 1",
            "-x",
            "x == y",
            "hash(x)",
            "hex(x)",
            "x.bit_count()",
        ],
    ),
    (
        "Base = type('Base', (), {}); family = [type('Child', (Base,), {}) for _ in range(n)]",
        &[
            "Base.__len__ = len",
            "Base.__subclasses__()",
            "object.__subclasses__()",
            "Base.__bases__ = (object,)",
            "type('Wide', (), {'__slots__': [f's{i}' for i in range(n)]})",
        ],
    ),
    (
        "import sys, types\nchain, frame = None, sys._getframe()\nfor _ in range(n): chain = types.TracebackType(chain, frame, 0, 1)\nhead = types.TracebackType(None, frame, 0, 1)\nerror = None\nfor _ in range(n): error, cause = KeyError(), error; error.__context__ = cause\ndef chained():\n    try: raise error\n    except KeyError:\n        try: raise OSError\n        except OSError: pass\nnested = max\nfor _ in range(n // 20): nested = types.MethodType(nested, 1)",
        &["head.tb_next = chain", "chained()", "nested(*range(n))"],
    ),
    (
        "lines = 'x = 1\\n' * n; code = compile(lines, '', 'exec'); repeats = 'x = [' + '\"a\"*4000,' * (n // 50) + ']'",
        &[
            "compile(lines, '', 'exec')",
            "compile(repeats, '', 'exec')",
            "exec(code.replace())",
            "code == code.replace()",
            "code.co_code",
        ],
    ),
    (
        "import array, binascii, collections, csv, gc, hashlib, heapq, io, json, marshal, math, os, pickle, pprint, re, struct, unicodedata, zlib\na = list(range(n)); b = bytes(n * 64); s = 'é' * (n * 16); q = collections.deque(a); v = array.array('i', a); text = json.dumps(a); packed = zlib.compress(b); dumped = marshal.dumps(a); pickled = pickle.dumps(a); o = collections.OrderedDict.fromkeys(a)",
        &[
            "-1 in q",
            "q.copy()",
            "q.rotate(n // 2)",
            "v.tolist()",
            "v.count(1)",
            "binascii.b2a_base64(b)",
            "binascii.crc32(b)",
            "hashlib.md5(b)",
            "hashlib.pbkdf2_hmac('sha1', b'', b'', n)",
            "heapq.heapify(a)",
            "io.BytesIO(b).readline()",
            "io.StringIO(s).read()",
            "json.dumps(a)",
            "json.loads(text)",
            "marshal.dumps(a)",
            "marshal.loads(dumped)",
            "pickle.dumps(a)",
            "pickle.loads(pickled)",
            "pprint.saferepr(a)",
            "os.path.normpath(s)",
            "next(csv.reader([text]))",
            "csv.writer(io.StringIO()).writerow(a)",
            "o == o.copy()",
            "math.fsum(a)",
            "math.factorial(n)",
            "math.hypot(*a)",
            "re.search('x+y', s)",
            "re.compile(f'{n}' + 'a|' * n); re.purge()",
            "struct.pack(f'{n}i', *a)",
            "unicodedata.normalize('NFD', s)",
            "zlib.compress(b)",
            "zlib.decompress(packed)",
        ],
    ),
];

/// The fuel that each operation uses at size `n`.
fn fuel_at(n: usize, set_up: &str, operations: &[&str]) -> Vec<u64> {
    let mut used = Vec::new();
    using(Interpreter::builder(), |python| {
        python.exec(format!("n = {n}\n{set_up}")).unwrap();
        for operation in operations {
            python.exec(format!("def operate():\n    {operation}")).unwrap();
            python.call::<()>("operate", ()).unwrap_or_else(|error| panic!("{operation}: {error}"));
            used.push(python.fuel_used());
        }
    });
    used
}

#[test]
fn an_operation_costs_more_fuel_on_larger_input() {
    let mut unmetered = Vec::new();
    for &(set_up, operations) in OPERATIONS {
        let (small, large) = (fuel_at(100, set_up, operations), fuel_at(2000, set_up, operations));
        let costs = operations.iter().zip(small.into_iter().zip(large));
        unmetered.extend(costs.filter(|(_, (small, large))| *large < small + 100));
    }
    assert!(unmetered.is_empty(), "{unmetered:#?}");
}

#[test]
fn making_subclasses_takes_linear_fuel_even_if_each_changes_other_classes() {
    let set_up = "class Base:\n    count = 0\n    def __init_subclass__(child): Base.count += child.count * 0 + 1; child.__get__ = len";
    let [small, large] =
        [200, 2000].map(|n| fuel_at(n, set_up, &["[type('Child', (Base,), {}) for _ in range(n)]"])[0]);
    assert!(large < 12 * small, "{small} and {large}");
}

#[test]
fn looking_down_a_deep_stack_costs_fuel() {
    for operation in ["sys._getframe(depth)", "sys.exception()", "descend.__code__ = descend.__code__"] {
        using(Interpreter::builder(), |python| {
            python.exec(format!("import sys; sys.setrecursionlimit(9999); depth = 5000\ndef descend(left, turns):\n    if left: return descend(left - 1, turns)\n    for _ in range(turns): {operation}")).unwrap();
            python.exec("try: 1 / 0\nexcept ArithmeticError: descend(depth, 100)").unwrap();
            assert!(python.fuel_used() > 100 * 1000, "{operation}");
        });
    }
}

#[test]
fn what_outgrows_its_source_is_compiled_within_the_memory_limit() {
    let sources = [
        r#"'table = [' + '"a"*4000,' * 5000 + ']'"#,
        r"'class ' + 'C' * 20_000 + ':\n' + ''.join(f'    __field{i}\n' for i in range(2000))",
        r"'class ' + 'C' * 20_000 + ':\n' + '    f = lambda: 0\n' * 2000",
        r"'def f(' + ', '.join(names) + '): return ' + 'lambda: ' * 200 + '(' + ', '.join(names) + ')'",
        r"'def f():\n with ' + ', '.join(names[:60]) + ':\n' + '  if v0: return\n' * 2000",
    ];
    let limits = Limits { memory: Some(16 << 20), native_stack: 60 << 20, ..Limits::default() };
    let run = move || {
        for source in sources {
            using(Interpreter::builder().limits(limits.clone()), |python| {
                python.exec(format!("names = [f'v{{i}}' for i in range(2000)]; source = {source}")).unwrap();
                let outcome = python.exec("compile(source, '', 'exec')");
                assert_eq!(outcome.unwrap_err().limit(), Some(Halt::Memory), "{source}");
            });
        }
    };
    std::thread::Builder::new().stack_size(64 << 20).spawn(run).unwrap().join().unwrap();
}

#[test]
fn a_huge_message_is_reported_within_the_memory_limit() {
    using(Interpreter::builder().memory_limit(16 << 20), |python| {
        let error = python.exec("raise OverflowError('a' * 10_000_000)").unwrap_err();
        let exception = error.exception().unwrap();
        assert!(exception.report.len() < 1 << 20 && exception.message.ends_with(" more characters)"));
    });
    using(Interpreter::builder(), |python| {
        let error = python.exec("raise OverflowError('a' * 10_000_000)").unwrap_err();
        assert_eq!(error.exception().unwrap().message.len(), 10_000_000);
    });
}
