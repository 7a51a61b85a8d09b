"""The features that `from __future__ import` can name."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    type Release = tuple[int, int, int, str, int]


class _Feature:
    """When a feature could first be asked for, when it became the rule, and its flag."""

    def __init__(
        self, optionalRelease: Release, mandatoryRelease: Release | None, compiler_flag: int
    ) -> None:
        self.optional, self.mandatory = optionalRelease, mandatoryRelease
        self.compiler_flag = compiler_flag

    def getOptionalRelease(self) -> Release:
        return self.optional

    def getMandatoryRelease(self) -> Release | None:
        return self.mandatory

    def __repr__(self) -> str:
        return f"_Feature({self.optional}, {self.mandatory}, {self.compiler_flag})"


_PYTHON_3 = (3, 0, 0, "alpha", 0)

nested_scopes = _Feature((2, 1, 0, "beta", 1), (2, 2, 0, "alpha", 0), CO_NESTED := 0x10)
generators = _Feature((2, 2, 0, "alpha", 1), (2, 3, 0, "final", 0), CO_GENERATOR_ALLOWED := 0)
division = _Feature((2, 2, 0, "alpha", 2), _PYTHON_3, CO_FUTURE_DIVISION := 1 << 17)
absolute_import = _Feature((2, 5, 0, "alpha", 1), _PYTHON_3, CO_FUTURE_ABSOLUTE_IMPORT := 1 << 18)
with_statement = _Feature((2, 5, 0, "alpha", 1), (2, 6, 0, "alpha", 0), CO_FUTURE_WITH_STATEMENT := 1 << 19)
print_function = _Feature((2, 6, 0, "alpha", 2), _PYTHON_3, CO_FUTURE_PRINT_FUNCTION := 1 << 20)
unicode_literals = _Feature((2, 6, 0, "alpha", 2), _PYTHON_3, CO_FUTURE_UNICODE_LITERALS := 1 << 21)
barry_as_FLUFL = _Feature((3, 1, 0, "alpha", 2), (4, 0, 0, "alpha", 0), CO_FUTURE_BARRY_AS_BDFL := 1 << 22)
generator_stop = _Feature((3, 5, 0, "beta", 1), (3, 7, 0, "alpha", 0), CO_FUTURE_GENERATOR_STOP := 1 << 23)
annotations = _Feature((3, 7, 0, "beta", 1), None, CO_FUTURE_ANNOTATIONS := 1 << 24)

all_feature_names = [name for name, value in list(globals().items()) if isinstance(value, _Feature)]
__all__ = ["all_feature_names"]
__all__.extend(all_feature_names)
