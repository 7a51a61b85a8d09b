"""Variables whose values belong to a context, such as that of one thread or one task."""

from _contextvars import Context, ContextVar, Token, copy_context
from collections.abc import Mapping

__all__ = ["Context", "ContextVar", "Token", "copy_context"]

Mapping.register(Context)
