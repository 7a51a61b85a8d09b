"""The `assert` methods of a test case."""

import re

from . import _differences
from ._expectations import Logs, Raises, Warns
from .util import safe_repr, unequal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


def _relation(holds: Any, complaint: str) -> Any:
    def check(self: Any, first: Any, second: Any, msg: Any = None) -> None:
        if not holds(first, second):
            self._complain(msg, complaint.format(safe_repr(first), safe_repr(second)))

    return check


def _condition(holds: Any, complaint: str) -> Any:
    def check(self: Any, expr: Any, msg: Any = None) -> None:
        if not holds(expr):
            self._complain(msg, complaint.format(safe_repr(expr)))

    return check


def _affix(side: str, is_wanted: bool) -> Any:
    def check(self: Any, s: Any, affix: Any, msg: Any = None) -> None:
        try:
            if getattr(s, f"{side}swith")(affix) == is_wanted:
                return
        except AttributeError, TypeError:
            for part in affix if isinstance(affix, tuple) else [affix]:
                for kinds, name in (str, "str"), (bytes | bytearray, "bytes"):
                    if isinstance(part, kinds) and not isinstance(s, kinds):
                        self._complain(msg, f"Expected {name}, not {type(s).__name__}")
            raise
        if is_wanted:
            verb = f"doesn't {side} with{' any of' * isinstance(affix, tuple)}"
        else:
            verb, parts = f"{side}s with", affix if isinstance(affix, tuple) else [affix]
            affix = next(filter(getattr(s, f"{side}swith"), parts))
        self._complain(msg, f"{safe_repr(s, True)} {verb} {safe_repr(affix, not isinstance(affix, tuple))}")

    return check


def _kinship(test: Any, noun: str, is_wanted: bool) -> Any:
    def check(self: Any, obj: Any, cls: Any, msg: Any = None) -> None:
        if test is issubclass and not isinstance(obj, type) and not hasattr(obj, "__bases__"):
            self._complain(msg, f"{obj!r} is not a class")
        if test(obj, cls) != is_wanted:
            is_several = isinstance(cls, tuple)
            cls = next(it for it in cls if test(obj, it)) if is_several and not is_wanted else cls
            relation = f"{'not ' * is_wanted}{noun} of{' any of' * (is_several and is_wanted)}"
            self._complain(msg, f"{safe_repr(obj)} is {relation} {cls!r}")

    return check


def _possession(is_wanted: bool, complaint: str) -> Any:
    def check(self: Any, obj: Any, name: str, msg: Any = None) -> None:
        if hasattr(obj, name) != is_wanted:
            kind = "module" if isinstance(obj, type(re)) else "type object" if isinstance(obj, type) else ""
            owner = f"{kind} {obj.__name__!r}" if kind else f"{type(obj).__name__!r} object"
            self._complain(msg, f"{owner} has {complaint} attribute {name!r}")

    return check


def _closeness(is_wanted: bool) -> Any:
    def check(
        self: Any, first: Any, second: Any, places: Any = None, msg: Any = None, delta: Any = None
    ) -> None:
        if is_wanted and first == second:
            return
        if places is not None and delta is not None:
            raise TypeError("specify delta or places not both")
        gap, places = abs(first - second), 7 if places is None else places
        if bool(first == second or (round(gap, places) == 0 if delta is None else gap <= delta)) != is_wanted:
            limit = f"{places!r} places" if delta is None else f"{safe_repr(delta)} delta"
            limit += f" ({safe_repr(gap)} difference)" * (is_wanted or delta is not None)
            self._complain(
                msg, f"{safe_repr(first)} {'!=' if is_wanted else '=='} {safe_repr(second)} within {limit}"
            )

    return check


_SPECIALISTS = {dict: "Dict", list: "List", tuple: "Tuple", set: "Set", frozenset: "Set", str: "MultiLine"}


