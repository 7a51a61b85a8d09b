from crates.stdlib.python._typing._aliases import Generic as Generic
from crates.stdlib.python._typing._aliases import Unpack as Unpack
from crates.stdlib.python._typing._aliases import _BaseGenericAlias as _BaseGenericAlias
from crates.stdlib.python._typing._aliases import _cached as _cached
from crates.stdlib.python._typing._aliases import _GenericAlias as _GenericAlias
from crates.stdlib.python._typing._aliases import _is_protocol_root as _is_protocol_root
from crates.stdlib.python._typing._aliases import _SpecialForm as _SpecialForm
from crates.stdlib.python._typing._aliases import _type_repr as _type_repr
