"""An old name of `xml.etree.ElementTree`."""  # noqa: N999

from .ElementTree import *
