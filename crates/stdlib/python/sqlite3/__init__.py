"""SQLite databases, through the interface of DB-API 2.0."""

from .dbapi2 import *
