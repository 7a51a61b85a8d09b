from functools import Placeholder as Placeholder
from functools import cmp_to_key as cmp_to_key
from functools import reduce as reduce
from typing import Any

partial: Any

def _lru_cache_wrapper(user_function: Any, maxsize: int | None, typed: bool, cache_info_type: Any) -> Any: ...
