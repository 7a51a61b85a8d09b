"""The same as `xml.parsers.expat`."""

import sys
from xml.parsers import expat

sys.modules[__name__] = expat
