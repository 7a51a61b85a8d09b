"""Makes virtual environments."""

import sys

from . import main

try:
    main()
except (NotImplementedError, OSError, ValueError) as error:
    sys.exit(f"Error: {error}")
