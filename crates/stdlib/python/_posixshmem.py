"""Removing named shared memory, for which joblib imports this."""

import os


def shm_unlink(path: str, /) -> None:
    """Removes the block with that name."""
    os.unlink(f"/dev/shm/{path.removeprefix('/')}")