class Assertions:
    """Checks that fail a test, each with an optional message of the test's own."""

    failureException: Any = AssertionError
    longMessage, maxDiff, _diffThreshold = True, 640, 1 << 16
    _own_comparisons: Any = {}  # noqa: RUF012

    assertTrue = _condition(bool, "{} is not true")
    assertFalse = _condition(lambda it: not it, "{} is not false")
    assertIsNone = _condition(lambda it: it is None, "{} is not None")
    assertIsNotNone = _condition(lambda it: it is not None, "unexpectedly None")
    assertNotEqual = _relation(lambda a, b: a != b, "{} == {}")
    assertIs = _relation(lambda a, b: a is b, "{} is not {}")
    assertIsNot = _relation(lambda a, b: a is not b, "unexpectedly identical: {}")
    assertLess = _relation(lambda a, b: a < b, "{} not less than {}")
    assertLessEqual = _relation(lambda a, b: a <= b, "{} not less than or equal to {}")
    assertGreater = _relation(lambda a, b: a > b, "{} not greater than {}")
    assertGreaterEqual = _relation(lambda a, b: a >= b, "{} not greater than or equal to {}")
    assertAlmostEqual, assertNotAlmostEqual = _closeness(True), _closeness(False)
    assertStartsWith, assertNotStartsWith = _affix("start", True), _affix("start", False)
    assertEndsWith, assertNotEndsWith = _affix("end", True), _affix("end", False)
    assertHasAttr, assertNotHasAttr = _possession(True, "no"), _possession(False, "unexpected")
    assertIsInstance, assertNotIsInstance = (_kinship(isinstance, "an instance", it) for it in (True, False))
    assertIsSubclass, assertNotIsSubclass = (_kinship(issubclass, "a subclass", it) for it in (True, False))

    def assertIn(self, member: Any, container: Any, msg: Any = None) -> None:
        if member not in container:
            self._complain(msg, f"{safe_repr(member)} not found in {safe_repr(container)}")

    def assertNotIn(self, member: Any, container: Any, msg: Any = None) -> None:
        if member in container:
            self._complain(msg, f"{safe_repr(member)} unexpectedly found in {safe_repr(container)}")

    def fail(self, msg: Any = None) -> None:
        """Fails the test."""
        raise self.failureException(msg)

    def _formatMessage(self, msg: Any, standardMsg: str) -> Any:
        if self.longMessage and msg is not None:
            return f"{standardMsg} : {msg}"
        return msg or standardMsg

    def _complain(self, msg: Any, complaint: str) -> None:
        self.fail(self._formatMessage(msg, complaint))

    def _report(self, difference: Any, msg: Any) -> None:
        if difference:
            headline, details = difference
            if self.maxDiff is not None and len(details) > self.maxDiff:
                details = f"\nDiff is {len(details)} characters long. Set self.maxDiff to None to see it."
            self._complain(msg, headline + details)

    def _require(self, kind: type, noun: str, first: Any, second: Any) -> None:
        self.assertIsInstance(first, kind, f"First argument is not a {noun}")
        self.assertIsInstance(second, kind, f"Second argument is not a {noun}")

    def addTypeEqualityFunc(self, typeobj: type, function: Any) -> None:
        """Has `assertEqual` leave two values of exactly this type to a function."""
        self._own_comparisons = self._own_comparisons | {typeobj: function}

    def assertEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        """Two values are equal."""
        kind: Any = type(first) if type(first) is type(second) else None
        if kind in self._own_comparisons:
            self._own_comparisons[kind](first, second, msg=msg)
        elif kind in _SPECIALISTS:
            getattr(self, f"assert{_SPECIALISTS[kind]}Equal")(first, second, msg=msg)
        elif not first == second:  # noqa: SIM201
            self._complain(msg, unequal(first, second))

    def assertSequenceEqual(self, seq1: Any, seq2: Any, msg: Any = None, seq_type: Any = None) -> None:
        """Two sequences have equal items."""
        self._report(_differences.of_sequences(seq1, seq2, seq_type), msg)

    def assertListEqual(self, list1: Any, list2: Any, msg: Any = None) -> None:
        """Two lists are equal."""
        self.assertSequenceEqual(list1, list2, msg, list)

    def assertTupleEqual(self, tuple1: Any, tuple2: Any, msg: Any = None) -> None:
        """Two tuples are equal."""
        self.assertSequenceEqual(tuple1, tuple2, msg, tuple)

    def assertSetEqual(self, set1: Any, set2: Any, msg: Any = None) -> None:
        """Two sets are equal."""
        self._report(_differences.of_sets(set1, set2), msg)

    def assertDictEqual(self, d1: Any, d2: Any, msg: Any = None) -> None:
        """Two dicts are equal."""
        self._require(dict, "dictionary", d1, d2)
        self._report(_differences.of_dicts(d1, d2), msg)

    def assertMultiLineEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        """Two strings are equal."""
        self._require(str, "string", first, second)
        self._report(_differences.of_texts(first, second, self._diffThreshold), msg)

    def assertCountEqual(self, first: Any, second: Any, msg: Any = None) -> None:
        """Two iterables have the same items equally often, in any order."""
        self._report(_differences.of_counts(first, second), msg)

    def assertRegex(self, text: Any, expected_regex: Any, msg: Any = None) -> None:
        """A pattern occurs in a text."""
        if not expected_regex:
            raise AssertionError("expected_regex must not be empty.")
        pattern = re.compile(expected_regex)
        if not pattern.search(text):
            self._complain(msg, f"Regex didn't match: {pattern.pattern!r} not found in {text!r}")

    def assertNotRegex(self, text: Any, unexpected_regex: Any, msg: Any = None) -> None:
        """A pattern does not occur in a text."""
        if found := re.search(unexpected_regex, text):
            self._complain(msg, f"Regex matched: {found[0]!r} matches {found.re.pattern!r} in {text!r}")

    def assertRaises(self, expected_exception: Any, *args: Any, **kwargs: Any) -> Any:
        """A call, or the body of a `with` statement, raises an exception."""
        return Raises(self, expected_exception).apply("assertRaises", args, kwargs)

    def assertRaisesRegex(
        self, expected_exception: Any, expected_regex: Any, *args: Any, **kwargs: Any
    ) -> Any:
        """The same, and a pattern occurs in its message."""
        return Raises(self, expected_exception, expected_regex).apply("assertRaisesRegex", args, kwargs)

    def assertWarns(self, expected_warning: Any, *args: Any, **kwargs: Any) -> Any:
        """A call, or the body of a `with` statement, issues a warning."""
        return Warns(self, expected_warning).apply("assertWarns", args, kwargs)

    def assertWarnsRegex(self, expected_warning: Any, expected_regex: Any, *args: Any, **kwargs: Any) -> Any:
        """The same, and a pattern occurs in its message."""
        return Warns(self, expected_warning, expected_regex).apply("assertWarnsRegex", args, kwargs)

    def assertLogs(self, logger: Any = None, level: Any = None) -> Logs:
        """The body of a `with` statement logs something, by default at INFO or above."""
        return Logs(self, logger, level, True)

    def assertNoLogs(self, logger: Any = None, level: Any = None) -> Logs:
        """It logs nothing of the kind."""
        return Logs(self, logger, level, False)


for _name, _method in vars(Assertions).items():
    if _name.startswith("assert"):
        _method.__name__, _method.__qualname__ = _name, f"TestCase.{_name}"
