# The module is written in Python; this only lets the checker find it by its name.
from crates.stdlib.python._lazy_names import exports as exports
