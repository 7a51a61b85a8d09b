"""The system's calls, which programs reach through `os`."""

import os
from os import *

environ = dict(os.environb)  # type: ignore[assignment]
_exit = os._exit
