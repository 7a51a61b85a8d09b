"""Finding native libraries."""


def find_library(name: str) -> None:
    """None, since no library could be loaded."""
