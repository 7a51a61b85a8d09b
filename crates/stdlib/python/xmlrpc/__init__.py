"""Calling procedures over HTTP, with their arguments in XML."""
