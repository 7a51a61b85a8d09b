from collections import OrderedDict as OrderedDict
from collections import defaultdict as defaultdict
from collections import deque as deque
from collections.abc import Iterable
from typing import Any

def _tuplegetter(index: int, doc: object, /) -> Any: ...
def _count_elements(mapping: Any, iterable: Iterable[object], /) -> None: ...

_deque_iterator: type
_deque_reverse_iterator: type
