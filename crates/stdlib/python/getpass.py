"""Who the user is. Asking for a password is not supported, because echo cannot be turned off."""

import os

__all__ = ["GetPassWarning", "getpass", "getuser"]


class GetPassWarning(UserWarning):
    """A password may be echoed."""


def getpass(prompt: str = "Password: ", stream: object = None, *, echo_char: object = None) -> str:
    """Raises `NotImplementedError`."""
    raise NotImplementedError("reading a password without echo is not supported")


def getuser() -> str:
    """The user's login name, from the environment."""
    for name in filter(None, map(os.environ.get, ("LOGNAME", "USER", "LNAME", "USERNAME"))):
        return name
    raise OSError("No username set in the environment")
