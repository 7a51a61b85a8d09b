"""Containers beyond the built-in ones."""
