"""Another name of `collections.abc`, under which packages also look for the types of a dict's views."""

from collections.abc import *

dict_keys, dict_values, dict_items = (type(getattr({}, it)()) for it in ("keys", "values", "items"))
