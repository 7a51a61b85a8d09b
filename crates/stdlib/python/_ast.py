"""The classes of `ast`, under the name by which some packages import them."""

from ast import *
