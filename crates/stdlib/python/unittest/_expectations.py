"""The context managers that expect an exception, a warning or a log record."""

import re
import warnings

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

__unittest = True


class _Expectation:
    __class_getitem__: Any = classmethod(type(list[int]))
    root: type[BaseException]
    wanted: str

    def __init__(self, case: Any, expected: Any, pattern: Any = None) -> None:
        self.case, self.expected, self.msg, self.caller = case, expected, None, ""
        self.expected_regex = None if pattern is None else re.compile(pattern)
        self.name = getattr(expected, "__name__", None) or str(expected)

    def _is_valid(self, expected: Any) -> bool:
        if isinstance(expected, tuple):
            return all(map(self._is_valid, expected))
        return isinstance(expected, type) and issubclass(expected, self.root)

    def apply(self: Any, method: str, args: Any, kwargs: Any) -> Any:
        """Checks a call, or if there is none returns itself for a `with` statement."""
        if not self._is_valid(self.expected):
            raise TypeError(f"{method}() arg 1 must be {self.wanted}")
        if args:
            self.caller = f" by {getattr(args[0], '__name__', args[0])}"
            with self:
                args[0](*args[1:], **kwargs)
            return None
        self.msg = kwargs.pop("msg", None)
        if kwargs:
            raise TypeError(f"{next(iter(kwargs))!r} is an invalid keyword argument for this function")
        return self

    def _matching(self, found: list[Any], verb: str, text: Any) -> Any:
        for item in found:
            if not self.expected_regex or self.expected_regex.search(text(item)):
                return item
        complaint = f"{self.name} not {verb}{self.caller}"
        if found and self.expected_regex:
            complaint = f'"{self.expected_regex.pattern}" does not match "{text(found[0])}"'
        raise self.case.failureException(self.case._formatMessage(self.msg, complaint))


class Raises(_Expectation):
    root, wanted = BaseException, "an exception type or tuple of exception types"

    def __enter__(self) -> Any:
        return self

    def __exit__(self, kind: type[BaseException] | None, error: Any, tb: Any) -> bool:  # noqa: PYI036
        from traceback import clear_frames

        clear_frames(tb)
        if kind is not None and not issubclass(kind, self.expected):
            return False
        self.exception = error if kind is None else error.with_traceback(None)
        self._matching([] if kind is None else [error], "raised", str)
        return True


class Warns(_Expectation):
    root, wanted = Warning, "a warning type or tuple of warning types"

    def __enter__(self) -> Any:
        self._recorder: Any = warnings.catch_warnings(record=True)
        self.warnings = self._recorder.__enter__()
        warnings.simplefilter("always", self.expected)
        return self

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, tb: object) -> None:
        self._recorder.__exit__(kind, error, tb)
        if kind is None:
            suitable = [it for it in self.warnings if isinstance(it.message, self.expected)]
            found = self._matching(suitable, "triggered", lambda it: str(it.message))
            self.warning, self.filename, self.lineno = found.message, found.filename, found.lineno


class Logs:
    def __init__(self, case: Any, logger: Any, level: Any, is_wanted: bool) -> None:
        import logging

        self._logger = logger if isinstance(logger, logging.Logger) else logging.getLogger(logger)
        self._case, self._is_wanted, self._handler = case, is_wanted, logging.Handler(level or logging.INFO)
        self._handler.setFormatter(logging.Formatter(logging.BASIC_FORMAT))
        vars(self._handler)["emit"] = self._keep
        self._level_name = logging.getLevelName(self._handler.level)
        self.records: list[Any] = []
        self.output: list[str] = []

    def _keep(self, record: Any) -> None:
        self.records.append(record)
        self.output.append(self._handler.format(record))

    def __enter__(self) -> Any:
        logger = self._logger
        self._saved = logger.handlers, logger.level, logger.propagate
        logger.handlers, logger.level, logger.propagate = [self._handler], self._handler.level, False
        return self if self._is_wanted else None

    def __exit__(self, kind: type[BaseException] | None, error: BaseException | None, tb: object) -> None:
        logger = self._logger
        logger.handlers, logger.level, logger.propagate = self._saved
        if kind is None and bool(self.records) != self._is_wanted:
            missing = f"no logs of level {self._level_name} or higher triggered on {logger.name}"
            raise self._case.failureException(
                missing if self._is_wanted else f"Unexpected logs found: {self.output!r}"
            )
